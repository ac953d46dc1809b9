//! Making an opening book: random moves, kept where the search finds neither side ahead.

use super::Options;
use crate::core::{Game, Opening, Search, Setup};
use crate::{Move, RulesError};

/// An estimate of one position misses what takes some moves to show, such as who will run out of
/// safe moves. So the search plays on for this many.
const TRIAL_MOVES: usize = 16;

/// How far from a half the opener's share of the point may be, at any of those.
const MARGIN: f64 = 0.15;

/// A first look gets one part in this many of the nodes.
const GLANCE_PARTS: u64 = 50;

/// Draws openings for one game, and judges them.
#[derive(Debug)]
pub struct BookMaker {
    start: Game,
    length: usize,
    nodes: u64,
}

/// An opening that has been drawn, and not judged yet.
#[derive(Debug)]
pub struct Candidate(Game);

impl BookMaker {
    /// For openings of `length` moves, or of the game's usual number. Each position that is
    /// judged gets a search of `nodes`.
    pub fn new(setup: &Setup, length: Option<usize>, nodes: u64) -> Result<BookMaker, RulesError> {
        let plain = setup.for_openings()?;
        let start = Game::start(&plain, 1, None).expect("with no stakes, nobody sits out");
        let length = length.unwrap_or_else(|| start.position().book_length());
        let most = start.position().longest_game() as usize;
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
    pub fn draw(&self, number: u64) -> Option<Candidate> {
        let (mut game, mut moves) = (self.start.clone(), Vec::new());
        for ply in 0..self.length {
            game.position().book_moves_into(game.mover(), &mut moves);
            let mv = game.setup().seed.pick(format_args!("book/{number}/{ply}"), &moves)?;
            game.play(mv).ok()?;
        }
        game.ending().is_none().then_some(Candidate(game))
    }

    /// Whether the search finds neither side ahead after `candidate`, nor when it plays on.
    pub fn is_level(&self, candidate: &Candidate) -> bool {
        // Most candidates are lopsided at a glance, which saves the full search.
        stays_level(&candidate.0, self.nodes / GLANCE_PARTS, 2, 2.0 * MARGIN)
            && stays_level(&candidate.0, self.nodes, TRIAL_MOVES, MARGIN)
    }

    /// The same without playing on. On a small board that reaches the end, and so passes only draws.
    pub fn starts_level(&self, candidate: &Candidate) -> bool {
        stays_level(&candidate.0, self.nodes, 2, MARGIN)
    }
}

impl Candidate {
    /// The same for two candidates just if one is a turned or mirrored copy of the other.
    pub fn key(&self) -> (u8, Vec<u8>) {
        (self.0.mover().number(), self.0.position().key_under_symmetry())
    }

    /// Its moves, in the game's own notation.
    pub fn text(&self) -> String {
        self.0.position().join_moves(&Opening::of(&self.0).0)
    }
}

/// Whether the opener's share of the point stays within `margin` of a half, while a search of
/// `nodes` plays `plies` moves for both sides.
fn stays_level(start: &Game, nodes: u64, plies: usize, margin: f64) -> bool {
    let options = Options { nodes: Some(nodes.max(1)), ..Options::default() };
    let mut search = start.position().search(&start.setup().rules, options);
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
    let situation = game.situation();
    let found = search.assess(&situation, &situation.legal());
    let share = found.outlook.share();
    Some((if game.mover() == game.first() { share } else { 1.0 - share }, *found.best.first()?))
}
