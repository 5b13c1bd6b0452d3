//! Finds the characters of codes for which a font's own tables give none (ISO 32000-1, 9.10.2).

use std::cell::OnceCell;

use hayro_cmap::{BfString, CMap, CMapName, load_embedded};
use hayro_font::OutlineGlyph;
use hayro_syntax::object::{Array, Dict, Name, Stream, String as PdfString};
use rustc_hash::FxHashMap;
use skrifa::{FontRef, MetadataProvider};

/// How much of a program's character map is read: twice the glyphs that a font can have.
const MOST_MAPPINGS: usize = 1 << 17;

/// The sources that are tried in turn, each loaded when it is first needed.
#[derive(Default)]
pub(super) struct Mapping {
    ranges: OnceCell<Vec<Entry>>,
    has_arabic: OnceCell<bool>,
    collection: OnceCell<Option<(CMap, CMap)>>,
    by_glyph: OnceCell<FxHashMap<u32, char>>,
}

/// Codes that map to `text`, whose last unit goes up with the code.
#[derive(Debug, PartialEq)]
struct Entry {
    first: u32,
    last: u32,
    text: Vec<u16>,
}

pub(super) fn descendant<'a>(font: &Dict<'a>) -> Option<Dict<'a>> {
    font.get::<Array<'_>>("DescendantFonts")?.iter::<Dict<'_>>().next()
}

pub(super) fn string(text: BfString) -> String {
    match text {
        BfString::Char(character) => character.to_string(),
        BfString::String(text) => text,
    }
}

impl Mapping {
    fn entries(&self, font: &Dict<'_>) -> &[Entry] {
        let load = || match font.get::<Name<'_>>("ToUnicode") {
            Some(name) if name.starts_with(b"Identity") => {
                Some(vec![Entry { first: 0, last: 0xFFFF, text: vec![0] }])
            }
            _ => Some(entries(&font.get::<Stream<'_>>("ToUnicode")?.decoded_data().ok()?)),
        };
        self.ranges.get_or_init(|| load().unwrap_or_default())
    }

    pub fn has_arabic(&self, font: &Dict<'_>) -> bool {
        let is_arabic = |unit: &u16| matches!(unit, 0x621..=0x6D3 | 0xFB50..=0xFEFC);
        *self
            .has_arabic
            .get_or_init(|| self.entries(font).iter().any(|own| own.text.iter().any(is_arabic)))
    }

    /// The code that the ToUnicode map has for a Latin letter.
    pub fn code_of(&self, font: &Dict<'_>, letter: char) -> Option<u32> {
        self.entries(font).iter().find_map(|entry| {
            let [first] = entry.text[..] else { return None };
            let code = entry.first.checked_add(u32::from(letter).checked_sub(first.into())?)?;
            (code <= entry.last).then_some(code)
        })
    }

    /// From a ToUnicode map that breaks the rules in ways that viewers forgive.
    pub fn by_loose_map(&self, font: &Dict<'_>, code: u32) -> Option<String> {
        let entry =
            self.entries(font).iter().rfind(|entry| (entry.first..=entry.last).contains(&code))?;
        let mut text = entry.text.clone();
        if let Some(last) = text.last_mut() {
            *last = last.wrapping_add((code - entry.first) as u16);
        }
        String::from_utf16(&text).ok()
    }

    /// A font of a public CJK collection needs no ToUnicode map.
    pub fn by_collection(&self, font: &Dict<'_>, code: u32, length: usize) -> Option<String> {
        let load = || {
            let ordering: PdfString<'_> =
                descendant(font)?.get::<Dict<'_>>("CIDSystemInfo")?.get("Ordering")?;
            let named = |name: &[u8]| {
                CMap::parse(load_embedded(CMapName::from_bytes(name))?, load_embedded)
            };
            let unicode = named(&[b"Adobe-", ordering.as_bytes(), b"-UCS2"].concat())?;
            let encoding = match font.get::<Name<'_>>("Encoding") {
                Some(name) if name.starts_with(b"Identity") => CMap::identity_h(),
                Some(name) => named(&name)?,
                None => CMap::parse(
                    &font.get::<Stream<'_>>("Encoding")?.decoded_data().ok()?,
                    load_embedded,
                )?,
            };
            Some((encoding, unicode))
        };
        let (encoding, unicode) = self.collection.get_or_init(load).as_ref()?;
        unicode.lookup_bf_string(encoding.lookup_cid_code(code, length as u8)?).map(string)
    }

