//! Accepting and rejecting single changes.

use onediff::{
    Decisions, ErrorKind, Form, Options, OutputOptions, Redline, Selection, Side, compare_bytes,
};

use crate::Desk;
use crate::generate::Author;
use crate::inspect::Opened;
use crate::word::{docx, paragraph, paragraphs, table};

fn word_file(redline: &Redline) -> Vec<u8> {
    redline.render(Form::Docx, &OutputOptions::default()).unwrap().bytes
}

fn decisions(accepted: &str, rejected: &str) -> Decisions {
    let selection = |text: &str| text.parse::<Selection>().unwrap();
    let decisions = Decisions::default();
    let decisions =
        if accepted.is_empty() { decisions } else { decisions.accept(selection(accepted)) };
    if rejected.is_empty() { decisions } else { decisions.reject(selection(rejected)) }
}

/// The paragraphs with the tracked changes rejected, and with them accepted, and the warnings' codes.
fn decide(old: &str, new: &str, accepted: &str, rejected: &str) -> ([String; 2], Vec<String>) {
    let options = Options::default();
    let redline = compare_bytes(&docx(old), &docx(new), &options).unwrap();
    let decided = redline.decide(&decisions(accepted, rejected), &options).unwrap();
    let file = word_file(&decided);
    let texts = [onediff::reject, onediff::accept].map(|resolve| {
        let resolved = Opened::new(&resolve(&file, &options).unwrap());
        resolved.all("w:p").iter().map(|own| own.words()).collect::<Vec<_>>().join("|")
    });
    (texts, decided.warnings().iter().map(|warning| warning.code.to_string()).collect())
}

fn holds_for_random_subsets(seed: u64) -> bool {
    let mut author = Author::new(seed);
    let old = author.sample();
    let (old, new) = (old.render(0), author.revise(&old).render(0));
    let options = Options::default();
    let redline = compare_bytes(&old, &new, &options).unwrap();
    if redline.changes().is_empty() {
        return false;
    }
    let lots: Vec<u8> = redline.changes().iter().map(|_| author.random.u8(..3)).collect();
    let drawn =
        |lot| Selection::of(redline.changes().iter().filter(|change| lots[change.id] == lot));
    let named = Decisions::default().accept(drawn(0)).reject(drawn(1));
    let decided = match redline.decide(&named, &options) {
        Err(error) if error.to_string().contains("accept them all or reject them all") => {
            return false;
        }
        decided => decided.unwrap(),
    };
    let file = word_file(&decided);
    Opened::new(&file).assert_sound();

    // Deciding in two steps gives what deciding at once does.
    let words = |file: &[u8]| {
        let opened = Opened::new(file);
        opened.all("w:body").iter().map(|body| body.words()).collect::<String>()
    };
    let at_once = |all: Decisions| words(&word_file(&redline.decide(&all, &options).unwrap()));
    assert_eq!(
        words(&onediff::accept(&file, &options).unwrap()),
        at_once(named.clone().accept(Selection::rest()))
    );
    assert_eq!(
        words(&onediff::reject(&file, &options).unwrap()),
        at_once(named.reject(Selection::rest()))
    );
    assert_eq!(at_once(decisions("rest", "")), words(&new));
    true
}

#[test]
fn random_subsets_of_random_edits_are_decided_exactly() {
    let count = std::env::var("ONEDIFF_SEEDS")
        .map_or(60, |range| range.rsplit('.').next().unwrap().parse().unwrap());
    let outcomes: Vec<_> = (0..count)
        .map(|seed| (seed, std::panic::catch_unwind(|| holds_for_random_subsets(seed)).ok()))
        .collect();
    let failed: Vec<u64> =
        outcomes.iter().filter(|(_, held)| held.is_none()).map(|(seed, _)| *seed).collect();
    assert_eq!(failed, [0; 0], "these seeds fail");
    assert!(outcomes.iter().filter(|(_, held)| *held == Some(true)).count() > outcomes.len() / 2);
}

#[test]
fn a_change_is_made_undone_or_left_tracked() {
    let old = paragraph("The Keeper stores 10 barrels in the north cellar until May.");
    let new = paragraph("The Keeper stores 20 barrels in the south cellar until June.");
    let (texts, warnings) = decide(&old, &new, "1", "2");
    assert_eq!(
        texts,
        [
            "The Keeper stores 20 barrels in the north cellar until May.",
            "The Keeper stores 20 barrels in the north cellar until June."
        ]
    );
    assert_eq!(warnings, [""; 0]);
}

#[test]
fn a_move_goes_with_the_edit_on_its_way_and_says_so() {
    let [tasting, store, pay] = [
        "The Owner may taste from any barrel on giving the Keeper a week of notice in writing.",
        "The Keeper stores the barrels in a dry cellar and turns each of them once a month by hand.",
        "The Owner pays the rent on the first working day of each quarter, without any deduction at all.",
    ];
    let edited = tasting.replace("week", "month");
    let (old, new) = (paragraphs(&[tasting, store, pay]), paragraphs(&[store, pay, &edited]));
    let ([low, high], warnings) = decide(&old, &new, "", "1");
    assert_eq!((&low, &high), (&[tasting, store, pay].join("|"), &low));
    assert_eq!(warnings, ["decide.together"]);
}

#[test]
fn a_row_comes_with_all_its_cells() {
    let old = table(&[&["Cask", "£10"], &["Tun", "£40"]]) + &paragraph("Paid monthly.");
    let new = table(&[&["Cask", "£10"], &["Firkin", "£3"], &["Tun", "£45"]])
        + &paragraph("Paid monthly.");
    let ([low, _], _) = decide(&old, &new, "1", "");
    assert_eq!(low, "Cask|£10|Firkin|£3|Tun|£40|Paid monthly.");
}

