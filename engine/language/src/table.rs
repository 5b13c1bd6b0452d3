//! The form in which the build script hands over the tables of `languages/`. Both use this file.
//!
//! The phrases are folded and sorted as the crate is built, since every run would wait for that.

/// What a table's line opens with when it adds to a list.
pub(crate) const LIST_HEAD: &str = "list ";

/// Parts a line's head from its value, and a first word from its phrases.
pub(crate) const FIELD: char = '\t';
/// Parts the phrases that begin with one word.
pub(crate) const PHRASE: char = '\u{1E}';
/// Parts what is said of one phrase: its table, its line's name and argument, its position there,
/// its spelling, and then each word after its first.
pub(crate) const PART: char = '\u{1F}';
