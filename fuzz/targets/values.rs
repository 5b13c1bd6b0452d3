//! The input is two plain texts, which go through the tokens, values, references and findings of
//! every language.
#![no_main]

use onediff::Form;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [old, new] = onediff_fuzz::parts(input);
    onediff_fuzz::compare(old, new, &[Form::Html]);
});
