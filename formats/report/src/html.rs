//! One web page that needs nothing else: the summary, the list of changes and the text.

use askama::Template;
use onediff_compare::Comparison;
use onediff_model::{Change, Height, HouseStyle};

use crate::action::is_look;
use crate::digest::Digest;
use crate::english::{group_line, kind_name, place};
use crate::excerpt::Extent;
use crate::house::style_sheet;
use crate::sheet::{Block, Mark, Paragraph, Ruling, Run};
use crate::{Audience, Layout};

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    title: String,
    is_wide: bool,
    is_paged: bool,
    /// Whether its numbers are those that a selection goes by.
    can_decide: bool,
    house_rules: String,
    cover: Option<Blocks<'a>>,
    summary: Blocks<'a>,
    timeline: Option<Blocks<'a>>,
    text: &'a str,
    kinds: Vec<&'static str>,
    entries: Vec<Entry<'a>>,
}

/// What a page has beside the list of changes.
pub(crate) struct Body {
    pub summary: Vec<Block>,
    pub timeline: Vec<Block>,
    /// As HTML.
    pub text: String,
    /// Whether that is pictures of pages.
    pub is_paged: bool,
}

impl Body {
    pub fn of_text([summary, timeline, text]: [Vec<Block>; 3]) -> Body {
        Body { summary, timeline, text: blocks(&text).to_string(), is_paged: false }
    }
}

/// A line of the list of changes.
struct Entry<'a> {
    change: &'a Change,
    kind: &'static str,
    place: String,
    runs: Vec<Run>,
    /// The id of the first change of its group, if it has one.
    group: String,
    /// What its group is, if it is the first of one.
    title: Option<String>,
    /// How the same words look different.
    detail: Option<String>,
}

#[derive(Template)]
#[template(path = "blocks.html", whitespace = "suppress")]
struct Blocks<'a> {
    blocks: &'a [Block],
}

#[derive(Template)]
#[template(path = "runs.html", whitespace = "suppress")]
struct Runs<'a> {
    runs: &'a [Run],
}

fn blocks(blocks: &[Block]) -> Blocks<'_> {
    Blocks { blocks }
}

fn runs(runs: &[Run]) -> Runs<'_> {
    Runs { runs }
}

impl askama::filters::HtmlSafe for Blocks<'_> {}
impl askama::filters::HtmlSafe for Runs<'_> {}

impl Run {
    fn tag(&self) -> &'static str {
        match self.look.mark {
            Mark::Deleted | Mark::MovedFrom => "del",
            Mark::Inserted | Mark::MovedTo => "ins",
            _ => "span",
        }
    }

    fn classes(&self) -> String {
        let mark = match self.look.mark {
            Mark::MovedFrom | Mark::MovedTo => "moved",
            Mark::Formatted => "formatted",
            Mark::MoveNote => "note",
            Mark::Credit => "credit",
            Mark::Aside => "aside",
            _ => "",
        };
        let look = self.look;
        classes(&[
            (mark, true),
            ("b", look.bold),
            ("i", look.italic),
            ("u", look.underline),
            ("s", look.strike),
            ("raised", look.height == Height::Raised),
            ("lowered", look.height == Height::Lowered),
        ])
    }

    fn is_bare(&self) -> bool {
        self.look == Default::default() && self.picture.is_none()
    }
}

impl Paragraph {
    fn tag(&self) -> &'static str {
        self.heading.map_or("p", |depth| ["h1", "h2", "h3", "h4"][usize::from(depth).min(3)])
    }

    fn classes(&self) -> String {
        let level = ["", "l1", "l2", "l3", "l4"][usize::from(self.level)];
        classes(&[
            (level, true),
            ("item", !self.label.is_empty()),
            ("centred", self.is_centred),
            ("changed", self.is_changed()),
        ])
    }
}

fn classes(classes: &[(&str, bool)]) -> String {
    classes
        .iter()
        .filter(|(name, holds)| *holds && !name.is_empty())
        .map(|(name, _)| *name)
        .collect::<Vec<_>>()
        .join(" ")
}

impl Ruling {
    fn class(self) -> &'static str {
        match self {
            Ruling::Grid => "grid",
            Ruling::List => "list",
            Ruling::Columns => "columns",
        }
    }
}

/// The comparison as one web page.
pub fn html(
    comparison: &Comparison,
    layout: Layout,
    audience: Audience,
    style: &HouseStyle,
) -> String {
    let digest = Digest::styled(comparison, style);
    page(
        &digest,
        layout,
        audience,
        Body::of_text([digest.front(audience), Vec::new(), digest.signed_text(layout, audience)]),
        place,
    )
}

/// A page of a summary, a timeline and a text, beside the list of changes, each of which is at its
/// `place`.
pub(crate) fn page(
    digest: &Digest,
    layout: Layout,
    audience: Audience,
    Body { summary, timeline, text, is_paged }: Body,
    place: impl Fn(&Change) -> String,
) -> String {
    let comparison = digest.comparison;
    let entry = |change| Entry {
        change,
        kind: kind_name(change),
        place: place(change),
        detail: change
            .detail
            .as_deref()
            .filter(|_| is_look(change))
            .map(|own| crate::printable(own).into_owned()),
        runs: [digest.in_context(change, Extent { around: 0, own: 110 }), digest.byline(&[change])]
            .concat(),
        title: digest
            .group_of(change)
            .filter(|group| group.changes[0] == change.id)
            .map(group_line),
        group: digest.group_of(change).map_or(String::new(), |group| group.changes[0].to_string()),
    };
    let entries: Vec<Entry> =
        comparison.changes().iter().filter(|_| audience == Audience::Us).map(entry).collect();
    let mut kinds: Vec<_> = entries.iter().map(|entry| entry.kind).collect();
    kinds.sort_unstable();
    kinds.dedup();
    let cover = digest.cover(audience);
    let can_decide = timeline.is_empty() && comparison.decided().is_none();
    let timeline = (!timeline.is_empty()).then(|| blocks(&timeline));
    let title = digest.title(audience, usize::MAX);
    let is_wide = layout == Layout::SideBySide;
    Page {
        title,
        is_wide,
        summary: blocks(&summary),
        timeline,
        text: &text,
        is_paged,
        can_decide,
        house_rules: style_sheet(&digest.style),
        cover: (!cover.is_empty()).then(|| blocks(&cover)),
        kinds,
        entries,
    }
    .to_string()
}
