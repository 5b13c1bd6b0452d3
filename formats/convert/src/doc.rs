//! Keeps LibreOffice from working out the fields of a `.doc` file anew. Word shows their stored
//! results, even where someone has typed over one.

use std::io::{Cursor, Read, Write};

use cfb::CompoundFile;

/// Where the file's header says which stream has its tables, and where it starts to give the offset
/// and length of each ([MS-DOC] 2.5.2 and 2.5.6).
const TABLE_FLAGS: usize = 11;
const TABLES: usize = 154;
const HEADER_LENGTH: usize = 634;
/// The bit of those flags that is set if the tables are in the stream `1Table`.
const IS_SECOND_TABLE: u8 = 1 << 1;
/// The positions among those tables of the lists of fields: of the body, headers, footnotes,
/// endnotes, text boxes and headers' text boxes.
const FIELD_LISTS: [usize; 6] = [16, 17, 18, 48, 57, 59];
/// The mark of a field's start, which its kind follows ([MS-DOC] 2.9.88).
const FIELD_START: u8 = 0x13;
/// The bits of a mark's first byte that say which mark it is.
const MARK_BITS: u8 = 0x1F;
/// `REF`, `FTNREF`, `IF`, `SEQ`, `CREATEDATE`, `SAVEDATE`, `PRINTDATE`, `FILENAME`, `TEMPLATE`,
/// `DATE`, `TIME` and `NOTEREF` ([MS-DOC] 2.9.90).
const WORKED_OUT: [u8; 12] = [3, 5, 7, 12, 21, 22, 23, 29, 30, 31, 32, 72];
/// LibreOffice keeps the code and the result of a field of this kind, whatever its code says.
const QUOTE: u8 = 35;

/// None if the file cannot be read so, as one of Word 95 cannot. That is left to LibreOffice.
pub(crate) fn with_stored_results(file: &[u8]) -> Option<Vec<u8>> {
    let mut file = CompoundFile::open(Cursor::new(file.to_vec())).ok()?;
    let mut header = [0; HEADER_LENGTH];
    file.open_stream("WordDocument").ok()?.read_exact(&mut header).ok()?;
    let name = if header[TABLE_FLAGS] & IS_SECOND_TABLE == 0 { "0Table" } else { "1Table" };
    let mut tables = Vec::new();
    file.open_stream(name).ok()?.read_to_end(&mut tables).ok()?;

    let (numbers, _) = header[TABLES..].as_chunks::<4>();
    for list in FIELD_LISTS {
        let [start, length] = [0, 1].map(|at| u32::from_le_bytes(numbers[2 * list + at]) as usize);
        if let Some(list) = tables.get_mut(start..start.saturating_add(length)) {
            rename_fields(list);
        }
    }
    let mut stream = file.open_stream(name).ok()?;
    stream.write_all(&tables).and_then(|()| stream.flush()).ok()?;
    drop(stream);
    Some(file.into_inner().into_inner())
}

/// A list has four bytes for the place of each mark and for its end, and then two for each mark.
fn rename_fields(list: &mut [u8]) {
    let marks = list.len().saturating_sub(4) / 6;
    let start = list.len() - 2 * marks;
    for [sign, kind] in list[start..].as_chunks_mut().0 {
        if *sign & MARK_BITS == FIELD_START && WORKED_OUT.contains(kind) {
            *kind = QUOTE;
        }
    }
}
