//! What a launched player prints.

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock, Mutex};

use player_agent::contract::{SCRATCH_PREFIX, SCRATCH_ROOT};
use protocol::text::excerpt;
use regex_lite::Regex;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};

use crate::common::{keys, lock};

/// How many of a player's last lines are kept: enough for a message above a stack trace.
const KEPT_LINES: usize = 24;

/// Output with no newline is cut into lines of this many bytes.
const MAX_LINE: u64 = 4096;

/// Called with each line that a player prints.
pub type Echo = Arc<dyn Fn(&[u8]) + Send + Sync>;

/// One player's last lines.
pub struct Output {
    kept: Mutex<VecDeque<Vec<u8>>>,
    key: Option<String>,
    echo: Option<Echo>,
}

impl Output {
    pub fn new(key: Option<&str>, echo: Option<Echo>) -> Output {
        Output { kept: Mutex::default(), key: key.map(String::from), echo }
    }

    pub fn add(&self, line: &[u8]) {
        let original = with_original_paths(line);
        let line = original.as_ref().map_or(line, String::as_bytes);
        if let Some(echo) = &self.echo {
            echo(line);
        }
        let mut kept = lock(&self.kept);
        // A Java recursion that never ends prints a thousand frames, after the line that matters.
        let is_repeated_frame = line.starts_with(b"\tat ") && kept.iter().any(|old| old == line);
        if !line.is_empty() && !is_repeated_frame {
            if kept.len() == KEPT_LINES {
                kept.pop_front();
            }
            kept.push_back(line.to_vec());
        }
    }

    /// The last lines, safe to show.
    pub fn last_lines(&self) -> Vec<String> {
        let redacted = |line: &[u8]| keys::redact(line, self.key.as_deref()).replace('\t', "    ");
        let shown = |line: &Vec<u8>| excerpt(redacted(line).as_bytes());
        lock(&self.kept).iter().map(shown).collect()
    }

    /// Reads a pipe to its end, so that the player never blocks on it.
    pub async fn drain(self: Arc<Self>, pipe: impl AsyncRead + Unpin) {
        let (mut pipe, mut line) = (BufReader::new(pipe), Vec::new());
        while let Ok(1..) = (&mut pipe).take(MAX_LINE).read_until(b'\n', &mut line).await {
            self.add(line.trim_ascii_end());
            line.clear();
            // A flood must not keep the table's thread from its sockets and its clock.
            tokio::task::consume_budget().await;
        }
    }
}

/// Replaces the paths of a sandbox's working copy in `line` with the original paths, which its
/// author knows. `None` if there are none.
fn with_original_paths(line: &[u8]) -> Option<String> {
    static WORKING_COPY: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = format!(r#"/[^/ "'(][^ "'(]*?/{SCRATCH_PREFIX}\w+/{SCRATCH_ROOT}/"#);
        Regex::new(&pattern).expect("it is valid")
    });
    let text = str::from_utf8(line).ok().filter(|text| text.contains(SCRATCH_PREFIX))?;
    Some(WORKING_COPY.replace_all(text, "/").into())
}
