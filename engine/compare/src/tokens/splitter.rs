//! Tokenises one document with a vocabulary of its own, so that both can be done at once.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use onediff_language::{fold, signed_figure, split};
use onediff_model::{Document, Height, OBJECT, Span, Style};
use rustc_hash::FxHashMap;

use super::objects::Identity;
use super::version::Version;
use super::vocabulary::{Key, Register};

/// Prose has about one token to this many bytes.
const BYTES_TO_A_TOKEN: usize = 5;
/// A contract's distinct tokens are about this many times the root of their count (Heaps' law).
const DISTINCT_TO_ROOT: usize = 14;

/// A token as one document spells it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Spelling<'a> {
    Text(&'a str),
    Capitals(&'a str),
    /// The sign of a figure, its currency or its first digits.
    Signed(&'a str),
    Object(Identity),
}

impl<'a> Spelling<'a> {
    fn folded(self) -> Cow<'a, str> {
        match self {
            Spelling::Text(text) | Spelling::Signed(text) => fold(text),
            Spelling::Capitals(text) => fold(text).to_uppercase().into(),
            Spelling::Object(_) => Cow::default(),
        }
    }
}

pub(super) struct Splitter<'a, 'o> {
    /// Until [`finish`](Self::finish), its keys are positions in `spellings`.
    version: Version<'a>,
    spellings: Vec<Spelling<'a>>,
    /// The text of each spelling, as the vocabulary has it.
    folded: Vec<Cow<'a, str>>,
    known: FxHashMap<Spelling<'a>, Key>,
    /// Most tokens are short, and are found faster by their bytes as one number.
    short: FxHashMap<Packed, Key>,
    /// The objects that are tokens, by offset.
    objects: &'o FxHashMap<usize, Identity>,
    skips_leaders: bool,
    /// On a page, capitals by formatting are simply capitals.
    reads_capitals: bool,
}

impl<'a, 'o> Splitter<'a, 'o> {
    pub fn run(
        document: &'a Document,
        objects: &'o FxHashMap<usize, Identity>,
        is_inferred: bool,
    ) -> Self {
        let expected = document.text().len() / BYTES_TO_A_TOKEN;
        let distinct = DISTINCT_TO_ROOT * expected.isqrt();
        let mut splitter = Splitter {
            version: Version {
                document,
                keys: Vec::with_capacity(expected),
                spans: Vec::with_capacity(expected),
                edges: Vec::new(),
                tokens_before: Vec::new(),
                contents: Vec::new(),
            },
            spellings: Vec::with_capacity(distinct),
            folded: Vec::new(),
            known: FxHashMap::default(),
            short: FxHashMap::with_capacity_and_hasher(distinct, Default::default()),
            objects,
            skips_leaders: is_inferred,
            reads_capitals: is_inferred && document.styles().iter().any(|style| style.capitals),
        };
        let has_cuts = document
            .styles()
            .iter()
            .any(|style| style.page_number || style.height == Height::Raised);
        for node in document.nodes() {
            splitter.version.tokens_before.push(splitter.version.keys.len() as u32);
            let mut rest = node.text.clone();
            if has_cuts {
                for (run, style) in document.runs_in(node.text.clone()) {
                    if document.style(style).page_number {
                        splitter.add(rest.start..run.start);
                        rest.start = run.end;
                    } else if is_note_mark(document, &run, document.style(style)) {
                        splitter.add(rest.start..run.start);
                        rest.start = run.start;
                    }
                }
            }
            splitter.add(rest);
        }
        splitter.version.tokens_before.push(splitter.version.keys.len() as u32);
        splitter.folded = splitter.spellings.iter().map(|spelling| spelling.folded()).collect();
        splitter
    }

    fn add(&mut self, span: Span) {
        let document = self.version.document;
        let whole = document.text();
        let stretch = &whole[span.clone()];
        let mut first_digit = None;
        for part in split(stretch, self.skips_leaders) {
            let start = span.start + part.start;
            let end = span.start + part.end;
            let is_word = stretch.as_bytes()[part.start].is_ascii_alphanumeric();
            if !is_word {
                first_digit = signed_figure(stretch, part.start).or(first_digit);
            }
            let is_signed = first_digit.is_some_and(|digit| part.start <= digit);
            let short = packed(&whole.as_bytes()[start..], part.len());
            let is_plain = !is_signed && !self.reads_capitals;
            if is_plain && let Some(&key) = short.and_then(|bytes| self.short.get(&bytes)) {
                self.push(key, start..end);
                continue;
            }
            let text = &stretch[part];
            let spelling = if text.starts_with(OBJECT) {
                let Some(&identity) = self.objects.get(&start) else { continue };
                Spelling::Object(identity)
            } else if is_signed {
                Spelling::Signed(text)
            } else if self.reads_capitals && document.style_at(end - 1).capitals {
                Spelling::Capitals(text)
            } else {
                Spelling::Text(text)
            };
            let next = Key(self.spellings.len() as u32);
            let key = match (spelling, short) {
                (Spelling::Text(_), Some(bytes)) => *self.short.entry(bytes).or_insert(next),
                _ => *self.known.entry(spelling).or_insert(next),
            };
            if key == next {
                self.spellings.push(spelling);
            }
            self.push(key, start..end);
        }
    }

    fn push(&mut self, key: Key, span: Span) {
        self.version.keys.push(key);
        self.version.spans.push([span.start as u32, span.end as u32]);
    }

    /// How many different tokens it has met.
    pub fn distinct(&self) -> usize {
        self.spellings.len()
    }

    /// Gives each token its key in the vocabulary of both documents.
    pub fn finish(mut self, register: &mut Register<'a>) -> Version<'a> {
        let shared =
            self.spellings.iter().zip(self.folded).map(|(spelling, text)| match spelling {
                Spelling::Text(_) | Spelling::Capitals(_) => register.word(text),
                Spelling::Signed(_) => register.signed(text),
                Spelling::Object(identity) => register.object(*identity),
            });
        let shared: Vec<Key> = shared.collect();
        for key in &mut self.version.keys {
            *key = shared[key.index()];
        }
        self.version
    }
}

/// Whether a run is raised digits after level text, which are no part of the amount or word before
/// them: `$500²` is not `$5002`.
fn is_note_mark(document: &Document, run: &Span, style: &Style) -> bool {
    style.height == Height::Raised
        && run.start > 0
        && document.text()[run.clone()].starts_with(|c: char| c.is_ascii_digit())
        && document.style_at(run.start - 1).height != Height::Raised
}

/// Up to eleven bytes, and their count in the twelfth. With its key it takes a quarter of a cache
/// line.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Packed([u32; 3]);

impl Hash for Packed {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let [first, second, third] = self.0;
        state.write_u64(u64::from(first) | u64::from(second) << u32::BITS);
        state.write_u32(third);
    }
}

/// The first `length` bytes, if they fit. A token at the very end of the text is not packed, which
/// only gives it a second spelling.
fn packed(bytes: &[u8], length: usize) -> Option<Packed> {
    const LONGEST: usize = size_of::<Packed>() - 1;
    let all = u128::from_le_bytes(*bytes.first_chunk().filter(|_| length <= LONGEST)?);
    let own = all & ((1 << (8 * length)) - 1) | (length as u128) << (8 * LONGEST);
    Some(Packed([0, 1, 2].map(|part| (own >> (part * u32::BITS)) as u32)))
}
