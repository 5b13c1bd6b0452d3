//! Joins the lines of a flow into paragraphs, and its rows into tables.

use std::ops::Range;

use onediff_language::{WordList, needs_no_space};
use onediff_model::{LAST_ITEM, WHOLE_LIST};

use super::line::Line;
use super::order::Item;
use crate::page::{Glyph, Picture};

/// From one baseline to the next, in ems, as word processors set single-spaced text.
pub(super) const SINGLE_SPACING: f32 = 1.2;
/// The leadings that a paragraph can have, in ems: from tighter than solid to more than double.
const LEADINGS: Range<f32> = 0.8..3.2;
/// The leading of a document with fewer than [`FEWEST_SAMPLES`] wrapped lines.
const ASSUMED_LEADING: f32 = 1.25;
const FEWEST_SAMPLES: usize = 3;
/// A line that leaves less room than this many ems, which is a long word's, may have wrapped.
const LONGEST_WORD: f32 = 8.0;
/// So many ems more than the leading part two paragraphs.
const PARAGRAPH_SPACE: f32 = 0.22;
/// A sentence goes on after a full line that is less than this many ems above, as in double
/// spacing.
const DOUBLE_SPACING: f32 = 2.6;
/// Sizes that differ by more than this share are two types, as 10 and 12 points are.
const OTHER_SIZE: f32 = 0.12;
/// A line that is longer than this many ems is running text, and no caption or cell.
const LONG_LINE: f32 = 12.0;
/// The most room, in ems, that a filled line leaves in a script without capitals.
const CASELESS_ROOM: f32 = 2.5;
/// What cannot be broken in a script without spaces, in ems: a letter and its punctuation.
const UNSPACED_WORD: f32 = 2.0;
/// Justified lines end within this many points of each other.
const FLUSH_RIGHT: f32 = 0.3;
/// Lines that begin within this many points of each other have one indent.
const FLUSH_LEFT: f32 = 1.0;
/// A change of indent by more than this many ems opens a paragraph.
const INDENT: f32 = 0.8;
/// A sentence that ends a page or column with more room than this many ems ends its paragraph too.
const ROOM_AT_BREAK: f32 = 2.0;
/// A gap of more than this many ems after a label is a tab. A space is about half as wide.
const LABEL_GAP: f32 = 0.55;
/// A line with more than [`FEW_WIDE_SPACES`] spaces wider than this many ems was stretched.
const WIDE_SPACE: f32 = 0.5;
const FEW_WIDE_SPACES: usize = 2;

/// What a story or a cell holds.
#[derive(Debug)]
pub(super) enum Block {
    Paragraph(Vec<Line>),
    Picture(u32, Picture),
    Table(Vec<TableRow>),
}

#[derive(Debug)]
pub(super) struct TableRow {
    pub cells: Vec<Vec<Block>>,
    /// See [`Row::follows_heading`](super::order::Row::follows_heading).
    pub follows_heading: bool,
}

/// What the indent of `paragraph` ties it to, if it has no label and goes on with the sentence of
/// the list item before it.
pub(super) fn belongs_to(item: &[Line], paragraph: &[Line]) -> Option<&'static str> {
    let (label, own) = (item.first()?, paragraph.first()?);
    let is_tail = own.on == label.on && !own.is_right_to_left && own.first().is_lowercase();
    if !is_tail || label.label().is_none() || own.label().is_some() {
        return None;
    }
    Some(if own.left > label.left + FLUSH_LEFT { LAST_ITEM } else { WHOLE_LIST })
}

/// The usual distance between the lines of a paragraph, in ems.
pub(super) fn usual_leading(flow: &[Item]) -> f32 {
    let mut all = Vec::new();
    for pair in flow.windows(2) {
        let [Item::Line(a), Item::Line(b)] = pair else { continue };
        let has_wrapped = a.on == b.on && !a.ends_sentence() && a.room < LONGEST_WORD * a.size;
        let leading = (b.baseline - a.baseline) / a.size;
        if has_wrapped && LEADINGS.contains(&leading) {
            all.push(leading);
        }
    }
    all.sort_by(f32::total_cmp);
    if all.len() < FEWEST_SAMPLES { ASSUMED_LEADING } else { all[all.len() / 2] }
}

pub(super) fn blocks(items: Vec<Item>, leading: f32) -> Vec<Block> {
    let mut blocks = Vec::new();
    add_blocks(items, leading, &mut blocks);
    blocks
}

