//! The results as they are shown: what `--json` prints, and what every other form is made from.
//!
//! It never holds a seed or a key, so it is safe to serve and to hand out.

use games::core::Rules;
use protocol::text::printable;
use serde::Serialize;

use super::account::{Forfeits, Outcomes};
use super::duel::{HeadToHead, SprtState};
use super::ranking::{RankedBy, Row, rank};
use super::rating::{rate_by_evidence, rounded};
use super::results::Results;
use super::totals::{Evidence, Totals};
use super::unplayed::{Attendance, Explanation, Round};
use super::warnings::afterthoughts;
use crate::common::words::count;
use crate::competition::plan::Plan;
use crate::competition::plan::schedule::Schedule;
use crate::competition::plan::shard::Shard;
use crate::record::Digest;
use crate::record::wording::for_people;

/// The version of `standings.json`. A new field does not change it.
const VERSION: u64 = 1;

#[derive(Debug, Clone, Serialize)]
pub struct Standings {
    version: u64,
    /// Best first. These rows follow from the games' results alone.
    pub standings: Vec<Row>,
    /// For each row, its record in the games that each other row's player was also in.
    pub cross: Vec<Vec<Outcomes>>,
    /// For each row, its thinking time and its forfeits, which can depend on the machine.
    #[serde(rename = "conduct")]
    pub reliability: Vec<Reliability>,
    pub rules: Rules,
    /// What kind of tournament it is, in words.
    pub title: String,
    pub games: u64,
    pub planned: u64,
    /// Whether nothing is left to play.
    pub complete: bool,
    /// The shard that these results are for, such as `2/4`.
    pub shard: Option<String>,
    pub duel: Option<HeadToHead>,
    pub sprt: Option<SprtState>,
    pub warnings: Vec<String>,
    /// The same warnings for a page, where they name no command-line flags.
    pub plain_warnings: Vec<String>,
    pub ranked_by: RankedBy,
    /// The digest of all the logs.
    pub digest: Digest,
}

#[derive(Debug, Clone, Serialize)]
pub struct Reliability {
    pub name: String,
    pub ms_per_move: Option<f64>,
    pub forfeits: Forfeits,
    /// What happened at one of its forfeits, and where to find it.
    pub fault: Option<String>,
    /// The same as people read it.
    pub fault_words: Option<String>,
    pub fault_log: Option<String>,
    pub fault_game: Option<u64>,
}

impl Standings {
    /// The standings of a folder, or of a run that has ended.
    pub fn of(results: &Results) -> Standings {
        Standings::in_round(results, Round::Ended)
    }

    /// The standings so far. While the `round` is open, nobody is said to have missed a game.
    pub fn in_round(results: &Results, round: Round) -> Standings {
        let (schedule, plan) = (&results.schedule, &results.schedule.plan);
        let totals = &*results.totals();
        let evidence = totals.evidence();
        let (mut unplayed, mut planned) = (vec![0; plan.players.len()], totals.games);
        let attendance = Attendance::of(results, totals, round);
        for (pairing, games) in &attendance.unplayed {
            planned += games;
            pairing.iter().for_each(|&player| unplayed[player] += games);
        }
        let mut rows = rows(plan, totals, &evidence, &unplayed, &attendance.explanations());
        let ranked_by = RankedBy::of(totals);
        let warnings =
            [results.forewarnings.clone(), afterthoughts(plan, totals, &evidence)].concat();
        let order = rank(&mut rows, ranked_by, totals, &attendance.abandoned_games());
        let cross_row = |&row: &usize| order.iter().map(|&at| totals.beside[row][at]).collect();
        let format = plan.format().title(plan.players.len(), &count(plan.setup.games, "game"));
        Standings {
            version: VERSION,
            standings: order.iter().map(|&player| rows[player].clone()).collect(),
            cross: order.iter().map(cross_row).collect(),
            reliability: order
                .iter()
                .map(|&player| reliability(schedule, totals, player))
                .collect(),
            rules: plan.setup.rules.clone(),
            title: format!("{format}: {}", plan.setup.rules),
            games: totals.games,
            planned,
            complete: planned == totals.games,
            shard: (results.shard != Shard::WHOLE).then(|| results.shard.to_string()),
            duel: HeadToHead::of(plan, totals, &evidence),
            sprt: SprtState::of(results, &evidence),
            warnings: warnings.iter().map(|warning| warning.with_flags.clone()).collect(),
            plain_warnings: warnings.into_iter().map(|warning| warning.plain).collect(),
            ranked_by,
            digest: results.digest(),
        }
    }
}

/// A row for each player, in the roster's order, and with no rank yet.
fn rows(
    plan: &Plan,
    totals: &Totals,
    evidence: &Evidence,
    unplayed: &[u64],
    explanations: &[Option<Explanation>],
) -> Vec<Row> {
    let ratings = rate_by_evidence(&totals.against, &evidence.against);
    let row = |at: usize| {
        let account = &totals.accounts[at];
        Row {
            rank: 0,
            name: printable(&plan.players[at].name),
            points: account.all.points(),
            games: account.all.games(),
            record: account.all,
            forfeits: account.forfeits.total(),
            elo: ratings[at].map_or(0.0, |rating| rounded(rating.elo, 1)),
            elo_error: ratings[at].map(|rating| rounded(rating.error, 1)),
            tokens: plan.setup.rules.betting.map(|_| account.tokens as f64),
            unplayed: unplayed[at],
            unplayed_cause: explanations[at].as_ref().map(|why| why.cause),
            unplayed_because: explanations[at].as_ref().map(|why| why.sentence.clone()),
            forfeit_wins: account.forfeit_wins,
            // With a sequential test the games are an upper limit, which need not be reached.
            ranked: plan.can_stop_early() || account.all.games() >= unplayed[at],
            held_back: false,
        }
    };
    (0..plan.players.len()).map(row).collect()
}

fn reliability(schedule: &Schedule, totals: &Totals, player: usize) -> Reliability {
    let account = &totals.accounts[player];
    let (fault, ms) = (account.fault.as_ref(), account.micros as f64 / 1000.0);
    let failed_with_all = (account.forfeits.total() > 0).then(|| "every seat failed".into());
    let what = fault.map(|fault| printable(&fault.what)).or(failed_with_all);
    Reliability {
        name: printable(&schedule.plan.players[player].name),
        ms_per_move: (account.turns > 0).then(|| rounded(ms / account.turns as f64, 3)),
        forfeits: account.forfeits,
        fault_words: what.as_ref().map(|what| for_people(what, &schedule.plan.setup.rules)),
        fault: what,
        fault_log: fault.map(|fault| schedule.log_name(fault.batch)),
        fault_game: fault.map(|fault| fault.game),
    }
}
