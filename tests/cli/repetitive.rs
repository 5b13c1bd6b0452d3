//! Files within the limits that repeat one thing so often that work for each pair would never end.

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
