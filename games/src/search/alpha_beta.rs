//! The player, the blocker and the solver of any game that has a [`Model`].
//!
//! Two searches share the work. The [`Tree`] looks as far as it can and then estimates. The
//! [`Proof`] goes to the end of the game, and gives no answer unless it gets there.

use super::budget::Budget;
use super::model::{Effort, Model, Wanted};
use super::proof::Proof;
use super::tree::Tree;
use super::{Analysis, Assessment, Options, Outlook, PartialProof, Solution, Value};
use crate::core::{Search, Situation};
use crate::{BlockPolicy, Move};

/// The player plans to use its clock divided by this, in case the machine is slow or busy.
const CLOCK_DIVISOR: u64 = 10;

/// The blocker gets the player's largest budget divided by this.
const BLOCKER_DIVISOR: u64 = 4;

/// The two searches take turns, each with a slice of the budget. This is the tree's first slice, in
/// positions. Each slice is twice as large as the last.
const FIRST_SLICE: u64 = 256;

/// How many times larger the proof's slice is than the tree's. Its positions cost less time.
const PROOF_SLICE_FACTOR: u64 = 3;

/// The positions that `solve` spends on its guess, where it cannot prove a best move.
const GUESS_NODES: u64 = 200_000;

/// `solve`'s budget by default, and the larger one for a position that a proof is likely to reach.
pub(crate) const SOLVE_NODES: u64 = 10_000_000;
const PROOF_NODES: u64 = 1_000_000_000;

/// About how many times fewer positions it takes to prove who wins than by how much.
const VALUE_SAVING: u64 = 8;

pub(crate) struct AlphaBeta<M> {
    model: M,
    options: Options,
}

/// The best of some moves.
struct Ranking {
    /// In ascending order.
    best: Vec<Move>,
    /// What is proven of them.
    value: Value,
    /// The tree's score for them, from -1 for a loss to 1 for a win.
    lead: f64,
    /// How far the tree looked.
    depth: u8,
}

impl Ranking {
    /// With more than two players nothing is proven, since the others need not be allies.
    fn outlook(&self, situation: &Situation<'_>) -> Outlook {
        let value = if situation.active.len() == 2 { self.value } else { Value::Unknown };
        Outlook::of_lead(self.lead).or_proven(value)
    }
}

impl<M: Model> AlphaBeta<M> {
    pub fn new(model: M, options: Options) -> AlphaBeta<M> {
        AlphaBeta { model, options }
    }

    fn player_nodes(&self, node: &M::Node) -> u64 {
        let Effort { most_nodes, nanoseconds_a_node } = self.model.effort(node);
        let clock_ms = self.options.move_time_ms.filter(|&ms| ms > 0).unwrap_or(u64::MAX);
        let affordable = clock_ms.saturating_mul(1_000_000) / CLOCK_DIVISOR / nanoseconds_a_node;
        self.options.nodes.unwrap_or(affordable.min(most_nodes))
    }

    /// Those of the mover's moves that are `allowed`, the likeliest first.
    fn in_order(&self, node: &M::Node, allowed: &[Move]) -> Vec<Move> {
        let mut moves = Vec::new();
        self.model.moves(node, Wanted::All, &mut moves);
        moves.retain(|mv| allowed.contains(mv));
        moves
    }

    /// The best of the `allowed` moves.
    ///
    /// Nobody knows beforehand whether the proof will finish, and `budget` may end by the clock. So
    /// the two searches take turns, and the tree chooses among the moves that the proof has left.
    fn rank(
        &self,
        node: &M::Node,
        allowed: &[Move],
        block: BlockPolicy,
        depth: Option<u8>,
        budget: &mut Budget<'_>,
    ) -> Ranking {
        let moves = self.in_order(node, allowed);
        let may_prove = block == BlockPolicy::Off && depth.is_none();
        let solver = if may_prove { self.model.solver(node) } else { None };
        let mut proof = solver.map(|one| Proof::new(one, &moves));
        let mut tree = Tree::new(&self.model, node, moves, block, depth);
        let (mut slice, mut proven) = (FIRST_SLICE, Value::Unknown);
        let mut best = loop {
            let _ = budget.within(slice, |budget| tree.deepen(budget));
            // Some is always left for the tree, in case the proof refutes its favourite.
            let proof_slice =
                slice.saturating_mul(PROOF_SLICE_FACTOR).min(budget.left() - budget.left() / 8);
            match proof.as_mut().filter(|proof| proof.is_within(proof_slice)) {
                Some(proof) => {
                    let finished = budget.within(proof_slice, |budget| proof.find_ties(budget));
                    proven = proof.value();
                    if finished.is_ok() {
                        break proof.choices();
                    }
                    tree.choose_among(&proof.choices());
                }
                None if tree.is_finished() => break tree.best().to_vec(),
                None => {}
            }
            if budget.is_spent() {
                break tree.best().to_vec();
            }
            slice = slice.saturating_mul(2);
        };
        best.sort_unstable();
        let value = if proven == Value::Unknown { tree.value() } else { proven };
        Ranking { best, value, lead: tree.lead(), depth: tree.depth() }
    }

