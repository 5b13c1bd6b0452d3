//! Carries places in a rendering's text over to the gold nodes.
//!
//! The two texts are aligned character by character, without white space, optional hyphens and
//! direction marks. So a block border that a PDF reader guessed wrongly costs nothing here, and
//! text that matches nothing is not lost.

use std::ops::Range;

use onediff_goldsets::{Node, Span};
use onediff_text::{Algorithm, diff};
use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// A node, and an offset in its text.
    Text(usize, usize),
    Label(usize),
    Nowhere,
}

pub struct Places {
    /// The byte offset of each character that counts, and where it is.
    places: Vec<(usize, Place)>,
    /// One past the gold nodes.
    stray: usize,
}

fn key(c: char) -> Option<u32> {
    let is_skipped = c.is_whitespace()
        || matches!(c, '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{FFFC}');
    (!is_skipped).then(|| c.nfkd().next().map_or(0, u32::from))
}

impl Places {
    /// The first `body` bytes of `text` render `nodes`; the labels are there if `is_labelled`.
    pub fn new(text: &str, body: usize, nodes: &[Node], is_labelled: bool) -> Places {
        let (mut gold, mut gold_places) = (Vec::new(), Vec::new());
        for (id, node) in nodes.iter().enumerate() {
            let label = node.label.chars().filter(|_| is_labelled).map(|c| (c, Place::Label(id)));
            for (c, place) in
                label.chain(node.text.chars().enumerate().map(|(at, c)| (c, Place::Text(id, at))))
            {
                gold.extend(key(c));
                gold_places.extend(key(c).map(|_| place));
            }
        }
        let (keys, mut places): (Vec<u32>, Vec<_>) =
            text.char_indices().filter_map(|(at, c)| Some((key(c)?, (at, Place::Nowhere)))).unzip();
        let keys = &keys[..places.partition_point(|(at, _)| *at < body)];
        let hunks =
            diff(keys, &gold, Algorithm::Myers).hunks.into_iter().map(|hunk| (hunk.old, hunk.new));
        let (mut from, mut gold_from) = (0, 0);
        for (own, other) in hunks.chain([(keys.len()..keys.len(), gold.len()..gold.len())]) {
            places[from..own.start]
                .iter_mut()
                .zip(&gold_places[gold_from..])
                .for_each(|(place, gold)| place.1 = *gold);
            (from, gold_from) = (own.end, other.end);
        }
        Places { places, stray: nodes.len() }
    }

    fn within(&self, bytes: &Range<usize>) -> &[(usize, Place)] {
        let before = |limit: usize| self.places.partition_point(|(at, _)| *at < limit);
        &self.places[before(bytes.start)..before(bytes.end)]
    }

    /// The gold text that `bytes` cover, node by node. What matches nothing is a span of a node
    /// that does not exist.
    pub fn spans(&self, bytes: &Range<usize>) -> Vec<Span> {
        let (within, mut spans) = (self.within(bytes), Vec::<Span>::new());
        for &(_, place) in within {
            match (place, spans.last_mut()) {
                (Place::Text(node, at), Some(last)) if last.node == node => last.end = at + 1,
                (Place::Text(node, start), _) => spans.push(Span { node, start, end: start + 1 }),
                _ => {}
            }
        }
        if spans.is_empty() && within.iter().any(|(_, place)| *place == Place::Nowhere) {
            spans.push(Span { node: self.stray, start: bytes.start, end: bytes.end });
        }
        spans
    }

    /// The gold node that `bytes` start in.
    pub fn node(&self, bytes: &Range<usize>) -> Option<usize> {
        self.within(bytes).iter().find_map(|(_, place)| match *place {
            Place::Text(node, _) | Place::Label(node) => Some(node),
            Place::Nowhere => None,
        })
    }

    /// How many characters were found in the gold text, and how many there are, of the first `body`
    /// bytes.
    pub fn located(&self, body: usize) -> (usize, usize) {
        let within = self.within(&(0..body));
        (within.iter().filter(|(_, place)| *place != Place::Nowhere).count(), within.len())
    }
}
