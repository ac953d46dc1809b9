//! Turn order at larger tables, and going out.

use games::core::{Game, Setup};
use games::{Cause, First, Outcome};

use crate::{board_of, play, result, seat, setup};

fn three_seats() -> Setup {
    setup(3, 3, 3)
}

#[test]
fn the_first_move_rotates_unless_it_is_fixed() {
    let openers = |setup: Setup| {
        [1, 2, 3, 4].map(|number| Game::start(&setup, number, None).unwrap().mover().number())
    };
    assert_eq!(openers(three_seats()), [1, 2, 3, 1]);
    assert_eq!(openers(Setup { first: First::Seat(seat(3)), ..three_seats() }), [3; 4]);
}

#[test]
fn nine_seats_move_in_order_and_fill_3x3() {
    let setup = setup(3, 3, 9);
    let mut game = Game::start(&setup, 8, None).unwrap();
    play(&mut game, "00 01 02 10 11 12 20 21 22");
    assert_eq!(board_of(&game), ["891", "234", "567"]);
    assert_eq!(result(&game), (0, "full"));
}

#[test]
fn a_player_who_goes_out_leaves_its_marks_and_has_lost_even_a_draw() {
    let setup = three_seats();
    let mut game = Game::start(&setup, 1, None).unwrap();
    play(&mut game, "00 11 22 01");
    game.leave(Cause::Timeout, Some("slow".into())).unwrap();
    play(&mut game, "02 12 10 20 21");
    assert_eq!(board_of(&game), ["113", "321", "133"]);
    let record = game.record().unwrap();
    let outcomes = [1, 2, 3].map(|number| record.outcome(seat(number)));
    assert_eq!(outcomes, [Outcome::Draw, Outcome::Loss, Outcome::Draw]);
    assert_eq!((record.turns.len(), record.moves()), (10, 9));
}

#[test]
fn the_last_player_left_wins() {
    let setup = three_seats();
    let mut game = Game::start(&setup, 1, None).unwrap();
    game.leave(Cause::Illegal, None).unwrap();
    play(&mut game, "00");
    game.leave(Cause::Yield, None).unwrap();
    assert_eq!(result(&game), (2, "yield"));
}
