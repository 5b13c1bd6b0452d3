//! Every word that a report adds to the documents' own.

use onediff_model::{
    Change, ChangeKind, Decimal, DetailKind, FindingKind, Formatting, Group, GroupKind, LedgerLine,
    LeftOut, NodeKind, Omission, Quote, Side, Signal, TimeUnit, ValueType, Verification,
};

use crate::action::Action;
use crate::size::{self, Measure, Size};
use crate::units::UnitKind;

// The titles of reports and of their sections.
pub const REDLINE: &str = "Redline";
pub const SUMMARY: &str = "Comparison summary";
pub const WARNINGS: &str = "Warnings";
pub const TO_CHECK: &str = "To check";
pub const KEY_TERMS: &str = "Key terms";
pub const SIGNALS: &str = "Small edits that matter";
pub const UNITS: &str = "Added, removed and moved";
pub const OTHER_CLAUSES: &str = "Other changed clauses";
pub const FILES: &str = "Files";
pub const BECAME: &str = " → ";
pub const PICTURES: &str = "Pictures and marks";
pub const REWORDED: &str = "Reworded throughout";
pub const GROUPS: &str = "Renamed and renumbered";
pub const MINOR: &str = "Not substantive";
pub const FORMATTING: &str = "Formatting";
pub const CHANGES: &str = "Changes";
pub const NO_CHANGES: &str = "No changes";
pub const LEGEND: &str = "Legend:";

// The columns of tables.
pub const PICTURE_COLUMNS: [&str; 4] = ["Clause", "Old", "New", "Change"];
pub const CHANGE_COLUMNS: [&str; 5] = ["No.", "Clause", "Kind", "Change", "Page"];
pub const CSV_COLUMNS: &str = "No.,Clause,Heading,Page,Kind,Type,Substantive,Obligation,Old,New,\
                               Old value,New value,Remark,Group,To check,Subject,Signals,\
                               Author,Date,Comments";
pub const INDEX_COLUMNS: &str = "Name,Status,Changes,Substantive,To check,Old,New,Redlines,Notes";
pub const CONTINUED: &str = "continued";

/// "1 day", "2 days".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn change_count(changes: usize) -> String {
    count(changes, "change")
}

pub fn yes_or_no(holds: bool) -> &'static str {
    if holds { "yes" } else { "no" }
}

pub fn side_title(side: Side) -> &'static str {
    match side {
        Side::Old => "Old",
        Side::New => "New",
    }
}

/// The title over all the stories of one kind: "Footnotes".
pub fn stories_title(kind: NodeKind) -> String {
    let (first, rest) = kind.name().split_at(1);
    let ending = match kind {
        NodeKind::TextBox => "es",
        NodeKind::Hidden | NodeKind::Embedded => "",
        _ => "s",
    };
    format!("{}{rest}{ending}", first.to_uppercase())
}

pub const INCOMPLETE: &str =
    "Incomplete: no change was found, but something could not be read. See the warnings.";
pub const PARTLY_READ: &str = "Incomplete: something could not be read, so changes may be missing.";

pub fn no_changes(has_ledger: bool) -> &'static str {
    if has_ledger { "No changes." } else { "No differences." }
}

/// "23 changes, 12 of them substantive."
pub fn counts(changes: usize, substantive: usize, is_complete: bool) -> String {
    let counts = match (changes, substantive) {
        (_, 0) => format!("{}, none substantive.", change_count(changes)),
        (1, _) => "1 substantive change.".to_owned(),
        _ => format!("{changes} changes, {substantive} of them substantive."),
    };
    if is_complete { counts } else { format!("{counts} {PARTLY_READ}") }
}

pub fn proof(verification: Verification) -> &'static str {
    match (verification.passed, verification.complete) {
        (false, _) => "NOT VERIFIED: do not rely on this comparison.",
        (true, false) => "Verified only for what could be read.",
        (true, true) => "Verified: replaying every difference turns each version into the other.",
    }
}

/// What "No differences" speaks of. `level` is the formatting that both files tell.
pub fn checked(level: Formatting, has_text_file: bool) -> &'static str {
    match level {
        _ if has_text_file => {
            "Checked: the words and figures. Plain text has no pictures or formatting."
        }
        Formatting::None => {
            "Checked: the words and figures as they were recognised, lines through them, and marks on the pages."
        }
        Formatting::Emphasis => {
            "Checked: the words and figures, their places in tables and lists, lines through them, emphasis, pictures, drawings, links and attachments."
        }
        Formatting::Full => {
            "Checked: the words and figures, their places in tables and lists, all formatting, pictures, fields, links and embedded content."
        }
    }
}

