//! Accepts or rejects the tracked changes of a package (ECMA-376 Part 1, 17.13.5).

mod controls;
mod fields;
mod package;
mod resolver;
mod rounds;

pub(crate) use package::{count_revisions, resolve_package, settle_by, settle_part};
pub(crate) use resolver::Verdict;
pub(crate) use rounds::undo_last_round;
