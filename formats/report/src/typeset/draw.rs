//! Draws glyphs and rules, and cuts a galley into the pages of a tagged PDF.

use std::collections::HashMap;
use std::sync::Arc;

use krilla::action::{Action, LinkAction};
use krilla::annotation::{Annotation, LinkAnnotation, Target};
use krilla::color::rgb;
use krilla::destination::{Destination, XyzDestination};
use krilla::geom::{PathBuilder, Point, Rect, Size, Transform};
use krilla::image::Image;
use krilla::metadata::Metadata;
use krilla::outline::{Outline, OutlineNode};
use krilla::page::PageSettings;
use krilla::paint::Fill;
use krilla::surface::Surface;
use krilla::tagging::{Artifact, ArtifactType, ContentTag, SpanTag, TagTree};
use krilla::text::Font;
use onediff_model::{Height, HouseStyle, MarkKind, MarkLine, Monitor, Stage};
use rayon::prelude::*;

use super::error::Error;
use super::galley::{Area, FIGURE_GAP, Figure, Galley, MARGIN};
use super::lines::Word;

use crate::sheet::Mark;

impl Mark {
    /// The kind of mark whose colour it has.
    fn kind(self) -> Option<MarkKind> {
        match self {
            Mark::Deleted => Some(MarkKind::Deleted),
            Mark::Inserted => Some(MarkKind::Inserted),
            Mark::MovedFrom => Some(MarkKind::MovedAway),
            Mark::MovedTo | Mark::MoveNote => Some(MarkKind::MovedHere),
            Mark::Formatted => Some(MarkKind::Formatted),
            Mark::Plain | Mark::Credit | Mark::Aside => None,
        }
    }
}

fn colour(mark: Mark, style: &HouseStyle) -> [u8; 3] {
    const ASIDE: [u8; 3] = [0x5F, 0x66, 0x70];
    match mark.kind() {
        Some(kind) => style.mark(kind).colour,
        None if mark == Mark::Plain => [0; 3],
        None => ASIDE,
    }
}

/// The line of a word's mark, and the document's own.
fn lines(word: &Word, style: &HouseStyle) -> [MarkLine; 2] {
    let kind = word.look.mark.kind().filter(|_| word.look.mark != Mark::MoveNote);
    let own = match (word.look.strike, word.look.underline) {
        (true, _) => MarkLine::Strike,
        (_, true) => MarkLine::Underline,
        _ => MarkLine::None,
    };
    [kind.map_or(MarkLine::None, |kind| style.mark(kind).line), own]
}

fn ink(surface: &mut Surface, [red, green, blue]: [u8; 3]) {
    surface.set_fill(Some(Fill {
        paint: rgb::Color::new(red, green, blue).into(),
        ..Fill::default()
    }));
}

fn fill(surface: &mut Surface, rectangles: impl IntoIterator<Item = Rect>, colour: [u8; 3]) {
    let mut path = PathBuilder::new();
    rectangles.into_iter().for_each(|rectangle| path.push_rect(rectangle));
    if let Some(path) = path.finish() {
        ink(surface, colour);
        surface.draw_path(&path);
    }
}

/// Draws a picture whose top is at `top`, in a frame of its mark's colour.
fn draw_figure(surface: &mut Surface, figure: &Figure, top: f32, pen: &Pen) -> Option<()> {
    const FRAME: f32 = 1.2;
    let image = pen.images.get(&Arc::as_ptr(&figure.picture).addr())?;
    let (width, height) = figure.size;
    if figure.look.mark != Mark::Plain {
        let frame = Rect::from_xywh(
            figure.x - FRAME,
            top - FRAME,
            width + 2.0 * FRAME,
            height + 2.0 * FRAME,
        );
        fill(surface, frame, colour(figure.look.mark, &pen.style));
    }
    let (image, size) = (image.clone(), Size::from_wh(width, height)?);
    surface.push_transform(&Transform::from_translate(figure.x, top));
    surface.draw_image(image, size);
    surface.pop();
    Some(())
}

