//! List definitions, and the counters that turn them into labels (ECMA-376 Part 1, 17.9).

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::numerals::numeral;
use super::styles::{Format, Styles, list_place};
use crate::xml::{Element, Tag, Xml};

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
    indents: [i64; 4],
}

impl Level {
    fn new(element: Element<'_>) -> Level {
        let text = |name: &str| element.value_of(name).unwrap_or_default().into_owned();
        // A custom format stands in a choice of alternatives, with a standard one as the fallback.
        let format = element.subtree().filter(|found| found.name() == "w:numFmt").last();
        let mut indents = [0; 4];
        let indent = element.child(Tag::ParagraphProperties).and_then(|own| own.named("w:ind"));
        for (name, value) in indent.into_iter().flat_map(Element::attributes) {
            let sides =
                [["w:left", "w:start"], ["w:right", "w:end"], ["w:hanging"; 2], ["w:firstLine"; 2]];
            if let Some(side) = sides.iter().position(|names| names.contains(&name)) {
                indents[side] = value.parse::<f64>().unwrap_or_default().round() as i64;
            }
        }
        Level {
            start: text("w:start").parse::<i32>().unwrap_or(0).into(),
            format: format
                .and_then(|format| format.attribute("w:val"))
                .unwrap_or_default()
                .into_owned(),
            pattern: text("w:lvlText"),
            is_legal: element.is_on("w:isLgl"),
            restart: text("w:lvlRestart").parse().ok(),
            style: text("w:pStyle"),
            indents,
        }
    }
}

#[derive(Debug)]
pub(crate) struct List {
    /// Its `w:num` and `w:abstractNum`. Lists with one definition share their counters.
    pub element: u32,
    pub definition: u32,
    levels: [Option<Arc<Level>>; LEVELS],
    start_overrides: [Option<i64>; LEVELS],
}

impl List {
    /// Whether a level gives the same labels, at the same indent, in both lists.
    pub fn counts_like(&self, other: &List, depth: usize) -> bool {
        let look = |level: &Level| Level { style: String::new(), ..level.clone() };
        self.levels[depth].as_deref().map(look) == other.levels[depth].as_deref().map(look)
            && self.start_overrides[depth] == other.start_overrides[depth]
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
        let keyed = |name: &str, key: &str| -> FxHashMap<i64, Element<'_>> {
            let children = xml
                .iter()
                .flat_map(|xml| xml.root().children())
                .filter(|child| child.name() == name);
            children.filter_map(|child| Some((child.number(key)?, child))).collect()
        };
        let (definitions, instances) =
            (keyed("w:abstractNum", "w:abstractNumId"), keyed("w:num", "w:numId"));
        let defined = |id: i64| {
            definitions.get(&instances.get(&id)?.named("w:abstractNumId")?.number("w:val")?)
        };
        let linked = |definition: Element<'_>| {
            let style = styles.with_id(&definition.value_of("w:numStyleLink")?)?;
            defined(list_place(style.child(Tag::ParagraphProperties)).0?)
        };
        let (mut lists, mut read) = (FxHashMap::default(), FxHashMap::<u32, Arc<Level>>::default());
        for (&id, &instance) in &instances {
            let Some(&definition) = defined(id).map(|own| linked(*own).unwrap_or(own)) else {
                continue;
            };
            let (levels, start_overrides) = Default::default();
            let mut list = List {
                element: instance.index,
                definition: definition.index,
                levels,
                start_overrides,
            };
            for element in definition.children().chain(instance.children()) {
                let Some(depth) = element.number("w:ilvl").and_then(depth_of) else { continue };
                if let Some(level) =
                    Some(element).filter(|own| own.name() == "w:lvl").or(element.named("w:lvl"))
                {
                    list.levels[depth] = Some(
                        read.entry(level.index)
                            .or_insert_with(|| Arc::new(Level::new(level)))
                            .clone(),
                    );
                }
                let start =
                    element.value_of("w:startOverride").and_then(|start| start.parse::<i32>().ok());
                list.start_overrides[depth] = start.map(i64::from);
            }
            lists.insert(id, list);
        }
        Numbering { xml: xml.clone(), lists }
    }

    /// What a level looks like, in a form that compares across files.
    pub fn level_signature(&self, id: i64, depth: i64) -> Option<String> {
        let level = self.lists.get(&id)?.levels[depth_of(depth)?].as_ref()?;
        Some(format!("{depth} {} {}", level.format, level.pattern))
    }

    /// The list and depth of a paragraph, its own or its style's.
    pub fn place(&self, paragraph: &Format) -> Option<(i64, usize)> {
        let id = paragraph.list.0.or(paragraph.style.list.0)?;
        let list = self.lists.get(&id)?;
        let is_tied = |level: &Option<Arc<Level>>| {
            level
                .as_ref()
                .is_some_and(|level| !level.style.is_empty() && level.style == paragraph.style.id)
        };
        let tied = || list.levels.iter().position(is_tied).map(|depth| depth as i64);
        Some((
            id,
            depth_of(paragraph.list.1.or_else(tied).or(paragraph.style.list.1).unwrap_or(0))?,
        ))
    }
}

fn depth_of(level: i64) -> Option<usize> {
    usize::try_from(level).ok().filter(|&depth| depth < LEVELS)
}

#[derive(Default)]
pub(super) struct Counters {
    by_definition: FxHashMap<u32, [Option<i64>; LEVELS]>,
    /// A start override applies the first time that its level is used.
    started: FxHashSet<(i64, usize)>,
}

impl Counters {
    /// Counts one more item and gives its label.
    pub fn next_label(&mut self, numbering: &Numbering, id: i64, depth: usize) -> Option<String> {
        let list = numbering.lists.get(&id)?;
        let level = list.levels[depth].as_ref()?;
        let counts = self.by_definition.entry(list.definition).or_default();
        let start = |at: usize| {
            list.start_overrides[at].or(list.levels[at].as_ref().map(|l| l.start)).unwrap_or(1)
        };
        if list.start_overrides[depth].is_some() && self.started.insert((id, depth)) {
            counts[depth] = None;
        }
        counts[depth] = Some(counts[depth].map_or(start(depth), |count| count + 1));
        for (at, count) in counts.iter_mut().enumerate() {
            let restart = list.levels[at].as_ref().and_then(|level| level.restart);
            if at < depth {
                count.get_or_insert(start(at));
            } else if at > depth && restart.is_none_or(|restart| (depth as i64) < restart) {
                *count = None;
            }
        }
        if level.format == "bullet" {
            return Some(level.pattern.trim().chars().map(bullet).collect());
        }
        let mut pieces = level.pattern.split('%');
        let mut label = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let Some(at @ b'1'..=b'9') = piece.bytes().next() else {
                label.extend(["%", piece]);
                continue;
            };
            let at = usize::from(at - b'1');
            let format = list.levels[at].as_ref().map_or("", |level| &level.format);
            let format = if level.is_legal && format != "decimalZero" { "decimal" } else { format };
            label.extend([&numeral(counts[at].unwrap_or(start(at)), format), &piece[1..]]);
        }
        Some(label.trim().to_owned())
    }
}

/// Bullets in symbol fonts have private code points, which mean nothing without the font.
fn bullet(c: char) -> char {
    match c {
        '\u{F0A7}' | '\u{F06E}' => '▪',
        '\u{F0D8}' => '➢',
        '\u{F0FC}' => '✓',
        '\u{F02D}' => '-',
        '\u{F000}'..='\u{F0FF}' => '•',
        _ => c,
    }
}
