//! Accounts for what differs in text whose tokens are the same: labels, block borders, spaces and
//! typography.

use onediff_model::{
    BELONGS_TO, Category, ChangeKind, LINE_END_HYPHEN, MARK, Node, NodeKind, OPTIONAL_HYPHEN, Pair,
    Side, Span, ValueType, WHOLE_LIST,
};

use super::labels::{are_other_choices, have_other_words, is_period, is_sign, is_value};
use super::recorder::{Recorder, at_end, at_start, between};
use crate::draft::Draft;
use crate::entities::label_value;
use crate::row_counts::is_value_read_as_label;
use crate::script::Owner;
use crate::tokens::Tokens;

impl<'a> Recorder<'_, 'a> {
    /// Records a stretch whose `tokens` are the same on both sides.
    pub(super) fn shared(&mut self, draft: &Draft, spans: Pair<Span>, tokens: Pair<Tokens>) {
        if !self.needs_edit(&spans) {
            return self.compare_looks(spans);
        }
        let versions = &self.corpus.versions;
        let mut done = at_start(&spans);
        // The bytes since the last edit, whose looks are compared in one go.
        let mut same_from = done.clone();
        let end = at_end(&spans);
        let pairs = tokens.old.zip(tokens.new).map(|(old, new)| {
            Pair::new(
                versions.old.start(old)..versions.old.end(old),
                versions.new.start(new)..versions.new.end(new),
            )
        });
        for token in pairs.chain([end.clone()]) {
            let gap = between(&done, &token);
            let gaps = self.corpus.texts(&gap);
            let words = self.corpus.texts(&token);
            // A gap of one byte has no room for a label and its tab.
            if gaps.old != gaps.new || gaps.old.len() > 1 && !self.can_share(&gap) {
                self.compare_looks(between(&same_from, &gap));
                self.gap(draft, gap.clone());
                same_from = gap;
            }
            if words.old != words.new {
                self.compare_looks(between(&same_from, &token));
                let category =
                    if Side::any(|side| words[side].contains([OPTIONAL_HYPHEN, LINE_END_HYPHEN])) {
                        Category::Hyphenation
                    } else {
                        Category::Typography
                    };
                self.minor(token.clone(), category);
                same_from = token.clone();
            }
            done = token;
        }
        self.compare_looks(between(&same_from, &end));
    }

    /// The blocks whose labels lie in `span`.
    fn labelled(&self, side: Side, span: &Span) -> impl Iterator<Item = &'a Node> + use<'a> {
        let document = self.corpus.document(side);
        let span = span.clone();
        let nodes = document.blocks_in(span.clone()).iter().map(|&block| document.node(block));
        nodes.filter(move |node| {
            !node.label.is_empty() && span.start <= node.label.start && node.text.start <= span.end
        })
    }

    /// Whether two spans cannot simply be the same text of a redline.
    pub(super) fn needs_edit(&self, spans: &Pair<Span>) -> bool {
        let texts = self.corpus.texts(spans);
        texts.old != texts.new || !self.can_share(spans)
    }

    /// A writer cannot keep a computed label as typed characters, or the other way round.
    fn can_share(&self, spans: &Pair<Span>) -> bool {
        self.corpus.is_inferred
            || self
                .generated_labels(Side::Old, &spans.old)
                .eq(self.generated_labels(Side::New, &spans.new))
    }

    /// How far into `span` each computed label starts.
    fn generated_labels(&self, side: Side, span: &Span) -> impl Iterator<Item = usize> {
        let generated = self.labelled(side, span).filter(|node| node.label_is_generated);
        generated.map(|node| node.label.start - span.start)
    }

    /// The labels of a gap pair off from its end, since the last belongs to the text that follows.
    fn gap(&mut self, draft: &Draft, gap: Pair<Span>) {
        let labels: Pair<Vec<&Node>> =
            Pair::from_fn(|side| self.labelled(side, &gap[side]).collect());
        let count = labels.old.len().max(labels.new.len());
        let mut done = at_start(&gap);
        for index in 0..count {
            let nodes = labels
                .as_ref()
                .map(|nodes| (index + nodes.len()).checked_sub(count).map(|at| nodes[at]));
            let framed = Pair::from_fn(|side| {
                let absent = labels[side].first().map_or(gap[side].end, |next| next.label.start);
                nodes[side].map_or(absent..absent, |node| node.label.start..node.text.start)
            });
            self.space(draft, between(&done, &framed));
            self.label(nodes, &framed);
            done = framed;
        }
        self.space(draft, between(&done, &at_end(&gap)));
    }

    /// Records a cell that is only a number: a label, or words that are one.
    pub(super) fn row_number(&mut self, draft: &Draft, spans: Pair<Span>) {
        let nodes = Pair::from_fn(|side| self.labelled(side, &spans[side]).next());
        let framed = Pair::from_fn(|side| match nodes[side] {
            Some(node) => node.label.start..node.text.start,
            None => self.corpus.versions[side].span(&draft.tokens[side]),
        });
        self.space(draft, between(&at_start(&spans), &framed));
        self.label(nodes, &framed);
        self.space(draft, between(&framed, &at_end(&spans)));
    }

    fn label(&mut self, nodes: Pair<Option<&Node>>, framed: &Pair<Span>) {
        let labels = Pair::from_fn(|side| {
            nodes[side].map_or(framed[side].clone(), |node| node.label.clone())
        });
        let spaces = Pair::from_fn(|side| labels[side].end..framed[side].end);
        let is_shareable = self.can_share(framed);
        let counters = self.corpus.texts(&labels).map(label_value);
        let [label_differs, space_differs] = [&labels, &spaces].map(|spans| {
            let texts = self.corpus.texts(spans);
            texts.old != texts.new || !is_shareable
        });
        let texts = self.corpus.texts(&labels);
        let is_other_choice = (are_other_choices(texts, self.corpus.has_scan())
            || self.is_lone_sign(nodes, framed))
            && !self.story.is_private();
        if counters.old == counters.new && !is_other_choice || self.story == NodeKind::Comment {
            // Bullets, the full stop after a number, and how it is set off from the text.
            if label_differs || space_differs {
                self.minor(if label_differs { framed.clone() } else { spaces }, Category::Layout);
            }
            return;
        }
        // A label that only one side has may be text that its reader took for one.
        let are_both = Side::all(|side| nodes[side].is_some());
        let has_value = Side::any(|side| {
            let text = self.corpus.document(side).text();
            nodes[side].is_some_and(|node| is_value(texts[side], &text[node.text.clone()]))
        });
        let is_in_own_column = Side::all(|side| {
            nodes[side].is_some_and(|node| is_value_read_as_label(self.corpus.document(side), node))
        });
        let says_more = is_other_choice
            || is_in_own_column
            || are_both && (have_other_words(texts) || Side::any(|side| is_period(texts[side])))
            || has_value && (are_both || !self.corpus.is_inferred);
        let change = self.change(ChangeKind::Attribute, &labels);
        change.value_type = Some(ValueType::Numbering);
        change.substantive = says_more;
        for side in Side::BOTH {
            if let Some(quote) = change.quote_mut(side) {
                quote.set_value(counters[side].clone());
            }
        }
        let id = change.id;
        self.edit(labels, Owner::Change(id));
        if space_differs {
            self.edit(spaces, Owner::Frame(id));
        }
    }

    /// Whether only one version has a label here, which is a sign of its words: it makes no list,
    /// or the rest of the list kept theirs.
    fn is_lone_sign(&self, nodes: Pair<Option<&Node>>, framed: &Pair<Span>) -> bool {
        let (side, node) = match (nodes.old, nodes.new) {
            (Some(node), None) => (Side::Old, node),
            (None, Some(node)) => (Side::New, node),
            _ => return false,
        };
        let text = self.corpus.document(side).text();
        let label = &text[node.label.clone()];
        let count_near = |side: Side| {
            let document = self.corpus.document(side);
            let Some(block) = document.block_at(framed[side].end) else { return 0 };
            let span = &document.node(block).span;
            // Words that only became an item of their own have not lost or gained a sign.
            if span.start != framed[side].start {
                return 0;
            }
            let near = document.blocks_in(span.start.saturating_sub(1)..span.end + 1).iter();
            near.filter(|&&own| document.text()[document.node(own).label.clone()] == *label).count()
        };
        !node.label_is_generated
            && self.story == NodeKind::Body
            && !self.corpus.has_scan()
            && is_sign(label, &text[node.text.clone()])
            && (count_near(side) == 1 || count_near(side.other()) > 0)
    }

    /// Whether the words after `spans` are, on one side, a paragraph that is set out to govern the
    /// whole list before it. That border is no guess, even on a page.
    fn ends_list(&self, spans: &Pair<Span>) -> bool {
        Side::any(|side| {
            let document = self.corpus.document(side);
            let next = document
                .block_at(spans[side].end)
                .filter(|&block| document.node(block).span.start == spans[side].end);
            next.is_some_and(|block| {
                document
                    .attributes(block)
                    .iter()
                    .any(|(name, value)| name == BELONGS_TO && value == WHOLE_LIST)
            })
        })
    }

    /// Records white space, marks, leaders and page numbers.
    fn space(&mut self, draft: &Draft, spans: Pair<Span>) {
        let texts = self.corpus.texts(&spans);
        if texts.old == texts.new {
            return;
        }
        let is_page_number = Side::any(|side| {
            let document = self.corpus.document(side);
            document.runs_in(spans[side].clone()).any(|(run, style)| {
                document.style(style).page_number && !document.text()[run].trim().is_empty()
            })
        });
        let borders = texts.map(|text| text.contains(MARK));
        let is_restructured = (!self.corpus.is_inferred || self.ends_list(&spans))
            && borders.old != borders.new
            && !draft.tokens.old.is_empty()
            && !draft.tokens.new.is_empty();
        if is_restructured && !is_page_number && self.story != NodeKind::Comment {
            let id = self
                .change(if borders.new { ChangeKind::Split } else { ChangeKind::Merge }, &spans)
                .id;
            return self.edit(spans, Owner::Change(id));
        }
        let category = if is_page_number {
            Category::PageNumbers
        } else if Side::any(|side| texts[side].contains(OPTIONAL_HYPHEN)) {
            Category::Hyphenation
        } else if self.corpus.is_inferred
            || Side::any(|side| texts[side].contains([MARK, '\n', '\u{C}']))
        {
            Category::Layout
        } else {
            Category::Typography
        };
        self.minor(spans, category);
    }
}
