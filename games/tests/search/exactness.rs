//! Pruning changes no answer: every search agrees with a reference that prunes nothing.

use games::BlockPolicy::{Best, Off, Winning};
use games::core::{Rules, Search};
use games::search::{Options, Value};
use games::{Move, Seat};
use proptest::prelude::*;

use crate::arena::rules;
use crate::positions::{PLAIN, Turn, all_3x3, default_search, search, seeded};
use crate::reference::{Reference, WIN, block_odds, top};

fn check_plain(reference: &mut Reference, rules: &Rules, searcher: &mut dyn Search, turn: &Turn) {
    for blocked in turn.blocks() {
        let (best, score) = reference.best(turn, turn.moves().filter(|&mv| Some(mv) != blocked));
        let found = turn.ask(rules, searcher, blocked);
        assert_eq!((found.best, found.proven_loss), (best, score < 0.0), "{turn:?} {blocked:?}");
    }
}

fn check_aware(reference: &mut Reference, rules: &Rules, searcher: &mut dyn Search, turn: &Turn) {
    for blocked in turn.blocks() {
        let (mut best, worth) = reference.aware(turn, rules.block, blocked);
        if best.iter().any(|&mv| turn.wins(mv)) {
            best.retain(|&mv| turn.wins(mv));
        }
        let found = turn.ask(rules, searcher, blocked);
        let lost = worth < -1.0 + 1e-12;
        assert_eq!((found.best, found.proven_loss), (best, lost), "{turn:?} {blocked:?}");
    }
}

fn check_solve(reference: &mut Reference, rules: &Rules, turn: &Turn) {
    let (_, score) = reference.best(turn, turn.moves());
    let value = match score as i32 {
        1.. => Value::Win,
        0 => Value::Draw,
        _ => Value::Loss,
    };
    let found = turn.solve(rules, u64::MAX);
    assert_eq!(found.value, value, "{turn:?}");
    assert_eq!(reference.score(turn, found.best.unwrap(), usize::MAX), score as i32, "{turn:?}");
}

#[test]
fn alpha_beta_and_solve_agree_with_minimax_on_all_of_3x3() {
    let (rules, mut reference) = (rules(3, 3, 2, Off), Reference::default());
    let mut searcher = search(&rules, PLAIN);
    for turn in all_3x3() {
        check_plain(&mut reference, &rules, &mut *searcher, &turn);
        check_solve(&mut reference, &rules, &turn);
    }
}

#[test]
fn the_blocker_and_the_aware_player_are_exact_on_all_of_3x3() {
    let mut reference = Reference::default();
    for policy in [Best, Winning] {
        let rules = rules(3, 3, 2, policy);
        let mut blocker = default_search(&rules);
        let mut searcher = search(&rules, Options::default());
        for turn in all_3x3() {
            assert_eq!(
                blocker.blocks(&turn.situation(&rules, None)),
                reference.kept(&turn, policy),
                "{turn:?}"
            );
            check_aware(&mut reference, &rules, &mut *searcher, &turn);
        }
    }
}

#[test]
fn hopeless_means_that_the_next_player_wins_at_once_whatever_happens() {
    let mut reference = Reference::default();
    for policy in [Off, Best, Winning] {
        let rules = rules(3, 3, 2, policy);
        let (searcher, mut hopeless) = (default_search(&rules), 0);
        for turn in all_3x3() {
            for blocked in turn.blocks() {
                let expected = turn.moves().filter(|&mv| Some(mv) != blocked).all(|mv| {
                    let next = turn.after(mv);
                    let wins_despite =
                        |cell| next.moves().any(|mv| Some(mv) != cell && next.wins(mv));
                    !turn.wins(mv)
                        && block_odds(&reference.kept(&next, policy))
                            .iter()
                            .all(|odds| wins_despite(odds.0))
                });
                let found = searcher.is_hopeless(&turn.situation(&rules, blocked));
                assert_eq!(found, expected, "{policy} {turn:?} {blocked:?}");
                hopeless += usize::from(found);
            }
        }
        assert!(hopeless > 0);
    }
}

#[test]
fn the_empty_boards_have_their_known_values() {
    use Value::{Draw, Win};
    let known = [
        (3, 3, Draw),
        (4, 3, Win),
        (5, 3, Win),
        (6, 3, Win),
        (4, 4, Draw),
        (5, 4, Draw),
        (6, 4, Win),
    ];
    for (size, line, value) in known {
        let rules = rules(size, line, 2, Off);
        let found = Turn::start(&rules).solve(&rules, 20_000_000);
        assert_eq!(found.value, value, "{size}×{size}, {line} in a line");
    }
}

#[test]
fn past_its_budget_solve_says_unknown_and_still_names_a_move() {
    let rules = rules(15, 5, 2, Off);
    let found = Turn::start(&rules).solve(&rules, 5_000);
    assert_eq!((found.value, found.nodes, found.best.is_some()), (Value::Unknown, 5_000, true));
}

/// Paranoid minimax: the score of `mv` for `me`, when all the others play against it but each
/// stops the next player's win.
fn paranoid(turn: &Turn, mv: Move, me: Seat) -> i32 {
    let sign = |seat| if seat == me { 1 } else { -1 };
    if turn.wins(mv) {
        return sign(turn.mover) * (WIN + turn.moves().count() as i32);
    }
    let next = turn.after(mv);
    let scores = next.dutiful_moves().into_iter().map(|reply| paranoid(&next, reply, me));
    scores.max_by_key(|score| sign(next.mover) * score).unwrap_or(0)
}

