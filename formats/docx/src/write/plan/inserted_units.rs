//! Orders what several reviewers inserted at one place, and keeps once what they inserted alike.

use onediff_model::Side;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::Xxh3;

use super::merged::{Item, Merged};
use crate::source::{Kind, Token, TokenIndex};

/// A byte that UTF-8 never has, which sets a token apart from the text around it.
const TOKEN_SIGN: u8 = 0xFF;

/// An inserted paragraph, table, row or run of words, which is shared as a whole or not at all.
struct Unit {
    items: Vec<Item>,
    /// None where it cannot be shared.
    digest: Option<u128>,
}

/// The place in a woven story at which reviewers inserted something.
struct Place<'m, 'a> {
    merged: &'m Merged<'a>,
    starts_paragraph: bool,
}

/// Moves what each reviewer `inserted` to the end of `merged`. At the start of a paragraph whole
/// blocks come before words, and further on words come before new paragraphs, so that no words land
/// in another reviewer's paragraph.
pub(super) fn add_insertions(
    merged: &mut Merged<'_>,
    inserted: &mut [Vec<Item>],
    starts_paragraph: bool,
) {
    if inserted.iter().all(Vec::is_empty) {
        return;
    }
    let place = Place { merged, starts_paragraph };
    let mut earlier = Vec::new();
    let mut later = Vec::new();
    for items in inserted {
        let mut units = place.cut_into_units(std::mem::take(items));
        let cut = if starts_paragraph {
            units.iter().rposition(|unit| place.has_block_edge(unit)).map_or(0, |last| last + 1)
        } else {
            units.iter().position(|unit| place.has_block_edge(unit)).unwrap_or(units.len())
        };
        let rest = units.split_off(cut);
        place.add_units(&mut earlier, units);
        place.add_units(&mut later, rest);
    }
    merged.items.extend(earlier.into_iter().chain(later).flat_map(|unit| unit.items));
}

impl Place<'_, '_> {
    fn has_block_edge(&self, unit: &Unit) -> bool {
        unit.items.iter().any(|item| is_block_edge(self.merged.any(item)))
    }

    /// Cuts after each block at the start of a paragraph, and otherwise before each mark; never
    /// within a table, field or control.
    fn cut_into_units(&self, items: Vec<Item>) -> Vec<Unit> {
        let present: FxHashSet<TokenIndex> = items.iter().map(|item| item.tokens.new).collect();
        let mut units = Vec::new();
        let mut current = Vec::new();
        let mut depth = 0usize;
        for item in items {
            let token = self.merged.any(&item);
            if depth == 0
                && !self.starts_paragraph
                && token.kind == Kind::Mark
                && !current.is_empty()
            {
                units.push(self.unit(std::mem::take(&mut current), &present));
            }
            match token.kind {
                Kind::Open | Kind::Close if !present.contains(&token.partner()) => {}
                Kind::Enter | Kind::FieldBegin | Kind::Open => depth += 1,
                Kind::Leave | Kind::FieldEnd | Kind::Close => depth = depth.saturating_sub(1),
                _ => {}
            }
            current.push(item);
            if depth == 0 && self.starts_paragraph && is_block_edge(token) {
                units.push(self.unit(std::mem::take(&mut current), &present));
            }
        }
        if !current.is_empty() {
            units.push(self.unit(current, &present));
        }
        units
    }

    /// `present` has all the tokens that the reviewer inserted here.
    fn unit(&self, items: Vec<Item>, present: &FxHashSet<TokenIndex>) -> Unit {
        let mut digest = Xxh3::new();
        let mut link = "";
        let mut is_whole = true;
        let mut is_empty = true;
        for item in items.iter().filter(|item| !self.merged.any(item).is_annotation()) {
            let version = self.merged.version(item, Side::New);
            let document = version.document;
            let token = self.merged.any(item);
            if link != version.address(token) {
                link = version.address(token);
                digest.update(link.as_bytes());
            }
            if token.kind != Kind::Mark {
                digest.update(document.text()[item.span(Side::New)].as_bytes());
            }
            if !token.is_plain() {
                digest.update(&[TOKEN_SIGN, token.kind as u8]);
                digest.update(&token.key.to_le_bytes());
            }
            for story in &document.stories()[token.stories()] {
                digest.update(document.text()[document.node(story.root).span.clone()].as_bytes());
            }
            if token.is_wrapper() || token.kind == Kind::FieldBegin {
                is_whole &= present.contains(&token.partner());
            }
            is_empty = false;
        }
        Unit { digest: (is_whole && !is_empty).then(|| digest.digest128()), items }
    }

    /// Adds one reviewer's units to `all` those of the reviewers before, keeping the order of both.
    fn add_units(&self, all: &mut Vec<Unit>, units: Vec<Unit>) {
        let mut from = 0;
        let mut waiting = Vec::new();
        for unit in units {
            let twin = (from..all.len())
                .find(|&at| unit.digest.is_some() && all[at].digest == unit.digest);
            let Some(at) = twin else {
                waiting.push(unit);
                continue;
            };
            self.share_unit(&mut all[at].items, unit.items);
            from = at + waiting.len() + 1;
            all.splice(at..at, waiting.drain(..));
        }
        all.append(&mut waiting);
    }

    /// Credits a unit to one more reviewer, whose comments and bookmarks in it then span all of it.
    fn share_unit(&self, known: &mut Vec<Item>, twin: Vec<Item>) {
        let is_moved = twin.iter().any(|item| item.moved.is_some());
        for item in known.iter_mut().filter(|item| !self.merged.any(item).is_annotation()) {
            item.credit = item.credit.with(twin[0].credit);
            item.moved = item.moved.filter(|_| is_moved);
        }
        for item in twin.into_iter().filter(|item| self.merged.any(item).is_annotation()) {
            known.insert(self.annotation_position(known, &item), item);
        }
    }

    /// Where in a unit one end of a bookmark or comment goes, so that the range spans the unit.
    fn annotation_position(&self, unit: &[Item], annotation: &Item) -> usize {
        let token = self.merged.any(annotation);
        let element = self.merged.version(annotation, Side::New).element(token);
        let is_start = element.is_some_and(|element| element.name().ends_with("Start"));
        let mut tokens = unit.iter().map(|item| self.merged.any(item));
        match (is_start, token.is_inline) {
            (true, true) => tokens.position(|token| token.is_inline).unwrap_or(0),
            (true, false) => 0,
            (false, true) if self.starts_paragraph => {
                tokens.rposition(|token| token.kind == Kind::Mark).unwrap_or(unit.len())
            }
            (false, _) => unit.len(),
        }
    }
}

/// Whether the token ends a paragraph, or starts or ends something that holds paragraphs.
fn is_block_edge(token: &Token) -> bool {
    token.kind == Kind::Mark || !token.is_inline && token.kind != Kind::Marker
}
