//! Changes one text, attribute, element or record at a time in a workbook, a page, Markdown, an
//! e-mail and RTF. Each must be reported or refused, unless it is on the list of what no reader sees.

use std::collections::BTreeSet;

use onediff::{ErrorKind, Input, LibreOffice, Options, Preset, Verdict};

use crate::workbook_files::{Parts, ods_parts, packed, parts, rows, xls};

/// Whether a comparison says that they are the same. No file may cause a panic.
fn is_silent(name: &str, old: &[u8], new: &[u8]) -> bool {
    let options =
        Options::default().preset(Preset::Strict).whole(true).converter(LibreOffice::default());
    let old = Input::from_bytes(name, old.to_vec(), &options).unwrap();
    match Input::from_bytes(name, new.to_vec(), &options)
        .and_then(|new| onediff::compare(&old, &new, &options))
    {
        Ok(redline) => redline.verdict() == Verdict::Same,
        Err(error) => {
            assert!(
                !matches!(error.kind(), ErrorKind::Internal | ErrorKind::Unverified),
                "{error}"
            );
            false
        }
    }
}

/// Each mutation of some markup, named `a` for an element's text, `a@b` for an attribute, and `a+`
/// for an unknown child with words.
fn mutations(markup: &str) -> Vec<(String, String)> {
    let mut all = Vec::new();
    for (start, _) in markup
        .match_indices('<')
        .filter(|(at, _)| markup[at + 1..].starts_with(char::is_alphabetic))
    {
        let end = start + markup[start..].find('>').unwrap();
        let name = markup[start + 1..=end].split([' ', '/', '>']).next().unwrap();
        let mut insert = |place: String, at: usize, text: &str| {
            all.push((place, [&markup[..at], text, &markup[at..]].concat()))
        };
        for (at, _) in markup[start..end].match_indices("=\"") {
            let attribute = markup[start..start + at].rsplit(' ').next().unwrap();
            if !attribute.starts_with("xmlns") {
                insert(format!("{name}@{attribute}"), start + at + 2, "7");
            }
        }
        if !markup[end + 1..].starts_with('<') {
            insert(name.to_owned(), end + 1, "7");
        } else if !markup[..end].ends_with('/') {
            insert(format!("{name}+"), end + 1, "<novel>Void</novel>");
        }
    }
    all
}

fn silent_in_part(name: &str, parts: &Parts, position: usize) -> Vec<String> {
    let silent = mutations(&parts[position].1).into_iter().filter(|(_, markup)| {
        let mut mutated = parts.clone();
        mutated[position].1.clone_from(markup);
        is_silent(name, &packed(parts), &packed(&mutated))
    });
    BTreeSet::from_iter(silent.map(|(place, _)| place)).into_iter().collect()
}

#[test]
fn every_mutation_of_a_sheet_is_reported_unless_no_reader_sees_it() {
    let sheet = rows(&["Partner@4|400@1|=B1*2=800@1|46447@3", "Clerk@7|0.125@2|Seen@8|Unseen@5"]);
    // A cell whose address is none follows the last, and a switch that is not on is off.
    assert_eq!(
        silent_in_part("a.xlsx", &parts(&[("Fees", sheet)]), 0),
        ["c@r", "c@t", "is+", "row@hidden", "row@r"]
    );
    let unseen = [
        // What stands outside every sheet.
        "o:automatic-styles+",
        "o:body+",
        "o:document-content+",
        "o:spreadsheet+",
        "s:style+",
        // The pattern of a line, a result that is not the one displayed, a formula's dialect, and
        // empty columns.
        "s:text-properties@s:text-line-through-style",
        "t:table-cell@o:value",
        "t:table-cell@t:formula",
        "t:table-column@t:number-columns-repeated",
    ];
    assert_eq!(silent_in_part("a.ods", &ods_parts(), 1), unseen);
}

#[test]
fn every_record_of_an_old_workbook_counts_and_no_damage_causes_a_panic() {
    let whole = xls(|_| {});
    for position in (1..10).chain(12..17) {
        assert!(
            !is_silent("a.xls", &whole, &xls(|records| drop(records.remove(position)))),
            "{position}"
        );
    }
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..400 {
        let (record, at, byte) = (random.usize(..), random.usize(..), random.u8(..));
        let damaged = xls(|records| {
            let data = &mut records[record % 18].1;
            if let Some(at) = at.checked_rem(data.len()) {
                data[at] = byte;
            }
        });
        is_silent("a.xls", &whole, &damaged);
    }
}

#[test]
fn every_mutation_of_a_page_is_reported_unless_no_reader_sees_it() {
    let page = r#"<html lang="en"><head><title>Terms</title></head><body><nav>Home</nav><h1 id="top">Terms</h1><ol start="2"><li>Pay <b>now</b></li><li value="5"><a href="https://example.com">Fees</a></li></ol><table><tr><td>Tun</td><td>£40</td></tr></table><p hidden="">Floor</p><img src="a.png"/><input value="Ann"/><svg><text x="1">Seal</text></svg></body></html>"#;
    let silent = mutations(page)
        .into_iter()
        .filter(|(_, mutated)| is_silent("a.html", page.as_bytes(), mutated.as_bytes()));
    assert_eq!(Vec::from_iter(silent.map(|(place, _)| place)), ["html@lang", "h1@id", "p@hidden"]);
}

/// The text with each `#` as 1, and with each of them in turn as 2.
fn figure_by_figure(name: &str, text: &str) {
    let old = text.replace('#', "1");
    for (at, _) in text.match_indices('#') {
        let new = [&old[..at], "2", &old[at + 1..]].concat();
        assert!(!is_silent(name, old.as_bytes(), new.as_bytes()), "{new}");
    }
}

#[test]
fn every_figure_of_markdown_and_of_an_email_counts() {
    figure_by_figure(
        "a.md",
        "Terms #\n=====\n\n#. Pay **#** `#` ~~#~~ [# days](https://example.com/#) ![](#.png)[^a]\n\n> Quoted #\n\n    code #\n\n|a #|b|\n|-|-|\n|#|<i>#</i>|\n\n<div>#</div>\n\n[^a]: Note #\n",
    );
    figure_by_figure(
        "a.eml",
        "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=cut\n\n--cut\nContent-Transfer-Encoding: quoted-printable\n\nPay # d=\nays\n> # weeks\n>> # months\n-- \nSuite #\n--cut\nContent-Type: text/html\n\n<p>Fee #</p><blockquote>#</blockquote>\n--cut--\n",
    );
}

#[test]
#[ignore = "needs LibreOffice"]
fn every_figure_of_a_converted_file_counts() {
    figure_by_figure(
        "a.rtf",
        r#"{\rtf1{\header Cap of # days\par}Pay # {\v floor #}{\footnote Net of #}{\field{\*\fldinst HYPERLINK "https://example.com/#"}{\fldrslt here}}\par\trowd\cellx2000\intbl Fee #\cell\row\pard\par}"#,
    );
}
