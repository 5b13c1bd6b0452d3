//! Scans. Most tests need no tesseract, since they print and read with [`mock`].

mod mock;

use std::io::Cursor;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use image::{ImageFormat, Luma};
use onediff::{
    Category, ErrorKind, Form, Input, Ocr, Options, OutputOptions, Redline, Side, Tesseract,
    Warning, WarningKind,
};

use self::mock::{Mock, SIZE, TERMS, png, print, turn};
use crate::{Desk, sample};

fn compare(old: &str, scan: &[u8], mock: Mock) -> Redline {
    onediff::compare_bytes(old.as_bytes(), scan, &Options::default().recogniser(mock)).unwrap()
}

/// Each change as `old→new`, with a `?` if it is uncertain.
fn changes(redline: &Redline) -> Vec<String> {
    let changes = redline.changes().iter();
    changes
        .map(|change| {
            format!(
                "{}→{}{}",
                change.text(Side::Old),
                change.text(Side::New),
                if change.uncertain { "?" } else { "" }
            )
        })
        .collect()
}

fn corrected(redline: &Redline) -> usize {
    redline
        .ledger()
        .iter()
        .filter(|line| line.category == Category::Recognition)
        .map(|line| line.count)
        .sum()
}

/// The kind of each warning, and its pages.
fn kinds(warnings: &[Warning]) -> Vec<(WarningKind, Vec<u32>)> {
    warnings.iter().map(|warning| (warning.kind().unwrap(), warning.pages.clone())).collect()
}

#[test]
fn a_scan_is_read_however_it_lies() {
    use image::imageops::{rotate90, rotate180, rotate270};
    let signed = TERMS.replace("30", "60");
    let (straight, skewed) = (print(&signed, 0.0), print(&signed, -3.0));
    for (index, picture) in
        [rotate90(&straight), rotate180(&skewed), rotate270(&skewed), straight, skewed]
            .iter()
            .enumerate()
    {
        assert_eq!(
            changes(&compare(TERMS, &png(picture), Mock::default())),
            ["30 days→60 days"],
            "{index}"
        );
    }
}

#[test]
fn a_misreading_that_a_second_look_mends_is_only_counted_on_either_side() {
    let mock =
        Mock { at_first: &[("30", "80"), ("Clark", "Clerk"), ("not", "now")], ..Mock::default() };
    let (scan, options) = (png(&print(TERMS, 1.0)), Options::default().recogniser(mock));
    for (old, new) in [(TERMS.as_bytes(), &scan[..]), (&scan[..], TERMS.as_bytes())] {
        let redline = onediff::compare_bytes(old, new, &options).unwrap();
        assert_eq!((changes(&redline), corrected(&redline)), (Vec::new(), 3));
    }
    let strict = onediff::compare_bytes(
        TERMS.as_bytes(),
        &scan,
        &options.report(Category::Recognition, true),
    );
    assert_eq!(strict.unwrap().changes().len(), 3);
}

#[test]
fn likeness_alone_forgives_a_plain_word_but_no_number_name_or_negation() {
    let always = &[("return", "retum"), ("30", "3O"), ("Clark", "Clarh"), ("not", "nof")];
    let redline = compare(
        &TERMS.replace("Clark", "Clarb"),
        &png(&print(TERMS, 0.0)),
        Mock { always, ..Mock::default() },
    );
    assert_eq!(changes(&redline), ["30 days→3O days?", "not→nof?", "Clarb→Clarh?"]);
    assert_eq!(corrected(&redline), 1);
    for form in [Form::Html, Form::Csv, Form::Markdown, Form::Json] {
        let output = redline.render(form, &OutputOptions::default()).unwrap();
        assert!(String::from_utf8_lossy(&output.bytes).contains("uncertain"), "{form:?}");
    }
}

#[test]
fn a_small_real_change_is_sure() {
    let signed = TERMS.replace("30", "80").replace("Clark", "Clerk").replace("not", "now");
    let redline = compare(TERMS, &png(&print(&signed, 2.0)), Mock::default());
    assert_eq!(changes(&redline), ["30 days→80 days", "not→now", "Clark→Clerk"]);
}

