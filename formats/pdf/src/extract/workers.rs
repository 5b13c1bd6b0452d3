//! Spreads the pages of a file over the threads.
//!
//! Fonts cannot be shared between threads, so a thread loads its own once, and then takes the next
//! page until none is left.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use crate::Error;

/// Loading fonts takes about as long as reading this many pages, so a thread does not join for fewer.
const PAGES_WORTH_A_THREAD: usize = 4;

/// What `read` makes of each index below `total`, in order; or the error of the first that fails.
/// `equip` makes what a thread keeps from page to page.
pub(super) fn map_pages<Kept, Page: Send>(
    total: usize,
    equip: impl Fn() -> Kept + Sync,
    read: impl Fn(&mut Kept, usize) -> Result<Page, Error> + Sync,
) -> Result<Vec<Page>, Error> {
    let next = AtomicUsize::new(0);
    let work = |worker: usize| {
        let mut done = Vec::new();
        if worker > 0 && next.load(Ordering::Relaxed) + PAGES_WORTH_A_THREAD > total {
            return done;
        }
        let mut kept = equip();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= total {
                return done;
            }
            let page = read(&mut kept, index);
            if page.is_err() {
                next.store(total, Ordering::Relaxed);
            }
            done.push((index, page));
        }
    };
    let workers = rayon::current_num_threads().min(total.div_ceil(PAGES_WORTH_A_THREAD));
    let mut all: Vec<_> = (0..workers).into_par_iter().flat_map_iter(work).collect();
    all.sort_by_key(|(index, _)| *index);
    all.into_iter().map(|(_, page)| page).collect()
}