/// "hyphenation 12, layout 3".
fn ledger(lines: &[LedgerLine]) -> String {
    let lines = lines
        .iter()
        .map(|line| format!("{} {}", line.category.name().replace('-', " "), line.count));
    lines.collect::<Vec<_>>().join(", ")
}

pub fn ledger_sentence(lines: &[LedgerLine]) -> String {
    format!("Differences that were counted and are not shown: {}.", ledger(lines))
}

pub fn short_ledger_sentence(lines: &[LedgerLine]) -> String {
    format!("Counted and not shown: {}.", ledger(lines))
}

/// None if nothing was to be left out.
pub fn left_out_sentence(lines: &[LeftOut]) -> Option<String> {
    let line = |LeftOut { omission, count, part, .. }: &LeftOut| match omission {
        Omission::Elsewhere => format!("all but {} ({count})", part.as_deref().unwrap_or("a part")),
        Omission::Moves => format!("moves, which are shown as deleted and inserted ({count})"),
        Omission::Headers => format!("headers and footers ({count})"),
        Omission::Pattern => format!("text that matches a pattern ({count})"),
        other => format!("{} ({count})", other.name().replace('-', " ")),
    };
    let lines: Vec<String> = lines.iter().map(line).collect();
    (!lines.is_empty())
        .then(|| format!("Left out, with the number of differences: {}.", lines.join("; ")))
}

pub const NOT_TRACKED: &str = "not tracked";
pub const RESULT_VERIFIED: &str =
    "Verified: the result has exactly the words of the old version and of the accepted changes.";

pub fn decided([accepted, rejected]: [usize; 2], tracked: usize) -> String {
    format!("{} accepted, {rejected} rejected, {tracked} still tracked.", change_count(accepted))
}

pub fn comment(author: &str, text: &str) -> String {
    format!(" — {author}: “{text}”")
}

pub fn finding_name(kind: FindingKind) -> String {
    kind.name().replace('-', " ")
}

/// What follows a small edit, and says why it matters.
pub fn signals(signals: &[Signal]) -> String {
    let names = signals.iter().map(|signal| match signal {
        Signal::Bound => "limit",
        Signal::Law => "law or venue",
        Signal::Blank => "blank filled",
        other => other.name(),
    });
    format!(" [{}]", names.collect::<Vec<_>>().join(", "))
}

/// "Clause added:". `first` is the unit's first change.
pub fn unit(kind: UnitKind, first: &Change) -> String {
    let noun = match kind {
        UnitKind::Clause => "Clause",
        UnitKind::Definition => "Definition",
        UnitKind::Row => "Row",
        UnitKind::Schedule => "Schedule",
        UnitKind::Paragraph | UnitKind::Words => "Text",
    };
    let verb = match first.kind {
        ChangeKind::Insert => "added",
        ChangeKind::Delete => "removed",
        _ => "moved",
    };
    format!("{noun} {verb}:")
}

pub fn rows_moved(rows: usize) -> String {
    format!("{rows} rows moved, the first of them:")
}

pub const CLAUSE_REPLACED: &str = "Clause replaced:";

/// What ends a section that was cut short. `places` are some of those of the rest.
pub fn more_entries(more: usize, places: &str) -> String {
    let places = if places.is_empty() { String::new() } else { format!(", in {places}") };
    format!("And {more} more{places}. The list of changes has them all.")
}

pub fn and_more(more: usize) -> String {
    format!(" and {more} more")
}

/// ` (in 3 places: 1.1; 1.2; 4)`
pub fn in_places(all: usize, named: &str) -> String {
    let separator = if named.is_empty() { "" } else { ": " };
    format!(" (in {}{separator}{named})", count(all, "place"))
}

pub fn group_line(group: &Group) -> String {
    match group.kind {
        GroupKind::Rename => format!("{}, in {}", group.title, count(group.changes.len(), "place")),
        _ => group.title.clone(),
    }
}

/// Where a change is, in the new version unless it is only in the old: `4.2`, `header`, `p. 3`.
pub fn place(change: &Change) -> String {
    let quote = change.new.as_ref().or(change.old.as_ref());
    quote.map_or_else(String::new, |quote| place_of(change, quote))
}

/// For a number that names another clause in the new version.
pub fn old_place(place: &str) -> String {
    format!("old {place}")
}

