//! Walks a web page, and sets what it shows into a document.

mod context;
mod tables;

use std::collections::BTreeSet;

use onediff_model::{
    Aspect, Document, Exceeded, Limit, Limits, NodeKind, Object, ObjectKind, Style, Warning,
    WarningKind, single_spaced,
};
use scraper::{ElementRef, Html};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::labels::{self, Numerals};
use crate::notes::Notes;
use crate::sheets::Sheets;
use crate::sight::{self, Sight};
use crate::tree;
use crate::writer::Writer;
use context::Context;

/// These end a paragraph where they start and where they end.
const BLOCKS: [&str; 38] = [
    "address",
    "article",
    "aside",
    "blockquote",
    "body",
    "caption",
    "center",
    "dd",
    "details",
    "dialog",
    "div",
    "dl",
    "dt",
    "fieldset",
    "figcaption",
    "figure",
    "footer",
    "form",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "header",
    "hr",
    "legend",
    "li",
    "main",
    "menu",
    "nav",
    "ol",
    "p",
    "pre",
    "section",
    "summary",
    "table",
    "ul",
];
/// What these hold is on no page.
const UNPRINTED: [&str; 6] = ["head", "script", "style", "template", "title", "xml"];
/// These show something that is not read, and compare by their markup.
const OPAQUE: [&str; 7] = ["svg", "math", "canvas", "video", "audio", "meter", "progress"];
/// These show another file.
const FRAMES: [&str; 4] = ["iframe", "frame", "object", "embed"];
/// The values of `display` by which an element of a line stands by itself.
const BLOCK_DISPLAYS: [&str; 4] = ["block", "flex", "grid", "list-item"];
/// So many letters of the word before something tell where it stands.
const PLACE_LETTERS: usize = 8;

/// A list that is being read.
struct List {
    /// How its items are numbered, unless one says otherwise.
    numerals: Numerals,
    next: i64,
    /// -1 if it counts down.
    step: i64,
}

struct Reader<'p> {
    sheets: Sheets,
    limits: &'p Limits,
    writer: Writer,
    /// The open lists, the innermost last.
    lists: Vec<List>,
    /// The site's own menus, head and foot, which are read after the text.
    frame: Vec<(NodeKind, ElementRef<'p>, Sight)>,
    comments: Vec<String>,
    notes: Notes<'p>,
    /// For each note, the offset of its first reference that shows.
    anchors: Vec<Option<usize>>,
    hidden: Vec<String>,
    /// Whether the page stands in a Word file. Its objects then go with the hidden words.
    is_embedded: bool,
    /// The offset at which the last table ended.
    table_end: usize,
    /// The styles of lists whose labels are not worked out. They compare as they are written.
    unusual_labels: BTreeSet<String>,
    has_frames: bool,
}

pub(crate) fn read(text: &str, limits: &Limits) -> Result<Document, Exceeded> {
    read_tree(&parse(text, limits)?, false, limits)
}

/// Reads all of a page as the words and tables of a body, as Word imports it.
pub(crate) fn read_in_place(page: &Html, limits: &Limits) -> Result<Document, Exceeded> {
    read_tree(page, true, limits)
}

pub(crate) fn parse(text: &str, limits: &Limits) -> Result<Html, Exceeded> {
    limits.check_nodes(text.matches('<').count())?;
    tree::document(text, limits)
}

fn read_tree(page: &Html, is_embedded: bool, limits: &Limits) -> Result<Document, Exceeded> {
    let notes = if is_embedded { Notes::default() } else { Notes::new(page) };
    let mut reader = Reader {
        anchors: vec![None; notes.all.len()],
        notes,
        sheets: Sheets::new(page),
        limits,
        writer: Writer::new(),
        lists: Vec::new(),
        frame: Vec::new(),
        comments: Vec::new(),
        hidden: Vec::new(),
        is_embedded,
        table_end: 0,
        unusual_labels: BTreeSet::new(),
        has_frames: false,
    };
    reader
        .element(page.root_element(), &Context::new(Sight::of_page(&reader.sheets), is_embedded))?;
    reader.sheets.unapplied.extend(std::mem::take(&mut reader.unusual_labels));
    if !reader.sheets.unapplied.is_empty() {
        let object =
            residue(ObjectKind::Residue, &reader.sheets.unapplied, "rules of a style sheet");
        reader.object(object, &Style::default());
    }
    reader.finish(page)
}

