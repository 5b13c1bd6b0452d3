//! Cuts long chains of paragraphs that are each kept with the next. No page could hold one, and the
//! layout measures the rest of the chain again for each of them.

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::formatting::{Styles, properties};
use crate::package::Package;
use crate::xml::edit::Edit;
use crate::xml::{Element, ElementId, Tag};

/// A page has fewer lines than this.
const LONGEST_CHAIN: usize = 64;

pub(super) fn cut_chains(package: &mut Package) -> Result<()> {
    let main = package.main()?;
    let Some(xml) = package.xml(&main)? else { return Ok(()) };
    let styles = package.relationships(&main)?.part_of_kind("styles");
    let mut styles = Styles::new(styles.map_or(Ok(None), |name| package.xml(&name))?, None);
    let mut edits = FxHashMap::default();
    let mut length = 0;
    let is_block = |own: Element<'_>| matches!(own.tag(), Tag::Paragraph | Tag::Table);
    for block in xml.root().outline(is_block).filter(|&own| is_block(own)) {
        let is_kept = block.tag() == Tag::Paragraph && keeps_with_next(block, &mut styles);
        length = if is_kept { length + 1 } else { 0 };
        if length >= LONGEST_CHAIN && !block.is_leaf() {
            edits.extend([released(block)]);
            length = 0;
        }
    }
    if edits.is_empty() {
        return Ok(());
    }
    package.edit(&main, |element| edits.remove(&element.id).unwrap_or(Edit::Keep))
}

fn keeps_with_next(paragraph: Element<'_>, styles: &mut Styles) -> bool {
    let own = paragraph.child(Tag::ParagraphProperties);
    let style_id = own.and_then(|own| own.child(Tag::StyleReference)?.attribute("w:val"));
    let style = styles.inherited(&style_id.unwrap_or_default(), true, None);
    let layers = [&properties(own), &style.paragraph];
    layers.iter().find_map(|layer| layer.get("keepNext.val")).is_some_and(|value| value != "0")
}

/// The edit after which a paragraph is not kept with the next.
fn released(paragraph: Element<'_>) -> (ElementId, Edit) {
    let own = paragraph.child(Tag::ParagraphProperties);
    let others = own.into_iter().flat_map(Element::children);
    let others: String =
        others.filter(|other| other.name() != "w:keepNext").map(Element::markup).collect();
    let markup = format!(r#"<w:pPr>{others}<w:keepNext w:val="0"/></w:pPr>"#);
    match own {
        Some(own) => (own.id, Edit::Replace(markup)),
        None => (paragraph.id, Edit::Retag(paragraph.start_tag().to_owned() + &markup)),
    }
}

#[cfg(test)]
mod tests {
    use super::{LONGEST_CHAIN, cut_chains};
    use crate::package::Package;

    const RELATIONSHIPS: &str =
        "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

    /// How many paragraphs are released in a body that has these so many times.
    fn released(paragraphs: &str, times: usize) -> usize {
        let link = |kind: &str, target: &str| {
            let link = format!(r#"Id="a" Type="{RELATIONSHIPS}/{kind}" Target="{target}""#);
            format!("<Relationships><Relationship {link}/></Relationships>")
        };
        let style = r#"w:type="paragraph" w:styleId="H"><w:pPr><w:keepNext/></w:pPr>"#;
        let mut package = Package::empty().unwrap();
        for (name, text) in [
            ("_rels/.rels", link("officeDocument", "main.xml")),
            ("_rels/main.xml.rels", link("styles", "styles.xml")),
            ("styles.xml", format!("<w:styles><w:style {style}</w:style></w:styles>")),
            ("main.xml", format!("<w:body>{}</w:body>", paragraphs.repeat(times))),
        ] {
            package.put_xml(name, text).unwrap();
        }
        cut_chains(&mut package).unwrap();
        package.xml("main.xml").unwrap().unwrap().text().matches(r#"keepNext w:val="0""#).count()
    }

    #[test]
    fn only_chains_that_no_page_could_hold_are_cut() {
        for property in ["<w:keepNext/>", r#"<w:pStyle w:val="H"/>"#] {
            let kept = format!("<w:p><w:pPr>{property}</w:pPr></w:p>");
            assert_eq!(released(&kept, 3 * LONGEST_CHAIN), 3);
            assert_eq!(released(&(kept + "<w:p/>"), 3 * LONGEST_CHAIN), 0);
        }
    }
}
