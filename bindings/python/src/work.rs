//! Runs a call without the interpreter's lock, and stops it on Ctrl-C.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering;
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::Duration;

use onediff_bindings::{Failure, Hooks};
use pyo3::exceptions::{PyException, PyOSError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

pyo3::create_exception!(_native, NativeError, PyException, "Holds a failure as JSON.");

/// How often the interpreter gets to see to its signals.
const POLL: Duration = Duration::from_millis(50);
/// How long work that was cancelled is given to end its child processes and remove its files.
const GRACE: Duration = Duration::from_millis(500);

/// A forked process has none of its parent's threads, so each process gets a pool of its own.
fn pool() -> PyResult<&'static ThreadPool> {
    static POOL: Mutex<Option<(u32, &'static ThreadPool)>> = Mutex::new(None);
    let mut known = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    match *known {
        Some((process, pool)) if process == std::process::id() => Ok(pool),
        _ => {
            let pool = ThreadPoolBuilder::new()
                .build()
                .map_err(|error| PyOSError::new_err(error.to_string()))?;
            Ok(known.insert((std::process::id(), Box::leak(Box::new(pool)))).1)
        }
    }
}

pub fn interruptibly<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(&Hooks) -> Result<T, Failure> + Send + 'static,
) -> PyResult<T> {
    let hooks = Hooks::default();
    let is_cancelled = hooks.is_cancelled.clone();
    let (sender, mut receiver) = mpsc::channel();
    pool()?.spawn(move || _ = sender.send(catch_unwind(AssertUnwindSafe(|| work(&hooks)))));
    let mut wait = |time| {
        let receiver = &mut receiver;
        py.detach(move || receiver.recv_timeout(time).ok())
    };
    loop {
        match wait(POLL) {
            Some(Ok(result)) => {
                return result.map_err(|failure| NativeError::new_err(failure.to_json()));
            }
            Some(Err(panic)) => resume_unwind(panic),
            None => {}
        }
        if let Err(interrupt) = py.check_signals() {
            is_cancelled.store(true, Ordering::Relaxed);
            wait(GRACE);
            return Err(interrupt);
        }
    }
}
