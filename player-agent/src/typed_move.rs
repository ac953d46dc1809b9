//! The move that a person means by a typed line.

use anyhow::{Result, anyhow, bail};
use games::core::{BadNotation, IllegalMove, MoveText, Position, Rules};
use games::{Action, Move};
use protocol::message::Turn;

/// The words for `action`. In a game that this program does not know, they are its JSON.
pub(crate) fn move_text(action: &Action, rules: &Rules) -> MoveText {
    match rules.variant() {
        Ok(variant) => variant.empty.move_text(action),
        Err(_) => MoveText::named(action.to_string()),
    }
}

/// What a person types for each of the legal moves.
pub(crate) fn names(turn: &Turn<Action>, rules: &Rules) -> Vec<String> {
    let own = || turn.legal.iter().map(|action| move_text(action, rules).typed).collect();
    turn.names.clone().unwrap_or_else(own)
}

/// The legal move of `turn` that `line` names. The error is what to tell the person.
pub(crate) fn read(line: &str, turn: &Turn<Action>, rules: &Rules) -> Result<Action> {
    let position = turn.position(rules);
    let in_notation = position.as_ref().map(|position| (position, position.read_move(line)));
    // A move's JSON is accepted in every game, so that one of `legal` can be pasted.
    let as_json = line.parse::<Move>().map(Action::from).or(serde_json::from_str(line)).ok();
    let names = names(turn, rules);
    let named = |is_it: &dyn Fn(&str) -> bool| {
        turn.legal.iter().zip(&names).find(|(_, name)| is_it(name)).map(|(action, _)| action)
    };
    // In chess, `bxc3` and `Bxc3` are two moves.
    let found = named(&|name| name == line)
        .or_else(|| turn.legal.iter().find(|&action| Some(action) == as_json.as_ref()))
        .or_else(|| named(&|name| name.eq_ignore_ascii_case(line)));
    match (in_notation, found) {
        (Some((position, Ok(mv))), _) => check_legal(mv, turn, &**position),
        (_, Some(action)) => Ok(action.clone()),
        (Some((_, Err(BadNotation::Impossible(why)))), _) => bail!(why),
        _ => {
            let form = rules.game_type().map_or("one of the legal moves", |game| game.move_form);
            let example = names.into_iter().next();
            bail!(
                "type {form}, such as {}, or yield to give up this game",
                example.unwrap_or_default()
            )
        }
    }
}

fn check_legal(mv: Move, turn: &Turn<Action>, position: &dyn Position) -> Result<Action> {
    let played = match turn.blocked == Some(mv.into()) {
        true => Err(IllegalMove::Blocked(mv)),
        false => position.boxed().play(mv, turn.seat),
    };
    let in_words = |why: IllegalMove| why.map(|mv| position.move_text(mv).name).to_string();
    played.map(|_| mv.into()).map_err(|why| anyhow!(in_words(why)))
}
