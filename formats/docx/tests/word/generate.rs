//! Random documents with every construct that the writer tracks, and random edits of them.

use fastrand::Rng;

use crate::markup::{
    Docx, block, bookmark, comment, commented, control, equation, field, field_character,
    field_start, group, in_list, lists, style, styled, text_box,
};

const WORDS: &str = "the supplier shall deliver goods within thirty days of notice and customer may reject any \
    item that fails inspection under this agreement fees are payable in arrears unless disputed by either party \
    confidential information remains property licence term renewal liability cap insurance audit records";
const RUN_FORMATS: [&str; 4] = ["", "<w:b/>", "<w:i/>", "<w:vanish/>"];

#[derive(Clone, Debug)]
enum Inline {
    Word(&'static str, usize),
    Tab,
    Picture(u8),
    Equation(u8),
    /// A link, field, control, bookmark or comment, and a number that varies it.
    Around(u8, usize, Vec<Inline>),
    /// A footnote, endnote or text box.
    Story(u8, Vec<Block>),
}

/// A format, and cells that each have a format and blocks.
type Row = (u8, Vec<(u8, Vec<Block>)>);

#[derive(Clone, Debug)]
enum Block {
    Paragraph(u8, Vec<Inline>),
    Table(u8, Vec<Row>),
    Control(Vec<Block>),
    /// A field across paragraphs, as a table of contents is.
    Contents(u8, Vec<Vec<Inline>>),
    SectionEnd(Vec<Inline>, Section),
}

#[derive(Clone, Debug)]
struct Section {
    setup: u8,
    running: [Option<Vec<Block>>; 4],
}

#[derive(Clone, Debug)]
pub struct Sample {
    blocks: Vec<Block>,
    last: Section,
    has_even_pages: bool,
}

/// How deep a place is: 0 in the body, and [`ASIDE`] or more in another story.
type Depth = u8;
const ASIDE: Depth = 10;

pub struct Author {
    pub random: Rng,
    words: Vec<&'static str>,
    next_name: usize,
}

impl Author {
    pub fn new(seed: u64) -> Author {
        Author {
            random: Rng::with_seed(seed),
            words: WORDS.split_whitespace().collect(),
            next_name: 0,
        }
    }

    fn one_in(&mut self, odds: u8) -> bool {
        self.random.u8(..odds) == 0
    }

    fn some<T>(
        &mut self,
        count: std::ops::Range<usize>,
        mut make: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        (0..self.random.usize(count)).map(|_| make(self)).collect()
    }

    fn word(&mut self) -> Inline {
        let format = if self.one_in(8) { self.random.usize(..RUN_FORMATS.len()) } else { 0 };
        Inline::Word(self.words[self.random.usize(..self.words.len())], format)
    }

    fn inline(&mut self, depth: Depth) -> Inline {
        self.next_name += 1;
        let is_body = depth < ASIDE;
        match self.random.u8(..70) {
            0 => Inline::Tab,
            1 if is_body => Inline::Picture(self.random.u8(..3)),
            2 => Inline::Equation(self.random.u8(..3)),
            kind @ 3..9 if is_body || (4..7).contains(&kind) => {
                Inline::Around(kind - 3, self.next_name, self.some(1..4, Self::word))
            }
            kind @ 9..12 if is_body => Inline::Story(kind - 9, self.blocks(1..3, ASIDE)),
            _ => self.word(),
        }
    }

    fn line(&mut self, depth: Depth) -> Vec<Inline> {
        if self.one_in(10) { Vec::new() } else { self.some(1..16, |this| this.inline(depth)) }
    }

    fn row(&mut self, columns: usize, depth: Depth) -> Row {
        (0, (0..columns).map(|_| (0, self.blocks(1..3, depth + 1))).collect())
    }

    fn section(&mut self) -> Section {
        let running = [(); 4].map(|()| self.one_in(3).then(|| self.blocks(1..3, ASIDE)));
        Section { setup: self.random.u8(..4), running }
    }

