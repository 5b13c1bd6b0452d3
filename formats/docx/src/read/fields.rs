//! Fields, simple and complex, as the same four tokens: begin, code, separator and end.

use onediff_model::{Target, WarningKind, single_spaced};
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::bookmarks::marked_words;
use super::field_codes::{Code, StoredValues, words_of_code};
use super::reader::{OpenField, Reader};
use super::residue::residue;
use crate::error::Result;
use crate::shown::{PAGE_FIELDS, chosen_entry, has_private_code, is_field_among, without_tip};
use crate::source::{Detail, FormatId, Kind, Link, LinkId, Offset, Token, TokenIndex, Visibility};
use crate::xml::{Element, ElementId, Tag};

/// Entries for indexes and tables, and data that programs keep: fields that print nothing where
/// they stand.
const UNPRINTED_FIELDS: [&str; 7] = ["XE", "TC", "TA", "RD", "SET", "PRIVATE", "ADDIN"];

/// How much of the code of a field within a code counts towards the outer one.
const NESTED_CODE_BYTES: usize = 4096;

/// The elements that begin a field which does not end in this story.
///
/// Such a field would take in all that follows. Its parts are carried as they are, and the text is
/// read as text.
pub(super) fn endless_fields(story: Element<'_>) -> FxHashSet<ElementId> {
    if !story.part_has(Tag::FieldCharacter) {
        return FxHashSet::default();
    }
    let mut open = Vec::new();
    let elements = story.outline(|inner| inner.tag() == Tag::TextBox && inner.id != story.id);
    for character in elements.filter(|element| element.tag() == Tag::FieldCharacter) {
        match character.attribute("w:fldCharType").as_deref() {
            Some("begin") => open.push(character.id),
            Some("end") => drop(open.pop()),
            _ => {}
        }
    }
    open.into_iter().collect()
}

impl Reader {
    pub(super) fn simple_field(&mut self, element: Element<'_>) -> Result<()> {
        self.begin_field(ElementId::NONE, "", FormatId::PLAIN, element.has_flag("w:fldLock"));
        self.field_code(&element.attribute("w:instr").unwrap_or_default(), ElementId::NONE);
        self.separate_field(ElementId::NONE);
        self.inline(element)?;
        self.end_field(ElementId::NONE, FormatId::PLAIN);
        Ok(())
    }

    pub(super) fn field_character(&mut self, element: Element<'_>, format: FormatId) {
        match element.attribute("w:fldCharType").as_deref() {
            Some("begin") if !self.endless_fields.contains(&element.id) => {
                let mut shown = element.named("w:ffData").and_then(form_value);
                let visibility = shown.as_ref().map(|_| self.visibility(element, format));
                let unseen = shown.take_if(|_| visibility != Some(Visibility::Shown));
                self.begin_field(
                    element.id,
                    &shown.unwrap_or_default(),
                    format,
                    element.has_flag("w:fldLock"),
                );
                if let Some((words, field)) = unseen.zip(self.fields.last_mut()) {
                    field.is_unseen = true;
                    self.keep_unseen(&words, visibility == Some(Visibility::BlackedOut));
                }
            }
            Some("separate") if self.fields.last().is_some_and(|field| field.is_in_code) => {
                self.separate_field(element.id);
            }
            Some("end") if !self.fields.is_empty() => self.end_field(element.id, format),
            _ => {
                self.push_empty(Kind::Hidden, element.id).key =
                    xxh3_64(element.start_tag().as_bytes())
            }
        }
    }

    fn begin_field(&mut self, element: ElementId, shown: &str, format: FormatId, is_locked: bool) {
        let begin = TokenIndex::new(self.tokens.len());
        let start = self.builder.offset();
        if let Some(style) = self.visible_style(format) {
            self.builder.push(shown, style);
        }
        self.push(Kind::FieldBegin, start, element).key = xxh3_64(shown.as_bytes());
        let outer = self.fields.last();
        let mut result = outer.map(|outer| outer.result).unwrap_or_default();
        result.is_hidden |= outer.is_some_and(|outer| outer.is_in_code);
        let is_unseen = self.is_hidden(format);
        self.fields.push(OpenField {
            begin,
            is_in_code: true,
            result,
            code: String::new(),
            whole_code: String::new(),
            parts: Vec::new(),
            is_plain_link: false,
            is_locked,
            is_unseen,
        });
    }

