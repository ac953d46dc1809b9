//! The table of results, in Markdown so that it can be pasted into the docs.

/// One measure beside its baseline.
#[derive(Debug)]
pub struct Row {
    pub measure: String,
    pub ours: String,
    pub baseline: String,
    /// The figure that the target applies to.
    pub ratio: f64,
    pub target: Target,
}

/// What a row's ratio must be.
#[derive(Debug, Clone, Copy)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
}

impl Row {
    pub fn is_met(&self) -> bool {
        match self.target {
            Target::AtLeast(least) => self.ratio >= least,
            Target::AtMost(most) => self.ratio <= most,
        }
    }

    fn cells(&self) -> [String; 6] {
        let target = match self.target {
            Target::AtLeast(least) => format!("≥ {least}"),
            Target::AtMost(most) => format!("≤ {most}"),
        };
        let ratio = format!("{:.*}", if self.ratio < 10.0 { 2 } else { 0 }, self.ratio);
        let verdict = if self.is_met() { "met" } else { "MISSED" }.into();
        [self.measure.clone(), self.ours.clone(), self.baseline.clone(), ratio, target, verdict]
    }
}

/// A length of time, in the unit that suits it.
pub fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-3 => format!("{:.0} µs", seconds * 1e6),
        ..1.0 => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{seconds:.1} s"),
    }
}

pub fn table(rows: &[Row]) -> String {
    let heading = ["Measure", "Ours", "Baseline", "Ratio", "Target", "Result"].map(String::from);
    let mut lines: Vec<_> = [heading].into_iter().chain(rows.iter().map(Row::cells)).collect();
    let widths: [usize; 6] = std::array::from_fn(|column| {
        lines.iter().map(|cells| cells[column].chars().count()).max().unwrap_or(0)
    });
    lines.insert(1, widths.map(|width| "-".repeat(width)));
    let padded = |cells: &[String; 6]| {
        let cells = cells.iter().zip(widths).map(|(cell, width)| format!("| {cell:width$} "));
        cells.collect::<String>() + "|\n"
    };
    lines.iter().map(padded).collect()
}
