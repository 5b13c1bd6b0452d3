//! Conditional formats. Each reader turns its own into [`Rule`]s, and `outcomes` works out what
//! they do to each cell, from the values that the file stores.

mod book;
mod evaluate;
mod expression;
mod functions;
mod outcomes;

use onediff_model::{Colour, Object};
use xxhash_rust::xxh3::xxh3_128;

pub(crate) use book::Book;
pub(crate) use outcomes::{Outcome, Outcomes, work_out};

use crate::look::{Font, MIXED, WHITE};
use crate::numbers::Format;
use crate::place::{Area, Place};
use crate::residue::residue;
use crate::tokens::unshifting;

#[derive(Clone)]
pub(crate) struct Rule {
    pub condition: Condition,
    pub effect: Effect,
    /// The lowest prevails.
    pub priority: u32,
    /// Whether the later rules of its list are passed over where it holds.
    pub stops: bool,
}

/// Rules that have the same cells.
pub(crate) struct RuleList {
    pub areas: Vec<Area>,
    pub rules: Vec<Rule>,
}

#[derive(Clone)]
pub(crate) enum Condition {
    /// As Excel writes it, without its `=`, for the cell at this place.
    Formula(String, Place),
    /// The same, but it never holds for text. LibreOffice compares only numbers with a number,
    /// where Excel ranks all text above them.
    FormulaOfNumbers(String, Place),
    /// Another cell of the rule has the same value.
    Repeated,
    /// No other has.
    Unique,
    /// One that is not worked out, with what tells it from others.
    Unknown(String),
}

/// What a rule does where it holds. What it does not say stays as it is.
#[derive(Clone, Default)]
pub(crate) struct Effect {
    pub ink: Option<Colour>,
    pub fill: Option<Colour>,
    pub is_struck: Option<bool>,
    /// The code of a number format.
    pub code: Option<String>,
}

/// A test of a cell's own value, by Excel's name for it (ECMA-376-1, 18.18.12 and 18.18.15).
/// `operands` are formulas for the cell at `origin`.
pub(crate) fn test(name: &str, operands: &[String], origin: Place) -> Option<Condition> {
    let cell = origin.address();
    let formula = match (name, operands) {
        ("equal", [value, ..]) => format!("{cell}=({value})"),
        ("notEqual", [value, ..]) => format!("{cell}<>({value})"),
        ("lessThan", [value, ..]) => format!("{cell}<({value})"),
        ("lessThanOrEqual", [value, ..]) => format!("{cell}<=({value})"),
        ("greaterThan", [value, ..]) => format!("{cell}>({value})"),
        ("greaterThanOrEqual", [value, ..]) => format!("{cell}>=({value})"),
        // The bounds may come in either order.
        ("between", [a, b]) => {
            format!("OR(AND({cell}>=({a}),{cell}<=({b})),AND({cell}>=({b}),{cell}<=({a})))")
        }
        ("notBetween", [a, b]) => {
            format!("OR(AND({cell}<({a}),{cell}<({b})),AND({cell}>({a}),{cell}>({b})))")
        }
        ("containsText", [text]) => format!("NOT(ISERROR(SEARCH({text},{cell})))"),
        ("notContainsText", [text]) => format!("ISERROR(SEARCH({text},{cell}))"),
        ("beginsWith", [text]) => format!("LEFT({cell},LEN({text}))={text}"),
        ("endsWith", [text]) => format!("RIGHT({cell},LEN({text}))={text}"),
        ("containsBlanks", _) => format!("LEN(TRIM({cell}))=0"),
        ("notContainsBlanks", _) => format!("LEN(TRIM({cell}))>0"),
        ("containsErrors", _) => format!("ISERROR({cell})"),
        ("notContainsErrors", _) => format!("NOT(ISERROR({cell}))"),
        ("duplicateValues", _) => return Some(Condition::Repeated),
        ("uniqueValues", _) => return Some(Condition::Unique),
        _ => return None,
    };
    Some(Condition::Formula(formula, origin))
}

impl Rule {
    /// A colour scale, a data bar or a set of icons. It is drawn for numbers only, and may be drawn
    /// in their place.
    pub fn graphic(is_coloured: bool, shows_value: bool, priority: u32) -> Rule {
        let origin = Place { row: 1, column: 1 };
        let effect = Effect {
            fill: is_coloured.then_some(MIXED),
            code: (!shows_value).then(|| ";;;".to_owned()),
            ..Effect::default()
        };
        let condition = Condition::Formula("ISNUMBER(A1)".to_owned(), origin);
        Rule { condition, effect, priority, stops: false }
    }

    /// The bytes of its text. Many rules may share one long format.
    pub fn length(&self) -> usize {
        let condition = match &self.condition {
            Condition::Formula(text, _)
            | Condition::FormulaOfNumbers(text, _)
            | Condition::Unknown(text) => text.len(),
            Condition::Repeated | Condition::Unique => 0,
        };
        condition + self.effect.code.as_ref().map_or(0, String::len)
    }

    /// Stands for a rule that can alter what a cell says, so that a change to it is found even
    /// while no cell meets it. It is the same in all three kinds of file.
    pub fn object(&self) -> Option<Object> {
        if !self.effect.alters_words() {
            return None;
        }
        let condition = match &self.condition {
            Condition::Formula(formula, _) | Condition::FormulaOfNumbers(formula, _) => {
                unshifting(formula)
            }
            Condition::Repeated => "repeated".to_owned(),
            Condition::Unique => "unique".to_owned(),
            Condition::Unknown(description) => description.clone(),
        };
        // Programs spell one format differently, so it is known by what it shows.
        let samples = self.effect.own_code().map(|code| Format::custom(code, false).samples());
        let is_struck = self.effect.is_struck == Some(true);
        let said = format!("{condition} {samples:?} {is_struck} {}", self.effect.is_unseen());
        Some(residue("rule that strikes, hides or reformats cells", xxh3_128(said.as_bytes())))
    }
}

impl Effect {
    /// Programs write "General" into rules that were given no format.
    fn own_code(&self) -> Option<&str> {
        self.code.as_deref().filter(|code| !code.eq_ignore_ascii_case("general"))
    }

    fn is_unseen(&self) -> bool {
        Font { ink: self.ink, ..Font::default() }.blends_into(self.fill.unwrap_or(WHITE))
    }

    /// Whether it does more than colour a plain cell.
    pub fn alters_words(&self) -> bool {
        self.is_struck == Some(true) || self.own_code().is_some() || self.is_unseen()
    }
}
