//! Best-reply search, the usual rival of paranoid search, and the matches that ruled it out.
//!
//! Between two of player 0's moves, only the one opponent with the strongest reply moves. Both
//! searches here have the same board, table, move order, evaluation and budget.

#[path = "../../../tests/search/arena.rs"]
mod arena;

use super::{FIRST_MOVES, OTHER_MOVES, OWN_MOVES, decide};
use crate::search::cells::Cells;
use crate::search::engine::Engine;
use crate::search::root::Root;
use crate::search::table::Table;
use crate::search::view::View;
use crate::search::walk::{Lookahead, Searched, WIN, Walk, Window, win_in};
use crate::search::{Options, budget};
use crate::{LineRules, Rules, Seed, Setup};

#[derive(Default)]
struct BestReply(Table);

impl Lookahead for BestReply {
    fn reply(&mut self, walk: &mut Walk, depth: i32, window: Window) -> Searched {
        Ok(-self.search(walk, false, depth, window.flipped())?)
    }

    fn width(&self) -> usize {
        FIRST_MOVES
    }
}

impl BestReply {
    /// The score for the side to move: player 0 if `own`, or else all the rest.
    fn search(&mut self, walk: &mut Walk, own: bool, depth: i32, window: Window) -> Searched {
        let (grid, rest) = (&walk.grid, 1..walk.grid.players());
        let (side, rivals, width) =
            if own { (0..1, rest, OWN_MOVES) } else { (rest, 0..1, OTHER_MOVES) };
        let dangers = rivals.fold(Cells::default(), |cells, rival| cells | grid.holes(rival, 1));
        if side.clone().any(|player| grid.count(player, 1) > 0) {
            return Ok(win_in(1, grid));
        } else if dangers.len() > 1 {
            return Ok(-win_in(2, grid));
        } else if depth <= 0 || grid.empties() == 0 {
            return Ok(if own { grid.standing() } else { -grid.standing() });
        }
        let entry = self.0.get(grid);
        if let Some(settled) = entry.and_then(|entry| entry.settles(depth, window)) {
            return Ok(settled);
        }
        let moves = if dangers.is_empty() { grid.empty() } else { dangers };
        let mut best = (Window::ALL.low, entry.and_then(|entry| entry.cell(grid)));
        for mover in side {
            for (index, reply) in walk.grid.order(mover, &moves, best.1).enumerate() {
                if best.0 >= window.high || index >= width && best.0 > -WIN {
                    break;
                }
                let theirs = window.raised(best.0).flipped();
                let answer = |walk: &mut Walk| self.search(walk, !own, depth - 1, theirs);
                best = best.max((-walk.visit(reply.cell, mover, answer)?, Some(reply.cell)));
            }
        }
        self.0.put(&walk.grid, depth, window, best.0, best.1);
        Ok(best.0)
    }
}

/// Like the built-in player, it takes its own win or else stops the next player's.
fn best_reply(rules: LineRules) -> arena::Player {
    let engine = Engine::new(rules);
    Box::new(move |game| {
        let view = View::new(&game.situation().unwrap());
        let grid = engine.grid(&view);
        if let Some(urgent) =
            (0..2).map(|player| grid.holes(player, 1)).find(|cells| !cells.is_empty())
        {
            return view.moves(&grid.hottest(0, &urgent));
        }
        let mut root = Root::new(&grid, &view.legal());
        let mut walk = Walk::new(grid, budget::for_player(&rules, None), None, &|| false);
        decide(&mut BestReply::default(), &mut root, &mut walk, true);
        view.moves(&walk.grid.hottest(0, &root.best))
    })
}

/// With `--nocapture`, this prints the figures in docs/performance.md.
#[test]
fn paranoid_wins_more_than_best_reply() {
    let rules = LineRules { seats: 3, ..LineRules::plain(5, 3) };
    let setup = Setup { openings: 2, ..Setup::new(Rules::Line(rules), 600, Seed::new("crowd")) };
    let player = |name| match name {
        "paranoid" => arena::alphabeta(rules, Options::default()),
        "best-reply" => best_reply(rules),
        _ => arena::random(),
    };
    for others in ["random", "paranoid", "best-reply"] {
        let wins = |name| arena::shares(&setup, &mut [name, others, others].map(player))[0];
        let (paranoid, best_reply) = (wins("paranoid"), wins("best-reply"));
        println!("against two {others}: paranoid wins {paranoid:.3}, best-reply {best_reply:.3}");
        assert!(if others == "random" { paranoid > 0.9 } else { paranoid > best_reply + 0.1 });
    }
}
