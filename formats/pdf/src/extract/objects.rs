//! Reads the arrays, names and strings of a dictionary.

use hayro_syntax::Pdf;
use hayro_syntax::object::{Array, Dict, Name, Object, String as PdfString};

/// The root of a file's objects (ISO 32000-1, 7.7.2); empty if it cannot be read.
pub(crate) fn catalog(pdf: &Pdf) -> Dict<'_> {
    pdf.xref().get(pdf.xref().root_id()).unwrap_or_default()
}

/// The items of an array that are of the wanted type; a missing object does not end the list.
pub(super) fn items<'a, T: TryFrom<Object<'a>>>(
    array: &Array<'a>,
) -> impl Iterator<Item = Option<T>> + use<'a, T> {
    let mut resolved = array.flex_iter();
    array
        .raw_iter()
        .map(move |_| resolved.next::<Object<'a>>().and_then(|item| T::try_from(item).ok()))
}

pub(crate) fn name_is(dict: &Dict<'_>, key: &str, value: &str) -> bool {
    dict.get::<Name<'_>>(key).is_some_and(|name| &*name == value.as_bytes())
}

pub(super) fn text_string(dict: &Dict<'_>, key: &str) -> Option<String> {
    decode_text(&dict.get::<PdfString<'_>>(key)?)
}

pub(super) fn decode_text(bytes: &[u8]) -> Option<String> {
    match bytes.is_ascii() {
        true => String::from_utf8(bytes.to_vec()).ok(),
        false => lopdf::decode_text_string(&lopdf::Object::string_literal(bytes)).ok(),
    }
}
