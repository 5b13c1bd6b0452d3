//! Stands for what is not understood, so that it is compared all the same.

use onediff_model::{Object, ObjectKind};

/// The description must hold none of the file's words.
pub(crate) fn residue(description: &str, digest: u128) -> Object {
    let mut object = Object::new(ObjectKind::Residue, digest);
    description.clone_into(&mut object.description);
    object
}
