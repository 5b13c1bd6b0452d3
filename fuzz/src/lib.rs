//! What the targets share. Under libFuzzer a panic aborts, even where the crate would have caught
//! it.

use onediff::{Error, ErrorKind, Form, Limits, Options, Redline};

/// A form that calls itself twice uses up any limit. The usual one would be taken for a hang.
const OPERATIONS: usize = 100_000;

/// The parts of an input between bytes `0xFF`, which no UTF-8 text holds. Missing ones are empty.
pub fn parts<const N: usize>(input: &[u8]) -> [&[u8]; N] {
    let mut parts = input.splitn(N, |&byte| byte == 0xFF);
    std::array::from_fn(|_| parts.next().unwrap_or_default())
}

/// The result, unless it is a proper refusal. Any other error is a fault.
pub fn unless_refused<T>(result: Result<T, Error>) -> Option<T> {
    let is_fault =
        |error: &Error| matches!(error.kind(), ErrorKind::Internal | ErrorKind::Unverified);
    result.inspect_err(|error| assert!(!is_fault(error), "{error}")).ok()
}

/// Any two files are refused, or else verify at once, give each of `forms`, and are stored and read
/// back.
pub fn compare(old: &[u8], new: &[u8], forms: &[Form]) {
    let options = Options::default().limits(Limits::default().operations_per_page(OPERATIONS));
    let Some(redline) = unless_refused(onediff::compare_bytes(old, new, &options)) else { return };
    assert_eq!(redline.verification().fallback, 0, "{:?}", redline.warnings());
    for &form in forms {
        unless_refused(redline.render(form, &Default::default()));
    }
    Redline::from_json(&redline.to_json(), &Default::default())
        .expect("our own change list is read back");
}

/// A PDF of two pages, from their one content stream, a form and a ToUnicode map.
pub fn pdf_file(streams: [&[u8]; 3]) -> Vec<u8> {
    let page = "<</Type/Page/Parent 2 0 R/Contents 7 0 R>>";
    let plain = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R 4 0 R]/Count 2/MediaBox[0 0 595 842]/Resources<</Font<</F 5 0 R/G 6 0 R>>/XObject<</X 8 0 R>>>>>>",
        page,
        page,
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Times-Bold/ToUnicode 9 0 R>>",
    ];
    let stream = |(entries, content): (&str, &[u8])| {
        [
            format!("<<{entries}/Length {}>>stream\n", content.len()).as_bytes(),
            content,
            b"\nendstream",
        ]
        .concat()
    };
    let streams = ["", "/Subtype/Form/BBox[0 0 595 842]", ""].into_iter().zip(streams).map(stream);
    let (mut bytes, mut table) =
        (b"%PDF-1.7\n".to_vec(), "xref\n0 10\n0000000000 65535 f \n".to_owned());
    for (number, object) in (1..).zip(plain.into_iter().map(Vec::from).chain(streams)) {
        table += &format!("{:010} 00000 n \n", bytes.len());
        bytes.extend([format!("{number} 0 obj\n").as_bytes(), &object, b"\nendobj\n"].concat());
    }
    let end =
        format!("{table}trailer\n<</Size 10/Root 1 0 R>>\nstartxref\n{}\n%%EOF\n", bytes.len());
    [bytes, end.into_bytes()].concat()
}
