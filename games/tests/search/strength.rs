//! What the built-in player must achieve in seeded matches.

use std::collections::HashSet;

use games::BlockPolicy::{Best, Off};
use games::core::{Rules, Setup};
use games::search::Options;
use games::{Move, Seed};
use proptest::prelude::*;

use crate::arena::{self, Player, rules};
use crate::positions::{PLAIN, Turn, seeded};

fn setup(rules: &Rules, games: u64) -> Setup {
    Setup::new(rules.clone(), games, Seed::new("strength"))
}

fn strongest() -> Player {
    arena::alphabeta(Options::default())
}

#[test]
fn on_3x3_it_never_loses_and_its_games_vary() {
    let rules = rules(3, 3, 2, Off);
    assert_eq!(arena::shares(&setup(&rules, 2000), &mut [strongest(), arena::random()])[2], 0.0);

    let mut games = HashSet::new();
    arena::play(&setup(&rules, 1000), &mut [strongest(), strongest()], |game, winner| {
        assert_eq!(winner, None);
        games.insert(game.turns().iter().map(|turn| turn.mv.clone()).collect::<Vec<_>>());
    });
    assert!(games.len() > 500, "only {} different games", games.len());
}

#[test]
fn with_three_in_a_line_the_opener_wins_on_its_third_move() {
    for rules in (4..=6).map(|size| rules(size, 3, 2, Off)) {
        for opponent in [strongest(), arena::alphabeta(PLAIN), arena::random()] {
            arena::play(&setup(&rules, 200), &mut [strongest(), opponent], |game, winner| {
                if game.first().index() == 0 {
                    assert_eq!((winner, game.ply()), (Some(game.first()), 5), "{:?}", game.turns());
                }
            });
        }
    }
}

#[test]
fn it_wins_most_lost_games_against_random_on_4x4() {
    let rules = rules(4, 3, 2, Off);
    assert!(arena::shares(&setup(&rules, 400), &mut [strongest(), arena::random()])[0] > 0.9);
}

#[test]
fn under_blocking_aware_beats_plain() {
    for rules in [3, 4].map(|size| rules(size, 3, 2, Best)) {
        let mut players = [strongest(), arena::alphabeta(PLAIN)];
        let [wins, _, losses] = arena::shares(&setup(&rules, 2000), &mut players);
        // Three standard errors of the difference.
        assert!(wins - losses > 0.067, "{rules}: {wins} to {losses}");
    }
}

#[test]
fn with_three_seats_it_wins_over_90_percent_against_random() {
    let rules = rules(5, 3, 3, Off);
    let mut players = [strongest(), arena::random(), arena::random()];
    let wins = arena::shares(&setup(&rules, 600), &mut players)[0];
    assert!(wins > 0.9, "{wins}");
}

#[test]
fn in_gomoku_it_stops_an_open_three_and_finds_a_run_of_fours() {
    let rules = rules(9, 5, 2, Off);
    let best = |rows| Turn::of(&rules, rows).analyse(&rules, PLAIN).best;
    let open_three =
        "......... ......... ......... ....1.... ...222... ...1..... ......... ......... .........";
    let stops = best(open_three);
    assert!(!stops.is_empty() && stops.iter().all(|mv| [Move(4, 2), Move(4, 6)].contains(mv)));
    // The four on the top row makes an open three down the column, just before seat 2's own wins.
    let four_three =
        "......... 2111..... ....1.... ....1.... ......... ......... ......... ..222.... .........";
    assert_eq!(best(four_three), [Move(1, 4)]);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn at_any_table_it_takes_its_win_or_else_stops_the_next_players(
        (size, line, seats) in (5..=8u8, 3..=4u8, 3..=9u8),
        (empties, nodes, blocking, seed) in (5..20usize, 0..500u64, any::<bool>(), any::<u64>()),
    ) {
        let rules = rules(size, line, seats, if blocking { Best } else { Off });
        let turn = Turn::random(&rules, empties, false, seed);
        let options = Options { nodes: Some(nodes), ..Options::default() };
        let best = turn.analyse(&rules, options).best;
        let dutiful = turn.dutiful_moves();
        prop_assert!(!best.is_empty() && best.iter().all(|mv| dutiful.contains(mv)));
    }
}

#[test]
fn in_a_lost_position_it_still_stops_a_line_wherever_its_budget_ends() {
    // Seat 2 threatens 0,4, and would then win with its open three.
    let rows = "2222..... ......... ......... ......... ...222... ......... \
                1.......1 ......... 1..1.1..1";
    let rules = rules(9, 5, 2, Off);
    let turn = Turn::of(&rules, rows);
    for nodes in 0..300 {
        let found = turn.analyse(&rules, Options { nodes: Some(nodes), ..PLAIN });
        assert_eq!(found.best, turn.dutiful_moves(), "{nodes} nodes");
    }
}
