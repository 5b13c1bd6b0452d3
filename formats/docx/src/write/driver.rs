//! Writes a redline and has it proved. Where words come out wrong, it tries once more with those
//! paragraphs replaced whole.

use std::sync::mpsc;

use onediff_model::{Monitor, Stage, Tracked, Warning};
use rayon::prelude::*;

use super::markup::{MainPart, OtherParts, Written, write_main_part};
use super::plan::{CoarsePlace, Host, Plan};
use super::registry::{Credits, Stamps};
use crate::error::{Error, Result};
use crate::options::RedlineOptions;
use crate::package::{Package, compressed};
use crate::proof::{Flaw, Target, Trial, flaw_warnings};
use crate::source::WordFile;
use crate::xml::Element;

/// Progress counts the first attempt, and then any second.
const ATTEMPTS: usize = 2;
/// Compressing a redline takes about as long as resolving it for so many targets, which is done
/// meanwhile. Any others wait, since each takes memory.
const EARLY_TRIALS: usize = 2;

/// One that the redline must resolve to, with its file if that is a Word file.
type Version<'a> = (Target, Option<WordFile<'a>>);

pub(super) struct Driver<'a> {
    pub host: Host<'a>,
    pub targets: Vec<Version<'a>>,
    pub authors: &'a [String],
    /// The new file's tracked changes, whose authors and dates revisions may take.
    pub tracked: &'a [Tracked],
    pub options: &'a RedlineOptions,
    pub monitor: &'a Monitor,
}

/// A written redline, and what the proof found in it.
pub(super) struct Attempt {
    pub bytes: Vec<u8>,
    pub warnings: Vec<Warning>,
    pub credits: Credits,
    flaws: Vec<Flaw>,
}

/// A saved redline, resolved for its first targets.
struct Begun<'a> {
    written: Written,
    bytes: Vec<u8>,
    trials: Vec<Result<Trial<'a>>>,
}

impl Attempt {
    fn wrong_words(&self) -> impl Iterator<Item = &Flaw> {
        self.flaws.iter().filter(|flaw| flaw.is_in_wording())
    }
}

impl Driver<'_> {
    /// `attempt` makes a plan that replaces the given places whole, and hands it to
    /// [`Driver::attempt`].
    pub fn run(&self, attempt: impl Fn(&[CoarsePlace]) -> Result<Attempt>) -> Result<Attempt> {
        self.monitor.step(Stage::Writing, 0, ATTEMPTS)?;
        let mut best = attempt(&[])?;
        self.monitor.step(Stage::Writing, 1, ATTEMPTS)?;
        let places: Vec<CoarsePlace> = best.wrong_words().map(coarse_place).collect();
        if !places.is_empty() {
            let mut coarser = attempt(&places)?;
            if coarser.wrong_words().count() < places.len() {
                coarser.warnings.extend(best.wrong_words().next().map(Flaw::coarse_warning));
                best = coarser;
            }
        }
        // Another version may have what Word cannot track, but the host's words must come back.
        if let Some(flaw) = best.wrong_words().find(|flaw| flaw.target.side() == self.host.side) {
            return Err(Error::unproven(flaw.describe(self.authors)));
        }
        best.warnings.extend(flaw_warnings(std::mem::take(&mut best.flaws), self.authors));
        self.monitor.step(Stage::Writing, ATTEMPTS, ATTEMPTS)?;
        Ok(best)
    }

    pub fn attempt<'p>(&'p self, plan: &'p dyn Plan<'p>) -> Result<Attempt> {
        let date = self.options.date.as_deref();
        let stamps = Stamps::new(self.host.file.source, self.authors, date, self.tracked);
        let (main, others) = write_main_part(plan, self.host, stamps, self.monitor)?;
        let (first, later) = self.targets.split_at(self.targets.len().min(EARLY_TRIALS));
        let Begun { written, bytes, trials } = self.begin(main, others, first)?;
        let Written { package, warnings, credits } = written;
        // Reading the trials reuses its memory, unless some are still to be made.
        let redline = (!later.is_empty()).then_some(package);
        let prove = |trial: Result<Trial>, &(target, file): &Version| match file {
            Some(file) => trial?.against_file(file),
            None => {
                let text = plan.body_text(target.side(), target.reviewer());
                trial?.against_text(&text, plan.printed_version())
            }
        };
        let mut found: Vec<_> =
            trials.into_par_iter().zip(first).map(|(trial, own)| prove(trial, own)).collect();
        if let Some(redline) = &redline {
            let later = later.par_iter();
            found.par_extend(later.map(|own| prove(self.resolve(redline, &credits, own.0), own)));
        }
        let mut flaws = Vec::new();
        for own in found {
            flaws.extend(own?);
        }
        self.monitor.check()?;
        Ok(Attempt { bytes, credits, warnings: [plan.warnings(), warnings].concat(), flaws })
    }

    /// One thread parses and compresses the main part. The others write the rest, resolve the
    /// redline for the `first` targets, and save it.
    fn begin(&self, main: MainPart, others: OtherParts, first: &[Version]) -> Result<Begun<'_>> {
        let name = main.name;
        let (send_xml, xml) = mpsc::channel();
        let (send_compressed, compressed_main) = mpsc::channel();
        let main_part = move || -> Result<()> {
            let xml = main.parse()?;
            _ = send_xml.send(xml.clone());
            if Written::keeps_main_part(self.host) {
                _ = send_compressed.send(compressed(name, xml.text().as_bytes())?);
            }
            Ok(())
        };
        let rest = move || {
            let mut written = others.write()?;
            written.package.put_parsed(name, xml.recv().map_err(Error::damaged_by)?);
            let Written { package, credits, .. } = &written;
            let ready = move |own: &str| (own == name).then(|| compressed_main.recv().ok())?;
            let (trials, saved) = rayon::join(
                || first.par_iter().map(|own| self.resolve(package, credits, own.0)).collect(),
                || written.save(self.host, ready),
            );
            let (bytes, left_out) = saved?;
            written.warnings.extend(left_out);
            Ok(Begun { written, bytes, trials })
        };
        // The first of the two starts at once and waits for nothing, so the second can wait for it.
        let (main_part, begun) = rayon::join(main_part, rest);
        main_part.and(begun)
    }

    fn resolve(&self, redline: &Package, credits: &Credits, target: Target) -> Result<Trial<'_>> {
        self.monitor.check()?;
        let accepts = |revision: Element<'_>| match target {
            Target::Old => Some(false),
            Target::New => Some(true),
            Target::Reviewer(reviewer) => Some(is_by(revision, reviewer, credits)),
        };
        Trial::new(redline, self.host.file.source, target, &accepts)
    }
}

