//! Each output is read back.

use onediff::{Options, Side, compare_files};

use crate::Desk;

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

fn without_tags(html: &str) -> String {
    html.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text)).collect()
}

#[test]
fn every_output_holds_every_change() {
    let desk = Desk::new();
    for kind in ["docx", "pdf"] {
        let [old, new] = ["old", "new"].map(|side| desk.path(&format!("{side}.{kind}")));
        let redline = compare_files(old, new, &Options::default()).unwrap();
        for (form, view) in [
            ("pdf", "inline"),
            ("pdf", "side-by-side"),
            ("html", "inline"),
            ("html", "side-by-side"),
            ("csv", "inline"),
            ("md", "inline"),
        ] {
            desk.ok(&format!("compare old.{kind} new.{kind} --view {view} --out out.{form}"));
            let text = letters(&match form {
                "pdf" => desk.ok("read out.pdf"),
                "html" => without_tags(desk.text("out.html").split_once("<article").unwrap().1),
                _ => desk.text(&format!("out.{form}")),
            });
            for word in redline
                .changes()
                .iter()
                .flat_map(|change| Side::BOTH.map(|side| change.text(side)))
                .flat_map(|text| text.split(' '))
            {
                assert!(text.contains(&letters(word)), "{kind} to {form}, {view}: {word}");
            }
            if form == "html" {
                let page = desk.text("out.html");
                assert!(
                    redline
                        .changes()
                        .iter()
                        .all(|change| page.contains(&format!("data-change=\"{}\"", change.id)))
                );
            }
        }
    }
}

#[test]
fn users_text_stays_text() {
    let desk = Desk::new();
    desk.write("a.txt", "Safe.");
    desk.write(
        "<b>.txt",
        "=cmd|' /C calc'!A0\n\n<script>alert(1)</script> [x](y) *z* \u{1B}[2J \u{202E} end\n\n1.10",
    );
    desk.ok("compare a.txt <b>.txt -o out.html -o out.csv -o out.md");
    assert!(!desk.text("out.html").contains("<script>alert") && !desk.text("out.html").contains("<b>.txt"));
    assert!(
        desk.text("out.md").contains(r"\<script\>alert(1)\</script\> \[x\](y) \*z\*")
            && desk.text("out.md").contains(r"=cmd\|")
    );
    let table = desk.text("out.csv");
    assert!(
        table.starts_with('\u{FEFF}') && table.contains(",'=cmd") && table.contains(",'1.10,"),
        "{table}"
    );
    for arguments in ["compare a.txt <b>.txt", "read <b>.txt"] {
        assert!(desk.ok(arguments).contains(r"\u{1b}[2J \u{202e}"));
    }
}

#[test]
fn no_differences_is_stated_on_the_first_page() {
    let desk = Desk::new();
    desk.ok("compare new.docx new.docx --out same.pdf");
    let text = desk.ok("read same.pdf");
    assert!(text.contains("No differences. Verified") && text.matches("SHA-256").count() == 2, "{text}");
}

#[test]
fn arabic_is_set_in_the_embedded_font_and_a_missing_glyph_is_a_warning() {
    let desk = Desk::new();
    desk.write("a.txt", "يسلم البائع البضائع في الموعد");
    desk.write("b.txt", "يسلم المورد البضائع في الموعد");
    assert_eq!(desk.run("compare a.txt b.txt -o out.pdf").err, "");
    assert!(desk.ok("read out.pdf").contains("البضائع في الموعد"));
    desk.write("b.txt", "A private sign: \u{10FFF0}");
    assert!(desk.run("compare a.txt b.txt -o out.pdf").err.contains("pdf.missing-glyphs"));
}

#[test]
#[ignore = "needs chromium"]
fn the_web_page_steps_filters_and_folds() {
    const DRIVER: &str = r#"<script type="module">
        const seen = [], count = (selector) => document.querySelectorAll(selector).length;
        const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
        const current = () => seen.push(document.querySelector("article ins.current").textContent);
        press("j"); press("j"); current(); press("k"); current();
        seen.push(count(".folded") > 0);
        document.getElementById("fold").click();
        seen.push(count(".folded"));
        const kind = document.getElementById("kind");
        kind.value = "amount";
        kind.dispatchEvent(new Event("change", { bubbles: true }));
        seen.push(count("nav li:not([hidden])"));
        document.querySelector('#summary [data-link="16"]').click(); current();
        document.title = seen.join(";");
    </script>"#;
    let desk = Desk::new();
    let sandbox = if desk.program("id", "-u").out.trim() == "0" { "--no-sandbox" } else { "--no-first-run" };
    for view in ["inline", "side-by-side"] {
        desk.ok(&format!("compare old.docx new.docx --view {view} -o out.html"));
        desk.write("out.html", desk.text("out.html").replace("</body>", DRIVER));
        let quiet = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync";
        let page = desk.program(
            "chromium",
            &format!("--headless {sandbox} {quiet} --user-data-dir=profile --dump-dom out.html"),
        );
        let title =
            page.out.split_once("<title>").and_then(|(_, rest)| rest.split_once("</title>")).unwrap().0;
        assert_eq!(title, "1 April 2027;Products;true;0;2;sixty (60) days", "{view}");
    }
}

#[test]
fn a_flag_for_marked_pages_is_not_ignored_in_silence() {
    let desk = Desk::new();
    for flag in ["--view marked", "--annotations-only", "--changed-pages-only"] {
        let warns =
            |outputs: &str| desk.run(&format!("compare old.pdf new.pdf {flag} {outputs}")).err.contains(flag);
        assert!(warns("-o out.html") && !warns("-o out.html -o out.pdf"), "{flag}");
    }
}
