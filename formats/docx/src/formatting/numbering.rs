//! List definitions, and the counters that turn them into labels (ECMA-376 Part 1, 17.9).

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::format::{Format, list_place};
use super::numerals::{custom_format, numeral};
use super::styles::Styles;
use super::symbols::bullet;
use crate::xml::{Element, ElementId, Tag, Xml};
use onediff_model::symbol_font;

/// A list has at most this many levels.
const LEVELS: usize = 9;

#[derive(Clone, Debug, Default, PartialEq)]
struct Level {
    start: i64,
    format: String,
    pattern: String,
    is_legal: bool,
    /// It restarts after any level above this one, counted from 1; 0 is never.
    restart: Option<i64>,
    style: String,
    /// Left, right, hanging and first line, in twips.
    indents: [i64; 4],
    /// The font of its label, if that is one of signs.
    symbol_font: Option<&'static str>,
    is_hidden: bool,
}

impl Level {
    fn new(element: Element<'_>) -> Level {
        let text = |name: &str| element.value_of(name).unwrap_or_default().into_owned();
        // A custom format stands in a choice of alternatives, with a standard one as the fallback.
        let formats = || element.subtree().filter(|inner| inner.name() == "w:numFmt");
        let custom = formats().find_map(|format| custom_format(&format.attribute("w:format")?));
        let look = element.child(Tag::RunProperties);
        let font = look.and_then(|look| look.named("w:rFonts")?.attribute("w:ascii"));
        let mut indents = [0; 4];
        let indent =
            element.child(Tag::ParagraphProperties).and_then(|paragraph| paragraph.named("w:ind"));
        for (name, value) in indent.into_iter().flat_map(Element::attributes) {
            let sides =
                [["w:left", "w:start"], ["w:right", "w:end"], ["w:hanging"; 2], ["w:firstLine"; 2]];
            if let Some(side) = sides.iter().position(|names| names.contains(&name)) {
                indents[side] = value.parse::<f64>().unwrap_or_default().round() as i64;
            }
        }
        Level {
            start: text("w:start").parse::<i32>().unwrap_or(0).into(),
            format: custom
                .map(Into::into)
                .or_else(|| formats().last()?.attribute("w:val"))
                .unwrap_or_default()
                .into_owned(),
            pattern: text("w:lvlText"),
            is_legal: element.is_on("w:isLgl"),
            restart: text("w:lvlRestart").parse().ok(),
            style: text("w:pStyle"),
            indents,
            symbol_font: font.and_then(|font| symbol_font(&font.to_lowercase())),
            is_hidden: look.is_some_and(|look| look.is_on("w:vanish")),
        }
    }
}

#[derive(Debug)]
pub(crate) struct List {
    /// Its `w:num` and `w:abstractNum`. Lists with one definition share their counters.
    pub element: ElementId,
    pub definition: ElementId,
    levels: [Option<Arc<Level>>; LEVELS],
    level_elements: [ElementId; LEVELS],
    start_overrides: [Option<i64>; LEVELS],
}

impl List {
    /// Lists of one definition share its levels, through `known_levels`.
    fn new(
        instance: Element<'_>,
        definition: Element<'_>,
        known_levels: &mut FxHashMap<ElementId, Arc<Level>>,
    ) -> List {
        let mut list = List {
            element: instance.id,
            definition: definition.id,
            levels: Default::default(),
            level_elements: [ElementId::NONE; LEVELS],
            start_overrides: [None; LEVELS],
        };
        for element in definition.children().chain(instance.children()) {
            let Some(depth) = element.number("w:ilvl").and_then(depth_of) else { continue };
            let level =
                if element.name() == "w:lvl" { Some(element) } else { element.named("w:lvl") };
            if let Some(level) = level {
                let known =
                    known_levels.entry(level.id).or_insert_with(|| Arc::new(Level::new(level)));
                list.levels[depth] = Some(known.clone());
                list.level_elements[depth] = level.id;
            }
            let start =
                element.value_of("w:startOverride").and_then(|start| start.parse::<i32>().ok());
            list.start_overrides[depth] = start.map(i64::from);
        }
        list
    }

    /// Whether a level gives the same labels, at the same indent, in both lists.
    pub fn counts_like(&self, other: &List, depth: usize) -> bool {
        let look = |level: &Level| Level { style: String::new(), ..level.clone() };
        self.levels[depth].as_deref().map(look) == other.levels[depth].as_deref().map(look)
            && self.start_overrides[depth] == other.start_overrides[depth]
    }

    /// The level that names this paragraph style as its own.
    fn depth_tied_to(&self, style: &str) -> Option<i64> {
        let depth = self.levels.iter().position(|level| {
            level.as_ref().is_some_and(|level| !level.style.is_empty() && level.style == style)
        });
        depth.map(|depth| depth as i64)
    }

    /// The first number of a level.
    fn start(&self, depth: usize) -> i64 {
        let stated = self.levels[depth].as_ref().map(|level| level.start);
        self.start_overrides[depth].or(stated).unwrap_or(1)
    }

