//! Walks both trees, and makes a draft of each run of blocks that stand for each other.

use std::ops::Range;

use onediff_model::{NodeId, NodeKind, Pair, Side, Span};

use super::sequence::{Match, Sequences};
use super::streams::streams;
use super::{rows, tables};
use crate::draft::Draft;
use crate::tokens::Corpus;

/// A [`Step`](crate::Step) whose passage is still a draft.
pub(crate) enum Planned {
    Enter(Pair<Option<NodeId>>),
    /// The next of the plan's drafts.
    Draft,
    Leave,
}

/// The walk over both trees.
pub(crate) struct Plan<'a> {
    corpus: &'a Corpus<'a>,
    pub steps: Vec<Planned>,
    pub drafts: Vec<Draft>,
    /// How far each document's text has been walked.
    reached: Pair<usize>,
    story: NodeKind,
    is_story_paired: bool,
}

impl<'a> Plan<'a> {
    pub fn new(corpus: &'a Corpus<'a>) -> Self {
        Plan {
            corpus,
            steps: Vec::new(),
            drafts: Vec::new(),
            reached: Pair::default(),
            story: NodeKind::Body,
            is_story_paired: true,
        }
    }

    /// A plan that pairs nothing but the bodies.
    pub fn unaligned(corpus: &'a Corpus<'a>) -> Self {
        let mut plan = Plan::new(corpus);
        let body = NodeId::BODY;
        plan.steps.push(Planned::Enter(Pair::new(Some(body), Some(body))));
        let children = Pair::from_fn(|side| plan.parts(side, body));
        plan.matched(children.as_ref().map(Vec::as_slice), Vec::new(), Plan::pair);
        plan.steps.push(Planned::Leave);
        for side in Side::BOTH {
            for story in &corpus.document(side).stories()[1..] {
                plan.add_story(Pair::facing(side, Some(story.root), None));
            }
        }
        plan
    }

    /// Adds a pair of stories, or one that has no partner.
    pub fn add_story(&mut self, roots: Pair<Option<NodeId>>) {
        for side in Side::BOTH {
            let document = self.corpus.document(side);
            self.reached[side] =
                roots[side].map_or(document.text().len(), |root| document.node(root).span.start);
            self.story =
                roots[side].map_or(self.story, |root| self.corpus.printed_kind(side, root));
        }
        self.is_story_paired = roots.old.is_some() && roots.new.is_some();
        match (roots.old, roots.new) {
            (Some(old), Some(new)) => self.pair(Pair::new(&[old], &[new])),
            (Some(old), None) => self.unpaired(Side::Old, old),
            (None, Some(new)) => self.unpaired(Side::New, new),
            (None, None) => {}
        }
    }

    /// Adds the two bodies, of which that of `side` has only `place` in common with the other. Gives
    /// the positions of the drafts of that place.
    pub fn add_excerpt(&mut self, side: Side, place: &Span) -> Range<usize> {
        let document = self.corpus.document(side);
        let all = Pair::from_fn(|side| self.parts(side, NodeId::BODY));
        let first = all[side].partition_point(|&node| document.node(node).span.end <= place.start);
        let end = all[side].partition_point(|&node| document.node(node).span.start < place.end);
        self.steps.push(Planned::Enter(Pair::from_fn(|_| Some(NodeId::BODY))));
        all[side][..first].iter().for_each(|&node| self.unpaired(side, node));
        let start = self.drafts.len();
        self.siblings(Pair::facing(side, &all[side][first..end], &all[side.other()]));
        let compared = start..self.drafts.len();
        all[side][end..].iter().for_each(|&node| self.unpaired(side, node));
        self.steps.push(Planned::Leave);
        compared
    }

    fn siblings(&mut self, parts: Pair<&[NodeId]>) {
        if self.corpus.is_inferred {
            for stream in streams(self.corpus, parts) {
                self.draft(Pair::from_fn(|side| &parts[side][stream[side].clone()]));
            }
        } else {
            self.matched(parts, Sequences::new(self.corpus, parts).pair(), Plan::pair);
        }
    }

