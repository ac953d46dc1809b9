//! Why games were not played.
//!
//! The reasons come only from what a folder holds, so reading it gives the same ones as the run
//! that wrote it. A log begins once every seat is taken, and its closing line names the seats that
//! failed. Whoever left between two logs is in the folder's `departures.json`.

use std::collections::{BTreeMap, BTreeSet};

use protocol::text::printable;
use serde::Serialize;

use super::results::Results;
use super::totals::{AbandonedGames, Totals};
use crate::common::words::{count, list};

/// A sentence names at most this many players, and gives only the number of the others.
pub(super) const MAX_NAMED: usize = 4;

/// A player has kept timing out once it has done so this often.
const MANY_TIMEOUTS: u64 = 3;

/// Whether more games may be on their way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Round {
    Open,
    Ended,
}

/// Why a player has games that are not played.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum UnplayedCause {
    /// The round is running, or was cut short. That is nobody's fault.
    StillToPlay,
    NeverConnected,
    Left,
    WentSilent,
    KeptTimingOut,
    /// It was there, and its opponents were not.
    OpponentsAway,
    /// It and its opponents are remote, and the logs do not tell who was missing.
    NeverTogether,
}

/// A cause, and the sentence that says it.
#[derive(Debug, Clone)]
pub struct Explanation {
    pub cause: UnplayedCause,
    pub sentence: String,
}

/// What the folder shows of each player.
pub struct Attendance<'a> {
    results: &'a Results,
    totals: &'a Totals,
    /// The games that are left of each pairing that has any.
    pub unplayed: BTreeMap<&'a [usize], u64>,
    /// Whether the round is running, or was cut short.
    is_open: bool,
    /// Whether it has ever taken a seat.
    was_seated: Vec<bool>,
    /// Whether a batch is unfinished because its seat failed.
    has_failed: Vec<bool>,
}

