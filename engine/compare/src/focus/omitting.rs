//! Tells the differences that a caller chose to leave out.

use std::ops::RangeInclusive;

use onediff_model::{
    Category, Change, ChangeKind, DetailKind, Document, NodeKind, OBJECT, Object, ObjectKind,
    Omission, Pair, Side, Span, ValueType,
};
use regex_lite::Regex;

use super::region::Region;
use crate::comparison::Comparison;
use crate::selection_error::SelectionError;

/// What is left out of a comparison. By default nothing is.
#[derive(Clone, Debug, Default)]
pub struct Focus {
    /// The kinds of difference to leave out.
    pub omissions: Vec<Omission>,
    /// The clause to which it is limited.
    pub clause: Option<String>,
    /// The pages to which it is limited.
    pub pages: Option<RangeInclusive<u32>>,
    patterns: Vec<Regex>,
}

impl Focus {
    /// Leaves out the changes that lie within a match of a regular expression.
    pub fn add_pattern(&mut self, pattern: &str) -> Result<(), SelectionError> {
        let compiled = Regex::new(pattern).map_err(|error| {
            SelectionError(format!("“{pattern}” is no regular expression: {error}; put \\ before a sign that is meant as it is"))
        })?;
        self.patterns.push(compiled);
        Ok(())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.omissions.is_empty()
            && self.patterns.is_empty()
            && self.clause.is_none()
            && self.pages.is_none()
    }
}

/// A [`Focus`] on one comparison.
pub(super) struct Omitter<'c> {
    focus: &'c Focus,
    comparison: &'c Comparison,
    region: Option<Region>,
    /// The version whose pages count.
    paged: Side,
    /// What the part that is compared is called.
    pub part: Option<String>,
}

/// A change, a difference of the ledger, or a story.
pub(super) struct Difference<'d> {
    pub spans: &'d Pair<Span>,
    pub change: Option<&'d Change>,
    pub category: Option<Category>,
}

fn last_page(document: &Document) -> Option<u32> {
    document.pages_in(0..document.text().len()).iter().map(|(_, page)| *page).max()
}

impl<'c> Omitter<'c> {
    pub fn new(focus: &'c Focus, comparison: &'c Comparison) -> Result<Self, SelectionError> {
        let paged =
            if last_page(comparison.document(Side::New)).is_some() { Side::New } else { Side::Old };
        let mut omitter = Omitter { focus, comparison, region: None, paged, part: None };
        let mut parts = Vec::new();
        if let Some(excerpt) = &comparison.excerpt {
            omitter.region =
                Some(Region(Pair::facing(excerpt.side, vec![excerpt.span.clone()], Vec::new())));
            parts.push(excerpt.name.clone());
        } else if let Some(name) = &focus.clause {
            omitter.region = Some(Region::of_clause(comparison, name)?);
            parts.push(format!("clause {name}"));
        }
        if let Some(pages) = &focus.pages {
            let advice = match last_page(comparison.document(paged)) {
                None => "neither version has pages of its own; name a clause instead".to_owned(),
                Some(last) if last < *pages.start() => format!("the last page with text is {last}"),
                Some(_) => String::new(),
            };
            let name = match pages.start() == pages.end() {
                true => format!("page {}", pages.start()),
                false => format!("pages {}-{}", pages.start(), pages.end()),
            };
            if !advice.is_empty() {
                return Err(SelectionError(format!("{name} cannot be compared: {advice}")));
            }
            parts.push(name);
        }
        omitter.part = (!parts.is_empty()).then(|| parts.join(" on "));
        Ok(omitter)
    }

    /// Why a difference is left out, if it is.
    pub fn reason(&self, difference: &Difference) -> Option<Omission> {
        if self.is_elsewhere(difference) {
            return Some(Omission::Elsewhere);
        }
        let mut chosen = self.focus.omissions.iter().copied();
        let reason = chosen.find(|&omission| self.is(omission, difference));
        reason.or_else(|| self.matches_pattern(difference).then_some(Omission::Pattern))
    }

    /// Whether all that the comparison has no entry for is left out too.
    pub fn omits_unlisted(&self) -> bool {
        self.part.is_some() || self.focus.omissions.contains(&Omission::Formatting)
    }

