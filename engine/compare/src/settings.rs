//! How two documents are compared.

use onediff_model::{Category, NodeId, Pair, Side};

/// A named choice of what is reported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Preset {
    /// Reports what a lawyer reads for, formatting included, and only counts every other
    /// [`Category`].
    #[default]
    Legal,
    /// Hides nothing.
    Strict,
}

/// How two documents are compared.
#[derive(Clone, Debug)]
pub struct Settings {
    hidden: Vec<Category>,
    /// Whether the new document is a reviewer's copy, whose own comments are meant to be seen.
    pub(crate) is_review: bool,
    /// The version that is compared only with its place in the other, if it is a part of that.
    pub(crate) excerpt: Option<Side>,
    /// Whether moved text is left as deleted and inserted.
    pub(crate) ignores_moves: bool,
    pub(crate) pinned: Vec<(NodeId, NodeId)>,
    pub(crate) unpinned: Vec<(NodeId, NodeId)>,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            hidden: Vec::new(),
            is_review: false,
            excerpt: None,
            ignores_moves: false,
            pinned: Vec::new(),
            unpinned: Vec::new(),
        }
        .preset(Preset::default())
    }
}

impl Settings {
    /// Hides exactly the categories that `preset` hides.
    pub fn preset(mut self, preset: Preset) -> Self {
        let is_hidden =
            |category: &Category| preset == Preset::Legal && *category != Category::Formatting;
        self.hidden = Category::ALL.iter().copied().filter(is_hidden).collect();
        self
    }

    /// Reports a category's differences as changes, or only counts them.
    pub fn report(mut self, category: Category, reported: bool) -> Self {
        self.hidden.retain(|hidden| *hidden != category);
        if !reported {
            self.hidden.push(category);
        }
        self
    }

    /// Takes the new document for a reviewer's copy: the comments that it adds are not withheld.
    pub fn review(self) -> Self {
        Settings { is_review: true, ..self }
    }

    /// Lets one version be an excerpt of the other, if it is short and has one place there.
    pub fn allow_excerpt(self, side: Option<Side>) -> Self {
        Settings { excerpt: side, ..self }
    }

    /// Leaves moved text as deleted and inserted.
    pub fn ignore_moves(self, ignores_moves: bool) -> Self {
        Settings { ignores_moves, ..self }
    }

    /// Makes two blocks versions of each other, however little they share.
    pub fn pin(mut self, old: NodeId, new: NodeId) -> Self {
        self.unpinned.retain(|pair| *pair != (old, new));
        self.pinned.retain(|pair| pair.0 != old && pair.1 != new);
        self.pinned.push((old, new));
        self
    }

    /// Keeps two blocks from being versions of each other, however much they share.
    pub fn unpin(mut self, old: NodeId, new: NodeId) -> Self {
        self.pinned.retain(|pair| *pair != (old, new));
        self.unpinned.push((old, new));
        self
    }

    /// Whether no pin or unpin stands against pairing these two.
    pub(crate) fn allows(&self, old: NodeId, new: NodeId) -> bool {
        !self.unpinned.contains(&(old, new))
            && self.pinned.iter().all(|pair| (pair.0 == old) == (pair.1 == new))
    }

    pub(crate) fn is_pinned(&self, blocks: Pair<NodeId>) -> bool {
        self.pinned.contains(&(blocks.old, blocks.new))
    }

    pub(crate) fn is_unconstrained(&self) -> bool {
        self.pinned.is_empty() && self.unpinned.is_empty()
    }

    /// Whether differences of `category` are only counted.
    pub fn hides(&self, category: Category) -> bool {
        self.hidden.contains(&category)
    }
}