impl<'a> Attendance<'a> {
    pub fn of(results: &'a Results, totals: &'a Totals, round: Round) -> Attendance<'a> {
        let (schedule, mut unplayed) = (&results.schedule, BTreeMap::<&[usize], u64>::new());
        for number in results.unfinished() {
            *unplayed.entry(schedule.pairing_of(number)).or_default() +=
                results.games_left_in(number);
        }
        // A round that runs to its end leaves only games that some remote player failed to play.
        let is_open = round == Round::Open
            || results.stopped_batches().any(|(_, failed)| failed.is_empty())
            || unplayed
                .keys()
                .any(|table| table.iter().all(|&at| !schedule.plan.players[at].is_remote()));
        let mut was_seated: Vec<_> = totals.accounts.iter().map(|a| a.all.games() > 0).collect();
        let mut has_failed = vec![false; was_seated.len()];
        for (number, failed) in results.stopped_batches() {
            for &player in schedule.pairing_of(number) {
                was_seated[player] = true;
                has_failed[player] |= failed.contains(&player);
            }
        }
        Attendance { results, totals, unplayed, is_open, was_seated, has_failed }
    }

    /// For each player, why it has games left, if it has any.
    pub fn explanations(&self) -> Vec<Option<Explanation>> {
        let (players, is_open) = (&self.results.schedule.plan.players, self.is_open);
        let absences = if is_open { vec![None; players.len()] } else { self.absences() };

        // For each player, the opponents that account for its games, and those that may.
        let mut missed = vec![BTreeSet::<usize>::new(); players.len()];
        let mut unexplained = missed.clone();
        for &table in self.unplayed.keys() {
            let absent: Vec<usize> =
                table.iter().copied().filter(|&p| absences[p].is_some()).collect();
            let (sets, names) = match (is_open, absent.is_empty()) {
                (true, _) => (&mut missed, table.to_vec()),
                (false, false) => (&mut missed, absent),
                (false, true) => (&mut unexplained, self.remotes_at(table)),
            };
            for &player in table {
                sets[player].extend(names.iter().filter(|&&other| other != player));
            }
        }
        let explanation = |player: usize| {
            let opponents = missed[player].union(&unexplained[player]);
            let names: Vec<String> =
                opponents.map(|&other| printable(&players[other].name)).collect();
            let cause = match absences[player] {
                Some(absence) => absence,
                None if names.is_empty() => return None,
                None if is_open => UnplayedCause::StillToPlay,
                None if players[player].is_remote() && !unexplained[player].is_empty() => {
                    UnplayedCause::NeverTogether
                }
                None => UnplayedCause::OpponentsAway,
            };
            Some(Explanation { cause, sentence: sentence(cause, names) })
        };
        (0..players.len()).map(explanation).collect()
    }

    /// The games that are unplayed because somebody went away.
    pub fn abandoned_games(&self) -> Vec<AbandonedGames> {
        let left = |(&table, &games): (&&[usize], &u64)| {
            let by = self.first_to_leave(table);
            (!by.is_empty()).then(|| AbandonedGames { table: table.into(), by, games })
        };
        // With a sequential test the games are an upper limit, which need not be reached.
        let are_owed = !self.results.schedule.plan.can_stop_early();
        self.unplayed.iter().filter(|_| are_owed).filter_map(left).collect()
    }

    /// The players at an unplayed `table` who had left while another was still there. If the round
    /// has ended and nothing tells who that was, it is every remote player.
    fn first_to_leave(&self, table: &[usize]) -> Vec<usize> {
        let (departures, is_open) = (&self.results.departures, self.is_open);
        let stayed_until = |&player: &usize| match departures.iter().position(|&p| p == player) {
            _ if !self.is_remote(player) => usize::MAX,
            Some(at) => at + 1,
            None if is_open => usize::MAX,
            None if !self.was_seated[player] => 0,
            None if self.dropping_out(player).is_some() => departures.len() + 1,
            None => usize::MAX,
        };
        let last = table.iter().map(stayed_until).max().unwrap_or_default();
        let gone: Vec<usize> = table.iter().copied().filter(|p| stayed_until(p) < last).collect();
        if gone.is_empty() && !is_open { self.remotes_at(table) } else { gone }
    }

    fn is_remote(&self, player: usize) -> bool {
        self.results.schedule.plan.players[player].is_remote()
    }

    /// Only these can be missing: a launched player that fails forfeits its games.
    fn remotes_at(&self, table: &[usize]) -> Vec<usize> {
        table.iter().copied().filter(|&player| self.is_remote(player)).collect()
    }

    /// How a remote player dropped out, if its own games show that it did.
    fn dropping_out(&self, player: usize) -> Option<UnplayedCause> {
        let account = &self.totals.accounts[player];
        let (forfeits, has_failed) = (account.forfeits, self.has_failed[player]);
        if forfeits.timeout >= MANY_TIMEOUTS && (has_failed || account.clean_games == 0) {
            Some(UnplayedCause::KeptTimingOut)
        } else if has_failed && forfeits.timeout > forfeits.disconnect {
            Some(UnplayedCause::WentSilent)
        } else {
            has_failed.then_some(UnplayedCause::Left)
        }
    }

    /// For each player, how it was missing from the unplayed games, if the logs show that.
    fn absences(&self) -> Vec<Option<UnplayedCause>> {
        let was_ready = |&other: &usize| {
            self.is_remote(other) && self.was_seated[other] && self.dropping_out(other).is_none()
        };
        let mut absences = vec![None; self.was_seated.len()];
        for table in self.unplayed.keys() {
            let remotes = self.remotes_at(table);
            let is_only_remote = remotes.len() == 1;
            for player in remotes {
                let absence = if self.was_seated[player] {
                    let went_first = self.results.departures.contains(&player)
                        && self.first_to_leave(table).contains(&player);
                    let has_left = is_only_remote || went_first;
                    self.dropping_out(player).or(has_left.then_some(UnplayedCause::Left))
                } else {
                    // A player whose opponents all stayed away has no log either.
                    let could_have_played = is_only_remote || table.iter().any(was_ready);
                    could_have_played.then_some(UnplayedCause::NeverConnected)
                };
                absences[player] = absences[player].or(absence);
            }
        }
        absences
    }
}

