//! What a phrase can mean, and how a table's line says so.

use rust_decimal::Decimal;
use strum::{Display, EnumString};

use crate::language::known;

/// A unit of a period.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString)]
#[non_exhaustive]
pub enum TimeUnit {
    /// `s`
    #[strum(serialize = "s")]
    Second,
    /// `min`
    #[strum(serialize = "min")]
    Minute,
    /// `h`
    #[strum(serialize = "h")]
    Hour,
    /// `d`
    #[strum(serialize = "d")]
    Day,
    /// `bd`: a business or working day.
    #[strum(serialize = "bd")]
    BusinessDay,
    /// `w`
    #[strum(serialize = "w")]
    Week,
    /// `mo`
    #[strum(serialize = "mo")]
    Month,
    /// `y`
    #[strum(serialize = "y")]
    Year,
}

/// A sense that has no value of its own. A table names it in small letters with hyphens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum WordKind {
    /// A word that any two sentences share: "the", "of".
    Function,
    /// A frequent word that no other language has: "shall", "beträgt".
    Telling,
    /// What stands between the units of a rate and its decimals: "inteiros e".
    Whole,
    /// What joins the parts of a number: "and", "-".
    Link,
    /// The spoken decimal mark: "point".
    Point,
    /// What makes a figure a day: "st", ".".
    DaySuffix,
    /// What stands between the parts of a date: "day of".
    DateLink,
    /// What names the calendar after a year.
    YearSuffix,
    /// A month of the Hijri calendar.
    LunarMonth,
    /// What may stand between a number and its unit: "calendar".
    Filler,
    /// What opens an amount in words: "in Worten".
    Spelled,
    /// What stands before an amount: "金".
    MoneyMark,
    /// What opens a reference: "Section".
    Part,
    /// What closes a reference: "条".
    PartAfter,
    /// What opens a later part of a reference: "Abs.".
    SubPart,
    /// A part that is attached: "Schedule".
    Annex,
    /// What joins two references: "and", ",".
    And,
    /// What joins the ends of a range: "through".
    Range,
    /// What leads to the document that is cited: "of".
    Of,
    /// What points at the document itself: "this".
    Own,
    /// A name for a contract: "Agreement".
    Contract,
    /// A name for a law: "Act".
    Statute,
    /// A legal form after a name: "Ltd".
    Company,
    /// A legal form before a name: "株式会社".
    CompanyBefore,
    /// A word that has a capital but starts no company's name: "Dear".
    NameStop,
    /// What follows a term in its definition: "means".
    Defines,
    /// "shall"
    Duty,
    /// "should"
    Advice,
    /// "may"
    Permission,
    /// "not"
    Negation,
    /// A phrase that only looks as if it had a duty or a negation in it: "whether or not".
    Neutral,
    /// A word whose full stop ends no sentence: "No".
    Abbreviation,
    /// What stands before a noun: "the", "each".
    Determiner,
    /// What is written onto the end of a Korean word: "를".
    Particle,
    /// What follows the figure of a year: "年".
    YearMark,
    /// What follows the figure of a month: "月".
    MonthMark,
    /// What follows the figure of a day: "日".
    DayMark,
    /// What follows the hour of a time: "時", and the "h" of `17h30`.
    HourMark,
    /// What makes a number a time of day: "o'clock", "Uhr".
    Clock,
    /// What stands before a time of day, and seldom before a period: "a las".
    TimeLead,
    /// "a.m."
    Morning,
    /// "p.m."
    Afternoon,
    /// "noon"
    Noon,
    /// "midnight"
    Midnight,
    /// What stands between a denominator and its numerator, in that order: "分之".
    FractionMark,
    /// What makes a number a multiple: "x", "倍".
    Multiple,
    /// The same, but only before a determiner: "times".
    Times,
    /// "ratio"
    Ratio,
    /// What stands before a number that names something and counts nothing: "version".
    Identifier,
    /// What follows the number of a clause that is cited without a word: "above".
    Above,
    /// What a sentence has that says which currency a document's sums are in: "all amounts".
    Declares,
    /// What opens the name of a sum's row or column: "Total".
    Total,
    /// What a row has that is not simply added to its total: "less", "of which".
    Uncounted,
    /// What makes a number less than zero: "negative".
    Minus,
    /// What shows that "pounds" are no money: "weighs".
    Weight,
    /// What ends the name of a street: "Road".
    Street,
    /// What stands before a day of any month: "毎月".
    Monthly,
    /// What shows that a clause is another document's: the "a" of "a section 25 notice".
    Foreign,
    /// What points back to another document after a reference: "thereof".
    Elsewhere,
    /// "and the following", after a reference: "ff.".
    Onward,
    /// What opens the signatures: "In witness whereof".
    Testimonium,
    /// What a sentence has that chooses a law or a court: "governed by".
    Forum,
    /// What the name of a legal system stands beside: "law".
    Law,
    /// What holds the place of something that is still open: "TBD".
    Blank,
}

