//! The properties of one element by name, such as `b.val` = `1` and `ind.left` = `720`.

use std::collections::BTreeMap;
use std::ops::Deref;

/// A sorted map. Dozens of names are looked for in each format, and it has few of them, so a name
/// that is absent is mostly turned away without a search.
#[derive(Clone, Debug, Default)]
pub(crate) struct Properties {
    values: BTreeMap<String, String>,
    /// Has the [`bit`] of every name that was ever added.
    added: u128,
}

/// One of 128, by a name's length and first letter.
#[inline]
fn bit(name: &str) -> u128 {
    const SPREAD: usize = 23;
    let first = usize::from(name.bytes().next().unwrap_or_default());
    1 << ((first + SPREAD * name.len()) % u128::BITS as usize)
}

impl Properties {
    pub fn new() -> Self {
        Properties::default()
    }

    #[inline]
    pub fn get(&self, name: &str) -> Option<&String> {
        if self.added & bit(name) == 0 { None } else { self.values.get(name) }
    }

    #[inline]
    pub fn contains_key(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub fn insert(&mut self, name: String, value: String) {
        self.added |= bit(&name);
        self.values.insert(name, value);
    }

    pub fn remove(&mut self, name: &str) -> Option<String> {
        self.get(name)?;
        self.values.remove(name)
    }

    pub fn retain(&mut self, stays: impl FnMut(&String, &mut String) -> bool) {
        self.values.retain(stays);
    }

    /// Takes all of `other`, whose values overrule these.
    pub fn append(&mut self, other: &mut Properties) {
        self.added |= other.added;
        self.values.append(&mut other.values);
    }
}

impl Deref for Properties {
    type Target = BTreeMap<String, String>;

    fn deref(&self) -> &Self::Target {
        &self.values
    }
}

impl PartialEq for Properties {
    fn eq(&self, other: &Self) -> bool {
        self.values == other.values
    }
}

impl Extend<(String, String)> for Properties {
    fn extend<I: IntoIterator<Item = (String, String)>>(&mut self, more: I) {
        more.into_iter().for_each(|(name, value)| self.insert(name, value));
    }
}

impl<'a> IntoIterator for &'a Properties {
    type Item = (&'a String, &'a String);
    type IntoIter = std::collections::btree_map::Iter<'a, String, String>;

    fn into_iter(self) -> Self::IntoIter {
        self.values.iter()
    }
}

impl IntoIterator for Properties {
    type Item = (String, String);
    type IntoIter = std::collections::btree_map::IntoIter<String, String>;

    fn into_iter(self) -> Self::IntoIter {
        self.values.into_iter()
    }
}
