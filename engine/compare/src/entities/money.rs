//! Tells what a document means by a bare `$` and by "cents".

use onediff_language::{Entry, Sense, WordKind, WordList, readings};
use onediff_model::{Pair, Side, ValueType};

use super::measure::UNKNOWN_CURRENCY;
use super::scanner::Scanner;
use super::window::{Money, Window};
use crate::tokens::{Edge, Token, Version, both};

/// A sentence that declares a currency has its telling phrase within so many words of the name.
const DECLARATION_REACH: usize = 16;

fn dollar_code(code: &str) -> Option<&'static str> {
    code.starts_with(|first: char| first.is_ascii_uppercase()).then_some(())?;
    WordList::DollarCurrency.words().iter().copied().find(|known| *known == code)
}

fn names_dollar(phrase: &Entry) -> bool {
    matches!(phrase.sense, Sense::Currency(code) if dollar_code(code).is_some())
        && !phrase.rest.is_empty()
}

impl Window<'_> {
    /// Whether `$` or "dollars" stands at `at`, with no country before it.
    fn is_bare_dollar(&self, at: usize) -> bool {
        let end = |at: usize| self.past_sense(at, |sense| matches!(sense, Sense::Currency(_)));
        WordList::LooseCurrency.contains(self.plain(at))
            && (at.saturating_sub(2)..at).all(|start| end(start) != Some(at + 1))
    }

    /// Which dollar a bare one is that ends at `end`. `$500 (CAD)` says so itself, and `$500 Canadian`
    /// leaves it in doubt.
    pub(super) fn dollar_before(&self, end: usize) -> &'static str {
        let at = self.after(end, "(").unwrap_or(end);
        let is_closed = self.plain(at + 1) == ")";
        let opens_name =
            self.spelled(at).starts_with(char::is_uppercase)
                && self.atoms[at].word.entries.iter().any(|own| {
                    names_dollar(own) && own.sense != Sense::Currency(self.money.dollar)
                });
        let doubt = (opens_name && self.plain(at).len() > 2).then_some(UNKNOWN_CURRENCY);
        dollar_code(self.spelled(at)).filter(|_| is_closed).or(doubt).unwrap_or(self.money.dollar)
    }

    /// The dollar that a sentence such as "All amounts are in Canadian dollars" names at `at`.
    fn declared_dollar(&self, at: usize) -> Option<&'static str> {
        let named =
            self.find(
                at,
                |sense| if let Sense::Currency(code) = sense { dollar_code(code) } else { None },
            );
        // A bare "dollars" names none.
        let named = named.filter(|&(_, end)| end > at + 1);
        let (code, end) = named.or_else(|| Some((dollar_code(self.spelled(at))?, at + 1)))?;
        let is_amount = at > 0 && self.number(at - 1).is_some_and(|number| number.end == at)
            || self.quantity(at).is_some()
            || self.is_figure(end);
        let sentence =
            self.version.around(&self.atoms[at].token.alone(), Edge::Sentence, DECLARATION_REACH);
        let words = self.positions(&sentence);
        // `“C$” means Canadian dollars` gives that currency a sign of its own.
        let is_other_sign = |at: usize| {
            self.plain(at) == "$"
                && at > 0
                && self.is_glued(at)
                && self.plain(at - 1).starts_with(char::is_alphabetic)
        };
        // `“Other Currency” means Canadian dollars` says nothing of `$`.
        let verb = words.clone().find(|&at| self.is(at, WordKind::Defines));
        let defines_other =
            verb.is_some_and(|verb| !(words.start..verb).any(|at| self.is_bare_dollar(at)));
        if is_amount || defines_other {
            return None;
        }
        // "No amounts are in ...", or "... are not in ...".
        let mut places = [words.start].into_iter().chain(at.saturating_sub(2).max(words.start)..at);
        let is_denied = places.any(|at| self.is(at, WordKind::Negation));
        if !words.clone().any(|at| self.is(at, WordKind::Declares)) {
            // "No amount is payable in US dollars" declares nothing, but rules out the usual guess.
            return (is_denied && code == Money::default().dollar).then_some(UNKNOWN_CURRENCY);
        }
        if words.clone().any(is_other_sign) {
            // "All amounts are in NZ$" leaves in doubt whether `$` is short for that. "References to
            // C$ are to Canadian dollars" only explains a sign.
            let is_name = |at: usize| {
                self.plain(at) != "$"
                    && !is_other_sign(at + 1)
                    && self.past_sense(at, |sense| matches!(sense, Sense::Currency(_))).is_some()
            };
            let explains_sign = verb.is_some()
                || (words.start..at).any(is_other_sign)
                || (end..words.end).any(is_name);
            return (!explains_sign && code != Money::default().dollar).then_some(UNKNOWN_CURRENCY);
        }
        Some(if is_denied { UNKNOWN_CURRENCY } else { code })
    }
}

