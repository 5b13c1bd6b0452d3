//! Walks a resolved redline beside the file that it should equal, and notes where they differ.

use std::sync::Arc;

use onediff_model::{NodeKind, Style};
use onediff_text::{Algorithm, Interner};
use rustc_hash::FxHashSet;

use super::flaw::{Aspect, Flaw, Target, place_at, place_in};
use super::lines::{Line, StoryView, is_said};
use super::setup::{Setup, TABLE_SETUP};
use crate::formatting::Format;
use crate::shown::Display;
use crate::source::{FormatId, Kind, SLOTS, Token, WordFile};
use crate::xml::Tag;

/// `is_host` says that `expected` is the file that the redline was written into.
pub(super) fn find_flaws(
    got: WordFile<'_>,
    expected: WordFile<'_>,
    target: Target,
    is_host: bool,
) -> Vec<Flaw> {
    let mut prover = Prover {
        got,
        expected,
        target,
        is_host,
        flaws: Vec::new(),
        compared: FxHashSet::default(),
        alike: FxHashSet::default(),
    };
    prover.compare_stories(Some(0), Some(0));
    prover.compare_sections();
    prover.flaws
}

struct Prover<'a> {
    got: WordFile<'a>,
    expected: WordFile<'a>,
    target: Target,
    is_host: bool,
    flaws: Vec<Flaw>,
    /// The run and paragraph formats that were compared already, and whether that was for a mark.
    compared: FxHashSet<([FormatId; 4], bool)>,
    /// The pairs that were found to look alike. Many formats differ only in what no reader sees.
    alike: FxHashSet<[Look; 2]>,
}

/// All that the look of a token depends on, within one file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Look {
    run: u64,
    /// For a mark, the key of its paragraph's format, and the list that this names.
    paragraph: Option<(u64, Option<i64>)>,
    /// The addresses of the run's and the paragraph's style.
    styles: [usize; 2],
}

/// A token with its story.
#[derive(Clone, Copy)]
struct Piece<'a> {
    story: &'a StoryView<'a>,
    token: &'a Token,
}

impl<'a> Piece<'a> {
    fn run(self) -> &'a Format {
        self.story.file.source.format(self.token.format)
    }

    fn paragraph(self) -> &'a Format {
        self.story.file.source.format(self.token.paragraph)
    }

    fn look(self, is_mark: bool) -> Look {
        let paragraph = self.paragraph();
        Look {
            run: self.run().key,
            paragraph: is_mark.then_some((paragraph.key, paragraph.list_id())),
            styles: [self.run(), paragraph].map(|format| Arc::as_ptr(&format.style).addr()),
        }
    }

    fn appearance(self) -> Style {
        self.story.file.source.styles.appearance(self.run(), &self.paragraph().style)
    }

    /// The number or bullet that Word gives its paragraph.
    fn label(self) -> Option<&'a str> {
        let document = self.story.file.document;
        let block = document.node(document.block_at(self.token.start.get())?);
        block.label_is_generated.then(|| &document.text()[block.label.clone()])
    }

    fn setup(self, tag: Tag) -> Setup<'a> {
        let element = self.story.element(self.token).and_then(|element| element.child(tag));
        Setup { source: self.story.file.source, element }
    }
}

