//! One match as browsers see it.
//!
//! The table's thread only overwrites a small [`MatchState`]. A task here copies it several times a
//! second and serialises it once, so the cost to a match does not depend on who is watching.

mod countdown;
mod relay;
mod seat;
mod state;
pub mod wire;

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use axum::extract::WebSocketUpgrade;
use axum::response::Response;
use games::Seat;
use protocol::Summary;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::runtime::Handle;
use tokio::sync::{oneshot, watch};
use tokio::task::JoinSet;

pub use relay::{SeatRequest, Sitting, TurnAnswer};
use seat::SeatInfo;
use state::{MatchState, MatchStatus};
use wire::{Onlooker, WireHistory};

use super::access::Access;
use super::error::HttpError;
use super::publisher::{Publisher, Throttle};
use crate::common::{keys, lock};
use crate::competition::match_keeper::MatchKeeper;
use crate::record::event::{Event, Place, View};
use crate::referee::control::{Control, Stop};
use crate::referee::session::{Report, Session};
use crate::settings;

/// Thirty states a second look like smooth play.
const STATE_THROTTLE: Throttle = Throttle {
    period: Duration::from_millis(33),
    per_viewer: Duration::from_millis(1),
    build_times: 0,
};

/// The wire is sent a quarter as often: nobody reads faster.
const WIRE_THROTTLE: Throttle = Throttle {
    period: Duration::from_millis(132),
    per_viewer: Duration::from_millis(4),
    build_times: 0,
};

/// How long a finished game stays on the board when a person is playing.
const RESULT_TIME: Duration = Duration::from_secs(2);

/// What a browser can tell a running match.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum ControlRequest {
    Pause,
    Play,
    Step,
    Speed { pause: f64 },
    Stop,
}

/// Whose match it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// Everybody's: pages that name no match turn to it.
    Featured,
    /// One page's own.
    Private,
    /// A tournament's batch, or a match at a practice table.
    Class,
}

/// A match that is being played, or was.
pub struct LiveMatch {
    pub id: String,
    /// The id that it had before it was ever resumed.
    pub first_id: String,
    pub origin: Origin,
    keeper: Option<MatchKeeper>,
    control: Control,
    state: Mutex<MatchState>,
    wire: Mutex<WireHistory>,
    state_publisher: Publisher,
    wire_publishers: Vec<(Onlooker, Publisher)>,
    is_over: watch::Sender<bool>,
    /// For starting a timer from the table's thread.
    runtime: Handle,
}

impl LiveMatch {
    pub fn new(session: &Session, access: &Access, origin: Origin) -> Arc<LiveMatch> {
        LiveMatch::with_keeper(session, access, origin, None)
    }

    /// A match that can be resumed as it was, if it has a `keeper`.
    pub fn with_keeper(
        session: &Session,
        access: &Access,
        origin: Origin,
        keeper: Option<MatchKeeper>,
    ) -> Arc<LiveMatch> {
        let first_id = keeper.as_ref().map_or_else(keys::new_key, |keeper| keeper.id.clone());
        let is_resumed = keeper.as_ref().is_some_and(|keeper| keeper.is_resumed);
        let id = if is_resumed { keys::new_key() } else { first_id.clone() };
        let players = Seat::all(session.settings().setup.rules.seats).map(Onlooker::Player);
        let onlookers = [Onlooker::Anyone, Onlooker::Owner].into_iter().chain(players);
        Arc::new(LiveMatch {
            state: Mutex::new(MatchState::new(&id, &first_id, session, access, origin)),
            id,
            first_id,
            origin,
            keeper,
            control: session.control(),
            wire: Mutex::new(WireHistory::new(session)),
            state_publisher: Publisher::new(STATE_THROTTLE),
            wire_publishers: onlookers.map(|one| (one, Publisher::new(WIRE_THROTTLE))).collect(),
            is_over: watch::Sender::new(false),
            runtime: Handle::current(),
        })
    }

