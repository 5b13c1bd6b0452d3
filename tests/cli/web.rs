//! Web pages, Markdown and e-mail as inputs.

use onediff::{Options, Side, Verdict, compare_bytes};

use crate::Desk;

const PAGE: &str = r#"<!doctype html><html><head><meta charset="utf-8"><title>Terms</title>
<style>.off { display: none } ol ol { list-style-type: lower-alpha }</style><script>var built = 1;</script></head>
<body><nav><a href="/">Home</a></nav><main><h1>Cellar terms</h1>
<ol><li><p>The Owner pays <b>£10</b> a cask,
   within 30 days.</p><ol><li>Casks are turned monthly.</li><li>The café is <a href="https://example.com/a">open</a>.</li></ol></li>
<li>Notice is given in writing.<span class="off">Never mind.</span></li></ol>
<table><tr><th>Size<th>Rent<tr><td>Cask<td>£10<tr><td>Tun<td>£40</table><img src="seal.png"></main></body></html>"#;

pub fn changes(old: &[u8], new: &[u8]) -> Vec<String> {
    let redline = compare_bytes(old, new, &Options::default()).unwrap();
    redline
        .changes()
        .iter()
        .map(|change| Side::BOTH.map(|side| change.text(side)).join("→"))
        .collect()
}

#[test]
fn a_page_has_its_headings_labels_and_tables_and_so_has_markdown() {
    let desk = Desk::new();
    desk.write("terms.html", PAGE);
    let text = desk.ok("read terms.html");
    let expected = "Cellar terms\n1. The Owner pays £10 a cask, within 30 days.\na. Casks are turned monthly.\nb. The café is open.\n\
        2. Notice is given in writing.\nSize\tRent\nCask\t£10\nTun\t£40\n";
    assert!(text.starts_with(expected), "{text}");

    desk.write("a.md", "# Terms\n\n1. The Owner pays **£10** a\n   cask.\n1. Notice is given.\n\n| Size | Rent |\n|--|--|\n| Tun | £40 |\n");
    desk.write("b.html", "<h1>Terms</h1><ol><li>The Owner pays <b>£10</b> a cask.<li>Notice is given.</ol><table><tr><th>Size<th>Rent<tr><td>Tun<td>£45</table>");
    let list = desk.ok("compare a.md b.html");
    assert!(list.contains("1 substantive change") && list.contains("Tun, Rent"), "{list}");
}

#[test]
fn whatever_a_reader_of_a_page_can_see_is_a_change() {
    for (from, to) in [
        ("30 days", "<s>30 days</s>"),
        ("<b>£10</b>", "<b class=off>£10</b>"),
        ("30 days", "3<sup>0</sup> days"),
        ("<li>Casks", "<li style='color:#fff'>Casks"),
        (".off {", ".on {"),
        (".off {", "p::after { content: 'or never' } .off {"),
        (".off {", "b { text-decoration: line-through } .off {"),
        ("<main><h1>Cellar terms</h1>\n<ol>", "<main><h1>Cellar terms</h1>\n<ol start=4>"),
        ("<td>Tun<td>£40", "<td>Tun<td><td>£40"),
        ("example.com/a", "example.com/b"),
        ("seal.png", "other.png"),
        ("30 days", "<bdo dir=rtl>30</bdo> days"),
        ("</main>", "<template shadowrootmode=open>Void</template></main>"),
        ("</main>", "<svg><text>Void</text></svg></main>"),
        ("</main>", "<input type=checkbox checked></main>"),
        ("Home", "Home. All fees double."),
    ] {
        assert!(PAGE.contains(from), "{from}");
        assert!(!changes(PAGE.as_bytes(), PAGE.replace(from, to).as_bytes()).is_empty(), "{to}");
    }
    let framed = PAGE.replace("</main>", "<iframe src=fees.html></iframe></main>");
    let redline = compare_bytes(
        framed.as_bytes(),
        framed.replace("built", "made").as_bytes(),
        &Options::default(),
    )
    .unwrap();
    assert_eq!(redline.verdict(), Verdict::Incomplete);
}

