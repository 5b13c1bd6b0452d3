//! File names in the headers of a patch.

use std::path::{Component, Path, PathBuf};

const ESCAPES: [(u8, u8); 5] =
    [(b'\t', b't'), (b'\n', b'n'), (b'\r', b'r'), (b'"', b'"'), (b'\\', b'\\')];

/// The name, quoted as in C if it could break the line, and the time at which the file was changed.
pub fn header(path: &Path) -> Vec<u8> {
    let escape = |byte: &u8| match ESCAPES.iter().find(|(plain, _)| plain == byte) {
        Some((_, letter)) => vec![b'\\', *letter],
        None => vec![*byte],
    };
    let mut name = path.as_os_str().as_encoded_bytes().to_vec();
    if name.iter().any(|byte| b"\t\n\r\"".contains(byte)) {
        name = [vec![b'"'], name.iter().flat_map(escape).collect(), vec![b'"']].concat();
    }
    let changed = path.metadata().and_then(|file| file.modified()).ok();
    if let Some(time) = changed.and_then(|time| jiff::Timestamp::try_from(time).ok()) {
        name.extend(time.strftime("\t%F %T.%9f +0000").to_string().as_bytes());
    }
    name
}

/// The file that a header names, or none for a file that is not there: `/dev/null`, or the time
/// that `diff -N` gives.
pub fn named(header: &[u8]) -> Option<PathBuf> {
    let mut fields = header.split(|&byte| byte == b'\t');
    let (name, time) = (fields.next()?, fields.next().unwrap_or_default());
    let is_epoch = jiff::Timestamp::strptime("%F %T%.f %z", time).is_ok_and(|time| time.is_zero());
    let name = match name {
        [b'"', quoted @ .., b'"'] => unquoted(quoted),
        _ => name.to_vec(),
    };
    (name != b"/dev/null" && !is_epoch).then(|| String::from_utf8_lossy(&name).into_owned().into())
}

fn unquoted(mut quoted: &[u8]) -> Vec<u8> {
    let next = || {
        let byte;
        (byte, quoted) = match quoted {
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', rest @ ..] => {
                ([a, b, c].iter().fold(0, |sum, &digit| sum * 8 + (digit - b'0')), rest)
            }
            [b'\\', letter, rest @ ..] => {
                (ESCAPES.iter().find(|pair| pair.1 == *letter).map_or(*letter, |pair| pair.0), rest)
            }
            [byte, rest @ ..] => (*byte, rest),
            [] => return None,
        };
        Some(byte)
    };
    std::iter::from_fn(next).collect()
}

/// Without its first `count` folders, or with no count, without any. As in GNU patch, `.` counts as
/// a folder.
pub fn stripped(name: &Path, count: Option<usize>) -> PathBuf {
    let Some(count) = count else { return name.components().next_back().into_iter().collect() };
    let name = name.to_string_lossy();
    let without_folder = |rest: &'_ str| {
        rest.split_once('/').map_or(0, |(_, after)| after.trim_start_matches('/').len())
    };
    let mut rest = &*name;
    for _ in 0..count.min(name.len()) {
        rest = &rest[rest.len() - without_folder(rest)..];
    }
    Path::new(rest).components().filter(|part| *part != Component::CurDir).collect()
}

/// GNU patch prefers the name with the fewest folders, and then the shortest, so `t.txt` goes
/// before `t.txt.orig`.
pub fn rank(name: &Path) -> (usize, usize, usize) {
    (name.components().count(), name.file_name().map_or(0, |own| own.len()), name.as_os_str().len())
}

/// Whether `name` stays in `folder`, through any links. The file need not exist.
pub fn is_inside(folder: &Path, name: &Path) -> bool {
    let path = folder.join(name);
    let existing = path.ancestors().find(|path| path.symlink_metadata().is_ok());
    let ends = existing.and_then(|path| path.canonicalize().ok()).zip(folder.canonicalize().ok());
    name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        && ends.is_some_and(|(path, folder)| path.starts_with(folder))
}
