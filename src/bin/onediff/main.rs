//! The `onediff` command. Its code is in the crate, since the Python package has the command too.

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    onediff::command::run(std::env::args_os().collect()).into()
}
