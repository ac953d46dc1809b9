//! The line game in the form that alpha-beta searches.

use super::cells::{CellIndex, Cells};
use super::chase::winning_run;
use super::geometry::Geometry;
use super::grid::{Grid, Player};
use super::network::{self, Features, Network};
use super::threats::Threats;
use crate::core::Situation;
use crate::search::budget::{Budget, OutOfBudget};
use crate::search::model::{
    BlockRisk, Effort, Foresight, LateMove, Model, Played, Pruning, Turn, Wanted,
};
use crate::search::move_list::MoveList;
use crate::{BlockPolicy, Move, Seat};

/// With at most this many empty cells, a search to the end is worth a try: for two players with no
/// coin, and for any others.
const DUEL_ENDGAME: usize = 20;
const ENDGAME: usize = 9;

/// Two players with no coin. Later moves are searched less and less deeply, and then not at all.
const DUEL: Pruning = Pruning {
    first_moves: 16,
    reduction: |LateMove { depth, tried, .. }| {
        (tried <= (depth.max(1) * 11 + 4) / 8).then_some(tried / 2)
    },
    margin: 15,
    foreseen_moves: 3,
};

/// More players with no coin. Nobody can tell who is far ahead, since all may turn on one.
const CROWD: Pruning = Pruning {
    first_moves: 24,
    reduction: |LateMove { tried, .. }| (tried < 5).then_some(0),
    margin: i16::MAX as i32,
    foreseen_moves: 1,
};

/// Under blocking.
const COIN: Pruning = Pruning { first_moves: 16, ..CROWD };

/// The model of one board, for situations in their [standard form](super::standard_form).
#[derive(Clone, Copy)]
pub struct Lines<'a> {
    pub geometry: &'a Geometry,
    /// The blocking that the search plans for.
    pub block: BlockPolicy,
    /// For gomoku. It is used while there are two players and no coin.
    pub network: Option<&'a Network>,
}

pub struct Node<'a> {
    pub grid: Grid<'a>,
    pub mover: Player,
    /// What the network sees, if it is in use.
    pub features: Option<Features<'a>>,
}

impl<'a> Lines<'a> {
    /// The node with player 0 to move, of so many `players`, on a board with these `marks`.
    pub fn node(&self, players: usize, marks: &[(CellIndex, Player)]) -> Node<'a> {
        let grid = Grid::new(self.geometry, players, marks);
        let network = self.network.filter(|_| self.is_duel(&grid));
        let features = network.map(|network| Features::new(network, self.geometry, marks));
        Node { grid, mover: 0, features }
    }

    fn is_duel(&self, grid: &Grid) -> bool {
        grid.players() == 2 && self.block == BlockPolicy::Off
    }
}

impl<'a> Model for Lines<'a> {
    type Node = Node<'a>;
    type Undo = (CellIndex, Player);

