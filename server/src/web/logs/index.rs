//! A log that has been verified once, and whose games can then be read in any order.
//!
//! Only a bookmark for every few hundred games is kept. A game is found by playing on from the
//! bookmark before it, through the same rules that verified it.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Mutex;

use games::Ledger;
use protocol::Summary;
use serde_json::{Value, json};

use crate::common::lock;
use crate::record::chart::ScoreChart;
use crate::record::link::LinkChange;
use crate::record::played::{LoggedGames, PlayedGame};
use crate::record::tally::Tally;
use crate::record::{Audit, Header, LogError, audit_with_progress};
use crate::web::frame::{GameInfo, Snapshot, frames, without_steps};

/// The games from one bookmark to the next.
const BOOKMARK_GAP: u64 = 256;

/// How many bytes at the end of the last game are enough to tell one log from another.
const ENDING_BYTES: u64 = 1024;

/// Where a game's line starts, and how the match stands before it.
#[derive(Clone)]
struct Bookmark {
    offset: u64,
    ledger: Option<Ledger>,
    tally: Tally,
}

pub struct LogIndex {
    file: Mutex<File>,
    header: Option<Header>,
    bookmarks: Vec<Bookmark>,
    /// The games that verified.
    games: u64,
    /// Where those end.
    end: Option<Bookmark>,
    /// Their last bytes.
    ending: Option<Vec<u8>>,
    /// Whether the next game is at fault, and can be shown too.
    has_faulty_game: bool,
    /// What a page is told of the whole log. It never holds the seed.
    pub overview: Value,
}

impl LogIndex {
    /// Reads all of `file`. A log that is wrong, or is no log, gives an index that says so.
    pub fn build(name: &str, file: File) -> LogIndex {
        let (mut header, mut end) = (None, None);
        let (mut bookmarks, mut chart) = (Vec::new(), ScoreChart::default());
        let audited = audit_with_progress(BufReader::new(&file), &mut (), |so_far| {
            let (ledger, tally) = (so_far.ledger.clone(), so_far.tally.clone());
            let here = Bookmark { offset: so_far.length, ledger, tally };
            if so_far.tally.games().is_multiple_of(BOOKMARK_GAP) {
                bookmarks.push(here.clone());
            }
            chart.add(&so_far.tally);
            // These are kept, since a wrong log is still shown up to its first wrong game.
            header.get_or_insert_with(|| so_far.header.clone());
            end = Some(here);
        });
        let tally = end.as_ref().map(|end| &end.tally);
        let games = tally.map_or(0, Tally::games);
        let score = match &audited {
            Ok(audit) => Some(Summary { seed: None, ..audit.summary() }),
            Err(_) => tally.map(Tally::summary),
        };
        let setup = header.as_ref().map(|header| &header.setup);
        let overview = json!({
            "name": name,
            "verified": audited.is_ok(),
            "problem": audited.as_ref().err().map(ToString::to_string),
            "verdict": audited.as_ref().ok().map(Audit::verdict),
            "checked": audited.as_ref().ok().map(Audit::checked),
            "unchecked": audited.as_ref().ok().and_then(Audit::unchecked),
            "faulty": null,
            "log_info": header.as_ref().map(|header| header.settings.log_info),
            "digest": audited.as_ref().ok().and_then(Audit::closing_digest),
            "stop_cause": audited.as_ref().ok().and_then(|audit| audit.closing.as_ref()?.cause),
            "torn_line": audited.as_ref().ok().and_then(|audit| audit.torn),
            "title": setup.map(|setup| setup.rules.to_string()),
            "rules": setup.map(|setup| &setup.rules),
            "look": setup.and_then(|setup| GameInfo::of(&setup.rules)),
            "commitment": setup.map(|setup| setup.seed.commitment()),
            "score": score,
            "chart": chart,
        });
        let ending = end.as_ref().and_then(|end| bytes_before(&file, end.offset));
        let (file, has_faulty_game) = (Mutex::new(file), false);
        let mut index =
            LogIndex { file, header, bookmarks, games, end, ending, has_faulty_game, overview };
        if let Some((game, ply)) = audited.as_ref().err().and_then(LogError::place)
            && index.find_faulty().is_some()
        {
            index.has_faulty_game = true;
            index.overview["faulty"] = json!({ "game": game, "ply": ply });
        }
        index
    }

    /// The number of the last game that can be shown.
    pub fn last_game(&self) -> u64 {
        self.games + u64::from(self.has_faulty_game)
    }

