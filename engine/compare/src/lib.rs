//! Aligns two documents, says what each change means, and proves the result complete.
//!
//! This crate knows no file format. [`compare`] turns two [`Document`](onediff_model::Document)s
//! into a [`Comparison`]; a writer follows its [`Script`] or draws its changes.
//!
//! Each stage is a module, and uses only those before it: `tokens`, `entities`, `align`, `edits`,
//! `placement`, `record`, `verify`, `explain`. `pipeline` runs them. [`combine`] and [`chain`]
//! build on several comparisons. `makers`, `focus` and `decide` work on a finished one, and
//! `stored` is the JSON change list.

mod align;
mod cause;
mod causes;
mod chain;
mod columns;
mod combine;
mod comparison;
mod completeness;
mod correspondence;
mod credit;
mod decide;
mod disjoint_sets;
mod draft;
mod edits;
mod entities;
mod excerpt;
mod explain;
mod focus;
mod imprints;
mod keys;
mod likeness;
mod makers;
mod pipeline;
mod placement;
mod postings;
mod printed_rows;
mod privacy;
mod record;
mod row_counts;
mod script;
mod selection_error;
mod settings;
mod stored;
mod template;
mod tokens;
mod tree;
mod verify;
mod wording;

pub use cause::Cause;
pub use causes::Causes;
pub use chain::{
    Chain, Reversal, ReversalKind, StepChange, Timeline, ValueHistory, ValueState, chain,
};
pub use columns::merged_columns;
pub use combine::{Combination, CombinedEdit, Conflict, Variant, combine};
pub use comparison::Comparison;
pub use correspondence::Correspondence;
pub use decide::{Bonds, Decisions, Selection, Verdicts};
pub use selection_error::SelectionError;

pub use focus::Focus;
pub use makers::Makers;
pub use pipeline::{compare, compare_monitored};
pub use printed_rows::with_printed_rows;
pub use script::{Edit, Move, Owner, Passage, Script, Step};
pub use settings::{Preset, Settings};
pub use stored::StoredError;
pub use template::{Deviation, DeviationKind, Template};
