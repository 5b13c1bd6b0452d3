//! Restores the points of clause numbers, which dust hides and adds: `44` after `4.3` is `4.4`, and
//! so is `.4.4:`. No digit is changed.

use onediff_pages::{Scan, ScannedWord};

/// A gap of more than this many ems is a tab. A space is half as wide.
pub(crate) const LABEL_GAP: f32 = 0.6;
/// What a recogniser makes of a point, or of a speck beside a number.
const SIGNS: &str = ".,:;'‘’·-";

/// A clause's number, such as `4.3` or `4.`.
struct Label {
    levels: Vec<u32>,
    has_final_point: bool,
}

impl Label {
    fn parse(text: &str) -> Option<Label> {
        let bare = text.strip_suffix('.').unwrap_or(text);
        let levels: Option<Vec<u32>> = bare.split('.').map(|level| level.parse().ok()).collect();
        Some(Label { levels: levels?, has_final_point: bare != text })
    }

    /// The numbers that may come next: after 4.3, they are 4.3.1, 4.4, 5 and 5.1.
    fn successors(&self) -> Vec<Vec<u32>> {
        let mut successors = vec![[&self.levels[..], &[1]].concat()];
        for (depth, level) in self.levels.iter().enumerate() {
            let next = [&self.levels[..depth], &[level.saturating_add(1)]].concat();
            successors.extend([[&next[..], &[1]].concat(), next]);
        }
        successors
    }
}

fn written(levels: &[u32], point: &str) -> String {
    levels.iter().map(u32::to_string).collect::<Vec<_>>().join(point)
}

/// Whether a figure opens its line, and a tab parts it from a sentence in the same cell.
fn hangs(scan: &Scan, index: usize) -> bool {
    let word = &scan.words[index];
    let is_level = |other: &&ScannedWord| other.baseline == word.baseline;
    let Some(next) = scan.words.get(index + 1).filter(is_level) else { return false };
    let is_in_cell = scan.rules.iter().any(|&[x, top, _, bottom]| {
        (word.right..next.left).contains(&x) && (top..bottom).contains(&word.baseline)
    });
    word.text.contains(|c: char| c.is_ascii_digit())
        && word.text.chars().all(|c| c.is_ascii_digit() || SIGNS.contains(c))
        && scan.words[..index].last().filter(is_level).is_none()
        && next.left - word.right > LABEL_GAP * next.size
        && !next.text.starts_with(char::is_numeric)
        && !is_in_cell
}

/// Rewrites each hanging figure that has the digits of the next clause's number, but not its form.
pub(crate) fn restore(scans: &mut [Scan]) {
    let mut last: Option<Label> = None;
    // For each depth, whether the last number that counted on had a final point.
    let mut final_points: Vec<Option<bool>> = Vec::new();
    for scan in scans {
        let hanging: Vec<usize> = (0..scan.words.len()).filter(|&at| hangs(scan, at)).collect();
        for index in hanging {
            let text = &mut scan.words[index].text;
            let digits = text.replace(|c: char| !c.is_ascii_digit(), "");
            let successors = last.as_ref().map(Label::successors).unwrap_or_default();
            let own = Label::parse(text);
            if let Some(own) = own.as_ref().filter(|own| successors.contains(&own.levels)) {
                final_points.resize(final_points.len().max(own.levels.len()), None);
                final_points[own.levels.len() - 1] = Some(own.has_final_point);
            } else if let Some(levels) = successors.iter().find(|next| written(next, "") == digits)
                // Only a depth that the document has used is restored.
                && let Some(&Some(has_final_point)) = final_points.get(levels.len() - 1)
            {
                *text = written(levels, ".") + if has_final_point { "." } else { "" };
            }
            last = Label::parse(text).or(last);
        }
    }
}

#[test]
fn a_clause_number_takes_the_form_of_those_before_it_and_keeps_its_digits() {
    let read = ["1.", "1.1", "1.2", "13", ".1.4", "1,5:", "2.", "21", "2.8", "40", "3.1"];
    let restored = ["1.", "1.1", "1.2", "1.3", "1.4", "1.5", "2.", "2.1", "2.8", "40", "3.1"];
    let word = |text: &str, left: f32, line: usize| ScannedWord {
        text: text.to_owned(),
        left,
        right: left + 15.0,
        baseline: 20.0 * line as f32,
        size: 10.0,
        is_struck: false,
    };
    let lines = read.iter().enumerate();
    let words = lines.flat_map(|(line, label)| [word(label, 0.0, line), word("The", 30.0, line)]);
    let mut scans = [Scan {
        page: 0,
        to_page: [1.0, 0.0, 0.0, 1.0, 0.0, 0.0],
        height: 800.0,
        words: words.collect(),
        rules: Vec::new(),
        marks: Vec::new(),
        is_among_typed_text: false,
    }];
    restore(&mut scans);
    let labels: Vec<&str> = scans[0].words.iter().step_by(2).map(|word| &*word.text).collect();
    assert_eq!(labels, restored);
}
