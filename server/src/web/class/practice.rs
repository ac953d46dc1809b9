//! Hosting practice tables: what their pages are sent, and what the teacher can tell them.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::json;
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::desk::{Desk, ScoreKeeper};
use super::student::Student;
use super::{ClassKind, Classroom, LiveClass, Stage};
use crate::common::lock;
use crate::common::words::count;
use crate::competition::plan::roster::Entrant;
use crate::competition::run::steering::{Action, Order};
use crate::record::event::View;
use crate::referee::control::Stop;
use crate::referee::practice::PracticeTable;
use crate::referee::session::{Report, Session};
use crate::settings::BadSetting;
use crate::web::frame::Look;

/// How often the pages are offered a new state.
const TICK: Duration = Duration::from_millis(200);

/// Whoever follows practice tables beside the pages.
pub trait TableAudience: Send + Sync {
    /// A table has been opened.
    fn opened(&self, _table: &PracticeTable) {}

    /// The views of a match that is about to be played.
    fn views(&self, _table: &PracticeTable) -> Vec<Box<dyn View>> {
        Vec::new()
    }

    fn ended(&self, _table: &PracticeTable, _ended: anyhow::Result<Report>) {}
}

impl TableAudience for () {}

/// Practice tables that have pages.
pub struct LivePractice {
    class: Arc<LiveClass>,
    orders: mpsc::Receiver<Order>,
    audience: Arc<dyn TableAudience>,
    desks: Vec<Arc<Desk>>,
    playing: JoinSet<()>,
    closing: CancellationToken,
}

impl LivePractice {
    /// Starts playing at `tables`, of which there is at least one, until `closing` is cancelled.
    pub fn new(
        classroom: &Classroom,
        tables: Vec<PracticeTable>,
        audience: Arc<dyn TableAudience>,
        closing: CancellationToken,
    ) -> LivePractice {
        let bind = tables[0].settings.bind;
        let (class, orders) = classroom.admit(ClassKind::Practice, bind, Arc::default());
        let (desks, playing) = Default::default();
        let mut live = LivePractice { class, orders, audience, desks, playing, closing };
        tables.into_iter().for_each(|table| live.add(table));
        live
    }

    /// Keeps the pages up to date until the tables are closed.
    pub async fn play(mut self) {
        let class = Arc::clone(&self.class);
        class.boards.publish_during(self.take_orders()).await;
        drop(std::mem::replace(&mut self.orders, mpsc::channel(1).1));
        std::mem::take(&mut self.playing).join_all().await;
        let last_of = |student: &Student| {
            let desk = self.desks.iter().find(|desk| desk.student.name == student.name);
            desk.map(|desk| self.state_of(desk, Stage::Over)).unwrap_or_default()
        };
        class.end(self.state(Stage::Over), last_of).await;
        // The ports must be free by the time that another class can be opened.
        drop(self);
        tokio::task::yield_now().await;
        class.has_ended.send_replace(true);
    }

    async fn take_orders(&mut self) {
        while !self.closing.is_cancelled() {
            self.class.state_publisher.offer(|| self.state(Stage::Playing));
            for desk in &self.desks {
                desk.student.publisher.offer(|| self.state_of(desk, Stage::Playing));
            }
            tokio::select! {
                Some((action, answer)) = self.orders.recv() => {
                    let _ = answer.send(self.obey(action));
                }
                () = self.closing.cancelled() => {}
                () = self.class.wake.notified() => {}
                () = tokio::time::sleep(TICK) => {}
            }
        }
    }

    fn obey(&mut self, action: Action) -> anyhow::Result<()> {
        match action {
            Action::Close => self.closing.cancel(),
            Action::Free(name) => {
                for desk in self.desks.iter().filter(|desk| desk.student.name == name) {
                    desk.table.port.free();
                    if let Some(live) = desk.student.latest_match() {
                        live.ask_to_stop(Stop::Freed(desk.table.seat));
                    }
                }
            }
            Action::Add(latecomer) => self.add_latecomer(latecomer)?,
            Action::Start | Action::Pace(_) => {
                return Err(BadSetting::new("that is for a tournament, not for practice").into());
            }
        }
        Ok(())
    }

    fn add_latecomer(&mut self, latecomer: Entrant) -> anyhow::Result<()> {
        if self.desks.iter().any(|desk| latecomer.is_named(&desk.student.name)) {
            let problem = format!("{} has a table already; use another name", latecomer.name);
            return Err(BadSetting(problem).into());
        }
        let mut table = self.desks[self.desks.len() - 1].table.open_next()?;
        table.name_player(Some(latecomer.name));
        self.audience.opened(&table);
        self.add(table);
        Ok(())
    }

    fn add(&mut self, table: PracticeTable) {
        let named = table.player_name().filter(|name| self.class.student(name).is_err());
        let name = named.map_or_else(|| format!("Table {}", table.number), String::from);
        let student = self.class.enrol(&name, &table.port);
        let desk = Arc::new(Desk { table, student, score: Mutex::default() });
        self.desks.push(Arc::clone(&desk));
        let (class, audience) = (Arc::clone(&self.class), Arc::clone(&self.audience));
        let closing = self.closing.clone();
        self.playing.spawn(async move {
            let views = |session: &Session| {
                let mut views = audience.views(&desk.table);
                views.push(Box::new(ScoreKeeper::new(&class, &desk, session)));
                views.push(class.show(session).view());
                views
            };
            desk.table.stay_open(&closing, views, |ended| audience.ended(&desk.table, ended)).await;
        });
    }

    fn title(&self) -> String {
        let setup = &self.desks[0].table.settings.setup;
        format!("Practice, {} a match: {}", count(setup.games, "game"), setup.rules)
    }

    fn state(&self, stage: Stage) -> String {
        let tile = |desk: &Arc<Desk>| {
            let mut tile = json!(desk.student.entry(&desk.table.port, false));
            tile["results"] = json!(*lock(&desk.score));
            tile
        };
        let rules = &self.desks[0].table.settings.setup.rules;
        let more = json!({
            "title": self.title(),
            "rules": rules,
            "look": Look::of(rules),
            "lobby": self.desks.iter().map(tile).collect::<Vec<_>>(),
        });
        self.class.message(stage, more)
    }

    fn state_of(&self, desk: &Desk, stage: Stage) -> String {
        let entry = desk.student.entry(&desk.table.port, false);
        let more =
            json!({ "title": self.title(), "student": entry, "results": *lock(&desk.score) });
        self.class.message(stage, more)
    }
}
