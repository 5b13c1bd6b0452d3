//! What a chart or a SmartArt diagram says, as against how it looks.

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::package::{Package, Relationships, key};
use crate::shown::without_metadata;
use crate::xml::Element;

/// What stands between two labels or values when they are quoted.
const SEPARATOR: &str = "; ";

/// About a page. A chart of thousands of values is compared in full, and quoted this far.
const MOST_QUOTED_BYTES: usize = 4000;

/// The settings of a chart that decide what its values seem to be.
const TELLING_SETTINGS: [&str; 6] = ["min", "max", "logBase", "builtInUnit", "custUnit", "barDir"];

/// A digest of what the part `name` says, and its words; none if it belongs to no chart or diagram.
/// `relationships` are those of the part that holds the drawing.
pub(super) fn summary(
    package: &Package,
    name: &str,
    root: Element<'_>,
    relationships: &Relationships,
) -> Option<(u128, String)> {
    let mut digest = Xxh3::new();
    let words = match root.local_name() {
        "chartSpace" => {
            digest_plot(root, &mut digest);
            let own = package.relationships(name).ok();
            let overlay = own.and_then(|own| own.part_of_kind("chartUserShapes"));
            [words_of(root), words_of_part(package, overlay)].concat()
        }
        "dataModel" => {
            digest_hierarchy(root, &mut digest);
            // Word shows a stored drawing of the diagram until it is edited.
            let link = root.subtree().find(|element| element.local_name() == "dataModelExt");
            let drawing =
                link.and_then(|link| relationships.part_with_id(&link.attribute("relId")?));
            let mut words = words_of(root);
            let mut drawn = words_of_part(package, drawing);
            let known: FxHashSet<&String> = words.iter().collect();
            drawn.retain(|line| !known.contains(line));
            words.append(&mut drawn);
            words
        }
        "layoutDef" | "styleDef" | "colorsDef" => Vec::new(),
        _ => return None,
    };
    digest_pictures(package, name, root, &mut digest);
    let mut words = words.join(SEPARATOR);
    digest.update(words.as_bytes());
    if words.len() > MOST_QUOTED_BYTES {
        words.truncate(words.floor_char_boundary(MOST_QUOTED_BYTES));
        words.push('…');
    }
    Some((digest.digest128(), words))
}

/// Adds the pictures that fill its shapes.
fn digest_pictures(package: &Package, name: &str, root: Element<'_>, digest: &mut Xxh3) {
    let relationships = package.relationships(name).unwrap_or_default();
    let mut known = FxHashMap::default();
    for picture in root.subtree().filter(|element| element.name() == "a:blip") {
        let Some(part) =
            picture.attribute("r:embed").and_then(|id| relationships.part_with_id(&id))
        else {
            continue;
        };
        let own = known.entry(key(&part)).or_insert_with(|| {
            let bytes = package.bytes(&part).ok().flatten().unwrap_or_default();
            xxh3_64(&without_metadata(&bytes).unwrap_or(bytes))
        });
        digest.update(&own.to_le_bytes());
    }
}

fn words_of_part(package: &Package, name: Option<String>) -> Vec<String> {
    let xml = name.and_then(|name| package.xml(&name).ok()?);
    xml.map(|xml| words_of(xml.root())).unwrap_or_default()
}

/// Each paragraph, label and value.
fn words_of(root: Element<'_>) -> Vec<String> {
    let mut lines = Vec::new();
    for element in root.outline(|element| element.name() == "a:p") {
        let line = match element.local_name() {
            "p" => {
                let texts = element.subtree().filter(|inner| inner.name() == "a:t");
                texts.map(Element::text).collect()
            }
            // Programs write 4.4 with different numbers of digits.
            "v" | "pt" if element.is_leaf() => {
                let text = element.text();
                let number = text.parse::<f64>().ok().filter(|_| text.contains('.'));
                number.map_or(text.into_owned(), |number| number.to_string())
            }
            _ => continue,
        };
        if !line.trim().is_empty() {
            lines.push(line.trim().to_owned());
        }
    }
    lines
}

/// Adds the kinds of plot, the place of each value, and the scales.
fn digest_plot(chart: Element<'_>, digest: &mut Xxh3) {
    for element in chart.subtree() {
        let name = element.local_name();
        let value = match name {
            "pt" => element.attribute("idx"),
            "series" => element.attribute("layoutId"),
            "orientation" => element.attribute("val").filter(|order| order != "minMax"),
            _ if name.ends_with("Chart") => Some("".into()),
            _ if TELLING_SETTINGS.contains(&name) => element.attribute("val"),
            _ => None,
        };
        if let Some(value) = value {
            digest.update(name.as_bytes());
            digest.update(value.as_bytes());
        }
    }
}

/// Adds which point of a diagram stands under which, by their positions.
fn digest_hierarchy(data: Element<'_>, digest: &mut Xxh3) {
    let is_typed = |element: Element<'_>, types: &[&str]| {
        element.attribute("type").is_none_or(|kind| types.contains(&&*kind))
    };
    let points = data
        .subtree()
        .filter(|&point| point.local_name() == "pt" && is_typed(point, &["doc", "node", "asst"]));
    let positions: FxHashMap<_, u64> =
        points.filter_map(|point| point.attribute("modelId")).zip(0..).collect();
    let links =
        data.subtree().filter(|&link| link.local_name() == "cxn" && is_typed(link, &["parOf"]));
    let mut ends: Vec<_> = links
        .map(|link| {
            let end = |name: &str| positions.get(&link.attribute(name)?).copied();
            [end("srcId"), link.number("srcOrd").map(i64::unsigned_abs), end("destId")]
        })
        .collect();
    ends.sort_unstable();
    for number in ends.into_iter().flatten() {
        digest.update(&number.unwrap_or(u64::MAX).to_le_bytes());
    }
}
