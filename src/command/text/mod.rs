//! `diff`, `patch` and `merge`: lines are bytes, and the flags and exit codes are those of GNU and
//! git.

pub mod diff;
mod formats;
pub mod merge;
mod names;
pub mod patch;

use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;

use crate::Files;

use crate::command::console;

/// A file's bytes, or for `-` those of standard input.
fn read(path: &Path) -> Result<Vec<u8>, String> {
    if path != Path::new("-") {
        return Files::read(path).map_err(|error| error.to_string());
    }
    let mut bytes = Vec::new();
    io::stdin()
        .read_to_end(&mut bytes)
        .map_err(|error| format!("standard input cannot be read ({error})"))?;
    Ok(bytes)
}

/// A zero byte near the start is the sign that GNU diff and git go by.
fn is_binary(bytes: &[u8]) -> bool {
    const SAMPLE_BYTES: usize = 8000;
    bytes[..bytes.len().min(SAMPLE_BYTES)].contains(&0)
}

/// Standard output in pieces, each with its colour. A pipe gets the exact bytes; a terminal gets no
/// control codes but ours.
struct Printer {
    bytes: Vec<u8>,
    is_coloured: bool,
    is_terminal: bool,
}

impl Printer {
    fn new(is_coloured: bool) -> Self {
        Printer { bytes: Vec::new(), is_coloured, is_terminal: io::stdout().is_terminal() }
    }

    /// `colour` is the parameter of an SGR code, or empty for none.
    fn put(&mut self, colour: &str, text: &[u8]) {
        let is_painted = self.is_coloured && !colour.is_empty();
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            let content = line.strip_suffix(b"\n").unwrap_or(line);
            if is_painted {
                self.bytes.extend(["\x1b[", colour, "m"].concat().as_bytes());
            }
            if self.is_terminal {
                let text = String::from_utf8_lossy(content.strip_suffix(b"\r").unwrap_or(content));
                self.bytes.extend(
                    text.split('\t')
                        .map(crate::printable)
                        .collect::<Vec<_>>()
                        .join("\t")
                        .as_bytes(),
                );
            } else {
                self.bytes.extend(content);
            }
            self.bytes.extend(if is_painted { &b"\x1b[0m"[..] } else { b"" });
            self.bytes.extend(&line[content.len()..]);
        }
    }

    fn finish(self) -> Result<(), String> {
        let mut out = io::stdout().lock();
        console::finish(out.write_all(&self.bytes).and_then(|()| out.flush()))
    }
}

fn print(bytes: &[u8]) -> Result<(), String> {
    let mut printer = Printer::new(false);
    printer.put("", bytes);
    printer.finish()
}
