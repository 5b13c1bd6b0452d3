//! Finds the password that opens each input, and the one that an output must need.

use std::sync::{Arc, Mutex, PoisonError};

use onediff_model::{Warning, WarningKind};

use crate::{Error, Input};

type Asker = dyn Fn(&str, usize) -> Option<String> + Send + Sync;

#[derive(Clone, Default)]
pub(crate) struct Passwords {
    pub given: Vec<String>,
    pub ask: Option<Arc<Asker>>,
    /// The answers so far. Files are read at once, so the lock also keeps the questions apart.
    answers: Arc<Mutex<Vec<String>>>,
}

impl Passwords {
    /// What `open` makes of a file, and the password that it needed.
    pub fn unlock<T>(
        &self,
        name: &str,
        open: impl Fn(Option<&str>) -> Result<T, Error>,
    ) -> Result<(T, Option<String>), Error> {
        let mut answers = Vec::new().into_iter();
        let mut given = self.given.iter().cloned();
        let (mut password, mut tried_answers, mut questions) = (None, 0, 0);
        loop {
            let refusal = match open(password.as_deref()) {
                Err(refusal) if refusal.wants_password() => refusal,
                opened => return opened.map(|opened| (opened, password)),
            };
            password = given.next().or_else(|| answers.next());
            if password.is_none() {
                // The other version most often has the same password, and it may just have been
                // typed.
                let mut known = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
                if tried_answers == known.len() {
                    known.push(
                        self.ask.as_ref().and_then(|ask| ask(name, questions)).ok_or(refusal)?,
                    );
                    questions += 1;
                }
                answers = Vec::from(&known[tried_answers..]).into_iter();
                tried_answers = known.len();
                password = answers.next();
            }
        }
    }

    /// The ordinary Word file that `bytes` is or holds, and the password that it needed.
    pub fn decrypt_word(
        &self,
        name: &str,
        bytes: Arc<Vec<u8>>,
    ) -> Result<(Arc<Vec<u8>>, Option<String>), Error> {
        if !onediff_docx::is_encrypted(&bytes) {
            return Ok((bytes, None));
        }
        self.unlock(name, |password| Ok(Arc::new(onediff_docx::decrypt(&bytes, password)?)))
    }
}

/// The password that a result's PDF and Word outputs need.
#[derive(Clone, Copy)]
pub(crate) struct Lock<'a> {
    pub password: &'a str,
    /// The input that has it, if another input has a different one.
    chosen_from: Option<&'a Input>,
}

impl<'a> Lock<'a> {
    /// That of the first input which needs one.
    pub fn of(inputs: impl Iterator<Item = &'a Input>) -> Option<Lock<'a>> {
        let mut locked = inputs.filter_map(|input| Some((input, input.password.as_deref()?)));
        let (input, password) = locked.next()?;
        Some(Lock {
            password,
            chosen_from: locked.any(|(_, other)| other != password).then_some(input),
        })
    }

    /// Says which password it is, where that is not plain.
    pub fn notice(self) -> Option<Warning> {
        let name = &self.chosen_from?.document().origin()?.name;
        let message = format!(
            "the inputs have different passwords; PDF and Word outputs need that of {name}"
        );
        Some(Warning::of(WarningKind::OutputPassword, message))
    }
}
