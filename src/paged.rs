//! Shows both versions' own pages beside each other, with the changes highlighted on them.

use std::sync::Arc;

use onediff_compare::{Comparison, Correspondence};
use onediff_docx::ForLayout;
use onediff_model::{Change, ChangeKind, Document, MarkKind, NodeId, Pair, Side, Span};
use onediff_pages::{Facsimile, Facsimiles, Highlight, Stretch};
use onediff_pdf::Source;

use crate::output::{Drawn, pdf};
use crate::{Error, ErrorKind, Input, OutputOptions, Redline, Remedy, laid_out};

/// The pages of one version.
enum Pages<'a> {
    Own(&'a Document, &'a Source),
    /// Those of a Word file as they were read back, and where its text stands in theirs.
    LaidOut(Arc<Document>, Box<Source>, Correspondence),
}

fn without_pages(side: Side, cause: &str) -> Error {
    let message = format!(
        "the {} version has no pages to show, since {cause}; set the text anew",
        side.name()
    );
    Error::new(ErrorKind::Usage, message).with_remedy(Remedy::ChooseInlineView)
}

impl<'a> Pages<'a> {
    fn new(redline: &'a Redline, side: Side, options: &OutputOptions) -> Result<Self, Error> {
        let input: &Input = redline.inputs[side]
            .as_ref()
            .ok_or_else(|| without_pages(side, "a stored list keeps none"))?;
        if let Some(source) = input.pdf() {
            return Ok(Pages::Own(input.document(), source));
        }
        let file =
            ForLayout::of(input.docx().ok_or_else(|| without_pages(side, "it is plain text"))?)?;
        if let Some(cause) = laid_out::overlong_word(input.document()) {
            return Err(without_pages(side, cause));
        }
        let limits = file.limits();
        let (bytes, _) =
            laid_out::proved_pages(file, &[])?.map_err(|cause| without_pages(side, &cause))?;
        let (printed, source) =
            onediff_pdf::read_scanned(Arc::new(bytes), None, &limits, &[], &options.monitor)?;
        let documents = Pair::new(input.document.clone(), Arc::new(printed));
        let twins = onediff_compare::compare_monitored(
            documents.clone(),
            &Default::default(),
            &options.monitor,
        )?;
        Ok(Pages::LaidOut(documents.new, Box::new(source), Correspondence::new(&twins)))
    }

    fn source(&self) -> &Source {
        match self {
            Pages::Own(_, source) => source,
            Pages::LaidOut(_, source, _) => source,
        }
    }

    fn stretches(&self, span: &Span) -> Vec<Stretch> {
        let places = &self.source().layout().places;
        match self {
            Pages::Own(..) => places.stretches(span.clone()),
            Pages::LaidOut(.., map) => {
                map.spans(span).into_iter().flat_map(|own| places.stretches(own)).collect()
            }
        }
    }

    fn point(&self, offset: usize, leans_forward: bool) -> Option<Stretch> {
        let offset = if let Pages::LaidOut(.., map) = self { map.offset(offset)? } else { offset };
        self.source().layout().places.point(offset, leans_forward)
    }

    /// How many pages lie before an offset, with the part of its own.
    fn depth(&self, offset: usize) -> Option<f64> {
        let point = self.point(offset, true)?;
        Some(
            point.page as f64
                + (point.foot(0.0).y / self.source().page_height(point.page)).clamp(0.0, 1.0),
        )
    }

    fn facsimiles(
        &self,
        comparison: &Comparison,
        side: Side,
        options: &OutputOptions,
    ) -> Result<Vec<Facsimile>, Error> {
        let document: &Document = match self {
            Pages::Own(document, _) => document,
            Pages::LaidOut(document, ..) => document,
        };
        let mut pages = self.source().facsimiles(document, &options.monitor)?;
        for change in comparison.changes().iter().filter(|change| !change.story.is_private()) {
            let span = &change.spans[side];
            let mut stretches = self.stretches(span);
            // A story that only the other version has has no place here.
            if stretches.is_empty()
                && span.start < comparison.document(side).text().len()
                && change.spans != Pair::default()
            {
                stretches.extend(self.point(span.start, false));
            }
            let kind = kind(change, if span.is_empty() { side.other() } else { side });
            for stretch in stretches {
                let area = stretch.to_page.transform_rect_bbox(stretch.area());
                pages[stretch.page].highlights.push(Highlight { change: change.id, kind, area });
            }
        }
        Ok(pages)
    }
}

