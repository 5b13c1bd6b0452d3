//! Figures of which a cover takes some digits.

use crate::build::{pdf, text};
use crate::{body, compare};

/// Each character is 6 points wide.
const FEE: &str = "$12,500 is the fee.";

/// With a box of this colour from one distance into the line to another.
fn page(colour: &str, from: f32, to: f32) -> Vec<u8> {
    let cover = format!("{colour} rg {} 588 {} 14 re f", 72.0 + from, to - from);
    pdf([text(72.0, 200.0, FEE) + &cover])
}

#[test]
fn digits_under_a_bar_or_stamp_leave_a_block_and_no_value() {
    for colour in ["0 0 0", "0.8 0.1 0.1", "0.5 0.5 0.5"] {
        for (from, to, left) in [(24.0, 42.0, "$12,█"), (12.0, 30.0, "$1█00"), (0.0, 24.0, "█500")]
        {
            let covered = page(colour, from, to);
            assert_eq!(body(&covered), [format!("{left} is the fee.")], "{colour}");
            let comparison = compare(&pdf([text(72.0, 200.0, FEE)]), &covered);
            assert!(comparison.changes().iter().any(|change| change.substantive));
            assert!(comparison.changes().iter().all(|change| change.value_type.is_none()));
        }
    }
}

#[test]
fn a_figure_that_is_covered_whole_or_in_white_leaves_no_block() {
    assert_eq!(body(&page("0 0 0", 0.0, 42.0)), ["is the fee."]);
    assert_eq!(body(&page("1 1 1", 18.0, 42.0)), ["$12\tis the fee."]);
}
