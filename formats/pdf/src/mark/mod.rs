//! Puts a comparison's changes on the pages of one version.
//!
//! The marks on the words are annotations. Notes, leaders and change bars are page content, so that
//! they print and can be searched everywhere.

mod annotations;
mod appendix;
mod blackline;
mod bookmarks;
mod lettering;
mod margin;
mod marks;
mod pen;
mod proof;
mod spreads;
mod summary;

use kurbo::{Affine, Rect, Size};
use lopdf::{Dictionary, Object, ObjectId, Stream, dictionary};
use onediff_compare::Comparison;
use onediff_model::{Cancelled, Monitor, Side, Stage, Warning, WarningKind};
use onediff_pages::Stretch;

use self::annotations::{Annotator, destination_at, link};
pub use self::blackline::Blackline;
use self::lettering::Lettering;
use self::margin::{Margin, Pinned};
use self::marks::{Mark, Note};
use self::pen::{Pen, corners, rectangle};
pub use self::spreads::spreads;
use crate::extract::PageFacts;
use crate::output::Output;
use crate::{Error, MarkOptions, Source};

/// The name of a margin's form in its page's resources.
const MARGIN: &str = "OneDiffMargin";

/// What one page gets.
#[derive(Default)]
struct Additions<'m> {
    /// The marks that begin on it.
    marks: Vec<&'m Mark>,
    /// All that needs a change bar.
    changed: Vec<Stretch>,
    annotations: Vec<Object>,
    margin: Option<ObjectId>,
}

/// Pages with their marks, which wait for the summary so that it can be set meanwhile.
pub struct Marked<'a> {
    source: &'a Source,
    output: Output<'a>,
    marks: Vec<Mark>,
    /// The annotation that will lead to the summary, and its area.
    summary_link: Option<(ObjectId, Rect)>,
    has_cover: bool,
    warnings: Vec<Warning>,
}

/// Marks the changes on the pages of the version on `side`, which was read as `source`.
///
/// The original bytes stay as they are, at the start of the result, unless the file is damaged,
/// something of it is left out, or it needs a password that it did not have. `monitor` is asked at
/// each mark and page whether to stop.
pub fn mark<'a>(
    comparison: &Comparison,
    side: Side,
    source: &'a Source,
    options: &MarkOptions,
    monitor: &Monitor,
) -> Result<Marked<'a>, Error> {
    monitor.check()?;
    let mut marks = marks::marks(comparison, side, &source.layout.places);
    marks.retain(|mark| !(options.clean && comparison.changes()[mark.change].story.is_private()));
    let mut pages: Vec<Additions<'_>> = source.pages.iter().map(|_| Additions::default()).collect();
    for mark in &marks {
        pages[mark.point.page].marks.push(mark);
        for stretch in mark.stretches.iter().chain([&mark.point]) {
            pages[stretch.page].changed.push(*stretch);
        }
    }
    let mut keeps: Vec<bool> =
        pages.iter().map(|page| !options.changed_pages_only || !page.changed.is_empty()).collect();
    // A file must have a page.
    keeps[0] |= !keeps.contains(&true) && !options.has_summary;
    let mut warnings = Vec::new();
    let mut output = Output::new(source, &keeps, options, &mut warnings);

    let mut annotator = Annotator::new(&mut output, options);
    for mark in &marks {
        monitor.check()?;
        let parts = mark.stretches.chunk_by(|a, b| a.page == b.page);
        for part in parts.chain(mark.stretches.is_empty().then_some(&[][..])) {
            let page = part.first().unwrap_or(&mark.point).page;
            let id =
                annotator.add(&mut output, mark, part, source.pages[page].to_display.inverse());
            pages[page].annotations.push(id.into());
        }
    }

    if let Some(first) = keeps.iter().position(|&is_kept| is_kept)
        && !options.has_summary
        && !comparison.verification().complete
    {
        let id = annotator.add_caution(&mut output, source.pages[first].to_display.inverse());
        pages[first].annotations.push(id.into());
    }

    let mut summary_link = None;
    if !options.annotations_only && !marks.is_empty() {
        let mut lettering =
            Lettering::new(&mut output, options.typesetter.as_deref(), &options.style);
        summary_link =
            add_margins(&mut output, &mut lettering, &source.pages, &mut pages, options, monitor)?;
        if lettering.is_lossy {
            let message = "some characters in the margin notes could not be set and show as “?”; \
                each mark's comment has its full text";
            warnings.push(Warning::of(WarningKind::PdfMissingGlyphs, message));
        }
    }
    for ((id, facts), additions) in output.pages.clone().iter().zip(&source.pages).zip(pages) {
        if let Some(id) =
            id.filter(|_| additions.margin.is_some() || !additions.annotations.is_empty())
        {
            amend_page(&mut output, id, facts, additions);
        }
    }
    monitor.step(Stage::Writing, source.pages.len(), source.pages.len())?;
    Ok(Marked {
        source,
        output,
        marks,
        summary_link,
        has_cover: options.style.cover.is_some(),
        warnings,
    })
}