#[derive(Default)]
pub(super) struct Pen {
    fonts: HashMap<(u64, u32), Option<Font>>,
    /// By the address of their pictures.
    images: HashMap<usize, Image>,
    /// One colour for all, whatever the marks.
    pub colour: Option<[u8; 3]>,
    style: HouseStyle,
}

impl Pen {
    pub fn write(&mut self, surface: &mut Surface, words: &[Word], baseline: f32) {
        for word in words.iter().filter(|word| !word.glyphs.is_empty()) {
            let load =
                || Font::new(word.font.data.clone().into_raw_parts().0.into(), word.font.index);
            let Some(font) = self
                .fonts
                .entry((word.font.data.id(), word.font.index))
                .or_insert_with(load)
                .clone()
            else {
                continue;
            };
            let baseline = baseline
                + word.size
                    * match word.look.height {
                        Height::Level => 0.0,
                        Height::Raised => -0.5,
                        Height::Lowered => 0.2,
                    };
            let colour = self.colour.unwrap_or(colour(word.look.mark, &self.style));
            ink(surface, colour);
            surface.draw_glyphs(
                Point::from_xy(word.x, baseline),
                &word.glyphs,
                font,
                &word.text,
                word.size,
                false,
            );
            let dashes = lines(word, &self.style).into_iter().flat_map(MarkLine::strokes).flat_map(
                |&(drop, dash)| {
                    let (dash, top) = (dash.min(word.width), baseline + drop * word.size);
                    let starts = (0..(word.width / (1.8 * dash)).ceil() as usize)
                        .map(move |index| 1.8 * dash * index as f32);
                    starts.filter_map(move |x| {
                        Rect::from_xywh(word.x + x, top, dash.min(word.width - x), 0.05 * word.size)
                    })
                },
            );
            fill(surface, dashes, colour);
        }
    }
}

pub(super) fn finish(document: krilla::Document) -> Result<Vec<u8>, Error> {
    document.finish().map_err(|error| Error::Failed(format!("{error:?}")))
}

impl Galley {
    pub fn pages(&self) -> usize {
        ((self.end / self.page_height).ceil() as usize).max(1)
    }

    /// The page that `y` is on, and how far down it.
    fn locate(&self, y: f64) -> (usize, f32) {
        let page = ((y / self.page_height) as usize).min(self.pages() - 1);
        (page, MARGIN + (y - page as f64 * self.page_height) as f32)
    }

    /// The part of `area` on each page that it reaches.
    fn slices<'a>(&'a self, area: &'a Area) -> impl Iterator<Item = (usize, Rect)> + 'a {
        let ((first, top), (last, bottom)) = (self.locate(area.y.start), self.locate(area.y.end));
        (first..=last).filter_map(move |page| {
            let (top, bottom) = (
                if page == first { top } else { MARGIN },
                if page == last { bottom } else { MARGIN + self.page_height as f32 },
            );
            Some((
                page,
                Rect::from_ltrb(area.x.start, top, area.x.end, bottom).filter(|_| top < bottom)?,
            ))
        })
    }

    fn destination(&self, y: f64) -> XyzDestination {
        let (page, top) = self.locate(y);
        XyzDestination::new(page, Point::from_xy(0.0, top - 24.0))
    }

