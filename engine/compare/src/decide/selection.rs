//! Names some of the changes of a comparison.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use onediff_model::Change;

use crate::comparison::Comparison;
use crate::focus::Region;
use crate::selection_error::SelectionError;

/// Some of the changes of a comparison.
///
/// It parses from a list with commas, of which each item is one of these:
///
/// | Item | Names |
/// | --- | --- |
/// | `7`, `3-9` | The changes with these numbers, which reports count from 1 |
/// | `clause:4.2` | Those in a clause and its parts. `clause:old 4.2` goes by the old version's number |
/// | `author:Ann Lee` | Those that the new file tracks under this name |
/// | `key:3f2a9c01b7de` | The change with this [`key`](Change::key) |
/// | `minor` | All that are not substantive |
/// | `rest` | All that no other item names, and the differences that are only counted |
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection(Vec<Item>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Item {
    Numbers(RangeInclusive<usize>),
    Clause(String),
    Author(String),
    Key(String),
    Minor,
    Rest,
}

/// Which changes are to be made, and which undone. The others stay tracked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Decisions {
    accepted: Selection,
    rejected: Selection,
}

/// What was asked for.
pub(crate) struct Wishes {
    /// Whether each change is accepted, if it is named.
    pub by_change: Vec<Option<bool>>,
    pub rest: Option<bool>,
}

impl Item {
    fn parse(text: &str) -> Option<Item> {
        let number = |text: &str| text.trim().parse::<usize>().ok();
        match text.split_once(':').map(|(kind, name)| (kind, name.trim().to_owned())) {
            Some((_, name)) if name.is_empty() => None,
            Some(("clause", name)) => Some(Item::Clause(name)),
            Some(("author", name)) => Some(Item::Author(name)),
            Some(("key", name)) => Some(Item::Key(name)),
            _ if text == "minor" => Some(Item::Minor),
            _ if text == "rest" => Some(Item::Rest),
            _ => {
                let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
                let numbers = number(first)?..=number(last)?;
                (!numbers.is_empty()).then_some(Item::Numbers(numbers))
            }
        }
    }

    /// The ids of the changes that it names. All items but `minor` and `rest` must name some.
    fn ids(&self, comparison: &Comparison) -> Result<Vec<usize>, SelectionError> {
        let changes = comparison.changes();
        let matching = |fits: &dyn Fn(&Change) -> bool| -> Vec<usize> {
            changes.iter().filter(|change| fits(change)).map(|change| change.id).collect()
        };
        let (ids, advice) = match self {
            Item::Rest => return Ok(Vec::new()),
            Item::Minor => return Ok(matching(&|change| !change.substantive)),
            Item::Numbers(numbers) if *numbers.start() == 0 || *numbers.end() > changes.len() => {
                let advice = match changes.len() {
                    0 => "the versions have no change".to_owned(),
                    last => format!("the changes are numbered from 1 to {last}"),
                };
                return Err(SelectionError(format!("there is no change {self}; {advice}")));
            }
            Item::Numbers(numbers) => {
                return Ok(numbers.clone().map(|number| number - 1).collect());
            }
            Item::Key(key) => (matching(&|change| change.key == *key), "check the key".to_owned()),
            Item::Clause(name) => {
                let region = Region::of_clause(comparison, name)?;
                let ids = matching(&|change| region.has_change(comparison, change));
                (ids, "the list of changes gives the clause of each".to_owned())
            }
            Item::Author(name) => {
                let is_by = |change: &Change| change.authors().any(|own| is_same_name(own, name));
                (matching(&is_by), known_authors(changes.iter().flat_map(Change::authors)))
            }
        };
        if ids.is_empty() {
            return Err(SelectionError(format!("“{self}” names no change; {advice}")));
        }
        Ok(ids)
    }
}

fn is_same_name(one: &str, other: &str) -> bool {
    let words = |name: &str| -> Vec<String> {
        name.split([' ', ',']).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
    };
    words(one) == words(other)
}

fn known_authors<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let names: std::collections::BTreeSet<&str> = names.collect();
    if names.is_empty() {
        return "no change is tracked under any name".to_owned();
    }
    format!("the authors are “{}”", Vec::from_iter(names).join("”, “"))
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Item::Numbers(numbers) if numbers.start() == numbers.end() => numbers.start().fmt(f),
            Item::Numbers(numbers) => write!(f, "{}-{}", numbers.start(), numbers.end()),
            Item::Clause(name) => write!(f, "clause:{name}"),
            Item::Author(name) => write!(f, "author:{name}"),
            Item::Key(key) => write!(f, "key:{key}"),
            Item::Minor => f.write_str("minor"),
            Item::Rest => f.write_str("rest"),
        }
    }
}

impl FromStr for Selection {
    type Err = SelectionError;

