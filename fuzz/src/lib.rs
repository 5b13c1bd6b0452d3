//! What the targets share. Under libFuzzer a panic aborts, even where the crate would have caught
//! it.

use onediff::{Error, ErrorKind, Form, Redline};

/// The parts of an input between bytes `0xFF`, which no UTF-8 text holds. Missing ones are empty.
pub fn parts<const N: usize>(input: &[u8]) -> [&[u8]; N] {
    let mut parts = input.splitn(N, |&byte| byte == 0xFF);
    std::array::from_fn(|_| parts.next().unwrap_or_default())
}

fn unless_refused<T>(result: Result<T, Error>) -> Option<T> {
    let is_fault =
        |error: &Error| matches!(error.kind(), ErrorKind::Internal | ErrorKind::Unverified);
    result.inspect_err(|error| assert!(!is_fault(error), "{error}")).ok()
}

/// Any two files are refused, or else verify at once, give each of `forms`, and are stored and read
/// back.
pub fn compare(old: &[u8], new: &[u8], forms: &[Form]) {
    let Some(redline) = unless_refused(onediff::compare_bytes(old, new, &Default::default()))
    else {
        return;
    };
    assert_eq!(redline.verification().fallback, 0, "{:?}", redline.warnings());
    for &form in forms {
        unless_refused(redline.render(form, &Default::default()));
    }
    Redline::from_json(&redline.to_json(), &Default::default())
        .expect("our own change list is read back");
}