#[test]
fn a_space_that_gave_way_to_a_sign_goes_with_it() {
    let (old, new) = (
        paragraph("The rent is paid to the Keeper "),
        paragraph("The rent is paid to the Keeper."),
    );
    assert_eq!(decide(&old, &new, "1", "rest").0[0], "The rent is paid to the Keeper.");
}

#[test]
fn a_key_names_the_same_change_under_another_preset() {
    let [old, new] =
        ["old.docx", "new.docx"].map(|name| std::fs::read(crate::sample(name)).unwrap());
    let usual = compare_bytes(&old, &new, &Options::default()).unwrap();
    let strict =
        compare_bytes(&old, &new, &Options::default().preset(onediff::Preset::Strict)).unwrap();
    let file = usual.tracked_file(&OutputOptions::default()).unwrap();
    let written = Opened::new(&file.output.bytes);
    let change =
        usual.changes().iter().find(|change| change.text(Side::New) == "$1,520,000").unwrap();
    let same = strict.changes().iter().find(|other| other.key == change.key).unwrap();
    assert_eq!(same.text(Side::New), "$1,520,000");
    let is_own = |node: &&&crate::inspect::Node| {
        file.revisions(change).contains(&node.get("w:id").parse().unwrap())
    };
    assert_eq!(
        written.all("w:ins").iter().filter(is_own).map(|node| node.words()).collect::<String>(),
        "$1,520,000"
    );
}

#[test]
fn taking_a_rename_in_part_gives_findings() {
    let desk = Desk::new();
    let list = desk.ok("compare old.docx new.docx --list");
    let last = list.lines().rfind(|line| line.contains("{+Products+}")).unwrap();
    let number = last.split_whitespace().next().unwrap();
    let ran = desk
        .run(&format!("compare old.docx new.docx --reject {number} --accept rest --out out.docx"));
    assert!(
        ran.code == 0 && ran.err.contains("decide.in-part") && ran.err.contains("“Goods”"),
        "{}",
        ran.err
    );
}

#[test]
fn references_that_followed_a_rejected_clause_are_findings() {
    let ran = Desk::new().run("compare old.docx new.docx --reject clause:5 --accept rest");
    assert!(ran.out.contains("is now 8.1, but is still cited as 9.1"), "{}", ran.out);
    assert!(!ran.out.contains("was deleted"), "{}", ran.out);
}

#[test]
fn what_is_left_out_goes_with_the_rest() {
    let desk = Desk::new();
    desk.ok("compare old.docx new.docx --ignore tables --reject rest --out out.docx");
    assert_eq!(desk.run("compare old.docx out.docx --exit-code").code, 0);
}

#[test]
fn a_pdf_can_fill_a_cell_and_give_a_column_but_no_table() {
    let rows: [&[&str]; 3] =
        [&["Service", "Fee", "Due"], &["Hosting", "$10", "May"], &["Audit", "$40", "June"]];
    let [old, new] = [2, 3].map(|columns| {
        docx(&(table(&rows.map(|row| &row[..columns])) + &paragraph("They exclude tax.")))
    });
    let options = Options::default();
    let print = compare_bytes(&new, &new, &options).unwrap();
    let clean = OutputOptions::default().clean(true).view(onediff::View::Inline);
    let print = print.render(Form::Pdf, &clean).unwrap().bytes;
    let redline = compare_bytes(&old, &print, &options).unwrap();
    let decided = redline.decide(&decisions("rest", ""), &options).unwrap();
    let cells = decided.document(Side::New).nodes().iter();
    assert_eq!(cells.filter(|node| node.kind == onediff::NodeKind::Cell).count(), 9);

    let redline = compare_bytes(&docx(&paragraph("They exclude tax.")), &print, &options).unwrap();
    let error = redline.decide(&decisions("rest", ""), &options).unwrap_err();
    assert!(error.to_string().contains("needs a new cell"), "{error}");

    let blank =
        table(&[rows[0], &["Hosting", "", "May"], rows[2]]) + &paragraph("They exclude tax.");
    let redline = compare_bytes(&docx(&blank), &print, &options).unwrap();
    let decided = redline.decide(&decisions("rest", ""), &options).unwrap();
    assert!(decided.document(Side::New).text().contains("Hosting\r$10\rMay"));
}

#[test]
fn a_pdf_gives_its_clauses_their_levels_and_its_rows_their_cells() {
    let desk = Desk::new();
    desk.ok("compare old.docx new.pdf --accept rest --out out.docx");
    let rows = |name: &str| Opened::new(&desk.read(name)).all("w:tr").len();
    assert!(rows("out.docx") == rows("new.docx") && rows("out.docx") > rows("old.docx"));
    desk.ok("compare old.docx new.pdf --accept clause:5 --reject rest --out out.docx");
    let text = desk.ok("read out.docx");
    assert!(
        text.lines().any(|line| line.starts_with("5.2") && line.contains("bears the cost")),
        "{text}"
    );
}

#[test]
fn a_selection_of_nothing_or_of_both_sides_writes_nothing() {
    let desk = Desk::new();
    let before = desk.count();
    for flags in [
        "--accept 999",
        "--accept 0",
        "--reject clause:77",
        "--accept author:Nobody",
        "--accept 1-3 --reject 3",
        "--accept rest --reject rest",
        "--accept most",
    ] {
        let ran = desk.run(&format!("compare old.docx new.docx {flags} --out out.docx"));
        assert_eq!((ran.code, desk.count()), (2, before), "{flags}: {}", ran.err);
    }
    let redline = compare_bytes(b"A fee.", b"A price.", &Options::default()).unwrap();
    let error = redline.decide(&decisions("2", ""), &Options::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Usage);
}
