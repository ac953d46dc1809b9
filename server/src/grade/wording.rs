//! The referee's messages, reworded for a student.
//!
//! A log's messages are for whoever runs a match: they name its flags and the ids on the wire. A
//! student can do nothing with either.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::bot::BotError;
use crate::competition::stats::account::FirstForfeit;

/// Each pattern, and what replaces it.
const REWORDINGS: [(&str, &str); 8] = [
    (r" \(see --[a-z-]+\)", ""),
    (r"no answer to id \d+", "no answer"),
    (r"it answered the stale id \d+, which was ignored", "it answered an earlier turn, too late"),
    (r"no turn with id \d+ has been sent", "its answer did not carry the id of its turn"),
    (r"a yield with id \d+", "a yield"),
    (r"left of --time [\d.+]+", "left of its time for the game"),
    (r"; [^;\x22]*--[a-z][^;]*", ""),
    (r"; if it (needs files beside it|is only late), use .*", ""),
];

/// The `detail` of a forfeit, without flags and ids.
pub fn forfeit(detail: &str) -> String {
    static COMPILED: LazyLock<[(Regex, &str); REWORDINGS.len()]> = LazyLock::new(|| {
        REWORDINGS.map(|(pattern, words)| (Regex::new(pattern).expect("it is valid"), words))
    });
    let reword =
        |text: String, (pattern, words): &(Regex, &str)| pattern.replace_all(&text, *words).into();
    COMPILED.iter().fold(detail.into(), reword)
}

/// A sentence on what happened in a bot's first forfeit.
pub fn first_forfeit(fault: &FirstForfeit) -> String {
    let what = forfeit(&fault.what);
    match what.split_once(": ").filter(|_| !fault.not_asked) {
        Some(("timeout", detail)) => format!("The first time, it was too slow: {detail}."),
        Some(("illegal", detail)) => format!("The first time, it broke the rules: {detail}."),
        Some((_, detail)) => format!("The first time, it stopped in mid-game: {detail}."),
        None => format!("It {what}."),
    }
}

/// Why a submission could not play.
pub fn unbuilt(error: &BotError) -> String {
    let message = error.to_string();
    let cause = match error {
        // It may name the teacher's files.
        BotError::Machine(_) => "the grading machine failed",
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
                "no answer to id 3 within 1 s; it answered the stale id 2, which was ignored",
                "no answer within 1 s; it answered an earlier turn, too late",
            ),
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
            assert_eq!(forfeit(logged), shown);
        }
    }
}
