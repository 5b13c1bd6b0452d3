//! Takes out what is laid over or beside the text: watermarks, signing stamps, line numbers and page decoration.

use hayro_font::kurbo::Rect;
use onediff_model::ObjectKind;
use rustc_hash::FxHashMap;

use super::PageText;
use super::fragment::{Fragment, Text, strips};
use super::line::{Line, SheetId};
use super::order::Item;
use crate::page::{Glyph, Picture};

/// How signing services begin the line that they add to each page, in lower case and without spaces.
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

/// Moves the stamps of one page to its `stamps`. The first text is the body.
pub(super) fn take_stamps(page: &mut PageText, index: usize) {
    let Some(body) = page.texts.first() else { return };
    let (body_size, body_count, body_area) = (body.body_size(), body.glyph_count(), area(body));
    for (sheet, text) in page.texts.iter_mut().enumerate() {
        let is_aside = sheet > 0 && {
            let is_in_margin = !area(text).overlaps(body_area)
                && 5 * text.glyph_count() < body_count
                && strips(&text.fragments).len() <= 3;
            let is_upright = text.to_page.as_coeffs()[0] > 0.9;
            text.slanted || is_in_margin && !is_upright
        };
        let is_stamp = |fragment: &Fragment| {
            let is_large = fragment.size > WATERMARK_SIZE * body_size && fragment.glyphs.len() > 1;
            let is_at_edge = !(0.06..0.94).contains(&(fragment.baseline / text.height));
            is_aside
                || fragment.has(Glyph::STAMP)
                || is_large
                    && (fragment.has(Glyph::FAINT) && !is_at_edge && crosses_middle(fragment, text)
                        || sheet > 0
                        || covers_text(fragment, text))
                || is_at_edge && is_signing_stamp(fragment)
        };
        let mut flags = text.fragments.iter().map(is_stamp).collect::<Vec<_>>().into_iter();
        let stamps: Vec<Fragment> =
            text.fragments.extract_if(.., |_| flags.next() == Some(true)).collect();
        let on = SheetId { page: index as u32, sheet: sheet as u32 };
        page.stamps.extend(
            strips(&stamps)
                .into_iter()
                .map(|strip| Item::Line(Line::join(stamps[strip].to_vec(), on))),
        );
    }
}

fn area(text: &Text) -> Rect {
    let boxes = text.fragments.iter().map(|part| {
        Rect::new(part.left.into(), part.top().into(), part.right.into(), part.bottom().into())
    });
    text.to_page.transform_rect_bbox(boxes.reduce(|a, b| a.union(b)).unwrap_or_default())
}

fn crosses_middle(fragment: &Fragment, text: &Text) -> bool {
    fragment.top() < 0.7 * text.height && 0.3 * text.height < fragment.baseline
}

fn covers_text(large: &Fragment, text: &Text) -> bool {
    let is_under = |other: &&Fragment| {
        other.size * 2.0 < large.size
            && (large.baseline - 0.6 * large.size..large.baseline).contains(&other.baseline)
            && other.left < large.right - large.size
            && large.left + large.size < other.right
    };
    text.fragments.iter().any(|other| is_under(&other))
}

fn is_signing_stamp(fragment: &Fragment) -> bool {
    let text = fragment.text().to_lowercase();
    SIGNING_STAMPS.iter().any(|start| text.starts_with(start))
}

/// Removes the numbers that count the lines in a margin.
pub(super) fn remove_line_numbers(pages: &mut [PageText]) {
    let margins: Vec<_> = pages
        .iter()
        .map(|page| page.texts.first().map(margin_numbers).unwrap_or_default())
        .collect();
    let is_sure = |(page, numbers): &(&PageText, &Vec<(usize, u32)>)| {
        page.texts.first().is_some_and(|text| counts_lines(text, numbers))
    };
    let Some(edge) = pages
        .iter()
        .zip(&margins)
        .find(is_sure)
        .map(|(page, numbers)| page.texts[0].fragments[numbers[0].0].right)
    else {
        return;
    };
    // A short page has too few lines to tell, and follows the others.
    for (page, numbers) in pages.iter_mut().zip(margins).filter(|(_, numbers)| !numbers.is_empty())
    {
        let text = &mut page.texts[0];
        let first = &text.fragments[numbers[0].0];
        if counts_lines(text, &numbers)
            || (first.right - edge).abs() < first.size && step(&numbers).is_some()
        {
            let mut indices = 0..;
            text.fragments.retain(|_| {
                indices.next().is_some_and(|index| {
                    numbers.binary_search_by_key(&index, |number| number.0).is_err()
                })
            });
        }
    }
}

