//! Files made to exhaust a service, and machines that fail while an output is written.

use std::io::{Cursor, Write};

use onediff::{ErrorKind, Input, Limit, Limits, Options};

use crate::Desk;

const WORDS: &str = "BT /F 10 Tf 72 700 Td (Fees are due.) Tj ET";

fn stream(entries: &str, data: &[u8]) -> Vec<u8> {
    [format!("<<{entries}/Length {}>>stream\n", data.len()).as_bytes(), data, b"\nendstream"]
        .concat()
}

/// One page, whose content is object 4. `font` and `resources` add entries.
fn pdf(font: &str, resources: &str, objects: Vec<Vec<u8>>) -> Vec<u8> {
    let resources =
        format!("<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier{font}>>>>{resources}>>");
    let page = format!(
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources{resources}/Contents 4 0 R>>"
    );
    let frame = ["<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Kids[3 0 R]/Count 1>>", &page];
    let (mut file, mut table) = (b"%PDF-1.7\n".to_vec(), String::new());
    for (number, object) in (1..).zip(frame.map(Vec::from).iter().chain(&objects)) {
        table += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{number} 0 obj\n").as_bytes(), object, b"\nendobj\n"].concat());
    }
    let (size, start) = (objects.len() + 4, file.len());
    let trailer = format!("trailer<</Size {size}/Root 1 0 R>>\nstartxref\n{start}\n%%EOF");
    [file, format!("xref\n0 {size}\n0000000000 65535 f \n{table}{trailer}").into()].concat()
}

/// A stream of a few bytes that grows 64-fold with each layer.
fn bomb(entries: &str, layers: usize) -> Vec<u8> {
    // In run-length coding, two bytes of 129 stand for 128 more of them.
    stream(&format!("{entries}/Filter[{}]", "/RunLengthDecode".repeat(layers)), &[129; 128])
}

/// The old sample, with other `content` in one part.
pub fn docx_with_part(name: &str, content: &str) -> Vec<u8> {
    let mut sample =
        zip::ZipArchive::new(std::fs::File::open(crate::sample("old.docx")).unwrap()).unwrap();
    let mut file = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..sample.len() {
        let part = sample.by_index_raw(index).unwrap();
        if part.name_raw() != name.as_bytes() {
            file.raw_copy_file(part).unwrap();
        }
    }
    file.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
    file.write_all(content.as_bytes()).unwrap();
    file.finish().unwrap().into_inner()
}

pub fn docx(body: &str) -> Vec<u8> {
    let space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
    let main = format!(r#"<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>"#);
    docx_with_part("word/document.xml", &main)
}

/// A JPEG file whose header claims 60,000 pixels each way.
fn vast_picture() -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image::GrayImage::new(16, 16).write_to(&mut file, image::ImageFormat::Jpeg).unwrap();
    let mut file = file.into_inner();
    let frame = file.windows(2).position(|marker| marker == b"\xFF\xC0").unwrap();
    file[frame + 5..frame + 9].copy_from_slice(&[60_000u16.to_be_bytes(); 2].concat());
    file
}

