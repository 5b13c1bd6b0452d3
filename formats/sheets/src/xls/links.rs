//! Where a cell's link leads ([MS-OSHARED] 2.3.7).

use super::records::{long, word};

/// The flags follow the cells, a class and a version.
const FLAGS: usize = 28;
const HAS_MONIKER: u32 = 0x01;
const HAS_LOCATION: u32 = 0x08;
const HAS_DISPLAY_NAME: u32 = 0x10;
const HAS_FRAME: u32 = 0x80;
const MONIKER_IS_STRING: u32 = 0x100;
/// The length of a moniker's class, and how the class of a web address starts.
const CLASS: usize = 16;
const URL_CLASS: u32 = 0x79EA_C9E0;

/// A place in the same workbook starts with `#`.
pub(super) fn address(record: &[u8]) -> Option<String> {
    let flags = long(record, FLAGS);
    let mut rest = record.get(FLAGS + 4..)?;
    for _ in [HAS_DISPLAY_NAME, HAS_FRAME].iter().filter(|&flag| flags & flag != 0) {
        counted(&mut rest, 2)?;
    }
    let mut address = if flags & HAS_MONIKER == 0 {
        String::new()
    } else if flags & MONIKER_IS_STRING != 0 {
        wide(counted(&mut rest, 2)?)
    } else if long(rest.split_off(..CLASS)?, 0) == URL_CLASS {
        wide(counted(&mut rest, 1)?)
    } else {
        path(&mut rest)?
    };
    if flags & HAS_LOCATION != 0 {
        address.extend(counted(&mut rest, 2).map(|location| format!("#{}", wide(location))));
    }
    Some(address).filter(|own| !own.is_empty())
}

/// From a file moniker, which has the path in one byte to a character and perhaps again in two.
fn path(rest: &mut &[u8]) -> Option<String> {
    /// The bytes between the two paths, and those that open the second.
    const RESERVED: usize = 24;
    const WIDE_HEAD: usize = 6;
    let folders_up = "../".repeat(word(rest.split_off(..2)?, 0).into());
    let narrow = counted(rest, 1)?;
    rest.split_off(..RESERVED)?;
    let path = match counted(rest, 1)?.get(WIDE_HEAD..) {
        Some(units) => wide(units),
        None => {
            narrow.iter().take_while(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect()
        }
    };
    Some(folders_up + &path.replace('\\', "/"))
}

/// Takes a count, and so many units of `size` bytes.
fn counted<'r>(rest: &mut &'r [u8], size: usize) -> Option<&'r [u8]> {
    let count = long(rest.split_off(..4)?, 0) as usize;
    rest.split_off(..count.checked_mul(size)?)
}

fn wide(bytes: &[u8]) -> String {
    let units = bytes.chunks_exact(2).map(|unit| word(unit, 0)).take_while(|&unit| unit != 0);
    String::from_utf16_lossy(&units.collect::<Vec<_>>())
}
