//! Under default settings, a redline takes from the other file only what its pages show.

use std::collections::BTreeSet;
use std::io::Cursor;

use onediff_compare::{Settings, compare};
use onediff_docx::{RedlineOptions, Rewriter};
use onediff_model::{FindingKind, Limits, NodeKind, Pair, Side, Warning, WarningKind};

use crate::generate::Author;
use crate::inspect::Opened;
use crate::markup::{
    Docx, block, bookmark, bound, comment, commented, control_with, docx, field, field_character,
    field_start, paragraph, run, style, styled, tracked, zip,
};
use crate::round_trip::for_seeds;
use crate::{hosted_by, read, redline_under, redline_with, resolve};

const BLACK_HIGHLIGHT: &str = r#"<w:highlight w:val="black"/>"#;

fn redline(old: &[u8], new: &[u8]) -> (Opened, Vec<Warning>) {
    let (bytes, warnings) =
        redline_under(&Settings::default(), Pair::new(old, new), &RedlineOptions::default());
    (Opened::new(&bytes), warnings)
}

fn price(look: &str, amount: &str) -> String {
    block("", &[run("The price is "), styled(look, amount), run(" in all.")].concat())
}

fn clean(file: &[u8]) -> (Vec<u8>, String) {
    let mut rewriter = Rewriter::open(file.to_vec(), &Limits::default()).unwrap();
    let removed = rewriter.clean().unwrap();
    (rewriter.save().unwrap(), removed.to_string())
}

/// The letters of each story that the pages show. Sections may share a header or each have a copy.
fn shown(file: &[u8]) -> BTreeSet<String> {
    let document = read(file).0;
    let roots = document.stories().iter().map(|story| document.node(story.root));
    let public = roots.filter(|root| !matches!(root.kind, NodeKind::Hidden | NodeKind::Comment));
    let letters = public
        .map(|root| document.text()[root.span.clone()].replace(|c: char| !c.is_alphanumeric(), ""));
    letters.filter(|letters| !letters.is_empty()).collect()
}

