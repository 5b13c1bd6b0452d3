//! Numbers in the formats of list labels and note references (ECMA-376 Part 1, 17.18.59).

/// `number` as Word prints it in `format`; in decimal where the format has no such number.
pub(super) fn numeral(number: i64, format: &str) -> String {
    let spelled = usize::try_from(number)
        .ok()
        .filter(|n| (1..4000).contains(n))
        .and_then(|n| spell(n, format));
    if format == "none" { String::new() } else { spelled.unwrap_or_else(|| number.to_string()) }
}

fn spell(number: usize, format: &str) -> Option<String> {
    let nth = |symbols: &str| symbols.chars().nth(number - 1).map(String::from);
    let repeated = |symbols: &str| {
        let count = symbols.chars().count();
        symbols
            .chars()
            .nth((number - 1) % count)
            .map(|c| c.to_string().repeat((number - 1) / count + 1))
    };
    let digits = |symbols: &str| {
        number
            .to_string()
            .bytes()
            .map(|digit| symbols.chars().nth(usize::from(digit - b'0')))
            .collect()
    };
    match format {
        "lowerLetter" => repeated("abcdefghijklmnopqrstuvwxyz"),
        "upperLetter" => repeated("ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
        "russianLower" => repeated("абвгдежзиклмнопрстуфхцчшщыэюя"),
        "russianUpper" => repeated("АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ"),
        "arabicAlpha" => repeated("أبتثجحخدذرزسشصضطظعغفقكلمنهوي"),
        "arabicAbjad" => repeated("أبجدهوزحطيكلمنسعفصقرشتثخذضظغ"),
        "hebrew2" => repeated("אבגדהוזחטיכלמנסעפצקרשת"),
        "hebrew1" => nth("אבגדהוזחטי"),
        "chicago" => repeated("*†‡§"),
        "upperRoman" => Some(roman(number)),
        "lowerRoman" => Some(roman(number).to_lowercase()),
        "decimalZero" => Some(format!("{number:02}")),
        "numberInDash" => Some(format!("- {number} -")),
        "ordinal" => Some(format!("{number}{}", ordinal_suffix(number))),
        "cardinalText" => in_words(number, false),
        "ordinalText" => in_words(number, true),
        "decimalFullWidth" | "decimalFullWidth2" => digits("０１２３４５６７８９"),
        "ideographDigital" | "taiwaneseDigital" => digits("〇一二三四五六七八九"),
        "hindiNumbers" => digits("०१२३४५६७८९"),
        "thaiNumbers" => digits("๐๑๒๓๔๕๖๗๘๙"),
        "decimalEnclosedCircle" | "decimalEnclosedCircleChinese" => nth("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"),
        "decimalEnclosedParen" => nth("⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇"),
        "ideographTraditional" => nth("甲乙丙丁戊己庚辛壬癸"),
        "ganada" => nth("가나다라마바사아자차카타파하"),
        "chosung" => nth("ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ"),
        "aiueo" | "aiueoFullWidth" => {
            nth("アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホ")
        }
        "iroha" | "irohaFullWidth" => nth("イロハニホヘトチリヌルヲワカヨタレソツネナラム"),
        _ if format.contains("Counting") && !format.starts_with("korean") => han(number),
        _ => None,
    }
}

fn roman(number: usize) -> String {
    const ONES: [&str; 10] = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"];
    const TENS: [&str; 10] = ["", "X", "XX", "XXX", "XL", "L", "LX", "LXX", "LXXX", "XC"];
    const HUNDREDS: [&str; 10] = ["", "C", "CC", "CCC", "CD", "D", "DC", "DCC", "DCCC", "CM"];
    "M".repeat(number / 1000)
        + HUNDREDS[number / 100 % 10]
        + TENS[number / 10 % 10]
        + ONES[number % 10]
}

fn ordinal_suffix(number: usize) -> &'static str {
    match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    }
}

fn in_words(number: usize, is_ordinal: bool) -> Option<String> {
    const CARDINALS: &str = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen \
        fifteen sixteen seventeen eighteen nineteen";
    const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth \
        thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth";
    let small =
        |number: usize| if is_ordinal { ORDINALS } else { CARDINALS }.split(' ').nth(number - 1);
    let tens = || "twent thirt fort fift sixt sevent eight ninet".split(' ').nth(number / 10 - 2);
    let words = match (number, number % 10) {
        (..20, _) => small(number)?.to_owned(),
        (_, 0) => format!("{}{}", tens()?, if is_ordinal { "ieth" } else { "y" }),
        (_, ones) => format!("{}y-{}", tens()?, small(ones)?),
    };
    Some(words[..1].to_uppercase() + &words[1..])
}

fn han(number: usize) -> Option<String> {
    const DIGITS: [&str; 10] = ["", "一", "二", "三", "四", "五", "六", "七", "八", "九"];
    let (hundreds, tens, ones) =
        (*DIGITS.get(number / 100)?, number / 10 % 10, DIGITS[number % 10]);
    let upper = if hundreds.is_empty() { String::new() } else { format!("{hundreds}百") };
    let middle = match tens {
        0 if number > 100 && !ones.is_empty() => "零".to_owned(),
        0 => String::new(),
        1 if number < 100 => "十".to_owned(),
        _ => format!("{}十", DIGITS[tens]),
    };
    Some(upper + &middle + ones)
}

#[cfg(test)]
mod tests {
    use super::numeral;

    #[test]
    fn numbers_are_spelled_as_word_prints_them() {
        for (number, format, spelled) in [
            (28, "lowerLetter", "bb"),
            (1994, "upperRoman", "MCMXCIV"),
            (7, "decimalZero", "07"),
            (112, "ordinal", "112th"),
            (42, "ordinalText", "Forty-second"),
            (20, "cardinalText", "Twenty"),
            (21, "chineseCounting", "二十一"),
            (12, "japaneseCounting", "十二"),
            (0, "lowerRoman", "0"),
            (21, "decimalEnclosedCircle", "21"),
            (3, "none", ""),
        ] {
            assert_eq!(numeral(number, format), spelled);
        }
    }
}
