//! What the referee sends, in any game.
//!
//! These types can gain fields and variants. Games and reasons that a later referee adds are
//! decoded like any other.
//!
//! `M` is the type of a move. The default, [`Move`], is the two numbers that our own games use.
//! [`Action`] is any JSON, and so serves for every game.

use std::time::Duration;

pub use games::core::{Ending, IllegalMove, Info, Position, Reason, Rules};
use games::core::{Game, PlayerView, Setup, TurnRecord};
use games::hosted::plain_name;
use games::{Action, Ledger, Move, Seat};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Mistake, Notice, Summary, Wants};

/// A message from the referee. Players ignore types and fields that they do not know.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ToPlayer<M = Move> {
    /// The first line of every connection.
    Welcome(Welcome),
    /// A game begins.
    Start(Start),
    /// The player must answer with `move` or `yield`.
    Turn(Turn<M>),
    /// The player made a mistake, or its connection is refused.
    Error(Mistake),
    /// Something that costs the player nothing, but that its author should know.
    Notice(Notice),
    /// A game is over.
    End(End),
    /// The match is over, and the referee closes the connection.
    Bye(Bye),
    /// A type from a later version of the referee.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

impl ToPlayer {
    /// Decodes one line.
    pub fn decode(line: &[u8]) -> Result<ToPlayer, serde_json::Error> {
        ToPlayer::decode_as(line)
    }
}

impl<M: From<Move> + DeserializeOwned> ToPlayer<M> {
    /// Decodes one line, with moves of the type `M`.
    pub fn decode_as(line: &[u8]) -> Result<Self, serde_json::Error> {
        if let Some(turn) = crate::quick_turn::read(line) {
            return Ok(ToPlayer::Turn(turn));
        }
        // A tagged enum buffers every field before it looks at the tag. The referee writes the
        // tag first, so the frequent messages can go straight to their own types.
        match line.strip_prefix(br#"{"type":""#).map(std::str::from_utf8) {
            Some(Ok(rest)) if rest.starts_with("turn\"") => {
                serde_json::from_slice(line).map(Self::Turn)
            }
            Some(Ok(rest)) if rest.starts_with("start\"") => {
                serde_json::from_slice(line).map(Self::Start)
            }
            Some(Ok(rest)) if rest.starts_with("end\"") => {
                serde_json::from_slice(line).map(Self::End)
            }
            _ => serde_json::from_slice(line),
        }
    }
}

/// The seat and the match that a connection has reached.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Welcome {
    /// The protocol's version: 1.
    pub protocol: u32,
    /// The seat that this port belongs to.
    pub seat: Seat,
    /// How many games are planned.
    pub games: u64,
    /// SHA-256 of `{seed}/commit`, in hex.
    pub commitment: String,
    /// The game and its options.
    pub rules: Rules,
    /// The time for each turn; null when this seat has no such limit.
    pub move_time_ms: Option<u64>,
    /// With a game clock, each seat's time at the start of a game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game_time_ms: Option<u64>,
    /// With a game clock, what a seat gains after each move that it makes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub increment_ms: Option<u64>,
}

impl Welcome {
    /// The first line that `seat` gets. `clock` is its time for a move.
    #[doc(hidden)]
    pub fn of(setup: &Setup, seat: Seat, clock: Option<Duration>) -> Welcome {
        Welcome {
            protocol: crate::VERSION,
            seat,
            games: setup.games,
            commitment: setup.seed.commitment(),
            rules: setup.rules.clone(),
            move_time_ms: clock.map(|limit| limit.as_millis() as u64),
            game_time_ms: setup.time.map(|time| time.base.as_millis() as u64),
            increment_ms: setup.time.map(|time| time.increment.as_millis() as u64),
        }
    }
}

/// The beginning of a game.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Start {
    /// The game's number, from 1.
    pub game: u64,
    /// The seat that opens.
    pub first: Seat,
    /// A seed for this seat's own random choices in this game: 32 hex digits. It tells nothing of the
    /// match's seed, or of another seat's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<String>,
}

impl Start {
    /// The beginning of `game`, as `seat` is told it.
    #[doc(hidden)]
    pub fn of(game: &Game, seat: Seat) -> Start {
        let seed = game.setup().seed.derive(format_args!("player/{seat}/{}", game.number()));
        Start { game: game.number(), first: game.first(), seed: Some(seed.reveal().to_owned()) }
    }
}

