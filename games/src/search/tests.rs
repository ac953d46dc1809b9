//! The shared core and the general alpha-beta, on a game that breaks the usual habits.

use super::alpha_beta::AlphaBeta;
use super::any_game::AnyGame;
use super::checks::{after, random_game};
use super::threads::SpareThreads;
use super::{Options, Value};
use crate::core::{
    Appearance, Cell, Ending, GAMES, Game, GameType, IllegalMove, Notation, Openings, Phase,
    Picture, PlayerView, Position, Preset, Problem, Reason, Rules, Search, Searchable, Setup,
    Shape, Situation, StartOptions, Variant,
};
use crate::{Betting, BlockPolicy, Move, Seat, SeatSet, Seed};

/// Take the coin at either end of a row, and after a coin of 1 go again. The richest wins.
#[derive(Debug, Clone, Default, Hash)]
struct Coins {
    row: Vec<u8>,
    purses: [i64; 2],
    goes_again: bool,
}

const COUNT: Reason = Reason::new("count");
const LEFT: Move = Move(0, 0);
const RIGHT: Move = Move(0, 1);

static COINS: GameType = GameType {
    presets: &[Preset::new("coins", &[], 2)],
    takes_blocking: true,
    endings: &[(COUNT, "on the count")],
    ..GameType::new("coins", "Coins", |_| {
        Ok(Variant::of_position("Coins".into(), Coins::default()))
    })
};

impl Position for Coins {
    fn moves_into(&self, _: Seat, moves: &mut Vec<Move>) {
        *moves = [LEFT, RIGHT].into_iter().take(self.row.len()).collect();
    }

    fn play(&mut self, mv: Move, mover: Seat) -> Result<Option<Ending>, IllegalMove> {
        let coin = self.row.remove(if mv == LEFT { 0 } else { self.row.len() - 1 });
        self.purses[mover.index()] += i64::from(coin);
        self.goes_again = coin == 1;
        let winner = Seat::all(2).find(|s| self.purses[s.index()] > self.purses[1 - s.index()]);
        let scores = Some(self.purses.to_vec());
        Ok(self.row.is_empty().then_some(Ending { winner, reason: COUNT, scores }))
    }

    fn next_mover(&self, previous: Seat, active: SeatSet) -> Seat {
        if self.goes_again { previous } else { active.after(previous) }
    }

    fn set_up(&mut self, StartOptions { seed, .. }: &StartOptions<'_>) {
        let given = seed.reveal().bytes().map(|digit| digit - b'0');
        self.row = given.collect();
    }

    fn longest_game(&self) -> u32 {
        12
    }
}

impl Appearance for Coins {
    fn write_view(&self, _: &mut PlayerView) {}

    fn read_view(&self, _: &PlayerView) -> Option<Box<dyn Position>> {
        None
    }

    fn picture(&self, _: Option<Move>) -> Picture {
        Picture::new(Shape::Grid, 1, self.row.len() as u8, |_| Cell::default())
    }
}

impl Notation for Coins {}

impl Openings for Coins {}

impl Searchable for Coins {
    /// Misleading on purpose: a proof must not rest on it.
    fn estimate(&self, seat: Seat) -> i16 {
        (self.purses[1 - seat.index()] - self.purses[seat.index()]) as i16
    }
}

fn coins(row: &str, block: BlockPolicy) -> Game {
    let mut rules = Rules::new(&COINS, &[]);
    (rules.block, rules.betting) = (block, Some(Betting::for_games_of(12)));
    let setup = Setup::new(rules, 1, Seed::new(row));
    Game::start(&setup, 1, setup.ledger()).unwrap()
}

fn general() -> AlphaBeta<AnyGame> {
    AlphaBeta::new(AnyGame, Options::default())
}

/// Minimax with no pruning and no memory: for `seat`, 100 less the length of a win, and so on.
fn minimax(game: &Game, seat: Seat) -> i32 {
    if let Some(ending) = game.ending() {
        let win = 100 - game.ply() as i32;
        return ending.winner.map_or(0, |winner| if winner == seat { win } else { -win });
    }
    let scores =
        game.situation().unwrap().legal().into_iter().map(|mv| minimax(&after(game, mv), seat));
    if game.mover() == seat { scores.max() } else { scores.min() }.unwrap()
}

