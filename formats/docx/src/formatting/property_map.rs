//! The properties of one element by name, such as `b.val` = `1` and `ind.left` = `720`.

use std::fmt;

/// A sorted map whose names and values share one buffer, since a file has thousands of them.
///
/// Dozens of names are looked for in each format, and it has few of them, so a name that is absent
/// is mostly turned away without a search.
#[derive(Clone, Default)]
pub(crate) struct Properties {
    text: String,
    /// In the order of their names.
    places: Vec<Place>,
    /// Has the [`bit`] of every name that was ever added.
    added: u128,
}

/// Where a name starts in the buffer, where its value does, and where that ends.
#[derive(Clone, Copy)]
struct Place {
    name: usize,
    value: usize,
    end: usize,
}

impl Place {
    fn name(self, text: &str) -> &str {
        &text[self.name..self.value]
    }

    fn value(self, text: &str) -> &str {
        &text[self.value..self.end]
    }
}

/// One of 128, by a name's length and first letter.
#[inline]
fn bit(name: &str) -> u128 {
    const SPREAD: usize = 23;
    let first = usize::from(name.bytes().next().unwrap_or_default());
    1 << ((first + SPREAD * name.len()) % u128::BITS as usize)
}

/// Properties in any order. Of two with one name, the later counts.
#[derive(Default)]
pub(super) struct Unsorted(Properties);

impl Unsorted {
    pub fn with_room(count: usize, bytes: usize) -> Self {
        let (text, places) = (String::with_capacity(bytes), Vec::with_capacity(count));
        Unsorted(Properties { text, places, added: 0 })
    }

    /// The name is given in pieces.
    #[inline]
    pub fn add(&mut self, name: &[&str], value: &str) {
        let Properties { text, places, added } = &mut self.0;
        let start = text.len();
        name.iter().for_each(|piece| text.push_str(piece));
        *added |= bit(&text[start..]);
        places.push(Place { name: start, value: text.len(), end: text.len() + value.len() });
        text.push_str(value);
    }

    pub fn sorted(mut self) -> Properties {
        let Properties { text, places, .. } = &mut self.0;
        let name = |place: &Place| &text.as_bytes()[place.name..place.value];
        places.sort_by(|first, second| name(first).iter().cmp(name(second)));
        // The sort is stable, so the later of two is still the later.
        places.dedup_by(|later, kept| {
            let is_repeated = name(later) == name(kept);
            if is_repeated {
                *kept = *later;
            }
            is_repeated
        });
        self.0
    }
}

impl Properties {
    pub fn new() -> Self {
        Properties::default()
    }

    #[inline]
    pub fn get(&self, name: &str) -> Option<&str> {
        if self.added & bit(name) == 0 { None } else { self.search(name) }
    }

    /// Lengths tell most names apart, so a walk is faster than halving.
    fn search(&self, name: &str) -> Option<&str> {
        const FEW: usize = 32;
        let has_name = |place: &&Place| {
            place.value - place.name == name.len() && place.name(&self.text) == name
        };
        let first = match self.places.len() {
            ..FEW => 0,
            _ => self.places.partition_point(|place| place.name(&self.text) < name),
        };
        Some(self.places[first..].iter().take(FEW).find(has_name)?.value(&self.text))
    }

    #[inline]
    pub fn contains_key(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// Each name with its value, in the order of the names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.places.iter().map(|place| (place.name(&self.text), place.value(&self.text)))
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.places.iter().map(|place| place.name(&self.text))
    }

    pub fn insert(&mut self, name: &str, value: &str) {
        self.extend([(name, value)]);
    }

    pub fn remove(&mut self, name: &str) {
        if self.contains_key(name) {
            self.retain(|own, _| own != name);
        }
    }

    pub fn retain(&mut self, stays: impl Fn(&str, &str) -> bool) {
        self.places.retain(|place| stays(place.name(&self.text), place.value(&self.text)));
    }
}

impl PartialEq for Properties {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl fmt::Debug for Properties {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self.iter()).finish()
    }
}

/// A later value overrules an earlier one.
impl<'a> Extend<(&'a str, &'a str)> for Properties {
    fn extend<I: IntoIterator<Item = (&'a str, &'a str)>>(&mut self, more: I) {
        let mut all = Unsorted(std::mem::take(self));
        more.into_iter().for_each(|(name, value)| all.add(&[name], value));
        *self = all.sorted();
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::Properties;

    #[test]
    fn it_answers_as_a_sorted_map_does_at_every_size() {
        let mut random = fastrand::Rng::with_seed(7);
        let names: Vec<String> = (0..90).map(|number| format!("tab{number}.pos")).collect();
        let mut properties = Properties::new();
        let mut model = BTreeMap::new();
        for step in 0..400 {
            let [name, other] = [(); 2].map(|()| names[random.usize(..names.len())].as_str());
            if step % 5 == 0 {
                properties.remove(name);
                model.remove(name);
            } else {
                let more = [(name, "first"), (other, name), (name, other)];
                properties.extend(more);
                model.extend(more);
            }
            assert!(properties.iter().eq(model.clone()));
            assert!(names.iter().all(|own| properties.get(own) == model.get(&**own).copied()));
        }
    }
}
