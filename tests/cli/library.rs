//! The crate, as a service uses it.

use onediff::*;

use crate::{Desk, sample};

#[test]
fn results_and_options_cross_threads() {
    fn crosses<T: Send + Sync>(value: T) -> T {
        std::thread::scope(|scope| scope.spawn(|| value).join().unwrap())
    }
    let options = crosses(Options::default());
    let error = crosses(compare_bytes(b"", b"text", &options).unwrap_err());
    assert_eq!((error.kind(), error.file()), (ErrorKind::Empty, Some("old")));
    assert_eq!(crosses(compare_bytes(b"A fee.", b"A price.", &options).unwrap()).changes().len(), 1);
}

#[test]
fn a_stored_list_is_verified_again_and_drawn_without_the_inputs() {
    let redline = compare_files(sample("old.docx"), sample("new.pdf"), &Options::default()).unwrap();
    let render = |redline: &Redline, form| redline.render(form, &OutputOptions::default()).unwrap().bytes;
    let stored = Redline::from_json(&render(&redline, Form::Json)).unwrap();
    assert!(render(&stored, Form::Html) == render(&redline, Form::Html));
    let forged =
        String::from_utf8(render(&redline, Form::Json)).unwrap().replacen("sixty (60)", "forty (40)", 1);
    assert_eq!(Redline::from_json(forged.as_bytes()).unwrap_err().kind(), ErrorKind::Unverified);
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
        compare_files(desk.path("agreed.txt"), desk.path("returned.docx"), &Options::default()).unwrap();
    let [finding] = redline.findings() else { panic!("{:?}", redline.findings()) };
    assert_eq!(finding.kind, FindingKind::UntrackedChange);
    assert_eq!(redline.changes()[finding.changes[0]].text(Side::New), "$900");

    let refusal = Input::open(desk.path("returned.docx"), &Options::default().revisions(Revisions::Refuse));
    assert_eq!(refusal.unwrap_err().kind(), ErrorKind::HasRevisions);
}