    /// Plays the match in front of its viewers and `views`, and gives them its last state.
    pub async fn play(self: &Arc<Self>, session: Session, mut views: Vec<Box<dyn View>>) -> Report {
        views.push(Box::new(BrowserView { live: Arc::clone(self), on_end: None }));
        let report = self.publish_during(session.play(views)).await;
        self.finish(&report.summary).await;
        report
    }

    /// The view of a match that something else plays, and which must not wait for its viewers.
    pub fn view(self: &Arc<Self>) -> Box<dyn View> {
        let ((on_end, ended), live) = (oneshot::channel(), Arc::clone(self));
        tokio::spawn(async move {
            if let Ok(summary) = live.publish_during(ended).await {
                live.finish(&summary).await;
            }
        });
        Box::new(BrowserView { live: Arc::clone(self), on_end: Some(on_end) })
    }

    async fn publish_during<T>(self: &Arc<Self>, work: impl Future<Output = T>) -> T {
        // Dropping this set ends its tasks.
        let mut wire_offers = JoinSet::new();
        for index in 0..self.wire_publishers.len() {
            let live = Arc::clone(self);
            wire_offers.spawn(async move {
                let (onlooker, publisher) = &live.wire_publishers[index];
                publisher.keep_offering(|| live.wire_json(*onlooker)).await
            });
        }
        tokio::select! {
            done = work => done,
            never = self.state_publisher.keep_offering(|| to_json(&self.state)) => match never {},
        }
    }

    fn wire_json(&self, onlooker: Onlooker) -> String {
        let wire = self.wire().clone();
        let onlooker = if self.is_over() { Onlooker::Owner } else { onlooker };
        serde_json::to_string(&wire.seen_by(onlooker)).expect("it has only string keys")
    }

    async fn finish(&self, summary: &Summary) {
        self.state().finish(summary);
        self.is_over.send_replace(true);
        let wire = self.wire_json(Onlooker::Owner);
        let mut closing = vec![self.state_publisher.close(to_json(&self.state))];
        closing.extend(self.wire_publishers.iter().map(|(_, one)| one.close(wire.clone())));
        for closed in closing {
            closed.await;
        }
    }

    /// Copies first, so that the table never waits for the picture.
    pub fn preview(&self) -> Value {
        let copy = self.state().clone();
        copy.preview()
    }

    /// Whether `seat` has a player now.
    pub fn is_taken(&self, seat: Seat) -> bool {
        self.state().seats[seat.index()].taken
    }

    /// The names in the other seats.
    pub fn opponents_of(&self, seat: Seat) -> Vec<String> {
        let mut names: Vec<_> = self.state().seats.iter().map(|info| info.name.clone()).collect();
        names.remove(seat.index());
        names
    }

    pub fn has_begun(&self) -> bool {
        self.state().status != MatchStatus::Waiting
    }

    /// The match as it stands.
    pub fn state_json(&self) -> String {
        to_json(&self.state)
    }

    /// Adds a viewer, who starts from the match as it stands.
    pub fn follow_state(&self, request: WebSocketUpgrade) -> Result<Response, HttpError> {
        self.state_publisher.publish(to_json(&self.state));
        self.state_publisher.follow(request)
    }

    /// Adds a viewer of the wire, who starts from its latest lines.
    pub fn follow_wire(
        &self,
        request: WebSocketUpgrade,
        onlooker: Onlooker,
    ) -> Result<Response, HttpError> {
        let found = self.wire_publishers.iter().find(|(whose, _)| *whose == onlooker);
        let (_, publisher) = found.expect("every onlooker has a publisher");
        publisher.publish(self.wire_json(onlooker));
        publisher.follow(request)
    }

    /// The seat whose key is `given`, if there is one.
    pub fn seat_with_key(&self, given: &str) -> Option<Seat> {
        let state = self.state();
        state.seats.iter().find(|info| keys::matches(&info.key, given)).map(|info| info.seat)
    }

