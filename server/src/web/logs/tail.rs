//! How many games a log holds, from its last lines. A list of 500 logs cannot read them all through.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use games::core::GameRecord;
use protocol::text::trim_line;

/// The bytes to read from the end: enough for most games, then for two of the longest lines of a
/// built-in game, and then for those of a hosted game.
const TAILS: [u64; 4] = [8 << 10, 2 << 20, 32 << 20, 512 << 20];

/// The number of the last whole game in the log at `path`. Nothing is verified.
pub fn games_in(path: &Path) -> io::Result<u64> {
    let mut file = File::open(path)?;
    let length = file.metadata()?.len();
    for size in TAILS {
        let mut tail = Vec::new();
        file.seek(SeekFrom::Start(length.saturating_sub(size)))?;
        file.by_ref().take(size).read_to_end(&mut tail)?;
        let as_game = |line| serde_json::from_slice::<GameRecord>(trim_line(line)).ok();
        if let Some(record) = tail.rsplit(|&byte| byte == b'\n').find_map(as_game) {
            return Ok(record.game);
        }
        if size >= length {
            break;
        }
    }
    Ok(0)
}
