//! Lays the edits from a PDF or text file over the host, whose structure and formatting then serve
//! both versions.

use onediff_compare::{Comparison, Move, Owner, Step};
use onediff_model::{
    Category, Document, NodeKind, Pair, Side, Span, Structure, Warning, WarningKind,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::added_cells::make_cells;
use super::added_rows::make_rows;
use super::changed_columns::edits_for;
use super::follow_script::move_stretches;
use super::interface::{Host, Stories};
use super::joined_paragraphs::keep_first_numbers;
use super::lone_notes::lone_references;
use super::merged::{Item, Merged, Stretch, Version};
use super::other_columns::{Recut, take_columns};
use super::tabbed_lines::join_tabbed_cells;
use super::text_layer::{TextEdit, apply_edits};
use crate::source::Kind;
use crate::xml::Tag;

/// A warning quotes this much of a change: enough to search for, and short enough for one line.
const QUOTED_CHARACTERS: usize = 60;

/// The edits to track, by the host's story and in its order.
#[derive(Default)]
pub(crate) struct TextEdits {
    by_story: FxHashMap<usize, Vec<TextEdit>>,
    /// The body's tables that have other columns.
    recuts: Vec<Recut>,
    pub warnings: Vec<Warning>,
    /// The changes of column that these edits track.
    pub tracked: FxHashSet<usize>,
}

impl TextEdits {
    /// `may_recut` allows a table other columns.
    pub fn new(
        comparison: &Comparison,
        host: Host<'_>,
        stories: &[(Stories, &[Step])],
        may_recut: bool,
    ) -> Self {
        let side = host.side;
        let mut this = TextEdits::default();
        for (stories, steps) in stories {
            let mut edits = steps.iter().flat_map(|step| match step {
                Step::Passage(passage) => &passage.edits[..],
                Step::Enter(_) | Step::Leave => &[],
            });
            // A plain host has every story in its body.
            let story = if host.is_plain { Some(0) } else { stories.indexes[side] };
            let Some(story) = story else {
                this.warnings
                    .extend(edits.find_map(|edit| unplaced_warning(comparison, side, edit.owner)));
                continue;
            };
            let list = this.by_story.entry(story).or_default();
            for edit in edits {
                gather(comparison, side, edit, list);
            }
        }
        this.sort(side);
        if !host.is_plain {
            if let Some((_, steps)) = stories.iter().find(|(own, _)| *own == Stories::BODY)
                && may_recut
            {
                let edits = this.by_story.entry(0).or_default();
                this.recuts = take_columns(comparison, (side, host.file.source), steps, edits);
                this.sort(side);
            }
            this.add_changed_columns(comparison, side);
            this.sort(side);
            let own = this.by_story.entry(0).or_default();
            let references = lone_references(comparison, side, stories, own);
            own.extend(references);
            this.sort(side);
        }
        this
    }

    fn sort(&mut self, host: Side) {
        for edits in self.by_story.values_mut() {
            edits.sort_by_key(|edit| (edit.spans[host].start, edit.spans[host].end));
        }
    }

    fn add_changed_columns(&mut self, comparison: &Comparison, host: Side) {
        // The body is the first story.
        let edits = self.by_story.entry(0).or_default();
        let mut added = Vec::new();
        for change in comparison.changes().iter().filter(|own| own.story == NodeKind::Body) {
            if let Some(own) = edits_for(comparison, host, change, edits) {
                added.extend(own);
                self.tracked.insert(change.id);
            }
        }
        edits.append(&mut added);
    }

    /// Merges a story of the host with what the edits make of it.
    pub fn lay_over<'a>(
        &self,
        comparison: &'a Comparison,
        host: Side,
        story: Version<'a>,
    ) -> Merged<'a> {
        let edits = self.by_story.get(&story.story).map_or(&[][..], Vec::as_slice);
        let recuts = if story.story == 0 { &self.recuts[..] } else { &[] };
        let mut merged = apply_edits(host, story, comparison.document(host.other()), edits);
        make_rows(&mut merged, host, recuts);
        remove_emptied(&mut merged, host);
        make_cells(&mut merged, host, recuts);
        join_tabbed_cells(&mut merged, host);
        keep_needed_marks(&mut merged, host);
        keep_first_numbers(&mut merged, host);

        merged
    }
}

/// Adds an edit, unless it comes only from how a page was set or read.
fn gather(
    comparison: &Comparison,
    host: Side,
    edit: &onediff_compare::Edit,
    list: &mut Vec<TextEdit>,
) {
    let texts = Pair::from_fn(|side| &comparison.document(side).text()[edit.spans[side].clone()]);
    let is_guessed =
        Side::BOTH.iter().any(|&side| comparison.document(side).structure() == Structure::Inferred);
    let mut pieces = Vec::new();
    match edit.owner {
        Owner::Ledger(Category::Typography)
            if is_punctuation(texts.old) && is_punctuation(texts.new) => {}
        Owner::Ledger(_) if is_guessed => return,
        Owner::LeftOut => return,
        Owner::Move(index) => {
            let moved = &comparison.script().moves[index];
            let side = if texts.old.is_empty() { Side::New } else { Side::Old };
            if moved.change.is_none() {
                // Text that only stands elsewhere on the page stays where the host has it.
                if side == host {
                    for inner in &moved.passage.edits {
                        gather(comparison, host, inner, list);
                    }
                }
                return;
            }
            pieces = move_stretches(moved, index, side, comparison.document(side));
            if is_guessed {
                bridge_guesses(moved, &mut pieces);
            }
        }
        _ => {}
    }
    // A new paragraph's label, words and mark are added as one, so that the label, or the lack of one,
    // chooses its level, and a cell finds its place.
    let other = host.other();
    if let Some(last) = list.last_mut()
        && matches!(edit.owner, Owner::Change(_) | Owner::Frame(_))
        && last.pieces.is_empty()
        && last.spans[host].is_empty()
        && last.spans[host] == edit.spans[host]
        && last.spans[other].end == edit.spans[other].start
        && opens_paragraph(comparison.document(other), &last.spans[other])
    {
        last.spans[other].end = edit.spans[other].end;
        return;
    }
    list.push(TextEdit { spans: edit.spans.clone(), pieces });
}

