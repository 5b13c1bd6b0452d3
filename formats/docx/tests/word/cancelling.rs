//! A caller can follow and stop a redline while it is written.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use onediff_compare::{Settings, compare};
use onediff_docx::{Error, RedlineOptions};
use onediff_model::{Monitor, Pair, Progress, Stage};

use crate::markup::{docx, paragraph};

#[test]
fn writing_stops_between_paragraphs() {
    const PARAGRAPHS: usize = 100;
    let files = Pair::new("due", "waived").map(|word| {
        let clauses = (0..PARAGRAPHS).map(|number| paragraph(&format!("Fee {number} is {word}.")));
        crate::read(&docx(&clauses.collect::<String>()))
    });
    let comparison =
        compare(files.as_ref().map(|(document, _)| document.clone()), &Settings::default());
    let asked = Arc::new(AtomicUsize::new(0));
    let counter = asked.clone();
    let is_half_done = move || counter.fetch_add(1, Ordering::Relaxed) >= PARAGRAPHS / 2;
    let monitor = Monitor { is_cancelled: Some(Arc::new(is_half_done)), listener: None };

    let sources = files.as_ref().map(|(_, source)| Some(source));
    let written = onediff_docx::redline(&comparison, sources, &RedlineOptions::default(), &monitor);
    assert!(matches!(written, Err(Error::Cancelled(_))));
    assert_eq!(asked.load(Ordering::Relaxed), PARAGRAPHS / 2 + 1);
}

#[test]
fn writing_reports_its_progress() {
    let files = Pair::new("due", "waived").map(|word| crate::read(&docx(&paragraph(word))));
    let comparison =
        compare(files.as_ref().map(|(document, _)| document.clone()), &Settings::default());
    let steps = Arc::new(Mutex::new(Vec::new()));
    let heard = steps.clone();
    let listener =
        move |step: Progress| heard.lock().unwrap().push((step.stage, step.done, step.total));
    let monitor = Monitor { is_cancelled: None, listener: Some(Arc::new(listener)) };

    let sources = files.as_ref().map(|(_, source)| Some(source));
    onediff_docx::redline(&comparison, sources, &RedlineOptions::default(), &monitor).unwrap();
    assert_eq!(*steps.lock().unwrap(), [0, 1, 2].map(|done| (Stage::Writing, done, 2)));
}
