//! Says who made each change, where the new file tracks some.

use std::collections::HashSet;

use onediff_model::Change;

use crate::blackline::blackline;
use crate::digest::Digest;
use crate::quoting::opening;
use crate::sheet::{Block, Mark, Run};
use crate::{Audience, Layout, english};

/// So many characters of a comment are quoted beside its change.
const COMMENT_CHARACTERS: usize = 600;

impl Digest<'_> {
    /// Its authors, or that it was not tracked where other changes were.
    pub fn credit(&self, change: &Change) -> Option<String> {
        if change.author.is_some() {
            return Some(change.authors().collect::<Vec<_>>().join(", "));
        }
        (self.has_authors && change.substantive).then(|| english::NOT_TRACKED.to_owned())
    }

    /// The whole text. Unless it is for the other side, each change has its author.
    pub fn signed_text(&self, layout: Layout, audience: Audience) -> Vec<Block> {
        let mut text = blackline(self.comparison, layout, audience);
        if self.has_authors && audience == Audience::Us {
            sign(
                &mut text,
                self.comparison.changes(),
                &|change| self.credit(change),
                &mut HashSet::new(),
            );
        }
        text
    }

    /// What follows an excerpt: the authors of its changes, and the comments on them.
    pub fn byline(&self, changes: &[&Change]) -> Vec<Run> {
        let mut credits: Vec<String> =
            changes.iter().filter_map(|change| self.credit(change)).collect();
        credits.sort();
        credits.dedup();
        let mut runs = Vec::new();
        for credit in credits {
            let text = format!(" [{credit}]");
            runs.push(if credit == english::NOT_TRACKED {
                Run::bold(&text)
            } else {
                Run::new(&text, Mark::Aside)
            });
        }
        let mut quoted = HashSet::new();
        for comment in changes.iter().flat_map(|change| &change.comments) {
            if quoted.insert((&comment.author, &comment.text)) {
                let words = comment.text.replace('\n', " ¶ ");
                let text = english::comment(&comment.author, &opening(&words, COMMENT_CHARACTERS));
                runs.push(Run::new(&text, Mark::Aside));
            }
        }
        runs
    }
}

/// Puts a `credit` after the last run of each substantive change. `signed` has the ids of those
/// that have theirs.
pub(crate) fn sign(
    blocks: &mut [Block],
    changes: &[Change],
    credit: &impl Fn(&Change) -> Option<String>,
    signed: &mut HashSet<usize>,
) {
    for block in blocks.iter_mut().rev() {
        match block {
            Block::Table(table) => {
                let cells = table.rows.iter_mut().flat_map(|row| &mut row.cells);
                cells.rev().for_each(|cell| sign(&mut cell.blocks, changes, credit, signed));
            }
            Block::Paragraph(paragraph) => {
                for run in std::mem::take(&mut paragraph.runs).into_iter().rev() {
                    let change = run.look.change.map(|id| &changes[id]);
                    let change =
                        change.filter(|change| change.substantive && signed.insert(change.id));
                    paragraph
                        .runs
                        .extend(change.and_then(credit).map(|name| Run::new(&name, Mark::Credit)));
                    paragraph.runs.push(run);
                }
                paragraph.runs.reverse();
            }
        }
    }
}
