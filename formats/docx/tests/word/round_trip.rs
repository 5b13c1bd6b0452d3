//! Random edits of random documents.

use std::collections::BTreeSet;

use onediff_model::{Pair, Side};

use crate::generate::Author;
use crate::inspect::Opened;
use crate::{assert_round_trip, hosted_by, redline_with};

/// Runs `check` on each seed, and names those that fail. `ONEDIFF_SEEDS=0..5000` widens the search.
pub fn for_seeds(count: u64, check: fn(u64)) {
    let seeds = std::env::var("ONEDIFF_SEEDS").map_or(0..count, |range| {
        let (start, end) = range.split_once("..").expect("a range such as 0..5000");
        start.parse().unwrap()..end.parse().unwrap()
    });
    let fails = |&seed: &u64| {
        std::panic::catch_unwind(|| check(seed)).inspect_err(|_| println!("seed {seed}")).is_err()
    };
    assert_eq!(seeds.filter(fails).collect::<Vec<_>>(), [0; 0], "these seeds fail");
}

#[test]
fn random_edits_accept_to_the_new_file_and_reject_to_the_old() {
    for_seeds(200, |seed| {
        let mut author = Author::new(seed);
        let old = author.sample();
        let new = if seed % 16 == 15 { author.sample() } else { author.revise(&old) };
        let files = Pair::new(old.render(0), new.render(author.random.usize(..3)));
        let host = if seed % 3 == 0 { Side::Old } else { Side::New };
        let borrowed = files.as_ref().map(Vec::as_slice);
        let (bytes, warnings) = redline_with(borrowed, &hosted_by(host));
        // XML cannot hold two controls that overlap, so one may change its extent; that is never
        // silent.
        assert!(
            warnings.iter().all(|warning| warning.message.contains("content controls")),
            "{warnings:?}"
        );
        let redline =
            assert_round_trip(&bytes, borrowed, if warnings.is_empty() { &[] } else { &["w:sdt"] });

        let inputs = files.map(|bytes| Opened::new(&bytes));
        assert_eq!(redline.bookmarks(), &inputs.old.bookmarks() | &inputs.new.bookmarks());
        let remarks = |file: &Opened| file.marked("w:comment").into_iter().collect::<BTreeSet<_>>();
        assert_eq!(remarks(&redline), &remarks(&inputs.old) | &remarks(&inputs.new));
        assert_eq!(remarks(&redline).len(), redline.all("w:comment").len());
    });
}
