//! Tokens that are read as one thing.

use onediff_model::{Value, ValueType};

use crate::tokens::{Token, Tokens};

/// A value, a reference, a name or a term.
#[derive(Clone, Debug)]
pub(crate) struct Entity {
    pub tokens: Tokens,
    pub kind: ValueType,
    /// None where the text is ambiguous.
    pub value: Option<Value>,
    pub flaw: Option<Flaw>,
    /// For a reference.
    pub citation: Option<Citation>,
    /// For a reference, the word that opens it or its list.
    pub opener: Option<Token>,
}

/// What is wrong with a value in itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    /// It has a number both in words and in figures, and the two differ.
    Disagrees,
    NoSuchDay,
}

impl Entity {
    pub fn new(tokens: Tokens, kind: ValueType, value: Option<Value>) -> Entity {
        Entity { tokens, kind, value, flaw: None, citation: None, opener: None }
    }

    /// The number that a reference cites, such as `8.4(b)`.
    pub fn clause_number(&self) -> Option<&str> {
        self.value.as_ref()?.as_name()
    }
}

/// Whose clause a reference names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Citation {
    Own,
    /// "of the Agreement": it may be this document's.
    Unsure,
    /// "Schedule 2"
    Annex,
    /// "clause 3 of Schedule 2"
    InAnnex,
    Other,
}