impl Scanner<'_> {
    /// From here on, amounts are read in the currencies that their document declares.
    pub fn settle_money(&self, money: Pair<Money>) {
        _ = self.money.set(money);
        for side in Side::BOTH {
            if let Ok(mut known) = self.known[side].lock() {
                known.retain(|_, found| found.iter().all(|own| own.kind != ValueType::Amount));
            }
        }
    }

    pub fn find_money(&self) -> Pair<Money> {
        let has_dollars = self.has_any(&["$", "dollar", "dollars", "Dollar", "Dollars", "dólares"]);
        let may_name = has_dollars.then(|| self.keys_that_may_name_dollars());
        both(|side| self.money(side, may_name.as_deref()))
    }

    fn has_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.corpus.vocabulary.find(word).is_some())
    }

    /// `may_name` is given if there are dollars at all.
    fn money(&self, side: Side, may_name: Option<&[bool]>) -> Money {
        let dollar = may_name.map_or(Money::default().dollar, |keys| self.dollar(side, keys));
        let has_euros = self.has_any(&["€", "EUR", "euro", "euros", "Euro", "Euros"]);
        let is_english = self.is_mainly_usual(side);
        let cent = match (may_name.is_some(), has_euros) {
            (false, true) => "EUR",
            (true, false) => dollar,
            (false, false) if is_english => dollar,
            _ => UNKNOWN_CURRENCY,
        };
        Money { dollar, cent }
    }

    fn keys_that_may_name_dollars(&self) -> Vec<bool> {
        self.keys_where(|key, phrases| {
            let text = self.corpus.vocabulary.text(key);
            phrases.iter().any(names_dollar) && text.starts_with(char::is_alphabetic)
                || dollar_code(text).is_some()
        })
    }

    /// A quick look at the next word, since "United" seldom opens a currency, and "USD" mostly an amount.
    fn may_name_dollar_at(&self, version: &Version, token: Token) -> bool {
        let key = version.key(token);
        let end = version.around(&token.alone(), Edge::Block, DECLARATION_REACH).end;
        let words = token.to(end).flat_map(|own| self.words.of(version.key(own)));
        let next = words.filter(|word| !matches!(&*word.plain, "[" | "]")).nth(1);
        let goes_on = |phrase: &Entry| {
            let mut words = next.iter().flat_map(|next| readings(&next.plain));
            phrase.rest.first().is_some_and(|second| words.any(|word| word == *second))
        };
        let is_amount =
            next.is_some_and(|next| next.plain.starts_with(|c: char| c.is_ascii_digit()));
        dollar_code(self.corpus.vocabulary.text(key)).is_some() && !is_amount
            || self.words.phrases_of(key).iter().any(|own| goes_on(own) && names_dollar(own))
    }

    fn dollar(&self, side: Side, may_name: &[bool]) -> &'static str {
        let version = &self.corpus.versions[side];
        let places = version.all().filter(|&token| may_name[version.key(token).index()]);
        let places = places.filter(|&token| self.may_name_dollar_at(version, token));
        let mut declared = places.filter_map(|token| {
            let window = self.window(side, &token.alone());
            window.declared_dollar(window.position(token))
        });
        match declared.next() {
            Some(first) if declared.any(|other| other != first) => UNKNOWN_CURRENCY,
            Some(first) => first,
            // The peso has the same sign.
            None if self.has_any(&["pesos", "Pesos", "PESOS"]) => UNKNOWN_CURRENCY,
            None => Money::default().dollar,
        }
    }
}