    /// What a container is made of: its children, or just its blocks where tables are only a guess.
    fn parts(&self, side: Side, container: NodeId) -> Vec<NodeId> {
        let document = self.corpus.document(side);
        match self.corpus.is_inferred {
            true => document.blocks_in(document.node(container).span.clone()).to_vec(),
            false => document.children(container).collect(),
        }
    }

    fn draft(&mut self, blocks: Pair<&[NodeId]>) {
        let spans = Pair::from_fn(|side| {
            let end =
                blocks[side].last().map(|&last| self.corpus.document(side).node(last).span.end);
            self.reached[side]..end.unwrap_or(self.reached[side])
        });
        self.reached = spans.as_ref().map(|span| span.end);
        self.steps.push(Planned::Draft);
        let tokens = Pair::from_fn(|side| {
            let version = &self.corpus.versions[side];
            match *blocks[side] {
                [only] if version.document.node(only).span == spans[side] => {
                    version.tokens_of(only)
                }
                _ => version.tokens_in(spans[side].clone()),
            }
        });
        let draft = Draft::of_tokens(self.corpus, spans, tokens, self.story, self.is_story_paired);
        self.drafts.push(draft);
    }

    fn unpaired(&mut self, side: Side, node: NodeId) {
        if self.corpus.document(side).node(node).kind.is_block() {
            return self.draft(Pair::facing(side, &[node], &[]));
        }
        self.steps.push(Planned::Enter(Pair::facing(side, Some(node), None)));
        let parts = self.parts(side, node);
        if self.corpus.is_inferred {
            self.draft(Pair::facing(side, &parts, &[]));
        } else {
            for part in parts {
                self.unpaired(side, part);
            }
        }
        self.steps.push(Planned::Leave);
    }

    /// Adds blocks that stand for each other, or two containers and all in them.
    fn pair(&mut self, nodes: Pair<&[NodeId]>) {
        let corpus = self.corpus;
        let first = nodes.map(|nodes| nodes[0]);
        let kind = corpus.document(Side::Old).node(first.old).kind;
        if kind.is_block() {
            return self.draft(nodes);
        }
        self.steps.push(Planned::Enter(first.map(Some)));
        let parts = Pair::from_fn(|side| self.parts(side, first[side]));
        let parts = parts.as_ref().map(Vec::as_slice);

        if corpus.is_inferred {
            self.siblings(parts);
        } else if corpus.have_same_content(first) && corpus.settings.is_unconstrained() {
            for index in 0..parts.old.len() {
                self.pair(parts.map(|parts| &parts[index..=index]));
            }
        } else if kind == NodeKind::Table {
            self.rows(parts);
        } else {
            self.siblings(parts);
        }
        self.steps.push(Planned::Leave);
    }

    fn rows(&mut self, rows: Pair<&[NodeId]>) {
        let mut matches = Sequences::new(self.corpus, rows).pair();
        rows::part_from_strangers(self.corpus, rows, &mut matches);
        let paired: Vec<_> = matches
            .iter()
            .map(|found| Pair::from_fn(|side| rows[side][found[side].start]))
            .collect();
        let columns = tables::Columns::new(self.corpus, &paired);
        self.matched(rows, matches, |plan, rows| {
            plan.steps.push(Planned::Enter(rows.map(|rows| Some(rows[0]))));
            let cells = Pair::from_fn(|side| plan.parts(side, rows[side][0]));
            let cells = cells.as_ref().map(Vec::as_slice);
            plan.matched(cells, columns.pair_cells(cells), Plan::pair);
            plan.steps.push(Planned::Leave);
        });
    }

    /// Adds all of `nodes`: the matches through `pair`, and the rest as deleted, then inserted.
    fn matched(
        &mut self,
        nodes: Pair<&[NodeId]>,
        matches: Vec<Match>,
        pair: impl Fn(&mut Self, Pair<&[NodeId]>),
    ) {
        let mut from = Pair::new(0, 0);
        for found in matches.into_iter().chain([nodes.map(|nodes| nodes.len()..nodes.len())]) {
            for side in Side::BOTH {
                for &node in &nodes[side][from[side]..found[side].start] {
                    self.unpaired(side, node);
                }
                from[side] = found[side].end;
            }
            if !found.old.is_empty() {
                pair(self, Pair::from_fn(|side| &nodes[side][found[side].clone()]));
            }
        }
    }
}
