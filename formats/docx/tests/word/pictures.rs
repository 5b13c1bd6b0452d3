//! A picture of the other file comes into a redline only as its page displays it.

use std::io::Cursor;

use onediff_compare::Settings;
use onediff_docx::RedlineOptions;
use onediff_model::{Pair, WarningKind};

use crate::inspect::Opened;
use crate::markup::{Docx, block, docx, floating, group, paragraph, solid_fill, zip};
use crate::sight::{CLAUSE, assert_substantive};
use crate::{read, redline_under};

const GREYS: [u8; 4] = [10, 20, 30, 40];

/// What a test sets around a picture.
#[derive(Clone, Copy, Default)]
struct Setting<'s> {
    effect: &'s str,
    fill: &'s str,
    shape: &'s str,
    paragraph: &'s str,
    beside: &'s str,
    after: &'s str,
}

fn file(setting: Setting) -> Vec<u8> {
    file_of(setting, GREYS)
}

fn file_of(setting: Setting, greys: [u8; 4]) -> Vec<u8> {
    let Setting { effect, fill, shape, .. } = setting;
    let mut file = Docx::default();
    let picture = format!(
        r#"<pic:pic xmlns:pic="pic"><pic:blipFill><a:blip r:embed="rId1">{effect}</a:blip>{fill}</pic:blipFill><pic:spPr>{shape}</pic:spPr></pic:pic>"#
    );
    let drawing = file.picture([0; 3]).replace(r#"<a:blip r:embed="rId1"/>"#, &picture);
    let drawing = drawing.replace("90000", "900000") + setting.beside;
    let body = block(setting.paragraph, &drawing) + &paragraph(CLAUSE) + setting.after;
    let mut opened = Opened::new(&file.body(&body));
    let mut png = Cursor::new(Vec::new());
    let pixels = image::GrayImage::from_raw(4, 1, greys.into()).unwrap();
    pixels.write_to(&mut png, image::ImageFormat::Png).unwrap();
    opened.files.insert("word/media/image0.png".into(), png.into_inner());
    zip(&opened.files)
}

/// The pixels that the redline has of a deleted picture. It must say so if any are lacking.
fn carried(old: &[u8]) -> Vec<u8> {
    let new = docx(&paragraph(CLAUSE));
    let (bytes, warnings) =
        redline_under(&Settings::default(), Pair::new(old, &new), &RedlineOptions::default());
    let opened = Opened::new(&bytes);
    opened.assert_sound();
    let (_, png) = opened.files.iter().find(|(name, _)| name.ends_with(".png")).unwrap();
    let greys = image::load_from_memory(png).unwrap().into_luma8().into_raw();
    let kinds: Vec<_> = warnings.iter().filter_map(|warning| warning.kind()).collect();
    assert_eq!(kinds, [WarningKind::DocxNotCarried][..usize::from(greys != GREYS)]);
    greys
}

#[test]
fn a_crop_in_any_spelling_is_blanked() {
    for fill in [
        r#"<a:srcRect r="50000"/>"#,
        r#"<a:srcRect r="50%"/>"#,
        r#"<a:stretch><a:fillRect r="-100000"/></a:stretch>"#,
        r#"<a:srcRect r="25%"/><a:stretch><a:fillRect r="-50%"/></a:stretch>"#,
    ] {
        let cropped = file(Setting { fill, ..Setting::default() });
        assert_eq!(carried(&cropped), [10, 20, 255, 255], "{fill}");
        assert_eq!(read(&cropped).0.objects()[0].1.pixels().unwrap().width(), 2);
    }
}

/// Such a picture is decoded to be compared, before the writer comes to it.
#[test]
fn the_crop_of_a_replaced_picture_is_blanked_unless_it_cuts_off_a_plain_margin() {
    let cropped = Setting { fill: r#"<a:srcRect r="50000"/>"#, ..Setting::default() };
    let new = file_of(cropped, [200; 4]);
    for (own, sent) in [(GREYS, [10, 20, 255, 255]), ([10, 20, 90, 90], [10, 20, 90, 90])] {
        let old = file_of(cropped, own);
        let (bytes, warnings) =
            redline_under(&Settings::default(), Pair::new(&old, &new), &RedlineOptions::default());
        let files = Opened::new(&bytes).files;
        let pictures = files.iter().filter(|(name, _)| name.ends_with(".png"));
        let mut greys: Vec<_> = pictures
            .map(|(_, png)| image::load_from_memory(png).unwrap().into_luma8().into_raw())
            .collect();
        greys.sort();
        assert_eq!(greys, [sent, [200; 4]]);
        assert_eq!(warnings.len(), usize::from(own != sent));
    }
}

#[test]
fn a_picture_that_is_masked_recoloured_cut_or_covered_is_left_out() {
    let plain = Setting::default();
    let cover = floating([0, 0, 80, 40], &solid_fill("FFFFFF", ""), "");
    let from_below = block("", &floating([0, -60, 80, 40], &solid_fill("FFFFFF", ""), ""));
    for setting in [
        Setting { shape: r#"<a:prstGeom prst="ellipse"/>"#, ..plain },
        Setting { shape: "<a:custGeom/>", ..plain },
        Setting { shape: r#"<a:effectLst><a:softEdge rad="900000"/></a:effectLst>"#, ..plain },
        Setting { effect: r#"<a:lum bright="100%"/>"#, ..plain },
        Setting { effect: r#"<a:alphaModFix amt="1000"/>"#, ..plain },
        Setting { effect: "<a:novel/>", ..plain },
        Setting { fill: "<a:tile/>", ..plain },
        Setting { paragraph: r#"<w:spacing w:line="240" w:lineRule="exact"/>"#, ..plain },
        Setting { beside: &cover, ..plain },
        Setting { after: &from_below, ..plain },
    ] {
        let old = file(setting);
        assert_eq!(carried(&old).len(), 1);
        assert!(read(&old).0.objects()[0].1.is_covered);
        assert_substantive(&file(plain), &old);
    }
}

#[test]
fn a_picture_that_shows_whole_comes_along() {
    let plain = Setting::default();
    let frame = floating([0, 0, 80, 40], "<a:noFill/>", "");
    let below = block("", &floating([0, 0, 80, 40], &solid_fill("FFFFFF", ""), ""));
    for setting in [
        Setting {
            effect: "<a:lum/><a:alphaModFix/>",
            shape: r#"<a:prstGeom prst="rect"/>"#,
            ..plain
        },
        Setting { fill: r#"<a:srcRect l="-5000"/><a:stretch><a:fillRect/></a:stretch>"#, ..plain },
        Setting { beside: &frame, ..plain },
        Setting { after: &below, ..plain },
    ] {
        assert_eq!(carried(&file(setting)), GREYS);
    }
}

/// The box stays where the new file has it, so Reject All leaves it over the picture.
#[test]
fn a_picture_that_comes_back_under_a_moved_box_is_no_flaw_in_the_wording() {
    let words = format!("<wps:txbx>{}</wps:txbx>", group("txbxContent", &paragraph("Copy")));
    let [far, near] = [50, -60]
        .map(|top| block("", &floating([0, top, 80, 40], &solid_fill("FFFFFF", ""), &words)));
    let old = file(Setting { after: &far, ..Setting::default() });
    let new = file_of(Setting { after: &near, ..Setting::default() }, [200; 4]);

    let (_, warnings) =
        redline_under(&Settings::default(), Pair::new(&old, &new), &RedlineOptions::default());

    assert!(read(&new).0.objects()[0].1.is_covered && !read(&old).0.objects()[0].1.is_covered);
    assert!(warnings.iter().all(|own| !own.message.contains("file's text")), "{warnings:?}");
}