#[test]
fn a_numeral_an_address_or_a_sentence_that_differs_by_a_stroke_is_a_change() {
    let always = &[("modem", "www.acrne.com")];
    for (old, printed, mock) in [
        (
            TERMS.replace("Clark", "II"),
            TERMS.replace("Clark", "III"),
            Mock { at_second: &[("III", "II")], ..Mock::default() },
        ),
        (
            TERMS.replace("modem", "www.acme.com"),
            TERMS.to_owned(),
            Mock { always, ..Mock::default() },
        ),
        (TERMS.to_owned(), TERMS.replace("says. Notices", "says notices"), Mock::default()),
    ] {
        let redline = compare(&old, &png(&print(&printed, 0.0)), mock);
        assert_eq!(
            (redline.changes().len(), corrected(&redline)),
            (1, 0),
            "{:?}",
            changes(&redline)
        );
    }
}

#[test]
fn a_recognised_page_is_a_warning_and_a_line_through_its_words_a_change() {
    let mut picture = print(TERMS, 0.0);
    let redline = compare(TERMS, &png(&picture), Mock::default());
    assert_eq!(kinds(redline.warnings()), [(WarningKind::PdfRecognised, vec![1])]);

    // The letters of "Customer" are narrowed, or they would pass for a dark ground.
    for x in 40 + 4 * 9..40 + 12 * 9 - 2 {
        if matches!((x - 40) % 9, 0 | 6) {
            (110..121).for_each(|y| picture.put_pixel(x, y, Luma([255])));
        }
        let pixel = picture.get_pixel_mut(x, 110 + 7);
        pixel[0] = pixel[0].min(100);
    }
    let redline = compare(TERMS, &png(&picture), Mock::default());
    let [change] = redline.changes() else { panic!("{:?}", redline.changes()) };
    assert_eq!(change.text(Side::New), "Customer");
    assert!(change.substantive && change.detail.as_deref() == Some("line through 1 word"));
}

#[test]
fn a_cut_picture_is_refused() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg] {
        let mut file = Cursor::new(Vec::new());
        print(TERMS, 0.0).write_to(&mut file, format).unwrap();
        let cut = file.get_ref()[..file.get_ref().len() * 3 / 5].to_vec();
        let error =
            Input::from_bytes("signed", cut, &Options::default().recogniser(Mock::default()))
                .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Damaged, "{format:?}");
    }
}

#[test]
fn a_mark_lies_on_its_words_despite_skew() {
    let skew = 4.0;
    let redline =
        compare(&TERMS.replace("receives", "orders"), &png(&print(TERMS, skew)), Mock::default());
    let marked = redline.render(Form::Pdf, &OutputOptions::default()).unwrap().bytes;
    let file = lopdf::Document::load_mem(&marked).unwrap();
    let annotations = file.get_page_annotations(file.page_iter().next().unwrap()).unwrap();
    let corners = annotations
        .iter()
        .find_map(|annotation| annotation.get(b"QuadPoints").ok())
        .unwrap()
        .as_array()
        .unwrap();
    let middle = |axis: usize| {
        corners
            .iter()
            .skip(axis)
            .step_by(2)
            .map(|value| f64::from(value.as_float().unwrap()))
            .sum::<f64>()
            / 4.0
    };
    // The word is the first of the second line, and a small picture has 110 pixels to the inch.
    let (x, y) = turn((40.0 + 35.0, 110.0 + 18.0 + 5.5), skew);
    let (x, y) = (f64::from(x) * 72.0 / 110.0, f64::from(SIZE.1 as f32 - y) * 72.0 / 110.0);
    assert!(
        (middle(0) - x).abs() < 2.5 && (middle(1) - y).abs() < 2.5,
        "{corners:?} is not at {x}, {y}"
    );
}

#[test]
fn every_page_of_a_tiff_is_read_and_counted() {
    let (pages, mut bytes) =
        ([TERMS, "This copy was signed by both parties in May."], Cursor::new(Vec::new()));
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut bytes).unwrap();
    for page in pages {
        encoder
            .write_image::<tiff::encoder::colortype::Gray8>(SIZE.0, SIZE.1, &print(page, 0.0))
            .unwrap();
    }
    let steps = Arc::new(Mutex::new(Vec::new()));
    let seen = steps.clone();
    let options = Options::default().recogniser(Mock::default()).on_progress(
        move |onediff::Progress { stage, done, total: pages, .. }| {
            if stage == onediff::Stage::Recognising {
                seen.lock().unwrap().push((done, pages))
            }
        },
    );
    let redline = onediff::compare_bytes(
        pages.join("\n\n").replace("May", "June").as_bytes(),
        bytes.get_ref(),
        &options,
    )
    .unwrap();
    assert_eq!(changes(&redline), ["June→May"]);
    steps.lock().unwrap().sort();
    assert_eq!(*steps.lock().unwrap(), [(0, 2), (1, 2), (2, 2)]);
}

