//! Puts Word files together from fragments of markup.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

const OFFICE: &str = "http://schemas.openxmlformats.org/officeDocument/2006";
const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
const STORE: &str = "{11111111-2222-3333-4444-555555555555}";
pub const NAMESPACES: &str = concat!(
    r#"xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" "#,
    r#"xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" "#,
    r#"xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" "#,
    r#"xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" "#,
    r#"xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing" "#,
    r#"xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" "#,
    r#"xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape" "#,
    r#"xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml" "#,
    r#"xmlns:v="urn:schemas-microsoft-com:vml""#,
);

/// A Word file in the making. Only the package, the main part and a store have relationships.
#[derive(Clone, Default)]
pub struct Docx {
    parts: BTreeMap<String, Vec<u8>>,
    relationships: String,
    package_relationships: String,
    types: String,
    count: usize,
}

impl Docx {
    fn relate(&mut self, kind: &str, target: &str, mode: &str) -> String {
        self.count += 1;
        let id = format!("rId{}", self.count);
        self.relationships += &format!(
            r#"<Relationship Id="{id}" Type="{OFFICE}/relationships/{kind}" Target="{target}"{mode}/>"#
        );
        id
    }

    /// Adds a part such as `styles` or `header` around `content`, and gives its relationship id.
    pub fn part(&mut self, kind: &str, content: &str) -> String {
        let (root, name) = match kind {
            "header" => ("hdr", format!("header{}.xml", self.count)),
            "footer" => ("ftr", format!("footer{}.xml", self.count)),
            _ => (kind, format!("{kind}.xml")),
        };
        self.types += &format!(
            r#"<Override PartName="/word/{name}" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml"/>"#
        );
        self.parts.insert(
            format!("word/{name}"),
            format!("<w:{root} {NAMESPACES}>{content}</w:{root}>").into(),
        );
        self.relate(kind, &name, "")
    }

    pub fn with(mut self, kind: &str, content: &str) -> Docx {
        self.part(kind, content);
        self
    }

    /// Adds a part that is no WordprocessingML, and gives its relationship id.
    pub fn other_part(&mut self, kind: &str, name: &str, content: impl Into<Vec<u8>>) -> String {
        self.parts.insert(format!("word/{name}"), content.into());
        self.relate(kind, name, "")
    }

