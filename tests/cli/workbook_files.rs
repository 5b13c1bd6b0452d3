//! Writes workbooks for the tests.

use crate::word::zip;

const LINKS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// Cell formats: 1 dollars, 2 per cent, 3 a long date, 4 bold, 5 white, 6 unshown, 7 struck,
/// 8 on yellow, 9 the short date.
pub const STYLES: &str = r##"<styleSheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><numFmts><numFmt numFmtId="164" formatCode="&quot;$&quot;#,##0.00"/><numFmt numFmtId="165" formatCode="d mmmm yyyy"/><numFmt numFmtId="166" formatCode=";;;"/></numFmts><fonts><font/><font><b/></font><font><color rgb="FFFFFFFF"/></font><font><strike/></font></fonts><fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill><fill><patternFill patternType="solid"><fgColor rgb="FFFFFF00"/></patternFill></fill></fills><cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="10"/><xf numFmtId="165"/><xf fontId="1"/><xf fontId="2"/><xf numFmtId="166"/><xf fontId="3"/><xf fillId="2"/><xf numFmtId="14"/></cellXfs><dxfs><dxf><font><strike/></font></dxf></dxfs></styleSheet>"##;

pub type Parts = Vec<(String, String)>;

/// Rows such as `Partner|400@1|=B2*2=800@1`: text, a number and a formula with its result, each
/// perhaps with the number of its format. A row that opens with `~` is hidden.
pub fn rows(rows: &[&str]) -> String {
    let mut markup = String::from("<sheetData>");
    for (number, row) in (1..).zip(rows) {
        markup += &format!(r#"<row r="{number}" hidden="{}">"#, row.starts_with('~'));
        for (column, cell) in ('A'..).zip(row.trim_start_matches('~').split('|')) {
            let (cell, format) = cell.split_once('@').unwrap_or((cell, "0"));
            let content = match cell.strip_prefix('=').and_then(|cell| cell.rsplit_once('=')) {
                Some((formula, value)) => format!("><f>{formula}</f><v>{value}</v>"),
                None if cell.parse::<f64>().is_ok() => format!("><v>{cell}</v>"),
                None => format!(r#" t="inlineStr"><is><t>{cell}</t></is>"#),
            };
            markup += &format!(r#"<c r="{column}{number}" s="{format}"{content}</c>"#);
        }
        markup += "</row>";
    }
    markup + "</sheetData>"
}

pub fn links(links: &[(String, String)]) -> String {
    let each = (1..).zip(links).map(|(id, (kind, target))| {
        format!(r#"<Relationship Id="r{id}" Type="{LINKS}/{kind}" Target="{target}"/>"#)
    });
    let all: String = each.collect();
    format!(
        r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{all}</Relationships>"#
    )
}

/// Each sheet's name and content. A name that opens with `~` is that of a hidden sheet.
pub fn parts(sheets: &[(&str, String)]) -> Parts {
    let spaces = format!(
        r#"xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="{LINKS}""#
    );
    let mut parts = Parts::new();
    let mut list = String::new();
    let mut targets = Vec::new();
    for (id, (name, content)) in (1..).zip(sheets) {
        let state = if name.starts_with('~') { "hidden" } else { "visible" };
        list += &format!(
            r#"<sheet name="{}" sheetId="{id}" state="{state}" r:id="r{id}"/>"#,
            name.trim_start_matches('~')
        );
        targets.push(("worksheet".to_owned(), format!("s{id}.xml")));
        parts.push((format!("xl/s{id}.xml"), format!("<worksheet {spaces}>{content}</worksheet>")));
    }
    targets.push(("styles".to_owned(), "styles.xml".to_owned()));
    let types = r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/><Override PartName="/xl/workbook.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"/></Types>"#;
    for (name, content) in [
        ("[Content_Types].xml", types.to_owned()),
        ("_rels/.rels", links(&[("officeDocument".to_owned(), "xl/workbook.xml".to_owned())])),
        ("xl/workbook.xml", format!("<workbook {spaces}><sheets>{list}</sheets></workbook>")),
        ("xl/_rels/workbook.xml.rels", links(&targets)),
        ("xl/styles.xml", STYLES.to_owned()),
    ] {
        parts.push((name.to_owned(), content));
    }
    parts
}

pub fn packed(parts: &Parts) -> Vec<u8> {
    zip(&parts.iter().map(|(name, content)| (name.clone(), content.clone().into_bytes())).collect())
}

pub fn xlsx(sheets: &[(&str, &[&str])]) -> Vec<u8> {
    packed(&parts(&Vec::from_iter(sheets.iter().map(|(name, own)| (*name, rows(own))))))
}

/// One sheet, with a cell of each kind.
pub fn ods_parts() -> Parts {
    let content = r##"<o:document-content xmlns:o="o" xmlns:t="t" xmlns:x="x" xmlns:s="s"><o:automatic-styles><s:style s:name="off"><s:text-properties s:text-line-through-style="solid"/></s:style></o:automatic-styles><o:body><o:spreadsheet><t:table t:name="Fees"><t:table-column t:number-columns-repeated="3"/><t:table-row><t:table-cell><x:p>Partner</x:p></t:table-cell><t:table-cell o:value="400.001"><x:p>$400.00</x:p></t:table-cell><t:table-cell t:formula="of:=[.B1]*2" o:value="800"><x:p>800</x:p></t:table-cell></t:table-row><t:table-row t:number-rows-repeated="2"><t:table-cell t:number-columns-repeated="2"><x:p>Clerk <x:span x:style-name="off">void</x:span></x:p></t:table-cell><t:table-cell o:date-value="2027-03-01"><x:p>March 2027</x:p></t:table-cell></t:table-row><t:table-row t:visibility="collapse"><t:table-cell><x:p>Floor</x:p></t:table-cell></t:table-row></t:table></o:spreadsheet></o:body></o:document-content>"##;
    [("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), ("content.xml", content)]
        .map(|(name, content)| (name.to_owned(), content.to_owned()))
        .into()
}

/// A sheet of Excel 97 with a bold heading, a price in dollars, a partly struck text and a hidden
/// row. `edit` may alter its records.
pub fn xls(edit: impl Fn(&mut Vec<(u16, Vec<u8>)>)) -> Vec<u8> {
    let words = |numbers: &[u16]| {
        numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>()
    };
    let text = |text: &str| [&words(&[text.len() as u16])[..], &[0], text.as_bytes()].concat();
    let font = |flags, weight| {
        (0x31, [words(&[200, flags, 0x7FFF, weight, 0, 0, 0]), b"\x01\0A".to_vec()].concat())
    };
    let format = |font, number| (0xE0, words(&[font, number, 0, 0, 0, 0, 0, 0, 0, 0]));
    let number =
        |row, value: f64| (0x203, [words(&[row, 1, 2]), value.to_le_bytes().to_vec()].concat());
    let mut records = vec![
        (0x809, words(&[0x600, 5, 0, 0, 0, 0, 0, 0])),
        font(0, 400),
        font(0, 700),
        font(8, 400),
        (0x41E, [words(&[164]), text("$#,##0.00")].concat()),
        format(0, 0),
        format(1, 0),
        format(0, 164),
        (0x85, b"\0\0\0\0\0\0\x04\0Fees".to_vec()),
        (0xFC, [&words(&[1, 0, 1, 0, 10])[..], b"\x08\x01\0Clerk void", &words(&[6, 2])].concat()),
        (0x0A, Vec::new()),
        (0x809, words(&[0x600, 0x10, 0, 0, 0, 0, 0, 0])),
        (0x208, words(&[2, 0, 2, 255, 0, 0, 0x20, 0])),
        (0x204, [words(&[0, 0, 1]), text("Partner")].concat()),
        number(0, 400.0),
        (0xFD, words(&[1, 0, 0, 0, 0])),
        number(2, 310.0),
        (0x0A, Vec::new()),
    ];
    edit(&mut records);
    let globals = records.split_inclusive(|(kind, _)| *kind == 0x0A).next().unwrap();
    let start: usize = globals.iter().map(|(_, data)| 4 + data.len()).sum();
    let mut stream = Vec::new();
    for (kind, mut data) in records {
        if kind == 0x85 {
            data[..4].copy_from_slice(&(start as u32).to_le_bytes());
        }
        stream.extend([words(&[kind, data.len() as u16]), data].concat());
    }
    compound("Workbook", &stream)
}

/// A compound file with one stream.
pub fn compound(name: &str, stream: &[u8]) -> Vec<u8> {
    let mut file =
        cfb::CompoundFile::create_with_version(cfb::Version::V3, std::io::Cursor::new(Vec::new()))
            .unwrap();
    std::io::Write::write_all(&mut file.create_stream(name).unwrap(), stream).unwrap();
    file.into_inner().into_inner()
}
