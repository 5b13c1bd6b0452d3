//! The whole text with its changes in place, as one text or as two beside each other.

mod merge;
mod paragraph;

use merge::{Container, Lens, Merged};
use onediff_compare::Comparison;
use onediff_model::{NodeKind, Pair, Side};
use paragraph::Scribe;

use crate::sheet::{Block, Cell, Mark, Row, Ruling, Run, Table};
use crate::{Audience, Layout, english};

/// The body, and then each other kind of story under a title.
pub(crate) fn blackline(comparison: &Comparison, layout: Layout, audience: Audience) -> Vec<Block> {
    let scribe = Scribe::new(comparison, audience);
    let kind = |story: &Container| {
        let found = Side::BOTH
            .iter()
            .find_map(|&side| Some(comparison.document(side).node(story.nodes[side]?).kind));
        found.unwrap_or(NodeKind::Body)
    };
    let mut stories = merge::merge(comparison);
    stories.sort_by_key(kind);
    let mut blocks = Vec::new();
    for stories in stories.chunk_by(|a, b| kind(a) == kind(b)) {
        let kind = kind(&stories[0]);
        let is_changed = || comparison.changes().iter().any(|change| change.story == kind);
        if kind.is_private() && (audience == Audience::Them || !is_changed()) {
            continue;
        }
        let drawn: Vec<Block> = match layout {
            Layout::Inline => {
                stories.iter().flat_map(|story| scribe.story(story, Lens::Inline)).collect()
            }
            Layout::SideBySide => {
                let mut rows: Vec<Row> =
                    stories.iter().flat_map(|story| scribe.bands(story)).collect();
                if kind == NodeKind::Body {
                    rows.insert(0, titles(comparison, audience));
                }
                let table = (!rows.is_empty()).then(|| Table {
                    ruling: Ruling::Columns,
                    widths: vec![0.5; 2],
                    rows,
                });
                table.map(Block::Table).into_iter().collect()
            }
        };
        if kind != NodeKind::Body && !drawn.is_empty() {
            blocks.push(Block::heading(1, &english::stories_title(kind)));
        }
        blocks.extend(drawn);
    }
    blocks
}

fn titles(comparison: &Comparison, audience: Audience) -> Row {
    let title = |side: Side| {
        let origin = comparison.document(side).origin().filter(|_| audience == Audience::Us);
        let name = origin.map_or(String::new(), |origin| format!(": {}", origin.name));
        Cell::new(vec![Block::text(vec![Run::bold(english::side_title(side)), Run::plain(&name)])])
    };
    Row { cells: Side::BOTH.map(title).into(), is_header: true, link: None }
}

fn containers(parent: &Container) -> impl Iterator<Item = &Container> {
    parent
        .children
        .iter()
        .filter_map(|child| if let Merged::Container(found) = child { Some(found) } else { None })
}