    fn block(&mut self, depth: Depth) -> Block {
        match self.random.u8(..24) {
            0 | 1 if depth % ASIDE < 2 => {
                let columns = self.random.usize(1..4);
                Block::Table(0, self.some(1..4, |this| this.row(columns, depth)))
            }
            2 if depth % ASIDE < 2 => Block::Control(self.blocks(1..3, depth + 2)),
            3 if depth == 0 => {
                Block::Contents(0, self.some(2..4, |this| this.some(1..5, Self::word)))
            }
            4 if depth == 0 => Block::SectionEnd(self.line(depth), self.section()),
            _ => Block::Paragraph(self.random.u8(..12), self.line(depth)),
        }
    }

    fn blocks(&mut self, count: std::ops::Range<usize>, depth: Depth) -> Vec<Block> {
        self.some(count, |this| this.block(depth))
    }

    pub fn sample(&mut self) -> Sample {
        Sample {
            blocks: self.blocks(1..9, 0),
            last: self.section(),
            has_even_pages: self.one_in(4),
        }
    }

    pub fn revise(&mut self, sample: &Sample) -> Sample {
        let mut sample = sample.clone();
        for _ in 0..self.random.u8(1..6) {
            match self.random.u8(..24) {
                0 => sample.has_even_pages ^= true,
                1 | 2 => self.edit_section(&mut sample.last),
                _ => self.edit_blocks(&mut sample.blocks, 0),
            }
        }
        sample
    }

    fn edit_section(&mut self, section: &mut Section) {
        match &mut section.running[self.random.usize(..4)] {
            _ if self.one_in(3) => section.setup = self.random.u8(..4),
            Some(blocks) if !self.one_in(3) => self.edit_blocks(blocks, ASIDE),
            own => *own = own.is_none().then(|| self.blocks(1..3, ASIDE)),
        }
    }

    fn edit_blocks(&mut self, blocks: &mut Vec<Block>, depth: Depth) {
        let (at, count) = (self.random.usize(..blocks.len()), blocks.len());
        match (self.random.u8(..14), &mut blocks[at..]) {
            (0 | 1, _) => blocks.insert(self.random.usize(..=count), self.block(depth)),
            (2 | 3, _) if count > 1 => drop(blocks.remove(at)),
            (4, _) => {
                let mut moved = blocks.remove(at);
                if self.one_in(2) {
                    self.edit_block(&mut moved, depth);
                }
                blocks.insert(self.random.usize(..count), moved);
            }
            (5, [Block::Paragraph(format, line), ..]) => {
                let rest =
                    Block::Paragraph(*format, line.split_off(self.random.usize(..=line.len())));
                blocks.insert(at + 1, rest);
            }
            (6, [Block::Paragraph(_, first), Block::Paragraph(_, second), ..]) => {
                first.append(second);
                blocks.remove(at + 1);
            }
            (7, [Block::Control(inner), ..]) => {
                let inner = std::mem::take(inner);
                blocks.splice(at..=at, inner);
            }
            (7, [own @ Block::Paragraph(..), ..]) => *own = Block::Control(vec![own.clone()]),
            _ => self.edit_block(&mut blocks[at], depth),
        }
    }

    fn edit_block(&mut self, block: &mut Block, depth: Depth) {
        match block {
            Block::Paragraph(format, _) | Block::Contents(format, _) if self.one_in(6) => {
                *format = self.random.u8(..12)
            }
            Block::Paragraph(_, line) => self.edit_line(line, Some(depth)),
            Block::Control(blocks) => self.edit_blocks(blocks, depth + 2),
            Block::Contents(_, lines) => {
                let at = self.random.usize(..lines.len());
                match self.random.u8(..3) {
                    0 => lines.insert(at, self.some(1..5, Self::word)),
                    _ => self.edit_line(&mut lines[at], None),
                }
            }
            Block::SectionEnd(line, _) if self.one_in(3) => self.edit_line(line, Some(depth)),
            Block::SectionEnd(_, section) => self.edit_section(section),
            Block::Table(format, rows) => {
                let columns = rows[0].1.len();
                let (row, column) = (self.random.usize(..rows.len()), self.random.usize(..columns));
                match self.random.u8(..10) {
                    0 => *format ^= 1,
                    1 => rows[row].0 ^= 1,
                    2 => rows[row].1[column].0 ^= 1,
                    3 => rows.insert(row, self.row(columns, depth)),
                    4 if rows.len() > 1 => drop(rows.remove(row)),
                    5 => rows
                        .iter_mut()
                        .for_each(|row| row.1.insert(column, (0, self.blocks(1..2, depth + 1)))),
                    6 if columns > 1 => rows.iter_mut().for_each(|row| drop(row.1.remove(column))),
                    _ => self.edit_blocks(&mut rows[row].1[column].1, depth + 1),
                }
            }
        }
    }

