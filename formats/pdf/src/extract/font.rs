//! Turns the codes of a PDF string into characters and advances.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use hayro_cmap::{BfString, CMap, CMapName, load_embedded};
use hayro_font::{CMapResolverFn, FontCache, FontGlyph, FontQuery, FontResolverFn, StandardFont};
use hayro_syntax::object::{Array, Dict, Name, Stream, String as PdfString};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

use crate::page::Glyph;

/// What one code shows.
#[derive(Clone, Debug)]
pub(super) struct Letter {
    /// Empty for a code that shows nothing; a space for any blank.
    pub text: Box<[char]>,
    /// Along the writing direction, in ems.
    pub advance: f64,
    pub unmapped: bool,
}

/// A font, with each code looked up once.
pub(super) struct Font<'a> {
    inner: hayro_font::Font<'a>,
    dict: Dict<'a>,
    /// [`Glyph::BOLD`] and [`Glyph::ITALIC`].
    pub flags: u16,
    /// The height of the letters at size 1, which a Type 3 font is free to choose.
    pub em: f64,
    pub is_type3: bool,
    pub is_vertical: bool,
    is_symbol: bool,
    narrow: Vec<OnceCell<Letter>>,
    wide: RefCell<FxHashMap<u32, Letter>>,
    collection: OnceCell<Option<(CMap, CMap)>>,
}

/// The fonts that one worker has met.
pub(super) struct Fonts<'a> {
    cache: FontCache<'a>,
    known: FxHashMap<&'a [u8], Option<Rc<Font<'a>>>>,
    programs: FontResolverFn,
    cmaps: CMapResolverFn,
}

impl<'a> Fonts<'a> {
    pub fn new() -> Self {
        let programs: FontResolverFn = Arc::new(|query| match query {
            FontQuery::Standard(font) => Some(font.get_font_data()),
            FontQuery::Fallback(query) => Some(query.pick_standard_font().get_font_data()),
        });
        Fonts {
            cache: FontCache::new(),
            known: FxHashMap::default(),
            programs,
            cmaps: Arc::new(load_embedded),
        }
    }

    /// The font of a dictionary; Helvetica for the empty one, as viewers do.
    pub fn get(&mut self, dict: Dict<'a>) -> Option<Rc<Font<'a>>> {
        let load = || {
            let inner = match dict.is_empty() {
                true => self.cache.standard_font(StandardFont::Helvetica, &self.programs),
                false => self.cache.font(&dict, &self.programs, &self.cmaps),
            };
            Some(Rc::new(Font::new(inner?, dict.clone())))
        };
        self.known.entry(dict.data()).or_insert_with(load).clone()
    }
}

fn descendant<'a>(font: &Dict<'a>) -> Option<Dict<'a>> {
    font.get::<Array<'_>>("DescendantFonts")?.iter::<Dict<'_>>().next()
}

impl<'a> Font<'a> {
    fn new(inner: hayro_font::Font<'a>, dict: Dict<'a>) -> Self {
        const ITALIC: u32 = 1 << 6;
        const FORCE_BOLD: u32 = 1 << 18;
        let descriptor: Dict<'_> =
            descendant(&dict).as_ref().unwrap_or(&dict).get("FontDescriptor").unwrap_or_default();
        let name = dict.get::<Name<'_>>("BaseFont").or_else(|| descriptor.get("FontName"));
        let name = name.map_or(String::new(), |name| name.as_str().to_ascii_lowercase());
        let name = name.split_once('+').map_or(&*name, |(_, name)| name);
        let named = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        let stated = descriptor.get::<u32>("Flags").unwrap_or(0);
        let bold = named(&["bold", "black", "heavy", "demi", "cmbx", "sfbx", "-medi", "-bd"])
            && !named(&["-medium"])
            || stated & FORCE_BOLD != 0
            || descriptor.get::<f32>("FontWeight").is_some_and(|weight| weight >= 600.0);
        let italic = named(&["ital", "oblique", "cmti"]) || name.ends_with("-it") || stated & ITALIC != 0;
        let is_type3 = dict.get::<Name<'_>>("Subtype").is_some_and(|kind| &*kind == b"Type3");
        Font {
            flags: if bold { Glyph::BOLD } else { 0 } | if italic { Glyph::ITALIC } else { 0 },
            em: if is_type3 { type3_em(&inner) } else { 1.0 },
            is_type3,
            is_vertical: !inner.is_horizontal(),
            is_symbol: named(&["symbol", "dings", "dingbats", "awesome"]),
            narrow: vec![OnceCell::new(); 256],
            wide: RefCell::default(),
            collection: OnceCell::new(),
            inner,
            dict,
        }
    }

