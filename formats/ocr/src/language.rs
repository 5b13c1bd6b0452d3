//! Chooses the language of a scan from the text of the other version.

use whatlang::{Lang, Script};

/// How many bytes of a text are enough to tell.
const SAMPLE: usize = 20_000;

/// The [`Recogniser`](crate::Recogniser)'s code for the language of `text`; English if that cannot
/// be told.
pub fn language_of(text: &str) -> String {
    let sample = &text[..text.floor_char_boundary(SAMPLE)];
    let Some(found) = whatlang::detect(sample)
        .filter(|found| found.is_reliable() || found.script() != Script::Latin)
    else {
        return "eng".to_owned();
    };
    let code = match found.lang() {
        Lang::Cmn => "chi_sim",
        Lang::Nob => "nor",
        Lang::Pes => "fas",
        other => other.code(),
    };
    // Contracts in other scripts have names and terms in Latin letters.
    if found.script() == Script::Latin { code.to_owned() } else { format!("{code}+eng") }
}

#[cfg(test)]
mod tests {
    use super::language_of;

    #[test]
    fn the_language_is_named_as_tesseract_names_it() {
        let german = "Der Lieferant haftet nicht für Schäden, die durch höhere Gewalt oder durch \
            Verschulden des Kunden entstehen. ";
        assert_eq!(language_of(&german.repeat(3)), "deu");
        assert_eq!(language_of("甲方应当在三十日内支付全部价款。"), "chi_sim+eng");
        assert_eq!(language_of("4.2 Fees"), "eng");
    }
}
