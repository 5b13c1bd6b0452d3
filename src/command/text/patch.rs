use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use crate::Files;
use crate::text::lines;
use crate::text::unified::{Applied, Patch, parse};

use super::{names, print, read};
use crate::command::console::{self, Outcome};

const EXAMPLES: &str = "\
Examples:
  onediff patch terms.txt change.patch
  git diff | onediff patch -p1 -R --dry-run

Unless every hunk applies, no file is changed.
Exit codes: 0 applied, 1 a hunk does not apply, 2 trouble.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The file to change [default: those that the patch names]
    file: Option<PathBuf>,
    /// A unified patch [default: standard input]
    patch: Option<PathBuf>,
    /// Read the patch from this file
    #[arg(short, long, value_name = "PATCH", conflicts_with = "patch")]
    input: Option<PathBuf>,
    /// Take N folders off the front of each name in the patch [default: all]
    #[arg(short = 'p', long, value_name = "N")]
    strip: Option<usize>,
    /// Undo the patch
    #[arg(short = 'R', long)]
    reverse: bool,
    /// Ignore at most N lines of context at each end of a hunk
    #[arg(short = 'F', long, value_name = "N", default_value_t = 2)]
    fuzz: usize,
    /// Say what would happen, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Print only errors
    #[arg(short, long, visible_alias = "quiet")]
    silent: bool,
}

/// What each file will hold, or none for one that will be removed.
type Pending = BTreeMap<PathBuf, Option<Vec<u8>>>;

impl Arguments {
    /// The file that one patch changes.
    fn target(&self, named: &[Option<PathBuf>; 2], pending: &Pending) -> Result<PathBuf, String> {
        if let Some(file) = &self.file {
            return Ok(file.clone());
        }
        let names: Vec<PathBuf> =
            named.iter().flatten().map(|name| names::stripped(name, self.strip)).collect();
        if let Some(name) = names.iter().find(|name| !names::is_inside(Path::new("."), name)) {
            let name = name.display();
            return Err(format!(
                "{name}: the patch names a path outside this folder; name the file yourself, or change -p"
            ));
        }
        let existing = names.iter().filter(|name| pending.contains_key(*name) || name.is_file());
        let existing = existing.min_by_key(|name| names::rank(name));
        let created = names.last().filter(|name| named[0].is_none() && name.file_name().is_some());
        existing.or(created).cloned().ok_or_else(|| {
            let name = named.iter().flatten().next().map_or("/dev/null".as_ref(), PathBuf::as_path).display();
            format!(
                "{name}: the patch names this file, which is not here; name the file yourself, or change -p"
            )
        })
    }

    /// A patch that fits better backwards has been applied before, and fuzz must not apply it
    /// twice.
    fn apply(&self, patch: &Patch, content: &[u8]) -> Result<Applied, String> {
        let fuzz = |applied: &Applied| {
            applied.placements.iter().map(|placement| placement.fuzz).max().unwrap_or(0)
        };
        let forward = patch.apply(content, self.fuzz);
        let needed = forward.as_ref().map_or(1, fuzz);
        let fits_backwards =
            needed > 0 && patch.clone().reversed().apply(content, needed - 1).is_ok();
        match forward {
            Ok(_) if fits_backwards => {
                Err("the patch seems to be applied already; -R turns it round".to_owned())
            }
            Err(rejected) if fits_backwards => Err(format!(
                "{rejected}; the patch seems to be applied already, and -R turns it round"
            )),
            forward => forward.map_err(|rejected| {
                format!("{rejected}; check that the patch was made from this version")
            }),
        }
    }
}

/// As GNU patch does, takes a CR off each line of a patch whose own lines were saved with CRLF.
fn with_plain_line_ends(text: Vec<u8>) -> Vec<u8> {
    let lines = lines(&text);
    if !lines
        .iter()
        .find(|line| line.starts_with(b"+++ "))
        .is_some_and(|line| line.ends_with(b"\r\n"))
    {
        return text;
    }
    let pieces = lines
        .iter()
        .flat_map(|&line| line.strip_suffix(b"\r\n").map_or([line, b""], |line| [line, b"\n"]));
    pieces.collect::<Vec<_>>().concat()
}

fn save(pending: &Pending) -> Result<(), Box<dyn std::error::Error>> {
    let failed = |path: &Path, error: std::io::Error| {
        format!(
            "{}: it cannot be changed ({error}); check its folder's permissions",
            path.display()
        )
    };
    let mut files = Files::default();
    for (path, bytes) in pending.iter().filter_map(|(path, bytes)| Some((path, bytes.as_ref()?))) {
        path.parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .map_err(|error| failed(path, error))?;
        files.stage(path, bytes)?;
    }
    files.commit()?;
    let mut removed = pending.iter().filter(|(path, bytes)| bytes.is_none() && path.exists());
    Ok(removed.try_for_each(|(path, _)| {
        std::fs::remove_file(path).map_err(|error| failed(path, error))
    })?)
}

pub fn run(arguments: Arguments) -> Outcome {
    let source =
        arguments.patch.as_deref().or(arguments.input.as_deref()).unwrap_or(Path::new("-"));
    let text = with_plain_line_ends(read(source)?);
    let patches =
        parse(text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&text)).map_err(|error| {
            format!(
                "{}: {error}",
                if source == Path::new("-") { "standard input".as_ref() } else { source }.display()
            )
        })?;
    let (mut pending, mut report, mut failures) = (Pending::new(), String::new(), Vec::new());
    for patch in patches {
        let patch = if arguments.reverse { patch.reversed() } else { patch };
        let named = patch.headers.each_ref().map(|header| names::named(header));
        let path = arguments.target(&named, &pending)?;
        let content = match pending.get(&path) {
            Some(content) => content.clone().unwrap_or_default(),
            None if named[0].is_none() && !path.exists() => Vec::new(),
            None => Files::read(&path)?,
        };
        let applied = match named[0] {
            None if !content.is_empty() => {
                Err("the patch creates this file, which is here already; move it away first"
                    .to_owned())
            }
            _ if named[1].is_none() && !content.is_empty() && patch.to_bytes().is_empty() => {
                Err("the patch removes an empty file, and this one is not empty".to_owned())
            }
            _ => arguments.apply(&patch, &content),
        };
        let applied = match applied {
            Ok(applied) => applied,
            Err(cause) => {
                failures.push(format!("{}: {cause}", path.display()));
                continue;
            }
        };
        let verb = if arguments.dry_run { "checking" } else { "patching" };
        writeln!(report, "{verb} file {}", crate::printable(&path.display().to_string()))?;
        for (hunk, placement) in
            (1..).zip(&applied.placements).filter(|(_, at)| at.offset != 0 || at.fuzz > 0)
        {
            writeln!(
                report,
                "hunk {hunk} fits at offset {} with fuzz {}",
                placement.offset, placement.fuzz
            )?;
        }
        pending.insert(
            path,
            Some(applied.bytes).filter(|bytes| named[1].is_some() || !bytes.is_empty()),
        );
    }
    if !failures.is_empty() {
        failures.iter().for_each(|failure| console::error(failure));
        console::error(&"no file was changed");
        return Ok(1);
    }
    if !arguments.dry_run {
        save(&pending)?;
    }
    print(if arguments.silent { b"" } else { report.as_bytes() })?;
    Ok(0)
}
