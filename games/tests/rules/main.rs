//! The rules, driven through [`games::Game`] as the referee drives them.

extern crate referee_games as games;

mod betting;
mod invariants;
mod line;
mod nim;
mod turns;

use games::{Game, LineRules, Move, Phase, Reason, Rules, Seat, Seed, Setup};

fn setup(rules: LineRules) -> Setup {
    let setup = Setup::new(Rules::Line(rules), 100, Seed::new("rules"));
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

fn won(winner: u8, reason: Reason) -> Phase {
    Phase::Over { winner: Some(seat(winner)), reason }
}

const DRAWN: Phase = Phase::Over { winner: None, reason: Reason::Full };

/// On 3×3, the opener wins with these.
const OPENER_WINS: &str = "00 10 01 11 02";

/// On 3×3, two players draw with these.
const DRAW: &str = "00 11 22 01 21 20 02 12 10";
