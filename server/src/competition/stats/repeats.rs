//! Finding the games of a pairing that only repeat, because its players are deterministic.
//!
//! Such a game is worth its points, but is no new evidence. Equal games alone do not show that:
//! players who choose their moves at random repeat short games too, and to drop those would bias
//! their score. So a pairing is deterministic only while no two rounds that began alike have gone
//! differently. Once two have, all of its games count.

use std::collections::BTreeMap;

use games::core::GameRecord;
use games::{Cause, Seat};

use super::distinct::hash;

/// With more different starts than this, repeats are too few to matter, and none is looked for.
const MAX_STARTS: usize = 20_000;

/// One game's half points for each player of the pairing, in the roster's order. A player who sat
/// out has none.
pub type HalfPoints = [Option<u8>; Seat::MAX as usize];

/// The rounds of one pairing, or of one of its batches. The order in which they come makes no
/// difference.
#[derive(Debug, Clone)]
pub struct Repeats {
    /// The rounds by how they began, for three meanings of "alike". Each is `None` once it is
    /// disproved.
    ///
    /// 1. From the same position.
    /// 2. Also in the same seats, for a bot that goes by its seat's number.
    /// 3. Also after the same games of a batch, for a bot whose random seed is a constant.
    by_start: [Option<BTreeMap<u64, Round>>; 3],
}

/// Games from one opening, with each player opening in turn.
#[derive(Debug, Clone)]
struct Round {
    /// A hash of its moves.
    moves: u64,
    results: Box<[HalfPoints]>,
    times: u64,
}

/// The round that a batch is in.
#[derive(Debug, Clone, Default)]
pub struct OpenRound {
    /// For each game, hashes of its start and of its moves, and its result.
    games: Vec<(u64, u64, HalfPoints)>,
    has_timeout: bool,
    /// A hash of the batch's earlier rounds.
    history: u64,
}

impl OpenRound {
    /// Adds a game between these `players`, who are given by seat.
    pub fn add(&mut self, record: &GameRecord, players: &[usize], result: HalfPoints) {
        let mut order_of_play = players.to_vec();
        order_of_play.rotate_left(record.first.index() % players.len());
        let turns = record.course();
        let opening = &turns[..record.opening.unwrap_or(0).min(turns.len())];
        self.games.push((hash((order_of_play, &record.layout, opening)), hash(&turns), result));
        self.has_timeout |= record.turns.iter().any(|turn| turn.out == Some(Cause::Timeout));
    }
}

impl Default for Repeats {
    fn default() -> Repeats {
        Repeats { by_start: std::array::from_fn(|_| Some(BTreeMap::new())) }
    }
}

impl Repeats {
    /// Takes the games of `open`, at a table with these `players`, as a round.
    pub fn close_round(&mut self, open: &mut OpenRound, players: &[usize]) {
        let OpenRound { mut games, has_timeout, history } = std::mem::take(open);
        if games.is_empty() {
            return;
        }
        games.sort();
        let moves = hash(&games);
        // A clock can end a deterministic game anywhere, so that is no sign of random play.
        let starts: Vec<u64> = games.iter().map(|game| game.0).collect();
        let start = hash((starts, has_timeout.then_some(moves)));
        let keys = [start, hash((start, players)), hash((start, players, history))];
        let round = Round { moves, results: games.iter().map(|game| game.2).collect(), times: 1 };
        for (rounds, key) in self.by_start.iter_mut().zip(keys) {
            note(rounds, key, &round);
        }
        open.history = hash((history, moves));
    }

    pub fn merge(&mut self, other: &Repeats) {
        for (ours, theirs) in self.by_start.iter_mut().zip(&other.by_start) {
            match theirs {
                Some(theirs) => theirs.iter().for_each(|(&key, round)| note(ours, key, round)),
                None => *ours = None,
            }
        }
    }

    /// The results of each round that was repeated, and how often it was.
    pub fn repeated(&self) -> impl Iterator<Item = (&[HalfPoints], u64)> {
        let rounds = self.by_start.iter().flatten().take(1).flat_map(BTreeMap::values);
        rounds.filter(|round| round.times > 1).map(|round| (&*round.results, round.times - 1))
    }
}

fn note(rounds: &mut Option<BTreeMap<u64, Round>>, start: u64, round: &Round) {
    let Some(known) = rounds else { return };
    let first = known.entry(start).or_insert_with(|| Round { times: 0, ..round.clone() });
    first.times += round.times;
    if first.moves != round.moves || known.len() > MAX_STARTS {
        *rounds = None;
    }
}
