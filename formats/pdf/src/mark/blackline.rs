//! Finishes the pages on which a Word redline was laid out with a colour of its own for each mark.
//!
//! The colours say where each change has come to stand. They give way to those of the house style,
//! and the lines, change bars, links and bookmarks are added.

use std::sync::Arc;

use lopdf::{Object, ObjectId};
use onediff_model::{Document, HouseStyle, Limits, MarkKind, Marked, Palette};
use onediff_pages::Stretch;

use super::annotations::{destination_at, link};
use super::bookmarks::add_bookmarks;
use super::margin::change_bars;
use super::pen::Pen;
use super::{proof, summary};
use crate::extract::{File, PageFacts, Painted};
use crate::output::Output;
use crate::{Error, MarkOptions};

/// A Word file's pages, read back.
pub struct Blackline {
    file: File,
    palette: Palette,
    pages: Vec<(PageFacts, Vec<Painted>)>,
    /// By change: where it begins, and for a move where it was.
    places: Vec<[Option<Stretch>; 2]>,
}

impl Blackline {
    /// Reads a PDF whose marks have the colours of `palette`.
    pub fn read(bytes: Vec<u8>, palette: Palette, limits: &Limits) -> Result<Blackline, Error> {
        let file = File::open(Arc::new(bytes), None, limits)?;
        let pages = file.painted()?;
        let mut blackline = Blackline { file, palette, pages, places: Vec::new() };
        let count = blackline
            .palette
            .marks
            .iter()
            .filter_map(|mark| mark.change)
            .max()
            .map_or(0, |last| last + 1);
        let mut places = vec![[None; 2]; count];
        for (mark, stretch) in (0..blackline.pages.len()).flat_map(|page| blackline.marks(page)) {
            if let Some(change) = mark.change {
                places[change][usize::from(mark.kind == MarkKind::MovedAway)]
                    .get_or_insert(stretch);
            }
        }
        blackline.places = places;
        Ok(blackline)
    }

    /// The first word of the Word file that the pages lack, or have without its mark.
    pub fn missing(&self, document: &Document) -> Option<String> {
        proof::missing(document, &self.palette, self.pages.iter().flat_map(|(_, painted)| painted))
    }

    /// The page on which a change begins, counted from 1.
    pub fn page_of(&self, change: usize) -> Option<u32> {
        Some(self.place_of(change)?.page as u32 + 1)
    }

    fn place_of(&self, change: usize) -> Option<Stretch> {
        let [here, away] = *self.places.get(change)?;
        here.or(away)
    }

    fn marks(&self, page: usize) -> impl Iterator<Item = (Marked, Stretch)> {
        self.pages[page].1.iter().filter_map(|own| {
            Some((self.palette.marks[self.palette.position(own.colour?)?], own.stretch))
        })
    }

    /// A changed header is on every page, and counts only on its first.
    fn is_changed(&self, page: usize) -> bool {
        self.pages[page].1.iter().any(|own| {
            let mark = own
                .colour
                .and_then(|colour| self.palette.position(colour))
                .map(|position| self.palette.marks[position]);
            mark.is_some_and(|mark| {
                !own.is_running
                    || mark
                        .change
                        .and_then(|change| self.place_of(change))
                        .is_some_and(|first| first.page == page)
            })
        })
    }

    /// The finished file, with the pages of `summary` after its own. `bookmarks` has a heading, and
    /// a title for each of some changes.
    pub fn finish(
        &self,
        summary: &[u8],
        bookmarks: (&str, &[(usize, String)]),
        options: &MarkOptions,
    ) -> Result<Vec<u8>, Error> {
        let keeps: Vec<bool> = (0..self.pages.len())
            .map(|page| !options.changed_pages_only || self.is_changed(page))
            .collect();
        let mut output = Output::of_own_file(&self.file.pdf, &keeps, options.password.clone());
        let kept = output.pages.clone();
        let jump = |stretch: Stretch| {
            Some(destination_at(kept[stretch.page]?, &self.pages[stretch.page].0, &stretch))
        };
        for (page, id) in kept.iter().enumerate().filter_map(|(page, id)| Some((page, (*id)?))) {
            self.paint(&mut output, page, id, &options.style);
            self.link_moves(&mut output, page, id, jump);
        }
        let (heading, titles) = bookmarks;
        let entries = titles
            .iter()
            .filter_map(|(change, title)| Some((title.as_str(), jump(self.place_of(*change)?)?)));
        add_bookmarks(&mut output, heading, entries.collect());
        summary::join(&mut output, summary, options.style.cover.is_some(), |change| {
            jump(self.place_of(change)?)
        })?;
        output.save()
    }

