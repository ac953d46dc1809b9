//! The jobs that are being played.

use tokio::task::{self, JoinSet};

use super::job::{Job, LiveScore, Played};
use crate::competition::plan::schedule::{Batch, close_gap};
use crate::referee::control::Control;

/// A job that is being played.
pub struct Table {
    pub batch: Batch,
    pub control: Control,
    pub score: LiveScore,
    /// See [`Played::has_lost_a_place`].
    has_lost_a_place: bool,
    core: Option<usize>,
    task: task::Id,
}

/// Only the runner starts a job and collects it. A format can look at them, and stop them.
#[derive(Default)]
pub struct Tables {
    running: Vec<Table>,
    tasks: JoinSet<Played>,
}

impl Tables {
    pub fn iter(&self) -> impl Iterator<Item = &Table> {
        self.running.iter()
    }

    pub fn len(&self) -> usize {
        self.running.len()
    }

    pub fn is_empty(&self) -> bool {
        self.running.is_empty()
    }

    /// The first of so many `cores` that no table is using.
    pub fn free_core(&self, cores: usize) -> Option<usize> {
        (0..cores).find(|&core| self.iter().all(|table| table.core != Some(core)))
    }

    /// Notes that the player at `place`, who is at no table, has left the roster.
    pub fn close_gap(&mut self, place: usize) {
        for table in &mut self.running {
            close_gap(&mut table.batch.players, place);
            table.has_lost_a_place = true;
        }
    }

    pub(super) fn start(&mut self, job: Job) {
        let (batch, control, core) = (job.batch().clone(), job.session.control(), job.core);
        let (score, playing) = job.play();
        let task = self.tasks.spawn(playing).id();
        self.running.push(Table { batch, control, score, has_lost_a_place: false, core, task });
    }

    /// Waits for a job to end. `None` if there is none, and an error if its task has panicked.
    pub(super) async fn next_to_end(&mut self) -> Option<anyhow::Result<Played>> {
        let ended = self.tasks.join_next_with_id().await?;
        let task = ended.as_ref().map_or_else(task::JoinError::id, |(task, _)| *task);
        let table = self.running.extract_if(.., |table| table.task == task).next()?;
        let mut played = match ended {
            Ok((_, played)) => played,
            Err(panic) => return Some(Err(panic.into())),
        };
        played.new_games.batch.players = table.batch.players;
        played.has_lost_a_place = table.has_lost_a_place;
        Some(Ok(played))
    }
}
