use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use onediff::{HouseStyle, Options, OutputOptions, Progress};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::failure::{Failure, name_of};

/// How one call is followed and stopped.
#[derive(Clone, Default)]
pub struct Hooks {
    pub is_cancelled: Arc<AtomicBool>,
    /// Gets the stage's name, the steps that are done, and all its steps.
    pub listener: Option<fn(&str, usize, usize)>,
}

/// A failure names the option that is at fault by itself.
fn options_of<T: DeserializeOwned>(chosen: &Value) -> Result<T, Failure> {
    T::deserialize(chosen).map_err(|error| {
        let mut members = chosen.as_object().into_iter().flatten();
        match members
            .find(|&(name, value)| T::deserialize(serde_json::json!({ name: value })).is_err())
        {
            Some((name, _)) => Failure::usage(format!("the option `{name}`: {error}")),
            None => Failure::usage(error),
        }
    })
}

pub(crate) fn json(text: &str) -> Result<Value, Failure> {
    serde_json::from_str(text).map_err(Failure::usage)
}

impl Hooks {
    fn listen(&self) -> impl Fn(Progress) + use<> {
        let listener = self.listener;
        move |step| {
            listener.iter().for_each(|tell| tell(&name_of(step.stage), step.done, step.total))
        }
    }

    fn ask(&self) -> impl Fn() -> bool + use<> {
        let is_cancelled = self.is_cancelled.clone();
        move || is_cancelled.load(Ordering::Relaxed)
    }

    pub(crate) fn options(&self, chosen: &Value) -> Result<Options, Failure> {
        Ok(options_of::<Options>(chosen)?.on_progress(self.listen()).cancel_when(self.ask()))
    }

    /// A style may be given by its name, as in the command.
    pub(crate) fn output_options(&self, chosen: &str) -> Result<OutputOptions, Failure> {
        let mut chosen = json(chosen)?;
        let name = chosen["style"].as_str().map(str::to_owned);
        if let (Some(_), Some(members)) = (&name, chosen.as_object_mut()) {
            members.remove("style");
        }
        let mut options: OutputOptions = options_of(&chosen)?;
        if let Some(name) = name {
            let unknown = || {
                Failure::usage(format!(
                    "{name:?} is no style; write onediff, word or black-and-white"
                ))
            };
            options = options.style(HouseStyle::named(&name).ok_or_else(unknown)?);
        }
        Ok(options.on_progress(self.listen()).cancel_when(self.ask()))
    }
}