fn residue(kind: ObjectKind, content: &str, description: &str) -> Object {
    let mut object = Object::new(kind, xxh3_128(content.as_bytes()));
    object.description = description.to_owned();
    object
}

/// The words of an element that no reader sees, without its scripts and style sheets.
fn unseen_words(element: ElementRef<'_>, limits: &Limits) -> Result<String, Exceeded> {
    // The parser leaves what these hold as markup.
    if matches!(element.value().name(), "noscript" | "noembed" | "noframes") {
        let fragment = tree::fragment(&element.text().collect::<String>(), limits)?;
        return unseen_words(fragment.root_element(), limits);
    }
    let texts = element.descendants().filter_map(|node| {
        let parent = node.parent()?.value().as_element()?;
        node.value().as_text().filter(|_| !UNPRINTED.contains(&parent.name()))
    });
    Ok(texts.map(|text| &**text).collect())
}

/// The story that a part of the site's frame goes into.
fn running_kind(element: ElementRef<'_>) -> Option<NodeKind> {
    // LibreOffice saves them as a `div` with a title.
    match (element.value().name(), element.attr("title")) {
        ("nav" | "header", _) | ("div", Some("header")) => Some(NodeKind::Header),
        ("footer", _) | ("div", Some("footer")) => Some(NodeKind::Footer),
        _ => None,
    }
}

fn number(element: ElementRef<'_>, attribute: &str) -> Option<i64> {
    element.attr(attribute)?.trim().parse().ok()
}

impl<'p> Reader<'p> {
    fn read_notes(&mut self) -> Result<(), Exceeded> {
        for (position, (kind, elements)) in self.notes.all.clone().into_iter().enumerate() {
            self.writer.end_paragraph();
            let (hidden, shown): (Vec<_>, Vec<_>) = elements.into_iter().partition(|&element| {
                let around = element.ancestors().filter_map(ElementRef::wrap);
                around.chain([element]).any(|own| sight::is_hidden(own, &self.sheets))
            });
            self.hidden.extend(hidden.into_iter().map(|own| own.text().collect::<String>()));
            if !shown.is_empty() {
                self.writer.builder.story(kind, self.anchors[position], Vec::new());
            }
            for element in shown {
                let mut around: Vec<_> = element.ancestors().filter_map(ElementRef::wrap).collect();
                let mut sight = Sight::of_page(&self.sheets);
                while let Some(outer) = around.pop() {
                    sight = sight.within(outer, &self.sheets);
                }
                let context = self.context(element, &Context::new(sight, true));
                self.children(element, &context)?;
                self.writer.end_paragraph();
            }
        }
        Ok(())
    }

    fn read_frame(&mut self) -> Result<(), Exceeded> {
        let mut frame = std::mem::take(&mut self.frame);
        frame.sort_by_key(|(kind, ..)| *kind);
        for parts in frame.chunk_by(|a, b| a.0 == b.0) {
            self.writer.end_paragraph();
            self.writer.builder.story(parts[0].0, None, Vec::new());
            for &(_, part, sight) in parts {
                self.element(part, &Context::new(sight.of_frame(&self.sheets), true))?;
            }
        }
        Ok(())
    }

    /// Adds the stories that follow the body.
    fn finish(mut self, page: &Html) -> Result<Document, Exceeded> {
        self.read_notes()?;
        self.read_frame()?;
        self.writer.end_paragraph();
        let mut builder = self.writer.builder;
        for comment in self.comments {
            builder.story(NodeKind::Comment, None, Vec::new());
            builder.paragraph(&single_spaced(&comment));
        }
        self.hidden.retain(|text| !text.trim().is_empty());
        if !self.hidden.is_empty() {
            builder.story(NodeKind::Hidden, None, Vec::new());
        }
        for text in self.hidden {
            builder.hidden_paragraph(&single_spaced(&text), false);
        }
        let title =
            page.root_element().descendent_elements().find(|own| own.value().name() == "title");
        if let Some(title) = title {
            builder.property("title", title.text().collect::<String>().trim());
        }
        if self.has_frames {
            let message = "the page shows another file in a frame, which was not fetched";
            builder.warn(Warning::of(WarningKind::WebNotFetched, message));
        }
        Ok(builder.finish())
    }

