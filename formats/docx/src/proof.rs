//! Accepts and rejects a written redline, reads both results afresh, and compares them with the inputs.

use std::fmt;
use std::ops::Range;

use onediff_model::{Document, MARK, NodeKind, Side, Warning, WarningKind};
use onediff_text::{Algorithm, Interner};
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::controls::{Stored, text_binding, text_of};
use crate::error::{Error, Result};
use crate::package::Package;
use crate::read::{read_resolved, shown_slot};
use crate::resolve::{Verdict, resolve_package};
use crate::source::{Kind, SLOTS, Source, Token};
use crate::write::{Borrowed, File, TABLE_GROUPS};
use crate::xml::{Element, Tag};

/// What differs between an input and the redline resolved to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Aspect {
    Wording,
    Hidden,
    Embedded,
    Label,
    Formatting,
    Defaults,
    Table,
    Section,
    Control,
}

#[derive(Clone, Debug)]
pub(crate) struct Flaw {
    pub side: Side,
    /// Where it is in that side's text.
    pub offset: usize,
    aspect: Aspect,
    place: String,
}

impl Flaw {
    pub fn is_in_wording(&self) -> bool {
        self.aspect == Aspect::Wording
    }

    fn what(&self) -> &'static str {
        match self.aspect {
            Aspect::Wording => "text",
            Aspect::Hidden => "hidden text",
            Aspect::Embedded => "embedded content",
            Aspect::Label => "list numbers",
            Aspect::Formatting => "formatting",
            Aspect::Defaults => "default formatting, theme fonts or parent styles",
            Aspect::Table => "table properties",
            Aspect::Section => "page setup",
            Aspect::Control => "content controls",
        }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (action, version) =
            if self.side == Side::Old { ("Reject", "old") } else { ("Accept", "new") };
        write!(f, "{action} All does not give the {version} file's {} {}", self.what(), self.place)
    }
}

/// One warning for each kind of flaw, which names the first place.
pub(crate) fn warnings(flaws: &[Flaw], reviewer: Option<&str>) -> Vec<Warning> {
    let mut flaws: Vec<&Flaw> = flaws.iter().collect();
    flaws.sort_by_key(|flaw| (flaw.aspect, flaw.side));
    let kinds = flaws.chunk_by(|a, b| (a.aspect, a.side) == (b.aspect, b.side));
    let warning = |kind: &[&Flaw]| {
        let (first, more) = (kind[0], if kind.len() > 1 { " and elsewhere" } else { "" });
        let flaw = match reviewer {
            Some(name) => {
                format!(
                    "the revisions of {name} do not give that copy's {} {}",
                    first.what(),
                    first.place
                )
            }
            None => first.to_string(),
        };
        let cause = match first.aspect {
            Aspect::Hidden => "what no page shows is left out, so that it is not sent",
            _ => "tracked changes cannot express it",
        };
        Warning::of(
            WarningKind::DocxNotCarried,
            format!("in the Word redline, {flaw}{more}; {cause}"),
        )
    };
    kinds.map(warning).collect()
}

pub(crate) fn coarse_warning(flaws: &[Flaw]) -> Option<Warning> {
    let place = &flaws.iter().find(|flaw| flaw.is_in_wording())?.place;
    let message = format!(
        "the Word redline replaces a whole paragraph or table {place}, as finer marks were not exact"
    );
    Some(Warning::of(WarningKind::DocxCoarse, message))
}

/// One way of resolving a redline, which should give the version on `side`.
pub(crate) struct Trial<'a> {
    pub redline: &'a Package,
    pub host: &'a Source,
    pub side: Side,
    pub accepts: Verdict<'a>,
}

