//! Heuristics: which move to try first, and who stands better where the search stops.

use super::frame::Frame;
use super::node::Node;
use crate::search::bits::Bits;

/// The estimate of a game that is almost certainly won.
const DECIDED: i32 = 10_000;

/// What each of [`Frame::features`] is worth to the player who gets the lower cells, and to the one
/// who gets the upper; and what it is worth to have the move. docs/internals/search.md has the method.
const WEIGHTS: [[i32; 5]; 2] = [[25, 40, 110, 55, 650], [25, 55, 25, 100, 350]];
const TEMPO: i32 = 200;

impl<B: Bits> Frame<B> {
    /// How promising the move from `node` to `child` looks. Higher is tried first.
    #[inline(always)]
    pub fn priority(&self, node: &Node<B>, child: &Node<B>) -> i32 {
        let cell = child.discs.all ^ node.discs.all;
        // A threat just above one of the opponent's will never be reached.
        let threats = child.dangers & !(node.dangers << 1);
        let spoils_a_threat = !(node.threats & cell << 1).is_zero();
        // The fewer replies a move leaves, the cheaper it is to find out what it is worth.
        let replies = child.safe.count().max(3);
        32 * threats.count() + 2 * i32::from(self.lines_through[cell.first()])
            - 60 * i32::from(spoils_a_threat)
            - 6 * replies
    }

    /// How well the mover stands.
    pub fn lead(&self, node: &Node<B>) -> i32 {
        if !self.wins(node).is_zero() {
            return DECIDED;
        } else if node.safe.is_zero() {
            return -DECIDED;
        }
        let Node { discs, threats, dangers, .. } = *node;
        let has_upper = discs.empty % 2 == 1;
        let worth = |own, theirs, threats, dangers, has_upper: bool| -> i32 {
            let features = self.features(own, theirs, threats, dangers, has_upper);
            features
                .iter()
                .zip(WEIGHTS[usize::from(has_upper)])
                .map(|(count, each)| count * each)
                .sum()
        };
        TEMPO + worth(discs.own, discs.theirs(), threats, dangers, has_upper)
            - worth(discs.theirs(), discs.own, dangers, threats, !has_upper)
    }

    /// Counts one player's strengths: its open lines with a disc, those with two, those with two
    /// whose other cells are due to it, its threats, and whether one of those is due.
    ///
    /// When the rack fills up with no side giving way, the player who makes the last move gets the
    /// upper cells (`has_upper`), and the other the lower ones. Those are *due* to it.
    #[inline(always)]
    fn features(&self, own: B, theirs: B, threats: B, dangers: B, has_upper: bool) -> [i32; 5] {
        let (mut begun, mut advanced, mut timely) = (0, 0, 0);
        let due = own | self.cells & !theirs & if has_upper { self.upper } else { !self.upper };
        for step in self.steps() {
            let open = self.line_starts(self.cells & !theirs, step);
            let (mut one, mut two, mut shifted) = (B::ZERO, B::ZERO, own);
            for _ in 0..self.line {
                two |= one & shifted;
                one |= shifted;
                shifted = shifted >> step;
            }
            begun += (open & one).count();
            advanced += (open & two).count();
            timely += (self.line_starts(due, step) & two).count();
        }
        let live = threats & !self.above(dangers);
        [begun, advanced, timely, threats.count(), (live & due).count().min(1)]
    }
}
