//! Fingerprints of a whole log and of its lines, so that an edit shows even if it is a legal game.

use std::fmt;
use std::str::FromStr;

use protocol::text::trim_line;
use serde::{Deserialize, Serialize};
use serde_json::Value;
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

/// What comes before the header's or a game's own digest, which ends its line.
const LINE_DIGEST: &[u8] = br#","digest":""#;

/// A line's digest only says where an edit is, and the log's proves that there is none. So a short
/// one will do, and keeps a log of many games small.
const LINE_DIGITS: usize = 16;

/// Gives `line`, which ends in `}` and a newline, a digest of `key` and of all that is in it.
pub(super) fn seal(line: &mut Vec<u8>, key: &str) {
    line.truncate(line.len() - b"}\n".len());
    let digest = line_digest(line, key);
    line.extend([LINE_DIGEST, digest.as_bytes(), b"\"}\n"].concat());
}

/// Whether `line`, from which `contents` were read, has the digest that [`seal`] gives it.
pub(super) fn is_sealed(line: &[u8], contents: &impl Serialize, key: &str) -> bool {
    let length = line.len().saturating_sub(LINE_DIGEST.len() + LINE_DIGITS + b"\"}".len());
    let (text, end) = line.split_at(length);
    if end == [LINE_DIGEST, line_digest(text, key).as_bytes(), b"\"}"].concat() {
        return true;
    }
    // A script that edits one game writes every line in its own way, and the others are not at fault.
    let fields: Value = serde_json::from_slice(line).unwrap_or_default();
    let text = serde_json::to_vec(contents).unwrap_or_default();
    text.strip_suffix(b"}").is_some_and(|text| fields["digest"] == line_digest(text, key))
}

fn line_digest(text: &[u8], key: &str) -> String {
    let mut digits = format!("{:x}", Sha256::new_with_prefix(key).chain_update(text).finalize());
    digits.truncate(LINE_DIGITS);
    digits
}
