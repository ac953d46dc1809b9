//! What the pages of every kind of class share: its students, its boards and its runner.

use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::watch;

use super::boards::Boards;
use super::forfeits::Archive;
use super::student::{Student, THROTTLE};
use crate::common::{keys, lock};
use crate::competition::run::job::Job;
use crate::competition::run::order::Order;
use crate::competition::run::runner::Handle;
use crate::net::{RemotePort, addresses};
use crate::referee::control::Stop;
use crate::web::access::Access;
use crate::web::error::HttpError;
use crate::web::live::{LiveMatch, Origin};
use crate::web::matches::Matches;
use crate::web::publisher::Publisher;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClassKind {
    Tournament,
    Practice,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Lobby,
    Playing,
    Over,
}

pub struct LiveClass {
    pub id: String,
    pub kind: ClassKind,
    /// Where its results are kept, if they are.
    pub folder: Option<PathBuf>,
    /// The address to give out to players.
    host: IpAddr,
    access: Arc<Access>,
    matches: Matches,
    /// The remote players, in the roster's order.
    students: Mutex<Vec<Arc<Student>>>,
    pub state_publisher: Publisher,
    pub games_publisher: Publisher,
    pub boards: Boards,
    pub archive: Archive,
    pub runner: Handle<Order>,
    has_ended: watch::Sender<bool>,
}

impl LiveClass {
    /// The class that `runner` plays. Its players connect to `bind`.
    pub(super) fn new(
        access: Arc<Access>,
        matches: Matches,
        kind: ClassKind,
        folder: Option<PathBuf>,
        bind: IpAddr,
        runner: Handle<Order>,
    ) -> Self {
        LiveClass {
            id: keys::new_key(),
            kind,
            folder,
            host: addresses::for_players(bind)[0],
            access,
            matches,
            students: Mutex::default(),
            state_publisher: Publisher::new(THROTTLE),
            games_publisher: Publisher::new(THROTTLE),
            boards: Boards::new(),
            archive: Archive::default(),
            runner,
            has_ended: watch::Sender::new(false),
        }
    }

    pub fn students(&self) -> Vec<Arc<Student>> {
        lock(&self.students).clone()
    }

    pub fn student(&self, name: &str) -> Result<Arc<Student>, HttpError> {
        let found = lock(&self.students).iter().find(|student| student.name == name).cloned();
        found.ok_or(HttpError::NoSuchStudent)
    }

    /// Brings the students up to date with the runner's, each of whom has a name and a port.
    pub fn enrol<'a>(&self, present: impl Iterator<Item = (&'a str, &'a RemotePort)>) {
        let students = &mut *lock(&self.students);
        // A student is added at the end, and removing one keeps the others in order.
        let mut known = std::mem::take(students).into_iter();
        students.extend(present.map(|(name, port)| {
            let student = known.find(|student| student.name == name);
            student.unwrap_or_else(|| Arc::new(Student::new(name, port)))
        }));
    }

    /// Gives the runner an order, and waits for the outcome.
    pub async fn order(&self, order: Order) -> Result<(), HttpError> {
        self.runner.order(order).await.ok_or(HttpError::ClassOver)?.map_err(HttpError::CannotDo)
    }

    /// Stops the runner, and waits for [`LiveClass::mark_ended`].
    pub async fn close(&self) {
        let reason = match self.kind {
            ClassKind::Tournament => Stop::Asked("the tournament was closed from its page".into()),
            ClassKind::Practice => Stop::Interrupted,
        };
        self.runner.close(reason).await;
        let _ = self.has_ended.subscribe().wait_for(|&has_ended| has_ended).await;
    }

    pub fn has_ended(&self) -> bool {
        *self.has_ended.borrow()
    }

    /// Notes that its results are written, and its pages have their last state.
    pub fn mark_ended(&self) {
        self.has_ended.send_replace(true);
    }

    /// Puts a match that is about to be played on the class's pages.
    pub fn show(&self, job: &mut Job) {
        let live = LiveMatch::new(&job.session, &self.access, Origin::Class);
        self.matches.add(&live);
        self.boards.add(&live);
        let students = lock(&self.students);
        for (place, _, port) in job.session.seats() {
            if let Some(student) = students.iter().find(|one| one.address == port.address()) {
                job.views.push(Box::new(student.sit_at(&live, place.seat)));
            }
        }
        job.views.push(live.view());
    }

    /// The fields that every page of the class is sent, and then `more`.
    pub fn message(&self, stage: Stage, more: Value) -> String {
        let has_keys = lock(&self.students).iter().any(|student| student.key.is_some());
        let mut all = json!({ "id": self.id, "kind": self.kind, "stage": stage });
        (all["host"], all["has_keys"]) = (json!(self.host), has_keys.into());
        if let (Value::Object(all), Value::Object(more)) = (&mut all, more) {
            all.extend(more);
        }
        all.to_string()
    }

    /// Sends the projector its `last` message, and each student's page its own.
    pub async fn send_last(&self, last: String, last_of: impl Fn(&Student) -> String) {
        let mut closing = tokio::task::JoinSet::new();
        for student in self.students() {
            let last = last_of(&student);
            closing.spawn(async move { student.publisher.close(last).await });
        }
        tokio::join!(self.state_publisher.close(last), self.boards.close(), closing.join_all());
    }
}
