//! Both documents as integer tokens from one vocabulary.
//!
//! Only words, punctuation and objects are tokens. White space, marks, labels and page numbers lie in the
//! *gaps* between them, so they can never pull the alignment of the words out of place.

mod edges;
mod fold;
mod objects;
mod split;
mod vocabulary;
mod words;

use std::ops::Range;

use onediff_text::Interner;
use rustc_hash::FxHashMap;

pub(crate) use edges::Edge;
pub(crate) use fold::{fold, is_unspaced};
pub(crate) use split::{leader, split};
pub(crate) use vocabulary::{Class, Vocabulary};

use crate::{Document, NodeId, NodeKind, OBJECT, Pair, Settings, Side, Span, Structure};

/// Positions in a [`Version`]'s token list.
pub(crate) type Tokens = Range<usize>;

/// One document with its tokens.
pub(crate) struct Version<'a> {
    pub document: &'a Document,
    /// Each token's entry in the vocabulary.
    pub keys: Vec<u32>,
    spans: Vec<[u32; 2]>,
    /// The border before each token, and one after the last.
    edges: Vec<Edge>,
    /// For each node, and one past the last, how many tokens come before it.
    tokens_before: Vec<u32>,
    /// For each node, a number that it shares with all nodes of the same tokens and shape.
    contents: Vec<u32>,
}

impl<'a> Version<'a> {
    pub fn tokens_of(&self, node: NodeId) -> Tokens {
        let end = self.document.node(node).end;
        self.tokens_before[node.index()] as usize..self.tokens_before[end.index()] as usize
    }

    /// The tokens that overlap `span`.
    pub fn tokens_in(&self, span: Span) -> Tokens {
        let first = self.spans.partition_point(|token| token[1] as usize <= span.start);
        first..self.spans.partition_point(|token| (token[0] as usize) < span.end).max(first)
    }

    pub fn content(&self, node: NodeId) -> u32 {
        self.contents[node.index()]
    }

    pub fn start(&self, token: usize) -> usize {
        self.spans[token][0] as usize
    }

    pub fn end(&self, token: usize) -> usize {
        self.spans[token][1] as usize
    }

    /// From the first token's start to the last one's end; `tokens` must not be empty.
    pub fn span(&self, tokens: &Tokens) -> Span {
        self.start(tokens.start)..self.end(tokens.end - 1)
    }

    /// The bytes of `tokens` and of the gaps on either hand, in a passage of `room` tokens and `span` bytes.
    pub fn with_gaps(&self, tokens: &Tokens, room: &Tokens, span: &Span) -> Span {
        let start = if tokens.start > room.start { self.end(tokens.start - 1) } else { span.start };
        start..if tokens.end < room.end { self.start(tokens.end) } else { span.end }
    }

    pub fn text(&self, token: usize) -> &'a str {
        &self.document.text()[self.start(token)..self.end(token)]
    }

    pub fn edge(&self, token: usize) -> Edge {
        self.edges[token]
    }

    pub fn block_of(&self, token: usize) -> NodeId {
        NodeId(self.tokens_before.partition_point(|&before| before as usize <= token) as u32 - 1)
    }

    /// Whether `tokens` is all of one block or of several.
    pub fn is_whole_blocks(&self, tokens: &Tokens) -> bool {
        !tokens.is_empty()
            && self.tokens_of(self.block_of(tokens.start)).start == tokens.start
            && self.tokens_of(self.block_of(tokens.end - 1)).end == tokens.end
    }

    /// `tokens` widened to borders of at least `strength`, by no more than `reach` on either hand.
    pub fn around(&self, tokens: &Tokens, strength: Edge, reach: usize) -> Tokens {
        let is_inner = |at: &usize| self.edge(*at) < strength;
        let before = (0..=tokens.start).rev().take(reach).take_while(is_inner).count();
        tokens.start - before..tokens.end + (tokens.end..).take(reach).take_while(is_inner).count()
    }

    /// `tokens` in parts, cut at every border of at least `strength`.
    pub fn cut(&self, tokens: Tokens, strength: Edge) -> impl Iterator<Item = Tokens> + '_ {
        let mut start = tokens.start;
        let ends =
            (tokens.start + 1..=tokens.end).filter(move |&at| at == tokens.end || self.edge(at) >= strength);
        ends.map(move |end| std::mem::replace(&mut start, end)..end)
    }
}