/// Whether this author made a revision, alone or with others.
fn is_by(revision: Element<'_>, author: usize, credits: &Credits) -> bool {
    let credit = revision.number("w:id").and_then(|id| credits.get(&(id as u64)));
    credit.is_some_and(|credit| credit.authors.contains(author))
}

fn coarse_place(flaw: &Flaw) -> CoarsePlace {
    CoarsePlace { side: flaw.target.side(), reviewer: flaw.target.reviewer(), offset: flaw.offset }
}

/// The writer has no known fault to trip over, so these give the first attempt a plan for other
/// files than those that it is proved against.
#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use onediff_compare::{Combination, Comparison, Settings, combine, compare};
    use onediff_model::{
        Builder, Document, Formatting, Limits, Monitor, NodeKind, Pair, Side, Structure, Warning,
        WarningKind,
    };

    use super::Driver;
    use crate::error::Error;
    use crate::options::RedlineOptions;
    use crate::package::Package;
    use crate::proof::Target;
    use crate::source::{Source, WordFile};
    use crate::write::plain_host::plain_word_file;
    use crate::write::plan::{CoarsePlace, Crediting, Host, Reviewers, TwoVersions};
    use crate::xml::{Element, Tag};

    const BY_ROAD: &str = "The goods travel by road to the depot.Carriage by road is includedYes";

    struct Sample {
        document: Arc<Document>,
        source: Source,
    }

    impl Sample {
        /// Two paragraphs around a table of one row. `carrier` is in the first paragraph and the
        /// first cell, and `term` in the last paragraph.
        fn new(carrier: &str, term: &str) -> Sample {
            let mut builder = Builder::new(Structure::Stated, Formatting::None);
            builder.paragraph(&format!("The goods travel by {carrier} to the depot."));
            builder.open(NodeKind::Table, Default::default());
            builder.open(NodeKind::Row, Default::default());
            for text in [&format!("Carriage by {carrier} is included"), "Yes"] {
                builder.open_cell(1, Default::default());
                builder.paragraph(text);
                builder.close();
            }
            builder.close();
            builder.close();
            builder.paragraph(&format!("Payment is due within a {term} of delivery."));
            let (document, source) = plain_word_file(&builder.finish(), false).unwrap();
            Sample { document: Arc::new(document), source }
        }

        fn file(&self) -> WordFile<'_> {
            WordFile { document: &self.document, source: &self.source }
        }

        fn host(&self, side: Side) -> Host<'_> {
            Host {
                side,
                file: self.file(),
                is_plain: false,
                is_clean: false,
                shares_pictures: false,
            }
        }

        fn compared_with(&self, new: &Sample) -> Comparison {
            compare(Pair::new(self.document.clone(), new.document.clone()), &Settings::default())
        }
    }

    /// What a driver borrows beside its files.
    struct Desk {
        authors: Vec<String>,
        options: RedlineOptions,
        monitor: Monitor,
    }

    impl Desk {
        fn new() -> Desk {
            let authors = vec!["Legal".to_owned(), "Sales".to_owned()];
            Desk { authors, options: RedlineOptions::default(), monitor: Monitor::default() }
        }

        fn driver<'a>(&'a self, host: Host<'a>, targets: &[(Target, &'a Sample)]) -> Driver<'a> {
            let targets = targets.iter().map(|&(target, sample)| (target, Some(sample.file())));
            let Desk { authors, options, monitor } = self;
            Driver { host, targets: targets.collect(), authors, tracked: &[], options, monitor }
        }

        fn combination(&self, original: &Sample, copies: [&Sample; 2]) -> Combination {
            let comparisons = copies.map(|copy| Arc::new(original.compared_with(copy)));
            combine(self.authors.iter().cloned().zip(comparisons).collect()).unwrap()
        }
    }

    /// The text within all the revisions of one kind.
    fn tracked(bytes: &[u8], kind: Tag) -> String {
        let package = Package::open(Arc::new(bytes.to_vec()), &Limits::default()).unwrap();
        let xml = package.xml("word/document.xml").unwrap().unwrap();
        let inside = xml.root().descendants(kind).flat_map(Element::subtree);
        let texts = inside.filter(|element| matches!(element.tag(), Tag::Text | Tag::DeletedText));
        texts.map(Element::inner).collect()
    }

    fn kinds(warnings: &[Warning]) -> Vec<Option<WarningKind>> {
        warnings.iter().map(Warning::kind).collect()
    }

    #[test]
    fn the_proof_finds_wrong_text_and_those_places_can_be_replaced_whole() {
        let [old, new, stray] = ["road", "rail", "ship"].map(|word| Sample::new(word, "week"));
        let desk = Desk::new();
        let host = new.host(Side::New);
        let driver = desk.driver(host, &[(Target::Old, &old), (Target::New, &new)]);

        let written = driver.run(|coarse| {
            assert!(matches!(coarse.len(), 0 | 2), "the paragraph and the cell are wrong");
            let other = if coarse.is_empty() { &stray } else { &old };
            let comparison = other.compared_with(&new);
            driver.attempt(&TwoVersions::new(
                &comparison,
                host,
                Some(other.file()),
                coarse,
                Crediting::default(),
            ))
        });

        let super::Attempt { bytes, warnings, .. } = written.unwrap();
        assert_eq!(tracked(&bytes, Tag::Removed), BY_ROAD);
        assert_eq!(kinds(&warnings), [Some(WarningKind::DocxCoarse)]);
        assert!(warnings[0].message.contains("at “The goods travel by road"), "{warnings:?}");
    }

    #[test]
    fn a_redline_that_never_gives_the_hosts_words_is_withheld() {
        let [old, new, stray] = ["road", "rail", "ship"].map(|word| Sample::new(word, "week"));
        let desk = Desk::new();
        let host = new.host(Side::New);
        let driver = desk.driver(host, &[(Target::Old, &old), (Target::New, &stray)]);
        let comparison = old.compared_with(&new);

        let written = driver.run(|coarse| {
            driver.attempt(&TwoVersions::new(
                &comparison,
                host,
                Some(old.file()),
                coarse,
                Crediting::default(),
            ))
        });

        assert!(matches!(written, Err(Error::Proof { .. })));
    }

    #[test]
    fn a_reviewer_whose_words_come_out_wrong_has_those_places_replaced_whole() {
        let [original, legal, stray] =
            ["road", "rail", "ship"].map(|word| Sample::new(word, "week"));
        let sales = Sample::new("road", "month");
        let desk = Desk::new();
        let host = original.host(Side::Old);
        let targets = [
            (Target::Old, &original),
            (Target::Reviewer(0), &legal),
            (Target::Reviewer(1), &sales),
        ];
        let driver = desk.driver(host, &targets);

        let written = driver.run(|coarse| {
            let copies = [if coarse.is_empty() { &stray } else { &legal }, &sales];
            let combination = desk.combination(&original, copies);
            let files = copies.map(|copy| Some(copy.file()));
            driver.attempt(&Reviewers::new(&combination, host, &files, coarse))
        });

        let super::Attempt { bytes, warnings, .. } = written.unwrap();
        assert_eq!(tracked(&bytes, Tag::Removed), format!("{BY_ROAD}week"));
        assert_eq!(tracked(&bytes, Tag::Added), BY_ROAD.replace("road", "rail") + "month");
        assert_eq!(kinds(&warnings), [Some(WarningKind::DocxCoarse)]);
    }

    #[test]
    fn a_place_in_the_original_is_replaced_only_by_those_who_edited_it() {
        let original = Sample::new("road", "week");
        let legal = Sample::new("rail", "week");
        let sales = Sample::new("road", "month");
        let desk = Desk::new();
        let host = original.host(Side::Old);
        let targets = [
            (Target::Old, &original),
            (Target::Reviewer(0), &legal),
            (Target::Reviewer(1), &sales),
        ];
        let combination = desk.combination(&original, [&legal, &sales]);
        let first_paragraph = CoarsePlace { side: Side::Old, reviewer: None, offset: 0 };
        let files = [Some(legal.file()), Some(sales.file())];
        let plan = Reviewers::new(&combination, host, &files, &[first_paragraph]);

        let attempt = desk.driver(host, &targets).attempt(&plan).unwrap();

        assert!(attempt.flaws.is_empty(), "{:?}", attempt.flaws);
        let added = tracked(&attempt.bytes, Tag::Added);
        assert_eq!(added, "The goods travel by rail to the depot.railmonth");
    }
}