fn assert_exact(game: &Game) {
    let (situation, score) = (game.situation().unwrap(), minimax(game, game.mover()));
    let mut best = situation.legal();
    best.retain(|&mv| minimax(&after(game, mv), game.mover()) == score);
    let analysis = general().analyse(&situation, &|| false);
    assert_eq!((&analysis.best, analysis.proven_loss), (&best, score < 0), "{situation:?}");
    let value = [Value::Loss, Value::Draw, Value::Win][(score.signum() + 1) as usize];
    let solution = general().solve(&situation, Some(u64::MAX));
    assert!(solution.value == value && best.contains(&solution.best.unwrap()), "{situation:?}");
}

#[test]
fn the_game_says_who_moves_next_and_who_has_won() {
    let mut game = coins("1923", BlockPolicy::Off);
    for _ in 0..3 {
        game.play(LEFT).unwrap();
    }
    assert_eq!(game.phase(), Phase::Move);
    game.play(LEFT).unwrap();
    let movers: Vec<u8> = game.turns().iter().map(|turn| turn.seat.number()).collect();
    assert_eq!(movers, [1, 1, 2, 1]);

    let mut game = coins("92", BlockPolicy::Off);
    game.play(LEFT).unwrap();
    game.play(LEFT).unwrap();
    let record = game.record().unwrap();
    assert_eq!((record.turns[1].seat.number(), record.winner), (2, Seat::new(1)));
    assert_eq!((record.reason, record.scores), (COUNT, Some(vec![9, 2])));
    assert_eq!(record.tokens, Some(vec![131, 109]));
}

#[test]
fn alpha_beta_agrees_with_minimax_when_a_seat_may_move_twice() {
    let seed = Seed::new("coins");
    for case in 0..300 {
        let coin = |at| char::from(b'1' + seed.random_below(format_args!("{case}/{at}"), 3) as u8);
        let row: String = (0..=case % 10).map(coin).collect();
        assert_exact(&coins(&row, BlockPolicy::Off));
    }
}

#[test]
fn alpha_beta_agrees_with_minimax_near_the_end_of_every_game() {
    for &game_type in GAMES.iter().filter(|game| game.has_position()) {
        let setup = Setup::new(Rules::new(game_type, &[]), 20, Seed::new("ends"));
        let mut tried = 0;
        for number in 1..=setup.games {
            let history = random_game(&setup, number);
            // Minimax can be afforded only where few moves are left.
            let is_small = |game: &&Game| size_of_tree(game, 3000).is_some();
            let ends = history.iter().rev().take(6).take_while(is_small);
            tried += ends.inspect(|game| assert_exact(game)).count();
        }
        assert!(tried >= 20, "only {tried} positions of {} were tried", game_type.name);
    }
}

/// The positions that can follow, if there are no more than `most`.
fn size_of_tree(game: &Game, most: usize) -> Option<usize> {
    let moves =
        if game.ending().is_some() { Vec::new() } else { game.situation().unwrap().legal() };
    moves.into_iter().try_fold(1, |size, mv| {
        Some(size + size_of_tree(&after(game, mv), most.checked_sub(size + 1)?)?)
    })
}

#[test]
fn a_spent_budget_gives_legal_moves_and_no_proof() {
    let game = coins("232323232323", BlockPolicy::Off);
    let solution = general().solve(&game.situation().unwrap(), Some(20));
    assert_eq!((solution.value, solution.nodes), (Value::Unknown, 20));
    assert!(matches!(solution.best, Some(LEFT | RIGHT)));
    let stopped = general().analyse(&game.situation().unwrap(), &|| true);
    assert!(stopped.interrupted && !stopped.best.is_empty() && !stopped.proven_loss);
}

#[test]
fn a_block_falls_on_a_best_or_a_winning_move_but_never_on_an_only_one() {
    let blocks = |row, policy| general().blocks(&coins(row, policy).situation().unwrap());
    assert_eq!(blocks("2229", BlockPolicy::Best), [RIGHT]);
    assert_eq!(blocks("2222", BlockPolicy::Best), [LEFT, RIGHT]);
    assert_eq!(blocks("2229", BlockPolicy::Winning), []);
    for policy in [BlockPolicy::Best, BlockPolicy::Winning] {
        assert_eq!(blocks("9", policy), []);
    }
}

#[test]
fn a_position_is_hopeless_only_if_the_next_player_wins_whatever_is_played() {
    let mut game = coins("2933", BlockPolicy::Off);
    game.play(LEFT).unwrap();
    assert!(!general().is_hopeless(&game.situation().unwrap()));
    game.play(LEFT).unwrap();
    assert!(general().is_hopeless(&game.situation().unwrap()));
}