/// All that the stages of one comparison share.
pub(crate) struct Corpus<'a> {
    pub versions: Pair<Version<'a>>,
    pub vocabulary: Vocabulary<'a>,
    pub settings: &'a Settings,
    /// Whether either side's structure was guessed.
    pub is_inferred: bool,
    /// Pictures whose bytes differ, but which look the same or cannot be judged.
    pub pictures_passed: usize,
}

impl<'a> Corpus<'a> {
    pub fn new(documents: Pair<&'a Document>, settings: &'a Settings) -> Self {
        let is_inferred = Side::BOTH.iter().any(|&side| documents[side].structure() == Structure::Inferred);
        let (objects, pictures_passed) = objects::identities(documents, is_inferred);
        let cut = |side: Side| Splitter::run(documents[side], &objects[side], is_inferred);
        let (old, new) = rayon::join(|| cut(Side::Old), || cut(Side::New));
        let mut vocabulary = Vocabulary::default();
        let mut versions = Pair::new(old, new).map(|splitter| splitter.finish(&mut vocabulary));
        let mark = |version: &mut Version| version.edges = edges::find(version, &vocabulary, is_inferred);
        rayon::join(|| mark(&mut versions.old), || mark(&mut versions.new));
        let Pair { old, new } = contents(&versions);
        (versions.old.contents, versions.new.contents) = (old, new);
        Corpus { versions, vocabulary, settings, is_inferred, pictures_passed }
    }

    pub fn document(&self, side: Side) -> &'a Document {
        self.versions[side].document
    }

    /// The kind of story that a token is in.
    pub fn story_at(&self, side: Side, token: usize) -> NodeKind {
        let document = self.document(side);
        document.node(document.story_of(self.versions[side].block_of(token)).root).kind
    }

    pub fn keys(&self, side: Side, tokens: &Tokens) -> &[u32] {
        &self.versions[side].keys[tokens.clone()]
    }

    pub fn class(&self, side: Side, token: usize) -> Class {
        self.vocabulary.class(self.versions[side].keys[token])
    }

    /// How much `tokens` say, in about a letter each for words that carry meaning.
    pub fn weight(&self, side: Side, tokens: &Tokens) -> usize {
        self.keys(side, tokens).iter().map(|&key| self.vocabulary.weight(key) as usize).sum()
    }

    /// The length of `tokens` in words; two characters of an unspaced script count as one.
    pub fn words(&self, side: Side, tokens: &Tokens) -> usize {
        let halves = self.keys(side, tokens).iter().map(|&key| match self.vocabulary.class(key) {
            Class::Sign => 0,
            Class::Unspaced => 1,
            _ => 2,
        });
        halves.sum::<usize>().div_ceil(2)
    }
}

fn contents(versions: &Pair<Version>) -> Pair<Vec<u32>> {
    #[derive(PartialEq, Eq, Hash)]
    enum Content<'a> {
        Block(&'a [u32]),
        Container(Vec<u32>),
    }
    let mut interner = Interner::default();
    versions.as_ref().map(|version| {
        let nodes = version.document.nodes();
        let mut contents = vec![0; nodes.len()];
        for (index, node) in nodes.iter().enumerate().rev() {
            let id = NodeId(index as u32);
            contents[index] = interner.intern(match node.kind.is_block() {
                true => Content::Block(&version.keys[version.tokens_of(id)]),
                false => {
                    Content::Container(version.document.children(id).map(|c| contents[c.index()]).collect())
                }
            });
        }
        contents
    })
}

