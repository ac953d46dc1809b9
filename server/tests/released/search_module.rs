//! `games::search`. Never edit this file.

use std::fmt::Debug;
use std::hash::Hash;
use std::panic::UnwindSafe;
use std::str::FromStr;

use games::line::Board;
use games::search::{
    Analysis, Blocker, Options, Searcher, Situation, Solution, Value, is_hopeless, solve,
};
use games::{BlockPolicy, LineRules, Move, Seat, SeatSet, UnknownWord};

use crate::support::{are_spelt, blocked_game, line_setup, seat};

#[test]
fn shapes() {
    closed_struct! { Situation {
        board: &Board, mover: Seat, active: SeatSet, blocked: Option<Move>,
    } }
    closed_struct! { Options {
        nodes: Option<u64>, depth: Option<u8>, plain: bool, move_time_ms: Option<u64>,
    } }
    closed_struct! { Analysis {
        best: Vec<Move>, proven_loss: bool, nodes: u64, interrupted: bool,
    } }
    closed_struct! { Solution { value: Value, best: Option<Move>, nodes: u64 } }
    variants! { Value { Win, Draw, Loss, Unknown } }
}

#[test]
fn traits() {
    auto_traits!(Situation, Options, Analysis, Solution, Value);
    implements!(Searcher, Blocker: Debug + Send + Unpin + UnwindSafe);
    implements!(Situation: Debug + Copy);
    implements!(Options: Debug + Copy + Default + Eq);
    implements!(Analysis: Debug + Clone + Eq);
    implements!(Solution: Debug + Copy + Eq);
    implements!(Value: Copy + Hash + FromStr<Err = UnknownWord>);
    let values = [Value::Win, Value::Draw, Value::Loss, Value::Unknown];
    are_spelt(values, ["win", "draw", "loss", "unknown"]);
}

#[test]
fn signatures() {
    let _: fn(LineRules, Options) -> Searcher = Searcher::new;
    let _: fn(&mut Searcher, &Situation, &dyn Fn() -> bool) -> Analysis = Searcher::analyse;
    let _: fn(LineRules) -> Blocker = Blocker::new;
    let _: fn(&mut Blocker, &Situation) -> Option<Vec<Move>> = Blocker::quick;
    let _: fn(&mut Blocker, &Situation) -> Vec<Move> = Blocker::kept;
    let _: fn(&LineRules, &Situation, u64) -> Solution = solve;
    let _: fn(&LineRules, &Situation) -> bool = is_hopeless;
    let _: for<'a> fn(Situation<'a>) -> &'a Board = |situation| situation.board;
}

fn board(rows: [&str; 3]) -> Board {
    Board::from_rows(&rows, 3).unwrap()
}

fn to_move(board: &Board, mover: u8) -> Situation<'_> {
    Situation { board, mover: seat(mover), active: SeatSet::all(2), blocked: None }
}

#[test]
fn the_searcher_and_the_solver() {
    let rules = LineRules::plain(3, 3);
    let mut searcher = Searcher::new(rules, Options::default());
    for (rows, mover, value, best) in [
        (["1..", "...", "..."], 2, Value::Draw, Move(1, 1)),
        (["11.", "22.", "..."], 1, Value::Win, Move(0, 2)),
        (["12.", ".1.", "..."], 2, Value::Loss, Move(2, 2)),
    ] {
        let board = board(rows);
        let solution = solve(&rules, &to_move(&board, mover), 1_000_000);
        assert_eq!((solution.value, solution.best), (value, Some(best)));
        let analysis = searcher.analyse(&to_move(&board, mover), &|| false);
        assert_eq!(analysis.best, [best]);
        assert_eq!((analysis.proven_loss, analysis.interrupted), (value == Value::Loss, false));
    }
    let empty = Board::new(9, 5);
    assert_eq!(solve(&LineRules::plain(9, 5), &to_move(&empty, 1), 10).value, Value::Unknown);
    assert!(is_hopeless(&rules, &to_move(&board(["12.", "11.", "..2"]), 2)));
    assert!(!is_hopeless(&rules, &to_move(&board(["12.", ".1.", "..."]), 2)));
}

#[test]
fn the_blocker() {
    let rules = LineRules { block: BlockPolicy::Winning, ..LineRules::plain(3, 3) };
    let board = board(["11.", "22.", "..."]);
    assert_eq!(Blocker::new(rules).quick(&to_move(&board, 2)), Some(vec![Move(1, 2)]));

    let setup = line_setup();
    let game = blocked_game(&setup);
    let situation = Situation { blocked: None, ..game.situation().unwrap() };
    let kept = Blocker::new(*setup.rules.line().unwrap()).kept(&situation);
    assert_eq!(game.draw_block(&kept), Some(Move(2, 1)));
}
