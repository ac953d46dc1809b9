//! What a game's tests can ask of its search. Everything here follows from the rules alone.

use std::collections::HashMap;

use super::model::{Model, Played, Wanted};
use super::move_list::MoveList;
use super::{Options, Value};
use crate::core::{Game, Setup, Situation};
use crate::{BlockPolicy, Move, Seat};

pub(crate) fn after(game: &Game, mv: Move) -> Game {
    let mut game = game.clone();
    game.play(mv).unwrap();
    game
}

/// Every turn of a seeded random game. A move that ends it is made only when all do.
pub(crate) fn random_game(setup: &Setup, number: u64) -> Vec<Game> {
    let mut history = vec![Game::start(setup, number, None).unwrap()];
    loop {
        let game = history.last().unwrap();
        let mut moves = game.situation().unwrap().legal();
        moves.retain(|&mv| after(game, mv).ending().is_none());
        let Some(mv) = setup.seed.pick(format!("{number}/{}", game.ply()), &moves) else {
            return history;
        };
        history.push(after(game, mv));
    }
}

/// On each of these turns, `model` has the rules' moves, and each leads where the rules say.
pub(crate) fn assert_agrees(model: &impl Model, history: &[Game]) {
    for game in history {
        let (situation, mut list) = (game.situation().unwrap(), MoveList::default());
        let mut node = model.node_of(&situation);
        model.moves(&mut node, Wanted::All, &mut list);
        let mut moves: Vec<Move> = list.take_all().collect();
        moves.sort_unstable();
        assert_eq!(moves, situation.legal(), "{situation:?}");
        for mv in moves {
            let next = after(game, mv);
            match (model.play(&mut node, mv), next.ending()) {
                (Played::Over(winner), Some(ending)) => assert_eq!(winner, ending.winner),
                (Played::Next(undo), None) => {
                    let due = model.node_of(&next.situation().unwrap());
                    assert_eq!(
                        (model.key(&node), model.mover(&node)),
                        (model.key(&due), next.mover())
                    );
                    model.take_back(&mut node, undo);
                }
                _ => panic!("they differ on whether {mv} ends {situation:?}"),
            }
        }
    }
}

/// The player, the blocker and `solve` agree with a minimax that prunes nothing.
///
/// `score` gives a seat's score in a finished game.
pub(crate) fn assert_perfect(game: &Game, score: impl Fn(&Game, Seat) -> i32) {
    let (situation, mut known) = (game.situation().unwrap(), HashMap::new());
    let score = |end: &Game| score(end, game.mover());
    let mut score_of = |mv| minimax(&after(game, mv), game.mover(), &score, &mut known);
    let scores: Vec<(Move, i32)> =
        situation.legal().into_iter().map(|mv| (mv, score_of(mv))).collect();
    let top = scores.iter().map(|&(_, score)| score).max().unwrap();
    let best: Vec<Move> = scores.iter().filter(|one| one.1 == top).map(|one| one.0).collect();

    let mut search = game.situation().unwrap().position.search(situation.rules, Options::default());
    let analysis = search.analyse(&situation, &|| false);
    assert_eq!((&analysis.best, analysis.proven_loss), (&best, top < 0), "{situation:?}");
    let verdict = search.solve(&situation, None);
    let value = [Value::Loss, Value::Draw, Value::Win][(top.signum() + 1) as usize];
    assert_eq!((verdict.value, verdict.score), (value, Some(top)), "{situation:?}");
    assert!(best.contains(&verdict.best.unwrap()), "{situation:?}");

    let mut rules = situation.rules.clone();
    rules.block = BlockPolicy::Best;
    let blocks = search.blocks(&Situation { rules: &rules, ..situation });
    assert_eq!(blocks, if scores.len() > 1 { best } else { Vec::new() }, "{situation:?}");
}

fn minimax(
    game: &Game,
    seat: Seat,
    score: &impl Fn(&Game) -> i32,
    known: &mut HashMap<(u64, Seat), i32>,
) -> i32 {
    if game.ending().is_some() {
        return score(game);
    }
    let key = (game.situation().unwrap().position.fingerprint(), game.mover());
    if let Some(&found) = known.get(&key) {
        return found;
    }
    let moves = game.situation().unwrap().legal().into_iter();
    let scores = moves.map(|mv| minimax(&after(game, mv), seat, score, known));
    let found = if game.mover() == seat { scores.max() } else { scores.min() }.unwrap();
    known.insert(key, found);
    found
}
