//! Writes one part again, with marks in place of its revisions.

use onediff_model::{ChangeKind, MarkKind, Marked};

use super::labels::Labels;
use super::painter::{ChangeOf, Painter, change_at, ground, mark_of, own_revision, write_white};
use crate::formatting::{hex_character, is_private_sign, sign, symbol_font};
use crate::xml::edit::Edit;
use crate::xml::text::write_text;
use crate::xml::{Element, Tag, escape};

/// The children of `w:pPr` that stand before `w:numPr`.
const BEFORE_NUMBERING: [&str; 6] =
    ["w:pStyle", "w:keepNext", "w:keepLines", "w:pageBreakBefore", "w:framePr", "w:widowControl"];

/// On a ground whose channels add up to less than the first, a mark's colour cannot be read. On one
/// below the second, black cannot.
const DARK: u32 = 3 * 160;
const VERY_DARK: u32 = 3 * 90;

/// What an element has from those around it.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    mark: Option<Marked>,
    /// How light the shading under it is, if there is any.
    ground: Option<u32>,
    is_in_box: bool,
    /// Whether the shape or the row around it may hold the words of both versions.
    is_crowded: bool,
}

impl Context {
    fn is_on_dark(self) -> bool {
        self.ground.is_some_and(|ground| ground < DARK)
    }
}

pub(super) struct Flattener<'f, 'a, 'p, 'n> {
    pub painter: &'f mut Painter<'p>,
    /// Only the body's labels are fixed.
    pub labels: Option<&'f mut Labels<'n>>,
    pub change_of: ChangeOf<'a>,
    pub out: String,
    /// Whether old and new words are set apart. Letters within a word are not.
    pub spaces_edits: bool,
    /// Whether the last words of the paragraph so far were deleted, and no space came after them.
    pub follows_deletion: bool,
    /// For each field that has begun and not ended: whether it is a form's.
    pub open_fields: Vec<bool>,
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
            Tag::Cell => context.ground = ground(element).or(context.ground),
            Tag::TextBox => context = Context { ground: None, is_in_box: true, ..context },
            Tag::Drawing | Tag::Row => context.is_crowded = element.contains(Tag::Removed),
            Tag::SimpleField => return self.simple_field(element, context),
            Tag::FieldCharacter | Tag::Instruction
                if self.fixes_fields() && !self.is_of_form(element) =>
            {
                return;
            }
            Tag::Symbol
                if self.painter.is_for_layout()
                    && let Some(shown) = known_sign(element) =>
            {
                return write_text(&shown.to_string(), "w:t", &mut self.out);
            }
            _ if context.is_crowded && element.name() == "w:trHeight" => {
                return self
                    .out
                    .extend([&element.tag_with("w:hRule", "atLeast"), element.end_tag()]);
            }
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

    /// A field of the body would lose its marks once it was updated, so only its result is kept.
    fn fixes_fields(&self) -> bool {
        self.labels.is_some() && !self.painter.is_for_layout()
    }

    /// Whether a part of a field is that of a form's, such as a tick box, which has no result.
    fn is_of_form(&mut self, part: Element<'_>) -> bool {
        match part.attribute("w:fldCharType").as_deref() {
            Some("begin") => *self.open_fields.push_mut(part.named("w:ffData").is_some()),
            Some("end") => self.open_fields.pop() == Some(true),
            _ => self.open_fields.last() == Some(&true),
        }
    }

    /// The layout counts pages only in a field that is spelled out (ECMA-376 Part 1, 17.16.18).
    fn simple_field(&mut self, field: Element<'_>, context: Context) {
        let result = field.children().filter(|own| own.name() != "w:fldData");
        if self.fixes_fields() {
            return result.for_each(|child| self.element(child, context));
        }
        let own = field.descendants(Tag::Run).next().and_then(|run| run.child(Tag::RunProperties));
        let settings = own.filter(|own| !own.contains(Tag::Change)).map_or("", Element::markup);
        let character =
            |kind: &str| format!("<w:r>{settings}<w:fldChar w:fldCharType=\"{kind}\"/></w:r>");
        let code = escape(&field.attribute("w:instr").unwrap_or_default()).into_owned();
        let code = format!(
            "<w:r>{settings}<w:instrText xml:space=\"preserve\">{code}</w:instrText></w:r>"
        );
        self.out.extend([character("begin"), code, character("separate")]);
        result.for_each(|child| self.element(child, context));
        self.out += &character("end");
    }

