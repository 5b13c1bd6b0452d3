//! Ties a drawing or picture to the word that it marks: a ring, a tick, or a signature on its line.

use kurbo::Rect;
use onediff_model::{NodeId, ObjectKind};

use super::fragment::{Fragment, strips};
use super::page_text::PageText;
use super::rules::RULES_OF_A_GRID;
use super::text::Text;
use crate::page::{Glyph, Picture, SheetId};

/// A drawing that is no taller than this many points may belong to the words beside it.
const TALLEST: f64 = 72.0;
/// How far beside it, in points, those words may stand, unless it is in a table.
const REACH: f64 = 72.0;
/// A point above or below a drawing's middle counts as so many beside it.
const HEIGHT_WEIGHT: f64 = 3.0;
/// The longest side, in points, of a tick, cross or dot that answers for its cell.
const LARGEST_TICK: f64 = 30.0;
/// The widest signature, in points: half a line.
const WIDEST_SIGNATURE: f64 = 240.0;
/// A picture that is no taller than this many points stands for letters, or a bullet.
const LOWEST_PICTURE: f64 = 9.0;
/// How many points above or below a signature the line with its name may stand.
const NAME_REACH: f64 = 36.0;
/// A prompt such as `Signed for the Supplier:` has no more letters than this.
const PROMPT_LETTERS: usize = 40;
/// A fragment of more ems is running text, and above the table.
const WIDEST_HEAD: f32 = 20.0;
/// How many ems a tick may stand to the side of its column's head, where no rules tell the columns.
const HEAD_REACH: f32 = 2.0;

/// A glyph that a drawing belongs to.
#[derive(Debug)]
pub(super) struct Tie {
    glyph: Glyph,
    /// Its offset, once it is written.
    pub offset: Option<usize>,
}

/// A drawing, and the words that tell its place.
#[derive(Debug)]
pub(super) struct Anchored {
    pub picture: Picture,
    pub on: SheetId,
    /// The word under or beside it, or else its head.
    pub word: Tie,
    /// The words over it in its column.
    pub head: Option<Tie>,
    /// A picture stays in the flow of its page. A drawing is written after the paragraph of its word.
    pub keeps_place: bool,
    /// That of such a picture, once it is written.
    pub block: Option<NodeId>,
}

impl Anchored {
    /// Takes note that a glyph was written at `offset`.
    pub fn written(&mut self, on: SheetId, glyph: &Glyph, offset: usize) {
        for tie in std::iter::once(&mut self.word).chain(&mut self.head) {
            if self.on == on && tie.glyph.left == glyph.left && tie.glyph.baseline == glyph.baseline
            {
                tie.offset = Some(offset);
            }
        }
    }
}

/// The drawings and pictures of a page that belong to words. The drawings are taken out of its flow.
pub(super) fn take(page: &mut PageText, index: u32) -> Vec<Anchored> {
    let mut anchored = Vec::new();
    for picture in std::mem::take(&mut page.pictures) {
        let Some((word, head)) = ties(page, &picture) else {
            page.pictures.push(picture);
            continue;
        };
        let keeps_place = picture.object.kind != ObjectKind::Drawing;
        page.pictures.extend(keeps_place.then(|| picture.clone()));
        let on = SheetId { page: index, sheet: 0 };
        anchored.push(Anchored { picture, on, word, head, keeps_place, block: None });
    }
    anchored
}

fn ties(page: &PageText, picture: &Picture) -> Option<(Tie, Option<Tie>)> {
    let text = page.texts.first()?;
    let to_sheet = (page.skew.unwrap_or_default() * text.to_page).inverse();
    let area = to_sheet.transform_rect_bbox(picture.area);
    let is_drawing = match picture.object.kind {
        ObjectKind::Drawing => true,
        ObjectKind::Picture if area.height() > LOWEST_PICTURE => false,
        _ => return None,
    };
    let is_tick = area.size().max_side() <= LARGEST_TICK;
    let is_low = area.height() <= TALLEST;
    // Running text flows around a picture, so the words near that say nothing.
    let is_in_line = !is_drawing && stands_in_line(text, area);
    let may_be_signature = is_low && !is_tick && !is_in_line && area.width() <= WIDEST_SIGNATURE;
    let [above, below] = if may_be_signature { names_around(text, area) } else { [None; 2] };
    let head = if is_tick && !is_in_line { column_head(text, area) } else { above };
    let word = match is_drawing {
        true if is_tick && head.is_some() => marked_glyph(text, area, f64::INFINITY),
        true => marked_glyph(text, area, if is_low { REACH } else { 0.0 }),
        false => prompt(text, area).filter(|_| is_low).or(below),
    };
    let tie = |glyph: Glyph| Tie { glyph, offset: None };
    Some((tie(word.or(head)?), head.map(tie)))
}

