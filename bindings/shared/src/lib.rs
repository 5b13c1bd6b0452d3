//! What the Python and JavaScript packages share. Requests, lists and failures cross as JSON, and
//! files as bytes.

mod failure;
mod hooks;
mod outcome;

pub use failure::Failure;
pub use hooks::Hooks;
pub use outcome::{File, Outcome, rewrite};
