//! Words of all languages that a rule looks for just as they are written.

use std::sync::LazyLock;

use strum::{EnumCount, EnumString};

use crate::language::{Language, known};
use crate::table::LIST_HEAD;

/// A list that each table adds to with a line such as `list contents: sommaire`.
///
/// The words are in small letters unless said otherwise, and hold whatever language a text is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum WordList {
    /// What opens a clause's label, as in `Article 7.`.
    LabelWord,
    /// How the name of a law or a contract ends, where it is one word: "gesetz".
    TextEnding,
    /// The kinds of document that a contract cites by name: "lease".
    TextName,
    /// What stands before a page number.
    Page,
    /// What stands between a page number and the count of pages, without spaces.
    PageOf,
    /// Every word or sign that a running line puts around its page number.
    PageFrame,
    /// Harmless phrases that printing, filing and signing put on pages, such as `draft` and
    /// `envelope`. A space parts the tokens of each, so it stands between Han characters too.
    Legend,
    /// What stands before a number that is a heading's and no page's, as in `Schedule 2`.
    NumberedHeading,
    /// The words of a heading over a column that numbers the rows, without full stops.
    RowNumber,
    /// What the heading of a table of contents has in it.
    Contents,
    /// What the heading of an index has in it.
    Index,
    /// Words that turn a sentence round, and that a misreading must never be blamed for.
    Denial,
    /// The endings of plurals and cases, without which two forms of a term are one.
    Ending,
    /// How a contracted denial ends, as in `won't`.
    DenialEnding,
    /// How an item of a list ends when another follows, other than in a sign.
    ItemEnding,
    /// Numbers and months that are a letter or two from another word.
    ShortValue,
    /// How the longer numbers end.
    NumberEnding,
    /// Names for money that another currency beside them overrules, as in `$5,000 CAD`.
    LooseCurrency,
    /// Names for money that are also weights.
    WeightOrMoney,
    /// Signs for money that only ever follow their figure.
    TrailingCurrency,
    /// Signs for money whose figures have a decimal point.
    PointCurrency,
    /// What stands between an amount and its cents, besides a link.
    BeforeCents,
    /// What stands between a month and its day, as in `March the first`.
    BeforeDay,
    /// Months that are also verbs, with their capital.
    MonthOrVerb,
    /// Words that define a term only if it stands in quotation marks.
    WeakDefinition,
    /// What opens a reference that a word must close, as `第` does in `第三条`.
    OrdinalPrefix,
    /// The characters that make a figure a year or a month.
    DateSign,
    /// The codes of the currencies that are written `$`, in capitals.
    DollarCurrency,
    /// How a schedule cites its own parts.
    SchedulePart,
    /// How a schedule cites the clauses of its contract.
    MainPart,
    /// Annex words that only divide a text, and start no attachment.
    Division,
    /// Nouns that contracts make terms of, in the singular and without accents.
    TermNoun,
    /// Nouns that make a proper name of the words around them, likewise.
    NameNoun,
    /// What a document says that takes its definitions from another, with its capitals.
    BorrowedTerms,
    /// What stands before a reference to a clause of an earlier version.
    Former,
    /// Words that make a period count other hours or days than all, as in `8 business hours`.
    CountedTime,
    /// What opens the basis of a price, as in `$5 per user`.
    Per,
    /// Words that give a name, a few words before it: `referred to as the Fee`.
    Naming,
    /// Words that lead from a law to one of its sections: `the Act, in particular section 2`.
    Narrowing,
    /// Words that open a phrase which a comma must end: `Subject to Schedule 2, …`.
    LeadIn,
}

static LISTS: LazyLock<[Vec<&str>; WordList::COUNT]> = LazyLock::new(|| {
    let mut lists: [Vec<&str>; WordList::COUNT] = [const { Vec::new() }; WordList::COUNT];
    for (head, words) in Language::all().iter().flat_map(|language| language.lines) {
        if let Some(name) = head.strip_prefix(LIST_HEAD) {
            lists[known::<WordList>(name) as usize].extend(*words);
        }
    }
    lists
});

impl WordList {
    /// Its words in all languages.
    pub fn words(self) -> &'static [&'static str] {
        &LISTS[self as usize]
    }

    /// Whether `word` is one of them.
    pub fn contains(self, word: &str) -> bool {
        self.words().contains(&word)
    }
}
