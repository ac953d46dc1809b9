//! What a player did wrong, and the likeliest fix.

use games::core::RulesFailure;
use protocol::text::excerpt;

use crate::common::keys;

/// The hint for silence, which is nearly always an answer stuck in a buffer.
pub const FLUSH: &str = "no newline or flush after the answer? End it with \\n, and flush";

/// How many of a player's last lines are compared. Those before them are often its own prints,
/// which differ from game to game.
const COMPARED_LINES: usize = 4;

/// The kind of a failure, as the checker sees it from outside.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Symptom {
    Closed,
    Silent,
    OutOfTurn,
    WrongAnswer,
    /// It was still running when its time after `bye` was up.
    StillRunning,
    /// A remote player did not join for another match.
    DidNotComeBack,
    #[default]
    Other,
}

/// Why a trial failed.
#[derive(Debug, Clone, Default)]
pub struct Failure {
    pub symptom: Symptom,
    pub what: String,
    /// The line that the player was answering.
    pub asked: Option<String>,
    /// The offending line.
    pub sent: Option<String>,
    pub hint: String,
    /// The last lines that a launched player printed.
    pub output: Vec<String>,
}

impl Failure {
    pub fn new(what: impl Into<String>, hint: impl Into<String>) -> Box<Failure> {
        Box::new(Failure { what: what.into(), hint: hint.into(), ..Failure::default() })
    }

    /// Adds the offending line. If the line itself shows the mistake, the hint is about that.
    pub fn quoting(mut self: Box<Failure>, line: &[u8], key: Option<&str>) -> Box<Failure> {
        let text = keys::redact(line, key);
        if let Some(hint) = hint_for_line(&text) {
            self.hint = hint.into();
        }
        self.sent = (!text.is_empty()).then(|| excerpt(text.as_bytes()));
        self
    }

    pub fn with_symptom(mut self: Box<Failure>, symptom: Symptom) -> Box<Failure> {
        self.symptom = symptom;
        self
    }

    /// Whether `other` looks like the same fault: the same symptom, and the same last lines.
    pub fn is_like(&self, other: &Failure) -> bool {
        let [ours, theirs] = [self, other].map(|one| one.output.iter().rev().take(COMPARED_LINES));
        self.symptom == other.symptom && ours.eq(theirs)
    }

    pub fn with_output(mut self: Box<Failure>, output: Vec<String>) -> Box<Failure> {
        self.output = output;
        self
    }
}

impl From<RulesFailure> for Box<Failure> {
    fn from(failure: RulesFailure) -> Box<Failure> {
        Failure::new(failure.to_string(), "this is not the player's fault: tell the game's author")
    }
}

fn hint_for_line(line: &str) -> Option<&'static str> {
    if line.is_empty() || line.contains(" HTTP/") {
        None
    } else if line.contains('\0') {
        Some("this looks like UTF-16 or a length prefix; send plain UTF-8 text")
    } else if line.starts_with("{'") {
        Some("JSON needs double quotes; in Python, send json.dumps(answer), not str(answer)")
    } else if line.contains("}{") {
        Some("no newline after a message; end each one with \\n")
    } else if line == "{" {
        Some("a message must be on one line; do not indent the JSON")
    } else if !line.starts_with('{') && line.contains(char::is_alphabetic) {
        Some("only messages may go to the referee; print debugging text to standard error")
    } else {
        None
    }
}
