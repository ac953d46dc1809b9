//! Seeded matches through [`Game`], with no sockets. The tests and the benchmark share this.

use games::core::{Game, GameType, Phase, Rules, Setup};
use games::search::{Blocker, Options};
use games::{BlockPolicy, Move, Seat};

/// Gives the moves that a player rates equally; the arena plays a random one of them.
pub type Player = Box<dyn FnMut(&Game) -> Vec<Move>>;

/// The rules of the line game, with no betting.
pub fn rules(size: u8, line: u8, seats: u8, block: BlockPolicy) -> Rules {
    let game = GameType::named("line").expect("it is registered");
    let mut rules = Rules::new(game, &[("size", size.into()), ("line", line.into())]);
    (rules.seats, rules.block) = (seats, block);
    rules
}

pub fn random() -> Player {
    Box::new(|game| game.situation().expect("it has a position").legal())
}

pub fn alphabeta(options: Options) -> Player {
    let mut search = None;
    Box::new(move |game| {
        let situation = game.situation().expect("it has a position");
        let new_search = || situation.position.search(situation.rules, options);
        search.get_or_insert_with(new_search).analyse(&situation, &|| false).best
    })
}

/// Plays a match that has no betting, and hands over each finished game with its winner.
pub fn play(setup: &Setup, players: &mut [Player], mut finished: impl FnMut(&Game, Option<Seat>)) {
    let mut blocker = Blocker::default();
    for number in 1..=setup.games {
        let mut game = Game::start(setup, number, None).expect("nobody sits out");
        loop {
            match game.phase() {
                Phase::Opening(mv) => game.play(mv).expect("an opening is legal"),
                Phase::Block => game.block(game.pick_block(&blocker.blocks(&game))),
                Phase::Move | Phase::Broke => {
                    let best = players[game.mover().index()](&game);
                    let mv = setup.seed.pick(format_args!("pick/{number}/{}", game.ply()), &best);
                    game.play(mv.expect("a player names a move")).expect("its move is legal");
                }
                Phase::Over => break finished(&game, game.ending().and_then(|end| end.winner)),
            }
        }
    }
}

/// The shares of a match's games that seat 1 wins, draws and loses.
pub fn shares(setup: &Setup, players: &mut [Player]) -> [f64; 3] {
    let mut counts = [0; 3];
    play(setup, players, |_, winner| match winner {
        Some(Seat::FIRST) => counts[0] += 1,
        None => counts[1] += 1,
        Some(_) => counts[2] += 1,
    });
    counts.map(|count| f64::from(count) / setup.games as f64)
}
