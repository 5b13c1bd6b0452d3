//! Takes out what is laid over or beside the text: watermarks, signing stamps and page decoration.

use std::ops::Range;
use std::sync::Arc;

use kurbo::Rect;
use onediff_model::ObjectKind;
use rustc_hash::FxHashMap;

use super::fragment::{Fragment, strips};
use super::line::Line;
use super::order::Item;
use super::page_text::PageText;
use super::text::Text;
use crate::page::{Glyph, Picture, SheetId};

/// How signing services begin the line that they add to each page, in lower case and without
/// spaces.
const SIGNING_STAMPS: &[&str] = &[
    "docusignenvelopeid",
    "envelopeid:",
    "docid:",
    "documentref:",
    "zohosigndocumentid",
    "signnowe-signatureid",
    "dropboxsign",
    "authentisignid",
    "dotloopsignatureverification",
    "transactionid:",
];
/// The least size of a watermark, as a multiple of the body's.
const WATERMARK_SIZE: f32 = 2.5;

/// The shares of a page's height outside which signing services print, clear of any margin.
const CLEAR_OF_EDGES: Range<f32> = 0.06..0.94;
/// The shares of a page's height that a watermark reaches into, and a pale title does not.
const MIDDLE: Range<f32> = 0.3..0.7;
/// The height, in ems, of the band of a large word in which small text lies under its letters.
const COVERED_HEIGHT: f32 = 0.6;
/// A note up the margin has no more lines than this.
const MARGIN_LINES: usize = 3;
/// The body has more than this many times the glyphs of such a note.
const BODY_TO_MARGIN: usize = 5;
/// A repeated picture above this share of the page's height is a letterhead.
const HEADER_ZONE: f64 = 0.2;
/// One below this share belongs to the footer.
const FOOTER_ZONE: f64 = 0.8;
/// A watermark is taller and wider than this share of the page's height, and a seal is not.
const WATERMARK_SHARE: f64 = 0.25;
/// Fewer copies of a drawing may stand on every other page by chance.
const FEWEST_ALTERNATE_PAGES: usize = 3;

/// Moves the stamps of one page to its `stamps`. The first text is the body.
pub(super) fn take(page: &mut PageText, index: usize) {
    let Some(body) = page.texts.first() else { return };
    let body_size = body.body_size();
    let body_count = body.glyph_count();
    let body_area = area(body);
    for (sheet, text) in (0..).zip(&mut page.texts) {
        let is_turned = sheet > 0;
        let is_aside = is_turned && (text.slanted || runs_up_margin(text, body_area, body_count));
        let verdicts = text
            .fragments
            .iter()
            .map(|fragment| is_aside || is_stamp(fragment, text, is_turned, body_size));
        let mut verdicts = verdicts.collect::<Vec<bool>>().into_iter();
        let stamps: Vec<Fragment> =
            text.fragments.extract_if(.., |_| verdicts.next() == Some(true)).collect();
        let on = SheetId { page: index as u32, sheet };
        for strip in strips(&stamps) {
            page.stamps.push(Item::Line(Line::join(stamps[strip].to_vec(), on)));
        }
    }
}

/// Whether a text is a few turned lines beside the body, as a filing stamp is.
fn runs_up_margin(text: &Text, body_area: Rect, body_count: usize) -> bool {
    let is_short = BODY_TO_MARGIN * text.glyph_count() < body_count
        && strips(&text.fragments).len() <= MARGIN_LINES;
    is_short && !text.runs_across() && !area(text).overlaps(body_area)
}

fn is_stamp(fragment: &Fragment, text: &Text, is_turned: bool, body_size: f32) -> bool {
    let is_at_edge = !CLEAR_OF_EDGES.contains(&(fragment.baseline / text.height));
    if fragment.has(Glyph::STAMP) || is_at_edge && is_signing_stamp(fragment) {
        return true;
    }
    // One large letter is a dropped capital.
    let is_large = fragment.size > WATERMARK_SIZE * body_size && fragment.glyphs.len() > 1;
    let is_pale_in_middle =
        fragment.has(Glyph::FAINT) && !is_at_edge && crosses_middle(fragment, text);
    is_large && (is_pale_in_middle || is_turned || covers_text(fragment, text))
}

fn area(text: &Text) -> Rect {
    let boxes = text.fragments.iter().map(|part| {
        Rect::new(part.left.into(), part.top().into(), part.right.into(), part.bottom().into())
    });
    text.to_page.transform_rect_bbox(boxes.reduce(|a, b| a.union(b)).unwrap_or_default())
}

