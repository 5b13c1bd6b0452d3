//! No private word gets out.

mod plant;

use std::collections::BTreeSet;
use std::io::{Cursor, Read};

use onediff::{Form, Input, Options, OutputOptions, Preset};
use plant::{MARKER, pdf_file, word_file};

use crate::Desk;

const VERSIONS: [&str; 3] = ["old", "mid", "new"];

/// What screen readers and signing services need. A cleaned file keeps its own.
const LABELS: [&str; 5] = ["alternative", "picturename", "tip", "alias", "tag"];

fn desk(seed: u64) -> Desk {
    let desk = Desk(tempfile::tempdir().unwrap());
    for (version, name) in VERSIONS.into_iter().enumerate() {
        desk.write(&format!("{name}.docx"), word_file(seed, version, name));
        desk.write(&format!("{name}.pdf"), pdf_file(seed, version, name));
    }
    desk
}

/// A file's bytes, and all that unpacking or reading it gives.
fn unpacked(bytes: &[u8]) -> Vec<u8> {
    let mut all = bytes.to_vec();
    if let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) {
        (0..archive.len())
            .for_each(|index| _ = archive.by_index(index).unwrap().read_to_end(&mut all).unwrap());
    }
    if bytes.starts_with(b"%PDF") {
        let mut file = lopdf::Document::load_mem(bytes).unwrap();
        file.decompress();
        for object in file.objects.values() {
            all.extend(format!("{object:?}").bytes());
            all.extend(object.as_stream().map_or(&[][..], |stream| &stream.content));
        }
        all.extend(
            Input::from_bytes("output", bytes.to_vec(), &Options::default())
                .unwrap()
                .text()
                .bytes(),
        );
    }
    all
}

fn markers(bytes: &[u8]) -> BTreeSet<String> {
    // Without its zeros, UTF-16 reads as ASCII.
    let text = String::from_utf8_lossy(&unpacked(bytes)).replace('\0', "");
    let word = |(at, _): (usize, &str)| {
        text[at..].chars().take_while(char::is_ascii_lowercase).collect::<String>()
    };
    let words = text.match_indices(MARKER).map(word);
    words.filter(|word| VERSIONS.iter().any(|name| word.contains(name))).collect()
}

impl Desk {
    /// Runs a command that writes `outputs`. Only those in the host's own format may hold markers,
    /// and only its own.
    fn assert_no_leak(&self, command: &str, outputs: &[&str], host: &str) {
        let flags: String = outputs.iter().map(|name| format!(" --out {name}")).collect();
        let ran = self.run(&format!("{command}{flags}"));
        assert_eq!(ran.code, 0, "{command}: {}", ran.err);
        let printed = ran.out + &ran.err;
        // Reports say who made a change that the new file tracks.
        let authors: BTreeSet<String> = match command.starts_with("compare") {
            true => [format!("{MARKER}revisernew")].into(),
            false => [].into(),
        };
        assert_eq!(&markers(printed.as_bytes()) - &authors, [].into(), "{command}: {printed}");
        for name in outputs {
            let is_built_on_host =
                host.split_once('.').is_some_and(|(_, form)| name.ends_with(form));
            let mut allowed = if is_built_on_host { markers(&self.read(host)) } else { [].into() };
            if command.contains("clean") {
                allowed.retain(|marker| {
                    LABELS.iter().any(|place| marker[MARKER.len()..].starts_with(place))
                });
            }
            let has_clean_form = ["docx", "pdf", "html"].iter().any(|form| name.ends_with(form));
            if !(command.contains("--clean") && has_clean_form) {
                allowed.extend(authors.clone());
            }
            let mut leaked = &markers(&self.read(name)) - &allowed;
            // Reviewers' comments are meant to be seen, and a change list is never the copy for the
            // other side.
            if command.starts_with("combine")
                && (!command.contains("--clean") || name.ends_with("json"))
            {
                leaked.retain(|marker| !marker.contains("comment") || marker.ends_with("old"));
            }
            assert_eq!(leaked, [].into(), "{command} --out {name}");
        }
    }
}

const EVERY_FORM: [&str; 6] = ["out.docx", "out.pdf", "out.html", "out.json", "out.csv", "out.md"];
const FORMS_OF_SEVERAL: [&str; 3] = ["out.docx", "out.html", "out.json"];

#[test]
fn no_marker_is_in_any_output_of_compare() {
    for seed in 0..8 {
        let desk = desk(seed);
        let [old, new] = [seed % 2, seed / 2 % 2].map(|lot| ["docx", "pdf"][lot as usize]);
        let (old, new) = (format!("old.{old}"), format!("new.{new}"));
        let compare = format!("compare {old} {new}");
        // The Word file is the host of a Word redline, whichever side it is on.
        let word_host = if new.ends_with("docx") { &new } else { &old };
        desk.assert_no_leak(&compare, &[], "");
        desk.assert_no_leak(&compare, &EVERY_FORM[1..], &new);
        desk.assert_no_leak(&compare, &["out.docx"], word_host);
        if seed < 4 {
            desk.assert_no_leak(&format!("{compare} --view pages"), &["out.pdf", "out.html"], "");
            desk.assert_no_leak(
                &format!("{compare} --plain-marks --clean"),
                &["out.docx"],
                word_host,
            );
        }
        if seed < 4 {
            desk.assert_no_leak(
                &format!("{compare} --view side-by-side"),
                &["out.pdf", "out.html"],
                "",
            );
            desk.assert_no_leak(
                &format!("{compare} --view inline --clean"),
                &EVERY_FORM,
                word_host,
            );
        } else if seed % 4 % 3 == 0 {
            desk.assert_no_leak(&format!("{compare} --on old"), &EVERY_FORM, &old);
        }
    }
}

