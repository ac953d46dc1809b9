//! Move generation with AVX2.
//!
//! A vector holds four bitboards, so the row, the column and both diagonals are done at once.

use std::arch::x86_64::__m256i;

use pulp::cast;

use super::generator::Generator;
use super::geometry::{Discs, Geometry};
use crate::search::bits::Bits;
use crate::search::vectors::Avx2;

/// One bitboard for each of [`Geometry::STEPS`].
type Four = __m256i;

impl Avx2 {
    #[inline(always)]
    fn copies(self, cells: u64) -> Four {
        self.0.avx._mm256_set1_epi64x(cells as i64)
    }

    #[inline(always)]
    fn and(self, one: Four, other: Four) -> Four {
        self.0.avx2._mm256_and_si256(one, other)
    }

    #[inline(always)]
    fn or(self, one: Four, other: Four) -> Four {
        self.0.avx2._mm256_or_si256(one, other)
    }

    #[inline(always)]
    fn without(self, cells: Four, others: Four) -> Four {
        self.0.avx2._mm256_andnot_si256(others, cells)
    }

    /// Moves the cells `steps` steps ahead, or else behind, each bitboard in its own direction.
    #[inline(always)]
    fn shift<const AHEAD: bool>(self, cells: Four, steps: u64) -> Four {
        let by = cast([steps, 8 * steps, 9 * steps, 7 * steps]);
        match AHEAD {
            true => self.0.avx2._mm256_sllv_epi64(cells, by),
            false => self.0.avx2._mm256_srlv_epi64(cells, by),
        }
    }

    /// The unbroken runs of `between` that start next to `from`. A run has at most six cells: two
    /// are found one at a time, and the rest two at a time.
    #[inline(always)]
    fn runs<const AHEAD: bool>(self, from: Four, between: Four) -> Four {
        let pairs = self.and(between, self.shift::<AHEAD>(between, 1));
        let mut runs = self.and(between, self.shift::<AHEAD>(from, 1));
        for (through, steps) in [(between, 1), (pairs, 2), (pairs, 2)] {
            runs = self.or(runs, self.and(through, self.shift::<AHEAD>(runs, steps)));
        }
        runs
    }

    /// The `runs`, except where no `ends` were found for them.
    #[inline(always)]
    fn if_ended(self, runs: Four, ends: Four) -> Four {
        self.without(runs, self.0.avx2._mm256_cmpeq_epi64(ends, self.copies(0)))
    }

    #[inline(always)]
    fn union(self, four: Four) -> u64 {
        cast::<Four, [u64; 4]>(four).into_iter().fold(0, |all, one| all | one)
    }
}

impl Generator<u64, 8> for Avx2 {
    #[inline(always)]
    fn moves(geometry: &Geometry<u64, 8, Self>, discs: Discs<u64>) -> u64 {
        let cpu = geometry.generator;
        let (own, between) =
            (cpu.copies(discs.own), cpu.and(cpu.copies(discs.theirs), cast(geometry.inner)));
        let ahead = cpu.shift::<true>(cpu.runs::<true>(own, between), 1);
        let behind = cpu.shift::<false>(cpu.runs::<false>(own, between), 1);
        cpu.union(cpu.or(ahead, behind)) & geometry.empty(discs)
    }

    #[inline(always)]
    fn flipped(geometry: &Geometry<u64, 8, Self>, discs: Discs<u64>, cell: u64) -> u64 {
        let (cpu, avx2) = (geometry.generator, geometry.generator.0.avx2);
        let (own, theirs) = (cpu.copies(discs.own), cpu.copies(discs.theirs));
        let [ahead, behind]: [Four; 2] = cast(geometry.rays[cell.first()]);

        // On each ray, the nearest cell that is not the opponent's must be the mover's. Ahead, that
        // is the lowest bit of `stops`, and subtracting 1 changes every bit up to it.
        let stops = cpu.without(ahead, theirs);
        let changed = avx2._mm256_xor_si256(stops, avx2._mm256_sub_epi64(stops, cpu.copies(1)));
        let reached = cpu.and(ahead, changed);
        let flipped_ahead = cpu.if_ended(cpu.and(reached, theirs), cpu.and(reached, own));

        // Behind, it is the highest bit. No instruction finds that, so the stops are smeared back.
        let mut beyond = cpu.without(behind, theirs);
        for steps in [1, 2, 4] {
            beyond = cpu.or(beyond, cpu.shift::<false>(beyond, steps));
        }
        let run = cpu.without(behind, beyond);
        let end = cpu.and(cpu.shift::<false>(run, 1), cpu.and(behind, own));
        cpu.union(cpu.or(flipped_ahead, cpu.if_ended(run, end)))
    }
}
