//! Lines, legal moves and the cells that may be blocked.

use std::collections::HashSet;

use games::core::{Game, Position};
use games::line::Board;
use games::{BlockPolicy, Move, Seed};

use crate::{OPENER_WINS, board_of, play, refusal, result, seat, setup};

/// Counts the games by winner (none, seat 1, seat 2), and collects the positions.
fn explore(game: &Game, games: &mut [u32; 3], positions: &mut HashSet<Vec<String>>) {
    positions.insert(board_of(game));
    if game.ending().is_some() {
        games[usize::from(result(game).0)] += 1;
    }
    for mv in game.legal().to_vec() {
        let mut next = game.clone();
        next.play(mv).unwrap();
        explore(&next, games, positions);
    }
}

#[test]
fn the_3x3_game_tree_has_its_known_size() {
    let setup = setup(3, 3, 2);
    let (mut games, mut positions) = ([0; 3], HashSet::new());
    explore(&Game::start(&setup, 1, None).unwrap(), &mut games, &mut positions);
    assert_eq!(games, [46_080, 131_184, 77_904]);
    assert_eq!(positions.len(), 5_478);
}

fn board(rows: &str, line: u8) -> Board {
    Board::from_rows(&rows.split(' ').collect::<Vec<_>>(), line).unwrap()
}

#[test]
fn lines_run_in_four_directions_and_do_not_wrap() {
    let wins = |rows, cell| board(rows, 3).completes_line(cell, seat(1));
    assert!(wins(".... .1.1 .... ....", Move(1, 2)));
    assert!(wins(".... ...1 ...1 ....", Move(3, 3)));
    assert!(wins(".... 1... .1.. ....", Move(3, 2)));
    assert!(wins(".... ...1 ..1. ....", Move(3, 1)));
    assert!(!wins("..11 .... .... ....", Move(1, 0)));
    assert!(!wins(".121 .... .... ....", Move(0, 0)));
}

#[test]
fn a_line_longer_than_needed_wins() {
    let setup = setup(5, 3, 2);
    let mut game = Game::start(&setup, 1, None).unwrap();
    play(&mut game, "00 20 01 22 03 24 04 41 02");
    assert_eq!(result(&game), (1, "line"));
    assert_eq!(game.picture().winning_squares().len(), 5);
}

#[test]
fn an_illegal_move_is_named_and_changes_nothing() {
    let setup = setup(3, 3, 2);
    let mut game = Game::start(&setup, 1, None).unwrap();
    play(&mut game, "11");
    let before = board_of(&game);
    assert_eq!(refusal(&mut game, Move(1, 1)), "[1,1] is already taken by seat 1");
    for off in [Move(3, 0), Move(0, 3), Move(255, 255)] {
        assert_eq!(
            refusal(&mut game, off),
            format!("{off} is off the board: rows and columns are 0 to 2")
        );
    }
    assert_eq!((board_of(&game), game.mover(), game.ply()), (before, seat(2), 1));

    let mut over = Game::start(&setup, 1, None).unwrap();
    play(&mut over, OPENER_WINS);
    assert_eq!(refusal(&mut over, Move(2, 2)), "[2,2] cannot be played: no move is due");
}

#[test]
fn only_cells_that_could_help_the_mover_are_blocked() {
    let candidates = |rows, policy| board(rows, 3).block_candidates(seat(1), policy);
    assert_eq!(candidates("11. .2. ..2", BlockPolicy::Best), [Move(0, 2), Move(1, 0), Move(2, 0)]);
    assert_eq!(candidates("11. .2. ..2", BlockPolicy::Winning), [Move(0, 2)]);
    assert_eq!(candidates("11. .2. ..2", BlockPolicy::Off), []);
    assert_eq!(candidates("1.. .2. ...", BlockPolicy::Winning), []);
    assert_eq!(candidates("11. 221 122", BlockPolicy::Best), [], "the last cell stays free");
}

/// The expected values are from `printf 'rules/commit' | sha256sum` and the like.
#[test]
fn a_random_number_is_sha_256_of_the_seed_and_a_label() {
    let seed = Seed::new("rules");
    assert_eq!(
        seed.commitment(),
        "595c120557958ca49b5fe51e89e2c5b2bf4b2a6727a9a9229cbeb813a33e3e77"
    );
    assert_eq!(seed.random_below("coin/1/0", u64::MAX), 0x9be38d9b2b271301);
}
