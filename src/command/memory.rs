//! Ends the command with an error before it takes more memory than it may. The limits on a file
//! bound what our own code does with it, but not what every library does.

use std::path::PathBuf;
use std::time::Duration;

use crate::command::console;
use crate::{Files, LibreOffice, Tesseract};

/// Far less than a tenth of a gigabyte can be filled between two looks.
const POLL: Duration = Duration::from_millis(15);
/// In megabytes: with what is filled before the next look, this stays under a gigabyte.
const USUAL_LIMIT: usize = 920;
/// Each thread may have a page or a picture in hand, so more than these get more.
const USUAL_THREADS: usize = 4;

/// For one comparison on the threads that were started.
pub fn usual_megabytes() -> usize {
    USUAL_LIMIT * rayon::current_num_threads().max(USUAL_THREADS) / USUAL_THREADS
}

/// The error names the `inputs`.
pub fn watch(megabytes: usize, inputs: &[PathBuf]) {
    let names: Vec<_> = inputs.iter().map(|path| path.display().to_string()).collect();
    let names = names.join(", ");
    let look = move || {
        loop {
            std::thread::sleep(POLL);
            if memory_stats::memory_stats().is_some_and(|used| used.physical_mem >> 20 > megabytes)
            {
                Tesseract::stop_all(|| {
                    LibreOffice::stop_all(|| Files::abandon_all(|| give_up(megabytes, &names)))
                });
            }
        }
    };
    _ = std::thread::Builder::new().spawn(look);
}

fn give_up(megabytes: usize, names: &str) {
    console::error(&format!(
        "{names}: more than {megabytes} MB of memory is needed; compare in parts, or raise the \
         limit with --max-memory; of all outputs, a PDF takes the most"
    ));
    std::process::exit(console::TROUBLE.into());
}
