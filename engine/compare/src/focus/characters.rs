//! Narrows the marks of replaced words to the characters that differ.

use onediff_model::{ChangeKind, MARK, OBJECT, Pair, Side, Span};
use onediff_text::{Algorithm, diff_items};
use unicode_segmentation::UnicodeSegmentation;

use crate::comparison::Comparison;
use crate::script::{Edit, Owner, Step};

/// A longer replacement is a rewording, whose letters are alike by chance.
const LONGEST: usize = 80;
/// So are fewer than so many characters between two edits.
const SHORTEST_KEPT: usize = 3;

impl Comparison {
    /// The same changes, with a script that marks by character. It is only for drawing: its edits
    /// are no longer what the changes quote.
    #[doc(hidden)]
    pub fn by_character(&self) -> Comparison {
        self.viewed(|comparison| {
            let mut script = std::mem::take(&mut comparison.script);
            let passages = script.steps.iter_mut().filter_map(|step| match step {
                Step::Passage(passage) => Some(passage),
                _ => None,
            });
            for passage in passages.chain(script.moves.iter_mut().map(|moved| &mut moved.passage)) {
                passage.edits =
                    passage.edits.iter().flat_map(|edit| comparison.narrow(edit)).collect();
            }
            comparison.script = script;
        })
    }

    fn narrow(&self, edit: &Edit) -> Vec<Edit> {
        let texts = Pair::from_fn(|side| &self.document(side).text()[edit.spans[side].clone()]);
        let is_replacement =
            matches!(edit.owner, Owner::Change(id) if self.changes[id].kind == ChangeKind::Replace);
        let is_plain =
            Side::all(|side| texts[side].len() <= LONGEST && !texts[side].contains([MARK, OBJECT]));
        if !is_replacement || !is_plain || texts.old == texts.new {
            return vec![edit.clone()];
        }
        let characters = texts.map(|text| text.graphemes(true).collect::<Vec<_>>());
        let mut hunks: Vec<Pair<Span>> = Vec::new();
        for hunk in diff_items(&characters.old, &characters.new, Algorithm::Myers).hunks {
            match hunks.last_mut().filter(|last| hunk.old.start - last.old.end < SHORTEST_KEPT) {
                Some(last) => {
                    *last = Pair::new(last.old.start..hunk.old.end, last.new.start..hunk.new.end)
                }
                None => hunks.push(Pair::new(hunk.old, hunk.new)),
            }
        }
        let offset = |side: Side, count: usize| {
            edit.spans[side].start
                + characters[side][..count].iter().map(|own| own.len()).sum::<usize>()
        };
        let spans = |hunk: Pair<Span>| {
            Pair::from_fn(|side| offset(side, hunk[side].start)..offset(side, hunk[side].end))
        };
        hunks.into_iter().map(|hunk| Edit { spans: spans(hunk), owner: edit.owner }).collect()
    }
}