    /// The log's commitment and digest. By these a page knows that another log has taken its name.
    pub fn identity(&self) -> [Value; 2] {
        ["commitment", "digest"].map(|name| self.overview[name].clone())
    }

    /// Whether the file at `path` has the last game that verified here, and in the same place.
    pub fn is_beginning_of(&self, path: &Path) -> bool {
        let now = File::open(path).ok().zip(self.end.as_ref());
        let now = now.and_then(|(file, end)| bytes_before(&file, end.offset));
        now.is_some() && now == self.ending
    }

    /// A frame for each ply of game `number` and one for its end, with the score before and
    /// after it. `None` if there is no such game, or the file has changed.
    ///
    /// If the log is not closed yet, `hides_info` is asked whether to leave each `info` out.
    pub fn game(&self, number: u64, hides_info: impl Fn() -> bool) -> Option<Value> {
        let is_faulty = self.has_faulty_game && number == self.last_game();
        let (played, links, mut tally) =
            if is_faulty { self.find_faulty() } else { self.find(number) }?;
        let frames = frames(played.turns.iter().chain([&played.finished]));
        let first_chance = played.record.start.as_ref().map_or(&[][..], |start| &start.chance);
        let rules = &played.finished.setup().rules;
        let words = Snapshot::of(&played.finished).words(rules, first_chance, &played.record.turns);
        let (mut turns, before) = (without_steps(played.record.turns.clone()), tally.summary());
        let [commitment, digest] = self.identity();
        let is_info_hidden = digest.is_null() && hides_info();
        if is_info_hidden {
            turns.iter_mut().for_each(|turn| turn.info = None);
        }
        if !is_faulty {
            tally.add(&played.record);
        }
        Some(json!({
            "frames": frames, "turns": turns, "words": words,
            "links": links.iter().map(with_words).collect::<Vec<_>>(),
            "before": before, "after": tally.summary(),
            "commitment": commitment, "digest": digest, "info_hidden": is_info_hidden,
        }))
    }

    /// Game `number`, if it verified.
    pub fn played(&self, number: u64) -> Option<PlayedGame> {
        self.find(number).map(|(played, ..)| played)
    }

    /// As [`Self::find`], for the game after those that verified. Its links may be the very fault,
    /// so they are left out.
    fn find_faulty(&self) -> Option<(PlayedGame, Vec<LinkChange>, Tally)> {
        let (header, Bookmark { offset, ledger, tally }) =
            self.header.clone().zip(self.end.clone())?;
        let mut file = lock(&self.file);
        file.seek(SeekFrom::Start(offset)).ok()?;
        let mut games = LoggedGames::from_middle(header, None, BufReader::new(&*file));
        let record = games.next_record().ok()?.filter(|record| record.game == self.games + 1)?;
        Some((PlayedGame::as_far_as_legal(&games.header.setup, ledger, record)?, Vec::new(), tally))
    }

    /// Game `number`, the changes of link in it, and the score before it.
    fn find(&self, number: u64) -> Option<(PlayedGame, Vec<LinkChange>, Tally)> {
        let header = self.header.as_ref().filter(|_| (1..=self.games).contains(&number))?;
        let bookmark = self.bookmarks.get(((number - 1) / BOOKMARK_GAP) as usize)?;
        let Bookmark { offset, ledger, mut tally } = bookmark.clone();
        let mut file = lock(&self.file);
        file.seek(SeekFrom::Start(offset)).ok()?;
        let mut games = LoggedGames::from_middle(header.clone(), ledger, BufReader::new(&*file));
        // It stops early at a game that is out of order, which shows that the file has changed.
        let played = games.find(|record| {
            let is_earlier = record.game < number && record.game == tally.games() + 1;
            if is_earlier {
                tally.add(record);
            }
            !is_earlier
        });
        let is_it = |played: &PlayedGame| [played.record.game, tally.games() + 1] == [number; 2];
        let played = played.ok()?.filter(is_it)?;
        Some((played, games.links().to_vec(), tally))
    }
}

/// The last bytes of `file` that come before `offset`.
fn bytes_before(mut file: &File, offset: u64) -> Option<Vec<u8>> {
    let length = offset.min(ENDING_BYTES);
    let mut bytes = vec![0; length as usize];
    file.seek(SeekFrom::Start(offset - length)).ok()?;
    file.read_exact(&mut bytes).ok()?;
    Some(bytes)
}

/// A change of link as the log has it, with `words` that follow a player's name and "'s".
fn with_words(change: &LinkChange) -> Value {
    let mut entry = json!(change);
    entry["words"] = change.action.to_string().into();
    entry
}
