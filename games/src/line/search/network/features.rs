//! What the network sees of one position, kept up to date as moves are made and taken back.

use super::lanes::{Arithmetic, Lanes};
use super::shapes::{TABLES, Tables, Views};
use super::{HIDDEN, LANES, LEAD_OF_LOGIT, Network, ONE, PRIORITY_OF_LOGIT, TOTAL_SCALE, WIDTH};
use crate::line::search::cells::{CellIndex, Cells};
use crate::line::search::geometry::Geometry;
use crate::line::search::grid::Player;
use crate::search::move_list::MoveList;
use crate::search::vectors::{Instructions, with_best};

/// The policy's weights are turned into whole numbers, in which this much is 1.
const POLICY_ONE: f32 = 512.0;

pub struct Features<'a> {
    network: &'a Network,
    geometry: &'a Geometry,
    tables: &'static Tables,
    /// Every mark, in order. Many are taken back before anything is asked, so they wait here.
    marks: Vec<(CellIndex, Player)>,
    /// With the marks that have not been left waiting.
    views: Views,
    /// Before the first of those marks, and after each.
    steps: Vec<Step>,
}

#[derive(Clone, Copy)]
struct Step {
    /// The sum of the empty cells' clipped vectors.
    total: [i32; LANES],
    marked: Cells,
    /// The cells that are near a mark. A good move is hardly ever anywhere else.
    near: Cells,
}

impl<'a> Features<'a> {
    pub fn new(
        network: &'a Network,
        geometry: &'a Geometry,
        marks: &[(CellIndex, Player)],
    ) -> Self {
        // A shape with no mark has no weight, so an empty board's total is 0.
        let steps =
            vec![Step { total: [0; LANES], marked: Cells::default(), near: Cells::default() }];
        Features {
            network,
            geometry,
            tables: &TABLES,
            marks: marks.into(),
            views: Views::new(geometry),
            steps,
        }
    }

    pub fn has_marks(&self) -> bool {
        !self.marks.is_empty()
    }

    #[inline]
    pub fn place(&mut self, cell: CellIndex, player: Player) {
        self.marks.push((cell, player));
    }

    /// Takes back the latest mark.
    #[inline]
    pub fn take_back(&mut self) {
        if let Some((cell, player)) = self.marks.pop()
            && self.steps.len() > self.marks.len() + 1
        {
            self.steps.pop();
            self.views.toggle(cell, player, |_, _, _| {});
        }
    }

    /// How far `mover` leads.
    pub fn lead(&mut self, mover: Player) -> i32 {
        with_best!(|cpu| cpu.run(
            #[inline(always)]
            || self.lead_with(cpu, mover)
        ))
    }

    /// Lists the cells of `among`, or else those near a mark, by how likely each is to be best.
    pub fn list_moves(&mut self, mover: Player, among: Option<Cells>, moves: &mut MoveList) {
        with_best!(|cpu| cpu.run(
            #[inline(always)]
            || self.list_with(cpu, mover, among, moves)
        ));
    }

    #[inline(always)]
    pub(super) fn lead_with(&mut self, cpu: impl Arithmetic, mover: Player) -> i32 {
        (self.network.head.value(&self.hidden(cpu, mover)) * LEAD_OF_LOGIT) as i32
    }

    #[inline(always)]
    pub(super) fn list_with(
        &mut self,
        cpu: impl Arithmetic,
        mover: Player,
        among: Option<Cells>,
        moves: &mut MoveList,
    ) {
        let policy = self.network.head.policy(&self.hidden(cpu, mover));
        let mut weights = Lanes([0; LANES]);
        for (whole, weight) in weights.0.iter_mut().zip(policy) {
            *whole = (weight * POLICY_ONE) as i16;
        }
        // The policy has the mover's half first, and a cell's vector has player 0's.
        weights.0.rotate_left(mover * WIDTH);
        let Step { near, marked, .. } = self.steps[self.marks.len()];
        moves.is_partial = among.is_none();
        for cell in among.unwrap_or(near.without(marked)).iter() {
            let logit = cpu.dot(self.vector(cpu, self.views.of(cell)), weights);
            moves.push(
                self.geometry.move_to(cell),
                logit / (ONE * POLICY_ONE / PRIORITY_OF_LOGIT) as i32,
            );
        }
        moves.count_from_the_best();
    }

    #[inline(always)]
    fn hidden(&mut self, cpu: impl Arithmetic, mover: Player) -> [f32; HIDDEN] {
        while let Some(&(cell, player)) = self.marks.get(self.steps.len() - 1) {
            self.see(cpu, cell, player);
        }
        let (total, mut inputs) = (&self.steps[self.marks.len()].total, [0.0; LANES]);
        let (own, theirs) =
            (&total[mover * WIDTH..][..WIDTH], &total[(1 - mover) * WIDTH..][..WIDTH]);
        for lane in 0..WIDTH {
            inputs[lane] = own[lane] as f32 * (TOTAL_SCALE / ONE);
            inputs[WIDTH + lane] = theirs[lane] as f32 * (TOTAL_SCALE / ONE);
        }
        self.network.head.hidden(&inputs)
    }

    /// Takes in a mark that was waiting.
    #[inline(always)]
    fn see(&mut self, cpu: impl Arithmetic, cell: CellIndex, player: Player) {
        let (vectors, tables) = (&*self.network.vectors, self.tables);
        let mut change = cpu.minus(Lanes([0; LANES]), self.vector(cpu, self.views.of(cell)));
        self.views.toggle(
            cell,
            player,
            #[inline(always)]
            |before, after, direction| {
                let (before, after) =
                    (before.rotate_right(16 * direction), after >> (16 * direction));
                let mut rest = vectors[tables.shape(before, 1)];
                for other in 2..4 {
                    rest = cpu.plus(rest, vectors[tables.shape(before, other)]);
                }
                let before = cpu.clipped(cpu.plus(rest, vectors[tables.shape(before, 0)]));
                let after = cpu.clipped(cpu.plus(rest, vectors[tables.shape(after, 0)]));
                change = cpu.plus(change, cpu.minus(after, before));
            },
        );
        let mut step = self.steps[self.steps.len() - 1];
        for lane in 0..LANES {
            step.total[lane] += i32::from(change.0[lane]);
        }
        step.marked.insert(cell);
        step.near = step.near | self.geometry.near(cell);
        self.steps.push(step);
    }

    /// The clipped vector of a cell with this `view`.
    #[inline(always)]
    fn vector(&self, cpu: impl Arithmetic, view: u64) -> Lanes {
        let mut sum = self.network.vectors[self.tables.shape(view, 0)];
        for direction in 1..4 {
            sum = cpu.plus(sum, self.network.vectors[self.tables.shape(view, direction)]);
        }
        cpu.clipped(sum)
    }
}
