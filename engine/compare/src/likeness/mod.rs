//! Whether two pictures look the same. One changed digit is a difference; another size or another
//! encoding is none.

mod judge;
mod plane;
mod sketch;
mod window;

pub(crate) use judge::{Likeness, judge};
pub(crate) use sketch::Sketch;