    fn node_of(&self, situation: &Situation<'_>) -> Node<'a> {
        self.node(situation.active.len().max(2), &super::standard_form::marks_of(situation))
    }

    #[inline]
    fn mover(&self, node: &Node) -> Seat {
        seat_of(node.mover)
    }

    #[inline]
    fn key(&self, node: &Node) -> u64 {
        node.grid.key().0
    }

    fn turn(&self, node: &Node, mv: Move, way: Turn) -> Move {
        let symmetry = node.grid.key().1;
        let symmetry = if way == Turn::ToShared { symmetry } else { symmetry.inverse() };
        symmetry.apply(mv, self.geometry.size)
    }

    fn moves(
        &self,
        Node { grid, mover, features }: &mut Node,
        wanted: Wanted,
        moves: &mut MoveList,
    ) {
        let (mover, next) = (*mover, grid.after(*mover));
        let is_calm = grid.count(mover, 1) + grid.count(next, 1) == 0;
        match (wanted, features) {
            (Wanted::Promising, Some(features)) if is_calm && features.has_marks() => {
                features.list_moves(mover, None, moves);
            }
            (Wanted::Defences, Some(features)) => {
                features.list_moves(mover, Some(grid.answers_to_forks(mover)), moves);
            }
            (Wanted::Defences, None) => {
                grid.list_moves(mover, &grid.answers_to_forks(mover), false, moves);
            }
            // A mark never hurts its owner in a duel, so a cell on no open line is never better.
            _ => grid.list_moves(
                mover,
                &grid.empty(),
                wanted != Wanted::All && self.is_duel(grid),
                moves,
            ),
        }
    }

    #[inline]
    fn play(&self, node: &mut Node, mv: Move) -> Played<Self::Undo> {
        let (Node { grid, mover, features }, cell) = (node, self.geometry.cell(mv));
        if grid.count(*mover, 1) > 0 && grid.lines_through(cell, *mover, 1).next().is_some() {
            return Played::Over(Some(seat_of(*mover)));
        } else if grid.empties() == 1 {
            return Played::Over(None);
        }
        grid.place(cell, *mover);
        features.iter_mut().for_each(|features| features.place(cell, *mover));
        Played::Next((cell, std::mem::replace(mover, grid.after(*mover))))
    }

    #[inline]
    fn take_back(&self, node: &mut Node, (cell, player): Self::Undo) {
        node.grid.take_back(cell, player);
        node.features.iter_mut().for_each(Features::take_back);
        node.mover = player;
    }

    /// It is only asked about player 0.
    fn estimate(&self, Node { grid, mover, features }: &mut Node, _: Seat) -> i16 {
        let lead = match features {
            Some(features) => features.lead(*mover) * if *mover == 0 { 1 } else { -1 },
            None if self.block != BlockPolicy::Off => grid.lead_with_coin(*mover, self.block),
            None => grid.simple_lead(*mover),
        };
        lead.clamp(-i32::from(i16::MAX), i16::MAX.into()) as i16
    }

    /// A move updates the lines through its cell, and ordering moves reads the whole board. Under
    /// blocking, more positions need that order.
    fn effort(&self, node: &Node) -> Effort {
        let (size, line) = (u64::from(self.geometry.size), self.geometry.length as u64);
        let crossing = 4 * line.min(size - line + 1);
        let ordering = if self.block == BlockPolicy::Off { 4 } else { 8 };
        let network = if node.features.is_some() { 800 } else { 0 };
        let nanoseconds_a_node = 400 + 6 * crossing * line + ordering * size * size + network;
        match (line, size, node.grid.players()) {
            // No exact search of 3×3 takes so many, and it is over before any clock.
            (_, 3, _) => Effort { most_nodes: 100_000, nanoseconds_a_node: 1 },
            (3, _, _) => Effort { most_nodes: 6_000, nanoseconds_a_node },
            (_, ..=6, _) | (_, _, 3..) => Effort { most_nodes: 40_000, nanoseconds_a_node },
            _ => Effort { most_nodes: 600_000, nanoseconds_a_node },
        }
    }

    #[inline]
    fn foresee(&self, &Node { ref grid, mover, .. }: &Node, reach: u32) -> Foresight {
        let next = grid.after(mover);
        if self.block != BlockPolicy::Off {
            return match (grid.threats(mover), grid.threats(next)) {
                // The referee blocks one cell, and never the last one.
                (Threats::Many, _) => Foresight::Won(seat_of(mover), 1),
                (Threats::One(_), _) if grid.empties() == 1 => Foresight::Won(seat_of(mover), 1),
                (Threats::One(cell), _) => Foresight::Forced(self.geometry.move_to(cell)),
                (_, Threats::One(cell)) if grid.players() > 2 => {
                    Foresight::Forced(self.geometry.move_to(cell))
                }
                _ => Foresight::NOTHING,
            };
        }
        if reach >= 1 && grid.count(mover, 1) > 0 {
            return Foresight::Won(seat_of(mover), 1);
        }
        // With more players too, nobody lets the next one win: they would lose as well.
        match grid.threats(next) {
            Threats::Many if reach >= 2 => Foresight::Won(seat_of(next), 2),
            Threats::One(cell) if reach >= 2 => Foresight::Forced(self.geometry.move_to(cell)),
            _ if reach < 3 || grid.players() > 2 => Foresight::NOTHING,
            _ if grid.has_fork(mover) => Foresight::Won(seat_of(mover), 3),
            _ => Foresight::Open {
                soonest_win: (!grid.can_be_held(mover, true)).then_some(5),
                soonest_loss: (!grid.can_be_held(next, false)).then_some(4),
                is_attacked: reach >= 4 && grid.has_fork(next),
            },
        }
    }

    fn moves_left(&self, node: &Node) -> u32 {
        node.grid.empties() as u32
    }

    fn is_endgame(&self, Node { grid, .. }: &Node) -> bool {
        let is_crowd_with_coin = grid.players() > 2 && self.block != BlockPolicy::Off;
        let most = if self.is_duel(grid) { DUEL_ENDGAME } else { ENDGAME };
        grid.empties() <= most && !is_crowd_with_coin
    }

    fn pruning(&self, node: &Node) -> Option<Pruning> {
        Some(match node.grid.players() {
            _ if node.features.is_some() => network::PRUNING,
            _ if self.block != BlockPolicy::Off => COIN,
            2 => DUEL,
            _ => CROWD,
        })
    }

    fn is_forcing(&self, node: &Node, mv: Move) -> bool {
        node.grid.lines_through(self.geometry.cell(mv), node.mover, 2).next().is_some()
    }

    fn forced_win(
        &self,
        Node { grid, mover, .. }: &mut Node,
        reach: u32,
        budget: &mut Budget<'_>,
    ) -> Result<Option<u32>, OutOfBudget> {
        if self.is_duel(grid) { winning_run(grid, *mover, reach, budget) } else { Ok(None) }
    }

    /// The blocker chooses among the cells on the mover's open lines.
    fn block_risk(&self, node: &mut Node, mv: Move, policy: BlockPolicy) -> BlockRisk {
        let (grid, mover, cell) = (&node.grid, node.mover, self.geometry.cell(mv));
        let among = |cells: Cells| match cells.contains(cell) {
            true => BlockRisk::OneOf(cells.len()),
            false => BlockRisk::None,
        };
        if policy == BlockPolicy::Winning || grid.count(mover, 1) > 0 {
            return among(grid.holes(mover, 1));
        } else if !grid.is_open_for(cell, mover) {
            return BlockRisk::None;
        }
        match grid.threats(grid.after(mover)) {
            Threats::One(stop) if grid.is_open_for(stop, mover) => among(Cells::from_iter([stop])),
            // Every candidate loses to the very next move.
            Threats::One(_) | Threats::Many => among(grid.open_cells(mover)),
            Threats::None if grid.players() == 2 && grid.has_fork(mover) => {
                among(grid.forks(mover))
            }
            // Short of searching, assume that the blocker rates one other move as highly.
            Threats::None if !self.is_endgame(node) => BlockRisk::OneOf(2),
            Threats::None => BlockRisk::AmongBest(self.geometry.moves(&grid.open_cells(mover))),
        }
    }
}

#[inline]
fn seat_of(player: Player) -> Seat {
    Seat::new(player as u8 + 1).expect("there are at most nine players")
}
