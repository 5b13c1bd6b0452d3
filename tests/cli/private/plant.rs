//! Versions of a contract with a marker in every place that no page shows.
//!
//! A marker names its place and its version, such as `zqcommentold`.

use lopdf::{Object, dictionary};

use crate::pdf;
use crate::word::{
    Docx, block, bookmark, bound, comment, commented, control_with, field, group, paragraph, run,
    style, styled, table, text_box, tracked,
};

/// How every marker starts.
pub const MARKER: &str = "zq";

/// The clauses of a version. Each one after the first has lost, moved and reworded some.
pub fn clauses(seed: u64, version: usize) -> Vec<String> {
    let mut lots = fastrand::Rng::with_seed(seed);
    let short =
        |clause: String| clause.split(' ').skip(1).take(8).collect::<Vec<_>>().join(" ") + ".";
    let mut clauses: Vec<String> = pdf::clauses(seed, 10).into_iter().map(short).collect();
    for _ in 0..version {
        clauses.remove(lots.usize(..clauses.len()));
        let moved = clauses.remove(lots.usize(..clauses.len()));
        clauses.insert(lots.usize(..clauses.len()), moved);
        let reworded = lots.usize(..clauses.len());
        clauses[reworded] = clauses[reworded].replace("Each", "Any");
    }
    clauses
}

