//! The function bot that `referee starter python --game` hands out.

use games::core::GameType;
use games::hosted::HostedGame;

use super::python;

/// `{about}` is what a move and a state are in its game.
const TEMPLATE: &str = r#""""A bot for {title}. Write your strategy in `choose_action`.

    referee run {game} --player {file} --player random --games 20

{about}

game.actions(state)          the legal moves, as a list
game.result(state, move)     the state after a move; `state` itself does not change
game.to_move(state)          the player whose turn it is
game.terminal_test(state)    whether the game is over
game.utility(state, player)  what a finished game is worth to a player; the highest wins
"""

import random
from typing import Any


def choose_action(game: Any, state: Any) -> Any:
    """Returns one of game.actions(state). To see what it prints, add --debug to `referee run`.

    Add a third parameter, time_left, to get the seconds that the move may take.
    """
    return random.choice(game.actions(state))
"#;

const ABOUT_OPENSPIEL: &str = "\
A state is a pyspiel.State, a move is an action's number, and a player is a number from 0.
state.action_to_string(move) names a move. Where game.is_chance(state), dice come next:
game.chances(state) lists their outcomes, and game.outcome(state, chance) plays one.";

/// The starter for one of our games, if its rules are in `python/games/`. It is saved as `file`,
/// and `arguments` name the game to `referee run`.
pub fn for_our_game(game: &GameType, arguments: &str, file: &str) -> Option<String> {
    let rules = python::text_of(&format!("games/{}.py", game.name))?;
    // The game's class is the last in its file.
    let docstring = rules.rsplit_once("\nclass ")?.1.split(r#"""""#).nth(1)?;
    let about = docstring.trim().replace("\r\n", "\n").replace("\n    ", "\n");
    Some(fill_in(game.title, &about, arguments, file))
}

/// The same for a hosted game.
pub fn for_hosted_game(game: &HostedGame, arguments: &str, file: &str) -> String {
    let details = match &game.file {
        Some(rules) => format!(
            "`game` is the {} of {rules}, which says what a state and a move are.\n\
             The players are {}.",
            game.name,
            crate::common::words::list(&game.labels)
        ),
        None => ABOUT_OPENSPIEL.into(),
    };
    let about = game.about.iter().map(|about| wrapped(about) + "\n\n").collect::<String>();
    fill_in(&game.name, &(about + &details), arguments, file)
}

fn fill_in(title: &str, about: &str, arguments: &str, file: &str) -> String {
    let parts = [("{title}", title), ("{game}", arguments), ("{file}", file), ("{about}", about)];
    let in_a_docstring = |text: &str| text.replace('\\', r"\\").replace(r#"""""#, r#"\"\"\""#);
    let fill =
        |text: String, (name, value): (&str, &str)| text.replacen(name, &in_a_docstring(value), 1);
    parts.into_iter().fold(TEMPLATE.into(), fill)
}

/// `text` in lines that fit in 100 columns.
fn wrapped(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < 100) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.into()),
        }
    }
    lines.join("\n")
}
