//! Adds counts up by scope, with a percentile bootstrap over base documents.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::metrics::Counts;

const SEED: u64 = 20261104;

/// What one pair counted.
#[derive(Clone, Serialize, Deserialize)]
pub struct Scored {
    pub id: String,
    pub document: String,
    pub scopes: Vec<String>,
    pub counts: Counts,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Row {
    pub metric: String,
    pub scope: String,
    pub value: f64,
    /// The 95% interval; none where more than a tenth of the resamples have nothing to measure.
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub documents: usize,
    pub pairs: usize,
    pub set: String,
    pub tool: String,
}

/// The counts of one metric in each document.
type Column = Vec<[f64; 2]>;

pub fn columns<'a>(pairs: impl Iterator<Item = &'a Scored> + Clone) -> BTreeMap<&'a str, Column> {
    let documents: Vec<&str> = pairs
        .clone()
        .map(|pair| pair.document.as_str())
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    let mut columns = BTreeMap::new();
    for pair in pairs {
        let at = documents.partition_point(|&document| document < pair.document.as_str());
        for (metric, [part, whole]) in &pair.counts {
            let sums = &mut columns
                .entry(metric.as_str())
                .or_insert_with(|| vec![[0.0; 2]; documents.len()])[at];
            *sums = [sums[0] + part, sums[1] + whole];
        }
    }
    columns
}

/// The documents of each resample.
pub struct Resamples(Vec<Vec<u32>>);

impl Resamples {
    pub fn new(documents: usize, count: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(SEED);
        Resamples(
            (0..count)
                .map(|_| (0..documents).map(|_| random.u32(..documents as u32)).collect())
                .collect(),
        )
    }

    /// A statistic of all documents, and its interval.
    pub fn estimate(
        &self,
        documents: usize,
        statistic: impl Fn(&[u32]) -> Option<f64>,
    ) -> Option<(f64, Option<[f64; 2]>)> {
        let value = statistic(&Vec::from_iter(0..documents as u32))?;
        let mut values: Vec<f64> = self.0.iter().filter_map(|sample| statistic(sample)).collect();
        values.sort_by(f64::total_cmp);
        let is_sound = !values.is_empty() && 10 * values.len() >= 9 * self.0.len();
        Some((value, is_sound.then(|| [0.025, 0.975].map(|share| percentile(&values, share)))))
    }
}

pub fn percentile(sorted: &[f64], share: f64) -> f64 {
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

pub fn ratio(column: &Column, sample: &[u32]) -> Option<f64> {
    let [part, whole] = sample
        .iter()
        .map(|&at| column[at as usize])
        .fold([0.0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
    (whole > 0.0).then(|| part / whole)
}

pub fn rows(pairs: &[Scored], resamples: usize, set: &str, tool: &str) -> Vec<Row> {
    let scopes: BTreeSet<&String> = pairs.iter().flat_map(|pair| &pair.scopes).collect();
    let of_scope = |scope: &String| {
        let own = pairs.iter().filter(|pair| pair.scopes.contains(scope));
        let columns = columns(own.clone());
        let documents = columns.values().next().map_or(0, Vec::len);
        let (resamples, pairs) = (Resamples::new(documents, resamples), own.count());
        let row = |(metric, column): (&str, Column)| {
            let (value, interval) =
                resamples.estimate(documents, |sample| ratio(&column, sample))?;
            let [metric, scope, set, tool] = [metric, scope, set, tool].map(str::to_owned);
            Some(Row {
                metric,
                scope,
                value,
                low: interval.map(|ends| ends[0]),
                high: interval.map(|ends| ends[1]),
                documents,
                pairs,
                set,
                tool,
            })
        };
        columns.into_iter().filter_map(row).collect::<Vec<_>>()
    };
    scopes.into_par_iter().flat_map_iter(of_scope).collect()
}

/// For each metric of both, `a` less `b` on the pairs that both have, with the interval of that
/// difference.
pub fn differences(
    a: &[Scored],
    b: &[Scored],
    resamples: usize,
) -> Vec<(String, f64, Option<[f64; 2]>)> {
    let ids = |pairs: &[Scored]| pairs.iter().map(|pair| pair.id.clone()).collect::<BTreeSet<_>>();
    let shared = &ids(a) & &ids(b);
    let [a, b] = [a, b].map(|pairs| columns(pairs.iter().filter(|pair| shared.contains(&pair.id))));
    let documents = a.values().next().map_or(0, Vec::len);
    let resamples = Resamples::new(documents, resamples);
    let difference = |(metric, a): (&&str, &Column)| {
        let b = b.get(metric)?;
        let (value, interval) =
            resamples.estimate(documents, |sample| Some(ratio(a, sample)? - ratio(b, sample)?))?;
        Some((metric.to_string(), value, interval))
    };
    a.iter().filter_map(difference).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scored(counts: &[(&str, [f64; 2])]) -> Vec<Scored> {
        let pair = |(at, (document, ratio)): (usize, &(&str, [f64; 2]))| Scored {
            id: at.to_string(),
            document: document.to_string(),
            scopes: vec!["all".to_owned()],
            counts: Counts::from([("m".to_owned(), *ratio)]),
        };
        counts.iter().enumerate().map(pair).collect()
    }

    #[test]
    fn documents_are_resampled_whole() {
        // The documents score 1/4 and 4/4, so a quarter of the resamples give each of those.
        let [row] = &rows(
            &scored(&[("a", [0.0, 2.0]), ("a", [1.0, 2.0]), ("b", [4.0, 4.0])]),
            2000,
            "",
            "",
        )[..] else {
            panic!()
        };
        assert_eq!(
            (row.value, row.low, row.high, row.documents, row.pairs),
            (0.625, Some(0.25), Some(1.0), 2, 3)
        );
        assert_eq!(
            rows(&scored(&[("a", [0.0, 0.0]), ("b", [1.0, 1.0])]), 2000, "", "")[0].low,
            None
        );
    }

    #[test]
    fn a_paired_difference_cancels_what_the_documents_share() {
        let (a, b) = (
            scored(&[("a", [1.0, 4.0]), ("b", [4.0, 4.0])]),
            scored(&[("a", [0.0, 4.0]), ("b", [3.0, 4.0])]),
        );
        assert_eq!(differences(&a, &b, 500), [("m".to_owned(), 0.25, Some([0.25, 0.25]))]);
    }
}
