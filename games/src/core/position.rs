//! The one trait that a game implements.

use std::any::Any;
use std::fmt::Debug;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::{RefUnwindSafe, UnwindSafe};

use super::{BadNotation, BadProblem, Ending, IllegalMove, Picture, Rules, Search, Written};
use crate::search::alpha_beta::AlphaBeta;
use crate::search::any_game::AnyGame;
use crate::search::level::{Ladder, USUAL_LADDER};
use crate::search::{Options, Value};
use crate::{BlockPolicy, Move, Seat, SeatSet, Seed};

/// A position of one game, with that game's rules.
///
/// It knows nothing of the coin, the pot, clocks or players who go out. Only the games of this
/// crate implement it: its hidden methods may change in any release.
pub trait Position: Boxed + Any + Debug + Send + Sync + UnwindSafe + RefUnwindSafe {
    /// Replaces `moves` with every move that `mover` has, in ascending order.
    fn moves_into(&self, mover: Seat, moves: &mut Vec<Move>);

    /// Plays `mv` for `mover`, and gives the ending if the game is over. An error changes nothing.
    fn play(&mut self, mv: Move, mover: Seat) -> Result<Option<Ending>, IllegalMove>;

    /// Who moves after `previous`, which has just moved or gone out.
    ///
    /// It must be one of the `active` seats, and have a move.
    fn next_mover(&self, previous: Seat, active: SeatSet) -> Seat {
        active.after(previous)
    }

    /// Sets out the pieces for a new game, on the empty position.
    #[doc(hidden)]
    fn deal(&mut self, _deal: &Deal<'_>) {}

    /// The most moves that a game can have under these rules.
    #[doc(hidden)]
    fn longest_game(&self) -> u32;

    /// Writes the wire's `board`, if the game has one. The strings that are there can be reused.
    #[doc(hidden)]
    fn board_into(&self, board: &mut Option<Vec<String>>) {
        *board = None;
    }

    /// The wire's `piles`, if the game has them.
    #[doc(hidden)]
    fn piles(&self) -> Option<&[u8]> {
        None
    }

    /// The position that `layout` shows, under the same rules as this one; `None` if it is none.
    #[doc(hidden)]
    fn read(&self, layout: Layout<'_>) -> Option<Box<dyn Position>>;

    /// How the position looks, just after the move `last`. Its size stays the same all game.
    #[doc(hidden)]
    fn picture(&self, last: Option<Move>) -> Picture;

    /// What would puzzle someone who sees `mover` to move after `last`, and the reason for it.
    #[doc(hidden)]
    fn remark(&self, _last: Option<Move>, _mover: Seat) -> Option<String> {
        None
    }

    /// The game and its parameters in a few words, such as `3×3, 3 in a line`.
    #[doc(hidden)]
    fn heading(&self) -> String;

    /// How people say `mv`. It may depend on the rules, but not on the pieces.
    #[doc(hidden)]
    fn move_words(&self, mv: Move) -> MoveWords {
        MoveWords::of_pair(mv)
    }

    /// The move that a person means by `text`. It need not be legal.
    #[doc(hidden)]
    fn read_move(&self, text: &str) -> Result<Move, BadNotation> {
        text.parse().map_err(|_| BadNotation::NotAMove(text.into()))
    }

    /// The text of each move in a run of them, such as `1,1 0,0`.
    #[doc(hidden)]
    fn split_moves(&self, text: &str) -> Vec<String> {
        let joined = text.split(',').map(str::trim).collect::<Vec<_>>().join(",");
        let words = joined.split(|c: char| c.is_whitespace() || c == ';');
        words.filter(|word| !word.is_empty()).map(String::from).collect()
    }

    /// A run of moves as [`Position::split_moves`] reads it.
    #[doc(hidden)]
    fn join_moves(&self, moves: &[Move]) -> String {
        join_pairs(moves)
    }

    /// Each line of a book in the game's own notation, since other programs have theirs.
    #[doc(hidden)]
    fn translate_book(&self, lines: &[&str]) -> Vec<Result<String, BadProblem>> {
        lines.iter().map(|&line| Ok(line.into())).collect()
    }

    /// How many moves an opening has in a book that we make, unless another number is asked for.
    #[doc(hidden)]
    fn book_length(&self) -> usize {
        (self.longest_game() as usize / 5).clamp(2, 10)
    }

    /// Replaces `moves` with those of `mover`'s that such an opening may go on with.
    #[doc(hidden)]
    fn book_moves_into(&self, mover: Seat, moves: &mut Vec<Move>) {
        self.moves_into(mover, moves);
    }

    /// Equal just for positions that are the same once one of them is turned or mirrored.
    #[doc(hidden)]
    fn key_under_symmetry(&self) -> Vec<u8> {
        self.fingerprint().to_le_bytes().into()
    }

    /// The number by which the Smart Game Format knows these rules, if it does.
    #[doc(hidden)]
    fn sgf_game(&self) -> Option<u8> {
        None
    }

    /// Reads one line of a file of positions to solve.
    #[doc(hidden)]
    fn read_problem<'a>(&self, line: &'a str) -> Result<Written<'a>, BadNotation> {
        Ok(Written::Moves(line))
    }

