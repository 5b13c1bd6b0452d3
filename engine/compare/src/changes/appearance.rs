//! Differences that are not in the characters: formatting, link addresses, attributes and pictures.

use super::Recorder;
use crate::tokens::Corpus;
use crate::*;

/// How two styles differ.
#[derive(Clone)]
pub(super) struct Look {
    format: Option<String>,
    /// A link that leads somewhere else.
    addresses: Option<Pair<String>>,
}

fn look(styles: Pair<&Style>, level: Formatting) -> Option<Look> {
    let switches = styles.map(|s| {
        [
            ("bold", s.bold),
            ("italic", s.italic),
            ("underline", s.underline),
            ("strikethrough", s.strike),
            ("capitals", s.capitals),
        ]
    });
    // Whether a link is underlined in print is up to the program that prints it.
    let is_link = styles.old.link.is_some() || styles.new.link.is_some();
    let compared = if level == Formatting::Full { switches.old.len() } else { 3 - usize::from(is_link) };
    let flipped = switches.old.iter().zip(&switches.new).take(compared).filter(|(old, new)| old != new);
    let mut parts: Vec<String> = flipped
        .map(|(_, (name, is_on))| format!("{name} {}", if *is_on { "added" } else { "removed" }))
        .collect();
    let links = styles.map(|style| style.link.as_deref().filter(|link| !link.starts_with('#')));
    if level == Formatting::Full {
        parts.extend(
            differences(styles.map(|style| &style.details)).map(|(name, values)| described(name, values)),
        );
        match (links.old, links.new) {
            (None, Some(link)) => parts.push(format!("link to {link} added")),
            (Some(link), None) => parts.push(format!("link to {link} removed")),
            _ => {}
        }
    }
    let is_same = |(old, new): &(&str, &str)| old.trim_end_matches('/') == new.trim_end_matches('/');
    let addresses = links
        .old
        .zip(links.new)
        .filter(|links| !is_same(links))
        .map(|(old, new)| Pair::new(old, new).map(str::to_owned));
    let format = (!parts.is_empty()).then(|| parts.join(", "));
    (format.is_some() || addresses.is_some()).then_some(Look { format, addresses })
}

/// Each name whose values differ, in order.
fn differences(sets: Pair<&Attributes>) -> impl Iterator<Item = (&str, Pair<Option<&str>>)> {
    let mut names: Vec<&str> = sets.old.iter().chain(sets.new).map(|(name, _)| name.as_str()).collect();
    names.sort_unstable();
    names.dedup();
    let values = move |name: &str| {
        sets.map(|set| set.iter().find(|entry| entry.0 == name).map(|entry| entry.1.as_str()))
    };
    names.into_iter().map(move |name| (name, values(name))).filter(|(_, values)| values.old != values.new)
}

fn described(name: &str, values: Pair<Option<&str>>) -> String {
    format!("{name}: {} → {}", values.old.unwrap_or("none"), values.new.unwrap_or("none"))
}

/// Whether each side is one picture, and the two look alike or cannot be judged.
pub(super) fn are_alike_pictures(corpus: &Corpus, spans: &Pair<Span>) -> bool {
    let picture = |side: Side| {
        let object = corpus
            .document(side)
            .object_at(spans[side].start)
            .filter(|_| spans[side].len() == OBJECT.len_utf8());
        object.filter(|object| object.kind == ObjectKind::Picture)
    };
    let Some((old, new)) = picture(Side::Old).zip(picture(Side::New)) else { return false };
    let pixels = |object: &Object| object.thumbnail.as_ref().and_then(|decode| decode());
    pixels(old).zip(pixels(new)).is_none_or(|(old, new)| old.resembles(&new))
}

/// What the objects in a change are, since its text shows them all alike.
pub(super) fn object_names(corpus: &Corpus, spans: &Pair<Span>) -> Option<String> {
    let objects =
        Side::BOTH.into_iter().flat_map(|side| corpus.document(side).objects_in(spans[side].clone()));
    let shown = objects.filter(|(_, object)| object.kind != ObjectKind::Withheld);
    let mut names: Vec<&str> = shown.map(|(_, object)| object.kind.name()).collect();
    names.sort_unstable();
    names.dedup();
    (!names.is_empty()).then(|| names.join(", "))
}

impl Recorder<'_, '_> {
    fn level(&self) -> Formatting {
        self.corpus.document(Side::Old).formatting().min(self.corpus.document(Side::New).formatting())
    }

