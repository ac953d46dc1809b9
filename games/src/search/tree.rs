//! The tree of a game, searched one move deeper each time, with an estimate where it stops.
//!
//! There are two sides: the seat that moves at the root, and everyone else. A node's score is for
//! its mover's side. So a seat may move twice in a row, and there may be more than two.

use super::Value;
use super::bits::combine;
use super::budget::{Budget, OutOfBudget};
use super::model::{CLEAR_LEAD, Model, Successor, Wanted};
use super::table::Table;
use super::window::Window;
use crate::{BlockPolicy, Move, Seat};

/// A win scores this, less the moves that it takes. That is above any estimate.
const WIN: i32 = 1_000_000;
const LEAST_WIN: i32 = WIN - 1_000;

/// The depth of a search that reached the end of every line that it followed.
const TO_THE_END: u8 = u8::MAX;

/// What an earlier visit to a position found: its score is from `least` to `most`.
#[derive(Clone, Copy, Default)]
struct Visit {
    depth: u8,
    least: i32,
    most: i32,
    best: Option<Move>,
}

/// Where in the tree a node is.
#[derive(Clone, Copy)]
struct Location {
    /// The moves from the root.
    ply: u32,
    /// The moves still to look ahead.
    depth: u8,
}

pub(super) struct Tree<'a, M: Model> {
    model: &'a M,
    root: &'a M::Node,
    seat: Seat,
    /// The blocking to plan for.
    block: BlockPolicy,
    max_depth: Option<u8>,
    /// The moves to choose from, the best so far first.
    moves: Vec<Move>,
    best: Vec<Move>,
    score: i32,
    /// The depth of the last search that finished.
    depth: u8,
    /// Whether that search used no estimate.
    saw_the_end: bool,
    /// By position and ply, which the score of a win depends on.
    visits: Table<Visit>,
    /// How many scores so far have depended on an estimate.
    estimates: u64,
    /// Lists of moves that no node is using, kept to save allocating them again.
    spare_lists: Vec<Vec<Move>>,
}

