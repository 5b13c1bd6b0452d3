//! The exact outputs for small pairs. `INSTA_UPDATE=always cargo test` rewrites them; review the
//! difference.

use std::io::{Cursor, Read};

use crate::word::{Docx, block, paragraphs, run, styled, table};
use crate::{Desk, pdf};

const OLD: [&str; 7] = [
    "1. “Goods” means the instruments that an order lists.",
    "2. The Supplier shall deliver the Goods by 1 March 2027.",
    "3. The Customer shall pay $1,250.50 within thirty (30) days.",
    "4. Late payment under Section 3 bears interest at 4% a year.",
    "5. Nothing in Section 4 limits the Supplier's title to the Goods.",
    "Notices are given in writing to the registered office of the other party.",
    "This agreement is governed by the law of England and Wales.",
];
const NEW: [&str; 8] = [
    "1. “Products” means the instruments that an order lists.",
    "2. The Supplier may deliver the Products by 1 April 2027.",
    "3. Risk passes when the lorry is unloaded.",
    "4. The Customer shall pay $1,520.25 within sixty (90) days.",
    "5. Late payment under Section 3 bears interest at 4.5% a year.",
    "6. Nothing in Section 5 limits the Supplier’s title to the Goods.",
    "This agreement is governed by the law of England and Wales.",
    "Notices are given in writing to the registered office of the other party.",
];

fn word_file(clauses: &[&str], look: &str, address: &str, rows: &[&[&str]]) -> Vec<u8> {
    let mut file = Docx::default();
    let link = file.link(address, &run("the price list"));
    let last = block("", &(styled(look, "See ") + &link));
    file.body(&[paragraphs(clauses), table(rows), last].concat())
}

fn desk() -> Desk {
    let desk = Desk(tempfile::tempdir().unwrap());
    desk.write(
        "old.docx",
        word_file(&OLD, "", "https://example.com/2026", &[&["Hosting", "monthly"]]),
    );
    let rows: [&[&str]; 2] = [&["Hosting", "yearly"], &["Support", "weekly"]];
    desk.write("new.docx", word_file(&NEW, "<w:b/>", "https://example.com/2027", &rows));
    let design = pdf::Design { measure: 40, rows: 12, footer: "Page #", ..Default::default() };
    for (name, clauses) in [("old.pdf", &OLD[..]), ("new.pdf", &NEW)] {
        let ascii = clauses.iter().map(|own| own.replace(['“', '”'], "\"").replace('’', "'"));
        desk.write(name, design.pdf(&ascii.collect::<Vec<_>>()));
    }
    desk.write("sales.txt", OLD.join("\n\n").replace("thirty (30)", "ten (10)"));
    desk
}

/// An output with a line break after each `separator`, and without the inputs' digests, which
/// follow the compressor.
fn output(desk: &Desk, command: &str, form: &str, separator: &str) -> String {
    desk.ok(&format!("{command} --out out.{form}"));
    let mut text = String::new();
    if form == "docx" {
        let mut archive = zip::ZipArchive::new(Cursor::new(desk.read("out.docx"))).unwrap();
        archive.by_name("word/document.xml").unwrap().read_to_string(&mut text).unwrap();
    } else {
        text = desk.text(&format!("out.{form}"));
    }
    let is_digest = |word: &&str| word.len() == 64;
    let digests: Vec<&str> =
        text.split(|c: char| !c.is_ascii_hexdigit()).filter(is_digest).collect();
    let text = digests.iter().fold(text.clone(), |text, digest| text.replace(digest, "SHA-256"));
    text.replace(separator, &format!("{separator}\n"))
}

/// A web page without its style sheet and script.
fn content(page: &str) -> &str {
    let body = page.split_once("</style>").unwrap().1;
    body.split_once("<script").map_or(body, |(content, _)| content)
}

#[test]
fn word_against_word() {
    let (desk, command) = (desk(), "compare old.docx new.docx");
    insta::assert_snapshot!("word_terminal", desk.ok(command));
    insta::assert_snapshot!("word_strict_terminal", desk.ok(&format!("{command} --preset strict")));
    insta::assert_snapshot!("word_list", output(&desk, command, "json", "},"));
    insta::assert_snapshot!("word_revisions", output(&desk, command, "docx", "</w:p>"));
    insta::assert_snapshot!("word_page", content(&output(&desk, command, "html", "</p>")));
    insta::assert_snapshot!("word_markdown", output(&desk, command, "md", "\0"));
}

#[test]
fn pdf_against_pdf_and_word() {
    let desk = desk();
    insta::assert_snapshot!("pdf_list", output(&desk, "compare old.pdf new.pdf", "json", "},"));
    insta::assert_snapshot!("mixed_terminal", desk.ok("compare old.docx new.pdf"));
    insta::assert_snapshot!(
        "mixed_revisions",
        output(&desk, "compare old.docx new.pdf", "docx", "</w:p>")
    );
}

#[test]
fn several_versions() {
    let desk = desk();
    for name in ["combine", "chain"] {
        let command = format!("{name} old.docx sales.txt new.docx");
        insta::assert_snapshot!(
            format!("{name}_revisions"),
            output(&desk, &command, "docx", "</w:p>")
        );
        insta::assert_snapshot!(
            format!("{name}_page"),
            content(&output(&desk, &command, "html", "</p>"))
        );
    }
}
