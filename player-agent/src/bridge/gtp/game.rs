//! Our games in GTP's terms: the size of the board, the colours and the vertices.
//!
//! A vertex is the name that the game gives a move. Engines follow their own game's custom, as
//! those names do: Go counts rows from the bottom and has no column I, while Othello and Hex count
//! from the top and have one. So nothing is converted.

use games::Action;
use games::core::Rules;
use games::hosted::HostedGame;
use protocol::message::Turn;
use protocol::text::excerpt;
use serde_json::{Value, json};

use crate::bridge::parse::gtp_vertex;
use crate::fit::{Unfit, unfit};

/// What messages call such a player, and the games that they suggest for it.
pub(crate) const WHO: &str = "a gtp: engine";
pub(crate) const GAMES: &str =
    "othello, or a game in Python whose moves have names such as d3 and pass";

pub(super) const PASS: &str = "pass";

/// A move, as `play` takes it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct GtpMove {
    pub colour: &'static str,
    pub vertex: String,
}

/// Whether `rules` can suit an engine. Those in Python must also pass [`check_gtp_turn`].
pub(crate) fn may_know(rules: &Rules) -> bool {
    rules.hosted().is_some() || rules.game() == "othello"
}

/// Checks that GTP can express `turn`, which has `names` and `played`.
pub fn check_gtp_turn(rules: &Rules, turn: &Turn<Action>) -> Result<(), Unfit> {
    let (Some(names), Some(played)) = (&turn.names, &turn.played) else {
        return unfit("this referee does not name the moves for a gtp: engine", "a newer one");
    };
    let Some(game) = rules.hosted() else { return Ok(()) };
    // Rolls are in the history, but nobody has played them.
    if turn.history.as_ref().is_some_and(|history| history.len() > played.len()) {
        return unfit(format!("{WHO} cannot be told of dice"), GAMES);
    }
    let is_word = |text: &str| !text.is_empty() && text.bytes().all(|c| c.is_ascii_lowercase());
    let fits = |vertex: String| gtp_vertex(&vertex).is_some() || is_word(&vertex);
    let mut all_names = names.iter().chain(played.iter().map(|one| &one.name));
    if let Some(name) = all_names.find(|name| !fits(vertex_of(name))) {
        let name = excerpt(name.as_bytes());
        return unfit(format!("{WHO} cannot be told of the move {name}"), GAMES);
    }
    // OpenSpiel sets out handicap stones from two on, and White then opens.
    if number(game, &["handicap"]).is_some_and(|stones| stones > 1) {
        return unfit(format!("{WHO} is not told of a handicap"), "--param handicap=0");
    }
    board_size(rules, Some(turn)).map(drop)
}

/// The side of the board. Some rules show it only in a `turn`.
pub(super) fn board_size(rules: &Rules, turn: Option<&Turn<Action>>) -> Result<u64, Unfit> {
    let sides = match rules.hosted() {
        None => rules.parameter("size").map(|size| (size, size)),
        Some(game) if game.shape.is_some() => turn.and_then(|turn| sides_shown(game, turn)),
        Some(game) => sides_in_parameters(game),
    };
    match sides {
        Some((rows, columns)) if rows == columns => Ok(rows),
        Some((rows, columns)) => {
            unfit(format!("{WHO} cannot be told of a board of {rows}×{columns}"), "a square one")
        }
        None => unfit(
            format!("{WHO} must be told the size of the board"),
            "rules that have board(), or a parameter called size",
        ),
    }
}

fn sides_shown(game: &HostedGame, turn: &Turn<Action>) -> Option<(u64, u64)> {
    let rows = turn.board.as_ref()?;
    let cells =
        |row: &String| if game.spaced { row.split(' ').count() } else { row.chars().count() };
    Some((rows.len() as u64, rows.iter().map(cells).max()? as u64))
}

fn sides_in_parameters(game: &HostedGame) -> Option<(u64, u64)> {
    let fixed = (game.name == "openspiel:othello").then_some(8);
    let size = number(game, &["board_size", "size"]).or(fixed);
    let rows = number(game, &["num_rows", "rows"]).or(size);
    rows.zip(number(game, &["num_cols", "cols", "columns"]).or(size))
}

/// The first of these parameters that `game` has.
fn number(game: &HostedGame, names: &[&str]) -> Option<u64> {
    names.iter().find_map(|name| game.params.get(*name)?.as_u64())
}

pub(super) fn komi(rules: &Rules) -> Option<f64> {
    rules.hosted()?.params.get("komi")?.as_f64()
}

/// OpenSpiel's Go puts the colour before the vertex, as in `B a1`.
fn vertex_of(name: &str) -> String {
    name.strip_prefix("B ").or(name.strip_prefix("W ")).unwrap_or(name).to_ascii_lowercase()
}

/// The moves that lead to `turn`, and the colour that is to move. Black is whoever opens.
pub(super) fn moves_before(rules: &Rules, turn: &Turn<Action>) -> (Vec<GtpMove>, &'static str) {
    let played = turn.played.as_deref().unwrap_or_default();
    let opener = played.first().map_or(turn.seat, |first| first.seat);
    let colour = |seat| if seat == opener { "black" } else { "white" };
    let next_seats = played.iter().skip(1).map(|one| one.seat).chain([turn.seat]);
    let mut moves = Vec::new();
    for (one, next) in played.iter().zip(next_seats) {
        moves.push(GtpMove { colour: colour(one.seat), vertex: vertex_of(&one.name) });
        // Our Othello skips a seat that has no move, and some engines wait for its pass.
        if next == one.seat && rules.hosted().is_none() {
            moves.push(GtpMove { colour: colour(next.opponent()), vertex: PASS.into() });
        }
    }
    (moves, colour(turn.seat))
}

/// The legal move at `vertex`. If there is none, what the referee can best explain as illegal.
pub(super) fn move_named(vertex: &str, turn: &Turn<Action>) -> Value {
    let mut legal = turn.names.iter().flatten().zip(&turn.legal);
    match (legal.find(|(name, _)| vertex_of(name) == vertex), gtp_vertex(vertex)) {
        (Some((_, mv)), _) => mv.to_json(),
        // Only our own games have no labels, and a move there is a row and a column.
        (None, Some((letter, row))) if turn.label.is_none() => json!([row - 1, letter - b'a']),
        (None, _) => json!(vertex),
    }
}
