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
    Between(f64, f64),
    /// The figure is only reported.
    None,
}

impl Row {
    /// Our `share` of the points in a match, which should be at least `least`.
    pub fn of_points(measure: String, share: f64, games: u64, least: f64) -> Row {
        let points = |share: f64| format!("{:.1} of {games}", share * games as f64);
        let (ours, baseline) = (points(share), points(1.0 - share));
        Row { measure, ours, baseline, ratio: share, target: Target::AtLeast(least) }
    }

    pub fn is_met(&self) -> bool {
        match self.target {
            Target::AtLeast(least) => self.ratio >= least,
            Target::AtMost(most) => self.ratio <= most,
            Target::Between(least, most) => (least..=most).contains(&self.ratio),
            Target::None => true,
        }
    }

    fn cells(&self) -> [String; 6] {
        let target = match self.target {
            Target::AtLeast(least) => format!("≥ {least}"),
            Target::AtMost(most) => format!("≤ {most}"),
            Target::Between(least, most) => format!("{least} to {most}"),
            Target::None => "none".into(),
        };
        let ratio = format!("{:.*}", if self.ratio < 10.0 { 2 } else { 0 }, self.ratio);
        let verdict = match self.target {
            Target::None => String::new(),
            _ => if self.is_met() { "met" } else { "MISSED" }.into(),
        };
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
