//! Positions to test on: all of 3×3, and seeded random ones of any size.

use std::collections::HashSet;

use games::core::{Position, Rules, Search, Situation};
use games::line::Board;
use games::search::{Analysis, Options, Solution};
use games::{BlockPolicy, Move, Seat, SeatSet, Seed};
use proptest::test_runner::{Config, RngSeed};

use crate::arena::rules;

pub const PLAIN: Options =
    Options { nodes: None, depth: None, plain: true, unfitted: false, move_time_ms: None };

pub fn search(rules: &Rules, options: Options) -> Box<dyn Search> {
    rules.empty_position().unwrap().search(rules, options)
}

/// A search with the default options, which is what blocks and solves.
pub fn default_search(rules: &Rules) -> Box<dyn Search> {
    search(rules, Options::default())
}

fn number(rules: &Rules, name: &str) -> u8 {
    rules.parameter(name).unwrap().try_into().unwrap()
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// An unfinished position.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Turn {
    pub board: Board,
    pub mover: Seat,
    pub active: SeatSet,
}

impl Turn {
    pub fn start(rules: &Rules) -> Turn {
        let board = Board::new(number(rules, "size"), number(rules, "line"));
        Turn { board, mover: Seat::FIRST, active: SeatSet::all(rules.seats) }
    }

    /// Seat 1 to move on this board, whose rows are parted by spaces.
    pub fn of(rules: &Rules, rows: &str) -> Turn {
        let rows: Vec<&str> = rows.split(' ').collect();
        Turn {
            board: Board::from_rows(&rows, number(rules, "line")).unwrap(),
            ..Turn::start(rules)
        }
    }

    /// Random moves, until `empties` cells are left or every move would end the game.
    ///
    /// `calm` play makes no threat while it can, which leaves a position that needs a search.
    pub fn random(rules: &Rules, empties: usize, calm: bool, seed: u64) -> Turn {
        let seed = Seed::new(seed.to_string());
        let mut turn = Turn::start(rules);
        for ply in empties..usize::from(number(rules, "size")).pow(2) {
            let mut moves: Vec<Move> = turn.moves().filter(|&mv| !turn.wins(mv)).collect();
            let threatens = |mv| {
                let next = Turn { mover: turn.mover, ..turn.after(mv) };
                next.moves().any(|cell| next.wins(cell))
            };
            if calm && !moves.iter().all(|&mv| threatens(mv)) {
                moves.retain(|&mv| !threatens(mv));
            }
            let Some(mv) = seed.pick(ply, &moves) else { break };
            turn = turn.after(mv);
        }
        turn
    }

    pub fn moves(&self) -> impl Iterator<Item = Move> + '_ {
        self.board.moves()
    }

    pub fn wins(&self, mv: Move) -> bool {
        self.board.completes_line(mv, self.mover)
    }

    /// The moves that win; or else those that stop the next player's win; or else all.
    pub fn dutiful_moves(&self) -> Vec<Move> {
        let completing = |seat| self.moves().filter(move |&mv| self.board.completes_line(mv, seat));
        let mut seats = [self.mover, self.active.after(self.mover)].into_iter();
        match seats.find(|&seat| completing(seat).next().is_some()) {
            Some(seat) => completing(seat).collect(),
            None => self.moves().collect(),
        }
    }

    pub fn after(&self, mv: Move) -> Turn {
        let mut board = self.board.clone();
        board.play(mv, self.mover).unwrap();
        Turn { board, mover: self.active.after(self.mover), active: self.active }
    }

    pub fn situation<'a>(&'a self, rules: &'a Rules, blocked: Option<Move>) -> Situation<'a> {
        Situation { rules, position: &self.board, mover: self.mover, active: self.active, blocked }
    }

    pub fn ask(&self, rules: &Rules, search: &mut dyn Search, blocked: Option<Move>) -> Analysis {
        search.analyse(&self.situation(rules, blocked), &|| false)
    }

    /// What a fresh search finds, with nothing blocked.
    pub fn analyse(&self, rules: &Rules, options: Options) -> Analysis {
        self.ask(rules, &mut *search(rules, options), None)
    }

    pub fn solve(&self, rules: &Rules, nodes: u64) -> Solution {
        default_search(rules).solve(&self.situation(rules, None), Some(nodes))
    }

    /// No block, then every block that leaves a move.
    pub fn blocks(&self) -> Vec<Option<Move>> {
        let cells = self.moves().filter(|_| self.moves().count() > 1);
        [None].into_iter().chain(cells.map(Some)).collect()
    }
}

/// Every unfinished 3×3 position that seat 1 opened.
pub fn all_3x3() -> Vec<Turn> {
    let mut turns = vec![Turn::start(&rules(3, 3, 2, BlockPolicy::Off))];
    let mut seen = HashSet::new();
    let mut next = 0;
    while let Some(turn) = turns.get(next).cloned() {
        let children = turn.moves().filter(|&mv| !turn.wins(mv)).map(|mv| turn.after(mv));
        turns
            .extend(children.filter(|child| {
                child.board.moves().next().is_some() && seen.insert(child.clone())
            }));
        next += 1;
    }
    assert_eq!(turns.len(), 4520);
    turns
}
