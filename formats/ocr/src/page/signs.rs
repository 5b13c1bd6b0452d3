//! Reads the signs that a recogniser does not know: `≤`, `≥` and `±`, which it takes for the same
//! signs without their bar.

use onediff_pages::Bitmap;

use super::ink::{self, Blot, INK, Run};
use crate::Word;

/// What is read, and what it is with a bar under it.
const BARRED: [(char, char); 3] = [('<', '≤'), ('>', '≥'), ('+', '±')];
/// A bar is at least this share of its sign's width, and at most this share of that as high.
const BAR_WIDTH: f32 = 0.75;
const BAR_HEIGHT: f32 = 0.3;

pub(super) fn restore_bar(word: &mut Word, picture: &Bitmap) {
    let Some(&(plain, barred)) = BARRED.iter().find(|(plain, _)| word.text.starts_with(*plain))
    else {
        return;
    };
    // The box may leave the bar out.
    let reach = (word.bottom() - word.top()) / 2;
    let columns = word.left().saturating_sub(2)..picture.width.min(word.right() + 2);
    let mut runs = Vec::new();
    for y in word.top()..picture.height.min(word.bottom() + reach) {
        let inked: Vec<usize> = columns.clone().filter(|&x| picture.row(y)[x] < INK).collect();
        runs.extend(
            inked
                .chunk_by(|a, b| a + 1 == *b)
                .map(|run| Run { y, columns: run[0]..run[0] + run.len() }),
        );
    }
    let blots = ink::blots(runs);
    let Some(sign) = blots.iter().filter(|blot| !is_flat(blot)).min_by_key(|blot| blot.left) else {
        return;
    };
    let has_bar_apart = blots.iter().any(|bar| {
        is_flat(bar)
            && bar.top >= sign.middle()
            && bar.left.abs_diff(sign.left) < sign.width() / 3
            && spans(bar.width(), sign)
    });
    let has_bar_joined =
        sign.runs.iter().any(|run| run.y + 3 >= sign.bottom && spans(run.columns.len(), sign));
    if has_bar_apart || has_bar_joined {
        let rest = word.text.trim_start_matches(plain).trim_start_matches(['=', '_']);
        word.text = format!("{barred}{rest}");
    }
}

fn is_flat(blot: &Blot) -> bool {
    blot.height() as f32 <= BAR_HEIGHT * blot.width() as f32
}

fn spans(width: usize, sign: &Blot) -> bool {
    (BAR_WIDTH..1.0 / BAR_WIDTH).contains(&(width as f32 / sign.width() as f32))
}

#[test]
fn a_bar_under_a_sign_makes_another_sign_of_it() {
    for (has_bar, expected) in [(true, "≤"), (false, "<")] {
        let mut picture = Bitmap::white(60, 60);
        for x in 0..24 {
            for y in [20 - x / 2, 21 - x / 2, 22 - x / 2, 20 + x / 2, 21 + x / 2, 22 + x / 2] {
                picture.row_mut(y)[10 + x] = 0;
            }
        }
        if has_bar {
            (38..41).for_each(|y| picture.row_mut(y)[10..34].fill(0));
        }
        let mut word =
            Word { text: "<".to_owned(), bounds: [10, 9, 34, 34], confidence: 90.0, line: 0 };
        restore_bar(&mut word, &picture);
        assert_eq!(word.text, expected);
    }
}