impl Trial<'_> {
    fn resolved(&self) -> Result<(Document, Source)> {
        let mut package = self.redline.clone();
        let read = resolve_package(&mut package, self.accepts)
            .and_then(|()| read_resolved(package, self.host));
        // A part that reading had no need of may have been damaged all along.
        let in_host = || resolve_package(&mut self.host.package.clone(), self.accepts).err();
        read.map_err(|error| in_host().unwrap_or_else(|| Error::Proof(error.to_string())))
    }

    pub fn against_file(&self, expected: File<'_>) -> Result<Vec<Flaw>> {
        let (document, source) = self.resolved()?;
        let files = [File { document: &document, source: &source }, expected];
        let is_host = std::ptr::eq(expected.source, self.host);
        let mut prover = Prover {
            side: self.side,
            is_host,
            files,
            flaws: Vec::new(),
            seen: FxHashSet::default(),
        };
        prover.story([Some(0); 2]);
        prover.sections();
        Ok(prover.flaws)
    }

    /// For a version that is no Word file, `expected` is the body's text with the edits made.
    pub fn against_text(&self, expected: &str) -> Result<Vec<Flaw>> {
        let (document, source) = self.resolved()?;
        let printed = source.stories[0].tokens.iter().flat_map(|token| {
            document.text()[token.span()]
                .char_indices()
                .map(|(at, c)| (token.start as usize + at, c))
        });
        let mut got = printed.filter(|(_, c)| c.is_alphanumeric());
        let mut wanted = expected.char_indices().filter(|(_, c)| c.is_alphanumeric());
        let (offset, wanted_at) = loop {
            match (got.next(), wanted.next()) {
                (None, None) => return Ok(Vec::new()),
                (Some((_, a)), Some((_, b))) if a == b => {}
                (got, wanted) => {
                    break (
                        got.map_or(document.text().len(), |own| own.0),
                        wanted.map_or(expected.len(), |own| own.0),
                    );
                }
            }
        };
        // The result is not quoted, since it may show words that the host hides.
        let paragraph = expected[..wanted_at].rfind(MARK).map_or(0, |mark| mark + MARK.len_utf8());
        let place = place_in(NodeKind::Body, &expected[paragraph..]);
        Ok(vec![Flaw { side: self.side, offset, aspect: Aspect::Wording, place }])
    }
}

/// Such as `in the footer, at “Page 1 of 4”`.
fn place(document: &Document, offset: usize) -> String {
    let Some(block) = document.block_at(offset) else { return "in the body".to_owned() };
    let story = document.node(document.story_of(block).root);
    place_in(story.kind, &document.text()[document.node(block).span.start..story.span.end])
}

/// The place in a story at which `rest` starts.
fn place_in(story: NodeKind, rest: &str) -> String {
    let rest = rest.split_whitespace();
    let words: String = rest
        .take(8)
        .collect::<Vec<_>>()
        .join(" ")
        .chars()
        .filter(|&c| c != '\u{FFFC}')
        .take(60)
        .collect();
    let article = match story {
        NodeKind::Body => "the",
        NodeKind::Endnote => "an",
        _ => "a",
    };
    match words.is_empty() {
        true => format!("at the end of {article} {}", story.name()),
        false => format!("in {article} {}, at “{words}”", story.name()),
    }
}

/// A paragraph, or the start or end of a table, row or cell.
struct Line {
    tokens: Range<usize>,
    /// Of all that it says, however that was cut into runs.
    digest: u128,
    is_blank: bool,
}

/// Whether a token is part of what a line says. What no page shows must come back only for the host.
fn counts(token: &Token, is_host: bool) -> bool {
    !matches!(
        token.kind,
        Kind::Noise | Kind::Marker | Kind::CommentReference | Kind::Open | Kind::Close
    ) && (is_host || !token.is_private())
}

fn lines(file: File<'_>, story: usize, is_host: bool) -> Vec<Line> {
    let tokens = &file.source.stories[story].tokens;
    let (mut lines, mut spelled, mut start, mut link) = (Vec::new(), Vec::new(), 0, "");
    for (index, token) in tokens.iter().enumerate().filter(|(_, token)| counts(token, is_host)) {
        let address = &file.source.link(token).address;
        // Comparing two empty strings is slow where memcmp loads from their dangling pointers.
        if link.len() + address.len() > 0 && link != address {
            link = address;
            spelled.extend([&[0xFE], link.as_bytes(), &[0xFE]].into_iter().flatten());
        }
        let is_blank = spelled.is_empty() && token.kind == Kind::Mark && token.key == 0;
        if token.is_plain() {
            spelled.extend(file.document.text()[token.span()].as_bytes());
        } else {
            spelled.extend([0xFF, token.kind as u8].into_iter().chain(token.key.to_le_bytes()));
        }
        if matches!(token.kind, Kind::Mark | Kind::Enter | Kind::Leave) {
            lines.push(Line { tokens: start..index + 1, digest: xxh3_128(&spelled), is_blank });
            start = index + 1;
            spelled.clear();
        }
    }
    lines
}

