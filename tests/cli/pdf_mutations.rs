//! Changes the drawing operations of a page at random. Whenever poppler draws the two pages
//! differently, the comparison must say so.

use fastrand::Rng;
use lopdf::{Dictionary, Object, Stream, dictionary};

use crate::Desk;
use crate::pdf::{File, HEIGHT, LETTER, clauses, numbers, text};

const ROUNDS: u64 = 150;
/// The resolution at which poppler draws.
const DPI: u32 = 100;
/// Pixels whose greys differ by more than this, of 255, look different. Shading is paler, and so is
/// the step from black to the grey of faint print that can still be read.
const CONTRAST: u8 = 170;
/// So many such pixels are about a small letter.
const VISIBLE_PIXELS: usize = 12;
const LINES: usize = 8;
const LEFT: f32 = 72.0;

/// The operators of each line, and the page's annotations, each with its appearance.
#[derive(Clone)]
struct Page {
    lines: Vec<String>,
    annotations: Vec<(Dictionary, Option<String>)>,
}

fn baseline(line: usize) -> f32 {
    100.0 + 24.0 * line as f32
}

impl Page {
    fn new(seed: u64) -> Self {
        let line = |(index, clause): (usize, String)| {
            let words = clause.split_once(' ').unwrap().1;
            text(LEFT, baseline(index), &format!("{words:.60}"))
        };
        let lines = clauses(seed, LINES).into_iter().enumerate().map(line).collect();
        Page { lines, annotations: Vec::new() }
    }

    fn bytes(&self) -> Vec<u8> {
        let mut file = resources();
        let mut annotations: Vec<Object> = Vec::new();
        for (mut annotation, appearance) in self.annotations.clone() {
            if let Some(content) = appearance {
                let area = annotation.get(b"Rect").unwrap().clone();
                let form = dictionary! { "Subtype" => "Form", "BBox" => area };
                annotation.set("AP", dictionary! { "N" => file.stream(form, &content) });
            }
            annotations.push(file.document.add_object(annotation).into());
        }
        file.page_with(&self.lines.concat(), dictionary! { "Annots" => annotations }).bytes()
    }

    fn mutate(&mut self, lots: &mut Rng) {
        let line = lots.usize(..LINES);
        let x = LEFT + LETTER * lots.usize(..40) as f32;
        let y = HEIGHT - baseline(line);
        let width = LETTER * lots.usize(6..20) as f32;
        let (bottom, right, top) = (y - 3.0, x + width, y + 9.0);
        let area = format!("{x} {bottom} {width} 12 re");
        let state = (0..lots.usize(..3)).map(|_| pick(lots, STATES)).collect::<Vec<_>>().join(" ");
        let ink = match lots.usize(..8) {
            0 => format!("{area} f"),
            1 => format!("{} w {x} {} m {right} {} l S", lots.usize(1..14), y + 3.0, y + 3.0),
            2 => format!("{x} {bottom} m {right} {top} {x} {top} {right} {bottom} c S"),
            3 => format!("{x} {bottom} m {right} {} l {x} {} l f", y + 30.0, y + 20.0),
            4 => format!(
                "{width} 0 0 12 {x} {bottom} cm /{} Do",
                pick(lots, &["White", "Black", "Ramp"])
            ),
            5 => format!("{area} W n /Gradient sh"),
            6 => format!("{x} 300 m {right} 340 l {right} 300 l {}", pick(lots, &["S", "f", "b"])),
            _ => format!("BT /F 10 Tf {x} {} Td (not) Tj ET", y - 12.0),
        };
        let own = &mut self.lines[line];
        match lots.usize(..6) {
            0 => *own = format!("q {state} {} {own} Q\n", pick(lots, STATES)),
            1 => *own = format!("q {state} {ink} Q {own}"),
            2 | 3 => *own = format!("{own} q {state} {ink} Q\n"),
            4 => *own = format!("q 0 0 612 792 re {area} W* n {own} Q\n"),
            _ => {
                let kinds = ["Square", "Circle", "Stamp", "FreeText", "StrikeOut", "Ink", "Link"];
                let corners = [x, bottom, right, top].map(Object::from).to_vec();
                let grey = vec![Object::from(lots.i64(0..2))];
                let annotation = dictionary! {
                    "Subtype" => pick(lots, &kinds), "Rect" => corners, "IC" => grey, "F" => 4,
                    "Border" => numbers([0, 0, 0]),
                };
                self.annotations.push((annotation, Some(format!("{state} {ink}"))));
            }
        }
    }
}

