//! Labelled pairs of contracts in eleven languages. The labels are exact, because the generator made
//! the edits.

mod combine;
mod contract;
mod edit;
mod generate;
mod gold;
mod label;
mod language;
pub mod render;
mod store;
mod written;

pub use combine::{Case, Review};
pub use edit::EDIT_TYPES;
pub use generate::{Recipe, Role, shared_documents};
pub use gold::{GoldPair, Labels, Link, Node, Span, Typed, Unit, to_document};
pub use language::{LANGUAGES, Language};
pub use store::{Manifest, progress, sha256};