/// A token as one document spells it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Spelling<'a> {
    Text(&'a str),
    Capitals(&'a str),
    Object(objects::Identity),
}

/// The first `length` bytes and their count, if they fit. A token at the very end of the text is not packed, which
/// only gives it a second spelling.
fn packed(bytes: &[u8], length: usize) -> Option<u128> {
    let all = u128::from_le_bytes(*bytes.first_chunk().filter(|_| length < 16)?);
    // The bytes stay at the low end, since a multiplying hash mixes only upwards.
    Some(all & ((1 << (8 * length)) - 1) | (length as u128) << 120)
}

/// Tokenises one document with a vocabulary of its own, so that both can be done at once.
struct Splitter<'a> {
    version: Version<'a>,
    spellings: Vec<Spelling<'a>>,
    known: FxHashMap<Spelling<'a>, u32>,
    /// Most tokens are short, and are found faster by their bytes as one number.
    short: FxHashMap<u128, u32>,
}

impl<'a> Splitter<'a> {
    fn run(document: &'a Document, objects: &FxHashMap<usize, objects::Identity>, is_inferred: bool) -> Self {
        let (edges, tokens_before, contents, known) = Default::default();
        let expected = document.text().len() / 5;
        let (keys, spans) = (Vec::with_capacity(expected), Vec::with_capacity(expected));
        let version = Version { document, keys, spans, edges, tokens_before, contents };
        let mut splitter = Splitter { version, spellings: Vec::new(), known, short: FxHashMap::default() };
        let has_page_numbers = document.styles().iter().any(|style| style.page_number);
        // On a page, capitals by formatting are simply capitals.
        let has_capitals = is_inferred && document.styles().iter().any(|style| style.capitals);
        for node in document.nodes() {
            splitter.version.tokens_before.push(splitter.version.keys.len() as u32);
            let mut stretch = node.text.clone();
            if has_page_numbers {
                let numbers =
                    document.runs_in(node.text.clone()).filter(|run| document.style(run.1).page_number);
                for (number, _) in numbers {
                    splitter.add(stretch.start..number.start, objects, is_inferred, has_capitals);
                    stretch.start = number.end;
                }
            }
            splitter.add(stretch, objects, is_inferred, has_capitals);
        }
        splitter.version.tokens_before.push(splitter.version.keys.len() as u32);
        splitter
    }

    fn add(
        &mut self,
        span: Span,
        objects: &FxHashMap<usize, objects::Identity>,
        is_inferred: bool,
        capitals: bool,
    ) {
        let document = self.version.document;
        let stretch = &document.text()[span.clone()];
        for part in split(stretch, is_inferred) {
            let (text, start) = (&stretch[part.clone()], span.start + part.start);
            let spelling = if text.starts_with(OBJECT) {
                let Some(&identity) = objects.get(&start) else { continue };
                Spelling::Object(identity)
            } else if capitals && document.style_at(start + text.len() - 1).capitals {
                Spelling::Capitals(text)
            } else {
                Spelling::Text(text)
            };
            let add = || {
                self.spellings.push(spelling);
                self.spellings.len() as u32 - 1
            };
            let key = match (spelling, packed(&document.text().as_bytes()[start..], text.len())) {
                (Spelling::Text(_), Some(bytes)) => *self.short.entry(bytes).or_insert_with(add),
                _ => *self.known.entry(spelling).or_insert_with(add),
            };
            self.version.keys.push(key);
            self.version.spans.push([start as u32, (start + text.len()) as u32]);
        }
    }

    fn finish(mut self, vocabulary: &mut Vocabulary<'a>) -> Version<'a> {
        let shared = self.spellings.iter().map(|spelling| match *spelling {
            Spelling::Text(text) => vocabulary.word(fold(text)),
            Spelling::Capitals(text) => vocabulary.word(fold(text).to_uppercase().into()),
            Spelling::Object(identity) => vocabulary.object(identity),
        });
        let shared: Vec<u32> = shared.collect();
        self.version.keys.iter_mut().for_each(|key| *key = shared[*key as usize]);
        self.version
    }
}
