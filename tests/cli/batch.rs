//! `onediff batch`.

use std::time::UNIX_EPOCH;

use crate::Desk;

fn desk() -> Desk {
    let desk = Desk::new();
    for (name, sample) in [("a/supply.docx", "old.docx"), ("b/supply.docx", "new.docx")] {
        desk.write(name, desk.read(sample));
    }
    desk.write("a/hr/terms.txt", "Pay within 30 days.");
    desk.write("b/hr/terms.txt", "Pay within 30 days.");
    desk
}

/// The name and status of each line of the index.
fn index(desk: &Desk, folder: &str) -> Vec<String> {
    let csv = desk.text(&format!("{folder}/index.csv"));
    csv.lines().skip(1).map(|line| line.split(',').take(2).collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn files_pair_by_name_and_then_by_stem_and_the_rest_are_listed() {
    let desk = desk();
    desk.write("a/Signed.docx", desk.read("new.docx"));
    desk.write("b/signed.pdf", desk.read("new.pdf"));
    ["a/gone.txt", "b/fresh.txt", "b/~$supply.docx", "b/.DS_Store"]
        .iter()
        .for_each(|name| desk.write(name, "Words"));
    assert_eq!(desk.run("batch a b --out-dir out --exit-code").code, 1);
    assert_eq!(
        index(&desk, "out"),
        [
            "fresh.txt only new",
            "gone.txt only old",
            "hr/terms.txt same",
            "signed.pdf same",
            "supply.docx changed"
        ]
    );
    desk.ok("compare a/supply.docx b/supply.docx --out alone.docx");
    assert!(desk.read("out/supply.redline.docx") == desk.read("alone.docx"));
    assert!(
        desk.path("out/signed.redline.pdf").exists()
            && desk.path("out/hr/terms.redline.html").exists()
    );
    assert!(desk.text("out/index.html").contains(r#"href="./hr/terms.redline.html""#));
}

#[test]
fn a_precedent_meets_every_other_file_and_like_names_keep_their_own_redlines() {
    let desk = desk();
    desk.write("b/supply.pdf", desk.read("old.pdf"));
    desk.write("b/model.docx", desk.read("old.docx"));
    desk.ok("batch b/model.docx b --out-dir b/out --form md");
    desk.ok("batch b/model.docx b --out-dir b/out --form md --jobs 1");
    assert_eq!(
        index(&desk, "b/out"),
        ["hr/terms.txt changed", "supply.docx changed", "supply.pdf same"]
    );
    assert_ne!(desk.text("b/out/supply.redline.md"), desk.text("b/out/supply.pdf.redline.md"));
}

#[test]
fn a_bad_file_stops_no_other_and_loses_its_earlier_redline() {
    let desk = desk();
    desk.ok("batch a b --out-dir out");
    desk.write("b/supply.docx", &desk.read("new.docx")[..500]);
    desk.write("b/hr/terms.txt", "Pay within 60 days.");
    let ran = desk.run("batch a b --out-dir out");
    assert!(
        ran.code == 2 && ran.err.contains("supply.docx: the Word file is damaged"),
        "{}",
        ran.err
    );
    assert_eq!(index(&desk, "out"), ["hr/terms.txt changed", "supply.docx failed"]);
    assert!(!desk.path("out/supply.redline.docx").exists());
}

#[test]
fn a_rerun_skips_a_pair_unless_an_input_an_option_or_an_output_differs() {
    let desk = desk();
    let is_skipped = |flags: &str| {
        let redline =
            std::fs::File::options().write(true).open(desk.path("out/hr/terms.redline.html"));
        _ = redline.and_then(|file| file.set_modified(UNIX_EPOCH));
        desk.ok(&format!("batch a b --out-dir out{flags}"));
        desk.path("out/hr/terms.redline.html").metadata().unwrap().modified().unwrap() == UNIX_EPOCH
    };
    assert!(!is_skipped(""));
    let first = desk.text("out/index.csv");
    assert!(is_skipped(" --jobs 1") && desk.text("out/index.csv") == first);
    desk.write("b/hr/terms.txt", "Pay within 60 days.");
    assert!(!is_skipped("") && is_skipped(""));
    for flags in [" --preset strict", " --view side-by-side", " --form html,csv"] {
        assert!(!is_skipped(flags) && is_skipped(flags), "{flags}");
    }
    std::fs::remove_file(desk.path("out/hr/terms.redline.csv")).unwrap();
    assert!(!is_skipped(" --form html,csv"));
}

#[test]
fn a_rerun_writes_again_a_redline_that_was_cut_short_or_altered() {
    let desk = desk();
    desk.ok("batch a b --out-dir out");
    let whole = desk.read("out/supply.redline.docx");
    for damaged in [Vec::new(), whole[..whole.len() / 2].to_vec(), vec![0; whole.len()]] {
        desk.write("out/supply.redline.docx", damaged);
        desk.ok("batch a b --out-dir out");
        assert!(desk.read("out/supply.redline.docx") == whole);
    }
}

#[test]
fn a_folder_whose_records_have_no_digests_is_run_again_to_the_same_index() {
    let desk = desk();
    desk.ok("batch a b --out-dir out");
    let first = desk.text("out/index.csv");
    let records: Vec<_> = std::fs::read_dir(desk.path("out/.onediff"))
        .unwrap()
        .map(|own| own.unwrap().path())
        .collect();
    assert_eq!(records.len(), 2);
    for path in records {
        let text = std::fs::read_to_string(&path).unwrap();
        std::fs::write(path, format!("{}}}", text.split_once(r#","digests""#).unwrap().0)).unwrap();
    }
    desk.write("out/supply.redline.docx", "");
    desk.ok("batch a b --out-dir out");
    assert!(
        desk.text("out/index.csv") == first && !desk.read("out/supply.redline.docx").is_empty()
    );
}

#[test]
fn names_as_long_as_a_file_system_allows_keep_their_own_redlines() {
    let desk = desk();
    for name in ["n".repeat(250) + "1", "n".repeat(250) + "2", "é".repeat(125)] {
        desk.write(&format!("a/long/{name}.txt"), "Pay within 30 days.");
        desk.write(&format!("b/long/{name}.txt"), "Pay within 60 days.");
    }
    desk.ok("batch a b --out-dir out");
    assert_eq!(std::fs::read_dir(desk.path("out/long")).unwrap().count(), 3);
}

#[cfg(unix)]
#[test]
fn file_names_stay_text_in_both_indexes_and_a_link_leads_in_no_circle() {
    let desk = desk();
    ["a", "b"].iter().for_each(|folder| desk.write(&format!("{folder}/=1+1 <i>#?.txt"), "Words"));
    std::os::unix::fs::symlink(desk.path("a"), desk.path("a/again")).unwrap();
    desk.ok("batch a b --out-dir out");
    assert_eq!(
        index(&desk, "out"),
        ["'=1+1 <i>#?.txt same", "hr/terms.txt same", "supply.docx changed"]
    );
    let page = desk.text("out/index.html");
    assert!(!page.contains("<i>") && page.contains("./%3D1%2B1%20%3Ci%3E%23%3F.redline.html"));
}

#[test]
fn wrong_use_is_refused_and_no_input_is_overwritten() {
    let desk = desk();
    std::fs::create_dir(desk.path("empty")).unwrap();
    let before = desk.count();
    for (arguments, advice) in [
        ("old.docx new.docx --out-dir out", "needs a folder"),
        ("a b --out-dir b", "among the inputs"),
        ("a nowhere --out-dir out", "nowhere"),
        ("old.docx empty --out-dir out", "no files"),
        ("a b --out-dir old.docx", "cannot be written"),
    ] {
        let ran = desk.run(&format!("batch {arguments}"));
        assert!(ran.code == 2 && ran.err.contains(advice), "{arguments}: {}", ran.err);
    }
    assert_eq!(desk.count(), before);
    ["a/b/x.txt", "b/b/x.txt", "b/x.redline.html"]
        .iter()
        .for_each(|name| desk.write(name, "An input"));
    assert!(desk.run("batch a b --out-dir .").err.contains("overwrite an input"));
    assert_eq!(desk.text("b/x.redline.html"), "An input");
}
