//! The crate, as a service uses it.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use onediff::{
    Batch, ErrorKind, FindingKind, Form, Input, Options, OutputOptions, Redline, Revisions, Side,
    Stage, compare_bytes, compare_files,
};

use crate::{Desk, sample};

#[test]
fn results_and_options_cross_threads() {
    fn crosses<T: Send + Sync>(value: T) -> T {
        std::thread::scope(|scope| scope.spawn(|| value).join().unwrap())
    }
    let options = crosses(Options::default());
    let error = crosses(compare_bytes(b"", b"text", &options).unwrap_err());
    assert_eq!((error.kind(), error.file()), (ErrorKind::Empty, Some("old")));
    assert_eq!(
        crosses(compare_bytes(b"A fee.", b"A price.", &options).unwrap()).changes().len(),
        1
    );
}

#[test]
fn a_stored_list_is_verified_again_and_drawn_without_the_inputs() {
    let redline =
        compare_files(sample("old.docx"), sample("new.pdf"), &Options::default()).unwrap();
    let render =
        |redline: &Redline, form| redline.render(form, &OutputOptions::default()).unwrap().bytes;
    let stored = Redline::from_json(&render(&redline, Form::Json), &Default::default()).unwrap();
    assert!(render(&stored, Form::Markdown) == render(&redline, Form::Markdown));
    // The list does not keep the places of findings, which only our own copy of the page marks.
    let page = |redline: &Redline| {
        redline.render(Form::Html, &OutputOptions::default().clean(true)).unwrap().bytes
    };
    assert!(page(&stored) == page(&redline));
    let forged = String::from_utf8(render(&redline, Form::Json)).unwrap().replacen(
        "sixty (60)",
        "forty (40)",
        1,
    );
    assert_eq!(
        Redline::from_json(forged.as_bytes(), &Default::default()).unwrap_err().kind(),
        ErrorKind::Unverified
    );
}

#[test]
fn an_edit_made_with_tracking_off_is_a_finding() {
    let desk = Desk::new();
    let agreed = "The fee is $100.\n\nThe Buyer inspects the goods on arrival.";
    desk.write("agreed.txt", agreed);
    desk.write("silent.txt", agreed.replace("$100", "$900"));
    desk.write("returned.txt", agreed.replace("$100", "$900").replace("arrival", "collection"));
    desk.ok("compare silent.txt returned.txt --out returned.docx");
    let redline =
        compare_files(desk.path("agreed.txt"), desk.path("returned.docx"), &Options::default())
            .unwrap();
    let [finding] = redline.findings() else { panic!("{:?}", redline.findings()) };
    assert_eq!(finding.kind, FindingKind::UntrackedChange);
    assert_eq!(redline.changes()[finding.changes[0]].text(Side::New), "$900");

    let refusal =
        Input::open(desk.path("returned.docx"), &Options::default().revisions(Revisions::Refuse));
    assert_eq!(refusal.unwrap_err().kind(), ErrorKind::HasRevisions);
}

#[test]
fn a_list_stored_by_version_1_opens_whole() {
    let stored = include_bytes!("stored-v1.json");
    let redline = Redline::from_json(stored, &Default::default()).unwrap();
    fn is_kept(was: &serde_json::Value, now: &serde_json::Value) -> bool {
        use serde_json::Value::{Array, Object};
        match (was, now) {
            (Object(was), _) => was.iter().all(|(key, value)| is_kept(value, &now[key])),
            (Array(was), Array(now)) => {
                was.len() == now.len() && was.iter().zip(now).all(|(a, b)| is_kept(a, b))
            }
            _ => was == now,
        }
    }
    let parse = |json: &[u8]| serde_json::from_slice(json).unwrap();
    assert!(is_kept(&parse(stored), &parse(&redline.to_json())));
    let page =
        String::from_utf8(redline.render(Form::Html, &OutputOptions::default()).unwrap().bytes)
            .unwrap();
    assert!(page.contains("sixty (60) days") && page.contains("still cited"));
}

#[test]
fn progress_is_reported_to_its_end() {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let listener = heard.clone();
    let options =
        Options::default().on_progress(move |progress| listener.lock().unwrap().push(progress));
    compare_files(sample("old.docx"), sample("new.pdf"), &options).unwrap();
    let heard = heard.lock().unwrap();
    let of = |stage| heard.iter().filter(move |progress| progress.stage == stage);
    assert_eq!(of(Stage::Reading).filter(|progress| progress.done == progress.total).count(), 2);
    assert!(of(Stage::Reading).count() > 3);
    assert!(of(Stage::Comparing).map(|progress| progress.done).eq(0..=heard.last().unwrap().total));
}

#[test]
fn the_work_can_be_cancelled_wherever_it_asks() {
    let run = |allowed: usize| {
        let asked = AtomicUsize::new(0);
        let options = Options::default()
            .cancel_when(move || asked.fetch_add(1, Ordering::Relaxed) >= allowed);
        compare_files(sample("old.docx"), sample("new.pdf"), &options)
            .err()
            .map(|error| error.kind())
    };
    let ends = (0..).map_while(run).inspect(|kind| assert_eq!(*kind, ErrorKind::Cancelled));
    assert!(ends.count() > 12);
}

#[test]
fn a_cancelled_batch_writes_no_index() {
    let desk = Desk::new();
    desk.write("new/a.txt", "A fee.");
    desk.write("old/a.txt", "A price.");
    let batch = Batch::new(desk.path("old"), desk.path("new"), desk.path("out")).unwrap();
    let error = batch
        .run(&Options::default().cancel_when(|| true), &OutputOptions::default(), |_| {})
        .unwrap_err();
    assert_eq!((error.kind(), desk.path("out/index.html").exists()), (ErrorKind::Cancelled, false));
}
