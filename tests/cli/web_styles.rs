//! What the style sheets and the markup of a page show, and what they hide.

use onediff::{Input, Options};

use crate::Desk;
use crate::web::changes;

fn page(markup: &str) -> Vec<u8> {
    format!("<html><p>A fee.</p>{markup}").into_bytes()
}

fn is_shown(markup: &str) -> bool {
    let text = Input::from_bytes("page", page(markup), &Options::default()).unwrap().text();
    assert!(text.contains("Void"), "{markup}");
    text.split("---").next().unwrap().contains("Void")
}

#[test]
fn words_are_hidden_however_their_style_is_spelled() {
    for style in [
        "color:#fefefe",
        "color:rgba(0,0,0,0)",
        "color:red;background:#F00 none",
        "color:windowtext;background:black",
        "background:black",
        "--paper:#fff;color:var(--paper)",
        "font-size:1.0pt",
        "font:0/0 a",
        "opacity:0%",
        "display:NONE ! IMPORTANT",
        "visibility:collapse",
        "position:absolute;top:-999em",
        "width:1px;height:1px;overflow:hidden",
        "clip-path:inset(50%)",
    ] {
        assert!(!is_shown(&format!("<div style='{style}'>Void</div>")), "{style}");
    }
    for markup in [
        "<font color=FFFFFF>Void</font>",
        "<style>.a{color:red;p{display:none}}</style><div class=a><p>Void",
        "<style>@supports (display:grid){.a{display:none}}</style><p class=a>Void",
        "<footer><p style='color:white'>Void",
        "<p style='visibility:hidden'><input value=Void>",
        "<noscript><p>Void</p></noscript>",
        "<div style='mso-element:comment'><p>Void",
    ] {
        assert!(!is_shown(markup), "{markup}");
    }
}

#[test]
fn words_that_a_style_only_seems_to_hide_are_shown() {
    for markup in [
        "<p style='color:#fff;background-image:url(a.jpg)'>Void",
        "<p style='color:#fff;background:var(--dark)'>Void",
        "<p style='color:transparent;background:red;background-clip:text'>Void",
        "<link rel=stylesheet href=a.css><p style='background:black'>Void",
        "<link rel=stylesheet href=a.css><footer style='color:white'>Void",
        "<p style='opacity:0;animation:fade 1s forwards'>Void",
        "<p style='left:-9999px'>Void",
        "<style>html{font-size:100px}p{font-size:.14rem}</style><p>Void",
        "<p style='flex:1;width:0;overflow:hidden'>Void",
        "<p style='font:700 medium Arial'>Void",
        "<style>div p.a{display:block}.a{display:none}</style><div><p class=a>Void",
        "<style>.a{display:none}@media print{.a{display:block}}</style><p class=a>Void",
        r"<style>.a::after{content:'\a0 net; Void'}</style><p class=a>",
    ] {
        // A header or a footer is listed after the text.
        let redline = changes(&page(markup), &page(&markup.replace("Void", "Valid")));
        assert!(redline.concat().contains("Valid"), "{markup}: {redline:?}");
    }
}

#[test]
fn what_a_style_or_an_attribute_makes_a_reader_see_is_a_change() {
    for (markup, from, to) in [
        ("<style>b{font-weight:bold}</style><b>Void</b>", ":bold", ":normal"),
        ("<p>10<span style='vertical-align:super'>5</span>", "super", "baseline"),
        ("<p style='display:flex'><span>1</span><span>50</span>", "flex", "block"),
        ("<style>li::marker{content:'Net '}</style><li>Fee", "Net", "Gross"),
        ("<style>li::before{content:'Net ' counter(a)}</style><li>Fee", "Net", "Gross"),
        ("<img src=blank.gif data-src=ten.png>", "ten", "six"),
        ("<p style='visibility:hidden'><img src=seal.png>", "hidden", "visible"),
        ("<input type=CHECKBOX checked>", "checked", ""),
        ("<a href='#a'>See</a><h2 id=a>Cap</h2><h2><a name=b></a>No cap</h2>", "#a", "#b"),
    ] {
        assert!(!changes(&page(markup), &page(&markup.replace(from, to))).is_empty(), "{markup}");
    }
    for (old, new) in [
        ("<a href='#a1'>See</a><h2 id=a1>Cap</h2>", "<a href='#b2'>See</a><h2 id=b2>Cap</h2>"),
        ("<p>The <q>Fee</q>", "<p>The “Fee”"),
        ("<span style='display:block'>Fee 1</span>000 units", "<p>Fee 1<p>000 units"),
        (
            "<table><tfoot><tr><td>Sum<td>3<tbody><tr><td>Tun<td>1",
            "<table><tr><td>Tun<td>1<tr><td>Sum<td>3",
        ),
    ] {
        assert_eq!(changes(&page(old), &page(new)), [""; 0]);
    }
}

#[test]
fn xhtml_has_empty_elements_and_names_its_encoding_in_its_own_way() {
    let text = "<?xml version='1.0' encoding='ISO-8859-1'?><html><head><title/></head><body>\
        <p>A fee.</p><script src='a.js'/><span hidden=''/><p>Pay<br/>£10</p></body></html>";
    let bytes: Vec<u8> = text.chars().map(|c| c as u8).collect();
    assert_eq!(changes(&page("<p>Pay<br>£10"), &bytes), [""; 0]);
}

#[test]
fn a_placeholder_in_markdown_is_words_even_if_it_opens_like_a_tag() {
    let desk = Desk::new();
    for words in ["<address of Buyer>", "<a sum agreed>", "<Title>", "<style of goods>", "<table>"]
    {
        desk.write("a.md", format!("{words} is *due*.\n\nPay {words} <mark>now</mark>."));
        assert_eq!(desk.ok("read a.md").trim(), format!("{words} is due.\nPay {words} now."));
    }
}

#[test]
fn unusual_labels_and_the_case_that_a_style_gives_are_compared() {
    let list = |style: &str| page(&format!("<ol style='{style}'><li>Pay the fee.</ol>"));
    for (old, new) in [
        ("", "list-style-type:decimal-leading-zero"),
        ("", "list-style:lower-greek inside"),
        ("list-style-type:hebrew", "list-style-type:\"§ \""),
        ("", "text-transform:uppercase"),
        ("text-transform:lowercase", "text-transform:capitalize"),
        ("", "font-variant:small-caps"),
    ] {
        assert_eq!(changes(&list(old), &list(new)).len(), 1, "{new}");
    }
    assert_eq!(changes(&list(""), &list("list-style:inside;text-transform:none")), [""; 0]);
}

#[test]
fn a_page_may_be_named_as_an_old_word_file() {
    let input = Input::from_bytes("Terms.DOC", page("<p>Due."), &Options::default()).unwrap();
    assert!(input.text().starts_with("A fee.\nDue."));
}