    /// Why two good players always get the same result from this start, if they do.
    #[doc(hidden)]
    fn foregone_result(&self) -> Option<&'static str> {
        None
    }

    /// The moves that `policy` may block, in ascending order. An only move is never blocked.
    ///
    /// Under `winning` the block is drawn from exactly these. Under `best` a search first keeps
    /// those with the best score.
    #[doc(hidden)]
    fn block_candidates(&self, mover: Seat, policy: BlockPolicy) -> Vec<Move> {
        let mut moves = Vec::new();
        self.moves_into(mover, &mut moves);
        match policy {
            _ if moves.len() < 2 => moves.clear(),
            BlockPolicy::Off => moves.clear(),
            BlockPolicy::Best => {}
            BlockPolicy::Winning => {
                let position = self.boxed();
                moves.retain(|&mv| position.wins_at_once(mv, mover));
            }
        }
        moves
    }

    /// A guess at how well `seat` stands, for where alpha-beta stops looking. 0 is level, and at 300
    /// it should take three quarters of the points.
    #[doc(hidden)]
    fn estimate(&self, _seat: Seat) -> i16 {
        0
    }

    /// The mover's exact score, in a game where it follows from the `value` and from how many
    /// moves it takes to win or lose.
    #[doc(hidden)]
    fn score(&self, _value: Value, _moves_to_win: Option<u32>) -> Option<i32> {
        None
    }

    /// How the levels of `alphabeta` are held back, so that they are evenly spaced in this game.
    #[doc(hidden)]
    fn ladder(&self) -> &'static Ladder {
        &USUAL_LADDER
    }

    /// The search that plays, blocks and solves this game.
    #[doc(hidden)]
    fn search(&self, _rules: &Rules, options: Options) -> Box<dyn Search> {
        Box::new(AlphaBeta::new(AnyGame, options))
    }
}

impl dyn Position {
    /// Whether `mv` ends the game with a win for `mover`.
    pub fn wins_at_once(&self, mv: Move, mover: Seat) -> bool {
        let ending = self.boxed().play(mv, mover);
        matches!(ending, Ok(Some(Ending { winner: Some(winner), .. })) if winner == mover)
    }

    /// How the position looks after `last`, with what `mover` may and may not do, if it has a turn.
    #[doc(hidden)]
    pub fn picture_of_turn(
        &self,
        last: Option<Move>,
        mover: Option<Seat>,
        blocked: Option<Move>,
    ) -> Picture {
        let mut picture = self.picture(last).with_block(blocked);
        if let Some(mover) = mover {
            picture.note = self.remark(last, mover);
            if picture.shape.shows_legal_moves() {
                let mut moves = Vec::new();
                self.moves_into(mover, &mut moves);
                picture.show_legal(&moves);
            }
        }
        picture
    }

    /// This position as its game's own type.
    pub(crate) fn downcast<P: Position>(&self) -> Option<&P> {
        (self as &dyn Any).downcast_ref()
    }
}

/// Moves by their two numbers, such as `1,1 0,0`.
pub(crate) fn join_pairs(moves: &[Move]) -> String {
    let pairs: Vec<String> = moves.iter().map(|Move(a, b)| format!("{a},{b}")).collect();
    pairs.join(" ")
}

/// `Clone` and `Hash` in a form that works behind a `Box`. A game only derives those two.
pub trait Boxed {
    /// A copy to try moves on.
    fn boxed(&self) -> Box<dyn Position>;

    /// Equal for equal positions, and the same in every run.
    fn fingerprint(&self) -> u64;
}

impl<P: Position + Clone + Hash> Boxed for P {
    fn boxed(&self) -> Box<dyn Position> {
        Box::new(self.clone())
    }

    fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        hasher.finish()
    }
}

impl Clone for Box<dyn Position> {
    fn clone(&self) -> Box<dyn Position> {
        self.boxed()
    }
}

/// What the start of a game may depend on.
#[derive(Debug)]
#[non_exhaustive]
pub struct Deal<'a> {
    /// The seed that the match's games start from.
    pub seed: &'a Seed,
    /// Each seat opens one game of a round, so its games should start alike.
    pub round: u64,
    /// The seat that opens.
    pub first: Seat,
}

/// A position as the wire shows it.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Layout<'a> {
    /// One string a row: `.` is empty and a digit is that seat's mark.
    pub board: Option<&'a [String]>,
    /// The counters in each pile.
    pub piles: Option<&'a [u8]>,
}

/// A move as people say it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveWords {
    /// After a player's name: `plays 1,2`.
    pub deed: String,
    /// After "Best move:", and before "is blocked".
    pub advice: String,
    /// In a list of moves, beside the picture.
    pub label: String,
    /// At the start of a sentence that refuses it.
    pub name: String,
    /// As it is typed.
    pub typed: String,
}

impl MoveWords {
    /// The words for a move that people know by its two numbers.
    pub(crate) fn of_pair(mv: Move) -> MoveWords {
        let (name, typed) = (mv.to_string(), format!("{} {}", mv.0, mv.1));
        MoveWords { name, typed, ..MoveWords::of_cell(format!("{},{}", mv.0, mv.1)) }
    }

    /// The words for a move that people know by the name of its cell.
    pub(crate) fn of_cell(cell: String) -> MoveWords {
        let (advice, label, name) = (cell.clone(), cell.clone(), cell.clone());
        MoveWords { deed: format!("plays {cell}"), advice, label, name, typed: cell }
    }
}