    /// Fills a level's pattern, such as `%1.%2`, with the present counts.
    fn label(&self, level: &Level, counts: &[Option<i64>; LEVELS], language: &str) -> String {
        if level.is_hidden {
            return String::new();
        }
        if level.format == "bullet" {
            return level.pattern.trim().chars().map(|c| bullet(level.symbol_font, c)).collect();
        }
        let mut pieces = level.pattern.split('%');
        let mut label = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let Some(digit @ b'1'..=b'9') = piece.bytes().next() else {
                label.extend(["%", piece]);
                continue;
            };
            let depth = usize::from(digit - b'1');
            let format = self.levels[depth].as_ref().map_or("", |level| &level.format);
            let format = if level.is_legal && format != "decimalZero" { "decimal" } else { format };
            let count = counts[depth].unwrap_or(self.start(depth));
            label.extend([&numeral(count, format, language), &piece[1..]]);
        }
        label.trim().to_owned()
    }

    /// Whether its first use sets a counter back.
    pub fn restarts(&self) -> bool {
        self.start_overrides.iter().any(Option::is_some)
    }

    /// Whether it makes no difference which of two lists in one file a paragraph names.
    pub fn is_twin_of(&self, other: &List) -> bool {
        self.definition == other.definition
            && self.levels == other.levels
            && !self.restarts()
            && !other.restarts()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Numbering {
    pub xml: Option<Arc<Xml>>,
    pub lists: FxHashMap<i64, List>,
}

impl Numbering {
    pub fn new(xml: Option<Arc<Xml>>, styles: &Styles) -> Numbering {
        let definitions = by_id(xml.as_deref(), "w:abstractNum", "w:abstractNumId");
        let instances = by_id(xml.as_deref(), "w:num", "w:numId");
        let definition_of = |id: i64| {
            let number = instances.get(&id)?.named("w:abstractNumId")?.number("w:val")?;
            definitions.get(&number).copied()
        };
        let mut lists = FxHashMap::default();
        let mut known_levels = FxHashMap::default();
        for (&id, &instance) in &instances {
            let Some(stated) = definition_of(id) else { continue };
            let definition = linked_list(stated, styles).and_then(definition_of).unwrap_or(stated);
            lists.insert(id, List::new(instance, definition, &mut known_levels));
        }
        Numbering { xml: xml.clone(), lists }
    }

    /// What a level looks like, in a form that compares across files.
    pub fn level_signature(&self, id: i64, depth: i64) -> Option<String> {
        let level = self.lists.get(&id)?.levels[depth_of(depth)?].as_ref()?;
        Some(format!("{depth} {} {}", level.format, level.pattern))
    }

    /// The `w:lvl` of a list at this depth.
    pub fn level_element(&self, id: i64, depth: usize) -> Option<Element<'_>> {
        self.xml.as_ref()?.get(self.lists.get(&id)?.level_elements[depth])
    }

    /// The list and depth of a paragraph, its own or its style's.
    pub fn place(&self, paragraph: &Format) -> Option<(i64, usize)> {
        let id = paragraph.list_id()?;
        let list = self.lists.get(&id)?;
        let depth = paragraph.list.level.or_else(|| list.depth_tied_to(&paragraph.style.id));
        Some((id, depth_of(depth.or(paragraph.style.list.level).unwrap_or(0))?))
    }
}

/// The children of the numbering part that have this name, by the number in their attribute `id`.
fn by_id<'x>(xml: Option<&'x Xml>, name: &str, id: &str) -> FxHashMap<i64, Element<'x>> {
    let children = xml.into_iter().flat_map(|xml| xml.root().children());
    let named = children.filter(|child| child.name() == name);
    named.filter_map(|child| Some((child.number(id)?, child))).collect()
}

/// A definition may have no levels, and name a style whose list has them.
fn linked_list(definition: Element<'_>, styles: &Styles) -> Option<i64> {
    let style = styles.with_id(&definition.value_of("w:numStyleLink")?)?;
    list_place(style.child(Tag::ParagraphProperties)).id
}

fn depth_of(level: i64) -> Option<usize> {
    usize::try_from(level).ok().filter(|&depth| depth < LEVELS)
}

#[derive(Default)]
pub(crate) struct Counters {
    by_definition: FxHashMap<ElementId, [Option<i64>; LEVELS]>,
    /// A start override applies the first time that its level is used.
    started: FxHashSet<(i64, usize)>,
}

impl Counters {
    /// Counts one more item and gives its label, in the language with this tag.
    pub fn next_label(
        &mut self,
        numbering: &Numbering,
        id: i64,
        depth: usize,
        language: &str,
    ) -> Option<String> {
        let list = numbering.lists.get(&id)?;
        let level = list.levels[depth].as_ref()?;
        let counts = self.by_definition.entry(list.definition).or_default();

        if list.start_overrides[depth].is_some() && self.started.insert((id, depth)) {
            counts[depth] = None;
        }
        counts[depth] = Some(counts[depth].map_or(list.start(depth), |count| count + 1));
        for (at, count) in counts.iter_mut().enumerate() {
            let restart = list.levels[at].as_ref().and_then(|level| level.restart);
            if at < depth {
                count.get_or_insert(list.start(at));
            } else if at > depth && restart.is_none_or(|restart| (depth as i64) < restart) {
                *count = None;
            }
        }
        Some(list.label(level, counts, language))
    }
}