/// Each file, and the words that name the default limit which it passes.
fn oversized() -> Vec<(&'static str, Vec<u8>, &'static str)> {
    let words = || stream("", WORDS.as_bytes());
    let form = |next: usize| {
        stream(&format!("/Subtype/Form/Resources<</XObject<</X {next} 0 R>>>>"), b"/X Do")
    };
    let drawn = |object| {
        pdf("", "/XObject<</X 5 0 R>>", vec![stream("", b"612 0 0 792 0 0 cm /X Do"), object])
    };
    let picture = "/Subtype/Image/ColorSpace/DeviceGray/BitsPerComponent 8/Width 99/Height 99";
    vec![
        ("content.pdf", pdf("", "", vec![bomb("", 6)]), "unpacked bytes"),
        ("disguised.pdf", pdf("", "", vec![bomb("/Subtype/Image", 6)]), "unpacked bytes"),
        ("font.pdf", pdf("/ToUnicode 5 0 R", "", vec![words(), bomb("", 6)]), "unpacked bytes"),
        (
            "objects.pdf",
            pdf("", "", vec![words(), bomb("/Type/ObjStm/N 1/First 4", 6)]),
            "unpacked bytes",
        ),
        (
            "disguised-map.pdf",
            pdf("/ToUnicode 5 0 R", "", vec![words(), bomb("/Subtype/Image", 6)]),
            "unpacked bytes",
        ),
        (
            "disguised-font.pdf",
            pdf(
                "/FontDescriptor<</FontFile 5 0 R>>",
                "",
                vec![words(), bomb("/Type/EmbeddedFile", 6)],
            ),
            "unpacked bytes",
        ),
        (
            "disguised-objects.pdf",
            pdf("", "", vec![words(), bomb("/Subtype/Image/N 1/First 4", 6)]),
            "unpacked bytes",
        ),
        ("scan.pdf", drawn(bomb(picture, 6)), "unpacked bytes"),
        (
            "pixels.pdf",
            drawn(stream(&format!("{picture}/Filter/DCTDecode"), &vast_picture())),
            "pixels",
        ),
        (
            "forms.pdf",
            pdf("", "/XObject<</X 4 0 R>>", (5..5000).map(form).collect()),
            "forms within",
        ),
        ("pixels.jpg", vast_picture(), "pixels"),
        (
            "deep.docx",
            docx(&["<w:sdt>", "</w:sdt>"].map(|tag| tag.repeat(100_000)).concat()),
            "elements within",
        ),
        (
            "fields.docx",
            docx(&format!(
                "<w:p><w:r>{}</w:r></w:p>",
                ["begin", "end"]
                    .map(|kind| format!(r#"<w:fldChar w:fldCharType="{kind}"/>"#).repeat(100_000))
                    .concat()
            )),
            "fields within",
        ),
        ("deep.html", "<div>".repeat(400_000).into(), "elements within"),
        ("deep.md", (">".repeat(200_000) + " Fees").into(), "elements within"),
        (
            "reopened.html",
            (0..99_000).map(|n| format!("<p><b id={n}>x")).collect::<String>().into(),
            "elements within",
        ),
        ("spaces.docx", docx(&" ".repeat(40 << 20)), "times its size"),
    ]
}

#[test]
fn each_limit_can_be_lowered_and_is_named() {
    let (limits, text) = (Limits::default, || b"Fees.\n\nTerm.\n\nNotices.".to_vec());
    let sample = |name| std::fs::read(crate::sample(name)).unwrap();
    let mut picture = Cursor::new(Vec::new());
    image::GrayImage::new(100, 100).write_to(&mut picture, image::ImageFormat::Png).unwrap();
    for (bytes, limits, limit, words) in [
        (text(), limits().file_bytes(9), Limit::FileBytes, "9 bytes"),
        (text(), limits().nodes(2), Limit::Nodes, "2 paragraphs"),
        (text(), limits().text_bytes(9), Limit::TextBytes, "9 bytes of text"),
        (
            sample("old.docx"),
            limits().unpacked_bytes(999),
            Limit::UnpackedBytes,
            "999 unpacked bytes",
        ),
        (sample("old.docx"), limits().depth(3), Limit::Depth, "3 elements within"),
        (sample("old.docx"), limits().nodes(9), Limit::Nodes, "72 elements"),
        (sample("old.docx"), limits().text_bytes(99), Limit::TextBytes, "99 bytes of text"),
        (
            sample("old.pdf"),
            limits().unpacked_bytes(999),
            Limit::UnpackedBytes,
            "999 unpacked bytes",
        ),
        (sample("old.pdf"), limits().pages(1), Limit::Pages, "1 pages"),
        (sample("old.pdf"), limits().nodes(9), Limit::Nodes, "9 paragraphs"),
        (sample("old.pdf"), limits().text_bytes(99), Limit::TextBytes, "99 bytes of text"),
        (
            sample("old.pdf"),
            limits().operations_per_page(99),
            Limit::OperationsPerPage,
            "99 drawing operations",
        ),
        (picture.into_inner(), limits().pixels(9_999), Limit::Pixels, "9999 pixels"),
    ] {
        let error =
            Input::from_bytes("upload", bytes, &Options::default().limits(limits)).unwrap_err();
        assert_eq!((error.kind(), error.limit()), (ErrorKind::Limit, Some(limit)));
        assert!(error.to_string().contains(words), "{words}: {error}");
    }
}

#[test]
fn the_command_names_the_flag_that_raises_a_limit() {
    let desk = Desk::new();
    image::GrayImage::new(9, 9).save(desk.path("old.png")).unwrap();
    for (form, flag) in [
        ("docx", "megabytes"),
        ("docx", "depth"),
        ("docx", "nodes"),
        ("pdf", "pages"),
        ("pdf", "text-bytes"),
        ("pdf", "operations"),
        ("png", "pixels"),
    ] {
        let ran = desk.run(&format!("read old.{form} --max-{flag} 0"));
        assert!(
            ran.code == 2 && ran.err.ends_with(&format!("limit with --max-{flag}\n")),
            "{}",
            ran.err
        );
    }
}

#[test]
fn a_stored_list_is_held_to_the_limits() {
    let limits = Limits::default;
    for (limits, limit) in [
        (limits().file_bytes(9), Limit::FileBytes),
        (limits().nodes(1), Limit::Nodes),
        (limits().text_bytes(9), Limit::TextBytes),
    ] {
        let read = onediff::Redline::from_json(
            include_bytes!("stored-v1.json"),
            &Options::default().limits(limits),
        );
        assert_eq!(read.unwrap_err().limit(), Some(limit));
    }
}

#[test]
fn endless_nesting_and_chains_of_references_never_overflow_the_stack() {
    const LONG: usize = 30_000;
    let chain = |link: &dyn Fn(usize) -> String| {
        (6..LONG).map(|next| link(next).into_bytes()).collect::<Vec<_>>()
    };
    let nested = |open: &str, close: &str| {
        vec![[open.repeat(LONG), close.repeat(LONG)].concat().into_bytes()]
    };
    let desk = Desk::new();
    for (case, objects) in [
        nested("[", "]"),
        nested("<</A", ">>"),
        nested("(", ")"),
        chain(&|next| format!("{next} 0 R")),
        chain(&|next| format!("[/Not {next} 0 R]")),
        chain(&|next| format!("<</Length {next} 0 R>>stream\nx\nendstream")),
        chain(&|next| {
            format!("<</Length 1/Filter {next} 0 R/UseCMap {next} 0 R>>stream\nx\nendstream")
        }),
        chain(&|next| {
            format!("<</Type/Font/Subtype/Type0/Encoding/Identity-H/DescendantFonts[{next} 0 R]>>")
        }),
        chain(&|next| {
            format!("<</Subtype/Widget/Rect[0 0 99 99]/Parent {next} 0 R/Kids[{next} 0 R]>>")
        }),
    ]
    .into_iter()
    .enumerate()
    {
        let content = format!("/OC/P BDC /C cs EMC /G gs /X Do {WORDS}");
        let uses = "/XObject<</X 5 0 R>>/ColorSpace<</C 5 0 R>>/ExtGState<</G<</Font[5 0 R 9]>>>>\
            /Properties<</P<</Type/OCMD/VE 5 0 R>>>>>>/Annots[5 0 R]/More<<";
        let file =
            pdf("/ToUnicode 5 0 R", uses, [vec![stream("", content.as_bytes())], objects].concat());
        desk.write("deep.pdf", file);
        for pages in ["", " --changed-pages-only"] {
            let ran =
                desk.run(&format!("compare old.pdf deep.pdf --ocr never --out out.pdf{pages}"));
            assert!(
                ran.code == 0 || ran.code == 2 && ran.err.contains("deep.pdf"),
                "{case}: {}",
                ran.err
            );
        }
    }
}

#[cfg(unix)]
impl Desk {
    /// Runs a shell script in which `$ONEDIFF` is the command.
    pub fn script(&self, script: &str) -> crate::Ran {
        self.write("script.sh", format!("ONEDIFF='{}'\n{script}", env!("CARGO_BIN_EXE_onediff")));
        let ran = self.program("sh", "script.sh");
        std::fs::remove_file(self.path("script.sh")).unwrap();
        ran
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs sh, to cap memory and time"]
fn an_oversized_file_is_refused_within_a_gigabyte_and_twenty_seconds() {
    let desk = Desk::new();
    for (name, bytes, words) in oversized() {
        desk.write(name, bytes);
        let ran = desk
            .script(&format!("ulimit -v 1048576; ulimit -t 20; \"$ONEDIFF\" read {name} --jobs 2"));
        assert!(
            ran.code == 2 && ran.err.contains(name) && ran.err.contains(words),
            "{name}: {}",
            ran.err
        );
    }
}

#[test]
fn the_command_gives_up_at_its_memory_limit_and_leaves_no_file() {
    let desk = Desk::new();
    desk.write("a.txt", "a, ".repeat(2_000_000));
    desk.write("b.txt", "b, ".repeat(2_000_000));
    let before = desk.count();
    let ran = desk.run("compare a.txt b.txt -o out.json --max-memory 60");
    assert!(ran.code == 2 && ran.err.contains("--max-memory"), "{}", ran.err);
    assert!(ran.err.contains("a.txt, b.txt: "), "{}", ran.err);
    assert_eq!(desk.count(), before);
}

#[cfg(unix)]
#[test]
#[ignore = "needs sh, to fill the quota and close the pipe"]
fn a_full_disk_or_a_closed_pipe_leaves_no_partial_output() {
    let desk = Desk::new();
    desk.write("out.json", "earlier");
    let before = desk.count();
    let ran =
        desk.script("ulimit -f 16; \"$ONEDIFF\" compare old.docx new.docx -o out.csv -o out.json");
    assert!(ran.code == 2 && ran.err.contains("has room"), "{}", ran.err);
    assert_eq!((desk.count(), desk.text("out.json").as_str()), (before, "earlier"));

    desk.write("long.txt", "A line of text.\n\n".repeat(50_000));
    let ran = desk.script("{ \"$ONEDIFF\" read long.txt; echo $? >&2; } | head -c 6");
    assert_eq!((ran.out.as_str(), ran.err.as_str()), ("A line", "0\n"));
}

#[cfg(unix)]
#[test]
#[ignore = "needs sh, to make a pipe and send a signal"]
fn an_interrupt_leaves_no_file_behind() {
    let desk = Desk::new();
    let before = desk.count();
    // Nobody reads the pipe, so the command waits with the web page staged.
    let ran = desk.script(
        r#"mkfifo pipe.json
        "$ONEDIFF" compare old.docx new.docx -o out.html -o pipe.json &
        until ls .onediff-* 2>/dev/null; do kill -0 $! || exit; sleep 0.05; done
        kill $!; wait $!; echo $?; test -p pipe.json && rm pipe.json"#,
    );
    assert_eq!(
        (ran.out.lines().last(), ran.code, desk.count()),
        (Some("143"), 0, before),
        "{}",
        ran.err
    );
}

#[cfg(unix)]
#[test]
#[ignore = "needs sh, to stand in for tesseract and send a signal"]
fn an_interrupt_ends_the_recogniser_too() {
    let desk = Desk::new();
    let page = image::GrayImage::from_fn(600, 400, |x, y| {
        image::Luma([if (x / 8 + y / 8) % 5 == 0 { 0 } else { 255 }])
    });
    page.save(desk.path("scan.png")).unwrap();
    desk.write(
        "bin/tesseract",
        "#!/bin/sh\n[ $1 = --list-langs ] && exec printf 'List\\neng\\n'\necho $$ > child\nexec sleep 60\n",
    );
    let ran = desk.script(
        r#"chmod +x bin/tesseract
        PATH="$PWD/bin:$PATH" "$ONEDIFF" read scan.png --jobs 1 &
        until test -s child; do kill -0 $! || exit; sleep 0.05; done
        kill $!; wait $!; echo $?
        if kill $(cat child) 2>/dev/null; then echo running; else echo ended; fi"#,
    );
    assert_eq!(ran.out, "143\nended\n", "{}", ran.err);
}

#[test]
fn a_run_with_very_many_properties_is_one_change_of_formatting() {
    let file = |properties: &str| {
        docx(&format!("<w:p><w:r><w:rPr>{properties}</w:rPr><w:t>Fees are due.</w:t></w:r></w:p>"))
    };
    let many: String = (0..100_000).map(|number| format!("<w:own{number}/>")).collect();
    let redline = onediff::compare_bytes(&file(""), &file(&many), &Options::default()).unwrap();
    let kinds: Vec<_> = redline.changes().iter().map(|change| change.kind).collect();
    assert_eq!(kinds, [onediff::ChangeKind::Format]);
}