/// It has no subject, so that it reads both beside a name and on that player's own page.
fn sentence(cause: UnplayedCause, mut opponents: Vec<String>) -> String {
    let were = if opponents.len() == 1 { "was" } else { "were" };
    if opponents.len() > MAX_NAMED {
        let others = opponents.split_off(MAX_NAMED - 1);
        opponents.push(count(others.len() as u64, "other"));
    }
    let opponents = list(&opponents);
    match cause {
        UnplayedCause::StillToPlay => format!("Still to play {opponents}."),
        UnplayedCause::NeverConnected => "Never connected.".into(),
        UnplayedCause::Left => "Left before the end.".into(),
        UnplayedCause::WentSilent => "Stopped answering in the middle of a match.".into(),
        UnplayedCause::KeptTimingOut => "Kept timing out.".into(),
        UnplayedCause::OpponentsAway => format!("Could not play {opponents}, who {were} away."),
        UnplayedCause::NeverTogether => format!("Was not connected together with {opponents}."),
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use games::Seat;

    use super::super::score::BatchScore;
    use super::*;
    use crate::competition::plan::Plan;
    use crate::competition::plan::roster::Entrant;
    use crate::competition::plan::schedule::Schedule;
    use crate::competition::plan::shard::Shard;

    /// Remote players named A, B, C and so on, with one batch for each pairing.
    fn class(size: usize) -> Results {
        let mut plan = Plan::example(size, 2, 4);
        for (player, name) in plan.players.iter_mut().zip('A'..) {
            *player = Entrant::new(name.into(), "remote".into());
        }
        Results::new(Arc::new(Schedule::new(plan).unwrap()), Shard::WHOLE)
    }

    /// The score of a pairing's batch after one drawn game.
    fn begun(results: &Results, pairing: [usize; 2]) -> BatchScore {
        let number = results.schedule.pairings.iter().position(|one| *one == pairing).unwrap();
        let mut score = BatchScore::new(&results.schedule, number as u64);
        score.games = 1;
        for account in &mut score.accounts {
            (account.all.draws, account.clean_games) = (1, 1);
        }
        score
    }

    fn finish(results: &mut Results, pairing: [usize; 2]) {
        results.add(begun(results, pairing).close(true, &[]));
    }

    fn sentences(results: &Results, round: Round) -> Vec<String> {
        let explanations =
            Attendance::of(results, &results.totals(), round).explanations().into_iter();
        explanations.map(|why| why.map(|why| why.sentence).unwrap_or_default()).collect()
    }

    #[test]
    fn nobody_is_blamed_while_the_round_is_open_or_after_it_was_cut_short() {
        let mut results = class(3);
        finish(&mut results, [0, 1]);
        let to_come = ["Still to play C.", "Still to play C.", "Still to play A and B."];
        assert_eq!(sentences(&results, Round::Open), to_come);
        let away = "Could not play C, who was away.";
        assert_eq!(sentences(&results, Round::Ended), [away, away, "Never connected."]);
        results.add(begun(&results, [0, 2]).close(false, &[]));
        assert_eq!(sentences(&results, Round::Ended), to_come);
    }

    #[test]
    fn a_seat_that_failed_has_left_or_timed_out() {
        for (timeouts, said) in [
            (0, "Left before the end."),
            (1, "Stopped answering in the middle of a match."),
            (3, "Kept timing out."),
        ] {
            let mut results = class(3);
            finish(&mut results, [1, 2]);
            let mut score = begun(&results, [0, 1]);
            let seat = Seat::all(2).find(|seat| score.batch.players[seat.index()] == 0).unwrap();
            score.accounts[seat.index()].forfeits.timeout = timeouts;
            results.add(score.close(false, &[seat]));
            let away = "Could not play A, who was away.";
            assert_eq!(sentences(&results, Round::Ended), [said, away, away]);
        }
    }

    #[test]
    fn when_the_logs_do_not_tell_who_was_missing_neither_does_the_sentence() {
        let said = "Was not connected together with B, C, D and 2 others.";
        assert_eq!(sentences(&class(6), Round::Ended)[0], said);
        let mut results = class(3);
        finish(&mut results, [0, 1]);
        finish(&mut results, [0, 2]);
        let apart = ["C", "B"].map(|name| format!("Was not connected together with {name}."));
        assert_eq!(sentences(&results, Round::Ended), ["", &apart[0], &apart[1]]);
    }
}