/// A digest of what a bound control shows in place of its own text; 0 if its store agrees with that text.
fn overriding_value(source: &Source, control: Element<'_>) -> u64 {
    let stored = text_binding(control).and_then(|binding| Stored::find(&source.package, binding));
    let value =
        stored.map(|stored| stored.value()).filter(|value| *value != text_of(control, |_| false));
    value.map_or(0, |value| xxh3_64(value.as_bytes()))
}

/// A measure of each content control, piece of hidden text or embedded thing that was not read, with its offset.
fn extents(file: File<'_>, story: usize, aspect: Aspect) -> Vec<(u64, usize)> {
    let tokens = &file.source.stories[story].tokens;
    let control = |token: &Token| {
        file.source.element(story, token.element).filter(|own| own.tag() == Tag::Control)
    };
    let measure = |(index, token): (usize, &Token)| match (aspect, token.kind) {
        (Aspect::Control, Kind::Open) => {
            let shown = overriding_value(file.source, control(token)?);
            let length: u64 = tokens[index..token.partner as usize]
                .iter()
                .map(|inner| inner.span().len() as u64)
                .sum();
            Some((length ^ token.key ^ shown, token.start as usize))
        }
        (Aspect::Hidden, _) if token.is_private() => Some((token.key, token.start as usize)),
        (Aspect::Embedded, Kind::Marker) if token.key != 0 => {
            Some((token.key, token.start as usize))
        }
        _ => None,
    };
    tokens.iter().enumerate().filter_map(measure).collect()
}

/// Pairs are the redline's result, then the input.
struct Prover<'a> {
    side: Side,
    is_host: bool,
    files: [File<'a>; 2],
    flaws: Vec<Flaw>,
    /// The run and paragraph formats that were compared already.
    seen: FxHashSet<([u32; 2], [u32; 2], bool)>,
}

impl<'a> Prover<'a> {
    fn report(&mut self, aspect: Aspect, offset: usize) {
        let place = place(self.files[1].document, offset);
        self.flaws.push(Flaw { side: self.side, offset, aspect, place });
    }

    fn story(&mut self, stories: [Option<usize>; 2]) {
        let files = self.files;
        let tokens = [0, 1]
            .map(|n| stories[n].map_or(&[][..], |story| &files[n].source.stories[story].tokens));
        let mut lines = [0, 1].map(|n| {
            stories[n].map(|story| lines(files[n], story, self.is_host)).unwrap_or_default()
        });
        // A story keeps a last mark when all its text goes, and no reader sees that.
        for own in &mut lines {
            own.truncate(own.iter().rposition(|line| !line.is_blank).map_or(0, |last| last + 1));
        }
        let offset_of = |token: usize| {
            tokens[1].get(token).or(tokens[1].last()).map_or(0, |token| token.start as usize)
        };
        if let (None, Some(first)) =
            (stories[1], tokens[0].first().filter(|_| !lines[0].is_empty()))
        {
            // The input has no such story, so only the result can name the place. Its words may be private.
            let result = files[0].document;
            let root =
                result.block_at(first.start as usize).map(|block| result.story_of(block).root);
            let place = place_in(root.map_or(NodeKind::Body, |root| result.node(root).kind), "");
            return self.flaws.push(Flaw {
                side: self.side,
                offset: usize::MAX,
                aspect: Aspect::Wording,
                place,
            });
        }
        let mut interner = Interner::default();
        let [got, expected] = lines
            .each_ref()
            .map(|own| own.iter().map(|line| interner.intern(line.digest)).collect::<Vec<_>>());
        let mut from = [0, 0];
        for hunk in onediff_text::diff(&got, &expected, Algorithm::Myers)
            .hunks
            .iter()
            .map(Some)
            .chain([None])
        {
            let end = hunk.map_or(got.len(), |hunk| hunk.old.start);
            for (a, b) in lines[0][from[0]..end].iter().zip(&lines[1][from[1]..]) {
                self.line(
                    stories.map(Option::unwrap_or_default),
                    [&tokens[0][a.tokens.clone()], &tokens[1][b.tokens.clone()]],
                );
            }
            let Some(hunk) = hunk else { break };
            self.report(
                Aspect::Wording,
                offset_of(
                    lines[1].get(hunk.new.start).map_or(usize::MAX, |line| line.tokens.start),
                ),
            );
            from = [hunk.old.end, hunk.new.end];
        }
        for aspect in [Aspect::Control, Aspect::Hidden, Aspect::Embedded] {
            let [got, expected] = [0, 1].map(|n| {
                stories[n].map(|story| extents(files[n], story, aspect)).unwrap_or_default()
            });
            let differs =
                |&at: &usize| got.get(at).map(|own| own.0) != expected.get(at).map(|own| own.0);
            if let Some(at) = (0..got.len().max(expected.len())).find(differs) {
                self.report(aspect, expected.get(at).map_or(offset_of(0), |own| own.1));
            }
        }
    }