const GERMAN: &str = "Der Lieferant haftet nicht für Schäden, die durch höhere Gewalt oder durch Verschulden des Kunden entstehen. ";

#[test]
fn a_language_without_data_ends_the_run_only_if_it_was_asked_for() {
    let options = Options::default().recogniser(Mock { has_only_english: true, ..Mock::default() });
    let (scan, german) = (png(&print(TERMS, 0.0)), GERMAN.repeat(3));
    let redline = onediff::compare_bytes(&scan, german.as_bytes(), &options).unwrap();
    assert!(redline.warnings().iter().any(|own| own.kind() == Some(WarningKind::OcrLanguage)
        && own.pages == [1]
        && own.message.contains("deu")));
    assert!(
        onediff::compare_bytes(&scan, german.as_bytes(), &options.ocr_language("deu")).is_err()
    );
}

#[test]
fn the_language_is_that_of_the_other_file_unless_it_is_given() {
    let german = GERMAN.repeat(3);
    for (options, language) in
        [(Options::default(), "deu"), (Options::default().ocr_language("fra"), "fra")]
    {
        let mock = Mock::default();
        onediff::compare_bytes(
            &png(&print(TERMS, 0.0)),
            german.as_bytes(),
            &options.recogniser(mock.clone()),
        )
        .unwrap();
        assert_eq!(mock.languages.lock().unwrap()[0], language);
    }
}

#[test]
fn a_scan_that_was_read_by_itself_compares_as_its_bytes_do() {
    let scan = png(&print(&TERMS.replace("30", "60"), 1.0));
    // The second text is mostly German, which the scan cannot know when it is read by itself.
    for (text, language) in [(TERMS.to_owned(), "eng"), (GERMAN.repeat(20) + "\n\n" + TERMS, "deu")]
    {
        let mock = Mock { at_first: &[("Clark", "Clerk")], ..Mock::default() };
        let options = Options::default().recogniser(mock.clone());
        for (old, new) in [(text.as_bytes(), &scan[..]), (&scan[..], text.as_bytes())] {
            let [old_input, new_input] = [("old", old), ("new", new)]
                .map(|(name, bytes)| Input::from_bytes(name, bytes.to_vec(), &options).unwrap());
            let of_inputs = onediff::compare(&old_input, &new_input, &options).unwrap();
            assert_eq!(mock.languages.lock().unwrap().last().unwrap(), language);
            let of_bytes = onediff::compare_bytes(old, new, &options).unwrap();
            assert_eq!(corrected(&of_bytes), 1, "{language}");
            let [of_inputs, of_bytes] = [of_inputs, of_bytes].map(|redline| {
                String::from_utf8(
                    redline.render(Form::Json, &OutputOptions::default()).unwrap().bytes,
                )
                .unwrap()
            });
            assert_eq!(of_inputs, of_bytes, "{language}");
        }
    }
}

/// The sample contract, with a scanned page at its end.
fn partly_scanned() -> Vec<u8> {
    use lopdf::{Object, Stream, dictionary};
    let mut file = lopdf::Document::load(sample("new.pdf")).unwrap();
    let entries = dictionary! {
        "Subtype" => "Image",
        "Width" => SIZE.0,
        "Height" => SIZE.1,
        "ColorSpace" => "DeviceGray",
        "BitsPerComponent" => 8,
    };
    let picture = file.add_object(Stream::new(entries, print(TERMS, 0.0).into_raw()));
    let content =
        file.add_object(Stream::new(dictionary! {}, b"420 0 0 197 0 0 cm /Scan Do".to_vec()));
    let tree = file.catalog().unwrap().get(b"Pages").unwrap().as_reference().unwrap();
    let (area, resources) = (
        [0, 0, 420, 197].map(Object::from).to_vec(),
        dictionary! { "XObject" => dictionary! { "Scan" => picture } },
    );
    let page = file.add_object(dictionary! {
        "Type" => "Page",
        "Parent" => tree,
        "MediaBox" => area,
        "Resources" => resources,
        "Contents" => content,
    });
    let (count, tree) = (file.page_iter().count() as i64, file.get_dictionary_mut(tree).unwrap());
    tree.get_mut(b"Kids").unwrap().as_array_mut().unwrap().push(page.into());
    tree.set("Count", count + 1);
    let mut bytes = Vec::new();
    file.save_to(&mut bytes).unwrap();
    bytes
}

