//! Records differences that are not in the characters: formatting, link addresses and attributes.

use onediff_model::{
    Category, Change, ChangeKind, DetailKind, Formatting, MARK, NodeId, NodeKind, Pair, Quote,
    Side, Span,
};

use super::looks::{Look, described, differences};
use super::recorder::Recorder;
use crate::wording;

/// Two stretches with the same new look are one change across fewer bytes of signs than this.
const BRIDGED_BYTES: usize = 16;

impl Recorder<'_, '_> {
    fn level(&self) -> Formatting {
        self.corpus
            .document(Side::Old)
            .formatting()
            .min(self.corpus.document(Side::New).formatting())
    }

    /// Compares the styles of two spans that hold the same bytes.
    pub(super) fn compare_looks(&mut self, spans: Pair<Span>) {
        let level = self.level();
        if level == Formatting::None || spans.old.is_empty() || self.story == NodeKind::Comment {
            return;
        }
        let documents = Pair::from_fn(|side| self.corpus.document(side));
        let mut runs =
            Pair::from_fn(|side| documents[side].runs_in(spans[side].clone()).peekable());
        // Offsets here count from the start of the spans.
        let mut start = 0;
        while let (Some((old, old_style)), Some((new, new_style))) =
            (runs.old.peek(), runs.new.peek())
        {
            let styles = Pair::new(*old_style, *new_style);
            let ends = Pair::new(old.end - spans.old.start, new.end - spans.new.start);
            let end = ends.old.min(ends.new);
            for side in Side::BOTH.into_iter().filter(|&side| ends[side] == end) {
                runs[side].next();
            }
            let look = self.looks.entry(styles).or_insert_with(|| {
                Look::between(Pair::from_fn(|side| documents[side].style(styles[side])), level)
            });
            if let Some(look) = look.clone() {
                self.restyled(
                    look,
                    spans.as_ref().map(|span| span.start + start..span.start + end),
                );
            }
            start = end;
        }
    }

    /// Records another look of the words in `spans`. That of white space alone is no change.
    fn restyled(&mut self, look: Look, spans: Pair<Span>) {
        let versions = &self.corpus.versions;
        let tokens = versions.old.tokens_in(spans.old.clone());
        if tokens.is_empty() || versions.new.tokens_in(spans.new.clone()).is_empty() {
            return;
        }
        let words = versions.old.span(&tokens);
        let front = words.start.saturating_sub(spans.old.start);
        let back = spans.old.end.saturating_sub(words.end);
        let spans = spans.map(|span| span.start + front..span.end - back);
        if let Some(addresses) = look.addresses {
            self.relinked(addresses, &spans);
        }
        if let Some(format) = look.format {
            self.reformatted(format, &spans);
        }
    }

    fn relinked(&mut self, addresses: Pair<String>, spans: &Pair<Span>) {
        if let Some(last) = self.adjoining(spans)
            && last.kind == ChangeKind::Replace
            && Side::all(|side| last.text(side) == addresses[side])
        {
            last.spans = Pair::from_fn(|side| last.spans[side].start..spans[side].end);
            return;
        }
        let change = self.change(ChangeKind::Replace, spans);
        change.old = Some(Quote::new(addresses.old));
        change.new = Some(Quote::new(addresses.new));
        change.substantive = true;
        change.set_detail(DetailKind::LinkAddress, wording::LINK_ADDRESS);
    }

    fn reformatted(&mut self, format: String, spans: &Pair<Span>) {
        let corpus = self.corpus;
        if let Some(last) = self.adjoining(spans)
            && last.kind == ChangeKind::Format
            && last.detail.as_ref() == Some(&format)
        {
            for side in Side::BOTH {
                let more = last.spans[side].end..spans[side].end;
                last.spans[side].end = more.end;
                if let Some(quote) = last.quote_mut(side) {
                    quote.text += &corpus.document(side).quote(more);
                }
            }
        } else if !self.try_ledger(Category::Formatting) {
            self.change(ChangeKind::Format, spans).set_detail(DetailKind::Formatting, format);
        }
    }

    /// The last change, if only a space or a sign stands between it and `spans`.
    fn adjoining(&mut self, spans: &Pair<Span>) -> Option<&mut Change> {
        let last = self.record.changes.last_mut()?;
        let adjoins = Side::all(|side| {
            let between =
                self.corpus.document(side).text().get(last.spans[side].end..spans[side].start);
            between.is_some_and(|text| {
                text.len() < BRIDGED_BYTES
                    && !text.contains(|c: char| c.is_alphanumeric() || c == MARK)
            })
        });
        adjoins.then_some(last)
    }

    /// Compares the attributes of two nodes that stand for each other.
    pub(super) fn compare_attributes(&mut self, ids: Pair<NodeId>) {
        let corpus = self.corpus;
        let sets = Pair::from_fn(|side| corpus.document(side).attributes(ids[side]));
        if self.level() < Formatting::Full
            || sets.old == sets.new
            || self.story == NodeKind::Comment
        {
            return;
        }
        let nodes = Pair::from_fn(|side| corpus.document(side).node(ids[side]));
        let is_blank = Side::all(|side| {
            nodes[side].kind.is_block() && corpus.versions[side].tokens_of(ids[side]).is_empty()
        });
        if is_blank && self.try_ledger(Category::Layout) {
            return;
        }
        if !self.try_ledger(Category::Formatting) {
            let kind = nodes.new.kind;
            let detail = format!("{} {}", kind.name(), described(sets).join(", "));
            let change = self.change(ChangeKind::Attribute, &nodes.map(|node| node.text.clone()));
            change.set_detail(DetailKind::Attributes(kind), detail);
        }
    }

    pub(super) fn compare_properties(&mut self) {
        let corpus = self.corpus;
        self.story = NodeKind::Body;
        for (name, values) in differences(Pair::from_fn(|side| corpus.document(side).properties()))
        {
            if !self.try_ledger(Category::Properties) {
                let change = self.change(ChangeKind::Attribute, &Pair::default());
                change.old = values.old.map(Quote::new);
                change.new = values.new.map(Quote::new);
                change.set_detail(
                    DetailKind::FileProperty,
                    format!("{} {name}", wording::FILE_PROPERTY),
                );
            }
        }
    }
}
