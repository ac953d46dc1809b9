//! The [`Host`] of a trial's games: it delivers messages awkwardly, and allows no wrong answer.

use std::time::Duration;

use games::core::{CannotStart, Game, Rules};
use games::{Action, Seat};
use protocol::message::{Start, ToPlayer, Turn};
use protocol::text::excerpt;
use protocol::{ErrorCode, Mistake, encode};
use serde_json::json;
use tokio::time::{Instant, timeout_at};

use super::failure::{FLUSH, Failure, Symptom};
use super::trial_match::{NoLine, TrialMatch};
use super::trials::Quirk;
use super::{Findings, NO_LIMIT};
use crate::net::Disconnect;
use crate::record::wording::for_people;
use crate::referee::exchange::{Exchange, WrongAnswer};
use crate::referee::game_loop::{self, Host};

/// The pause that keeps two writes from reaching the player in one read.
const GAP: Duration = Duration::from_millis(25);

const CRASH_OR_HANG: &str =
    "if it crashed, fix the error that it printed; if not, keep reading until bye";

/// Plays `count` games with one quirk.
pub async fn play(
    playing: &mut TrialMatch,
    count: u64,
    quirk: Quirk,
    findings: &mut Findings,
) -> Result<(), Box<Failure>> {
    let mut checker = Checker { playing, quirk, findings, repeats_turn: false, latest: None };
    for _ in 0..count {
        if let Err(mut failure) = checker.play_game().await {
            failure.asked = checker.latest;
            return Err(failure);
        }
    }
    checker.expect_silence().await
}

struct Checker<'a> {
    playing: &'a mut TrialMatch,
    quirk: Quirk,
    findings: &'a mut Findings,
    /// Whether the player's next turn is sent twice.
    repeats_turn: bool,
    /// The latest message, for the report.
    latest: Option<String>,
}

impl Host for Checker<'_> {
    type Error = Box<Failure>;

    async fn announce_start(&mut self, game: &Game) -> Result<(), Box<Failure>> {
        self.announce(&ToPlayer::Start(Start::of(game, self.playing.seat))).await
    }

    /// The move that a player who overlooks blocks is likeliest to choose.
    async fn choose_block(&mut self, game: &Game) -> Result<Option<Action>, Box<Failure>> {
        let candidates = game.block_candidates();
        let winning = candidates.iter().find(|action| wins_at_once(game, action));
        let favourite = self.findings.favourite.as_ref().filter(|one| candidates.contains(one));
        Ok(winning.or(favourite).or(candidates.first()).cloned())
    }

    async fn take_turn(&mut self, game: &mut Game) -> Result<(), Box<Failure>> {
        if game.mover() != self.playing.seat {
            let label = format!("checker/{}/{}", game.number(), game.ply());
            let action =
                game.setup().seed.pick(label, &game.legal().to_vec()).expect("a mover has a move");
            return Ok(game_loop::play_own_move(game, action)?);
        }
        self.playing.last_id += 1;
        if std::mem::take(&mut self.repeats_turn) {
            self.ask(&mut game.clone()).await?;
            let message = "this is a test: answer the same turn again".into();
            let error = Mistake { code: ErrorCode::BadMessage, message, retries_left: Some(1) };
            self.announce(&ToPlayer::Error(error)).await?;
        }
        self.ask(game).await
    }
}

/// Whether `action` would win, if nothing were blocked on this turn.
fn wins_at_once(game: &Game, action: &Action) -> bool {
    let mut after = game.clone();
    after.block(None);
    after.play(action.clone()).is_ok()
        && after.ending().is_some_and(|end| end.winner == Some(game.mover()))
}

