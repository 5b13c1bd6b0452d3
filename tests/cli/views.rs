//! Each output is read back.

use onediff::{Change, ChangeKind, Input, Options, Side, compare_files};

use crate::Desk;

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

fn without_tags(html: &str) -> String {
    html.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text)).collect()
}

/// The letters within the `<del>` or `<ins>` elements whose start tags have `attribute`.
fn within_marks(markup: &str, side: Side, attribute: &str) -> String {
    let name = if side == Side::Old { "del" } else { "ins" };
    let elements = markup.split(&format!("<{name}")).skip(1).map(str::to_owned).collect::<Vec<_>>();
    let parts = elements.iter().map(|rest| rest.split_once('>').unwrap());
    let marked = parts.filter(|(tag, _)| tag.contains(attribute));
    marked
        .map(|(_, rest)| letters(&without_tags(rest.split_once(&format!("</{name}>")).unwrap().0)))
        .collect()
}

/// The letters that a line runs through or under, on the pages of a PDF.
fn under_lines(pdf: &Input, side: Side) -> String {
    let document = pdf.document();
    let has_line = |id| {
        if side == Side::Old { document.style(id).strike } else { document.style(id).underline }
    };
    let runs = document.runs_in(0..document.text().len()).filter(|(_, style)| has_line(*style));
    runs.map(|(run, _)| letters(&document.text()[run])).collect()
}

#[test]
fn every_output_marks_every_change() {
    let desk = Desk::new();
    for (kind, view) in
        [("docx", "inline"), ("docx", "side-by-side"), ("pdf", "inline"), ("pdf", "side-by-side")]
    {
        let [old, new] = ["old", "new"].map(|side| desk.path(&format!("{side}.{kind}")));
        let redline = compare_files(old, new, &Options::default()).unwrap();
        let compare = format!("compare old.{kind} new.{kind} --view {view}");
        desk.ok(&format!("{compare} -o out.html -o out.csv -o out.md"));
        // The clean copy has no list of changes, which would hold the words too.
        desk.ok(&format!("{compare} --clean -o out.pdf"));
        let pdf = Input::open(desk.path("out.pdf"), &Options::default()).unwrap();
        let [page, csv, markdown] =
            ["html", "csv", "md"].map(|form| desk.text(&format!("out.{form}")));
        let article = page.split_once("<article").unwrap().1;
        for side in Side::BOTH {
            let lined = under_lines(&pdf, side);
            for change in redline.changes().iter().filter(|change| change.quote(side).is_some()) {
                let Change { id, .. } = change;
                let (words, place) =
                    (letters(change.text(side)), format!("{compare}: {id} {side:?}"));
                // A whole paragraph is marked with its label.
                assert!(
                    within_marks(article, side, &format!("data-change=\"{id}\"")).ends_with(&words),
                    "{place}"
                );
                let row =
                    csv.lines().find(|line| line.starts_with(&format!("{},", id + 1))).unwrap();
                assert!(letters(row).contains(&words), "{place}");
                // A move has lines of its own, and Markdown quotes it once.
                if change.kind != ChangeKind::Move {
                    let row = markdown
                        .lines()
                        .rfind(|line| line.starts_with(&format!("| {} |", id + 1)))
                        .unwrap();
                    assert_eq!(within_marks(row, side, ""), words, "{place}");
                    assert!(
                        change.text(side).split(' ').all(|word| lined.contains(&letters(word))),
                        "{place}"
                    );
                }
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
    assert!(
        !desk.text("out.html").contains("<script>alert")
            && !desk.text("out.html").contains("<b>.txt")
    );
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
    assert!(
        text.contains("No differences. Checked: the words") && text.matches("SHA-256").count() == 2,
        "{text}"
    );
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
fn a_flag_for_marked_pages_is_not_ignored_in_silence() {
    let desk = Desk::new();
    for flag in ["--view marked", "--annotations-only", "--changed-pages-only"] {
        let warns = |outputs: &str| {
            desk.run(&format!("compare old.pdf new.pdf {flag} {outputs}")).err.contains(flag)
        };
        assert!(warns("-o out.html") && !warns("-o out.html -o out.pdf"), "{flag}");
    }
}
