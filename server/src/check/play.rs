//! Playing games against the player, and judging each answer.

use games::{Cause, Game, IllegalMove, Move, Phase};
use protocol::text::excerpt;
use protocol::{End, ErrorCode, Mistake, Start, ToPlayer, ToReferee, Turn, encode};
use serde_json::json;

use super::Progress;
use super::fault::{FLUSH, Fault};
use super::peer::{GAP, Silence};
use super::session::{FOR_EVER, Session};
use super::trials::Quirk;

const ANSWER: &str = r#"answer {"type":"move","id":ID,"move":[A,B]}, with the turn's id"#;

/// Plays `count` games with one quirk. The checker's own moves are random.
pub async fn games(
    session: &mut Session,
    count: u64,
    quirk: Quirk,
    progress: &mut Progress,
) -> Result<(), Box<Fault>> {
    let setup = session.setup.clone();
    let mut dealer = Dealer { session, quirk, progress, held: Vec::new(), latest: None };
    for _ in 0..count {
        let (number, ledger) = (dealer.session.tally.games() + 1, dealer.session.ledger.clone());
        let Some(game) = Game::start(&setup, number, ledger) else { break };
        dealer.play(game).await.map_err(|mut fault| {
            fault.asked = dealer.latest.take();
            fault
        })?;
    }
    dealer.release().await
}

struct Dealer<'a> {
    session: &'a mut Session,
    quirk: Quirk,
    progress: &'a mut Progress,
    /// With joined packets, the messages that wait to go out in one write.
    held: Vec<u8>,
    /// The latest message, for the report.
    latest: Option<String>,
}

