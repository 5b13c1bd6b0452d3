//! Numbers in the formats of list labels and note references (ECMA-376 Part 1, 17.18.59).

use onediff_language::Language;

/// The formats that Word states by their first numbers, each with the name that it has here.
const CUSTOM_FORMATS: [(&str, &str); 7] = [
    ("01,", "decimalZero"),
    ("001,", "threeDigits"),
    ("0001,", "fourDigits"),
    ("00001,", "fiveDigits"),
    ("α,", "greekLower"),
    ("Α,", "greekUpper"),
    ("一, 二", "chineseCounting"),
];

/// The format that a sample such as `001, 002, 003, ...` shows.
pub(super) fn custom_format(sample: &str) -> Option<&'static str> {
    CUSTOM_FORMATS.iter().find(|(start, _)| sample.starts_with(start)).map(|(_, name)| *name)
}

/// `number` as Word prints it in `format`, in the language with this tag; in decimal where the
/// format has no such number.
pub(crate) fn numeral(number: i64, format: &str, language: &str) -> String {
    /// Roman numerals end here, and letters would be repeated over a hundred times.
    const HIGHEST_SPELLED: usize = 3999;
    let spelled = usize::try_from(number)
        .ok()
        .filter(|n| (1..=HIGHEST_SPELLED).contains(n))
        .and_then(|n| spell(n, format, language));
    if format == "none" { String::new() } else { spelled.unwrap_or_else(|| number.to_string()) }
}

