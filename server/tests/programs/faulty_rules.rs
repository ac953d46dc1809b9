//! A `referee` with a game whose rules go wrong, in the way that `--fault` chooses.
//!
//! The moves are 0, "" and false. Whoever makes the third wins, but in a game that seat 2 opens
//! the rules go wrong.

use std::sync::Arc;

use games::core::{
    Cell, Ending, GAMES, GameState, GameType, LegalMoves, Next, Parameter, Picture, PlayerView,
    Preset, Reason, RulesFailure, Shape, StartOptions, Step, Variant,
};
use games::{Action, Seat, SeatSet};
use serde_json::json;

fn main() -> std::process::ExitCode {
    GAMES.register(&FAULTY);
    referee::cli::main()
}

const THIRD: Reason = Reason::new("third");

const FAULT: Parameter = Parameter {
    name: "fault",
    value_name: "N",
    help: "What goes wrong: 0 for nothing, or 1 to 7",
    label: "Fault",
    range: 0..=7,
    default: 0,
    choices: &[],
};

static FAULTY: GameType = GameType {
    parameters: &[FAULT],
    presets: &[Preset { players: &["random", "random"], ..Preset::new("faulty", &[], 4) }],
    seats: 2..=3,
    endings: &[(THIRD, "with the third move")],
    ..GameType::new("faulty", "Faulty", |rules| {
        Ok(Variant::new("Faulty".into(), 3, Count { fault: rules.number(&FAULT)?, moves: 0 }))
    })
};

#[derive(Debug)]
struct Count {
    fault: u8,
    moves: u8,
}

fn turn_of(mover: Seat) -> Next {
    Next::Turn {
        mover,
        legal: [json!(0), json!(""), json!(false)].map(Action::from).to_vec().into(),
    }
}

impl GameState for Count {
    fn start(&self, options: &StartOptions<'_>) -> Result<Step, RulesFailure> {
        let fault = if options.first == Seat::FIRST { 0 } else { self.fault };
        Ok(Step { state: Arc::new(Count { fault, moves: 0 }), next: turn_of(options.first) })
    }

    fn apply(&self, _: &Action, mover: Seat, active: SeatSet) -> Result<Step, RulesFailure> {
        let (moves, stranger) = (self.moves + 1, Seat::new(9).unwrap());
        let next = match (moves, self.fault) {
            (2, 1) => return Err(RulesFailure("division by zero".into())),
            (2, 2) => Next::Turn { mover, legal: LegalMoves::NONE },
            (2, 3) => turn_of(stranger),
            (2, 4) => Next::Over(Ending::new(Some(stranger), THIRD)),
            (2, 5) => Next::Turn { mover, legal: vec![Action::from(json!(null))].into() },
            (_, 6) => turn_of(mover),
            (2, 7) => {
                std::thread::sleep(std::time::Duration::from_secs(3));
                turn_of(mover)
            }
            (3, _) => Next::Over(Ending::new(Some(mover), THIRD)),
            _ => turn_of(active.after(mover)),
        };
        Ok(Step { state: Arc::new(Count { moves, ..*self }), next })
    }

    fn write_view(&self, _: &mut PlayerView) {}

    fn picture(&self, _: Option<&Action>, _: Option<Seat>) -> Picture {
        Picture::new(Shape::Grid, 0, 0, |_| Cell::default())
    }
}
