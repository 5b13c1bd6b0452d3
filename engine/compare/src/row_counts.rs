//! Tells the first columns that only count their rows from those that hold values.

use onediff_language::WordList;
use onediff_model::{Document, Node, NodeId, NodeKind, label_shape};
use rustc_hash::FxHashMap;

use crate::tree::{row_number, tables};

/// The most paragraphs of a title between the rows of a table.
const TITLE_PARAGRAPHS: usize = 2;

/// The number with which the count began, for each table whose first column counts up by one under
/// no heading or one such as `No.`. A table may go on with the count of the one before.
pub(crate) fn first_numbers(document: &Document) -> FxHashMap<NodeId, &str> {
    let mut firsts = FxHashMap::default();
    let mut count: Option<Count<'_>> = None;
    let mut last_table = None;
    for table in tables(document) {
        let above = last_table.replace(table).filter(|&above| is_cut_off(document, above, table));
        let blocks = document.children(table).filter_map(|row| row_number(document, row));
        let numbers: Vec<&str> = blocks.map(|block| text(document, block)).collect();
        let Some(&first) = numbers.first() else { continue };
        let fresh = Count { first, last: FxHashMap::default(), last_list: None, is_of_rows: true };
        let mut counts = count.into_iter().chain([fresh]);
        count = counts.find_map(|own| numbers.iter().try_fold(own, |own, next| own.then(next)));
        let Some(count) = &mut count else { continue };
        count.is_of_rows &=
            above.into_iter().chain([table]).all(|own| has_number_headings(document, own));
        firsts.extend(count.is_of_rows.then_some((table, count.first)));
    }
    firsts
}

/// Whether a page has a figure in a column of its own, under a heading such as `Year`, which was
/// read as the label of the next cell's `block`.
pub(crate) fn is_value_read_as_label(document: &Document, block: &Node) -> bool {
    let in_own_column = || {
        let row = document.node(block.parent?).parent?;
        let table =
            document.node(row).parent.filter(|_| document.node(row).kind == NodeKind::Row)?;
        let heading = document.children(table).next()?;
        let opens_row = document.node(row).span.start == block.span.start;
        let lacks_cell = document.children(row).count() < document.children(heading).count();
        let name = text(document, document.children(heading).next()?);
        Some(opens_row && lacks_cell && !is_number_heading(name))
    };
    !block.label_is_generated
        && document.text()[block.label.clone()].chars().all(char::is_numeric)
        && in_own_column() == Some(true)
}

/// Whether `after` is the next label in the list of `before`.
pub(crate) fn is_next(before: &str, after: &str) -> bool {
    figures(before).zip(figures(after)).is_some_and(|(before, after)| follows(&before, &after))
}

fn text(document: &Document, node: NodeId) -> &str {
    document.text()[document.node(node).span.clone()].trim()
}

/// Whether `above` may be the head of `table`, from which a title across a page's columns parted it.
fn is_cut_off(document: &Document, above: NodeId, table: NodeId) -> bool {
    let between = table.index().checked_sub(document.node(above).end.index());
    let first_row = document.children(table).next();
    between.is_some_and(|paragraphs| paragraphs <= TITLE_PARAGRAPHS)
        && first_row.is_some_and(|row| row_number(document, row).is_some())
}

fn has_number_headings(document: &Document, table: NodeId) -> bool {
    let headings = document.children(table).take_while(|&row| row_number(document, row).is_none());
    // A row of one cell is a title.
    let headings = headings.filter(|&row| document.children(row).nth(1).is_some());
    let mut cells = headings.filter_map(|row| document.children(row).next());
    cells.all(|cell| is_number_heading(text(document, cell)))
}

fn is_number_heading(heading: &str) -> bool {
    let heading = heading.to_lowercase();
    let words = heading.split(|c: char| c.is_whitespace() || ".:-/".contains(c));
    words
        .filter(|word| !word.is_empty())
        .all(|word| WordList::RowNumber.contains(word) || WordList::LabelWord.contains(word))
}

/// The shape of the labels of one list in a column, such as `(a)`. The main list has none: its
/// labels are `4` and `4.2`.
type List = Vec<char>;

/// The numbers of a column so far.
struct Count<'a> {
    first: &'a str,
    last: FxHashMap<List, Vec<u32>>,
    last_list: Option<List>,
    /// Whether no heading has said that it counts something else, such as years.
    is_of_rows: bool,
}

impl Count<'_> {
    /// None unless `label` comes next in its list, or opens a list within another.
    fn then(mut self, label: &str) -> Option<Self> {
        let own = figures(label)?;
        let is_main = label.starts_with(char::is_numeric) && !label.ends_with(')');
        let list = if is_main { List::new() } else { label_shape(label) };
        let fits = self.last_list.as_ref().is_none_or(|last| *last != list && own == [1])
            || self.last.get(&list).is_some_and(|before| follows(before, &own));
        self.last.insert(list.clone(), own);
        self.last_list = Some(list);
        fits.then_some(self)
    }
}

/// `4.2` has the figures 4 and 2, and `(c)` has 3.
fn figures(label: &str) -> Option<Vec<u32>> {
    let figure = |part: &str| match part.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => {
            Some(u32::from(letter.to_ascii_lowercase() - b'a') + 1)
        }
        _ => part.parse().ok(),
    };
    label.trim_matches(['(', ')', '.']).split('.').map(figure).collect()
}

/// After 4.2 come 4.3, 4.2.1, 5 and 5.1.
fn follows(before: &[u32], after: &[u32]) -> bool {
    let shared = before.iter().zip(after).take_while(|(a, b)| a == b).count();
    let Some((&first, rest)) = after[shared..].split_first() else { return false };
    first.checked_sub(1) == Some(before.get(shared).copied().unwrap_or(0))
        && rest.iter().all(|&figure| figure <= 1)
}
