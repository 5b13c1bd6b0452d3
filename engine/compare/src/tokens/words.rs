//! Finds the words of scripts that put no spaces between them, so that no change cuts one.

use icu_segmenter::WordSegmenter;
use onediff_model::Side;

use super::corpus::Corpus;
use super::position::{Token, Tokens};
use super::traits::Class;
use super::version::Edge;

/// How many characters on either hand the dictionary is shown.
const CONTEXT: usize = 12;

impl Corpus<'_> {
    /// The word that the border before `token` cuts; otherwise just that border.
    pub fn word_around(&self, side: Side, token: Token) -> Tokens {
        if !self.may_cut_word(side, token) {
            return token.border();
        }
        let version = &self.versions[side];
        let earlier = (0..CONTEXT).take_while(|&step| self.may_cut_word(side, token - step));
        let later = (0..CONTEXT).take_while(|&step| self.may_cut_word(side, token + step));
        let shown = (token - earlier.count()).to(token + later.count());
        let span = version.span(&shown);

        if cfg!(feature = "without-dictionaries") {
            panic!("this build has no dictionaries");
        }
        let segmenter = WordSegmenter::new_dictionary(Default::default());
        let offsets = segmenter.segment_str(&version.document.text()[span.clone()]);
        let borders: Vec<Token> = offsets.map(|at| version.token_from(span.start + at)).collect();
        let start = borders.iter().rfind(|&&border| border <= token).unwrap_or(&token);
        let end = borders.iter().find(|&&border| border >= token).unwrap_or(&token);
        shown.start.max(*start).to(shown.end.min(*end))
    }

    /// Whether the border before `token` has a character of an unspaced script on either hand.
    fn may_cut_word(&self, side: Side, token: Token) -> bool {
        let version = &self.versions[side];
        version.edge(token) < Edge::Clause
            && version.gap_before(token).is_empty()
            && self.class(side, token - 1) == Class::Unspaced
            && self.class(side, token) == Class::Unspaced
    }
}
