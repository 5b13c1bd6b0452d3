//! The labels that Word computes for the items of a list, and whether they can be read.

use super::colours::Ink;
use super::reader::Reader;
use crate::formatting::{Format, properties};
use crate::source::{FormatId, Visibility};
use crate::xml::{Element, Tag};

impl Reader {
    /// Counts one more item of the list with this id, at this depth.
    pub(super) fn next_label(
        &mut self,
        settings: Option<Element<'_>>,
        format: FormatId,
        (id, depth): (i64, usize),
    ) -> Option<String> {
        let numbering = &self.source.numbering;
        let language = self.languages.entry(format).or_insert_with(|| {
            let owners = [numbering.level_element(id, depth), settings].into_iter().flatten();
            let stated = owners
                .filter_map(|owner| owner.child(Tag::RunProperties)?.value_of("w:lang"))
                .next();
            stated
                .map(Into::into)
                .or_else(|| self.source.styles.language(&self.source.format(format).style.id))
                .unwrap_or_default()
        });
        let story = &self.source.stories[self.story];
        let counters = self.counters.entry((story.kind, story.part)).or_default();
        counters.next_label(numbering, id, depth, language)
    }

    /// Whether the label of the paragraph in hand shows, and if so whether it is faint. It has the
    /// format of the paragraph's mark, under that of its level.
    pub(super) fn look_of_label(
        &mut self,
        paragraph: Element<'_>,
        mark: FormatId,
        (id, depth): (i64, usize),
    ) -> (Visibility, bool) {
        let source = &self.source;
        let ink = *self.label_inks.entry(self.paragraph_format).or_insert_with(|| {
            let level = source.numbering.level_element(id, depth);
            let mark = source.format(mark);
            // Word does not shade a label with its mark.
            let mut direct = mark.direct.clone();
            direct.retain(|name, _| !name.starts_with("shd."));
            let own = properties(level.and_then(|level| level.child(Tag::RunProperties)));
            if own.contains_key("color.val") {
                direct.retain(|name, _| {
                    !name.starts_with("color.") && !name.starts_with("textFill.")
                });
            }
            direct.extend(own.iter());
            let label = Format { direct, style: mark.style.clone(), ..Format::default() };
            Ink::new(
                &label,
                &source.format(self.paragraph_format).style,
                self.run_context,
                &source.styles,
            )
        });
        (self.visibility_of_ink(paragraph, ink), self.is_faint(ink))
    }
}
