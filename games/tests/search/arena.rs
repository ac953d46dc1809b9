//! Seeded matches through [`Game`], with no sockets. The tests and the benchmark share this.

use games::search::{Blocker, Options, Searcher};
use games::{Game, LineRules, Move, Phase, Seat, Setup};

/// Gives the moves that a player rates equally; the arena draws one of them.
pub type Player = Box<dyn FnMut(&Game) -> Vec<Move>>;

pub fn random() -> Player {
    Box::new(|game| {
        let mut moves = Vec::new();
        game.legal_into(&mut moves);
        moves
    })
}

pub fn alphabeta(rules: LineRules, options: Options) -> Player {
    let mut searcher = Searcher::new(rules, options);
    Box::new(move |game| searcher.analyse(&game.situation().expect("a line game"), &|| false).best)
}

/// Plays a match that has no betting, and hands over each finished game with its winner.
pub fn play(setup: &Setup, players: &mut [Player], mut finished: impl FnMut(&Game, Option<Seat>)) {
    let mut blocker = Blocker::new(*setup.rules.line().expect("a line game"));
    for number in 1..=setup.games {
        let mut game = Game::start(setup, number, None).expect("nobody sits out");
        loop {
            match game.phase() {
                Phase::Opening(mv) => game.play(mv).expect("an opening is legal"),
                Phase::Block => {
                    let kept = blocker.kept(&game.situation().expect("a line game"));
                    game.block(game.draw_block(&kept));
                }
                Phase::Move | Phase::Broke => {
                    let best = players[game.mover().index()](&game);
                    let mv = setup.seed.pick(format_args!("pick/{number}/{}", game.ply()), &best);
                    game.play(mv.expect("a player names a move")).expect("its move is legal");
                }
                Phase::Over { winner, .. } => break finished(&game, winner),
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