#[test]
fn only_the_scanned_pages_of_a_file_are_recognised() {
    let mock = Mock::default();
    let text =
        Input::from_bytes("signed", partly_scanned(), &Options::default().recogniser(mock.clone()))
            .unwrap()
            .text();
    assert!(text.contains("sixty (60) days") && text.contains("Notices go to Mr Clark"));
    assert_eq!(mock.pages.load(Ordering::Relaxed), 1);
}

#[test]
fn without_a_recogniser_a_scan_is_refused_and_a_digital_file_is_read() {
    let options = Options::default().recogniser(Tesseract::default().program("no-such-recogniser"));
    let read = |bytes: Vec<u8>, options: &Options| Input::from_bytes("signed", bytes, options);
    let error = read(png(&print(TERMS, 0.0)), &options).unwrap_err();
    assert!(
        error.kind() == ErrorKind::Recogniser
            && error.to_string().contains("apt install tesseract-ocr")
    );
    let input = read(partly_scanned(), &options).unwrap();
    let last = lopdf::Document::load_mem(&partly_scanned()).unwrap().page_iter().count() as u32;
    assert_eq!(
        kinds(input.document().warnings()),
        [(WarningKind::PdfUnreadablePage, vec![last]), (WarningKind::OcrUnavailable, vec![last])]
    );

    let options = Options::default().recogniser(Mock::default());
    assert_eq!(read(png(&print("", 0.0)), &options).unwrap_err().kind(), ErrorKind::NoText);
    assert_eq!(
        read(png(&print(TERMS, 0.0)), &options.ocr(Ocr::Never)).unwrap_err().kind(),
        ErrorKind::NoText
    );
}

#[test]
#[ignore = "needs tesseract and poppler"]
fn tesseract_finds_the_changes_of_the_sample() {
    let desk = Desk::new();
    let list = desk.ok("compare old.docx new.pdf --ocr always");
    for expected in [
        "{+1 April 2027+}",
        "{+sixty (60) days+}",
        "{+$1,520,000+}",
        "[-shall-] {+may+}",
        "is still cited as 5.2",
    ] {
        assert!(list.contains(expected), "no {expected} in\n{list}");
    }
    assert_eq!(desk.program("pdftoppm", "-r 200 -jpeg -singlefile new.pdf page").code, 0);
    assert!(desk.ok("read page.jpg").contains("1 April 2027"));
    for (flag, advice) in [
        ("--ocr-lang xyz", "apt install tesseract-ocr-xyz"),
        ("--ocr-seconds 0", "raise the limit"),
    ] {
        let ran = desk.run(&format!("read page.jpg {flag}"));
        assert!(ran.code == 2 && ran.err.contains(advice), "{}", ran.err);
    }
}

#[test]
#[ignore = "needs tesseract and LibreOffice"]
fn footnotes_on_a_scan_are_read_as_footnotes() {
    let note = |text: &str| {
        format!(r"{{\super\chftn{{\footnote\pard\plain\fs18{{\super\chftn}} {text}}}}}")
    };
    let body = format!(
        "The Customer shall pay each invoice within thirty days after it receives the goods.{} It may return a \
         modem{}, a router or a cable that does not work as the order says. Notices{} go to the address that the \
         Supplier has given for them in writing, and take effect on the day after they arrive there.",
        note("The time runs from the day of delivery."),
        note("The Supplier bears the cost of the return."),
        note("A notice may also be sent by courier."),
    );
    let desk = Desk::new();
    desk.write("notes.rtf", format!(r"{{\rtf1\fs24 {body}\par}}"));
    let profile = format!("-env:UserInstallation=file://{}", desk.path("profile").display());
    for form in ["docx", "pdf"] {
        assert_eq!(
            desk.program("soffice", &format!("{profile} --headless --convert-to {form} notes.rtf"))
                .code,
            0
        );
    }
    let ran = desk.run("compare notes.docx notes.pdf --ocr always --exit-code");
    assert_eq!(ran.code, 0, "{}", ran.out);
    assert_eq!(desk.ok("read notes.pdf --ocr always"), desk.ok("read notes.pdf"));
}
