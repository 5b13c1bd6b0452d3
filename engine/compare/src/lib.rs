//! Aligns two documents, says what each change means, and proves the result complete.
//!
//! This crate knows no file format. [`compare`] turns two [`Document`](onediff_model::Document)s
//! into a [`Comparison`]; a writer follows its [`Script`] or draws its changes.
//!
//! Each stage is a module, and uses only those before it: `tokens`, `entities`, `align`, `edits`,
//! `placement`, `record`, `verify`, `explain`. `pipeline` runs them. [`combine`] and [`chain`]
//! build on several comparisons, and `stored` is the JSON change list.

mod align;
mod chain;
mod combine;
mod comparison;
mod completeness;
mod draft;
mod edits;
mod entities;
mod explain;
mod likeness;
mod pipeline;
mod placement;
mod privacy;
mod record;
mod script;
mod settings;
mod stored;
mod tokens;
mod verify;
mod wording;

pub use chain::{
    Chain, Reversal, ReversalKind, StepChange, Timeline, ValueHistory, ValueState, chain,
};
pub use combine::{Combination, CombinedEdit, Conflict, Variant, combine};
pub use comparison::Comparison;
pub use pipeline::{compare, compare_monitored};
pub use script::{Edit, Move, Owner, Passage, Script, Step};
pub use settings::{Preset, Settings};
pub use stored::StoredError;
