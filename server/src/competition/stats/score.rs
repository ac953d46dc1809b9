//! The score of one batch. It is read from a match's events, so a batch that is played and a log
//! that is read count the same.

use games::core::GameRecord;
use games::{Cause, Outcome, Seat};

use super::account::{Account, FirstForfeit, Outcomes};
use super::distinct::{Distinct, hash};
use super::repeats::{HalfPoints, OpenRound, Repeats};
use crate::competition::plan::schedule::{Batch, Schedule};
use crate::record::Digest;
use crate::record::event::{Event, View};

/// The report can show this many of a pairing's first games.
const SHOWN_GAMES: u64 = 50;

/// The score of a batch so far.
#[derive(Debug, Clone)]
pub struct BatchScore {
    pub batch: Batch,
    pub games: u64,
    /// One for each seat.
    pub accounts: Vec<Account>,
    /// For each seat, its results against each other. Two that both lost are not compared.
    pub against: Vec<Vec<Outcomes>>,
    /// For each seat, the rounds in which it took 0, ½, 1, 1½ points and so on. A round has a game
    /// for each seat, so with two it is a pair.
    pub rounds: Vec<Vec<u64>>,
    /// Each seat's half points in the current round.
    round_points: Vec<usize>,
    /// A hash of every move, in a grading.
    pub moves: Option<u64>,
    /// The different games, in a tournament of two.
    pub distinct: Option<Distinct>,
    pub repeats: Repeats,
    round: OpenRound,
    /// Games for the report.
    pub samples: Vec<GameRecord>,
    /// The games in which nobody scores, since every seat failed.
    pub void_games: u64,
    has_remote: bool,
    /// Whether nothing is left to play.
    pub is_finished: bool,
    /// Whether that is because every seat failed before the last game.
    is_given_up: bool,
    /// The players whose seats had failed when it stopped, as places in the roster.
    pub failed: Vec<usize>,
    /// What its log adds to the tournament's digest.
    pub digest_line: Option<String>,
}

impl BatchScore {
    pub fn new(schedule: &Schedule, number: u64) -> BatchScore {
        let (batch, players) = (schedule.batch(number), &schedule.plan.players);
        let has_remote = batch.players.iter().any(|&at| players[at].is_remote());
        let distinct = (players.len() == 2).then(Distinct::default);
        let moves = schedule.plan.graded.then_some(0);
        BatchScore { distinct, moves, ..BatchScore::empty(batch, has_remote) }
    }

    /// The score of `batch` before its first game.
    pub fn empty(batch: Batch, has_remote: bool) -> BatchScore {
        let seats = batch.players.len();
        BatchScore {
            batch,
            games: 0,
            accounts: vec![Account::default(); seats],
            against: vec![vec![Outcomes::default(); seats]; seats],
            rounds: vec![vec![0; 2 * seats + 1]; seats],
            round_points: vec![0; seats],
            moves: None,
            distinct: None,
            repeats: Repeats::default(),
            round: OpenRound::default(),
            samples: Vec::new(),
            void_games: 0,
            has_remote,
            is_finished: false,
            is_given_up: false,
            failed: Vec::new(),
            digest_line: None,
        }
    }

    fn seats(&self) -> impl Iterator<Item = Seat> + use<> {
        Seat::all(self.accounts.len() as u8)
    }

    fn add(&mut self, record: &GameRecord) {
        self.games += 1;
        let half_points = |seat| match record.outcome(seat) {
            Outcome::Win => Some(2_u8),
            Outcome::Draw => Some(1),
            Outcome::Loss => Some(0),
            Outcome::SatOut => None,
        };
        for seat in self.seats() {
            self.account_for(seat, record);
            for other in self.seats().filter(|&other| other != seat) {
                if let Some(outcome) = compare(half_points(seat), half_points(other)) {
                    self.against[seat.index()][other.index()].count(outcome);
                }
            }
        }
        let (players, mut result) = (&self.batch.players, HalfPoints::default());
        for (seat, player) in self.seats().zip(players) {
            result[players.iter().filter(|&other| other < player).count()] = half_points(seat);
        }
        self.round.add(record, players, result);
        for seat in self.seats() {
            self.round_points[seat.index()] += usize::from(half_points(seat).unwrap_or(0));
        }
        if self.games.is_multiple_of(players.len() as u64) {
            self.repeats.close_round(&mut self.round, players);
            for (rounds, points) in self.rounds.iter_mut().zip(&mut self.round_points) {
                rounds[std::mem::take(points)] += 1;
            }
        }
        if let Some(distinct) = &mut self.distinct {
            distinct.add((&record.layout, record.course()));
        }
        self.moves = self.moves.map(|earlier| hash((earlier, record.course())));
        if self.batch.offset + record.game <= SHOWN_GAMES {
            self.samples.push(record.clone());
        }
    }