impl Scribe<'_> {
    fn story(&self, story: &Container, lens: Lens) -> Vec<Block> {
        let mut blocks = self.blocks(&story.children, lens);
        self.number_note(story, lens, &mut blocks);
        blocks
    }

    /// A note's number is printed by its reference, and is not in its own text.
    fn number_note(&self, story: &Container, lens: Lens, blocks: &mut [Block]) {
        let number = [Side::New, Side::Old]
            .into_iter()
            .filter(|&side| lens != Lens::Only(side.other()))
            .find_map(|side| {
                let document = self.comparison.document(side);
                Some(&document.object_at(document.story_of(story.nodes[side]?).anchor?)?.printed)
            });
        if let (Some(number), Some(Block::Paragraph(first))) =
            (number.filter(|n| !n.is_empty()), blocks.first_mut())
            && first.label.is_empty()
        {
            first.label.push(Run::new(&format!("[{number}]"), Mark::Aside));
        }
    }

    fn blocks(&self, children: &[Merged], lens: Lens) -> Vec<Block> {
        let block = |child: &Merged| match child {
            Merged::Stanza(pieces) => self.paragraph(pieces, lens).map(Block::Paragraph),
            Merged::Container(table) => {
                let rows: Vec<Row> =
                    containers(table).filter_map(|row| self.row(row, lens)).collect();
                (!rows.is_empty()).then(|| {
                    Block::Table(Table { ruling: Ruling::Grid, widths: widths(&rows), rows })
                })
            }
        };
        let mut blocks = Vec::with_capacity(children.len());
        blocks.extend(children.iter().filter_map(block));
        blocks
    }

    fn row(&self, row: &Container, lens: Lens) -> Option<Row> {
        let cell = |cell: &Container| {
            let blocks = self.blocks(&cell.children, lens);
            let side = match lens {
                Lens::Only(side) if cell.nodes[side].is_some() || blocks.is_empty() => side,
                _ if cell.nodes.new.is_some() => Side::New,
                _ => Side::Old,
            };
            let columns = self.comparison.document(side).node(cell.nodes[side]?).columns.into();
            // Between guessed structures, a cell that one side lacks may hold unchanged text.
            let is_changed = blocks
                .iter()
                .all(|block| !matches!(block, Block::Paragraph(text) if !text.is_changed()));
            let mark = match cell.nodes {
                Pair { old: None, .. } if is_changed => Mark::Inserted,
                Pair { new: None, .. } if is_changed => Mark::Deleted,
                _ => Mark::Plain,
            };
            Some(Cell { columns, mark, blocks })
        };
        let cells: Vec<Cell> = containers(row).filter_map(cell).collect();
        (!cells.is_empty()).then_some(Row { cells, ..Row::default() })
    }

    /// A row of the side-by-side view for each paragraph and each row of a table, so that the two
    /// stay level.
    fn bands(&self, story: &Container) -> Vec<Row> {
        let mut bands: Vec<Pair<Vec<Block>>> = Vec::new();
        for child in &story.children {
            let Merged::Container(table) = child else {
                bands.push(Pair::from_fn(|side| {
                    self.blocks(std::slice::from_ref(child), Lens::Only(side))
                }));
                continue;
            };
            let rows = Pair::from_fn(|side| {
                containers(table).map(|row| self.row(row, Lens::Only(side))).collect::<Vec<_>>()
            });
            let widths = rows.as_ref().map(|rows| widths(rows.iter().flatten()));
            bands.extend(rows.old.into_iter().zip(rows.new).map(|(old, new)| {
                let mut rows = Pair::new(old, new);
                Pair::from_fn(|side| {
                    let table = |row| Table {
                        ruling: Ruling::Grid,
                        widths: widths[side].clone(),
                        rows: vec![row],
                    };
                    rows[side].take().map(table).map(Block::Table).into_iter().collect()
                })
            }));
        }
        bands.retain(|band| !band.old.is_empty() || !band.new.is_empty());
        for side in Side::BOTH {
            if let Some(band) = bands.iter_mut().find(|band| !band[side].is_empty()) {
                self.number_note(story, Lens::Only(side), &mut band[side]);
            }
        }
        bands
            .into_iter()
            .map(|Pair { old, new }| Row {
                cells: [old, new].map(Cell::new).into(),
                ..Row::default()
            })
            .collect()
    }
}

/// A column is wider for more text, but by less than in proportion.
fn widths<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Vec<f32> {
    // Twice what Word allows, so that a damaged span cannot ask for thousands.
    const MOST_COLUMNS: usize = 128;
    // In characters: an empty column stays visible, and a long one leaves room for the others.
    const SHORTEST: usize = 3;
    const LONGEST: usize = 160;
    let mut lengths: Vec<usize> = Vec::new();
    for row in rows {
        let mut column = 0;
        for cell in &row.cells {
            let end = column + cell.columns.min(MOST_COLUMNS);
            lengths.resize(lengths.len().max(end), 0);
            if cell.columns == 1 {
                lengths[column] = lengths[column].max(cell.length());
            }
            column = end;
        }
    }
    let weights = lengths.iter().map(|&length| (length.clamp(SHORTEST, LONGEST) as f32).sqrt());
    let total: f32 = weights.clone().sum();
    weights.map(|weight| weight / total).collect()
}
