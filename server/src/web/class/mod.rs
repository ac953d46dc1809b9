//! A class as browsers see it: a tournament or practice tables, with a page for the projector and
//! one for each student.
//!
//! One loop hosts a class, and only that loop can read its results. So a request for them waits at
//! a [`Publisher`], and the loop builds what is waited for each time that it comes round. What the
//! teacher asks for goes to the loop as an [`Action`].

mod boards;
mod desk;
mod forfeits;
mod opening;
mod practice;
mod routes;
mod student;
mod tournament;

use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::{Notify, mpsc, oneshot, watch};

use boards::Boards;
use forfeits::Archive;
pub use practice::{LivePractice, TableAudience};
use student::Student;
pub use tournament::LiveTournament;

use super::error::HttpError;
use super::live::{LiveMatch, Origin};
use super::publisher::{Publisher, Throttle};
use super::{Access, Matches};
use crate::common::{keys, lock};
use crate::competition::run::steering::{Action, Order};
use crate::net::{RemotePort, addresses};
use crate::referee::session::Session;

/// Messages are built on the loop that starts the games, so they get a twentieth of its time.
const THROTTLE: Throttle =
    Throttle { period: Duration::from_millis(150), per_viewer: Duration::ZERO, build_times: 20 };

/// A site's place for a class, of which it has one at a time.
#[derive(Clone)]
pub struct Classroom {
    access: Arc<Access>,
    pub matches: Matches,
    class: Arc<Mutex<Option<Arc<LiveClass>>>>,
    /// Held while a class is being opened, so that a second request finds it there.
    opening: Arc<tokio::sync::Mutex<()>>,
}

impl Classroom {
    pub fn new(access: &Arc<Access>) -> Classroom {
        let (matches, class, opening) = Default::default();
        Classroom { access: Arc::clone(access), matches, class, opening }
    }

    fn class(&self) -> Result<Arc<LiveClass>, HttpError> {
        lock(&self.class).clone().ok_or(HttpError::NoClass)
    }

    pub fn has_class(&self) -> bool {
        lock(&self.class).is_some()
    }

    /// Waits until the class, if there is one, has ended and has written its results.
    pub async fn close(&self) {
        if let Ok(class) = self.class() {
            // One that has already ended takes no orders.
            let _ = class.order(Action::Close).await;
            let _ = class.has_ended.subscribe().wait_for(|&has_ended| has_ended).await;
            lock(&self.class).take_if(|current| current.id == class.id);
        }
    }

    /// Puts a class here. Its players connect to `bind`, and `wake` brings its loop round.
    fn admit(
        &self,
        kind: ClassKind,
        bind: IpAddr,
        wake: Arc<Notify>,
    ) -> (Arc<LiveClass>, mpsc::Receiver<Order>) {
        let (orders, inbox) = mpsc::channel(1);
        let class = Arc::new(LiveClass {
            id: keys::new_key(),
            kind,
            host: addresses::for_players(bind)[0],
            access: Arc::clone(&self.access),
            matches: self.matches.clone(),
            students: Mutex::default(),
            state_publisher: Publisher::new(THROTTLE),
            games_publisher: Publisher::new(THROTTLE),
            boards: Boards::new(),
            archive: Archive::default(),
            orders,
            wake,
            has_ended: watch::Sender::new(false),
        });
        *lock(&self.class) = Some(Arc::clone(&class));
        (class, inbox)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum ClassKind {
    Tournament,
    Practice,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    Lobby,
    Playing,
    Over,
}

struct LiveClass {
    id: String,
    kind: ClassKind,
    /// The address to give out to players.
    host: IpAddr,
    access: Arc<Access>,
    matches: Matches,
    /// The remote players, in the roster's order.
    students: Mutex<Vec<Arc<Student>>>,
    state_publisher: Publisher,
    games_publisher: Publisher,
    boards: Boards,
    archive: Archive,
    orders: mpsc::Sender<Order>,
    /// Brings the loop round at once, so that a request need not wait for its next tick.
    wake: Arc<Notify>,
    has_ended: watch::Sender<bool>,
}

impl LiveClass {
    fn students(&self) -> Vec<Arc<Student>> {
        lock(&self.students).clone()
    }

    fn student(&self, name: &str) -> Result<Arc<Student>, HttpError> {
        let found = lock(&self.students).iter().find(|student| student.name == name).cloned();
        found.ok_or(HttpError::NoSuchStudent)
    }

    fn enrol(&self, name: &str, port: &RemotePort) -> Arc<Student> {
        let student = Arc::new(Student::new(name, port));
        lock(&self.students).push(Arc::clone(&student));
        student
    }

    /// Has the class's loop carry out `action`.
    async fn order(&self, action: Action) -> Result<(), HttpError> {
        let (answer, answered) = oneshot::channel();
        self.orders.send((action, answer)).await.or(Err(HttpError::ClassOver))?;
        answered.await.or(Err(HttpError::ClassOver))?.map_err(HttpError::CannotDo)
    }

    /// Puts a match that is about to be played on the class's pages.
    fn show(&self, session: &Session) -> Arc<LiveMatch> {
        let live = LiveMatch::new(session, &self.access, Origin::Class);
        self.matches.add(&live);
        self.boards.add(&live);
        let students = lock(&self.students);
        for (place, _, port) in session.seats() {
            if let Some(student) = students.iter().find(|one| one.address == port.address()) {
                student.sit_at(&live, place.seat);
            }
        }
        live
    }

    /// The fields that every page of the class is sent, and then `more`.
    fn message(&self, stage: Stage, more: Value) -> String {
        let has_keys = lock(&self.students).iter().any(|student| student.key.is_some());
        let mut all = json!({ "id": self.id, "kind": self.kind, "stage": stage });
        (all["host"], all["has_keys"]) = (json!(self.host), has_keys.into());
        if let (Value::Object(all), Value::Object(more)) = (&mut all, more) {
            all.extend(more);
        }
        all.to_string()
    }

    /// Gives every page its `last` message, or its student's.
    async fn end(&self, last: String, last_of: impl Fn(&Student) -> String) {
        let mut closing = tokio::task::JoinSet::new();
        for student in self.students() {
            let last = last_of(&student);
            closing.spawn(async move { student.publisher.close(last).await });
        }
        tokio::join!(self.state_publisher.close(last), self.boards.close(), closing.join_all());
    }
}
