//! Builds PDF files: from content streams, or by setting paragraphs in Courier, whose letters are
//! 0.6 em wide.

use lopdf::xref::XrefType;
use lopdf::{Dictionary, Document, Object, ObjectId, Stream, dictionary};

pub const HEIGHT: f32 = 792.0;
/// The width of a letter at the usual size of 10 points.
pub const LETTER: f32 = 6.0;

/// A file in the making, with the fonts `/F` (Courier) and `/B` (its bold).
pub struct File {
    pub document: Document,
    pub catalog: Dictionary,
    resources: Dictionary,
    pages: Vec<Dictionary>,
}

impl File {
    pub fn new() -> Self {
        let mut file = File {
            document: Document::with_version("1.7"),
            catalog: Dictionary::new(),
            resources: Dictionary::new(),
            pages: Vec::new(),
        };
        for (name, face) in [("F", "Courier"), ("B", "Courier-Bold")] {
            file.resource(
                "Font",
                name,
                dictionary! {
                    "Type" => "Font",
                    "Subtype" => "Type1",
                    "BaseFont" => face,
                    "Encoding" => "WinAnsiEncoding",
                },
            );
        }
        file
    }

    pub fn resource(&mut self, kind: &str, name: &str, object: impl Into<Object>) -> ObjectId {
        let id = self.document.add_object(object);
        let mut named = self
            .resources
            .get(kind.as_bytes())
            .and_then(Object::as_dict)
            .cloned()
            .unwrap_or_default();
        named.set(name, id);
        self.resources.set(kind, named);
        id
    }

    pub fn stream(&mut self, entries: Dictionary, content: &str) -> ObjectId {
        self.document.add_object(Stream::new(entries, content.into()))
    }

    /// Adds the font `/U`, whose two-byte codes are half an em wide and mean what `map` says.
    pub fn mapped_font(&mut self, encoding: &str, width: i64, map: &str) {
        let map = self.stream(
            Dictionary::new(),
            &format!("1 begincodespacerange <0000> <FFFF> endcodespacerange\n{map}"),
        );
        let system = dictionary! {
            "Registry" => Object::string_literal("Adobe"),
            "Ordering" => Object::string_literal("Identity"),
            "Supplement" => 0,
        };
        let glyphs = dictionary! {
            "Type" => "Font",
            "Subtype" => "CIDFontType2",
            "BaseFont" => "Sample",
            "CIDSystemInfo" => system,
            "DW" => width,
        };
        let font = dictionary! {
            "Type" => "Font",
            "Subtype" => "Type0",
            "BaseFont" => "Sample",
            "Encoding" => encoding,
            "DescendantFonts" => vec![glyphs.into()],
            "ToUnicode" => map,
        };
        self.resource("Font", "U", font);
    }

    /// Adds a grey picture of `side` pixels squared.
    pub fn picture(&mut self, name: &str, side: usize, level: impl Fn(f32, f32) -> u8) {
        let share = |index: usize| index as f32 / side as f32;
        let pixels = (0..side * side).map(|at| level(share(at % side), share(at / side))).collect();
        let entries = dictionary! {
            "Subtype" => "Image",
            "Width" => side as i64,
            "Height" => side as i64,
            "ColorSpace" => "DeviceGray",
            "BitsPerComponent" => 8,
        };
        self.resource("XObject", name, Stream::new(entries, pixels));
    }

    pub fn page(self, content: &str) -> Self {
        self.page_with(content, Dictionary::new())
    }

    pub fn page_with(mut self, content: &str, mut entries: Dictionary) -> Self {
        entries.set("Contents", self.stream(Dictionary::new(), content));
        self.pages.push(entries);
        self
    }

    pub fn finish(mut self) -> Document {
        let tree = self.document.new_object_id();
        let add = |mut page: Dictionary| {
            page.extend(&dictionary! { "Type" => "Page", "Parent" => tree });
            self.document.add_object(page).into()
        };
        let kids: Vec<Object> = self.pages.into_iter().map(add).collect();
        let root = dictionary! {
            "Type" => "Pages",
            "Count" => kids.len() as i64,
            "Kids" => kids,
            "MediaBox" => numbers([0, 0, 612, 792]),
            "Resources" => self.resources,
        };
        self.document.set_object(tree, root);
        self.catalog.extend(&dictionary! { "Type" => "Catalog", "Pages" => tree });
        let catalog = self.document.add_object(self.catalog);
        self.document.trailer.set("Root", catalog);
        self.document.trailer.set("ID", vec![Object::string_literal("0123456789abcdef"); 2]);
        self.document.reference_table.cross_reference_type = XrefType::CrossReferenceTable;
        self.document
    }

    pub fn bytes(self) -> Vec<u8> {
        save(self.finish())
    }
}

pub fn save(mut document: Document) -> Vec<u8> {
    let mut bytes = Vec::new();
    document.save_to(&mut bytes).unwrap();
    bytes
}

pub fn numbers<const N: usize>(values: [i64; N]) -> Vec<Object> {
    values.map(Object::from).into()
}

