//! The attributes by which a table is a sheet of a workbook.

/// The attribute of a cell that a conditional format may strike, hide or reformat.
pub const RULE: &str = "rule";
/// The attribute of a table, and of the heading over it, that names its sheet.
pub const SHEET: &str = "sheet";
/// The attribute of a sheet's row that gives its number, from 1.
pub const SHEET_ROW: &str = "sheet row";
/// The attribute of a sheet's cell that gives its column's letters.
pub const SHEET_COLUMN: &str = "sheet column";
/// The attribute of a sheet's row that gives the node of the row with its columns' headings.
pub const HEADED_BY: &str = "headed by";
/// The attribute of a sheet's name, if the sheet was put there to face the other version's.
pub const OUT_OF_ORDER: &str = "out of order";
/// The attribute of a chart, a picture or a shape's paragraph that names the sheet under it.
pub const OVER_SHEET: &str = "over sheet";
/// The attribute of a picture or a shape's paragraph that names the cell under its top left corner.
pub const OVER_CELL: &str = "over cell";
/// The attribute of a sheet's name that gives its headers and footers, one to a line.
pub const RUNNING_LINES: &str = "header or footer";
/// The attribute of a cell that gives its formula as Excel writes it: `=SUM(B2:B9)`. What no reader
/// sees, such as the name of a hidden sheet, is `[hidden]` there.
pub const FORMULA: &str = "formula";
/// The attribute of a cell that gives where its link leads: an address, or a place in the workbook
/// such as `#Fees!B2`. The path of a file and the name of a hidden sheet are `[hidden]` there.
pub const LINK: &str = "link";
/// The attribute of a cell that gives a number which is shown rounded.
pub const STORED_VALUE: &str = "stored value";
/// The attribute of a cell that gives its date, as `2027-03-01`.
pub const STORED_DATE: &str = "stored date";
/// The attribute of a sheet's cell that names its colours: `red on yellow`.
pub const COLOURS: &str = "colours";

/// A name that a workbook defines, such as `Rate`. It is on no sheet, and a stored list does not
/// keep it.
#[doc(hidden)]
#[derive(Clone)]
pub struct DefinedName {
    /// As formulas write it.
    pub name: String,
    /// The sheet that it belongs to, unless it holds for all.
    pub sheet: Option<String>,
    /// Whether the name and its sheet count as hidden text.
    pub is_private: bool,
    /// What it stands for: `=Fees!$B$2`.
    pub formula: String,
    /// The same without its hidden text, if it has any.
    pub masked_formula: Option<String>,
}

/// As much of a hidden sheet as is needed to follow the formulas that refer to it. A stored list
/// does not keep it.
#[doc(hidden)]
#[derive(Clone)]
pub struct HiddenSheet {
    /// It is hidden text.
    pub name: String,
    /// The number of each row that holds anything, and the digest of what it holds.
    pub rows: Vec<(u32, u64)>,
}

/// Where one sheet has what no reader sees. A stored list does not keep it.
#[doc(hidden)]
#[derive(Clone)]
pub struct UnseenCells {
    /// It may be hidden text.
    pub sheet: String,
    /// The cells that have hidden words, in reading order.
    pub hidden: Vec<UnseenCell>,
    /// The cells that have a comment, in reading order.
    pub comments: Vec<UnseenCell>,
}

/// The hidden words of a cell, or its comment.
#[doc(hidden)]
#[derive(Clone)]
pub struct UnseenCell {
    /// From 1.
    pub row: u32,
    /// From 1.
    pub column: u32,
    /// Of the words. That of a formula leaves out which cells it refers to.
    pub digest: u64,
    /// It is hidden text.
    pub formula: Option<String>,
}

/// The number of a column, from 1, for its letters.
pub fn column_number(letters: &str) -> Option<u32> {
    /// The last column is `XFD`.
    const MOST_LETTERS: usize = 3;
    let is_column = (1..=MOST_LETTERS).contains(&letters.len())
        && letters.bytes().all(|letter| letter.is_ascii_alphabetic());
    let add = |number, letter: u8| number * 26 + u32::from(letter.to_ascii_uppercase() - b'A') + 1;
    is_column.then(|| letters.bytes().fold(0, add))
}
