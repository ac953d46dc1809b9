//! Short cuts through `turn`, the one message that is written and read for every move.

mod read;
mod write;

pub(crate) use read::read;
pub use write::encode_turn;

/// The second turn of each game, with betting where it has any, and with a clock or none.
#[cfg(test)]
fn sample_turns() -> impl Iterator<Item = crate::message::Turn<games::Action>> {
    use games::core::{GAMES, Game, Rules, Setup};

    GAMES
        .iter()
        .filter(|game| game.has_position())
        .zip([Some(u64::MAX), None].into_iter().cycle())
        .map(|(&game_type, clock)| {
            let mut rules = Rules::new(game_type, &[]);
            rules.betting = rules.standard_stakes().ok().filter(|_| game_type.takes_betting);
            let mut setup = Setup::new(rules, 1, games::Seed::new("s"));
            setup.time = clock.and_then(|_| "60+0.5".parse().ok());
            let mut game = Game::start(&setup, 1, setup.ledger()).unwrap();
            game.play(game.legal().to_vec().remove(0)).unwrap();
            crate::message::Turn::of(&game, 100, clock)
        })
}
