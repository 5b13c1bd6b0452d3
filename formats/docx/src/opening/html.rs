//! Reads the words, lists and tables of an embedded web page. All other markup goes into a digest.

use onediff_model::{
    Block, Builder, Document, Formatting, Height, Limits, NodeKind, Structure, Style,
};
use xxhash_rust::xxh3::Xxh3;

/// These end a paragraph where they start and where they end.
const BLOCKS: &[&str] = &[
    "address",
    "article",
    "aside",
    "blockquote",
    "body",
    "caption",
    "center",
    "dd",
    "details",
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
    "html",
    "legend",
    "li",
    "main",
    "nav",
    "ol",
    "p",
    "pre",
    "section",
    "summary",
    "table",
    "tbody",
    "td",
    "tfoot",
    "th",
    "thead",
    "tr",
    "ul",
];
/// These have no end tag.
const EMPTY: [&str; 9] = ["area", "base", "br", "col", "hr", "img", "input", "link", "meta"];
/// What these hold is not on the page.
const UNPRINTED: [&str; 4] = ["script", "style", "title", "xml"];

/// The named characters of contracts. Any other name is read as it is written.
const ENTITIES: [(&str, char); 24] = [
    ("amp", '&'),
    ("apos", '\''),
    ("bull", '•'),
    ("cent", '¢'),
    ("copy", '©'),
    ("deg", '°'),
    ("euro", '€'),
    ("ge", '≥'),
    ("gt", '>'),
    ("hellip", '…'),
    ("ldquo", '“'),
    ("le", '≤'),
    ("lsquo", '‘'),
    ("lt", '<'),
    ("mdash", '—'),
    ("nbsp", '\u{A0}'),
    ("ndash", '–'),
    ("pound", '£'),
    ("quot", '"'),
    ("rdquo", '”'),
    ("reg", '®'),
    ("rsquo", '’'),
    ("sect", '§'),
    ("yen", '¥'),
];

/// The page's text, and a digest of any markup that may alter how it shows. None if it is nested
/// too deeply.
pub(super) fn read_html(page: &str, limits: &Limits) -> Option<(Document, Option<u128>)> {
    let mut reader = PageReader {
        builder: Builder::new(Structure::Stated, Formatting::Full),
        open: Vec::new(),
        is_in_block: false,
        has_space: false,
        ends_with_block: false,
        label: String::new(),
        rest: None,
    };
    let mut rest = page;
    while let Some(at) =
        rest.match_indices('<').map(|(at, _)| at).find(|&at| opens_tag(&rest[at..]))
    {
        reader.text(&rest[..at]);
        let closer = if rest[at..].starts_with("<!--") { "-->" } else { ">" };
        let (tag, after) = rest[at + 1..].split_once(closer).unwrap_or((&rest[at + 1..], ""));
        reader.tag(tag);
        if reader.open.len() > limits.depth {
            return None;
        }
        rest = after;
    }
    reader.text(rest);
    Some((reader.builder.finish(), reader.rest.map(|rest| rest.digest128())))
}

fn opens_tag(text: &str) -> bool {
    text[1..].starts_with(|c: char| c.is_ascii_alphabetic() || matches!(c, '/' | '!' | '?'))
}

/// An element that has not ended yet.
#[derive(Clone, Default)]
struct Open {
    name: String,
    style: Style,
    is_hidden: bool,
    /// The table, row or cell that it opened.
    node: Option<NodeKind>,
    /// For a numbered list, the last item's number.
    count: Option<u32>,
}

struct PageReader {
    builder: Builder,
    open: Vec<Open>,
    is_in_block: bool,
    /// Whether a paragraph has begun since a table, row or cell last started or ended.
    ends_with_block: bool,
    /// Whether a space is due before the next word.
    has_space: bool,
    /// That of the item of a list whose first word is still to come.
    label: String,
    rest: Option<Xxh3>,
}

impl PageReader {
    fn tag(&mut self, tag: &str) {
        let (name, attributes) = tag.split_once(char::is_whitespace).unwrap_or((tag, ""));
        let name = name.trim_matches('/').to_ascii_lowercase();
        if name.starts_with(['!', '?']) {
            return;
        }
        if BLOCKS.contains(&name.as_str()) {
            self.end_block();
        }
        if tag.starts_with('/') {
            return self.close(&name, &["table"]);
        }
        let attributes = attributes.trim_end_matches('/').trim();
        if !attributes.is_empty() && !matches!(name.as_str(), "html" | "meta") {
            self.note(&[&name, " ", attributes].concat());
        }
        // These end their like without an end tag.
        match name.as_str() {
            "td" | "th" => ["td", "th"].into_iter().for_each(|cell| self.close(cell, &["table"])),
            "tr" | "p" | "li" => self.close(&name, &["table", "ol", "ul"]),
            "br" if self.is_in_block => drop(self.builder.push("\n", Default::default())),
            _ => {}
        }
        if !EMPTY.contains(&name.as_str()) && !tag.ends_with('/') {
            self.start(name, attributes);
        }
    }

