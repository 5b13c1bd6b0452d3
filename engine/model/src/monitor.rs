//! Lets a caller follow the work, and stop it.

use std::fmt;
use std::sync::Arc;

/// A part of the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// One file is read. A PDF counts pages; any other file is one step.
    Reading,
    /// The scanned pages of one file are recognised.
    Recognising,
    /// Two versions are aligned, searched for edits and moves, verified and explained.
    Comparing,
    /// An output is drawn.
    Writing,
}

/// How far a [`Stage`] has come. Files are read side by side, so the reports of several may
/// interleave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What is being done.
    pub stage: Stage,
    /// How many of its steps are finished.
    pub done: usize,
    /// How many steps it has.
    pub total: usize,
}

/// The caller asked for the work to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the work was cancelled")]
pub struct Cancelled;

/// Who hears of progress, and who decides to stop. Both are called from any thread.
#[derive(Clone, Default)]
pub struct Monitor {
    /// Is told of each finished step.
    pub listener: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    /// Is asked often whether to stop.
    pub is_cancelled: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
}

impl Monitor {
    /// Fails if the work is to stop.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled.as_ref().is_some_and(|ask| ask()) { Err(Cancelled) } else { Ok(()) }
    }

    /// Reports progress, and then fails if the work is to stop.
    pub fn step(&self, stage: Stage, done: usize, total: usize) -> Result<(), Cancelled> {
        self.listener.iter().for_each(|listener| listener(Progress { stage, done, total }));
        self.check()
    }
}

impl fmt::Debug for Monitor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Monitor").finish_non_exhaustive()
    }
}
