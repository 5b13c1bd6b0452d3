//! Makes a plain Word file of a document that came in another format, to be the host of a redline.
//!
//! Its text has the document's own offsets, so the script applies to it as it is. Every story is in
//! the body, apart from the last ones if they are private and not to be shown.

use std::fmt::Write;

use onediff_model::{Document, Height, NodeId, NodeKind};

use super::plan::is_in_plain_host;
use crate::error::{Error, Result};
use crate::options::Revisions;
use crate::package::{CONTENT_TYPES, Package, Relationships};
use crate::read::read_package;
use crate::source::Source;
use crate::xml::DECLARATION;
use crate::xml::dialect::WORD;
use crate::xml::text::write_text;

/// The width of the text on an A4 page with margins of an inch, in twentieths of a point.
const TEXT_WIDTH: usize = 9026;
/// In half points, for the first three levels; deeper headings look like the third.
const HEADING_SIZES: [u8; 3] = [30, 26, 22];

const A4_SECTION: &str = "<w:sectPr><w:pgSz w:w=\"11906\" w:h=\"16838\"/>\
    <w:pgMar w:top=\"1440\" w:right=\"1440\" w:bottom=\"1440\" w:left=\"1440\" \
    w:header=\"720\" w:footer=\"720\" w:gutter=\"0\"/></w:sectPr>";

pub(crate) fn plain_word_file(document: &Document, is_clean: bool) -> Result<(Document, Source)> {
    let stories = document.stories();
    let last = stories.iter().rposition(|story| is_in_plain_host(document, story, is_clean));
    let stories = &stories[..=last.unwrap_or(0)];
    let length = stories.last().map_or(0, |last| document.node(last.root).span.end);
    let mut body = format!("{DECLARATION}<w:document xmlns:w=\"{WORD}\"><w:body>");
    for story in stories {
        set_plainly(document, story.root, &mut body);
    }
    body.extend([A4_SECTION, "</w:body></w:document>"]);

    let mut package = Package::empty()?;
    package.put_xml(CONTENT_TYPES, content_types())?;
    for (from, kind, target) in
        [("", "officeDocument", "word/document.xml"), ("word/document.xml", "styles", "styles.xml")]
    {
        let mut relationships = Relationships::new(from, None);
        relationships.add_standard(kind, target.to_owned(), false);
        package.put_xml(&Relationships::part_name(from), relationships.markup())?;
    }
    package.put_xml("word/document.xml", body)?;
    package.put_xml("word/styles.xml", styles())?;
    let made = read_package(package, Revisions::Accept)?;
    // Word ends a body with a paragraph, so there may be one mark more.
    match made.0.text().len().checked_sub(length) {
        Some(0 | 1) => Ok(made),
        _ => Err(Error::unproven("the text could not be set as a Word file")),
    }
}

fn content_types() -> String {
    let kind = "application/vnd.openxmlformats-officedocument.wordprocessingml";
    format!(
        "{DECLARATION}\
         <Types xmlns=\"http://schemas.openxmlformats.org/package/2006/content-types\">\
         <Default Extension=\"rels\" \
         ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>\
         <Default Extension=\"xml\" ContentType=\"application/xml\"/>\
         <Override PartName=\"/word/document.xml\" ContentType=\"{kind}.document.main+xml\"/>\
         <Override PartName=\"/word/styles.xml\" ContentType=\"{kind}.styles+xml\"/></Types>"
    )
}

fn styles() -> String {
    let mut out = format!(
        "{DECLARATION}<w:styles xmlns:w=\"{WORD}\"><w:docDefaults><w:rPrDefault><w:rPr>\
         <w:rFonts w:ascii=\"Calibri\" w:hAnsi=\"Calibri\" w:cs=\"Arial\"/>\
         <w:sz w:val=\"22\"/></w:rPr></w:rPrDefault>\
         <w:pPrDefault><w:pPr><w:spacing w:after=\"120\"/></w:pPr></w:pPrDefault></w:docDefaults>\
         <w:style w:type=\"paragraph\" w:default=\"1\" w:styleId=\"Normal\">\
         <w:name w:val=\"Normal\"/></w:style>"
    );
    for (depth, size) in HEADING_SIZES.iter().enumerate() {
        let number = depth + 1;
        _ = write!(
            out,
            "<w:style w:type=\"paragraph\" w:styleId=\"Heading{number}\">\
             <w:name w:val=\"heading {number}\"/><w:basedOn w:val=\"Normal\"/>\
             <w:pPr><w:keepNext/><w:spacing w:before=\"240\"/>\
             <w:outlineLvl w:val=\"{depth}\"/></w:pPr>\
             <w:rPr><w:b/><w:sz w:val=\"{size}\"/></w:rPr></w:style>"
        );
    }
    out + "</w:styles>"
}

