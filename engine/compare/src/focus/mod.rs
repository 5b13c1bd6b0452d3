//! Narrows a finished comparison to what the caller wants to see.

mod characters;
mod narrowing;
mod omitting;
mod region;

pub use omitting::Focus;
pub(crate) use region::Region;
