//! Writes gold nodes as a Word file.

use std::io::{Cursor, Write};

use onediff_model::NodeKind;
use zip::write::SimpleFileOptions;

use crate::Node;

/// How a pair is dressed.
#[derive(Debug)]
pub struct Look {
    /// Its name in the block map, and as a scope of scores.
    pub name: &'static str,
    font: &'static str,
    /// The page's width, height and margin in twentieths of a point.
    page: [u32; 3],
    columns: u8,
    is_ruled: bool,
    has_header: bool,
    is_hyphenated: bool,
}

const A4: [u32; 3] = [11906, 16838, 1440];
const A5: [u32; 3] = [8391, 11906, 900];
const PLAIN: Look = Look {
    name: "",
    font: "Times New Roman",
    page: A4,
    columns: 1,
    is_ruled: true,
    has_header: true,
    is_hyphenated: false,
};

/// The looks of Word files.
pub const LOOKS: [Look; 6] = [
    Look { name: "classic", ..PLAIN },
    Look { name: "letter", font: "Arial", page: [12240, 15840, 1080], is_ruled: false, ..PLAIN },
    Look { name: "booklet", font: "Courier New", page: A5, ..PLAIN },
    Look { name: "fields", ..PLAIN },
    Look { name: "notes", ..PLAIN },
    Look { name: "control", font: "Arial", ..PLAIN },
];

/// The layouts of PDFs.
pub const LAYOUTS: [Look; 4] = [
    Look { name: "hyphenated", page: A5, has_header: false, is_hyphenated: true, ..PLAIN },
    Look { name: "two-columns", page: A5, columns: 2, is_hyphenated: true, ..PLAIN },
    Look {
        name: "wide-margins",
        font: "Arial",
        page: [11906, 16838, 2600],
        is_ruled: false,
        ..PLAIN
    },
    Look { name: "narrow-columns", page: [8391, 11906, 1300], columns: 2, ..PLAIN },
];

const SCHEMAS: &str = "http://schemas.openxmlformats.org";
const PICTURE: &[u8] =
    b"GIF89a\x01\0\x01\0\x80\0\0\x20\x40\x80\xFF\xFF\xFF,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;";

fn run(content: &str, properties: &str) -> String {
    format!("<w:r><w:rPr>{properties}</w:rPr>{content}</w:r>")
}

