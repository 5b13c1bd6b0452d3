//! Writes one part again, with marks in place of its revisions.

use onediff_model::{ChangeKind, MarkKind, Marked};

use super::labels::Labels;
use super::painter::{ChangeOf, Painter, change_at, is_dark, mark_of, own_revision};
use crate::xml::edit::Edit;
use crate::xml::text::write_text;
use crate::xml::{Element, Tag};

/// The children of `w:pPr` that stand before `w:numPr`.
const BEFORE_NUMBERING: [&str; 6] =
    ["w:pStyle", "w:keepNext", "w:keepLines", "w:pageBreakBefore", "w:framePr", "w:widowControl"];

/// What an element has from those around it.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    mark: Option<Marked>,
    is_on_dark: bool,
    is_in_box: bool,
    /// Whether the shape around it holds the words of both versions.
    is_crowded: bool,
}

pub(super) struct Flattener<'f, 'a, 'p, 'n> {
    pub painter: &'f mut Painter<'p>,
    /// Only the body's labels are fixed.
    pub labels: Option<&'f mut Labels<'n>>,
    pub change_of: ChangeOf<'a>,
    pub out: String,
}

pub(super) fn without_revisions(element: Element<'_>) -> Edit {
    if element.tag().is_revision() { Edit::Drop } else { Edit::Keep }
}

impl Flattener<'_, '_, '_, '_> {
    fn mark(&self, revision: Element<'_>) -> Marked {
        mark_of(revision, change_at(self.change_of, revision))
    }

    /// The mark of a change to some properties, if that is listed.
    fn restyling(&self, properties: Option<Element<'_>>) -> Option<Marked> {
        Some(self.mark(properties?.child(Tag::Change)?)).filter(|mark| mark.change.is_some())
    }

    pub fn element(&mut self, element: Element<'_>, mut context: Context) {
        match element.tag() {
            Tag::Added | Tag::Removed => {
                context.mark = Some(self.mark(element));
                return element.children().for_each(|child| self.element(child, context));
            }
            tag if tag.is_revision() => return,
            Tag::Paragraph => return self.paragraph(element, context),
            Tag::Run => return self.run(element, context),
            Tag::MathRun => return self.math_run(element, context),
            Tag::DeletedText => return element.write_as("w:t", &mut self.out),
            Tag::Cell => context.is_on_dark |= is_dark(element),
            Tag::TextBox => context = Context { is_on_dark: false, is_in_box: true, ..context },
            Tag::Drawing => context.is_crowded = element.contains(Tag::Removed),
            _ if context.is_crowded && element.name() == "wps:bodyPr" => {
                element.open(&mut self.out);
                self.out.push_str("<a:spAutoFit xmlns:a=\"http://schemas.openxmlformats.org/drawingml/2006/main\"/>");
                return element.close(&mut self.out);
            }
            _ if element.is_leaf() => return self.out.push_str(element.markup()),
            _ => {}
        }
        context.mark = own_revision(element).map(|own| self.mark(own)).or(context.mark);
        element.open(&mut self.out);
        element.children().for_each(|child| self.element(child, context));
        element.close(&mut self.out);
    }

    fn paragraph(&mut self, paragraph: Element<'_>, mut context: Context) {
        context.is_on_dark |= is_dark(paragraph);
        let settings = paragraph.child(Tag::ParagraphProperties);
        let of_mark = settings.and_then(|own| own.child(Tag::RunProperties));
        let labels = self.labels.as_mut();
        let label =
            labels.and_then(|labels| labels.take(paragraph.id, self.painter, context.is_on_dark));
        paragraph.open(&mut self.out);
        match &label {
            Some((_, numbering)) => self.numbered(settings, numbering),
            None => settings.into_iter().for_each(|own| self.element(own, Context::default())),
        }
        if let Some((label, _)) = &label
            && let Some((text, mark)) = &label.successor
        {
            let own = label.run_properties().filter(|own| !own.is_leaf()).or(of_mark);
            self.add_run(&format!("{text} "), own, *mark, context);
        }
        let content = paragraph.children().filter(|child| child.tag() != Tag::ParagraphProperties);
        content.for_each(|child| self.element(child, context));

        // A split, a merge and another indent have no words to carry their mark.
        let border = own_revision(paragraph).filter(|own| {
            change_at(self.change_of, *own)
                .is_some_and(|change| matches!(change.kind, ChangeKind::Split | ChangeKind::Merge))
        });
        let is_renumbered = label.is_some_and(|(label, _)| label.successor.is_some());
        let restyling = self.restyling(settings).filter(|_| !is_renumbered);
        if let Some(mark) = border.map(|own| self.mark(own)).or(restyling) {
            self.add_run("¶", of_mark, mark, context);
        }
        paragraph.close(&mut self.out);
    }

