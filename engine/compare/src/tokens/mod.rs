//! Both documents as integer tokens from one vocabulary.
//!
//! Only words, punctuation and objects are tokens. White space, marks, labels and page numbers lie
//! in the *gaps* between them, so they can never pull the alignment of the words out of place.

mod corpus;
mod edges;
mod objects;
mod pictures;
mod position;
mod splitter;
mod traits;
mod version;
mod vocabulary;
mod words;

pub(crate) use corpus::{Corpus, both};
pub(crate) use position::{Token, Tokens};
pub(crate) use traits::{Case, Class};
pub(crate) use version::{Content, Edge, Version};
pub(crate) use vocabulary::{Key, Vocabulary};
