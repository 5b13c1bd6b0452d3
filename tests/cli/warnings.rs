//! The warnings that no reader or writer gives alone. Each crate tests its own.

use onediff::{Form, Options, OutputOptions, Side, Warning, WarningKind, compare_bytes};

use crate::sample;
use crate::word::{docx, paragraphs};

fn kinds(warnings: &[Warning]) -> Vec<WarningKind> {
    warnings.iter().map(|warning| warning.kind().unwrap()).collect()
}

#[test]
fn the_manual_lists_every_code_with_its_hint() {
    let rows =
        include_str!("../../docs/warnings.md").lines().filter(|line| line.starts_with("| `"));
    assert_eq!(rows.clone().count(), WarningKind::ALL.len());
    for (row, kind) in rows.zip(WarningKind::ALL) {
        assert!(row.starts_with(&format!("| `{}` |", kind.code())), "{row}");
        assert!(row.ends_with(&format!("| {} |", kind.hint())), "{row}");
    }
}

#[test]
fn a_form_that_cannot_be_cleaned_says_so() {
    let redline = compare_bytes(b"A fee.", b"A price.", &Options::default()).unwrap();
    let clean = OutputOptions::default().clean(true);
    for form in [Form::Json, Form::Csv, Form::Markdown] {
        let output = redline.render(form, &clean).unwrap();
        assert_eq!(kinds(&output.warnings), [WarningKind::OutputNotCleaned]);
    }
    assert!(redline.render(Form::Html, &clean).unwrap().warnings.is_empty());
}

#[test]
fn an_output_says_which_password_it_needs_or_that_it_has_none() {
    let locked = |text, password| onediff_docx::encrypt(&docx(&paragraphs(&[text])), password);
    let (old, new) = (locked("A fee.", "one").unwrap(), locked("A price.", "two").unwrap());
    let options = Options::default().password("one").password("two");
    let redline = compare_bytes(&old, &new, &options).unwrap();
    for (form, kind) in
        [(Form::Docx, WarningKind::OutputPassword), (Form::Csv, WarningKind::OutputNotEncrypted)]
    {
        assert_eq!(kinds(&redline.render(form, &Default::default()).unwrap().warnings), [kind]);
    }
}

#[test]
fn a_reader_s_warning_names_its_side() {
    let [old, new] = ["old.docx", "new.docx"].map(|name| std::fs::read(sample(name)).unwrap());
    let options = Options::default();
    let tracked = compare_bytes(&old, &new, &options).unwrap();
    let tracked = tracked.render(Form::Docx, &Default::default()).unwrap().bytes;
    let redline = compare_bytes(&tracked, &new, &options).unwrap();
    assert_eq!(kinds(redline.warnings()), [WarningKind::DocxRevisions]);
    assert_eq!(redline.warnings()[0].side, Some(Side::Old));
}

#[test]
fn a_passage_that_differs_everywhere_exhausts_the_budget_and_is_still_verified() {
    let passage = |seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let words = ["fee", "term", "notice", "goods", "party", "law", "price", "order"];
        let shuffled: Vec<_> = (0..60_000).map(|_| words[random.usize(..words.len())]).collect();
        shuffled.join(" ") + &"\n\nThe parties agree on this.".repeat(3000)
    };
    let redline =
        compare_bytes(passage(1).as_bytes(), passage(2).as_bytes(), &Options::default()).unwrap();
    assert_eq!(kinds(redline.warnings()), [WarningKind::Budget]);
    assert_eq!(redline.verification().fallback, 0);
}
