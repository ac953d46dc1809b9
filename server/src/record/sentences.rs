//! Reading causes from a log that gives them only in sentences.
//!
//! Logs from release 0.1.0 have no `cause`, `games` or `planned` in the closing line, and no
//! `not_asked` in a turn. This is the one place that reads their sentences. The words are those of
//! that release, so they never change.

use games::Cause;
use games::core::GameRecord;

use super::{Closing, StopCause};

/// How the reasons begin that are no player's fault.
const REFEREE_FAILURES: [&str; 3] =
    ["cannot write the log ", "cannot start a table: ", "the referee hit a bug"];

/// Gives each turn of `record` the `not_asked` that its `detail` implies.
pub(super) fn fill_in_turns(record: &mut GameRecord) {
    for turn in &mut record.turns {
        if let (Some(Cause::Disconnect), Some(detail), None) =
            (turn.out, &turn.detail, &turn.not_asked)
        {
            turn.not_asked = detail.strip_prefix("not asked, since it ").map(String::from);
        }
    }
}

/// Gives `closing` the fields that its sentence implies, unless it has a cause already.
pub(super) fn fill_in_closing(closing: &mut Closing) {
    let (Some(sentence), None) = (&closing.stopped, closing.cause) else { return };
    // As in "stopped after 1,200 of 5,000 games: interrupted".
    let mut reason = sentence.as_str();
    if let Some(rest) = sentence.strip_prefix("stopped after ") {
        let counts;
        (counts, reason) = rest.split_once(": ").unwrap_or((rest, ""));
        // No match plans 0 games, so counts that cannot be read do not pass the audit.
        (closing.games, closing.planned) = Some(read_counts(counts).unwrap_or((0, 0))).unzip();
    }
    // A seat's failure comes first, since it ends with whatever the player printed.
    let blames = |seat| reason.starts_with(&format!("seat {seat} ("));
    closing.cause = Some(match reason {
        _ if closing.failed.iter().any(blames) => StopCause::SeatFailed,
        "every seat failed" => StopCause::EverySeatFailed,
        "interrupted" => StopCause::Interrupted,
        _ if reason.ends_with("broke; `--when-broke credit` plays them all") => StopCause::Broke,
        _ if REFEREE_FAILURES.iter().any(|start| reason.starts_with(start)) => {
            StopCause::RefereeFailed
        }
        _ => StopCause::Asked,
    });
}

/// The two numbers of "1,200 of 5,000 games".
fn read_counts(text: &str) -> Option<(u64, u64)> {
    let (games, rest) = text.split_once(" of ")?;
    let (planned, _) = rest.split_once(" game")?;
    let number = |digits: &str| digits.replace(',', "").parse().ok();
    number(games).zip(number(planned))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use serde_json::{Value, json};

    use super::*;
    use crate::record::audit_file;

    type Fields = (Option<StopCause>, Option<u64>, Option<u64>);

    fn fields(closing: &Closing) -> Fields {
        (closing.cause, closing.games, closing.planned)
    }

    fn read(line: Value) -> Fields {
        let mut closing = serde_json::from_value(line).unwrap();
        fill_in_closing(&mut closing);
        fields(&closing)
    }

    #[test]
    fn the_released_samples_get_their_fields() {
        let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
        for (name, expected) in [
            ("line", (Some(StopCause::Broke), Some(7), Some(9))),
            ("stopped", (Some(StopCause::SeatFailed), Some(3), Some(6))),
            ("nim", (None, None, None)),
        ] {
            let audit = audit_file(&samples.join(format!("log-v1-{name}.jsonl")), &mut ()).unwrap();
            assert_eq!(fields(&audit.closing.unwrap()), expected, "{name}");
        }
    }

    #[test]
    fn a_released_turn_says_why_its_player_was_not_asked() {
        let turn = |detail| json!({"seat": 1, "out": "disconnect", "detail": detail});
        let turns = [turn("not asked, since it never came"), turn("the connection closed")];
        let line =
            json!({"game": 1, "first": 1, "turns": turns, "winner": 2, "reason": "disconnect"});
        let mut record = serde_json::from_value(line).unwrap();
        fill_in_turns(&mut record);
        let found: Vec<_> = record.turns.iter().map(|turn| turn.not_asked.as_deref()).collect();
        assert_eq!(found, [Some("never came"), None]);
    }

    #[test]
    fn each_released_reason_has_its_cause() {
        for (reason, cause) in [
            ("interrupted", StopCause::Interrupted),
            ("asked from the browser", StopCause::Asked),
            ("every seat failed", StopCause::EverySeatFailed),
            ("the referee hit a bug", StopCause::RefereeFailed),
            ("seat 1 is broke; `--when-broke credit` plays them all", StopCause::Broke),
            ("seat 1 (a) said broke; `--when-broke credit` plays them all", StopCause::SeatFailed),
        ] {
            let stopped = format!("stopped after 1,200 of 5,000 games: {reason}");
            let line = json!({"closed": true, "stopped": stopped, "failed": [1]});
            assert_eq!(read(line), (Some(cause), Some(1200), Some(5000)), "{reason}");
        }
    }

    #[test]
    fn a_line_with_a_cause_is_left_alone_even_if_the_cause_is_new() {
        let stopped = "stopped after 1 of 2 games: interrupted";
        let line = json!({"closed": true, "stopped": stopped, "cause": "added_later"});
        assert_eq!(read(line), (Some(StopCause::Unknown), None, None));
    }
}
