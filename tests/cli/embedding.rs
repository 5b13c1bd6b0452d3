//! Results as data, options from a configuration, and errors that a program can act on.

use std::error::Error as _;
use std::sync::atomic::{AtomicUsize, Ordering};

use onediff::{
    Decimal, DetailKind, ErrorKind, Form, Limit, Options, OutputOptions, Redline, Remedy, Side,
    TimeUnit, Value, View, compare_bytes, compare_files,
};
use serde_json::json;

use crate::word::{Docx, block, run};
use crate::{Desk, sample};

fn samples(form: &str) -> Redline {
    let [old, new] = ["old", "new"].map(|name| sample(&format!("{name}.{form}")));
    compare_files(old, new, &Options::default()).unwrap()
}

#[test]
fn values_and_details_are_typed_in_a_fresh_result_and_in_a_stored_one() {
    let file = |days: u32, address: &str| {
        let mut file = Docx::default();
        let link = file.link(address, &run("the price list"));
        let text = run(&format!("Pay within {days} business days what stands in "));
        file.body(&block("", &(text + &link)))
    };
    let (old, new) = (file(30, "https://example.com/a"), file(45, "https://example.com/b"));
    let fresh = compare_bytes(&old, &new, &Options::default()).unwrap();
    let stored = Redline::from_json(&fresh.to_json(), &Options::default()).unwrap();
    for redline in [fresh, stored] {
        let [period, link] = redline.changes() else { panic!("{:?}", redline.changes()) };
        let expected = Value::Duration { count: Decimal::from(45), unit: TimeUnit::BusinessDay };
        assert_eq!(period.value(Side::New), Some(&expected));
        assert_eq!(link.detail_kind, Some(DetailKind::LinkAddress));
    }
}

#[test]
fn a_finding_points_at_the_words_to_fix() {
    let redline = samples("pdf");
    let [place] = &redline.findings()[0].places[..] else { panic!("{:?}", redline.findings()) };
    assert!(redline.document(Side::New).quote(place.span.clone()).ends_with("5.2"));
    assert_eq!(place.clause.as_deref(), Some("10.2"));
    assert!(place.page.is_some());
}

#[test]
fn a_change_serialises_as_the_list_has_it() {
    let redline = samples("docx");
    let list: serde_json::Value = serde_json::from_slice(&redline.to_json()).unwrap();
    let short: serde_json::Value =
        serde_json::from_slice(&redline.to_json_without_documents()).unwrap();
    assert!(short.get("documents").is_none());
    assert_eq!(short["findings"][0]["message"], list["findings"][0]["message"]);
    assert_eq!(short["findings"][0]["places"][0]["clause"], "10.2");
    assert_ne!(short["schema"], list["schema"]);
    for change in redline.changes() {
        let alone = serde_json::to_value(change).unwrap();
        assert_eq!(short["changes"][change.id], alone);
        for member in ["id", "kind", "type", "substantive", "old", "new", "detail", "story"] {
            assert_eq!(alone[member], list["changes"][change.id][member], "{member}");
        }
    }
}

#[test]
fn a_change_has_rectangles_on_the_page_that_it_names() {
    let redline =
        compare_files(sample("old.docx"), sample("new.pdf"), &Options::default()).unwrap();
    let changes = redline.changes().iter();
    let amount = changes.clone().find(|change| change.text(Side::New) == "$1,520,000").unwrap();
    let [rectangle] = redline.rectangles(amount, Side::New)[..] else { panic!() };
    assert_eq!(Some(rectangle.page), amount.new.as_ref().unwrap().page);
    assert!((30.0..80.0).contains(&(rectangle.right - rectangle.left)), "{rectangle:?}");
    assert!(redline.rectangles(amount, Side::Old).is_empty());

    let deletion = changes.clone().find(|change| change.new.is_none()).unwrap();
    assert!(redline.rectangles(deletion, Side::New).is_empty());
}

