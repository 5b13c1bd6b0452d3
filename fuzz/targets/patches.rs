//! The input is a patch of either kind, and two texts.
#![no_main]

use onediff::text::fuzzy::Patches;
use onediff::text::unified::{Patch, parse};
use onediff::text::{Algorithm, diff_lines, merge};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [patch, old, new] = onediff_fuzz::parts(input);
    for patch in parse(patch).unwrap_or_default() {
        let _ = (patch.apply(old, 2), patch.reversed().apply(new, 9));
    }
    let text =
        Patch::new(old, new, &diff_lines(old, new, Algorithm::Histogram).hunks, patch.len() % 4)
            .to_bytes();
    for patch in parse(&text).expect("our own patch parses") {
        assert_eq!(patch.apply(old, 0).expect("our own patch applies").bytes, new);
    }
    assert_eq!(merge::merge(old, old, new, &Default::default()).bytes, new);
    merge::merge(patch, old, new, &Default::default());

    let [patch, old, new] = [patch, old, new].map(String::from_utf8_lossy);
    let _ = patch.parse::<Patches>().map(|patches| patches.apply(&old));
    let patches: Patches =
        Patches::between(&old, &new).to_string().parse().expect("our own patch text parses");
    assert_eq!(patches.apply(&old).0, new);
    patches.apply(&patch);
});
