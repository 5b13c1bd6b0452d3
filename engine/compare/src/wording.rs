//! The English that a comparison itself carries: the messages of its findings and warnings, the
//! titles of its groups, and the details of its changes. Only `stored` reads details back, and it
//! keeps spellings of its own for that.

use onediff_model::{
    Category, Change, ChangeKind, Decimal, DefinedName, Height, NodeKind, OBJECT, Pair, Side,
};

/// A message names at most this many places.
const MOST_PLACES: usize = 5;
/// A message quotes at most this many characters of a change.
const MOST_QUOTED: usize = 60;

pub(crate) const LINK_ADDRESS: &str = "link address";
pub(crate) const DIRECTION: &str = "printed backwards in one version";
pub(crate) const FILE_PROPERTY: &str = "file property";
pub(crate) const REPEATED_RUNNING_LINE: &str = "as in another section";

pub(crate) const UNRELATED: &str = "The two documents have almost no text in common. Check that they are versions of one document.";
pub(crate) const OUT_OF_BUDGET: &str = "A long passage differs in too many places to search in \
    full. Every difference is marked, some more widely than needed.";

pub(crate) fn fallback(flaw: impl std::fmt::Display) -> String {
    format!(
        "The changes are coarser than usual, because a first result failed verification \
         ({flaw}). Please report this."
    )
}

pub(crate) fn renumbered_apart(reviewers: &str) -> String {
    format!(
        "{reviewers} each renumbered typed clause numbers or references for their own edits; \
         check them once the edits are settled"
    )
}

/// What a reader's warning opens with.
pub(crate) fn version(file: Option<&str>, side: Side) -> String {
    match file {
        Some(file) => format!("{file} ({})", side.name()),
        None => format!("The {} version", side.name()),
    }
}

pub(crate) fn category(category: Category) -> String {
    category.name().replace('-', " ")
}

/// `bold added`
pub(crate) fn switched(what: &str, is_on: bool) -> String {
    format!("{what} {}", if is_on { "added" } else { "removed" })
}

/// `alignment: left → center`
pub(crate) fn attribute(name: &str, values: Pair<Option<&str>>) -> String {
    format!("{name}: {} → {}", values.old.unwrap_or("none"), values.new.unwrap_or("none"))
}

/// For a formula whose hidden part changed, or which stayed as it was while its row moved.
pub(crate) fn same_looking(name: &str, value: &str) -> String {
    format!("{name}: {value} now means something else")
}

/// Without a name if that is hidden text.
pub(crate) fn defined_name(name: Option<&DefinedName>) -> String {
    match name {
        Some(DefinedName { name, sheet: Some(sheet), .. }) => {
            format!("defined name {sheet}!{name}")
        }
        Some(DefinedName { name, .. }) => format!("defined name {name}"),
        None => "hidden defined name".to_owned(),
    }
}

pub(crate) const SHEET_MOVED: &str = "sheet moved";
pub(crate) const COMMENT_MOVED: &str = "comment moved to another cell";
pub(crate) const HIDDEN_CELL_MOVED: &str = "hidden text moved to another cell";
pub(crate) const HIDDEN_FORMULA_CHANGED: &str = "hidden formula refers to other cells";

/// The nearest thing to an address that some words have.
#[derive(PartialEq)]
pub(crate) enum Address<'a> {
    /// A number, and the schedule that it is in.
    Clause(&'a str, Option<String>),
    Definition(String),
    Heading(String),
    Page(u32),
    Story(NodeKind),
}

/// `clause 4.2, page 7 and the footer`
pub(crate) fn addresses(addresses: &[Address]) -> String {
    let mut names: Vec<String> = addresses.iter().map(address).collect();
    names.dedup();
    if names.len() > MOST_PLACES {
        let more = names.split_off(MOST_PLACES - 1).len();
        names.push(format!("{more} other places"));
    }
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}

fn address(address: &Address) -> String {
    match address {
        Address::Clause(number, None) => format!("clause {number}"),
        Address::Clause(number, Some(part)) => format!("paragraph {number} of {part}"),
        Address::Definition(term) => format!("the definition of “{term}”"),
        Address::Heading(heading) => format!("“{heading}”"),
        Address::Page(page) => format!("page {page}"),
        Address::Story(NodeKind::Body) => "the opening text".to_owned(),
        Address::Story(story) => format!("the {}", story.name()),
    }
}

fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(crate) fn cascade(labels: usize, first: Pair<&str>, references: usize) -> String {
    let Pair { old, new } = first;
    let mut title = format!("{} renumbered, starting with {old} → {new}", count(labels, "clause"));
    if references > 0 {
        title += &format!("; {} updated to match", count(references, "reference"));
    }
    title
}

