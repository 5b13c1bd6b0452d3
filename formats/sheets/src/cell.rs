//! A cell, with what it shows and what it holds.

use crate::look::{Font, Look};
use crate::place::{Area, Place};

pub(crate) type Run = (String, Font);

#[derive(Clone, Default)]
pub(crate) struct Cell {
    pub place: Place,
    /// What it shows.
    pub runs: Vec<Run>,
    pub stored: Stored,
    pub value: Value,
    /// With its `=`, and in braces if it is an array formula.
    pub formula: Option<String>,
    /// What outputs quote of it, if they may not quote it all.
    pub masked_formula: Option<String>,
    pub look: Look,
    /// A place in the workbook starts with `#`.
    pub link: Option<String>,
    /// What outputs quote of it, if they may not quote it all.
    pub masked_link: Option<String>,
    pub merged: Option<Area>,
    /// Whether a rule may strike, hide or reformat what it says.
    pub is_ruled: bool,
}

/// What a formula finds in a cell.
#[derive(Clone, Default, PartialEq)]
pub(crate) enum Value {
    #[default]
    Blank,
    Number(f64),
    Text(String),
    Truth(bool),
    /// Such as `#N/A`.
    Error,
    /// The file does not say.
    Unknown,
}

/// What a cell holds behind what it shows.
#[derive(Clone, Default, PartialEq)]
pub(crate) enum Stored {
    #[default]
    Text,
    /// A number that is shown in full.
    Number,
    /// A number that is shown rounded.
    Rounded(String),
    /// As `2027-03-01`, with its time if it has one.
    Date(String),
    /// A value that its format does not show at all.
    Unshown(String),
    /// A value in whose place its format shows other words, as `;;;"on request"` does.
    Replaced(String),
    /// The result of a formula that was never worked out.
    Missing,
    /// The digest of words that a rule may hide, where that rule cannot be worked out.
    Doubtful(u128),
}

impl Cell {
    pub fn text(&self) -> String {
        self.runs.iter().map(|(text, _)| text.as_str()).collect()
    }

    /// So Excel shows an array formula, which may give another result than the plain one.
    pub fn put_formula_in_braces(&mut self) {
        self.formula = self.formula.take().map(|formula| format!("{{{formula}}}"));
    }

    pub fn is_empty(&self) -> bool {
        self.formula.is_none()
            && !matches!(self.stored, Stored::Unshown(_) | Stored::Doubtful(_))
            && self.runs.iter().all(|(text, _)| text.trim().is_empty())
    }
}

impl Value {
    /// In bytes, if it is text.
    pub fn length(&self) -> usize {
        if let Value::Text(text) = self { text.len() } else { 0 }
    }
}