    /// Whether the program's character map does not give `character` this glyph.
    pub fn has_other_glyph(&self, glyph: &OutlineGlyph, character: char) -> bool {
        let Some(program) = glyph.font_data().map(|font| font.data) else { return false };
        FontRef::from_index((*program).as_ref(), 0).is_ok_and(|font| {
            font.charmap().map(character).map(|id| id.to_u32()) != Some(glyph.glyph_id().to_u32())
        })
    }

    /// From the character map of an embedded TrueType or OpenType program, read backwards.
    pub fn by_program(&self, glyph: &OutlineGlyph) -> Option<String> {
        let load = || {
            let program = glyph.font_data()?.data;
            let map = FontRef::from_index((*program).as_ref(), 0).ok()?.charmap();
            let mut by_glyph = FxHashMap::default();
            for (code, id) in map
                .mappings()
                .take(MOST_MAPPINGS)
                .filter(|(code, _)| *code >= 0x20 && !map.is_symbol())
            {
                by_glyph.entry(id.to_u32()).or_insert(char::from_u32(code)?);
            }
            Some(by_glyph)
        };
        let id = Some(glyph.glyph_id().to_u32()).filter(|&id| id != 0)?;
        self.by_glyph.get_or_init(|| load().unwrap_or_default()).get(&id).map(char::to_string)
    }
}

/// The mappings of a CMap's `bf` and `cid` sections, whatever stands around them.
fn entries(cmap: &[u8]) -> Vec<Entry> {
    let text = String::from_utf8_lossy(cmap);
    let mut entries = Vec::new();
    for section in text.split("begin").skip(1) {
        let Some((kind, body)) = section
            .split_once(|c: char| !c.is_ascii_alphabetic())
            .map(|(kind, _)| section.split_at(kind.len()))
        else {
            continue;
        };
        let is_range = matches!(kind, "bfrange" | "cidrange");
        if !is_range && !matches!(kind, "bfchar" | "cidchar") {
            continue;
        }
        let mut operands = operands(body.split("end").next().unwrap_or_default());
        let code = |units: Option<Vec<u16>>| {
            Some(units?.iter().fold(0u32, |code, &unit| code << 16 | u32::from(unit)))
        };
        while let Some(first) = operands.next().and_then(code) {
            let Some(last) = (if is_range { operands.next().and_then(code) } else { Some(first) })
            else {
                break;
            };
            match operands.next() {
                Some(Some(text)) => entries.push(Entry { first, last, text }),
                Some(None) => {
                    let texts = operands.by_ref().map_while(|text| text).zip(first..=u32::MAX);
                    entries.extend(texts.map(|(text, code)| Entry {
                        first: code,
                        last: code,
                        text,
                    }));
                }
                None => break,
            }
        }
    }
    entries
}

/// Hexadecimal strings and decimal numbers as 16-bit units, and none for a bracket.
fn operands(mut rest: &str) -> impl Iterator<Item = Option<Vec<u16>>> {
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        if let Some(after) = rest.strip_prefix(['[', ']']) {
            rest = after;
            return Some(None);
        }
        if let Some((digits, after)) = rest.strip_prefix('<').and_then(|rest| rest.split_once('>'))
        {
            rest = after;
            let digits: Vec<u32> = digits.chars().filter_map(|digit| digit.to_digit(16)).collect();
            return Some(Some(
                digits
                    .chunks(4)
                    .map(|unit| unit.iter().fold(0, |unit, &digit| unit << 4 | digit as u16))
                    .collect(),
            ));
        }
        let number;
        (number, rest) =
            rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        Some(Some(vec![number.parse().ok()?]))
    })
}
