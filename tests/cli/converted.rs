//! `.doc`, RTF and OpenDocument files, which are read through LibreOffice.

use std::net::TcpListener;

use onediff::{
    ConvertError, Converter, ErrorKind, Form, Input, LegacyFormat, Options, Remedy, compare_bytes,
};

use crate::Desk;
use crate::word::{Docx, paragraph};
use crate::workbook_files::{compound, packed};

const RTF: &[u8] = br"{\rtf1 The fee is $10.\par}";

/// Gives a Word file that says what it was asked to convert.
struct Stand;

impl Converter for Stand {
    fn to_word(
        &self,
        _: &[u8],
        format: LegacyFormat,
        _: &dyn Fn() -> bool,
    ) -> Result<Vec<u8>, ConvertError> {
        Ok(Docx::default().body(&paragraph(&format!("It was {format:?}."))))
    }
}

fn odt(body: &str) -> Vec<u8> {
    let spaces = [
        ("office", "office"),
        ("text", "text"),
        ("draw", "drawing"),
        ("svg", "svg-compatible"),
        ("manifest", "manifest"),
    ]
    .map(|(prefix, name)| {
        format!(r#"xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0" "#)
    })
    .concat();
    let kind = "application/vnd.oasis.opendocument.text";
    let content = format!(
        r#"<office:document-content {spaces} xmlns:xlink="http://www.w3.org/1999/xlink"><office:body><office:text>{body}</office:text></office:body></office:document-content>"#
    );
    let manifest = format!(
        r#"<manifest:manifest {spaces}><manifest:file-entry manifest:full-path="/" manifest:media-type="{kind}"/><manifest:file-entry manifest:full-path="content.xml" manifest:media-type="text/xml"/></manifest:manifest>"#
    );
    let parts = [
        ("mimetype", kind.to_owned()),
        ("content.xml", content),
        ("META-INF/manifest.xml", manifest),
    ];
    packed(&parts.map(|(name, content)| (name.to_owned(), content)).into())
}

#[test]
fn the_library_converts_only_when_asked_and_the_redline_says_so() {
    let refusal = Input::from_bytes("a", RTF.to_vec(), &Options::default()).unwrap_err();
    assert_eq!(refusal.remedy(), Some(Remedy::AllowConverter));

    let options = Options::default().converter(Stand);
    for (file, name) in [(odt(""), "Odt"), (compound("WordDocument", &[0; 32]), "Doc")] {
        let redline = compare_bytes(RTF, &file, &options).unwrap();
        assert_eq!(redline.changes()[0].text(onediff::Side::New), name);
        assert_eq!(redline.warnings()[0].code, "file.converted");
        let word = redline.render(Form::Docx, &Default::default()).unwrap().bytes;
        assert!(Input::from_bytes("red", word, &options).unwrap().text().contains("was converted"));
    }
}

#[test]
fn a_file_that_is_cut_short_or_locked_is_not_converted() {
    let options = Options::default().converter(Stand);
    let read = |file: &[u8]| Input::from_bytes("a", file.to_vec(), &options);
    for cut in [&br"{\rtf1 {\b The fee}"[..], br"{\rtf1 The fee \}", br"{\rtf1 {\bin2 }}}"] {
        assert_eq!(read(cut).unwrap_err().kind(), ErrorKind::Damaged);
    }
    assert!(read(b"{\\rtf1 {\\bin2 {{}}\r\n\0").is_ok());
    assert!(
        read(&compound("WordDocument", &[1; 32])).unwrap_err().to_string().contains("password")
    );
}

#[test]
fn without_libreoffice_the_command_says_how_to_install_it() {
    let missing = onediff::LibreOffice::default().program("no-such-office");
    let error =
        Input::from_bytes("a", RTF.to_vec(), &Options::default().converter(missing)).unwrap_err();
    assert!(error.to_string().to_lowercase().contains("install"), "{error}");
}

#[test]
#[ignore = "needs LibreOffice"]
fn the_sample_has_its_changes_in_each_format_and_converts_to_the_same_bytes_twice() {
    let desk = Desk::new();
    for ending in ["doc", "rtf", "odt"] {
        for name in ["old.docx", "new.docx"] {
            desk.save_with_libreoffice(name, ending, ".");
        }
        desk.ok(&format!("compare old.{ending} new.{ending} -o red.docx -o red.md"));
        let summary = desk.text("red.md");
        assert!(
            ["1,520,000", "sixty", "Products"].iter().all(|words| summary.contains(words)),
            "{summary}"
        );
        desk.ok("reject red.docx -o back.docx");
        assert!(desk.ok("read back.docx").contains("thirty (30) days"));
    }
    desk.ok("compare old.odt new.odt -o again.docx");
    assert!(desk.read("again.docx") == desk.read("red.docx"));
}

#[test]
#[ignore = "needs LibreOffice"]
fn no_link_in_a_document_opens_a_file_or_a_connection() {
    let desk = Desk::new();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let connections = std::sync::Arc::new(std::sync::atomic::AtomicUsize::new(0));
    let counter = connections.clone();
    std::thread::spawn(move || {
        listener
            .incoming()
            .for_each(|_| _ = counter.fetch_add(1, std::sync::atomic::Ordering::SeqCst))
    });

    let (mut body, mut fields) = (String::from("<text:p>A fee.</text:p>"), String::new());
    for (number, place) in
        [format!("http://{address}"), format!("file://{}", desk.0.path().display())]
            .iter()
            .enumerate()
    {
        body += &format!(
            r#"<text:p><draw:frame svg:width="2cm" svg:height="2cm" text:anchor-type="as-char"><draw:image xlink:href="{place}/own.png"/></draw:frame></text:p><text:section text:name="s{number}"><text:section-source xlink:href="{place}/own.txt" text:filter-name="Text"/><text:p>Stored.</text:p></text:section>"#
        );
        fields += &format!(
            r#"{{\field{{\*\fldinst INCLUDEPICTURE "{place}/own.png" \\d}}{{\fldrslt }}}}{{\field{{\*\fldinst INCLUDETEXT "{place}/own.txt"}}{{\fldrslt Stored.}}}}"#
        );
    }
    desk.write("links.odt", odt(&body));
    desk.write("links.rtf", format!(r"{{\rtf1 A fee. {fields}\par}}"));
    // LibreOffice as people have it does follow these links. The files are not there yet.
    desk.save_with_libreoffice("links.odt", "doc", ".");
    connections.store(0, std::sync::atomic::Ordering::SeqCst);
    desk.write("own.txt", "Zqsecret");
    image::RgbImage::new(9, 9).save(desk.path("own.png")).unwrap();

    for name in ["links.odt", "links.rtf", "links.doc"] {
        desk.ok(&format!("compare {name} {name} -o out.docx"));
        let text = desk.ok("read out.docx");
        assert!(text.contains("Stored.") && !text.contains("Zqsecret"), "{name}: {text}");
        let archive = zip::ZipArchive::new(std::io::Cursor::new(desk.read("out.docx"))).unwrap();
        assert!(archive.file_names().flatten().all(|part| !part.contains("media")), "{name}");
    }
    assert_eq!(connections.load(std::sync::atomic::Ordering::SeqCst), 0);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs sh and sleep"]
fn a_converter_and_its_children_end_on_a_time_limit_a_cancelling_and_a_signal() {
    use std::os::unix::fs::PermissionsExt;
    use std::time::Duration;

    let desk = Desk::new();
    desk.write("a.rtf", RTF);
    let note = desk.path("child");
    desk.write(
        "bin/soffice",
        format!("#!/bin/sh\n/bin/sleep 600 &\necho $! $PWD > {}\nwait\n", note.display()),
    );
    std::fs::set_permissions(desk.path("bin/soffice"), PermissionsExt::from_mode(0o755)).unwrap();
    let has_started = {
        let note = note.clone();
        move || std::fs::read_to_string(&note).is_ok_and(|text| text.ends_with('\n'))
    };
    let check_end = || {
        let text = desk.text("child");
        let (id, folder) = text.trim().split_once(' ').unwrap();
        while std::fs::read_to_string(format!("/proc/{id}/stat"))
            .is_ok_and(|state| !state.contains(") Z "))
        {
            std::thread::yield_now();
        }
        assert!(!std::path::Path::new(folder).exists());
        std::fs::remove_file(&note).unwrap();
    };
    let office = onediff::LibreOffice::default().program(desk.path("bin/soffice"));
    let hurried = Options::default().converter(office.clone().time_limit(Duration::from_secs(2)));
    let cancelled = Options::default().converter(office).cancel_when(has_started.clone());
    for (options, kind) in [(hurried, ErrorKind::Limit), (cancelled, ErrorKind::Cancelled)] {
        assert_eq!(Input::open(desk.path("a.rtf"), &options).unwrap_err().kind(), kind);
        check_end();
    }

    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_onediff"));
    let mut run =
        command.arg("read").arg(desk.path("a.rtf")).env("PATH", desk.path("bin")).spawn().unwrap();
    while !has_started() {
        std::thread::yield_now();
    }
    desk.write("stop.sh", format!("kill -TERM {}", run.id()));
    desk.program("sh", "stop.sh");
    assert!(!run.wait().unwrap().success());
    check_end();
}

#[test]
#[ignore = "needs LibreOffice"]
fn what_an_opendocument_text_hides_is_compared_and_not_quoted() {
    let desk = Desk::new();
    let body = r#"<text:p>A fee.</text:p><text:section text:name="a" text:display="none"><text:p>Zqa</text:p></text:section><text:p>Due.</text:p><text:p>Zqb<text:hidden-paragraph text:condition="1" text:is-hidden="true"/></text:p><text:p>Net.<text:hidden-text text:condition="1" text:string-value="Zqc" text:is-hidden="true"/></text:p>"#;
    desk.write("a.odt", odt(body));
    let text = desk.ok("read a.odt");
    let (shown, hidden) = text.split_once("---").unwrap();
    assert!(shown.contains("Net.") && !shown.contains("Zq"), "{text}");
    assert!(["Zqa", "Zqb", "Zqc"].iter().all(|words| hidden.contains(words)), "{text}");
}

#[test]
#[ignore = "needs LibreOffice"]
fn the_fields_of_an_rtf_file_show_their_stored_results() {
    let desk = Desk::new();
    let codes = [r#"IF 1 = 1 "due" "Zq""#, "REF gone", "FILENAME", "DATE", "TIME", "SAVEDATE"];
    let fields =
        codes.map(|code| format!(r"Fee {{\field{{\*\fldinst {code}}}{{\fldrslt due}}}}\par "));
    desk.write("a.rtf", format!(r"{{\rtf1 {}}}", fields.concat()));
    let text = desk.ok("read a.rtf");
    assert!(text.starts_with(&"Fee due\n".repeat(codes.len())), "{text}");
}

#[test]
#[ignore = "needs LibreOffice"]
fn a_field_of_a_doc_file_shows_what_was_typed_over_it() {
    let desk = Desk::new();
    let text = r"{\rtf1 {\*\bkmkstart a}ten{\*\bkmkend a}\par Pay {\field{\*\fldinst REF a}{\fldrslt ten}}\par}";
    desk.write("a.rtf", text);
    desk.save_with_libreoffice("a.rtf", "doc", ".");
    let mut file = desk.read("a.doc");
    // The sign 0x14 opens a field's result.
    let at = memchr::memmem::find(&file, b"\x14\0t\0e\0n").unwrap();
    file[at..at + 7].copy_from_slice(b"\x14\0s\0i\0x");
    desk.write("b.doc", file);
    assert!(desk.ok("read b.doc").contains("Pay six"));
}

#[test]
#[ignore = "needs LibreOffice"]
fn the_fields_of_an_opendocument_text_show_their_stored_words_once() {
    let desk = Desk::new();
    let body = r#"<text:variable-decls><text:variable-decl text:name="a" office:value-type="string"/></text:variable-decls><text:p>For <text:variable-set text:name="a" office:value-type="string">Acme</text:variable-set>.</text:p><text:p>By <text:variable-get text:name="a">Acme</text:variable-get> on <text:date>1 March 2020</text:date>.</text:p>"#;
    desk.write("a.odt", odt(body));
    let text = desk.ok("read a.odt");
    assert!(text.starts_with("For Acme.\nBy Acme on 1 March 2020.\n"), "{text}");
}
