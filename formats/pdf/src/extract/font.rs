//! Turns the codes of a PDF string into characters and advances.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use hayro_cmap::load_embedded;
use hayro_font::{
    CMapResolverFn, FontCache, FontGlyph, FontQuery, FontResolverFn, OutlineGlyph, StandardFont,
};
use hayro_syntax::object::{Dict, Name};
use kurbo::{Affine, BezPath};
use memchr::memmem;
use onediff_model::{Limits, symbol_character};
use onediff_pages::{Glyph, as_typed};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::mapping::{Mapping, descendant, string};
use super::objects::name_is;
use super::{letterforms, ligatures, solid, type3, unpack};
use crate::Error;

/// What the names of fonts of signs contain, and their families. Text in the others is never a
/// word.
const SIGN_FONTS: &[(&str, &str)] = &[
    ("wingdings2", "wingdings 2"),
    ("wingdings3", "wingdings 3"),
    ("wingdings", "wingdings"),
    ("webdings", "webdings"),
    ("typographicsymbols", "typographic"),
    ("opensymbol", "other"),
    ("uisymbol", "other"),
    ("symbol", "symbol"),
    ("dingbats", "other"),
    ("awesome", "other"),
    ("mathpi", "other"),
    ("commpi", "other"),
    ("pistd", "other"),
];
/// The fonts whose glyphs are in the standard Macintosh order.
const ORDERED_FONTS: &[&str] =
    &["arial", "couriernew", "georgia", "tahoma", "timesnewroman", "trebuchet", "verdana"];
/// The `FontWeight` of semibold type, the lightest that reads as bold.
const SEMIBOLD: f32 = 600.0;
/// Fewer codes than this do not show whether a font was recoded.
const FEWEST_CODES: usize = 4;
/// The mean advances, in ems, that a real typeface has. Outside them a Type 3 font has a scale of
/// its own.
const MEAN_ADVANCES: std::ops::Range<f64> = 0.25..1.5;
/// The mean advance, in ems, that such a font is taken to have.
const USUAL_ADVANCE: f64 = 0.55;

/// What one code shows.
#[derive(Clone, Debug)]
pub(super) struct Letter {
    /// Empty for a code that shows nothing; a space for any blank.
    pub text: Box<[char]>,
    /// Along the writing direction, in ems.
    pub advance: f64,
    pub unmapped: bool,
    /// Whether its glyph may be a solid block of ink.
    pub may_be_solid: bool,
    /// Whether its glyph is a plain square, though the font calls it a letter.
    pub is_square: bool,
}

/// A font, with each code looked up once.
pub(super) struct Font<'a> {
    inner: hayro_font::Font<'a>,
    dict: Dict<'a>,
    /// [`Glyph::BOLD`] and [`Glyph::ITALIC`].
    pub flags: u32,
    /// The height of the letters at size 1, which a Type 3 font is free to choose.
    pub em: f64,
    pub is_type3: bool,
    pub is_vertical: bool,
    /// The family of a font of signs, as [`symbol_character`] names it.
    signs: Option<&'static str>,
    is_embedded: bool,
    /// Whether it has a ToUnicode map.
    has_map: bool,
    /// Whether its codes only look like ASCII.
    is_recoded: bool,
    narrow: Vec<OnceCell<Letter>>,
    wide: RefCell<FxHashMap<u32, Letter>>,
    mapping: Mapping,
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
    pub fn get(&mut self, dict: Dict<'a>, limits: &Limits) -> Result<Option<Rc<Font<'a>>>, Error> {
        if let Some(known) = self.known.get(dict.data()) {
            return Ok(known.clone());
        }
        unpack::check_font(&dict, limits)?;
        let inner = match dict.is_empty() {
            true => self.cache.standard_font(StandardFont::Helvetica, &self.programs),
            false => self.cache.font(&dict, &self.programs, &self.cmaps),
        };
        let font = inner.map(|inner| Rc::new(Font::new(inner, dict.clone())));
        self.known.insert(dict.data(), font.clone());
        Ok(font)
    }
}