/// What a small edit can alter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Topic {
    /// How well or how much: "best efforts", "material".
    Standard,
    /// A floor, a ceiling or a rate's period: "at least", "per month".
    Bound,
    /// How far a right or a liability reaches: "exclusive", "jointly".
    Scope,
    /// Who: "Seller".
    Party,
    /// "and" or "or". It is too common to count unless it is all that changed.
    Conjunction,
    /// "with" or "without", likewise.
    Presence,
    /// "before" or "after", which count only where one takes the place of the other.
    Order,
    /// "if" or "unless", likewise.
    Condition,
}

/// What a phrase can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    /// "thirty"
    Number(u64),
    /// "first"
    Ordinal(u64),
    /// "million"
    Scale(u64),
    /// A letter that multiplies only beside a currency, as in `$5m`.
    MoneyScale(u64),
    /// "a half"
    Fraction(Decimal),
    /// "thirds"
    Denominator(u64),
    /// A month, from 1.
    Month(u64),
    /// The year before an era's first.
    Era(u64),
    /// "days"
    Unit(TimeUnit),
    /// Two of a unit in one word.
    Dual(TimeUnit),
    /// An ISO code, or `?` where several currencies have the name.
    Currency(&'static str),
    /// A name for money that means this currency unless another is given.
    LocalCurrency(&'static str),
    /// A thousand of a currency: "TEUR".
    Thousands(&'static str),
    /// A unit of this many per cent, such as a basis point.
    Rate(Decimal),
    /// The same, where it stands before its number.
    RateBefore(Decimal),
    /// This many make one unit of a currency.
    Minor(u64),
    /// A hundredth of this currency: "pence".
    Hundredths(&'static str),
    /// A phrase that decides disputes, and a name that it shares with those that say the same.
    Matter(Topic, &'static str),
    /// A sense without a value.
    Is(WordKind),
}

impl Sense {
    /// The sense of the `phrase` at `position` of a line whose head is `name argument`.
    pub(crate) fn parse(
        name: &str,
        argument: &'static str,
        phrase: &'static str,
        position: u64,
    ) -> Sense {
        if let Ok(topic) = name.parse() {
            return Sense::Matter(topic, if argument.is_empty() { phrase } else { argument });
        }
        let number = if argument.is_empty() { "1" } else { argument };
        match name {
            "numbers" => Sense::Number(known::<u64>(number) + position),
            "tens" => Sense::Number(known::<u64>(number) + 10 * position),
            "hundreds" => Sense::Number(known::<u64>(number) + 100 * position),
            "ordinals" => Sense::Ordinal(known::<u64>(number) + position),
            "months" => Sense::Month(known::<u64>(number) + position),
            "denominators" => Sense::Denominator(known::<u64>(number) + position),
            "hundredths" => Sense::Hundredths(argument),
            "scale" => Sense::Scale(known(number)),
            "money-scale" => Sense::MoneyScale(known(number)),
            "fraction" => Sense::Fraction(known(number)),
            "percent" => Sense::Rate(known(number)),
            "percent-before" => Sense::RateBefore(known(number)),
            "era" => Sense::Era(known(number)),
            "unit" => Sense::Unit(known(argument)),
            "dual" => Sense::Dual(known(argument)),
            "currency" => Sense::Currency(argument),
            "local-currency" => Sense::LocalCurrency(argument),
            "thousands" => Sense::Thousands(argument),
            "minor" => Sense::Minor(known(number)),
            _ => Sense::Is(known(name)),
        }
    }

    /// Whether it can be a part of a number.
    pub(crate) fn is_numeral(self) -> bool {
        matches!(self, Sense::Number(_) | Sense::Scale(_) | Sense::Fraction(_))
    }
}
