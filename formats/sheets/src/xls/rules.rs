//! Conditional formats: those of Excel 97 ([MS-XLS] 2.4.56 and 2.4.42), and those that Excel 2007
//! adds (2.4.57, 2.4.43 and 2.4.44).

use rustc_hash::FxHashMap;

use super::formulas::{decode, in_hexadecimal};
use super::globals::Globals;
use super::records::{Record, area, byte, counted_text, long, word};
use crate::error::Result;
use crate::look::{MIXED, WHITE};
use crate::numbers;
use crate::place::{Area, Place};
use crate::rules::{self, Condition, Effect, Rule, RuleList};
use crate::workbook::{Allowance, Sheet};

const LIST: u16 = 0x01B0;
const RULE: u16 = 0x01B1;
const NEWER_LIST: u16 = 0x0879;
const NEWER_RULE: u16 = 0x087A;
const EXTENSION: u16 = 0x087B;
pub(super) const RECORDS: [u16; 5] = [LIST, RULE, NEWER_LIST, NEWER_RULE, EXTENSION];
/// The newer records open with so many bytes that say nothing of a rule.
const NEWER_HEADER: usize = 12;
/// A rule's kind, its comparison and the lengths of its two formulas come before its format.
const FORMAT_START: usize = 6;

const CELL_VALUE: u8 = 1;
const FORMULA: u8 = 2;
const COLOUR_SCALE: u8 = 3;
const DATA_BAR: u8 = 4;
const ICONS: u8 = 6;
/// By their numbers, from 1.
const COMPARISONS: [&str; 8] = [
    "between",
    "notBetween",
    "equal",
    "notEqual",
    "greaterThan",
    "lessThan",
    "greaterThanOrEqual",
    "lessThanOrEqual",
];
const STOPS: u8 = 0x02;

#[derive(Default)]
pub(super) struct Reader {
    /// By their ids, the positions of the lists.
    positions: FxHashMap<u16, usize>,
    /// That of the list which the next rule belongs to.
    current: usize,
    /// The cell that the formulas of each list are written for.
    origins: Vec<Place>,
}

impl Reader {
    pub fn add(
        &mut self,
        record: &Record<'_>,
        globals: &Globals,
        sheet: &mut Sheet,
        allowance: &mut Allowance<'_>,
    ) -> Result<()> {
        let is_newer = !matches!(record.kind, LIST | RULE);
        let data = record.data.get(if is_newer { NEWER_HEADER } else { 0 }..).unwrap_or_default();
        match record.kind {
            LIST | NEWER_LIST => {
                let ranges = data.get(14..).unwrap_or_default().chunks_exact(8);
                let areas: Vec<Area> = ranges.map(area).collect();
                self.current = sheet.rules.len();
                self.positions.insert(word(data, 2) >> 1, self.current);
                self.origins.push(Area::corner_of(&areas));
                sheet.rules.push(RuleList { areas, rules: Vec::new() });
            }
            EXTENSION => self.extend(data, sheet),
            _ => {
                let Some(list) = sheet.rules.get_mut(self.current) else { return Ok(()) };
                let read = if is_newer { newer_rule } else { rule };
                let rule = read(data, self.origins[self.current], globals);
                allowance.write(rule.length())?;
                list.rules.push(rule);
            }
        }
        Ok(())
    }

    /// It either announces a newer rule for an older list, or says more of an older rule.
    fn extend(&mut self, data: &[u8], sheet: &mut Sheet) {
        let Some(&position) = self.positions.get(&word(data, 4)) else { return };
        self.current = position;
        if long(data, 0) == 0
            && let Some(rule) = sheet.rules[position].rules.get_mut(usize::from(word(data, 6)))
        {
            rule.priority = word(data, 10).into();
            rule.stops = byte(data, 12) & STOPS != 0;
        }
    }
}

/// In Excel 97, the first rule that holds is the only one.
fn rule(data: &[u8], origin: Place, globals: &Globals) -> Rule {
    let effect = effect(data.get(FORMAT_START..).unwrap_or_default(), globals);
    let formulas = data.len().saturating_sub(formulas_length(data));
    Rule { condition: condition(data, formulas, origin, globals), effect, priority: 0, stops: true }
}

