//! Spells the model's text as the content of a run.

use onediff_model::{OBJECT, OPTIONAL_HYPHEN};

use super::{escape, is_allowed};

/// Text of the model as run content, in elements called `name`. It reads back at the same length.
pub(crate) fn write_text(text: &str, name: &str, out: &mut String) {
    const CONTROLS: [char; 4] = ['\t', '\n', '\u{C}', OPTIONAL_HYPHEN];
    for piece in text.split_inclusive(CONTROLS) {
        let plain = piece.trim_end_matches(CONTROLS);
        if !plain.is_empty() {
            let plain = plain
                .replace(OBJECT, "\u{25A1}")
                .replace(|c: char| c.is_ascii() && !is_allowed(c), " ");
            out.extend(["<", name, " xml:space=\"preserve\">", &escape(&plain), "</", name, ">"]);
        }
        out.push_str(match &piece[plain.len()..] {
            "" => "",
            "\t" => "<w:tab/>",
            "\n" => "<w:br/>",
            "\u{C}" => "<w:br w:type=\"page\"/>",
            _ => "<w:softHyphen/>",
        });
    }
}
