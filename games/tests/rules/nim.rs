//! Nim's moves and its pairs of games.

use games::nim::Piles;
use games::{Game, IllegalMove, Move, Reason, Rules, Seed, Setup};

use crate::{play, seat, won};

fn nim(piles: Option<Piles>) -> Setup {
    Setup { piles, ..Setup::new(Rules::NIM, 400, Seed::new("rules")) }
}

#[test]
fn a_move_takes_from_one_pile_and_the_last_stone_wins() {
    let setup = nim(Some(Piles([2, 0, 1])));
    let mut game = Game::start(&setup, 1, None).unwrap();
    let mut moves = Vec::new();
    game.legal_into(&mut moves);
    assert_eq!(moves, [Move(0, 1), Move(0, 2), Move(2, 1)]);
    assert_eq!(game.play(Move(3, 1)), Err(IllegalMove::NoSuchPile(Move(3, 1))));
    assert_eq!(game.play(Move(0, 0)), Err(IllegalMove::TakesNothing(Move(0, 0))));
    assert_eq!(game.play(Move(1, 1)), Err(IllegalMove::TakesTooMany(Move(1, 1), 0)));
    play(&mut game, "02 21");
    assert_eq!(game.phase(), won(2, Reason::LastStone));
}

#[test]
fn a_pair_of_games_shares_its_piles_of_3_to_15_and_swaps_the_opener() {
    let setup = nim(None);
    let mut sizes = std::collections::BTreeSet::new();
    for pair in 1..=200 {
        let [one, two] =
            [2 * pair - 1, 2 * pair].map(|game| Game::start(&setup, game, None).unwrap());
        assert_eq!((one.position(), one.first(), two.first()), (two.position(), seat(1), seat(2)));
        sizes.extend(one.position().piles().unwrap().0);
    }
    assert!(sizes.into_iter().eq(3..=15));
}

#[test]
fn given_piles_are_three_of_0_to_15_and_not_all_empty() {
    assert_eq!(Piles::given(&[0, 15, 0]), Ok(Piles([0, 15, 0])));
    for bad in [&[0, 0, 0][..], &[1, 2], &[1, 2, 3, 4], &[16, 1, 1], &[-1, 1, 1], &[257, 1, 1]] {
        assert!(Piles::given(bad).is_err(), "{bad:?}");
    }
}
