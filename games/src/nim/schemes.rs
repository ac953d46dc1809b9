//! Two ways to play Nim: S1, which can be beaten, and nim-sum, which cannot.

use super::Piles;
use crate::Move;

/// Scheme S1: aim to leave a longest pile equal to the other two together.
///
/// Gives `None` only when there are no stones.
pub fn s1(piles: Piles) -> Option<Move> {
    clear_the_odd_pile(piles)
        .or_else(|| moves_to_s1_aim(piles).min_by_key(|&Move(pile, take)| (take, pile)))
        .or_else(|| one_from_the_longest(piles))
}

/// S1's first rule: when two piles are equal and the third is not empty, take all of the third.
pub fn clear_the_odd_pile(Piles(stones): Piles) -> Option<Move> {
    (0..3)
        .find(|&pile| stones[pile] > 0 && stones[(pile + 1) % 3] == stones[(pile + 2) % 3])
        .map(|pile| Move(pile as u8, stones[pile]))
}

/// The moves that leave a longest pile equal to the other two together.
pub fn moves_to_s1_aim(piles: Piles) -> impl Iterator<Item = Move> {
    moves_leaving(piles, |Piles(mut stones)| {
        stones.sort_unstable();
        u16::from(stones[0]) + u16::from(stones[1]) == u16::from(stones[2])
    })
}

/// The nim-sum scheme: leave piles whose XOR is 0, or, in a lost position, play for time.
///
/// Gives `None` only when there are no stones.
pub fn nim_sum(piles: Piles) -> Option<Move> {
    winning_moves(piles).next().or_else(|| one_from_the_longest(piles))
}

/// Every move that keeps a forced win: those that leave a nim-sum of 0.
pub(super) fn winning_moves(piles: Piles) -> impl Iterator<Item = Move> {
    moves_leaving(piles, |left| left.nim_sum() == 0)
}

fn moves_leaving(piles: Piles, aim: impl Fn(Piles) -> bool) -> impl Iterator<Item = Move> {
    piles.moves().filter(move |&mv| piles.after(mv).is_ok_and(&aim))
}

fn one_from_the_longest(Piles(stones): Piles) -> Option<Move> {
    let longest = stones.into_iter().max().filter(|&count| count > 0)?;
    stones.iter().position(|&count| count == longest).map(|pile| Move(pile as u8, 1))
}
