//! What a teacher can tell a tournament that has pages, while it runs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use games::Seat;
use tokio::sync::{mpsc, oneshot};

use super::queue::Queue;
use super::runner::Runner;
use super::settings::RunSettings;
use crate::competition::plan::roster::Entrant;
use crate::competition::plan::schedule::Schedule;
use crate::competition::plan::shard::Shard;
use crate::competition::stats::results::Results;
use crate::competition::store::logs::read_batch;
use crate::net::IfTaken;
use crate::record::event::View;
use crate::referee::control::Stop;
use crate::referee::session::Session;
use crate::settings::BadSetting;

#[derive(Debug)]
pub enum Action {
    /// Starts the round.
    Start,
    /// Sets the wait after each move.
    Pace(Duration),
    /// Sends away whatever is connected as the player of this name. Its game is not scored.
    Free(String),
    Add(Entrant),
    Close,
}

/// An action, and where to say how it went.
pub type Order = (Action, oneshot::Sender<anyhow::Result<()>>);

/// Makes the view of a batch that is about to be played.
pub type NewView = Box<dyn Fn(&Session) -> Box<dyn View> + Send + Sync>;

pub(super) struct Steering {
    orders: mpsc::Receiver<Order>,
    pub view: NewView,
    stays: bool,
    is_in_lobby: bool,
    is_closed: bool,
}

pub(super) async fn next_order(steering: &mut Option<Steering>) -> Option<Order> {
    steering.as_mut()?.orders.recv().await
}

impl Runner {
    /// Takes `orders` from now on. If anyone is to join, the round waits for [`Action::Start`].
    /// A runner that `stays` waits for absent players and latecomers until it is closed.
    pub fn steer(&mut self, orders: mpsc::Receiver<Order>, view: NewView, stays: bool) {
        let is_in_lobby =
            self.lobby.each().next().is_some() && self.results.unfinished().next().is_some();
        self.steering = Some(Steering { orders, view, stays, is_in_lobby, is_closed: false });
    }

    /// Refuses every order from now on.
    pub fn stop_steering(&mut self) {
        if let Some(steering) = &mut self.steering {
            steering.orders.close();
            while steering.orders.try_recv().is_ok() {}
        }
    }

    pub fn is_in_lobby(&self) -> bool {
        self.steering.as_ref().is_some_and(|steering| steering.is_in_lobby)
    }

    pub fn stays(&self) -> bool {
        self.steering.as_ref().is_some_and(|steering| steering.stays)
    }

    pub(super) fn is_closed(&self) -> bool {
        self.steering.as_ref().is_some_and(|steering| steering.is_closed)
    }

    pub(super) async fn obey(&mut self, (action, answer): Order, queue: &mut Queue) {
        let Some(steering) = &mut self.steering else { return };
        let mut outcome = Ok(());
        match action {
            Action::Start => steering.is_in_lobby = false,
            Action::Close => steering.is_closed = true,
            Action::Pace(pause) => {
                self.run_settings.flags.pause = Some(pause);
                self.running.values().for_each(|batch| batch.control.set_pause(pause));
            }
            Action::Free(name) => self.free(&name),
            Action::Add(latecomer) => {
                outcome = self.add(latecomer).await;
                *queue = self.new_queue();
            }
        }
        let _ = answer.send(outcome);
    }

    fn free(&self, name: &str) {
        for (player, remote) in self.lobby.each().filter(|(_, remote)| remote.name == name) {
            remote.port.free();
            for (&number, batch) in &self.running {
                let mut seats =
                    Seat::all(Seat::MAX).zip(self.results.schedule.batch(number).players);
                if let Some((seat, _)) = seats.find(|&(_, seated)| seated == player) {
                    batch.control.stop(Stop::Freed(seat));
                }
            }
        }
    }

    /// Adds a remote player to the roster. No game that is being played is disturbed.
    async fn add(&mut self, latecomer: Entrant) -> anyhow::Result<()> {
        if self.results.shard != Shard::WHOLE {
            return Err(BadSetting::new("a shard takes no latecomer: add it to the roster").into());
        }
        let (before, name) = (Arc::clone(&self.results.schedule), latecomer.name.clone());
        let schedule = Arc::new(before.with_latecomer(latecomer)?);
        let (folder, flags) = (self.folder.path.clone(), self.run_settings.flags.clone());
        let run_settings =
            RunSettings::new(folder.clone(), flags, &schedule, self.run_settings.programs.clone())?;
        let renumber = |number| schedule.renumber(&before, number);
        let at_tables = self.running.keys().map(|&number| renumber(number)).collect();

        let opened = self.lobby.open_the_rest(
            &folder,
            &schedule.plan,
            &run_settings.flags,
            IfTaken::UseAnother,
        );
        let added = async {
            opened.and_then(|()| self.folder.add_latecomer(&schedule, &name))?;
            let schedule = Arc::clone(&schedule);
            let counting = tokio::task::spawn_blocking(move || count(&folder, schedule, at_tables));
            let results = counting.await??;
            anyhow::Ok((run_settings.tables(&results)?, results))
        };
        let added = added.await.inspect_err(|_| self.lobby.remotes.truncate(self.seated.len()));
        let (revision, departures) = (self.results.revision, self.results.departures.clone());
        (self.most_tables, self.results) = added?;

        self.results.revision += revision + 1;
        self.results.departures = departures;
        self.run_settings = run_settings;
        let running = std::mem::take(&mut self.running).into_iter();
        self.running =
            BTreeMap::from_iter(running.map(|(number, batch)| (renumber(number), batch)));
        self.running.values_mut().for_each(|batch| batch.is_renumbered = true);
        self.health.add_player();
        self.seated.push(0);
        if let Some(Some(remote)) = self.lobby.remotes.last_mut() {
            remote.expect();
            let line = remote.port.listening_line(self.seated.len());
            self.progress.say(format!("{line} ({name})"));
        }
        self.progress.advance(&self.results);
        Ok(())
    }
}

/// The results in `folder`. Batches that are `at_tables` are counted when they end.
fn count(
    folder: &Path,
    schedule: Arc<Schedule>,
    at_tables: BTreeSet<u64>,
) -> anyhow::Result<Results> {
    let mut results = Results::new(Arc::clone(&schedule), Shard::WHOLE);
    for number in (0..schedule.batches()).filter(|number| !at_tables.contains(number)) {
        if let Some(score) = read_batch(folder, &schedule, number)? {
            results.add(score);
        }
    }
    Ok(results)
}
