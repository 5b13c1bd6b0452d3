use std::path::PathBuf;

use crate::Input;

use crate::command::console::{self, Outcome};
use crate::command::flags;

const EXAMPLES: &str = "\
Examples:
  onediff read contract.docx
  onediff read signed.pdf --ocr-lang deu";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A Word file, PDF or plain text
    file: PathBuf,
    #[command(flatten)]
    reading: flags::Reading,
}

pub fn run(arguments: Arguments) -> Outcome {
    let options = arguments.reading.options(std::slice::from_ref(&arguments.file))?;
    let input = Input::open(&arguments.file, &options)?;
    console::warn(input.document().warnings());
    console::print(&input.text())?;
    Ok(0)
}
