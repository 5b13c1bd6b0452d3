//! Keeps LibreOffice from working out the fields of an RTF file anew. Whatever its settings say, it
//! loads the picture of an `INCLUDEPICTURE` field, and drops what an `IF` field shows.

use memchr::memmem;

const INSTRUCTION: &[u8] = br"\fldinst";
/// A field whose code has one of these in its first word brings in another file.
const FETCHING: [&str; 3] = ["INCLUDE", "IMPORT", "DDE"];
/// Word shows the stored results of these, and LibreOffice would put its own in their place.
const WORKED_OUT: [&str; 11] = [
    "CREATEDATE",
    "DATE",
    "FILENAME",
    "IF",
    "NOTEREF",
    "PRINTDATE",
    "REF",
    "SAVEDATE",
    "SEQ",
    "TEMPLATE",
    "TIME",
];
/// Stands before the code of such a field during the conversion, and is taken out afterwards.
pub(crate) const PAUSE: &str = "ONEDIFFPAUSE";
/// Fields may stand within each other without end, so only this much of each is looked at.
const LONGEST_OPENING: usize = 4096;

/// The file with each such field renamed, so that it shows its stored result.
pub(crate) fn with_stored_results(file: &[u8]) -> Vec<u8> {
    let mut disarmed = Vec::with_capacity(file.len());
    let mut copied = 0;
    for start in memmem::find_iter(file, INSTRUCTION) {
        let end = start + INSTRUCTION.len();
        let is_text =
            file[..start].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
        // A code may be cut into groups and spelled with escapes, so a field is harmless only if
        // its first word is plain letters that name no fetching field.
        let name = match first_word(&file[end..file.len().min(end + LONGEST_OPENING)]) {
            _ if is_text => continue,
            Some(word) if WORKED_OUT.contains(&&*word) => PAUSE,
            Some(word) if word != "LINK" && !FETCHING.iter().any(|own| word.contains(own)) => {
                continue;
            }
            _ => "STORED",
        };
        disarmed.extend(&file[copied..end]);
        disarmed.extend(format!(" {name} ").bytes());
        copied = end;
    }
    disarmed.extend(&file[copied..]);
    disarmed
}

/// In capitals; none if it has an escape.
fn first_word(mut code: &[u8]) -> Option<String> {
    let mut word = String::new();
    let mut depth = 0;
    loop {
        code = match code {
            [] | [b'\\', b'\'', ..] | [b'\\', b'u', b'-' | b'0'..=b'9', ..] => return None,
            [b'\\', b'a'..=b'z', ..] => after_control_word(&code[1..]),
            [b'\\', b'*', rest @ ..] | [b'\r' | b'\n', rest @ ..] => rest,
            [b'{', rest @ ..] => {
                depth += 1;
                rest
            }
            [b'}', rest @ ..] if depth > 0 => {
                depth -= 1;
                rest
            }
            [b' ', rest @ ..] if word.is_empty() => rest,
            [letter, rest @ ..] if letter.is_ascii_alphabetic() => {
                word.push(letter.to_ascii_uppercase().into());
                rest
            }
            _ => return Some(word),
        };
    }
}

/// A control word is letters, perhaps a number, and perhaps one space.
fn after_control_word(code: &[u8]) -> &[u8] {
    let letters = code.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    let digits = code[letters..].iter().take_while(|byte| matches!(byte, b'-' | b'0'..=b'9'));
    let rest = &code[letters + digits.count()..];
    rest.strip_prefix(b" ").unwrap_or(rest)
}

#[cfg(test)]
mod tests {
    use super::with_stored_results;

    #[test]
    fn only_fields_that_fetch_or_are_worked_out_are_renamed() {
        for (code, is_renamed) in [
            (r#" INCLUDEPICTURE "a.png""#, true),
            (r#" {\rtlch\af0 includ}{\b ePicture "a.png"}"#, true),
            (r#" \'49NCLUDEPICTURE "a.png""#, true),
            (r#" LINK Excel.Sheet "a.xls""#, true),
            (r#" {\ul HYPERLINK "https://example.com/import"}"#, false),
            (r" {REF} clause \\h", true),
            (" PAGE", false),
            (" =SUM(ABOVE)", false),
        ] {
            let file = format!(r"{{\field{{\*\fldinst{code}}}{{\fldrslt 1}}}}");
            assert_eq!(
                with_stored_results(file.as_bytes()) != file.as_bytes(),
                is_renamed,
                "{code}"
            );
        }
        let words = br"Type \\fldinst IMPORT here";
        assert_eq!(with_stored_results(words), words);
    }
}
