//! Web pages that a Word file embeds (`w:altChunk`).

use onediff_docx::RedlineOptions;
use onediff_model::{Pair, Side};

use crate::inspect::Opened;
use crate::markup::zip;
use crate::sight::{CLAUSE, assert_substantive, compared, text_of, with_chunk};
use crate::{exact_redline, redline_with, resolve};

/// With its part said to be of this kind.
fn with_stated_chunk(content: &[u8], kind: &str) -> Vec<u8> {
    let mut parts = Opened::new(&with_chunk("part.bin", "", CLAUSE)).files;
    let types = String::from_utf8(parts["[Content_Types].xml"].clone()).unwrap();
    let entry = format!(r#"<Override PartName="/word/part.bin" ContentType="{kind}"/></Types>"#);
    parts.insert("[Content_Types].xml".into(), types.replace("</Types>", &entry).into());
    parts.insert("word/part.bin".into(), content.to_vec());
    zip(&parts)
}

#[test]
fn an_embedded_page_is_read_and_its_changes_are_tracked() {
    let page = |days: &str| {
        format!(
            "<html><body><ol><li>Pay in {days}&nbsp;days<li>Pack</ol><p style='display:none'>No</p>\
             <table><tr><td>Fee<td></table></body></html>"
        )
    };
    let old = with_chunk("page.html", &page("30"), CLAUSE);
    assert_eq!(text_of(&old), format!("1.\tPay in 30\u{A0}days¶2.\tPack¶Fee¶¶{CLAUSE}¶\u{FFFC}"));
    let new = with_chunk("page.html", &page("45"), CLAUSE);
    let (redline, _) = redline_with(Pair::new(&old, &new), &RedlineOptions::default());
    assert!(text_of(&resolve(&redline, Side::Old)).contains("Pay in 30"));
    assert!(Opened::new(&redline).all("w:altChunk").is_empty());
}

#[test]
fn the_blocks_of_an_embedded_page_do_not_run_into_each_other() {
    for tag in ["div", "header", "footer", "nav", "aside", "figure", "main", "form", "details"] {
        let page = format!("<html><{tag}>One</{tag}><{tag}>Two</{tag}></html>");
        let text = text_of(&with_chunk("page.html", &page, CLAUSE));
        assert!(text.starts_with("One¶Two¶"), "{tag}: {text}");
    }
}

#[test]
fn an_embedded_page_without_changes_stays_in_the_redline_as_it_was() {
    let [old, new] =
        ["Old words.", "New words."].map(|after| with_chunk("page.html", "<html><p>Pack", after));
    assert_eq!(exact_redline(&old, &new).all("w:altChunk").len(), 1);
}

#[test]
fn the_words_that_an_embedded_page_hides_are_not_quoted_and_their_change_shows() {
    for (sheet, attributes) in [
        (".aside { display: none }", "class=aside"),
        ("body > p#own { display: none }", "id=own"),
        (".aside { mso-hide: all }", "class=aside"),
        ("", "hidden"),
        ("", "style='color: #FFF'"),
        ("", "style='font-size: 1pt'"),
        ("", "style='opacity: 0'"),
    ] {
        let [old, new] = ["Concede", "Refuse"].map(|word| {
            let page = format!("<html><style>{sheet}</style><p>Pack<p {attributes}>{word}");
            with_chunk("page.html", &page, CLAUSE)
        });
        assert!(!text_of(&old).contains("Concede"), "{attributes}");
        assert_substantive(&old, &new);

        let mut options = RedlineOptions::default();
        options.clean = true;
        let (redline, _) = redline_with(Pair::new(&old, &new), &options);
        for part in Opened::new(&redline).files.values() {
            let part = String::from_utf8_lossy(part);
            assert!(!part.contains("Concede") && !part.contains("Refuse"), "{attributes}");
        }
    }
}

#[test]
fn an_embedded_page_reads_alike_however_it_is_spelled_or_wrapped() {
    let archive = |encoding: &str, page: &str| {
        format!(
            "MIME-Version: 1.0\nContent-Type: multipart/related;\n type=\"text/html\";\n \
             boundary=\"--=part\"\n\n\n----=part\nContent-Type: text/html; charset=\"utf-8\"\n\
             Content-Transfer-Encoding: {encoding}\n\n{page}\n\n----=part--\n"
        )
        .into_bytes()
    };
    let plain = with_stated_chunk("<p>Café €5".as_bytes(), "text/html");
    assert_eq!(text_of(&plain), format!("Café €5¶{CLAUSE}"));
    for (content, kind) in [
        (b"<p>Caf&eacute; &euro;5".to_vec(), "text/html"),
        (b"<p>Caf\xE9 \x805".to_vec(), "text/html"),
        (b"<meta charset=iso-8859-15><p>Caf\xE9 \xA45".to_vec(), "application/xhtml+xml"),
        (archive("quoted-printable", "<p>Caf=C3=A9 =\n€5"), "message/rfc822"),
        (archive("quoted-printable", "<p>Café €5<!-- a == b -->"), "message/rfc822"),
        (archive("base64", "PHA+Q2Fmw6kg4oKsNQ=="), "message/rfc822"),
        ("\u{FEFF}Café €5".into(), "text/plain; charset=utf-8"),
    ] {
        let comparison = compared(&plain, &with_stated_chunk(&content, kind));
        let is_same = comparison.changes().is_empty() && comparison.verification().complete;
        assert!(is_same, "{}", String::from_utf8_lossy(&content));
    }
}

#[test]
fn an_embedded_page_differs_wherever_word_may_show_it_otherwise() {
    let inner = "<td><table><tr><td>Note</table></table>";
    for [old, new] in [
        [format!("<table><tr><td>Pay<td>{inner}"), format!("<table><tr><td><td>Pay{inner}")],
        ["Pay <u hidden>not</u> now or later", "Pay now or <u hidden>not</u> later"]
            .map(From::from),
        ["<td colspan=2>Tax<td>pays", "<td>Tax<td colspan=2>pays"]
            .map(|row| format!("<table><tr><td>Task<td>Buyer<td>Seller<tr>{row}")),
        ["<a href=t>Pay</a> now", "Pay <a href=t>now</a>"].map(From::from),
        ["Pay <img src=a> now or later", "Pay now or <img src=a> later"].map(From::from),
        ["30", "60"].map(|days| format!("Pay<!--[if mso]>in {days} days<![endif]-->")),
        ["30", "60"].map(|days| format!("Pay<div style='mso-element:comment'>{days}</div>")),
    ] {
        let [old, new] = [old, new].map(|page| with_stated_chunk(page.as_bytes(), "text/html"));
        assert_substantive(&old, &new);
    }
}

#[test]
fn a_redline_has_the_tables_of_an_embedded_page_and_no_sign_for_its_pictures() {
    let [old, new] = ["30", "60"].map(|days| {
        let page =
            format!("<img src=a><table><tr><td><table><tr><td>Pay in {days}</table></table>");
        with_stated_chunk(page.as_bytes(), "text/html")
    });
    let (redline, _) = redline_with(Pair::new(&old, &new), &RedlineOptions::default());
    assert_eq!(Opened::new(&redline).all("w:tbl").len(), 2);
    assert_eq!(text_of(&redline), format!("Pay in 60¶¶{CLAUSE}"));
}