pub(crate) fn rename(names: &Pair<String>) -> String {
    format!("“{}” → “{}”", names.old, names.new)
}

/// What became of a clause.
pub(crate) enum Fate<'a> {
    Renumbered(&'a str),
    /// New words have its number. They may be on the same subject.
    Replaced,
    Deleted,
}

/// For a clause that is still cited by its old `number`.
pub(crate) fn outdated_reference(
    number: &str,
    heading: Option<String>,
    fate: Fate<'_>,
    places: &str,
) -> String {
    let title = heading.map_or(String::new(), |heading| format!(" ({heading})"));
    match fate {
        Fate::Renumbered(now) => format!(
            "Clause {number}{title} is now {now}, but is still cited as {number} in {places}. \
             Check whether it should say {now}."
        ),
        Fate::Replaced => format!(
            "Clause {number}{title} was replaced whole, and is still cited in {places}. \
             Check that the reference fits the new words."
        ),
        Fate::Deleted => format!(
            "Clause {number}{title} was deleted, but is still cited in {places}. \
             Remove the reference or point it at another clause."
        ),
    }
}

pub(crate) fn incomplete_rename(names: &Pair<String>, places: &str) -> String {
    let Pair { old, new } = names;
    format!(
        "“{old}” became “{new}”, but “{old}” is still used in {places}. \
         Check whether it should change there too."
    )
}

pub(crate) fn undefined_term(term: &str, places: &str) -> String {
    format!(
        "The definition of “{term}” was deleted, but the term is still used in {places}. \
         Restore it or reword those places."
    )
}

pub(crate) fn mismatch(text: &str, place: &str) -> String {
    format!("In {place}, the words and the figure of “{text}” disagree. Check which one is meant.")
}

pub(crate) fn never_defined(term: &str, places: &str) -> String {
    format!(
        "“{term}” is new in {places}, and is not defined. Define it or write it in small letters."
    )
}

pub(crate) fn missing_target(number: &str, places: &str) -> String {
    format!(
        "There is no clause {number}, which is now cited in {places}. Check which one is meant."
    )
}

pub(crate) fn impossible_date(text: &str, place: &str) -> String {
    format!("In {place}, “{text}” is a day that no calendar has. Check which one is meant.")
}

/// `names` are those of its row and its column.
pub(crate) fn total_mismatch(
    total: &str,
    names: &[String],
    sum: Decimal,
    is_across: bool,
    place: &str,
) -> String {
    let line = if is_across { "row" } else { "column" };
    let cell = if names.len() > 1 { format!(" ({})", names.join(", ")) } else { String::new() };
    format!(
        "In {place}, a table’s total{cell} is “{total}”, but its {line} now adds up to {sum}. Check the total and its figures."
    )
}

pub(crate) fn mostly_untracked(untracked: usize, substantive: usize) -> String {
    format!(
        "{untracked} of the {substantive} substantive changes were not tracked. Rely on this \
         comparison, and not on the file’s own markup."
    )
}

pub(crate) fn failed_redaction(places: &str) -> String {
    format!(
        "The new version still holds the words that are blacked out in {places}, and anyone can \
         copy them. Remove them before the file is sent."
    )
}

pub(crate) fn untracked(change: &Change) -> String {
    let Pair { old, new } = Pair::from_fn(|side| short_quote(change, side));
    let what = match (change.kind, &change.old, &change.new) {
        (ChangeKind::Move, ..) => format!("{new} was moved"),
        (_, Some(_), Some(_)) => format!("{old} became {new}"),
        (_, Some(_), None) => format!("{old} was deleted"),
        _ => format!("{new} was inserted"),
    };
    let place = match change.new.iter().chain(&change.old).find_map(|quote| quote.clause.as_ref()) {
        Some(clause) => format!("In clause {clause}"),
        None => format!("In the {}", change.story.name()),
    };
    format!("{place}, {what} without being tracked. Ask the sender whether it was meant.")
}

fn short_quote(change: &Change, side: Side) -> String {
    let object = format!("[{}]", change.detail.as_deref().unwrap_or("object"));
    let text = change.text(side).trim().replace(OBJECT, &object);
    match text.char_indices().nth(MOST_QUOTED) {
        Some((cut, _)) => format!("“{}…”", text[..cut].trim_end()),
        None => format!("“{text}”"),
    }
}

/// `line through 12 words`, and what else changed in their look.
pub(crate) fn line_through(words: usize, is_added: bool, rest: Option<&str>) -> String {
    let removed = if is_added { "" } else { " removed" };
    let rest = rest.map_or(String::new(), |rest| format!(", {rest}"));
    format!("line through {}{removed}{rest}", count(words.max(1), "word"))
}

