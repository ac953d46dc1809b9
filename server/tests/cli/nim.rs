//! Nim: every game and figure in docs/reference/nim.md, and matches at the terminal.

use std::collections::HashMap;
use std::process::Command;

use games::Move;
use games::nim::{Piles, schemes};

use crate::support::{Folder, REFEREE, field, root};

fn page() -> String {
    std::fs::read_to_string(root().join("docs/reference/nim.md")).unwrap()
}

fn starts() -> Vec<Piles> {
    let range = || 3..=Piles::MAX;
    range()
        .flat_map(|a| range().flat_map(move |b| range().map(move |c| Piles([a, b, c]))))
        .collect()
}

/// Whether the best opponent beats a scheme that may play any of its `choices`.
struct Opponent<F> {
    choices: F,
    known: HashMap<(Piles, bool), bool>,
}

impl<F: Fn(Piles) -> Vec<Move>> Opponent<F> {
    fn wins(&mut self, piles: Piles, to_move: bool) -> bool {
        if piles.is_empty() {
            return !to_move;
        }
        if let Some(&wins) = self.known.get(&(piles, to_move)) {
            return wins;
        }
        let after = |mv| piles.after(mv).unwrap();
        let wins = match to_move {
            true => piles.moves().any(|mv| self.wins(after(mv), false)),
            false => (self.choices)(piles).into_iter().all(|mv| self.wins(after(mv), true)),
        };
        self.known.insert((piles, to_move), wins);
        wins
    }
}

/// The starts from which the scheme loses both games, the fewest stones first.
fn lost_pairs(choices: impl Fn(Piles) -> Vec<Move>) -> Vec<Piles> {
    let mut opponent = Opponent { choices, known: HashMap::new() };
    let mut lost = starts();
    lost.retain(|&piles| opponent.wins(piles, true) && opponent.wins(piles, false));
    lost.sort_by_key(|piles| piles.0.iter().sum::<u8>());
    lost
}

#[test]
fn the_counts_on_the_page_are_recomputed() {
    let page = page().split_whitespace().collect::<Vec<_>>().join(" ").replace(',', "");
    let states = |text: String| assert!(page.contains(&text.replace(',', "")), "{text}");
    let all = starts().len();
    let zeros = starts().iter().filter(|piles| piles.nim_sum() == 0).count();
    let fixed = lost_pairs(|piles| Vec::from_iter(schemes::s1(piles)));
    let free = lost_pairs(|piles| {
        let aimed: Vec<_> = schemes::moves_to_s1_aim(piles).collect();
        let is_forced = schemes::clear_the_odd_pile(piles).is_some() || aimed.is_empty();
        if is_forced { Vec::from_iter(schemes::s1(piles)) } else { aimed }
    });
    assert_eq!((all, zeros, fixed.len(), free.len()), (2197, 132, 1716, 840));
    states(format!("there are {all} starts"));
    states(format!("as in {zeros} of the starts"));
    states(format!("from {} of the {all} starts, and {} is the smallest", fixed.len(), fixed[0]));
    states(format!("from {} starts, of which the smallest is {}", free.len(), free[0]));
    let example = Piles([5, 3, 1]);
    states(format!("{example} becomes {}", example.after(schemes::s1(example).unwrap()).unwrap()));
    assert_eq!(lost_pairs(|piles| Vec::from_iter(schemes::nim_sum(piles))), []);
}

#[test]
fn the_two_games_on_the_page_are_lost_by_the_real_s1() {
    let page = page();
    let rows = page.lines().filter(|row| row.starts_with("| S1") || row.starts_with("| Opponent"));
    let (mut piles, mut typed) = (Piles([0; 3]), String::new());
    for row in rows {
        let cells: Vec<_> = row.split('|').map(str::trim).collect();
        let mv = Move(cells[3].parse().unwrap(), cells[2].parse().unwrap());
        if piles.is_empty() {
            piles = Piles([3, 4, 5]);
        }
        if cells[1] == "S1" {
            assert_eq!(schemes::s1(piles), Some(mv), "{row}");
            let aims = schemes::moves_to_s1_aim(piles).next().is_some();
            let rule =
                schemes::clear_the_odd_pile(piles).map_or(if aims { "2" } else { "3" }, |_| "1");
            assert_eq!(cells[5], rule, "{row}");
        } else {
            typed += &format!("{} {}\n", mv.0, mv.1);
        }
        piles = piles.after(mv).unwrap();
        assert_eq!(piles.to_string(), cells[4], "{row}");
    }

    // The same moves, typed at the terminal.
    let folder = Folder::new();
    folder.write("typed", typed);
    let mut command = Command::new(REFEREE);
    command.args(["run", "nim", "--piles", "3,4,5", "--log", "m.jsonl"]);
    command.stdin(std::fs::File::open(folder.path("typed")).unwrap());
    folder.spawn(&mut command).finish().exits(0).prints("Game 2: Seat 1 (human) wins");
    let games = folder.games("m.jsonl");
    let results = games.iter().map(|game| (game["first"].as_u64(), game["winner"].as_u64()));
    assert!(results.eq([(Some(1), Some(1)), (Some(2), Some(1))]), "{games:?}");
}

#[test]
fn best_play_takes_one_game_of_every_pair() {
    let folder = Folder::new();
    folder.json("run nim --player alphabeta --player nimsum --games 200 --log m.jsonl");
    let games = folder.games("m.jsonl");
    assert_eq!(games.len(), 200);
    for pair in games.chunks(2) {
        assert_eq!(field(&pair[0], "piles"), field(&pair[1], "piles"));
        let winners = [0, 1].map(|game| pair[game]["winner"].as_u64().unwrap());
        assert_ne!(winners[0], winners[1], "{pair:?}");
    }
}
