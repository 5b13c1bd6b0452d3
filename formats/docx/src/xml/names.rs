//! Checks the names in a part's tags (Namespaces in XML 1.0, 3 to 6.3).
//!
//! Word refuses a file that breaks these rules, and so it would a redline made of one.

use rustc_hash::FxHashSet;

/// It is bound in every document.
const XML_PREFIX: &[u8] = b"xml";
const DECLARING_PREFIX: &[u8] = b"xmlns";

#[derive(Default)]
pub(super) struct Names<'a> {
    /// Off for a part that we made of checked ones.
    is_on: bool,
    /// Those of the present tag's attributes.
    attributes: Vec<&'a [u8]>,
    /// Whether Word's own prefix is used. It is in most names, and so is kept out of `used`.
    uses_word: bool,
    used: FxHashSet<&'a [u8]>,
    declared: FxHashSet<&'a [u8]>,
}

impl<'a> Names<'a> {
    pub fn checked() -> Self {
        Names { is_on: true, ..Names::default() }
    }

    /// Notes the name that a tag opens with. None if it is no name.
    #[inline]
    pub fn element(&mut self, name: &'a [u8]) -> Option<()> {
        if !self.is_on {
            return Some(());
        }
        self.attributes.clear();
        self.note(name)
    }

    #[inline]
    pub fn attribute(&mut self, name: &'a [u8]) -> Option<()> {
        if !self.is_on {
            return Some(());
        }
        self.attributes.push(name);
        self.note(name)
    }

    #[inline(always)]
    fn note(&mut self, name: &'a [u8]) -> Option<()> {
        let local = match name {
            [b'w', b':', local @ ..] => {
                self.uses_word = true;
                local
            }
            _ => self.note_prefix(name),
        };
        // Digits, `-`, `.` and `:` all come before the letters.
        (*local.first()? >= b'A' && local.iter().all(|&byte| byte != b':')).then_some(())
    }

    /// Gives the name without it.
    fn note_prefix(&mut self, name: &'a [u8]) -> &'a [u8] {
        let Some(colon) = name.iter().position(|&byte| byte == b':') else { return name };
        let (prefix, local) = (&name[..colon], &name[colon + 1..]);
        match prefix {
            XML_PREFIX => {}
            DECLARING_PREFIX => _ = self.declared.insert(local),
            _ => _ = self.used.insert(prefix),
        }
        local
    }

    /// Whether the present tag has two attributes of one name.
    #[inline]
    pub fn has_twins(&mut self) -> bool {
        if self.attributes.len() < 2 {
            return false;
        }
        // Most names differ in their length or their last letter.
        self.attributes.sort_unstable_by_key(|&name| (name.len(), name.last(), name));
        self.attributes.windows(2).any(|pair| pair[0] == pair[1])
    }

    /// A prefix that is used, and declared nowhere in the part.
    pub fn undeclared(mut self) -> Option<String> {
        self.used.extend(self.uses_word.then_some(&b"w"[..]));
        let prefix = self.used.difference(&self.declared).min()?;
        Some(String::from_utf8_lossy(prefix).into_owned())
    }
}
