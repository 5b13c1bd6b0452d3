//! Tells what a page shows from what merely travels with it.

mod alternatives;
mod display;
mod margins;
mod markup;
mod pictures;
mod unseen_markup;

pub(crate) use alternatives::shown_branch;
pub(crate) use display::{Display, is_effect, is_shape};
pub(crate) use margins::PlainMargins;
pub(crate) use unseen_markup::{
    is_drawing_markup, is_known_part, is_outside_drawing, is_silent, is_unseen_attribute,
    is_unseen_in_drawing,
};

pub(crate) use markup::{
    PAGE_FIELDS, chosen_entry, external_target, has_private_code, is_embedded_document,
    is_field_among, is_hidden_math, is_icon, is_remark, is_unshown_entry, is_vanished,
    shown_attribute, without_tip,
};
pub(crate) use pictures::{
    Crop, decode_picture, on_white, share, stand_in, vml_fraction, without_metadata,
};