#[test]
fn options_from_a_configuration_act_as_the_methods_do() {
    let options = |json| serde_json::from_value::<Options>(json);
    let count = |json| {
        let redline = compare_bytes(b"It's due.", "It’s due.".as_bytes(), &options(json).unwrap());
        redline.unwrap().changes().len()
    };
    assert_eq!(count(json!({})), 0);
    assert_eq!(count(json!({"show": ["typography"]})), 1);
    assert_eq!(count(json!({"preset": "strict"})), 1);
    assert_eq!(count(json!({"preset": "strict", "hide": ["typography"]})), 0);
    assert!(options(json!({"presett": "strict"})).is_err());

    assert!(!options(json!({"passwords": "secret"})).unwrap_err().to_string().contains("secret"));

    let limited = options(json!({"limits": {"pages": 1}, "ocr": "never"})).unwrap();
    let refusal = compare_files(sample("old.pdf"), sample("new.pdf"), &limited).unwrap_err();
    assert_eq!(refusal.remedy(), Some(Remedy::RaiseLimit(Limit::Pages)));

    let chosen = json!({"author": "Legal", "date": "2027-03-01", "on": "old", "clean": true});
    let called = OutputOptions::default().author("Legal").on(Side::Old).clean(true);
    let [chosen, called] =
        [serde_json::from_value(chosen).unwrap(), called.date("2027-03-01").unwrap()]
            .map(|options| samples("docx").render(Form::Docx, &options).unwrap());
    assert_eq!(chosen, called);
    assert!(serde_json::from_value::<OutputOptions>(json!({"date": "tomorrow"})).is_err());
}

#[test]
fn the_drawing_of_a_pdf_reports_its_progress_to_the_end() {
    for inputs in ["docx", "pdf"] {
        let (sender, heard) = std::sync::mpsc::channel();
        let options =
            OutputOptions::default().on_progress(move |progress| sender.send(progress).unwrap());
        samples(inputs).render(Form::Pdf, &options).unwrap();
        let heard: Vec<_> = heard.try_iter().collect();
        assert!(
            heard.len() > 2 && heard.last().is_some_and(|last| last.done == last.total),
            "{heard:?}"
        );
    }
}

#[test]
fn a_form_is_parsed_from_its_extension() {
    assert_eq!("DOCX".parse(), Ok(Form::Docx));
    assert_eq!(Form::Markdown.extension().parse(), Ok(Form::Markdown));
    assert_eq!("xls".parse::<Form>().unwrap_err().kind(), ErrorKind::Usage);
}

#[test]
fn a_missing_password_is_told_from_a_wrong_one_and_no_flag_is_named() {
    let [word, pdf] = ["old.docx", "old.pdf"].map(|name| std::fs::read(sample(name)).unwrap());
    let word = onediff_docx::encrypt(&word, "right").unwrap();
    let pdf = onediff_pdf::encrypt(&pdf, "right").unwrap();
    for file in [word, pdf] {
        for (options, remedy) in [
            (Options::default(), Remedy::GivePassword),
            (Options::default().password("wrong"), Remedy::CorrectPassword),
        ] {
            let error = compare_bytes(&file, b"Text.", &options).unwrap_err();
            assert_eq!((error.kind(), error.remedy()), (ErrorKind::Encrypted, Some(remedy)));
            assert!(!error.to_string().contains("--"), "{error}");
        }
    }
    let marked = OutputOptions::default().view(View::Marked);
    let texts = onediff::compare_bytes(b"A fee.", b"A price.", &Options::default()).unwrap();
    let error = texts.render(Form::Pdf, &marked).unwrap_err();
    assert_eq!(error.remedy(), Some(Remedy::ChooseInlineView));
    assert!(!error.to_string().contains("--"), "{error}");
}

#[test]
fn an_error_keeps_its_source() {
    let options = Options::default();
    let error = compare_files("missing.docx", sample("new.docx"), &options).unwrap_err();
    let source = error.source().unwrap().downcast_ref::<std::io::Error>().unwrap();
    assert_eq!(source.kind(), std::io::ErrorKind::NotFound);

    let cut = &std::fs::read(sample("old.docx")).unwrap()[..900];
    let error = compare_bytes(cut, b"Text.", &options).unwrap_err();
    assert!(error.source().unwrap().is::<zip::result::ZipError>());
}

#[test]
fn an_output_can_be_cancelled_while_it_is_drawn_and_leaves_no_file() {
    let desk = Desk::new();
    let files = desk.count();
    // The first question comes before the drawing, and the last after it.
    for (inputs, name, least_questions) in
        [("docx", "a.docx", 3), ("docx", "a.pdf", 10), ("pdf", "a.pdf", 10), ("pdf", "a.html", 2)]
    {
        let redline = samples(inputs);
        for allowed in [0, least_questions - 1] {
            let asked = AtomicUsize::new(0);
            let options = OutputOptions::default()
                .cancel_when(move || asked.fetch_add(1, Ordering::Relaxed) >= allowed);
            let error = redline.save(desk.path(name), &options).unwrap_err();
            assert_eq!((error.kind(), desk.count()), (ErrorKind::Cancelled, files), "{name}");
        }
    }
}
