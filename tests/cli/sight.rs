//! Pictures in the outputs, the third verdict, and what a pen does to a scan.

use std::io::Cursor;

use image::{GrayImage, ImageFormat, Luma};
use onediff::{Form, Options, OutputOptions, Side, View, compare_bytes};

use crate::Desk;

const TERMS: &str = "BT /F 12 Tf 72 720 Td (The Customer shall pay the prices below each month.) Tj \
    0 -20 Td (The Supplier shall keep the equipment in good order.) Tj \
    0 -20 Td (Either party may end this agreement by written notice.) Tj ET\n";

/// One page for each content stream. `/Picture` is the grey `picture`, if there is one.
fn pdf(contents: &[&str], picture: Option<&GrayImage>) -> Vec<u8> {
    use lopdf::{Document, Object, Stream, dictionary};
    let mut file = Document::with_version("1.7");
    let tree = file.new_object_id();
    let font = dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Helvetica" };
    let mut resources = dictionary! { "Font" => dictionary! { "F" => font } };
    if let Some(picture) = picture {
        let entries = dictionary! {
            "Subtype" => "Image", "Width" => picture.width(), "Height" => picture.height(),
            "ColorSpace" => "DeviceGray", "BitsPerComponent" => 8,
        };
        let id = file.add_object(Stream::new(entries, picture.to_vec()));
        resources.set("XObject", dictionary! { "Picture" => id });
    }
    let mut pages: Vec<Object> = Vec::new();
    for content in contents {
        let content = file.add_object(Stream::new(dictionary! {}, content.as_bytes().to_vec()));
        let size = [0, 0, 612, 792].map(Object::from).to_vec();
        let page = dictionary! {
            "Type" => "Page", "Parent" => tree, "MediaBox" => size, "Contents" => content,
            "Resources" => resources.clone(),
        };
        pages.push(file.add_object(page).into());
    }
    let count = pages.len() as i64;
    file.set_object(tree, dictionary! { "Type" => "Pages", "Kids" => pages, "Count" => count });
    let root = file.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    file.trailer.set("Root", root);
    let mut bytes = Vec::new();
    file.save_to(&mut bytes).unwrap();
    bytes
}

fn stripes(width: u32) -> GrayImage {
    GrayImage::from_fn(120, 60, |x, _| Luma([if (x / width).is_multiple_of(2) { 0 } else { 255 }]))
}

#[test]
fn a_changed_picture_is_described_boxed_and_shown_old_beside_new() {
    let content = format!("{TERMS} 90 0 0 45 72 600 cm /Picture Do");
    let [old, new] = [10, 15].map(|width| pdf(&[&content], Some(&stripes(width))));
    let redline = compare_bytes(&old, &new, &Options::default()).unwrap();
    let [change] = redline.changes() else { panic!("{:?}", redline.changes()) };
    assert_eq!(change.detail.as_deref(), Some("picture changed"));

    let render = |form, options: OutputOptions| redline.render(form, &options).unwrap().bytes;
    let page = String::from_utf8(render(Form::Html, Default::default())).unwrap();
    // Once in the summary, and once in the text.
    for tag in ["del", "ins"] {
        let pictures = page
            .split("<img")
            .filter(|rest| rest.split_once('>').unwrap().1.starts_with(&format!("</{tag}>")));
        assert_eq!(pictures.count(), 2, "{tag}");
    }

    let subtypes = |bytes: Vec<u8>, wanted: &[u8]| {
        let file = lopdf::Document::load_mem(&bytes).unwrap();
        let entries = file.objects.values().filter_map(|object| {
            object.as_dict().ok().or(object.as_stream().ok().map(|stream| &stream.dict))
        });
        entries
            .filter(|entries| {
                entries.get(b"Subtype").and_then(|name| name.as_name()).ok() == Some(wanted)
            })
            .count()
    };
    assert_eq!(
        subtypes(render(Form::Pdf, OutputOptions::default().view(View::Inline)), b"Image"),
        2
    );
    assert_eq!(subtypes(render(Form::Pdf, Default::default()), b"Square"), 1);
}

