//! Reduces a chart to what all three kinds of file say of it: its kinds of plot, its titles, and
//! the values of the cells that it draws.

/// The other names that some kinds of file have for a plot, each with its usual one.
const PLOTS: [(&str, &str); 4] =
    [("circle", "pie"), ("ring", "pie"), ("doughnut", "pie"), ("filled-radar", "radar")];

#[derive(Default)]
pub(crate) struct Chart {
    /// The position of its object among those of its sheet.
    pub position: usize,
    pub plots: Vec<String>,
    pub parts: Vec<(Part, Source)>,
}

/// The kinds of file list these in different orders.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Title,
    AxisTitle,
    SeriesName,
    Values,
    Categories,
    OtherWords,
}

#[derive(PartialEq)]
pub(crate) enum Source {
    Words(String),
    /// As `Fees!$B$2:$B$9`.
    Cells(String),
    /// Such as figures that are typed into the chart.
    Unknown,
}

impl Chart {
    /// From `barChart`, `bar3DChart` or `chart:bar`.
    pub fn add_plot(&mut self, name: &str) {
        let name =
            name.trim_start_matches("chart:").trim_end_matches("Chart").trim_end_matches("3D");
        let usual = PLOTS.iter().find(|(own, _)| *own == name).map_or(name, |(_, usual)| usual);
        if self.plots.last().is_none_or(|last| last != usual) {
            self.plots.push(usual.to_owned());
        }
    }
}
