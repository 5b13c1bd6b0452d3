//! The parts of an e-mail, and what mail programs do to its text.

use onediff::{Input, Options, compare_bytes};

use crate::web::{changes, mail};
use crate::word::{Docx, paragraph};

fn word_file(words: &str) -> Vec<u8> {
    Docx::default().body(&paragraph(words))
}

fn message(headers: &str, body: &[u8]) -> Vec<u8> {
    [format!("MIME-Version: 1.0\n{headers}\n\n").as_bytes(), body].concat()
}

#[test]
fn two_bodies_are_compared_with_the_files_that_come_with_them() {
    let sent = |words: &str| mail("See attached.", &[("terms.txt", words.into())]);
    let found = changes(&sent("Pay 10"), &sent("Pay 20"));
    assert!(found.len() == 1 && found[0].contains("terms.txt"), "{found:?}");
    assert_eq!(changes(&sent("Pay 10"), &mail("See attached.", &[])).len(), 1);
    assert_eq!(changes(b"See attached.", &sent("Pay 10")), [""; 0]);
    let options = Options::default().attachment("body");
    assert!(
        compare_bytes(&sent("Pay 10"), &sent("Pay 20"), &options).unwrap().changes().is_empty()
    );
}

#[test]
fn an_attached_document_is_found_by_its_content_and_in_a_forwarded_message() {
    let unnamed = mail("See 1.", &[("Agreement", word_file("Pay now."))]);
    let forwarding = message(
        "Content-Type: multipart/mixed; boundary=out",
        &[
            b"--out\n\nSee below.\n--out\nContent-Type: message/rfc822\n\n",
            &unnamed[..],
            b"\n--out--\n",
        ]
        .concat(),
    );
    let with_id = String::from_utf8(unnamed.clone()).unwrap().replace("text/plain", "text/html");
    let with_id = with_id.replace("Content-Disposition", "Content-ID: <1>\r\nContent-Disposition");
    for sent in [unnamed, forwarding, with_id.into_bytes()] {
        assert_eq!(changes(&word_file("Pay later."), &sent), ["later→now"]);
    }
}

#[test]
fn a_sign_before_a_figure_is_a_quotation_mark_only_among_quoted_lines() {
    for (sent, meant) in [
        ("Discount:\n\n> 500 units: 5%", "Discount:\n\n> 500 units: 5%"),
        (">Pay within\n>30 days.", "Pay within 30 days."),
        (">1. Fees are due.\n>\n>2. Notice is given.", "1. Fees are due.\n\n2. Notice is given."),
    ] {
        assert_eq!(changes(meant.as_bytes(), &mail(sent, &[])), [""; 0]);
    }
}

#[test]
fn a_soft_wrap_within_a_word_is_undone() {
    let kind = "Content-Type: text/plain; format=flowed; delsp=yes";
    let sent = message(kind, b"> It is refund \n> able in  \n> full.\n");
    assert_eq!(changes(b"It is refundable in full.", &sent), [""; 0]);
}

#[test]
fn a_body_that_cannot_be_read_is_refused_with_its_cause() {
    let read = |headers, body| Input::from_bytes("a", message(headers, body), &Options::default());
    let utf8 = "Content-Type: text/plain; charset=utf-8";
    for (headers, body, cause) in [
        (utf8, &b"Pay \xA310"[..], "encoding"),
        (utf8, b"\n", "no words"),
        ("Content-Type: application/pkcs7-mime", b"AAAA", "encrypted"),
    ] {
        assert!(read(headers, body).unwrap_err().to_string().contains(cause), "{cause}");
    }
    assert!(read(utf8, "Pay \u{FFFD}10".as_bytes()).is_ok());
}

#[test]
fn a_page_that_was_saved_as_one_file_has_its_style_sheets() {
    let parts = b"--x\nContent-Type: text/html\n\n<p>A fee.<p class=off>Void\n--x\nContent-Type: text/css\n\n.off{display:none}\n--x--\n";
    let saved = message("Content-Type: multipart/related; boundary=x", parts);
    assert_eq!(changes(b"<html><p>A fee.<p hidden>Void", &saved), [""; 0]);
}

#[test]
fn a_plain_text_that_differs_beside_the_same_page_is_a_change() {
    let sent = |plain: &str, page: &str| {
        let parts = format!("--b\n\n{plain}\n--b\nContent-Type: text/html\n\n<p>{page}\n--b--\n");
        message("Content-Type: multipart/alternative; boundary=b", parts.as_bytes())
    };
    let old = sent("Pay 10", "Pay 10");
    assert_eq!(changes(&old, &sent("Pay 20", "Pay 10")).len(), 1);
    assert_eq!(changes(&old, &sent("Pay 20", "Pay 20")), ["10→20"]);
    assert_eq!(changes(&old, &sent("Pay\n10", "Pay 10")), [""; 0]);
}
