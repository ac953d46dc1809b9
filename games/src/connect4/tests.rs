//! The rules against published counts, and the bitboard search against the rules.

use std::collections::HashSet;

use super::search::Frame;
use super::{GAME, Rack};
use crate::core::{Game, PlayerView, Problem, Rules, Setup};
use crate::search::checks::{after, assert_agrees, assert_perfect, random_game};
use crate::search::{Options, Value};
use crate::{Move, Seat, Seed};

fn setup(rows: u64, columns: u64, line: u64) -> Setup {
    let rules = Rules::new(&GAME, &[("rows", rows), ("cols", columns), ("line", line)]);
    Setup::new(rules, 1000, Seed::new("connect4"))
}

fn solve(setup: &Setup, moves: &str) -> (Value, Option<i32>) {
    let problem = Problem::after(setup, moves).unwrap();
    let situation = problem.situation();
    let verdict =
        situation.position.search(&setup.rules, Options::default()).solve(&situation, None);
    (verdict.value, verdict.score)
}

/// The positions after each number of moves, as in OEIS A212693.
#[test]
fn the_game_tree_has_the_published_counts() {
    let start = Game::start(&setup(6, 7, 4), 1, None).unwrap();
    let mut layer = vec![start];
    for published in [7, 49, 238, 1120, 4263, 16422, 54859, 184_275] {
        let (mut seen, mut next) = (HashSet::new(), Vec::new());
        for game in layer.iter().filter(|game| game.ending().is_none()) {
            for mv in game.situation().unwrap().legal() {
                let after = after(game, mv);
                if seen
                    .insert(after.situation().unwrap().position.downcast::<Rack>().unwrap().clone())
                {
                    next.push(after);
                }
            }
        }
        assert_eq!(next.len(), published);
        layer = next;
    }
}

#[test]
fn a_disc_lands_on_the_lowest_empty_cell_and_nowhere_else() {
    let mut game = Game::start(&setup(3, 4, 3), 1, None).unwrap();
    let refusal = |game: &mut Game, mv| game.play(mv).unwrap_err().to_string();
    assert!(refusal(&mut game, Move(0, 1)).ends_with("in that column it lands on [2,1]"));
    assert!(refusal(&mut game, Move(2, 4)).contains("rows are 0 to 2, and columns 0 to 3"));
    (0..3).rev().for_each(|row| game.play(Move(row, 1)).unwrap());
    assert_eq!(refusal(&mut game, Move(0, 1)), "[0,1] is in a column that is full");
    assert_eq!(game.situation().unwrap().legal(), [Move(2, 0), Move(2, 2), Move(2, 3)]);
}

#[test]
fn a_board_with_a_floating_disc_or_another_shape_is_no_position() {
    let rules = setup(3, 4, 3).rules;
    let read = |rows: &[&str]| {
        let board: Vec<String> = rows.iter().map(|&row| row.into()).collect();
        rules.read_position(&PlayerView { board: Some(board), piles: None }).is_some()
    };
    assert!(read(&["....", ".2..", ".1.1"]));
    assert!(!read(&["....", "2...", ".1.1"]));
    assert!(!read(&["...", "...", "...", ".1."]));
}

#[test]
fn moves_are_columns_from_1_with_commas_where_a_digit_is_too_little() {
    let board = |setup: &Setup, moves| {
        let mut view = PlayerView::default();
        Problem::after(setup, moves).unwrap().situation().position.write_view(&mut view);
        view.board.unwrap().concat()
    };
    for moves in ["4453", "4 4 5 3", " 4,4, 53 "] {
        assert!(board(&setup(6, 7, 4), moves).ends_with("...2.....211.."));
    }
    assert!(board(&setup(3, 12, 4), "12,1 10").ends_with("2........1.1"));
}

/// Racks that fit 64 bits exactly, that need 128, that are odd in both ways, and that are too large.
const SHAPES: [(u64, u64, u64); 9] = [
    (6, 7, 4),
    (7, 8, 4),
    (5, 5, 4),
    (3, 9, 4),
    (4, 4, 3),
    (7, 4, 4),
    (8, 9, 6),
    (15, 8, 7),
    (12, 12, 9),
];

#[test]
fn the_search_has_the_same_moves_and_endings_as_the_rules() {
    for (rows, columns, line) in SHAPES {
        for number in 1..=30 {
            let history = random_game(&setup(rows, columns, line), number);
            let rack = history[0].situation().unwrap().position.downcast().unwrap();
            Frame::<u64>::of(rack).inspect(|frame| assert_agrees(frame, &history));
            Frame::<u128>::of(rack).inspect(|frame| assert_agrees(frame, &history));
        }
    }
}

/// Wins are put off in these games, so that they reach the positions in which parity decides.
#[test]
fn the_player_the_blocker_and_solve_are_perfect_near_the_end() {
    let score = |game: &Game, seat: Seat| {
        let empty = game.situation().unwrap().position.longest_game() as i32 - game.ply() as i32;
        let win = (empty + 2) / 2;
        game.ending().unwrap().winner.map_or(0, |winner| if winner == seat { win } else { -win })
    };
    for (rows, columns, line) in SHAPES {
        let mut tried = 0;
        for number in 1..=60 {
            let history = random_game(&setup(rows, columns, line), number);
            let is_late = |game: &&Game| rows * columns - game.ply() as u64 <= 11;
            for game in history.iter().filter(is_late) {
                assert_perfect(game, score);
                tried += 1;
            }
        }
        assert!(tried > 20, "only {tried} positions of {rows}×{columns} were tried");
    }
}

/// On 4 rows of 6 the second player wins.
#[test]
fn small_boards_have_their_published_values() {
    use Value::{Draw, Loss};
    for (rows, columns, value) in
        [(4, 4, Draw), (4, 5, Draw), (5, 5, Draw), (4, 6, Loss), (5, 6, Draw), (4, 7, Draw)]
    {
        assert_eq!(solve(&setup(rows, columns, 4), "").0, value, "{rows}×{columns}");
    }
}

#[test]
fn a_score_is_22_less_the_discs_that_the_winner_plays() {
    let usual = setup(6, 7, 4);
    assert_eq!(solve(&usual, "445566"), (Value::Win, Some(18)));
    assert_eq!(solve(&usual, "44556"), (Value::Loss, Some(-18)));
}