    /// Compares the styles of two spans that hold the same bytes.
    pub(super) fn compare_looks(&mut self, spans: Pair<Span>) {
        let (level, documents) = (self.level(), Pair::from_fn(|side| self.corpus.document(side)));
        if level == Formatting::None || spans.old.is_empty() || self.story == NodeKind::Comment {
            return;
        }
        let mut runs = Pair::from_fn(|side| documents[side].runs_in(spans[side].clone()).peekable());
        let mut at = 0;
        while let (Some(old), Some(new)) = (runs.old.peek().cloned(), runs.new.peek().cloned()) {
            let (ends, styles) = (
                Pair::new(old.0.end - spans.old.start, new.0.end - spans.new.start),
                Pair::new(old.1, new.1),
            );
            let part = at..ends.old.min(ends.new);
            at = part.end;
            Side::BOTH.into_iter().filter(|&side| ends[side] == at).for_each(|side| _ = runs[side].next());
            let found = self
                .looks
                .entry(styles)
                .or_insert_with(|| look(Pair::from_fn(|s| documents[s].style(styles[s])), level));
            if let Some(look) = found.clone() {
                self.restyled(
                    &look,
                    spans.as_ref().map(|span| span.start + part.start..span.start + part.end),
                );
            }
        }
    }

    fn restyled(&mut self, look: &Look, spans: Pair<Span>) {
        let (old, new) = (&self.corpus.versions.old, &self.corpus.versions.new);
        let tokens = old.tokens_in(spans.old.clone());
        if tokens.is_empty() || new.tokens_in(spans.new.clone()).is_empty() {
            return;
        }
        let worded = old.span(&tokens);
        let (front, back) =
            (worded.start.saturating_sub(spans.old.start), spans.old.end.saturating_sub(worded.end));
        let spans = spans.map(|span| span.start + front..span.end - back);
        if let Some(addresses) = &look.addresses
            && !self.extends(&spans, |last| {
                last.kind == ChangeKind::Replace
                    && last.text(Side::Old) == addresses.old
                    && last.text(Side::New) == addresses.new
            })
        {
            let change = self.change(ChangeKind::Replace, &spans);
            let Pair { old, new } = addresses.clone().map(|text| Some(Quote { text, ..Quote::default() }));
            (change.old, change.new, change.substantive, change.detail) =
                (old, new, true, Some("link address".to_owned()));
        }
        if look.format.is_some()
            && !self.extends(&spans, |last| last.kind == ChangeKind::Format && last.detail == look.format)
            && !self.counts(Category::Formatting)
        {
            self.change(ChangeKind::Format, &spans).detail = look.format.clone();
        }
    }

    /// Makes the last change reach to the end of `spans`, if it is alike and only a space or sign is between.
    fn extends(&mut self, spans: &Pair<Span>, is_alike: impl Fn(&Change) -> bool) -> bool {
        let corpus = self.corpus;
        let Some(last) = self.record.changes.last_mut().filter(|last| is_alike(last)) else { return false };
        let adjoins = |side: Side| {
            let between = corpus.document(side).text().get(last.spans[side].end..spans[side].start);
            between.is_some_and(|text| {
                text.len() < 16 && !text.contains(|c: char| c.is_alphanumeric() || c == MARK)
            })
        };
        if !Side::BOTH.into_iter().all(adjoins) {
            return false;
        }
        for (side, quote) in [(Side::Old, &mut last.old), (Side::New, &mut last.new)] {
            if let Some(quote) = quote.as_mut().filter(|_| last.kind == ChangeKind::Format) {
                quote.text += &corpus.document(side).quote(last.spans[side].end..spans[side].end);
            }
            last.spans[side].end = spans[side].end;
        }
        true
    }

    /// Compares the attributes of two nodes that stand for each other.
    pub(super) fn compare_attributes(&mut self, nodes: Pair<NodeId>) {
        let documents = Pair::from_fn(|side| self.corpus.document(side));
        let sets = Pair::from_fn(|side| documents[side].attributes(nodes[side]));
        if self.level() < Formatting::Full || sets.old == sets.new || self.story == NodeKind::Comment {
            return;
        }
        let is_blank = Side::BOTH.iter().all(|&side| {
            documents[side].node(nodes[side]).kind.is_block()
                && self.corpus.versions[side].tokens_of(nodes[side]).is_empty()
        });
        if is_blank && self.counts(Category::Layout) || self.counts(Category::Formatting) {
            return;
        }
        let nodes = Pair::from_fn(|side| documents[side].node(nodes[side]));
        let parts: Vec<String> = differences(sets).map(|(name, values)| described(name, values)).collect();
        let change = self.change(ChangeKind::Attribute, &nodes.map(|node| node.text.clone()));
        change.detail = Some(format!("{} {}", nodes.new.kind.name(), parts.join(", ")));
    }

    pub(super) fn compare_properties(&mut self) {
        let corpus = self.corpus;
        self.story = NodeKind::Body;
        for (name, values) in differences(Pair::from_fn(|side| corpus.document(side).properties())) {
            if !self.counts(Category::Properties) {
                let change = self.change(ChangeKind::Attribute, &Pair::default());
                let Pair { old, new } =
                    values.map(|value| value.map(|text| Quote { text: text.to_owned(), ..Quote::default() }));
                (change.old, change.new, change.detail) = (old, new, Some(format!("file property {name}")));
            }
        }
    }
}
