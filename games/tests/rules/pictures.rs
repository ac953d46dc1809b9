//! Pictures as text.

use games::core::{Appearance, Cell, Picture, Piece, Shape, Square};
use games::line::Board;
use games::nim::Piles;
use games::{Move, Seat};

fn plain(picture: &Picture, seats: u8) -> String {
    anstream::adapter::strip_str(&picture.to_text(seats)).to_string()
}

#[test]
fn two_players_are_x_and_o_and_more_are_digits() {
    let board = Board::from_rows(&["1..", ".2.", "..."], 3).unwrap();
    let picture = board.picture(Some(Move(1, 1))).with_block(Some(&Move(2, 1).into()));
    assert_eq!(plain(&picture, 2), "  0 1 2\n0 X . .\n1 . O .\n2 . * .\n");
    assert_eq!(plain(&picture, 3), "  0 1 2\n0 1 . .\n1 . 2 .\n2 . * .\n");
}

#[test]
fn the_columns_of_a_large_board_line_up() {
    let text = plain(&Board::new(12, 5).picture(None), 2);
    assert_eq!(text.lines().map(str::len).collect::<Vec<_>>(), [2 + 12 * 3; 13], "{text}");
}

#[test]
fn piles_show_their_number_and_their_stones() {
    let text = plain(&Piles([2, 0, 1]).picture(None), 2);
    assert_eq!(text, "pile 0:  2 o o\npile 1:  0\npile 2:  1 o\n");
}

#[test]
fn each_row_of_hexagons_lies_half_a_cell_further_right() {
    let picture = Picture::new(Shape::Hex, 3, 3, |square| Cell {
        piece: (square == Square(1, 1)).then_some(Piece::Mark(Seat::FIRST)),
        ..Cell::default()
    });
    assert_eq!(plain(&picture, 2), "  a b c\n1 . . .\n2  . X .\n3   . . .\n");
}

#[test]
fn a_cells_text_lines_up_names_its_owner_and_cannot_alter_a_terminal() {
    let mut picture = Picture::new(Shape::Squares, 1, 3, |Square(_, column)| Cell {
        piece: (column == 0).then_some(Piece::Mark(Seat::FIRST)),
        text: Some(["K", "12", "\x1b"][usize::from(column)].into()),
        ..Cell::default()
    });
    picture.note = Some("one\ntwo\x07".into());
    assert_eq!(plain(&picture, 2), "   a  b  c\n1 XK 12   \none\ntwo \n");
}

#[test]
fn columns_after_z_have_two_letters() {
    assert_eq!([0, 25, 26, 53].map(|column| Square(0, column).name()), ["a1", "z1", "aa1", "bb1"]);
}
