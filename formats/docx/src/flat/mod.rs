//! Turns a redline's revisions into plain formatting, which nobody can accept or reject, and which
//! any program can lay out.

mod keeps;
mod labels;
mod layout;
mod painter;
mod story;
mod tables;

use std::sync::Arc;

use onediff_compare::Comparison;
use onediff_model::{Change, Document, HouseStyle, Limits, Palette};

use self::labels::Labels;
use self::painter::{ChangeOf, Painter};
use self::story::Flattener;
use crate::clean::{Removed, remove_traces, without_unseen};
use crate::error::{Error, Result};
use crate::formatting::{Numbering, Styles};
use crate::options::Revisions;
use crate::package::Package;
use crate::read::read_package;
use crate::source::Source;
use crate::xml::{DECLARATION, Tag};

/// A Word redline, and what its revisions stand for.
pub struct Tracking<'a> {
    /// The file.
    pub bytes: Arc<Vec<u8>>,
    /// Whether it marks letters within words.
    pub is_by_character: bool,
    /// What it was written from.
    pub comparison: &'a Comparison,
    /// The change of the revision with this `w:id`.
    pub change_of: &'a dyn Fn(u64) -> Option<&'a Change>,
    /// Those under which its host was read.
    pub limits: Limits,
}

/// A Word file that is ready to be laid out.
pub struct ForLayout {
    /// The file.
    pub bytes: Vec<u8>,
    /// What the colours of its marks mean.
    pub palette: Palette,
    /// Whether its body has an equation that is more than one line of signs.
    pub has_built_equation: bool,
    package: Package,
}

impl ForLayout {
    /// The words that its pages must have.
    pub fn read(&self) -> Result<Document> {
        Ok(read_package(self.package.clone(), Revisions::Accept)?.0)
    }

    /// Those under which it was read.
    pub fn limits(&self) -> Limits {
        self.package.limits
    }

    /// A file as its pages show it, without marks.
    pub fn of(source: &Source) -> Result<ForLayout> {
        let mut package = without_unseen(source, &mut Removed::default())?;
        remove_traces(&mut package, &mut Removed::default())?;
        ForLayout::new(package, None)
    }

    fn new(mut package: Package, tracking: Option<&Tracking<'_>>) -> Result<ForLayout> {
        let mut painter = Painter::numbering(&package)?;
        flatten(&mut package, &mut painter, tracking)?;
        let palette = painter.into_palette();
        let mut prepared = package.clone();
        layout::prepare(&mut prepared)?;
        let body = package.xml(&package.main()?)?;
        let has_built_equation = body.is_some_and(|xml| xml.has(|tag| tag == Tag::MathStructure));
        Ok(ForLayout { bytes: prepared.save()?, palette, has_built_equation, package })
    }
}

impl Tracking<'_> {
    /// The file with its marks in the colours and lines of `style`.
    pub fn in_style(self, style: &HouseStyle) -> Result<Vec<u8>> {
        let mut package = Package::open(self.bytes.clone(), &self.limits)?;
        flatten(&mut package, &mut Painter::Styled(style), Some(&self))?;
        package.save()
    }

    /// The file with a colour of its own for each mark.
    pub fn for_layout(self) -> Result<ForLayout> {
        ForLayout::new(Package::open(self.bytes.clone(), &self.limits)?, Some(&self))
    }
}

fn flatten(
    package: &mut Package,
    painter: &mut Painter<'_>,
    tracking: Option<&Tracking<'_>>,
) -> Result<()> {
    let comparison = tracking.map(|own| own.comparison);
    let change_of: ChangeOf<'_> = tracking.map_or(&|_| None, |own| own.change_of);
    let spaces_edits = tracking.is_some_and(|own| !own.is_by_character);
    let main = package.main()?;
    let relationships = package.relationships(&main)?;
    let part =
        |kind: &str| relationships.part_of_kind(kind).map_or(Ok(None), |name| package.xml(&name));
    let mut styles = Styles::new(part("styles")?, None);
    let numbering = Numbering::new(part("numbering")?, &styles);
    let body = package.xml(&main)?.ok_or(Error::NotWord)?;
    let mut labels = Labels::new(&body, &mut styles, &numbering, comparison, change_of);
    // A layout may count otherwise than Word does, so for that the labels are always fixed.
    if matches!(painter, Painter::Styled(_)) {
        labels.forget_if_unchanged();
    }

    for name in package.text_parts()? {
        let Some(xml) = package.xml(&name)? else { continue };
        let labels = (name == main).then_some(&mut labels);
        let mut flattener = Flattener {
            painter,
            labels,
            change_of,
            out: DECLARATION.to_owned(),
            spaces_edits,
            follows_deletion: false,
            open_fields: Vec::new(),
        };
        flattener.element(xml.root(), story::Context::default());
        let text = flattener.out;
        package.put_xml(&name, text)?;
    }
    if let Some((name, text)) = relationships.part_of_kind("numbering").zip(labels.into_numbering())
    {
        package.put_xml(&name, text)?;
    }
    for name in
        ["styles", "numbering"].into_iter().filter_map(|kind| relationships.part_of_kind(kind))
    {
        package.edit(&name, story::without_revisions)?;
    }
    Ok(())
}