pub fn place_of(change: &Change, quote: &Quote) -> String {
    let numbers: Vec<&str> = quote.part.iter().chain(&quote.clause).map(String::as_str).collect();
    match (change.story, (!numbers.is_empty()).then(|| numbers.join(", ")), quote.page) {
        (NodeKind::Body, Some(clause), _) => clause,
        (NodeKind::Body, None, Some(page)) => format!("p. {page}"),
        (NodeKind::Body, None, None) => String::new(),
        (story, Some(clause), _) => format!("{clause}, {}", story.name()),
        (story, None, _) => story.name().to_owned(),
    }
}

/// What follows moved text, and says where its other end is: on `side`.
pub fn move_note(change: &Change, side: Side) -> Option<String> {
    let place = place_of(change, change.quote(side)?);
    Some(match side {
        _ if place.is_empty() => " [moved]".to_owned(),
        Side::Old => format!(" [moved from {place}]"),
        Side::New => format!(" [moved to {place}]"),
    })
}

pub fn action_name(action: Action) -> &'static str {
    match action {
        Action::Deleted => "deleted",
        Action::Inserted => "inserted",
        Action::Replaced => "replaced",
        Action::Moved => "moved",
        Action::Renumbered => "renumbered",
        Action::Split => "split",
        Action::Merged => "merged",
        Action::Formatted => "formatted",
        Action::Changed => "changed",
    }
}

/// The type of a replaced value, and otherwise what was done.
pub fn kind_name(change: &Change) -> &'static str {
    let value_type = change.value_type.filter(|_| change.kind == ChangeKind::Replace);
    value_type.map_or(action_name(Action::of(change)), ValueType::name)
}

/// What the quoted text does not show: how far a value moved, where a move came from, or what
/// formatting changed.
pub fn remark(change: &Change) -> Option<String> {
    let doubt = if change.detail_kind == Some(DetailKind::Objects) {
        "uncertain: check by eye"
    } else {
        "uncertain: may be a misreading"
    };
    let remark = origin_of_move(change)
        .or_else(|| size::size(change).as_ref().map(size))
        .or_else(|| change.detail.clone());
    match remark {
        Some(remark) if change.uncertain => Some(format!("{remark}; {doubt}")),
        None if change.uncertain => Some(doubt.to_owned()),
        remark => remark,
    }
}

fn origin_of_move(change: &Change) -> Option<String> {
    let origin = place_of(change, change.old.as_ref().filter(|_| change.kind == ChangeKind::Move)?);
    if !origin.is_empty() && origin == place(change) {
        return Some(format!("within {origin}"));
    }
    (!origin.is_empty()).then(|| format!("from {origin}"))
}

/// "up USD 270,000, 21.6%", "31 days later".
pub fn size(size: &Size) -> String {
    match size {
        Size::Same => "same value".to_owned(),
        Size::Days(days) => {
            let direction = if *days > 0 { "later" } else { "earlier" };
            format!("{} {direction}", count(days.unsigned_abs() as usize, "day"))
        }
        Size::Minutes(minutes) => {
            let direction = if *minutes > 0 { "later" } else { "earlier" };
            let minutes = usize::from(minutes.unsigned_abs());
            let span = if minutes % 60 == 0 {
                count(minutes / 60, "hour")
            } else {
                count(minutes, "minute")
            };
            format!("{span} {direction}")
        }
        Size::By(difference, measure) => {
            let direction = if difference.is_sign_positive() { "up" } else { "down" };
            format!("{direction} {}", measured(difference.abs(), measure))
        }
    }
}

fn measured(number: Decimal, measure: &Measure) -> String {
    let figure = grouped(number);
    match measure {
        Measure::Money { currency, share: Some(share) } => {
            format!("{currency} {figure}, {:.1}%", share.round_dp(1))
        }
        Measure::Money { currency, share: None } => format!("{currency} {figure}"),
        Measure::Time(unit) if figure == "1" => format!("1 {}", unit_name(*unit)),
        Measure::Time(unit) => format!("{figure} {}s", unit_name(*unit)),
        Measure::PercentagePoints if figure == "1" => "1 point".to_owned(),
        Measure::PercentagePoints => format!("{figure} points"),
        Measure::Nothing => figure,
    }
}

fn unit_name(unit: TimeUnit) -> &'static str {
    match unit {
        TimeUnit::Second => "second",
        TimeUnit::Minute => "minute",
        TimeUnit::Hour => "hour",
        TimeUnit::Day => "day",
        TimeUnit::BusinessDay => "business day",
        TimeUnit::Week => "week",
        TimeUnit::Month => "month",
        TimeUnit::Year => "year",
        _ => "unit",
    }
}

/// With a comma before each three digits.
fn grouped(number: Decimal) -> String {
    let number = number.to_string();
    let (whole, fraction) = number.split_at(number.find('.').unwrap_or(number.len()));
    let mut text = String::new();
    for (index, digit) in whole.chars().enumerate() {
        if index > 0 && (whole.len() - index) % 3 == 0 {
            text.push(',');
        }
        text.push(digit);
    }
    text + fraction
}

