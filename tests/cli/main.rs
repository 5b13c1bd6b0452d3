//! The command and the crate, on the sample contract and on files that the tests write.

mod authors;
mod batch;
mod chain;
mod combine;
mod converted;
mod deciding;
mod embedding;
mod errors;
mod focus;
mod hostile;
mod laid_out;
mod library;
mod mail;
mod passwords;
mod pdf_mutations;
mod private;
mod reader_mutations;
mod repetitive;
mod rounds;
mod scans;
mod sight;
mod snapshots;
mod summary;
mod template;
mod text;
mod views;
mod warnings;
mod web;
mod web_styles;
mod word_mutations;
mod workbook_files;
mod workbook_formulas;
mod workbook_places;
mod workbook_rules;
mod workbook_sight;
mod workbooks;

#[allow(dead_code, reason = "the PDF crate's own tests use the rest")]
#[path = "../../formats/pdf/tests/suite/build.rs"]
mod pdf;
#[allow(dead_code, reason = "the Word crate's own tests use the rest")]
#[path = "../../formats/docx/tests/word/markup.rs"]
mod word;

#[allow(dead_code, reason = "the Word crate's own tests use the rest")]
#[path = "../../formats/docx/tests/word/generate.rs"]
mod generate;
#[allow(dead_code, reason = "the Word crate's own tests use the rest")]
#[path = "../../formats/docx/tests/word/inspect.rs"]
mod inspect;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Its name in the Word crate's own tests.
use word as markup;

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(name)
}

struct Ran {
    code: i32,
    out: String,
    err: String,
}

/// A scratch folder that has a copy of each sample, and in which the command runs.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Desk {
        let desk = Desk(tempfile::tempdir().unwrap());
        for name in ["old.docx", "new.docx", "old.pdf", "new.pdf"] {
            std::fs::copy(sample(name), desk.path(name)).unwrap();
        }
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn count(&self) -> usize {
        std::fs::read_dir(self.0.path()).unwrap().count()
    }

    fn program(&self, program: impl AsRef<OsStr>, arguments: &str) -> Ran {
        let done = Command::new(program)
            .args(arguments.split(' '))
            .current_dir(self.0.path())
            .output()
            .unwrap();
        let [out, err] =
            [done.stdout, done.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ran { code: done.status.code().unwrap_or(-1), out, err }
    }

    /// As a user's LibreOffice would, in a profile of this desk's own.
    fn save_with_libreoffice(&self, name: &str, ending: &str, folder: &str) {
        let profile = format!("-env:UserInstallation=file://{}", self.path("profile").display());
        let ran = self.program(
            "soffice",
            &format!("{profile} --headless --convert-to {ending} --outdir {folder} {name}"),
        );
        assert_eq!(ran.code, 0, "{}", ran.err);
    }

    fn run(&self, arguments: &str) -> Ran {
        self.program(env!("CARGO_BIN_EXE_onediff"), arguments)
    }

    /// What a run that must succeed prints.
    fn ok(&self, arguments: &str) -> String {
        let ran = self.run(arguments);
        assert_eq!(ran.code, 0, "{arguments}: {}", ran.err);
        ran.out
    }
}

#[test]
fn the_sample_shows_its_values_move_cascade_rename_and_stale_reference_in_any_pair_of_formats() {
    let desk = Desk::new();
    for pair in ["old.docx new.docx", "old.pdf new.pdf", "old.docx new.pdf", "old.pdf new.docx"] {
        let list = desk.ok(&format!("compare {pair}"));
        let mut rest = list.as_str();
        for expected in [
            "53 changes, 17 of them substantive",
            "is now 6.2, but is still cited as 5.2 in clause 10.2",
            "[-1 March 2027-] {+1 April 2027+}",
            "[-thirty (30) days-] {+sixty (60) days+}",
            "[-$1,250,000-] {+$1,520,000+}. (up USD 270,000, 21.6%)",
            "[-shall-] {+may+}",
            "Clause moved",
            "30 clauses renumbered, starting with 5 → 6; 6 references updated",
            "“Goods” → “Products”, in 4 places",
            "Verified",
        ] {
            rest = rest
                .split_once(expected)
                .unwrap_or_else(|| panic!("{pair}: no {expected} in\n{list}"))
                .1;
        }
    }
}

#[test]
fn a_signing_copy_with_the_same_words_has_no_changes() {
    let desk = Desk::new();
    assert_eq!(desk.run("compare new.docx new.pdf --exit-code").code, 0);
    assert_eq!(desk.run("compare old.docx new.pdf --exit-code").code, 1);
}

#[test]
fn a_word_redline_accepts_to_the_new_version_and_rejects_to_the_old() {
    let desk = Desk::new();
    desk.write("old.txt", desk.ok("read old.docx").replace('\n', "\n\n"));
    for pair in [
        "old.docx new.docx",
        "old.docx new.pdf",
        "old.pdf new.docx",
        "old.pdf new.pdf",
        "old.txt new.pdf",
    ] {
        desk.ok(&format!("compare {pair} --out redline.docx"));
        for (verb, has, lacks) in
            [("accept", "sixty (60)", "thirty (30)"), ("reject", "thirty (30)", "sixty (60)")]
        {
            desk.ok(&format!("{verb} redline.docx --out resolved.docx"));
            let text = desk.ok("read resolved.docx");
            assert!(text.contains(has) && !text.contains(lacks), "{pair}, {verb}");
            assert_eq!(text.contains("independent accountant"), verb == "accept", "{pair}, {verb}");
        }
    }
}

#[test]
fn every_output_is_the_same_bytes_at_any_thread_count() {
    let desk = Desk::new();
    for (pair, form) in
        [("docx", "docx"), ("docx", "pdf"), ("pdf", "pdf"), ("pdf", "html"), ("pdf", "json")]
    {
        let [one, four] = [1, 4].map(|jobs| {
            desk.ok(&format!("compare old.{pair} new.{pair} --jobs {jobs} --out out.{form}"));
            desk.read(&format!("out.{form}"))
        });
        assert!(one == four, "{pair} to {form}");
    }
}

#[test]
fn text_files_as_people_save_them_compare_as_clean_ones() {
    let (desk, text) = (Desk::new(), "1. Résiliation\n\nThe fee is\n€30.\n");
    desk.write("clean.txt", text);
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{text}").encode_utf16().flat_map(order).collect::<Vec<_>>()
    };
    for saved in [
        format!("\u{FEFF}{text}").into_bytes(),
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('é', "e\u{301}").into_bytes(),
        text.replace("is\n", "is ").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        desk.write("saved.txt", &saved);
        assert_eq!(
            desk.run("compare clean.txt saved.txt --exit-code --preset strict").code,
            0,
            "{saved:?}"
        );
    }
}

#[test]
fn every_subcommand_has_an_example_and_a_completion() {
    let desk = Desk::new();
    let script = desk.ok("completions bash");
    for name in [
        "compare", "combine", "chain", "batch", "read", "accept", "reject", "clean", "diff",
        "patch", "merge",
    ] {
        assert!(
            desk.ok(&format!("{name} --help")).contains(&format!("\n  onediff {name} ")),
            "{name}"
        );
        assert!(script.contains(&format!("onediff,{name})")), "{name}");
    }
}