/// Boards on which the reference can finish, and one of their positions.
fn small_positions(most_empties: usize) -> impl Strategy<Value = (Rules, Turn)> {
    let boards = prop::sample::select(&[(4, 3), (4, 4), (5, 4), (5, 5), (6, 4), (7, 5)][..]);
    (boards, 2..=most_empties, prop::bool::weighted(0.8), any::<u64>())
        .prop_map(|((size, line), empties, calm, seed)| {
            let rules = rules(size, line, 2, Off);
            // Most random endgames are dead draws. Of several, take the one with most to play for.
            let turns = (0..8).map(|which| Turn::random(&rules, empties, calm, seed ^ which));
            let open = |turn: &Turn| {
                let pairs =
                    turn.moves().flat_map(|mv| turn.active.iter().map(move |seat| (mv, seat)));
                pairs.filter(|&(mv, seat)| turn.board.is_open_for(mv, seat)).count()
            };
            let turn = turns.filter(|turn| turn.moves().count() == empties).max_by_key(open);
            (rules, turn)
        })
        .prop_filter_map("every try ended early", |(rules, turn)| Some((rules, turn?)))
}

/// Open boards, where threats and forks abound and only the first few moves can be checked.
fn open_positions() -> impl Strategy<Value = (Rules, Turn)> {
    let boards = prop::sample::select(&[(4, 3, 12), (5, 3, 21), (5, 4, 15), (6, 4, 20)][..]);
    (boards, 0..3usize, any::<u64>()).prop_map(|((size, line, empties), more, seed)| {
        let rules = rules(size, line, 2, Off);
        let turn = Turn::random(&rules, empties + more, true, seed);
        (rules, turn)
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    /// Covers forced replies, forks, dead cells, the weight bound, symmetry and the table.
    #[test]
    fn endgames_agree_with_minimax((mut rules, turn) in small_positions(9)) {
        let mut reference = Reference::default();
        let mut searcher = search(&rules, Options { nodes: Some(u64::MAX), ..PLAIN });
        check_plain(&mut reference, &rules, &mut *searcher, &turn);
        check_solve(&mut reference, &rules, &turn);
        rules.block = Best;
        let kept = default_search(&rules).blocks(&turn.situation(&rules, None));
        prop_assert_eq!(kept, reference.kept(&turn, Best));
    }

    #[test]
    fn endgames_agree_with_expectimax((mut rules, turn) in small_positions(7), winning: bool) {
        rules.block = if winning { Winning } else { Best };
        let options = Options { nodes: Some(u64::MAX), ..Options::default() };
        let mut searcher = search(&rules, options);
        check_aware(&mut Reference::default(), &rules, &mut *searcher, &turn);
    }

    /// A small budget leaves the guessing searches in charge. What they call proven must be true.
    #[test]
    fn a_search_that_is_cut_off_claims_nothing_false(
        (mut rules, turn) in small_positions(8),
        nodes in 0..200u64,
        block in prop::sample::select(&[Off, Best, Winning][..]),
    ) {
        rules.block = block;
        let options = Options { nodes: Some(nodes), ..Options::default() };
        let found = turn.analyse(&rules, options);
        let mut reference = Reference::default();
        prop_assert!(!found.proven_loss || reference.aware(&turn, block, None).1 < -1.0 + 1e-12);
        let score = reference.best(&turn, turn.moves()).1;
        match turn.solve(&rules, nodes).value {
            Value::Win => prop_assert!(score > 0.0),
            Value::Draw => prop_assert!(score == 0.0),
            Value::Loss => prop_assert!(score < 0.0),
            Value::Unknown => {}
        }
    }

    #[test]
    fn endgames_with_more_seats_agree_with_paranoid_minimax(seats in 3..=5u8, size in 3..=5u8, seed: u64) {
        let rules = rules(size, 3, seats, Off);
        let turn = Turn::random(&rules, 7, true, seed);
        prop_assume!(turn.moves().count() == 7 && turn.dutiful_moves().len() == 7);
        let (best, _) = top(turn.moves().map(|mv| (mv, paranoid(&turn, mv, turn.mover).into())));
        let options = Options { nodes: Some(u64::MAX), ..PLAIN };
        prop_assert_eq!(turn.analyse(&rules, options).best, best);
    }

    /// The marks of a player who has left are walls.
    #[test]
    fn two_survivors_of_three_seats_agree_with_minimax(size in 4..=5u8, seed: u64) {
        let rules = rules(size, size - 1, 3, Off);
        let mut turn = Turn::random(&rules, 7, true, seed);
        prop_assume!(turn.moves().count() == 7);
        turn.active = turn.active.without(Seat::all(3).find(|&seat| seat != turn.mover).unwrap());
        check_plain(&mut Reference::default(), &rules, &mut *search(&rules, PLAIN), &turn);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    /// Covers the selective search and its runs of threats, on boards too open to search to the end.
    #[test]
    fn a_depth_limit_agrees_with_minimax_to_that_depth((rules, turn) in open_positions(), depth in 1..=5u8) {
        let options = Options { nodes: Some(u64::MAX), depth: Some(depth), ..PLAIN };
        let found = turn.analyse(&rules, options);
        let mut reference = Reference::default();
        let mut score = |mv: Move| reference.score(&turn, mv, depth.into());
        let (best, most) = top(turn.moves().map(|mv| (mv, score(mv).into())));
        if most == 0.0 {
            prop_assert!(!found.best.is_empty() && found.best.iter().all(|mv| best.contains(mv)));
        } else {
            prop_assert_eq!(found.best, best);
        }
        let hopeless = default_search(&rules).is_hopeless(&turn.situation(&rules, None));
        prop_assert_eq!(found.proven_loss, most < 0.0 || hopeless);
    }
}
