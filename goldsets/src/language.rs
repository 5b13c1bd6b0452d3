//! The sentences and values of each language. They share nothing with the engine's tables.

/// The code of each language, and its table.
pub const LANGUAGES: [Language; 11] = [
    Language { code: "en", table: include_str!("languages/en.txt") },
    Language { code: "de", table: include_str!("languages/de.txt") },
    Language { code: "fr", table: include_str!("languages/fr.txt") },
    Language { code: "es", table: include_str!("languages/es.txt") },
    Language { code: "it", table: include_str!("languages/it.txt") },
    Language { code: "pt", table: include_str!("languages/pt.txt") },
    Language { code: "nl", table: include_str!("languages/nl.txt") },
    Language { code: "ko", table: include_str!("languages/ko.txt") },
    Language { code: "zh", table: include_str!("languages/zh.txt") },
    Language { code: "ja", table: include_str!("languages/ja.txt") },
    Language { code: "ar", table: include_str!("languages/ar.txt") },
];

/// One language's material.
#[derive(Clone, Copy, Debug)]
pub struct Language {
    /// As in ISO 639-1.
    pub code: &'static str,
    table: &'static str,
}

impl Language {
    /// The items of each line with this key.
    pub(crate) fn lines(&self, key: &str) -> Vec<Vec<&'static str>> {
        let lines =
            self.table.lines().filter_map(|line| line.strip_prefix(key)?.strip_prefix(": "));
        lines.map(|items| items.split(" | ").collect()).collect()
    }

    pub(crate) fn list(&self, key: &str) -> Vec<&'static str> {
        self.lines(key).concat()
    }

    /// What stands between two sentences.
    pub(crate) fn space(&self) -> &'static str {
        if self.list("space") == ["yes"] { " " } else { "" }
    }
}
