//! Cells on which one mark would advance a player in two directions at once.
//!
//! With five in a line, a lone attack is simply stopped, and games are won where two meet.
//! Counting lines cannot see that.

use super::cells::Cells;
use super::grid::{Grid, Player};
use crate::position::marks::DIRECTIONS;

/// A player's junctions of four kinds, weakest first. Each kind is also of the kinds before it.
///
/// In gomoku's words, a mark there would make at least: two open twos; an open three and an open
/// two; two open threes; a four and an open three.
pub type Junctions = [Cells; 4];

impl Grid<'_> {
    /// The junctions of `player`. K must be five or more.
    #[inline(never)]
    pub fn junctions(&self, player: Player) -> Junctions {
        // By the marks that its line lacks, 2 to 4: the cells that advance one way, and two ways.
        let (mut once, mut twice) = ([Cells::default(); 3], [Cells::default(); 3]);
        for direction in 0..DIRECTIONS.len() {
            let mut advances = Cells::default();
            for level in 0..3 {
                advances = advances | self.advances(player, level + 2, direction);
                twice[level] = twice[level] | once[level] & advances;
                once[level] = once[level] | advances;
            }
        }
        let ([four, three, _], [_, threes, twos]) = (once, twice.map(|set| set & self.empty()));
        [twos, twos & three, threes, threes & four]
    }

    /// The cells of `player`'s lines in `direction` that lack `missing` marks. A line that lacks
    /// more than two must be open: its cells count only if the next line along shares them.
    #[inline(always)]
    fn advances(&self, player: Player, missing: usize, direction: usize) -> Cells {
        let starts = self.starts(player, missing, direction);
        if starts.is_empty() {
            return starts;
        }
        let step = self.geometry().steps[direction];
        let firsts = if missing == 2 { starts | starts << step } else { starts & starts << step };
        (2..self.geometry().length).fold(firsts, |cells, _| cells | cells << step)
    }
}

#[cfg(test)]
mod tests {
    use crate::core::{Position, Square};
    use crate::line::Board;
    use crate::line::search::geometry::Geometry;
    use crate::line::search::grid::Grid;
    use crate::line::search::tests::form_of;
    use crate::{Move, Seat, Seed};

    /// What a mark on `cell` would make in one direction, read cell by cell: 3 for a four, 2 for
    /// an open three, 1 for an open two.
    fn makes(board: &Board, cell: Move, (down, right): (i32, i32)) -> u8 {
        let (side, length) = (0..i32::from(board.size()), i32::from(board.line()));
        let lacks = |start: i32| {
            (start..start + length).try_fold(0, |lacks, far| {
                let (row, col) = (i32::from(cell.0) + far * down, i32::from(cell.1) + far * right);
                let on_board = side.contains(&row) && side.contains(&col);
                match on_board.then(|| board.at(Square(row as u8, col as u8)))? {
                    None => Some(lacks + 1),
                    Some(seat) => (seat == Seat::FIRST).then_some(lacks),
                }
            })
        };
        let lines: Vec<_> = (1 - length..=0).map(lacks).collect();
        let is_open = |missing| lines.windows(2).any(|pair| pair == [Some(missing); 2]);
        let found = [is_open(4), is_open(3), lines.contains(&Some(2))];
        found.iter().rposition(|&found| found).map_or(0, |index| index as u8 + 1)
    }

    #[test]
    fn junctions_are_those_found_cell_by_cell() {
        let mut seen = [0; 4];
        for case in 0..120 {
            let (size, line) = [(5, 5), (8, 5), (9, 6), (15, 5), (20, 5), (20, 7)][case % 6];
            let (seed, mut board) = (Seed::new(format!("{case}")), Board::new(size, line));
            for mark in 0..usize::from(size).pow(2) / 4 {
                let cell = seed.pick(mark, &board.moves().collect::<Vec<_>>()).unwrap();
                let is_first = mark % 6 > 0 && !board.completes_line(cell, Seat::FIRST);
                board.play(cell, Seat::new(if is_first { 1 } else { 2 }).unwrap()).unwrap();
            }
            let (board, form) = (&board, form_of(&board, None));
            let found = Grid::new(&Geometry::new(size, line), &form).junctions(0);
            for (kind, (best, second)) in [(1, 1), (2, 1), (2, 2), (3, 2)].into_iter().enumerate() {
                let is_junction = |&cell: &Move| {
                    let mut made = [(0, 1), (1, 0), (1, 1), (1, -1)].map(|d| makes(board, cell, d));
                    made.sort_unstable();
                    made[3] >= best && made[2] >= second
                };
                let expected: Vec<_> = board.moves().filter(is_junction).collect();
                assert_eq!(form.moves(&found[kind]), expected, "kind {kind} on {board:?}");
                seen[kind] += expected.len();
            }
        }
        assert!(seen.iter().all(|&count| count > 100), "too few junctions: {seen:?}");
    }
}