    fn children(&mut self, parent: ElementRef<'p>, context: &Context) -> Result<(), Exceeded> {
        self.text(&self.sheets.added(parent, "before"), context);
        let display = self.sheets.value(parent, &["display"]);
        let parts_children = display.ends_with("flex") || display.ends_with("grid");
        for child in parent.children() {
            if parts_children {
                self.writer.text(" ", &context.style);
            }
            match (ElementRef::wrap(child), child.value().as_text()) {
                (Some(element), _) => self.element(element, context)?,
                (_, Some(text)) => self.text(text, context),
                _ => {}
            }
        }
        self.text(&self.sheets.added(parent, "after"), context);
        Ok(())
    }

    fn text(&mut self, text: &str, context: &Context) {
        if context.sight.hides_words() && !text.trim().is_empty() {
            return self.hide(text);
        } else if !context.is_preformatted {
            return self.writer.text(text, &context.style);
        }
        for line in text.split_inclusive('\n') {
            self.writer.text(line, &context.style);
            if line.ends_with('\n') {
                self.writer.break_line();
            }
        }
    }

    fn is_hidden(&self, element: ElementRef<'_>) -> bool {
        sight::is_hidden(element, &self.sheets)
            || self.is_embedded && self.sheets.value(element, &["mso-hide"]) == "all"
    }

    /// In an embedded page they are kept with the letters before them, so that a move shows.
    fn hide(&mut self, words: &str) {
        let mut kept = String::new();
        if self.is_embedded && !words.trim().is_empty() {
            let before = self.writer.builder.text().chars().rev();
            kept.extend(before.take(PLACE_LETTERS).take_while(|c| !c.is_whitespace()));
        }
        self.hidden.push(kept + words);
    }

    fn object(&mut self, object: Object, style: &Style) {
        if self.is_embedded {
            self.hide(&object.digest.to_string());
        } else {
            self.writer.object(object, style);
        }
    }

    fn element(&mut self, element: ElementRef<'p>, outer: &Context) -> Result<(), Exceeded> {
        let name = element.value().name();
        Limit::Depth.check(outer.depth, self.limits.depth, "levels of nested elements")?;
        // The first shows its own tree, and the second its letters in another order.
        let is_opaque = element.attr("shadowrootmode").is_some() || name == "bdo";
        if UNPRINTED.contains(&name) && !is_opaque || self.notes.is_apart(element) {
            return Ok(());
        } else if self.is_hidden(element) {
            self.hide(&unseen_words(element, self.limits)?);
            return Ok(());
        } else if self.sheets.value(element, &["mso-element"]) == "comment" {
            // Word saves its comments at the end of the page, with the author's initials as a link.
            self.comments.push(element.text().collect());
            return Ok(());
        } else if element.attr("class") == Some("msocomanchor") {
            return Ok(());
        }
        let context = self.context(element, outer);
        match name {
            _ if !outer.is_in_text
                && let Some(kind) = running_kind(element) =>
            {
                self.frame.push((kind, element, outer.sight));
            }
            _ if let Some(note) = self.notes.cited_by(element) => {
                let mut object = Object::note_reference(self.notes.all[note].0);
                object.printed =
                    element.text().collect::<String>().trim().trim_matches(['[', ']']).to_owned();
                self.anchors[note].get_or_insert(self.writer.object(object, &Style::default()));
            }
            "br" => self.writer.break_line(),
            "q" => {
                self.text("“", &context);
                self.children(element, &context)?;
                self.text("”", &context);
            }
            "img" => self.picture(element, &context),
            "input" => self.input(element, &context),
            "select" => {
                let options =
                    || element.descendent_elements().filter(|own| own.value().name() == "option");
                let mut chosen: Vec<_> =
                    options().filter(|own| own.attr("selected").is_some()).collect();
                chosen.extend(options().next().filter(|_| chosen.is_empty()));
                chosen.into_iter().try_for_each(|option| self.children(option, &context))?;
            }
            "table" => self.table(element, &context)?,
            _ if is_opaque || OPAQUE.contains(&name) || FRAMES.contains(&name) => {
                self.has_frames |= FRAMES.contains(&name);
                let object =
                    residue(ObjectKind::Residue, &element.html(), &format!("embedded {name}"));
                self.object(object, &context.style);
            }
            _ if BLOCKS.contains(&name)
                || BLOCK_DISPLAYS.contains(&&*self.sheets.value(element, &["display"])) =>
            {
                self.block(element, &context)?
            }
            _ => self.children(element, &context)?,
        }
        Ok(())
    }

