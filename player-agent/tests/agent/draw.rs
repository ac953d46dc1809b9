//! Positions as text.

use games::line::Board;
use games::nim::Piles;
use games::{Move, Position};
use player_agent::draw::{Marks, position};

fn plain(shown: &Position, seats: u8, marks: &Marks) -> String {
    anstream::adapter::strip_str(&position(shown, seats, marks)).to_string()
}

#[test]
fn two_players_are_x_and_o_and_more_are_digits() {
    let board = Position::Line(Board::from_rows(&["1..", ".2.", "..."], 3).unwrap());
    let marks = Marks { blocked: Some(Move(2, 1)), last: Some(Move(1, 1)), ..Marks::default() };
    assert_eq!(plain(&board, 2, &marks), "  0 1 2\n0 X . .\n1 . O .\n2 . * .\n");
    assert_eq!(plain(&board, 3, &marks), "  0 1 2\n0 1 . .\n1 . 2 .\n2 . * .\n");
}

#[test]
fn the_columns_of_a_large_board_line_up() {
    let text = plain(&Position::Line(Board::new(12, 5)), 2, &Marks::default());
    assert_eq!(text.lines().map(str::len).collect::<Vec<_>>(), [2 + 12 * 3; 13], "{text}");
}

#[test]
fn piles_show_their_number_and_their_stones() {
    let text = plain(&Position::Nim(Piles([2, 0, 1])), 2, &Marks::default());
    assert_eq!(text, "pile 0:  2 o o\npile 1:  0\npile 2:  1 o\n");
}
