//! The marked file, read back.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use lopdf::{Dictionary, Object, dictionary};
use onediff_model::{Monitor, NodeKind, Warning};
use onediff_pdf::{MarkOptions, NoteText, Typesetter};

use crate::build::{Design, File, LETTER, clauses, coded, numbers, pdf, text};
use crate::{blocks, compare, read, try_read};
use onediff_model::{Pair, Side, WarningKind};
use onediff_pdf::Error;

pub fn marked(
    old: &[u8],
    new: &[u8],
    side: Side,
    set: impl Fn(&mut MarkOptions),
) -> (Vec<u8>, Vec<Warning>) {
    let mut options = MarkOptions::default();
    set(&mut options);
    let source = try_read(Pair::new(old, new)[side], None).unwrap().1;
    onediff_pdf::mark(&compare(old, new), side, &source, &options, &Monitor::default())
        .unwrap()
        .finish(None)
        .unwrap()
}

/// The annotations of each page.
pub fn annotations(file: &lopdf::Document) -> Vec<Vec<Dictionary>> {
    file.page_iter()
        .map(|page| file.get_page_annotations(page).unwrap().into_iter().cloned().collect())
        .collect()
}

pub fn load(bytes: &[u8]) -> lopdf::Document {
    lopdf::Document::load_mem_with_options(
        bytes,
        lopdf::LoadOptions { strict: true, ..Default::default() },
    )
    .unwrap()
}

pub fn entry(annotation: &Dictionary, key: &str) -> String {
    match annotation.get(key.as_bytes()).unwrap() {
        Object::Name(name) => String::from_utf8_lossy(name).into_owned(),
        other => lopdf::decode_text_string(other).unwrap(),
    }
}

fn values(dictionary: &Dictionary, key: &str) -> Vec<f64> {
    dictionary
        .get(key.as_bytes())
        .unwrap()
        .as_array()
        .unwrap()
        .iter()
        .map(|value| (f64::from(value.as_float().unwrap()) * 100.0).round() / 100.0)
        .collect()
}