impl<'a> Font<'a> {
    fn new(inner: hayro_font::Font<'a>, dict: Dict<'a>) -> Self {
        const SYMBOLIC: u32 = 1 << 2;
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
            || descriptor.get::<f32>("FontWeight").is_some_and(|weight| weight >= SEMIBOLD);
        let italic =
            named(&["ital", "oblique", "cmti"]) || name.ends_with("-it") || stated & ITALIC != 0;
        let is_type3 = name_is(&dict, "Subtype", "Type3");
        Font {
            flags: if bold { Glyph::BOLD } else { 0 } | if italic { Glyph::ITALIC } else { 0 },
            em: if is_type3 { type3_em(&inner) } else { 1.0 },
            is_type3,
            is_vertical: !inner.is_horizontal(),
            signs: SIGN_FONTS
                .iter()
                .find(|(part, _)| name.replace([' ', '-'], "").contains(part))
                .map(|(_, family)| *family),
            is_embedded: is_type3
                || ["FontFile", "FontFile2", "FontFile3"]
                    .iter()
                    .any(|key| descriptor.contains_key(key)),
            has_map: dict.contains_key("ToUnicode") && !dict.contains_key("DescendantFonts"),
            is_recoded: descriptor.contains_key("FontFile2")
                && stated & SYMBOLIC != 0
                && is_recoded(&dict),
            narrow: vec![OnceCell::new(); 256],
            wide: RefCell::default(),
            mapping: Mapping::default(),
            inner,
            dict,
        }
    }