fn add_blocks(items: Vec<Item>, leading: f32, all: &mut Vec<Block>) {
    for item in items {
        match (item, all.last_mut()) {
            (Item::Line(mut line), Some(Block::Paragraph(lines)))
                if continues(lines, &line, leading) =>
            {
                if lines[0].is_right_to_left {
                    line.follow_right_to_left();
                }
                lines.push(line)
            }
            (Item::Line(line), _) => all.push(Block::Paragraph(vec![line])),
            (Item::Picture(page, picture), _) => all.push(Block::Picture(page, picture)),
            (Item::Row(row), _) if !row.is_tabular => {
                for column in row.cells {
                    add_blocks(column.items, leading, all);
                }
            }
            (Item::Row(row), last) => {
                let cells = row.cells.into_iter().map(|cell| blocks(cell.items, leading)).collect();
                let row = TableRow { cells, follows_heading: row.follows_heading };
                match last {
                    Some(Block::Table(rows)) => rows.push(row),
                    _ => all.push(Block::Table(vec![row])),
                }
            }
        }
    }
}

/// Whether `next` is another line of the paragraph so far.
fn continues(paragraph: &[Line], next: &Line, usual_leading: f32) -> bool {
    let [earlier @ .., last] = paragraph else { return false };
    let seam = Seam { earlier, last, next, size: last.size.max(next.size) };
    let is_mid_sentence = seam.is_mid_sentence();
    let changes_type = (last.size - next.size).abs() > OTHER_SIZE * seam.size;
    if last.ends_with_page_number() || next.note_mark.is_some() || changes_type && !is_mid_sentence
    {
        return false;
    }
    let is_apart = seam.is_apart(usual_leading);
    let is_full = seam.is_full();
    let has_wrapped = is_full && !is_apart;
    if seam.ends_with_figure() {
        return true;
    }
    if seam.leaves_item() {
        return false;
    }
    // What looks like a label may be a reference that the end of the line parted from its sentence.
    if let Some(length) = next.label()
        && (!has_wrapped || seam.opens_item(length))
    {
        return false;
    }
    if is_mid_sentence {
        return !is_apart || is_full && next.baseline - last.baseline < DOUBLE_SPACING * seam.size;
    }
    has_wrapped && !seam.ends_heading() && !seam.ends_at_sentence()
}

/// The place between the last line of a paragraph and the line after it.
struct Seam<'a> {
    earlier: &'a [Line],
    last: &'a Line,
    next: &'a Line,
    /// The larger size of the two lines.
    size: f32,
}

