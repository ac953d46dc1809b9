//! The player, the blocker and the solver of any game that has a [`Model`].
//!
//! Two searches share the work. The [`Tree`] looks as far as it can and then estimates. The
//! [`Proof`] goes to the end of the game, and gives no answer unless it gets there.

use super::budget::Budget;
use super::model::{Effort, Model};
use super::proof::Proof;
use super::threads::SpareThreads;
use super::tree::{Goal, Tree};
use super::{Analysis, Assessment, Options, Outlook, PartialProof, Solution, Value};
use crate::core::{Search, Situation};
use crate::{BlockPolicy, Move};

/// The player plans to use its clock divided by this, in case the machine is slow or busy.
const CLOCK_DIVISOR: u64 = 10;

/// The blocker gets the player's largest budget divided by this.
const BLOCKER_DIVISOR: u64 = 4;

/// The most positions to spend on an only move. All that is left to learn is what it is worth.
const ONLY_MOVE_NODES: u64 = 5_000;

/// The two searches take turns, each with a slice of the budget. This is the tree's first slice, in
/// positions. Each slice is twice as large as the last.
const FIRST_SLICE: u64 = 256;

/// How many times larger the proof's slice is than the tree's. Its positions cost less time.
const PROOF_SLICE_FACTOR: u64 = 3;

/// The positions that `solve` spends on its guess, where it cannot prove a best move.
const GUESS_NODES: u64 = 200_000;

/// `solve`'s budget by default, and the larger one for a position that a proof is likely to reach.
const SOLVE_NODES: u64 = 15_000_000;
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
    /// A result proves nothing if it takes all opponents for allies, or leaves the coin out.
    fn proven(&self, situation: &Situation<'_>) -> Value {
        if situation.is_duel_without_coin() { self.value } else { Value::Unknown }
    }

    fn outlook(&self, situation: &Situation<'_>) -> Outlook {
        Outlook::of_lead(self.lead).or_proven(self.proven(situation))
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

    /// As [`Search::analyse`], for the best of the moves `among`.
    pub fn analyse_among(
        &self,
        situation: &Situation<'_>,
        among: &[Move],
        stop: &dyn Fn() -> bool,
    ) -> Analysis {
        let Options { depth: max_depth, plain, .. } = self.options;
        let (node, is_duel) = (self.model.node_of(situation), situation.active.len() == 2);
        let most_nodes = if among.len() == 1 { ONLY_MOVE_NODES } else { u64::MAX };
        let mut budget = Budget::new(self.player_nodes(&node).min(most_nodes), stop);
        let block = if plain { BlockPolicy::Off } else { situation.rules.block };
        let is_hopeful = !is_duel && !plain && block == BlockPolicy::Off;
        let goal = Goal { block, max_depth, is_hopeful, ..Goal::PLAIN };
        let ranking = self.rank(node, among, goal, &mut budget);
        let has_opinion = ranking.depth > 0 || ranking.proven(situation) != Value::Unknown;
        Analysis {
            proven_loss: is_duel && block == situation.rules.block && ranking.value == Value::Loss,
            outlook: has_opinion.then(|| ranking.outlook(situation)),
            best: ranking.best,
            depth: ranking.depth.into(),
            nodes: budget.spent(),
            interrupted: budget.was_interrupted(),
        }
    }

    /// The best of the moves `among`.
    fn rank(&self, node: M::Node, among: &[Move], goal: Goal, budget: &mut Budget<'_>) -> Ranking {
        let may_prove = goal.block == BlockPolicy::Off && goal.max_depth.is_none();
        let solver = if may_prove { self.model.solver(&node) } else { None };
        let mut tree = Tree::new(&self.model, node, among, goal);
        let (mut best, proven) = match solver {
            Some(solver) => take_turns(Proof::new(solver, &tree.choices()), &mut tree, budget),
            None => {
                tree.decide(budget);
                (tree.best().to_vec(), Value::Unknown)
            }
        };
        best.sort_unstable();
        let value = if proven == Value::Unknown { tree.value() } else { proven };
        Ranking { best, value, lead: tree.lead(), depth: tree.depth() }
    }
}

