//! Turns a PDF into a scan of it, with the faults of one of four machines.

use std::f32::consts::FRAC_PI_2;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use image::codecs::jpeg::JpegEncoder;
use image::{GrayImage, Luma, imageops};
use lopdf::{Document, Object, Stream, dictionary};

use crate::sha256;

/// The languages that are scanned.
pub(super) const LATIN: [&str; 4] = ["de", "en", "es", "fr"];
const POINTS_PER_INCH: f64 = 72.0;
/// So many of the largest specks of dust, side by side, are an inch long.
const SPECKS_PER_INCH: u32 = 60;
/// A scanner's ink is not quite black: it has this level, of 255.
const INK_LEVEL: f32 = 20.0;
/// Nor is its paper quite white: it keeps this share of the range between the two.
const CONTRAST: f32 = 0.86;
/// The level at which a black-and-white scanner parts paper from ink.
const WHITE_ABOVE: f32 = 150.0;

/// What a scanner does to a page.
#[derive(Debug)]
pub struct Scanner {
    /// Its name as a scope of scores.
    pub name: &'static str,
    dpi: u16,
    /// The most skew, in degrees.
    skew: f32,
    /// The standard deviation of the blur, in pixels.
    blur: f32,
    /// The most that noise adds to or takes from a level.
    noise: f32,
    /// Specks of dust on a page.
    specks: usize,
    /// The JPEG quality of a grey scan; none for black and white.
    quality: Option<u8>,
    /// Whether pages may lie sideways or upside down.
    turns: bool,
}

const SCANNERS: [Scanner; 4] = [
    Scanner {
        name: "office",
        dpi: 300,
        skew: 1.0,
        blur: 0.8,
        noise: 12.0,
        specks: 40,
        quality: Some(60),
        turns: false,
    },
    Scanner {
        name: "copier",
        dpi: 300,
        skew: 2.0,
        blur: 0.9,
        noise: 40.0,
        specks: 300,
        quality: None,
        turns: true,
    },
    Scanner {
        name: "email",
        dpi: 150,
        skew: 1.5,
        blur: 0.5,
        noise: 10.0,
        specks: 20,
        quality: Some(40),
        turns: false,
    },
    Scanner {
        name: "fax",
        dpi: 200,
        skew: 3.0,
        blur: 0.6,
        noise: 30.0,
        specks: 150,
        quality: None,
        turns: false,
    },
];

fn seeded(id: &str) -> Rng {
    let digest = sha256(format!("scan {id}").as_bytes());
    Rng::with_seed(u64::from_str_radix(&digest[..16], 16).unwrap_or_default())
}

