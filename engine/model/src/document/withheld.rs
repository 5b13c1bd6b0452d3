//! A document without its private words, so that nothing drawn from it can quote them.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use super::{
    Block, Builder, Document, Label, NodeId, NodeKind, Object, ObjectKind, Story, Style, Withheld,
};
use crate::spacing::single_spaced;

/// Short secrets such as a price could be guessed from a plain digest. This key never leaves the
/// process.
static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);

impl Document {
    /// What was taken out of this document before it was compared.
    #[doc(hidden)]
    pub fn withheld(&self) -> Withheld {
        self.withheld
    }

    /// The kind of a story, or for a text box that of the story which it stands in.
    fn outermost_kind(&self, story: &Story) -> NodeKind {
        let holder =
            story.anchor.and_then(|anchor| self.block_at(anchor)).map(|block| self.story_of(block));
        match holder {
            Some(holder)
                if holder.root < story.root && self.node(story.root).kind == NodeKind::TextBox =>
            {
                self.outermost_kind(holder)
            }
            _ => self.node(story.root).kind,
        }
    }

    /// Whether a story is on no page: a comment, a text box in one, or hidden text.
    #[doc(hidden)]
    pub fn is_private(&self, story: &Story) -> bool {
        self.outermost_kind(story).is_private()
    }

    /// Whether a story's words were replaced by opaque objects.
    #[doc(hidden)]
    pub fn is_withheld(&self, story: &Story) -> bool {
        let objects = self.objects_in(self.node(story.root).span.clone());
        objects.first().is_some_and(|(_, object)| object.kind == ObjectKind::Withheld)
    }

    /// A copy in which each private paragraph is one opaque object. A comment for whose text
    /// `shows_comment` holds stays as it is.
    ///
    /// Readers put the private stories last, so all that the pages show keeps its offsets and ids.
    #[doc(hidden)]
    pub fn without(&self, withheld: Withheld, shows_comment: impl Fn(&str) -> bool) -> Document {
        let first_private = self.stories.iter().position(|story| self.is_private(story));
        let (shown, private) = self.stories.split_at(first_private.unwrap_or(self.stories.len()));
        let copy = self.first_stories(shown.len(), withheld);
        if private.is_empty() {
            return copy;
        }
        let mut builder = Builder::resume(copy);
        for story in private {
            let root = self.node(story.root);
            let kind = if root.kind == NodeKind::Hidden { root.kind } else { NodeKind::Comment };
            let is_withheld = match kind {
                NodeKind::Hidden => withheld.hidden_text,
                _ => withheld.comments || !shows_comment(&self.text[root.span.clone()]),
            };
            builder.story(kind, None, Vec::new());
            for &block in self.blocks_in(root.span.clone()) {
                self.copy_block(block, is_withheld, &mut builder);
            }
        }
        builder.finish()
    }

    /// A copy of the first `count` stories, with no trace of the others.
    fn first_stories(&self, count: usize, withheld: Withheld) -> Document {
        let mut copy = self.clone();
        if let Some(next) = self.stories.get(count) {
            let end = self.node(next.root).span.start;
            copy.text.truncate(end);
            copy.nodes.truncate(next.root.index());
            copy.stories.truncate(count);
            copy.blocks.retain(|&block| block < next.root);
            copy.block_ends.truncate(copy.blocks.len());
            copy.runs.retain(|run| run.start < end);
            copy.objects.retain(|(offset, _)| *offset < end);
            copy.pages.retain(|(offset, _)| *offset < end);
            copy.sites.retain(|(block, _)| *block < next.root);
            copy.private_attributes.retain(|(cell, ..)| *cell < next.root);
        }
        let mut is_used = vec![false; copy.styles.len()];
        for run in &copy.runs {
            is_used[run.style.index()] = true;
        }
        for (style, is_used) in copy.styles.iter_mut().zip(is_used) {
            let names_bookmark = style.link.as_ref().is_some_and(|link| link.starts_with('#'));
            if !is_used {
                *style = Style::default();
            } else if names_bookmark && withheld.hidden_text {
                style.link = Some("#".to_owned());
            }
        }
        if withheld.properties {
            copy.properties.clear();
        }
        Document { withheld, ..copy }
    }

    fn copy_block(&self, block: NodeId, is_withheld: bool, builder: &mut Builder) {
        let node = self.node(block);
        let span = node.span.start..node.text.end;
        if let Some(page) = self.page_at(span.start) {
            builder.page(page);
        }
        if let Some(site) = self.site_of(block) {
            builder.site(site);
        }
        builder.open_block(Block { label: Label::Typed(0), ..Block::default() });
        if is_withheld {
            let words = single_spaced(&self.text[span.clone()]);
            let blacked_out = self.style_at(span.start).blacked_out && !words.is_empty();
            let style = builder.style(Style { blacked_out, ..Style::default() });
            let object = Object::new(ObjectKind::Withheld, KEY.hash_one(&words).into());
            builder.push_object(Object { length: words.chars().count(), ..object }, style);
        } else {
            for (run, style) in self.runs_in(span) {
                let style = builder.style(self.style(style).clone());
                let mut from = run.start;
                for (offset, object) in self.objects_in(run.clone()) {
                    builder.push(&self.text[from..*offset], style);
                    from = *offset + builder.push_object(object.clone(), style).len();
                }
                builder.push(&self.text[from..run.end], style);
            }
        }
        builder.close();
    }
}
