//! The marks that a student has earned against one opponent, and why.

use super::opponent::Opponent;
use crate::common::words::count;
use crate::competition::stats::account::Outcomes;
use crate::competition::stats::sequential_test::{Answer, Decision};
use crate::competition::stats::sprt::Hypothesis;
use crate::competition::stats::target::MARGIN;

/// The rounding error that is forgiven, so that 6 of 20 meets a `need` of 0.3.
const ROUNDING: f64 = 1e-9;

pub struct Score<'a> {
    pub opponent: &'a Opponent,
    /// `None` if it did not play.
    pub(super) answer: Option<&'a Answer>,
}

impl Score<'_> {
    /// Its share of the points; `None` if it did not play.
    pub fn share(&self) -> Option<f64> {
        self.answer.map(|answer| answer.share)
    }

    /// Whether it has earned all of the marks.
    pub fn is_met(&self) -> bool {
        self.answer.is_some_and(|answer| match answer.decision {
            Decision::Accepted(hypothesis) => hypothesis == Hypothesis::H1,
            Decision::OnlyRepeats | Decision::Counted => self.is_enough(answer.share),
        })
    }

    fn is_enough(&self, share: f64) -> bool {
        share + ROUNDING >= self.opponent.need
    }

    /// Whether its share lies between the two that the test tells apart. With a floor no share is
    /// borderline, since a little luck moves the marks only a little.
    pub fn is_borderline(&self) -> bool {
        let lower = (self.opponent.need - MARGIN).max(0.0);
        let is_between = |share: f64| share > lower + ROUNDING && !self.is_enough(share);
        self.opponent.floor.is_none() && self.share().is_some_and(is_between)
    }

    /// Whether it may have some of its marks only because the opponent forfeited.
    pub(super) fn rests_on_forfeits(&self) -> bool {
        self.answer.is_some_and(|Answer { account, .. }| {
            let earned = account.all.points() - account.forfeit_wins as f64;
            let share = earned / account.all.games() as f64;
            account.forfeit_wins > 0 && self.marks() > 0.0 && !self.is_enough(share)
        })
    }

    pub fn marks(&self) -> f64 {
        let Opponent { need, floor, marks, .. } = *self.opponent;
        match floor.zip(self.share()) {
            _ if self.is_met() => marks,
            Some((floor, share)) if share > floor => {
                let hundredths = (100.0 * marks * (share - floor) / (need - floor)).round();
                marks.min(hundredths / 100.0)
            }
            _ => 0.0,
        }
    }

    /// Why it has those marks, in sentences.
    pub fn explanation(&self) -> String {
        let need = percent(self.opponent.need);
        let needed = match self.opponent.floor.filter(|&floor| floor < self.opponent.need) {
            Some(floor) => {
                format!("the marks rise from none at {} to all at {need}", percent(floor))
            }
            None => format!("{need} was needed"),
        };
        let Some(answer) = self.answer else { return format!("No game was played, and {needed}.") };
        let (Outcomes { wins, draws, losses }, share) = (answer.account.all, percent(answer.share));
        let forfeits = match answer.account.forfeits.total() {
            0 => String::new(),
            forfeits => format!(" ({forfeits} by forfeit)"),
        };
        let remark = match answer.decision {
            Decision::OnlyRepeats => format!(
                " The games only repeated, so that is the share in the {}.",
                count(answer.different_games, "different game")
            ),
            _ if self.is_met() && !self.is_enough(answer.share) => {
                " That is close enough to be put down to luck, so it earns the marks.".into()
            }
            _ => String::new(),
        };
        let record = format!("Won {wins}, drew {draws} and lost {losses}{forfeits}");
        format!("{record}: {share} of the points, and {needed}.{remark}")
    }
}

/// `share` in per cent, to one decimal. It is cut, not rounded, so that a near miss never reads as
/// enough.
pub fn in_per_cent(share: f64) -> f64 {
    ((share + ROUNDING) * 1000.0).floor() / 10.0
}

fn percent(share: f64) -> String {
    format!("{}%", in_per_cent(share))
}
