//! Reads any tool's tracked changes, ours included. It shares no code with onediff's own Word
//! reader.
//!
//! A change is a run of revisions in one paragraph with only white space between them. The two
//! halves of a move are one change, paired by the name on their ranges. Formatting revisions are
//! not changes.

use std::io::{Cursor, Read};
use std::ops::Range;

use anyhow::{Context, Result};
use onediff_goldsets::GoldPair;
use onediff_model::{Pair, Side};
use roxmltree::Node;

use crate::places::Places;
use crate::prediction::{Prediction, Shown};

#[derive(Default)]
struct Revision {
    /// The name of its move, if it is one.
    moved: Option<String>,
    bytes: Pair<Option<Range<usize>>>,
}

/// The body with every revision rejected, and with every one accepted.
#[derive(Default)]
pub struct Views {
    text: Pair<String>,
    revisions: Vec<Revision>,
    /// The position of the revision that the next one would continue.
    open: Option<usize>,
    /// The name of the last range of moved text on each side.
    ranges: Pair<String>,
}

fn name<'a>(node: &Node<'a, '_>) -> &'a str {
    node.tag_name().name()
}

fn child<'a, 'i>(node: Node<'a, 'i>, wanted: &str) -> Option<Node<'a, 'i>> {
    node.children().find(|child| name(child) == wanted)
}

/// The side that alone has what a revision element holds.
fn side_of(element: &str) -> Option<Side> {
    match element {
        "del" | "moveFrom" => Some(Side::Old),
        "ins" | "moveTo" => Some(Side::New),
        _ => None,
    }
}

impl Views {
    pub fn read(file: &[u8]) -> Result<Views> {
        let mut archive = zip::ZipArchive::new(Cursor::new(file))?;
        let is_main = |name: &str| name.starts_with("word/document") && name.ends_with(".xml");
        let main = (0..archive.len()).find(|&at| {
            archive.by_index(at).is_ok_and(|part| part.name().is_ok_and(|name| is_main(&name)))
        });
        let mut xml = String::new();
        archive.by_index(main.context("it has no main part")?)?.read_to_string(&mut xml)?;
        Views::parse(&xml)
    }

    fn parse(xml: &str) -> Result<Views> {
        let mut views = Views::default();
        views.walk(roxmltree::Document::parse(xml)?.root(), Pair::new(true, true), None);
        Ok(views)
    }

    /// `shown` tells which views have this node, and `revision` is the innermost revision element
    /// around it.
    fn walk<'a>(
        &mut self,
        node: Node<'a, '_>,
        mut shown: Pair<bool>,
        mut revision: Option<&'a str>,
    ) {
        let marks = |properties: Option<Node<'a, '_>>| {
            properties
                .into_iter()
                .flat_map(|found| found.children())
                .map(|mark| name(&mark))
                .collect::<Vec<_>>()
        };
        match name(&node) {
            "pPr" | "rPr" | "trPr" | "Fallback" => return,
            "t" | "delText" => return self.add(node.text().unwrap_or(""), shown, revision),
            "tab" | "br" => return self.add(" ", shown, revision),
            element @ ("moveFromRangeStart" | "moveToRangeStart") => {
                let range = node.attributes().find(|attribute| attribute.name() == "name");
                self.ranges[if element.starts_with("moveFrom") { Side::Old } else { Side::New }] =
                    range.map_or("", |range| range.value()).to_owned();
            }
            _ => {}
        }
        for element in
            if name(&node) == "tr" { marks(child(node, "trPr")) } else { vec![name(&node)] }
        {
            if let Some(side) = side_of(element) {
                (shown[side.other()], revision) = (false, Some(element));
            }
        }
        node.children().for_each(|child| self.walk(child, shown, revision));
        if name(&node) == "p" {
            // A paragraph whose mark is removed joins the next (ECMA-376 17.13.5).
            marks(child(node, "pPr").and_then(|found| child(found, "rPr")))
                .into_iter()
                .filter_map(side_of)
                .for_each(|side| shown[side.other()] = false);
            Side::BOTH
                .into_iter()
                .filter(|&side| shown[side])
                .for_each(|side| self.text[side].push('\n'));
            self.open = None;
        }
        if name(&node) == "tc" {
            Side::BOTH.into_iter().for_each(|side| self.text[side].push('\n'));
        }
    }

    fn add(&mut self, text: &str, shown: Pair<bool>, revision: Option<&str>) {
        if shown.old == shown.new && !text.trim().is_empty() {
            self.open = self.open.filter(|_| !shown.old);
        }
        for side in Side::BOTH.into_iter().filter(|&side| shown[side]) {
            let start = self.text[side].len();
            self.text[side] += text;
            if shown[side.other()] {
                continue;
            }
            let moved = revision
                .filter(|element| element.starts_with("move"))
                .map(|_| self.ranges[side].clone());
            let known = if moved.is_some() {
                self.revisions.iter().position(|found| found.moved == moved)
            } else {
                self.open
            };
            let at = known.unwrap_or(self.revisions.len());
            self.open = moved.is_none().then_some(at);
            self.revisions
                .extend(known.is_none().then(|| Revision { moved, ..Revision::default() }));
            self.revisions[at].bytes[side].get_or_insert(start..start).end = self.text[side].len();
        }
    }

    fn lines(&self, side: Side) -> Vec<&str> {
        self.text[side].lines().map(str::trim).filter(|line| !line.is_empty()).collect()
    }

    /// `inputs` are the two files that were compared.
    pub fn predict(&self, inputs: &Pair<Views>, gold: &GoldPair) -> Prediction {
        let places = Pair::from_fn(|side| {
            Places::new(&self.text[side], self.text[side].len(), &gold.nodes[side], false)
        });
        let shown = |(region, revision): (usize, &Revision)| Shown {
            is_move: revision.moved.is_some(),
            spans: Pair::from_fn(|side| {
                revision.bytes[side].iter().flat_map(|bytes| places[side].spans(bytes)).collect()
            }),
            region,
            ..Shown::default()
        };
        let gives = |side: Side| usize::from(self.lines(side) == inputs[side].lines(side));
        let checks = vec![
            ("roundtrip.accept", gives(Side::New), 1),
            ("roundtrip.reject", gives(Side::Old), 1),
            ("pairs.output", 1, 1),
        ];
        Prediction {
            changes: self.revisions.iter().enumerate().map(shown).collect(),
            checks,
            ..Prediction::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn revisions_join_over_spaces_moves_pair_by_name_and_a_removed_mark_joins_paragraphs() {
        let views = Views::parse(
            r#"<body><p><pPr><rPr><del/></rPr></pPr><t>Pay </t><del><delText>in</delText></del><t> </t><ins><t>by</t></ins>
            <t> May. </t><ins><t>Now.</t></ins></p><p><moveFromRangeStart name="a"/><moveFrom><t>Far.</t></moveFrom></p>
            <p><t>End. </t><moveToRangeStart name="a"/><moveTo><t>Far.</t></moveTo></p></body>"#,
        )
        .unwrap();
        assert_eq!(views.lines(Side::Old), ["Pay in  May.", "Far.", "End."]);
        assert_eq!(views.lines(Side::New), ["Pay  by May. Now.", "End. Far."]);
        let quoted = |revision: &Revision| {
            Side::BOTH.map(|side| {
                revision.bytes[side].clone().map_or("", |bytes| &views.text[side][bytes])
            })
        };
        assert_eq!(
            views.revisions.iter().map(quoted).collect::<Vec<_>>(),
            [["in", "by"], ["", "Now."], ["Far.", "Far."]]
        );
    }
}
