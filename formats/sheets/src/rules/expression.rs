//! Parses the formula of a rule (ECMA-376-1, 18.17).

use onediff_model::column_number;

use super::book::Book;
use crate::cell::Value;
use crate::place::{LAST_COLUMN, LAST_ROW};
use crate::tokens::{tokens, unquoted};

/// In bytes, with the names that it uses. This bounds the depth of its tree, and names in a circle.
const LONGEST_FORMULA: usize = 1024;
/// Excel allows no more levels of functions.
const DEEPEST: usize = 64;
/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 5] =
    [&["=", "<>", "<", "<=", ">", ">="], &["&"], &["+", "-"], &["*", "/"], &["^"]];

pub(super) enum Expression {
    Constant(Value),
    Range(Range),
    /// A function, by its name in capitals, or an operator.
    Call(String, Vec<Expression>),
}

pub(super) struct Range {
    /// Its position in the workbook.
    pub sheet: usize,
    pub rows: [Line; 2],
    pub columns: [Line; 2],
}

/// A row or a column.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub number: u32,
    /// Whether it has a `$`, and so is the same for all the rule's cells.
    pub is_fixed: bool,
}

struct Parser<'p, 'w> {
    book: &'p Book<'w>,
    sheet: usize,
    /// The next is the last.
    tokens: Vec<&'p str>,
    length: usize,
    depth: usize,
    is_in_name: bool,
}

/// None for what is not understood. `sheet` is the position of the rule's own.
pub(super) fn parse(formula: &str, sheet: usize, book: &Book<'_>) -> Option<Expression> {
    Parser { book, sheet, tokens: Vec::new(), length: 0, depth: 0, is_in_name: false }
        .whole(formula)
}

impl<'p> Parser<'p, '_> {
    fn whole(&mut self, formula: &'p str) -> Option<Expression> {
        self.length += formula.len();
        if self.length > LONGEST_FORMULA {
            return None;
        }
        let own = tokens(formula).into_iter().rev().filter(|token| !token.trim().is_empty());
        let outer = std::mem::replace(&mut self.tokens, own.collect());
        let expression = self.operation(0)?;
        let rest = std::mem::replace(&mut self.tokens, outer);
        rest.is_empty().then_some(expression)
    }

    fn take(&mut self, sign: &str) -> bool {
        self.tokens.pop_if(|token| *token == sign).is_some()
    }

    /// `level` is a position in [`OPERATORS`].
    fn operation(&mut self, level: usize) -> Option<Expression> {
        let Some(operators) = OPERATORS.get(level) else { return self.signed() };
        let mut left = self.operation(level + 1)?;
        while let Some(operator) = self.tokens.pop_if(|token| operators.contains(token)) {
            left = Expression::Call(operator.to_owned(), vec![left, self.operation(level + 1)?]);
        }
        Some(left)
    }

    /// An operand, with any sign before it and `%` after it.
    fn signed(&mut self) -> Option<Expression> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return None;
        }
        let mut operand = if self.take("-") {
            Expression::Call("-".to_owned(), vec![number(0.0), self.signed()?])
        } else if self.take("+") {
            self.signed()?
        } else {
            self.operand()?
        };
        if self.take("%") {
            operand = Expression::Call("/".to_owned(), vec![operand, number(100.0)]);
        }
        self.depth -= 1;
        Some(operand)
    }

    fn operand(&mut self) -> Option<Expression> {
        let token = self.tokens.pop()?;
        if token == "(" {
            let inner = self.operation(0)?;
            return self.take(")").then_some(inner);
        } else if token.starts_with('"') {
            return Some(Expression::Constant(Value::Text(unquoted(token))));
        } else if self.take("(") {
            let name = token.trim_start_matches("_xlfn.").to_uppercase();
            return Some(Expression::Call(name, self.arguments()?));
        } else if self.take("!") {
            let first = self.tokens.pop()?;
            return self.range(self.book.sheet_named(&unquoted(token))?, first);
        } else if self.tokens.last() == Some(&":")
            || matches!(lines(token), Some([Some(_), Some(_)]))
        {
            return self.range(self.sheet, token);
        } else if token.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            return token.parse().ok().map(number);
        }
        match token.to_uppercase().as_str() {
            name @ ("TRUE" | "FALSE") => Some(Expression::Call(name.to_owned(), Vec::new())),
            _ => {
                let was_in_name = std::mem::replace(&mut self.is_in_name, true);
                let meaning = self.whole(self.book.definition(token, self.sheet)?);
                self.is_in_name = was_in_name;
                meaning
            }
        }
    }

    fn arguments(&mut self) -> Option<Vec<Expression>> {
        let mut arguments = Vec::new();
        while !self.take(")") {
            if !arguments.is_empty() && !self.take(",") {
                return None;
            }
            arguments.push(self.operation(0)?);
        }
        Some(arguments)
    }

    fn range(&mut self, sheet: usize, first: &str) -> Option<Expression> {
        let last = if self.take(":") { self.tokens.pop()? } else { first };
        let [first_column, first_row] = lines(first)?;
        let [last_column, last_row] = lines(last)?;
        let rows = ends(first_row, last_row, LAST_ROW)?;
        let columns = ends(first_column, last_column, LAST_COLUMN)?;
        // A name's relative references count from another cell than the rule's.
        let is_fixed = rows.iter().chain(&columns).all(|line| line.is_fixed);
        (is_fixed || !self.is_in_name).then_some(Expression::Range(Range { sheet, rows, columns }))
    }
}

fn number(value: f64) -> Expression {
    Expression::Constant(Value::Number(value))
}

/// `A:C` names no rows, and so has them all.
fn ends(first: Option<Line>, last: Option<Line>, most: u32) -> Option<[Line; 2]> {
    match (first, last) {
        (None, None) => Some([1, most].map(|number| Line { number, is_fixed: true })),
        _ => Some([first?, last?]),
    }
}

/// The column and the row of `$B7`, or only one of them from `B` or `$7`.
fn lines(token: &str) -> Option<[Option<Line>; 2]> {
    let letters_end = token.rfind(|c: char| c.is_ascii_alphabetic()).map_or(0, |at| at + 1);
    let (letters, digits) = token.split_at(letters_end);
    let mut lines = [None; 2];
    if !letters.is_empty() {
        let number = column_number(letters.trim_start_matches('$'))?;
        lines[0] = Some(Line { number, is_fixed: letters.starts_with('$') });
    }
    if !digits.is_empty() {
        let number = digits.trim_start_matches('$').parse().ok()?;
        lines[1] = Some(Line { number, is_fixed: digits.starts_with('$') });
    }
    Some(lines)
}