    /// What the tree alone can prove. With more than two players only a win is a proof, since the
    /// others need not be allies.
    fn solve_by_tree(
        &self,
        situation: &Situation<'_>,
        node: &M::Node,
        allowed: &[Move],
        budget: &mut Budget<'_>,
    ) -> Solution {
        let moves = self.in_order(node, allowed);
        let mut tree = Tree::new(&self.model, node, moves, BlockPolicy::Off, None);
        let _ = tree.deepen(budget);
        let is_proof = situation.active.len() == 2 || tree.value() == Value::Win;
        let value = if is_proof { tree.value() } else { Value::Unknown };
        let score = situation.position.score(value, tree.moves_to_win());
        Solution { value, score, best: tree.best().first().copied(), nodes: budget.spent() }
    }
}

impl<M: Model> Search for AlphaBeta<M> {
    fn analyse(&mut self, situation: &Situation<'_>, stop: &dyn Fn() -> bool) -> Analysis {
        let legal = situation.legal();
        let node = self.model.node_of(situation);
        let mut budget = Budget::new(self.player_nodes(&node), stop);
        let block = if self.options.plain { BlockPolicy::Off } else { situation.rules.block };
        let mut ranking = self.rank(&node, &legal, block, self.options.depth, &mut budget);
        // A result proves nothing if it takes all opponents for allies, or ignores the coin.
        if !situation.is_duel_without_coin() {
            ranking.value = Value::Unknown;
        }
        let has_opinion = ranking.depth > 0 || ranking.value != Value::Unknown;
        let outlook = has_opinion.then(|| ranking.outlook(situation));
        Analysis {
            best: ranking.best,
            proven_loss: ranking.value == Value::Loss || is_hopeless(situation),
            outlook,
            depth: ranking.depth.into(),
            nodes: budget.spent(),
            interrupted: budget.was_interrupted(),
        }
    }

    fn assess(&mut self, situation: &Situation<'_>, among: &[Move]) -> Assessment {
        let node = self.model.node_of(situation);
        let mut budget = Budget::new(self.player_nodes(&node), &|| false);
        let ranking = self.rank(&node, among, situation.rules.block, None, &mut budget);
        Assessment { outlook: ranking.outlook(situation), best: ranking.best }
    }

    fn prove(
        &mut self,
        situation: &Situation<'_>,
        among: &[Move],
        times: u64,
    ) -> Option<PartialProof> {
        let node = self.model.node_of(situation);
        let nodes = self.player_nodes(&node).saturating_mul(times);
        let proof = Proof::new(self.model.solver(&node)?, among);
        // A value takes far fewer positions than a score does.
        let is_in_reach = proof.is_within(nodes.saturating_mul(VALUE_SAVING));
        is_in_reach.then(|| proof.find_value(&mut Budget::new(nodes, &|| false)))
    }

    fn solve(&mut self, situation: &Situation<'_>, nodes: Option<u64>) -> Solution {
        let legal = situation.legal();
        let node = self.model.node_of(situation);
        let proof_of = |moves: &[Move]| self.model.solver(&node).map(|one| Proof::new(one, moves));
        let mut moves = self.in_order(&node, &legal);
        let in_reach = |proof: &Proof<'_>| proof.is_within(nodes.unwrap_or(0).max(PROOF_NODES));
        let Some(mut proof) = proof_of(&moves).filter(in_reach) else {
            let mut budget = Budget::new(nodes.unwrap_or(SOLVE_NODES), &|| false);
            let verdict = self.solve_by_tree(situation, &node, &legal, &mut budget);
            // A game that the tree has seen end early may have a score that is quick to prove.
            let lacks_a_score = verdict.value != Value::Unknown && verdict.score.is_none();
            moves.sort_by_key(|&mv| Some(mv) != verdict.best);
            let proof = if lacks_a_score { proof_of(&moves) } else { None };
            let exact = proof.and_then(|mut proof| proof.solve(&mut budget));
            return exact.unwrap_or(Solution { nodes: budget.spent(), ..verdict });
        };
        let nodes = nodes.unwrap_or(PROOF_NODES);
        let mut budget = Budget::new(nodes, &|| false);
        let exact = budget.within(nodes - GUESS_NODES.min(nodes / 4), |part| proof.solve(part));
        exact.unwrap_or_else(|| {
            let guess = self.solve_by_tree(situation, &node, &proof.choices(), &mut budget);
            Solution { value: proof.value(), score: None, ..guess }
        })
    }

    fn blocks(&mut self, situation: &Situation<'_>) -> Vec<Move> {
        self.quick_blocks(situation).unwrap_or_else(|| {
            let (node, candidates) = (self.model.node_of(situation), situation.block_candidates());
            let nodes = self.model.effort(&node).most_nodes / BLOCKER_DIVISOR;
            let mut budget = Budget::new(nodes, &|| false);
            self.rank(&node, &candidates, BlockPolicy::Off, None, &mut budget).best
        })
    }
}

pub(crate) fn is_hopeless(situation: &Situation<'_>) -> bool {
    situation.legal().into_iter().all(|mv| loses_at_once(situation, mv))
}

/// Whether `mv` gives the game to another player, or lets the next one take it.
fn loses_at_once(situation: &Situation<'_>, mv: Move) -> bool {
    let Situation { rules, position, mover, active, .. } = *situation;
    let mut after = position.boxed();
    if let Ok(Some(ending)) = after.play(mv, mover) {
        return ending.winner.is_some_and(|winner| winner != mover);
    }
    let (next, mut replies) = (after.next_mover(mover, active), Vec::new());
    after.moves_into(next, &mut replies);
    // The referee blocks one move, and never an only one.
    let may_block = rules.block != BlockPolicy::Off && replies.len() > 1;
    let wins = replies.iter().filter(|&&reply| after.wins_at_once(reply, next)).count();
    next != mover && wins > usize::from(may_block)
}
