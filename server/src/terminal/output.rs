//! Printing. Results go to standard output and all else to standard error; neither can panic.
//!
//! Text may hold ANSI styles. They are taken out unless the stream is a terminal and `NO_COLOR`
//! is unset.

use std::io::{self, ErrorKind, Write};
use std::sync::{LazyLock, OnceLock};

use anstream::{AutoStream, ColorChoice};

static FAILURE: OnceLock<io::Error> = OnceLock::new();

/// Writes `text` to standard output.
pub fn print(text: &str) {
    static PLAIN: LazyLock<bool> =
        LazyLock::new(|| AutoStream::choice(&io::stdout()) == ColorChoice::Never);
    if is_closed() {
        return;
    }
    let written = if *PLAIN {
        // In one write, rather than one for each stretch between styles.
        let plain: String = anstream::adapter::strip_str(text).collect();
        io::stdout().write_all(plain.as_bytes())
    } else {
        anstream::stdout().write_all(text.as_bytes())
    };
    if let Err(error) = written.and_then(|()| io::stdout().flush()) {
        let _ = FAILURE.set(error);
    }
}

/// Writes `value` to standard output as one line of JSON.
pub fn print_json(value: &impl serde::Serialize) {
    let mut line = Vec::new();
    protocol::encode(value, &mut line);
    if let Err(error) = io::stdout().write_all(&line) {
        let _ = FAILURE.set(error);
    }
}

/// Writes one line to standard error.
pub fn note(line: impl std::fmt::Display) {
    let _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Whether standard output is closed, as after `| head`.
pub fn is_closed() -> bool {
    FAILURE.get().is_some()
}

/// Why a result could not be written, unless the reader just left.
pub fn failure() -> Option<&'static io::Error> {
    FAILURE.get().filter(|error| error.kind() != ErrorKind::BrokenPipe)
}

/// Whether systemd keeps every [`note`] in its journal, which is no place for a secret.
pub fn goes_to_journal() -> bool {
    #[cfg(target_os = "linux")]
    if let Ok(stderr) = std::fs::metadata("/dev/stderr") {
        use std::os::unix::fs::MetadataExt;
        let stream = format!("{}:{}", stderr.dev(), stderr.ino());
        return std::env::var("JOURNAL_STREAM") == Ok(stream);
    }
    false
}