    /// `footers` has the words at the foot of each page. A link to a change that is not shown here
    /// is left for the file that these pages will join, if `is_joined`.
    pub fn draw(
        mut self,
        size: (f32, f32),
        title: &str,
        footers: &[Vec<Word>],
        is_joined: bool,
        monitor: &Monitor,
    ) -> Result<Vec<u8>, Error> {
        let mut pages = vec![(Vec::new(), Vec::new(), Vec::new()); self.pages()];
        self.lines
            .iter()
            .enumerate()
            .for_each(|(index, line)| pages[self.locate(line.top).0].0.push(index));
        for (area, colour) in std::mem::take(&mut self.fills) {
            self.slices(&area)
                .for_each(|(page, rectangle)| pages[page].1.push((rectangle, colour)));
        }
        for (area, id) in &self.links {
            self.slices(area).for_each(|(page, rectangle)| pages[page].2.push((rectangle, *id)));
        }
        // Pages that join another file are compressed there, and faster.
        let settings = krilla::SerializeSettings {
            compress_content_streams: !is_joined,
            ..Default::default()
        };
        let (mut document, mut pen) = (
            krilla::Document::new_with(settings),
            Pen { style: self.style.clone(), images: self.images(), ..Pen::default() },
        );
        let mut identifiers = vec![None; self.lines.len()];
        for (done, ((lines, mut fills, links), footer)) in
            pages.into_iter().zip(footers).enumerate()
        {
            monitor.step(Stage::Writing, done, footers.len())?;
            let mut page =
                document.start_page_with(PageSettings::from_wh(size.0, size.1).unwrap_or_default());
            let mut surface = page.surface();
            // Tints are lighter than rules, and go under them.
            fills.sort_by_key(|(_, colour)| std::cmp::Reverse(*colour));
            surface.start_tagged(ContentTag::Artifact(Artifact::with_kind(ArtifactType::Layout)));
            for same in fills.chunk_by(|a, b| a.1 == b.1) {
                fill(&mut surface, same.iter().map(|(rectangle, _)| *rectangle), same[0].1);
            }
            surface.end_tagged();
            for index in lines {
                // Its memory is free for the next pages once it is drawn.
                let words = std::mem::take(&mut self.lines[index].words);
                let line = &self.lines[index];
                identifiers[index] = Some(surface.start_tagged(ContentTag::Span(SpanTag::empty())));
                pen.write(&mut surface, &words, self.locate(line.top).1 + line.baseline);
                for figure in &line.figures {
                    draw_figure(
                        &mut surface,
                        figure,
                        self.locate(line.top).1 + FIGURE_GAP / 2.0,
                        &pen,
                    );
                }
                surface.end_tagged();
            }
            surface.start_tagged(ContentTag::Artifact(Artifact::with_kind(ArtifactType::Footer)));
            pen.write(&mut surface, footer, size.1 - MARGIN / 2.0);
            surface.end_tagged();
            surface.finish();
            for (rectangle, id) in links {
                let target = match self.changes.get(&id) {
                    Some(&y) => Target::Destination(Destination::Xyz(self.destination(y))),
                    None if is_joined => Target::Action(Action::Link(LinkAction::new(format!(
                        "onediff:change/{id}"
                    )))),
                    None => continue,
                };
                page.add_annotation(Annotation::new_link(
                    LinkAnnotation::new(rectangle, target),
                    None,
                ));
            }
        }
        monitor.step(Stage::Writing, footers.len(), footers.len())?;

        let mut outline = Outline::new();
        self.bookmarks(&self.headings).into_iter().for_each(|node| outline.push_child(node));
        document.set_outline(outline);
        drop(self.lines);
        if !is_joined {
            let mut tree = TagTree::new();
            self.tags.into_iter().for_each(|tagged| tree.push(tagged.into_node(&identifiers)));
            document.set_tag_tree(tree);
        }
        document
            .set_metadata(Metadata::new().title(title.to_owned()).producer("onediff".to_owned()));
        finish(document)
    }

    /// Each is packed anew for the PDF, which takes longer than drawing a page.
    fn images(&self) -> HashMap<usize, Image> {
        let pictures = self.lines.iter().flat_map(|line| &line.figures).map(|own| &own.picture);
        let distinct: HashMap<_, _> = pictures.map(|own| (Arc::as_ptr(own).addr(), own)).collect();
        let images = distinct.into_par_iter().filter_map(|(address, picture)| {
            let file = picture.file()?;
            let read = if file.is_png { Image::from_png } else { Image::from_jpeg };
            Some((address, read(file.bytes.clone().into(), true).ok()?))
        });
        images.collect()
    }

    fn bookmarks(&self, mut headings: &[(u8, String, f64)]) -> Vec<OutlineNode> {
        let mut nodes = Vec::new();
        while let [(depth, title, y), rest @ ..] = headings {
            let inner;
            (inner, headings) =
                rest.split_at(rest.iter().take_while(|heading| heading.0 > *depth).count());
            let node = nodes.push_mut(OutlineNode::new(title.clone(), self.destination(*y)));
            self.bookmarks(inner).into_iter().for_each(|child| node.push_child(child));
        }
        nodes
    }
}
