//! The edits and conflicts of a combination.

use onediff_model::{Side, Span};

/// One change of the original, with everyone who made it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CombinedEdit {
    /// Its position in the list of edits.
    pub id: usize,
    /// Each reviewer who made it, in order, with the id that it has among that reviewer's changes.
    pub made_by: Vec<(usize, usize)>,
    /// The text of the original that it concerns. An insertion has the empty span at its place.
    pub span: Span,
    /// Whether it adds, removes or moves whole paragraphs.
    pub is_whole: bool,
    /// Whether it is a label or reference that only follows from other edits. Such an edit is in no
    /// conflict.
    pub follows: bool,
    /// The id of the conflict that it is in.
    pub conflict: Option<usize>,
}

impl CombinedEdit {
    /// The reviewers who made it, in order.
    pub fn reviewers(&self) -> impl Iterator<Item = usize> + Clone + '_ {
        self.made_by.iter().map(|&(reviewer, _)| reviewer)
    }
}

/// Edits of different reviewers that overlap. All are kept.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    /// Its position in the list of conflicts.
    pub id: usize,
    /// The text of the original that the edits cover.
    pub span: Span,
    /// That text, as a person would quote it.
    pub original: String,
    /// What the reviewers made of it.
    pub variants: Vec<Variant>,
}

/// One outcome of a [`Conflict`].
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Variant {
    /// Who wants it.
    pub reviewers: Vec<usize>,
    /// The ids of their edits.
    pub edits: Vec<usize>,
    /// The conflict's text with those edits made.
    pub text: String,
    /// The same in pieces, each with the one side that has it, if it was removed or added.
    #[serde(skip)]
    pub pieces: Vec<(Option<Side>, String)>,
    /// What the text does not show, such as a move or a change of format.
    pub notes: Vec<String>,
}

/// Gives the text with long unchanged stretches left out, and the notes.
impl std::fmt::Display for Variant {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let kept = self.pieces.iter().filter(|(side, _)| *side != Some(Side::Old));
        let shown: String = kept
            .map(|(side, piece)| if side.is_none() { abridged(piece) } else { piece.clone() })
            .collect();
        let lines: Vec<&str> =
            shown.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        match (lines.join(" ¶ ").as_str(), self.notes.join("; ").as_str()) {
            ("", "") => write!(f, "deleted"),
            ("", notes) => write!(f, "{notes}"),
            (text, "") => write!(f, "“{text}”"),
            (text, notes) => write!(f, "“{text}” ({notes})"),
        }
    }
}

/// Unchanged text without its middle, if that is long.
fn abridged(text: &str) -> String {
    /// The words that start within so many bytes of either end stay.
    const CONTEXT: usize = 40;
    /// So many words between them are not worth an ellipsis.
    const FEW_WORDS: usize = 4;
    let words: Vec<&str> = text.split_inclusive(' ').collect();
    let near_end = |words: &mut dyn Iterator<Item = &&str>| {
        let starts =
            words.scan(0, |length, word| Some(std::mem::replace(length, *length + word.len())));
        starts.take_while(|&start| start < CONTEXT).count()
    };
    let head = near_end(&mut words.iter());
    let tail = words.len() - near_end(&mut words.iter().rev());
    match head + FEW_WORDS < tail {
        true => format!("{}… {}", words[..head].concat(), words[tail..].concat()),
        false => text.to_owned(),
    }
}