    fn paragraph(&mut self, paragraph: Element<'_>, mut context: Context) {
        context.ground = ground(paragraph).or(context.ground);
        self.follows_deletion = false;
        let settings = paragraph.child(Tag::ParagraphProperties);
        let of_mark = settings.and_then(|own| own.child(Tag::RunProperties));
        let labels = self.labels.as_mut();
        let label =
            labels.and_then(|labels| labels.take(paragraph.id, self.painter, context.is_on_dark()));
        paragraph.open(&mut self.out);
        match &label {
            Some((label, numbering)) => self.numbered(settings, numbering, label.mark),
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

        // A split, a merge and an indent that alters the meaning have no words to carry their mark.
        let border = own_revision(paragraph).filter(|own| {
            change_at(self.change_of, *own)
                .is_some_and(|change| matches!(change.kind, ChangeKind::Split | ChangeKind::Merge))
        });
        let is_renumbered = label.is_some_and(|(label, _)| label.successor.is_some());
        let is_weighty = |own: Element<'_>| {
            change_at(self.change_of, own).is_some_and(|change| change.substantive)
        };
        let record = settings.and_then(|own| own.child(Tag::Change));
        let restyling =
            record.filter(|own| !is_renumbered && is_weighty(*own)).map(|own| self.mark(own));
        if let Some(mark) = border.map(|own| self.mark(own)).or(restyling) {
            self.add_run("¶", of_mark, mark, context);
        }
        paragraph.close(&mut self.out);
    }

    fn numbered(&mut self, settings: Option<Element<'_>>, numbering: &str, mark: Option<Marked>) {
        let own = settings
            .into_iter()
            .flat_map(Element::children)
            .filter(|own| own.tag() != Tag::Numbering);
        let (before, after): (Vec<_>, Vec<_>) =
            own.partition(|own| BEFORE_NUMBERING.contains(&own.name()));
        self.out.push_str("<w:pPr>");
        self.out.extend(before.into_iter().map(Element::markup));
        self.out.push_str(numbering);
        let (last, middle): (Vec<_>, Vec<_>) =
            after.into_iter().partition(|own| own.tag().is_outside_change_record());
        middle.into_iter().for_each(|own| self.element(own, Context::default()));
        // Some programs draw a label as its paragraph's mark is, whatever its level says.
        if let Some(mark) = mark {
            self.painter.write(
                settings.and_then(|own| own.child(Tag::RunProperties)),
                mark,
                false,
                &mut self.out,
            );
        }
        let last = last.into_iter().filter(|own| mark.is_none() || own.tag() != Tag::RunProperties);
        last.for_each(|own| self.element(own, Context::default()));
        self.out.push_str("</w:pPr>");
    }

    fn add_run(&mut self, text: &str, own: Option<Element<'_>>, mark: Marked, context: Context) {
        self.out.push_str("<w:r>");
        self.painter.write(own, mark, context.is_on_dark(), &mut self.out);
        write_text(text, "w:t", &mut self.out);
        self.out.push_str("</w:r>");
    }

    fn run(&mut self, run: Element<'_>, context: Context) {
        let own = run.child(Tag::RunProperties);
        let mark = context.mark.or_else(|| self.restyling(own));
        self.keep_apart(run, context);
        let is_unreadable = self.painter.is_for_layout()
            && context.ground.is_some_and(|ground| ground < VERY_DARK)
            && own.is_none_or(|own| {
                own.named("w:highlight").or(own.named("w:shd")).is_none()
                    && own.value_of("w:color").is_none_or(|colour| colour == "auto")
            });
        run.open(&mut self.out);
        match mark {
            Some(mark) => self.painter.write(own, mark, context.is_on_dark(), &mut self.out),
            None if is_unreadable => write_white(own, &mut self.out),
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

    /// Puts a space between old words and new ones, so that a narrow cell breaks there and not within
    /// an amount.
    fn keep_apart(&mut self, run: Element<'_>, context: Context) {
        let texts = run.children().filter(|own| matches!(own.tag(), Tag::Text | Tag::DeletedText));
        let text: String = texts.map(Element::text).collect();
        if text.is_empty() {
            return;
        }
        let change = context.mark.and_then(|mark| mark.change);
        let is_inserted = context.mark.is_some_and(|mark| mark.kind == MarkKind::Inserted);
        if self.follows_deletion
            && is_inserted
            && change.is_some()
            && !text.starts_with(' ')
            && self.spaces_edits
        {
            self.out.push_str("<w:r>");
            run.child(Tag::RunProperties)
                .into_iter()
                .for_each(|own| self.element(own, Context::default()));
            self.out.push_str("<w:t xml:space=\"preserve\"> </w:t></w:r>");
        }
        self.follows_deletion =
            context.mark.is_some_and(|mark| mark.kind == MarkKind::Deleted) && !text.ends_with(' ');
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

/// What a `w:sym` shows, if Unicode has it. Few machines have Wingdings.
fn known_sign(symbol: Element<'_>) -> Option<char> {
    let font = symbol_font(&symbol.attribute("w:font")?.to_lowercase())?;
    let code = hex_character(&symbol.attribute("w:char")?)?;
    Some(sign(font, code)).filter(|&shown| !is_private_sign(shown))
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
