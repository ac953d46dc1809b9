//! Move generation, where the search spends most of its time: with vector instructions, or without.

use super::geometry::{Discs, Geometry};
use crate::search::bits::Bits;
use crate::search::vectors::{Instructions, Portable};

/// A way to find the legal moves, and the discs that one flips.
pub(crate) trait Generator<B, const WIDE: usize>: Instructions {
    /// Every cell that the mover may play.
    fn moves(geometry: &Geometry<B, WIDE, Self>, discs: Discs<B>) -> B;

    /// The discs that the mover flips by playing `cell`; none if it may not.
    fn flipped(geometry: &Geometry<B, WIDE, Self>, discs: Discs<B>, cell: B) -> B;
}

/// For any processor and any board: one direction at a time.
impl<B: Bits, const WIDE: usize> Generator<B, WIDE> for Portable {
    #[inline]
    fn moves(geometry: &Geometry<B, WIDE, Self>, discs: Discs<B>) -> B {
        let mut moves = B::ZERO;
        for (step, inner) in Geometry::<B, WIDE, Self>::STEPS.into_iter().zip(geometry.inner) {
            let between = discs.theirs & inner;
            let (mut ahead, mut behind) = (discs.own, discs.own);
            for _ in 0..WIDE - 2 {
                ahead |= between & ahead << step;
                behind |= between & behind >> step;
            }
            moves |= (ahead & between) << step | (behind & between) >> step;
        }
        moves & geometry.empty(discs)
    }

    #[inline]
    fn flipped(geometry: &Geometry<B, WIDE, Self>, discs: Discs<B>, cell: B) -> B {
        let mut flipped = B::ZERO;
        let [aheads, behinds] = geometry.rays[cell.first()];
        for (ahead, behind) in aheads.into_iter().zip(behinds) {
            // On each ray, find the nearest cell that is not the opponent's. It must be the mover's.
            let stops = ahead & !discs.theirs;
            let nearest = stops & !stops.without_first() & discs.own;
            flipped |= ahead & nearest.saturating_sub(B::ONE);

            let stops = behind & !discs.theirs | B::ONE;
            let nearest =
                B::bit(B::WIDTH - 1 - stops.leading_zeros() as usize) & behind & discs.own;
            flipped |= behind & B::ZERO.wrapping_sub(&(nearest << 1));
        }
        flipped
    }
}
