//! The move that a person means by a typed line.

use games::core::{BadNotation, IllegalMove, MoveText, Position, Rules};
use games::{Action, Move};
use protocol::message::Turn;

/// What to tell a person whose line is not a legal move.
#[derive(Debug, thiserror::Error)]
pub(crate) enum TypingMistake {
    /// Holds how a move is typed.
    #[error("type {0}, or yield to give up this game")]
    NotAMove(String),
    /// Holds the reason, with the move as the person knows it.
    #[error("{0}")]
    Illegal(String),
}

/// The words for `action`. In a game that this program does not know, they are its JSON.
pub(crate) fn move_text(action: &Action, rules: &Rules) -> MoveText {
    match rules.variant() {
        Ok(variant) => variant.empty.move_text(action),
        Err(_) => MoveText::named(action.to_string()),
    }
}

/// The legal move of `turn` that `line` names.
pub(crate) fn read(
    line: &str,
    turn: &Turn<Action>,
    rules: &Rules,
) -> Result<Action, TypingMistake> {
    let position = turn.position(rules);
    let in_notation = position.as_ref().map(|position| (position, position.read_move(line)));
    // A move's JSON is accepted in every game, so that one of `legal` can be pasted.
    let as_json = line.parse::<Move>().map(Action::from).or(serde_json::from_str(line)).ok();
    let is_named = |&action: &&Action| {
        Some(action) == as_json.as_ref()
            || move_text(action, rules).typed.eq_ignore_ascii_case(line)
    };
    match (in_notation, turn.legal.iter().find(is_named)) {
        (Some((position, Ok(mv))), _) => check_legal(mv, turn, &**position),
        (_, Some(action)) => Ok(action.clone()),
        (Some((_, Err(BadNotation::Impossible(why)))), _) => Err(TypingMistake::Illegal(why)),
        _ => {
            let form = rules.game_type().map_or("one of the legal moves", |game| game.move_form);
            let example = turn.legal.first().map(|action| move_text(action, rules).typed);
            Err(TypingMistake::NotAMove(format!("{form}, such as {}", example.unwrap_or_default())))
        }
    }
}

fn check_legal(
    mv: Move,
    turn: &Turn<Action>,
    position: &dyn Position,
) -> Result<Action, TypingMistake> {
    let played = match turn.blocked == Some(mv.into()) {
        true => Err(IllegalMove::Blocked(mv)),
        false => position.boxed().play(mv, turn.seat),
    };
    let in_words = |why: IllegalMove| why.map(|mv| position.move_text(mv).name).to_string();
    played.map(|_| mv.into()).map_err(|why| TypingMistake::Illegal(in_words(why)))
}
