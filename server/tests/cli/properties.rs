//! What holds for any settings and any players, checked on real matches.

use games::core::{Game, Phase};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use referee::{Event, View};

use crate::support::Folder;

/// Checks the invariants at every event of a log.
#[derive(Default)]
struct Inspector {
    turns: usize,
}

impl Inspector {
    fn tokens_are_conserved(game: &Game) {
        let rules = &game.setup().rules;
        assert_eq!(game.ledger().is_some(), rules.betting.is_some());
        if let Some((ledger, stakes)) = game.ledger().zip(rules.betting) {
            let held = ledger.tokens().iter().sum::<i64>() + ledger.pot() + ledger.house();
            assert_eq!(held, stakes.tokens * i64::from(rules.seats));
        }
    }
}

impl View for Inspector {
    fn event(&mut self, event: &Event<'_>) {
        match *event {
            Event::GameStarted(game) => Inspector::tokens_are_conserved(game),
            Event::Turn(game) => {
                self.turns += 1;
                let situation = game.situation().unwrap();
                let (mut open, legal) = (Vec::new(), game.legal().to_vec());
                situation.position.moves_into(game.mover(), &mut open);
                open.retain(|&mv| !legal.contains(&mv.into()));
                assert!(!legal.is_empty(), "the mover has no move");
                assert_eq!(open, Vec::from_iter(situation.blocked), "only this turn's block holds");
                assert!(game.blocked().is_none() || game.coin() == Some(true));
            }
            Event::Played(game) => {
                Inspector::tokens_are_conserved(game);
                assert_eq!(game.blocked(), None, "a block outlasted its turn");
                assert!(game.active().len() > 1 || game.phase() == Phase::Over);
            }
            _ => {}
        }
    }
}

fn line_game() -> impl Strategy<Value = String> {
    let kinds = [
        "random",
        "alphabeta:nodes=200",
        "alphabeta:plain,depth=2",
        "alphabeta:nodes=200,yield=proven",
    ];
    let stakes =
        (0..40, 0..12, 0..4, select(&["refund", "carry", "house"]), select(&["stop", "credit"]));
    let betting = proptest::option::weighted(0.8, stakes.prop_map(|(spare, ante, cost, draw, broke)| {
        format!("--tokens {} --ante {ante} --move-cost {cost} --on-draw {draw} --when-broke {broke}", ante + spare)
    }));
    let players = proptest::collection::vec(select(kinds.to_vec()), 2..=5);
    (3..=5u8, 3..=4u8, select(&["off", "best", "winning"]), betting, players).prop_map(
        |(size, line, block, betting, players)| {
            let (line, betting) = (size.min(line), betting.unwrap_or_default());
            let players = players.join(" --player ");
            format!("--size {size} --line {line} --block {block} {betting} --player {players}")
        },
    )
}

fn nim() -> impl Strategy<Value = String> {
    let player = || select(&["random", "s1", "nimsum", "alphabeta"]);
    (player(), player()).prop_map(|(one, two)| format!("nim --player {one} --player {two}"))
}

proptest! {
    #![proptest_config(Config {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn every_log_verifies_and_keeps_the_invariants(
        game in prop_oneof![5 => line_game(), 1 => nim()],
        first in select(&["rotate", "1", "2"]),
        openings in select(&[0, 0, 3]),
        seed in 0..1000,
    ) {
        let folder = Folder::new();
        let flags = format!("--first {first} --openings {openings} --seed {seed} --games 8");
        let summary = folder.json(&format!("run {game} {flags} --log m.jsonl"));
        let mut inspector = Inspector::default();
        referee::audit_file(&folder.path("m.jsonl"), &mut inspector).unwrap();
        prop_assert!(inspector.turns > 0);
        prop_assert_eq!(folder.json("replay m.jsonl"), summary);
    }
}
