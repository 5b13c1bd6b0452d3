//! Changes one element, attribute or part of a generated Word file at a time. Each must be
//! reported, unless it is on the list of what no reader sees.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Read};
use std::ops::Range;

use onediff::{Options, Preset, compare_bytes};

use crate::word::{
    Docx, block, bookmark, bound, control, equation, field, group, in_list, lists, paragraph, run,
    style, styled, text_box, zip,
};

const SEEDS: Range<u64> = 0..4;
const MUTATIONS_PER_SEED: usize = 150;

/// What no reader sees. `a` is the element and all in it, and `a@b` an attribute. `a+` is what is
/// added to the element, and `a-` the element itself when it goes.
const UNSEEN: &[&str] = &[
    // Names, ids and the settings of editors.
    "w:bookmarkStart",
    "w:bookmarkEnd",
    "w:sdtPr",
    "w:settings",
    "w:lang",
    "wp:docPr",
    "w:name",
    "w:t@xml:space",
    "w:instrText@xml:space",
    "a:graphicData@uri",
    // The copy for programs that do not understand the choice.
    "mc:Fallback",
    "mc:AlternateContent+",
    // The first level is meant without it.
    "w:ilvl-",
    // Data that no control shows.
    "floor",
    "deal+",
    // Definitions count through the text that uses them.
    "w:styles+",
    "w:style+",
    "w:style@w:type",
    "w:numbering+",
    "w:abstractNum+",
    "w:num+",
    "w:lvl+",
    "w:footnotes+",
    "w:numPr+",
];

type Parts = BTreeMap<String, Vec<u8>>;

