//! One request for a move, as a state machine: ids, retries and stale answers.
//!
//! It is fed the player's lines and plays them on the [`Game`]. It has no socket and no clock.

use std::time::Duration;

use games::core::{Game, IllegalMove, Info, PlayError, RulesFailure};
use games::{Action, Cause};
use protocol::message::ToPlayer;
use protocol::text::excerpt;
use protocol::{BadMessage, ErrorCode, Mistake, Notice, ToReferee};

use crate::common::keys;

/// A turn that is waiting for its answer.
#[derive(Debug)]
pub struct Exchange<'a> {
    id: u64,
    retries_left: u32,
    /// The latest earlier turn that the player answered during this one.
    stale: Option<u64>,
    /// The seat's key, which is redacted when a line is quoted.
    key: Option<&'a str>,
}

/// Why a line is not an answer to the turn.
#[derive(Debug)]
pub enum WrongAnswer {
    /// It answers the turn with this id.
    OtherId(u64),
    /// The move is held as text that is safe to quote.
    Illegal(IllegalMove<String>),
    SecondHello,
    Malformed(BadMessage),
}

/// What the table does after a line.
#[derive(Debug, PartialEq)]
pub enum NextStep {
    /// The turn is over: the player moved or yielded.
    Done,
    /// Send this error, and then the same turn again.
    Retry(ToPlayer),
    /// Send this error. The player is out as `illegal`.
    Out(ToPlayer),
    /// The line answered an earlier turn. Send the notice, if there is one, and go on waiting.
    Ignored(Option<ToPlayer>),
}

