//! Where a cell's link leads: to the web, to a file, or to a place in the workbook.

use crate::place::Area;
use crate::tokens::unquoted;

/// Whether an address is neither the path of a file nor a place in the workbook.
pub(crate) fn is_on_web(address: &str) -> bool {
    let scheme = address.split_once(':').map_or("", |(scheme, _)| scheme).to_lowercase();
    // One letter is a drive.
    scheme.len() > 1
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
        && !matches!(&*scheme, "file" | "smb")
}

/// Whether a formula's string is the whole path of a file, as `HYPERLINK` takes one.
pub(crate) fn is_whole_path(text: &str) -> bool {
    let text = text.trim_start_matches(['[', '\'']).to_lowercase();
    ["file:", "smb:", r"\\", "/users/", "/home/"].iter().any(|start| text.starts_with(start))
        || matches!(text.as_bytes(), [b'a'..=b'z', b':', b'\\' | b'/', ..])
}

/// The address, with a place in the workbook as a formula has it: LibreOffice's `#$Our fees.B2`
/// becomes `#'Our fees'!B2`.
pub(crate) fn spelled(address: &str) -> String {
    let Some(place) = address.strip_prefix('#') else { return address.to_owned() };
    let at_stop = place.rsplit_once('.').filter(|(_, cells)| Area::parse(cells).is_some());
    match place.rsplit_once('!').or(at_stop) {
        Some((sheet, cells)) => format!("#{}!{cells}", quoted_name(sheet)),
        None if Area::parse(place).is_some() => address.to_owned(),
        // A defined name, or a sheet's name alone.
        None => format!("#{}", quoted_name(place)),
    }
}

fn quoted_name(name: &str) -> String {
    format!("'{}'", unquoted(name.trim_start_matches('$')).replace('\'', "''"))
}