/// All the text of a file, with single spaces.
fn all_text(bytes: &[u8]) -> String {
    let document = read(bytes);
    assert_eq!(blocks(&document, NodeKind::Hidden), [""; 0]);
    document.quote(0..document.text().len()).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn pair() -> (Vec<u8>, Vec<u8>) {
    (
        pdf([text(72.0, 300.0, "The Supplier promptly repairs the goods.")]),
        pdf([text(72.0, 300.0, "The Supplier repairs the faulty goods.")]),
    )
}

#[test]
fn each_change_is_an_annotation_on_its_own_words() {
    let (old, new) = pair();
    let (bytes, warnings) = marked(&old, &new, Side::New, |options| {
        (options.author, options.date) = ("Légal".into(), Some("2027-03-01T09:30:00Z".into()))
    });
    assert!(bytes.starts_with(&new) && warnings.is_empty());
    let page = &annotations(&load(&bytes))[0];
    let described: Vec<_> = page
        .iter()
        .map(|mark| ["NM", "Subtype", "Contents", "T", "M"].map(|key| entry(mark, key)).join("|"))
        .collect();
    assert_eq!(
        described,
        [
            "onediff-0-0|Caret|Deleted: promptly|Légal|D:20270301093000Z",
            "onediff-1-0|Underline|Inserted: faulty|Légal|D:20270301093000Z"
        ]
    );
    let left = f64::from(72.0 + 25.0 * LETTER);
    assert_eq!(
        values(&page[1], "QuadPoints"),
        [left, 500.0, left + 36.0, 500.0, left, 489.8, left + 36.0, 489.8]
    );
    assert!(page.iter().all(|mark| mark.has(b"AP")));
    assert!(all_text(&bytes).contains("Deleted: promptly"));
}

#[test]
fn the_old_version_is_struck_and_its_notes_hold_what_was_inserted() {
    let (old, new) = pair();
    let (bytes, _) = marked(&old, &new, Side::Old, |_| ());
    assert_eq!(
        annotations(&load(&bytes))[0].iter().map(|mark| entry(mark, "Subtype")).collect::<Vec<_>>(),
        ["StrikeOut", "Caret"]
    );
    assert!(all_text(&bytes).contains("Inserted: faulty"));
}

#[test]
fn annotations_alone_leave_the_pages_as_they_read() {
    let (old, new) = pair();
    let (bytes, _) = marked(&old, &new, Side::New, |options| options.annotations_only = true);
    assert!(bytes.starts_with(&new));
    assert_eq!(annotations(&load(&bytes))[0].len(), 2);
    assert_eq!(compare(&new, &bytes).changes(), []);
}

#[test]
fn the_margin_is_on_the_right_of_a_turned_cropped_and_unbalanced_page() {
    for (turn, matrix, grown) in
        [(0, "1 0 0 1", 2), (90, "0 1 -1 0", 3), (180, "-1 0 0 -1", 0), (270, "0 -1 1 0", 1)]
    {
        let page = |words: &str| {
            let content =
                format!("Q q 1 0 0 1 300 400 cm BT /F 10 Tf {matrix} 0 0 Tm ({words}) Tj ET");
            File::new()
                .page_with(
                    &content,
                    dictionary! { "Rotate" => turn, "CropBox" => numbers([50, 60, 560, 700]) },
                )
                .bytes()
        };
        let (bytes, _) =
            marked(&page("Fees are not due."), &page("Fees are due."), Side::New, |_| ());
        let file = load(&bytes);
        let area =
            values(file.get_dictionary(file.page_iter().next().unwrap()).unwrap(), "CropBox");
        let differing: Vec<usize> =
            (0..4).filter(|&edge| area[edge] != [50.0, 60.0, 560.0, 700.0][edge]).collect();
        assert_eq!(differing, [grown]);
        assert!(all_text(&bytes).contains("Deleted: not"), "{turn}");
    }
}

#[test]
fn a_move_names_its_other_end() {
    let old = clauses(8, 20)
        .iter()
        .map(|clause| clause.split_once(' ').unwrap().1.to_owned())
        .collect::<Vec<_>>();
    let mut new = old.clone();
    new.rotate_left(1);
    let (bytes, _) =
        marked(&Design::default().pdf(&old), &Design::default().pdf(&new), Side::New, |_| ());
    let (text, last) = (all_text(&bytes), Design::default().pages(&new).len());
    assert!(
        text.contains(&format!("Moved to: page {last}")) && text.contains("Moved from: page 1"),
        "{text}"
    );
}

#[test]
fn what_no_margin_can_hold_is_whole_in_the_appendix() {
    let kept = clauses(9, 3);
    let long: Vec<String> = (0..2000).map(|number| format!("word{number}")).collect();
    let one_long = ([&kept[..], &[long.join(" ")]].concat(), kept);
    let clause = |number: usize, extra: &str| {
        format!("Item{number} stays{extra} here as it was agreed and item{number} holds.")
    };
    let many_short = (
        vec![(0..55).map(|n| clause(n, &format!(" word{n}"))).collect::<Vec<_>>().join(" ")],
        vec![(0..55).map(|n| clause(n, "")).collect::<Vec<_>>().join(" ")],
    );
    for ((old, new), count) in [(one_long, 2000), (many_short, 55)] {
        let (bytes, _) =
            marked(&Design::default().pdf(&old), &Design::default().pdf(&new), Side::New, |_| ());
        let text = all_text(&bytes) + " ";
        assert!(text.contains("Appendix: margin notes in full"));
        assert!(long[..count].iter().all(|word| text.contains(&format!("{word} "))));
        assert!(annotations(&load(&bytes))[0].iter().any(|link| link.has(b"Dest")));
    }
}

#[test]
fn pages_without_changes_can_be_left_out_altogether() {
    let file = |word: &str| {
        pdf([
            text(72.0, 300.0, "A secret recital."),
            text(72.0, 400.0, &format!("Fees are {word} monthly.")),
        ])
    };
    let (bytes, _) = marked(&file("paid"), &file("waived"), Side::New, |options| {
        options.changed_pages_only = true
    });
    assert_eq!(annotations(&load(&bytes)).iter().map(Vec::len).collect::<Vec<_>>(), [1]);
    assert!(!String::from_utf8_lossy(&bytes).contains("secret"));
}

#[test]
fn a_summary_follows_the_pages_and_links_to_the_marks() {
    let action = dictionary! { "S" => "URI", "URI" => Object::string_literal("onediff:change/1") };
    let link =
        dictionary! { "Subtype" => "Link", "Rect" => numbers([72, 480, 200, 500]), "A" => action };
    let summary = File::new()
        .page_with(&text(72.0, 400.0, "Two changes"), dictionary! { "Annots" => vec![link.into()] })
        .bytes();
    let (old, new) = pair();
    let (mut options, source) = (MarkOptions::default(), try_read(&new, None).unwrap().1);
    options.has_summary = true;
    let marked =
        onediff_pdf::mark(&compare(&old, &new), Side::New, &source, &options, &Monitor::default())
            .unwrap();
    let (bytes, _) = marked.finish(Some(&summary)).unwrap();
    let file = load(&bytes);
    let destination =
        annotations(&file)[1][0].get(b"Dest").unwrap().as_array().unwrap()[0].as_reference().ok();
    assert_eq!(destination, file.page_iter().next());
    let leads_to = |annotation: &Dictionary| {
        annotation.get(b"Dest").ok()?.as_array().ok()?[0].as_reference().ok()
    };
    assert_eq!(annotations(&file)[0].iter().find_map(leads_to), file.page_iter().last());
    assert!(all_text(&bytes).contains("Two changes"));
}

/// Sets every passage as its length.
struct Counter;

impl Typesetter for Counter {
    fn typeset(&self, passages: &[NoteText<'_>]) -> Option<Vec<u8>> {
        let page = |file: File, passage: &NoteText<'_>| {
            let area = vec![
                0.into(),
                0.into(),
                f64::from(passage.width).into(),
                f64::from(passage.leading).into(),
            ];
            file.page_with(
                &format!("BT /F 8 Tf 0 3 Td ({} letters) Tj ET", passage.text.chars().count()),
                dictionary! { "MediaBox" => area },
            )
        };
        Some(passages.iter().fold(File::new(), page).bytes())
    }
}

#[test]
fn other_scripts_go_to_the_typesetter_or_give_a_warning() {
    let mut old = File::new();
    old.mapped_font("Identity-H", 500, "1 begincidrange <0000> <FFFF> 0 endcidrange");
    let (old, new) = (
        old.page(&coded(72.0, 300.0, "The fee налог is due.")).bytes(),
        pdf([text(72.0, 300.0, "The fee is due.")]),
    );
    let (bytes, warnings) = marked(&old, &new, Side::New, |_| ());
    assert_eq!(warnings[0].kind(), Some(WarningKind::PdfMissingGlyphs));
    assert_eq!(entry(&annotations(&load(&bytes))[0][0], "Contents"), "Deleted: налог");
    let (bytes, warnings) =
        marked(&old, &new, Side::New, |options| options.typesetter = Some(Arc::new(Counter)));
    assert!(warnings.is_empty() && all_text(&bytes).contains("5 letters"));
}

#[test]
fn a_deleted_header_is_noted_at_the_top_of_its_first_page() {
    let file = |header| Design { header, ..Design::default() }.pdf(&clauses(10, 20));
    let (bytes, _) = marked(&file("Subject to contract"), &file(""), Side::New, |_| ());
    let pages = annotations(&load(&bytes));
    assert!(pages.concat().len() == 1 && values(&pages[0][0], "Rect")[1] > 690.0);
    assert!(all_text(&bytes).contains("Deleted (header): Subject to contract"));
}

#[test]
fn marking_stops_at_whichever_check_it_is_cancelled() {
    let (old, new) = pair();
    let comparison = compare(&old, &new);
    let source = try_read(&new, None).unwrap().1;
    let mark = |allowed: usize| {
        let asked = AtomicUsize::new(0);
        let is_cancelled = move || asked.fetch_add(1, Ordering::Relaxed) >= allowed;
        let monitor = Monitor { listener: None, is_cancelled: Some(Arc::new(is_cancelled)) };
        onediff_pdf::mark(&comparison, Side::New, &source, &MarkOptions::default(), &monitor).err()
    };
    let errors: Vec<Error> = (0..).map_while(mark).collect();
    // Before and after the work, at each of the two marks, and at the page.
    assert!(errors.len() >= 5, "{errors:?}");
    assert!(errors.iter().all(|error| matches!(error, Error::Cancelled(_))), "{errors:?}");
}
