//! Fields, simple and complex, as the same four tokens: begin, code, separator and end.

use onediff_model::WarningKind;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::Reader;
use crate::error::Result;
use crate::shown::{PAGE_FIELDS, chosen_entry, has_private_code, without_tip};
use crate::source::{Kind, Link, NONE, Token, Visibility};
use crate::xml::{Element, Tag};

/// Entries for indexes and tables, and data that programs keep: fields that print nothing where they stand.
const UNPRINTED_FIELDS: [&str; 7] = ["XE", "TC", "TA", "RD", "SET", "PRIVATE", "ADDIN"];

/// What the fields around a place make of the text there.
#[derive(Clone, Copy, Default)]
pub(super) struct ResultStyle {
    pub link: u32,
    pub is_page_number: bool,
    /// The field stands in another field's code.
    pub is_hidden: bool,
}

pub(super) struct OpenField {
    pub begin: u32,
    pub is_in_code: bool,
    pub result: ResultStyle,
    code: String,
    /// Its own code tokens and separator.
    parts: Vec<usize>,
    /// It is a link and nothing more, so a `w:hyperlink` says the same.
    is_plain_link: bool,
    /// Its begin is hidden text.
    is_unseen: bool,
}

/// The elements that begin a field which does not end in this story.
///
/// Such a field would take in all that follows. Its parts are carried as they are, and the text is read as text.
pub(super) fn endless(story: Element<'_>) -> FxHashSet<u32> {
    let mut open = Vec::new();
    let own = story.outline(|found| found.tag() == Tag::TextBox && found.index != story.index);
    for found in own.filter(|found| found.tag() == Tag::FieldCharacter) {
        match found.attribute("w:fldCharType").as_deref() {
            Some("begin") => open.push(found.index),
            Some("end") => drop(open.pop()),
            _ => {}
        }
    }
    open.into_iter().collect()
}

impl Reader {
    pub(super) fn simple_field(&mut self, element: Element<'_>) -> Result<()> {
        self.begin_field(NONE, "", 0);
        self.field_code(&element.attribute("w:instr").unwrap_or_default(), NONE);
        self.separate_field(NONE);
        self.inline(element)?;
        self.end_field(NONE);
        Ok(())
    }

    pub(super) fn field_character(&mut self, element: Element<'_>, format: u32) {
        match element.attribute("w:fldCharType").as_deref() {
            Some("begin") if !self.endless_fields.contains(&element.index) => {
                let shown = element.named("w:ffData").and_then(form_value);
                self.begin_field(element.index, &shown.unwrap_or_default(), format);
            }
            Some("separate") if self.fields.last().is_some_and(|field| field.is_in_code) => {
                self.separate_field(element.index);
            }
            Some("end") if !self.fields.is_empty() => self.end_field(element.index),
            _ => {
                self.push_empty(Kind::Hidden, element.index).key =
                    xxh3_64(element.start_tag().as_bytes())
            }
        }
    }

    fn begin_field(&mut self, element: u32, shown: &str, format: u32) {
        let (begin, start) = (self.tokens.len() as u32, self.builder.offset());
        if let Some(style) = self.visible_style(format) {
            self.builder.push(shown, style);
        }
        self.push(Kind::FieldBegin, start, element).key = xxh3_64(shown.as_bytes());
        let outer = self.fields.last();
        let mut result = outer.map(|outer| outer.result).unwrap_or_default();
        result.is_hidden |= outer.is_some_and(|outer| outer.is_in_code);
        let (code, parts) = Default::default();
        let is_unseen = self.is_hidden(format);
        self.fields.push(OpenField {
            begin,
            is_in_code: true,
            result,
            code,
            parts,
            is_plain_link: false,
            is_unseen,
        });
    }

    /// However many runs a code was cut into, it is one token.
    pub(super) fn field_code(&mut self, text: &str, element: u32) {
        let Some(field) = self.fields.last_mut().filter(|field| field.is_in_code) else {
            return self.push_empty(Kind::Hidden, element).key = xxh3_64(text.as_bytes());
        };
        field.code.push_str(text);
        match self.tokens.iter().rfind(|token| token.kind != Kind::Marker) {
            Some(last) if last.kind == Kind::FieldCode => {
                self.source.field_codes[last.extra as usize].push_str(text)
            }
            _ => {
                field.parts.push(self.tokens.len());
                self.source.field_codes.push(text.to_owned());
                self.push_empty(Kind::FieldCode, NONE).extra =
                    self.source.field_codes.len() as u32 - 1;
            }
        }
    }

    fn separate_field(&mut self, element: u32) {
        self.push_empty(Kind::FieldSeparate, element);
        let Some(mut field) = self.fields.pop() else { return };
        field.is_in_code = false;
        field.parts.push(self.tokens.len() - 1);
        let name = field.code.split_whitespace().next().unwrap_or_default();
        field.result.is_page_number |=
            PAGE_FIELDS.iter().any(|known| known.eq_ignore_ascii_case(name));
        if let Some((address, is_plain)) = link_address(&without_tip(&field.code)) {
            let is_unbroken = field.parts.len() == 2
                && self.tokens[field.parts[0]..].iter().all(|t| {
                    t.kind == Kind::Marker || t.field == field.begin && t.kind != Kind::FieldBegin
                });
            field.is_plain_link =
                is_plain && is_unbroken && field.result.link == 0 && !field.result.is_hidden;
            field.result.link = self.add_link(Link { address, element: None });
        }
        self.fields.push(field);
    }