    /// Without a depth, only words are added.
    fn edit_line(&mut self, line: &mut Vec<Inline>, depth: Option<Depth>) {
        let rich =
            (0..line.len()).filter(|&at| !matches!(line[at], Inline::Word(..))).collect::<Vec<_>>();
        let at = self
            .random
            .choice(rich)
            .filter(|_| self.random.bool())
            .unwrap_or(self.random.usize(..=line.len()));
        let count = line.len();
        match (self.random.u8(..6), line.get_mut(at)) {
            (0, _) | (_, None) => {
                line.insert(at, depth.map(|depth| self.inline(depth)).unwrap_or(self.word()))
            }
            (1, _) if count > 1 => drop(line.remove(at)),
            (2, Some(Inline::Around(_, _, inner))) => {
                let inner = std::mem::take(inner);
                line.splice(at..=at, inner);
            }
            (3, Some(Inline::Around(_, name, _))) => *name += 1001,
            (_, Some(Inline::Around(_, _, inner))) => self.edit_line(inner, None),
            (_, Some(Inline::Story(_, blocks))) => self.edit_blocks(blocks, ASIDE),
            (2, Some(Inline::Word(_, format))) => *format = self.random.usize(..RUN_FORMATS.len()),
            (3, Some(own @ Inline::Word(..))) if depth == Some(0) => {
                self.next_name += 1;
                *own = Inline::Around(self.random.u8(..6), self.next_name, vec![own.clone()]);
            }
            (_, Some(own)) => *own = self.word(),
        }
    }
}

impl Sample {
    /// `producer` shifts every id, as saving from another program would.
    pub fn render(&self, producer: usize) -> Vec<u8> {
        let mut renderer = Renderer { producer, next_id: 7 * producer, ..Renderer::default() };
        let body = renderer.story(&self.blocks) + &renderer.section(&self.last);
        let Renderer { mut file, notes, comments, .. } = renderer;
        let named =
            |name: &str| style(&format!("{name}{producer}"), name, &group("rPr", "<w:caps/>"));
        file.part(
            "styles",
            &["Title", "Quote"]
                .map(|name| {
                    if body.contains(name) || name == "Title" { named(name) } else { String::new() }
                })
                .concat(),
        );
        file.part(
            "numbering",
            &lists(&[
                (1 + producer, "decimal", "%1."),
                (2 - producer % 2 + 4, "lowerLetter", "(%1)"),
            ]),
        );
        file.part("settings", if self.has_even_pages { "<w:evenAndOddHeaders/>" } else { "" });
        for (kind, content) in
            [("footnotes", &notes[0]), ("endnotes", &notes[1]), ("comments", &comments)]
        {
            if !content.is_empty() {
                file.part(kind, content);
            }
        }
        file.body(&body)
    }
}

#[derive(Default)]
struct Renderer {
    file: Docx,
    producer: usize,
    next_id: usize,
    notes: [String; 2],
    comments: String,
    is_aside: bool,
}

impl Renderer {
    /// Word ends every story and cell with a paragraph.
    fn story(&mut self, blocks: &[Block]) -> String {
        let ends_open = !matches!(blocks.last(), Some(Block::Paragraph(..) | Block::Contents(..)));
        self.blocks(blocks) + if ends_open { "<w:p/>" } else { "" }
    }

    fn aside(&mut self, blocks: &[Block]) -> String {
        self.is_aside = true;
        let story = self.story(blocks);
        self.is_aside = false;
        story
    }

    fn blocks(&mut self, blocks: &[Block]) -> String {
        blocks.iter().map(|own| self.block(own)).collect()
    }

