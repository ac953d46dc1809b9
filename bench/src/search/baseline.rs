//! The line game for the `minimax` crate, as a careful user of that crate would write it.
//!
//! It has bitboards, a win test on only the lines through the last move, an incremental Zobrist
//! hash for the crate's transposition table, and moves tried from the centre outwards. For
//! gomoku it adds an incremental evaluation, and tries only the cells next to a mark.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::marker::PhantomData;

use games::Move;
use minimax::{Evaluation, Evaluator, Game, Winner};

/// A bitboard of `W` words.
type Bits<const W: usize> = [u64; W];

fn bits<const W: usize>(cells: impl IntoIterator<Item = u8>) -> Bits<W> {
    let mut bits = [0; W];
    cells.into_iter().for_each(|cell| bits[usize::from(cell / 64)] |= 1 << (cell % 64));
    bits
}

fn common<const W: usize>(a: &Bits<W>, b: &Bits<W>) -> u32 {
    a.iter().zip(b).map(|(a, b)| a & b).filter(|&word| word != 0).map(u64::count_ones).sum()
}

/// The tables for one board. Cells are numbered from the centre outwards.
pub struct Tables<const W: usize> {
    pub cells: Vec<Move>,
    lines_through: Vec<Vec<Bits<W>>>,
    neighbours: Vec<Bits<W>>,
    keys: Vec<[u64; 2]>,
    /// Whether to evaluate positions and skip distant cells. A solver must do neither.
    guesses: bool,
}

impl<const W: usize> Tables<W> {
    pub fn new(size: u8, line: u8, guesses: bool) -> Self {
        let mut cells: Vec<Move> = games::line::Board::new(size, line).moves().collect();
        let off_centre = |place: u8| (2 * i32::from(place) + 1 - i32::from(size)).pow(2);
        cells.sort_by_key(|&Move(row, col)| off_centre(row) + off_centre(col));
        let step = |from: Move, down: i8, right: i8| {
            let to = Move(from.0.checked_add_signed(down)?, from.1.checked_add_signed(right)?);
            cells.iter().position(|&cell| cell == to).map(|index| index as u8)
        };
        let mut lines_through = vec![Vec::new(); cells.len()];
        for &start in &cells {
            for (down, right) in [(0, 1), (1, 0), (1, 1), (1, -1)] {
                let run = (0..line as i8).map(|far| step(start, far * down, far * right));
                let run: Vec<u8> = run.collect::<Option<_>>().unwrap_or_default();
                for &cell in &run {
                    lines_through[usize::from(cell)].push(bits(run.iter().copied()));
                }
            }
        }
        let around = |&cell| bits((0..9).filter_map(|way| step(cell, way / 3 - 1, way % 3 - 1)));
        let neighbours = cells.iter().map(around).collect();
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        let keys = cells.iter().map(|cell| [0, 1].map(|side| hasher.hash_one((cell, side))));
        Tables { keys: keys.collect(), cells, lines_through, neighbours, guesses }
    }

    pub fn start(&self) -> State<'_, W> {
        let reachable = if self.guesses { 1 } else { self.cells.len() as u8 };
        let (marks, near) = ([[0; W]; 2], bits(0..reachable));
        State { tables: self, marks, near, ply: 0, hash: 0, worth: [0; 2], won: false }
    }
}

/// A position.
#[derive(Clone, Copy)]
pub struct State<'a, const W: usize> {
    tables: &'a Tables<W>,
    marks: [Bits<W>; 2],
    /// The cells worth trying, if they are empty.
    near: Bits<W>,
    ply: usize,
    hash: u64,
    /// The worth of each side's open lines.
    worth: [i32; 2],
    won: bool,
}

/// What an open line is worth, by its marks.
const WORTH: [i32; 6] = [0, 1, 8, 40, 200, 0];

impl<const W: usize> State<'_, W> {
    pub fn after(mut self, cell: u8) -> Self {
        let (tables, index, side) = (self.tables, usize::from(cell), self.ply % 2);
        self.marks[side][index / 64] |= 1 << (cell % 64);
        self.hash ^= tables.keys[index][side];
        self.ply += 1;
        let (own, other) = (self.marks[side], self.marks[1 - side]);
        let lines = &tables.lines_through[index];
        self.won =
            lines.iter().any(|line| line.iter().zip(own).all(|(line, own)| line & !own == 0));
        if tables.guesses {
            self.near =
                std::array::from_fn(|word| self.near[word] | tables.neighbours[index][word]);
            for line in lines {
                match (common(line, &own) as usize, common(line, &other) as usize) {
                    (marks, 0) => self.worth[side] += WORTH[marks] - WORTH[marks - 1],
                    (1, spoilt) => self.worth[1 - side] -= WORTH[spoilt],
                    _ => {}
                }
            }
        }
        self
    }
}

/// The game and its evaluator.
#[derive(Default)]
pub struct Baseline<'a, const W: usize>(PhantomData<&'a ()>);

impl<'a, const W: usize> Game for Baseline<'a, W> {
    type S = State<'a, W>;
    type M = u8;

    fn generate_moves(state: &Self::S, moves: &mut Vec<u8>) -> Option<Winner> {
        Self::get_winner(state).or_else(|| {
            for word in 0..W {
                let mut free = state.near[word] & !(state.marks[0][word] | state.marks[1][word]);
                while free != 0 {
                    moves.push(word as u8 * 64 + free.trailing_zeros() as u8);
                    free &= free - 1;
                }
            }
            None
        })
    }

    fn apply(state: &mut Self::S, cell: u8) -> Option<Self::S> {
        Some(state.after(cell))
    }

    fn get_winner(state: &Self::S) -> Option<Winner> {
        let is_full = state.ply == state.tables.cells.len();
        state.won.then_some(Winner::PlayerJustMoved).or(is_full.then_some(Winner::Draw))
    }

    fn zobrist_hash(state: &Self::S) -> u64 {
        state.hash
    }

    fn table_index(cell: u8) -> u16 {
        cell.into()
    }

    fn max_table_index() -> u16 {
        u8::MAX.into()
    }
}

impl<const W: usize> Evaluator for Baseline<'_, W> {
    type G = Self;

    fn evaluate(&self, state: &<Self as Game>::S) -> Evaluation {
        let side = state.ply % 2;
        (state.worth[side] * 3 / 2 - state.worth[1 - side]) as Evaluation
    }
}