const STATES: &[&str] = &[
    "1 g 1 G",
    "0.97 g 0.97 G",
    "0 0 0 0 k 0 0 0 0 K",
    "0.5 0 0 rg 0.5 0 0 RG",
    "/Faint gs",
    "/Half gs",
    "/Lighten gs",
    "/Difference gs",
    "/Masked gs",
    "/Pattern cs /Blank scn",
    "/Spot cs 0 scn",
    "/Spot cs 1 scn",
    "3 Tr",
    "7 Tr",
    "1 Tr 1 G",
];

fn pick<'a>(lots: &mut Rng, all: &[&'a str]) -> &'a str {
    all[lots.usize(..all.len())]
}

fn resources() -> File {
    let mut file = File::new();
    for (name, alpha) in [("Faint", 0.02), ("Half", 0.5)] {
        file.resource("ExtGState", name, dictionary! { "ca" => alpha, "CA" => alpha });
    }
    for mode in ["Lighten", "Difference"] {
        file.resource("ExtGState", mode, dictionary! { "BM" => mode });
    }
    let group = dictionary! { "S" => "Transparency", "CS" => "DeviceGray" };
    let form =
        dictionary! { "Subtype" => "Form", "BBox" => numbers([0, 0, 612, 792]), "Group" => group };
    let mask =
        dictionary! { "S" => "Luminosity", "G" => file.stream(form, "1 g 0 0 200 792 re f") };
    file.resource("ExtGState", "Masked", dictionary! { "SMask" => mask });
    let tiling = dictionary! {
        "PatternType" => 1, "PaintType" => 1, "TilingType" => 1, "XStep" => 8, "YStep" => 8,
        "BBox" => numbers([0, 0, 8, 8]), "Resources" => dictionary! {},
    };
    file.resource("Pattern", "Blank", Stream::new(tiling, "1 g 0 0 8 8 re f".into()));
    let darkening = dictionary! {
        "FunctionType" => 2, "Domain" => numbers([0, 1]),
        "C0" => numbers([1]), "C1" => numbers([0]), "N" => 1,
    };
    let spot: Vec<Object> =
        vec!["Separation".into(), "Ink".into(), "DeviceGray".into(), darkening.clone().into()];
    file.resource("ColorSpace", "Spot", spot);
    let gradient = dictionary! {
        "ShadingType" => 2, "ColorSpace" => "DeviceGray", "Coords" => numbers([0, 0, 612, 0]),
        "Function" => darkening,
    };
    file.resource("Shading", "Gradient", gradient);
    file.picture("White", 8, |_, _| 255);
    file.picture("Black", 8, |_, _| 0);
    file.picture("Ramp", 8, |x, _| (255.0 * x) as u8);
    file
}

fn drawn(desk: &Desk, name: &str) -> Vec<u8> {
    let ran = desk.program("pdftoppm", &format!("-gray -singlefile -r {DPI} {name}.pdf {name}"));
    assert_eq!(ran.code, 0, "{}", ran.err);
    desk.read(&format!("{name}.pgm"))
}

#[test]
#[ignore = "needs pdftoppm, of poppler"]
fn whatever_poppler_draws_differently_is_reported() {
    let desk = Desk::new();
    let rounds = std::env::var("ROUNDS").map_or(ROUNDS, |rounds| rounds.parse().unwrap());
    let (mut visible, mut missed) = (0, Vec::new());
    for seed in 0..rounds {
        let mut lots = Rng::with_seed(seed);
        let old = Page::new(seed);
        let mut new = old.clone();
        new.mutate(&mut lots);
        desk.write("a.pdf", old.bytes());
        desk.write("b.pdf", new.bytes());
        let pixels = drawn(&desk, "a").into_iter().zip(drawn(&desk, "b"));
        if pixels.filter(|(a, b)| a.abs_diff(*b) > CONTRAST).count() < VISIBLE_PIXELS {
            continue;
        }
        visible += 1;
        let ran = desk.run("compare a.pdf b.pdf --out list.json");
        assert_eq!(ran.code, 0, "seed {seed}: {}", ran.err);
        let list: serde_json::Value = serde_json::from_slice(&desk.read("list.json")).unwrap();
        let mut changes = list["changes"].as_array().unwrap().iter();
        if !changes.any(|change| change["substantive"] == true)
            && list["verification"]["complete"] == true
        {
            let line = new.lines.iter().find(|line| !old.lines.contains(line));
            missed.push(format!("seed {seed}: {line:?} {:?}", new.annotations));
        }
    }
    println!("{visible} of {rounds} mutations could be seen");
    assert!(3 * visible > rounds, "only {visible} mutations could be seen");
    assert!(missed.is_empty(), "{} missed:\n{}", missed.len(), missed.join("\n"));
}