/// The words of typeset pages.
#[cfg(feature = "typeset")]
pub mod pages {
    pub const TEXT: &str = "Text";
    pub const LIST_OF_CHANGES: &str = "List of changes";

    pub fn footer(page: usize, pages: usize, title: &str, is_summary: bool) -> String {
        let word = if is_summary { "Summary, page" } else { "Page" };
        format!("{word} {page} of {pages}  ·  {title}")
    }

    pub fn missing_glyphs(count: usize, examples: &str) -> String {
        format!(
            "No font here has {count} of the characters, such as “{examples}”, and the PDF shows \
             boxes for them. Install a font that has them, such as Noto."
        )
    }
}

/// The words of a chain's page.
pub mod chain {
    pub const TITLE: &str = "Chain of drafts";
    pub const VERIFIED: &str = " Each step was verified, and so was the net change.";
    pub const RESTORED: &str = "Taken out, and later put back";
    pub const WITHDRAWN: &str = "Put in, and later taken out";
    pub const TIMELINES: &str = "Clause by clause";
    pub const REMOVED: &str = "removed";
    pub const OBJECT: &str = "[object]";

    pub fn net_counts(counts: &str) -> String {
        format!("From first to last: {}", counts.to_lowercase())
    }

    pub fn untracked_in(version: &str) -> String {
        format!("untracked in {version}")
    }

    pub fn removed_by(version: &str) -> String {
        format!("(removed by {version})")
    }
}

/// The words of a combination's page.
pub mod combination {
    pub const ORIGINAL: &str = "Original";
    pub const TEXT: &str = "The document with every edit";
    pub const VERIFIED: &str =
        "Verified: the original with each reviewer’s edits is that reviewer’s copy.";
    pub const CONFLICTS: &str = "Conflicts";
    pub const CONFLICT: &str = "Conflict";
    pub const NO_CONFLICTS: &str = "No two reviewers’ edits overlap.";
    pub const COMMENTS: &str = "Comments";
    pub const DELETED: &str = "(deleted)";
    pub const MOVED_HERE: &str = "(moved here)";

    pub fn title(original: &str) -> String {
        format!("{original}, combined")
    }

    pub fn edits(all: usize, shared: usize, in_conflict: usize) -> String {
        format!("{}: {shared} shared, {in_conflict} in conflict", super::count(all, "edit"))
    }

    pub fn clause(number: &str) -> String {
        format!("clause {number}")
    }

    pub fn moved(to_clause: Option<&str>) -> String {
        to_clause.map_or("moved".to_owned(), |clause| format!("moved to {clause}"))
    }

    pub fn link_to(address: &str) -> String {
        format!("link to {address}")
    }
}

/// The controls of a comparison's web page.
pub mod controls {
    pub const PREVIOUS: &str = "Previous";
    pub const PREVIOUS_TIP: &str = "Previous change (k or p)";
    pub const NEXT: &str = "Next";
    pub const NEXT_TIP: &str = "Next change (j or n)";
    pub const KIND: &str = "Kind of change";
    pub const EVERY_KIND: &str = "Every kind of change";
    pub const SUBSTANTIVE_ONLY: &str = "Substantive only";
    pub const FOLD: &str = "Fold unchanged text";
    pub const TO_SUMMARY: &str = "Skip to the summary";
    pub const TO_TEXT: &str = "Skip to the text";
    pub const ACCEPT: &str = "Accept";
    pub const ACCEPT_TIP: &str = "Accept this change, or take that back (a)";
    pub const REJECT: &str = "Reject";
    pub const REJECT_TIP: &str = "Reject this change, or take that back (r)";
    pub const SELECTION: &str = "The decisions, as flags for onediff compare";
    pub const COPY: &str = "Copy";
}

/// The columns of a batch's web page.
pub mod index {
    use onediff_compare::DeviationKind;

    pub const DEVIATIONS: &str = "Against the template";
    pub const DEVIATION_COLUMNS: [&str; 4] = ["Kind", "Clause", "Template", "Files"];
    pub const OPENING: &str = "opening text";

    pub fn deviation(kind: DeviationKind) -> &'static str {
        match kind {
            DeviationKind::Blank => "filled",
            DeviationKind::KeyTerm => "key term",
            DeviationKind::Clause => "wording",
        }
    }
    pub const FILE: &str = "File";
    pub const RESULT: &str = "Result";
    pub const SUBSTANTIVE: &str = "Substantive";
}
