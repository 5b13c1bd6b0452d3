//! Writes the grid of a table, and the widths of its cells, where the version that is no Word file
//! has other columns.

use onediff_model::Pair;

use super::story_writer::StoryWriter;
use crate::source::Detail;
use crate::write::plan::Item;
use crate::xml::Element;

impl StoryWriter<'_, '_> {
    /// What the element `name` holds in the other version, if that differs from the host's `own`.
    pub(super) fn resized(
        &self,
        item: &Item,
        name: &str,
        own: Option<Element<'_>>,
    ) -> Option<String> {
        match (name, self.merged.token(item, self.writer.host.other())?.detail) {
            ("w:tblGrid", Detail::Grid(at)) => {
                let widths = self.merged.grids[at as usize].iter();
                Some(widths.map(|width| format!(r#"<w:gridCol w:w="{width}"/>"#)).collect())
            }
            ("w:tcPr", Detail::Width(width)) => {
                // A cell that is added under a merged one is not merged itself.
                let is_added = item.only().is_some();
                let rest = children(own, |name| {
                    name != "w:tcW" && name != "w:cnfStyle" && !(is_added && name == "w:vMerge")
                });
                Some(format!(r#"<w:tcW w:w="{width}" w:type="dxa"/>{rest}"#))
            }
            _ => None,
        }
    }

    /// Writes the element with the `other` version's content, and a change record if both have it.
    pub(super) fn write_resized(
        &mut self,
        item: &Item,
        (name, own): (&str, Option<Element<'_>>),
        other: &str,
        flag: &str,
    ) {
        if item.only().is_some() {
            return self.out.extend(["<", name, ">", other, flag, "</", name, ">"]);
        }
        let own = children(own, |_| true);
        let sides = Pair::facing(self.writer.host, own.as_str(), other);
        self.out.extend(["<", name, ">", sides.new]);
        self.writer.stamps.start(&format!("{name}Change"), item.credit, self.out);
        self.out.extend(["><", name, ">", sides.old, "</", name, ">"]);
        self.out.extend(["</", name, "Change></", name, ">"]);
    }
}

/// The markup of those children that a change record covers, and whose names `stay`.
fn children(parent: Option<Element<'_>>, stays: impl Fn(&str) -> bool) -> String {
    let all = parent.into_iter().flat_map(Element::children);
    let kept = all.filter(|own| !own.tag().is_outside_change_record() && stays(own.name()));
    kept.map(Element::markup).collect()
}
