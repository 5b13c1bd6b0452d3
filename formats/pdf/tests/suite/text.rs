//! Which characters are read from a page.

use lopdf::{Object, Stream, dictionary};
use onediff_model::NodeKind;
use onediff_pdf::Error;

use crate::build::{File, coded, lines, numbers, pdf, text};
use crate::{blocks, body, changes, compare, kinds, read, try_read};
use onediff_model::WarningKind;

const UNICODE: &str = "1 begincidrange <0000> <FFFF> 0 endcidrange";

fn with_font(encoding: &str, width: i64, map: &str, content: &str) -> Vec<u8> {
    let mut file = File::new();
    file.mapped_font(encoding, width, map);
    file.page(content).bytes()
}

#[test]
fn gaps_are_spaces_and_kerning_is_not() {
    assert_eq!(
        body(&pdf(["BT /F 10 Tf 72 700 Td [(No)40(tice)-300(is)-300(gi)-20(ven)] TJ ET"])),
        ["Notice is given"]
    );
}

#[test]
fn ligatures_are_spelt_out_and_zero_width_characters_dropped() {
    let content = "BT /U 10 Tf 72 700 Td <006F FB03 0063 0065 200B> Tj ET";
    assert_eq!(body(&with_font("Identity-H", 500, UNICODE, content)), ["office"]);
}

#[test]
fn a_map_with_lists_and_empty_entries_is_read() {
    let map = "1 beginbfrange <0001> <0002> [<0046> <00650065>] endbfrange 2 beginbfchar <0003> <> <0004> <0073> endbfchar";
    assert_eq!(
        body(&with_font(
            "Identity-H",
            500,
            map,
            "BT /U 10 Tf 72 700 Td <0001 0002 0004 0003> Tj ET"
        )),
        ["Fees"]
    );
}

#[test]
fn actual_text_names_a_shape_but_cannot_replace_legible_words() {
    let span = |stated: &str, shown: &str| {
        format!("/Span <</ActualText ({stated})>> BDC ({shown}) Tj EMC ")
    };
    let content = format!(
        "BT /F 10 Tf 72 700 Td {}{}{}ET",
        span("fi", "#"),
        span("x", "@@"),
        span("nothing", " is payable")
    );
    assert_eq!(body(&pdf([content])), ["fix is payable"]);
}

#[test]
fn right_to_left_text_is_in_logical_order() {
    let shown = "םימי 30 ךות םולשת";
    assert_eq!(
        body(&with_font("Identity-H", 500, UNICODE, &coded(72.0, 100.0, shown))),
        ["תשלום תוך 30 ימים"]
    );
}

#[test]
fn a_range_after_an_arabic_word_is_read_from_the_right() {
    for (shown, read) in [("موي 15-10 لالخ", "خلال 10-15 يوم"), ("םימי 10-15 ךות", "תוך 10-15 ימים")]
    {
        assert_eq!(
            body(&with_font("Identity-H", 500, UNICODE, &coded(72.0, 100.0, shown))),
            [read]
        );
    }
}

#[test]
fn a_code_that_a_renumbered_font_leaves_out_of_its_map_is_no_digit() {
    let mut file = File::new();
    let map = file.stream(dictionary! {}, "2 beginbfchar <01> <0046> <02> <0065> endbfchar");
    let widths: Vec<lopdf::Object> = vec![500.into(); 60];
    let font = dictionary! {
        "Type" => "Font", "Subtype" => "TrueType", "BaseFont" => "Arial", "ToUnicode" => map,
        "FirstChar" => 0, "LastChar" => 59, "Widths" => widths,
    };
    file.resource("Font", "R", font);
    let content = "BT /R 10 Tf 72 700 Td <010202> Tj /Span <</ActualText (s)>> BDC (2) Tj EMC ET";
    assert_eq!(body(&file.page(content).bytes()), ["Fees"]);
}