    /// However many runs a code was cut into, it is one token.
    pub(super) fn field_code(&mut self, text: &str, element: ElementId) {
        let Some(field) = self.fields.last_mut().filter(|field| field.is_in_code) else {
            self.push_empty(Kind::Hidden, element).key = xxh3_64(text.as_bytes());
            return;
        };
        field.code.push_str(text);
        field.whole_code.push_str(text);
        match self.tokens.iter().rfind(|token| token.kind != Kind::Marker) {
            Some(&Token { kind: Kind::FieldCode, detail: Detail::FieldCode(code), .. }) => {
                self.source.field_codes[code as usize].push_str(text)
            }
            _ => {
                let code = self.source.field_codes.len() as u32;
                field.parts.push(self.tokens.len());
                self.source.field_codes.push(text.to_owned());
                self.push_empty(Kind::FieldCode, ElementId::NONE).detail = Detail::FieldCode(code);
            }
        }
    }

    fn separate_field(&mut self, element: ElementId) {
        self.push_empty(Kind::FieldSeparate, element);
        let Some(mut field) = self.fields.pop() else { return };
        field.is_in_code = false;
        field.parts.push(self.tokens.len() - 1);
        let code = Code::new(&field.whole_code);
        field.result.is_page_number |=
            is_field_among(&field.code, &PAGE_FIELDS) && !field.is_locked && !code.has_own_text();
        if let Some(name) = code.bookmark() {
            field.result.target = Some(self.target(name));
        }
        if code.is_live() {
            field.result.code = code.digest();
            let aspects = code.aspects(self.stored_values());
            self.field_aspects.insert(field.result.code, aspects);
        } else if field.result.code == 0
            && let Some(aspect) = code.kind_aspect()
        {
            field.result.code = aspect.digest;
            self.field_aspects.insert(aspect.digest, vec![aspect]);
        }
        if let Some((address, is_plain)) = link_address(&without_tip(&field.code)) {
            let is_unbroken = self.has_one_plain_code(&field);
            field.is_plain_link = is_plain
                && is_unbroken
                && field.result.link == LinkId::NONE
                && !field.result.is_hidden;
            field.result.link = self.add_link(Link { address, element: None });
        }
        self.fields.push(field);
    }

    /// Whether the code that has just ended is one token, with no other field in it.
    fn has_one_plain_code(&self, field: &OpenField) -> bool {
        let [code, _separator] = field.parts[..] else { return false };
        let mut tokens = self.tokens[code..].iter().filter(|token| token.kind != Kind::Marker);
        tokens.all(|token| token.field == field.begin && token.kind != Kind::FieldBegin)
    }

    fn target(&mut self, name: &str) -> Target {
        let name = name.to_lowercase();
        let bookmarks =
            self.bookmarks.get_or_insert_with(|| marked_words(self.source.parts[0].xml.root()));
        Target {
            name: xxh3_64(name.as_bytes()),
            words: bookmarks.get(&name).copied().unwrap_or(0),
            is_in_web_page: false,
        }
    }

    fn stored_values(&mut self) -> &StoredValues {
        self.stored_values.get_or_insert_with(|| {
            StoredValues::new(&self.source.package, self.settings.as_deref())
        })
    }

    /// Adds what a field without a stored result shows. Gives a digest of any words.
    fn show_without_result(&mut self, field: &OpenField, format: FormatId) -> u64 {
        let code = Code::new(&field.whole_code);
        let Some(style) = self.visible_style(format).filter(|_| code.is_live() && !field.is_unseen)
        else {
            return 0;
        };
        if let Some(words) = code.shown(self.stored_values()) {
            self.builder.push(&words, style);
            return xxh3_64(words.as_bytes());
        }
        let object = residue("field", code.digest().into());
        if code.is_drawn() {
            self.builder.push_object(object, style);
        } else if !self.is_past_pages {
            self.embedded.push(object);
        }
        0
    }

