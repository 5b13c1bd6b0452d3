//! Finds the words of scripts that put no spaces between them, so that no change cuts one.

use icu_segmenter::WordSegmenter;

use super::{Class, Corpus, Edge};
use crate::Side;

/// How many characters on either hand the dictionary is shown.
const CONTEXT: usize = 12;

impl Corpus<'_> {
    /// The borders of the word that the border before `token` cuts; otherwise `token` twice.
    pub fn word_around(&self, side: Side, token: usize) -> (usize, usize) {
        let version = &self.versions[side];
        let joins = |at: &usize| {
            version.edge(*at) < Edge::Clause
                && version.end(at - 1) == version.start(*at)
                && [at - 1, *at].iter().all(|&at| self.class(side, at) == Class::Unspaced)
        };
        if !joins(&token) {
            return (token, token);
        }
        let first = token - (1..=token).rev().take(CONTEXT).take_while(joins).count();
        let end = token + (token..).take(CONTEXT).take_while(joins).count();
        let span = version.span(&(first..end));
        let segmenter = WordSegmenter::new_dictionary(Default::default());
        let borders = segmenter.segment_str(&version.document.text()[span.clone()]);
        let borders: Vec<usize> =
            borders.map(|at| version.tokens_in(span.start + at..span.end).start).collect();
        let before = borders.iter().rfind(|&&at| at <= token).map_or(token, |&at| at.max(first));
        (before, borders.iter().find(|&&at| at >= token).map_or(token, |&at| at.min(end)))
    }
}
