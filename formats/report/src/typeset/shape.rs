//! Breaks runs of text into lines of glyphs.

use std::sync::Arc;

use krilla::text::GlyphId;
use parley::{
    Alignment, AlignmentOptions, FontContext, FontFeatures, FontStyle, FontWeight, IndentOptions,
    Language, Layout, LayoutContext, OverflowWrap, PositionedLayoutItem, StyleProperty,
};

use onediff_model::Height;

use super::fonts::{self, Face};
use super::lines::{Glyph, Lines, Setting, Word};
use super::unshaped;
use crate::sheet::{Mark, Run};
/// The size of raised and lowered text, as a share of the size around it.
const RAISED_SIZE: f32 = 0.7;

pub(super) struct Shaper {
    /// Latin text in the sans face needs neither.
    embedded: Option<FontContext>,
    with_system: Option<FontContext>,
    context: LayoutContext<usize>,
    /// Han characters take their form from it.
    locale: Option<Language>,
}

/// From the CJK radicals to the last Hangul syllable, and the full-width forms.
fn is_east_asian(character: char) -> bool {
    matches!(character, '\u{2E80}'..='\u{D7A3}' | '\u{FF00}'..='\u{FFEF}')
}

/// Such a character means something else in each font, so no other font can stand in.
fn is_private_use(character: &char) -> bool {
    matches!(character, '\u{E000}'..='\u{F8FF}' | '\u{F0000}'..)
}

impl Drop for Shaper {
    fn drop(&mut self) {
        self.with_system.take().into_iter().for_each(fonts::give_back);
    }
}

impl Shaper {
    pub fn new(locale: &str) -> Self {
        let locale = Language::parse(locale).ok();
        Shaper { embedded: None, with_system: None, context: LayoutContext::new(), locale }
    }

    pub fn shape(&mut self, runs: &[Run], setting: Setting) -> Lines {
        let text: Arc<str> = runs.iter().map(|run| run.text.as_str()).collect::<String>().into();
        if text.is_empty() {
            return Lines::default();
        }

        if setting.face == Face::Sans
            && let Some(lines) = unshaped::set(runs, &text, setting)
        {
            return lines;
        }
        // The embedded fonts have no East Asian letters.
        if !text.contains(is_east_asian) {
            let lines = collect(&self.lay_out(runs, &text, setting, false), runs, &text);
            if lines.missing.iter().all(is_private_use) {
                return lines;
            }
        }
        collect(&self.lay_out(runs, &text, setting, true), runs, &text)
    }

    /// The brush of each glyph is the position of its run.
    fn lay_out(
        &mut self,
        runs: &[Run],
        text: &str,
        setting: Setting,
        with_system: bool,
    ) -> Layout<usize> {
        let (fonts, han) = if with_system {
            let fonts = self.with_system.get_or_insert_with(fonts::with_system);
            let han =
                fonts::han_family(fonts, self.locale).filter(|_| text.contains(is_east_asian));
            (fonts, han)
        } else {
            (self.embedded.get_or_insert_with(fonts::embedded), None)
        };
        let mut builder = self.context.ranged_builder(fonts, text, 1.0, false);
        builder.push_default(StyleProperty::FontFamily(setting.face.family(han.as_deref())));
        builder.push_default(StyleProperty::FontSize(setting.size));
        builder.push_default(StyleProperty::OverflowWrap(OverflowWrap::Anywhere));

        // A ligature would be searched for, and copied, as one character.
        builder.push_default(StyleProperty::FontFeatures(FontFeatures::Source(
            if text.contains('f') { "\"liga\" 0" } else { "" }.into(),
        )));
        let mut start = 0;
        for (index, Run { text, look, .. }) in runs.iter().enumerate() {
            let range = start..start + text.len();
            start = range.end;
            builder.push(StyleProperty::Brush(index), range.clone());
            if look.bold || setting.is_bold {
                builder.push(StyleProperty::FontWeight(FontWeight::BOLD), range.clone());
            }
            if look.italic {
                builder.push(StyleProperty::FontStyle(FontStyle::Italic), range.clone());
            }
            if look.height != Height::Level {
                builder.push(StyleProperty::FontSize(RAISED_SIZE * setting.size), range.clone());
            }
            if matches!(look.mark, Mark::MoveNote | Mark::Credit) {
                builder.push(
                    StyleProperty::FontFamily(Face::Sans.family(han.as_deref())),
                    range.clone(),
                );
                builder.push(StyleProperty::FontSize(0.8 * setting.size), range);
            }
        }
        let mut layout = builder.build(text);
        layout.set_text_indent(setting.first_indent, IndentOptions::default());
        layout.set_alignment(
            if setting.is_centred { Alignment::Center } else { Alignment::Start },
            AlignmentOptions::default(),
        );
        layout.break_all_lines(Some(setting.width.max(setting.size)));
        layout
    }
}

fn collect(layout: &Layout<usize>, runs: &[Run], text: &Arc<str>) -> Lines {
    let mut shaped =
        Lines { width: layout.width(), is_right_to_left: layout.is_rtl(), ..Lines::default() };
    for line in layout.lines() {
        let first = line.items().find_map(|item| match item {
            PositionedLayoutItem::GlyphRun(run) => Some(run.offset()),
            _ => None,
        });
        let (mut x, mut words) = (first.unwrap_or_default(), Vec::<Word>::new());
        for run in line.runs() {
            let (size, mut brush, mut continued) = (run.font_size(), None, None);
            for cluster in run.visual_clusters().filter(|cluster| !cluster.is_hard_line_break()) {
                let mut range = cluster.text_range();
                if cluster.is_ligature_continuation() {
                    // From right to left, a ligature's later letters come before its glyph.
                    match words
                        .last_mut()
                        .and_then(|word| word.glyphs.last_mut())
                        .filter(|_| !run.is_rtl())
                    {
                        Some(glyph) => glyph.bytes[1] = range.end as u32,
                        None => continued = continued.or(Some(range.end)),
                    }
                    continue;
                }
                range.end = continued.take().unwrap_or(range.end);
                let index = cluster.style().brush;
                if brush.replace(index) != Some(index) {
                    let (look, font, text) = (runs[index].look, run.font().clone(), text.clone());
                    words.push(Word { x, width: 0.0, size, look, font, glyphs: Vec::new(), text });
                }
                let Some(word) = words.last_mut() else { continue };
                for glyph in cluster.glyphs() {
                    shaped
                        .missing
                        .extend(text[range.clone()].chars().next().filter(|_| glyph.id == 0));
                    let [advance, dx, dy] =
                        [glyph.advance, glyph.x, -glyph.y].map(|length| length / size);
                    let bytes = [range.start as u32, range.end as u32];
                    word.glyphs.push(Glyph {
                        id: GlyphId::new(glyph.id),
                        advance,
                        offset: [dx, dy],
                        bytes,
                    });
                    (x, word.width) = (x + glyph.advance, word.width + glyph.advance);
                }
            }
        }
        words.iter_mut().for_each(|word: &mut Word| word.glyphs.shrink_to_fit());
        words.shrink_to_fit();
        shaped.lines.push(words);
    }
    shaped
}