    fn is_elsewhere(&self, &Difference { spans, change, .. }: &Difference) -> bool {
        let comparison = self.comparison;
        let is_outside =
            self.region.as_ref().is_some_and(|region| match (&comparison.excerpt, change) {
                // All of an excerpt is compared.
                (Some(excerpt), _) if !spans[excerpt.side.other()].is_empty() => false,
                (_, Some(change)) => !region.has_change(comparison, change),
                (_, None) => !Side::any(|side| {
                    !spans[side].is_empty() && region.has(comparison, side, &spans[side])
                }),
            });
        let is_on_other_pages = self.focus.pages.as_ref().is_some_and(|pages| {
            let (document, span) = (comparison.document(self.paged), &spans[self.paged]);
            // Deleted words at a page's end stand at the start of the next.
            let first = document.page_at(span.start.saturating_sub(usize::from(span.is_empty())));
            let last = document.page_at(span.end.saturating_sub(1).max(span.start));
            let is_move = change.is_some_and(|change| change.kind == ChangeKind::Move);
            let origin =
                comparison.document(Side::Old).page_at(spans.old.start).filter(|_| is_move);
            !origin.is_some_and(|page| pages.contains(&page))
                && first
                    .zip(last)
                    .is_some_and(|(first, last)| last < *pages.start() || *pages.end() < first)
        });
        is_outside || is_on_other_pages
    }

    fn is(&self, omission: Omission, difference: &Difference) -> bool {
        let &Difference { spans, change, category } = difference;
        let texts =
            Pair::from_fn(|side| &self.comparison.document(side).text()[spans[side].clone()]);
        let is_worded = change.is_none_or(|change| {
            matches!(change.kind, ChangeKind::Insert | ChangeKind::Delete | ChangeKind::Replace)
                && !change.is_link_address()
        });
        let is_minor = change.is_none_or(|change| !change.substantive);
        match omission {
            Omission::Formatting => is_minor && change.is_some_and(Change::is_of_look),
            Omission::Case => {
                // `5 mW` is not `5 MW`, nor are any products the defined Products.
                let before = self.comparison.document(Side::Old).text()[..spans.old.start]
                    .trim_end_matches([' ', '\u{A0}']);
                let is_unit = before.ends_with(char::is_numeric) && !texts.old.contains(' ');
                is_worded
                    && !is_unit
                    && change.is_none_or(|change| change.value_type != Some(ValueType::Term))
                    && texts.old != texts.new
                    && texts.old.to_lowercase() == texts.new.to_lowercase()
            }
            Omission::WhiteSpace => {
                let is_listed_space = change
                    .is_some_and(|change| matches!(change.detail_kind, Some(DetailKind::Minor(_))));
                (category.is_some() || is_listed_space)
                    && Side::all(|side| texts[side].trim().is_empty())
            }
            Omission::Contents => match change {
                Some(change) => change.subject.as_deref() == Some(Change::CONTENTS),
                None => category == Some(Category::PageNumbers),
            },
            Omission::Headers => self.is_within(spans, NodeKind::is_running_line),
            Omission::Tables => self.is_within(spans, |kind| kind == NodeKind::Table),
            Omission::Notes => {
                self.is_within(spans, is_note)
                    || is_worded && Side::all(|side| self.has_only_note_marks(side, &spans[side]))
            }
            _ => false,
        }
    }

    /// Whether all of a difference lies in nodes of a kind.
    fn is_within(&self, spans: &Pair<Span>, fits: impl Fn(NodeKind) -> bool) -> bool {
        // The attributes of a table have no text on either side.
        let has_text = Side::any(|side| !spans[side].is_empty());
        Side::all(|side| {
            let (document, span) = (self.comparison.document(side), &spans[side]);
            let is_inside = |offset: usize| {
                let block = document.block_at(offset);
                block.is_some_and(|block| {
                    document.ancestors(block).any(|node| fits(document.node(node).kind))
                })
            };
            span.is_empty() && has_text
                || is_inside(span.start) && is_inside(span.end.saturating_sub(1).max(span.start))
        })
    }

    fn has_only_note_marks(&self, side: Side, span: &Span) -> bool {
        let document = self.comparison.document(side);
        let is_mark = |(_, object): &(usize, Object)| object.kind == ObjectKind::NoteReference;
        document.text()[span.clone()].chars().all(|c| c == OBJECT)
            && document.objects_in(span.clone()).iter().all(is_mark)
    }

    /// Each side that has words must lie within a match, in its paragraph.
    fn matches_pattern(&self, &Difference { spans, change, .. }: &Difference) -> bool {
        if self.focus.patterns.is_empty() || change.is_none_or(|change| change.is_link_address()) {
            return false;
        }
        let is_matched = |side: Side| {
            let (document, span) = (self.comparison.document(side), &spans[side]);
            let Some(line) = document.block_at(span.start).map(|block| document.node(block)) else {
                return false;
            };
            let text = &document.text()[line.span.start..line.text.end];
            let mut matches =
                self.focus.patterns.iter().flat_map(|pattern| pattern.find_iter(text));
            matches.any(|found| {
                line.span.start + found.start() <= span.start
                    && span.end <= line.span.start + found.end()
            })
        };
        Side::any(|side| !spans[side].is_empty())
            && Side::all(|side| spans[side].is_empty() || is_matched(side))
    }
}

fn is_note(kind: NodeKind) -> bool {
    matches!(kind, NodeKind::Footnote | NodeKind::Endnote)
}