impl Dealer<'_> {
    async fn play(&mut self, mut game: Game<'_>) -> Result<(), Box<Fault>> {
        self.tell(&ToPlayer::Start(Start { game: game.number(), first: game.first() })).await?;
        let (mut repeat, mut legal) = (self.quirk == Quirk::RepeatedTurn, Vec::new());
        loop {
            match game.phase() {
                Phase::Over { .. } => break,
                Phase::Block => game.block(self.most_awkward_block(&game)),
                Phase::Move if game.mover() == self.session.seat => {
                    self.session.id += 1;
                    if std::mem::take(&mut repeat) {
                        self.ask(&mut game.clone()).await?;
                        let message = "this is a test: answer the same turn again".into();
                        let (code, retries_left) = (ErrorCode::BadMessage, Some(1));
                        self.tell(&ToPlayer::Error(Mistake { code, message, retries_left }))
                            .await?;
                    }
                    self.ask(&mut game).await?;
                }
                Phase::Move | Phase::Opening(_) | Phase::Broke => {
                    game.legal_into(&mut legal);
                    let label = format!("checker/{}/{}", game.number(), game.ply());
                    if game.setup().seed.pick(label, &legal).is_none_or(|mv| game.play(mv).is_err())
                    {
                        game.leave(Cause::Broke, None);
                    }
                }
            }
        }
        if let Some((record, end)) = game.record().zip(End::of(&game)) {
            self.session.tally.add(&record);
            self.session.ledger = game.ledger().cloned();
            self.tell(&ToPlayer::End(end)).await?;
        }
        Ok(())
    }

    /// The cell that a player who overlooks blocks is likeliest to choose.
    fn most_awkward_block(&self, game: &Game<'_>) -> Option<Move> {
        let (candidates, board) = (game.block_candidates(), game.position().board()?);
        let winning = candidates.iter().copied().find(|&c| board.completes_line(c, game.mover()));
        let favourite = self.progress.favourite.filter(|cell| candidates.contains(cell));
        winning.or(favourite).or(candidates.first().copied())
    }

    /// Sends a message that needs no answer, and checks that it gets none.
    async fn tell(&mut self, message: &ToPlayer) -> Result<(), Box<Fault>> {
        self.send(message).await?;
        if self.quirk == Quirk::JoinedPackets { Ok(()) } else { self.expect_silence().await }
    }

    async fn release(&mut self) -> Result<(), Box<Fault>> {
        self.session.peer.send(&std::mem::take(&mut self.held)).await;
        self.expect_silence().await
    }

    async fn send(&mut self, message: &ToPlayer) -> Result<(), Box<Fault>> {
        let mut line = Vec::new();
        encode(message, &mut line);
        if self.quirk == Quirk::UnknownFields {
            self.put(b"{\"type\":\"added_later\",\"text\":\"pass over this\"}\n").await;
            self.expect_silence().await?;
            let extra = json!({"list": [[9, 9], null, -1.5], "text": "a \"quote\", a } and an é"});
            line.truncate(line.len() - "}\n".len());
            line.extend(format!(",\"added_later\":{extra}}}\n").bytes());
        }
        self.put(&line).await;
        Ok(())
    }

    async fn put(&mut self, line: &[u8]) {
        self.latest = Some(excerpt(line.trim_ascii()));
        match self.quirk {
            Quirk::JoinedPackets => self.held.extend(line),
            Quirk::SplitPackets => self.session.peer.send_in_pieces(line).await,
            _ => self.session.peer.send(line).await,
        }
    }

    async fn expect_silence(&mut self) -> Result<(), Box<Fault>> {
        match self.session.peer.line(GAP).await {
            Err(Silence::TimedOut) => Ok(()),
            Err(silence) => Err(self.no_answer(&silence)),
            Ok(line) => {
                let hint = "answer only messages whose type is turn, and each of them once";
                Err(self.quote(Fault::new("it sent a line out of turn", hint), &line))
            }
        }
    }

    /// Sends the turn, and plays the answer.
    async fn ask(&mut self, game: &mut Game<'_>) -> Result<(), Box<Fault>> {
        let (id, clock) = (self.session.id, self.session.move_time);
        let time_ms = clock.map(|clock| clock.as_millis() as u64);
        self.send(&ToPlayer::Turn(Turn::of(game, id, time_ms))).await?;
        self.session.peer.send(&std::mem::take(&mut self.held)).await;
        let line = self.session.peer.line(clock.unwrap_or(FOR_EVER)).await;
        let line = line.map_err(|silence| self.no_answer(&silence))?;
        self.progress.answers += 1;
        let fault = match ToReferee::decode(&line) {
            Ok(ToReferee::Move { id: given, .. } | ToReferee::Yield { id: given })
                if given != id =>
            {
                let hint = "copy the id from the turn, and answer nothing but turns";
                Fault::new(format!("it answered id {given}, but the turn's id is {id}"), hint)
            }
            Ok(ToReferee::Move { mv, .. }) => match game.play(mv) {
                Ok(()) => {
                    if game.ply() == 1 {
                        self.progress.favourite = Some(mv);
                    }
                    return Ok(());
                }
                Err(illegal) => Fault::new(illegal.to_string(), legal_hint(&illegal)),
            },
            Ok(ToReferee::Yield { .. }) => {
                game.leave(Cause::Yield, None);
                return Ok(());
            }
            Ok(ToReferee::Hello(_)) => Fault::new("it said hello again", "send hello only once"),
            Err(bad) => Fault::new(bad.message, ANSWER),
        };
        Err(self.quote(fault, &line))
    }

    fn no_answer(&mut self, silence: &Silence) -> Box<Fault> {
        let unfinished = self.session.peer.unfinished();
        let fault = match silence {
            Silence::Endless(error) => Fault::new(error.to_string(), FLUSH),
            Silence::Closed => Fault::new("it closed the connection", self.likely_cause()),
            Silence::TimedOut => {
                self.progress.silences += 1;
                let seconds = self.session.move_time.unwrap_or_default().as_secs_f64();
                let late = format!("no answer came within {seconds} s");
                match (unfinished, self.progress.answers) {
                    ([_, ..], _) => Fault::new("its answer has no newline", FLUSH),
                    (_, 0) => Fault::new(late, FLUSH),
                    _ => Fault::new(late, self.likely_cause()),
                }
            }
        };
        self.quote(fault, unfinished)
    }

    /// What most often makes a player crash or hang in this trial.
    fn likely_cause(&self) -> &'static str {
        let rules = &self.session.setup.rules;
        match self.quirk {
            Quirk::RepeatedTurn => "after an error the same turn comes again: answer it again",
            Quirk::SplitPackets => "one read may bring part of a message: read up to the newline",
            Quirk::JoinedPackets => "one read may bring several messages: take them line by line",
            Quirk::UnknownFields => "pass over types and fields that you do not know",
            _ if rules.seats() > 2 => "a board may hold the marks 1 to 9; yours is the turn's seat",
            _ if rules.betting().is_some() => "with betting, turn and end also have tokens and pot",
            _ if rules.block() != games::BlockPolicy::Off => {
                "blocked is [row, col] or null; choose from legal, which leaves that cell out"
            }
            _ => "keep reading until bye, and answer each turn from its own seat, board and legal",
        }
    }

    fn quote(&self, fault: Box<Fault>, line: &[u8]) -> Box<Fault> {
        fault.quoting(line, self.session.key.as_deref())
    }
}

fn legal_hint(illegal: &IllegalMove) -> &'static str {
    match illegal {
        IllegalMove::Blocked(_) => "a blocked cell looks empty in board: choose from legal",
        IllegalMove::OffBoard(..) => "rows and columns count from 0: choose from legal",
        IllegalMove::Taken(..) => {
            "a move is [row, col], on the board in this turn: choose from legal"
        }
        _ => "a move is [pile, take], with piles from 0: choose from legal",
    }
}
