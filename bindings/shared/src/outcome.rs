use onediff::{Chained, Combined, Decisions, Input, Options, Output, Redline, Selection};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use crate::failure::{Failure, name_of};
use crate::hooks::{Hooks, json};

/// A name and its bytes.
pub type File = (String, Vec<u8>);

/// All that makes an outcome of some files. The same request always gives the same outcome.
#[derive(Deserialize)]
struct Request {
    action: Action,
    options: Value,
    /// For each file of a combine or chain, its reviewer or version.
    #[serde(default)]
    names: Vec<String>,
    #[serde(default)]
    rounds: Vec<Round>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Compare,
    Combine,
    Chain,
}

/// Two selections, as the command's `--accept` and `--reject` take them.
#[derive(Deserialize)]
struct Round {
    accept: String,
    reject: String,
}

pub enum Outcome {
    Compared(Box<Redline>),
    Combined(Box<Combined>),
    Chained(Box<Chained>),
}

fn selection(text: &str) -> Result<Option<Selection>, Failure> {
    (!text.is_empty()).then(|| text.parse()).transpose().map_err(Failure::usage)
}

fn decided(redline: Redline, round: &Round, options: &Options) -> Result<Redline, Failure> {
    let decisions =
        selection(&round.accept)?.into_iter().fold(Decisions::default(), Decisions::accept);
    let decisions = selection(&round.reject)?.into_iter().fold(decisions, Decisions::reject);
    Ok(if decisions.is_empty() {
        redline
    } else {
        redline.decide(&decisions, options)?.into_redline()
    })
}

impl Outcome {
    pub fn new(request: &str, files: Vec<File>, hooks: &Hooks) -> Result<Outcome, Failure> {
        let request: Request = serde_json::from_str(request).map_err(Failure::usage)?;
        let options = hooks.options(&request.options)?;
        if let Action::Compare = request.action {
            let [old, new]: [File; 2] =
                files.try_into().or(Err(Failure::usage("give two files")))?;
            let mut redline =
                onediff::compare_named_bytes((&old.0, old.1), (&new.0, new.1), &options)?;
            for round in &request.rounds {
                redline = decided(redline, round, &options)?;
            }
            return Ok(Outcome::Compared(redline.into()));
        }
        let read =
            files.into_par_iter().map(|(name, bytes)| Input::from_bytes(&name, bytes, &options));
        let inputs = read.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>, _>>()?;
        let named: Vec<_> = request.names.iter().map(String::as_str).zip(&inputs).collect();
        Ok(match (request.action, &named[..]) {
            (Action::Combine, [(_, original), copies @ ..]) => {
                Outcome::Combined(onediff::combine(original, copies, &options)?.into())
            }
            _ => Outcome::Chained(onediff::chain(&named, &options)?.into()),
        })
    }

    /// The lists, as JSON. A comparison's have its verdict, and not its documents.
    pub fn lists(&self) -> String {
        let text = |json: Vec<u8>| String::from_utf8(json).unwrap_or_default();
        match self {
            Outcome::Compared(redline) => {
                let lists = text(redline.to_json_without_documents());
                format!(r#"{{"verdict":"{}",{}"#, name_of(redline.verdict()), &lists[1..])
            }
            Outcome::Combined(combined) => text(combined.to_json()),
            Outcome::Chained(chained) => text(chained.to_json()),
        }
    }

    /// Also gives the output's warnings, as JSON.
    pub fn render(
        &self,
        form: &str,
        options: &str,
        hooks: &Hooks,
    ) -> Result<(Output, String), Failure> {
        let form = form.parse()?;
        let options = hooks.output_options(options)?;
        let output = match self {
            Outcome::Compared(redline) => redline.render(form, &options),
            Outcome::Combined(combined) => combined.render(form, &options),
            Outcome::Chained(chained) => chained.render(form, &options),
        }?;
        let warnings = serde_json::to_string(&output.warnings).unwrap_or_default();
        Ok((output, warnings))
    }
}

/// `action` is `accept`, `reject` or `clean`. `only` is a selection, or empty for all changes.
pub fn rewrite(
    action: &str,
    (name, bytes): &File,
    only: &str,
    options: &str,
    hooks: &Hooks,
) -> Result<Vec<u8>, Failure> {
    let options = hooks.options(&json(options)?)?;
    let rewritten = match (action, selection(only)?) {
        ("clean", _) => onediff::clean(bytes, &options).map(|cleaned| cleaned.bytes),
        (_, Some(only)) => onediff::resolve(bytes, &only, action == "accept", &options),
        ("accept", None) => onediff::accept(bytes, &options),
        _ => onediff::reject(bytes, &options),
    };
    Ok(rewritten.map_err(|error| error.in_file(name))?)
}
