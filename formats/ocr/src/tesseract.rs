//! Runs the tesseract program, with a picture on its standard input and a table of words on its
//! output.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError, mpsc};
use std::time::Duration;

use onediff_pages::Bitmap;

use crate::{Error, Recogniser, Segmentation, Word};

/// The children of this process that are at work, by their ids. Each is started and taken back
/// under this lock.
static RUNNING: Mutex<BTreeMap<u32, Child>> = Mutex::new(BTreeMap::new());

fn running() -> MutexGuard<'static, BTreeMap<u32, Child>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The [`Recogniser`] that runs tesseract 4 or 5 as a child process.
#[derive(Debug)]
pub struct Tesseract {
    program: PathBuf,
    time_limit: Duration,
    languages: OnceLock<Result<Vec<String>, Error>>,
}

impl Default for Tesseract {
    fn default() -> Self {
        Tesseract {
            program: "tesseract".into(),
            time_limit: Duration::from_secs(120),
            languages: OnceLock::new(),
        }
    }
}

impl Tesseract {
    /// The program to run, in place of the `tesseract` on the search path.
    pub fn program(self, program: impl Into<PathBuf>) -> Self {
        Tesseract { program: program.into(), languages: OnceLock::new(), ..self }
    }

    /// How long one page may take; two minutes by default.
    pub fn time_limit(self, time_limit: Duration) -> Self {
        Tesseract { time_limit, ..self }
    }

    /// Kills every tesseract that this process has started, and calls `end` while no other can
    /// start.
    ///
    /// It is for the thread that ends a process on a signal.
    pub fn stop_all(end: impl FnOnce()) {
        let mut running = running();
        for child in running.values_mut() {
            _ = child.kill();
            _ = child.wait();
        }
        end();
    }

    fn run(&self, arguments: &[&str], input: &[&[u8]]) -> Result<String, Error> {
        let mut command = Command::new(&self.program);
        // Pages run in parallel, and tesseract's own threads would only fight them.
        command
            .args(arguments)
            .env("OMP_THREAD_LIMIT", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut children = running();
        let mut child = command.spawn().map_err(|error| {
            if error.kind() == io::ErrorKind::NotFound {
                Error::NotInstalled
            } else {
                Error::not_run(error)
            }
        })?;
        let stdin = child.stdin.take();
        let stdout = child.stdout.take();
        let input = input.concat();
        let id = child.id();
        children.insert(id, child);
        drop(children);
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            // A program that ends without reading its input is judged by its exit status.
            if let Some(mut stdin) = stdin {
                _ = stdin.write_all(&input);
            }
            let mut output = Vec::new();
            _ = sender.send(
                stdout.map_or(Ok(0), |mut stdout| stdout.read_to_end(&mut output)).map(|_| output),
            );
        });
        let output = receiver.recv_timeout(self.time_limit);
        let mut child = running().remove(&id).expect("only this call takes its child back");
        if output.is_err() {
            _ = child.kill();
        }
        let status = child.wait().map_err(Error::not_run)?;
        let output =
            output.map_err(|_| Error::TimedOut(self.time_limit))?.map_err(Error::not_run)?;
        match status.success() {
            true => Ok(String::from_utf8_lossy(&output).into_owned()),
            false => Err(Error::Failed(format!("tesseract ended with {status}"))),
        }
    }
}

impl Recogniser for Tesseract {
    fn recognise(
        &self,
        picture: &Bitmap,
        language: &str,
        segmentation: Segmentation,
    ) -> Result<Vec<Word>, Error> {
        let list = || Ok(self.run(&["--list-langs"], &[])?.lines().map(str::to_owned).collect());
        let installed = self.languages.get_or_init(list).as_ref().map_err(Clone::clone)?;
        if let Some(missing) =
            language.split('+').find(|code| !installed.iter().any(|known| known == code))
        {
            return Err(Error::NoLanguage(missing.to_owned()));
        }
        // Tesseract's mode 3 finds the layout itself, and mode 6 takes all for one block of text.
        let mode = if segmentation == Segmentation::Page { "3" } else { "6" };
        let arguments = [
            "-",
            "-",
            "-l",
            language,
            "--psm",
            mode,
            "--dpi",
            "300",
            "-c",
            "tessedit_do_invert=0",
            "-c",
            "tessedit_create_tsv=1",
        ];
        let header = format!("P5 {} {} 255\n", picture.width(), picture.height());
        Ok(words(&self.run(&arguments, &[header.as_bytes(), picture.pixels()])?))
    }
}

/// The columns are level, page, block, paragraph, line, word, left, top, width, height, confidence
/// and text.
fn words(table: &str) -> Vec<Word> {
    let mut line = 0;
    let word = |row: &str| {
        let cells: Vec<&str> = row.splitn(12, '\t').collect();
        // A row of level 4 opens a line, and one of level 5 is a word.
        line += usize::from(cells[0] == "4");
        let ["5", _, _, _, _, _, left, top, width, height, confidence, text] = cells[..] else {
            return None;
        };
        let left: usize = left.parse().ok()?;
        let top: usize = top.parse().ok()?;
        let bounds = [
            left,
            top,
            left.checked_add(width.parse().ok()?)?,
            top.checked_add(height.parse().ok()?)?,
        ];
        Some(Word {
            text: text.trim().to_owned(),
            bounds,
            confidence: confidence.parse().ok()?,
            line,
        })
        .filter(|word| !word.text.is_empty())
    };
    table.lines().filter_map(word).collect()
}

#[cfg(test)]
mod tests {
    use onediff_pages::Bitmap;

    use super::{Tesseract, words};
    use crate::{Error, Recogniser, Segmentation, Word};

    #[test]
    fn only_rows_with_words_are_read() {
        let table = "level\tpage_num\n4\t1\t1\t1\t1\t0\t9\t9\t90\t20\t-1\t\n5\t1\t1\t1\t1\t1\t10\t20\t30\t40\t96.5\tFees\n5\t1\t1\t1\t1\t2\t0\t0\t9\t9\t95\t \n";
        assert_eq!(
            words(table),
            [Word { text: "Fees".into(), bounds: [10, 20, 40, 60], confidence: 96.5, line: 1 }]
        );
    }

    #[test]
    fn a_missing_program_says_how_to_install_it() {
        let missing = Tesseract::default().program("no-such-recogniser");
        let error = missing.recognise(&Bitmap::white(8, 8), "eng", Segmentation::Page).unwrap_err();
        assert!(error.to_string().contains("apt install tesseract-ocr`"));
        assert!(
            Error::NoLanguage("chi_sim".into())
                .to_string()
                .contains("apt install tesseract-ocr-chi-sim`")
        );
    }
}