pub(crate) fn height(heights: Pair<Height>) -> String {
    let name = |height| match height {
        Height::Level => "on the line",
        Height::Raised => "raised",
        Height::Lowered => "lowered",
    };
    format!("position: {} → {}", name(heights.old), name(heights.new))
}

/// `signature added`. `only` is the side that has the objects, if the other has none.
pub(crate) fn changed_objects(names: &[String], only: Option<Side>) -> String {
    let verb = match only {
        Some(Side::Old) => "removed",
        Some(Side::New) => "added",
        None => "changed",
    };
    format!("{} {verb}", names.join(", "))
}

pub(crate) fn incomparable(objects: &str) -> String {
    format!("{objects}, or shown in a way that cannot be compared")
}

/// `drawing moved from “Yes” to “No”`
pub(crate) fn moved_object(name: &str, words: Pair<Option<&str>>) -> String {
    match words {
        Pair { old: Some(old), new: Some(new) } if old != new => {
            format!("{name} moved from “{old}” to “{new}”")
        }
        _ => format!("{name} moved"),
    }
}

/// A column by its heading, or else by its position from 0.
pub(crate) fn column(position: usize, heading: Option<&str>) -> String {
    heading.map_or((position + 1).to_string(), |heading| {
        format!("“{}”", heading.replace(['\n', OBJECT], " ").trim())
    })
}

pub(crate) fn other_column(names: &Pair<String>) -> String {
    format!("moved from column {} to column {}", names.old, names.new)
}

pub(crate) fn other_row(is_below: bool) -> String {
    format!("moved to the row {}", if is_below { "below" } else { "above" })
}

/// `moved into (a)`
pub(crate) fn crossed_label(label: &str, is_now_after: bool) -> String {
    format!("moved {} {label}", if is_now_after { "into" } else { "out of" })
}

pub(crate) const OTHER_TAB_COLUMN: &str = "moved to another column of tabs";
pub(crate) const OTHER_BASIS: &str = "the words beside it changed too";
pub(crate) const OTHER_RANGE: &str = "the range takes in other clauses than before";
pub(crate) const PAGE_FIELD: &str = "field that counts pages";
pub(crate) const CROSS_REFERENCE: &str = "target of the cross-reference";

pub(crate) fn other_pages(story: NodeKind, is_added: bool) -> String {
    let when = if is_added { "now also" } else { "no longer" };
    format!("{} {when} on the pages of one section", story.name())
}

/// `now on pages 1–2, 4 of 4, was on pages 1–4 of 4`, from the pages' numbers and how many there are.
pub(crate) fn on_pages(pages: Pair<(&[usize], usize)>) -> String {
    const MOST_RANGES: usize = 6;
    let Pair { old, new } = pages.map(|(numbers, total)| {
        let runs = numbers.chunk_by(|a, b| b.saturating_sub(*a) == 1);
        let mut ranges = Vec::from_iter(runs.map(|run| match run {
            [first, .., last] => format!("{first}–{last}"),
            _ => run[0].to_string(),
        }));
        if ranges.len() > MOST_RANGES {
            ranges.splice(MOST_RANGES - 1.., ["…".to_owned()]);
        }
        let noun = if numbers.len() == 1 { "page" } else { "pages" };
        format!("{noun} {} of {total}", ranges.join(", "))
    });
    format!("now on {new}, was on {old}")
}

/// `moved from beside “Hosting” to beside “Support”`
pub(crate) fn other_line(names: Pair<&str>) -> String {
    format!("moved from beside “{}” to beside “{}”", names.old, names.new)
}

/// `now under 4(a), was under 4`
pub(crate) fn other_parent(numbers: Pair<Option<&str>>) -> String {
    if let Some(number) = numbers.new.filter(|_| numbers.old == numbers.new) {
        return format!("now under another clause {number}");
    }
    let Pair { old, new } = numbers.map(|number| {
        number.map_or("under no clause".to_owned(), |number| format!("under {number}"))
    });
    format!("now {new}, was {old}")
}

pub(crate) fn other_level(levels: Pair<u8>) -> String {
    format!(
        "moved from level {} to level {} of its list",
        u32::from(levels.old) + 1,
        u32::from(levels.new) + 1
    )
}

/// Says that something differs without saying how: `field code changed`.
pub(crate) fn changed(name: &str) -> String {
    format!("{name} changed")
}

pub(crate) fn first_page(story: NodeKind, is_now_first: bool) -> String {
    let now = if is_now_first { "now" } else { "no longer" };
    format!("this {} is {now} on the first page", story.name())
}
