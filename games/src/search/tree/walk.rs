//! Alpha-beta itself: the score of one position, from the scores of its moves.
//!
//! There are two sides: the seat that moves at the root, and everyone else. A node's score is for
//! its mover's side. So a seat may move twice in a row, and there may be more than two.

use super::visit::{Settled, TO_THE_END, Visit};
use super::{Score, Searched, WIN};
use crate::search::bits::combine;
use crate::search::budget::{Budget, OutOfBudget};
use crate::search::model::{Foresight, Model, Played, Pruning, Turn, Wanted};
use crate::search::move_list::MoveList;
use crate::search::table::Table;
use crate::search::window::Window;
use crate::{BlockPolicy, Move, Seat};

/// Where in the tree a node is.
#[derive(Clone, Copy)]
pub(super) struct Location {
    /// The moves from the root.
    pub ply: u32,
    /// The moves still to look ahead.
    pub depth: i32,
}

impl Location {
    /// The same place, with `moves` more to look ahead.
    pub fn deeper(self, moves: i32) -> Location {
        Location { depth: self.depth + moves, ..self }
    }
}

/// A score, and the move that got it if that is worth remembering.
pub(super) type Found = Result<(Score, Option<Move>), OutOfBudget>;

/// A node on which moves are made and taken back, and what has been learnt on the way.
pub(super) struct Walk<'a, M: Model> {
    pub model: &'a M,
    pub node: M::Node,
    /// Who moves at the root.
    pub seat: Seat,
    /// The blocking to plan for.
    pub block: BlockPolicy,
    /// `None` while the search skips no move that could matter.
    pub pruning: Option<Pruning>,
    /// The most moves from the root that it may look, however forced they are.
    pub horizon: u32,
    /// How many scores so far have depended on an estimate, or on skipping a move.
    pub guesses: u64,
    visits: Table<Visit>,
    /// Lists of moves that no node is using, kept to save allocating them again.
    spare_lists: Vec<MoveList>,
}

impl<'a, M: Model> Walk<'a, M> {
    pub fn new(model: &'a M, node: M::Node, block: BlockPolicy, max_depth: Option<u8>) -> Self {
        Walk {
            model,
            seat: model.mover(&node),
            pruning: model.pruning(&node),
            node,
            block,
            horizon: max_depth.map_or(u32::MAX, u32::from),
            guesses: 0,
            visits: Table::new(),
            spare_lists: Vec::new(),
        }
    }

    /// The score of the move `mv`, for the mover. One outside `window` is only a bound.
    pub fn after(
        &mut self,
        mv: Move,
        Location { ply, depth }: Location,
        window: Window,
        budget: &mut Budget<'_>,
    ) -> Searched {
        budget.visit()?;
        let (at, mover) = (Location { ply: ply + 1, depth: depth - 1 }, self.mover());
        let undo = match self.model.play(&mut self.node, mv) {
            Played::Over(winner) => return Ok(winner.map_or(0, |seat| self.won_by(seat, at.ply))),
            Played::Next(undo) => undo,
        };
        let is_same_side = self.is_on_movers_side(mover);
        let window = if is_same_side { window } else { window.flipped() };
        let searched = match self.block {
            BlockPolicy::Off => self.search(at, window, budget),
            _ => self.search_with_coin(at, window, budget),
        };
        self.model.take_back(&mut self.node, undo);
        searched.map(|score| if is_same_side { score } else { -score })
    }

