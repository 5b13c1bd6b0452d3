//! Reads workbooks into onediff's model: each sheet as its name and a table of what its cells show.
//!
//! `xlsx`, `ods` and `xls` each fill a [`Workbook`]. `rules` works out its conditional formats,
//! `sight` decides what a reader sees of a sheet, and `tables` sets that into a document.

mod archive;
mod cell;
mod chart_digests;
mod charts;
mod document;
mod error;
mod link;
mod look;
mod numbers;
mod ods;
mod order;
mod place;
mod residue;
mod rules;
mod running;
mod secrets;
mod sight;
mod tables;
mod tokens;
mod workbook;
mod xls;
mod xlsx;
mod xml;

use onediff_model::{Limits, Monitor};

pub use error::Error;
pub use workbook::Workbook;

use archive::Archive;
use workbook::{Allowance, Name};

/// Reads an `.xlsx`, `.xls` or `.ods` file.
pub fn read(bytes: &[u8], limits: &Limits, monitor: &Monitor) -> Result<Workbook, Error> {
    let mut allowance = Allowance::new(limits, monitor);
    let mut workbook = if bytes.starts_with(b"PK") {
        let mut archive = Archive::open(bytes, limits)?;
        match archive.contains("content.xml") {
            true => ods::read(&mut archive, &mut allowance)?,
            false => xlsx::read(&mut archive, &mut allowance)?,
        }
    } else {
        xls::read(bytes, &mut allowance)?
    };
    workbook.names.retain(Name::is_defined_by_user);
    for sheet in &mut workbook.sheets {
        sheet.cells.sort_by_key(|cell| cell.place);
        sheet.unprinted.sort_by_key(|cell| cell.place);
    }
    chart_digests::digest_by_cells(&mut workbook);
    let outcomes = rules::work_out(&workbook, &mut allowance)?;
    for (sheet, outcomes) in workbook.sheets.iter_mut().zip(&outcomes) {
        sight::settle(sheet, outcomes, &mut allowance)?;
    }
    secrets::mask_cells(&mut workbook);
    Ok(workbook)
}

/// Reads an object that a Word file embeds, if it is a workbook.
pub fn read_embedded(bytes: &[u8], limits: &Limits) -> Option<Workbook> {
    // Word and LibreOffice wrap a zip archive in a compound file.
    let wrapped =
        ["Package", "package_stream"].into_iter().find_map(|name| xls::stream(bytes, name).ok());
    read(wrapped.as_deref().unwrap_or(bytes), limits, &Monitor::default()).ok()
}