impl Seam<'_> {
    /// Whether no break of a page or column lies here.
    fn is_below(&self) -> bool {
        self.last.on == self.next.on && self.next.baseline > self.last.baseline
    }

    fn is_long(&self) -> bool {
        self.last.width() > LONG_LINE * self.size
    }

    /// Whether there is more space than between the paragraph's own lines.
    fn is_apart(&self, usual_leading: f32) -> bool {
        let Seam { earlier, last, next, size } = *self;
        let before =
            earlier.last().filter(|before| before.on == last.on && before.baseline < last.baseline);
        let leading = match before {
            Some(before) => (last.baseline - before.baseline) / size,
            None => usual_leading.max(SINGLE_SPACING),
        };
        self.is_below() && (next.baseline - last.baseline) / size > leading + PARAGRAPH_SPACE
    }

    fn is_mid_sentence(&self) -> bool {
        let Seam { last, next, size, .. } = *self;
        if last.ends_sentence() {
            return false;
        }
        // Scripts without capitals give no sign of a new sentence, but their lines are filled to
        // the edge.
        let is_caseless = next.first().is_alphabetic() && !next.first().is_uppercase();
        let is_filled = last.room < CASELESS_ROOM * size && self.is_long();
        let is_same_type = (last.size - next.size).abs() < OTHER_SIZE * size;
        next.first().is_lowercase() || is_caseless && is_filled && is_same_type
    }

    /// Whether the last line had no room for the next word, or is justified.
    fn is_full(&self) -> bool {
        let Seam { earlier, last, next, size } = *self;
        let word = if needs_no_space(next.first()) {
            UNSPACED_WORD * size
        } else {
            let glyphs = next.glyphs.iter().take_while(|glyph| !glyph.character.is_whitespace());
            glyphs.map(|glyph| glyph.right - glyph.left).sum()
        };
        let mut neighbours = earlier.last().into_iter().chain([next]);
        last.room < word + size
            || self.is_long()
                && neighbours.any(|other| (other.right - last.right).abs() < FLUSH_RIGHT)
    }

    /// Whether a sentence that filled its line ends with the number that opens the next, as in
    /// "the notice period in days is" and "90. The notice".
    fn ends_with_figure(&self) -> bool {
        let Seam { earlier, last, next, size } = *self;
        let number = |line: &Line| {
            let label = line.slice(0..line.label()?);
            label.strip_suffix('.')?.parse::<u32>().ok()
        };
        let is_open = last.last().is_lowercase() && self.is_long() && self.is_full();
        let Some(figure) = is_open.then(|| number(next)).flatten() else { return false };
        let first = earlier.first().unwrap_or(last);
        // Items count on from each other, and a list begins at 1.
        let counts_on = figure == 1 || number(first).is_some_and(|own| own + 1 == figure);
        let is_near = self.is_below() && next.baseline - last.baseline < DOUBLE_SPACING * size;
        is_near
            && !counts_on
            && !ends_item(last)
            && (next.left - last.left).abs() < FLUSH_LEFT
            && next.label().is_some_and(|length| !is_set_off(next, length))
    }

    /// Whether the next line follows a short line of a list item, further left than its label.
    fn leaves_item(&self) -> bool {
        let first = self.earlier.first().unwrap_or(self.last);
        self.is_below()
            && self.next.left < first.left - INDENT * self.size
            && !self.is_full()
            && first.label().is_some()
    }

    /// Whether the label of so many glyphs, which follows a full line, opens an item even so.
    fn opens_item(&self, length: usize) -> bool {
        if is_set_off(self.next, length) && !self.is_stretched() {
            return true;
        }
        ends_item(self.last)
            && (!self.is_below() || self.returns_to_label() || self.opens_heading())
    }

    /// Whether the next line is a few words after a label, and no sentence: `§ 4 Payment`.
    fn opens_heading(&self) -> bool {
        let Seam { next, size, .. } = *self;
        next.width() < LONG_LINE * size && next.room > next.width() && next.last().is_alphabetic()
    }

    fn is_stretched(&self) -> bool {
        let spaces = self.next.glyphs.iter().filter(|glyph| glyph.character == ' ');
        spaces.filter(|space| space.right - space.left > WIDE_SPACE * self.size).count()
            > FEW_WIDE_SPACES
    }

    /// Whether the next line begins under the paragraph's own label, and left of its other lines.
    fn returns_to_label(&self) -> bool {
        let Seam { earlier, last, next, .. } = *self;
        let first = earlier.first().unwrap_or(last);
        let slack = if earlier.is_empty() { FLUSH_LEFT } else { -FLUSH_LEFT };
        next.left < last.left + slack
            && (next.left - first.left).abs() < FLUSH_LEFT
            && first.label().is_some()
    }

    /// Whether one bold line is followed by plain text.
    fn ends_heading(&self) -> bool {
        let Seam { earlier, last, next, size } = *self;
        let is_bold = last
            .glyphs
            .iter()
            .all(|glyph| glyph.has(Glyph::BOLD) || glyph.character.is_whitespace());
        earlier.is_empty() && is_bold && !next.glyphs[0].has(Glyph::BOLD) && last.room > size
    }

    /// Whether a sentence ends here, before an indent or with room left at a break.
    fn ends_at_sentence(&self) -> bool {
        let Seam { earlier, last, next, size } = *self;
        let is_marked = if self.is_below() {
            !earlier.is_empty()
                && !last.is_right_to_left
                && (next.left - last.left).abs() > INDENT * size
        } else {
            last.room > ROOM_AT_BREAK * size
        };
        is_marked && last.ends_sentence()
    }
}

/// Whether a label of so many glyphs is followed by a tab, or is a bullet that no sentence has.
fn is_set_off(line: &Line, length: usize) -> bool {
    let Some(gap) = line.glyphs.get(length) else { return false };
    let is_bullet =
        length == 1 && !line.first().is_alphanumeric() && !"-–—*".contains(line.first());
    is_bullet || gap.right - gap.left > LABEL_GAP * line.size
}

fn ends_item(line: &Line) -> bool {
    line.ends_sentence()
        || WordList::ItemEnding.words().iter().any(|ending| line.text().ends_with(ending))
}
