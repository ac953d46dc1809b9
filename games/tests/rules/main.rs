//! The rules, driven through [`Game`] as the referee drives them.

extern crate referee_games as games;

mod betting;
mod invariants;
mod line;
mod nim;
mod pictures;
mod turns;

use games::core::{Game, GameType, Rules, Setup};
use games::{Move, Seat, Seed};

/// A match of the line game.
fn setup(size: u8, line: u8, seats: u8) -> Setup {
    let parameters = [("size", size.into()), ("line", line.into())];
    let mut rules = Rules::new(GameType::named("line").unwrap(), &parameters);
    rules.seats = seats;
    let setup = Setup::new(rules, 100, Seed::new("rules"));
    setup.validate().unwrap();
    setup
}

fn seat(number: u8) -> Seat {
    Seat::new(number).unwrap()
}

/// Plays moves written as `01 22`, a row and a column each.
fn play(game: &mut Game, moves: &str) {
    for word in moves.split(' ').map(str::as_bytes) {
        game.play(Move(word[0] - b'0', word[1] - b'0')).unwrap();
    }
}

/// The winner's number, or 0 for a draw, and the reason.
fn result(game: &Game) -> (u8, &str) {
    let ending = game.ending().unwrap();
    (ending.winner.map_or(0, Seat::number), ending.reason.as_str())
}

fn board_of(game: &Game) -> Vec<String> {
    game.state().view().board.unwrap()
}

/// Why `mv` is refused.
fn refusal(game: &mut Game, mv: Move) -> String {
    game.play(mv).unwrap_err().to_string()
}

/// On 3×3, the opener wins with these.
const OPENER_WINS: &str = "00 10 01 11 02";

/// On 3×3, two players draw with these.
const DRAW: &str = "00 11 22 01 21 20 02 12 10";
