//! What holds after every event of any match, whatever the settings and the players do.

use games::core::{Game, IllegalMove, Phase, Setup};
use games::{Betting, BlockPolicy, Cause, OnDraw, Seed, WhenBroke};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn any_stakes() -> impl Strategy<Value = Betting> {
    let on_draw = select(&[OnDraw::Refund, OnDraw::Carry, OnDraw::House][..]);
    let when_broke = select(&[WhenBroke::Stop, WhenBroke::Credit][..]);
    (0..60i64, 0..12i64, 0..4i64, on_draw, when_broke).prop_map(
        |(spare, ante, move_cost, on_draw, when_broke)| Betting {
            tokens: ante + spare,
            ante,
            move_cost,
            on_draw,
            when_broke,
        },
    )
}

fn any_setup() -> impl Strategy<Value = Setup> {
    let block = select(&[BlockPolicy::Off, BlockPolicy::Best, BlockPolicy::Winning][..]);
    let board = (3..=6u8).prop_flat_map(|size| (Just(size), 3..=size));
    (board, 2..=9u8, block, prop::option::of(any_stakes()), 0..4usize, any::<u32>()).prop_map(
        |((size, line), seats, block, betting, openings, seed)| {
            let mut setup = crate::setup(size, line, seats);
            (setup.rules.block, setup.rules.betting) = (block, betting);
            setup.validate().unwrap();
            Setup { openings, seed: Seed::new(seed.to_string()), ..setup }
        },
    )
}

/// Supplies what the game is waiting for, at random, and checks the block on the way.
fn step(game: &mut Game) {
    let (seed, label) = (game.setup().seed.clone(), format!("{}/{}", game.number(), game.ply()));
    let ply = game.ply();
    match game.phase() {
        Phase::Opening(mv) => game.play(mv).unwrap(),
        Phase::Block => {
            assert_eq!(seed.random_below(format!("coin/{label}"), 2), 1);
            game.block(game.pick_block(&game.block_candidates()));
        }
        Phase::Broke => game.leave(Cause::Broke, None).unwrap(),
        Phase::Move if seed.random_below(format!("yield/{label}"), 25) == 0 => {
            game.leave(Cause::Yield, None).unwrap()
        }
        Phase::Move => {
            let moves = game.legal().to_vec();
            if let Some(cell) = game.blocked().cloned() {
                assert!(!moves.contains(&cell));
                assert_eq!(game.play(cell.clone()), Err(IllegalMove::Blocked(cell).into()));
            }
            game.play(seed.pick(label, &moves).expect("a player always has a move")).unwrap();
        }
        Phase::Over => unreachable!("the game is over"),
    }
    assert!(game.ply() == ply || game.blocked().is_none(), "a block lasts one turn");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn tokens_are_conserved_and_a_block_lasts_one_turn(setup in any_setup()) {
        let mut ledger = setup.ledger();
        for number in 1..=12 {
            let Ok(mut game) = Game::start(&setup, number, ledger.clone()) else {
                prop_assert!(ledger.unwrap().solvent().len() < 2);
                break;
            };
            while game.record().is_none() {
                prop_assert!(game.active().contains(game.mover()));
                step(&mut game);
                if let (Some(now), Some(stakes)) = (game.ledger(), setup.rules.betting) {
                    let total = now.tokens().iter().sum::<i64>() + now.pot() + now.house();
                    prop_assert_eq!(total, stakes.tokens * i64::from(setup.rules.seats));
                    let in_debt = now.tokens().iter().any(|&balance| balance < 0);
                    prop_assert!(!in_debt || stakes.when_broke == WhenBroke::Credit);
                }
            }
            ledger = game.ledger().cloned();
        }
    }
}
