//! The WebAssembly part of the JavaScript package. `lib/` gives it its public shape.
//!
//! The module keeps only its last outcome, so JavaScript has nothing to free.

use std::cell::RefCell;

use js_sys::{Array, Uint8Array};
use onediff_bindings::{Failure, File, Hooks, Outcome};
use wasm_bindgen::prelude::*;

thread_local! {
    static OUTCOME: RefCell<Option<Outcome>> = const { RefCell::new(None) };
}

#[wasm_bindgen]
extern "C" {
    /// `build.mjs` defines it around the generated code.
    fn reportProgress(stage: &str, done: usize, total: usize);
}

fn hooks() -> Hooks {
    Hooks { listener: Some(reportProgress), ..Hooks::default() }
}

fn thrown(failure: Failure) -> JsValue {
    failure.to_json().into()
}

/// Gives the lists, as JSON.
#[wasm_bindgen]
pub fn run(
    request: &str,
    names: Vec<String>,
    contents: Vec<Uint8Array>,
) -> Result<String, JsValue> {
    OUTCOME.set(None);
    let files: Vec<File> = names.into_iter().zip(contents.iter().map(Uint8Array::to_vec)).collect();
    let outcome = Outcome::new(request, files, &hooks()).map_err(thrown)?;
    let lists = outcome.lists();
    OUTCOME.set(Some(outcome));
    Ok(lists)
}

/// Gives the bytes of an output of the last outcome, and its warnings as JSON.
#[wasm_bindgen]
pub fn render(form: &str, options: &str) -> Result<Array, JsValue> {
    OUTCOME
        .with_borrow(|outcome| {
            let outcome = outcome.as_ref().ok_or_else(|| Failure::usage("nothing was compared"))?;
            let (output, warnings) = outcome.render(form, options, &hooks())?;
            Ok(Array::of2(&Uint8Array::from(&output.bytes[..]), &warnings.into()))
        })
        .map_err(thrown)
}

#[wasm_bindgen]
pub fn rewrite(
    action: &str,
    name: String,
    bytes: Vec<u8>,
    only: &str,
    options: &str,
) -> Result<Vec<u8>, JsValue> {
    onediff_bindings::rewrite(action, &(name, bytes), only, options, &hooks()).map_err(thrown)
}