#[test]
fn a_clean_marked_pdf_has_no_markers_beside_those_in_its_own_pages() {
    let desk = desk(0);
    desk.ok("compare old.pdf new.pdf --clean --out out.pdf");
    let in_pages = ["white", "invisible", "clipped", "covered", "erased", "layer", "outside"];
    let allowed = in_pages.map(|place| format!("{MARKER}{place}new")).into();
    assert_eq!(&markers(&desk.read("out.pdf")) - &allowed, [].into());
}

#[test]
fn no_marker_is_in_any_output_of_combine_chain_or_clean() {
    for seed in 0..6 {
        let desk = desk(seed);
        let versions =
            format!("old.docx mid.{} new.docx", if seed % 3 == 2 { "pdf" } else { "docx" });
        for (command, host) in [("combine", "old.docx"), ("chain", "new.docx")] {
            desk.assert_no_leak(&format!("{command} {versions}"), &FORMS_OF_SEVERAL, host);
            desk.assert_no_leak(&format!("{command} {versions} --clean"), &FORMS_OF_SEVERAL, host);
        }
        desk.assert_no_leak("clean old.docx", &["out.docx"], "old.docx");
    }
}

#[test]
fn no_marker_is_in_any_file_of_a_batch() {
    let desk = desk(1);
    for (folder, version) in [("a", "old"), ("b", "new")] {
        desk.write(&format!("{folder}/supply.docx"), desk.read(&format!("{version}.docx")));
        desk.write(&format!("{folder}/order.pdf"), desk.read(&format!("{version}.pdf")));
    }
    desk.assert_no_leak("batch a b --out-dir out --form docx,pdf,html,json,csv,md", &[], "");
    let files = ["out", "out/.onediff"]
        .into_iter()
        .flat_map(|folder| std::fs::read_dir(desk.path(folder)).unwrap());
    let files: Vec<_> =
        files.map(|file| file.unwrap().path()).filter(|path| path.is_file()).collect();
    assert_eq!(files.len(), 16);
    for path in files {
        let is_built_on_host =
            path.ends_with("supply.redline.docx") || path.ends_with("order.redline.pdf");
        let found = markers(&std::fs::read(&path).unwrap());
        assert!(
            found.iter().all(|marker| marker.ends_with("revisernew")
                || is_built_on_host && !marker.contains("old")),
            "{path:?}: {found:?}"
        );
    }
}

#[test]
fn private_words_are_shown_to_whoever_asks_for_them() {
    let desk = desk(2);
    for form in ["docx", "pdf"] {
        let compare = format!("compare old.{form} new.{form}");
        for (command, has_comment, has_hidden) in [
            (format!("{compare} --show comments"), true, false),
            (format!("{compare} --show hidden-text"), false, true),
            (format!("{compare} --preset strict"), true, true),
            (format!("read old.{form}"), true, true),
        ] {
            let printed = desk.ok(&command);
            assert_eq!(
                ["zqcommentold", "zqwhiteold"].map(|own| printed.contains(own)),
                [has_comment, has_hidden],
                "{command}"
            );
        }
        let listed = desk.ok(&compare);
        assert!(listed.contains("hidden text") && listed.contains("characters"), "{listed}");
    }
}

#[test]
fn the_copy_for_the_other_side_has_no_advice_and_no_file_names() {
    let desk = Desk::new();
    for (form, view) in [("docx", "inline"), ("docx", "side-by-side"), ("pdf", "marked")] {
        desk.write(&format!("fallback.{form}"), desk.read(&format!("old.{form}")));
        for is_clean in [false, true] {
            let flag = if is_clean { " --clean" } else { "" };
            desk.ok(&format!(
                "compare fallback.{form} new.{form} --view {view} -o out.pdf -o out.html{flag}"
            ));
            for name in ["out.pdf", "out.html"] {
                let all = String::from_utf8_lossy(&unpacked(&desk.read(name))).into_owned();
                let found =
                    [&format!("fallback.{form}"), "still cited"].map(|words| all.contains(words));
                assert_eq!(found, [!is_clean; 2], "{view} {name}");
            }
        }
    }
}

#[test]
fn debug_prints_no_words_of_a_document_and_no_password() {
    let options = Options::default().preset(Preset::Strict).password("sesame");
    for bytes in
        [word_file(0, 0, "old"), pdf_file(0, 0, "old"), b"Each party keeps it secret.".to_vec()]
    {
        let old = Input::from_bytes("old", bytes, &options).unwrap();
        let new = Input::from_bytes("new", word_file(0, 1, "new"), &options).unwrap();
        let redline = onediff::compare(&old, &new, &options).unwrap();
        let output = redline.render(Form::Html, &OutputOptions::default()).unwrap();
        let printed = format!("{options:?} {old:?} {:?} {redline:?} {output:?}", old.document());
        assert!(["Each", MARKER, "sesame"].iter().all(|word| !printed.contains(word)), "{printed}");
        assert!(printed.len() < 5000, "no bytes as numbers either");
    }
}
