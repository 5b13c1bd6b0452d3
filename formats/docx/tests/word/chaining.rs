//! A series of drafts in one redline, with one author a step.

use onediff_compare::{Chain, chain, compare};
use onediff_model::{Pair, Side, Warning};

use crate::generate::Author;
use crate::inspect::Opened;
use crate::markup::{block, docx, field, paragraph, styled, table};
use crate::round_trip::for_seeds;
use crate::{assert_round_trip, hosted_by, read, withholding_nothing};

const CLAUSE: &str = "The Customer shall pay each invoice within thirty days of its receipt.";

/// The redline, which must accept to the last version and reject to the first.
fn chained(versions: &[Vec<u8>], host: Side) -> (Opened, Chain, Vec<Warning>) {
    let (read, last) =
        (versions.iter().map(|file| read(file)).collect::<Vec<_>>(), versions.len() - 1);
    let compared = |old: usize, new: usize| {
        compare(Pair::new(old, new).map(|at| read[at].0.clone()), &withholding_nothing())
    };
    let (names, steps) =
        ((0..=last).map(|at| format!("v{at}")), (0..last).map(|at| compared(at, at + 1)));
    let chain = chain(names.collect(), steps.collect(), compared(0, last)).unwrap();
    assert_eq!((chain.verification().passed, chain.verification().fallback), (true, 0));
    let sources: Vec<_> = read.iter().map(|(_, source)| Some(source)).collect();
    let (bytes, warnings) =
        onediff_docx::chained(&chain, &sources, &hosted_by(host), &Default::default()).unwrap();
    let ignored: &[&str] = if warnings.is_empty() { &[] } else { &["w:sdt"] };
    (assert_round_trip(&bytes, Pair::new(&versions[0], &versions[last]), ignored), chain, warnings)
}

/// The redline of `body` and of what each step's replacement makes of it.
fn stepped(body: &str, steps: &[(&str, &str)]) -> Opened {
    let mut bodies = vec![body.to_owned()];
    for (from, to) in steps {
        bodies.push(bodies[bodies.len() - 1].replacen(from, to, 1));
    }
    let (redline, _, warnings) =
        chained(&bodies.iter().map(|body| docx(body)).collect::<Vec<_>>(), Side::New);
    assert_eq!(warnings, []);
    redline
}

fn credited(redline: &Opened, name: &str) -> Vec<String> {
    let line = |found: &crate::inspect::Node| {
        format!("{} {}", found.get("w:author"), found.words()).trim().to_owned()
    };
    redline.all(name).into_iter().map(line).collect()
}

#[test]
fn text_is_deleted_by_the_step_that_removed_it_and_inserted_by_the_one_that_brought_it() {
    let steps = [("receipt", "issue"), ("issue", "date"), ("Customer", "Buyer")];
    let redline = stepped(&paragraph(CLAUSE), &steps);
    assert_eq!(credited(&redline, "w:del"), ["v3 Customer", "v1 receipt"]);
    assert_eq!(credited(&redline, "w:ins"), ["v3 Buyer", "v2 date"]);
    assert_eq!(redline.marked("w:comment"), ["This was put in by v1, taken out by v2:“issue”"]);
}

#[test]
fn a_later_edit_of_an_inserted_paragraph_has_its_own_author() {
    let added = paragraph("Risk passes when the lorry is unloaded.") + "<w:p>";
    let redline = stepped(&paragraph(CLAUSE), &[("<w:p>", &added), ("lorry", "ship")]);
    assert_eq!(
        credited(&redline, "w:ins"),
        ["v1", "v1 Risk passes when the", "v2 ship", "v1  is unloaded."]
    );
}

#[test]
fn properties_and_fields_are_credited_to_the_step_that_changed_them() {
    let body = [
        block(
            r#"<w:jc w:val="left"/>"#,
            &(styled("<w:i/>", "Payment ") + &field("REF one", "4.2")),
        ),
        table(&[&["Hosting fee", "monthly"]]).replacen(
            "<w:tr>",
            r#"<w:tr><w:trPr><w:trHeight w:val="300"/></w:trPr>"#,
            1,
        ),
        paragraph(CLAUSE),
        r#"<w:sectPr><w:pgSz w:w="11906" w:h="16838"/></w:sectPr>"#.to_owned(),
    ];
    let steps = [
        ("receipt", "date"),
        ("<w:i/>", "<w:b/>"),
        ("\"left\"", "\"center\""),
        ("\"300\"", "\"600\""),
        ("11906", "12240"),
        ("REF one", "REF two"),
        ("Customer", "Buyer"),
    ];
    let redline = stepped(&body.concat(), &steps);
    let names = ["w:rPrChange", "w:pPrChange", "w:trPrChange", "w:sectPrChange", "w:ins"];
    assert_eq!(
        names.map(|name| redline.all(name)[0].get("w:author")),
        ["v2", "v3", "v4", "v5", "v6"]
    );
}

#[test]
fn random_chains_accept_to_the_last_version_and_reject_to_the_first() {
    for_seeds(90, |seed| {
        let mut author = Author::new(seed);
        let mut samples = vec![author.sample()];
        let idle = author.random.usize(1..4);
        for version in 1..=3 + seed as usize % 3 {
            let last = samples[version - 1].clone();
            samples.push(if version == idle { last } else { author.revise(&last) });
        }
        let files: Vec<_> = samples.iter().map(|sample| sample.render(0)).collect();
        let (redline, chain, warnings) = chained(&files, Side::BOTH[seed as usize % 2]);
        assert!(
            warnings.iter().all(|warning| warning.message.contains("content controls")),
            "{warnings:?}"
        );
        let noted = redline
            .all("w:comment")
            .into_iter()
            .filter(|comment| comment.get("w:author") == "onediff");
        assert_eq!(noted.count(), chain.reversals().len());
        assert!(chain.net().changes().iter().all(|change| !chain.made_by(change).is_empty()));
        // A step that changed nothing is the author of no words.
        let words = ["w:ins", "w:del", "w:moveFrom", "w:moveTo"]
            .into_iter()
            .flat_map(|name| redline.all(name));
        let authors: Vec<_> = words
            .filter(|own| !own.words().trim().is_empty())
            .map(|own| own.get("w:author"))
            .collect();
        assert!(
            !authors.contains(&&*format!("v{idle}")) && !authors.contains(&"v0"),
            "{idle}: {authors:?}"
        );
    });
}
