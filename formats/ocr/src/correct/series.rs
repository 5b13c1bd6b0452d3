//! Follows the numbers of a document's clauses, and says which may come next.

/// A clause's number, such as `4.3` or `4.`.
struct Number {
    levels: Vec<u32>,
    has_final_point: bool,
}

impl Number {
    fn parse(text: &str) -> Option<Number> {
        let bare = text.strip_suffix('.').unwrap_or(text);
        let levels: Option<Vec<u32>> = bare.split('.').map(|level| level.parse().ok()).collect();
        Some(Number { levels: levels?, has_final_point: bare != text })
    }
}

#[derive(Default)]
pub(super) struct Series {
    last: Vec<u32>,
    /// For each depth, whether the first number that counted on had a final point.
    final_points: Vec<Option<bool>>,
}

impl Series {
    /// After 4.3, they are 4.3.1, 4.4, 4.4.1, 5 and 5.1.
    fn successors(&self) -> Vec<Vec<u32>> {
        let mut successors = vec![[&self.last[..], &[1]].concat()];
        for (depth, level) in self.last.iter().enumerate() {
            let next = [&self.last[..depth], &[level.saturating_add(1)]].concat();
            successors.extend([[&next[..], &[1]].concat(), next]);
        }
        successors
    }

    /// Whether `text` is a number that may come next.
    pub fn goes_on_with(&self, text: &str) -> bool {
        Number::parse(text).is_some_and(|own| self.successors().contains(&own.levels))
    }

    /// The numbers that may come next at the depths that the document has used, as it writes them.
    pub fn expected(&self) -> Vec<String> {
        let written = |levels: Vec<u32>| {
            let has_final_point = (*self.final_points.get(levels.len() - 1)?)?;
            let parts: Vec<String> = levels.iter().map(u32::to_string).collect();
            Some(parts.join(".") + if has_final_point { "." } else { "" })
        };
        self.successors().into_iter().filter_map(written).collect()
    }

    /// Takes `text` for the next number, if it is one.
    pub fn add(&mut self, text: &str) {
        let Some(Number { levels, has_final_point }) = Number::parse(text) else { return };
        if self.successors().contains(&levels) {
            self.final_points.resize(self.final_points.len().max(levels.len()), None);
            self.final_points[levels.len() - 1].get_or_insert(has_final_point);
        }
        self.last = levels;
    }
}