#[test]
fn an_index_entry_comes_along_only_if_its_paragraph_shows_its_words() {
    for (entry, is_carried) in [("Side letter", true), ("letter:side", true), ("Walk away", false)]
    {
        let code = format!(r#"<w:r><w:instrText> XE "{entry}" \b </w:instrText></w:r>"#);
        let marked =
            [field_character("begin"), code, field_character("end"), run("Side letter")].concat();
        let (opened, _) =
            redline(&docx(&(block("", &marked) + &price("", "nine"))), &docx(&price("", "nine")));
        assert_eq!(opened.text_of("word/document.xml").contains("XE "), is_carried, "{entry}");
    }
}

#[test]
fn a_picture_comes_along_without_what_its_crop_hides() {
    let file = |picture: &image::RgbImage| {
        let mut file = Docx::default();
        let cropped = r#"<a:blipFill><a:srcRect r="50000"/><a:blip "#;
        let drawing = file
            .picture([0; 3])
            .replace("<a:blip ", cropped)
            .replace("</a:graphicData>", "</a:blipFill></a:graphicData>");
        let mut opened = Opened::new(&file.body(&(block("", &drawing) + &price("", "nine"))));
        let mut png = Cursor::new(Vec::new());
        picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
        opened.files.insert("word/media/image0.png".into(), png.into_inner());
        zip(&opened.files)
    };
    for (hidden, expected) in [([10, 20], [10, 20, 255, 255]), ([30, 30], [10, 20, 30, 30])] {
        let row = [10, 20, hidden[0], hidden[1]];
        let picture = image::RgbImage::from_fn(4, 1, |x, _| image::Rgb([row[x as usize]; 3]));
        let (opened, _) = redline(&file(&picture), &docx(&price("", "nine")));
        let (_, bytes) = opened.files.iter().find(|(name, _)| name.ends_with(".png")).unwrap();
        assert_eq!(image::load_from_memory(bytes).unwrap().into_luma8().into_raw(), expected);
    }
}

#[test]
fn random_redlines_have_the_comments_of_their_host_alone_and_lose_nothing_that_shows() {
    for_seeds(100, |seed| {
        let mut author = Author::new(seed);
        let old = author.sample();
        let files = Pair::new(old.render(0), author.revise(&old).render(1));
        let host = Side::BOTH[seed as usize % 2];
        let (bytes, _) = redline_under(
            &Settings::default(),
            files.as_ref().map(Vec::as_slice),
            &hosted_by(host),
        );
        let opened = Opened::new(&bytes);
        opened.assert_sound();
        assert_eq!(opened.marked("w:comment"), Opened::new(&files[host]).marked("w:comment"));
        let (whole, _) = redline_with(files.as_ref().map(Vec::as_slice), &hosted_by(host));
        for side in Side::BOTH {
            assert_eq!(shown(&resolve(&bytes, side)), shown(&resolve(&whole, side)));
        }
    });
}

#[test]
fn cleaning_a_random_file_leaves_its_pages_and_nothing_more_to_remove() {
    for_seeds(60, |seed| {
        let file = Author::new(seed).sample().render(seed as usize % 3);
        let (cleaned, _) = clean(&file);
        let opened = Opened::new(&cleaned);
        opened.assert_sound();
        assert_eq!((opened.all("w:comment").len(), shown(&cleaned)), (0, shown(&file)));
        assert_eq!(clean(&cleaned).1, "nothing");
    });
}

#[test]
fn unseen_words_that_reject_all_lacks_are_reported_and_not_quoted() {
    let dark_shading = r#"<w:color w:val="000000"/><w:shd w:val="clear" w:fill="000000"/>"#;
    for look in ["<w:vanish/>", r#"<w:color w:val="FFFFFF"/>"#, BLACK_HIGHLIGHT, dark_shading] {
        let (opened, warnings) = redline(&docx(&price(look, "750k")), &docx(&price("", "")));
        assert!(!opened.text_of("word/document.xml").contains("750"), "{look}");
        assert!(
            warnings[0].kind() == Some(WarningKind::DocxNotCarried)
                && warnings[0].message.contains("hidden text"),
            "{warnings:?}"
        );
        assert!(!warnings[0].message.contains("750"));
    }
}

fn shape(style: &str, rest: &str) -> String {
    format!(
        r#"<w:r><w:pict><v:shape style="position:absolute;{style}" {rest}</v:shape></w:pict></w:r>"#
    )
}

#[test]
fn white_words_are_hidden_unless_a_shape_may_lie_behind_them() {
    for (header, is_hidden) in [
        (shape("height:300pt;z-index:-1", r#"><v:textpath string="DRAFT"/>"#), true),
        (shape("height:300pt;z-index:-1", r#"filled="f">"#), true),
        (shape("height:40pt;z-index:-1", r#"fillcolor="navy">"#), true),
        (shape("height:800pt;z-index:-1", r#"fillcolor="navy">"#), false),
    ] {
        let mut file = Docx::default();
        let id = file.part("header", &block("", &header));
        let section =
            format!(r#"<w:sectPr><w:headerReference w:type="default" r:id="{id}"/></w:sectPr>"#);
        let file = file.body(&(price(r#"<w:color w:val="FFFFFF"/>"#, "750k") + &section));
        assert_eq!(shown(&file).iter().all(|story| !story.contains("750")), is_hidden, "{header}");
    }
}

#[test]
fn a_black_shape_hides_a_paragraph_that_it_surely_covers_and_is_otherwise_a_warning() {
    for (size, is_hidden) in
        [("margin-left:-2pt;width:300pt", true), ("margin-left:60pt;width:30pt", false)]
    {
        let cover = shape(&format!("{size};height:16pt;z-index:3"), r#"fillcolor="black">"#);
        let file =
            docx(&(block("", &(run("The floor is 750k") + &cover)) + &paragraph("Fees are due.")));
        assert_eq!(shown(&file).iter().all(|story| !story.contains("750")), is_hidden);
        assert_eq!(
            read(&file)
                .0
                .warnings()
                .iter()
                .any(|warning| warning.kind() == Some(WarningKind::DocxCovered)),
            !is_hidden
        );
    }
}

#[test]
fn hidden_within_hidden_shows() {
    let styles = style("Note", "Note", "<w:rPr><w:vanish/></w:rPr>")
        + &style("Aside", "Aside", "<w:rPr><w:vanish/></w:rPr>").replace("paragraph", "character");
    let body = block(
        r#"<w:pStyle w:val="Note"/>"#,
        &(run("floor") + &styled(r#"<w:rStyle w:val="Aside"/>"#, "price")),
    );
    assert_eq!(
        shown(&Docx::default().with("styles", &styles).body(&body)),
        ["price".to_owned()].into()
    );
}

#[test]
fn a_field_whose_code_tells_more_than_its_result_comes_along_as_that_result() {
    let of_page =
        [field_start("IF").replace(&field_character("separate"), ""), field("PAGE", &run("1"))]
            .concat();
    for (markup, keeps_code) in [
        (field(r#"LINK Excel.Sheet.12 "C:\\floor.xlsx""#, &run("nine")), false),
        (field(r#"IF 1 = 1 "nine" "floor""#, &run("nine")), false),
        (format!(r#"<w:fldSimple w:instr="FILLIN floor">{}</w:fldSimple>"#, run("nine")), false),
        (field(r#"COMMENTS "the floor is six""#, &run("nine")), false),
        (field(r"TITLE \* MERGEFORMAT", &run("nine")), true),
        (field("REF floor", &run("nine")), true),
        (
            [of_page, field_character("separate"), run("nine"), field_character("end")].concat(),
            true,
        ),
    ] {
        let old = docx(&(block("", &markup) + &paragraph("Fees are due.")));
        let (opened, _) = redline(&old, &docx(&paragraph("Fees are due.")));
        opened.assert_sound();
        assert!(opened.marked("w:del").concat().ends_with("nine"));
        for file in [opened, Opened::new(&clean(&old).0)] {
            assert_eq!(file.text_of("word/document.xml").contains("nstr"), keeps_code, "{markup}");
            assert_eq!(file.all("w:fldChar").is_empty(), !keeps_code);
        }
    }
}

#[test]
fn white_words_on_a_dark_ground_are_seen() {
    let look = r#"<w:color w:val="FFFFFF"/><w:shd w:val="clear" w:fill="000080"/>"#;
    let (opened, _) = redline(&docx(&price(look, "seven")), &docx(&price(look, "nine")));
    assert_eq!(opened.marked("w:del"), ["seven"]);
}

#[test]
fn words_under_a_black_highlight_are_a_failed_redaction_only_in_the_new_file() {
    let [covered, removed] =
        ["750k", ""].map(|amount| read(&docx(&price(BLACK_HIGHLIGHT, amount))).0);
    for (old, new, expected) in
        [(&removed, &covered, 1), (&covered, &covered, 1), (&covered, &removed, 0)]
    {
        let comparison = compare(Pair::new(old.clone(), new.clone()), &Settings::default());
        let findings = comparison.findings().iter();
        assert_eq!(
            findings.filter(|own| own.kind == FindingKind::FailedRedaction).count(),
            expected
        );
    }
}

#[test]
fn a_redline_is_neither_locked_nor_shown_without_its_markup() {
    for (setting, is_lock) in [
        (r#"<w:documentProtection w:edit="readOnly" w:enforcement="1"/>"#, true),
        (r#"<w:writeProtection w:recommended="1"/>"#, true),
        (r#"<w:revisionView w:markup="0"/>"#, false),
    ] {
        let file = |amount| {
            Docx::default()
                .with("settings", &format!("<w:zoom/>{setting}"))
                .body(&price("", amount))
        };
        let (opened, warnings) = redline(&file("seven"), &file("nine"));
        assert!(opened.text_of("word/settings.xml").ends_with("<w:zoom/></w:settings>"));
        assert_eq!(
            warnings.iter().any(|warning| warning.kind() == Some(WarningKind::DocxUnlocked)),
            is_lock
        );
    }
}

#[test]
fn cleaning_counts_what_goes_and_keeps_what_the_pages_need() {
    let cited = bookmark(
        1,
        "fees",
        &bookmark(2, "walk_away", &commented(0, &bound("/deal[1]/price[1]", "900"))),
    );
    let body =
        block("", &(cited + &field("REF fees", &run("above")) + &tracked("ins", 3, &run(" net"))))
            + &price("<w:vanish/>", "750k").replace("<w:p>", r#"<w:p w:rsidR="00A1B2C3">"#);
    let file = Docx::default()
        .with("comments", &comment(0, "Too low"))
        .with_store("<deal><price>900</price><floor>750</floor></deal>")
        .with_properties("<dc:title>Fallback</dc:title>")
        .body(&body);
    let (cleaned, removed) = clean(&file);
    assert_eq!(
        removed,
        "1 tracked change (accepted), 1 comment, 1 property, 1 hidden passage, 1 revision-session id, \
         1 unused bookmark, 1 item of custom XML"
    );
    let opened = Opened::new(&cleaned);
    assert_eq!(opened.bookmarks(), ["fees"].into());
    assert!(
        opened
            .text_of("customXml/item1.xml")
            .ends_with("<deal><price>900</price><floor></floor></deal>")
    );
}

#[test]
fn what_a_control_a_field_or_a_ruby_keeps_out_of_sight_is_neither_brought_along_nor_left() {
    let hidden = |text: &str| styled("<w:vanish/>", text);
    let in_field = |code: &str, rest: &str| {
        let code = format!("<w:r><w:instrText>{code}</w:instrText></w:r>");
        [field_character("begin"), code, rest.to_owned(), field_character("end")].concat()
    };
    let separator = field_character("separate");
    let choices = r#"<w:dropDownList w:lastValue="7712"><w:listItem w:displayText="7712" w:value="7712"/></w:dropDownList>"#;
    let (guide, base) = (hidden("7712"), run("base"));
    for content in [
        control_with(r#"<w:date w:fullDate="7712-12-03T00:00:00Z"/>"#, &run("soon")),
        control_with(choices, &hidden("7712")),
        in_field(r#"HYPERLINK "https://example.org/7712""#, &(separator.clone() + &hidden("here"))),
        in_field("REF a", &[hidden("7712"), separator.clone(), run("one")].concat()),
        control_with(choices, &styled(BLACK_HIGHLIGHT, "7712")),
        in_field(
            r#"HYPERLINK "https://example.org/7712""#,
            &(separator.clone() + &styled(BLACK_HIGHLIGHT, "here")),
        ),
        format!(
            r#"<w:r><w:rPr>{BLACK_HIGHLIGHT}</w:rPr><w:fldChar w:fldCharType="begin"><w:ffData><w:ddList>
            <w:listEntry w:val="7712"/></w:ddList></w:ffData></w:fldChar></w:r>
            <w:r><w:instrText>FORMDROPDOWN</w:instrText></w:r>{}"#,
            field_character("end")
        ),
        field("= 7712*1.4", "10797"),
        format!(r#"<w:fldSimple w:instr="= 7712*1.4">{}</w:fldSimple>"#, run("10797")),
        field(r#"AUTOTEXTLIST "fee" \t "7712""#, "fee"),
        format!("<w:r><w:ruby><w:rt>{guide}</w:rt><w:rubyBase>{base}</w:rubyBase></w:ruby></w:r>"),
    ] {
        let file = docx(&block("", &(run("Pay ") + &content)));
        let (redline, _) = redline(&file, &docx(&paragraph("Pay now")));
        for opened in [redline, Opened::new(&clean(&file).0)] {
            assert!(!opened.text_of("word/document.xml").contains("7712"), "{content}");
        }
    }
    let sum = docx(&block("", &field("=SUM(ABOVE)", "500")));
    assert!(Opened::new(&clean(&sum).0).text_of("word/document.xml").contains("SUM"));
}
