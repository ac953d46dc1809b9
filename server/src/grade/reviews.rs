//! `reviews/`: the review of each lost game, kept so that no game is searched twice.
//!
//! It is only a cache. A file that is missing or damaged is made again.

use std::fs;
use std::path::{Path, PathBuf};

use games::search::review::Review;
use serde_json::json;

use crate::common::output_files::REVIEWS;
use crate::competition::store::stored::{self, Readers};
use crate::record::played::{PlayedGame, QUICK_REVIEW};

pub struct Reviews {
    folder: PathBuf,
}

impl Reviews {
    pub fn in_folder(out: &Path) -> Reviews {
        Reviews { folder: out.join(REVIEWS) }
    }

    /// `None` for a game that has no search.
    pub fn of(&self, played: &PlayedGame) -> Option<Review> {
        let path = self.path_of(played);
        let fits = |review: &Review| review.mistakes.iter().all(|one| one.ply < played.turns.len());
        let kept = fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        kept.filter(fits).or_else(|| {
            let review = played.review(QUICK_REVIEW)?;
            // If it cannot be kept, the next run only takes longer.
            let _ = fs::create_dir_all(&self.folder);
            let _ = stored::replace(&path, &json!(review).to_string(), Readers::Anyone);
            Some(review)
        })
    }

    /// Students who lose alike share a review.
    fn path_of(&self, played: &PlayedGame) -> PathBuf {
        self.folder.join(format!("{}.json", played.fingerprint()))
    }
}
