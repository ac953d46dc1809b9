//! A ladder from its first day to its last: open until the deadline, then its final round robin.
//! It opens again if the deadline is moved, and it ends only at Ctrl-C.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use protocol::text::printable;

use super::conditions::Conditions;
use super::finals::{self, FinalRound, Finalists};
use super::folder::{FinalState, LadderFolder, Status};
use super::shard_locks::{Turn, has_shards};
use crate::bot::builder::Builder;
use crate::common::lock;
use crate::competition::formats::ladder::Ladder;
use crate::competition::progress::Progress;
use crate::competition::run::runner::{Observer, Runner};
use crate::competition::stats::results::Results;
use crate::competition::stats::standings::Standings;
use crate::competition::tournament::availability::Supervision;
use crate::competition::tournament::scheduler::Tournament;
use crate::net::IfTaken;
use crate::process::signals;
use crate::referee::control::Stop;

/// How often a ladder that is closed looks for a change, and how long it waits after a failure.
const POLL_INTERVAL: Duration = Duration::from_millis(200);
const RETRY_TIME: Duration = Duration::from_secs(15);

/// Writes the standings and the report of a final that is over, in its folder.
pub type Publish<'a> = &'a dyn Fn(&Path, &Standings, &Results) -> anyhow::Result<()>;

pub struct Course<'a> {
    pub folder: Arc<LadderFolder>,
    pub conditions: Conditions,
    pub builder: Arc<Builder>,
    pub final_round: FinalRound<'a>,
    pub progress: Arc<dyn Progress>,
    pub publish: Publish<'a>,
}

impl Course<'_> {
    /// Plays until Ctrl-C. After a failure, such as a full disk, it waits and tries again.
    pub async fn run(mut self) {
        let mut last_problem = None;
        while !signals::interrupted() {
            let Err(error) = self.play_to_the_end().await else { continue };
            let problem = printable(&format!("{error:#}"));
            lock(&self.folder.status).problem = Some(problem.clone());
            if last_problem.replace(problem.clone()).as_ref() != Some(&problem) {
                self.progress.note(format!("warning: the games are held up: {problem}"));
            }
            let _ = tokio::time::timeout(RETRY_TIME, self.changed_since(self.revision())).await;
        }
        // On a full disk this fails, and the log then keeps it all.
        let _ = self.folder.store.checkpoint();
    }

    /// Returns once something has changed that the final depends on.
    async fn play_to_the_end(&mut self) -> anyhow::Result<()> {
        if !self.folder.store.settings()?.is_closed() {
            self.reopen()?;
            self.conditions.bring_up_to_date(&self.folder.store, &*self.progress)?;
        }
        let (folder, builder) = (Arc::clone(&self.folder), Arc::clone(&self.builder));
        let ladder =
            Ladder::new(folder, self.conditions.clone(), builder, Arc::clone(&self.progress))?;
        Runner::new(ladder).run(&mut ()).await?;

        let revision = self.revision();
        if signals::interrupted() || !self.folder.store.settings()?.is_closed() {
            return Ok(());
        }
        let finalists = Finalists::collect(&self.folder)?;
        while !self.has_changed_since(revision) {
            if self.play_final(&finalists, revision).await? {
                self.set_state(FinalState::Over);
                self.changed_since(revision).await;
            }
        }
        Ok(())
    }

    fn reopen(&self) -> anyhow::Result<()> {
        self.set_state(FinalState::default());
        if let Some(place) = finals::retire(&self.folder)? {
            let place = place.display();
            self.progress
                .note(format!("the ladder is open again; its earlier final is in {place}"));
        }
        Ok(())
    }

    /// Plays the final until it is over, or must make way. Returns whether it is over.
    async fn play_final(&self, finalists: &Finalists, revision: u64) -> anyhow::Result<bool> {
        if finalists.is_empty() {
            self.progress.note("the ladder is closed, and nobody has a version that works".into());
            return Ok(true);
        }
        let Some(_turn) = Turn::for_ladder(&self.folder.path)? else {
            self.set_state(FinalState::InShards);
            tokio::time::sleep(POLL_INTERVAL).await;
            return Ok(false);
        };
        self.set_state(FinalState::Playing);
        self.progress.note("the ladder is closed, and the final round robin decides".into());
        let mut runner = open_final(&self.final_round, finalists, &self.progress)?;
        let handle = runner.handle();
        let make_way = async {
            while !self.has_changed_since(revision) && !has_shards(&self.folder.path) {
                tokio::time::sleep(POLL_INTERVAL).await;
            }
            handle.close(Stop::Asked("the final round robin has changed".into())).await;
            std::future::pending().await
        };
        let mut counter = Counter { folder: &self.folder, next: Instant::now() };
        tokio::select! {
            played = runner.run(&mut counter) => played?,
            () = make_way => {}
        }
        let Tournament { results, folder, .. } = &runner.format;
        if !results.is_complete() {
            let was_stopped = self.has_changed_since(revision) || has_shards(&self.folder.path);
            anyhow::ensure!(was_stopped, "some games of the final round robin could not be played");
            return Ok(false);
        }
        let standings = Standings::of(results);
        (self.publish)(&folder.path, &standings, results)?;
        self.folder.store.set_final_standings(&finalists.rows(&standings))?;
        Ok(true)
    }

    fn set_state(&self, final_state: FinalState) {
        *lock(&self.folder.status) = Status { final_state, ..Status::default() };
    }

    fn revision(&self) -> u64 {
        self.folder.store.revision()
    }

    fn has_changed_since(&self, revision: u64) -> bool {
        signals::interrupted() || self.revision() != revision
    }

    async fn changed_since(&self, revision: u64) {
        while !self.has_changed_since(revision) {
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    }
}

/// Plays one shard of the final of a ladder that is closed, and may be running.
pub async fn play_shard(
    round: &FinalRound<'_>,
    progress: &Arc<dyn Progress>,
) -> anyhow::Result<()> {
    let finalists = Finalists::of_closed(round.out)?;
    let _turn = Turn::for_shard(round.out)?;
    let mut runner = open_final(round, &finalists, progress)?;
    runner.stop_on_interrupt()?;
    runner.run(&mut ()).await
}

fn open_final(
    round: &FinalRound<'_>,
    finalists: &Finalists,
    progress: &Arc<dyn Progress>,
) -> anyhow::Result<Runner<Tournament>> {
    let (prepared, progress) = (round.prepare(finalists, &**progress)?, Arc::clone(progress));
    Ok(Runner::new(Tournament::new(prepared, Supervision::Unattended, IfTaken::Fail, progress)?))
}

/// Tells the pages how far the final has come, once a second.
struct Counter<'a> {
    folder: &'a LadderFolder,
    next: Instant,
}

impl Observer<Tournament> for Counter<'_> {
    fn update(&mut self, Runner { format, tables, .. }: &Runner<Tournament>) {
        if Instant::now() >= self.next {
            let played = format.results.totals().games;
            let games = (played, played + format.results.games_due());
            let mut status = lock(&self.folder.status);
            (status.playing, status.final_games) = (tables.len(), Some(games));
            self.next = Instant::now() + Duration::from_secs(1);
        }
    }
}