impl Marked<'_> {
    /// Adds the pages of the PDF `summary`, and gives the file. Links to `onediff:change/<id>`
    /// become jumps to the marks.
    pub fn finish(self, summary: Option<&[u8]>) -> Result<(Vec<u8>, Vec<Warning>), Error> {
        let Marked { source, mut output, marks, summary_link, has_cover, warnings } = self;
        let kept = output.pages.clone();
        let place_of = |change: usize| {
            let point = marks
                .get(marks.partition_point(|mark| mark.change < change))
                .filter(|mark| mark.change == change)?
                .point;
            Some(destination_at(kept[point.page]?, &source.pages[point.page], &point))
        };
        let first = summary
            .map(|bytes| summary::join(&mut output, bytes, has_cover, place_of))
            .transpose()?;
        if let Some(((id, area), first)) = summary_link.zip(first.flatten()) {
            output.set(id, link(area, vec![first.into(), "Fit".into()]));
        }
        Ok((output.save()?, warnings))
    }
}

/// Draws every page's margin, and adds the appendix if some note needs it. Gives the link to the
/// summary.
fn add_margins(
    output: &mut Output<'_>,
    lettering: &mut Lettering<'_>,
    facts: &[PageFacts],
    pages: &mut [Additions<'_>],
    options: &MarkOptions,
    monitor: &Monitor,
) -> Result<Option<(ObjectId, Rect)>, Cancelled> {
    let mut summary_link = None;
    let pinned: Vec<Vec<Pinned>> =
        pages.iter().map(|page| margin::pin(page.marks.iter().copied())).collect();
    let beginnings: Vec<Note> =
        pinned.iter().flatten().map(|pinned| margin::beginning(&pinned.note)).collect();
    let settings = lettering.set(output, &beginnings, margin::MEASURE);
    let mut settings = settings.as_slice();
    let mut appended = Vec::new();
    let mut links = Vec::new();
    let total = facts.len();
    let first = output.pages.iter().position(Option::is_some);
    for (index, ((facts, page), pinned)) in facts.iter().zip(&mut *pages).zip(&pinned).enumerate() {
        if output.pages[index].is_none() {
            continue;
        }
        monitor.step(Stage::Writing, index, total)?;
        let own = settings.split_off(..pinned.len()).unwrap_or_default();
        let heights: Vec<f64> =
            pinned.iter().map(|pinned| pinned.point.foot(margin::LEADER_DEPTH).y).collect();
        let lengths: Vec<usize> = own.iter().map(|setting| setting.line_count()).collect();
        let mut slots = margin::arrange(&heights, &lengths, facts.height.into()).into_iter();
        let (mut margin, to_user) = (Margin::new(facts), facts.to_display.inverse());
        if options.style.change_bars {
            margin::change_bars(&mut margin.pen, facts, &page.changed);
        }
        if first == Some(index) {
            if options.style.legend {
                margin.key(&options.style);
            }
            if options.has_summary {
                let area =
                    to_user.transform_rect_bbox(margin.caption("A summary follows the last page."));
                page.annotations.push(summary_link.insert((output.reserve(), area)).0.into());
            }
        }
        let without_room = pinned.len() - slots.len();
        for (pinned, setting) in pinned.iter().zip(own) {
            let slot = slots.next();
            if let Some(slot) = slot {
                margin.note(pinned, setting, slot, appended.len());
            }
            if slot.is_none_or(|slot| slot.is_cut) {
                let label =
                    format!("{}. Page {}. {}", appended.len() + 1, index + 1, pinned.note.label);
                appended.push(Note { label, ..pinned.note.clone() });
            }
        }
        if without_room > 0 {
            margin.overflow(appended.len() - without_room..appended.len());
        }
        links.extend(
            margin
                .links
                .iter()
                .map(|&(area, item)| (index, to_user.transform_rect_bbox(area), item)),
        );
        let form = dictionary! {
            "Subtype" => "Form",
            "BBox" => rectangle(widened(facts)),
            "Resources" => lettering.resources(own.iter()),
        };
        page.margin = Some(output.add(Stream::new(form, margin.pen.content)));
    }
    if !appended.is_empty() {
        let size = Size::new(facts[0].width.into(), facts[0].height.into());
        let destinations = appendix::add(output, lettering, &appended, size);
        for (page, area, item) in links {
            pages[page].annotations.push(output.add(link(area, destinations[item].clone())).into());
        }
    }
    Ok(summary_link)
}

/// The page with its margin, in its own coordinates.
fn widened(page: &PageFacts) -> Rect {
    page.to_display.inverse().transform_rect_bbox(Rect::new(
        0.0,
        0.0,
        f64::from(page.width) + margin::WIDTH,
        page.height.into(),
    ))
}

fn amend_page(output: &mut Output<'_>, id: ObjectId, facts: &PageFacts, additions: Additions<'_>) {
    let mut page = output.dictionary(id);
    if !additions.annotations.is_empty() {
        page.set("Annots", [output.list(&page, "Annots"), additions.annotations].concat());
    }
    if let Some(form) = additions.margin {
        let entries = |object: Option<&Object>| {
            object.and_then(|object| object.as_dict().ok()).cloned().unwrap_or_else(Dictionary::new)
        };
        let mut resources = entries(output.inherited(&page, "Resources"));
        let mut forms =
            entries(resources.get(b"XObject").ok().and_then(|forms| output.resolve(forms)));
        // A page that was marked before has a margin already.
        let name = format!("{MARGIN}{}", form.0);
        forms.set(name.as_str(), form);
        resources.set("XObject", forms);
        page.set("Resources", resources);

        // What the crop box hid stays hidden, and whatever state the content leaves behind is
        // undone.
        let mut before = Pen::new(facts.to_display.inverse());
        before
            .op(&[], "q")
            .path(corners(Rect::new(0.0, 0.0, facts.width.into(), facts.height.into())))
            .op(&[], "h W n");
        before.content.extend(b"q\n".repeat(facts.imbalance.excess));
        let mut after = Pen::new(Affine::IDENTITY);
        after.op(&[], "").content.extend(b"Q\n".repeat(facts.imbalance.open + 1));
        after.op(&[], &format!("/Artifact BMC /{name} Do EMC"));
        let [before, after] =
            [before, after].map(|pen| vec![output.add_stream(pen.content).into()]);
        page.set("Contents", [before, output.list(&page, "Contents"), after].concat());

        for key in ["MediaBox", "CropBox"] {
            page.set(key, rectangle(widened(facts)));
        }
        for key in ["BleedBox", "TrimBox", "ArtBox"] {
            page.remove(key.as_bytes());
        }
    }
    output.set(id, page);
}