/// A request for a move. It is complete, so a player needs no memory.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Turn<M = Move> {
    /// Rises with each new turn on this seat. The answer repeats it.
    pub id: u64,
    /// The game's number, from 1.
    pub game: u64,
    /// The turns already taken in this game.
    pub ply: usize,
    /// The seat to move: the receiver's.
    pub seat: Seat,
    /// In a game from a rules file or from OpenSpiel, what the rules call the receiver.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The seats still in this game.
    pub active: Vec<Seat>,
    /// In a game with a board, one string a row. In the built-in games, `.` is empty and a digit is
    /// that seat's mark.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board: Option<Vec<String>>,
    /// In a game with piles, the counters in each.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub piles: Option<Vec<u8>>,
    /// The previous move.
    pub last: Option<M>,
    /// The move that is blocked for this turn.
    pub blocked: Option<M>,
    /// Every legal move. In the built-in games they are in ascending order.
    pub legal: Vec<M>,
    /// If `hello` asked for them, what people call each of the legal moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub names: Option<Vec<String>>,
    /// With `names`, in a game that has no board: the lines that its rules display.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub display: Option<Vec<String>>,
    /// Every move and roll so far. The built-in games send it only if `hello` asked for it, with
    /// null where a seat went out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub history: Option<Vec<Option<M>>>,
    /// If `hello` asked for them, the moves so far as people call them, each with its seat.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub played: Option<Vec<PlayedMove>>,
    /// The most that this turn may still take; null when there is no clock.
    pub time_ms: Option<u64>,
    /// With a game clock, each seat's time left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock_ms: Option<Vec<u64>>,
    /// With a game clock, what a seat gains after each move that it makes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub increment_ms: Option<u64>,
    /// With betting, every seat's balance.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens: Option<Vec<i64>>,
    /// With betting, the pot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pot: Option<i64>,
}

/// A move that has been made.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PlayedMove {
    /// The seat that made it.
    pub seat: Seat,
    /// What it was called among that turn's `names`.
    pub name: String,
}

impl PlayedMove {
    fn all_in(game: &Game) -> Vec<PlayedMove> {
        let of_turn = |turn: &TurnRecord| {
            let mv = turn.mv.as_ref()?;
            // A hosted game may name a move by the state that it was made in.
            let name = match &turn.shown {
                Some(shown) => shown.name.clone().unwrap_or_else(|| plain_name(mv)),
                None => game.state().move_text(mv).typed,
            };
            Some(PlayedMove { seat: turn.seat, name })
        };
        game.turns().iter().filter_map(of_turn).collect()
    }
}

impl Turn<Action> {
    /// The request for `game`'s current turn.
    #[doc(hidden)]
    pub fn of(game: &Game, id: u64, time_ms: Option<u64>) -> Self {
        Turn::as_wanted(game, id, time_ms, Wants::default())
    }

    /// The same, for a player whose `hello` had these `wants`.
    #[doc(hidden)]
    pub fn as_wanted(game: &Game, id: u64, time_ms: Option<u64>, wants: Wants) -> Self {
        let mut turn = Turn {
            id,
            game: game.number(),
            ply: game.ply(),
            seat: game.mover(),
            label: None,
            active: Vec::new(),
            board: None,
            piles: None,
            last: None,
            blocked: None,
            legal: game.legal().to_vec(),
            names: None,
            display: None,
            history: None,
            played: None,
            time_ms,
            clock_ms: None,
            increment_ms: None,
            tokens: None,
            pot: None,
        };
        turn.update_from(game, wants);
        turn
    }

