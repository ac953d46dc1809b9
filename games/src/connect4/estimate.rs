//! A guess at who stands better, for more than two players, or a board too large for bitboards.

use super::Rack;
use crate::Seat;
use crate::position::marks::DIRECTIONS;

/// What a line is worth to the only seat with discs on it, by how many more it needs.
const WEIGHTS: [i32; 4] = [0, 80, 16, 4];
const LEAST_WEIGHT: i32 = 1;

/// What `seat`'s open lines are worth, less those of its best-placed opponent.
pub(super) fn lead(rack: &Rack, seat: Seat) -> i16 {
    let (mut worth, length) = ([0; Seat::MAX as usize], i32::from(rack.line));
    for square in rack.discs.squares() {
        let Some(owner) = rack.discs.at(square) else { continue };
        for (down, right) in DIRECTIONS {
            let (row, column) = (i32::from(square.0), i32::from(square.1));
            let at = |step: i32| rack.discs.number(row + step * down, column + step * right);
            let is_own = |step: i32| at(step) == Some(owner.number());
            // A line is counted once, at the first of its discs.
            let back = (1..length).take_while(|&step| at(-step) == Some(0)).count() as i32;
            let mut discs = 0;
            for end in (0..length).take_while(|&step| is_own(step) || at(step) == Some(0)) {
                discs += i32::from(is_own(end));
                if back + 1 + end >= length {
                    let needed = (length - discs) as usize;
                    worth[owner.index()] += WEIGHTS.get(needed).unwrap_or(&LEAST_WEIGHT);
                }
            }
        }
    }
    let own = std::mem::take(&mut worth[seat.index()]);
    let rival = worth.into_iter().max().unwrap_or(0);
    (own - rival).clamp(-i32::from(i16::MAX), i16::MAX.into()) as i16
}