    /// The node's score. Whatever the model foresees is settled here, with no search.
    fn search(&mut self, at: Location, window: Window, budget: &mut Budget<'_>) -> Searched {
        let reach = self.horizon - at.ply;
        let win_in = |moves: Option<u32>| moves.map_or(0, |moves| WIN - (at.ply + moves) as Score);
        let (least, most, is_attacked) = match self.model.foresee(&self.node, reach) {
            Foresight::Won(winner, moves) => return Ok(self.won_by(winner, at.ply + moves)),
            // A forced move adds no branch to the tree, so it uses up no depth.
            Foresight::Forced(mv) => return self.after(mv, at.deeper(1), window, budget),
            Foresight::Open { soonest_win, soonest_loss, is_attacked } => {
                (-win_in(soonest_loss), win_in(soonest_win), is_attacked)
            }
        };
        if most <= window.low || most == least {
            return Ok(most);
        } else if least >= window.high {
            return Ok(least);
        }
        // A selective search has no need to make its last move: the model foresees a win by it.
        let is_leaf = if self.pruning.is_some() { reach <= 1 } else { reach == 0 || at.depth <= 0 };
        if is_leaf {
            return Ok(self.estimate().clamp(least, most));
        }
        let window = Window { low: window.low.max(least), high: window.high.min(most) };
        let score = self.remembering(at, window, budget, |walk, first, budget| {
            match walk.stop_short(at, window, is_attacked, budget)? {
                Some(score) => Ok((score, first)),
                None => walk.best_of(first, is_attacked, at, window, budget),
            }
        })?;
        Ok(score.clamp(least, most))
    }

    /// Looks the node up in the table, or else runs `search` and stores what it finds. `search` is
    /// given the move that was best last time, which is the likeliest to cut the others off.
    #[inline(always)]
    pub fn remembering(
        &mut self,
        at: Location,
        window: Window,
        budget: &mut Budget<'_>,
        search: impl FnOnce(&mut Self, Option<Move>, &mut Budget<'_>) -> Found,
    ) -> Searched {
        // A win's score depends on the ply, and any score on the kind of search that found it.
        let kind = 2 * self.block as u64 + u64::from(self.pruning.is_some());
        let key = combine(self.model.key(&self.node), u64::from(at.ply) << 8 | kind);
        let earlier = self.visits.get(key);
        if let Some(Settled { score, is_certain }) = earlier.settles(at.depth, window) {
            self.guesses += u64::from(!is_certain);
            return Ok(score);
        }
        let (guesses_before, spent_before) = (self.guesses, budget.spent());
        let first = earlier.best.map(|mv| self.model.turn(&self.node, mv, Turn::FromShared));
        let (score, best) = search(self, first, budget)?;
        // What took no move to find is as quick to find again.
        if budget.spent() > spent_before {
            let depth = at.depth.clamp(0, i32::from(TO_THE_END) - 1) as u8;
            let depth = if self.guesses == guesses_before { TO_THE_END } else { depth };
            let best = best.map(|mv| self.model.turn(&self.node, mv, Turn::ToShared));
            let visit = Visit::new(depth, window, score, best);
            self.visits.insert(key, visit, budget.spent() - spent_before);
        }
        Ok(score)
    }

    /// Which moves are worth trying where there is no coin.
    pub fn wanted(&self, is_attacked: bool) -> Wanted {
        match self.pruning {
            _ if is_attacked => Wanted::Defences,
            Some(_) => Wanted::Promising,
            None => Wanted::Best,
        }
    }

    /// The mover's moves. Give the list back to [`Walk::recycle`].
    pub fn list(&mut self, wanted: Wanted) -> MoveList {
        let mut moves = self.spare_lists.pop().unwrap_or_default();
        moves.clear();
        self.model.moves(&mut self.node, wanted, &mut moves);
        moves
    }

    pub fn recycle(&mut self, moves: MoveList) {
        self.spare_lists.push(moves);
    }

    /// The model's guess at how the mover's side stands.
    pub fn estimate(&mut self) -> Score {
        self.guesses += 1;
        let lead = self.model.estimate(&mut self.node, self.seat).into();
        if self.is_on_movers_side(self.seat) { lead } else { -lead }
    }

    /// The mover's score if `winner` wins at `ply`. Under blocking only the chances count.
    pub fn won_by(&self, winner: Seat, ply: u32) -> Score {
        let win = if self.block == BlockPolicy::Off { WIN - ply as Score } else { WIN };
        if self.is_on_movers_side(winner) { win } else { -win }
    }

    fn mover(&self) -> Seat {
        self.model.mover(&self.node)
    }

    fn is_on_movers_side(&self, seat: Seat) -> bool {
        (seat == self.seat) == (self.mover() == self.seat)
    }
}
