//! The input is two bodies, then the styles, numbering and footnotes of both, as XML.
#![no_main]

use std::io::{Cursor, Write};

use onediff::Form;

const SCHEMAS: &str = "http://schemas.openxmlformats.org";

fn package(parts: [&[u8]; 4]) -> zip::result::ZipResult<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, content: &[u8]| -> zip::result::ZipResult<()> {
        zip.start_file(
            name,
            zip::write::SimpleFileOptions::default()
                .compression_method(zip::CompressionMethod::Stored),
        )?;
        Ok(zip.write_all(content)?)
    };
    let link = |kind: &str, target: &str| {
        format!(
            r#"<Relationship Id="{kind}" Type="{SCHEMAS}/officeDocument/2006/relationships/{kind}" Target="{target}.xml"/>"#
        )
    };
    let links = |links: String| {
        format!(
            r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{links}</Relationships>"#
        )
    };
    let main = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml";
    let types = format!(
        r#"<Types xmlns="{SCHEMAS}/package/2006/content-types"><Override PartName="/word/document.xml" ContentType="{main}"/></Types>"#
    );
    let names = ["document", "styles", "numbering", "footnotes"];
    add("[Content_Types].xml", types.as_bytes())?;
    add("_rels/.rels", links(link("officeDocument", "word/document")).as_bytes())?;
    add(
        "word/_rels/document.xml.rels",
        links(names[1..].iter().map(|name| link(name, name)).collect()).as_bytes(),
    )?;
    for (name, content) in names.into_iter().zip(parts) {
        let (open, close) = if name == "document" { ("<w:body>", "</w:body>") } else { ("", "") };
        let open = format!(r#"<w:{name} xmlns:w="{SCHEMAS}/wordprocessingml/2006/main">{open}"#);
        add(
            &format!("word/{name}.xml"),
            &[open.as_bytes(), content, format!("{close}</w:{name}>").as_bytes()].concat(),
        )?;
    }
    Ok(zip.finish()?.into_inner())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [old, new, styles, numbering, notes] = onediff_fuzz::parts(input);
    let [old, new] = [old, new]
        .map(|body| package([body, styles, numbering, notes]).expect("memory takes any bytes"));
    onediff_fuzz::compare(&old, &new, &[Form::Docx]);
});
