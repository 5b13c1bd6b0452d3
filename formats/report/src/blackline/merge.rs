//! Walks the script into one tree of paragraphs, each holding the pieces of both versions.

use onediff_compare::{Comparison, Move, Owner, Step};
use onediff_model::{Document, MARK, NodeId, Pair, Side, Span, Structure};

use crate::sheet::Mark;

/// Which text is being drawn: the one of the inline view, or one version's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lens {
    Inline,
    Only(Side),
}

/// Which lenses show a piece, beside that of its own side.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shown {
    Everywhere,
    OwnSide,
    /// And not even there.
    InlineOnly,
}

/// Text of one block.
pub(super) struct Piece {
    pub side: Side,
    pub span: Span,
    pub mark: Mark,
    pub change: Option<usize>,
    shown: Shown,
}

impl Piece {
    pub fn is_in(&self, lens: Lens) -> bool {
        match lens {
            Lens::Inline => self.shown != Shown::OwnSide,
            Lens::Only(side) => side == self.side && self.shown != Shown::InlineOnly,
        }
    }
}

pub(super) enum Merged {
    /// One paragraph of the inline view.
    Stanza(Vec<Piece>),
    Container(Container),
}

pub(super) struct Container {
    pub nodes: Pair<Option<NodeId>>,
    pub children: Vec<Merged>,
}

/// Every story.
pub(super) fn merge(comparison: &Comparison) -> Vec<Container> {
    let documents = Pair::from_fn(|side| comparison.document(side));
    let is_inferred =
        Side::BOTH.iter().any(|&side| documents[side].structure() == Structure::Inferred);
    let mut merger = Merger {
        comparison,
        documents,
        is_inferred,
        stories: vec![],
        open: vec![],
        stanza: vec![],
        is_new_open: false,
    };
    for step in &comparison.script().steps {
        match step {
            Step::Enter(nodes) => {
                merger.open.push(Container { nodes: *nodes, children: Vec::new() })
            }
            Step::Passage(passage) => {
                passage.pieces().for_each(|(spans, owner)| merger.add(spans, owner));
                merger.end_stanza();
            }
            Step::Leave => merger.close_to(if is_inferred { 0 } else { merger.open.len() - 1 }),
        }
    }
    merger.stories
}

struct Merger<'a> {
    comparison: &'a Comparison,
    documents: Pair<&'a Document>,
    is_inferred: bool,
    stories: Vec<Container>,
    open: Vec<Container>,
    stanza: Vec<Piece>,
    /// Whether the stanza has the start of a new block.
    is_new_open: bool,
}