impl Prover<'_> {
    fn report(&mut self, aspect: Aspect, offset: usize) {
        let place = place_at(self.expected.document, offset);
        self.flaws.push(Flaw { target: self.target, offset, aspect, place });
    }

    /// The input has no such story, so only the result can name the place. Its words may be
    /// private.
    fn report_extra_story(&mut self, got: &StoryView<'_>) {
        let document = got.file.document;
        let root = document.block_at(got.offset_of(0)).map(|block| document.story_of(block).root);
        let place = place_in(root.map_or(NodeKind::Body, |root| document.node(root).kind), "");
        self.flaws.push(Flaw {
            target: self.target,
            offset: usize::MAX,
            aspect: Aspect::Wording,
            place,
        });
    }

    fn compare_stories(&mut self, got: Option<usize>, expected: Option<usize>) {
        let got = StoryView::new(self.got, got);
        let expected = StoryView::new(self.expected, expected);
        let got_lines = got.lines(self.is_host);
        let expected_lines = expected.lines(self.is_host);
        if expected.index.is_none() && !got_lines.is_empty() {
            return self.report_extra_story(&got);
        }

        let mut interner = Interner::default();
        let got_ids: Vec<_> = got_lines.iter().map(|line| interner.intern(line.digest)).collect();
        let expected_ids: Vec<_> =
            expected_lines.iter().map(|line| interner.intern(line.digest)).collect();
        let mut got_from = 0;
        let mut expected_from = 0;
        for hunk in onediff_text::diff(&got_ids, &expected_ids, Algorithm::Myers).hunks {
            let same = [&got_lines[got_from..hunk.old.start], &expected_lines[expected_from..]];
            self.compare_lines([&got, &expected], same);
            let first =
                expected_lines.get(hunk.new.start).map_or(usize::MAX, |line| line.tokens.start);
            self.report(Aspect::Wording, expected.offset_of(first));
            got_from = hunk.old.end;
            expected_from = hunk.new.end;
        }
        self.compare_lines(
            [&got, &expected],
            [&got_lines[got_from..], &expected_lines[expected_from..]],
        );

        for aspect in [Aspect::Control, Aspect::Hidden, Aspect::Embedded] {
            self.compare_extents(&got, &expected, aspect);
        }
    }

    fn compare_extents(&mut self, got: &StoryView<'_>, story: &StoryView<'_>, aspect: Aspect) {
        let got = got.extents(aspect);
        let expected = story.extents(aspect);
        let same = got.iter().zip(&expected).take_while(|(a, b)| a.digest == b.digest).count();
        if same < got.len().max(expected.len()) {
            self.report(
                aspect,
                expected.get(same).map_or(story.offset_of(0), |extent| extent.offset),
            );
        }
    }

    /// Compares the look of lines that say the same. Each array has the result, then the input.
    fn compare_lines(&mut self, stories: [&StoryView<'_>; 2], lines: [&[Line]; 2]) {
        let is_host = self.is_host;
        for (got_line, expected_line) in lines[0].iter().zip(lines[1]) {
            let tokens = [
                &stories[0].tokens[got_line.tokens.clone()],
                &stories[1].tokens[expected_line.tokens.clone()],
            ];
            let mut rest =
                tokens.map(|line| line.iter().filter(move |token| is_said(token, is_host)));
            // The two are cut into runs differently, so a token may be met a few bytes at a time.
            let mut fronts = rest.each_mut().map(Iterator::next);
            let mut used = [0, 0];
            while let [Some(got), Some(expected)] = fronts {
                self.compare_tokens(
                    Piece { story: stories[0], token: got },
                    Piece { story: stories[1], token: expected },
                );
                let length = (got.span().len() - used[0]).min(expected.span().len() - used[1]);
                for (file, token) in [got, expected].into_iter().enumerate() {
                    used[file] += length;
                    if !token.is_plain() || used[file] == token.span().len() {
                        fronts[file] = rest[file].next();
                        used[file] = 0;
                    }
                }
            }
        }
    }

    fn compare_tokens(&mut self, got: Piece<'_>, expected: Piece<'_>) {
        let offset = expected.token.start.get();
        for (got, expected) in got.token.stories().zip(expected.token.stories()) {
            self.compare_stories(Some(got), Some(expected));
        }
        // Only the input tells whether a picture must come back. In the result, a shape whose move
        // cannot be tracked may have come to lie over it, or have left it.
        if let [Some(got), Some(expected)] = [got, expected].map(|own| own.story.drawing(own.token))
            && expected.display == Display::Whole
            && got.parts != expected.parts
        {
            self.report(Aspect::Wording, offset);
        }
        if expected.token.kind == Kind::Enter {
            for tag in TABLE_SETUP {
                if got.setup(tag).differs_from(expected.setup(tag)) {
                    self.report(Aspect::Table, offset);
                }
            }
        }
        let is_mark = expected.token.kind == Kind::Mark;
        let ends_list_item =
            is_mark && got.paragraph().list_id().or(expected.paragraph().list_id()).is_some();
        if ends_list_item && got.label() != expected.label() {
            self.report(Aspect::Label, offset);
        }
        if !expected.token.shows_format() {
            return;
        }
        let formats = [
            got.token.format,
            got.token.paragraph,
            expected.token.format,
            expected.token.paragraph,
        ];
        if !self.compared.insert((formats, is_mark)) {
            return;
        }
        let looks = [got.look(is_mark), expected.look(is_mark)];
        if self.alike.contains(&looks) {
            return;
        }
        match format_difference(got, expected, is_mark) {
            Some(aspect) => self.report(aspect, offset),
            None => _ = self.alike.insert(looks),
        }
    }

    fn compare_sections(&mut self) {
        let got_source = self.got.source;
        let source = self.expected.source;
        let ends = source.stories[0].tokens.iter().filter(|token| token.ends_section());
        let starts = [0].into_iter().chain(ends.map(|token| token.end.get()));
        let mut compared = FxHashSet::default();
        for ((got, expected), start) in got_source.sections.iter().zip(&source.sections).zip(starts)
        {
            let setup = Setup { source: got_source, element: got_source.section_properties(got) };
            if setup.differs_from(Setup { source, element: source.section_properties(expected) }) {
                self.report(Aspect::Section, start);
            }
            for slot in 0..SLOTS {
                let got_story = got.shown_story(slot, got_source.has_even_pages);
                let expected_story = expected.shown_story(slot, source.has_even_pages);
                if compared.insert((got_story, expected_story)) {
                    self.compare_stories(got_story, expected_story);
                }
            }
        }
    }
}

/// Whether two tokens differ in what they set themselves, or else in what they inherit.
fn format_difference(got: Piece<'_>, expected: Piece<'_>, is_mark: bool) -> Option<Aspect> {
    let is_same_run =
        got.run().is_same_run(&got.paragraph().style, expected.run(), &expected.paragraph().style);
    if !is_same_run || is_mark && !got.paragraph().is_same_paragraph(expected.paragraph()) {
        return Some(Aspect::Formatting);
    }
    let looks_alike = if is_mark {
        let [got, expected] = [got, expected].map(Piece::paragraph);
        got.key == expected.key && got.style.paragraph == expected.style.paragraph
            || got.paragraph_attributes() == expected.paragraph_attributes()
    } else {
        got.appearance() == expected.appearance()
    };
    (!looks_alike).then_some(Aspect::Defaults)
}