#[test]
fn a_page_that_cannot_be_read_makes_every_output_say_incomplete() {
    let desk = Desk::new();
    let whole = pdf(&[TERMS, "% first"], None);
    // The second page's content leads to an object that the file does not have.
    let mut damaged = lopdf::Document::load_mem(&whole).unwrap();
    let page = damaged.get_pages()[&2];
    damaged.get_dictionary_mut(page).unwrap().set("Contents", (999, 0));
    let mut bytes = Vec::new();
    damaged.save_to(&mut bytes).unwrap();
    desk.write("old/a.pdf", &bytes);
    desk.write("new/a.pdf", [&bytes[..], b"\n% saved again\n"].concat());

    let ran = desk.run("compare old/a.pdf new/a.pdf --exit-code");
    assert!(
        ran.code == 1 && ran.out.contains("Incomplete") && !ran.out.contains("No differences"),
        "{}",
        ran.out
    );
    for (name, options) in [("a.html", ""), ("b.html", " --clean"), ("a.md", ""), ("a.csv", "")] {
        desk.ok(&format!("compare old/a.pdf new/a.pdf -o {name}{options}"));
        assert!(desk.text(name).contains("Incomplete"), "{name}");
    }
    for view in ["marked", "inline", "marked --annotations-only"] {
        desk.ok(&format!("compare old/a.pdf new/a.pdf -o a.pdf --view {view}"));
        assert!(desk.ok("read a.pdf").contains("Incomplete"), "{view}");
    }
    desk.ok("compare old/a.pdf new/a.pdf -o a.json");
    assert!(desk.text("a.json").contains("\"complete\":false"));
    assert_eq!(desk.run("batch old new --out-dir out --exit-code").code, 1);
    assert!(desk.text("out/index.csv").contains("a.pdf,incomplete"));

    // The same bytes leave nothing in doubt.
    assert_eq!(desk.run("compare old/a.pdf old/a.pdf --exit-code").code, 0);
}

/// The page as poppler prints it at 300 dpi.
fn scanned(content: &str) -> GrayImage {
    let desk = Desk::new();
    desk.write("page.pdf", pdf(&[content], None));
    assert_eq!(desk.program("pdftoppm", "-r 300 -gray -png -singlefile page.pdf page").code, 0);
    image::load_from_memory(&desk.read("page.png")).unwrap().into_luma8()
}

fn png(picture: &GrayImage) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// The new words and the detail of each substantive change.
fn substantive(old: &[u8], new: &[u8]) -> Vec<String> {
    let redline = compare_bytes(old, new, &Options::default()).unwrap();
    let changes = redline.changes().iter().filter(|change| change.substantive);
    changes
        .map(|change| change.detail.clone().unwrap_or(change.text(Side::New).to_owned()))
        .collect()
}

#[test]
#[ignore = "needs tesseract and poppler"]
fn a_pen_line_and_a_signature_on_a_scan_are_changes_and_pale_print_is_read() {
    let agreed = pdf(&[TERMS], None);
    for (content, expected) in [
        (TERMS.to_owned(), &[][..]),
        (format!("0.78 g {TERMS}"), &[]),
        (format!("{TERMS} 0.8 w 70 703.5 m 360 703 l S"), &["line through 9 words"]),
        (
            format!("{TERMS} 1 w 100 560 m 110 620 130 520 150 590 c 170 640 180 520 230 580 c S"),
            &["signature or other mark added"],
        ),
    ] {
        assert_eq!(substantive(&agreed, &png(&scanned(&content))), expected, "{content}");
    }
}