impl Merger<'_> {
    fn close_to(&mut self, depth: usize) {
        while self.open.len() > depth
            && let Some(closed) = self.open.pop()
        {
            match self.open.last_mut() {
                Some(parent) => parent.children.push(Merged::Container(closed)),
                None => self.stories.push(closed),
            }
        }
    }

    fn add(&mut self, spans: Pair<Span>, owner: Option<Owner>) {
        match owner {
            None => {
                let mut old = spans.old.start;
                for new in self.lines(Side::New, spans.new) {
                    let span = old..old + new.len();
                    old = span.end;
                    self.stanza.push(Piece {
                        side: Side::Old,
                        span,
                        mark: Mark::Plain,
                        change: None,
                        shown: Shown::OwnSide,
                    });
                    self.push(Side::New, new, Mark::Plain, None, Shown::Everywhere);
                }
            }
            Some(Owner::Ledger(_) | Owner::LeftOut) => {
                self.push(Side::Old, spans.old, Mark::Plain, None, Shown::OwnSide);
                self.push(Side::New, spans.new, Mark::Plain, None, Shown::Everywhere);
            }
            Some(Owner::Change(id) | Owner::Frame(id)) => {
                self.push(Side::Old, spans.old, Mark::Deleted, Some(id), Shown::Everywhere);
                self.push(Side::New, spans.new, Mark::Inserted, Some(id), Shown::Everywhere);
            }
            Some(Owner::Move(index)) => {
                let side = if spans.old.is_empty() { Side::New } else { Side::Old };
                self.add_moved(&self.comparison.script().moves[index], side);
            }
        }
    }

    /// The inline view shows a move's edits where the text arrives.
    fn add_moved(&mut self, found: &Move, side: Side) {
        let (moved, shown) = match (found.change, side) {
            (None, Side::Old) => (Mark::Plain, Shown::OwnSide),
            (None, Side::New) => (Mark::Plain, Shown::Everywhere),
            (_, Side::Old) => (Mark::MovedFrom, Shown::Everywhere),
            (_, Side::New) => (Mark::MovedTo, Shown::Everywhere),
        };
        for (spans, owner) in found.passage.pieces() {
            let edit = match owner {
                Some(Owner::Change(id) | Owner::Frame(id)) if Some(id) != found.change => Some(id),
                _ => None,
            };
            match (edit, side) {
                (None, _) => self.push(side, spans[side].clone(), moved, found.change, shown),
                (Some(_), Side::Old) => {
                    if shown == Shown::Everywhere {
                        self.push(side, spans.old.clone(), moved, found.change, Shown::InlineOnly);
                    }
                    self.push(side, spans.old, Mark::Deleted, edit, Shown::OwnSide);
                }
                (Some(_), Side::New) => {
                    self.push(Side::Old, spans.old, Mark::Deleted, edit, Shown::InlineOnly);
                    self.push(side, spans.new, Mark::Inserted, edit, Shown::Everywhere);
                }
            }
        }
    }

    /// `span` cut after each mark.
    fn lines(&self, side: Side, span: Span) -> Vec<Span> {
        let mut start = span.start;
        let mut lines = Vec::new();
        for line in self.documents[side].text()[span].split_inclusive(MARK) {
            lines.push(start..start + line.len());
            start += line.len();
        }
        lines
    }

    fn push(&mut self, side: Side, span: Span, mark: Mark, change: Option<usize>, shown: Shown) {
        for span in self.lines(side, span) {
            let ends_block = self.documents[side].text()[span.clone()].ends_with(MARK);
            self.stanza.push(Piece { side, span, mark, change, shown });
            self.is_new_open |= side == Side::New;
            if ends_block && (side == Side::New || !self.is_new_open) {
                self.end_stanza();
            }
        }
    }

    fn end_stanza(&mut self) {
        let pieces = std::mem::take(&mut self.stanza);
        self.is_new_open = false;
        if pieces.is_empty() {
            return;
        }
        if self.is_inferred {
            self.enter_table(&pieces);
        }
        if let Some(container) = self.open.last_mut() {
            container.children.push(Merged::Stanza(pieces));
        }
    }

    /// The script does not enter tables that were only guessed, so the blocks' own parents are
    /// followed.
    fn enter_table(&mut self, pieces: &[Piece]) {
        let paths = Pair::from_fn(|side| {
            let is_own = |piece: &&Piece| piece.side == side && piece.shown != Shown::InlineOnly;
            let block = self.documents[side].block_at(pieces.iter().rfind(is_own)?.span.start)?;
            let mut path: Vec<NodeId> = self.documents[side].ancestors(block).collect();
            path.reverse();
            Some(path)
        });
        let depth = paths.new.as_ref().or(paths.old.as_ref()).map_or(1, Vec::len);
        for level in 1..depth {
            let nodes =
                paths.as_ref().map(|path| path.as_ref().and_then(|path| path.get(level).copied()));
            let is_same = |open: &&mut Container| match open.nodes.new.zip(nodes.new) {
                Some((open, wanted)) => open == wanted,
                None => level == 1 || nodes.old.is_some() && open.nodes.old == nodes.old,
            };
            match self.open.get_mut(level).filter(is_same) {
                Some(open) => open.nodes = Pair::from_fn(|side| nodes[side].or(open.nodes[side])),
                None => {
                    self.close_to(level);
                    self.open.push(Container { nodes, children: Vec::new() });
                }
            }
        }
        self.close_to(depth);
    }
}
