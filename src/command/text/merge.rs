use std::path::PathBuf;

use crate::Files;
use crate::text::merge::{Favour, Options, Style, merge};

use super::{is_binary, print};
use crate::command::console::{self, Outcome};

const EXAMPLES: &str = "\
Examples:
  onediff merge mine.txt base.txt theirs.txt              change mine.txt
  onediff merge -p --zdiff3 mine.txt base.txt theirs.txt  print the result

Exit codes: the number of conflicts, up to 127; 255 for trouble.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Our version, which receives the result
    #[arg(value_name = "OURS")]
    current: PathBuf,
    /// The version that both come from
    base: PathBuf,
    /// Their version
    #[arg(value_name = "THEIRS")]
    other: PathBuf,
    /// Print the result, and change no file
    #[arg(short = 'p', long)]
    stdout: bool,
    /// Show the base in each conflict
    #[arg(long, overrides_with = "zdiff3")]
    diff3: bool,
    /// As --diff3, without the lines that both sides start and end with
    #[arg(long)]
    zdiff3: bool,
    /// Settle conflicts with our lines
    #[arg(long, group = "favour")]
    ours: bool,
    /// Settle conflicts with their lines
    #[arg(long, group = "favour")]
    theirs: bool,
    /// Settle conflicts with the lines of both
    #[arg(long, group = "favour")]
    union: bool,
    /// Print this on the markers in place of a file's name; up to three times
    #[arg(short = 'L', value_name = "LABEL")]
    labels: Vec<String>,
    /// The length of a marker
    #[arg(long, value_name = "N", default_value_t = 7)]
    marker_size: u8,
    /// Do not mention conflicts
    #[arg(short, long)]
    quiet: bool,
}

pub fn run(arguments: Arguments) -> Outcome {
    // Status 2 would mean two conflicts.
    conflicts(&arguments).map(|count| count.min(MOST_COUNTED) as u8).or_else(|error| {
        console::error(&error);
        Ok(TROUBLE)
    })
}

pub const TROUBLE: u8 = 255;
/// An exit code counts no more conflicts than this. Shells keep the higher codes for signals.
const MOST_COUNTED: usize = 127;

fn conflicts(arguments: &Arguments) -> Result<usize, Box<dyn std::error::Error>> {
    if arguments.labels.len() > 3 {
        return Err("-L is given more than three times; give it once for each file".into());
    }
    let paths = [&arguments.current, &arguments.base, &arguments.other];
    let texts = paths.iter().map(Files::read).collect::<Result<Vec<_>, _>>()?;
    if let Some((path, _)) = paths.iter().zip(&texts).find(|(_, text)| is_binary(text)) {
        return Err(format!(
            "{}: this is not a text file; for Word and PDF files use `onediff combine`",
            path.display()
        )
        .into());
    }
    let mut options = Options::default();
    options.style = if arguments.zdiff3 {
        Style::ZealousDiff3
    } else if arguments.diff3 {
        Style::Diff3
    } else {
        Style::Merge
    };
    let favours = [
        (arguments.ours, Favour::Ours),
        (arguments.theirs, Favour::Theirs),
        (arguments.union, Favour::Union),
    ];
    options.favour = favours.into_iter().find_map(|(is_given, favour)| is_given.then_some(favour));
    options.labels = [0, 1, 2].map(|side| {
        arguments.labels.get(side).cloned().unwrap_or_else(|| paths[side].display().to_string())
    });
    options.marker_size = arguments.marker_size.into();
    let merged = merge(&texts[0], &texts[1], &texts[2], &options);
    if arguments.stdout {
        print(&merged.bytes)?;
    } else {
        let mut files = Files::default();
        files.stage(paths[0], &merged.bytes)?;
        files.commit()?;
        if merged.conflicts > 0 && !arguments.quiet {
            console::note(&format!(
                "{}: conflicts to settle: {}",
                paths[0].display(),
                merged.conflicts
            ));
        }
    }
    Ok(merged.conflicts)
}
