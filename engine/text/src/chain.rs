/// Chooses the links, each `(old position, new position, weight)`, that rise on both sides and
/// weigh the most.
///
/// `links` must be sorted by old position. Returns their indices in order, after O(n log n) work.
pub fn heaviest_chain(links: &[(usize, usize, u64)]) -> Vec<usize> {
    let lowest = links.iter().map(|link| link.1).min().unwrap_or(0);
    let width = links.iter().map(|link| link.1 - lowest + 1).max().unwrap_or(0);
    // A Fenwick tree of the best chain, as (weight, last link), that ends below each new position.
    let mut tree: Vec<(u64, Option<usize>)> = vec![(0, None); width + 1];
    let best_below = |tree: &[(u64, Option<usize>)], mut limit: usize| {
        let mut best = (0, None);
        while limit > 0 {
            if tree[limit].0 >= best.0 && tree[limit].1.is_some() {
                best = tree[limit];
            }
            limit &= limit - 1;
        }
        best
    };
    let mut before = Vec::with_capacity(links.len());
    for row in links.chunk_by(|a, b| a.0 == b.0) {
        let first = before.len();
        before.extend(row.iter().map(|link| best_below(&tree, link.1 - lowest)));
        for (index, link) in (first..).zip(row) {
            let (total, mut slot) = (before[index].0 + link.2, link.1 - lowest + 1);
            while slot <= width {
                if total > tree[slot].0 {
                    tree[slot] = (total, Some(index));
                }
                slot += slot & slot.wrapping_neg();
            }
        }
    }
    let mut chain: Vec<usize> =
        std::iter::successors(best_below(&tree, width).1, |&i| before[i].1).collect();
    chain.reverse();
    chain
}

#[cfg(test)]
mod tests {
    use super::heaviest_chain;

    #[test]
    fn weight_beats_count_and_no_position_is_used_twice() {
        assert_eq!(heaviest_chain(&[(0, 5, 1), (1, 6, 1), (2, 4, 3), (3, 7, 1)]), [2, 3]);
        assert_eq!(heaviest_chain(&[(0, 0, 2), (0, 1, 3), (1, 1, 2)]), [0, 2]);
        assert!(heaviest_chain(&[]).is_empty());
    }
}