#[test]
#[ignore = "needs tesseract and poppler"]
fn a_dark_bar_or_box_on_a_blurred_scan_is_a_change_unless_it_is_the_ground_of_words() {
    let agreed = pdf(&[TERMS], None);
    let blurred = |content: &str| png(&image::imageops::blur(&scanned(content), 1.2));
    let boxes = ["72 500 200 14", "72 400 200 150", "0.3 g 72 400 50 150", "36 400 540 140"];
    for shape in boxes.map(|corners| format!("{corners} re f")) {
        let found = substantive(&agreed, &blurred(&format!("{TERMS} {shape}")));
        assert_eq!(found, ["signature or other mark added"], "{shape}");
    }
    for (ground, ink) in [(0.0, 1), (0.42, 1), (0.65, 0), (0.7, 0)] {
        let words = TERMS.replace("(Either", &format!("{ink} g (Either"));
        let shaded = format!("{ground} g 66 674 400 20 re f 0 g {words}");
        assert_eq!(substantive(&agreed, &blurred(&shaded)), [""; 0], "{ground}");
    }
}

#[test]
#[ignore = "needs tesseract and poppler"]
fn a_figure_that_a_bar_cuts_on_a_scan_has_no_value() {
    let terms =
        format!("{TERMS} BT /F 12 Tf 72 640 Td ($12,500 is the fee for each year.) Tj ET\n");
    let scan = png(&scanned(&format!("{terms} 92.6 636 24 14 re f")));
    let redline = compare_bytes(&pdf(&[&terms], None), &scan, &Options::default()).unwrap();
    assert!(redline.to_numbered_list().contains("$12█"), "{}", redline.to_numbered_list());
    assert!(redline.changes().iter().all(|change| change.value_type.is_none()));
}

#[test]
#[ignore = "needs tesseract and poppler"]
fn a_clean_copy_says_that_it_keeps_a_text_layer() {
    let layered = format!("q 612 0 0 792 0 0 cm /Picture Do Q 3 Tr {TERMS}");
    let (old, new) = (pdf(&[TERMS], None), pdf(&[&layered], Some(&scanned(TERMS))));
    let desk = Desk::new();
    desk.write("old.pdf", old);
    desk.write("new.pdf", new);
    let ran = desk.run("compare old.pdf new.pdf --clean -o theirs.pdf");
    assert!(ran.err.contains("output.not-cleaned"), "{}", ran.err);
}

#[test]
#[ignore = "needs tesseract"]
fn words_under_or_on_a_picture_that_shows_none_are_hidden() {
    let secret = TERMS.replace("Customer", "Zebra").repeat(2);
    let cover = "q 612 0 0 792 0 0 cm /Picture Do Q\n";
    for level in [0, 140, 255] {
        for page in [format!("{secret} {cover}"), format!("{cover} 3 Tr {secret}")] {
            let picture = GrayImage::from_pixel(60, 80, Luma([level]));
            let new = pdf(&[TERMS, &page], Some(&picture));
            let redline = compare_bytes(&pdf(&[TERMS], None), &new, &Options::default()).unwrap();
            assert_ne!(redline.verdict(), onediff::Verdict::Same);
            assert!(!redline.to_numbered_list().contains("Zebra"), "{level} {page}");
        }
    }
}

#[test]
#[ignore = "needs tesseract and poppler"]
fn a_scan_is_read_whatever_text_is_typed_around_or_under_it() {
    let terms =
        |rate: &str| format!("{TERMS} BT /F 12 Tf 72 640 Td (The rate is {rate} a year.) Tj ET\n");
    let scan = scanned(&terms("1.5%"));
    let picture = "q 612 0 0 792 0 0 cm /Picture Do Q\n";
    let legend = "BT /F 8 Tf 72 40 Td (This copy was made by the records office of the company, and may be \
        shown only to those who have signed for it in the register that the office keeps.) Tj ET\n";
    for (old, new) in [
        (terms("15%"), picture.to_owned()),
        (terms("15%"), format!("{picture} 3 Tr {}", terms("15%"))),
        (terms("15%") + legend, format!("{picture} {legend}")),
    ] {
        assert_eq!(substantive(&pdf(&[&old], None), &pdf(&[&new], Some(&scan))), ["1.5%"], "{new}");
    }
}