impl<'a, M: Model> Tree<'a, M> {
    /// A search for the best of `moves`, which looks at most `max_depth` moves ahead.
    pub fn new(
        model: &'a M,
        root: &'a M::Node,
        moves: Vec<Move>,
        block: BlockPolicy,
        max_depth: Option<u8>,
    ) -> Tree<'a, M> {
        Tree {
            model,
            root,
            seat: model.mover(root),
            block,
            max_depth,
            best: moves.clone(),
            moves,
            score: 0,
            depth: 0,
            saw_the_end: false,
            visits: Table::new(),
            estimates: 0,
            spare_lists: Vec::new(),
        }
    }

    /// The moves with the best score so far.
    pub fn best(&self) -> &[Move] {
        &self.best
    }

    /// The depth of the last search that finished.
    pub fn depth(&self) -> u8 {
        self.depth
    }

    /// What is proven so far. Under blocking a score is a mean, which proves nothing.
    pub fn value(&self) -> Value {
        match self.score {
            _ if self.block != BlockPolicy::Off => Value::Unknown,
            LEAST_WIN.. => Value::Win,
            score if score <= -LEAST_WIN => Value::Loss,
            _ if self.saw_the_end => Value::Draw,
            _ => Value::Unknown,
        }
    }

    /// The last score that a search finished with, from -1 for a loss to 1 for a win.
    pub fn lead(&self) -> f64 {
        f64::from(self.score) / f64::from(WIN)
    }

    /// The moves until the game is won or lost, once it is certain that there is no quicker way.
    pub fn moves_to_win(&self) -> Option<u32> {
        let moves = (WIN - self.score.abs()) as u32;
        let is_decided = matches!(self.value(), Value::Win | Value::Loss);
        (is_decided && (self.saw_the_end || moves <= self.depth.into())).then_some(moves)
    }

    /// Whether a deeper search could change nothing, or is not allowed.
    pub fn is_finished(&self) -> bool {
        let deepest = self.max_depth.unwrap_or(u8::MAX).min(TO_THE_END - 1);
        self.saw_the_end || self.moves_to_win().is_some() || self.depth >= deepest
    }

    /// From now on, chooses among `choices`. What it has found stays, as far as it still holds.
    pub fn choose_among(&mut self, choices: &[Move]) {
        let added: Vec<Move> =
            choices.iter().copied().filter(|mv| !self.moves.contains(mv)).collect();
        self.moves.retain(|mv| choices.contains(mv));
        self.moves.extend(&added);
        self.best.retain(|mv| choices.contains(mv));
        if self.best.is_empty() || !added.is_empty() {
            self.best = self.moves.iter().copied().take(1).collect();
            (self.score, self.depth, self.saw_the_end) = (0, 0, false);
        }
    }

    /// Searches deeper and deeper. If the budget ends first, a later call resumes.
    pub fn deepen(&mut self, budget: &mut Budget<'_>) -> Result<(), OutOfBudget> {
        while !self.is_finished() {
            let estimates_before = self.estimates;
            (self.score, self.best) =
                self.rank(Location { ply: 0, depth: self.depth + 1 }, budget)?;
            self.depth += 1;
            self.saw_the_end = self.estimates == estimates_before;
            self.moves.sort_by_key(|mv| !self.best.contains(mv));
        }
        Ok(())
    }

    /// The best score at the root, and the moves that have it.
    fn rank(
        &mut self,
        location: Location,
        budget: &mut Budget<'_>,
    ) -> Result<(i32, Vec<Move>), OutOfBudget> {
        let (mut best_score, mut best) = (-WIN, Vec::new());
        for mv in self.moves.clone() {
            // One below the best so far, so that a tie is told from a worse move.
            let window = Window { low: best_score - 1, high: WIN };
            let score = self.after(self.root, mv, location, window, budget)?;
            if score > best_score {
                // A move that has beaten the favourite counts, even if this search is cut short.
                if !best.is_empty() {
                    self.best = vec![mv];
                }
                (best_score, best) = (score, Vec::new());
            }
            if score == best_score {
                best.push(mv);
            }
        }
        Ok((best_score, best))
    }

    /// The score of the move `mv`, for the mover of `node`.
    fn after(
        &mut self,
        node: &M::Node,
        mv: Move,
        Location { ply, depth }: Location,
        window: Window,
        budget: &mut Budget<'_>,
    ) -> Result<i32, OutOfBudget> {
        budget.visit()?;
        let (location, root_seat) = (Location { ply: ply + 1, depth: depth - 1 }, self.seat);
        let is_root_side = self.model.mover(node) == root_seat;
        let is_same_side = |seat: Seat| (seat == root_seat) == is_root_side;
        let for_mover = |seat, score: i32| if is_same_side(seat) { score } else { -score };
        match self.model.after(node, mv) {
            Successor::Over(None) => Ok(0),
            Successor::Over(Some(winner)) => Ok(for_mover(winner, WIN - location.ply as i32)),
            Successor::Next(next) if location.depth == 0 => {
                self.estimates += 1;
                Ok(for_mover(root_seat, as_score(self.model.estimate(&next, root_seat))))
            }
            Successor::Next(next) if is_same_side(self.model.mover(&next)) => {
                self.search(&next, location, window, budget)
            }
            Successor::Next(next) => Ok(-self.search(&next, location, window.flipped(), budget)?),
        }
    }

    /// The score of `node`. One outside `window` is only a bound.
    fn search(
        &mut self,
        node: &M::Node,
        location: Location,
        window: Window,
        budget: &mut Budget<'_>,
    ) -> Result<i32, OutOfBudget> {
        let key = combine(self.model.key(node), location.ply.into());
        let earlier = self.visits.get(key);
        if let Some(score) = earlier.settles(location.depth, window) {
            self.estimates += u64::from(earlier.depth != TO_THE_END);
            return Ok(score);
        }
        let mut moves = self.spare_lists.pop().unwrap_or_default();
        let wanted = if self.block == BlockPolicy::Off { Wanted::Best } else { Wanted::All };
        self.model.moves(node, wanted, &mut moves);
        // The move that was best last time is the likeliest to cut the others off.
        if let Some(index) = moves.iter().position(|&mv| Some(mv) == earlier.best) {
            moves[..=index].rotate_right(1);
        }

        let (estimates_before, spent_before) = (self.estimates, budget.spent());
        let (score, best) = if self.may_be_blocked(node, &moves) {
            self.mean_of_best_two(node, &moves, location, window, budget)?
        } else {
            self.best_of(node, &moves, location, window, budget)?
        };
        self.spare_lists.push(moves);
        let depth = if self.estimates == estimates_before { TO_THE_END } else { location.depth };
        let least = if score > window.low { score } else { -WIN };
        let most = if score < window.high { score } else { WIN };
        self.visits.insert(key, Visit { depth, least, most, best }, budget.spent() - spent_before);
        Ok(score)
    }

    fn best_of(
        &mut self,
        node: &M::Node,
        moves: &[Move],
        mut location: Location,
        Window { mut low, high }: Window,
        budget: &mut Budget<'_>,
    ) -> Result<(i32, Option<Move>), OutOfBudget> {
        // An only move adds no branch to the tree, so it uses up no depth.
        location.depth += u8::from(moves.len() == 1 && self.max_depth.is_none());
        let (mut best_score, mut best) = (-WIN, None);
        for &mv in moves {
            // The first move is usually the best, and it is cheap to show that another is not.
            let uses_null_window = best.is_some() && location.depth > 1 && low + 1 < high;
            let first_window = Window { low, high: if uses_null_window { low + 1 } else { high } };
            let mut score = self.after(node, mv, location, first_window, budget)?;
            if uses_null_window && low < score && score < high {
                score = self.after(node, mv, location, Window { low, high }, budget)?;
            }
            if score > best_score {
                (best_score, best) = (score, Some(mv));
            }
            low = low.max(score);
            if low >= high {
                break;
            }
        }
        Ok((best_score, best))
    }

    fn may_be_blocked(&self, node: &M::Node, moves: &[Move]) -> bool {
        let mover = Some(self.model.mover(node));
        let wins =
            |&mv: &Move| matches!(self.model.after(node, mv), Successor::Over(w) if w == mover);
        match self.block {
            BlockPolicy::Off => false,
            BlockPolicy::Best => moves.len() > 1,
            BlockPolicy::Winning => moves.len() > 1 && moves.iter().any(wins),
        }
    }

    /// The score of a turn whose best move is blocked on heads, which leaves the second best.
    fn mean_of_best_two(
        &mut self,
        node: &M::Node,
        moves: &[Move],
        location: Location,
        window: Window,
        budget: &mut Budget<'_>,
    ) -> Result<(i32, Option<Move>), OutOfBudget> {
        let (mut first, mut second, mut best) = (-WIN, -WIN, None);
        for &mv in moves {
            // Outside these, a score leaves the mean as it is, or puts it outside the window.
            let (low, high) = (second.max(2 * window.low - WIN), WIN.min(2 * window.high - first));
            let score = self.after(node, mv, location, Window { low, high }, budget)?;
            second = second.max(score.min(first));
            if score > first {
                (first, best) = (score, Some(mv));
            }
            if (first + second) / 2 >= window.high {
                break;
            }
        }
        Ok(((first + second) / 2, best))
    }
}

/// An estimate as a share of a win, so that the mean of two scores is a score.
fn as_score(estimate: i16) -> i32 {
    let lead = i64::from(estimate);
    (lead * i64::from(WIN) / (lead.abs() + i64::from(CLEAR_LEAD))) as i32
}

impl Visit {
    /// The score, if this visit makes a search to `depth` within `window` needless.
    fn settles(self, depth: u8, window: Window) -> Option<i32> {
        if self.depth < depth {
            None
        } else if self.least >= window.high || self.least == self.most {
            Some(self.least)
        } else {
            (self.most <= window.low).then_some(self.most)
        }
    }
}
