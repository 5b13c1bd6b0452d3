//! Numbers in the formats of list labels and note references (ECMA-376 Part 1, 17.18.59).

/// `number` as Word prints it in `format`; in decimal where the format has no such number.
pub(crate) fn numeral(number: i64, format: &str) -> String {
    /// Roman numerals end here, and letters would be repeated over a hundred times.
    const HIGHEST_SPELLED: usize = 3999;
    let spelled = usize::try_from(number)
        .ok()
        .filter(|n| (1..=HIGHEST_SPELLED).contains(n))
        .and_then(|n| spell(n, format));
    if format == "none" { String::new() } else { spelled.unwrap_or_else(|| number.to_string()) }
}

fn spell(number: usize, format: &str) -> Option<String> {
    match format {
        "lowerLetter" => repeated(number, "abcdefghijklmnopqrstuvwxyz"),
        "upperLetter" => repeated(number, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
        "russianLower" => repeated(number, "абвгдежзиклмнопрстуфхцчшщыэюя"),
        "russianUpper" => repeated(number, "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ"),
        "arabicAlpha" => repeated(number, "أبتثجحخدذرزسشصضطظعغفقكلمنهوي"),
        "arabicAbjad" => repeated(number, "أبجدهوزحطيكلمنسعفصقرشتثخذضظغ"),
        "hebrew2" => repeated(number, "אבגדהוזחטיכלמנסעפצקרשת"),
        "hebrew1" => nth(number, "אבגדהוזחטי"),
        "chicago" => repeated(number, "*†‡§"),
        "upperRoman" => Some(roman(number)),
        "lowerRoman" => Some(roman(number).to_lowercase()),
        "decimalZero" => Some(format!("{number:02}")),
        "numberInDash" => Some(format!("- {number} -")),
        "ordinal" => Some(format!("{number}{}", ordinal_suffix(number))),
        "cardinalText" => in_words(number, false),
        "ordinalText" => in_words(number, true),
        "decimalFullWidth" | "decimalFullWidth2" => in_digits(number, "０１２３４５６７８９"),
        "ideographDigital" | "taiwaneseDigital" => in_digits(number, "〇一二三四五六七八九"),
        "hindiNumbers" => in_digits(number, "०१२३४५६७८९"),
        "thaiNumbers" => in_digits(number, "๐๑๒๓๔๕๖๗๘๙"),
        "decimalEnclosedCircle" | "decimalEnclosedCircleChinese" => {
            nth(number, "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳")
        }
        "decimalEnclosedParen" => nth(number, "⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇"),
        "ideographTraditional" => nth(number, "甲乙丙丁戊己庚辛壬癸"),
        "ganada" => nth(number, "가나다라마바사아자차카타파하"),
        "chosung" => nth(number, "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ"),
        "aiueo" | "aiueoFullWidth" => {
            nth(number, "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホ")
        }
        "iroha" | "irohaFullWidth" => nth(number, "イロハニホヘトチリヌルヲワカヨタレソツネナラム"),
        _ if format.contains("Counting") && !format.starts_with("korean") => han(number),
        _ => None,
    }
}

/// One symbol for each number, as far as they go.
fn nth(number: usize, symbols: &str) -> Option<String> {
    symbols.chars().nth(number - 1).map(String::from)
}

/// After `z` come `aa` and `bb`.
fn repeated(number: usize, alphabet: &str) -> Option<String> {
    let length = alphabet.chars().count();
    let letter = alphabet.chars().nth((number - 1) % length)?;
    Some(letter.to_string().repeat((number - 1) / length + 1))
}

/// In decimal, with another script's ten digits.
fn in_digits(number: usize, digits: &str) -> Option<String> {
    let decimal = number.to_string();
    decimal.bytes().map(|digit| digits.chars().nth(usize::from(digit - b'0'))).collect()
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
    const CARDINALS: &str = "one two three four five six seven eight nine ten eleven twelve \
        thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
    const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth \
        eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth \
        nineteenth";
    const STEMS_OF_TENS: &str = "twent thirt fort fift sixt sevent eight ninet";
    let mut small = if is_ordinal { ORDINALS } else { CARDINALS }.split(' ');
    let words = if number < 20 {
        small.nth(number - 1)?.to_owned()
    } else {
        let stem = STEMS_OF_TENS.split(' ').nth(number / 10 - 2)?;
        match number % 10 {
            0 if is_ordinal => format!("{stem}ieth"),
            0 => format!("{stem}y"),
            ones => format!("{stem}y-{}", small.nth(ones - 1)?),
        }
    };
    Some(words[..1].to_uppercase() + &words[1..])
}

fn han(number: usize) -> Option<String> {
    const DIGITS: [&str; 10] = ["", "一", "二", "三", "四", "五", "六", "七", "八", "九"];
    let hundreds = *DIGITS.get(number / 100)?;
    let tens = number / 10 % 10;
    let ones = DIGITS[number % 10];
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