    fn end_field(&mut self, element: ElementId, format: FormatId) {
        self.push_empty(Kind::FieldEnd, element).is_code = true;
        let Some(field) = self.fields.pop() else { return };
        if let Some(outer) = self.fields.last_mut().filter(|outer| outer.is_in_code) {
            // Only so much, or fields within fields would take quadratic time.
            let kept = field.whole_code.floor_char_boundary(NESTED_CODE_BYTES);
            outer.whole_code.extend([" {", field.whole_code[..kept].trim(), "} "]);
        }
        let tokens = &self.tokens[field.begin.position()..];
        if tokens[0].start.get() == self.builder.offset() && !tokens.iter().any(Token::is_private) {
            let key = self.show_without_result(&field, format);
            let end = Offset::new(self.builder.offset());
            if let Some(token) = self.tokens.last_mut() {
                token.key = key;
                token.end = end;
            }
        }
        let begin = field.begin.position();
        let end = self.tokens.len() - 1;
        self.tokens[begin].detail = Detail::Partner(TokenIndex::new(end));
        self.finish_field(&field, Some(end));
        self.mark_if_private(&field);
        let is_in_one_paragraph = begin >= self.paragraph_start;
        if field.is_plain_link
            && is_in_one_paragraph
            && !self.tokens[begin].is_private()
            && self.tokens[begin..].iter().all(|token| token.link == LinkId::NONE)
        {
            self.turn_into_link(field, end);
        }
    }

    /// Reads a `HYPERLINK` field as a `w:hyperlink`, so that the two spellings compare equal.
    fn turn_into_link(&mut self, field: OpenField, end: usize) {
        let begin = field.begin.position();
        let outer = self.tokens[begin].field;
        for token in &mut self.tokens[begin..] {
            token.link = field.result.link;
            if token.field == field.begin {
                token.field = outer;
            }
        }
        for part in field.parts.into_iter().chain([begin, end]) {
            self.tokens[part].kind = Kind::Noise;
            self.tokens[part].is_code = false;
        }
    }

    /// A field of which no page shows anything is private as a whole. Of some others, all but the
    /// result is.
    fn mark_if_private(&mut self, field: &OpenField) {
        let tokens = &mut self.tokens[field.begin.position()..];
        let codes = tokens.iter().filter_map(|token| self.source.field_code(token));
        if has_private_code(&field.code, codes) && !tokens[0].is_code {
            return withhold(tokens, Visibility::Unprinted);
        }
        if tokens[0].is_code
            || tokens.iter().any(|token| !token.span().is_empty() || !token.is_inline)
        {
            return;
        }
        let is_unseen =
            |token: &Token| matches!(token.visibility, Visibility::Unseen | Visibility::BlackedOut);
        if field.is_unseen || tokens.iter().any(is_unseen) {
            withhold(tokens, Visibility::Unseen);
        } else if is_field_among(&field.code, &UNPRINTED_FIELDS) {
            self.unprinted.push((field.begin.position()..self.tokens.len(), field.code.clone()));
        }
    }

    /// Withholds the unprinted fields of the paragraph that began at `start`, unless they only
    /// repeat its words, as `TC "The Parties" \l 1` does beside a heading.
    pub(super) fn settle_unprinted_fields(&mut self, start: usize) {
        for (tokens, code) in std::mem::take(&mut self.unprinted) {
            let shown = self.builder.text()[start..].to_lowercase();
            let words = code
                .split(|c: char| !c.is_alphanumeric() && c != '\\')
                .filter(|word| !word.is_empty());
            // A switch's argument, such as the level `1`, says nothing either.
            if !words.skip(1).all(|word| {
                is_switch(word) || word.len() == 1 || shown.contains(&word.to_lowercase())
            }) {
                withhold(&mut self.tokens[tokens], Visibility::Unprinted);
            }
        }
    }

    /// Fields stand for each other only if their codes agree, so each part carries the code in its
    /// key.
    fn finish_field(&mut self, field: &OpenField, end: Option<usize>) {
        let code = single_spaced(&without_tip(&field.code));
        for part in field.parts.iter().copied().chain([field.begin.position()]).chain(end) {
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
    let mut words = words_of_code(rest);
    let mut target = "";
    let mut anchor = None;
    let mut is_plain = true;
    while let Some(word) = words.next() {
        match word {
            "\\l" => anchor = words.next(),
            "\\h" => {}
            "\\o" | "\\t" | "\\*" => is_plain &= words.next().is_none(),
            _ if is_switch(word) || !target.is_empty() => is_plain = false,
            _ => target = word,
        }
    }
    let address = [target].into_iter().chain(anchor).collect::<Vec<_>>().join("#");
    let is_plain = is_plain && !address.is_empty() && !target.contains(['\\', ' ']);
    Some((address, is_plain))
}

/// Such as `\h`.
fn is_switch(word: &str) -> bool {
    word.starts_with('\\') && word.len() == 2
}
