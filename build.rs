//! Links the command at a fixed address on Linux.
//!
//! Its libraries have tables with 100,000 pointers. The loader would rewrite them at each start,
//! which takes a quarter of the time for a short contract. The stack, the heap and the system's
//! libraries are still placed at random, and programs that embed the crate are not affected.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is = |name: &str, value: &str| env::var(name).is_ok_and(|own| own == value);
    let features = env::var("CARGO_CFG_TARGET_FEATURE").unwrap_or_default();
    // A static build has start-up code of its own, which expects to be moved.
    let is_static = features.split(',').any(|feature| feature == "crt-static");
    if is("CARGO_CFG_TARGET_OS", "linux") && is("CARGO_CFG_TARGET_ENV", "gnu") && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
