//! Pairs the sheets of two workbooks by name and content, whatever their order.

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use crate::workbook::{Sheet, Workbook};

/// A name in common counts as much as this share of cells in common.
const SAME_NAME: f32 = 0.5;
/// Two sheets with other names are one from this share.
const ALIKE: f32 = 0.3;
/// What more sheets than this hold says nothing of any.
const MOST_HOLDERS: usize = 32;

fn contents(sheet: &Sheet) -> FxHashSet<u64> {
    sheet.cells.iter().map(|cell| xxh3_64(cell.text().as_bytes())).collect()
}

impl Workbook {
    /// The positions of its sheets in the order of their partners in `other`; none if that is their
    /// own order. A sheet without a partner stays behind the one before it.
    pub fn order_like(&self, other: &Workbook) -> Option<Vec<usize>> {
        let names = |workbook: &Workbook| {
            Vec::from_iter(workbook.sheets.iter().map(|sheet| sheet.name.clone()))
        };
        if names(self) == names(other) {
            return None;
        }
        let mut places = Vec::new();
        for partner in self.partners(other) {
            places.push(partner.or(places.last().copied().flatten()));
        }
        let mut order = Vec::from_iter(0..places.len());
        order.sort_by_key(|&at| places[at]);
        (!order.is_sorted()).then_some(order)
    }

    fn partners(&self, other: &Workbook) -> Vec<Option<usize>> {
        let other_contents: Vec<_> = other.sheets.iter().map(contents).collect();
        let mut holders: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        for (at, contents) in other_contents.iter().enumerate() {
            contents.iter().for_each(|&content| holders.entry(content).or_default().push(at));
        }
        holders.retain(|_, holders| holders.len() <= MOST_HOLDERS);
        let named: FxHashMap<&str, usize> =
            other.sheets.iter().map(|sheet| sheet.name.as_str()).zip(0..).collect();

        let mut links = Vec::new();
        for (own, sheet) in self.sheets.iter().enumerate() {
            let contents = contents(sheet);
            let mut scores: FxHashMap<usize, f32> = FxHashMap::default();
            for &at in contents.iter().filter_map(|content| holders.get(content)).flatten() {
                *scores.entry(at).or_default() +=
                    1.0 / contents.len().max(other_contents[at].len()) as f32;
            }
            if let Some(&at) = named.get(sheet.name.as_str()) {
                *scores.entry(at).or_default() += SAME_NAME;
            }
            links.extend(
                scores
                    .into_iter()
                    .filter(|(_, score)| *score >= ALIKE)
                    .map(|(at, score)| (score, own, at)),
            );
        }
        links.sort_by(|a, b| b.0.total_cmp(&a.0).then((a.1, a.2).cmp(&(b.1, b.2))));
        let mut partners = vec![None; self.sheets.len()];
        let mut taken = FxHashSet::default();
        for (_, own, at) in links {
            if partners[own].is_none() && taken.insert(at) {
                partners[own] = Some(at);
            }
        }
        partners
    }
}