impl Scanner {
    /// The scanner of a pair, chosen by a hash of its id.
    pub fn of(id: &str) -> &'static Scanner {
        &SCANNERS[seeded(id).u32(..SCANNERS.len() as u32) as usize]
    }

    /// A PDF of pictures of the pages. Poppler draws them, so that the engine is not measured on
    /// its own drawing.
    pub(super) fn scan(&self, id: &str, pdf: &[u8]) -> Result<Vec<u8>> {
        let scratch = tempfile::tempdir()?;
        let mut random = seeded(id);
        std::fs::write(scratch.path().join("in.pdf"), pdf)?;
        let mut poppler = Command::new("pdftoppm");
        poppler.current_dir(scratch.path()).args([
            "-gray",
            "-r",
            &self.dpi.to_string(),
            "in.pdf",
            "page",
        ]);
        let status =
            poppler.status().context("pdftoppm cannot be started; install poppler-utils")?;
        ensure!(status.success(), "pdftoppm failed on {id}");
        let mut paths: Vec<_> = std::fs::read_dir(scratch.path())?
            .map(|entry| Ok(entry?.path()))
            .collect::<Result<_>>()?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "pgm"));
        paths.sort();

        let mut document = Document::with_version("1.7");
        let mut kids = Vec::<Object>::new();
        let tree = document.new_object_id();
        for path in paths {
            let picture = self.degrade(&image::open(path)?.into_luma8(), &mut random);
            let [width, height] = [picture.width(), picture.height()]
                .map(|pixels| f64::from(pixels) * POINTS_PER_INCH / f64::from(self.dpi));
            let image = document.add_object(self.encode(picture)?);
            let content = document.add_object(Stream::new(
                dictionary! {},
                format!("{width} 0 0 {height} 0 0 cm /Scan Do").into(),
            ));
            let page = dictionary! {
                "Type" => "Page",
                "Parent" => tree,
                "MediaBox" => [0.0, 0.0, width, height].map(Object::Real).to_vec(),
                "Resources" => dictionary! { "XObject" => dictionary! { "Scan" => image } },
                "Contents" => content,
            };
            kids.push(document.add_object(page).into());
        }
        document.set_object(
            tree,
            dictionary! { "Type" => "Pages", "Count" => kids.len() as i64, "Kids" => kids },
        );
        let catalog = document.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
        document.trailer.set("Root", catalog);
        let mut bytes = Vec::new();
        document.save_to(&mut bytes)?;
        Ok(bytes)
    }

    fn degrade(&self, page: &GrayImage, random: &mut Rng) -> GrayImage {
        let quarters = if self.turns { random.u8(..4) } else { 0 };
        let skew = (self.skew * (2.0 * random.f32() - 1.0)).to_radians();
        let (sin, cos) = (f32::from(quarters) * FRAC_PI_2 + skew).sin_cos();
        let (width, height) =
            if quarters % 2 == 0 { page.dimensions() } else { (page.height(), page.width()) };
        let mut picture = GrayImage::from_fn(width, height, |x, y| {
            let (x, y) = (x as f32 - width as f32 / 2.0, y as f32 - height as f32 / 2.0);
            let (x, y) = (
                x * cos - y * sin + page.width() as f32 / 2.0,
                x * sin + y * cos + page.height() as f32 / 2.0,
            );
            imageops::interpolate_bilinear(page, x, y).unwrap_or(Luma([255]))
        });
        for _ in 0..self.specks {
            let side = random.u32(1..=u32::from(self.dpi) / SPECKS_PER_INCH);
            let speck = GrayImage::new(side, side);
            imageops::replace(
                &mut picture,
                &speck,
                random.u32(..width).into(),
                random.u32(..height).into(),
            );
        }
        let mut picture = imageops::blur(&picture, self.blur);
        for Luma([level]) in picture.pixels_mut() {
            let grey = INK_LEVEL
                + CONTRAST * f32::from(*level)
                + self.noise * (random.f32() - random.f32());
            *level = if self.quality.is_some() {
                grey as u8
            } else {
                255 * u8::from(grey > WHITE_ABOVE)
            };
        }
        picture
    }

    fn encode(&self, picture: GrayImage) -> Result<Stream> {
        let mut entries = dictionary! {
            "Subtype" => "Image",
            "Width" => picture.width(),
            "Height" => picture.height(),
            "ColorSpace" => "DeviceGray",
            "BitsPerComponent" => 8,
        };
        let Some(quality) = self.quality else {
            let mut stream = Stream::new(entries, picture.into_raw());
            stream.compress()?;
            return Ok(stream);
        };
        let mut jpeg = Vec::new();
        JpegEncoder::new_with_quality(&mut jpeg, quality).encode_image(&picture)?;
        entries.set("Filter", "DCTDecode");
        Ok(Stream::new(entries, jpeg))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_faults_depend_on_the_pair_alone() {
        let page =
            GrayImage::from_fn(90, 120, |x, y| Luma([255 * u8::from((x / 9 + y / 9) % 3 > 0)]));
        for scanner in &SCANNERS {
            let [first, again, other] = ["en-001-m", "en-001-m", "en-002-m"]
                .map(|id| scanner.degrade(&page, &mut seeded(id)));
            assert!(first == again && first != other && first != page, "{}", scanner.name);
        }
    }
}
