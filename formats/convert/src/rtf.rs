//! Disarms the fields of an RTF file that name another file. LibreOffice loads the picture of an
//! `INCLUDEPICTURE` field whatever its settings say.

use memchr::memmem;

const INSTRUCTION: &[u8] = br"\fldinst";
/// A field whose code has one of these in its first word brings in another file.
const FETCHING: [&str; 3] = ["INCLUDE", "IMPORT", "DDE"];
/// Fields may stand within each other without end, so only this much of each is looked at.
const LONGEST_OPENING: usize = 4096;

/// The file with each such field renamed, so that it shows its stored result.
pub(crate) fn without_fetching_fields(file: &[u8]) -> Vec<u8> {
    let mut disarmed = Vec::with_capacity(file.len());
    let mut copied = 0;
    for start in memmem::find_iter(file, INSTRUCTION) {
        let end = start + INSTRUCTION.len();
        let is_text =
            file[..start].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
        if !is_text && may_fetch(&file[end..file.len().min(end + LONGEST_OPENING)]) {
            disarmed.extend(&file[copied..end]);
            disarmed.extend(b" STORED ");
            copied = end;
        }
    }
    disarmed.extend(&file[copied..]);
    disarmed
}

/// A code may be cut into groups and spelled with escapes, so a field is harmless only if its first
/// word is plain letters that name no fetching field.
fn may_fetch(mut code: &[u8]) -> bool {
    let mut word = String::new();
    let mut depth = 0;
    loop {
        code = match code {
            [] | [b'\\', b'\'', ..] | [b'\\', b'u', b'-' | b'0'..=b'9', ..] => return true,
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
            _ => return word == "LINK" || FETCHING.iter().any(|name| word.contains(name)),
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
    use super::without_fetching_fields;

    #[test]
    fn only_fields_that_name_another_file_are_renamed() {
        for (code, fetches) in [
            (r#" INCLUDEPICTURE "a.png""#, true),
            (r#" {\rtlch\af0 includ}{\b ePicture "a.png"}"#, true),
            (r#" \'49NCLUDEPICTURE "a.png""#, true),
            (r#" LINK Excel.Sheet "a.xls""#, true),
            (r#" {\ul HYPERLINK "https://example.com/import"}"#, false),
            (" PAGE", false),
            (" =SUM(ABOVE)", false),
        ] {
            let file = format!(r"{{\field{{\*\fldinst{code}}}{{\fldrslt 1}}}}");
            assert_eq!(
                without_fetching_fields(file.as_bytes()) != file.as_bytes(),
                fetches,
                "{code}"
            );
        }
        let words = br"Type \\fldinst IMPORT here";
        assert_eq!(without_fetching_fields(words), words);
    }
}
