//! Decides how many of the lines at an edge of each page are running ones.

use std::ops::Range;

use super::candidate::Candidate;
use crate::layout::page_text::PageText;

/// How many pages on each side show what is usual at a height.
const WINDOW: usize = 5;
/// Lines on other pages that are nearer than this many ems would overlap a line, and compete for
/// its place.
const SAME_PLACE: f32 = 0.6;
/// A line that repeats on so many pages needs no white space, if four in five lines in its place
/// repeat.
const OFTEN: usize = 3;
/// A line that repeats in less than this share of the body's size is a running one wherever it
/// stands.
const FINE_PRINT: f32 = 0.8;
/// The share of a page's height that is surely margin: three quarters of an inch on US Letter.
const MARGIN: f32 = 0.068;
/// By how many points rounding may make the body's type differ from itself.
const ROUNDING: f32 = 0.1;
/// The share that is margin even for type larger than the body's: a little over half an inch.
const OUTER_MARGIN: f32 = 0.052;
/// Type of this many points is a title even there.
const TITLE_SIZE: f32 = 12.5;
/// A line of this many times the size of the running line within it is a heading.
const HEADING: f32 = 1.1;
/// White space of this many ems ends a header or footer.
const BLOCK_END: f32 = 1.5;
/// A first page's own block is smaller than this share of the body's size.
const OWN_BLOCK_SIZE: f32 = 0.93;
/// Its lines differ in size by less than this many points.
const OWN_BLOCK_SPREAD: f32 = 0.3;
/// It ends at white space of this many ems.
const OWN_BLOCK_CLEARANCE: f32 = 0.5;

pub(super) fn window(page: usize, count: usize) -> Range<usize> {
    page.saturating_sub(WINDOW)..(page + WINDOW + 1).min(count)
}

/// For each page, how many of its candidates, from the edge inwards, are running lines.
pub(super) fn running_counts(all: &[Vec<Candidate>], pages: &[PageText]) -> Vec<usize> {
    let sure: Vec<usize> = (0..all.len()).map(|page| sure_count(all, page, &pages[page])).collect();
    (0..all.len()).map(|page| by_analogy(all, &sure, page, &pages[page])).collect()
}

/// A short page that is there twice repeats all its lines, and they are its body. So a line on such
/// a page repeats only if it counts the pages, or if a page with a body has it too.
pub(super) fn forget_repeated_pages(all: &mut [Vec<Candidate>], pages: &[PageText]) {
    let has_body: Vec<bool> =
        all.iter().zip(pages).map(|(own, page)| has_body(own, page)).collect();
    for page in (0..all.len()).filter(|&page| !has_body[page]) {
        for position in 0..all[page].len() {
            let line = &all[page][position];
            let others = window(page, all.len()).filter(|&other| has_body[other]);
            let is_borne_out = !line.stepping.is_empty()
                || others.flat_map(|other| &all[other]).any(|other| other.reads_as(line));
            all[page][position].repeats &= is_borne_out;
        }
    }
}

/// Whether a page has a picture, or text beside the `lines` that repeat and a line or two at its
/// other edge.
fn has_body(lines: &[Candidate], page: &PageText) -> bool {
    let running: Vec<&Candidate> = lines.iter().filter(|line| line.repeats).collect();
    let Some(line) = running.first().map(|own| &own.line) else { return true };
    let text = &page.texts[line.on.sheet as usize];
    let is_at_top = line.baseline < text.height / 2.0;
    let mut rest = text.fragments.iter().enumerate().filter(|(index, fragment)| {
        let depth = if is_at_top { text.height - fragment.baseline } else { fragment.baseline };
        depth > 2.0 * MARGIN * text.height
            && !running.iter().any(|own| own.fragments.contains(index))
    });
    !page.pictures.is_empty() || page.texts.len() > 1 || rest.next().is_some()
}

fn sure_count(all: &[Vec<Candidate>], page: usize, text: &PageText) -> usize {
    let lines = &all[page];
    let mut count = 0;
    for (position, candidate) in lines.iter().enumerate() {
        if !is_running(all, page, position, text) {
            continue;
        }
        // A line that varies may stand outside one that repeats, but a heading or a stretch of the
        // body may not.
        let skips_varying_line = position == count + 1
            && lines[count].line.size < HEADING * candidate.line.size
            && (count == 0 || lines[count - 1].clearance < BLOCK_END);
        if position == count || skips_varying_line || candidate.is_declared && candidate.is_clear()
        {
            count = position + 1;
        }
    }
    count
}

