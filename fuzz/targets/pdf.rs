//! The input is two content streams, each of which fills two pages, then a form and a ToUnicode map
//! that both use.
#![no_main]

use onediff::Form;

fn file(streams: [&[u8]; 3]) -> Vec<u8> {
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

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [old, new, form, map] = onediff_fuzz::parts(input);
    onediff_fuzz::compare(&file([old, form, map]), &file([new, form, map]), &[Form::Pdf]);
});
