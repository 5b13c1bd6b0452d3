//! Sets text anew as a PDF: the blackline with its summary, the summary alone, and margin notes in
//! any script.

mod draw;
mod error;
mod fonts;
mod galley;
mod lines;
mod shape;
mod tags;
mod unshaped;

use draw::Pen;
pub use error::Error;
use fonts::Face;
use galley::{Column, Galley, MARGIN};
use krilla::page::PageSettings;
use lines::Setting;
use onediff_compare::{Chain, Combination, Comparison};
use onediff_model::{Cancelled, Change, HouseStyle, Monitor, Side, Warning, WarningKind};
use shape::Shaper;

use crate::action::is_look;
use crate::authors::sign;
use crate::blackline::blackline;
use crate::digest::Digest;
use crate::english::pages as words;
use crate::sheet::{Block, Mark, Run};
use crate::{Audience, Layout, Paper};

/// How many of the characters that no font has a warning quotes.
const QUOTED_MISSING: usize = 12;

/// A PDF, and the characters that it could not show.
pub type Typeset = Result<(Vec<u8>, Vec<Warning>), Error>;

/// The summary, the whole text with its changes, and the list of changes.
pub fn pdf(
    comparison: &Comparison,
    layout: Layout,
    paper: Paper,
    audience: Audience,
    style: &HouseStyle,
    monitor: &Monitor,
) -> Typeset {
    let book = Book::new(comparison, page_size(paper, layout), audience, style, monitor);
    let (front, text) = (book.digest.front(audience), book.digest.signed_text(layout, audience));
    book.set(front, text)
}

/// A chain's summary and timelines, its net redline, and the list of the net changes.
pub fn chain_pdf(
    chain: &Chain,
    layout: Layout,
    paper: Paper,
    audience: Audience,
    style: &HouseStyle,
    monitor: &Monitor,
) -> Typeset {
    // The steps are named after files, and what came and went between them is our own history.
    if audience == Audience::Them {
        return pdf(chain.net(), layout, paper, audience, style, monitor);
    }
    let [summary, timelines, text] = crate::chain::Page::new(chain).parts(layout);
    Book::new(chain.net(), page_size(paper, layout), audience, style, monitor)
        .set([summary, timelines].concat(), text)
}

/// The reviewers and their conflicts, and then `all`: the original against the text with every
/// edit, each under its reviewers' names.
pub fn combination_pdf(
    combination: &Combination,
    all: &Comparison,
    paper: Paper,
    audience: Audience,
    style: &HouseStyle,
    monitor: &Monitor,
) -> Typeset {
    // It has neither file names of its own nor a list of changes.
    let book = Book::new(all, paper.points(), Audience::Them, style, monitor);
    let mut text = blackline(all, Layout::Inline, Audience::Them);
    sign(&mut text, all.changes(), &|change| book.digest.credit(change), &mut Default::default());
    book.set(crate::combination::front::front(combination, audience), text)
}

fn page_size(paper: Paper, layout: Layout) -> (f32, f32) {
    let (width, height) = paper.points();
    if layout == Layout::SideBySide { (height, width) } else { (width, height) }
}

/// On paper, no frame sets a name off from the text.
fn bracket_credits(blocks: &mut [Block]) {
    for block in blocks {
        match block {
            Block::Table(table) => {
                let cells = table.rows.iter_mut().flat_map(|row| &mut row.cells);
                cells.for_each(|cell| bracket_credits(&mut cell.blocks));
            }
            Block::Paragraph(paragraph) => {
                let credits = paragraph.runs.iter_mut().filter(|run| run.look.mark == Mark::Credit);
                credits.for_each(|run| run.text = format!(" [{}]", run.text));
            }
        }
    }
}

/// The summary and the list of changes, as pages to join a marked PDF. They link to
/// `onediff:change/<id>`.
pub fn summary_pdf(
    comparison: &Comparison,
    paper: Paper,
    audience: Audience,
    style: &HouseStyle,
    monitor: &Monitor,
) -> Typeset {
    let mut book = Book::new(comparison, paper.points(), audience, style, monitor);
    book.add_cover()?;
    book.add(&[book.digest.front(audience), book.change_list(1)].concat(), Face::Sans)?;
    book.finish(true)
}

struct Book<'a> {
    digest: Digest<'a>,
    audience: Audience,
    size: (f32, f32),
    locale: &'static str,
    monitor: &'a Monitor,
    galley: Galley,
    /// Of the part that was added last.
    first_line: usize,
}

impl<'a> Book<'a> {
    fn new(
        comparison: &'a Comparison,
        size: (f32, f32),
        audience: Audience,
        style: &HouseStyle,
        monitor: &'a Monitor,
    ) -> Self {
        let galley = Galley {
            page_height: f64::from(size.1 - 2.0 * MARGIN).floor(),
            style: style.clone(),
            ..Galley::default()
        };
        let locale = locale(comparison.document(Side::New).text());
        Book {
            digest: Digest::styled(comparison, style),
            audience,
            size,
            locale,
            monitor,
            galley,
            first_line: 0,
        }
    }

    /// What stands before the text, the text, and the list of changes.
    fn set(mut self, mut front: Vec<Block>, mut text: Vec<Block>) -> Typeset {
        bracket_credits(&mut front);
        bracket_credits(&mut text);
        self.add_cover()?;
        self.add(&front, Face::Sans)?;
        let start = self.galley.headings.len();
        self.add(&text, Face::Serif)?;
        drop(text);
        let top = self.galley.lines.get(self.first_line).map_or(0.0, |line| line.top);
        self.galley.headings.insert(start, (0, words::TEXT.to_owned(), top));
        self.add(&self.change_list(0), Face::Sans)?;
        self.finish(false)
    }

