//! Has the kernel keep a child from the user's files and from the network, where it can.

use std::io;
use std::path::Path;
use std::process::{Child, Command};

/// Starts a program that can read only the system's files, its own and those in `folder`, and can
/// make no TCP connection. Linux enforces the first from 5.13, and the second from 6.7.
#[cfg(target_os = "linux")]
pub(crate) fn spawn(command: &mut Command, program: &Path, folder: &Path) -> io::Result<Child> {
    use landlock::{
        AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
        path_beneath_rules,
    };

    const SYSTEM: [&str; 15] = [
        "/bin",
        "/dev/null",
        "/dev/urandom",
        "/etc",
        "/gnu",
        "/lib",
        "/lib64",
        "/nix",
        "/opt",
        "/proc",
        "/sys",
        "/usr",
        "/var/cache/fontconfig",
        "/var/lib/libreoffice",
        "/var/spool/libreoffice",
    ];
    let program = program.canonicalize()?;
    let installation =
        program.ancestors().find(|own| own.ends_with("program")).and_then(Path::parent);
    let readable =
        SYSTEM.map(Path::new).into_iter().chain([installation.unwrap_or(&program), folder]);
    let restrict = || -> Result<_, RulesetError> {
        Ruleset::default()
            .handle_access(AccessFs::ReadFile)?
            .handle_access(AccessNet::ConnectTcp)?
            .create()?
            .add_rules(path_beneath_rules(readable, AccessFs::ReadFile))?
            .restrict_self()
    };
    // The rules bind one thread and its children for good, so they get a thread of their own.
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, || {
            restrict().map_err(io::Error::other)?;
            command.spawn()
        })?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn spawn(command: &mut Command, _: &Path, _: &Path) -> io::Result<Child> {
    command.spawn()
}
