//! Rules of thumb: which move to try first, and a simple estimate that suits any size of board.

use super::generator::Generator;
use super::geometry::{Discs, Geometry};
use crate::search::bits::Bits;

/// What each of [`Geometry::features`] is worth, in hundredths of a disc at the end: when the board
/// is empty, half full and full. docs/internals/search.md says how these were fitted.
const WEIGHTS: [[i32; 3]; 11] = [
    [115, 90, 100],    // moves
    [-10, 15, 20],     // freedom
    [-195, -130, -35], // discs next to an empty cell
    [745, 1095, 20],   // corners
    [-1625, -980, 45], // discs diagonally next to an empty corner
    [-545, -220, 75],  // discs next to an empty corner on an edge
    [295, 45, -50],    // discs on an edge
    [720, 70, 125],    // stable discs
    [385, 415, 230],   // a corner to take
    [275, 140, 215],   // the last move
    [-85, -365, -130], // having to move
];

impl<B: Bits, const WIDE: usize, G: Generator<B, WIDE>> Geometry<B, WIDE, G> {
    /// How promising a move looks that leads to `child`: the less it leaves the opponent, the more.
    #[inline(always)]
    pub fn priority(&self, child: Discs<B>) -> i32 {
        let (replies, room) = (self.moves(child), self.around(child.theirs) & self.empty(child));
        let corners = (child.theirs & self.corners).count() - (replies & self.corners).count();
        4 * (corners - replies.count()) - room.count()
    }

    /// The mover's likely lead at the end, in hundredths of a disc.
    #[inline(always)]
    pub fn simple_lead(&self, discs: Discs<B>) -> i32 {
        let cells = self.cells.count();
        let twice_filled = 2 * (discs.own | discs.theirs).count();
        let (stage, part) =
            if twice_filled < cells { (0, twice_filled) } else { (1, twice_filled - cells) };
        let features = self.features(discs);
        let sum_at = |stage: usize| -> i32 {
            features.iter().zip(&WEIGHTS).map(|(count, worth)| count * worth[stage]).sum()
        };
        (sum_at(stage) * (cells - part) + sum_at(stage + 1) * part) / cells
    }

    /// What the mover has more of than its opponent.
    #[inline(always)]
    fn features(&self, discs: Discs<B>) -> [i32; WEIGHTS.len()] {
        let empty = self.empty(discs);
        let lead_in = |cells: B| (discs.own & cells).count() - (discs.theirs & cells).count();
        let (moves, replies) = (self.moves(discs), self.moves(discs.swapped()));
        // A disc beside an empty corner may let the opponent take it.
        let risky = self.around(self.corners & empty);
        let no_corner_taken = self.corners & empty == self.corners;
        let stable = if no_corner_taken {
            B::ZERO
        } else {
            self.stable(discs) | self.stable(discs.swapped())
        };
        let sound = |moves: B| (moves & !risky).count();
        // The first few moves matter far more than the last few.
        let freedom = |moves: B| 64 * sound(moves) / (sound(moves) + 4);
        [
            moves.count() - replies.count(),
            freedom(moves) - freedom(replies),
            lead_in(self.around(empty)),
            lead_in(self.corners),
            lead_in(risky & !self.edges),
            lead_in(risky & self.edges),
            lead_in(self.edges),
            lead_in(stable),
            (moves & self.corners).count().min(1),
            empty.count() % 2 * 2 - 1,
            1,
        ]
    }
}