fn crosses_middle(fragment: &Fragment, text: &Text) -> bool {
    fragment.top() < MIDDLE.end * text.height && MIDDLE.start * text.height < fragment.baseline
}

/// Whether text of less than half its size lies under `large`, further in than its first and last
/// letters.
fn covers_text(large: &Fragment, text: &Text) -> bool {
    let heights = large.baseline - COVERED_HEIGHT * large.size..large.baseline;
    text.fragments.iter().any(|other| {
        let is_within =
            other.left < large.right - large.size && large.left + large.size < other.right;
        other.size * 2.0 < large.size && heights.contains(&other.baseline) && is_within
    })
}

fn is_signing_stamp(fragment: &Fragment) -> bool {
    let text = fragment.text().to_lowercase();
    SIGNING_STAMPS.iter().any(|start| text.starts_with(start))
}

/// What a picture shares with its repetitions: its content, and its height on the page.
fn identity(picture: &Picture) -> (u128, i32) {
    (picture.object.digest, picture.area.y0.round() as i32)
}

/// Left and right pages may have headers of their own, so most of either kind are enough.
fn is_on_most_pages(pages: &[usize], total: usize) -> bool {
    let are_alternate =
        pages.len() >= FEWEST_ALTERNATE_PAGES && pages.iter().all(|page| page % 2 == pages[0] % 2);
    pages.len() > if are_alternate { total / 4 } else { total / 2 }
}

/// Gives a pale drawing that most pages have its commonest look, since pictures and the cells of
/// tables hide other parts of a watermark on each page.
fn even_out_watermarks(pages: &mut [PageText]) {
    let mut copies: FxHashMap<u128, Vec<(usize, usize)>> = FxHashMap::default();
    for (index, page) in pages.iter().enumerate() {
        for (at, picture) in page.pictures.iter().enumerate() {
            if let Some(shapes) = picture.pale_shapes {
                copies.entry(shapes).or_default().push((index, at));
            }
        }
    }
    copies.retain(|_, places| {
        is_on_most_pages(&Vec::from_iter(places.iter().map(|&(page, _)| page)), pages.len())
    });
    for places in copies.into_values() {
        let mut looks: FxHashMap<u128, usize> = FxHashMap::default();
        let look = |&(index, at): &(usize, usize)| pages[index].pictures[at].object.digest;
        for place in &places {
            *looks.entry(look(place)).or_default() += 1;
        }

        let commonest = places.iter().max_by_key(|place| looks[&look(place)]);
        let Some(&(index, at)) = commonest.filter(|place| looks[&look(place)] > 1) else {
            continue;
        };
        let usual = pages[index].pictures[at].clone();
        for (index, at) in places {
            pages[index].pictures[at] = usual.clone();
        }
    }
}

/// Moves the pictures that stand among running lines, or repeat in place on other pages, out of the
/// body.
pub(super) fn take_pictures(pages: &mut [PageText]) {
    even_out_watermarks(pages);
    let mut pages_with: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (index, page) in pages.iter().enumerate() {
        for picture in &page.pictures {
            let own = pages_with.entry(identity(picture)).or_default();
            if own.last() != Some(&index) {
                own.push(index);
            }
        }
    }
    let pages_with: FxHashMap<_, Arc<[usize]>> =
        pages_with.into_iter().map(|(picture, own)| (picture, own.into())).collect();
    let total = pages.len();
    for (index, page) in pages.iter_mut().enumerate() {
        let height = f64::from(page.height);
        for picture in std::mem::take(&mut page.pictures) {
            let copies = &pages_with[&identity(&picture)];
            let repeats = copies.len() > 1 && picture.object.kind != ObjectKind::Other;
            let is_watermark = picture.area.size().min_side() > WATERMARK_SHARE * height
                && is_on_most_pages(copies, total);
            let is_above_header = page
                .header
                .last()
                .is_some_and(|line| picture.area.center().y < line.bottom().into());
            let is_below_footer =
                page.footer.first().is_some_and(|line| picture.area.center().y > line.top().into());

            let place = if is_above_header || repeats && picture.area.y1 < HEADER_ZONE * height {
                &mut page.header_pictures
            } else if is_below_footer || repeats && picture.area.y0 > FOOTER_ZONE * height {
                &mut page.footer_pictures
            } else if repeats && (2 * copies.len() > total || is_watermark) {
                &mut page.stamps
            } else {
                page.pictures.push(picture);
                continue;
            };
            let picture = Picture { repeats: Some(copies.clone()), ..picture };
            place.push(Item::Picture(index as u32, picture));
        }
    }
}