    /// Adds the custom XML that [`bound`] controls show.
    pub fn with_store(mut self, xml: &str) -> Docx {
        let id =
            format!(r#"<ds:datastoreItem xmlns:ds="{OFFICE}/customXml" ds:itemID="{STORE}"/>"#);
        let relationship = format!(
            r#"<Relationship Id="rId1" Type="{OFFICE}/relationships/customXmlProps" Target="itemProps1.xml"/>"#
        );
        self.parts.insert("customXml/item1.xml".into(), xml.into());
        self.parts.insert("customXml/itemProps1.xml".into(), id.into());
        self.parts
            .insert("customXml/_rels/item1.xml.rels".into(), relationships(&relationship).into());
        self.relate("customXml", "../customXml/item1.xml", "");
        self
    }

    /// Adds core properties, such as `<dc:title>`.
    pub fn with_properties(mut self, properties: &str) -> Docx {
        let xml = format!(
            r#"<cp:coreProperties xmlns:cp="{PACKAGE}/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/">{properties}</cp:coreProperties>"#
        );
        self.parts.insert("docProps/core.xml".into(), xml.into());
        self.package_relationships += &format!(
            r#"<Relationship Id="rId2" Type="{PACKAGE}/relationships/metadata/core-properties" Target="docProps/core.xml"/>"#
        );
        self
    }

    pub fn link(&mut self, address: &str, content: &str) -> String {
        let id = self.relate("hyperlink", address, r#" TargetMode="External""#);
        format!(r#"<w:hyperlink r:id="{id}">{content}</w:hyperlink>"#)
    }

    /// A run with a picture of one colour.
    pub fn picture(&mut self, colour: [u8; 3]) -> String {
        let (name, mut png) = (format!("media/image{}.png", self.count), Cursor::new(Vec::new()));
        image::RgbImage::from_pixel(2, 2, image::Rgb(colour))
            .write_to(&mut png, image::ImageFormat::Png)
            .unwrap();
        self.parts.insert(format!("word/{name}"), png.into_inner());
        let id = self.relate("image", &name, "");
        format!(
            r#"<w:r><w:drawing><wp:inline><wp:extent cx="90000" cy="90000"/><wp:docPr id="{}" name="Picture"/><a:graphic><a:graphicData uri="picture"><a:blip r:embed="{id}"/></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"#,
            self.count
        )
    }

    pub fn body(self, body: &str) -> Vec<u8> {
        self.main_part(&format!("<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>"))
    }

    pub fn main_part(mut self, xml: &str) -> Vec<u8> {
        let main = format!(
            r#"<Relationship Id="rId1" Type="{OFFICE}/relationships/officeDocument" Target="word/document.xml"/>"#
        );
        let types = format!(
            r#"<Types xmlns="{PACKAGE}/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/><Default Extension="png" ContentType="image/png"/><Override PartName="/word/document.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/>{}</Types>"#,
            self.types
        );
        self.parts.insert("[Content_Types].xml".into(), types.into());
        self.parts.insert(
            "_rels/.rels".into(),
            relationships(&(main + &self.package_relationships)).into(),
        );
        self.parts.insert(
            "word/_rels/document.xml.rels".into(),
            relationships(&self.relationships).into(),
        );
        self.parts.insert("word/document.xml".into(), xml.into());
        zip(&self.parts)
    }
}

fn relationships(list: &str) -> String {
    format!(r#"<Relationships xmlns="{PACKAGE}/relationships">{list}</Relationships>"#)
}

pub fn zip(parts: &BTreeMap<String, Vec<u8>>) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        writer
            .start_file(name, zip::write::SimpleFileOptions::default().compression_level(Some(1)))
            .unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn docx(body: &str) -> Vec<u8> {
    Docx::default().body(body)
}

pub fn run(text: &str) -> String {
    styled("", text)
}

pub fn styled(properties: &str, text: &str) -> String {
    format!(r#"<w:r>{}<w:t xml:space="preserve">{text}</w:t></w:r>"#, group("rPr", properties))
}

/// An element around `content`, or nothing if that is empty.
pub fn group(name: &str, content: &str) -> String {
    if content.is_empty() { String::new() } else { format!("<w:{name}>{content}</w:{name}>") }
}

pub fn block(properties: &str, content: &str) -> String {
    format!("<w:p>{}{content}</w:p>", group("pPr", properties))
}

pub fn paragraph(text: &str) -> String {
    block("", &run(text))
}

pub fn paragraphs(texts: &[&str]) -> String {
    texts.iter().map(|text| paragraph(text)).collect()
}

pub fn table(rows: &[&[&str]]) -> String {
    let row = |cells: &&[&str]| {
        group("tr", &cells.iter().map(|text| group("tc", &paragraph(text))).collect::<String>())
    };
    let grid = r#"<w:gridCol w:w="2000"/>"#.repeat(rows[0].len());
    format!(
        "<w:tbl><w:tblPr/><w:tblGrid>{grid}</w:tblGrid>{}</w:tbl>",
        rows.iter().map(row).collect::<String>()
    )
}

pub fn field_character(kind: &str) -> String {
    format!(r#"<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>"#)
}

pub fn field_start(code: &str) -> String {
    let code = format!(r#"<w:r><w:instrText xml:space="preserve"> {code} </w:instrText></w:r>"#);
    [field_character("begin"), code, field_character("separate")].concat()
}

pub fn field(code: &str, result: &str) -> String {
    [&field_start(code), result, &field_character("end")].concat()
}

pub fn control(content: &str) -> String {
    control_with(r#"<w:tag w:val="term"/>"#, content)
}

pub fn control_with(properties: &str, content: &str) -> String {
    format!("<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>")
}

/// A control that shows the value at `path` of the file's store.
pub fn bound(path: &str, text: &str) -> String {
    control_with(
        &format!(r#"<w:dataBinding w:xpath="{path}" w:storeItemID="{STORE}"/><w:text/>"#),
        &run(text),
    )
}

/// Content within `w:ins` or `w:del`.
pub fn tracked(name: &str, id: usize, content: &str) -> String {
    let content = if name == "del" {
        content.replace("w:t ", "w:delText ").replace("w:t>", "w:delText>")
    } else {
        content.to_owned()
    };
    format!(r#"<w:{name} w:id="{id}" w:author="Counsel">{content}</w:{name}>"#)
}

pub fn bookmark(id: usize, name: &str, content: &str) -> String {
    format!(
        r#"<w:bookmarkStart w:id="{id}" w:name="{name}"/>{content}<w:bookmarkEnd w:id="{id}"/>"#
    )
}

pub fn commented(id: usize, content: &str) -> String {
    format!(
        r#"<w:commentRangeStart w:id="{id}"/>{content}<w:commentRangeEnd w:id="{id}"/><w:r><w:commentReference w:id="{id}"/></w:r>"#
    )
}

pub fn comment(id: usize, text: &str) -> String {
    format!(r#"<w:comment w:id="{id}" w:author="Counsel">{}</w:comment>"#, paragraph(text))
}

pub fn equation(symbols: &str) -> String {
    format!(
        "<m:oMath><m:f><m:num><m:r><m:t>{symbols}</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>"
    )
}

/// A run with a text box, in its modern form and its older copy.
pub fn text_box(blocks: &str) -> String {
    let content = group("txbxContent", blocks);
    format!(
        r#"<w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing><wp:inline><wp:extent cx="900000" cy="900000"/><wp:docPr id="900" name="Box"/><a:graphic><a:graphicData uri="shape"><wps:wsp><wps:txbx>{content}</wps:txbx></wps:wsp></a:graphicData></a:graphic></wp:inline></w:drawing></mc:Choice><mc:Fallback><w:pict><v:shape><v:textbox>{content}</v:textbox></v:shape></w:pict></mc:Fallback></mc:AlternateContent></w:r>"#
    )
}

pub fn style(id: &str, name: &str, content: &str) -> String {
    format!(
        r#"<w:style w:type="paragraph" w:styleId="{id}"><w:name w:val="{name}"/>{content}</w:style>"#
    )
}

/// Lists of one level, each with its id, number format and label pattern.
pub fn lists(lists: &[(usize, &str, &str)]) -> String {
    let definitions = lists.iter().map(|(id, format, pattern)| {
        format!(
            r#"<w:abstractNum w:abstractNumId="{id}"><w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="{format}"/><w:lvlText w:val="{pattern}"/></w:lvl></w:abstractNum>"#
        )
    });
    let instances = lists.iter().map(|(id, ..)| {
        format!(r#"<w:num w:numId="{id}"><w:abstractNumId w:val="{id}"/></w:num>"#)
    });
    definitions.chain(instances).collect()
}

pub fn in_list(id: usize) -> String {
    format!(r#"<w:numPr><w:ilvl w:val="0"/><w:numId w:val="{id}"/></w:numPr>"#)
}

/// A run with a shape that floats over the text. `place` is in points from its paragraph: left, top,
/// width and height. `content` follows the shape's `settings`.
pub fn floating(place: [i64; 4], settings: &str, content: &str) -> String {
    let [left, top, width, height] = place.map(|points| points * 12_700);
    format!(
        r#"<w:r><w:drawing><wp:anchor behindDoc="0"><wp:positionH relativeFrom="column"><wp:posOffset>{left}</wp:posOffset></wp:positionH><wp:positionV relativeFrom="paragraph"><wp:posOffset>{top}</wp:posOffset></wp:positionV><wp:extent cx="{width}" cy="{height}"/><wp:wrapNone/><wps:wsp><wps:spPr>{settings}</wps:spPr>{content}</wps:wsp></wp:anchor></w:drawing></w:r>"#
    )
}

/// `colour` is in hexadecimal digits, and `changes` are such as its `a:alpha`.
pub fn solid_fill(colour: &str, changes: &str) -> String {
    format!(r#"<a:solidFill><a:srgbClr val="{colour}">{changes}</a:srgbClr></a:solidFill>"#)
}
