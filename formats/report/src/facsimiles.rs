//! A web page of both versions' own pages, beside each other.

use askama::Template;
use base64::Engine;
use onediff_compare::Comparison;
use onediff_model::{HouseStyle, MarkKind, Side};
use onediff_pages::{ASCENT, Encoding, Facsimiles, Highlight, PagePicture};

use crate::digest::Digest;
use crate::english::{self, place};
use crate::html::{Body, page};
use crate::quoting::printable;
use crate::{Audience, Layout};

#[derive(Template)]
#[template(path = "pages.html", whitespace = "suppress")]
struct Panes<'a> {
    facsimiles: &'a Facsimiles,
    style: &'a HouseStyle,
    titles: [(Side, String); 2],
    /// A JSON list of pairs.
    anchors: String,
}

impl Panes<'_> {
    /// The lines through or under a highlight's words, as an SVG path.
    fn lines(&self, &Highlight { kind, area, .. }: &Highlight) -> String {
        let stroke = |(depth, _): &(f32, f32)| {
            let y = area.y0 + (f64::from(ASCENT + depth)) * area.height();
            format!("M{:.1} {y:.1}H{:.1}", area.x0, area.x1)
        };
        self.style.mark(kind).line.strokes().iter().map(stroke).collect()
    }
}

fn address(picture: &PagePicture) -> String {
    let kind = if picture.encoding == Encoding::Photograph { "jpeg" } else { "png" };
    format!(
        "data:image/{kind};base64,{}",
        base64::engine::general_purpose::STANDARD.encode(&picture.bytes)
    )
}

fn class(kind: &MarkKind) -> &'static str {
    match kind {
        MarkKind::Deleted => "deleted",
        MarkKind::Inserted => "inserted",
        MarkKind::MovedAway => "moved-away",
        MarkKind::MovedHere => "moved-here",
        MarkKind::Formatted => "restyled",
    }
}

/// The summary and the list of changes, and the pages of both versions with their changes
/// highlighted.
pub fn pages_html(
    comparison: &Comparison,
    facsimiles: &Facsimiles,
    audience: Audience,
    style: &HouseStyle,
) -> String {
    let digest = Digest::styled(comparison, style);
    let titles = Side::BOTH.map(|side| match audience {
        Audience::Us => {
            (side, format!("{}: {}", english::side_title(side), digest.file_name(side)))
        }
        Audience::Them => (side, english::side_title(side).to_owned()),
    });
    let pairs: Vec<String> =
        facsimiles.anchors.iter().map(|own| format!("[{:.3},{:.3}]", own.old, own.new)).collect();
    let panes = Panes { facsimiles, style, titles, anchors: format!("[{}]", pairs.join(",")) };
    let body = Body {
        summary: digest.front(audience),
        timeline: Vec::new(),
        text: panes.to_string(),
        is_paged: true,
    };
    page(&digest, Layout::SideBySide, audience, body, place)
}
