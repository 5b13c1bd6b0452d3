//! Works out from shapes and colours which text of a page no reader can see, and sets it apart.

use kurbo::{Affine, Point, Rect};
use onediff_model::single_spaced;
use onediff_pages::{ASCENT, DESCENT, Glyph, HiddenText, Link};

use super::canvas::{Canvas, Ink};
use super::cut_figures;
use super::paint::{Area, Colour, Core, Opacity, WHITE, is_alike, is_dark, is_pale};

/// All the flags that tell whether and how a glyph is hidden.
pub(super) const HIDING_FLAGS: u32 = Glyph::HIDDEN | Glyph::COVERED | Glyph::BLACKED_OUT;
/// The most pairs of text and box that are tested for covering each other on one page.
const COVER_BUDGET: usize = 20_000_000;
/// A scanner that puts its text under the picture makes that the page, but for narrow margins.
const WHOLE_PAGE_SHARE: f64 = 0.85;
/// A scan with fewer glyphs than this under it is recognised as one that has no layer.
const SHORTEST_LAYER: usize = 200;
/// Hidden words that are further apart than this many ems, up or down, are two passages.
const PASSAGE_GAP: f32 = 2.0;
/// Where a letter is sampled, in ems above the baseline: its foot, middle and top if it is small.
const STEM_HEIGHTS: [f32; 3] = [0.05, 0.3, 0.55];
/// The shares of its width at which its middle is sampled too, clear of its side bearings.
const FLANKS: [f32; 2] = [0.15, 0.85];

/// What a reader sees in the place of a hidden glyph.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Blank {
    Paper,
    Coloured,
    Black,
}

impl Blank {
    pub fn of(colour: Colour, is_black: bool) -> Blank {
        if is_black {
            Blank::Black
        } else if is_pale(colour) {
            Blank::Paper
        } else {
            Blank::Coloured
        }
    }

    pub fn flags(self) -> u32 {
        match self {
            Blank::Paper => Glyph::HIDDEN,
            Blank::Coloured => Glyph::HIDDEN | Glyph::COVERED,
            Blank::Black => HIDING_FLAGS,
        }
    }
}

impl Canvas {
    /// Takes the text under the next picture for its text layer, if that picture fills the page.
    pub fn scanned(&mut self, area: Rect) {
        if area.area() < WHOLE_PAGE_SHARE * self.bounds().area() {
            return;
        }
        let picture = self.page.pictures.len();
        for showing in self.showings.iter_mut().rev().take_while(|own| own.scan.is_none()) {
            let sheet = &self.page.sheets[showing.sheet];
            let is_under = sheet.glyphs[showing.glyphs.clone()].first().is_none_or(|first| {
                area.overlaps(sheet.to_page.transform_rect_bbox(glyph_box(first)))
            });
            showing.scan = is_under.then_some(picture);
        }
    }

    /// The bounds of each text that may be part of a text layer.
    pub fn possible_layer(&self) -> Vec<Rect> {
        let unseen = self.showings.iter().filter(|own| own.ink == Ink::None || own.scan.is_some());
        let bounds = unseen.filter_map(|showing| {
            let sheet = &self.page.sheets[showing.sheet];
            let glyphs = sheet.glyphs[showing.glyphs.clone()].iter();
            let letters = glyphs.filter(|glyph| glyph.character != ' ').map(glyph_box);
            Some(sheet.to_page.transform_rect_bbox(letters.reduce(|a, b| a.union(b))?))
        });
        bounds.collect()
    }

    /// A text layer is long, and most of its page's text. A line under a photograph is only covered.
    fn drop_slight_layer(&mut self, may_have_layer: bool) {
        let under = self.showings.iter().filter(|showing| showing.scan.is_some());
        let length: usize = under.map(|showing| showing.glyphs.len()).sum();
        if !may_have_layer || length < SHORTEST_LAYER || 2 * length <= self.glyph_count() {
            self.showings.iter_mut().for_each(|showing| showing.scan = None);
        }
    }

