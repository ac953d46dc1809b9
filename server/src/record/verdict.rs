//! How much it proves that a log has passed its audit. The terminal and the pages both say this.

use serde::Serialize;

use super::Audit;

/// What can be said of a log in which nothing is wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// Its closing line has the digest of all that comes before it.
    Verified,
    /// It has no closing line.
    Unfinished,
    /// It was closed before logs had digests.
    NoDigest,
}

impl Audit {
    pub fn verdict(&self) -> Verdict {
        match (&self.closing, self.closing_digest()) {
            (None, _) => Verdict::Unfinished,
            (Some(_), None) => Verdict::NoDigest,
            (Some(_), Some(_)) => Verdict::Verified,
        }
    }

    /// What was checked, in words that follow "checked".
    pub fn checked(&self) -> String {
        let header = &self.header;
        let games = match header.setup.rules.hosted() {
            Some(_) => "the order of the games",
            None => "the order of the games, and their turns against the rules and the seed",
        };
        let digests = match (header.has_own_digest(), header.game_digest_key()) {
            (true, _) => "; the header and each game against its own digest",
            (false, Some(_)) => "; each game against its own digest",
            (false, None) => "",
        };
        format!("{games}{digests}")
    }

    /// The edits that would not have shown, in words that follow "not checked".
    pub fn unchecked(&self) -> Option<String> {
        let edits = match (self.header.has_own_digest(), self.header.game_digest_key()) {
            (true, _) => "a game was replaced by one from a match with the same seed",
            (false, Some(_)) => "the header was edited, or a game replaced by another match's",
            (false, None) => "the header or a game was edited in a way that the rules allow",
        };
        match self.verdict() {
            Verdict::Verified => None,
            Verdict::NoDigest => Some(format!("whether {edits}")),
            Verdict::Unfinished => {
                Some(format!("whether lines were removed from its end, and whether {edits}"))
            }
        }
    }
}
