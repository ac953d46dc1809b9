//! What the built-in players choose.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::stage::{line_rules, seated, turn};

#[test]
fn a_choice_depends_on_the_seed_and_the_game_but_not_on_what_came_before() {
    for player in ["random", "alphabeta"] {
        let openings = |seed, games: Vec<u64>| -> Vec<String> {
            let (_agent, mut seat) = seated(player, &["--seed", seed], line_rules(3, 3));
            let mut open = |game| seat.ask(turn(game, &["...", "...", "..."]))["move"].to_string();
            games.into_iter().map(&mut open).collect()
        };
        let forwards = openings("a", (1..=20).collect());
        let mut backwards = openings("a", (1..=20).rev().collect());
        backwards.reverse();
        assert_eq!(forwards, backwards);
        assert_ne!(forwards, openings("b", (1..=20).collect()));
        assert!(forwards.iter().collect::<HashSet<_>>().len() > 3, "{forwards:?}");
    }
}

#[test]
fn alphabeta_yields_as_its_option_says() {
    let hopeless = ["22.", "21.", "..1"];
    let answer = |player, betting: bool, rows: [&str; 3]| {
        let mut rules = line_rules(3, 3);
        rules["betting"] = json!(betting.then(|| json!({"tokens": 90, "ante": 10, "move_cost": 1, "on_draw": "refund", "when_broke": "stop"})));
        seated(player, &[], rules).1.ask(turn(1, &rows))["type"].clone()
    };
    assert_eq!(answer("alphabeta", true, hopeless), "yield");
    assert_eq!(answer("alphabeta", false, hopeless), "move");
    assert_eq!(answer("alphabeta:yield=never", true, hopeless), "move");
    let lost_later = ["21.", "...", "2.."];
    assert_eq!(answer("alphabeta", true, lost_later), "move");
    assert_eq!(answer("alphabeta:yield=proven", false, lost_later), "yield");
}

#[test]
fn the_nim_players_follow_their_schemes() {
    let answer = |player| -> Value {
        let (_agent, mut seat) = seated(player, &[], json!({"game": "nim", "seats": 2}));
        seat.ask(json!({
            "type": "turn", "id": 1, "game": 1, "ply": 0, "seat": 1, "active": [1, 2],
            "piles": [5, 3, 1], "legal": []
        }))
    };
    assert_eq!(answer("s1")["move"], json!([0, 1]));
    assert_eq!(answer("nimsum")["move"], json!([0, 3]));
    assert_eq!(answer("alphabeta")["move"], json!([0, 3]));
}

#[test]
fn the_clock_stops_a_search_with_a_warning_unless_the_search_is_by_time() {
    for (player, warns) in [("alphabeta:nodes=999999999999", true), ("alphabeta:time=0.05", false)]
    {
        let (mut agent, mut seat) = seated(player, &[], line_rules(9, 5));
        let mut rows = ["........."; 9];
        rows[4] = "...12....";
        let mut request = turn(1, &rows);
        request["time_ms"] = json!(100);
        assert_eq!(seat.ask(request)["type"], "move");
        seat.bye();
        assert_eq!(agent.finish().stderr.contains("warning: the clock cut"), warns, "{player}");
    }
}

#[test]
fn a_nim_scheme_leaves_the_line_game() {
    let (mut agent, _seat) = seated("s1", &[], line_rules(3, 3));
    agent.fails_with("s1 plays only Nim");
}

#[test]
fn the_lifeline_ends_a_search() {
    let (mut agent, mut seat) = seated("alphabeta:time=9999", &["--launched"], line_rules(9, 5));
    seat.send(turn(1, &["........."; 9]));
    agent.0.stdin = None;
    assert_eq!(agent.finish().code, Some(0));
}
