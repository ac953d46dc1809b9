//! Playing one batch: an ordinary [`Session`], begun or carried on.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use games::Seat;
use player_agent::Kind;
use tokio::time::Instant;

use super::progress::Progress;
use crate::common::lock;
use crate::record::LogWriter;
use crate::record::event::{Event, View};
use crate::referee::control::{Control, Stop};
use crate::referee::failure::FailedSeat;
use crate::referee::session::{Session, SessionOptions};
use crate::settings::Settings;
use crate::tournament::plan::schedule::Schedule;
use crate::tournament::stats::score::BatchScore;
use crate::tournament::store::folder::{check_header, final_score, has_begun};

/// How long a remote player that seemed to be there has to take its seat.
const HELLO_TIME: Duration = Duration::from_secs(5);

/// What came of giving a batch a table.
pub struct Played {
    /// `None` if it is not finished.
    pub score: Option<BatchScore>,
    /// The remote players that never took their seats.
    pub no_shows: Vec<usize>,
    /// The launched players that the table gave up on after the join time, and why.
    pub never_came: Vec<(usize, FailedSeat)>,
}

/// A batch whose log and ports are open.
pub struct OpenBatch {
    session: Session,
    view: BatchView,
}

/// The state of a batch's log.
pub enum Opened {
    Finished(Box<BatchScore>),
    Ready(Box<OpenBatch>),
}

/// The view of a batch.
#[derive(Clone)]
struct BatchView {
    /// The score, and whether each seat has ever been taken.
    seen: Arc<Mutex<(BatchScore, Vec<bool>)>>,
    progress: Arc<dyn Progress>,
}

impl View for BatchView {
    fn event(&mut self, event: &Event<'_>) {
        let (score, taken) = &mut *lock(&self.seen);
        score.event(event);
        let complain = |seat: Seat, text: String| {
            self.progress.complain(score.batch.players[seat.index()], &text)
        };
        match *event {
            Event::Seat { place, name: Some(_) } => taken[place.seat.index()] = true,
            Event::Output { place, line } => complain(place.seat, format!("prints: {line}")),
            Event::Trouble { place, what, output } => {
                let lines: String = output.iter().map(|line| format!("\n  | {line}")).collect();
                complain(place.seat, format!("{what}{lines}"));
            }
            _ => {}
        }
    }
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
    let mut score = BatchScore::new(schedule, number);
    if has_begun(log) {
        let (writer, audit) = LogWriter::reopen(log, &mut score)?;
        check_header(log, &audit.header, &schedule.plan, &score.batch)?;
        if let Some(score) = final_score(score.clone(), &audit) {
            return Ok(Opened::Finished(Box::new(score)));
        }
        options.resume = Some((writer, audit));
    }
    let seen = Arc::new(Mutex::new((score, vec![false; settings.players.len()])));
    let (session, view) = (Session::open(settings, options)?, BatchView { seen, progress });
    Ok(Opened::Ready(Box::new(OpenBatch { session, view })))
}

impl OpenBatch {
    pub fn control(&self) -> Control {
        self.session.control()
    }

    /// Plays it. An error is the referee's own, such as a full disk, and never a player's.
    pub async fn play(self) -> anyhow::Result<Played> {
        let OpenBatch { session, view } = self;
        let (control, settings, began) =
            (session.control(), session.settings().clone(), Instant::now());
        let no_shows = || {
            let (score, taken) = &*lock(&view.seen);
            let is_away = |&at: &usize| settings.players[at].kind == Kind::Remote && !taken[at];
            (0..taken.len()).filter(is_away).map(|at| score.batch.players[at]).collect::<Vec<_>>()
        };
        let mut playing = std::pin::pin!(session.play(vec![Box::new(view.clone())]));
        let report = match tokio::time::timeout(HELLO_TIME, &mut playing).await {
            Ok(report) => report,
            Err(_) => {
                if !no_shows().is_empty() {
                    control.stop(Stop::Asked("a remote player did not take its seat".into()));
                }
                playing.await
            }
        };
        let is_over = match &report.stop {
            Some(Stop::RefereeFailed(failure)) => return Err(failure.clone().into()),
            stop => report.began && matches!(stop, None | Some(Stop::Broke(_))),
        };
        let (score, taken) = lock(&view.seen).clone();
        let waited_out = settings.patience(false).is_some_and(|limit| began.elapsed() >= limit);
        let never_came = (report.given_up.into_iter())
            .filter(|failed| waited_out && !taken[failed.seat.index()])
            .map(|failed| (score.batch.players[failed.seat.index()], failed))
            .collect();
        let score = score.close(is_over, &report.failed).filter(|_| report.began);
        Ok(Played { score, no_shows: no_shows(), never_came })
    }
}
