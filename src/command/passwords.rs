//! Passwords from flags, from the environment and from a prompt.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};

use crate::{Options, printable};

/// Any variable whose name starts with this holds a password, as `ONEDIFF_PASSWORD_OLD` does.
const VARIABLE: &str = "ONEDIFF_PASSWORD";
/// How often one file's password is asked for.
const TRIES: usize = 3;

#[derive(clap::Args)]
pub struct Passwords {
    /// The password of an encrypted PDF or Word file; repeat it for files that have different ones.
    /// Other users can see a flag, so prefer ONEDIFF_PASSWORD, ONEDIFF_PASSWORD_2 and so on, or let
    /// the command ask
    #[arg(long, value_name = "TEXT")]
    password: Vec<String>,
}

impl Passwords {
    pub fn add_to(self, options: Options) -> Options {
        let variables =
            std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with(VARIABLE));
        let by_name: BTreeMap<_, _> = variables.collect();
        let from_environment = by_name.into_values().filter_map(|value| value.into_string().ok());
        let options =
            self.password.into_iter().chain(from_environment).fold(options, Options::password);
        if io::stdin().is_terminal() && io::stderr().is_terminal() {
            options.ask_password(ask)
        } else {
            options
        }
    }
}

/// An empty answer gives up.
fn ask(name: &str, wrong_answers: usize) -> Option<String> {
    let question = match wrong_answers {
        0 => format!("Password for {}: ", printable(name)),
        1..TRIES => format!("That does not open {}. Password: ", printable(name)),
        _ => return None,
    };
    rpassword::prompt_password(question).ok().filter(|answer| !answer.is_empty())
}