/// Whether `span` is the beginning of a paragraph.
fn opens_paragraph(document: &Document, span: &Span) -> bool {
    let block = document.block_at(span.start).map(|block| document.node(block));
    block.is_some_and(|block| block.span.start == span.start && span.end < block.span.end)
}

fn is_punctuation(text: &str) -> bool {
    !text.is_empty() && !text.contains(|c: char| c.is_alphanumeric() || c.is_whitespace())
}

/// A guessed space or hyphen does not break a move in two.
fn bridge_guesses(moved: &Move, pieces: &mut [(usize, Option<Stretch>)]) {
    let mut running = None;
    for ((_, owner), (_, stretch)) in moved.passage.pieces().zip(pieces) {
        running = match owner {
            None | Some(Owner::Ledger(_)) => running.or(*stretch),
            Some(_) => None,
        };
        *stretch = running;
    }
}

/// The warning for a change in a story that the host has no place for.
fn unplaced_warning(comparison: &Comparison, host: Side, owner: Owner) -> Option<Warning> {
    let Owner::Change(id) = owner else { return None };
    let change = Some(&comparison.changes()[id]).filter(|change| change.substantive)?;
    let words: String = change.text(host.other()).chars().take(QUOTED_CHARACTERS).collect();
    let message = format!(
        "the Word redline does not show the {} “{words}”, which has no place in the \
         Word file; see the list of changes",
        change.story.name()
    );
    Some(Warning::of(WarningKind::DocxNotCarried, message))
}

/// A row or field that loses all its words goes as a whole.
fn remove_emptied(merged: &mut Merged<'_>, host: Side) {
    let mut rows = Vec::new();
    let mut fields = Vec::new();
    for at in 0..merged.items.len() {
        let Some(token) = merged.token(&merged.items[at], host) else { continue };
        let is_row = merged.versions[host].tag(token) == Some(Tag::Row);
        let start = match token.kind {
            Kind::Enter if is_row => {
                rows.push(at);
                continue;
            }
            Kind::FieldBegin => {
                fields.push(at);
                continue;
            }
            Kind::Leave if is_row => rows.pop(),
            Kind::FieldEnd => fields.pop(),
            _ => None,
        };
        let Some(start) = start else { continue };
        let inside = &merged.items[start..=at];
        if loses_all_words(merged, inside, host) && can_go_whole(merged, inside, is_row) {
            for item in &mut merged.items[start..=at] {
                *item = item.half(host);
                item.is_sealed |= is_row;
            }
        }
    }
}

/// Whether the items have words, of which all are the host's alone, and gain nothing.
fn loses_all_words(merged: &Merged<'_>, items: &[Item], host: Side) -> bool {
    let text = merged.versions[host].document.text();
    let mut words = items.iter().filter(|item| !text[item.span(host)].trim().is_empty());
    items.iter().all(|item| item.index(host).is_some())
        && words.clone().next().is_some()
        && words.all(|item| item.only() == Some(host))
}

/// No field may be cut by it, and a field takes no paragraph mark or control with it.
fn can_go_whole(merged: &Merged<'_>, items: &[Item], is_row: bool) -> bool {
    let count = |kind: Kind| items.iter().filter(|item| merged.any(item).kind == kind).count();
    count(Kind::FieldBegin) == count(Kind::FieldEnd)
        && (is_row || count(Kind::Mark) + count(Kind::Open) + count(Kind::Close) == 0)
}

/// A mark stays if it ends a section, or if what is left before it has nothing to join.
fn keep_needed_marks(merged: &mut Merged<'_>, host: Side) {
    // What stays in the present container: something since the last mark, and any mark.
    let mut has_content = false;
    let mut has_mark = false;
    for at in 0..merged.items.len() {
        let item = merged.items[at];
        let token = merged.any(&item);
        if token.kind == Kind::Mark && item.only() == Some(host) && !item.is_sealed {
            let mut later = merged.items[at + 1..].iter().map(|later| merged.any(later));
            let next = later.find(|next| next.kind != Kind::Marker);
            let has_next_paragraph = next.is_some_and(|next| next.is_inline);
            let is_last = !has_next_paragraph
                && next.is_none_or(|next| matches!(next.kind, Kind::Leave | Kind::Close));
            let strands_content = has_content && !has_next_paragraph;
            let is_only_mark = is_last && !has_mark;
            if token.ends_section() || strands_content || is_only_mark {
                merged.items[at] = item.shared_from(host);
            }
        }
        let stays = merged.items[at].only() != Some(host);
        let token = merged.any(&item);
        match token.kind {
            Kind::Marker => {}
            _ if !token.is_inline => {
                has_content = false;
                has_mark = false;
            }
            Kind::Mark if stays => {
                has_content = false;
                has_mark = true;
            }
            _ => has_content |= stays && token.kind != Kind::Noise,
        }
    }
}