fn stands_in_line(text: &Text, area: Rect) -> bool {
    text.fragments.iter().any(|own| {
        let reach = f64::from(own.size);
        let (left, right) = (f64::from(own.left) - reach, f64::from(own.right) + reach);
        let body = Rect::new(left, own.top().into(), right, own.baseline.into());
        body.overlaps(area) && letters(own).next().is_some()
    })
}

fn letters(fragment: &Fragment) -> impl DoubleEndedIterator<Item = Glyph> {
    fragment.glyphs.iter().copied().filter(|own| own.character.is_alphanumeric())
}

/// The last letter of words such as `Buyer: ____`, on whose line a signature stands.
fn prompt(text: &Text, area: Rect) -> Option<Glyph> {
    let prompts = text.fragments.iter().filter(|own| {
        (f64::from(own.top())..f64::from(own.baseline) + area.height()).contains(&area.y1)
            && f64::from(own.left) < area.x0
            && area.x0 - REACH < f64::from(own.right)
            && (1..=PROMPT_LETTERS).contains(&letters(own).count())
            && own.glyphs.last().is_some_and(|last| ":：_".contains(last.character))
    });
    let distance = |own: &&Fragment| {
        let across = (area.x0 - f64::from(own.right)).max(0.0);
        (across + HEIGHT_WEIGHT * (f64::from(own.baseline) - area.y1).abs()) as u32
    };
    letters(prompts.min_by_key(distance)?).next_back()
}

/// The last letters of the words that say whose a signature is. Those above it are a cell, or a short
/// line that is no sentence. Those below it are a cell.
fn names_around(text: &Text, area: Rect) -> [Option<Glyph>; 2] {
    let lines = strips(&text.fragments);
    let lines = lines.into_iter().map(|strip| &text.fragments[strip]);
    let mut worded = lines.filter(|line| line.iter().any(|own| letters(own).next().is_some()));
    let baseline = |line: &[Fragment]| f64::from(line[0].baseline);
    let above =
        worded.clone().rfind(|line| (area.y0 - NAME_REACH..area.y0).contains(&baseline(line)));
    let below = worded.find(|line| (area.y1..area.y1 + NAME_REACH).contains(&baseline(line)));
    let name = |line: &[Fragment]| {
        let overlap = |own: &Fragment| area.x1.min(own.right.into()) - area.x0.max(own.left.into());
        let own = line.iter().max_by(|a, b| overlap(a).total_cmp(&overlap(b)))?;
        let ends_sentence = own.glyphs.last().is_some_and(|last| ".;,。".contains(last.character));
        let is_name =
            overlap(own) > 0.0 && own.ems() < WIDEST_HEAD && (line.len() > 1 || !ends_sentence);
        // A caption that ends in its number names a figure.
        letters(own).next_back().filter(|last| is_name && last.character.is_alphabetic())
    };
    [above.and_then(name), below.filter(|line| line.len() > 1).and_then(name)]
}

fn marked_glyph(text: &Text, area: Rect, reach: f64) -> Option<Glyph> {
    let level = text
        .fragments
        .iter()
        .filter(|own| f64::from(own.top()) < area.y1 && area.y0 < f64::from(own.baseline));
    // The line to sign on leads to its prompt, however long it is.
    let near = level.filter(|own| {
        f64::from(own.left) < area.x1 + reach && area.x0 - reach < f64::from(own.right)
    });
    let distance = |glyph: &&Glyph| {
        let across = (f64::from(glyph.middle()) - area.center().x).abs();
        let height = f64::from(glyph.baseline - glyph.size / 3.0) - area.center().y;
        (across + HEIGHT_WEIGHT * height.abs()) as u32
    };
    let letters = near.flat_map(|own| &own.glyphs).filter(|own| own.character.is_alphanumeric());
    letters.min_by_key(distance).copied()
}

/// The first letter of the nearest cell above a tick that has words.
fn column_head(text: &Text, area: Rect) -> Option<Glyph> {
    let (x, y) = (area.center().x as f32, area.center().y as f32);
    let is_ruled = text.rules.around(x..x, y) >= RULES_OF_A_GRID;
    let gap = |own: &Fragment| (own.left - x).max(x - own.right).max(0.0);
    let is_over = |own: &&Fragment| match is_ruled {
        true => !text.rules.stands_in(x.min(own.right)..x.max(own.left), y..y) || gap(own) == 0.0,
        false => gap(own) < HEAD_REACH * own.size,
    };
    let above = text.fragments.partition_point(|own| f64::from(own.baseline) < area.y0);
    let above = &text.fragments[..above];
    let (head, cells) = strips(above).into_iter().rev().find_map(|strip| {
        let over = above[strip.clone()].iter().filter(is_over);
        Some((over.min_by(|a, b| gap(a).total_cmp(&gap(b)))?, strip.len()))
    })?;
    let is_cell = (is_ruled || cells > 1) && head.ems() < WIDEST_HEAD;
    head.glyphs.iter().find(|own| own.character.is_alphanumeric() && is_cell).copied()
}
