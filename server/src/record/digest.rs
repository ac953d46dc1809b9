//! A fingerprint of a log's header and games, so that an edit shows even if it is a legal game.

use std::fmt;
use std::str::FromStr;

use protocol::text::trim_line;
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

/// The SHA-256 of some lines, as 64 hex digits.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Digest(String);

#[derive(Debug, thiserror::Error)]
#[error("a digest is 64 hex digits; copy the whole of it")]
pub struct NotADigest;

impl FromStr for Digest {
    type Err = NotADigest;

    fn from_str(text: &str) -> Result<Digest, NotADigest> {
        let digits = text.trim().to_ascii_lowercase();
        let is_whole = digits.len() == 64 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        is_whole.then_some(Digest(digits)).ok_or(NotADigest)
    }
}

impl TryFrom<String> for Digest {
    type Error = NotADigest;

    fn try_from(text: String) -> Result<Digest, NotADigest> {
        text.parse()
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Takes lines one by one, and gives the digest of those so far.
#[derive(Debug, Clone, Default)]
pub struct LineHasher(Sha256);

impl LineHasher {
    /// What an editor may add to a line, a BOM or a CR, is left out.
    pub fn add(&mut self, line: &[u8]) {
        self.0.update(trim_line(line));
        self.0.update(b"\n");
    }

    pub fn digest(&self) -> Digest {
        Digest(format!("{:x}", self.0.clone().finalize()))
    }
}