    fn numbered(&mut self, settings: Option<Element<'_>>, numbering: &str) {
        let own = settings
            .into_iter()
            .flat_map(Element::children)
            .filter(|own| own.tag() != Tag::Numbering);
        let (before, after): (Vec<_>, Vec<_>) =
            own.partition(|own| BEFORE_NUMBERING.contains(&own.name()));
        self.out.push_str("<w:pPr>");
        self.out.extend(before.into_iter().map(Element::markup));
        self.out.push_str(numbering);
        after.into_iter().for_each(|own| self.element(own, Context::default()));
        self.out.push_str("</w:pPr>");
    }

    fn add_run(&mut self, text: &str, own: Option<Element<'_>>, mark: Marked, context: Context) {
        self.out.push_str("<w:r>");
        self.painter.write(own, mark, context.is_on_dark, &mut self.out);
        write_text(text, "w:t", &mut self.out);
        self.out.push_str("</w:r>");
    }

    fn run(&mut self, run: Element<'_>, context: Context) {
        let own = run.child(Tag::RunProperties);
        let mark = context.mark.or_else(|| self.restyling(own));
        run.open(&mut self.out);
        match mark {
            Some(mark) => self.painter.write(own, mark, context.is_on_dark, &mut self.out),
            None => own.into_iter().for_each(|own| self.element(own, Context::default())),
        }
        let is_gone = context.mark.is_some_and(|mark| mark.kind.is_gone());
        let content = run.children().filter(|child| child.tag() != Tag::RunProperties);
        content
            .filter(|child| !is_gone || is_shown_when_gone(*child))
            .for_each(|child| self.element(child, context));
        run.close(&mut self.out);

        // A text box has no room for a caption.
        let is_picture = || !context.is_in_box && run.contains(Tag::Drawing) && !has_words(run);
        if let Some(mark) = context.mark.filter(|_| is_picture()) {
            let caption = match mark.kind {
                MarkKind::Deleted => "[picture removed]",
                MarkKind::Inserted => "[picture added]",
                _ => "[picture moved]",
            };
            self.add_run(caption, own, mark, context);
        }
    }

    /// In an equation the revision may stand inside its run.
    fn math_run(&mut self, run: Element<'_>, context: Context) {
        let inner = run.children().find(|own| matches!(own.tag(), Tag::Added | Tag::Removed));
        let (holder, mark) =
            (inner.unwrap_or(run), inner.map(|own| self.mark(own)).or(context.mark));
        run.open(&mut self.out);
        self.out.extend(holder.named("m:rPr").map(Element::markup));
        match mark {
            Some(mark) => {
                self.painter.write(holder.child(Tag::RunProperties), mark, false, &mut self.out)
            }
            None => holder
                .child(Tag::RunProperties)
                .into_iter()
                .for_each(|own| self.element(own, Context::default())),
        }
        let content = holder.children().filter(|own| own.local_name() != "rPr");
        content.for_each(|child| self.element(child, context));
        run.close(&mut self.out);
    }
}

fn has_words(element: Element<'_>) -> bool {
    element
        .descendants(Tag::TextBox)
        .any(|own| own.contains(Tag::Text) || own.contains(Tag::DeletedText))
}

/// A deleted field leaves its result, and a deleted page break nothing. A deleted picture that
/// floats would lie over whatever took its place.
fn is_shown_when_gone(content: Element<'_>) -> bool {
    match content.tag() {
        Tag::FieldCharacter | Tag::Instruction | Tag::DeletedInstruction => false,
        Tag::Break => content.attribute("w:type").is_none_or(|kind| kind == "textWrapping"),
        Tag::Drawing | Tag::Alternatives => {
            has_words(content) || !content.subtree().any(|own| own.name() == "wp:anchor")
        }
        _ => true,
    }
}