/// What a change's words on one side are.
fn kind(change: &Change, side: Side) -> MarkKind {
    match (change.kind, side) {
        (ChangeKind::Move, Side::Old) => MarkKind::MovedAway,
        (ChangeKind::Move, Side::New) => MarkKind::MovedHere,
        (ChangeKind::Format | ChangeKind::Attribute, _) if change.value_type.is_none() => {
            MarkKind::Formatted
        }
        (_, Side::Old) => MarkKind::Deleted,
        (_, Side::New) => MarkKind::Inserted,
    }
}

/// The starts of the body's paragraphs, where they go on down the pages of both versions.
fn anchors(comparison: &Comparison, pages: &Pair<Pages<'_>>) -> Vec<Pair<f64>> {
    let old = comparison.document(Side::Old);
    let body = old.node(NodeId::BODY).span.clone();
    let pieces = comparison.script().passages().flat_map(|passage| passage.pieces());
    let shared = pieces.filter(|(spans, owner)| owner.is_none() && body.contains(&spans.old.start));
    let mut anchors: Vec<Pair<f64>> = Vec::new();
    for (spans, _) in shared {
        for &block in old.blocks_in(spans.old.clone()) {
            let into =
                old.node(block).text.start.saturating_sub(spans.old.start).min(spans.old.len());
            let depths = Pair::from_fn(|side| pages[side].depth(spans[side].start + into));
            let Some((old, new)) = depths.old.zip(depths.new) else { continue };
            if anchors.last().is_none_or(|last| last.old < old && last.new < new) {
                anchors.push(Pair::new(old, new));
            }
        }
    }
    anchors
}

/// The pages, and the comparison with the page of each change.
fn facsimiles(
    redline: &Redline,
    options: &OutputOptions,
) -> Result<(Facsimiles, Comparison), Error> {
    let (old, new) = rayon::join(
        || Pages::new(redline, Side::Old, options),
        || Pages::new(redline, Side::New, options),
    );
    let pages = Pair::new(old?, new?);
    let drawn = Pair::from_fn(|side| pages[side].facsimiles(redline, side, options));
    let facsimiles =
        Facsimiles { pages: Pair::new(drawn.old?, drawn.new?), anchors: anchors(redline, &pages) };

    let mut placed = redline.comparison.clone();
    if matches!(pages.new, Pages::LaidOut(..)) {
        let mut numbers = vec![None; placed.changes().len()];
        for (number, page) in (1..).zip(&facsimiles.pages.new) {
            page.highlights.iter().for_each(|own| _ = numbers[own.change].get_or_insert(number));
        }
        placed.set_pages(|change| numbers[change]);
    }
    Ok((facsimiles, placed))
}

pub(crate) fn html(redline: &Redline, options: &OutputOptions) -> Result<Drawn, Error> {
    let (facsimiles, placed) = facsimiles(redline, options)?;
    let page = onediff_report::pages_html(&placed, &facsimiles, options.audience(), &options.style);
    Ok((page.into_bytes(), Vec::new()))
}

pub(crate) fn spreads(
    redline: &Redline,
    password: Option<&str>,
    options: &OutputOptions,
) -> Result<Drawn, Error> {
    let (facsimiles, placed) = facsimiles(redline, options)?;
    let (summary, warnings) = pdf::summary(&placed, options)?;
    let (heading, titles) = onediff_report::bookmarks(&placed, options.audience());
    Ok((
        onediff_pdf::spreads(
            &facsimiles,
            &summary,
            (heading, &titles),
            &options.for_marking(password),
        )?,
        warnings,
    ))
}
