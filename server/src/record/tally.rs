//! The running score. It grows from game records alone, so a log gives the same one as live play.

use games::core::GameRecord;
use games::{Cause, Outcome, Seat};
use protocol::{PlayerSummary, Summary};

use crate::record::Header;

/// The score of the games so far.
#[derive(Debug, Clone)]
pub struct Tally {
    /// The counts. Percentages are filled in when a copy is asked for.
    counts: Summary,
    /// For each seat, the games in a row that it has lost to `timeout` or `disconnect`, ignoring
    /// those that ended before it had a turn of its own.
    unanswered_when_asked: Vec<u64>,
    /// The same, ignoring every game that another seat lost in that way.
    unanswered_since_clean_game: Vec<u64>,
    /// With betting, all the tokens there are.
    supply: i64,
}

impl Tally {
    /// The score before the first game.
    pub fn new(header: &Header) -> Tally {
        let stake = header.setup.rules.betting.map(|stakes| stakes.tokens);
        let players = header.players.iter().map(|player| PlayerSummary {
            seat: player.seat,
            name: player.name.clone(),
            wins: 0,
            losses: 0,
            draws: 0,
            forfeits: 0,
            win_percent: 0.0,
            tokens: stake,
        });
        Tally {
            counts: Summary {
                planned: header.setup.games,
                pot: stake.map(|_| 0),
                house: stake.map(|_| 0),
                players: players.collect(),
                ..Summary::default()
            },
            unanswered_when_asked: vec![0; header.players.len()],
            unanswered_since_clean_game: vec![0; header.players.len()],
            supply: stake.unwrap_or(0) * header.players.len() as i64,
        }
    }

    /// Counts one more game.
    pub fn add(&mut self, record: &GameRecord) {
        let counts = &mut self.counts;
        counts.games += 1;
        counts.moves += record.moves() as u64;
        counts.draws += u64::from(record.winner.is_none());
        counts.first_mover_wins += u64::from(record.winner == Some(record.first));
        let is_clean = !counts.players.iter().any(|player| is_unanswered(record, player.seat));
        for player in &mut counts.players {
            match record.outcome(player.seat) {
                Outcome::Win => player.wins += 1,
                Outcome::Draw => player.draws += 1,
                Outcome::Loss => player.losses += 1,
                Outcome::SatOut => {}
            }
            let out = record.out(player.seat);
            player.forfeits += u64::from(out.is_some_and(Cause::is_forfeit));
            let is_unanswered = is_unanswered(record, player.seat);
            let extend = |run: &mut u64| *run = if is_unanswered { *run + 1 } else { 0 };
            let mut own_turns = record.turns.iter().skip(record.opening.unwrap_or(0));
            if own_turns.any(|turn| turn.seat == player.seat) {
                extend(&mut self.unanswered_when_asked[player.seat.index()]);
            }
            if is_unanswered || is_clean {
                extend(&mut self.unanswered_since_clean_game[player.seat.index()]);
            }
            player.tokens = record.tokens.as_ref().map(|tokens| tokens[player.seat.index()]);
        }
        if let (Some(tokens), Some(pot)) = (&record.tokens, record.pot) {
            counts.pot = Some(pot);
            counts.house = Some(self.supply - tokens.iter().sum::<i64>() - pot);
        }
    }

    /// How many games have been counted.
    pub fn games(&self) -> u64 {
        self.counts.games
    }

    /// The games in a row, up to the latest, that `seat` lost to `timeout` or `disconnect`. Only
    /// those in which it had a turn count: two broken players take turns to lose on the first
    /// move, and neither would ever lose twice in a row.
    pub(crate) fn unanswered_when_asked(&self, seat: Seat) -> u64 {
        self.unanswered_when_asked[seat.index()]
    }

    /// As [`Tally::unanswered_when_asked`], but counted since the last clean game: one that no seat
    /// lost in that way. It also rises when two players take turns to hang in the middle of a game.
    pub(crate) fn unanswered_since_clean_game(&self, seat: Seat) -> u64 {
        self.unanswered_since_clean_game[seat.index()]
    }

    pub(crate) fn seats(&self) -> usize {
        self.counts.players.len()
    }

    /// The score, with no time, seed, log or reason for stopping.
    pub fn summary(&self) -> Summary {
        let mut summary = self.counts.clone();
        summary.draw_percent = percent(summary.draws, summary.games);
        for player in &mut summary.players {
            player.win_percent = percent(player.wins, summary.games);
        }
        summary
    }
}

/// Whether `seat` lost this game to `timeout` or `disconnect`.
pub(crate) fn is_unanswered(record: &GameRecord, seat: Seat) -> bool {
    matches!(record.out(seat), Some(Cause::Timeout | Cause::Disconnect))
}

/// `part` in per cent of `whole`; 0 when there is no whole.
pub fn percent(part: u64, whole: u64) -> f64 {
    if whole == 0 { 0.0 } else { 100.0 * part as f64 / whole as f64 }
}
