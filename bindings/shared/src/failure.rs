use std::fmt::Debug;

use serde::Serialize;

/// An error, with its kind and remedy by their names: `encrypted`, `give-password`.
#[derive(Debug, Serialize)]
pub struct Failure {
    kind: String,
    message: String,
    file: Option<String>,
    remedy: Option<String>,
}

impl Failure {
    pub fn usage(message: impl ToString) -> Failure {
        Failure { kind: "usage".to_owned(), message: message.to_string(), file: None, remedy: None }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}

impl From<onediff::Error> for Failure {
    fn from(error: onediff::Error) -> Failure {
        Failure {
            kind: name_of(error.kind()),
            message: error.to_string(),
            file: error.file().map(str::to_owned),
            remedy: error.remedy().map(name_of),
        }
    }
}

/// `NoText` is `no-text`, and `RaiseLimit(Pages)` is `raise-limit-pages`.
pub(crate) fn name_of(variant: impl Debug) -> String {
    let mut name = String::new();
    for letter in format!("{variant:?}").chars().filter(char::is_ascii_alphabetic) {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('-');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}
