//! Splices tracked changes into the host file's own markup.
//!
//! The host is the Word file whose package becomes the redline. [`plan`] decides what is shared and
//! what is tracked, [`markup`] writes that, and [`registry`] keeps the ids and definitions that the
//! package gains on the way. [`driver`] has each result proved, and tries again more coarsely if it
//! is wrong.

mod attributed;
mod driver;
mod markup;
mod notice;
mod plain_host;
mod plan;
mod redlines;
mod registry;

pub(crate) use plain_host::set_plainly;

pub use attributed::Attributed;
pub use notice::with_notice;
pub use redlines::{attributed, chained, combined, redline};