#[test]
fn a_vowel_mark_follows_its_letter_in_either_order_of_painting() {
    let mark = |x: f32| format!("q 0 Tz {}Q\n", coded(x, 100.0, "\u{64B}")).replace("0 Tz", "1 Tz");
    let (before, after) = (
        mark(72.5) + &coded(72.0, 100.0, "اضيأ"),
        coded(72.0, 100.0, "ا") + &mark(72.5) + &coded(77.0, 100.0, "ضيأ"),
    );
    for content in [before, after] {
        assert_eq!(body(&with_font("Identity-H", 500, UNICODE, &content)), ["أيضا\u{64B}"]);
    }
}

#[test]
fn a_narrow_gap_beside_han_characters_is_a_space_only_in_korean() {
    let read = |words: [&str; 2]| {
        let content = coded(72.0, 100.0, words[0]) + &coded(95.0, 100.0, words[1]);
        body(&with_font("Identity-H", 1000, UNICODE, &content))
    };
    assert_eq!(read(["하며", "甲이"]), ["하며 甲이"]);
    assert_eq!(read(["甲은", "乙의"]), ["甲은 乙의"]);
    assert_eq!(read(["甲は", "乙の"]), ["甲は乙の"]);
}

#[test]
fn vertical_columns_are_read_from_the_right() {
    let columns =
        [(500.0, "甲は乙に対して代金を支払う。"), (480.0, "乙は甲に対して商品を引き渡す。")];
    let in_one_go: String = columns.iter().map(|(x, column)| coded(*x, 200.0, column)).collect();
    let letter_by_letter = |(x, column): &(f32, &str)| -> String {
        column
            .chars()
            .zip(0u8..)
            .map(|(letter, row)| coded(*x, 200.0 + 10.0 * f32::from(row), &letter.to_string()))
            .collect()
    };
    for (encoding, content) in
        [("Identity-V", in_one_go), ("Identity-H", columns.iter().map(letter_by_letter).collect())]
    {
        assert_eq!(
            body(&with_font(encoding, 1000, UNICODE, &content)).concat(),
            [columns[0].1, columns[1].1].concat()
        );
    }
}

#[test]
fn text_is_read_on_turned_pages_and_in_forms() {
    for turn in [0, 90, 180, 270] {
        let mut file = File::new();
        let form = dictionary! {
            "Subtype" => "Form",
            "BBox" => numbers([0, 0, 612, 792]),
            "Matrix" => numbers([1, 0, 0, 1, 0, -12]),
        };
        file.resource("XObject", "X", Stream::new(form, text(72.0, 300.0, "on delivery.").into()));
        let file = file.page_with(
            &(text(72.0, 300.0, "Payment is due") + "/X Do"),
            dictionary! { "Rotate" => turn },
        );
        assert_eq!(body(&file.bytes()), ["Payment is due on delivery."]);
    }
}

#[test]
fn text_painted_twice_is_read_once_as_bold() {
    let document = read(&pdf([text(72.0, 300.0, "ALL FEES") + &text(72.3, 300.0, "ALL FEES")]));
    assert_eq!(blocks(&document, NodeKind::Body), ["ALL FEES"]);
    assert!(document.style_at(0).bold);
}

#[test]
fn text_that_no_reader_can_see_is_kept_apart() {
    let secret = text(72.0, 400.0, "no liability");
    for hidden in [
        format!("1 g {secret}"),
        format!("3 Tr {secret}"),
        format!("7 Tr {secret}"),
        format!("0 0 10 10 re W n {secret}"),
        format!("{secret} 60 380 200 30 re f"),
        format!("/OC /Off BDC {secret} EMC"),
        text(-500.0, 400.0, "no liability"),
    ] {
        let mut file = File::new();
        let layer = file.resource("Properties", "Off", dictionary! { "Type" => "OCG" });
        file.catalog.set(
            "OCProperties",
            dictionary! {
                "OCGs" => vec![layer.into()],
                "D" => dictionary! { "OFF" => vec![layer.into()] },
            },
        );
        let bytes = file.page(&(text(72.0, 300.0, "Full liability.") + &hidden)).bytes();
        let document = read(&bytes);
        assert_eq!(blocks(&document, NodeKind::Body), ["Full liability."], "{hidden}");
        assert_eq!(blocks(&document, NodeKind::Hidden), ["no liability"]);
        assert_eq!(kinds(document.warnings()), [(WarningKind::PdfHiddenText, vec![1])]);
        let comparison = compare(&pdf([text(72.0, 300.0, "Full liability.")]), &bytes);
        assert_eq!((comparison.changes().len(), changes(&comparison).len()), (1, 0));
    }
}