    fn add_cover(&mut self) -> Result<(), Cancelled> {
        const SIZE: f32 = 12.0;
        const LINES_ABOVE: usize = 10;
        let mut cover = self.digest.cover(self.audience);
        if cover.is_empty() {
            return Ok(());
        }
        cover.insert(
            0,
            Block::text(vec![Run { text: " \n".repeat(LINES_ABOVE), ..Run::default() }]),
        );
        let column =
            Column { x: MARGIN..self.size.0 - MARGIN, face: Face::Sans, size: SIZE, bar: None };
        self.galley.add_part(&cover, &column, self.locale, self.monitor)
    }

    fn add(&mut self, blocks: &[Block], face: Face) -> Result<(), Cancelled> {
        let (size, bar) = if face == Face::Sans { (8.5, None) } else { (9.5, Some(MARGIN - 12.0)) };
        self.first_line = self.galley.lines.len();
        if blocks.is_empty() {
            return Ok(());
        }
        let column = Column { x: MARGIN..self.size.0 - MARGIN, face, size, bar };
        self.galley.add_part(blocks, &column, self.locale, self.monitor)
    }

    /// A cascade, a rename, a moved row and formatting that was done in several places are each listed once.
    fn change_list(&self, depth: u8) -> Vec<Block> {
        let digest = &self.digest;
        let is_single = |change: &&Change| {
            digest.group_of(change).is_none_or(|group| group.changes[0] == change.id)
                && !is_look(change)
                && !crate::quoting::follows_its_row(digest.comparison, change)
        };
        let singles = digest.comparison.changes().iter().filter(is_single);
        let mut changes: Vec<&Change> =
            singles.chain(digest.looks.iter().map(|looks| looks[0])).collect();
        changes.sort_by_key(|change| change.id);
        if changes.is_empty() || self.audience == Audience::Them {
            return Vec::new();
        }
        vec![
            Block::heading(depth, words::LIST_OF_CHANGES),
            digest.change_list(changes.into_iter(), 90, true),
        ]
    }

    fn finish(self, is_joined: bool) -> Typeset {
        let Book { digest, audience, size, galley, locale, monitor, .. } = self;
        let covers = usize::from(digest.style.cover.is_some());
        let (title, pages) = (digest.title(audience, 45), galley.pages() - covers);
        let mut shaper = Shaper::new(locale);
        let footer = |page: usize| {
            let text = words::footer(page, pages, &title, is_joined);
            let setting = Setting { is_centred: true, ..Setting::new(Face::Sans, 7.0, size.0) };
            shaper
                .shape(&[Run::new(&text, Mark::Aside)], setting)
                .lines
                .into_iter()
                .next()
                .unwrap_or_default()
        };
        let mut footers: Vec<_> = (1..=pages).map(footer).collect();
        footers.splice(0..0, (0..covers).map(|_| Vec::new()));
        let missing: String = galley.missing.iter().take(QUOTED_MISSING).collect();
        let message = words::missing_glyphs(galley.missing.len(), &missing);
        let warnings = Vec::from_iter(
            (!missing.is_empty()).then(|| Warning::of(WarningKind::PdfMissingGlyphs, message)),
        );
        Ok((galley.draw(size, &title, &footers, is_joined, monitor)?, warnings))
    }
}

/// Which country's forms Han characters take.
fn locale(text: &str) -> &'static str {
    let marker =
        text.chars().find(|c| matches!(c, '\u{3041}'..='\u{30FA}' | '\u{AC00}'..='\u{D7A3}'));
    marker.map_or("zh-CN", |c| if c < '\u{AC00}' { "ja" } else { "ko" })
}

/// Text for [`notes_pdf`]. Lengths are in points.
#[derive(Clone, Copy, Debug)]
pub struct Note<'a> {
    /// The text; `\n` ends a paragraph.
    pub text: &'a str,
    /// The width at which lines are broken.
    pub width: f32,
    /// The font size.
    pub size: f32,
    /// The height of every line.
    pub leading: f32,
    /// Red, green and blue.
    pub colour: [u8; 3],
    /// Whether the text is struck through.
    pub struck: bool,
}

/// A page for each note of a comparison, exactly as large as its lines. None if a character has no
/// font.
pub fn notes_pdf(notes: &[Note<'_>], language_sample: &str) -> Option<Vec<u8>> {
    let settings = krilla::SerializeSettings { enable_tagging: false, ..Default::default() };
    let mut document = krilla::Document::new_with(settings);
    let (mut shaper, mut pen) = (Shaper::new(locale(language_sample)), Pen::default());
    for note in notes {
        let mut run = Run::new("", if note.struck { Mark::Deleted } else { Mark::Plain });
        run.text = note.text.split('\n').map(crate::printable).collect::<Vec<_>>().join("\n");
        let shaped = shaper.shape(&[run], Setting::new(Face::Sans, note.size, note.width));
        if !shaped.missing.is_empty() {
            return None;
        }
        let mut page = document.start_page_with(PageSettings::from_wh(
            note.width,
            note.leading * shaped.lines.len().max(1) as f32,
        )?);
        let mut surface = page.surface();
        pen.colour = Some(note.colour);
        for (index, words) in shaped.lines.iter().enumerate() {
            pen.write(&mut surface, words, note.leading * (index as f32 + 0.5) + 0.33 * note.size);
        }
    }
    draw::finish(document).ok()
}
