//! `diff`, `patch` and `merge`.

use std::process::{Command, Stdio};

use crate::Desk;

fn desk(files: &[(&str, &str)]) -> Desk {
    let desk = Desk(tempfile::tempdir().unwrap());
    files.iter().for_each(|(name, text)| desk.write(name, text));
    desk
}

#[test]
fn diff_prints_each_form_and_exits_as_gnu_does() {
    let desk = desk(&[
        ("a", "one\nPay in 30 days.\nend"),
        ("b", "zero\none\nPay in 60 days.\nend"),
        ("c", "\0"),
    ]);
    for (arguments, code, out) in [
        ("a a", 0, ""),
        ("a b", 1, "0a1\n> zero\n2c3\n< Pay in 30 days.\n---\n> Pay in 60 days.\n"),
        ("-q a b", 1, "Files a and b differ\n"),
        ("a c", 1, "Binary files a and c differ\n"),
        (
            "-U0 -L x -L y a b",
            1,
            "--- x\n+++ y\n@@ -0,0 +1 @@\n+zero\n@@ -2 +3 @@\n-Pay in 30 days.\n+Pay in 60 days.\n",
        ),
        (
            "--word-diff -L x -L y a b",
            1,
            "--- x\n+++ y\n@@ -1,3 +1,4 @@\n{+zero+}\none\nPay in [-30-]{+60+} days.\nend\n",
        ),
        ("a missing", 2, ""),
    ] {
        let ran = desk.run(&format!("diff {arguments}"));
        assert_eq!((ran.code, ran.out.as_str()), (code, out), "{arguments}");
    }
    assert!(desk.run("diff -u --color=always a b").out.contains("\x1b[32m+zero\x1b[0m\n"));
    assert!(!desk.run("diff -u --color a b").out.contains('\x1b'));
}

#[test]
fn diff_ignores_only_what_it_is_told_to() {
    for (other, equal_under) in
        [("É  b \r\n", "-b -w"), ("Éb\n", "-w"), (" É b\n", "-w"), ("é B\n", "-i")]
    {
        let desk = desk(&[("a", "É b\n"), ("b", other)]);
        for flag in ["-u", "-b", "-w", "-i"] {
            assert_eq!(
                desk.run(&format!("diff {flag} a b")).code == 0,
                equal_under.contains(flag),
                "{other:?} {flag}"
            );
        }
    }
}

#[test]
fn a_patch_applies_once_from_standard_input_and_can_be_undone() {
    let (old, new) = ("a\nb\nc\nd\ne\nf\n", "a\nb\nc\nX\nd\ne\nf\n");
    let desk = desk(&[("old", old), ("new", new), ("file", old)]);
    desk.write("patch", desk.run("diff -u old new").out);
    desk.ok("patch --dry-run file patch");
    assert_eq!(desk.text("file"), old);
    let mut command = Command::new(env!("CARGO_BIN_EXE_onediff"));
    command
        .arg("patch")
        .arg(desk.path("file"))
        .stdin(std::fs::File::open(desk.path("patch")).unwrap());
    assert!(command.stdout(Stdio::null()).status().unwrap().success());
    assert_eq!(desk.text("file"), new);
    let again = desk.run("patch -F3 file patch");
    assert!(again.code == 1 && again.err.contains("applied already"), "{}", again.err);
    desk.write("saved", format!("\u{FEFF}{}", desk.text("patch").replace('\n', "\r\n")));
    desk.ok("patch -R file saved");
    assert_eq!(desk.text("file"), old);
}

const THREE_FILES: &str = "A message.\n--- a/gone\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n\
    --- /dev/null\n+++ \"b/new/caf\\303\\251\"\n@@ -0,0 +1 @@\n+y\n--- a/in/kept\n+++ b/in/kept\n@@ -1 +1 @@\n-1\n+2\n";

#[test]
fn a_patch_of_many_files_changes_all_or_none() {
    let desk = desk(&[("gone", "x\n"), ("in/kept", "other\n"), ("patch", THREE_FILES)]);
    let ran = desk.run("patch -p1 -i patch");
    assert!(ran.code == 1 && ran.err.contains("in/kept: hunk 1 does not match"), "{}", ran.err);
    assert_eq!((desk.count(), desk.text("gone")), (3, "x\n".into()));
    desk.write("in/kept", "1\n");
    desk.ok("patch -p1 -i patch");
    assert_eq!([desk.text("new/café"), desk.text("in/kept")], ["y\n", "2\n"]);
    assert!(!desk.path("gone").exists());
}

