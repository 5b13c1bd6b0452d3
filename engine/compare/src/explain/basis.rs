//! Finds the values whose two sides cannot be set against each other, since the words that give them
//! their basis changed too. From `$1,000/month` to `$10,000/year` is no rise.

use onediff_language::{Sense, Topic, WordKind, WordList};
use onediff_model::{Change, ChangeKind, DetailKind, MARK, Side, Signal, Value, ValueType};

use super::context::Context;
use crate::tree::cell_of;
use crate::wording;

/// A rate's period stands within so many bytes of its value, as in "monthly rent is $500".
const NEAR_BYTES: usize = 12;
/// It has at most so many words.
const PERIOD_WORDS: usize = 2;
/// What a price is for has at most so many words, as `per named user per month` does.
const RATE_WORDS: usize = 5;
const PHRASE_ENDS: [char; 5] = [MARK, '.', ',', ';', '。'];

/// `changes` are in the order of the text.
pub(super) fn mark(context: &Context, changes: &mut [Change]) {
    for at in 0..changes.len() {
        let own = &changes[at];
        let has_values = own.kind == ChangeKind::Replace
            && own.detail.is_none()
            && Side::all(|side| {
                own.value(side)
                    .is_some_and(|value| !matches!(value, Value::Name(_) | Value::Date(_)))
            });
        let mut neighbours =
            [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| changes.get(at));
        if has_values
            && (counts_other_time(own) || neighbours.any(|other| alters_basis(context, own, other)))
        {
            changes[at].set_detail(DetailKind::OtherBasis, wording::OTHER_BASIS);
        }
    }
}

/// `8 business hours` are more than `8 hours`, and `14 clear days` more than `14 days`. Business
/// days are a unit of their own.
fn counts_other_time(change: &Change) -> bool {
    let is_counted = |side: Side| {
        let mut words = change.text(side).split([' ', '-']);
        words.any(|word| WordList::CountedTime.contains(&word.to_lowercase()))
    };
    let is_in_business_days = |side: Side| {
        let value = change.quote(side).and_then(|quote| quote.value.as_deref());
        value.is_some_and(|value| value.ends_with(" bd"))
    };
    change.value_type == Some(ValueType::Duration)
        && is_counted(Side::Old) != is_counted(Side::New)
        && !Side::any(is_in_business_days)
}

fn alters_basis(context: &Context, value: &Change, other: &Change) -> bool {
    let (own, words) = (&value.spans.new, &other.spans.new);
    let between = own.end.min(words.end)..own.start.max(words.start);
    let Some(between) = context.document(Side::New).text().get(between) else { return false };
    let neighbour = Neighbour { context, value, other, between };
    matches!(other.kind, ChangeKind::Replace | ChangeKind::Insert | ChangeKind::Delete)
        && other.substantive
        && other.value_type.is_none_or(|kind| kind == ValueType::Term)
        && (neighbour.is_period() || neighbour.is_of_rate() || neighbour.is_beside())
}

/// A change of words, and the changed value that it stands near.
struct Neighbour<'n> {
    context: &'n Context<'n>,
    value: &'n Change,
    other: &'n Change,
    /// In the new version.
    between: &'n str,
}

impl Neighbour<'_> {
    fn words(&self, side: Side) -> usize {
        self.other.text(side).split_whitespace().count()
    }

    fn follows(&self) -> bool {
        self.value.id < self.other.id
    }

    fn is_in_row(&self) -> bool {
        let document = self.context.document(Side::New);
        let row = |change: &Change| {
            document.node(cell_of(document, document.block_at(change.spans.new.start)?)?).parent
        };
        row(self.value).is_some() && row(self.value) == row(self.other)
    }

    /// Words such as "per month" count from a little way off, and from the next cell of the row.
    fn is_period(&self) -> bool {
        self.other.signals.contains(&Signal::Bound)
            && self.between.len() <= NEAR_BYTES
            && !self.between.contains(['.', ';', '。'])
            && (!self.between.contains(MARK) || self.is_in_row())
            && Side::all(|side| self.words(side) <= PERIOD_WORDS)
    }

    /// Whether it is in the phrase that says what a price is for: `$100 per user`. That may be the
    /// next cell.
    fn is_of_rate(&self) -> bool {
        let next_cell = self.between.strip_prefix(MARK).filter(|_| self.is_in_row());
        let between = next_cell.unwrap_or(self.between);
        let opens_rate = |side: Side| {
            let mut words = between.split_whitespace().chain(self.other.text(side).split(' '));
            words.next().is_some_and(|word| {
                word.starts_with('/') || WordList::Per.contains(&word.to_lowercase())
            })
        };
        // From "per user" to "for each user" only the wording changes.
        let is_filler = |side: Side| {
            let tokens = &self.context.tokens(self.other)[side];
            let window = self.context.scanner.window(side, tokens);
            let is_slight =
                |at| WordList::Per.contains(window.plain(at)) || window.is(at, WordKind::Function);
            window.positions(tokens).all(is_slight)
        };
        self.follows()
            && !between.contains(PHRASE_ENDS)
            && Side::all(|side| between.split_whitespace().count() + self.words(side) <= RATE_WORDS)
            && Side::any(opens_rate)
            && !Side::all(is_filler)
            && !Side::all(|side| self.is_all_period(side))
    }

    /// From "per annum" to "a year" only the wording changes. Another period has a signal.
    fn is_all_period(&self, side: Side) -> bool {
        let tokens = &self.context.tokens(self.other)[side];
        let window = self.context.scanner.window(side, tokens);
        let is_period = |sense| matches!(sense, Sense::Matter(Topic::Bound, _));
        window.positions(tokens).all(|at| {
            let mut starts = at.saturating_sub(PERIOD_WORDS)..=at;
            starts.any(|start| window.past_sense(start, is_period).is_some_and(|end| end > at))
        })
    }

    /// Any other word must take another's place right beside the value, as in `5 p.m. EST` and
    /// `SOFR plus 1%`. The unit of a bare number may have two words: `600 square metres`.
    fn is_beside(&self) -> bool {
        let is_weighty_word = |side: Side| {
            let tokens = &self.context.tokens(self.other)[side];
            let window = self.context.scanner.window(side, tokens);
            !window.is(window.position(tokens.start), WordKind::Function)
        };
        let between = self.between.trim_matches([' ', '/']);
        let is_near = match self.value.value_type {
            // The word after a period only says from when it runs.
            Some(ValueType::Duration) => false,
            Some(ValueType::Number) if self.follows() && self.between.starts_with(' ') => {
                between.chars().all(char::is_alphabetic)
            }
            _ => between.is_empty(),
        };
        is_near
            && self.other.value_type.is_none()
            && Side::all(|side| self.words(side) == 1 && is_weighty_word(side))
    }
}