#[test]
fn white_text_on_a_dark_ground_is_visible() {
    assert_eq!(
        body(&pdf([format!("60 480 200 30 re f 1 g {}", text(72.0, 300.0, "Order form"))])),
        ["Order form"]
    );
}

#[test]
fn a_filled_field_is_read_beside_its_prompt() {
    let field = |value: &str, y: i64| -> Object {
        dictionary! {
            "Subtype" => "Widget",
            "FT" => "Tx",
            "V" => Object::string_literal(value),
            "Rect" => numbers([150, y, 300, y + 12]),
        }
        .into()
    };
    let fields = dictionary! { "Annots" => vec![field("Supplier", 489), field("Director", 459)] };
    let file =
        File::new().page_with(&(text(72.0, 300.0, "Party") + &text(72.0, 330.0, "Title")), fields);
    assert_eq!(body(&file.bytes()), ["Party\tSupplier", "Title\tDirector"]);
}

#[test]
fn ticking_a_drawn_box_is_a_change() {
    let page = |tick: &str| {
        pdf([format!("72 491 9 9 re S {tick}{}", text(88.0, 300.0, "Renews each year"))])
    };
    assert_eq!(changes(&compare(&page(""), &page("72 491 m 81 500 l S "))), ["☐→☒"]);
}

fn scan(level: u8, layer: &str) -> File {
    let mut file = File::new();
    file.picture("I", 64, |x, y| if x == 0.5 && y == 0.5 { level } else { 255 });
    file.page(&format!("q 612 0 0 792 0 0 cm /I Do Q 3 Tr {layer}"))
}

#[test]
fn a_text_layer_over_a_scan_is_read_with_a_warning() {
    let document = read(&scan(0, &text(72.0, 300.0, "Signed as a deed.")).bytes());
    assert_eq!(blocks(&document, NodeKind::Body), ["Signed as a deed."]);
    assert_eq!(kinds(document.warnings()), [(WarningKind::PdfTextLayer, vec![1])]);
}

#[test]
fn a_long_unseen_note_on_a_typed_letterhead_is_hidden_and_a_stamped_scan_keeps_its_layer() {
    let note = lines(72.0, 400.0, &["We would settle for nine thousand, but say nothing."; 9]);
    let picture = "q 612 0 0 792 0 0 cm /I Do Q";
    for unseen in [format!("{note} {picture}"), format!("{picture} q 3 Tr {note} Q")] {
        let story_of_note = |top: f32| {
            let mut file = File::new();
            file.picture("I", 64, |_, y| if y > 0.98 { 0 } else { 255 });
            let typed = lines(72.0, top, &["The Supplier delivers the goods at its own cost."; 3]);
            let document = read(&file.page(&format!("{unseen} {typed}")).bytes());
            let has_note = |&kind: &NodeKind| blocks(&document, kind).concat().contains("settle");
            [NodeKind::Body, NodeKind::Hidden].into_iter().find(has_note)
        };
        assert_eq!(story_of_note(200.0), Some(NodeKind::Hidden));
        assert_eq!(story_of_note(30.0), Some(NodeKind::Body));
    }
}

#[test]
fn beside_a_few_typed_words_unseen_ones_are_a_text_layer_only_where_the_picture_has_ink() {
    let note = lines(72.0, 400.0, &["We would settle for nine thousand, but say nothing."; 9]);
    let picture = "q 612 0 0 792 0 0 cm /I Do Q";
    let typed = text(72.0, 200.0, "Please find the deed enclosed.");
    for unseen in [format!("{note} {picture}"), format!("{picture} q 3 Tr {note} Q")] {
        for has_ink in [false, true] {
            let mut file = File::new();
            let is_inked = |x: f32, y: f32| has_ink && y > 0.4 && (x * 8.0).fract() < 0.5;
            file.picture("I", 64, |x, y| if y > 0.98 || is_inked(x, y) { 0 } else { 255 });
            let file = file.page(&format!("{unseen} {typed}"));
            let document = read(&file.page(&text(72.0, 300.0, "This is the deed.")).bytes());
            assert_eq!(blocks(&document, NodeKind::Body).concat().contains("settle"), has_ink);
        }
    }
}

