//! Says what the one point or comma in a figure such as `250.000` or `1,250` means, where the
//! language tells.

use onediff_language::{Evidence, Mark, Marks, WordList};

use super::window::Window;

/// So many words without a telling one may be a sentence in another language than the document's.
const SENTENCE_WORDS: usize = 8;
/// Fewer words than this, as in a cell or a caption, are no sign of any language.
const PROSE_WORDS: usize = 4;

impl Window<'_> {
    /// What `mark` is in the figure at `at`, where `decimals` follow it.
    pub fn mark(&self, at: usize, mark: char, decimals: &str) -> Mark {
        let here = Evidence::new(self.atoms.iter().map(|atom| atom.word), self.latin);
        let is_sure = here.telling > 0 || self.is_in_main_language() && here.words < SENTENCE_WORDS;
        let marks = match self.latin {
            Some(language) if is_sure => Some(language.marks),
            _ => here.has_point_script.then_some(Marks::DECIMAL_POINT),
        };
        match (mark, marks) {
            // Europeans keep their own marks in English, and nobody writes 250 as 250.000.
            ('.', Some(marks)) if marks.point == Mark::Decimal && decimals.ends_with("00") => {
                Mark::Unsure
            }
            ('.', Some(marks)) => marks.point,
            ('.', None) => Mark::Unsure,
            (_, Some(marks)) => marks.comma,
            (_, None) => self.comma_without_language(at, here),
        }
    }

    fn is_in_main_language(&self) -> bool {
        self.latin.is_some() && self.latin == self.main.sure
    }

    /// A comma groups in a table or caption, unless the words or the document suggest a decimal
    /// one.
    fn comma_without_language(&self, at: usize, here: Evidence) -> Mark {
        let document_groups = self.is_in_main_language()
            && self.latin.is_some_and(|language| language.marks.comma == Mark::Grouping);
        let follows_sign = at > 0 && WordList::PointCurrency.contains(self.plain(at - 1));
        let is_bare = here.words < PROSE_WORDS && !self.main.has_prose;
        if follows_sign || is_bare || document_groups { Mark::Grouping } else { Mark::Unsure }
    }
}
