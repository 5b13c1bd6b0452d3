//! Checks the names in a part's tags (Namespaces in XML 1.0, 3 to 6.3).
//!
//! A part that breaks these rules can still be read, but Word would refuse a redline made of it.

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
    /// Whether the present tag declares a namespace.
    pub is_declaring: bool,
    has_bad_name: bool,
    has_twins: bool,
}

impl<'a> Names<'a> {
    pub fn checked() -> Self {
        Names { is_on: true, ..Names::default() }
    }

    #[inline]
    pub fn element(&mut self, name: &'a [u8]) {
        if self.is_on {
            self.attributes.clear();
            self.is_declaring = false;
            self.note(name);
        }
    }

    #[inline]
    pub fn attribute(&mut self, name: &'a [u8]) {
        if self.is_on {
            self.attributes.push(name);
            self.note(name);
        }
    }

    #[inline]
    pub fn end_of_tag(&mut self) {
        if self.attributes.len() > 1 {
            // Most names differ in their length or their last letter.
            self.attributes.sort_unstable_by_key(|&name| (name.len(), name.last(), name));
            self.has_twins |= self.attributes.windows(2).any(|pair| pair[0] == pair[1]);
        }
    }

    #[inline(always)]
    fn note(&mut self, name: &'a [u8]) {
        let local = match name {
            [b'w', b':', local @ ..] => {
                self.uses_word = true;
                local
            }
            _ => self.note_prefix(name),
        };
        // Digits, `-`, `.` and `:` all come before the letters.
        let opens_badly = local.first().is_none_or(|&first| first < b'A');
        self.has_bad_name |= opens_badly || local.iter().copied().any(|byte| byte == b':');
    }

    /// Gives the name without it.
    fn note_prefix(&mut self, name: &'a [u8]) -> &'a [u8] {
        self.is_declaring |= name.starts_with(DECLARING_PREFIX);
        let Some(colon) = name.iter().position(|&byte| byte == b':') else { return name };
        let (prefix, local) = (&name[..colon], &name[colon + 1..]);
        match prefix {
            XML_PREFIX => {}
            DECLARING_PREFIX => _ = self.declared.insert(local),
            _ => _ = self.used.insert(prefix),
        }
        local
    }

    /// What is wrong with the whole part, if anything.
    pub fn flaw(mut self) -> Option<&'static str> {
        self.used.extend(self.uses_word.then_some(&b"w"[..]));
        if self.has_bad_name {
            Some("a name is not well formed")
        } else if self.has_twins {
            Some("a tag states an attribute twice")
        } else {
            (!self.used.is_subset(&self.declared)).then_some("a prefix is not declared")
        }
    }
}
