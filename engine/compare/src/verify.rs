//! Replays the changes over each document to get the other.
//!
//! Nothing here is shared with the stages that made the changes: it reads only the documents, the
//! script and the words that each change quotes, so a fault in those stages cannot hide itself.

use std::fmt;

use onediff_language::is_invisible;
use onediff_model::{
    Category, Change, ChangeKind, Document, Height, MARK, NodeId, NodeKind, OBJECT,
    OPTIONAL_HYPHEN, ObjectKind, Pair, Side, Span, Structure,
};

use crate::script::{Owner, Passage, Script, Step};

/// Words within this many bytes of a page break stand by it: about half a page.
const NEAR_BREAK: usize = 2000;
/// A repeated heading row has its first copy within this many bytes: some fifty pages.
const REPEAT_REACH: usize = 200_000;
/// A page number stands within this many bytes of the words that frame it.
const PAGE_NUMBER_REACH: usize = 4;
/// Those words have at most this many letters, as "Seite … von" has.
const FRAME_LETTERS: usize = 12;
/// Right-to-left letters within this many bytes may have turned a figure's signs round.
const DIRECTION_REACH: usize = 40;

/// Why a replay failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) struct Flaw {
    what: &'static str,
    side: Side,
    offset: usize,
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at byte {} of the {} text", self.what, self.offset, self.side.name())
    }
}

fn require(holds: bool, what: &'static str, side: Side, offset: usize) -> Result<(), Flaw> {
    holds.then_some(()).ok_or(Flaw { what, side, offset })
}

pub(crate) fn replay(
    documents: Pair<&Document>,
    script: &Script,
    changes: &[Change],
) -> Result<(), Flaw> {
    let toward = |target: Side| Replay { documents, script, changes, target }.run();
    let (forward, backward) = rayon::join(|| toward(Side::New), || toward(Side::Old));
    forward.and(backward)
}

/// Checks that no entry of the ledger cuts a figure in two, or joins two into one. It is apart from
/// [`replay`] because the first release stored lists that do.
pub(crate) fn check_figures(documents: Pair<&Document>, script: &Script) -> Result<(), Flaw> {
    for edit in script.all_passages().flat_map(|passage| &passage.edits) {
        if let Owner::Ledger(Category::Typography | Category::Hyphenation | Category::Layout) =
            edit.owner
        {
            let Pair { old, new } =
                Pair::from_fn(|side| digit_runs(documents[side], &edit.spans[side]));
            // Where the digits themselves differ, `replay` has judged the entry.
            let is_recut = old != new && old.concat() == new.concat();
            require(
                !is_recut,
                "the ledger hides a changed figure",
                Side::New,
                edit.spans.new.start,
            )?;
        }
    }
    Ok(())
}

/// The stretches of digits that stand together at one height; none amid page numbers, objects or
/// right-to-left text, where a page does not tell.
fn digit_runs(document: &Document, span: &Span) -> Vec<String> {
    let text = document.text();
    let around = text.floor_char_boundary(span.start.saturating_sub(DIRECTION_REACH))
        ..text.ceil_char_boundary(span.end + DIRECTION_REACH);
    if !text[span.clone()].contains(|c: char| c.is_ascii_digit())
        || text[around].contains(|c| ('\u{5D0}'..='\u{6FF}').contains(&c))
    {
        return Vec::new();
    }
    let mut spaced = String::new();
    let mut height = Height::Level;
    for (run, style) in document.runs_in(span.clone()) {
        let style = document.style(style);
        if style.page_number || text[run.clone()].contains(OBJECT) {
            return Vec::new();
        }
        if std::mem::replace(&mut height, style.height) != height {
            spaced.push(' ');
        }
        spaced.extend(text[run].chars().filter(|&c| !is_invisible(c)));
    }
    spaced
        .split(|c: char| !c.is_ascii_digit())
        .filter(|run| !run.is_empty())
        .map(str::to_owned)
        .collect()
}

/// Rebuilds the `target` document from the other one.
struct Replay<'a> {
    documents: Pair<&'a Document>,
    script: &'a Script,
    changes: &'a [Change],
    target: Side,
}

