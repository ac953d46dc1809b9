//! The few live games that a projector has room for.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::extract::WebSocketUpgrade;
use axum::response::Response;
use serde_json::json;

use crate::common::lock;
use crate::web::error::HttpError;
use crate::web::live::LiveMatch;
use crate::web::publisher::{Publisher, Throttle};

const MAX_SHOWN: usize = 4;

const THROTTLE: Throttle = Throttle {
    period: Duration::from_millis(100),
    per_viewer: Duration::from_millis(4),
    build_times: 20,
};

pub struct Boards {
    publisher: Publisher,
    matches: Mutex<Shown>,
}

#[derive(Default)]
struct Shown {
    /// A match keeps its place until it is over and another needs it, so the boards do not jump.
    places: Vec<Arc<LiveMatch>>,
    /// The running matches that have no place, the oldest first.
    others: Vec<Arc<LiveMatch>>,
}

impl Shown {
    fn fill_places(&mut self) {
        self.others.retain(|live| !live.is_over());
        // A table that waits for a silent caller has nothing to show.
        while let Some(next) = self.others.iter().position(|live| live.has_begun()) {
            match self.places.iter().position(|live| live.is_over()) {
                Some(at) => self.places[at] = self.others.remove(next),
                None if self.places.len() < MAX_SHOWN => self.places.push(self.others.remove(next)),
                None => return,
            }
        }
    }
}

impl Boards {
    pub fn new() -> Boards {
        Boards { publisher: Publisher::new(THROTTLE), matches: Mutex::default() }
    }

    pub fn add(&self, live: &Arc<LiveMatch>) {
        let shown = &mut *lock(&self.matches);
        shown.fill_places();
        shown.others.push(Arc::clone(live));
    }

    pub fn follow(&self, request: WebSocketUpgrade) -> Result<Response, HttpError> {
        self.publisher.follow(request)
    }

    /// Sends the boards to their viewers while `work` goes on.
    pub async fn publish_during<T>(&self, work: impl Future<Output = T>) -> T {
        tokio::select! {
            done = work => done,
            never = self.publisher.keep_offering(|| self.to_json()) => match never {},
        }
    }

    pub async fn close(&self) {
        self.publisher.close(self.to_json()).await;
    }

    fn to_json(&self) -> String {
        let shown = &mut *lock(&self.matches);
        shown.fill_places();
        let boards: Vec<_> = shown.places.iter().map(|live| live.preview()).collect();
        let more = shown.others.iter().filter(|live| live.has_begun()).count();
        json!({ "boards": boards, "more": more }).to_string()
    }
}
