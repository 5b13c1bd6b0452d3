//! The languages that have a table, and how each writes its values.

use std::str::FromStr;
use std::sync::LazyLock;

use strum::EnumString;

/// The head of a line, and the values that ` | ` parts in it.
type Line = (&'static str, &'static [&'static str]);

/// The code of each file in `languages/`, and its lines that are no phrases of the lexicon.
const TABLES: &[(&str, &[Line])] = include!(concat!(env!("OUT_DIR"), "/tables.rs"));

pub(crate) const LANGUAGE_COUNT: usize = TABLES.len();

static LANGUAGES: LazyLock<Vec<Language>> = LazyLock::new(|| {
    let mut languages: Vec<_> =
        TABLES.iter().map(|(code, lines)| Language::parse(code, lines)).collect();
    languages.sort_by_key(|language| (language.script, language.precedence));
    for (index, language) in languages.iter_mut().enumerate() {
        language.index = index;
    }
    languages
});

/// How a language's table is chosen for a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Script {
    /// One of these is chosen by the words of the text, since they share many spellings.
    Latin,
    /// For Han characters in a text without kana.
    Han,
    /// For Han characters in a text with kana.
    Kana,
    /// A script of its own, so the table is always in use.
    Own,
    /// Signs and abbreviations of every language. They yield to any other table.
    Any,
}

/// What a lone point or comma before three digits is, as in `250.000` or `1,250`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Mark {
    /// The digits after it are a fraction.
    Decimal,
    /// It sets off thousands.
    Grouping,
    /// It is written in both ways.
    #[default]
    Unsure,
}

/// How a language uses the two marks of a figure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    /// The point.
    pub point: Mark,
    /// The comma.
    pub comma: Mark,
}

impl Marks {
    /// `1,250.50`, as in English, Chinese, Japanese, Korean and Arabic.
    pub const DECIMAL_POINT: Marks = Marks { point: Mark::Decimal, comma: Mark::Grouping };
}

/// A way of writing that some languages have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Habit {
    /// The month may stand before the day: `March 1, 2027`, `3/1/2027`.
    MonthFirst,
    /// Months have a capital, so "may" and "march" are none.
    CapitalMonths,
    /// Every noun has a capital, so two in a row are no longer name.
    CapitalNouns,
    /// Numbers are one word with their parts and their unit: `zweihundertfünfzig`.
    Compounds,
    /// Units come before tens: `einundzwanzig`.
    UnitsFirst,
    /// Sixty and eighty are followed by up to nineteen: `soixante-douze`.
    CountsByTwenty,
    /// A space sets off thousands: `12 500`.
    GroupsBySpace,
    /// Clauses are cited by ordinals: `cláusula tercera`.
    OrdinalClauses,
}

/// One table of `languages/`.
#[derive(Debug)]
pub struct Language {
    /// The name of its file, such as `de`.
    pub code: &'static str,
    /// How it is chosen.
    pub script: Script,
    /// How it writes figures.
    pub marks: Marks,
    /// Where two languages fit a text equally well, the lower number wins.
    precedence: usize,
    habits: Vec<Habit>,
    /// Its position in [`Language::all`].
    pub(crate) index: usize,
    /// Those that give a trait or add to a list.
    pub(crate) lines: &'static [Line],
}

impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl Language {
    /// Every language, by script and then by precedence.
    pub fn all() -> &'static [Language] {
        &LANGUAGES
    }

    /// The language that words in Latin letters are taken to be of when nothing tells.
    pub fn usual() -> &'static Language {
        &LANGUAGES[0]
    }

    /// Whether it is written in this way.
    pub fn has(&self, habit: Habit) -> bool {
        self.habits.contains(&habit)
    }

    /// The one that a tag such as `fr-CA` names.
    pub fn tagged(tag: &str) -> Option<&'static Language> {
        let code = tag.split(['-', '_']).next()?;
        LANGUAGES.iter().find(|language| language.code.eq_ignore_ascii_case(code))
    }

    /// A number from 1 in words, as the label of a list prints it; none beyond the table.
    pub fn label_word(&self, number: usize, is_ordinal: bool) -> Option<&'static str> {
        let words = self.line(if is_ordinal { "label-ordinals" } else { "label-cardinals" })?;
        words.get(number.checked_sub(1)?).copied()
    }

    /// What makes an ordinal of a figure in a label, as `er` does in `1er`.
    pub fn label_suffix(&self, number: usize) -> Option<&'static str> {
        self.line("label-suffix")?.iter().take(number).next_back().copied()
    }

    fn line(&self, wanted: &str) -> Option<&'static [&'static str]> {
        self.lines.iter().find(|(head, _)| *head == wanted).map(|&(_, values)| values)
    }

    fn parse(code: &'static str, lines: &'static [Line]) -> Language {
        let mut language = Language {
            code,
            script: Script::Latin,
            marks: Marks::default(),
            precedence: usize::MAX,
            habits: Vec::new(),
            index: 0,
            lines,
        };
        for &(head, values) in lines {
            match head {
                "script" => language.script = known(values[0]),
                "precedence" => language.precedence = known(values[0]),
                "figure-point" => language.marks.point = known(values[0]),
                "figure-comma" => language.marks.comma = known(values[0]),
                "habits" => language.habits.extend(values.iter().copied().map(known::<Habit>)),
                _ => {}
            }
        }
        language
    }
}

/// Reads a name or number of a table. The tables are compiled in, so a mistake in one fails every
/// test and reaches no user.
pub(crate) fn known<T: FromStr>(text: &str) -> T {
    let Ok(value) = text.parse() else {
        panic!("a table in languages/ has {text:?}, which languages/README.md does not describe")
    };
    value
}
