//! Whether a student's bot reaches the share of the points that an assignment needs.
//!
//! A few games would leave that to luck. So the [`sprt`] is run between the share that is needed
//! and one that is clearly lower, and games are played until it can tell the two apart.

use serde::{Deserialize, Serialize};

use super::sample::Sample;
use super::sequential_test::Decision;
use super::sprt::{self, Hypothesis};

/// How far the lower share is below the one that is needed.
pub const MARGIN: f64 = 0.15;

/// The probability of each wrong verdict. The limit on games adds to that, and the sum must stay
/// within 5%.
const ERROR_RATE: f64 = 0.02;

/// The test divides by a share and by its distance from 1, so it keeps this far from both ends.
const EDGE: f64 = 1e-6;

/// The fewest repeated games in a row which show that no different game can be had.
const MIN_REPEATS: u64 = 10;

/// What one `[[opponent]]` of an assignment asks of each student's games.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// The least and the most games.
    pub games: u64,
    pub most_games: u64,
    /// The share that is tested for. With `None`, just `games` are played.
    pub need: Option<f64>,
}

impl Target {
    pub(super) fn decide(&self, sample: &Sample) -> Option<Decision> {
        if sample.scheduled_games < self.games {
            return None;
        }
        // The test needs whole rounds. After void games the opponent is broken too.
        let can_test = sample.different_games() > 0 && sample.void_games == 0;
        let Some(need) = self.need.filter(|&need| need > 0.0 && can_test) else {
            return Some(Decision::Counted);
        };
        let is_last = sample.scheduled_games >= self.most_games;
        // With random starts a few repeats are no surprise, so there must be as many as there are
        // different games.
        let enough_repeats = if is_last { 0 } else { MIN_REPEATS };
        if sample.repeats_in_a_row() >= enough_repeats.max(sample.different_games()) {
            return Some(Decision::OnlyRepeats);
        }
        // One lost point proves that a share is not 1.
        if need >= 1.0 && sample.share() < 1.0 {
            return Some(Decision::Accepted(Hypothesis::H0));
        }
        let llr = sprt::llr(
            &sample.rounds,
            (need - MARGIN).max(EDGE),
            need.clamp(2.0 * EDGE, 1.0 - EDGE),
        );
        let is_clear = llr.abs() >= sprt::threshold(ERROR_RATE);
        (is_clear || is_last).then_some(Decision::Accepted(Hypothesis::likelier(llr)))
    }
}

#[cfg(test)]
mod tests {
    use games::Seed;

    use super::*;

    /// How the two games of a simulated pair come about.
    #[derive(Debug, Clone, Copy)]
    enum Model {
        /// Each is won or lost by itself.
        Independent,
        /// As many are drawn as the share allows, up to half.
        Drawish,
        /// The opener has an edge of up to 0.3.
        OpenerWins,
        /// Both end alike, so that a pair is worth only one game. No pair can vary more.
        Alike,
    }

    const MODELS: [Model; 4] =
        [Model::Independent, Model::Drawish, Model::OpenerWins, Model::Alike];

    impl Model {
        /// The half points in a pair of games of a bot with this true `share`.
        fn pair(self, share: f64, mut roll: impl FnMut() -> f64) -> [usize; 2] {
            let room = share.min(1.0 - share);
            let mut game = |share: f64, draws: f64| {
                let roll = roll();
                usize::from(roll < share - draws / 2.0) + usize::from(roll < share + draws / 2.0)
            };
            match self {
                Model::Independent => [0; 2].map(|_| game(share, 0.0)),
                Model::Drawish => [0; 2].map(|_| game(share, 0.5_f64.min(2.0 * room))),
                Model::OpenerWins => [1.0, -1.0].map(|way| game(share + way * room.min(0.3), 0.0)),
                Model::Alike => [game(share, 0.0); 2],
            }
        }
    }

    /// Grades so many `bots` of one true `share` with the defaults. Returns the fraction that pass,
    /// and their mean number of games.
    fn simulate(need: f64, share: f64, model: Model, bots: u32) -> (f64, f64) {
        let target = Target { games: 20, most_games: 300, need: Some(need) };
        let (seed, mut rolls) = (Seed::new(format!("{need} {share} {model:?}")), 0_u64);
        let mut roll = || {
            rolls += 1;
            seed.random_below(rolls, 1 << 32) as f64 / 2_f64.powi(32)
        };
        let (mut passed, mut games) = (0, 0);
        for _ in 0..bots {
            let mut sample = Sample::new(1, 2);
            let decision = loop {
                // The test looks after each batch of 10 games.
                (0..5).for_each(|_| sample.add_pair(model.pair(share, &mut roll)));
                if let Some(decision) = target.decide(&sample) {
                    break decision;
                }
            };
            passed += u32::from(decision == Decision::Accepted(Hypothesis::H1));
            games += sample.scheduled_games;
        }
        (f64::from(passed) / f64::from(bots), games as f64 / f64::from(bots))
    }

    fn check_error_rates(needs: &[f64], models: &[Model], bots: u32) {
        for (&need, &model) in needs.iter().flat_map(|need| models.iter().map(move |m| (need, m))) {
            let (passed, games_at_need) = simulate(need, need, model, bots);
            let (wrongly_passed, games_below) = simulate(need, need - MARGIN, model, bots);
            println!(
                "need {need}, {model:?}: {:.1}% fail at it in {games_at_need:.0} games, and \
                 {:.1}% pass below it in {games_below:.0}",
                100.0 * (1.0 - passed),
                100.0 * wrongly_passed
            );
            assert!(1.0 - passed <= 0.05 && wrongly_passed <= 0.05, "need {need}, {model:?}");
        }
    }

    #[test]
    fn few_simulated_bots_get_the_wrong_marks() {
        check_error_rates(&[0.6, 0.9], &[Model::Independent], 300);
    }

    #[test]
    #[ignore = "simulates 112,000 bots"]
    fn at_most_five_per_cent_get_the_wrong_marks_at_any_need() {
        let needs = [0.15, 0.3, 0.5, 0.6, 0.75, 0.9, 1.0];
        check_error_rates(&needs, &MODELS, 2000);
    }

    #[test]
    fn a_clear_case_is_soon_over_and_a_close_one_ends_at_the_limit() {
        for (need, share, passes, most_games) in [
            (0.6, 1.0, 1.0, 30.0),
            (0.9, 1.0, 1.0, 50.0),
            (0.9, 0.0, 0.0, 20.0),
            (0.1, 0.0, 0.0, 80.0),
        ] {
            let (passed, games) = simulate(need, share, Model::Independent, 1);
            assert!(passed == passes && games <= most_games, "{need} {share}: {games}");
        }
        let target = Target { games: 20, most_games: 40, need: Some(0.6) };
        let mut sample = Sample::new(1, 2);
        for pairs in 1..=20 {
            sample.add_pair([[2, 2], [0, 0]][pairs % 2]);
            let expected = (pairs == 20).then_some(Decision::Accepted(Hypothesis::H0));
            assert_eq!(target.decide(&sample), expected);
        }
    }

    #[test]
    fn a_need_of_everything_fails_at_one_draw_however_many_games_are_won() {
        let mut sample = Sample::new(1, 2);
        (0..500).for_each(|_| sample.add_pair([2, 2]));
        let target = Target { games: 1000, most_games: 10_000, need: Some(1.0) };
        assert_eq!(target.decide(&sample), Some(Decision::Accepted(Hypothesis::H1)));
        sample.add_pair([2, 1]);
        assert_eq!(target.decide(&sample), Some(Decision::Accepted(Hypothesis::H0)));
    }
}
