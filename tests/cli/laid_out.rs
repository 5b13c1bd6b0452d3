//! Blacklines in a Word file's own layout, both versions' pages, and house styles.

use onediff::{HouseStyle, MarkKind, MarkLine};

use crate::Desk;
use crate::inspect::Opened;
use crate::word::{Docx, block, docx, in_list, lists, paragraph, run, table, text_box};

fn page_count(desk: &Desk, name: &str) -> usize {
    lopdf::Document::load_mem(&desk.read(name)).unwrap().get_pages().len()
}

/// The content of all pages.
fn drawing(desk: &Desk, name: &str) -> String {
    let file = lopdf::Document::load_mem(&desk.read(name)).unwrap();
    let pages = file.page_iter().map(|page| file.get_page_content(page));
    pages.map(|content| String::from_utf8_lossy(&content).into_owned()).collect()
}

fn numbered(texts: &[&str]) -> Vec<u8> {
    let body: String = texts.iter().map(|text| block(&in_list(1), &run(text))).collect();
    Docx::default().with("numbering", &lists(&[(1, "decimal", "%1.")])).body(&body)
}

#[test]
fn a_blackline_has_the_contracts_pages_and_then_a_list_with_their_numbers() {
    let desk = Desk::new();
    let ran = desk.run("compare old.docx new.docx -o out.pdf");
    assert!(ran.code == 0 && !ran.err.contains("warning"), "{}", ran.err);
    let text = desk.ok("read out.pdf");
    let (pages, list) = text.split_once("List of changes").unwrap();
    assert!(pages.starts_with("Supply Agreement") && pages.contains("thirty (30) days"), "{pages}");
    let row = list.lines().find(|row| row.contains("$1,520,000")).unwrap();
    assert!(["\t4", "\t5"].iter().any(|page| row.ends_with(page)), "{row}");

    let file = lopdf::Document::load_mem(&desk.read("out.pdf")).unwrap();
    let titles: Vec<String> =
        file.get_toc().unwrap().toc.into_iter().map(|entry| entry.title).collect();
    assert!(titles.contains(&"37. 9.2 amount: $1,520,000".to_owned()), "{titles:?}");
    assert!(
        !drawing(&desk, "out.pdf").contains("\n0.003921569 "),
        "a mark keeps the colour that it was found by"
    );

    desk.ok("compare old.docx new.docx --clause 9.2 --changed-pages-only --clean -o few.pdf");
    // With some fonts the clause runs over a page.
    assert!((2..=3).contains(&page_count(&desk, "few.pdf")));
}

