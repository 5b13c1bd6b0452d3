//! A difference that the proof found, and how it is told.

use onediff_model::{Document, NodeKind, OBJECT, Side, Warning, WarningKind};

/// A place is quoted by its first words: enough to search for, and short enough for one line.
const QUOTED_WORDS: usize = 8;
const QUOTED_CHARACTERS: usize = 60;

/// What differs between an input and the redline resolved to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Aspect {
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

impl Aspect {
    fn name(self) -> &'static str {
        match self {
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

/// A version that a redline must resolve to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    /// The old version, by rejecting everything.
    Old,
    /// The new version, by accepting everything.
    New,
    /// One reviewer's copy, by accepting that reviewer's revisions and rejecting the rest.
    Reviewer(usize),
}

impl Target {
    pub fn side(self) -> Side {
        if self == Target::Old { Side::Old } else { Side::New }
    }

    pub fn reviewer(self) -> Option<usize> {
        match self {
            Target::Reviewer(reviewer) => Some(reviewer),
            Target::Old | Target::New => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Flaw {
    pub target: Target,
    /// Where it is in the target's text, in bytes.
    pub offset: usize,
    pub(super) aspect: Aspect,
    /// Such as `in the footer, at “Page 1 of 4”`.
    pub(super) place: String,
}

impl Flaw {
    pub fn is_in_wording(&self) -> bool {
        self.aspect == Aspect::Wording
    }

    /// Says what is wrong. `authors` has the names of the reviewers.
    pub fn describe(&self, authors: &[String]) -> String {
        let what = self.aspect.name();
        let place = &self.place;
        match self.target {
            Target::Old => format!("Reject All does not give the old file's {what} {place}"),
            Target::New => format!("Accept All does not give the new file's {what} {place}"),
            Target::Reviewer(reviewer) => {
                let name = &authors[reviewer];
                format!("the revisions of {name} do not give that copy's {what} {place}")
            }
        }
    }

    /// Says that the place of this flaw was marked coarsely in the end.
    pub fn coarse_warning(&self) -> Warning {
        let message = format!(
            "the Word redline replaces a whole paragraph or table {}, \
             as finer marks were not exact",
            self.place
        );
        Warning::of(WarningKind::DocxCoarse, message)
    }

    /// Equal in the flaws that share a warning, and in the order of the warnings.
    fn group(&self) -> (Option<usize>, Aspect, Side) {
        (self.target.reviewer(), self.aspect, self.target.side())
    }
}

/// One warning for each kind of flaw, which names the first place.
pub(crate) fn flaw_warnings(mut flaws: Vec<Flaw>, authors: &[String]) -> Vec<Warning> {
    flaws.sort_by_key(Flaw::group);
    let mut warnings = Vec::new();
    for group in flaws.chunk_by(|a, b| a.group() == b.group()) {
        let first = group[0].describe(authors);
        let more = if group.len() > 1 { " and elsewhere" } else { "" };
        let cause = match group[0].aspect {
            Aspect::Hidden => "what no page shows is left out, so that it is not sent",
            _ => "tracked changes cannot express it",
        };
        let message = format!("in the Word redline, {first}{more}; {cause}");
        warnings.push(Warning::of(WarningKind::DocxNotCarried, message));
    }
    warnings
}

/// Names the paragraph at `offset`.
pub(super) fn place_at(document: &Document, offset: usize) -> String {
    let Some(block) = document.block_at(offset) else { return "in the body".to_owned() };
    let story = document.node(document.story_of(block).root);
    place_in(story.kind, &document.text()[document.node(block).span.start..story.span.end])
}

/// Names the place in a story at which `rest` starts.
pub(super) fn place_in(story: NodeKind, rest: &str) -> String {
    let words: Vec<&str> = rest.split_whitespace().take(QUOTED_WORDS).collect();
    let words: String =
        words.join(" ").chars().filter(|&c| c != OBJECT).take(QUOTED_CHARACTERS).collect();
    let article = match story {
        NodeKind::Body => "the",
        NodeKind::Endnote => "an",
        _ => "a",
    };
    if words.is_empty() {
        format!("at the end of {article} {}", story.name())
    } else {
        format!("in {article} {}, at “{words}”", story.name())
    }
}
