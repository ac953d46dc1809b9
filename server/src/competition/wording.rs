//! The referee's messages, reworded for a student.
//!
//! A log's messages are for whoever runs a match: they name its flags, with which a student can do
//! nothing.

use std::sync::LazyLock;

use games::core::Rules;
use player_agent::Kind;

use crate::bot::BotError;
use crate::bot::copy::tidy;
use crate::common::words::Rewordings;
use crate::competition::stats::account::FirstForfeit;
use crate::record::wording::for_people;

/// Each pattern, and what replaces it.
const REWORDINGS: [(&str, &str); 4] = [
    (r" \(see --[a-z-]+\)", ""),
    (r"left of --time [\d.+]+", "left of its time for the game"),
    (r"; [^;\x22]*--[a-z][^;]*", ""),
    (r"; if it (needs files beside it|is only late), use .*", ""),
];

/// The `detail` of a forfeit as people read it, and without flags.
pub fn forfeit(detail: &str, rules: &Rules) -> String {
    static COMPILED: LazyLock<Rewordings> = LazyLock::new(|| Rewordings::new(&REWORDINGS));
    COMPILED.apply(&for_people(detail, rules))
}

/// What a bot did to forfeit, in words that follow "it".
pub fn forfeit_phrase(fault: &FirstForfeit, rules: &Rules) -> String {
    let what = forfeit(&fault.what, rules);
    match what.split_once(": ").filter(|_| !fault.not_asked) {
        Some(("timeout", detail)) => format!("was too slow: {detail}"),
        Some(("illegal", detail)) => format!("broke the rules: {detail}"),
        Some((_, detail)) => format!("stopped in mid-game: {detail}"),
        None => what,
    }
}

/// A sentence on what happened in a bot's first forfeit.
pub fn first_forfeit(fault: &FirstForfeit, rules: &Rules) -> String {
    let subject = if fault.not_asked { "It" } else { "The first time, it" };
    format!("{subject} {}.", forfeit_phrase(fault, rules))
}

/// What a bot of this `kind` has `printed`, without the paths of this machine.
pub fn output(printed: &str, kind: &Kind, rules: &Rules) -> String {
    // Our agent's own last words are among the bot's.
    let reword = |line: &str| match line.starts_with("the program ") {
        true => forfeit(line, rules) + "\n",
        false => format!("{line}\n"),
    };
    tidy(printed, kind.folder().unwrap_or_default()).lines().map(reword).collect()
}

/// Why a submission could not play.
pub fn unbuilt(error: &BotError) -> String {
    let message = error.to_string();
    let cause = match error {
        // It may name the teacher's files.
        BotError::Machine(_) => "the teacher's machine failed",
        _ if error.is_the_authors() => &message,
        // What follows the cause is for the teacher to do.
        _ => message.split("; ").next().unwrap_or_default(),
    };
    format!("Your submission could not be run: {cause}.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_and_ids_are_left_out_and_the_bots_own_text_is_kept() {
        for (logged, shown) in [
            (
                "no answer to id 3 within 1 s; on a busy machine, lower --concurrency; it had 1 s",
                "no answer within 1 s; it had 1 s",
            ),
            (
                "no answer to id 9 within 0.2 s; that was all that it had left of --time 5+0; so",
                "no answer within 0.2 s; that was all that it had left of its time for the game; so",
            ),
            (
                "used more than the limit of 9 MB (see --memory), in it",
                "used more than the limit of 9 MB, in it",
            ),
            ("bad; it sent \"--x id 3\"", "bad; it sent \"--x id 3\""),
        ] {
            assert_eq!(forfeit(logged, &Rules::new(games::core::GAMES[0], &[])), shown);
        }
    }
}