    fn paint(&self, output: &mut Output<'_>, index: usize, id: ObjectId, style: &HouseStyle) {
        if self.marks(index).next().is_none() {
            return;
        }
        let facts = &self.pages[index].0;
        let to_user = facts.to_display.inverse();
        let mut pen = Pen::new(to_user);
        pen.op(&[], "q");
        let content = self.file.pdf.pages()[index].page_stream().unwrap_or_default();
        self.recolour(content, style, &mut pen);
        pen.op(&[], "").content.extend(b"Q\n".repeat(facts.imbalance.open + 1));
        pen.op(&[], "/Artifact BMC");
        for (mark, stretch) in self.marks(index) {
            let look = style.mark(mark.kind);
            pen.transform = to_user * stretch.to_page;
            pen.colour(look.colour).lines(look.line, &stretch);
        }
        if style.change_bars {
            pen.transform = to_user;
            let worded = self.marks(index).filter(|(mark, _)| mark.kind != MarkKind::Formatted);
            let changed: Vec<Stretch> = worded.map(|(_, stretch)| stretch).collect();
            change_bars(&mut pen, facts, &changed);
        }
        pen.op(&[], "EMC");
        output.replace_content(id, pen.content);
    }

    /// Copies a page's content, in which each operator has a line of its own.
    fn recolour(&self, content: &[u8], style: &HouseStyle, pen: &mut Pen) {
        for line in content.split_inclusive(|&byte| byte == b'\n') {
            let setting = colour_set_by(line)
                .and_then(|(colour, operator)| Some((self.palette.position(colour)?, operator)));
            match setting {
                Some((position, operator)) => {
                    let colour = style.mark(self.palette.marks[position].kind).colour;
                    pen.op(&colour.map(|channel| f64::from(channel) / 255.0), operator);
                }
                None => pen.content.extend(line),
            }
        }
    }

    /// Each end of a move leads to the other.
    fn link_moves(
        &self,
        output: &mut Output<'_>,
        index: usize,
        id: ObjectId,
        jump: impl Fn(Stretch) -> Option<Vec<Object>>,
    ) {
        let to_user = self.pages[index].0.to_display.inverse();
        let mut page = output.dictionary(id);
        let mut annotations = output.list(&page, "Annots");
        for (mark, stretch) in self.marks(index) {
            let far = match (mark.kind, mark.change) {
                (MarkKind::MovedAway, Some(change)) => self.places[change][0],
                (MarkKind::MovedHere, Some(change)) => self.places[change][1],
                _ => None,
            };
            if let Some(far) = far.and_then(&jump) {
                let area = (to_user * stretch.to_page).transform_rect_bbox(stretch.area());
                annotations.push(output.add(link(area, far)).into());
            }
        }
        page.set("Annots", annotations);
        output.set(id, page);
    }
}

/// The colour and the operator of a line such as `0.1 0 1 rg`.
fn colour_set_by(line: &[u8]) -> Option<([u8; 3], &'static str)> {
    let line = line.trim_ascii_end();
    let operator = ["rg", "RG"].into_iter().find(|own| line.ends_with(own.as_bytes()))?;
    let operands = str::from_utf8(line).ok()?.strip_suffix(operator)?.split_whitespace();
    let channels = operands.map(|own| Some((own.parse::<f32>().ok()? * 255.0).round() as u8));
    Some((channels.collect::<Option<Vec<u8>>>()?.try_into().ok()?, operator))
}
