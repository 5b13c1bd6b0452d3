//! Equations, each as one object.

use onediff_model::{Aspect, LAYOUT, Object, ObjectKind, Style};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::colours::faintness;
use super::digests::markup_digest;
use super::reader::Reader;
use crate::formatting::properties;
use crate::shown::{is_hidden_math, is_silent};
use crate::source::{Kind, Visibility};
use crate::xml::{Element, ElementId, Tag};

/// Control characters, which XML cannot hold, stand for structure in an equation's spelling.
const OPENS: &str = "\u{1}";
const CLOSES: char = '\u{2}';
const STRUCK: char = '\u{3}';

impl Reader {
    /// Its digest covers structure and symbols, however the symbols were cut into runs.
    pub(super) fn equation(&mut self, equation: Element<'_>) {
        let mut spelling = Spelling::default();
        let mut is_faint = false;
        for run in equation.descendants(Tag::MathRun) {
            let format = self.format(run.child(Tag::RunProperties), false);
            let visibility = self.visibility(run, format);
            if visibility == Visibility::Shown && !is_hidden_math(run) {
                let ink = self.ink(format);
                is_faint |= self.is_faint(ink);
                continue;
            }
            let symbols: String = run.descendants(Tag::MathText).map(Element::text).collect();
            self.keep_unseen(&symbols, visibility == Visibility::BlackedOut);
            self.source.unseen_pieces.insert((self.part_index(), run.id));
            spelling.unseen.push(run.id);
        }
        spelling.add(equation);
        let mut object = Object::new(ObjectKind::Equation, xxh3_128(spelling.spelled.as_bytes()));
        object.printed = spelling.printed;
        let mut look = Xxh3::new();
        for group in equation.subtree().filter(|group| group.local_name() == "rPr") {
            look.update(format!("{:?}", properties(Some(group))).as_bytes());
        }
        let mut style = Style::default();
        style.aspects.push(Aspect::minor(LAYOUT, look.digest()));
        style.aspects.extend(is_faint.then(faintness));
        let style = self.builder.style(style);
        self.push_object(Kind::Equation, equation, object, style, self.source.stories.len());
    }
}

#[derive(Default)]
struct Spelling {
    /// The runs to leave out, in their order.
    unseen: Vec<ElementId>,
    /// Its symbols.
    printed: String,
    /// Its symbols and structure.
    spelled: String,
}

impl Spelling {
    fn add(&mut self, element: Element<'_>) {
        let is_argument = element.tag() == Tag::Other
            && element.name().starts_with("m:")
            && !element.name().ends_with("Pr");
        match element.tag() {
            Tag::MathText | Tag::Text => {
                self.printed.push_str(&element.text());
                self.spelled.push_str(&element.text());
            }
            Tag::RunProperties if element.is_on("w:strike") || element.is_on("w:dstrike") => {
                self.spelled.push(STRUCK)
            }
            Tag::MathControl | Tag::RunProperties => {}
            _ if element.name() == "m:rPr" || self.unseen.binary_search(&element.id).is_ok() => {}
            Tag::Other | Tag::Symbol
                if !element.name().starts_with("m:") && !is_silent(element) =>
            {
                self.spelled.push_str(&format!("{OPENS}{:x}", markup_digest(element)))
            }
            tag if tag == Tag::MathStructure || is_argument => {
                let value = element.attribute("m:val").unwrap_or_default();
                self.spelled.extend([OPENS, element.name(), &value]);
                element.children().for_each(|child| self.add(child));
                self.spelled.push(CLOSES);
            }
            _ => element.children().for_each(|child| self.add(child)),
        }
    }
}
