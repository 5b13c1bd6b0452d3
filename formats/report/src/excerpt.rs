//! Shows changes amid their words. Unmarked words are always ones that both versions have there, so
//! that an excerpt reads as the old version with its deletions and as the new with its insertions.

use std::ops::Range;

use onediff_model::{Change, ChangeKind, DetailKind, Document, Side, Span, ValueType};

use crate::action::{is_worded, keeps_words};
use crate::digest::Digest;
use crate::english::remark;
use crate::quoting::{closing, opening, quoted, spelled, whole_side};
use crate::sheet::{Mark, Run};

/// So much is quoted of words that are themselves unchanged.
const KEPT_CHARACTERS: usize = 60;
/// An edit of up to so many bytes is shown in the context of another, if it is as near.
const NEIGHBOUR_BYTES: usize = 30;
/// At most so many are, on either hand.
const MOST_NEIGHBOURS: usize = 2;
/// A character has at most so many bytes.
const CHARACTER_BYTES: usize = 4;

/// How much an excerpt shows, in characters.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    /// On either hand of a change.
    pub around: usize,
    /// Of each side of a change.
    pub own: usize,
}

fn text_at(document: &Document, offset: usize) -> Span {
    document.block_at(offset).map_or(offset..offset, |block| document.node(block).text.clone())
}

