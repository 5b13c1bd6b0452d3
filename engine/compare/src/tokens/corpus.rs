//! All that the stages of one comparison share.

use onediff_model::{Document, Formatting, NodeId, NodeKind, Pair, Side, Span, Structure};
use onediff_text::Interner;

use super::pictures::Pairing;
use super::position::{Token, Tokens};
use super::splitter::Splitter;
use super::traits::Class;
use super::version::{Content, Version};
use super::vocabulary::{Key, Register, Vocabulary};
use super::{edges, objects};
use crate::settings::Settings;

pub(crate) struct Corpus<'a> {
    pub versions: Pair<Version<'a>>,
    pub vocabulary: Vocabulary<'a>,
    pub settings: &'a Settings,
    /// Whether either side's structure was only guessed from its pages. Block borders, labels,
    /// spaces and line-end hyphens may then be wrong, so none of them may cost a change.
    pub is_inferred: bool,
    /// Where either side is pages, which pictures both show.
    pub pictures: Pairing,
}

/// Makes each side's value, both at once.
pub(crate) fn both<T: Send>(make: impl Fn(Side) -> T + Sync) -> Pair<T> {
    let (old, new) = rayon::join(|| make(Side::Old), || make(Side::New));
    Pair::new(old, new)
}

impl<'a> Corpus<'a> {
    pub fn new(documents: Pair<&'a Document>, settings: &'a Settings) -> Self {
        let is_inferred = Side::any(|side| documents[side].structure() == Structure::Inferred);
        let (objects, pictures) = objects::identities(documents, is_inferred);
        let splitters = both(|side| Splitter::run(documents[side], &objects[side], is_inferred));
        let mut register =
            Register::with_room(splitters.old.distinct().max(splitters.new.distinct()));
        let mut versions = splitters.map(|splitter| splitter.finish(&mut register));
        let ((vocabulary, mut edges), mut contents) = rayon::join(
            || {
                let vocabulary = register.into_vocabulary();
                let edges = edges::find(&versions, &vocabulary, is_inferred);
                (vocabulary, edges)
            },
            || contents(&versions, is_inferred),
        );
        for side in Side::BOTH {
            versions[side].edges = std::mem::take(&mut edges[side]);
            versions[side].contents = std::mem::take(&mut contents[side]);
        }
        Corpus { versions, vocabulary, settings, is_inferred, pictures }
    }

    pub fn document(&self, side: Side) -> &'a Document {
        self.versions[side].document
    }

    pub fn documents(&self) -> Pair<&'a Document> {
        Pair::from_fn(|side| self.document(side))
    }

    /// Whether a side's words were recognised from pictures.
    pub fn is_scan(&self, side: Side) -> bool {
        let document = self.document(side);
        document.structure() == Structure::Inferred && document.formatting() == Formatting::None
    }

    pub fn has_scan(&self) -> bool {
        Side::any(|side| self.is_scan(side))
    }

    /// The bytes of each side's tokens, which must not be empty.
    pub fn spans(&self, tokens: &Pair<Tokens>) -> Pair<Span> {
        Pair::from_fn(|side| self.versions[side].span(&tokens[side]))
    }

    /// The text of a span of each document.
    pub fn texts(&self, spans: &Pair<Span>) -> Pair<&'a str> {
        Pair::from_fn(|side| &self.document(side).text()[spans[side].clone()])
    }

    /// The kind of story that a token is in.
    pub fn story_at(&self, side: Side, token: Token) -> NodeKind {
        self.document(side).story_kind(self.versions[side].block_of(token))
    }

    /// The kind of a story, as it is printed if either side is pages.
    pub fn printed_kind(&self, side: Side, root: NodeId) -> NodeKind {
        let document = self.document(side);
        if self.is_inferred { document.printed_kind(root) } else { document.node(root).kind }
    }

    pub fn keys(&self, side: Side, tokens: &Tokens) -> &[Key] {
        self.versions[side].keys(tokens)
    }

    /// Whether both sides are the same tokens.
    pub fn are_equal(&self, tokens: &Pair<Tokens>) -> bool {
        self.keys(Side::Old, &tokens.old) == self.keys(Side::New, &tokens.new)
    }

    /// Whether two nodes have the same tokens and shape.
    pub fn have_same_content(&self, nodes: Pair<NodeId>) -> bool {
        self.versions.old.content(nodes.old) == self.versions.new.content(nodes.new)
    }

    /// How many tokens the two sides share at their start, and then how many at their end.
    pub fn shared_ends(&self, tokens: &Pair<Tokens>) -> (usize, usize) {
        let Pair { old, new } = Pair::from_fn(|side| self.keys(side, &tokens[side]));
        let front = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        let backwards = old[front..].iter().rev().zip(new[front..].iter().rev());
        (front, backwards.take_while(|(old, new)| old == new).count())
    }

    pub fn class(&self, side: Side, token: Token) -> Class {
        self.vocabulary.class(self.versions[side].key(token))
    }

    pub fn is_object(&self, side: Side, token: Token) -> bool {
        matches!(self.class(side, token), Class::Object | Class::Anchor)
    }

    /// A token's text, folded.
    pub fn folded(&self, side: Side, token: Token) -> &str {
        self.vocabulary.text(self.versions[side].key(token))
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

/// Whether a block ends with a page number.
fn is_entry(document: &Document, block: NodeId) -> bool {
    let text = &document.node(block).text;
    !text.is_empty() && document.style_at(text.end - 1).page_number
}

fn contents(versions: &Pair<Version>, is_inferred: bool) -> Pair<Vec<Content>> {
    #[derive(PartialEq, Eq, Hash)]
    enum Shape<'a> {
        Block(&'a [Key]),
        /// A line of the contents has the words of its heading, and is not that heading.
        Entry(&'a [Key]),
        Container(Vec<Content>),
    }
    let mut interner = Interner::default();
    versions.as_ref().map(|version| {
        let nodes = version.document.nodes();
        let has_entries =
            !is_inferred && version.document.styles().iter().any(|style| style.page_number);
        let mut contents = vec![0; nodes.len()];
        // Backwards, a container comes after all that is in it.
        for (index, node) in nodes.iter().enumerate().rev() {
            let id = NodeId::at(index);
            let shape = if node.kind.is_block() {
                let keys = version.keys(&version.tokens_of(id));
                if has_entries && is_entry(version.document, id) {
                    Shape::Entry(keys)
                } else {
                    Shape::Block(keys)
                }
            } else {
                let children = version.document.children(id);
                Shape::Container(children.map(|child| contents[child.index()]).collect())
            };
            contents[index] = interner.intern(shape);
        }
        contents
    })
}