    fn start(&mut self, name: String, attributes: &str) {
        let outer = self.open.last().cloned().unwrap_or_default();
        let mut open = Open { style: outer.style, is_hidden: outer.is_hidden, ..Open::default() };
        let css: String = attributes.to_lowercase().split_whitespace().collect();
        open.is_hidden |= css.contains("display:none") || UNPRINTED.contains(&name.as_str());
        open.style.strike |= css.contains("line-through");
        let within = self.open.iter().rev().find_map(|outer| outer.node);
        match name.as_str() {
            "b" | "strong" => open.style.bold = true,
            "i" | "em" => open.style.italic = true,
            "u" | "ins" => open.style.underline = true,
            "s" | "strike" | "del" => open.style.strike = true,
            "sup" => open.style.height = Height::Raised,
            "sub" => open.style.height = Height::Lowered,
            "ol" => open.count = Some(0),
            "li" => {
                let list =
                    self.open.iter_mut().rfind(|list| matches!(list.name.as_str(), "ol" | "ul"));
                self.label = match list.and_then(|list| list.count.as_mut()) {
                    Some(count) => {
                        *count += 1;
                        format!("{count}.\t")
                    }
                    None => "•\t".to_owned(),
                };
            }
            "table" if matches!(within, None | Some(NodeKind::Cell)) => {
                open.node = Some(NodeKind::Table)
            }
            "tr" if within == Some(NodeKind::Table) => open.node = Some(NodeKind::Row),
            "td" | "th" if within == Some(NodeKind::Row) => open.node = Some(NodeKind::Cell),
            _ => {}
        }
        if let Some(kind) = open.node {
            self.builder.open(kind, Default::default());
            self.ends_with_block = false;
        }
        self.open.push(Open { name, ..open });
    }

    /// Ends the innermost element of this name, unless one of the `fences` lies within it.
    fn close(&mut self, name: &str, fences: &[&str]) {
        let nearest = self
            .open
            .iter()
            .rposition(|open| open.name == name || fences.contains(&open.name.as_str()));
        let Some(depth) = nearest.filter(|&depth| self.open[depth].name == name) else { return };
        for open in self.open.split_off(depth).into_iter().rev() {
            let Some(kind) = open.node else { continue };
            self.end_block();
            if kind == NodeKind::Cell && !self.ends_with_block {
                self.builder.paragraph("");
            }
            self.ends_with_block = false;
            self.builder.close();
        }
    }

    fn text(&mut self, text: &str) {
        let open = self.open.last();
        if open.is_some_and(|open| open.name == "style") {
            return self.note(text.trim());
        }
        if open.is_some_and(|open| open.is_hidden) {
            return;
        }
        let style = self.builder.style(open.map(|open| open.style.clone()).unwrap_or_default());
        for (index, word) in text.split([' ', '\t', '\r', '\n']).enumerate() {
            self.has_space |= index > 0;
            if word.is_empty() {
                continue;
            }
            if !self.is_in_block {
                self.builder.open_block(Block::default());
                self.builder.push(&std::mem::take(&mut self.label), Default::default());
            } else if self.has_space {
                self.builder.push(" ", style);
            }
            self.builder.push(&unescaped(word), style);
            self.is_in_block = true;
            self.ends_with_block = true;
            self.has_space = false;
        }
    }

    fn end_block(&mut self) {
        if std::mem::take(&mut self.is_in_block) {
            self.builder.close();
        }
    }

    /// Adds markup to the digest.
    fn note(&mut self, markup: &str) {
        if !markup.is_empty() {
            self.rest.get_or_insert_default().update(markup.as_bytes());
        }
    }
}

fn unescaped(word: &str) -> String {
    let mut pieces = word.split('&');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once(';').and_then(|(name, rest)| Some((entity(name)?, rest))) {
            Some((c, rest)) => text.extend([c].into_iter().chain(rest.chars())),
            None => text.extend(["&", piece]),
        }
    }
    text
}

fn entity(name: &str) -> Option<char> {
    let Some(number) = name.strip_prefix('#') else {
        return ENTITIES.iter().find(|(known, _)| *known == name).map(|(_, c)| *c);
    };
    let code = match number.strip_prefix(['x', 'X']) {
        Some(hex) => u32::from_str_radix(hex, 16),
        None => number.parse(),
    };
    char::from_u32(code.ok()?)
}