#[test]
fn a_deleted_clause_keeps_its_old_number_and_the_next_shows_both() {
    let desk = Desk::new();
    let [store, taste, pay] = [
        "The Keeper stores the barrels.",
        "Tasting is allowed on Fridays.",
        "The Owner pays the rent.",
    ];
    desk.write("a.docx", numbered(&[store, taste, pay]));
    desk.write("b.docx", numbered(&[store, pay]));
    desk.ok("compare a.docx b.docx --plain-marks -o out.docx");
    let text = desk.ok("read out.docx");
    assert_eq!(
        text.lines().collect::<Vec<_>>(),
        [format!("1. {store}"), format!("2. {taste}"), format!("3. 2. {pay}")]
    );

    let file = Opened::new(&desk.read("out.docx"));
    file.assert_sound();
    assert!(
        ["w:ins", "w:del", "w:delText", "w:pPrChange"].iter().all(|name| file.all(name).is_empty())
    );
    assert!(
        file.text_of("word/document.xml")
            .contains(r#"<w:strike w:val="1"/><w:color w:val="C62828"/>"#)
    );
}

#[test]
fn a_split_or_merged_clause_has_its_labels_before_its_first_words() {
    let desk = Desk::new();
    let [store, turn, pay] = [
        "The Keeper stores the barrels in a dry cellar.",
        "Each of them is turned once a month by hand.",
        "The Owner pays the rent.",
    ];
    desk.write("one.docx", numbered(&[&format!("{store} {turn}"), pay]));
    desk.write("two.docx", numbered(&[store, turn, pay]));
    for (pair, last) in [("one.docx two.docx", "2. 3."), ("two.docx one.docx", "3. 2.")] {
        desk.ok(&format!("compare {pair} --plain-marks -o out.docx"));
        let text = desk.ok("read out.docx");
        let labels: Vec<&str> = text
            .lines()
            .map(|line| line.split(char::is_alphabetic).next().unwrap().trim())
            .collect();
        assert_eq!(labels, ["1.", "2.", last], "{text}");
    }
}

#[test]
fn a_limited_blackline_has_only_labels_that_a_version_has() {
    let desk = Desk::new();
    desk.ok("compare old.docx new.docx --clause 9 --plain-marks -o out.docx");
    let text = desk.ok("read out.docx");
    for start in
        ["8.2 9.2 Subject to", "10.2 The Supplier may suspend", "6.2 The Supplier shall invoice"]
    {
        assert!(text.lines().any(|line| line.starts_with(start)), "{start}: {text}");
    }
}

#[test]
fn a_deleted_row_with_an_empty_cell_is_shown_and_pages_are_counted() {
    let desk = Desk::new();
    desk.write(
        "a.docx",
        docx(&table(&[
            &["Cask", "North", "£10"],
            &["", "Southern", "£20"],
            &["Tun", "East", "£40"],
        ])),
    );
    desk.write("b.docx", docx(&table(&[&["Cask", "North", "£10"], &["Tun", "East", "£40"]])));
    let ran = desk.run("compare a.docx b.docx --clean -o out.pdf");
    assert!(ran.err.is_empty() && desk.ok("read out.pdf").contains("Southern"), "{}", ran.err);

    desk.ok("compare old.docx new.docx --clause 9.2 --changed-pages-only --clean -o out.pdf");
    let text = desk.ok("read out.pdf");
    assert!(["Page 4", "Page 5"].iter().any(|footer| text.contains(footer)), "{text}");
}

#[test]
fn words_that_the_layout_loses_are_set_anew_and_that_is_said() {
    let desk = Desk::new();
    for (name, rent) in [("a.docx", "ten"), ("b.docx", "twelve")] {
        let boxed = text_box(&(table(&[&["Rent", rent]]) + &paragraph("A cask.")));
        desk.write(name, docx(&block("", &(run("The rents are in the box.") + &boxed))));
    }
    let ran = desk.run("compare a.docx b.docx -o out.pdf");
    assert!(ran.code == 0 && ran.err.contains("pdf.not-laid-out"), "{}", ran.err);
    assert!(desk.ok("read out.pdf").contains("twelve"));
}

#[test]
fn a_word_of_many_lines_is_set_anew_and_not_quoted_whole() {
    let desk = Desk::new();
    for (name, unit) in [("a.docx", "a1"), ("b.docx", "b2")] {
        desk.write(name, docx(&paragraph(&format!("The key is {}.", unit.repeat(5_000)))));
    }
    let ran = desk.run("compare a.docx b.docx -o out.pdf");
    assert!(ran.code == 0 && ran.err.contains("many lines long"), "{}", ran.err);
    assert!(ran.err.len() < 500, "{}", ran.err);
}

#[test]
fn both_versions_pages_are_shown_with_their_words_and_highlights() {
    let desk = Desk::new();
    for pair in ["old.pdf new.pdf", "old.docx new.docx", "old.docx new.pdf"] {
        desk.ok(&format!("compare {pair} --view pages -o out.html -o out.pdf"));
        let page = desk.text("out.html");
        let (old, new) = page.rsplit_once(r#"<section class="pane""#).unwrap();
        assert!(old.contains(r#"<rect class="deleted" data-change="36""#), "{pair}");
        assert!(new.contains(r#"<rect class="inserted" data-change="36""#), "{pair}");
        assert!(new.contains("data:image/png") && new.contains("sixty (60) days"), "{pair}");
        assert!(drawing(&desk, "out.pdf").contains("(New, page 3)"), "{pair}");
    }
    desk.write("a.txt", "A fee.");
    let ran = desk.run("compare a.txt new.pdf --view pages -o text.html");
    assert!(ran.code == 2 && ran.err.contains("plain text"), "{}", ran.err);
}

#[test]
fn a_house_style_sets_the_colours_the_legend_and_the_cover_of_every_view() {
    let desk = Desk::new();
    desk.write("firm.toml", "[inserted]\ncolour = \"#336600\"\nname = \"Added\"\n[cover]\nfirm = \"Cask & <Co>\"\nmatter = \"Supply\"");
    for arguments in [
        "old.docx new.docx",
        "old.pdf new.pdf",
        "old.docx new.docx --view inline",
        "old.pdf new.pdf --view pages",
    ] {
        desk.ok(&format!("compare {arguments} -o plain.pdf"));
        desk.ok(&format!("compare {arguments} --style firm.toml -o out.pdf -o out.html"));
        assert_eq!(page_count(&desk, "out.pdf"), page_count(&desk, "plain.pdf") + 1, "{arguments}");
        assert!(drawing(&desk, "out.pdf").contains("0.2 0.4 0 rg"), "{arguments}");
        let text = desk.ok("read out.pdf --ocr never");
        assert!(
            text.trim_start().starts_with("Cask & <Co>") && text.contains("Added"),
            "{arguments}: {text}"
        );
        let page = desk.text("out.html");
        assert!(page.contains("--inserted: #336600") && !page.contains("<Co>"), "{arguments}");
    }
}

#[test]
fn three_styles_come_with_it_and_a_mistake_is_named_by_its_line() {
    assert_eq!(HouseStyle::named("onediff"), Some(HouseStyle::default()));
    assert_eq!(
        HouseStyle::named("word").unwrap().mark(MarkKind::Inserted).line,
        MarkLine::Underline
    );
    let grey = HouseStyle::named("black-and-white").unwrap();
    assert!(MarkKind::ALL.iter().all(|&kind| grey.mark(kind).colour == [0; 3]));

    let desk = Desk::new();
    for mistake in
        ["colour = \"red\"", "line = \"wavy\"", "colour = \"#FFFFFF\"", "shade = 1", "name = "]
    {
        desk.write("firm.toml", format!("legend = false\n[deleted]\n{mistake}\n"));
        let ran = desk.run("compare old.docx new.docx --style firm.toml -o out.pdf");
        assert!(
            ran.code == 2 && ran.err.contains("firm.toml") && ran.err.contains("line 3"),
            "{}",
            ran.err
        );
    }
}
