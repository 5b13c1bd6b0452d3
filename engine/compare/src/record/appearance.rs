//! Records differences that are not in the characters: formatting, link addresses and attributes.

use onediff_model::{
    BELONGS_TO, Category, Change, ChangeKind, DetailKind, FORMULA, Formatting, LAYOUT, LINK, MARK,
    MERGED, Node, NodeId, NodeKind, PLACING_ATTRIBUTES, Pair, Quote, SHEET, SHEET_COLUMN,
    SHEET_ROW, SUBSTANTIVE_ATTRIBUTES, Side, Span, Structure,
};

use super::looks::{Look, differences};
use super::recorder::Recorder;
use crate::entities::label_value;
use crate::wording;

/// Two stretches with the same new look are one change across fewer bytes of signs than this.
const BRIDGED_BYTES: usize = 16;

/// With a line under them, these read as `≤`, `≥` and `±`.
const SIGNS_THAT_A_LINE_ALTERS: [&str; 3] = ["<", ">", "+"];

/// A change of look is quoted anew each time that it grows, so it stops at so many bytes.
const LONGEST_JOINED: usize = 20_000;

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
        if spans.old.is_empty() || self.story == NodeKind::Comment {
            return;
        }
        let documents = self.corpus.documents();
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
        if let Some(addresses) = look.addresses.clone() {
            self.relinked(addresses, &spans);
        }
        self.reformatted(Look { addresses: None, ..look }, &spans);
    }

    /// Whether `span` of the new text has a digit at its edge that touches another, so that raising
    /// it makes 10⁶ of 106, or is the exponent of a bracket, as in (1+r)ⁿ.
    fn cuts_figure(&self, span: &Span) -> bool {
        let text = self.corpus.document(Side::New).text();
        let follows_bracket = text[..span.start].strip_suffix(')').is_some_and(|inner| {
            let mut term = inner.chars().rev().filter(|&c| c != ' ').take(2);
            term.any(|c| c.is_numeric() || "+-−–/".contains(c))
        });
        follows_bracket
            || [span.start, span.end].into_iter().any(|border| {
                text[..border].ends_with(char::is_numeric)
                    && text[border..].starts_with(char::is_numeric)
            })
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

    fn reformatted(&mut self, mut look: Look, spans: &Pair<Span>) {
        let corpus = self.corpus;
        let is_figure = look.heights.is_some() && self.cuts_figure(&spans.new);
        // A page does not tell a raised "st" from one that its font draws high.
        if !is_figure && self.level() < Formatting::Full {
            look.heights = None;
        }
        if look.layout.is_some() && self.try_ledger(Category::Layout) {
            look.layout = None;
        }
        let is_other_sign =
            look.has_other_underline && SIGNS_THAT_A_LINE_ALTERS.contains(&corpus.texts(spans).new);
        let substantive =
            (is_figure || is_other_sign || look.struck.is_some() || look.alters_meaning)
                && !self.story.is_private();
        let mut spans = spans.clone();
        if is_figure {
            // The whole figure is quoted.
            spans = Pair::from_fn(|side| {
                corpus.versions[side].span(&corpus.versions[side].tokens_in(spans[side].clone()))
            });
        }
        let is_same_look = self
            .last_look
            .as_ref()
            .is_some_and(|(id, last)| id + 1 == self.record.changes.len() && *last == look);
        if is_same_look
            && let Some(last) = self.adjoining(&spans)
            && last.substantive == substantive
            && last.spans.new.len() < LONGEST_JOINED
        {
            spans = Pair::from_fn(|side| last.spans[side].start..spans[side].end);
            self.record.changes.pop();
        }
        let words = corpus.words(Side::New, &corpus.versions.new.tokens_in(spans.new.clone()));
        let Some(detail) = look.detail(words) else { return };
        if substantive || !self.try_ledger(Category::Formatting) {
            let kind = if look.struck.is_some() {
                DetailKind::LineThrough
            } else {
                DetailKind::Formatting
            };
            let change = self.change(ChangeKind::Format, &spans);
            change.substantive = substantive;
            change.set_detail(kind, detail);
            self.last_look = Some((change.id, look));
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
        let nodes = Pair::from_fn(|side| corpus.document(side).node(ids[side]));
        if self.story == NodeKind::Comment {
            return;
        }
        self.compare_levels(nodes);
        let is_same_whole = |name| {
            let values =
                Pair::from_fn(|side| corpus.document(side).whole_attribute(ids[side], name));
            values.old == values.new
        };
        let is_cell = nodes.new.kind == NodeKind::Cell;
        if sets.old == sets.new && (!is_cell || is_same_whole(FORMULA) && is_same_whole(LINK)) {
            return;
        }
        self.compare_sheet_order(ids);
        self.compare_running_lines(ids);
        self.compare_cells_under(ids);
        let is_of_sheet = |name| sets.map(|set| set.iter().any(|(own, _)| own == name));
        if is_of_sheet(SHEET_COLUMN) == Pair::new(true, true) {
            return self.compare_sheet_cells(ids, false);
        } else if [SHEET, SHEET_ROW, SHEET_COLUMN].map(is_of_sheet) != [Pair::new(false, false); 3]
        {
            return;
        }

        let mut differing = differences(sets);
        let is_full = self.level() == Formatting::Full;
        differing.retain(|(name, values)| match *name {
            BELONGS_TO => values.old.is_some() && values.new.is_some(),
            MERGED => Side::all(|side| corpus.document(side).structure() == Structure::Stated),
            LAYOUT => is_full && !self.try_ledger(Category::Layout),
            name => is_full && !PLACING_ATTRIBUTES.contains(&name),
        });
        if differing.is_empty() {
            return;
        }
        let substantive = differing.iter().any(|(name, _)| SUBSTANTIVE_ATTRIBUTES.contains(name));
        let is_blank = Side::all(|side| {
            nodes[side].kind.is_block() && corpus.versions[side].tokens_of(ids[side]).is_empty()
        });
        if is_blank && self.try_ledger(Category::Layout) {
            return;
        }
        if substantive || !self.try_ledger(Category::Formatting) {
            let kind = nodes.new.kind;
            let parts: Vec<_> = differing
                .into_iter()
                .map(|(name, values)| wording::attribute(name, values))
                .collect();
            let change = self.change(ChangeKind::Attribute, &nodes.map(|node| node.text.clone()));
            change.substantive = substantive;
            change.set_detail(
                DetailKind::Attributes(kind),
                format!("{} {}", kind.name(), parts.join(", ")),
            );
        }
    }

    /// A bullet at another level of its list has another parent. A numbered clause shows that by
    /// its label.
    fn compare_levels(&mut self, nodes: Pair<&Node>) {
        let labels = self.corpus.texts(&nodes.map(|node| node.label.clone()));
        if let Pair { old: Some(old), new: Some(new) } = nodes.map(|node| node.level)
            && old != new
            && Side::all(|side| {
                !labels[side].is_empty()
                    && label_value(labels[side]).is_none()
                    && !nodes[side].text.is_empty()
            })
        {
            let change = self.change(ChangeKind::Attribute, &nodes.map(|node| node.text.clone()));
            change.substantive = true;
            change.set_detail(DetailKind::Place, wording::other_level(Pair::new(old, new)));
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