#[test]
fn an_illustration_or_letterhead_is_compared_whatever_unseen_words_lie_on_it() {
    let page = |bar: f32, place: &str| {
        let mut file = File::new();
        file.picture("I", 64, |x, y| if x < 0.3 && y > bar { 0 } else { 255 });
        let typed = lines(72.0, 100.0, &["The Supplier delivers the goods at its own cost."; 4]);
        let unseen = text(100.0, 400.0, "Figure one");
        file.page(&format!("q {place} cm /I Do Q {typed} 3 Tr {unseen}")).bytes()
    };
    for place in ["300 0 0 200 72 300", "612 0 0 792 0 0"] {
        assert_eq!(blocks(&read(&page(0.4, place)), NodeKind::Hidden), ["Figure one"]);
        assert_eq!(changes(&compare(&page(0.4, place), &page(0.7, place))).len(), 1);
    }
}

#[test]
fn text_under_a_picture_is_its_layer_only_if_both_are_most_of_the_page() {
    const LINE: &str = "The Supplier delivers the goods to the Customer at its own cost.";
    let covered = |under: usize, height: u16, above: usize| {
        let mut file = File::new();
        file.picture("I", 64, |x, y| if x == 0.5 && y == 0.5 { 0 } else { 255 });
        let under = lines(72.0, 400.0, &vec![LINE; under]);
        let above = lines(72.0, 60.0, &vec![LINE; above]);
        let page = format!("{under} q 612 0 0 {height} 0 0 cm /I Do Q {above}");
        read(&file.page(&page).bytes())
    };
    let scan = covered(6, 792, 1);
    assert_eq!(kinds(scan.warnings()), [(WarningKind::PdfTextLayer, vec![1])]);
    assert_eq!(blocks(&scan, NodeKind::Body).concat().matches(LINE).count(), 7);
    for (under, height, above) in [(6, 792, 8), (6, 500, 3), (1, 792, 3)] {
        let typed = covered(under, height, above);
        assert_eq!(blocks(&typed, NodeKind::Hidden).concat().matches(LINE).count(), under);
        assert_eq!(typed.objects().len(), 1, "the picture is compared");
    }
}

#[test]
fn unreadable_pages_are_named_and_never_taken_for_equal() {
    assert_eq!(try_read(&scan(0, "").bytes(), None).unwrap_err(), Error::NoText);
    let partly = |level: u8| scan(level, "").page(&text(72.0, 300.0, "Schedule")).bytes();
    let document = read(&partly(0));
    assert_eq!(kinds(document.warnings()), [(WarningKind::PdfUnreadablePage, vec![1])]);
    assert!(document.warnings()[0].message.starts_with("page 1: "));
    assert_eq!(changes(&compare(&partly(0), &partly(0))).len(), 0);
    assert_eq!(changes(&compare(&partly(0), &partly(40))).len(), 1);
}

#[test]
fn codes_without_a_meaning_are_a_warning_and_still_differ() {
    let page = |code: &str| {
        with_font(
            "Identity-H",
            500,
            "",
            &format!(
                "{}BT /U 10 Tf 200 492 Td <{code}{code}> Tj ET",
                text(72.0, 300.0, "The price is")
            ),
        )
    };
    assert_eq!(kinds(read(&page("1234")).warnings()), [(WarningKind::PdfUnmappedText, vec![1])]);
    assert_eq!(changes(&compare(&page("1234"), &page("1235"))).len(), 1);
}

#[test]
fn the_frame_of_a_small_picture_is_no_box_to_tick() {
    let mut file = File::new();
    file.picture("I", 2, |_, _| 60);
    let page =
        format!("q 9 0 0 9 72 491 cm /I Do Q 72 491 9 9 re S {}", text(88.0, 300.0, "Acme Ltd"));
    assert_eq!(body(&file.page(&page).bytes())[0], "Acme Ltd");
}