/// The mover's wins less its losses, when the best move of every turn is blocked on heads.
fn expectimax(game: &Game, seat: Seat) -> f64 {
    if let Some(ending) = game.ending() {
        return ending.winner.map_or(0.0, |winner| if winner == seat { 1.0 } else { -1.0 });
    }
    let sign = if game.mover() == seat { 1.0 } else { -1.0 };
    let moves = game.situation().unwrap().legal().into_iter();
    let mut scores: Vec<f64> = moves.map(|mv| sign * expectimax(&after(game, mv), seat)).collect();
    scores.sort_by(|a, b| b.total_cmp(a));
    sign * (scores[0] + scores.get(1).unwrap_or(&scores[0])) / 2.0
}

#[test]
fn under_blocking_the_player_takes_the_best_chances() {
    let (mut tried, mut differs_from_plain) = (0, 0);
    for &game_type in GAMES.iter().filter(|game| game.takes_blocking) {
        let setup = Setup::new(Rules::new(game_type, &[]), 40, Seed::new("chances"));
        let mut rules = setup.rules.clone();
        rules.block = BlockPolicy::Best;
        let games = (1..=setup.games).flat_map(|number| random_game(&setup, number));
        for game in games.filter(|game| size_of_tree(game, 300).is_some()) {
            let situation = Situation { rules: &rules, ..game.situation().unwrap() };
            let chance = |&mv: &Move| expectimax(&after(&game, mv), game.mover());
            let top = situation.legal().iter().map(chance).fold(-1.0, f64::max);
            let best = general().analyse(&situation, &|| false).best;
            // A quicker win counts for a little more, which may tip a near tie.
            assert!(best.iter().all(|mv| chance(mv) > top - 1e-4), "{situation:?}");
            let plain = general().analyse(&game.situation().unwrap(), &|| false).best;
            differs_from_plain += usize::from(plain.iter().any(|mv| chance(mv) < top - 1e-4));
            tried += 1;
        }
    }
    assert!(tried > 100 && differs_from_plain > 5, "{differs_from_plain} of {tried}");
}

#[test]
fn any_budget_gives_legal_moves_and_the_same_ones_each_time() {
    for &game_type in GAMES.iter().filter(|game| game.has_position()) {
        let setup = Setup::new(Rules::new(game_type, &[]), 1, Seed::new("budgets"));
        for (number, nodes) in (1..).zip([1, 2, 30, 300, 700, 1500, 2500, 4000, 9000]) {
            let options = Options { nodes: Some(nodes), ..Options::default() };
            let new_search =
                |game: &Game| game.situation().unwrap().position.search(&setup.rules, options);
            let history = random_game(&setup, number);
            let mut used = new_search(&history[0]);
            for game in history {
                let (situation, legal) =
                    (game.situation().unwrap(), game.situation().unwrap().legal());
                let analysis = used.analyse(&situation, &|| false);
                assert!(!analysis.best.is_empty() && analysis.nodes <= nodes, "{situation:?}");
                assert!(analysis.best.iter().all(|mv| legal.contains(mv)));
                assert_eq!(analysis.best, new_search(&game).analyse(&situation, &|| false).best);
                let verdict = used.solve(&situation, Some(nodes));
                assert!(legal.contains(&verdict.best.unwrap()) && verdict.nodes <= nodes);
            }
        }
    }
}

#[test]
fn several_threads_give_the_score_of_one_and_are_given_back() {
    // Each takes a few million positions, so that the other threads join in.
    let othello = "-XXXXX----XOOX--XXOXOOOO-OOOOOO-OOOOOX--OOO-OXX-OO-XXXX------XXX X";
    for (name, text) in [("connect4", "4453"), ("othello", othello)] {
        let rules = Rules::new(GameType::named(name).unwrap(), &[]);
        let problem = Problem::on_line(&Setup::new(rules, 1, Seed::new("")), text).unwrap();
        let situation = problem.situation();
        let mut search = situation.position.search(situation.rules, Options::default());
        let (alone, spare) = (search.solve(&situation, None), SpareThreads::default());
        assert!(alone.nodes > 2_000_000 && alone.score.is_some(), "{name}: {alone:?}");

        spare.give(3);
        let together = search.solve_with(&situation, None, &spare);
        assert_eq!((together.value, together.score), (alone.value, alone.score), "{name}");
        assert_ne!(together.nodes, alone.nodes, "{name}: no other thread took part");

        let cut_off = search.solve_with(&situation, Some(1_500_000), &spare);
        assert!(cut_off.score.is_none() && cut_off.nodes <= 1_500_000, "{name}: {cut_off:?}");
        assert_eq!(spare.take_all(), 3);
    }
}