    /// Calls `show` with each letter of a string, and whether word spacing applies to it (ISO 32000-1, 9.3.3).
    pub fn decode(&self, bytes: &[u8], mut show: impl FnMut(&Letter, bool)) {
        let mut offset = 0;
        while offset < bytes.len() {
            let (code, length) = self.inner.read_code(bytes, offset);
            offset += length.max(1);
            let is_word_gap = code == 32 && length == 1;
            match self.narrow.get(code as usize) {
                Some(known) => show(known.get_or_init(|| self.letter(code, length)), is_word_gap),
                None => show(
                    self.wide.borrow_mut().entry(code).or_insert_with(|| self.letter(code, length)),
                    false,
                ),
            }
        }
    }

    fn letter(&self, code: u32, length: usize) -> Letter {
        let advance = self.inner.code_advance(code);
        let advance = if self.is_vertical { -advance.y } else { advance.x } / 1000.0;
        let glyph = self.inner.glyph(self.inner.map_code(code), code);
        let stated = match &glyph {
            FontGlyph::Outline(glyph) => glyph.as_unicode(),
            FontGlyph::Type3(glyph) => glyph.as_unicode(),
        };
        let text = stated.or_else(|| self.by_collection(code, length)).map(|text| match text {
            BfString::Char(character) => character.to_string(),
            BfString::String(text) => text,
        });
        let is_usable =
            |text: &String| !text.contains(|c: char| c == '\u{FFFD}' || c.is_control() && !c.is_whitespace());
        let text = text.filter(is_usable).or_else(|| self.by_code(code));
        // Some producers give a tab the glyph of a space and the code of a visible character.
        let may_be_blank =
            text.as_ref().is_none_or(|text| text.len() == 1 && !text.starts_with(char::is_alphanumeric));
        let shape = may_be_blank.then(|| shape(&glyph));
        match (text, shape) {
            (None, Some(None)) => Letter { text: [' '].into(), advance, unmapped: false },
            (Some(_), Some(None)) if self.is_subset_blank(&glyph) => {
                Letter { text: [' '].into(), advance, unmapped: false }
            }
            (Some(text), _) => Letter { text: plain(&text), advance, unmapped: false },
            (None, shape) => {
                // A private-use character for each shape: equal shapes compare as equal, and others do not.
                let stand_in = char::from_u32(0xF0000 + (shape.flatten().unwrap_or(0) % 0xFFFE) as u32);
                Letter { text: stand_in.into_iter().collect(), advance, unmapped: !self.is_symbol }
            }
        }
    }

    /// Whether the file's own font has this glyph and draws nothing for it, although it does draw others.
    fn is_subset_blank(&self, glyph: &FontGlyph<'a>) -> bool {
        let draws = |code: u32| shape(&self.inner.glyph(self.inner.map_code(code), code)).is_some();
        let is_own = |descriptor: Dict<'_>| descriptor.contains_key("FontFile2");
        matches!(glyph, FontGlyph::Outline(glyph) if glyph.glyph_id().to_u32() != 0)
            && self.dict.get("FontDescriptor").is_some_and(is_own)
            && (0..=255).any(draws)
    }