fn is_running(all: &[Vec<Candidate>], page: usize, position: usize, text: &PageText) -> bool {
    let candidate = &all[page][position];
    if candidate.is_declared {
        return true;
    }
    let nearby = all[window(page, all.len())].iter().flatten();
    let in_place: Vec<&Candidate> = nearby.filter(|other| shares_place(candidate, other)).collect();
    if !candidate.heads_table
        && (is_usual_there(candidate, &in_place) || is_repeated_fine_print(candidate, text))
    {
        return true;
    }
    if position > 0 || !candidate.is_clear() {
        return false;
    }
    // The body of no other page comes out this far.
    let is_alone = in_place.len() <= 2
        && in_place.len() < all.len()
        && in_place.iter().all(|other| other.is_clear());
    candidate.names_its_page(page) || is_alone && is_in_margin(candidate, text)
}

fn shares_place(candidate: &Candidate, other: &Candidate) -> bool {
    (other.depth - candidate.depth).abs() < SAME_PLACE * candidate.line.size
        || other.is_level_with(candidate) && other.reads_as(candidate)
}

/// Whether at least half of the lines `in_place` repeat, and the candidate is like them.
fn is_usual_there(candidate: &Candidate, in_place: &[&Candidate]) -> bool {
    let mut repeating = in_place.iter().filter(|other| other.repeats);
    let count = repeating.clone().count();
    if count < 2 || 2 * count < in_place.len() {
        return false;
    }
    if candidate.is_clear() {
        return candidate.repeats || repeating.any(|other| other.is_set_like(candidate));
    }
    let nearly_all_repeat = count >= OFTEN && 5 * count >= 4 * in_place.len();
    candidate.repeats && (nearly_all_repeat || !candidate.stepping.is_empty())
}

fn is_repeated_fine_print(candidate: &Candidate, text: &PageText) -> bool {
    candidate.repeats
        && candidate.is_clear()
        && candidate.line.size < FINE_PRINT * text.body_size_around(&candidate.line)
}

fn is_in_margin(candidate: &Candidate, text: &PageText) -> bool {
    let Candidate { depth, line, .. } = candidate;
    let sheet = &text.texts[line.on.sheet as usize];
    if *depth < OUTER_MARGIN * sheet.height && line.size < TITLE_SIZE {
        return true;
    }
    *depth < MARGIN * sheet.height && line.size <= sheet.body_size() + ROUNDING
}

/// How many running lines a page has, given how many each page surely has. A short section's are
/// like its neighbours'.
fn by_analogy(all: &[Vec<Candidate>], sure: &[usize], page: usize, text: &PageText) -> usize {
    let others = window(page, all.len()).filter(|&other| other != page);
    let mut running = others.clone().flat_map(|other| &all[other][..sure[other]]);
    let body_depth = others
        .filter_map(|other| all[other].get(sure[other]))
        .map(|line| line.depth)
        .fold(f32::MAX, f32::min);
    let lines = &all[page];
    let mut count = sure[page];
    while let Some(candidate) = lines.get(count).filter(|candidate| !candidate.heads_table) {
        let size = candidate.line.size;
        let is_outside = candidate.depth + size / 2.0 < body_depth;
        let stands_apart = is_outside && candidate.is_clear();
        let mut alike = running.clone().filter(|other| other.is_set_like(candidate));
        if alike.any(|other| stands_apart || candidate.repeats && other.reads_as(candidate)) {
            count += 1;
            continue;
        }
        // A first page may have a running block of its own, in small print, where the others have
        // theirs.
        let is_in_place =
            count == 0 && is_outside && running.any(|other| candidate.depth < other.depth + size);
        if is_in_place && size < OWN_BLOCK_SIZE * text.body_size_around(&candidate.line) {
            let mut block =
                lines.iter().take_while(|other| (other.line.size - size).abs() < OWN_BLOCK_SPREAD);
            return block
                .position(|other| other.clearance >= OWN_BLOCK_CLEARANCE)
                .map_or(0, |last| last + 1);
        }
        break;
    }
    count
}
