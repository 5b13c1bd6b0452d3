//! Follows a token of the old version into the new one.

use onediff_model::Side;

use crate::draft::{Draft, Relocation};
use crate::tokens::Token;

pub(super) struct Partners<'p> {
    /// Those in place, and those of moves, each sorted by their old tokens.
    drafts: [Vec<&'p Draft>; 2],
}

impl<'p> Partners<'p> {
    pub fn new(drafts: &'p [Draft], moves: &'p [Relocation]) -> Self {
        let mut drafts: [Vec<&Draft>; 2] =
            [drafts.iter().collect(), moves.iter().map(|moved| &moved.draft).collect()];
        for drafts in &mut drafts {
            drafts.retain(|draft| !draft.tokens.old.is_empty());
            drafts.sort_by_key(|draft| draft.tokens.old.start);
        }
        Partners { drafts }
    }

    /// Whether a token of the new version is in the old one too. It is slow.
    pub fn has(&self, new: Token) -> bool {
        self.drafts.iter().flatten().any(|draft| draft.partner(Side::New, new).is_some())
    }

    /// None for a token that was deleted or replaced.
    pub fn of(&self, old: Token) -> Option<Token> {
        self.drafts.iter().find_map(|drafts| {
            let draft = drafts.get(drafts.partition_point(|draft| draft.tokens.old.end <= old))?;
            draft.partner(Side::Old, old)
        })
    }
}