impl Replay<'_> {
    fn run(&self) -> Result<(), Flaw> {
        let target = self.target;
        let wanted = self.documents[target].text();
        let mut passages: Vec<&Passage> =
            self.script.passages().filter(|p| !p.spans[target].is_empty()).collect();
        passages.sort_by_key(|passage| passage.spans[target].start);
        let mut built = String::with_capacity(wanted.len());
        let mut moved = vec![false; self.script.moves.len()];
        for passage in passages {
            self.apply(passage, &mut built, Some(&mut moved))?;
        }
        if built != wanted {
            let first_wrong = built.bytes().zip(wanted.bytes()).take_while(|(a, b)| a == b).count();
            return require(false, "the replayed text differs", target, first_wrong);
        }
        require(!moved.contains(&false), "a move has no end", target, 0)?;
        self.check_order()
    }

    /// Within a story, passages keep the document's order, so nothing changes places without a
    /// move.
    fn check_order(&self) -> Result<(), Flaw> {
        let mut depth = 0usize;
        let mut reached = None;
        for step in &self.script.steps {
            match step {
                Step::Enter(_) => depth += 1,
                Step::Leave => {
                    depth = depth.saturating_sub(1);
                    reached = reached.filter(|_| depth > 0);
                }
                Step::Passage(passage) => {
                    let span = &passage.spans[self.target];
                    require(
                        reached.is_none_or(|end| end == span.start),
                        "text is out of order",
                        self.target,
                        span.start,
                    )?;
                    reached = Some(span.end);
                }
            }
        }
        Ok(())
    }

    fn text(&self, side: Side, span: &Span) -> Result<&str, Flaw> {
        self.documents[side].text().get(span.clone()).ok_or(Flaw {
            what: "a span is outside the text",
            side,
            offset: span.start,
        })
    }

    /// `moved` is absent within a move, which cannot hold another.
    fn apply(
        &self,
        passage: &Passage,
        built: &mut String,
        mut moved: Option<&mut Vec<bool>>,
    ) -> Result<(), Flaw> {
        let target = self.target;
        let source = target.other();
        for (spans, owner) in passage.pieces() {
            let fail =
                |holds: bool, what: &'static str| require(holds, what, target, spans[target].start);
            fail(spans[target].start == built.len(), "a piece is out of place")?;
            let own = self.text(target, &spans[target])?;
            let replaced = self.text(source, &spans[source])?;
            match owner {
                None => {
                    fail(self.has_same_objects(&spans), "an object differs in shared text")?;
                    built.push_str(replaced);
                }
                Some(Owner::Change(id)) => {
                    let change = self
                        .changes
                        .get(id)
                        .filter(|change| change.id == id && change.spans == spans);
                    fail(
                        // A chart is quoted by its labels and values.
                        change.is_some_and(|change| {
                            let quote = change.text(target);
                            is_quoted(own, quote)
                                || own.contains(OBJECT)
                                    && self.documents[target].quote(spans[target].clone()) == quote
                        }),
                        "a change does not quote its text",
                    )?;
                    built.push_str(own);
                }
                Some(Owner::Frame(id)) => {
                    fail(
                        id < self.changes.len()
                            && self.words(target, &spans[target], false).is_empty(),
                        "a frame holds words",
                    )?;
                    built.push_str(own);
                }
                Some(Owner::Ledger(category)) => {
                    fail(self.may_hide(category, &spans), "the ledger hides words")?;
                    built.push_str(own);
                }
                Some(Owner::LeftOut) => built.push_str(own),
                Some(Owner::Move(_)) if own.is_empty() => {}
                Some(Owner::Move(index)) => {
                    let found = self
                        .script
                        .moves
                        .get(index)
                        .filter(|found| found.passage.spans[target] == spans[target]);
                    let is_first = moved
                        .as_mut()
                        .and_then(|moved| moved.get_mut(index))
                        .is_some_and(|seen| !std::mem::replace(seen, true));
                    let Some(found) = found.filter(|_| is_first && replaced.is_empty()) else {
                        return fail(false, "a move has a wrong end");
                    };
                    let is_listed = match found.change {
                        Some(id) => self.changes.get(id).is_some_and(|change| {
                            change.id == id && change.kind == ChangeKind::Move
                        }),
                        None => self.is_inferred(),
                    };
                    fail(is_listed, "a move is not listed")?;
                    self.apply(&found.passage, built, None)?;
                }
            }
        }
        Ok(())
    }

    fn is_inferred(&self) -> bool {
        Side::any(|side| self.documents[side].structure() == Structure::Inferred)
    }

    /// Printed pictures are matched apart from the text, so this holds only between stated
    /// structures.
    fn has_same_objects(&self, spans: &Pair<Span>) -> bool {
        let digests = |side: Side| {
            self.documents[side]
                .objects_in(spans[side].clone())
                .iter()
                .map(|(_, o)| (o.kind, o.digest))
        };
        self.is_inferred() || digests(Side::Old).eq(digests(Side::New))
    }

    fn may_hide(&self, category: Category, spans: &Pair<Span>) -> bool {
        let is_all_in = |side: Side, kind: NodeKind| {
            let document = self.documents[side];
            let blocks = document.blocks_in(spans[side].clone());
            blocks.iter().all(|&block| document.story_kind(block) == kind)
        };
        let says_the_same = |with_labels: bool| {
            self.words(Side::Old, &spans.old, with_labels)
                == self.words(Side::New, &spans.new, with_labels)
        };
        match category {
            Category::Comments => Side::all(|side| is_all_in(side, NodeKind::Comment)),
            Category::HiddenText => Side::all(|side| is_all_in(side, NodeKind::Hidden)),
            _ if says_the_same(false) || says_the_same(true) => true,
            Category::Layout if self.is_inferred() => {
                Side::any(|side| self.is_reprint(side, spans))
            }
            Category::PageNumbers if self.is_inferred() => self.is_page_number(spans),
            _ => false,
        }
    }

    fn is_furniture(&self, side: Side, span: &Span) -> bool {
        let document = self.documents[side];
        let blocks = document.blocks_in(span.clone());
        blocks.iter().all(|&block| document.printed_kind(block).is_furniture())
    }

    /// Whether only `side` has words, and they are a running line or stand by a page break, and are
    /// a second copy.
    fn is_reprint(&self, side: Side, spans: &Pair<Span>) -> bool {
        let document = self.documents[side];
        let span = &spans[side];
        let is_by_break = Side::any(|side| {
            let (document, span) = (self.documents[side], &spans[side]);
            let last = document.node(NodeId::BODY).span.end.saturating_sub(1).max(span.end);
            document.page_at(span.start.saturating_sub(NEAR_BREAK))
                != document.page_at(last.min(span.end + NEAR_BREAK))
        });
        let is_by_start = span.start < NEAR_BREAK;
        let is_by_end = document.page_at(span.end).is_some()
            && span.end + NEAR_BREAK > document.node(NodeId::BODY).span.end;
        let is_at_border = is_by_break || is_by_start || is_by_end || self.is_furniture(side, span);
        is_at_border
            && self.words(side.other(), &spans[side.other()], false).is_empty()
            && self.has_other_copy(side, span)
    }

    /// Whether the words of `span` are also in another running line of either side, or shortly
    /// before.
    fn has_other_copy(&self, side: Side, span: &Span) -> bool {
        let words = self.words(side, span, false);
        let is_in_running_line = Side::any(|there| {
            let document = self.documents[there];
            let mut roots = document.stories().iter().map(|story| story.root);
            roots.any(|root| {
                let story = &document.node(root).span;
                (there != side || !story.contains(&span.start))
                    && document.printed_kind(root).is_furniture()
                    && self.words(there, story, true).contains(&words)
            })
        });
        let earlier = span.start.saturating_sub(REPEAT_REACH)..span.start;
        is_in_running_line || self.words(side, &earlier, true).contains(&words)
    }

    /// Whether a page number is at hand, and all else that differs is figures, or a few letters of
    /// a running line.
    fn is_page_number(&self, spans: &Pair<Span>) -> bool {
        let is_at_hand = Side::any(|side| {
            let document = self.documents[side];
            let start = spans[side].start.saturating_sub(PAGE_NUMBER_REACH);
            let end = document.text().len().min(spans[side].end + PAGE_NUMBER_REACH);
            document.runs_in(start..end).any(|(_, style)| document.style(style).page_number)
        });
        let letters = Pair::from_fn(|side| {
            self.words(side, &spans[side], true)
                .replace(|c: char| c.is_numeric() || "ivx".contains(c), "")
        });
        let is_frame = Side::all(|side| {
            letters[side].chars().count() <= FRAME_LETTERS && self.is_furniture(side, &spans[side])
        });
        is_at_hand && (letters.old == letters.new || is_frame)
    }

    /// The letters and digits of `span`, without page numbers. Labels and note numbers count if
    /// asked for.
    fn words(&self, side: Side, span: &Span, with_labels: bool) -> String {
        use unicode_normalization::UnicodeNormalization;
        let document = self.documents[side];
        let mut words = String::new();
        let spoken = |&block: &NodeId| {
            let node = document.node(block);
            span.start.max(if with_labels { node.span.start } else { node.text.start })
                ..span.end.min(node.text.end)
        };
        for part in
            document.blocks_in(span.clone()).iter().map(spoken).filter(|part| !part.is_empty())
        {
            for (run, style) in
                document.runs_in(part).filter(|(_, style)| !document.style(*style).page_number)
            {
                let start = words.len();
                for (at, c) in document.text().get(run.clone()).unwrap_or("").char_indices() {
                    match (c == OBJECT).then(|| document.object_at(run.start + at)).flatten() {
                        Some(object)
                            if with_labels
                                || object.kind == ObjectKind::Equation && !self.is_inferred() =>
                        {
                            words.push_str(&object.printed)
                        }
                        // Without these signs, most words need no normalising.
                        _ if matches!(c, '\0'..='\u{7F}' | '\u{2000}'..='\u{206F}')
                            && !c.is_ascii_alphanumeric() => {}
                        _ => words.push(c),
                    }
                }
                if document.style(style).capitals && self.is_inferred() {
                    let capitals = words.split_off(start).to_uppercase();
                    words.push_str(&capitals);
                }
            }
        }

        // Normalising is slow, and changes nothing in ASCII.
        let mut plain = String::with_capacity(words.len());
        let mut rest = words.as_str();
        while let Some(start) = rest.bytes().position(|byte| !byte.is_ascii_alphanumeric()) {
            let length =
                rest[start..].bytes().take_while(|byte| !byte.is_ascii_alphanumeric()).count();
            plain.push_str(&rest[..start]);
            let letters = rest[start..start + length].nfkd();
            plain.extend(letters.filter(|&c| c.is_alphanumeric() && !matches!(c, '\u{640}' | 'ʼ')));
            rest = &rest[start + length..];
        }
        plain + rest
    }
}

fn is_quoted(text: &str, quote: &str) -> bool {
    text.chars()
        .filter(|&c| c != OPTIONAL_HYPHEN)
        .map(|c| if c == MARK { '\n' } else { c })
        .eq(quote.chars())
}
