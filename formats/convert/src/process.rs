//! A child process with a private folder. Neither outlives the call, a cancelling or a signal.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::converter::ConvertError;

/// How often a child is looked at. A conversion takes a second or more.
const POLL: Duration = Duration::from_millis(10);

/// The folders that are in use, each with its child once that was started.
static JOBS: Mutex<BTreeMap<PathBuf, Option<Child>>> = Mutex::new(BTreeMap::new());

fn jobs() -> MutexGuard<'static, BTreeMap<PathBuf, Option<Child>>> {
    JOBS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) struct Job(TempDir);

impl Job {
    pub fn new() -> io::Result<Job> {
        let mut jobs = jobs();
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("onediff-").tempdir()?;
        jobs.insert(folder.path().to_owned(), None);
        Ok(Job(folder))
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    pub fn start(
        &self,
        command: &mut Command,
        spawn: impl FnOnce(&mut Command) -> io::Result<Child>,
    ) -> io::Result<()> {
        // `soffice` is a launcher, so all that it starts is put in one group, to be killed as one.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let mut jobs = jobs();
        jobs.insert(self.folder().to_owned(), Some(spawn(command)?));
        Ok(())
    }

    pub fn wait(
        &self,
        time_limit: Duration,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<(), ConvertError> {
        let start = Instant::now();
        while self.is_running()? {
            if is_cancelled() {
                return Err(ConvertError::Cancelled);
            } else if start.elapsed() > time_limit {
                return Err(ConvertError::TimedOut(time_limit));
            }
            std::thread::sleep(POLL);
        }
        Ok(())
    }

    fn is_running(&self) -> io::Result<bool> {
        match jobs().get_mut(self.folder()) {
            Some(Some(child)) => Ok(child.try_wait()?.is_none()),
            _ => Ok(false),
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        let mut jobs = jobs();
        if let Some(child) = jobs.remove(self.folder()) {
            clear_away(self.folder(), child);
        }
    }
}

fn clear_away(folder: &Path, child: Option<Child>) {
    // The id of a child that has ended may be another process's by now.
    if let Some(mut child) = child
        && matches!(child.try_wait(), Ok(None))
    {
        kill_with_descendants(&child);
        _ = child.wait();
    }
    _ = std::fs::remove_dir_all(folder);
}

#[cfg(unix)]
fn kill_with_descendants(child: &Child) {
    use rustix::process::{Pid, Signal, kill_process_group};
    _ = kill_process_group(Pid::from_child(child), Signal::KILL);
}

#[cfg(not(unix))]
fn kill_with_descendants(child: &Child) {
    _ = Command::new("taskkill").args(["/F", "/T", "/PID", &child.id().to_string()]).output();
}

pub(crate) fn stop_all(end: impl FnOnce()) {
    let mut jobs = jobs();
    for (folder, child) in std::mem::take(&mut *jobs) {
        clear_away(&folder, child);
    }
    end();
}