    fn account_for(&mut self, seat: Seat, record: &GameRecord) {
        let account = &mut self.accounts[seat.index()];
        let outcome = record.outcome(seat);
        account.all.count(outcome);
        match record.first == seat {
            true => account.as_opener.count(outcome),
            false => account.as_later.count(outcome),
        }
        let forfeit = |cause: Option<Cause>| cause.filter(|cause| cause.is_forfeit());
        account.clean_games += u64::from(record.turns.iter().all(|t| forfeit(t.out).is_none()));
        let ends_in_forfeit = record.turns.last().is_some_and(|last| forfeit(last.out).is_some());
        account.forfeit_wins += u64::from(outcome == Outcome::Win && ends_in_forfeit);
        let own = record.turns.iter().skip(record.opening.unwrap_or(0)).filter(|t| t.seat == seat);
        for turn in own {
            let detail = turn.detail.as_deref().unwrap_or_default();
            let given_up = turn.not_asked.as_deref();
            account.moves += u64::from(turn.mv.is_some());
            account.turns += u64::from(given_up.is_none());
            let Some(cause) = forfeit(turn.out) else { continue };
            *match cause {
                _ if given_up.is_some() => &mut account.forfeits.not_asked,
                Cause::Illegal => &mut account.forfeits.illegal,
                Cause::Timeout => &mut account.forfeits.timeout,
                _ => &mut account.forfeits.disconnect,
            } += 1;
            account.fault.get_or_insert_with(|| FirstForfeit {
                not_asked: given_up.is_some(),
                batch: self.batch.number,
                game: record.game,
                what: given_up.map_or_else(|| format!("{cause}: {detail}"), String::from),
            });
        }
        let ms = record.ms.as_ref().and_then(|ms| ms.get(seat.index()));
        let micros = ms.map_or(0, |ms| (ms * 1000.0).round() as u64);
        account.micros = account.micros.saturating_add(micros);
        if let Some((tokens, stakes)) = record.tokens.as_ref().zip(self.batch.setup.rules.betting) {
            account.tokens = i128::from(tokens[seat.index()] - stakes.tokens);
        }
    }

    /// The score of a match that `is_over`, or that stopped with these seats `failed`.
    ///
    /// When every seat has failed, each loses the games that are left. Those that were played
    /// stand, unless nobody ever made a move. A table with a remote player is never scored that
    /// way, since it may be the network that failed.
    pub fn close(mut self, is_over: bool, failed: &[Seat]) -> BatchScore {
        self.repeats.close_round(&mut self.round, &self.batch.players);
        let all_failed = !self.has_remote
            && match is_over {
                true => self.accounts.iter().all(|one| one.forfeits.total() > 0),
                false => self.seats().all(|seat| failed.contains(&seat)),
            };
        if all_failed && self.accounts.iter().all(|one| one.moves == 0) {
            self.lose_the_rest();
            self.void_all_games();
        } else if all_failed && !is_over {
            self.lose_the_rest();
        }
        let failed = failed.iter().filter_map(|seat| self.batch.players.get(seat.index()));
        BatchScore {
            failed: failed.copied().collect(),
            is_finished: is_over || all_failed,
            is_given_up: all_failed && !is_over,
            ..self
        }
    }

    /// For a batch that is one whole round: a hash of its games, whichever came first.
    pub fn round_hash(&self) -> Option<u64> {
        let players = &self.batch.players;
        let game = |record: &GameRecord| {
            hash((players[record.first.index()], &record.layout, record.course()))
        };
        let is_round = self.samples.len() == players.len();
        is_round.then(|| self.samples.iter().map(game).fold(0, u64::wrapping_add))
    }

    /// The same score, which comes from a log with this `digest`.
    pub fn of_log(self, digest: &Digest, is_closed: bool) -> BatchScore {
        // A log's own digest leaves out its closing line, which can decide games too.
        let ending = match (is_closed, self.is_given_up) {
            (false, _) => " open",
            (true, true) => " failed",
            (true, false) => "",
        };
        BatchScore { digest_line: Some(format!("{digest}{ending}")), ..self }
    }

    /// The same score of a match that is being played again, and that is now known as `batch`.
    pub fn resumed_as(mut self, batch: Batch) -> BatchScore {
        for fault in self.accounts.iter_mut().filter_map(|account| account.fault.as_mut()) {
            fault.batch = batch.number;
        }
        BatchScore { batch, failed: Vec::new(), ..self }
    }

    fn lose_the_rest(&mut self) {
        self.void_games = self.batch.setup.games - self.games;
        self.games = self.batch.setup.games;
        for account in &mut self.accounts {
            account.all.losses += self.void_games;
            account.forfeits.not_asked += self.void_games;
        }
    }

    /// Makes every game a loss for all. Who won any of them depends only on who was asked first.
    fn void_all_games(&mut self) {
        self.void_games = self.games;
        for account in &mut self.accounts {
            account.all = Outcomes { losses: self.games, ..Outcomes::default() };
            account.forfeits.not_asked += self.games - account.forfeits.total();
            (account.as_opener, account.as_later) = Default::default();
            (account.forfeit_wins, account.tokens) = (0, 0);
        }
        self.against.iter_mut().for_each(|row| row.fill(Outcomes::default()));
        self.rounds.iter_mut().for_each(|counts| counts.fill(0));
        (self.distinct, self.repeats, self.samples) = Default::default();
    }
}

/// What a game was for a player with `ours` half points, against one with `theirs`.
pub(super) fn compare(ours: Option<u8>, theirs: Option<u8>) -> Option<Outcome> {
    match ours.zip(theirs)? {
        (ours, theirs) if ours > theirs => Some(Outcome::Win),
        (ours, theirs) if ours < theirs => Some(Outcome::Loss),
        (1, 1) => Some(Outcome::Draw),
        _ => None,
    }
}

impl View for BatchScore {
    fn event(&mut self, event: &Event<'_>) {
        // A log with another number of seats is refused once it has been read.
        if let Event::GameOver { record, tally } = event
            && tally.seats() == self.accounts.len()
            && record.tokens.is_some() == self.batch.setup.rules.betting.is_some()
        {
            self.add(record);
        }
    }
}
