//! What the files of this program share. Like them, it is never edited.

use std::fmt::{Debug, Display};
use std::net::TcpListener;
use std::str::FromStr;
use std::time::Duration;

use games::{Betting, BlockPolicy, Cause, Game, LineRules, Move, OnDraw, Phase};
use games::{Rules, Seat, Seed, Setup, WhenBroke};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// How long a socket waits. It guards against hangs, and measures nothing.
pub const PATIENCE: Option<Duration> = Some(Duration::from_secs(120));

pub fn seat(number: u8) -> Seat {
    Seat::new(number).unwrap()
}

/// A free port on this machine, and its address.
pub fn listen() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    (listener, address)
}

/// Asserts that `value` is written as exactly `text`, and is read back from it.
#[track_caller]
pub fn is_json<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T, text: &str) {
    assert_eq!(serde_json::to_string(value).unwrap(), text);
    assert_eq!(&serde_json::from_str::<T>(text).unwrap(), value);
}

/// Asserts that `values` are in ascending order and are spelt as `words`, in text and in JSON.
#[track_caller]
pub fn are_spelt<T, const N: usize>(values: [T; N], words: [&str; N])
where
    T: Serialize + DeserializeOwned + Ord + Debug + Display + FromStr,
{
    assert!(values.is_sorted());
    for (value, word) in values.into_iter().zip(words) {
        is_json(&value, &format!("\"{word}\""));
        assert_eq!(format!("{value:>12}"), format!("{word:>12}"));
        assert_eq!(format!(" {} ", word.to_uppercase()).parse().ok(), Some(value));
    }
}

/// The match of `samples/log-v1-line.jsonl`: three seats, blocking, betting and openings.
pub fn line_setup() -> Setup {
    let (on_draw, when_broke) = (OnDraw::House, WhenBroke::Stop);
    let betting = Some(Betting { tokens: 70, ante: 10, move_cost: 1, on_draw, when_broke });
    let rules = LineRules { seats: 3, size: 5, line: 3, block: BlockPolicy::Best, betting };
    Setup { openings: 2, ..Setup::new(Rules::Line(rules), 9, Seed::new("v1-line")) }
}

/// That match's first game, just after the first block. Seat 3 is out and seat 2 is to move.
pub fn blocked_game(setup: &Setup) -> Game<'_> {
    let mut game = Game::start(setup, 1, setup.ledger()).unwrap();
    play(&mut game, &[Move(3, 2), Move(2, 2)]);
    game.leave(Cause::Illegal, Some("off the board".into()));
    play(&mut game, &[Move(1, 2)]);
    assert_eq!(game.phase(), Phase::Block);
    game.block(Some(Move(2, 1)));
    game
}

/// Plays [`blocked_game`] on until seat 2 wins.
pub fn finish(game: &mut Game<'_>) {
    play(game, &[Move(1, 1)]);
    game.block(Some(Move(3, 4)));
    play(game, &[Move(4, 4), Move(0, 0)]);
}

/// The match of `samples/log-v1-nim.jsonl`, whose piles are 13, 5 and 7.
pub fn nim_setup() -> Setup {
    Setup::new(Rules::NIM, 2, Seed::new("v1-nim"))
}

#[track_caller]
pub fn play(game: &mut Game<'_>, moves: &[Move]) {
    for &mv in moves {
        game.play(mv).unwrap();
    }
}