pub fn pdf<S: AsRef<str>>(pages: impl IntoIterator<Item = S>) -> Vec<u8> {
    pages.into_iter().fold(File::new(), |file, content| file.page(content.as_ref())).bytes()
}

/// ASCII text with its baseline `y` below the top of the page.
pub fn styled(font: &str, size: f32, x: f32, y: f32, text: &str) -> String {
    format!(
        "BT /{font} {size} Tf {x} {} Td ({}) Tj ET\n",
        HEIGHT - y,
        text.replace('(', "\\(").replace(')', "\\)")
    )
}

pub fn text(x: f32, y: f32, text: &str) -> String {
    styled("F", 10.0, x, y, text)
}

/// Lines under each other.
pub fn lines(x: f32, y: f32, lines: &[&str]) -> String {
    lines.iter().zip(0u8..).map(|(line, row)| text(x, y + 12.0 * f32::from(row), line)).collect()
}

/// Text in the font `/U`, whose codes are taken to be Unicode, from left to right.
pub fn coded(x: f32, y: f32, text: &str) -> String {
    let codes: String = text.encode_utf16().map(|unit| format!("{unit:04X}")).collect();
    format!("BT /U 10 Tf {x} {} Td <{codes}> Tj ET\n", HEIGHT - y)
}

pub fn rule(from: (f32, f32), to: (f32, f32)) -> String {
    format!("{} {} m {} {} l S\n", from.0, HEIGHT - from.1, to.0, HEIGHT - to.1)
}

/// How paragraphs are set on pages.
#[derive(Clone, Debug)]
pub struct Design {
    /// Letters to a line.
    pub measure: usize,
    pub rows: usize,
    pub columns: usize,
    pub hyphenates: bool,
    /// Whether the columns are painted line by line across the page.
    pub paints_across: bool,
    pub numbers_lines: bool,
    pub header: &'static str,
    /// `#` stands for the page number.
    pub footer: &'static str,
}

impl Default for Design {
    fn default() -> Self {
        Design {
            measure: 72,
            rows: 48,
            columns: 1,
            hyphenates: false,
            paints_across: false,
            numbers_lines: false,
            header: "",
            footer: "",
        }
    }
}

impl Design {
    pub fn pdf(&self, paragraphs: &[String]) -> Vec<u8> {
        pdf(self.pages(paragraphs))
    }

    pub fn pages(&self, paragraphs: &[String]) -> Vec<String> {
        let all: Vec<String> =
            paragraphs.iter().flat_map(|paragraph| self.wrap(paragraph)).collect();
        let page = |(lines, number): (&[String], usize)| {
            let mut order: Vec<usize> =
                (0..lines.len()).filter(|&index| !lines[index].is_empty()).collect();
            if self.paints_across {
                order.sort_by_key(|index| index % self.rows);
            }
            let mut content = text(72.0, 45.0, self.header);
            for index in order {
                let (x, y) = (
                    72.0 + (index / self.rows * (self.measure + 4)) as f32 * LETTER,
                    90.0 + 12.0 * (index % self.rows) as f32,
                );
                content += &text(x, y, &lines[index]);
            }
            for row in (0..self.rows).filter(|_| self.numbers_lines) {
                content += &text(40.0, 90.0 + 12.0 * row as f32, &format!("{:2}", row + 1));
            }
            content + &text(72.0, 755.0, &self.footer.replace('#', &number.to_string()))
        };
        all.chunks(self.rows * self.columns).zip(1..).map(page).collect()
    }

    /// A paragraph's lines, and an empty one after them.
    fn wrap(&self, paragraph: &str) -> Vec<String> {
        let (mut lines, mut line) = (Vec::new(), String::new());
        for mut word in paragraph.split(' ') {
            let room = self.measure.saturating_sub(line.len());
            if word.len() > room {
                let cut = match word.find('-') {
                    Some(at) => Some((at + 1, "")).filter(|_| at < room),
                    None => (self.hyphenates
                        && room > 3
                        && word.len() > room + 2
                        && word.bytes().all(|b| b.is_ascii_lowercase()))
                    .then(|| (room - 1, "-")),
                };
                if let Some((at, hyphen)) = cut {
                    line.extend([&word[..at], hyphen]);
                    word = &word[at..];
                }
                lines.push(std::mem::take(&mut line));
            }
            line.extend([word, " "]);
        }
        lines.extend([line, String::new()]);
        lines
    }
}

/// Numbered clauses of words that are drawn by lot.
pub fn clauses(seed: u64, count: usize) -> Vec<String> {
    const WORDS: &str = "the supplier customer delivers maintenance services within reasonable period after written notification \
        and any third-party subcontractor keeps confidential information under this agreement unless otherwise approved invoices \
        remain payable for non-exclusive licences equipment warehouse inspection of materials in accordance with regulations";
    let (mut lots, words) =
        (fastrand::Rng::with_seed(seed), WORDS.split_whitespace().collect::<Vec<_>>());
    let clause = |number: usize| {
        let sentence: Vec<&str> =
            (0..lots.usize(12..70)).map(|_| words[lots.usize(..words.len())]).collect();
        format!("{number}. Each {}.", sentence.join(" "))
    };
    (1..=count).map(clause).collect()
}
