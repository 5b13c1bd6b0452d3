//! Writes an OpenFormula as Excel does, so that the two compare.

/// `of:=SUM([$Fees.B2:.B9];1)` becomes `=SUM(Fees!B2:B9,1)`.
pub(super) fn as_excel(formula: &str) -> String {
    let mut rest = formula.split_once('=').map_or(formula, |(_, body)| body);
    let mut written = String::from("=");
    while let Some(at) = rest.find(['"', '[']) {
        written += &signs_and_functions(&rest[..at]);
        let is_string = rest[at..].starts_with('"');
        let inner = &rest[at + 1..];
        let (inner, after) =
            inner.split_once(if is_string { '"' } else { ']' }).unwrap_or((inner, ""));
        written += &if is_string { format!("\"{inner}\"") } else { range(inner) };
        rest = after;
    }
    written + &signs_and_functions(rest)
}

/// A bar parts the rows of an array, as in `{1;2|3;4}`.
fn signs_and_functions(text: &str) -> String {
    text.replace(';', ",").replace('|', ";").replace("COM.MICROSOFT.", "")
}

/// `$Fees.$B$2:.$B$9` becomes `Fees!$B$2:$B$9`.
pub(super) fn range(range: &str) -> String {
    // The path of another file is on no sheet.
    let (file, range) = range.rsplit_once("'#").map_or(("", range), |(_, own)| ("[1]", own));
    let mut written = String::from(file);
    let mut last_sheet = "";
    for (index, end) in range.split(':').enumerate() {
        let (sheet, cell) = end.rsplit_once('.').unwrap_or(("", end));
        let sheet = sheet.trim_start_matches('$');
        written += if index > 0 { ":" } else { "" };
        if !sheet.is_empty() && sheet != last_sheet {
            written.extend([sheet, "!"]);
        }
        written += cell;
        last_sheet = sheet;
    }
    written
}
