//! The reviews that the site has searched, shared among all who read them.
//!
//! A review is kept under its game's [fingerprint](crate::record::played::PlayedGame::fingerprint),
//! and not under a file's name. So it stays right whatever happens to the log.

use std::collections::VecDeque;
use std::sync::Arc;

use games::search::review::Review;
use tokio::sync::{Semaphore, watch};
use tokio::task::{JoinError, spawn_blocking};

/// The most reviews that are kept. One takes a few kilobytes.
const MAX_KEPT: usize = 256;

/// `None` for a game that has no search.
type Answer = Option<Arc<Review>>;

/// Each game's fingerprint and its answer, the newest first.
type Kept = VecDeque<(String, Answer)>;

pub struct SharedReviews {
    kept: watch::Sender<Kept>,
    /// One game is searched at a time, so that a class of readers takes no more than one core.
    searching: Arc<Semaphore>,
}

impl SharedReviews {
    pub fn new() -> SharedReviews {
        SharedReviews { kept: watch::Sender::default(), searching: Arc::new(Semaphore::new(1)) }
    }

    /// The review of the game with this `fingerprint`. Only its first reader's `search` is run.
    pub async fn get(
        &self,
        fingerprint: String,
        search: impl FnOnce() -> Option<Review> + Send + 'static,
    ) -> Result<Answer, JoinError> {
        let permit = tokio::select! {
            answer = self.wait_for(&fingerprint) => return Ok(answer),
            permit = Arc::clone(&self.searching).acquire_owned() => permit,
        };
        // The search that has just given up its permit may have been of this game.
        if let Some(answer) = find(&self.kept.borrow(), &fingerprint) {
            return Ok(answer);
        }
        // The thread holds the permit and keeps the answer, since this reader may leave meanwhile.
        let kept = self.kept.clone();
        let search_and_keep = move || {
            let _permit = permit;
            let answer = search().map(Arc::new);
            kept.send_modify(|kept| {
                kept.push_front((fingerprint, answer.clone()));
                kept.truncate(MAX_KEPT);
            });
            answer
        };
        spawn_blocking(search_and_keep).await
    }

    /// Ends as soon as the answer is there, even if other games are waiting to be searched.
    async fn wait_for(&self, fingerprint: &str) -> Answer {
        let mut changes = self.kept.subscribe();
        loop {
            if let Some(answer) = find(&changes.borrow_and_update(), fingerprint) {
                return answer;
            }
            changes.changed().await.expect("`self` holds the sender");
        }
    }
}

fn find(kept: &Kept, fingerprint: &str) -> Option<Answer> {
    kept.iter().find(|(known, _)| known == fingerprint).map(|(_, answer)| answer.clone())
}

#[cfg(test)]
mod tests {
    use std::pin::Pin;
    use std::sync::mpsc;
    use std::task::{Context, Waker};

    use super::*;

    /// A review that can be told from others by its `lost_by`.
    fn review(number: usize) -> Option<Review> {
        Some(Review { mistakes: Vec::new(), lost_by: Some(number), ahead: Vec::new() })
    }

    fn number_of(answer: Result<Answer, JoinError>) -> usize {
        answer.unwrap().unwrap().lost_by.unwrap()
    }

    /// A search that lasts until the sender is dropped.
    fn held_search(number: usize) -> (mpsc::Sender<()>, impl FnOnce() -> Option<Review>) {
        let (hold, released) = mpsc::channel();
        let search = move || {
            let _ = released.recv();
            review(number)
        };
        (hold, search)
    }

    /// Takes `reader` as far as it can go without an answer.
    fn waiting<F: Future>(reader: F) -> Pin<Box<F>> {
        let mut reader = Box::pin(reader);
        assert!(reader.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
        reader
    }

    #[tokio::test]
    async fn one_search_serves_every_reader_even_if_the_first_leaves() {
        let reviews = SharedReviews::new();
        let (hold, search) = held_search(1);
        let first = waiting(reviews.get("a".into(), search));
        let second = waiting(reviews.get("a".into(), || review(2)));
        drop(first);
        let third = waiting(reviews.get("a".into(), || review(3)));
        drop(hold);
        let later = reviews.get("a".into(), || review(4));
        assert_eq!([second.await, third.await, later.await].map(number_of), [1, 1, 1]);
    }

    #[tokio::test]
    async fn a_reader_does_not_wait_for_the_search_of_another_game() {
        let reviews = SharedReviews::new();
        let ((hold_a, search_a), (hold_b, search_b)) = (held_search(1), held_search(2));
        let first = waiting(reviews.get("a".into(), search_a));
        let other = waiting(reviews.get("b".into(), search_b));
        let second = waiting(reviews.get("a".into(), || review(3)));
        drop(hold_a);
        assert_eq!(number_of(first.await), 1);
        let other = waiting(other);
        assert_eq!(number_of(second.await), 1);
        drop(hold_b);
        assert_eq!(number_of(other.await), 2);
    }

    #[tokio::test]
    async fn a_search_that_panics_is_tried_again_by_the_next_reader() {
        let reviews = SharedReviews::new();
        assert!(reviews.get("a".into(), || panic!("on purpose")).await.is_err());
        assert_eq!(number_of(reviews.get("a".into(), || review(1)).await), 1);
    }

    #[tokio::test]
    async fn only_the_newest_are_kept() {
        let reviews = SharedReviews::new();
        for game in 0..=MAX_KEPT {
            reviews.get(game.to_string(), || review(1)).await.unwrap();
        }
        assert_eq!(number_of(reviews.get("1".into(), || review(2)).await), 1);
        assert_eq!(number_of(reviews.get("0".into(), || review(2)).await), 2);
    }
}