/// The bare numbers that stand to one side of all the text at their height, as indices and values.
fn margin_numbers(text: &Text) -> Vec<(usize, u32)> {
    let value = |fragment: &Fragment| {
        (fragment.glyphs.len() <= 5 && fragment.glyphs[0].character.is_ascii_digit())
            .then(|| fragment.text().parse::<u32>().ok())?
    };
    let numbers: Vec<(usize, u32)> = text
        .fragments
        .iter()
        .enumerate()
        .filter_map(|(index, fragment)| Some((index, value(fragment)?)))
        .collect();
    let (Some(first), Some(last)) = (numbers.first(), numbers.last()) else { return numbers };
    let is_beside = |fragment: &&Fragment| {
        value(fragment).is_none()
            && (text.fragments[first.0].top()..=text.fragments[last.0].bottom())
                .contains(&fragment.baseline)
    };
    let (left, right) = text
        .fragments
        .iter()
        .filter(is_beside)
        .fold((f32::MAX, f32::MIN), |(left, right), next| {
            (left.min(next.left), right.max(next.right))
        });
    let side = |is_outside: &dyn Fn(&Fragment) -> bool| {
        numbers
            .iter()
            .copied()
            .filter(|(index, _)| is_outside(&text.fragments[*index]))
            .collect::<Vec<_>>()
    };
    std::cmp::max_by_key(
        side(&|number| number.left > right),
        side(&|number| number.right < left),
        Vec::len,
    )
}

/// By how much the numbers go up, if they do so evenly.
fn step(numbers: &[(usize, u32)]) -> Option<u32> {
    let goes_up_by = |step: &u32| {
        10 * numbers.windows(2).filter(|pair| pair[1].1 == pair[0].1 + step).count()
            >= 9 * (numbers.len() - 1)
    };
    [1, 5, 10].into_iter().find(goes_up_by)
}

/// Numbered rows and list items begin something new. Line numbers also stand beside the middle of a sentence.
fn counts_lines(text: &Text, numbers: &[(usize, u32)]) -> bool {
    if numbers.len() < 4 {
        return false;
    }
    let Some(step) = step(numbers) else { return false };
    let is_number = |index: usize| numbers.binary_search_by_key(&index, |number| number.0).is_ok();
    let strips = strips(&text.fragments);
    let numbered: Vec<_> = strips.iter().filter(|strip| (*strip).clone().any(is_number)).collect();
    let first_words = numbered.iter().filter_map(|strip| {
        (*strip)
            .clone()
            .filter(|&index| !is_number(index))
            .map(|index| &text.fragments[index])
            .min_by(|a, b| a.left.total_cmp(&b.left))
    });
    let (all, open) = first_words.fold((0, 0), |(all, open), first| {
        (all + 1, open + usize::from(first.glyphs[0].character.is_lowercase() && first.ems() > 8.0))
    });
    let paints = numbers.iter().map(|(index, _)| text.fragments[*index].paint);
    let is_painted_apart = paints
        .clone()
        .max()
        .zip(paints.min())
        .is_some_and(|(last, first)| ((last - first) as usize) < numbers.len() + 2);
    let covers_page = 10 * numbers.len() * step as usize >= 7 * strips.len();
    covers_page
        && (4 * open >= all && open < all
            || is_painted_apart && numbers.len() >= 10
            || step > 1 && open > 0)
}

/// Moves the pictures that stand among running lines, or repeat in place on other pages, out of the body.
pub(super) fn take_pictures(pages: &mut [PageText]) {
    let key = |picture: &Picture| (picture.object.digest, picture.area.y0.round() as i32);
    let mut counts: FxHashMap<_, (usize, usize)> = FxHashMap::default();
    for (index, page) in pages.iter().enumerate() {
        for picture in &page.pictures {
            let (count, last) = counts.entry(key(picture)).or_insert((1, index));
            *count += usize::from(std::mem::replace(last, index) != index);
        }
    }
    let total = pages.len();
    for (index, page) in pages.iter_mut().enumerate() {
        let height = f64::from(page.height);
        for picture in std::mem::take(&mut page.pictures) {
            let count = counts[&key(&picture)].0;
            let repeats = count > 1 && picture.object.kind == ObjectKind::Picture;
            let is_above_header = page
                .header
                .last()
                .is_some_and(|line| picture.area.center().y < line.bottom().into());
            let is_below_footer =
                page.footer.first().is_some_and(|line| picture.area.center().y > line.top().into());
            let place = if is_above_header || repeats && picture.area.y1 < 0.2 * height {
                &mut page.header_pictures
            } else if is_below_footer || repeats && picture.area.y0 > 0.8 * height {
                &mut page.footer_pictures
            } else if repeats && 2 * count > total {
                &mut page.stamps
            } else {
                page.pictures.push(picture);
                continue;
            };
            place.push(Item::Picture(index as u32, picture));
        }
    }
}
