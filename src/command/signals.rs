//! An interrupt leaves no temporary file and no running tesseract or LibreOffice behind.

use crate::{Files, LibreOffice, Tesseract};
use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

/// Once SIGXFSZ is caught, a write past the quota is an error like that of a full disk.
pub fn watch() -> std::io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGXFSZ])?;
    let wait = move || {
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            let end = || _ = signal_hook::low_level::emulate_default_handler(signal);
            Tesseract::stop_all(|| LibreOffice::stop_all(|| Files::abandon_all(end)));
        }
    };
    std::thread::Builder::new().spawn(wait).map(drop)
}
