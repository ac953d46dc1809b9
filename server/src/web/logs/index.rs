//! A log that has been verified once, and whose games can then be read in any order.
//!
//! Only a bookmark for every few hundred games is kept. A game is found by playing on from the
//! bookmark before it, through the same rules that verified it.

use std::fs::File;
use std::io::{BufReader, Seek, SeekFrom};
use std::sync::Mutex;

use games::Ledger;
use protocol::Summary;
use serde_json::{Value, json};

use crate::common::lock;
use crate::record::link::LinkChange;
use crate::record::played::{LoggedGames, PlayedGame, USUAL_REVIEW};
use crate::record::tally::Tally;
use crate::record::{Audit, Header, audit_with_progress};
use crate::web::chart::ScoreChart;
use crate::web::frame::{GameInfo, Snapshot, frames, without_steps};
use crate::web::review::shown_review;

/// The games from one bookmark to the next.
const BOOKMARK_GAP: u64 = 256;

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
    /// The games that verified, which are all that can be shown.
    games: u64,
    /// What a page is told of the whole log. It never holds the seed.
    pub overview: Value,
}

impl LogIndex {
    /// Reads all of `file`. A log that is wrong, or is no log, gives an index that says so.
    pub fn build(name: &str, file: File) -> LogIndex {
        let (mut header, mut tally) = (None, None);
        let (mut bookmarks, mut chart) = (Vec::new(), ScoreChart::default());
        let audited = audit_with_progress(BufReader::new(&file), &mut (), |so_far| {
            if so_far.tally.games().is_multiple_of(BOOKMARK_GAP) {
                let (ledger, tally) = (so_far.ledger.clone(), so_far.tally.clone());
                bookmarks.push(Bookmark { offset: so_far.length, ledger, tally });
            }
            chart.add(&so_far.tally);
            // These are kept, since a wrong log is still shown up to its first wrong game.
            header.get_or_insert_with(|| so_far.header.clone());
            tally = Some(so_far.tally.clone());
        });
        let games = tally.as_ref().map_or(0, Tally::games);
        let score = match &audited {
            Ok(audit) => Some(Summary { seed: None, ..audit.summary() }),
            Err(_) => tally.as_ref().map(Tally::summary),
        };
        let setup = header.as_ref().map(|header| &header.setup);
        let overview = json!({
            "name": name,
            "verified": audited.is_ok(),
            "problem": audited.as_ref().err().map(ToString::to_string),
            "digest": audited.as_ref().ok().and_then(Audit::closing_digest),
            "stop_cause": audited.as_ref().ok().and_then(|audit| audit.closing.as_ref()?.cause),
            "torn_line": audited.ok().and_then(|audit| audit.torn),
            "title": setup.map(|setup| setup.rules.to_string()),
            "rules": setup.map(|setup| &setup.rules),
            "look": setup.and_then(|setup| GameInfo::of(&setup.rules)),
            "commitment": setup.map(|setup| setup.seed.commitment()),
            "score": score,
            "chart": chart,
        });
        LogIndex { file: Mutex::new(file), header, bookmarks, games, overview }
    }

    pub fn games(&self) -> u64 {
        self.games
    }

    /// A frame for each ply of game `number` and one for its end, with the score before and
    /// after it. `None` if there is no such game, or the file has changed.
    ///
    /// If the log is not closed yet, `hides_info` is asked whether to leave each `info` out.
    pub fn game(&self, number: u64, hides_info: impl Fn() -> bool) -> Option<Value> {
        let (played, links, mut tally) = self.find(number)?;
        let frames = frames(played.turns.iter().chain([&played.finished]));
        let first_chance = played.record.start.as_ref().map_or(&[][..], |start| &start.chance);
        let words = Snapshot::of(&played.finished).words(first_chance, &played.record.turns);
        let (mut turns, before) = (without_steps(played.record.turns.clone()), tally.summary());
        if self.overview["digest"].is_null() && hides_info() {
            turns.iter_mut().for_each(|turn| turn.info = None);
        }
        tally.add(&played.record);
        Some(json!({
            "frames": frames, "turns": turns, "words": words,
            "links": links.iter().map(with_words).collect::<Vec<_>>(),
            "before": before, "after": tally.summary(),
            // By these a page knows that another log has taken this one's name.
            "commitment": self.overview["commitment"], "digest": self.overview["digest"],
        }))
    }

    /// The review of game `number`. It takes a search of every position.
    ///
    /// A game that has no search has a review of null.
    pub fn review(&self, number: u64) -> Option<Value> {
        let (played, ..) = self.find(number)?;
        Some(json!(played.review(USUAL_REVIEW).map(|review| shown_review(&played, &review))))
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

/// A change of link as the log has it, with `words` that follow a player's name and "'s".
fn with_words(change: &LinkChange) -> Value {
    let mut entry = json!(change);
    entry["words"] = change.action.to_string().into();
    entry
}
