//! Making a job of one batch, which may have been begun in an earlier run.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use games::Seat;

use crate::competition::plan::schedule::Schedule;
use crate::competition::progress::Progress;
use crate::competition::run::job::Job;
use crate::competition::stats::score::BatchScore;
use crate::competition::store::logs::{check_header, score_so_far};
use crate::record::event::{Event, View};
use crate::record::{LogWriter, has_begun};
use crate::referee::session::{Session, SessionOptions};
use crate::settings::Settings;

/// How long a remote player that was connected has to take its seat.
const SEATING_TIME: Duration = Duration::from_secs(5);

pub enum Opened {
    /// Its log has every game already.
    Finished(Box<BatchScore>),
    Ready(Box<Job>),
}

/// Opens batch `number`, whose log is at `log`.
pub fn open(
    schedule: &Schedule,
    number: u64,
    log: &Path,
    settings: Settings,
    mut options: SessionOptions,
    progress: Arc<dyn Progress>,
) -> anyhow::Result<Opened> {
    let empty_score = BatchScore::new(schedule, number);
    let mut logged = empty_score.clone();
    if has_begun(log) {
        let (writer, audit) = LogWriter::reopen(log, &mut logged)?;
        check_header(log, &audit.header, &schedule.plan, &logged.batch)?;
        let so_far = score_so_far(logged.clone(), &audit);
        if so_far.is_finished {
            return Ok(Opened::Finished(Box::new(so_far)));
        }
        options.resume = Some((writer, audit));
    }
    let names = logged.batch.players.iter().map(|&at| schedule.plan.players[at].name.clone());
    let mut job = Job::new(Session::open(settings, options)?, empty_score);
    job.views.push(Box::new(FaultReporter { progress, names: names.collect() }));
    job.seating_time = Some(SEATING_TIME);
    job.earlier_games = Some(logged);
    Ok(Opened::Ready(Box::new(job)))
}

/// Reports the players' faults as they happen.
struct FaultReporter {
    progress: Arc<dyn Progress>,
    /// The name in each seat.
    names: Vec<String>,
}

impl View for FaultReporter {
    fn event(&mut self, event: &Event<'_>) {
        let report =
            |seat: Seat, what: String| self.progress.player_fault(&self.names[seat.index()], &what);
        match *event {
            Event::Output { place, line } => report(place.seat, format!("prints: {line}")),
            Event::Trouble { place, what, output, .. } => {
                let lines: String = output.iter().map(|line| format!("\n  | {line}")).collect();
                report(place.seat, format!("{what}{lines}"));
            }
            _ => {}
        }
    }
}