    /// Calls `show` with each letter of a string, and whether word spacing applies to it (ISO
    /// 32000-1, 9.3.3).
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
        let is_usable = |text: &String| {
            !text.contains(|c: char| c == '\u{FFFD}' || c.is_control() && !c.is_whitespace())
        };
        let by_program = || match &glyph {
            FontGlyph::Outline(glyph) if self.is_embedded => self.mapping.by_program(glyph),
            _ => None,
        };
        let is_left_out = self.is_left_out_of_map(code);
        let text = (stated.filter(|_| !is_left_out).map(string).filter(is_usable))
            .or_else(|| self.mapping.by_loose_map(&self.dict, code).filter(is_usable))
            .or_else(|| self.mapping.by_collection(&self.dict, code, length).filter(is_usable))
            .or_else(by_program)
            .or_else(|| self.by_code(code).filter(|_| !is_left_out))
            .filter(|_| !self.is_recoded || self.signs.is_some())
            .map(|text| self.as_sign(text))
            .or_else(|| self.by_glyph_order(code, length));
        let unstated =
            self.as_ligature(code, text.as_deref()).or_else(|| self.as_stretch(&glyph, code));
        let text = unstated.map(String::from).or(text);
        let outline = match &glyph {
            FontGlyph::Outline(glyph) if self.is_embedded || self.has_map => Some(glyph.outline()),
            _ => None,
        };
        let text = match (&glyph, text) {
            (FontGlyph::Outline(glyph), Some(text))
                if let Some(outline) = &outline
                    && self.signs.is_none() =>
            {
                Some(self.as_shown(glyph, outline, code, text))
            }
            (FontGlyph::Type3(glyph), Some(text)) => {
                let program = glyph.program().and_then(|program| program.decoded_data().ok());
                program.and_then(|program| self.as_drawn(&program, &text)).or(Some(text))
            }
            (_, text) => text,
        };
        // Some producers give a tab the glyph of a space and the code of a visible character.
        let may_be_blank = text
            .as_ref()
            .is_none_or(|text| text.len() == 1 && !text.starts_with(char::is_alphanumeric));
        // The shapes of a font that is not in the file are those of whatever stands in for it.
        let shape = match text {
            None if !self.is_embedded && length > 1 && advance != 0.0 => Some(Some(code.into())),
            _ => may_be_blank.then(|| shape(&glyph)),
        };
        let is_letter = |first: char| first.is_ascii_graphic() || first.is_alphanumeric();
        let is_square = self.is_embedded
            && text.as_ref().is_some_and(|text| text.starts_with(is_letter))
            && outline.as_ref().is_some_and(solid::is_square);
        let may_be_solid = is_square
            || outline.as_ref().is_some_and(solid::is_block)
            || may_be_solid(&glyph, text.as_deref());
        let letter =
            Letter { text: [' '].into(), advance, unmapped: false, may_be_solid, is_square };
        match (text, shape) {
            (None, Some(None)) if self.is_embedded || code == 32 || advance == 0.0 => letter,
            (Some(_), Some(None)) if self.is_subset_blank(&glyph) => letter,
            (Some(text), _) => Letter { text: as_typed(&text), ..letter },
            (None, shape) => {
                // A private-use character for each shape: equal shapes compare as equal, and others
                // do not.
                let stand_in = char::from_u32(
                    0xF0000 + (shape.flatten().unwrap_or(code.into()) % 0xFFFE) as u32,
                );
                Letter {
                    text: stand_in.into_iter().collect(),
                    unmapped: self.signs.is_none(),
                    ..letter
                }
            }
        }
    }

    /// The letters that a glyph joins, if the font's map leaves it out or gives it one of the rare
    /// Latin letters that its number happens to be.
    fn as_ligature(&self, code: u32, stated: Option<&str>) -> Option<&'static str> {
        if !self.is_embedded || !self.dict.contains_key("ToUnicode") {
            return None;
        }
        let is_its_number = |text: &str| {
            ('\u{100}'..='\u{24F}').contains(&text.parse().unwrap_or(' '))
                && text.starts_with(|c| u32::from(c) == code)
        };
        let is_left_out = || {
            !self.dict.contains_key("Encoding")
                && self.mapping.by_loose_map(&self.dict, code).is_none()
        };
        if !stated.is_none_or(is_its_number) && !is_left_out() {
            return None;
        }
        let outline = |code: u32| match self.inner.glyph(self.inner.map_code(code), code) {
            FontGlyph::Outline(glyph) => Some((glyph.outline(), self.inner.code_advance(code).x)),
            FontGlyph::Type3(_) => None,
        };
        ligatures::spelled(&outline(code)?, |letter| {
            outline(self.mapping.code_of(&self.dict, letter)?)
        })
    }

    /// The stroke that stretches a justified line of Arabic, which no map names since nobody typed
    /// it: a flat bar on the baseline.
    fn as_stretch(&self, glyph: &FontGlyph<'a>, code: u32) -> Option<&'static str> {
        /// Where its lower and its upper edge may be, in thousandths of an em.
        const FOOT: std::ops::Range<f64> = -60.0..120.0;
        const TOP: std::ops::Range<f64> = 30.0..260.0;
        let FontGlyph::Outline(glyph) = glyph else { return None };
        let is_unnamed = self.is_embedded
            && self.dict.contains_key("ToUnicode")
            && self.mapping.has_arabic(&self.dict)
            && self.mapping.by_loose_map(&self.dict, code).is_none_or(|text| text == "\0");
        let bounds = is_unnamed.then(|| glyph.outline().control_box())?;
        let is_bar = FOOT.contains(&bounds.y0)
            && TOP.contains(&bounds.y1)
            && bounds.width() >= self.inner.code_advance(code).x.max(1.0);
        is_bar.then_some("\u{640}")
    }

    /// What a glyph shows, where that is not the text that the font states for it.
    fn as_shown(
        &self,
        glyph: &OutlineGlyph,
        outline: &BezPath,
        code: u32,
        stated: String,
    ) -> String {
        let mut characters = stated.chars();
        let Some(first) = characters.next() else { return stated };
        if outline.segments().nth(1).is_none() {
            // A subset may leave out the ink of a letter, and keep its name.
            let is_erased = self.is_embedded && first.is_ascii_alphanumeric() && self.has_ink();
            return if is_erased && glyph.glyph_id().to_u32() != 0 {
                " ".to_owned()
            } else {
                stated
            };
        }
        let named = self.mapping.by_program(glyph).and_then(|text| text.chars().next());
        if let Some(letter) = named.and_then(|named| super::arabic::belied(&stated, named))
            && self.is_embedded
        {
            return letter.into();
        }
        let is_single = characters.next().is_none();
        let shown = match named {
            // Codes below the Greek letters are often only positions in a subset.
            Some(named) if is_single && is_unshaped(named) && is_unshaped(first) => {
                Some(named).filter(|_| self.mapping.has_other_glyph(glyph, first))
            }
            _ if is_single => {
                let by_code =
                    char::from_u32(code).filter(|_| !self.dict.contains_key("DescendantFonts"));
                letterforms::belied(outline, first, named.or(by_code))
            }
            _ => None,
        };
        shown.map_or(stated, String::from)
    }

    /// The character that the program of a Type 3 glyph draws, if that is not the stated one.
    fn as_drawn(&self, program: &[u8], stated: &str) -> Option<String> {
        let outline = Affine::scale(1.0 / self.em) * type3::outline(&self.dict, program)?;
        // Under the even-odd rule, a box within a box is a frame.
        let may_be_hollow =
            memmem::find(program, b"f*").is_some() && outline.subpaths().count() > 1;
        if stated.is_ascii() && !may_be_hollow && solid::is_square(&outline) {
            return Some("█".to_owned());
        }
        letterforms::belied(&outline, stated.parse().ok()?, None).map(String::from)
    }

    /// Whether the program could be loaded, and draws anything.
    fn has_ink(&self) -> bool {
        let draws = |code: u32| shape(&self.inner.glyph(self.inner.map_code(code), code)).is_some();
        (0..=255).any(draws)
    }

    /// A font that is not in the file, and has no map, is shown by the numbers of its glyphs. The
    /// fonts of Windows and macOS begin with ASCII in order.
    fn by_glyph_order(&self, code: u32, length: usize) -> Option<String> {
        /// The number of the space, and of the tilde.
        const ASCII: std::ops::RangeInclusive<u32> = 3..=97;
        let name = self.dict.get::<Name<'_>>("BaseFont")?.as_str().to_ascii_lowercase();
        let is_known = ORDERED_FONTS.iter().any(|known| name.replace(' ', "").starts_with(known));
        (is_known && !self.is_embedded && length == 2 && ASCII.contains(&code))
            .then(|| char::from(b' ' + (code - ASCII.start()) as u8).to_string())
    }

    /// Producers name a sign by its code, with or without the private-use prefix, in place of its
    /// meaning.
    fn as_sign(&self, text: String) -> String {
        let (Some(family), &[character]) = (self.signs, &*text.chars().collect::<Vec<_>>()) else {
            return text;
        };
        let is_code = match character {
            '\u{F020}' => return " ".to_owned(),
            '\u{F021}'..='\u{F0FF}' => true,
            '!'..='~' | '¡'..='ÿ' => !matches!(family, "symbol" | "other"),
            _ => false,
        };
        symbol_character(family, u32::from(character) | 0xF000)
            .filter(|_| is_code)
            .map_or(text, String::from)
    }

    /// Whether the file's own font has this glyph and draws nothing for it, although it does draw
    /// others.
    fn is_subset_blank(&self, glyph: &FontGlyph<'a>) -> bool {
        let is_own = |descriptor: Dict<'_>| descriptor.contains_key("FontFile2");
        matches!(glyph, FontGlyph::Outline(glyph) if glyph.glyph_id().to_u32() != 0)
            && self.dict.get("FontDescriptor").is_some_and(is_own)
            && self.has_ink()
    }

    /// A subset that numbers its glyphs from 1 may map only whole syllables. Its code 50 is no `2`.
    fn is_left_out_of_map(&self, code: u32) -> bool {
        let is_mapped = |code| self.mapping.by_loose_map(&self.dict, code).is_some();
        let is_true_type = name_is(&self.dict, "Subtype", "TrueType");
        is_true_type
            && !self.dict.contains_key("Encoding")
            && !is_mapped(code)
            && (1..4).any(is_mapped)
    }

    /// A TrueType font with no map and no encoding uses ASCII codes, unless it was subset and
    /// renumbered.
    fn by_code(&self, code: u32) -> Option<String> {
        let is_true_type = name_is(&self.dict, "Subtype", "TrueType");
        let has_space = || {
            shape(&self.inner.glyph(self.inner.map_code(32), 32)).is_none()
                && self.inner.code_advance(32).x > 0.0
        };
        let is_ascii =
            is_true_type && self.signs.is_none() && (32..127).contains(&code) && has_space();
        is_ascii.then(|| char::from(code as u8).to_string())
    }
}

