//! Draws a comparison for people to read. Nothing here needs the files that were compared.

mod action;
mod authors;
mod blackline;
mod chain;
mod combination;
mod deviations;
mod digest;
mod english;
mod excerpt;
mod facsimiles;
mod house;
mod html;
mod index;
mod note;
mod picture;
mod quoting;
mod sheet;
mod size;
mod summary;
mod table;
mod terminal;
#[cfg(feature = "typeset")]
pub mod typeset;
mod units;
mod view;

pub use chain::chain_html;
pub use combination::combination_html;
pub use deviations::Deviations;
pub use digest::caveats;
pub use english::left_out_sentence;
pub use facsimiles::pages_html;
pub use html::html;
pub use index::{IndexLine, index_csv, index_html};
pub use quoting::printable;
pub use summary::bookmarks;
pub use table::{csv, markdown};
pub use terminal::{numbered_list, plain_text, terminal};
pub use view::{Audience, Layout, Paper};