fn generated(random: &mut fastrand::Rng) -> Parts {
    let mut file = Docx::default()
        .with("numbering", &lists(&[(1, "upperRoman", "%1.")]))
        .with(
            "styles",
            &style("Term", "Term", r#"<w:pPr><w:keepNext/></w:pPr><w:rPr><w:i/></w:rPr>"#),
        )
        .with("settings", r#"<w:zoom w:percent="100"/>"#)
        .with(
            "footnotes",
            &format!(r#"<w:footnote w:id="1">{}</w:footnote>"#, paragraph("Net of tax.")),
        )
        .with_store("<deal><fee>$100</fee><floor>$50</floor></deal>");
    let header = file.part("header", &paragraph("Lease of the mill"));
    let chart = r#"<c:chartSpace xmlns:c="c"><c:barChart><c:pt idx="0"><c:v>12</c:v></c:pt></c:barChart></c:chartSpace>"#;
    let chart = file.other_part("chart", "chart.xml", chart);
    file.other_part("novel", "novel.xml", r#"<terms kind="late"><rate>5</rate></terms>"#);
    let mut contents = vec![
        styled(
            r#"<w:b/><w:color w:val="C00000"/><w:kern w:val="16"/><w:lang w:val="en-GB"/>"#,
            "Rent",
        ),
        file.link("https://example.org/terms", &run("the terms")),
        file.picture([10, 120, 30]),
        bookmark(1, "rent", &run("is due")),
        bound("/deal/fee", "$100"),
        control(&run("the Keeper")),
        equation("x"),
        field("DATE", &run("1 March 2027")),
        text_box(&paragraph("Sign here")),
        r#"<w:r><w:footnoteReference w:id="1"/></w:r>"#.to_owned(),
        r#"<w:r><w:sym w:font="Wingdings" w:char="F0FE"/><w:novel w:val="1"/></w:r>"#.to_owned(),
        format!(r#"<w:r><w:drawing><c:chart xmlns:c="c" r:id="{chart}"/></w:drawing></w:r>"#),
    ];
    random.shuffle(&mut contents);
    let formats = [
        in_list(1),
        r#"<w:pStyle w:val="Term"/>"#.to_owned(),
        r#"<w:jc w:val="center"/><w:ind w:left="720"/>"#.to_owned(),
    ];
    let mut body = String::new();
    for (number, content) in contents.iter().enumerate() {
        let words = run(&format!("Clause {number} says "));
        body += &block(&formats[number % formats.len()], &(words + content));
    }
    let cell = |text: &str| {
        group("tc", &(group("tcPr", r#"<w:tcW w:w="2000" w:type="dxa"/>"#) + &paragraph(text)))
    };
    let row = group("tr", &(group("trPr", "<w:cantSplit/>") + &cell("Fee") + &cell("Term")));
    body += &group("tbl", &(group("tblGrid", &r#"<w:gridCol w:w="2000"/>"#.repeat(2)) + &row));
    body += &paragraph("Signed");
    body += &format!(
        r#"<w:sectPr><w:headerReference r:id="{header}"/><w:pgSz w:w="11906" w:h="16838"/></w:sectPr>"#
    );

    let mut archive = zip::ZipArchive::new(Cursor::new(file.body(&body))).unwrap();
    let mut parts = Parts::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).unwrap();
        let name = entry.name().unwrap().into_owned();
        entry.read_to_end(parts.entry(name).or_default()).unwrap();
    }
    parts
}

/// An element of a part, by its bytes.
struct Element<'x> {
    /// The names of its ancestors, and then its own.
    path: Vec<&'x str>,
    start_tag: Range<usize>,
    content_end: usize,
    end: usize,
}

/// The generated markup has no comments, and no `>` in its values.
fn elements(xml: &str) -> Vec<Element<'_>> {
    let mut all: Vec<Element<'_>> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    for (start, _) in xml.match_indices('<') {
        let end = start + xml[start..].find('>').unwrap() + 1;
        if xml[start..].starts_with("</") {
            let element = &mut all[open.pop().unwrap()];
            element.content_end = start;
            element.end = end;
            continue;
        }
        let mut path = open.last().map(|&parent| all[parent].path.clone()).unwrap_or_default();
        path.extend(xml[start + 1..].split([' ', '/', '>']).next());
        if !xml[..end].ends_with("/>") {
            open.push(all.len());
        }
        all.push(Element { path, start_tag: start..end, content_end: end, end });
    }
    all
}

/// The bytes to replace, what replaces them, and the sign for that in [`UNSEEN`].
fn mutation(
    xml: &str,
    element: &Element<'_>,
    random: &mut fastrand::Rng,
) -> Option<(Range<usize>, String, String)> {
    let content = element.start_tag.end..element.content_end;
    let is_text = !content.is_empty() && !xml[content.clone()].contains('<');
    match random.u8(0..3) {
        0 => {
            let tag = &xml[element.start_tag.clone()];
            let (at, _) = random.choice(tag.match_indices("=\"").collect::<Vec<_>>())?;
            let name = tag[..at].rsplit(' ').next().filter(|name| !name.starts_with("xmlns"))?;
            let value = element.start_tag.start + at + 2;
            Some((value..value, "7".to_owned(), format!("@{name}")))
        }
        1 if element.path.len() > 1 => {
            Some((element.start_tag.start..element.end, String::new(), "-".to_owned()))
        }
        _ if is_text => Some((content.end..content.end, "7".to_owned(), String::new())),
        _ if !content.is_empty() => Some((
            content.end..content.end,
            r#"<zz:new xmlns:zz="urn:new" val="1"/>"#.to_owned(),
            "+".to_owned(),
        )),
        _ => None,
    }
}

/// A file that can no longer be read is refused, which is no silent miss.
fn is_reported(old: &[u8], new: &Parts) -> bool {
    let options = Options::default().preset(Preset::Strict);
    !compare_bytes(old, &zip(new), &options)
        .is_ok_and(|redline| redline.changes().is_empty() && redline.verification().complete)
}

#[test]
fn every_mutation_of_the_markup_is_reported_or_is_unseen() {
    let mut missed = BTreeSet::new();
    for seed in SEEDS {
        let mut random = fastrand::Rng::with_seed(seed);
        let parts = generated(&mut random);
        let old = zip(&parts);
        let texts =
            parts.iter().filter(|(name, _)| name.ends_with(".xml") && !name.contains(['[', 'P']));
        let places: Vec<_> = texts
            .map(|(name, bytes)| (name, str::from_utf8(bytes).unwrap()))
            .flat_map(|(name, xml)| {
                elements(xml).into_iter().map(move |element| (name, xml, element))
            })
            .collect();
        for _ in 0..MUTATIONS_PER_SEED {
            let (name, xml, element) = random.choice(&places).unwrap();
            let Some((bytes, replacement, sign)) = mutation(xml, element, &mut random) else {
                continue;
            };
            let what = format!("{}{sign}", element.path.last().unwrap());
            // A bound control shows its store, whatever its own text is.
            let is_overruled = element.path.contains(&"w:sdtContent")
                && xml[element.start_tag.start..element.end].contains("$100");
            if is_overruled
                || element.path.iter().chain([&what.as_str()]).any(|name| UNSEEN.contains(name))
            {
                continue;
            }
            let mut mutated = parts.clone();
            mutated.insert(
                name.to_string(),
                [&xml[..bytes.start], &replacement, &xml[bytes.end..]].concat().into(),
            );
            if !is_reported(&old, &mutated) {
                missed.insert(what);
            }
        }
    }
    assert!(missed.is_empty(), "{missed:?}");
}

#[test]
fn the_loss_of_any_part_but_the_settings_and_a_store_is_reported() {
    let parts = generated(&mut fastrand::Rng::with_seed(0));
    let old = zip(&parts);
    for name in parts.keys() {
        let mut rest = parts.clone();
        rest.remove(name);
        // A control keeps its text when its store is gone.
        let is_unseen =
            ["customXml/", "word/settings", "["].iter().any(|start| name.starts_with(start));
        assert_eq!(is_reported(&old, &rest), !is_unseen, "{name}");
    }
}