/// The generator's text has no `<` or `&`.
fn text(text: &str, properties: &str) -> String {
    run(
        &format!(
            r#"<w:t xml:space="preserve">{}</w:t>"#,
            text.replace('\u{AD}', r#"</w:t><w:softHyphen/><w:t xml:space="preserve">"#)
        ),
        properties,
    )
}

fn field(code: &str, result: &str) -> String {
    let mark = |kind: &str| run(&format!(r#"<w:fldChar w:fldCharType="{kind}"/>"#), "");
    let code = run(&format!(r#"<w:instrText xml:space="preserve"> {code} </w:instrText>"#), "");
    [mark("begin"), code, mark("separate"), result.to_owned(), mark("end")].concat()
}

/// Lets a long Latin word break after every fourth letter.
fn hyphenated(text: &str) -> String {
    let word = |word: &str| {
        let letters: Vec<char> = word.chars().collect();
        let is_long = letters.len() > 7
            && letters[..letters.len() - 1].iter().all(|c| c.is_alphabetic() && *c < '\u{250}');
        let breaks =
            |at: usize| is_long && at > 0 && at.is_multiple_of(4) && at + 3 < letters.len();
        letters
            .iter()
            .enumerate()
            .flat_map(|(at, &c)| breaks(at).then_some('\u{AD}').into_iter().chain([c]))
            .collect::<String>()
    };
    text.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

struct Writer<'a> {
    nodes: &'a [Node],
    look: &'a Look,
    is_right_to_left: bool,
}

impl Writer<'_> {
    fn runs(&self, node: &Node) -> String {
        let mut markup = String::new();
        for (words, is_bold) in node.runs() {
            let properties = [
                if is_bold { "<w:b/><w:bCs/>" } else { "" },
                if self.is_right_to_left { "<w:rtl/>" } else { "" },
            ]
            .concat();
            let words = if self.look.is_hyphenated { hyphenated(&words) } else { words };
            let characters: Vec<char> = words.chars().collect();
            let is_figure =
                |c: &char| self.look.name == "fields" && (c.is_ascii_digit() || *c == '.');
            for part in
                characters.chunk_by(|a, b| is_figure(a) == is_figure(b)).map(String::from_iter)
            {
                let number = part.trim_end_matches('.');
                match self.nodes.iter().position(|node| !number.is_empty() && node.label == number)
                {
                    Some(target) => {
                        markup += &(field(
                            &format!(r"REF _Ref{target} \r \h"),
                            &text(number, &properties),
                        ) + &text(&part[number.len()..], &properties))
                    }
                    None => markup += &text(&part, &properties),
                }
            }
        }
        markup
    }

    fn paragraph(&self, id: usize) -> String {
        let (node, mut content) = (&self.nodes[id], self.runs(&self.nodes[id]));
        let style = match (node.is_heading, node.label.is_empty()) {
            (true, true) => "Title",
            (true, false) => "Heading1",
            (false, false) => "Clause",
            (false, true) => "Normal",
        };
        match self.look.name {
            "fields" if style == "Clause" => {
                content = format!(
                    r#"<w:bookmarkStart w:id="{id}" w:name="_Ref{id}"/>{content}<w:bookmarkEnd w:id="{id}"/>"#
                )
            }
            "control" if id == 0 => {
                content = format!(
                    r#"<w:sdt><w:sdtPr><w:id w:val="1"/></w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"#
                )
            }
            "notes" if id == 0 => {
                let references = run(r#"<w:commentReference w:id="1"/>"#, "")
                    + &run(r#"<w:footnoteReference w:id="1"/>"#, "");
                content = format!(
                    r#"<w:commentRangeStart w:id="1"/>{content}<w:commentRangeEnd w:id="1"/>{references}"#
                );
            }
            _ => {}
        }
        format!(
            r#"<w:p><w:pPr><w:pStyle w:val="{style}"/>{}</w:pPr>{content}</w:p>"#,
            if self.is_right_to_left { "<w:bidi/>" } else { "" }
        )
    }

    fn table(&self, rows: &str, columns: u32) -> String {
        let sides = ["top", "left", "bottom", "right", "insideH", "insideV"]
            .iter()
            .filter(|_| self.look.is_ruled);
        let borders: String =
            sides.map(|side| format!(r#"<w:{side} w:val="single" w:sz="4"/>"#)).collect();
        let width =
            (self.look.page[0] - 2 * self.look.page[2]) / u32::from(self.look.columns) - 200;
        let grid = format!(r#"<w:gridCol w:w="{}"/>"#, width / columns).repeat(columns as usize);
        let direction = if self.is_right_to_left { "<w:bidiVisual/>" } else { "" };
        let margins = r#"<w:tblCellMar><w:left w:w="80" w:type="dxa"/><w:right w:w="80" w:type="dxa"/></w:tblCellMar>"#;
        format!(
            r#"<w:tbl><w:tblPr>{direction}<w:tblW w:w="{width}" w:type="dxa"/><w:tblBorders>{borders}</w:tblBorders>{margins}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{rows}</w:tbl>"#
        )
    }

    fn children(&self, parent: Option<usize>) -> String {
        let child = |id: usize| match self.nodes[id].kind {
            NodeKind::Table => self.table(&self.children(Some(id)), 3),
            NodeKind::Row if parent == Some(id - 1) => {
                format!("<w:tr><w:trPr><w:tblHeader/></w:trPr>{}</w:tr>", self.children(Some(id)))
            }
            NodeKind::Row => format!("<w:tr>{}</w:tr>", self.children(Some(id))),
            NodeKind::Cell => format!("<w:tc>{}</w:tc>", self.children(Some(id))),
            _ => self.paragraph(id),
        };
        (0..self.nodes.len()).filter(|&id| self.nodes[id].parent == parent).map(child).collect()
    }

    fn body(&self) -> String {
        let merged = r#"<w:tr><w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr><w:p/></w:tc></w:tr>"#;
        let signatures =
            self.table(&format!("{merged}<w:tr><w:tc><w:p/></w:tc><w:tc><w:p/></w:tc></w:tr>"), 2);
        let ([width, height, margin], columns) = (self.look.page, self.look.columns);
        let margins: String = ["top", "right", "bottom", "left"]
            .map(|side| format!(r#" w:{side}="{margin}""#))
            .concat();
        let header = if self.look.has_header {
            r#"<w:headerReference w:type="default" r:id="header"/>"#
        } else {
            ""
        };
        format!(
            r#"<w:body>{}{signatures}<w:p/><w:sectPr>{header}<w:footerReference w:type="default" r:id="footer"/><w:pgSz w:w="{width}" w:h="{height}"/><w:pgMar{margins} w:header="400" w:footer="400" w:gutter="0"/><w:cols w:num="{columns}" w:space="400"/>{}</w:sectPr></w:body>"#,
            self.children(None),
            if self.is_right_to_left { "<w:bidi/>" } else { "" }
        )
    }
}

fn styles(look: &Look, language: &str) -> String {
    let font = look.font;
    let han = match language {
        "ja" => "Noto Sans CJK JP",
        "ko" => "Noto Sans CJK KR",
        _ => "Noto Sans CJK SC",
    };
    let fonts = format!(
        r#"<w:rFonts w:ascii="{font}" w:hAnsi="{font}" w:eastAsia="{han}" w:cs="Noto Sans Arabic"/><w:sz w:val="20"/><w:szCs w:val="20"/>"#
    );
    let spacing = format!(
        r#"<w:spacing w:after="120"/>{}"#,
        if look.is_hyphenated { r#"<w:jc w:val="both"/>"# } else { "" }
    );
    let numbered =
        |level: u8| format!(r#"<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr>"#);
    let style = |(id, name, block, look): (&str, &str, String, &str)| {
        format!(
            r#"<w:style w:type="paragraph" w:styleId="{id}"><w:name w:val="{name}"/><w:pPr>{block}</w:pPr><w:rPr>{look}</w:rPr></w:style>"#
        )
    };
    let styles = [
        ("Normal", "Normal", String::new(), ""),
        ("Title", "Title", r#"<w:jc w:val="center"/>"#.to_owned(), r#"<w:b/><w:sz w:val="30"/>"#),
        (
            "Heading1",
            "heading 1",
            format!(r#"<w:keepNext/>{}<w:outlineLvl w:val="0"/>"#, numbered(0)),
            "<w:b/><w:bCs/>",
        ),
        ("Clause", "Clause", numbered(1), ""),
    ];
    let defaults = format!(
        "<w:rPrDefault><w:rPr>{fonts}</w:rPr></w:rPrDefault><w:pPrDefault><w:pPr>{spacing}</w:pPr></w:pPrDefault>"
    );
    format!("<w:docDefaults>{defaults}</w:docDefaults>{}", styles.map(style).concat())
}

fn numbering() -> String {
    let level = |(level, style, label): (u8, &str, &str)| {
        format!(
            r#"<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:pStyle w:val="{style}"/><w:lvlText w:val="{label}"/><w:pPr><w:ind w:left="500" w:hanging="500"/></w:pPr></w:lvl>"#
        )
    };
    let levels = [(0, "Heading1", "%1."), (1, "Clause", "%1.%2")].map(level).concat();
    format!(
        r#"<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>"#
    )
}

/// One version as a Word file.
pub fn docx(nodes: &[Node], language: &str, look: &Look) -> anyhow::Result<Vec<u8>> {
    let relations = format!("{SCHEMAS}/officeDocument/2006/relationships");
    let picture = run(
        r#"<w:pict><v:shape style="width:9pt;height:9pt"><v:imagedata r:id="image"/></v:shape></w:pict>"#,
        "",
    );
    let pages = [
        text("Page ", ""),
        field("PAGE", &text("1", "")),
        text(" / ", ""),
        field("NUMPAGES", &text("1", "")),
    ]
    .concat();
    let mut parts = vec![
        ("document", "document", Writer { nodes, look, is_right_to_left: language == "ar" }.body()),
        ("styles", "styles", styles(look, language)),
        ("numbering", "numbering", numbering()),
        ("header", "hdr", format!("<w:p>{picture}{}</w:p>", text(" Confidential draft", ""))),
        ("footer", "ftr", format!("<w:p>{pages}</w:p>")),
    ];
    if look.name == "notes" {
        parts.push((
            "footnotes",
            "footnotes",
            format!(
                r#"<w:footnote w:id="1"><w:p>{}</w:p></w:footnote>"#,
                text("Standard form.", "")
            ),
        ));
        parts.push((
            "comments",
            "comments",
            format!(
                r#"<w:comment w:id="1" w:author="Legal"><w:p>{}</w:p></w:comment>"#,
                text("Check the title.", "")
            ),
        ));
    }
    let related = |targets: &[(&str, String)]| {
        let links = targets.iter().map(|(kind, target)| {
            format!(r#"<Relationship Id="{kind}" Type="{relations}/{kind}" Target="{target}"/>"#)
        });
        format!(
            r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{}</Relationships>"#,
            links.collect::<String>()
        )
    };
    let types = parts.iter().map(|(name, ..)| {
        let kind = if *name == "document" { "document.main" } else { name };
        format!(r#"<Override PartName="/word/{name}.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml"/>"#)
    });
    let defaults = r#"<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="gif" ContentType="image/gif"/>"#;
    let mut files = vec![
        (
            "[Content_Types].xml".to_owned(),
            format!(
                r#"<Types xmlns="{SCHEMAS}/package/2006/content-types">{defaults}{}</Types>"#,
                types.collect::<String>()
            ),
        ),
        ("_rels/.rels".to_owned(), related(&[("officeDocument", "word/document.xml".to_owned())])),
        (
            "word/_rels/document.xml.rels".to_owned(),
            related(
                &parts[1..]
                    .iter()
                    .map(|(name, ..)| (*name, format!("{name}.xml")))
                    .collect::<Vec<_>>(),
            ),
        ),
        (
            "word/_rels/header.xml.rels".to_owned(),
            related(&[("image", "media/mark.gif".to_owned())]),
        ),
    ];
    let names = format!(
        r#"xmlns:w="{SCHEMAS}/wordprocessingml/2006/main" xmlns:r="{relations}" xmlns:v="urn:schemas-microsoft-com:vml""#
    );
    files.extend(parts.iter().map(|(name, root, content)| {
        (format!("word/{name}.xml"), format!("<w:{root} {names}>{content}</w:{root}>"))
    }));
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(name, SimpleFileOptions::default())?;
        write!(archive, r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>{content}"#)?;
    }
    archive.start_file("word/media/mark.gif", SimpleFileOptions::default())?;
    archive.write_all(PICTURE)?;
    Ok(archive.finish()?.into_inner())
}