#[test]
fn words_are_hidden_only_where_no_screen_shows_them() {
    let desk = Desk::new();
    for (markup, is_shown) in [
        ("<div style='font-size:0'><p style='font:14px Arial'>Void</div>", true),
        ("<div style='visibility:hidden'><p style='visibility:visible'>Void</div>", true),
        ("<div style='color:white'><a href=x>Void</a></div>", true),
        ("<style>#a{display:block}p.x{display:none}</style><p id=a class=x>Void", true),
        ("<style>.x{display:none}@media screen{.x{display:block}}</style><p class=x>Void", true),
        ("<style>.x:after{content:attr(data-word)}</style><p class=x data-word=Void>", true),
        ("<p style='color:transparent'>Void", false),
        ("<p style='color:#000;background:black'>Void", false),
        ("<p style='max-height:0;overflow:hidden'>Void", false),
        ("<p style='position:absolute;left:-9999px'>Void", false),
        ("<style>.x{display:none!important}</style><p class=x style='display:block'>Void", false),
        ("<dialog>Void</dialog>", false),
        ("<style>@layer a{.x{display:none}}</style><p class=x>Void", false),
        ("<p style='clip:rect(0,0,0,0)'>Void", false),
        (
            "<style>.x{display:none}@media (min-width:9px){.x{display:flex}}</style><p class=x>Void",
            true,
        ),
        ("<select><option>Valid<option selected>Void</select>", true),
    ] {
        desk.write("page.html", format!("<p>A fee.</p>{markup}"));
        let text = desk.ok("read page.html");
        assert_eq!(
            text.split("---").next().unwrap().contains("Void"),
            is_shown,
            "{markup}: {text}"
        );
    }
    desk.write("blank.md", "Pay <Buyer> <b>now</b>.");
    assert_eq!(desk.ok("read blank.md").trim(), "Pay <Buyer> now.");
}