fn spell(number: usize, format: &str, language: &str) -> Option<String> {
    match format {
        "lowerLetter" => repeated(number, "abcdefghijklmnopqrstuvwxyz"),
        "upperLetter" => repeated(number, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
        "russianLower" => repeated(number, "абвгдежзиклмнопрстуфхцчшщыэюя"),
        "russianUpper" => repeated(number, "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ"),
        "arabicAlpha" => repeated(number, "أبتثجحخدذرزسشصضطظعغفقكلمنهوي"),
        "arabicAbjad" => repeated(number, "أبجدهوزحطيكلمنسعفصقرشتثخذضظغ"),
        "hebrew2" => repeated(number, "אבגדהוזחטיכלמנסעפצקרשת"),
        "hebrew1" if matches!(number, 15 | 16) => Some(format!("ט{}", nth(number - 14, "וז")?)),
        "hebrew1" => by_places(number, ["קרשת", "יכלמנסעפצ", "אבגדהוזחט"]),
        "greekLower" => by_places(number, ["ρστυφχψω", "ικλμνξοπϟ", "αβγδεϛζηθ"])
            .map(|letters| letters.replace('ϛ', "στ")),
        "greekUpper" => Some(spell(number, "greekLower", language)?.to_uppercase()),
        "thaiLetters" => repeated(number, "กขคงจฉชซฌญฎฏฐฑฒณดตถทธนบปผฝพฟภมยรลวศษสหฬอฮ"),
        "hindiVowels" => repeated(number, "कखगघङचछजझञटठडढणतथदधनऩपफबभमयरऱलळऴवशषसह"),
        "hindiConsonants" => repeated(number, "अआइईउऊऋऌऍऎएऐऑऒओऔ"),
        "hex" => Some(format!("{number:X}")),
        "threeDigits" => Some(format!("{number:03}")),
        "fourDigits" => Some(format!("{number:04}")),
        "fiveDigits" => Some(format!("{number:05}")),
        "chicago" => repeated(number, "*†‡§"),
        "upperRoman" => Some(roman(number)),
        "lowerRoman" => Some(roman(number).to_lowercase()),
        "decimalZero" => Some(format!("{number:02}")),
        "numberInDash" => Some(format!("- {number} -")),
        "ordinal" => {
            let suffix = Language::tagged(language).and_then(|table| table.label_suffix(number));
            Some(format!("{number}{}", suffix.unwrap_or(ordinal_suffix(number))))
        }
        "cardinalText" => in_words(number, false, language),
        "ordinalText" => in_words(number, true, language),
        "dollarText" => Some(in_words(number, false, language)? + " and 00/100"),
        "koreanDigital" => in_digits(number, "영일이삼사오육칠팔구"),
        "koreanDigital2" => in_digits(number, "零一二三四五六七八九"),
        "japaneseDigitalTenThousand" => in_digits(number, "〇一二三四五六七八九"),
        "decimalEnclosedFullstop" => nth(number, "⒈⒉⒊⒋⒌⒍⒎⒏⒐⒑⒒⒓⒔⒕⒖⒗⒘⒙⒚⒛"),
        "ideographEnclosedCircle" => nth(number, "㈠㈡㈢㈣㈤㈥㈦㈧㈨㈩"),
        "ideographZodiac" => nth(number, BRANCHES),
        "ideographZodiacTraditional" => {
            Some(nth((number - 1) % 10 + 1, STEMS)? + &nth((number - 1) % 12 + 1, BRANCHES)?)
        }
        "chineseLegalSimplified" => counted(number, "壹贰叁肆伍陆柒捌玖", "仟佰拾", Ones::All),
        "ideographLegalTraditional" => counted(number, "壹貳參肆伍陸柒捌玖", "仟佰拾", Ones::All),
        "japaneseLegal" => counted(number, "壱弐参四伍六七八九", "阡百拾", Ones::All)
            .map(|words| words.replace('零', "")),
        "japaneseCounting" => counted(number, HAN_DIGITS, "千百十", Ones::None),
        "koreanCounting" => counted(number, "일이삼사오육칠팔구", "천백십", Ones::None),
        "chineseCounting"
        | "chineseCountingThousand"
        | "taiwaneseCounting"
        | "taiwaneseCountingThousand" => counted(number, HAN_DIGITS, "千百十", Ones::AboveTeens),
        "koreanLegal" => from_list(number, "하나 둘 셋 넷 다섯 여섯 일곱 여덟 아홉 열"),
        "thaiCounting" => from_list(number, "หนึ่ง สอง สาม สี่ ห้า หก เจ็ด แปด เก้า สิบ"),
        "hindiCounting" => from_list(number, "एक दो तीन चार पाँच छः सात आठ नौ दस"),
        "vietnameseCounting" => from_list(number, "một hai ba bốn năm sáu bảy tám chín mười"),
        "decimalFullWidth" | "decimalFullWidth2" => in_digits(number, "０１２３４５６７８９"),
        "ideographDigital" | "taiwaneseDigital" => in_digits(number, "〇一二三四五六七八九"),
        "hindiNumbers" => in_digits(number, "०१२३४५६७८९"),
        "thaiNumbers" => in_digits(number, "๐๑๒๓๔๕๖๗๘๙"),
        "decimalEnclosedCircle" | "decimalEnclosedCircleChinese" => {
            nth(number, "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳")
        }
        "decimalEnclosedParen" => nth(number, "⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇"),
        "ideographTraditional" => nth(number, STEMS),
        "ganada" => nth(number, "가나다라마바사아자차카타파하"),
        "chosung" => nth(number, "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ"),
        "aiueo" | "aiueoFullWidth" => {
            nth(number, "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホ")
        }
        "iroha" | "irohaFullWidth" => nth(number, "イロハニホヘトチリヌルヲワカヨタレソツネナラム"),

        _ => None,
    }
}

const HAN_DIGITS: &str = "一二三四五六七八九";
/// The heavenly stems and the earthly branches, which together count in cycles of sixty.
const STEMS: &str = "甲乙丙丁戊己庚辛壬癸";
const BRANCHES: &str = "子丑寅卯辰巳午未申酉戌亥";

fn from_list(number: usize, words: &str) -> Option<String> {
    words.split(' ').nth(number - 1).map(String::from)
}

/// With a letter for the hundreds, one for the tens and one for the ones.
fn by_places(number: usize, letters: [&str; 3]) -> Option<String> {
    let digits = [number / 100, number / 10 % 10, number % 10].into_iter().zip(letters);
    digits.filter(|(digit, _)| *digit > 0).map(|(digit, letters)| nth(digit, letters)).collect()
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

/// Word falls back on English for a language in which it cannot count.
fn in_words(number: usize, is_ordinal: bool, language: &str) -> Option<String> {
    let words = match Language::tagged(language)
        .filter(|table| table.label_word(1, is_ordinal).is_some())
    {
        Some(table) => table.label_word(number, is_ordinal)?.to_owned(),
        None => in_english(number, is_ordinal)?,
    };
    let mut letters = words.chars();
    Some(letters.next()?.to_uppercase().chain(letters).collect())
}

fn in_english(number: usize, is_ordinal: bool) -> Option<String> {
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
    Some(words)
}

/// Before which units a counting system writes its digit for one.
#[derive(Clone, Copy, PartialEq)]
enum Ones {
    All,
    /// All but the ten of 10 to 19.
    AboveTeens,
    /// Nor does such a system mark a place that is skipped.
    None,
}

/// With a digit before each of the `units` for thousands, hundreds and tens.
fn counted(number: usize, digits: &str, units: &str, ones: Ones) -> Option<String> {
    let units = units.chars().map(Some).chain([None]);
    let mut words = String::new();
    let mut has_gap = false;
    for (place, unit) in [1000, 100, 10, 1].into_iter().zip(units) {
        let digit = number / place % 10;
        if digit == 0 {
            has_gap = !words.is_empty();
            continue;
        }
        if std::mem::take(&mut has_gap) && ones != Ones::None {
            words.push('零');
        }
        let is_implied = ones == Ones::None || ones == Ones::AboveTeens && number < 20;
        if digit > 1 || unit.is_none() || !is_implied {
            words.push_str(&nth(digit, digits)?);
        }
        words.extend(unit);
    }
    Some(words)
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
            (105, "chineseCountingThousand", "一百零五"),
            (11, "chineseLegalSimplified", "壹拾壹"),
            (11, "ideographZodiacTraditional", "甲戌"),
            (15, "hebrew1", "טו"),
            (16, "greekLower", "ιστ"),
            (21, "koreanCounting", "이십일"),
        ] {
            assert_eq!(numeral(number, format, "en-GB"), spelled);
        }
    }

    #[test]
    fn words_and_ordinals_follow_the_language() {
        assert_eq!(numeral(2, "ordinalText", "fr-CA"), "Deuxième");
        assert_eq!(numeral(1, "ordinal", "fr-FR"), "1er");
        assert_eq!(numeral(3, "ordinal", "de-DE"), "3.");
        assert_eq!(numeral(21, "cardinalText", "de-AT"), "Einundzwanzig");
        assert_eq!(numeral(500, "cardinalText", "de-AT"), "500");
    }
}
