//! Runs LibreOffice on one file, in a folder and a profile of its own.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::converter::{ConvertError, Converter, LegacyFormat};
use crate::process::{self, Job};
use crate::{confine, doc, odt, repack, rtf};

/// Turns off macros, the updating of links and fields, and every kind of address but a file's.
const SETTINGS: &str = include_str!("settings.xcu");
/// Its installers for macOS and Windows do not put it on the search path.
const USUAL_PLACES: [&str; 2] = [
    "/Applications/LibreOffice.app/Contents/MacOS/soffice",
    r"C:\Program Files\LibreOffice\program\soffice.com",
];
const NOT_IN_A_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_');

/// The [`Converter`] that runs LibreOffice as a child process.
#[derive(Clone, Debug)]
pub struct LibreOffice {
    program: Option<PathBuf>,
    time_limit: Duration,
}

impl Default for LibreOffice {
    fn default() -> Self {
        LibreOffice { program: None, time_limit: Duration::from_secs(50) }
    }
}

impl LibreOffice {
    /// The program to run, in place of the `soffice` that is installed.
    pub fn program(self, program: impl Into<PathBuf>) -> Self {
        LibreOffice { program: Some(program.into()), ..self }
    }

    /// How long one file may take; 50 seconds by default.
    pub fn time_limit(self, time_limit: Duration) -> Self {
        LibreOffice { time_limit, ..self }
    }

    /// Kills every LibreOffice that this process has started, removes their folders, and calls
    /// `end` while no other can start.
    ///
    /// It is for the thread that ends a process on a signal.
    pub fn stop_all(end: impl FnOnce()) {
        process::stop_all(end);
    }

    fn find(&self) -> Option<PathBuf> {
        let name = self.program.as_deref().unwrap_or(Path::new("soffice"));
        let search_path = env::var_os("PATH").unwrap_or_default();
        let mut places: Vec<PathBuf> =
            env::split_paths(&search_path).map(|folder| folder.join(name)).collect();
        match &self.program {
            Some(program) => places.push(program.clone()),
            None => places.extend(USUAL_PLACES.map(PathBuf::from)),
        }
        std::path::absolute(places.into_iter().find(|place| place.is_file())?).ok()
    }
}

impl Converter for LibreOffice {
    fn to_word(
        &self,
        file: &[u8],
        format: LegacyFormat,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Vec<u8>, ConvertError> {
        let program = self.find().ok_or(ConvertError::NotInstalled)?;
        let job = Job::new()?;
        let folder = job.folder();
        let (name, filter) = match format {
            LegacyFormat::Doc => ("document.doc", "MS Word 97"),
            LegacyFormat::Rtf => ("document.rtf", "Rich Text Format"),
            LegacyFormat::Odt => ("document.odt", "writer8"),
            LegacyFormat::FlatOdt => ("document.fodt", "OpenDocument Text Flat XML"),
        };
        let prepared = match format {
            LegacyFormat::Doc => doc::with_stored_results(file),
            LegacyFormat::Rtf => Some(rtf::with_stored_results(file)),
            LegacyFormat::Odt => odt::archive_as_shown(file),
            LegacyFormat::FlatOdt => {
                str::from_utf8(file).ok().and_then(odt::as_shown).map(String::into_bytes)
            }
        };
        fs::write(folder.join(name), prepared.as_deref().unwrap_or(file))?;
        fs::create_dir_all(folder.join("profile/user"))?;
        fs::write(folder.join("profile/user/registrymodifications.xcu"), SETTINGS)?;

        let address = address_of(folder);
        let mut command = Command::new(&program);
        command
            .arg(format!("-env:UserInstallation={address}profile"))
            .args(["--headless", "--norestore", "--nolockcheck", &format!("--infilter={filter}")])
            .args(["--convert-to", "docx:MS Word 2007 XML", name])
            .current_dir(folder)
            .envs([("HOME", folder), ("TMPDIR", folder), ("XDG_CACHE_HOME", folder)])
            // The user's language would decide the words and dates of some fields.
            .env("LC_ALL", "C.UTF-8")
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        job.start(&mut command, |command| confine::spawn(command, &program, folder))?;
        job.wait(self.time_limit, is_cancelled)?;

        let converted = fs::read(folder.join("document.docx")).or(Err(ConvertError::Unreadable))?;
        repack::without_traces(&converted, &address).or(Err(ConvertError::Unreadable))
    }
}

/// The `file:` address of a folder, with its closing slash (RFC 8089).
fn address_of(folder: &Path) -> String {
    let path = folder.to_string_lossy().replace('\\', "/");
    format!("file:///{}/", utf8_percent_encode(path.trim_start_matches('/'), NOT_IN_A_PATH))
}
