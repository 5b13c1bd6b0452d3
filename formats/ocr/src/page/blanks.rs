//! Finds the lines to write on within a sentence. Once cleaned away, they leave gaps that look like
//! those of a table.

use std::ops::Range;

use onediff_pages::Bitmap;

use super::ink::INK;
use super::phrases::Phrase;

/// The widest white, in ems, within a blank or between it and its words.
const BREAK: f32 = 0.7;
/// The bands, in ems below the baseline, of underscores or dots, and of a line that passes under
/// the letters.
const BLANK: Range<f32> = -0.15..0.28;
const BORDER: Range<f32> = 0.08..0.36;

/// Whether a solid or dotted line leads from one phrase to the next, in a picture that still has
/// its lines.
pub(super) fn lies_between(picture: &Bitmap, before: &Phrase, after: &Phrase) -> bool {
    let line = if before.ems() > after.ems() { before } else { after };
    if after.left - before.right <= BREAK * line.size
        || !is_lined(picture, line, before.right..after.left, BLANK)
    {
        return false;
    }
    ![before, after].iter().all(|phrase| is_lined(picture, line, phrase.left..phrase.right, BORDER))
}

/// Whether a `band` of a line has ink all along `width`, but for short breaks.
fn is_lined(picture: &Bitmap, line: &Phrase, width: Range<f32>, band: Range<f32>) -> bool {
    let [top, bottom] =
        [band.start, band.end].map(|ems| (line.baseline + ems * line.size) as usize);
    let mut white = 0;
    for x in width.start as usize..picture.width.min(width.end as usize) {
        let has_ink = (top..picture.height.min(bottom)).any(|y| picture.row(y)[x] < INK);
        white = if has_ink { 0 } else { white + 1 };
        if white as f32 >= BREAK * line.size {
            return false;
        }
    }
    true
}

#[test]
fn underscores_and_dots_are_blanks_and_a_border_or_the_line_of_another_column_is_not() {
    let phrase = |left: f32| Phrase {
        words: Vec::new(),
        left,
        right: left + 100.0,
        baseline: 50.0,
        size: 40.0,
    };
    let lines = [
        (110..290, 56, 1, true),
        (110..290, 48, 11, true),
        (0..400, 58, 1, false),
        (110..250, 56, 1, false),
    ];
    for (columns, y, step, expected) in lines {
        let mut picture = Bitmap::white(400, 80);
        columns.clone().step_by(step).for_each(|x| picture.row_mut(y)[x] = 0);
        assert_eq!(
            lies_between(&picture, &phrase(0.0), &phrase(300.0)),
            expected,
            "{columns:?} {y}"
        );
    }
}
