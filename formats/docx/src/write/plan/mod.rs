//! Decides, for each story, what both versions share and what is tracked. No markup is written
//! here.
//!
//! The result is a [`merged`] story. For two Word files, [`follow_script`] lays their tokens into
//! one order, and [`pair_markers`] and [`trackable`] make that into something Word can track.
//! Against a PDF or text file, [`text_edits`] lays the edits over the host's tokens.
//! [`two_versions`] chooses between the two, and [`chain_credits`] names the step behind each
//! revision, or [`attribution`] the change. For several [`reviewers`], [`weave_reviewers`] joins
//! one such story from each.

mod added_cells;
mod added_rows;
mod attribution;
mod borrowed;
mod cell_ends;
mod chain_credits;
mod changed_columns;
mod coarsen;
mod comment_anchors;
mod credit;
mod follow_script;
mod inserted_units;
mod interface;
mod joined_paragraphs;
mod label_shapes;
mod lone_notes;
mod merged;
mod model_rows;
mod other_columns;
mod pair_markers;
mod restyling;
mod reviewers;
mod tabbed_lines;
mod text_edits;
mod text_layer;
mod trackable;
mod two_versions;
mod untracked;
mod weave_reviewers;

pub(crate) use attribution::Attribution;
pub(crate) use borrowed::Borrowed;
pub(crate) use chain_credits::ChainCredits;
pub(crate) use coarsen::CoarsePlace;
pub(crate) use credit::{Credit, MOST_AUTHORS};

pub(crate) use interface::{Host, Plan, Stories, is_in_plain_host};
pub(crate) use merged::{CommentEnd, Item, Merged, SectionSides, Stretch, Version};
pub(crate) use reviewers::Reviewers;
pub(crate) use trackable::is_passive;
pub(crate) use two_versions::{Crediting, TwoVersions};