/// What a Word file keeps beside the words of a paragraph.
fn word_inlines(file: &mut Docx, marker: &dyn Fn(&str) -> String) -> Vec<String> {
    let hidden = |place: &str| styled("<w:vanish/>", &marker(place));
    let described =
        format!(r#"name="{}" descr="{}""#, marker("picturename"), marker("alternative"));
    let tip = format!(r#"<w:hyperlink w:tooltip="{}" "#, marker("tip"));
    let names =
        format!(r#"<w:alias w:val="{}"/><w:tag w:val="{}"/>"#, marker("alias"), marker("tag"));
    vec![
        commented(0, &run(" remarked")),
        hidden("hidden"),
        styled(r#"<w:rStyle w:val="Aside"/>"#, &marker("styled")),
        styled(r#"<w:color w:val="FFFFFF"/>"#, &marker("white")),
        styled(r#"<w:highlight w:val="black"/>"#, &marker("black")),
        bookmark(7, &marker("bookmark"), &run(" noted")),
        tracked("del", 8, &run(&marker("deleted"))).replace("Counsel", &marker("reviser")),
        r#"<w:r><w:rPr><w:vanish/></w:rPr><w:footnoteReference w:id="2"/></w:r>"#.to_owned(),
        text_box(&block("", &(run("Boxed") + &hidden("box")))),
        file.link(&format!("https://example.com/{}", marker("address")), &hidden("link")),
        file.link("https://example.com/terms", &run(" linked")).replace("<w:hyperlink ", &tip),
        file.picture([0, 90, 0]).replace(r#"name="Picture""#, &described),
        control_with(&names, &run(" filled")),
        bound("/deal[1]/price[1]", "900"),
        field(&format!(r#"INCLUDETEXT "C:\\{}.docx""#, marker("path")), &run(" included")),
        field(
            &format!(r#"HYPERLINK "https://example.com" \o "{}""#, marker("tipoffield")),
            &run(" cited"),
        ),
        field(&format!(r#"XE "{}""#, marker("entry")), ""),
        format!(
            "<m:oMath><m:r><m:t>x</m:t></m:r><m:r><w:rPr><w:vanish/></w:rPr><m:t>{}</m:t></m:r></m:oMath>",
            marker("math")
        ),
    ]
}

pub fn word_file(seed: u64, version: usize, name: &str) -> Vec<u8> {
    let marker = |place: &str| format!("{MARKER}{place}{name}");
    let variable = format!(
        r#"<w:docVars><w:docVar w:name="floor" w:val="{}"/></w:docVars>"#,
        marker("variable")
    );
    let notes = [(2, "hiddennote"), (3, "uncitednote")].map(|(id, place)| {
        format!(r#"<w:footnote w:id="{id}">{}</w:footnote>"#, paragraph(&marker(place)))
    });
    let mut file = Docx::default()
        .with("comments", &comment(0, &marker("comment")).replace("Counsel", &marker("commenter")))
        .with(
            "styles",
            &style("Aside", "Aside", "<w:rPr><w:vanish/></w:rPr>")
                .replace("paragraph", "character"),
        )
        .with("settings", &variable)
        .with("footnotes", &notes.concat())
        .with_store(&format!("<deal><price>900</price><floor>{}</floor></deal>", marker("store")))
        .with_properties(&format!(
            "<dc:title>{}</dc:title><dc:creator>{}</dc:creator>",
            marker("title"),
            marker("creator")
        ));
    let mut lots = fastrand::Rng::with_seed(seed * 3 + version as u64);
    let mut paragraphs: Vec<String> =
        clauses(seed, version).iter().map(|clause| run(clause)).collect();
    for inline in word_inlines(&mut file, &marker) {
        let chosen = lots.usize(..paragraphs.len());
        paragraphs[chosen] += &inline;
    }
    let headers = [
        ("default", block("", &(run("Supply terms") + &styled("<w:vanish/>", &marker("header"))))),
        ("first", paragraph(&marker("unusedheader"))),
    ];
    let references = headers.map(|(pages, content)| {
        format!(r#"<w:headerReference w:type="{pages}" r:id="{}"/>"#, file.part("header", &content))
    });
    let mut body: Vec<String> = paragraphs.iter().map(|content| block("", content)).collect();
    let merged = table(&[&["Fee"], &[&marker("mergedcell")]])
        .replace("<w:tc>", "<w:tc><w:tcPr><w:vMerge/></w:tcPr>")
        .replacen("<w:vMerge/>", r#"<w:vMerge w:val="restart"/>"#, 1);
    body.insert(lots.usize(..body.len()), merged);
    file.body(&(body.concat() + &group("sectPr", &references.concat())))
}

pub fn pdf_file(seed: u64, version: usize, name: &str) -> Vec<u8> {
    let marker = |place: &str| format!("{MARKER}{place}{name}");
    let string = |place: &str| Object::string_literal(marker(place));
    let mut file = pdf::File::new();
    let layer = file.resource("Properties", "Off", dictionary! { "Type" => "OCG" });
    let metadata = file.stream(
        dictionary! { "Type" => "Metadata" },
        &format!("<title>{}</title>", marker("metadata")),
    );
    let attachment = file.stream(dictionary! { "Type" => "EmbeddedFile" }, &marker("attachment"));
    let attachments =
        vec![string("filename"), dictionary! { "EF" => dictionary! { "F" => attachment } }.into()];
    file.catalog = dictionary! {
        "OCProperties" => dictionary! { "OCGs" => vec![layer.into()], "D" => dictionary! { "OFF" => vec![layer.into()] } },
        "Metadata" => metadata,
        "Names" => dictionary! { "EmbeddedFiles" => dictionary! { "Names" => attachments } },
    };
    let row = |index: usize| 90.0 + 60.0 * index as f32;
    let clauses = clauses(seed, version);
    let mut content: String =
        clauses.iter().enumerate().map(|(at, clause)| pdf::text(40.0, row(at), clause)).collect();
    let mut rows: Vec<usize> = (0..10).collect();
    fastrand::Rng::with_seed(seed * 3 + version as u64).shuffle(&mut rows);
    for (index, place) in rows.into_iter().zip([
        "white",
        "invisible",
        "clipped",
        "covered",
        "erased",
        "layer",
        "outside",
    ]) {
        let words = pdf::text(
            if place == "outside" { -500.0 } else { 72.0 },
            row(index) + 25.0,
            &marker(place),
        );
        let area = format!("70 {} 200 16 re f", pdf::HEIGHT - row(index) - 29.0);
        content += &match place {
            "white" => format!("q 1 g {words} Q\n"),
            "invisible" => format!("q 3 Tr {words} Q\n"),
            "clipped" => format!("q 0 0 10 10 re W n {words} Q\n"),
            "covered" => format!("{words} {area}\n"),
            "erased" => format!("{words} q 1 g {area} Q\n"),
            "layer" => format!("/OC /Off BDC {words} EMC\n"),
            _ => words,
        };
    }
    let note = dictionary! { "Subtype" => "Text", "Rect" => pdf::numbers([10, 700, 30, 720]), "Contents" => string("comment"), "T" => string("commenter") };
    let mut document =
        file.page_with(&content, dictionary! { "Annots" => vec![note.into()] }).finish();
    let properties = document
        .add_object(dictionary! { "Title" => string("title"), "Author" => string("creator") });
    document.trailer.set("Info", properties);
    pdf::save(document)
}