/// Writes the blocks and tables within `parent`, with no more than their emphasis.
pub(crate) fn set_plainly(document: &Document, parent: NodeId, out: &mut String) {
    for child in document.children(parent) {
        match document.node(child).kind {
            kind if kind.is_block() => paragraph(document, child, out),
            NodeKind::Table if is_regular(document, child) => table(document, child, out),
            _ => set_plainly(document, child, out),
        }
    }
}

/// Whether a table is rows of cells that each end with a block, as Word's are.
fn is_regular(document: &Document, table: NodeId) -> bool {
    let is_all = |parent, kind| {
        document.children(parent).next().is_some()
            && document.children(parent).all(|id| document.node(id).kind == kind)
    };
    let is_filled = |cell| {
        document.children(cell).last().is_some_and(|last| document.node(last).kind.is_block())
    };
    is_all(table, NodeKind::Row)
        && document
            .children(table)
            .all(|row| is_all(row, NodeKind::Cell) && document.children(row).all(is_filled))
}

fn table(document: &Document, table: NodeId, out: &mut String) {
    let width =
        |row| document.children(row).map(|cell| usize::from(document.node(cell).columns)).sum();
    let columns: usize = document.children(table).map(width).max().unwrap_or(1);
    out.push_str("<w:tbl><w:tblPr><w:tblW w:w=\"5000\" w:type=\"pct\"/><w:tblBorders>");
    for edge in ["top", "left", "bottom", "right", "insideH", "insideV"] {
        _ = write!(out, "<w:{edge} w:val=\"single\" w:sz=\"4\" w:color=\"auto\"/>");
    }
    out.push_str("</w:tblBorders></w:tblPr><w:tblGrid>");
    out.push_str(&format!("<w:gridCol w:w=\"{}\"/>", TEXT_WIDTH / columns).repeat(columns));
    out.push_str("</w:tblGrid>");
    for row in document.children(table) {
        out.push_str("<w:tr>");
        for cell in document.children(row) {
            _ = write!(
                out,
                "<w:tc><w:tcPr><w:gridSpan w:val=\"{}\"/></w:tcPr>",
                document.node(cell).columns
            );
            set_plainly(document, cell, out);
            out.push_str("</w:tc>");
        }
        out.push_str("</w:tr>");
    }
    out.push_str("</w:tbl>");
}

fn paragraph(document: &Document, block: NodeId, out: &mut String) {
    let node = document.node(block);
    out.push_str("<w:p>");
    if let Some(depth) = node.heading {
        let number = HEADING_SIZES.len().min(usize::from(depth) + 1);
        _ = write!(out, "<w:pPr><w:pStyle w:val=\"Heading{number}\"/></w:pPr>");
    }
    for (span, style) in document.runs_in(node.span.start..node.text.end) {
        let style = document.style(style);
        let switches = [
            (style.bold, "<w:b/>"),
            (style.italic, "<w:i/>"),
            (style.strike, "<w:strike/>"),
            (style.underline, "<w:u w:val=\"single\"/>"),
            (style.height == Height::Raised, "<w:vertAlign w:val=\"superscript\"/>"),
            (style.height == Height::Lowered, "<w:vertAlign w:val=\"subscript\"/>"),
        ];
        let properties: String =
            switches.iter().filter(|(is_on, _)| *is_on).map(|(_, markup)| *markup).collect();
        out.push_str("<w:r>");
        if !properties.is_empty() {
            out.extend(["<w:rPr>", &properties, "</w:rPr>"]);
        }
        write_text(&document.text()[span], "w:t", out);
        out.push_str("</w:r>");
    }
    out.push_str("</w:p>");
}