    /// Rewrites everything but `id`, `legal` and `time_ms` from `game`, reusing the memory.
    #[doc(hidden)]
    pub fn update_from(&mut self, game: &Game, wants: Wants) {
        (self.game, self.ply, self.seat) = (game.number(), game.ply(), game.mover());
        let (state, is_hosted) = (game.state(), game.setup().rules.hosted().is_some());
        self.label = state.scene().and_then(|scene| scene.label_of(self.seat)).map(String::from);
        self.names = wants.names.then(|| state.move_names(game.legal()));
        self.display = state.scene().filter(|_| wants.names).and_then(|scene| scene.display());
        let history = || game.history().map(Option::<&Action>::cloned).collect();
        self.history = (wants.history || is_hosted).then(history);
        self.played = wants.played.then(|| PlayedMove::all_in(game));
        self.active.clear();
        self.active.extend(game.active().iter());
        let mut view = PlayerView { board: self.board.take(), piles: self.piles.take() };
        state.write_view(&mut view);
        PlayerView { board: self.board, piles: self.piles } = view;
        (self.last, self.blocked) = (game.last().cloned(), game.blocked().cloned());
        self.clock_ms = game.clocks_ms();
        self.increment_ms = game.setup().time.map(|time| time.increment.as_millis() as u64);
        self.tokens = game.ledger().map(|ledger| ledger.tokens().to_vec());
        self.pot = game.ledger().map(Ledger::pot);
    }

    /// Sets the times for a mover that may take `move_time` for a move, and has `used` some of it.
    #[doc(hidden)]
    pub fn set_times(&mut self, game: &Game, move_time: Option<Duration>, used: Duration) {
        let left = |time: Duration| time.saturating_sub(used).as_millis() as u64;
        self.time_ms = game.time_for_turn(move_time).map(left);
        if let Some((clocks, own)) = self.clock_ms.as_mut().zip(game.clock(self.seat)) {
            clocks[self.seat.index()] = left(own);
        }
    }
}

impl<M> Turn<M> {
    /// With a game clock, the receiver's own time left.
    #[doc(hidden)]
    pub fn own_clock_ms(&self) -> Option<u64> {
        self.clock_ms.as_ref()?.get(self.seat.index()).copied()
    }

    /// The fields that show the state.
    #[doc(hidden)]
    pub fn view(&self) -> PlayerView {
        PlayerView { board: self.board.clone(), piles: self.piles.clone() }
    }

    /// The position that this turn shows; `None` if it does not fit `rules`.
    pub fn position(&self, rules: &Rules) -> Option<Box<dyn Position>> {
        rules.read_position(&self.view())
    }
}

/// The result of a game.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct End {
    /// The game's number.
    pub game: u64,
    /// The winner, or null for a draw.
    pub winner: Option<Seat>,
    /// Why the game ended.
    pub reason: Reason,
    /// Each seat's score, in a game that keeps one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scores: Option<Vec<i64>>,
    /// The final board, in a game with one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board: Option<Vec<String>>,
    /// The final piles, in a game with them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub piles: Option<Vec<u8>>,
    /// With betting, every seat's balance after the game is settled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens: Option<Vec<i64>>,
    /// With betting, the pot after the game is settled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pot: Option<i64>,
}

impl End {
    /// The result of `game`, once it is over.
    #[doc(hidden)]
    pub fn of(game: &Game) -> Option<End> {
        let Ending { winner, reason, scores, .. } = game.ending()?.clone();
        let PlayerView { board, piles } = game.state().view();
        Some(End {
            game: game.number(),
            winner,
            reason,
            scores,
            board,
            piles,
            tokens: game.ledger().map(|ledger| ledger.tokens().to_vec()),
            pot: game.ledger().map(Ledger::pot),
        })
    }

    /// The fields that show the state.
    #[doc(hidden)]
    pub fn view(&self) -> PlayerView {
        PlayerView { board: self.board.clone(), piles: self.piles.clone() }
    }

    /// The final position; `None` if it does not fit `rules`.
    pub fn position(&self, rules: &Rules) -> Option<Box<dyn Position>> {
        rules.read_position(&self.view())
    }
}

/// The end of a match.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Bye {
    /// The seed behind the commitment; null while the match can still be resumed.
    pub seed: Option<String>,
    /// The score.
    pub summary: Summary,
    /// The digest that closes the match's log: 64 hex digits. Absent if there is no log.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
}

impl Bye {
    /// The end of a match with this score. Players are not told where the log is.
    ///
    /// The summary repeats the digest, as it does the seed, so that it is what `--json` prints.
    #[doc(hidden)]
    pub fn of(summary: Summary, digest: Option<String>) -> Bye {
        let summary = Summary { log: None, digest: digest.clone(), ..summary };
        Bye { seed: summary.seed.clone(), summary, digest }
    }
}