#[test]
fn a_patch_picks_among_its_names_and_counts_their_folders_as_gnu_does() {
    for (old, new, strip, patched) in [
        ("t.txt.orig", "t.txt", 0, "t.txt"),
        ("t.txt", "t.txt.orig", 0, "t.txt"),
        ("in/t.txt", "t.txt", 0, "t.txt"),
        ("./in/t.txt", "./in/t.txt", 1, "in/t.txt"),
        ("./in/t.txt", "./in/t.txt", 2, "t.txt"),
        ("a//in/t.txt", "b//in/t.txt", 1, "in/t.txt"),
    ] {
        let names = ["t.txt", "t.txt.orig", "in/t.txt"];
        let desk = desk(&names.map(|name| (name, "1\n")));
        desk.write("patch", format!("--- {old}\n+++ {new}\n@@ -1 +1 @@\n-1\n+2\n"));
        desk.ok(&format!("patch -p{strip} -i patch"));
        assert_eq!(
            names.map(|name| desk.text(name) == "2\n"),
            names.map(|name| name == patched),
            "{old} {new}"
        );
    }
}

#[test]
fn no_part_of_a_patch_is_passed_over() {
    let unified = "--- a/kept\n+++ b/kept\n@@ -1 +1 @@\n-1\n+2\n";
    let empty_files = "diff --git a/fresh b/fresh\nnew file mode 100644\nindex 0000000..e69de29\n\
        diff --git a/gone b/gone\ndeleted file mode 100644\nindex e69de29..0000000\ndiff --git a/kept b/kept\n";
    let desk = desk(&[("kept", "1\n"), ("gone", "")]);
    for other_form in [
        "*** a/gone\n--- b/gone\n***************\n*** 0 ****\n--- 1 ----\n+ x\n",
        "diff a/gone b/gone\n0a1\n> x\n",
        "Binary files a/logo and b/logo differ\n",
    ] {
        desk.write("patch", [unified, other_form].concat());
        let ran = desk.run("patch -p1 -i patch");
        assert!(ran.code == 2 && ran.err.contains("no unified patch"), "{}", ran.err);
        assert_eq!(desk.text("kept"), "1\n");
    }
    desk.write("patch", [empty_files, unified].concat());
    desk.ok("patch -p1 -i patch");
    assert_eq!([desk.text("fresh"), desk.text("kept")], ["", "2\n"]);
    assert!(!desk.path("gone").exists());
}

#[test]
fn a_patch_cannot_name_a_path_outside_the_folder() {
    let (outside, desk) = (desk(&[]), desk(&[]));
    let beside = outside.0.path().file_name().unwrap().to_str().unwrap();
    let mut names = vec![
        format!("../{beside}/x"),
        format!("in/../../{beside}/x"),
        outside.path("x").display().to_string(),
    ];
    #[cfg(unix)]
    for (link, target, name) in [("link", "", "link/x"), ("dangling", "x", "dangling")] {
        std::os::unix::fs::symlink(outside.path(target), desk.path(link)).unwrap();
        names.push(name.into());
    }
    for name in names {
        desk.write("patch", format!("--- /dev/null\n+++ {name}\n@@ -0,0 +1 @@\n+y\n"));
        let ran = desk.run("patch -p0 -i patch");
        assert!(ran.code == 2 && ran.err.contains("outside this folder"), "{name}: {}", ran.err);
    }
    assert_eq!(outside.count(), 0);
}

#[test]
fn merge_exits_with_its_conflicts_and_never_with_a_count_for_trouble() {
    let desk = desk(&[("mine", "A\n"), ("base", "a\n"), ("yours", "B\n"), ("binary", "\0")]);
    let ran = desk.run("merge -p --diff3 -L me mine base yours");
    assert_eq!(
        (ran.code, ran.out.as_str()),
        (1, "<<<<<<< me\nA\n||||||| base\na\n=======\nB\n>>>>>>> yours\n")
    );
    for arguments in ["mine base missing", "mine base binary", "mine base"] {
        assert_eq!(desk.run(&format!("merge {arguments}")).code, 255);
    }
    desk.ok("merge --union mine base yours");
    assert_eq!(desk.text("mine"), "A\nB\n");
}