    fn block(&mut self, own: &Block) -> String {
        let when = |format: &u8, markup: &'static str| if *format == 1 { markup } else { "" };
        match own {
            Block::Paragraph(format, line) => {
                let properties = match format {
                    0 => r#"<w:jc w:val="center"/>"#.to_owned(),
                    1 => format!(r#"<w:pStyle w:val="Title{}"/>"#, self.producer),
                    2 if !self.is_aside => format!(r#"<w:pStyle w:val="Quote{}"/>"#, self.producer),
                    3 | 4 => in_list(1 + self.producer),
                    5 => in_list(2 - self.producer % 2 + 4),
                    6 => group("rPr", "<w:b/>"),
                    _ => String::new(),
                };
                block(&properties, &self.line(line))
            }
            Block::Control(blocks) => control(&self.blocks(blocks)),
            Block::Contents(format, lines) => {
                let mut lines: Vec<String> = lines.iter().map(|line| self.line(line)).collect();
                lines[0].insert_str(0, &field_start(&format!("TOC \\o 1-{format}")));
                lines.last_mut().unwrap().push_str(&field_character("end"));
                lines.iter().map(|line| block("", line)).collect()
            }
            Block::SectionEnd(line, section) => block(&self.section(section), &self.line(line)),
            Block::Table(format, rows) => {
                let mut out = format!(
                    "<w:tbl><w:tblPr>{}</w:tblPr>",
                    when(format, r#"<w:jc w:val="right"/>"#)
                );
                out += &group("tblGrid", &r#"<w:gridCol w:w="2000"/>"#.repeat(rows[0].1.len()));
                for (format, cells) in rows {
                    let cell = |(format, blocks): &(u8, Vec<Block>)| {
                        group(
                            "tc",
                            &(group("tcPr", when(format, r#"<w:vAlign w:val="bottom"/>"#))
                                + &self.story(blocks)),
                        )
                    };
                    out += &group(
                        "tr",
                        &(group("trPr", when(format, "<w:cantSplit/>"))
                            + &cells.iter().map(cell).collect::<String>()),
                    );
                }
                out + "</w:tbl>"
            }
        }
    }

    fn section(&mut self, section: &Section) -> String {
        let mut out = String::new();
        let slots =
            [("header", "default"), ("header", "first"), ("header", "even"), ("footer", "default")];
        for ((kind, pages), blocks) in slots.into_iter().zip(&section.running) {
            if let Some(blocks) = blocks {
                let story = self.aside(blocks);
                out += &format!(
                    r#"<w:{kind}Reference w:type="{pages}" r:id="{}"/>"#,
                    self.file.part(kind, &story)
                );
            }
        }
        out += &format!(
            r#"<w:pgSz w:w="{}" w:h="16000"/>"#,
            11000 + 1000 * u32::from(section.setup / 2)
        );
        group("sectPr", &(out + if section.setup % 2 == 1 { "<w:titlePg/>" } else { "" }))
    }

    fn line(&mut self, line: &[Inline]) -> String {
        line.iter().map(|inline| self.inline(inline)).collect()
    }

    fn inline(&mut self, inline: &Inline) -> String {
        self.next_id += 1;
        let id = self.next_id;
        match inline {
            Inline::Word(word, format) => styled(RUN_FORMATS[*format], &format!("{word} ")),
            Inline::Tab => "<w:r><w:tab/></w:r>".to_owned(),
            Inline::Picture(shade) => self.file.picture([shade * 120, 0, 0]),
            Inline::Equation(symbol) => equation(&format!("x{symbol}")),
            Inline::Around(kind, name, inner) => {
                let inner = self.line(inner);
                match kind {
                    0 => self.file.link(&format!("https://example.com/{}", name % 2), &inner),
                    1 => field(&format!("REF place{}", name % 2), &inner),
                    2 => format!(
                        r#"<w:fldSimple w:instr=" DOCPROPERTY name{} ">{inner}</w:fldSimple>"#,
                        name % 2
                    ),
                    3 => control(&inner),
                    4 => bookmark(id, &format!("place{name}"), &inner),
                    _ => {
                        self.comments += &comment(id, &format!("remark {name}"));
                        commented(id, &inner)
                    }
                }
            }
            Inline::Story(2, blocks) => text_box(&self.aside(blocks)),
            Inline::Story(which, blocks) => {
                let (kind, story) =
                    (["footnote", "endnote"][usize::from(*which)], self.aside(blocks));
                self.notes[usize::from(*which)] +=
                    &format!(r#"<w:{kind} w:id="{id}">{story}</w:{kind}>"#);
                format!(r#"<w:r><w:{kind}Reference w:id="{id}"/></w:r>"#)
            }
        }
    }
}