    fn from_str(text: &str) -> Result<Self, SelectionError> {
        let mut items = Vec::new();
        for part in text.split(',').map(str::trim) {
            match (Item::parse(part), items.last_mut()) {
                (Some(item), _) => items.push(item),
                // Word often has a name as "Lee, Ann".
                (None, Some(Item::Author(name))) if !part.is_empty() => {
                    *name += &format!(", {part}")
                }
                (None, _) => {
                    return Err(SelectionError(format!(
                        "“{part}” is no selection; write numbers such as 3,7-9, clause:4.2, \
                         author:NAME, minor or rest"
                    )));
                }
            }
        }
        Ok(Selection(items))
    }
}

impl Selection {
    /// These changes, by their keys. It can be used on another comparison of the same files.
    pub fn of<'c>(changes: impl IntoIterator<Item = &'c Change>) -> Self {
        Selection(changes.into_iter().map(|change| Item::Key(change.key.clone())).collect())
    }

    /// The changes that are tracked under this name.
    pub fn author(name: impl Into<String>) -> Self {
        Selection(vec![Item::Author(name.into())])
    }

    /// All that nothing else names, and the differences that are only counted.
    pub fn rest() -> Self {
        Selection(vec![Item::Rest])
    }

    /// This selection and another.
    pub fn and(mut self, other: Selection) -> Self {
        self.0.extend(other.0);
        self
    }

    /// Whether it has no item.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Those of `authors` that it names, if it has nothing but names.
    #[doc(hidden)]
    pub fn among_authors(&self, authors: &[String]) -> Option<Result<Vec<String>, SelectionError>> {
        let mut named = Vec::new();
        for item in &self.0 {
            let Item::Author(name) = item else { return None };
            let known = named.len();
            named.extend(authors.iter().filter(|own| is_same_name(own, name)).cloned());
            if named.len() == known {
                let advice = known_authors(authors.iter().map(String::as_str));
                return Some(Err(SelectionError(format!("“{item}” names no change; {advice}"))));
            }
        }
        Some(Ok(named))
    }

    fn ids(&self, comparison: &Comparison) -> Result<Vec<usize>, SelectionError> {
        let changes = comparison.changes().iter();
        let by_key: rustc_hash::FxHashMap<&str, usize> =
            changes.map(|change| (change.key.as_str(), change.id)).collect();
        let mut ids = Vec::new();
        for item in &self.0 {
            match item {
                Item::Key(key) if by_key.contains_key(key.as_str()) => {
                    ids.push(by_key[key.as_str()])
                }
                _ => ids.extend(item.ids(comparison)?),
            }
        }
        if ids.is_empty() && !self.is_empty() && !self.0.contains(&Item::Rest) {
            return Err(SelectionError("“minor” names no change; all are substantive".to_owned()));
        }
        Ok(ids)
    }
}

impl Decisions {
    pub(crate) fn goes_by_author(&self) -> bool {
        self.accepted.0.iter().chain(&self.rejected.0).any(|item| matches!(item, Item::Author(_)))
    }
    /// Makes these changes too.
    pub fn accept(self, selection: Selection) -> Self {
        Decisions { accepted: self.accepted.and(selection), ..self }
    }

    /// Undoes these changes too.
    pub fn reject(self, selection: Selection) -> Self {
        Decisions { rejected: self.rejected.and(selection), ..self }
    }

    /// Whether nothing is decided.
    pub fn is_empty(&self) -> bool {
        self.accepted.is_empty() && self.rejected.is_empty()
    }

    pub(crate) fn wishes(&self, comparison: &Comparison) -> Result<Wishes, SelectionError> {
        let twice = |what: String| {
            SelectionError(format!("{what} is both accepted and rejected; name it only once"))
        };
        let mut wishes = Wishes { by_change: vec![None; comparison.changes().len()], rest: None };
        for (selection, verdict) in [(&self.accepted, true), (&self.rejected, false)] {
            for id in selection.ids(comparison)? {
                if wishes.by_change[id].replace(verdict) == Some(!verdict) {
                    return Err(twice(format!("change {}", id + 1)));
                }
            }
            if selection.0.contains(&Item::Rest) && wishes.rest.replace(verdict).is_some() {
                return Err(twice("“rest”".to_owned()));
            }
        }
        if wishes.rest.is_some()
            && comparison.changes().is_empty()
            && comparison.ledger().is_empty()
        {
            return Err(SelectionError(
                "“rest” names no change; the versions have none".to_owned(),
            ));
        }
        Ok(wishes)
    }
}

#[test]
fn a_selection_is_a_list_and_a_name_may_have_a_comma() {
    let Selection(items) = "3, 7-9,author:Lee, Ann,clause:4.2(b),minor,rest".parse().unwrap();
    let items: Vec<String> = items.iter().map(Item::to_string).collect();
    assert_eq!(items, ["3", "7-9", "author:Lee, Ann", "clause:4.2(b)", "minor", "rest"]);
    for wrong in ["", "3,", "9-7", "all", "clause:", "4.2", "-1"] {
        assert!(wrong.parse::<Selection>().is_err(), "{wrong}");
    }
}