    fn context(&self, element: ElementRef<'_>, outer: &Context) -> Context {
        outer.within(element, &self.sheets, &self.notes)
    }

    fn block(&mut self, element: ElementRef<'p>, context: &Context) -> Result<(), Exceeded> {
        let name = element.value().name();
        self.writer.end_paragraph();
        let stated = self.sheets.value(element, &["list-style", "list-style-type"]);
        let numerals =
            stated.split_whitespace().chain(element.attr("type")).find_map(Numerals::named);
        let is_list = matches!(name, "ol" | "ul" | "menu");
        if (is_list || name == "li") && labels::is_unusual(&stated) {
            self.unusual_labels.insert(stated.into_owned());
        }
        if is_list {
            let usual = if name == "ol" { Numerals::Decimal } else { Numerals::Bullet };
            let (first, step) = match element.attr("reversed") {
                Some(_) => (element.child_elements().count() as i64, -1),
                None => (1, 1),
            };
            self.lists.push(List {
                numerals: numerals.unwrap_or(usual),
                next: number(element, "start").unwrap_or(first),
                step,
            });
        } else if let ("li", Some(list)) = (name, self.lists.last_mut()) {
            let value = number(element, "value").unwrap_or(list.next);
            list.next = value.saturating_add(list.step);
            self.writer.label = numerals.unwrap_or(list.numerals).label(value);
            self.writer.level = u8::try_from(self.lists.len() - 1).ok();
        }
        let heading = self.writer.heading;
        self.writer.heading = name
            .strip_prefix('h')
            .and_then(|depth| depth.parse::<u8>().ok()?.checked_sub(1))
            .or(heading);
        self.children(element, context)?;
        self.writer.end_paragraph();
        self.writer.heading = heading;
        if is_list {
            self.lists.pop();
        } else if name == "li" {
            self.writer.label.clear();
        }
        Ok(())
    }

    /// A picture is not fetched, so it compares by its address, or by the data in that.
    fn picture(&mut self, element: ElementRef<'_>, context: &Context) {
        let is_counter = ["width", "height"]
            .iter()
            .all(|side| number(element, side).is_some_and(|pixels| pixels <= 1));
        let alternative = element.attr("alt").unwrap_or_default();
        // A picture that a script loads on scrolling has a blank one as its `src` until then.
        let sources = ["data-src", "src", "srcset"].map(|name| element.attr(name));
        let address = sources.into_iter().flatten().next().unwrap_or_default();
        if is_counter || context.sight.is_invisible {
            return;
        } else if address.is_empty() && !alternative.is_empty() {
            return self.text(alternative, context);
        }
        // It is what a reader sees while pictures are blocked, as mail programs block them. Others
        // do not see it, so a change names it without quoting it.
        let words = single_spaced(alternative);
        let mut style = context.style.clone();
        style.aspects.push(Aspect::substantive("alternative text", xxh3_64(words.as_bytes())));
        self.object(residue(ObjectKind::Picture, address, ""), &style);
    }

    fn input(&mut self, element: ElementRef<'_>, context: &Context) {
        let kind = element.attr("type").unwrap_or_default().to_lowercase();
        let shown = match (&*kind, element.attr("checked")) {
            ("hidden" | "password", _) => "",
            ("checkbox" | "radio", Some(_)) => "☒",
            ("checkbox" | "radio", None) => "☐",
            _ => element.attr("value").or(element.attr("placeholder")).unwrap_or_default(),
        };
        self.text(shown, context);
    }
}
