//! Files within the limits that repeat one thing so often that work for each pair would never end.

use std::io::{Cursor, Write};

use crate::Desk;
use crate::hostile::docx;

const COUNT: usize = 150_000;

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

/// Each gives the old version for 0, and the new one for 1.
const TEXTS: [fn(usize) -> String; 8] = [
    |version| [",", ";"][version].repeat(COUNT),
    |version| ["(", ")"][version].repeat(COUNT),
    |version| format!("a{}b{version}", "\u{200B}".repeat(COUNT)),
    |version| ["\u{202E} ", "\u{202E},"][version].repeat(COUNT),
    |version| ["111 ", "111 112 "][version].repeat(COUNT / 10),
    |version| {
        let name = ["Term", "Name"][version];
        numbered(COUNT / 10, |n| format!("\"Big {name}{n}\" means the Big Term{} item.\n\n", n / 2))
    },
    |version| {
        let line = |n| [format!("\"Term{n}\" means an item.\n\n"), format!("We use Term{n}.\n\n")];
        numbered(COUNT / 10, |n| line(n)[version].clone())
    },
    |version| numbered(COUNT / 10, |n| format!("Pay ${} today. ", n + version)),
];

const BODIES: [fn(usize) -> String; 3] = [
    |version| {
        let border = ["</w:t></w:r></w:p><w:p><w:r><w:t>", " "][version];
        let sentences = numbered(COUNT / 4, |n| format!("Lot {n} is sold as seen.{border}"));
        format!("<w:p><w:r><w:t>{sentences}</w:t></w:r></w:p>")
    },
    |version| {
        let cell = |n| format!("<w:tc><w:p><w:r><w:t>c{}</w:t></w:r></w:p></w:tc>", n << version);
        format!("<w:tbl><w:tr>{}</w:tr></w:tbl>", numbered(COUNT / 5, cell))
    },
    |version| {
        let joined = r#"<w:pPr><w:rPr><w:del w:id="1" w:author="A"/></w:rPr></w:pPr>"#;
        numbered(COUNT, |n| format!("<w:p>{joined}<w:r><w:t>t{} </w:t></w:r></w:p>", n + version))
    },
];

#[cfg(unix)]
#[test]
#[ignore = "needs sh, to cap the time"]
fn each_is_compared_within_a_gigabyte_and_a_minute() {
    let texts = TEXTS.map(|text| ("txt", [0, 1].map(|version| text(version).into_bytes())));
    let bodies = BODIES.map(|body| ("docx", [0, 1].map(|version| docx(&body(version)))));
    for (case, (kind, [old, new])) in texts.into_iter().chain(bodies).enumerate() {
        let desk = Desk::new();
        desk.write(&format!("a.{kind}"), old);
        desk.write(&format!("b.{kind}"), new);
        // The command itself gives up at a gigabyte.
        let ran = desk.script(&format!(
            "ulimit -t 60; \"$ONEDIFF\" compare a.{kind} b.{kind} -o c.html --jobs 2"
        ));
        assert_eq!(ran.code, 0, "case {case}: {}", ran.err);
    }
}

/// A Word file in which each section has a header of its own.
fn with_headers(count: usize, version: usize) -> Vec<u8> {
    let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let main = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
    let root = |name: &str, inner: &str| {
        format!(r#"<w:{name} xmlns:w="{main}" xmlns:r="{kinds}">{inner}</w:{name}>"#)
    };
    let link = |id: &str, kind: &str, target: &str| {
        format!(r#"<Relationship Id="{id}" Type="{kinds}/{kind}" Target="{target}.xml"/>"#)
    };
    let package = "http://schemas.openxmlformats.org/package/2006";
    let links =
        |all| format!(r#"<Relationships xmlns="{package}/relationships">{all}</Relationships>"#);
    let mut file = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, xml: String| {
        let stored = zip::write::SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Stored);
        file.start_file(name, stored).unwrap();
        file.write_all(xml.as_bytes()).unwrap();
    };
    let sections = numbered(count, |n| {
        let header = format!(r#"<w:headerReference w:type="default" r:id="h{n}"/>"#);
        let section = format!("<w:pPr><w:sectPr>{header}</w:sectPr></w:pPr>");
        format!("<w:p>{section}<w:r><w:t>Lot {n} is sold.</w:t></w:r></w:p>")
    });
    add("[Content_Types].xml", format!(r#"<Types xmlns="{package}/content-types"></Types>"#));
    add("_rels/.rels", links(link("d", "officeDocument", "word/document")));
    add("word/document.xml", root("document", &format!("<w:body>{sections}</w:body>")));
    let headers = numbered(count, |n| link(&format!("h{n}"), "header", &format!("h{n}")));
    add("word/_rels/document.xml.rels", links(headers));
    for n in 0..count {
        let words = format!("<w:p><w:r><w:t>Lot {n}, draft {version}</w:t></w:r></w:p>");
        add(&format!("word/h{n}.xml"), root("hdr", &words));
    }
    file.finish().unwrap().into_inner()
}

#[cfg(unix)]
#[test]
#[ignore = "needs sh, to cap the time"]
fn thousands_of_headers_become_a_word_redline() {
    let desk = Desk::new();
    desk.write("a.docx", with_headers(15_000, 0));
    desk.write("b.docx", with_headers(15_000, 1));
    let ran = desk.script("ulimit -t 30; \"$ONEDIFF\" compare a.docx b.docx -o c.docx --jobs 2");
    assert_eq!(ran.code, 0, "{}", ran.err);
}

#[test]
fn a_paragraph_with_too_many_edits_is_one_change_and_says_so() {
    let [old, new] = ["red", "blue"].map(|word| format!("{word} stone, ").repeat(40_000));
    let redline =
        onediff::compare_bytes(old.as_bytes(), new.as_bytes(), &Default::default()).unwrap();
    assert!(redline.verification().passed);
    assert_eq!(redline.changes().len(), 1);
    let kinds: Vec<_> = redline.warnings().iter().map(|warning| warning.kind()).collect();
    assert_eq!(kinds, [Some(onediff::WarningKind::Budget)]);
}