/// A Type 3 glyph can paint anything, so only drawing it tells.
fn may_be_solid(glyph: &FontGlyph<'_>, text: Option<&str>) -> bool {
    let FontGlyph::Outline(glyph) = glyph else { return true };
    match text.and_then(|text| text.chars().next()) {
        Some(first) if solid::is_block_character(first) => true,
        Some(first) if first.is_ascii() || first.is_alphanumeric() => false,
        _ => solid::is_block(&glyph.outline()),
    }
}

/// Whether a letter is Greek, Cyrillic or an ideograph, each of which has one glyph of its own.
fn is_unshaped(letter: char) -> bool {
    matches!(letter, '\u{391}'..='\u{3C9}' | '\u{410}'..='\u{44F}' | '\u{4E00}'..='\u{9FFF}')
}

/// A simple font that states neither an encoding nor a map is taken to be ASCII, unless its codes
/// would be mostly signs.
fn is_recoded(font: &Dict<'_>) -> bool {
    if font.contains_key("Encoding") || font.contains_key("ToUnicode") {
        return false;
    }
    let widths = font.get::<Vec<f32>>("Widths").unwrap_or_default();
    let codes = (font.get::<u8>("FirstChar").unwrap_or(0)..127)
        .zip(widths)
        .filter(|&(code, width)| code > 32 && width > 0.0);
    let (all, plain) = codes.fold((0, 0), |(all, plain), (code, _)| {
        (all + 1, plain + usize::from(code.is_ascii_alphanumeric()))
    });
    all >= FEWEST_CODES && 3 * plain < all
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
            words
                .skip_while(|word| !matches!(*word, b"d0" | b"d1"))
                .nth(1)
                .map(|_| xxh3_64(&program))
        }
    }
}

fn type3_em(font: &hayro_font::Font<'_>) -> f64 {
    let widths: Vec<f64> = (0..=255)
        .map(|code| font.code_advance(code).x.abs() / 1000.0)
        .filter(|&w| w > 0.0)
        .collect();
    let mean = widths.iter().sum::<f64>() / widths.len().max(1) as f64;
    if mean == 0.0 || MEAN_ADVANCES.contains(&mean) { 1.0 } else { mean / USUAL_ADVANCE }
}