    fn end_field(&mut self, element: u32) {
        self.push_empty(Kind::FieldEnd, element).is_code = true;
        let Some(field) = self.fields.pop() else { return };
        let (begin, end) = (field.begin as usize, self.tokens.len() - 1);
        self.tokens[begin].partner = end as u32;
        self.finish_field(&field, Some(end));
        self.mark_if_private(&field);
        if field.is_plain_link
            && begin >= self.paragraph_start
            && self.tokens[begin..].iter().all(|t| t.link == 0)
        {
            let outer = self.tokens[begin].field;
            for token in &mut self.tokens[begin..] {
                token.link = field.result.link;
                token.field = if token.field == field.begin { outer } else { token.field };
            }
            for part in field.parts.into_iter().chain([begin, end]) {
                (self.tokens[part].kind, self.tokens[part].is_code) = (Kind::Noise, false);
            }
        }
    }

    /// A field of which no page shows anything is private as a whole. Of some others, all but the result is.
    fn mark_if_private(&mut self, field: &OpenField) {
        let tokens = &mut self.tokens[field.begin as usize..];
        let codes = tokens.iter().filter(|token| token.kind == Kind::FieldCode);
        let codes = codes.map(|token| self.source.field_codes[token.extra as usize].as_str());
        if has_private_code(&field.code, codes) && !tokens[0].is_code {
            return withhold(tokens, Visibility::Unprinted);
        }
        if tokens[0].is_code
            || tokens.iter().any(|token| !token.span().is_empty() || !token.is_inline)
        {
            return;
        }
        let name = field.code.split_whitespace().next().unwrap_or_default();
        if field.is_unseen || tokens.iter().any(|token| token.visibility == Visibility::Unseen) {
            withhold(tokens, Visibility::Unseen);
        } else if UNPRINTED_FIELDS.iter().any(|known| known.eq_ignore_ascii_case(name)) {
            self.unprinted.push((field.begin as usize..self.tokens.len(), field.code.clone()));
        }
    }

    /// Withholds the unprinted fields of the paragraph that began at `start`, unless they only repeat its words, as
    /// `TC "The Parties" \l 1` does beside a heading.
    pub(super) fn settle_unprinted_fields(&mut self, start: usize) {
        for (tokens, code) in std::mem::take(&mut self.unprinted) {
            let shown = self.builder.text()[start..].to_lowercase();
            let words = code
                .split(|c: char| !c.is_alphanumeric() && c != '\\')
                .filter(|word| !word.is_empty());
            let is_switch =
                |word: &str| word.starts_with('\\') && word.len() == 2 || word.len() == 1;
            if !words.skip(1).all(|word| is_switch(word) || shown.contains(&word.to_lowercase())) {
                withhold(&mut self.tokens[tokens], Visibility::Unprinted);
            }
        }
    }

    /// Fields stand for each other only if their codes agree, so each part carries the code in its key.
    fn finish_field(&mut self, field: &OpenField, end: Option<usize>) {
        let code = without_tip(&field.code).split_whitespace().collect::<Vec<_>>().join(" ");
        for part in field.parts.iter().copied().chain([field.begin as usize]).chain(end) {
            self.tokens[part].key = xxh3_64_with_seed(code.as_bytes(), self.tokens[part].key);
        }
    }

    pub(super) fn abandon_open_fields(&mut self) {
        while let Some(field) = self.fields.pop() {
            if field.is_in_code {
                self.warn(
                    WarningKind::DocxNotRead,
                    "a field's code never ends, so the text after it was not read".to_owned(),
                );
            }
            self.finish_field(&field, None);
        }
    }
}

fn withhold(field: &mut [Token], visibility: Visibility) {
    let parts =
        field.iter_mut().filter(|token| token.is_field_part() || token.kind == Kind::Hidden);
    for token in parts.filter(|token| !token.is_private()) {
        token.visibility = visibility;
    }
}

/// What a check box or drop-down form field shows, which is in no run.
fn form_value(data: Element<'_>) -> Option<String> {
    if let Some(check) = data.named("w:checkBox") {
        let is_checked =
            check.is_on(if check.named("w:checked").is_some() { "w:checked" } else { "w:default" });
        return Some(if is_checked { "☒" } else { "☐" }.to_owned());
    }
    Some(chosen_entry(data.named("w:ddList")?)?.attribute("w:val")?.into_owned())
}

/// The address of a `HYPERLINK` field, and whether the code says no more than that.
fn link_address(code: &str) -> Option<(String, bool)> {
    let (name, rest) = code.trim_start().split_at_checked("HYPERLINK".len())?;
    if !name.eq_ignore_ascii_case("HYPERLINK") {
        return None;
    }
    let mut words = rest.split('"').enumerate().flat_map(|(index, piece)| match index % 2 {
        0 => piece.split_whitespace().collect(),
        _ => vec![piece],
    });
    let (mut target, mut anchor, mut is_plain) = ("", None, true);
    while let Some(word) = words.next() {
        match word {
            "\\l" => anchor = words.next(),
            "\\h" => {}
            "\\o" | "\\t" | "\\*" => is_plain &= words.next().is_none(),
            _ if word.starts_with('\\') && word.len() == 2 || !target.is_empty() => {
                is_plain = false
            }
            _ => target = word,
        }
    }
    let address = [target].into_iter().chain(anchor).collect::<Vec<_>>().join("#");
    let is_plain = is_plain && !address.is_empty() && !target.contains(['\\', ' ']);
    Some((address, is_plain))
}