/// The best moves, and what the proof has shown of them.
///
/// Nobody knows beforehand whether the proof will finish, and `budget` may end by the clock. So
/// the two searches take turns, and the tree chooses among the moves that the proof has left.
fn take_turns<M: Model>(
    mut proof: Proof<'_>,
    tree: &mut Tree<'_, M>,
    budget: &mut Budget<'_>,
) -> (Vec<Move>, Value) {
    let mut slice = FIRST_SLICE;
    while !budget.is_spent() {
        budget.within(slice, |part| tree.deepen(part));
        // Some is always left for the tree, in case the proof refutes its favourite.
        let proof_slice =
            slice.saturating_mul(PROOF_SLICE_FACTOR).min(budget.left() - budget.left() / 8);
        if proof.is_within(proof_slice) {
            if budget.within(proof_slice, |part| proof.find_ties(part)).is_ok() {
                return (proof.choices(), proof.value());
            }
            tree.choose_among(&proof.choices());
        } else if tree.is_finished() {
            break;
        }
        slice = slice.saturating_mul(2);
    }
    (tree.best().to_vec(), proof.value())
}

/// What `tree` alone can prove. With more than two players only a win is a proof, since the others
/// need not be allies.
fn solve_by_tree<M: Model>(
    situation: &Situation<'_>,
    tree: &mut Tree<'_, M>,
    budget: &mut Budget<'_>,
) -> Solution {
    tree.prove(FIRST_SLICE, budget);
    let is_proof = situation.active.len() == 2 || tree.value() == Value::Win;
    let value = if is_proof { tree.value() } else { Value::Unknown };
    let score = situation.position.score(value, tree.moves_to_win());
    Solution { value, score, best: tree.best().first().copied(), nodes: budget.spent() }
}

impl<M: Model> Search for AlphaBeta<M> {
    fn analyse(&mut self, situation: &Situation<'_>, stop: &dyn Fn() -> bool) -> Analysis {
        let analysis = self.analyse_among(situation, &situation.legal(), stop);
        Analysis { proven_loss: analysis.proven_loss || is_hopeless(situation), ..analysis }
    }

    fn assess(&mut self, situation: &Situation<'_>, among: &[Move]) -> Assessment {
        let node = self.model.node_of(situation);
        let mut budget = Budget::new(self.player_nodes(&node), &|| false);
        let goal = Goal { block: situation.rules.block, ..Goal::PLAIN };
        let ranking = self.rank(node, among, goal, &mut budget);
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

    fn solve_with(
        &mut self,
        situation: &Situation<'_>,
        nodes: Option<u64>,
        spare: &SpareThreads,
    ) -> Solution {
        let node = self.model.node_of(situation);
        let solver = self.model.solver(&node);
        let goal = Goal { ignores_ties: true, ..Goal::PLAIN };
        let mut tree = Tree::new(&self.model, node, &situation.legal(), goal);
        let most_nodes = nodes.unwrap_or(0).max(PROOF_NODES);
        match solver {
            Some(solver) if solver.least_nodes() <= most_nodes => {
                let (mut proof, nodes) =
                    (Proof::new(solver, &tree.choices()), nodes.unwrap_or(PROOF_NODES));
                let mut budget = Budget::new(nodes, &|| false);
                let for_proof = nodes - GUESS_NODES.min(nodes / 4);
                budget.within(for_proof, |part| proof.solve(spare, part)).unwrap_or_else(|| {
                    tree.choose_among(&proof.choices());
                    let guess = solve_by_tree(situation, &mut tree, &mut budget);
                    Solution { value: proof.value(), score: None, ..guess }
                })
            }
            solver => {
                let mut budget = Budget::new(nodes.unwrap_or(SOLVE_NODES), &|| false);
                let verdict = solve_by_tree(situation, &mut tree, &mut budget);
                // A game that the tree has seen end early may have a score that is quick to prove.
                let lacks_a_score = verdict.value != Value::Unknown && verdict.score.is_none();
                let proof =
                    solver.filter(|_| lacks_a_score).map(|it| Proof::new(it, &tree.choices()));
                let exact = proof.and_then(|mut proof| proof.solve(spare, &mut budget));
                exact.unwrap_or(Solution { nodes: budget.spent(), ..verdict })
            }
        }
    }

    fn blocks(&mut self, situation: &Situation<'_>) -> Vec<Move> {
        self.quick_blocks(situation).unwrap_or_else(|| {
            let node = self.model.node_of(situation);
            let effort = self.model.effort(&node);
            let mut budget = Budget::new(effort.most_nodes / BLOCKER_DIVISOR, &|| false);
            self.rank(node, &situation.block_candidates(), Goal::PLAIN, &mut budget).best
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