impl<'a> Exchange<'a> {
    pub fn new(id: u64, retries: u32, key: Option<&'a str>) -> Exchange<'a> {
        Exchange { id, retries_left: retries, stale: None, key }
    }

    /// Plays the move or the yield in `line`, or says what is wrong with it and changes nothing.
    pub fn play(&self, line: &[u8], game: &mut Game) -> Result<Option<WrongAnswer>, RulesFailure> {
        Ok(match ToReferee::decode(line) {
            Ok(ToReferee::Move { id, .. } | ToReferee::Yield { id }) if id != self.id => {
                Some(WrongAnswer::OtherId(id))
            }
            Ok(ToReferee::Move { mv, .. }) => match game.play(mv) {
                Ok(()) => None,
                Err(PlayError::Illegal(illegal)) => Some(self.refuse(illegal)),
                Err(PlayError::Rules(failure)) => return Err(failure),
            },
            Ok(ToReferee::Yield { .. }) => {
                game.leave(Cause::Yield, None)?;
                None
            }
            Ok(ToReferee::Hello(_)) => Some(WrongAnswer::SecondHello),
            Err(bad) => Some(WrongAnswer::Malformed(bad)),
        })
    }

    fn refuse(&self, illegal: IllegalMove<Action>) -> WrongAnswer {
        match illegal {
            IllegalMove::Malformed { mv, shape } => {
                WrongAnswer::Malformed(BadMessage::wrong_field("move", &mv.to_json(), shape))
            }
            other => WrongAnswer::Illegal(other.map(|mv| self.quote(mv.to_string().as_bytes()))),
        }
    }

    /// As [`Exchange::play`], but allows a late answer, and mistakes while retries are left.
    pub fn judge(&mut self, line: &[u8], game: &mut Game) -> Result<NextStep, RulesFailure> {
        let Some(wrong) = self.play(line, game)? else { return Ok(NextStep::Done) };
        let (code, problem) = match wrong {
            WrongAnswer::OtherId(id) | WrongAnswer::Malformed(BadMessage { id: Some(id), .. })
                if id != self.id =>
            {
                if (1..self.id).contains(&id) {
                    return Ok(self.ignore(id));
                }
                (ErrorCode::BadMessage, format!("no turn with id {id} has been sent"))
            }
            WrongAnswer::Illegal(illegal) => (ErrorCode::IllegalMove, illegal.to_string()),
            WrongAnswer::Malformed(bad) if bad.code != ErrorCode::BadProtocol => {
                (bad.code, bad.message)
            }
            // A `hello`, of this version of the protocol or of another.
            _ => (ErrorCode::BadMessage, "a second hello came; send it once".into()),
        };
        self.count_mistake(code, problem, line, game)
    }

    /// The `info` of the move in `line`, if it has one.
    pub fn info_in(&self, line: &[u8]) -> Option<Info> {
        protocol::read_info(&keys::redact(line, self.key))
    }

    /// The `rules_fail_after` of the yield in `line`, if it has one.
    pub fn suspicion_in(line: &[u8]) -> Option<Vec<Action>> {
        let mut fields: serde_json::Value = serde_json::from_slice(line).ok()?;
        serde_json::from_value(fields.get_mut("rules_fail_after")?.take()).ok()
    }

    /// The message for a player that has used up `limit`. `unfinished` is what the player sent with
    /// no newline.
    pub fn describe_timeout(&self, limit: Duration, unfinished: &[u8]) -> String {
        let seconds = limit.as_micros() as f64 / 1e6;
        let mut detail = format!("no answer to id {} within {seconds} s", self.id);
        if let Some(stale) = self.stale {
            detail += &format!("; it answered the stale id {stale}, which was ignored");
        }
        if !unfinished.trim_ascii().is_empty() {
            detail += &format!("; it sent this with no newline: {}", self.quote(unfinished));
        }
        detail
    }

    fn ignore(&mut self, earlier: u64) -> NextStep {
        let first = self.stale.replace(earlier).is_none();
        NextStep::Ignored(first.then(|| {
            ToPlayer::Notice(Notice {
                code: "stale_id".into(),
                message: format!(
                    "the answer to id {earlier} came after that turn ended, and is ignored; \
                     the turn now is id {}",
                    self.id
                ),
            })
        }))
    }

    fn count_mistake(
        &mut self,
        code: ErrorCode,
        mut message: String,
        line: &[u8],
        game: &mut Game,
    ) -> Result<NextStep, RulesFailure> {
        if code == ErrorCode::BadMessage {
            message += &format!("; expected a move or a yield with id {}", self.id);
        }
        let retries_left = self.retries_left.checked_sub(1);
        self.retries_left = retries_left.unwrap_or(0);
        if retries_left.is_some() {
            return Ok(NextStep::Retry(ToPlayer::Error(Mistake { code, message, retries_left })));
        }
        game.leave(Cause::Illegal, Some(format!("{message}; it sent: {}", self.quote(line))))?;
        Ok(NextStep::Out(ToPlayer::Error(Mistake { code, message, retries_left })))
    }

    fn quote(&self, line: &[u8]) -> String {
        excerpt(keys::redact(line, self.key).as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use games::core::{GAMES, Rules, Setup};
    use games::{Seat, Seed};

    use super::*;

    fn setup() -> Setup {
        Setup::new(Rules::new(GAMES[0], &[]), 1, Seed::new("s"))
    }

    fn mistake(step: Result<NextStep, RulesFailure>) -> Mistake {
        match step.unwrap() {
            NextStep::Retry(ToPlayer::Error(error)) | NextStep::Out(ToPlayer::Error(error)) => {
                error
            }
            other => panic!("{other:?} is not an error"),
        }
    }

    #[test]
    fn the_third_mistake_is_a_loss_that_quotes_the_line() {
        let setup = setup();
        let mut game = Game::start(&setup, 1, None).unwrap();
        let mut exchange = Exchange::new(1, 2, None);
        let off_board = br#"{"type":"move","id":1,"move":[7,7]}"#;
        let left = [(); 3].map(|()| mistake(exchange.judge(off_board, &mut game)).retries_left);
        assert_eq!(left, [Some(1), Some(0), None]);
        let ending = game.ending().unwrap();
        assert_eq!((ending.winner, ending.reason.as_str()), (Seat::new(2), "illegal"));
        assert!(game.turns()[0].detail.as_ref().unwrap().contains(r#""move":[7,7]"#));
    }

    #[test]
    fn a_move_of_the_wrong_shape_is_told_the_right_one() {
        use ErrorCode::{BadMessage, IllegalMove};
        let mut game = Game::start(&setup(), 1, None).unwrap();
        for (mv, code, words) in [
            ("[0,0,0]", BadMessage, r#""move" is [0,0,0]; it must be two whole numbers"#),
            ("[0.5,0]", BadMessage, r#""move" is [0.5,0];"#),
            ("null", BadMessage, r#""move" is missing; it must be two whole numbers"#),
            ("[-1,300]", IllegalMove, "[-1,300] is out of range"),
        ] {
            let line = format!(r#"{{"type":"move","id":2,"move":{mv}}}"#);
            let error = mistake(Exchange::new(2, 1, None).judge(line.as_bytes(), &mut game));
            assert!(error.code == code && error.message.starts_with(words), "{error:?}");
        }
    }

    #[test]
    fn a_stale_answer_is_free_noticed_once_and_named_in_the_timeout() {
        let setup = setup();
        let mut game = Game::start(&setup, 1, None).unwrap();
        let mut exchange = Exchange::new(5, 0, None);
        let late = br#"{"type":"move","id":4,"move":[0,0]}"#;
        assert!(matches!(exchange.judge(late, &mut game), Ok(NextStep::Ignored(Some(_)))));
        assert_eq!(exchange.judge(late, &mut game), Ok(NextStep::Ignored(None)));
        assert_eq!(game.ply(), 0);
        let detail = exchange.describe_timeout(Duration::from_secs(1), b"{\"type\"");
        assert!(detail.contains("stale id 4") && detail.contains("no newline"), "{detail}");
    }

    #[test]
    fn a_missing_or_unissued_id_is_a_bad_message_that_names_the_right_one() {
        let setup = setup();
        let mut game = Game::start(&setup, 1, None).unwrap();
        for line in [
            r#"{"type":"move","move":[0,0]}"#,
            r#"{"type":"move","id":0,"move":[0,0]}"#,
            r#"{"type":"yield","id":8}"#,
            r#"{"type":"hello","protocol":2}"#,
        ] {
            let error = mistake(Exchange::new(7, 1, None).judge(line.as_bytes(), &mut game));
            assert_eq!(error.code, ErrorCode::BadMessage);
            assert!(error.message.ends_with("id 7"), "{}", error.message);
        }
        assert_eq!(game.ply(), 0);
    }
}
