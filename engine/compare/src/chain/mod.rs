//! Follows a document through a series of drafts: what changed in the end, who brought it, and what
//! came and went.

mod credits;
mod history;
mod json;
mod lineage;
mod reversals;
mod series;
mod timelines;
mod values;

pub use history::{Reversal, ReversalKind, StepChange, Timeline, ValueHistory, ValueState};
pub use series::{Chain, chain};