impl Checker<'_> {
    /// Plays the next game, unless too few seats can pay for one.
    async fn play_game(&mut self) -> Result<(), Box<Failure>> {
        let (setup, ledger) = (self.playing.setup.clone(), self.playing.ledger.clone());
        let mut game =
            match crate::rules::start_game(&setup, self.playing.tally.games() + 1, ledger) {
                Ok(game) => game,
                Err(CannotStart::NoAnte) => return Ok(()),
                Err(CannotStart::Rules(failure)) => return Err(failure.into()),
            };
        self.repeats_turn = self.quirk == Quirk::RepeatedTurn;
        let (record, end) = game_loop::play(self, &mut game).await?;
        self.playing.tally.add(&record);
        self.playing.ledger = game.ledger().cloned();
        self.announce(&ToPlayer::End(end)).await
    }

    /// Sends a message, and checks that it gets no answer.
    async fn announce(&mut self, message: &ToPlayer<Action>) -> Result<(), Box<Failure>> {
        self.send(message).await?;
        if self.quirk == Quirk::JoinedPackets { Ok(()) } else { self.expect_silence().await }
    }

    /// Sends the turn, and plays the answer.
    async fn ask(&mut self, game: &mut Game) -> Result<(), Box<Failure>> {
        let (id, clock) = (self.playing.last_id, game.time_for_turn(self.playing.move_time));
        let time_ms = clock.map(|clock| clock.as_millis() as u64);
        let turn = Turn::as_wanted(game, id, time_ms, self.playing.player.connection.wants);
        self.send(&ToPlayer::Turn(turn)).await?;
        let deadline = Instant::now() + clock.unwrap_or(NO_LIMIT);
        let watching = self.findings.nagle.watch_answer(&mut self.playing.player.connection);
        let _ = timeout_at(deadline, watching).await;
        let line = self.playing.next_line(deadline.saturating_duration_since(Instant::now())).await;
        let line = line.map_err(|why| self.no_answer(why))?;
        self.findings.answers += 1;
        if let Some(wrong) = Exchange::new(id, 0, None).play(&line, game)? {
            let mut failure = self.quote(wrong_answer(wrong, id, &game.setup().rules), &line);
            if self.playing.is_function {
                failure.hint = "return one of game.actions(state)".into();
            }
            return Err(failure.with_symptom(Symptom::WrongAnswer));
        }
        if let (1, Some(opening)) = (game.ply(), game.last()) {
            self.findings.favourite = Some(opening.clone());
        }
        Ok(())
    }

    async fn send(&mut self, message: &ToPlayer<Action>) -> Result<(), Box<Failure>> {
        let mut line = Vec::new();
        encode(message, &mut line);
        if self.quirk == Quirk::UnknownFields {
            self.deliver(b"{\"type\":\"added_later\",\"text\":\"pass over this\"}\n").await;
            self.expect_silence().await?;
            let extra = json!({"list": [[9, 9], null, -1.5], "text": "a \"quote\", a } and an é"});
            line.truncate(line.len() - "}\n".len());
            line.extend(format!(",\"added_later\":{extra}}}\n").bytes());
        }
        self.deliver(&line).await;
        Ok(())
    }

    /// Queues a line. It goes out when we next read from the player, so lines with no read between
    /// them share a packet. A split line takes three, the last being its newline alone.
    async fn deliver(&mut self, line: &[u8]) {
        self.latest = Some(excerpt(line.trim_ascii()));
        let connection = &mut self.playing.player.connection;
        if self.quirk != Quirk::SplitPackets {
            return connection.queue_bytes(line);
        }
        let (text, newline) = line.split_at(line.len() - 1);
        let (front, back) = text.split_at(text.len() / 2);
        for piece in [front, back] {
            connection.queue_bytes(piece);
            connection.flush();
            tokio::time::sleep(GAP).await;
        }
        connection.queue_bytes(newline);
    }

    async fn expect_silence(&mut self) -> Result<(), Box<Failure>> {
        match self.playing.next_line(GAP).await {
            Err(NoLine::TimedOut) => Ok(()),
            Err(why) => Err(self.no_answer(why)),
            Ok(line) => {
                let hint = "answer only messages whose type is turn, and each of them once";
                let failure = Failure::new("it sent a line out of turn", hint);
                Err(self.quote(failure.with_symptom(Symptom::OutOfTurn), &line))
            }
        }
    }

    fn no_answer(&self, why: NoLine) -> Box<Failure> {
        let unfinished = self.playing.player.connection.unfinished().trim_ascii();
        let symptom =
            if matches!(why, NoLine::TimedOut) { Symptom::Silent } else { Symptom::Closed };
        let mut failure = match why {
            NoLine::Disconnect(Disconnect::LineTooLong(error)) => {
                Failure::new(error.to_string(), FLUSH)
            }
            NoLine::Disconnect(_) => Failure::new("it closed the connection", self.likely_cause()),
            NoLine::TimedOut => {
                let game_time = self.playing.setup.time.map(|time| time.base);
                let limit = self.playing.move_time.into_iter().chain(game_time).min();
                let seconds = limit.unwrap_or_default().as_secs_f64();
                let late = format!("no answer came within {seconds} s");
                match (unfinished, self.findings.answers) {
                    ([_, ..], _) => Failure::new("its answer has no newline", FLUSH),
                    (_, 0) => Failure::new(late, FLUSH),
                    _ => Failure::new(late, self.likely_cause()),
                }
            }
        };
        if self.playing.is_function {
            failure.hint = match symptom {
                Symptom::Silent => {
                    "return a move sooner: a third parameter, time_left, is the seconds that it has"
                }
                _ => "fix the error that it printed",
            }
            .into();
        }
        self.quote(failure.with_symptom(symptom), unfinished)
    }

    /// What most often makes a player crash or hang in this trial.
    fn likely_cause(&self) -> &'static str {
        let rules = &self.playing.setup.rules;
        match self.quirk {
            Quirk::RepeatedTurn => "after an error the same turn comes again: answer it again",
            Quirk::SplitPackets => "one read may bring part of a message: read up to the newline",
            Quirk::JoinedPackets => "one read may bring several messages: take them line by line",
            Quirk::UnknownFields => "ignore types and fields that you do not know",
            _ if rules.hosted().is_some() => CRASH_OR_HANG,
            _ if rules.seats > 2 => "a board may hold the marks 1 to 9; yours is the turn's seat",
            _ if rules.betting.is_some() => "with betting, turn and end also have tokens and pot",
            _ if rules.block != games::BlockPolicy::Off => {
                "blocked is [row, col] or null; choose from legal, which leaves that cell out"
            }
            _ if self.playing.seat != Seat::FIRST => {
                "answer each turn from its own seat, board and legal"
            }
            _ => CRASH_OR_HANG,
        }
    }

    fn quote(&self, failure: Box<Failure>, line: &[u8]) -> Box<Failure> {
        failure.quoting(line, self.playing.key.as_deref())
    }
}

/// What to say of a line that does not answer the turn with this `id`.
pub fn wrong_answer(wrong: WrongAnswer, id: u64, rules: &Rules) -> Box<Failure> {
    match wrong {
        WrongAnswer::OtherId(given) => Failure::new(
            format!("it answered id {given}, but the turn's id is {id}"),
            "copy the id from the turn, and answer nothing but turns",
        ),
        WrongAnswer::Illegal(illegal) => {
            let what = for_people(&illegal.to_string(), rules);
            Failure::new(what, format!("{}: choose from legal", illegal.hint()))
        }
        WrongAnswer::SecondHello => Failure::new("it said hello again", "send hello only once"),
        WrongAnswer::Malformed(bad) => Failure::new(
            bad.message,
            r#"answer {"type":"move","id":ID,"move":MOVE}, with the turn's id and one of its legal moves"#,
        ),
    }
}
