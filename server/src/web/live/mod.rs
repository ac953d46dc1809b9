//! One match as browsers see it.
//!
//! The table's thread only overwrites a small [`Stage`]. A task here copies it some times a
//! second and serialises it once, so what a match pays does not depend on who is watching.

mod seat;
mod stage;
mod wire;

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use axum::extract::WebSocketUpgrade;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::runtime::Handle;
use tokio::sync::watch;

pub use seat::{Answer, Claim};
use stage::Stage;
use wire::Wire;

use super::{Broadcast, Gate};
use crate::common::keys;
use crate::common::lock;
use crate::record::event::{Event, View};
use crate::referee::control::{Control, Stop};
use crate::referee::session::{Report, Session};

/// The least time between two states, and what each viewer adds to it, so that a crowd costs
/// little more than a few.
const TICK: Duration = Duration::from_millis(33);
const TICK_FOR_EACH_VIEWER: Duration = Duration::from_millis(1);

/// The wire is sent at every fourth tick: nobody reads faster.
const WIRE_TICKS: u64 = 4;

/// How long a finished game stays on the board when a person is playing.
const INTERMISSION: Duration = Duration::from_secs(2);

/// What a browser can tell a running match.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Steer {
    Pause,
    Play,
    Step,
    Speed { pause: f64 },
    Stop,
}

/// One of a match's two streams.
#[derive(Debug, Clone, Copy)]
pub enum Stream {
    State,
    Wire,
}

/// A match that is being played, or was.
pub struct Live {
    pub id: String,
    control: Control,
    stage: Mutex<Stage>,
    wire: Mutex<Wire>,
    states: Broadcast,
    lines: Broadcast,
    is_over: watch::Sender<bool>,
    runtime: Handle,
}

impl Live {
    /// `featured` is whether pages that name no match should turn to this one.
    pub fn new(session: &Session, gate: &Gate, featured: bool) -> Arc<Live> {
        let id = keys::new_key();
        Arc::new(Live {
            stage: Mutex::new(Stage::new(&id, session, gate, featured)),
            id,
            control: session.control(),
            wire: Mutex::default(),
            states: Broadcast::default(),
            lines: Broadcast::default(),
            is_over: watch::Sender::new(false),
            runtime: Handle::current(),
        })
    }

    /// Plays the match in front of its viewers and `views`, and gives them its last state.
    pub async fn play(self: &Arc<Self>, session: Session, mut views: Vec<Box<dyn View>>) -> Report {
        views.push(Box::new(Camera(Arc::clone(self))));
        let report = tokio::select! {
            report = session.play(views) => report,
            never = self.keep_publishing() => match never {},
        };
        self.stage().close(&report);
        self.publish(Stream::State);
        self.publish(Stream::Wire);
        self.is_over.send_replace(true);
        tokio::join!(self.states.close(), self.lines.close());
        report
    }

    async fn keep_publishing(&self) -> std::convert::Infallible {
        let mut tick = 0_u64;
        loop {
            let viewers = self.states.viewers() + self.lines.viewers();
            tokio::time::sleep(TICK + TICK_FOR_EACH_VIEWER * viewers as u32).await;
            tick += 1;
            if self.states.viewers() > 0 {
                self.publish(Stream::State);
            }
            if self.lines.viewers() > 0 && tick.is_multiple_of(WIRE_TICKS) {
                self.publish(Stream::Wire);
            }
        }
    }

    fn publish(&self, stream: Stream) -> &Broadcast {
        let (broadcast, text) = match stream {
            Stream::State => (&self.states, self.state()),
            Stream::Wire => (&self.lines, to_json(&self.wire)),
        };
        broadcast.publish(text);
        broadcast
    }

    /// The match as it stands, as JSON.
    pub fn state(&self) -> String {
        to_json(&self.stage)
    }

    /// Adds a viewer, who starts from the match as it stands.
    pub fn attach(&self, stream: Stream, request: WebSocketUpgrade) -> Response {
        self.publish(stream).attach(request)
    }

    /// The match's line in the list of matches.
    pub fn outline(&self) -> Value {
        let stage = self.stage();
        let players: Vec<_> = stage.seats.iter().map(|chair| &chair.name).collect();
        json!({
            "id": self.id,
            "title": stage.title,
            "status": stage.status,
            "featured": stage.featured,
            "players": players,
            "viewers": self.states.viewers(),
        })
    }

    pub fn is_over(&self) -> bool {
        *self.is_over.borrow()
    }

    /// Whether it is one page's own match, waiting for a person, and no page has it open.
    pub fn is_abandoned(&self) -> bool {
        let stage = self.stage();
        let is_waiting = stage.seats.iter().any(|chair| chair.asked.is_some());
        !stage.featured && is_waiting && self.states.viewers() == 0
    }

    /// Carries out an order. After `Stop`, the match's ports are free when this returns.
    pub async fn steer(&self, order: Steer) -> Result<(), String> {
        match order {
            Steer::Pause => self.hold(true),
            Steer::Play => self.hold(false),
            Steer::Step => {
                self.stage().held = true;
                self.control.step();
            }
            Steer::Speed { pause } => {
                self.control.set_pause(crate::settings::seconds(&pause.to_string())?);
                self.stage().pause = pause;
            }
            Steer::Stop => self.stop(Stop::Asked("asked from the browser".into())).await,
        }
        Ok(())
    }

    pub fn hold(&self, held: bool) {
        self.stage().held = held;
        self.control.hold(held);
    }

    /// Stops the match, and waits until it has stopped.
    pub async fn stop(&self, why: Stop) {
        self.control.stop(why);
        let _ = self.is_over.subscribe().wait_for(|&is_over| is_over).await;
    }

    /// Holds play for a moment, or a person would never see the move that ended a game.
    fn linger(self: &Arc<Self>) {
        self.control.hold(true);
        let live = Arc::clone(self);
        self.runtime.spawn(async move {
            tokio::time::sleep(INTERMISSION).await;
            let held = live.stage().held;
            live.control.hold(held);
        });
    }

    fn stage(&self) -> MutexGuard<'_, Stage> {
        lock(&self.stage)
    }
}

/// Copies first, so that the table never waits for the serialising.
fn to_json(shared: &Mutex<impl Serialize + Clone>) -> String {
    let copy = lock(shared).clone();
    serde_json::to_string(&copy).expect("a state has only string keys")
}

/// The match's side of a [`Live`].
struct Camera(Arc<Live>);

impl View for Camera {
    fn event(&mut self, event: &Event<'_>) {
        if let Event::Wire { place, to_player, line, bytes } = *event {
            if place.table == 0 {
                lock(&self.0.wire).add(place.seat, to_player, line, bytes);
            }
            return;
        }
        let mut stage = self.0.stage();
        stage.take(event);
        if let Event::GameOver { record, .. } = event
            && record.game < stage.games
            && stage.seats.iter().any(seat::Chair::is_in_browser)
        {
            self.0.linger();
        }
    }

    fn wants_turns(&self) -> bool {
        true
    }

    fn wants_wire(&self) -> bool {
        true
    }
}
