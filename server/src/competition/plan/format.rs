//! How the command line and `tournament.json` name a format.

use crate::competition::formats::gauntlet::Gauntlet;
use crate::competition::formats::grading::Grading;
use crate::competition::formats::round_robin::RoundRobin;
use crate::competition::formats::scheduled::ScheduledFormat;
use crate::competition::formats::sprt::Sprt;
use crate::competition::stats::sprt::Bounds;

/// The fields of a plan that choose its format. The default is a round robin.
#[derive(Debug, Clone, Copy, Default)]
pub struct FormatFields {
    pub gauntlet: bool,
    pub graded: bool,
    pub sprt: Option<Bounds>,
}

impl FormatFields {
    pub const GRADING: FormatFields = FormatFields { gauntlet: true, graded: true, sprt: None };

    pub fn format(self) -> Box<dyn ScheduledFormat> {
        match self {
            FormatFields { graded: true, .. } => Box::new(Grading),
            FormatFields { sprt: Some(bounds), gauntlet, .. } => {
                Box::new(Sprt { bounds, is_gauntlet: gauntlet })
            }
            FormatFields { gauntlet: true, .. } => Box::new(Gauntlet),
            FormatFields { gauntlet: false, .. } => Box::new(RoundRobin),
        }
    }
}