#[test]
fn the_notes_of_a_page_are_those_of_its_word_file() {
    use crate::word::{Docx, block, paragraph, run};
    let note = format!(r#"<w:footnote w:id="1">{}</w:footnote>"#, paragraph("Net of tax."));
    let cited = run("A fee.") + r#"<w:r><w:footnoteReference w:id="1"/></w:r>"#;
    let desk = Desk::new();
    desk.write("a.docx", Docx::default().with("footnotes", &note).body(&block("", &cited)));
    for (name, page) in [
        ("b.md", "A fee.[^a]\n\n[^a]: Net of tax."),
        (
            "b.html",
            "<p>A fee.<a href='#_ftn1' name=_ftnref1>[1]</a><div><div id=ftn1><p><a href='#_ftnref1' name=_ftn1>[1]</a> Net of tax.",
        ),
        (
            "b.html",
            "<p>A fee.<a class=sdfootnoteanc name=a href='#s'><sup>1</sup></a><div id=n><p><a name=s href='#a'>1</a>Net of tax.",
        ),
        (
            "b.xhtml",
            "<div>A fee.<span class=Footnote_20_anchor><a href='#ftn1' id=body_ftn1>1</a></span></div><p><span class=footnodeNumber><a id=ftn1 href='#body_ftn1'>1</a></span>Net of tax.",
        ),
    ] {
        desk.write(name, page);
        let ran = desk.run(&format!("compare a.docx {name} --exit-code"));
        assert_eq!(ran.code, 0, "{page}: {}", ran.out);
    }
}

#[test]
fn a_picture_in_an_email_compares_by_its_bytes() {
    let sent = |id: &str, pixels: &str| {
        format!(
            "MIME-Version: 1.0\nContent-Type: multipart/related; boundary=cut\n\n--cut\nContent-Type: text/html\n\n\
             <p>Our prices: <img src=\"cid:{id}\">\n--cut\nContent-Type: image/png\nContent-ID: <{id}>\n\n{pixels}\n--cut--\n"
        )
    };
    assert_eq!(changes(sent("a", "ten").as_bytes(), sent("b", "ten").as_bytes()).len(), 0);
    assert_eq!(changes(sent("a", "ten").as_bytes(), sent("a", "six").as_bytes()).len(), 1);
}

#[test]
fn a_page_reads_the_same_however_it_was_saved() {
    let legacy = PAGE.replace("utf-8", "windows-1252");
    let wide: Vec<u8> =
        "\u{FEFF}".encode_utf16().chain(PAGE.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for saved in [
        PAGE.replace('\n', "\r\n").into_bytes(),
        format!("\u{FEFF}<!-- saved from url -->\n{PAGE}").into_bytes(),
        PAGE.replace('£', "&pound;")
            .replace('é', "e\u{301}")
            .replace("built = 1", "built = 2")
            .into_bytes(),
        PAGE.replace("<li>", "\n  <LI>\n").replace("<main>", "<div><main>").into_bytes(),
        legacy.chars().map(|c| c as u8).collect(),
        wide,
    ] {
        assert_eq!(changes(PAGE.as_bytes(), &saved), [""; 0]);
    }
}

#[test]
fn hidden_words_of_a_page_are_in_no_output_and_a_deep_page_is_refused() {
    let desk = Desk::new();
    desk.write("a.html", PAGE);
    desk.write("b.html", PAGE.replace("Never mind", "Zqsecret").replace("30 days", "60 days"));
    let printed = desk.ok("compare a.html b.html");
    desk.ok("compare a.html b.html -o out.json -o out.html -o out.docx -o out.pdf");
    let all = [
        printed,
        desk.text("out.json"),
        desk.text("out.html"),
        desk.ok("read out.docx"),
        desk.ok("read out.pdf"),
    ];
    assert!(all.iter().all(|text| text.contains("60 days") && !text.contains("Zqsecret")));

    desk.write("deep.html", "<div>".repeat(2000) + "A fee.");
    let ran = desk.run("read deep.html");
    assert!(ran.code == 2 && ran.err.contains("--max-depth"), "{}", ran.err);
}

pub fn mail(body: &str, attachments: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut text = format!(
        "From: a@example.com\r\nMIME-Version: 1.0\r\nContent-Type: multipart/mixed; boundary=cut\r\n\r\n--cut\r\n\
         Content-Type: text/plain; charset=utf-8\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n{body}\r\n"
    );
    for (name, bytes) in attachments {
        let lines: Vec<String> = bytes
            .chunks(24)
            .map(|line| line.iter().map(|byte| format!("={byte:02X}")).collect())
            .collect();
        text += &format!(
            "--cut\r\nContent-Type: application/octet-stream\r\nContent-Disposition: attachment; filename=\"{name}\"\r\n\
             Content-Transfer-Encoding: quoted-printable\r\n\r\n{}\r\n",
            lines.join("=\r\n")
        );
    }
    (text + "--cut--\r\n").into_bytes()
}

#[test]
fn the_body_of_an_email_is_read_without_its_encoding_quotation_marks_and_wraps() {
    let sent = mail(
        "> The Keeper=E2=80=99s fee is due with=\r\nin 30\r\n> days, at a rate of\r\n> >5% a year.",
        &[],
    );
    assert_eq!(
        changes(
            "The Keeper’s fee is due within 60 days, at a rate of >5% a year.".as_bytes(),
            &sent
        ),
        ["60 days→30 days"]
    );
    let memo = b"From: Legal\nTo: Sales\n\nA fee.";
    assert_eq!(changes(memo, b"From: Tax\nTo: Sales\n\nA fee."), ["Legal→Tax"]);
}

#[test]
fn an_email_that_breaks_off_is_read_and_said_to() {
    let cut =
        "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nRent is due.\n";
    for (message, is_cut_off) in [(cut.to_owned(), true), (format!("{cut}--b--\n"), false)] {
        let redline = compare_bytes(message.as_bytes(), b"Rent is due.", &Options::default());
        let redline = redline.unwrap();
        assert!(redline.changes().is_empty());
        assert_eq!(redline.warnings()[0].message.contains("breaks off"), is_cut_off);
    }
}

#[test]
fn one_attached_document_is_compared_and_one_of_several_is_chosen() {
    let desk = Desk::new();
    let [old, new] = ["old.docx", "new.docx"].map(|name| (name, desk.read(name)));
    desk.write("one.eml", mail("Here it is.", std::slice::from_ref(&new)));
    desk.write("two.eml", mail("Both are here.", &[old, new]));
    let ran = desk.run("compare old.docx one.eml -o out.docx");
    assert!(ran.code == 0 && ran.err.contains("“new.docx” was compared"), "{}", ran.err);
    assert!(desk.ok("compare old.docx out.docx").contains("53 changes"));

    let ran = desk.run("compare old.docx two.eml");
    assert!(
        ran.code == 2 && ran.err.contains("“old.docx”, “new.docx”, “body” with --attachment"),
        "{}",
        ran.err
    );
    assert!(desk.ok("compare old.docx two.eml --attachment new.docx").contains("53 changes"));
    assert_eq!(desk.ok("read two.eml --attachment body").trim(), "Both are here.");
}

#[test]
fn a_format_that_is_not_read_is_named() {
    let desk = Desk::new();
    for (stream, words) in
        [("__substg1.0_0037001F", "Outlook"), ("PowerPoint Document", "PowerPoint")]
    {
        desk.write("file", crate::workbook_files::compound(stream, b"content"));
        let ran = desk.run("read file");
        assert!(ran.code == 2 && ran.err.contains(words), "{}", ran.err);
    }
}

/// The details of the substantive changes.
fn details(old: &str, new: &str) -> Vec<String> {
    let [old, new] = [old, new].map(|body| format!("<html><p>Our fees.</p>{body}"));
    let redline = compare_bytes(old.as_bytes(), new.as_bytes(), &Options::default()).unwrap();
    let changes = redline.changes().iter().filter(|change| change.substantive);
    changes.map(|change| change.detail.clone().unwrap_or_default()).collect()
}

#[test]
fn the_alternative_text_of_a_picture_is_compared_and_not_quoted() {
    let picture = |words: &str| format!("<img src=fees.png alt='{words}'>");
    assert_eq!(
        details(&picture("Ten pounds"), &picture("Six pounds")),
        ["alternative text changed"]
    );
    assert_eq!(details("<img src=fees.png>", &picture("Void")), ["alternative text changed"]);
    assert_eq!(details(&picture("Ten pounds"), &picture(" Ten\npounds")), [""; 0]);
}

#[test]
fn a_value_that_comes_to_span_other_columns_or_rows_has_changed() {
    let head = "<table><tr><th>Size<th>Credit<th>Charge";
    for (old, new) in [
        (
            format!("{head}<tr><td>Tun<td colspan=2>£40"),
            format!("{head}<tr><td colspan=2>Tun<td>£40"),
        ),
        (format!("{head}<tr><td>Tun<td>£40<td>"), format!("{head}<tr><td>Tun<td colspan=2>£40")),
        (
            "<table><tr><th colspan=2>Credit<th>Charge<tr><td>£10<td>£20<td>£30".to_owned(),
            "<table><tr><th>Credit<th colspan=2>Charge<tr><td>£10<td>£20<td>£30".to_owned(),
        ),
        (
            format!("{head}<tr><td>Tun<td>£5<td>£40<tr><td>Cask<td>£10"),
            format!("{head}<tr><td>Tun<td rowspan=2>£5<td>£40<tr><td>Cask<td>£10"),
        ),
        (
            format!("{head}<tr><td>Tun<td>£5<td>£40<tr><td>Cask<td>£10<td>"),
            format!("{head}<tr><td>Tun<td>£5<td rowspan=2>£40<tr><td>Cask<td>£10"),
        ),
    ] {
        assert!(!details(&old, &new).is_empty() && !details(&new, &old).is_empty(), "{new}");
    }
    // A cell that grows with a new column stands under the same headings.
    let old = format!("{head}<tr><td colspan=2>Total<td>£40");
    let new = "<table><tr><th>Size<th>Year<th>Credit<th>Charge<tr><td colspan=3>Total<td>£40";
    assert_eq!(details(&old, new), [""]);
}

#[test]
fn a_span_that_leaves_each_value_under_its_heading_is_no_change() {
    let head = "<table><tr><th>Size<th>Credit<th>Charge<tr>";
    let [old, new] = ["<td>Total<td><td>£40", "<td colspan=2>Total<td>£40"];
    assert_eq!(details(&format!("{head}{old}"), &format!("{head}{new}")), [""; 0]);
    // One row's border is a little out of line, which leaves a sliver of a column.
    let even = "<table><tr><td>Name<td>Acme<tr><td>Town<td>Leeds<tr><td>Phone<td>555";
    let uneven = "<table><tr><td>Name<td colspan=2>Acme<tr><td colspan=2>Town<td>Leeds\
        <tr><td>Phone<td colspan=2>555";
    assert_eq!(details(even, uneven), [""; 0]);
    // A row of values heads no other.
    let [old, new] = ["<td colspan=2>£1<td>£3", "<td>£1<td colspan=2>£3"].map(|row| {
        format!("<table><tr><th>Size<th>A<th>B<th>C<tr><td>Tun{row}<tr><td>Cask<td>£4<td>£5<td>£6")
    });
    assert!(details(&old, &new).iter().all(|detail| !detail.contains('£')));
}

#[test]
fn the_subjects_of_two_emails_are_compared() {
    let sent = |subject: &str| {
        [format!("Subject: {subject}\r\n").into_bytes(), mail("Agreed.", &[])].concat()
    };
    assert_eq!(
        changes(&sent("Offer at 5%"), &sent("Re: Offer at 7%")),
        ["Offer at 5%→Offer at 7%"]
    );
    assert_eq!(changes(&sent("Offer"), &sent("RE: Fwd: Offer")), [""; 0]);
    assert_eq!(changes(b"Agreed.", &sent("Offer")), [""; 0]);
}

#[test]
fn what_markdown_drops_is_hidden_text() {
    let desk = Desk::new();
    let page = "1. Fees\n2. Notice\n\n| Size | Rent |\n|--|--|\n| Tun | £40 |\n| Cask |\n";
    desk.write("a.md", page);
    for (from, to, words) in [("£40 |", "£40 | Zq |", "Zq"), ("2. ", "7. ", "typed as 7")] {
        desk.write("b.md", page.replace(from, to));
        let ran = desk.run("compare a.md b.md --exit-code");
        assert!(ran.code == 1 && !ran.out.contains(words), "{}", ran.out);
        assert!(desk.ok("compare a.md b.md --show hidden-text").contains(words));
    }
    desk.write("b.md", page.replace("2. ", "1. "));
    assert_eq!(desk.run("compare a.md b.md --exit-code").code, 0);
}