impl Digest<'_> {
    /// One change, with what its text does not show.
    pub fn in_context(&self, change: &Change, extent: Extent) -> Vec<Run> {
        if is_worded(change) {
            let at = self.position(change);
            return self.excerpt(at..at + 1, &[at], extent);
        }
        let mut runs = match change.kind {
            ChangeKind::Move => vec![self.side(change, Side::New, extent.own, Mark::MovedTo)],
            _ if keeps_words(change) => {
                vec![self.side(change, Side::New, extent.own.min(KEPT_CHARACTERS), Mark::Formatted)]
            }
            ChangeKind::Split | ChangeKind::Merge => {
                let document = self.comparison.document(Side::New);
                let span = &change.spans.new;
                let before = text_at(document, span.start).start.min(span.start)..span.start;
                let after = span.end..text_at(document, span.end).end.max(span.end);
                let mut runs = vec![Run::new(&self.before(before, extent.around), Mark::Aside)];
                runs.extend(self.sides(change, extent.own, " "));
                runs.push(Run::new(&self.after(after, extent.around), Mark::Aside));
                runs
            }
            // A label alone does not say which words are now under another clause.
            _ if change.value_type == Some(ValueType::Numbering)
                && change.detail_kind == Some(DetailKind::Place) =>
            {
                let words = text_at(self.comparison.document(Side::New), change.spans.new.start);
                let mut runs = self.sides(change, extent.own, " ");
                if change.new.is_some() && !words.is_empty() && extent.around > 0 {
                    runs.extend([
                        Run::plain(" "),
                        Run::new(&self.after(words, extent.around), Mark::Aside),
                    ]);
                }
                runs
            }
            _ => self.sides(change, extent.own, " "),
        };
        runs.extend(aside(change));
        runs.retain(|run| !run.text.is_empty());
        runs
    }

    /// The same for changes whose [`neighbourhoods`](Self::neighbourhood) meet, as one text.
    pub fn amid_neighbours(&self, changes: &[&Change], extent: Extent) -> Vec<Run> {
        let (first, last) = (changes[0], changes[changes.len() - 1]);
        if !is_worded(first) {
            return self.in_context(first, extent);
        }
        let positions = self.neighbourhood(first).start..self.neighbourhood(last).end;
        // The excerpt itself shows that the words beside a value changed.
        let focus = changes
            .iter()
            .filter(|own| own.detail_kind != Some(DetailKind::OtherBasis) || own.uncertain);
        let focus: Vec<usize> = focus.map(|change| self.position(change)).collect();
        self.excerpt(positions, &focus, extent)
    }

    /// Whether the excerpt of one change would show the next too.
    pub fn are_neighbours(&self, first: &Change, next: &Change) -> bool {
        is_worded(first)
            && is_worded(next)
            && self.neighbourhood(first).contains(&self.position(next))
    }

    /// The positions of a change of words and of the small edits beside it, which would otherwise
    /// cut its context short.
    fn neighbourhood(&self, change: &Change) -> Range<usize> {
        let is_small =
            |other: &Change| Side::all(|side| other.spans[side].len() <= NEIGHBOUR_BYTES);
        let adjoin = |pair: &[&Change]| {
            pair[1].spans.new.start <= pair[0].spans.new.end + NEIGHBOUR_BYTES
                && self.share_paragraph(pair[0], pair[1])
        };
        let at = self.position(change);
        let earlier = self.worded[..=at].windows(2).rev().take(MOST_NEIGHBOURS);
        let earlier = earlier.take_while(|pair| is_small(pair[0]) && adjoin(pair)).count();
        let later = self.worded[at..].windows(2).take(MOST_NEIGHBOURS);
        let later = later.take_while(|pair| is_small(pair[1]) && adjoin(pair)).count();
        at - earlier..at + later + 1
    }

    pub fn share_paragraph(&self, first: &Change, second: &Change) -> bool {
        let document = self.comparison.document(Side::New);
        let end = first.spans.new.end.saturating_sub(1).max(first.spans.new.start);
        document.block_at(end) == document.block_at(second.spans.new.start)
            && [first, second].iter().all(|change| whole_side(self.comparison, change).is_none())
    }

    /// The changes at these positions of [`Digest::worded`], as one text. If some are the `focus`, only
    /// those have their remarks.
    pub fn excerpt(&self, positions: Range<usize>, focus: &[usize], extent: Extent) -> Vec<Run> {
        let document = self.comparison.document(Side::New);
        let mut runs: Vec<Run> = Vec::new();
        for at in positions.clone() {
            let change = self.worded[at];
            let (before, after) = self.room(at);
            let mut text = match at == positions.start {
                true if whole_side(self.comparison, change).is_some() => String::new(),
                true => self.lead(before, extent.around),
                false => self.between(self.room(at - 1).1, before, extent.around),
            };
            let [space_before, space_after] = self.lost_spaces(change);
            if space_before && !text.is_empty() && !text.ends_with(' ') {
                text.push(' ');
            }
            runs.push(Run::new(&text, Mark::Aside));
            runs.extend(self.sides(change, extent.own, " "));
            if positions.len() > 1 {
                let has_remark = match focus {
                    [] => {
                        change.value_type.is_none()
                            || change.uncertain
                            || change.detail_kind == Some(DetailKind::Place)
                    }
                    _ => focus.contains(&at),
                };
                runs.extend(aside(change).filter(|_| has_remark));
            }
            let follows = document.text()[after.clone()].starts_with(|c: char| !c.is_whitespace())
                || after.is_empty() && at + 1 < positions.end;
            runs.push(Run::plain(if space_after && follows && extent.around > 0 {
                " "
            } else {
                ""
            }));
            if at + 1 == positions.end {
                let mut text = self.after(after.clone(), extent.around);
                let is_cut = after.end < text_at(document, after.start.saturating_sub(1)).end
                    && !text.ends_with('…');
                text +=
                    if is_cut && extent.around > 0 && whole_side(self.comparison, change).is_none()
                    {
                        "…"
                    } else {
                        ""
                    };
                runs.push(Run::new(&text, Mark::Aside));
                runs.extend(aside(change).filter(|_| positions.len() == 1));
            }
        }
        runs.retain(|run| !run.text.is_empty());
        runs
    }

    /// The words before the first change of an excerpt.
    fn lead(&self, before: Span, limit: usize) -> String {
        let text = self.before(before.clone(), limit);
        let paragraph = text_at(self.comparison.document(Side::New), before.end);
        let is_cut = limit > 0 && before.start > paragraph.start && !text.starts_with('…');
        if is_cut { format!("…{text}") } else { text.trim_start().to_owned() }
    }

    /// The words `after` one change and `before` the next, which in one paragraph are the same.
    fn between(&self, after: Span, before: Span, limit: usize) -> String {
        if after != before {
            format!("{} ¶ {}", self.after(after, limit), self.before(before, limit))
        } else if self.comparison.document(Side::New).text()[before.clone()]
            .chars()
            .nth(3 * limit)
            .is_some()
        {
            let [first, last] = [self.after(after, limit), self.before(before, limit)];
            format!("{} … {}", first.trim_end_matches('…'), last.trim_start_matches('…'))
        } else {
            spelled(self.comparison.document(Side::New), before)
        }
    }

    /// The unchanged text on either hand of a change of words, within its paragraph.
    fn room(&self, at: usize) -> (Span, Span) {
        let (document, change) = (self.comparison.document(Side::New), self.worded[at]);
        let Span { start, end } = change.spans.new;
        if whole_side(self.comparison, change).is_some() {
            return (start..start, end..end);
        }
        let earlier = self.worded[..at].last().map_or(0, |other| other.spans.new.end);
        let later = self.worded.get(at + 1).map_or(usize::MAX, |other| other.spans.new.start);
        let first = text_at(document, start).start.max(earlier).min(start);
        let last = text_at(document, end.saturating_sub(1).max(start)).end.min(later).max(end);
        (first..start, end..last)
    }

    /// Whether deleted words had a space before and after them.
    fn lost_spaces(&self, change: &Change) -> [bool; 2] {
        let (text, span) = (self.comparison.document(Side::Old).text(), &change.spans.old);
        [text[..span.start].ends_with(' '), text[span.end..].starts_with(' ')]
            .map(|has| has && change.new.is_none())
    }

    /// The last words of a span of the new version.
    fn before(&self, span: Span, limit: usize) -> String {
        let document = self.comparison.document(Side::New);
        let start = document
            .text()
            .floor_char_boundary(span.end.saturating_sub(CHARACTER_BYTES * (limit + 2)));
        let text = spelled(document, start.max(span.start)..span.end);
        if limit == 0 { String::new() } else { closing(&text, limit).into_owned() }
    }

    /// Its first words.
    fn after(&self, span: Span, limit: usize) -> String {
        let document = self.comparison.document(Side::New);
        let end = document.text().ceil_char_boundary(span.start + CHARACTER_BYTES * (limit + 2));
        let text = spelled(document, span.start..end.min(span.end));
        if limit == 0 { String::new() } else { opening(&text, limit).into_owned() }
    }

    pub fn side(&self, change: &Change, side: Side, limit: usize, mark: Mark) -> Run {
        Run::new(&opening(&quoted(self.comparison, change, side), limit), mark)
    }

    /// What was deleted and what was inserted, with `gap` between them.
    pub fn sides(&self, change: &Change, limit: usize, gap: &str) -> Vec<Run> {
        let old = self.side(change, Side::Old, limit, Mark::Deleted);
        let new = self.side(change, Side::New, limit, Mark::Inserted);
        let gap = Run::plain(if old.text.is_empty() || new.text.is_empty() { "" } else { gap });
        [old, gap, new].into_iter().filter(|run| !run.text.is_empty()).collect()
    }
}

/// A change's remark, in brackets.
pub(crate) fn aside(change: &Change) -> Option<Run> {
    remark(change).map(|remark| Run::new(&format!(" ({remark})"), Mark::Aside))
}
