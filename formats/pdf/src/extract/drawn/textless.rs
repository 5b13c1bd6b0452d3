//! Takes the text out of a content stream, so that an interpreter loads no fonts for it.

use hayro_syntax::content::UntypedIter;

/// The operators that choose a font, or place and show glyphs (ISO 32000-1, 9.3 and 9.4).
const TEXT_OPERATORS: [&[u8]; 9] = [b"Tf", b"Tj", b"TJ", b"'", b"\"", b"Td", b"TD", b"Tm", b"T*"];

pub(super) fn without_text(content: &[u8]) -> Vec<u8> {
    let mut kept = Vec::new();
    let mut copied = 0;
    // Where the operands of the next operator begin, if that is known.
    let mut start = Some(0);
    let mut instructions = UntypedIter::new(content);
    while let Some(instruction) = instructions.next() {
        let operator = &**instruction.operator;
        let end = operator.last().and_then(|last| content.element_offset(last)).map(|at| at + 1);
        if let Some((start, end)) = start.zip(end).filter(|_| TEXT_OPERATORS.contains(&operator)) {
            kept.extend_from_slice(&content[copied..start]);
            kept.push(b' ');
            copied = end;
        }
        // An inline image follows its operator.
        start = end.filter(|_| operator != b"BI");
    }
    kept.extend_from_slice(&content[copied..]);
    kept
}

#[cfg(test)]
mod tests {
    use super::without_text;

    #[test]
    fn only_the_text_goes() {
        for (content, rest) in [
            ("BT/F 9 Tf 1 0 0 rg(a Tj)Tj[(b)3]TJ ET 0 0 5 5 re f", "BT 1 0 0 rg ET 0 0 5 5 re f"),
            ("q 2 0 Td(a)' Q", "q Q"),
            (
                "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI /F 9 Tf (a) Tj",
                "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI /F 9 Tf",
            ),
        ] {
            let kept = String::from_utf8(without_text(content.as_bytes())).unwrap();
            assert_eq!(kept.split_whitespace().collect::<Vec<_>>().join(" "), rest);
        }
    }
}