fn newer_rule(data: &[u8], origin: Place, globals: &Globals) -> Rule {
    /// From the rule's flags to the settings of a scale, a bar or icons.
    const GRAPHIC_START: usize = 22;
    let format_length = (long(data, FORMAT_START) as usize).min(data.len());
    let format = data.get(FORMAT_START + 4..).unwrap_or_default();
    // An empty format still takes two bytes.
    let formulas = FORMAT_START + 4 + format_length.max(2);
    let third_formula = formulas + formulas_length(data);
    let flags = third_formula + 2 + usize::from(word(data, third_formula));
    let priority = word(data, flags + 1).into();
    let graphic = flags + GRAPHIC_START;
    match byte(data, 0) {
        COLOUR_SCALE => Rule::graphic(true, true, priority),
        DATA_BAR if byte(data, graphic + 3) & 0x02 != 0 => Rule::graphic(true, true, priority),
        // Programs disagree on the flag by which a bar shows its number.
        DATA_BAR => Rule {
            condition: Condition::Unknown("data bar".to_owned()),
            ..Rule::graphic(true, false, priority)
        },
        ICONS => Rule::graphic(false, byte(data, graphic + 5) & 0x01 == 0, priority),
        _ => Rule {
            condition: condition(data, formulas, origin, globals),
            effect: if format_length == 0 { Effect::default() } else { effect(format, globals) },
            priority,
            stops: byte(data, flags) & STOPS != 0,
        },
    }
}

fn formulas_length(rule: &[u8]) -> usize {
    usize::from(word(rule, 2)) + usize::from(word(rule, 4))
}

/// The rule's formulas are at `start`.
fn condition(rule: &[u8], start: usize, origin: Place, globals: &Globals) -> Condition {
    let tokens = rule.get(start..start + formulas_length(rule)).unwrap_or_default();
    let (first, second) = tokens.split_at(usize::from(word(rule, 2)).min(tokens.len()));
    let formulas = [first, second].into_iter().filter(|tokens| !tokens.is_empty());
    let formulas: Option<Vec<String>> = formulas.map(|own| decode(own, origin, globals)).collect();
    let known = match (byte(rule, 0), formulas.as_deref()) {
        (FORMULA, Some([formula])) => Some(Condition::Formula(formula.clone(), origin)),
        (CELL_VALUE, Some(operands)) => COMPARISONS
            .get(usize::from(byte(rule, 1)).wrapping_sub(1))
            .and_then(|name| rules::test(name, operands, origin)),
        _ => None,
    };
    known.unwrap_or_else(|| {
        Condition::Unknown(format!("{} {}", word(rule, 0), in_hexadecimal(tokens)))
    })
}

/// A format has only the blocks that its flags name ([MS-XLS] 2.5.95).
fn effect(format: &[u8], globals: &Globals) -> Effect {
    const FONT_LENGTH: usize = 118;
    const ALIGNMENT_LENGTH: usize = 8;
    const BORDER_LENGTH: usize = 8;
    let has = |bit: u32| long(format, 0) >> bit & 1 != 0;
    let [has_number, has_font, has_alignment, has_border, has_fill] = [25, 26, 27, 28, 29].map(has);
    let mut effect = Effect::default();
    let mut at = 6;
    if has_number && word(format, 4) & 1 != 0 {
        effect.code = Some(counted_text(format, at + 4, word(format, at + 2).into()).0);
        at += usize::from(word(format, at));
    } else if has_number {
        let id = u16::from(byte(format, at + 1));
        let code = globals.codes.get(&id).map_or(numbers::built_in(id.into()), String::as_str);
        effect.code = Some(code.to_owned());
        at += 2;
    }
    if has_font {
        const STRUCK: u32 = 0x80;
        let says_strike = long(format, at + 88) & STRUCK == 0;
        effect.is_struck = says_strike.then_some(long(format, at + 68) & STRUCK != 0);
        effect.ink = globals.palette.get(long(format, at + 80) as usize).copied();
        at += FONT_LENGTH;
    }
    at += usize::from(has_alignment) * ALIGNMENT_LENGTH + usize::from(has_border) * BORDER_LENGTH;
    if has_fill {
        // These flags are set for what the rule leaves as it is. A solid fill has the second
        // colour.
        let [keeps_pattern, keeps_colour] = [16, 18].map(has);
        let colour = globals.palette.get(usize::from(word(format, at + 2) >> 7 & 0x7F)).copied();
        effect.fill = match word(format, at) >> 10 {
            0 if !keeps_pattern => Some(WHITE),
            2.. if !keeps_pattern => Some(MIXED),
            _ => colour.filter(|_| !keeps_colour),
        };
    }
    effect
}
