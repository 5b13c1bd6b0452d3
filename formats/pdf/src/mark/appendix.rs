//! Pages after the last one, which hold in full the notes that were too long for their margin.
//!
//! Lengths are in points.

use kurbo::{Affine, Point, Rect, Size};
use lopdf::{Object, ObjectId, dictionary};

use super::annotations::destination;
use super::lettering::{Lettering, Measure};
use super::marks::Note;
use super::pen::{INK, Pen, rectangle};
use crate::output::Output;

const BORDER: f64 = 60.0;
const SIZE: f64 = 10.0;
const LEADING: f64 = 13.0;
const TITLE_SIZE: f64 = 13.0;
/// The pages are like the file's first, but no narrower than A5 and hardly larger than A3.
const SMALLEST: Size = Size::new(420.0, 420.0);
const LARGEST: Size = Size::new(850.0, 1200.0);
/// A note is begun at the foot of a page only if so many of its lines fit.
const FEWEST_LINES: usize = 3;

/// Adds the pages, of the given size, and gives each note's destination.
pub(super) fn add(
    output: &mut Output<'_>,
    lettering: &mut Lettering<'_>,
    notes: &[Note],
    size: Size,
) -> Vec<Vec<Object>> {
    let size = size.clamp(SMALLEST, LARGEST);
    let settings = lettering.set(
        output,
        notes,
        Measure { width: size.width - 2.0 * BORDER, size: SIZE, leading: LEADING },
    );
    let to_user = Affine::new([1.0, 0.0, 0.0, -1.0, 0.0, size.height]);
    let mut pages: Vec<(ObjectId, Pen)> = Vec::new();
    let mut destinations = Vec::with_capacity(notes.len());
    let mut top = f64::MAX;
    for setting in &settings {
        let mut done = 0;
        while done < setting.line_count() {
            let room = ((size.height - BORDER - top) / LEADING) as usize;
            let Some((id, pen)) = pages
                .last_mut()
                .filter(|_| room >= (setting.line_count() - done).min(FEWEST_LINES))
            else {
                let mut pen = Pen::new(to_user);
                let title: &[u8] = if pages.is_empty() {
                    b"Appendix: margin notes in full"
                } else {
                    b"Appendix, continued"
                };
                pen.colour(INK).text(title, true, TITLE_SIZE, Point::new(BORDER, BORDER));
                pages.push((output.reserve(), pen));
                top = BORDER + 1.5 * LEADING;
                continue;
            };
            if done == 0 {
                destinations.push(destination(*id, to_user * Point::new(0.0, top - LEADING)));
            }
            let end = setting.line_count().min(done + room);
            setting.draw(pen, done, end, Point::new(BORDER, top));
            top += (end - done + 1) as f64 * LEADING;
            done = end;
        }
    }
    let resources = output.add(lettering.resources(settings.iter()));
    let ids: Vec<ObjectId> = pages.iter().map(|(id, _)| *id).collect();
    let area = rectangle(Rect::from_origin_size(Point::ZERO, size));
    for (id, pen) in pages {
        let contents = output.add_stream(pen.content);
        let page = dictionary! {
            "Type" => "Page",
            "MediaBox" => area.clone(),
            "CropBox" => area.clone(),
            "Rotate" => 0,
            "Resources" => resources,
            "Contents" => contents,
        };
        output.set(id, page);
    }
    output.append_pages(&ids);
    destinations
}
