//! The rules against published counts, and the bitboard search against the rules.

use super::Board;
use super::GAME;
use crate::core::{Game, Notation, Problem, Rules, Setup};
use crate::position::square_names;
use crate::search::checks::{assert_perfect, random_game};
use crate::search::{Options, Value};
use crate::{BlockPolicy, Move, Seat, Seed};

const SIZES: [u64; 4] = [4, 6, 8, 10];

/// After these X has no move. After the others X has turned every disc.
const TO_A_PASS: &str = "d3c3b3b2f5a3a1c1";
const TO_A_WIPE_OUT: &str = "e6f4e3f6g5d6e7f5c5";

fn setup(size: u64) -> Setup {
    Setup::new(Rules::new(&GAME, &[("size", size)]), 1000, Seed::new("othello"))
}

fn played(setup: &Setup, moves: &str) -> Game {
    let mut game = Game::start(setup, 1, setup.ledger()).unwrap();
    for text in square_names::split(moves) {
        game.block(None);
        game.play(game.situation().unwrap().position.read_move(&text).unwrap()).unwrap();
    }
    game
}

/// The lines of `depth` moves, counted as is usual: a pass is a move, and an ended game is a line.
fn lines(board: &Board, mover: Seat, depth: u32) -> u64 {
    let moves: Vec<Move> = board.moves(mover).collect();
    let after = |mv| {
        let mut board = board.clone();
        board.put(mv, mover).unwrap();
        lines(&board, mover.opponent(), depth - 1)
    };
    match (moves.len(), depth) {
        (count, 1) => count.max(1) as u64,
        (0, _) => lines(board, mover.opponent(), depth - 1),
        _ => moves.into_iter().map(after).sum(),
    }
}

/// The "perft" counts that Othello programs check themselves by. The ninth has the first passes.
#[test]
fn the_game_tree_has_the_published_counts() {
    let mut board = Board::new(8);
    board.set_out(Seat::FIRST);
    let counts: Vec<u64> = (1..=9).map(|depth| lines(&board, Seat::FIRST, depth)).collect();
    assert_eq!(counts, [4, 12, 56, 244, 1396, 8200, 55092, 390_216, 3_005_288]);
}

#[test]
fn whoever_opens_has_the_discs_at_top_right_and_bottom_left() {
    for (number, centre) in [(1, ["...21...", "...12..."]), (2, ["...12...", "...21..."])] {
        let game = Game::start(&setup(8), number, None).unwrap();
        assert_eq!(game.state().view().board.unwrap()[3..5], centre);
        assert_eq!(
            game.situation().unwrap().legal(),
            [Move(2, 3), Move(3, 2), Move(4, 5), Move(5, 4)]
        );
    }
}

#[test]
fn a_pass_takes_no_ply_coin_or_token_and_the_picture_says_why() {
    let mut setup = setup(8);
    setup.rules.block = BlockPolicy::Winning;
    setup.rules.betting = setup.rules.standard_stakes().ok();
    let game = played(&setup, TO_A_PASS);
    assert_eq!((game.mover().number(), game.ply()), (2, 8));
    assert_eq!(game.ledger().unwrap().tokens(), [586, 586]);
    assert_eq!(game.coin(), Some(setup.seed.random_below("coin/1/8", 2) == 1));
    assert_eq!(game.picture().note.unwrap(), "X has no move, so O moves again");
    assert_eq!(played(&setup, "d3c3").picture().note, None);
}

#[test]
fn a_game_ends_early_when_nobody_can_move_and_scores_only_the_discs() {
    let record = played(&setup(8), TO_A_WIPE_OUT).record().unwrap();
    assert_eq!((record.winner, record.reason.as_str()), (Seat::new(1), "count"));
    assert_eq!(record.scores, Some(vec![13, 0]));

    // To `solve`, the empty cells are the winner's.
    let problem = Problem::after(&setup(8), &TO_A_WIPE_OUT[..16]).unwrap();
    let situation = problem.situation();
    let mut search = situation.position.search(situation.rules, Options::default());
    let verdict = search.solve(&situation, None);
    assert_eq!(
        (verdict.value, verdict.score, verdict.best),
        (Value::Win, Some(64), Some(Move(4, 2)))
    );
}

#[test]
fn moves_are_read_in_either_case_with_or_without_spaces() {
    for text in ["f5d6c3", "F5 D6, c3"] {
        assert_eq!(square_names::split(text).concat().to_lowercase(), "f5d6c3");
        assert_eq!(played(&setup(8), text).last(), Some(&Move(2, 2).into()));
    }
    assert_eq!(square_names::split("j10a1"), ["j10", "a1"]);
    assert_eq!(Board::new(10).read_move("J10"), Ok(Move(9, 9)));
    for text in ["", "é5", "5f", "f", "f0", "i1", "a9", "a300"] {
        assert!(Board::new(8).read_move(text).is_err(), "{text}");
    }
}

#[test]
fn the_player_the_blocker_and_solve_are_perfect_near_the_end() {
    for size in SIZES {
        let score = |game: &Game, seat: Seat| {
            let discs = game.ending().unwrap().scores.clone().unwrap();
            let (own, theirs) = (discs[seat.index()], discs[seat.opponent().index()]);
            (own - theirs + (own - theirs).signum() * ((size * size) as i64 - own - theirs)) as i32
        };
        let games = (1..=12).flat_map(|number| random_game(&setup(size), number));
        let late = games.filter(|game| size * size - 4 - game.ply() as u64 <= 8);
        assert!(late.inspect(|game| assert_perfect(game, score)).count() > 50);
    }
}

/// The second player wins 11 to 3, with two cells left empty.
#[test]
fn the_smallest_board_is_a_loss_for_the_opener() {
    let game = played(&setup(4), "");
    let mut search =
        game.situation().unwrap().position.search(&game.setup().rules, Options::default());
    assert_eq!(search.solve(&game.situation().unwrap(), None).score, Some(-10));
}
