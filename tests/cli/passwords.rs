//! What needs a password going in needs it coming out.

use std::process::Command;
use std::sync::{Arc, Mutex};

use onediff::Options;

use crate::Desk;

/// The samples, with copies of the old ones that need `clé` and of the new ones that need `ключ`.
fn desk() -> Desk {
    let desk = Desk::new();
    for (name, password) in [("old", "clé"), ("new", "ключ")] {
        let [word, pdf] = ["docx", "pdf"].map(|form| desk.read(&format!("{name}.{form}")));
        desk.write(&format!("locked/{name}.docx"), onediff_docx::encrypt(&word, password).unwrap());
        desk.write(&format!("locked/{name}.pdf"), onediff_pdf::encrypt(&pdf, password).unwrap());
    }
    desk
}

impl Desk {
    fn assert_locked(&self, name: &str, password: &str) {
        let refused = self.run(&format!("read {name}"));
        assert!(
            refused.code == 2 && refused.err.contains("needs a password"),
            "{name}: {}",
            refused.err
        );
        assert!(
            self.ok(&format!("read {name} --password {password}")).contains("Supplier"),
            "{name}"
        );
    }
}

#[test]
fn pdf_and_word_outputs_need_the_password_of_either_input() {
    let desk = desk();
    for (pair, password) in [
        ("locked/old.docx new.pdf", "clé"),
        ("old.pdf locked/new.docx", "ключ"),
        ("old.docx locked/new.pdf", "ключ"),
    ] {
        let ran = desk.run(&format!(
            "compare {pair} --password {password} -o out.docx -o out.pdf -o out.csv"
        ));
        assert!(ran.code == 0 && ran.err.contains("output.not-encrypted"), "{}", ran.err);
        desk.assert_locked("out.docx", password);
        desk.assert_locked("out.pdf", password);
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            assert_eq!(
                desk.path("out.csv").metadata().unwrap().permissions().mode() & 0o777,
                0o600
            );
        }
    }
}

#[test]
fn every_command_that_writes_a_word_file_keeps_the_password() {
    let desk = desk();
    for command in [
        "accept locked/old.docx",
        "clean locked/old.docx",
        "combine new.docx locked/old.pdf",
        "chain locked/old.pdf new.docx",
    ] {
        desk.ok(&format!("{command} --password clé -o out.docx"));
        desk.assert_locked("out.docx", "clé");
    }
}

#[test]
fn each_file_may_have_its_own_password_from_a_flag_the_environment_or_a_question() {
    let desk = desk();
    let compare = "compare locked/old.pdf locked/new.pdf --password clé";
    let wrong = desk.run(compare);
    assert!(wrong.code == 2 && wrong.err.contains("new.pdf"), "{}", wrong.err);
    assert!(desk.ok(&format!("{compare} --password ключ")).contains("53 changes"));
    let mut command = Command::new(env!("CARGO_BIN_EXE_onediff"));
    command.args(compare.split(' ')).current_dir(desk.path("")).env("ONEDIFF_PASSWORD", "ключ");
    assert!(command.output().unwrap().status.success());

    let asked = Arc::new(Mutex::new(Vec::new()));
    let log = asked.clone();
    let options = Options::default().password("clé").ask_password(move |name, wrong_answers| {
        log.lock().unwrap().push(name.ends_with("new.pdf"));
        Some(["typo", "ключ"][wrong_answers].to_owned())
    });
    onediff::compare_files(desk.path("locked/old.pdf"), desk.path("locked/new.pdf"), &options)
        .unwrap();
    assert_eq!(*asked.lock().unwrap(), [true, true]);
}
