//! The text core by itself: a patch that still applies after the file has drifted, and a three-way
//! merge.

use onediff::text::unified::Patch;
use onediff::text::{Algorithm, diff_lines, merge};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let base = b"Parties\nFees: 100\nTerm\nNotices\n";
    let ours = b"Parties\nFees: 120\nTerm\nNotices\n";
    let theirs = b"Recitals\nParties\nFees: 100\nTerm\nNotices\n";

    let patch = Patch::new(base, ours, &diff_lines(base, ours, Algorithm::Myers).hunks, 1);
    print!("{}", str::from_utf8(&patch.to_bytes())?);
    assert_eq!(
        patch.apply(theirs, 0)?.bytes,
        merge::merge(ours, base, theirs, &Default::default()).bytes
    );
    Ok(())
}
