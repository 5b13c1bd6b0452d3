//! Whatever two layouts a text is given, the changes are exactly the edits that were made to it.

use crate::build::{Design, clauses};
use crate::{changes, compare};

fn random_design(lots: &mut fastrand::Rng) -> Design {
    let columns = lots.usize(1..=2);
    Design {
        measure: if columns == 1 { lots.usize(45..80) } else { lots.usize(28..40) },
        rows: lots.usize(30..52),
        columns,
        hyphenates: lots.bool(),
        paints_across: lots.bool(),
        numbers_lines: columns == 1 && lots.bool(),
        header: "Supply Agreement",
        footer: ["#", "Page #", "- # -"][lots.usize(..3)],
    }
}

#[test]
fn another_layout_is_no_change_and_hides_no_edit() {
    for seed in 0..60 {
        let mut lots = fastrand::Rng::with_seed(seed);
        let (old, designs) =
            (clauses(seed, 40), [random_design(&mut lots), random_design(&mut lots)]);
        assert_eq!(
            changes(&compare(&designs[0].pdf(&old), &designs[1].pdf(&old))),
            [""; 0],
            "seed {seed}: {designs:?}"
        );

        let mut new = old.clone();
        for clause in [lots.usize(0..20), lots.usize(20..40)] {
            let mut words: Vec<&str> = old[clause].split(' ').collect();
            words.insert(lots.usize(2..words.len()), "not");
            new[clause] = words.join(" ");
        }
        assert_eq!(
            changes(&compare(&designs[0].pdf(&old), &designs[1].pdf(&new))),
            ["→not", "→not"],
            "seed {seed}: {designs:?}"
        );
    }
}
