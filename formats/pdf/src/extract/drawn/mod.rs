//! Draws the parts of a page that are not plain, and lets the pixels decide what they show.

mod backdrop;
mod blank;
mod copies;
mod displayed;
mod inspect;
mod known;
mod marks;
mod overlay;
mod raster;
mod record;
mod scene;
mod sight;
mod stand_ins;
mod strikes;
mod textless;
mod texture;

pub(super) use self::displayed::Placement;
pub(super) use self::known::Known;
pub(super) use self::record::{Easel, Parts, Supplies};
