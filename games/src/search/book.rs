//! Making an opening book: random moves, kept where the search finds neither side ahead.

use super::Options;
use crate::core::{Game, Opening, Search, Setup};
use crate::{Move, RulesError, Seat};

/// An estimate of one position misses what takes some moves to show, such as who will run out of
/// safe moves. So the search plays on for this many.
const TRIAL_MOVES: usize = 16;

/// How far from a half the opener's share of the point may be, at any of those.
const MARGIN: f64 = 0.15;

/// A quick first search gets the nodes divided by this.
const QUICK_SEARCH_DIVISOR: u64 = 50;

/// Makes random openings for one game, and judges them.
#[derive(Debug)]
pub struct BookMaker {
    start: Game,
    length: usize,
    nodes: u64,
}

/// A random opening that has not been judged yet.
#[derive(Debug)]
pub struct Candidate {
    /// Equal for two candidates only if one is a rotated or mirrored copy of the other.
    pub key: (Seat, Vec<u8>),
    /// Its moves, in the game's own notation.
    pub text: String,
    game: Game,
}

impl BookMaker {
    /// For openings of `length` moves, or of the game's usual number. Each position that is
    /// judged gets a search of `nodes`.
    pub fn new(setup: &Setup, length: Option<usize>, nodes: u64) -> Result<BookMaker, RulesError> {
        let plain = setup.for_openings()?;
        let empty = plain.rules.empty_position()?;
        let start = Game::start(&plain, 1, None).map_err(|why| RulesError(why.to_string()))?;
        let most = empty.longest_game() as usize;
        let length = length.or(empty.book_length()).unwrap_or((most / 5).clamp(2, 10));
        RulesError::unless(length < most, || {
            format!("--plies {length} leaves nothing to play: use under {most}")
        })?;
        Ok(BookMaker { start, length, nodes })
    }

    /// How many moves each opening has.
    pub fn length(&self) -> usize {
        self.length
    }

    /// The opening that the seed gives for `number`; `None` if its moves end the game.
    pub fn random_opening(&self, number: u64) -> Option<Candidate> {
        let mut game = self.start.clone();
        for ply in 0..self.length {
            let situation = game.situation()?;
            let mut moves = situation.legal();
            situation.position.keep_book_moves(&mut moves);
            let mv = game.setup().seed.pick(format_args!("book/{number}/{ply}"), &moves)?;
            game.play(mv).ok()?;
        }
        let position = game.situation()?.position;
        let key = position.key_under_symmetry();
        let key =
            (game.mover(), key.unwrap_or_else(|| position.fingerprint().to_le_bytes().into()));
        let text = position.join_moves(&Opening::of(&game).0);
        game.ending().is_none().then_some(Candidate { key, text, game })
    }

    /// Whether the search finds neither side ahead after `candidate`, nor when it plays on.
    pub fn is_balanced(&self, candidate: &Candidate) -> bool {
        // A quick search shows that most candidates are unbalanced, which saves the full one.
        stays_balanced(&candidate.game, self.nodes / QUICK_SEARCH_DIVISOR, 2, 2.0 * MARGIN)
            && stays_balanced(&candidate.game, self.nodes, TRIAL_MOVES, MARGIN)
    }

    /// A weaker test, which looks only at the position after `candidate`. It is for small boards,
    /// where playing on reaches the end of the game, so that only openings that end in a draw would
    /// pass.
    pub fn starts_balanced(&self, candidate: &Candidate) -> bool {
        stays_balanced(&candidate.game, self.nodes, 2, MARGIN)
    }
}

/// Whether the opener's share of the point stays within `margin` of a half, while a search of
/// `nodes` plays `plies` moves for both sides.
fn stays_balanced(start: &Game, nodes: u64, plies: usize, margin: f64) -> bool {
    let options = Options { nodes: Some(nodes.max(1)), ..Options::default() };
    let Some(situation) = start.situation() else { return false };
    let mut search = situation.position.search(situation.rules, options);
    let (mut game, mut previous) = (start.clone(), None);
    for _ in 0..plies {
        let Some((share, best)) = openers_share(&mut *search, &game) else { return false };
        // An estimate leans towards one side, so it is averaged with the other side's.
        let is_ahead = |other| (f64::midpoint(share, other) - 0.5).abs() > margin;
        if previous.replace(share).is_some_and(is_ahead) || game.play(best).is_err() {
            return false;
        }
        if let Some(ending) = game.ending() {
            return ending.winner.is_none();
        }
    }
    true
}

/// The share of the point that the opener can expect, and the mover's best move.
fn openers_share(search: &mut dyn Search, game: &Game) -> Option<(f64, Move)> {
    let situation = game.situation()?;
    let found = search.assess(&situation, &situation.legal());
    let share = found.outlook.share();
    Some((if game.mover() == game.first() { share } else { 1.0 - share }, *found.best.first()?))
}
