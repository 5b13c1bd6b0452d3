//! Positions among a document's tokens. They have types of their own, so that none can be taken
//! for an offset in bytes.

use std::ops::{Add, Range, Sub};

/// The position of a token, or of the border before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Token(pub(super) usize);

impl Token {
    pub const FIRST: Token = Token(0);

    /// The tokens from this one up to `end`.
    pub fn to(self, end: Token) -> Tokens {
        Tokens { start: self, end }
    }

    /// Just this token.
    pub fn alone(self) -> Tokens {
        self.to(self + 1)
    }

    /// No tokens, at the border before this one.
    pub fn border(self) -> Tokens {
        self.to(self)
    }

    pub fn previous(self) -> Option<Token> {
        self.0.checked_sub(1).map(Token)
    }

    /// So many tokens earlier, or the first.
    pub fn back(self, count: usize) -> Token {
        Token(self.0.saturating_sub(count))
    }
}

impl Add<usize> for Token {
    type Output = Token;

    fn add(self, count: usize) -> Token {
        Token(self.0 + count)
    }
}

impl Sub<usize> for Token {
    type Output = Token;

    fn sub(self, count: usize) -> Token {
        Token(self.0 - count)
    }
}

/// How many tokens lie between two positions.
impl Sub for Token {
    type Output = usize;

    fn sub(self, earlier: Token) -> usize {
        self.0 - earlier.0
    }
}

/// A stretch of tokens. It iterates as a range does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Tokens {
    pub start: Token,
    pub end: Token,
}

impl Tokens {
    pub fn is_empty(&self) -> bool {
        self.end <= self.start
    }

    pub fn contains(&self, token: Token) -> bool {
        self.start <= token && token < self.end
    }

    /// At most its first `count` tokens.
    pub fn first(&self, count: usize) -> Tokens {
        self.start.to(self.end.min(self.start + count))
    }

    /// From the earlier start to the later end.
    pub fn cover(&self, other: &Tokens) -> Tokens {
        self.start.min(other.start).to(self.end.max(other.end))
    }

    pub(super) fn indices(&self) -> Range<usize> {
        self.start.0..self.end.0
    }
}

impl Iterator for Tokens {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        if self.end <= self.start {
            return None;
        }
        self.start = self.start + 1;
        Some(self.start - 1)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices().size_hint()
    }
}

impl DoubleEndedIterator for Tokens {
    fn next_back(&mut self) -> Option<Token> {
        if self.end <= self.start {
            return None;
        }
        self.end = self.end - 1;
        Some(self.end)
    }
}

impl ExactSizeIterator for Tokens {}
