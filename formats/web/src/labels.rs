//! The labels that a browser prints before the items of a list.

/// How a list counts.
#[derive(Clone, Copy)]
pub(crate) enum Numerals {
    None,
    Bullet,
    Decimal,
    /// `01`, `02`.
    TwoDigits,
    Letters {
        is_capital: bool,
    },
    Roman {
        is_capital: bool,
    },
}

impl Numerals {
    /// From a list's `type`, or its `list-style-type`.
    pub fn named(name: &str) -> Option<Numerals> {
        let is_capital = name.starts_with(['A', 'I']) || name.starts_with("upper");
        Some(match name {
            "none" => Numerals::None,
            "disc" | "circle" | "square" => Numerals::Bullet,
            "1" | "decimal" => Numerals::Decimal,
            "decimal-leading-zero" => Numerals::TwoDigits,
            "a" | "A" | "lower-alpha" | "upper-alpha" | "lower-latin" | "upper-latin" => {
                Numerals::Letters { is_capital }
            }
            "i" | "I" | "lower-roman" | "upper-roman" => Numerals::Roman { is_capital },
            _ => return None,
        })
    }

    pub fn label(self, number: i64) -> String {
        /// Beyond this, browsers fall back on figures.
        const HIGHEST_ROMAN: i64 = 3999;
        let cased = |text: String, is_capital: bool| if is_capital { text.to_uppercase() } else { text } + ".";
        match self {
            Numerals::None => String::new(),
            Numerals::Bullet => "•".to_owned(),
            Numerals::TwoDigits => format!("{number:02}."),
            Numerals::Letters { is_capital } if number > 0 => cased(letters(number), is_capital),
            Numerals::Roman { is_capital } if (1..=HIGHEST_ROMAN).contains(&number) => {
                cased(roman(number), is_capital)
            }
            _ => format!("{number}."),
        }
    }
}

/// Whether a `list-style` names labels that are not worked out, such as `lower-greek` or `"§ "`.
pub(crate) fn is_unusual(stated: &str) -> bool {
    const NO_LABELS: [&str; 6] = ["inside", "outside", "inherit", "initial", "revert", "unset"];
    let mut words = stated.split_whitespace();
    words.any(|word| {
        Numerals::named(word).is_none() && !NO_LABELS.contains(&word) && !word.starts_with("url(")
    })
}

/// After `z` come `aa` and `ab`.
fn letters(number: i64) -> String {
    let last = char::from(b'a' + ((number - 1) % 26) as u8);
    if number > 26 { format!("{}{last}", letters((number - 1) / 26)) } else { last.to_string() }
}

fn roman(mut number: i64) -> String {
    const SIGNS: [(i64, &str); 13] = [
        (1000, "m"),
        (900, "cm"),
        (500, "d"),
        (400, "cd"),
        (100, "c"),
        (90, "xc"),
        (50, "l"),
        (40, "xl"),
        (10, "x"),
        (9, "ix"),
        (5, "v"),
        (4, "iv"),
        (1, "i"),
    ];
    let mut text = String::new();
    for (value, sign) in SIGNS {
        text += &sign.repeat((number / value) as usize);
        number %= value;
    }
    text
}