    /// Compares the look of two lines that say the same, and the stories that hang on them.
    fn line(&mut self, stories: [usize; 2], tokens: [&'a [Token]; 2]) {
        let is_host = self.is_host;
        let mut rest = tokens.map(|own| own.iter().filter(move |token| counts(token, is_host)));
        let (mut fronts, mut used) = (rest.each_mut().map(Iterator::next), [0, 0]);
        while let [Some(got), Some(expected)] = fronts {
            let pair = [got, expected];
            self.tokens(stories, pair);
            let length = (got.span().len() - used[0]).min(expected.span().len() - used[1]);
            for n in 0..2 {
                used[n] += length;
                if !pair[n].is_plain() || used[n] == pair[n].span().len() {
                    (fronts[n], used[n]) = (rest[n].next(), 0);
                }
            }
        }
    }

    fn tokens(&mut self, stories: [usize; 2], tokens: [&'a Token; 2]) {
        let (files, [got, expected]) = (self.files, tokens);
        let offset = expected.start as usize;
        for (a, b) in got.stories.clone().zip(expected.stories.clone()) {
            self.story([Some(a as usize), Some(b as usize)]);
        }
        if expected.kind == Kind::Enter {
            for name in TABLE_GROUPS {
                let own =
                    |n: usize| files[n].source.element(stories[n], tokens[n].element)?.named(name);
                let [a, b] =
                    [0, 1].map(|n| Borrowed { source: files[n].source, part: 0, element: own(n) });
                if !a.is_like(b) {
                    self.report(Aspect::Table, offset);
                }
            }
        }
        let is_mark = expected.kind == Kind::Mark;
        let [got_paragraph, paragraph] =
            [0, 1].map(|n| files[n].source.format(tokens[n].paragraph));
        if is_mark
            && [got_paragraph, paragraph]
                .iter()
                .any(|own| own.list.0.or(own.style.list.0).is_some())
        {
            let label = |n: usize| {
                let document = files[n].document;
                let block = document.node(document.block_at(tokens[n].start as usize)?);
                block.label_is_generated.then(|| &document.text()[block.label.clone()])
            };
            if label(0) != label(1) {
                self.report(Aspect::Label, offset);
            }
        }
        if !expected.shows_format()
            || !self.seen.insert((tokens.map(|t| t.format), tokens.map(|t| t.paragraph), is_mark))
        {
            return;
        }
        let [got_run, run] = [0, 1].map(|n| files[n].source.format(tokens[n].format));
        let look = |n: usize| {
            let source = files[n].source;
            source.styles.appearance(
                source.format(tokens[n].format),
                &source.format(tokens[n].paragraph).style,
            )
        };
        if !got_run.is_same_run(&got_paragraph.style, run, &paragraph.style)
            || is_mark && !got_paragraph.is_same_paragraph(paragraph)
        {
            self.report(Aspect::Formatting, offset);
        } else if if is_mark {
            got_paragraph.paragraph_attributes() != paragraph.paragraph_attributes()
        } else {
            look(0) != look(1)
        } {
            self.report(Aspect::Defaults, offset);
        }
    }

    fn sections(&mut self) {
        let sources = self.files.map(|file| file.source);
        let ends = sources[1].stories[0]
            .tokens
            .iter()
            .filter(|token| token.kind == Kind::Mark && token.key != 0);
        let starts = [0].into_iter().chain(ends.map(|token| token.end as usize));
        let mut compared = FxHashSet::default();
        for ((got, expected), start) in
            sources[0].sections.iter().zip(&sources[1].sections).zip(starts)
        {
            let sections = [got, expected];
            let [a, b] = [0, 1].map(|n| Borrowed::section(sources[n], sections[n]));
            if !a.is_like(b) {
                self.report(Aspect::Section, start);
            }
            for slot in 0..SLOTS {
                let shown = [0, 1].map(|n| {
                    sections[n].stories[shown_slot(slot, sections[n], sources[n].has_even_pages)]
                });
                if compared.insert(shown) {
                    self.story(shown);
                }
            }
        }
    }
}