    /// Flags the text that is unpainted, the colour of its ground, or under something opaque. This
    /// verdict stands where the pixels give none.
    ///
    /// If the page `may_have_layer`, unpainted text over a picture stands for it, as a scan's
    /// recognised words do, and so does text under a scan. Says of each picture whether it has such.
    pub fn flag_hidden(&mut self, may_have_layer: bool) -> Vec<bool> {
        self.drop_slight_layer(may_have_layer);
        let affordable = self.showings.len() * self.areas.len() <= COVER_BUDGET;
        let mut scans = vec![false; self.page.pictures.len()];
        for showing in &self.showings {
            let sheet = &mut self.page.sheets[showing.sheet];
            let (to_page, glyphs) = (sheet.to_page, &mut sheet.glyphs[showing.glyphs.clone()]);
            let (Some(first), Some(last)) = (glyphs.first(), glyphs.last()) else { continue };
            let bounds = to_page.transform_rect_bbox(glyph_box(first).union(glyph_box(last)));
            let (below, above) = self.areas.split_at(showing.areas_below);
            let scan = match showing.ink {
                _ if showing.scan.is_some() => showing.scan,
                Ink::None if may_have_layer => {
                    self.page.pictures.iter().rposition(|scan| scan.area.overlaps(bounds))
                }
                Ink::Clip
                    if !affordable || above.iter().any(|area| area.bounds.overlaps(bounds)) =>
                {
                    continue;
                }
                Ink::None | Ink::Colour(_) | Ink::Clip | Ink::Supplied => None,
            };
            match (showing.ink, scan) {
                (_, Some(scan)) => scans[scan] = true,
                (Ink::None | Ink::Clip, None) => {
                    glyphs.iter_mut().for_each(|glyph| glyph.flags |= Glyph::HIDDEN)
                }
                (Ink::Colour(colour), _) if affordable => {
                    hide_blending(glyphs, to_page, bounds, colour, below)
                }
                (Ink::Colour(_) | Ink::Supplied, _) => {}
            }
            if affordable {
                // A text layer may lie under the picture that it stands for.
                let is_its_scan =
                    |area: &Area| scan.is_some() && matches!(area.opacity, Opacity::Picture);
                let covers =
                    above.iter().filter(|area| area.is_opaque() && area.bounds.overlaps(bounds));
                hide_covered(
                    glyphs,
                    to_page,
                    &covers.filter(|area| !is_its_scan(area)).collect::<Vec<_>>(),
                );
            }
        }
        scans
    }

    /// Gives each space the verdict on the glyph before it, so that hidden words stay one passage.
    pub fn hide_spaces_with_their_words(&mut self) {
        for sheet in &mut self.page.sheets {
            let mut verdict = 0;
            for glyph in &mut sheet.glyphs {
                if glyph.character == ' ' {
                    glyph.flags = glyph.flags & !HIDING_FLAGS | verdict;
                }
                verdict = glyph.flags & HIDING_FLAGS;
            }
        }
    }

    /// Reads the letters that show as squares as `█`. The text layer of a scan is often set in such
    /// a font, but no reader sees it, and it keeps its letters.
    pub fn read_squares_as_blocks(&mut self) {
        for showing in &self.showings {
            if showing.squares.is_empty() || showing.ink == Ink::None || showing.scan.is_some() {
                continue;
            }
            for glyph in &mut self.page.sheets[showing.sheet].glyphs[showing.glyphs.clone()] {
                if showing.squares.contains(&glyph.character) && !glyph.has(Glyph::HIDDEN) {
                    glyph.character = '█';
                }
            }
        }
    }

    /// Moves the flagged text to the page's hidden text.
    pub fn remove_hidden(&mut self) {
        for sheet in &mut self.page.sheets {
            cut_figures::add_blocks(&mut sheet.glyphs);
            let hidden: Vec<Glyph> =
                sheet.glyphs.extract_if(.., |glyph| glyph.has(Glyph::HIDDEN)).collect();
            let is_one_passage = |last: &Glyph, next: &Glyph| {
                last.has(Glyph::BLACKED_OUT) == next.has(Glyph::BLACKED_OUT)
                    && (next.baseline - last.baseline).abs() <= PASSAGE_GAP * next.size
            };
            self.page.hidden.extend(hidden.chunk_by(is_one_passage).filter_map(passage));

            // The address of a link spells out its words, so it is hidden with any of them.
            let covered = hidden.iter().filter(|own| own.has(Glyph::BLACKED_OUT | Glyph::COVERED));
            let middles = Vec::from_iter(covered.map(|own| core(own, sheet.to_page).stem[1]));
            let is_covered = |link: &mut Link| middles.iter().any(|&own| link.area.contains(own));
            let links = self.page.links.extract_if(.., is_covered);
            self.page
                .hidden
                .extend(links.map(|link| HiddenText { text: link.address, is_blacked_out: false }));
        }
    }
}

