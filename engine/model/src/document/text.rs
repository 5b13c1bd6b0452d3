//! Positions and special characters in a document's text.

use std::ops::Range;

/// A stretch of a document's text, in bytes.
pub type Span = Range<usize>;

/// Ends every content block, and occurs nowhere else.
pub const MARK: char = '\r';
/// Stands for a picture, a note's reference or another object, and occurs nowhere else.
pub const OBJECT: char = '\u{FFFC}';

/// In inferred text, a hyphen at a line end that probably belongs to the word.
pub const LINE_END_HYPHEN: char = '\u{2010}';
