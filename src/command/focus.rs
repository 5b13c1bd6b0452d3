//! The flags that choose what is compared.

use std::ops::RangeInclusive;

use crate::{Error, Omission, Options};
use clap::builder::{PossibleValuesParser, TypedValueParser};

#[derive(clap::Args)]
#[command(next_help_heading = "Leaving out")]
pub struct Focusing {
    /// Neither list nor mark these differences. Every output says how many there were
    #[arg(long, value_name = "WHAT", value_delimiter = ',', value_parser = omission())]
    ignore: Vec<Omission>,
    /// The same for changes within a match of this regular expression; may be repeated
    #[arg(long, value_name = "REGEX")]
    ignore_pattern: Vec<String>,
    /// Compare only this clause, such as 14, 4.2 or "Schedule 2"
    #[arg(long, value_name = "CLAUSE")]
    clause: Option<String>,
    /// Compare only these pages of a PDF, such as 3-7
    #[arg(long, value_name = "PAGES", value_parser = pages)]
    pages: Option<RangeInclusive<u32>>,
    /// Compare a short text with the whole of the other file, and not only with its place there
    #[arg(long)]
    whole: bool,
}

fn omission() -> impl TypedValueParser<Value = Omission> {
    let all = || {
        let named = Omission::ALL.iter().copied();
        named.filter(|own| !matches!(own, Omission::Pattern | Omission::Elsewhere))
    };
    let named = move |name: String| all().find(|own| own.name() == name).ok_or(name);
    PossibleValuesParser::new(all().map(Omission::name)).try_map(named)
}

fn pages(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first @ 1..), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("write one page, or the first and the last as in 3-7"),
    }
}

impl Focusing {
    pub fn add_to(self, options: Options) -> Result<Options, Error> {
        let mut options = self.ignore.into_iter().fold(options.whole(self.whole), Options::ignore);
        options = self.clause.into_iter().fold(options, Options::clause);
        options = self.pages.into_iter().fold(options, Options::pages);
        self.ignore_pattern
            .iter()
            .try_fold(options, |options, pattern| options.ignore_pattern(pattern))
    }
}