    /// A font of a public CJK collection needs no ToUnicode map (ISO 32000-1, 9.10.2).
    fn by_collection(&self, code: u32, length: usize) -> Option<BfString> {
        let load = || {
            let ordering: PdfString<'_> =
                descendant(&self.dict)?.get::<Dict<'_>>("CIDSystemInfo")?.get("Ordering")?;
            let named = |name: &[u8]| CMap::parse(load_embedded(CMapName::from_bytes(name))?, load_embedded);
            let unicode = named(&[b"Adobe-", ordering.as_bytes(), b"-UCS2"].concat())?;
            let encoding = match self.dict.get::<Name<'_>>("Encoding") {
                Some(name) if name.starts_with(b"Identity") => CMap::identity_h(),
                Some(name) => named(&name)?,
                None => CMap::parse(
                    &self.dict.get::<Stream<'_>>("Encoding")?.decoded_data().ok()?,
                    load_embedded,
                )?,
            };
            Some((encoding, unicode))
        };
        let (encoding, unicode) = self.collection.get_or_init(load).as_ref()?;
        unicode.lookup_bf_string(encoding.lookup_cid_code(code, length as u8)?)
    }

    /// A TrueType font with no map and no encoding uses ASCII codes, unless it was subset and renumbered.
    fn by_code(&self, code: u32) -> Option<String> {
        let is_true_type = self.dict.get::<Name<'_>>("Subtype").is_some_and(|kind| &*kind == b"TrueType");
        let has_space = || {
            shape(&self.inner.glyph(self.inner.map_code(32), 32)).is_none()
                && self.inner.code_advance(32).x > 0.0
        };
        let is_ascii = is_true_type && !self.is_symbol && (32..127).contains(&code) && has_space();
        is_ascii.then(|| char::from(code as u8).to_string())
    }
}

/// A digest of what a glyph draws; none if it draws nothing.
fn shape(glyph: &FontGlyph<'_>) -> Option<u64> {
    match glyph {
        FontGlyph::Outline(glyph) => {
            let outline = glyph.outline();
            outline.segments().nth(1).map(|_| xxh3_64(outline.to_svg().as_bytes()))
        }
        FontGlyph::Type3(glyph) => {
            let program = glyph.program()?.decoded_data().ok()?;
            let words = program.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
            words.skip_while(|word| !matches!(*word, b"d0" | b"d1")).nth(1).map(|_| xxh3_64(&program))
        }
    }
}

fn type3_em(font: &hayro_font::Font<'_>) -> f64 {
    let widths: Vec<f64> =
        (0..=255).map(|code| font.code_advance(code).x.abs() / 1000.0).filter(|&w| w > 0.0).collect();
    let mean = widths.iter().sum::<f64>() / widths.len().max(1) as f64;
    if mean == 0.0 || (0.25..1.5).contains(&mean) { 1.0 } else { mean / 0.55 }
}

/// Text as it would be typed: ligatures and presentation forms spelt out, and nothing that has no ink.
pub(super) fn plain(text: &str) -> Box<[char]> {
    let mut characters = Vec::with_capacity(1);
    for character in text.chars() {
        match character {
            '\0'..='\u{8}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}' => {}
            '\u{2066}'..='\u{2069}'
            | '\u{FEFF}'
            | '\u{FFFC}'
            | '\u{FE00}'..='\u{FE0F}'
            | '\u{E0100}'..='\u{E01EF}' => {}
            blank if blank.is_whitespace() => characters.push(' '),
            '\u{AD}' | '\u{2010}' | '\u{2011}' => characters.push('-'),
            '\u{F0B7}' => characters.push('•'),
            '\u{F0A7}' => characters.push('▪'),
            '\u{2E80}'..='\u{2FDF}' | '\u{F900}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}' => {
                characters.extend(std::iter::once(character).nfkc());
            }
            other => characters.push(other),
        }
    }
    characters.into()
}