/// Hides the glyphs that lie under one of `covers`, or under several boxes that touch.
fn hide_covered(glyphs: &mut [Glyph], to_page: Affine, covers: &[&Area]) {
    let is_boxed = |point: Point| covers.iter().any(|area| area.is_box() && area.touches(point));
    for cover in covers {
        let is_covered = |glyph: &&mut Glyph| {
            let core = core(glyph, to_page);
            cover.hides(&core) || cover.touches(core.stem[1]) && core.stem.into_iter().all(is_boxed)
        };
        let mut covered = glyphs.iter_mut().filter(is_covered).peekable();
        let flags = Blank::of(cover.colour, covered.peek().is_some() && cover.is_black()).flags();
        covered.for_each(|glyph| glyph.flags |= flags);
    }
}

/// Hides the glyphs that have the colour of what was last painted behind them, or of the paper.
fn hide_blending(
    glyphs: &mut [Glyph],
    to_page: Affine,
    bounds: Rect,
    colour: Colour,
    below: &[Area],
) {
    let is_white = is_alike(colour, Some(WHITE));
    let is_camouflage = |area: &Area| area.is_opaque() && is_alike(area.colour, colour);
    if !is_white && !below.iter().any(|area| area.bounds.overlaps(bounds) && is_camouflage(area)) {
        return;
    }
    let near: Vec<&Area> = below.iter().filter(|area| area.bounds.overlaps(bounds)).collect();
    for glyph in glyphs {
        let core = core(glyph, to_page);
        let blends_in = match near.iter().rfind(|area| area.touches(core.stem[1])) {
            Some(ground) => is_camouflage(ground) && ground.hides(&core),
            None => is_white && near.iter().all(|area| is_camouflage(area)),
        };
        if blends_in {
            glyph.flags |= Blank::of(colour, is_dark(colour)).flags();
        }
    }
}

/// The words that some hidden glyphs spell; none if they are only signs.
fn passage(glyphs: &[Glyph]) -> Option<HiddenText> {
    /// A gap of this many ems parts two words.
    const WORD_GAP: f32 = 0.15;
    let mut text = String::new();
    let mut last: Option<&Glyph> = None;
    for glyph in glyphs {
        let gap =
            |last: &Glyph| (glyph.left - last.right).abs() + (glyph.baseline - last.baseline).abs();
        if last.is_some_and(|last| gap(last) >= WORD_GAP * glyph.size) {
            text.push(' ');
        }
        text.push(glyph.character);
        last = Some(glyph);
    }
    let text = single_spaced(&text);
    let is_blacked_out = glyphs[0].has(Glyph::BLACKED_OUT);
    text.contains(char::is_alphanumeric).then_some(HiddenText { text, is_blacked_out })
}

fn glyph_box(glyph: &Glyph) -> Rect {
    let (top, bottom) =
        (glyph.baseline - ASCENT * glyph.size, glyph.baseline + DESCENT * glyph.size);
    Rect::new(glyph.left.into(), top.into(), glyph.right.into(), bottom.into())
}

fn core(glyph: &Glyph, to_page: Affine) -> Core {
    let at = |across: f32, ems: f32| {
        let x = glyph.left + across * (glyph.right - glyph.left);
        to_page * Point::new(x.into(), (glyph.baseline - ems * glyph.size).into())
    };
    Core {
        stem: STEM_HEIGHTS.map(|ems| at(0.5, ems)),
        flanks: FLANKS.map(|across| at(across, STEM_HEIGHTS[1])),
    }
}