    /// The match's line in the list of matches.
    pub fn listing(&self) -> Value {
        let state = self.state();
        let players: Vec<_> = state.seats.iter().map(|info| &info.name).collect();
        json!({
            "id": self.id,
            "first_id": self.first_id,
            "title": state.title,
            "status": state.status,
            "featured": self.origin == Origin::Featured,
            "of_class": self.origin == Origin::Class,
            "players": players,
            "viewers": self.state_publisher.viewers(),
        })
    }

    pub fn is_over(&self) -> bool {
        *self.is_over.borrow()
    }

    /// Whether it is one page's own match, waiting for a person, and no page has it open.
    pub fn is_abandoned(&self) -> bool {
        let state = self.state();
        let is_waiting = state.seats.iter().any(|info| info.asked.is_some());
        self.origin == Origin::Private && is_waiting && self.state_publisher.viewers() == 0
    }

    /// Carries out a request. After `Stop`, the match's ports are free when this returns.
    pub async fn control(&self, request: ControlRequest) -> Result<(), HttpError> {
        match request {
            ControlRequest::Pause => self.hold(true),
            ControlRequest::Play => self.hold(false),
            ControlRequest::Step => {
                self.state().hold(true);
                self.control.step();
            }
            ControlRequest::Speed { pause } => {
                self.control.set_pause(settings::seconds(&pause.to_string())?);
                self.state().pause = pause;
                if let Some(keeper) = self.keeper.clone() {
                    let control = self.control.clone();
                    // Requests may overtake each other here, so each keeps the latest pace.
                    let keep = move || keeper.keep_pace_of(&control);
                    let _ = tokio::task::spawn_blocking(keep).await;
                }
            }
            ControlRequest::Stop => self.stop(Stop::Asked("asked from the browser".into())).await,
        }
        Ok(())
    }

    /// Adds a note about `seat` to those that the pages show.
    pub fn note(&self, seat: Seat, what: &str) {
        self.state().apply(&Event::Trouble {
            place: Place { table: 0, seat },
            player: None,
            what,
            output: &[],
        });
    }

    pub fn hold(&self, held: bool) {
        self.state().hold(held);
        self.control.hold(held);
    }

    /// Stops the match, and waits until it has stopped.
    pub async fn stop(&self, why: Stop) {
        self.control.stop(why);
        let _ = self.is_over.subscribe().wait_for(|&is_over| is_over).await;
    }

    /// Pauses play for a moment, or a person would never see the move that ended a game.
    fn hold_on_result(self: &Arc<Self>) {
        self.control.hold(true);
        let live = Arc::clone(self);
        self.runtime.spawn(async move {
            tokio::time::sleep(RESULT_TIME).await;
            let held = live.state().held;
            live.control.hold(held);
        });
    }

    /// What has crossed the first table's connections.
    pub(super) fn wire(&self) -> MutexGuard<'_, WireHistory> {
        lock(&self.wire)
    }

    fn state(&self) -> MutexGuard<'_, MatchState> {
        lock(&self.state)
    }
}

/// Copies first, so that the table never waits for the serialising.
fn to_json(shared: &Mutex<impl Serialize + Clone>) -> String {
    let copy = lock(shared).clone();
    serde_json::to_string(&copy).expect("a state has only string keys")
}

/// Passes a match's events to its [`LiveMatch`], on the table's thread.
struct BrowserView {
    live: Arc<LiveMatch>,
    /// Takes the summary, if [`LiveMatch::play`] is not there to.
    on_end: Option<oneshot::Sender<Summary>>,
}

impl View for BrowserView {
    fn event(&mut self, event: &Event<'_>) {
        self.live.wire().apply(event);
        if let Event::MatchOver(summary) = *event
            && let Some(on_end) = self.on_end.take()
        {
            let _ = on_end.send(summary.clone());
        }
        let mut state = self.live.state();
        state.apply(event);
        if let Event::GameOver { record, .. } = event
            && record.game < state.games
            && state.seats.iter().any(SeatInfo::is_in_browser)
        {
            self.live.hold_on_result();
        }
    }

    fn wants_turns(&self) -> bool {
        true
    }

    fn wants_wire(&self) -> bool {
        true
    }
}
