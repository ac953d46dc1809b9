//! Nim's moves and its pairs of games.

use games::core::{Game, GameType, Rules, Setup};
use games::{Move, Seed};

use crate::{play, refusal, result, seat};

fn nim(piles: Option<&[u8]>) -> Setup {
    let rules = Rules::new(GameType::named("nim").unwrap(), &[]);
    Setup { layout: piles.map(Vec::from), ..Setup::new(rules, 400, Seed::new("rules")) }
}

#[test]
fn a_move_takes_from_one_pile_and_the_last_stone_wins() {
    let setup = nim(Some(&[2, 0, 1]));
    let mut game = Game::start(&setup, 1, None).unwrap();
    assert_eq!(game.legal().to_vec(), [Move(0, 1), Move(0, 2), Move(2, 1)].map(Into::into));
    assert!(refusal(&mut game, Move(3, 1)).starts_with("[3,1] names no pile"));
    assert!(refusal(&mut game, Move(0, 0)).starts_with("[0,0] takes no stones"));
    assert_eq!(refusal(&mut game, Move(1, 1)), "[1,1] takes more stones than the 0 in that pile");
    play(&mut game, "02 21");
    assert_eq!(result(&game), (2, "last_stone"));
}

#[test]
fn a_pair_of_games_shares_its_piles_of_3_to_15_and_swaps_the_opener() {
    let setup = nim(None);
    let mut sizes = std::collections::BTreeSet::new();
    for pair in 1..=200 {
        let [one, two] =
            [2 * pair - 1, 2 * pair].map(|game| Game::start(&setup, game, None).unwrap());
        assert_eq!((one.layout(), one.first(), two.first()), (two.layout(), seat(1), seat(2)));
        sizes.extend(one.state().view().piles.unwrap());
    }
    assert!(sizes.into_iter().eq(3..=15));
}

#[test]
fn given_piles_are_three_of_0_to_15_and_not_all_empty() {
    assert_eq!(nim(Some(&[0, 15, 0])).validate(), Ok(()));
    for bad in [&[0, 0, 0][..], &[1, 2], &[1, 2, 3, 4], &[16, 1, 1]] {
        assert!(nim(Some(bad)).validate().is_err(), "{bad:?}");
    }
}
