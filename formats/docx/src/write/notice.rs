//! Adds a comment at the start of a finished redline, to say what it does not show.

use onediff_model::Limits;
use rustc_hash::FxHashSet;

use crate::error::{Error, Result};
use crate::package::{Package, Relationships};
use crate::xml::dialect::WORD;
use crate::xml::edit::Edit;
use crate::xml::text::write_text;
use crate::xml::{DECLARATION, Element, Tag};

const CONTENT_TYPE: &str =
    "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml";

/// A file that this crate wrote, with `text` as a comment at its start.
pub fn with_notice(bytes: Vec<u8>, text: &str, limits: &Limits) -> Result<Vec<u8>> {
    let mut package = Package::open(bytes.into(), limits)?;
    add_notice(&mut package, text)?;
    package.save()
}

pub(super) fn add_notice(package: &mut Package, text: &str) -> Result<()> {
    let main = package.main()?;
    let name = comments_part(package, &main)?;
    let (body, comments) = package.xml(&main)?.zip(package.xml(&name)?).ok_or(Error::NotWord)?;
    let all = body.root().subtree().chain(comments.root().children());
    let taken: FxHashSet<i64> = all.filter_map(|element| element.number("w:id")).collect();
    let id = (0..).find(|id| !taken.contains(id)).unwrap_or_default();

    let mut comment = format!("<w:comment w:id=\"{id}\" w:author=\"onediff\"><w:p><w:r>");
    write_text(text, "w:t", &mut comment);
    comment += "</w:r></w:p></w:comment>";
    package
        .put_xml(&name, format!("{DECLARATION}{}", with_last_child(comments.root(), &comment)))?;

    // The comment must not hold on to a paragraph that is to go.
    let is_tracked = |paragraph: &Element<'_>| {
        let properties = paragraph.child(Tag::ParagraphProperties);
        properties.is_some_and(|own| own.contains(Tag::Added) || own.contains(Tag::Removed))
    };
    let paragraphs = || body.root().outermost(Tag::Paragraph);
    let first = paragraphs().find(|own| !is_tracked(own)).or(paragraphs().next()).map(|own| own.id);
    let reference = format!(
        "<w:commentRangeStart w:id=\"{id}\"/><w:commentRangeEnd w:id=\"{id}\"/>\
         <w:r><w:commentReference w:id=\"{id}\"/></w:r>"
    );
    package.edit(&main, |element| match Some(element.id) == first {
        true => Edit::Replace(with_last_child(element, &reference)),
        false => Edit::Keep,
    })
}

fn with_last_child(element: Element<'_>, child: &str) -> String {
    format!("{}>{}{child}</{}>", element.unclosed_tag(), element.inner(), element.name())
}

/// The name of the part, which is made if there is none.
fn comments_part(package: &mut Package, main: &str) -> Result<String> {
    let mut relationships = package.relationships(main)?;
    if let Some(name) = relationships.part_of_kind("comments").filter(|name| package.contains(name))
    {
        return Ok(name);
    }
    let folder = main.rfind('/').map_or("", |slash| &main[..=slash]);
    let name = format!("{folder}comments.xml");
    package.put_xml(&name, format!("{DECLARATION}<w:comments xmlns:w=\"{WORD}\"/>"))?;
    package.set_content_types(&[(name.clone(), CONTENT_TYPE.to_owned())])?;
    relationships.add_standard("comments", relationships.target_for(&name), false);
    package.put_bytes(&Relationships::part_name(main), relationships.markup().into_bytes());
    Ok(name)
}
