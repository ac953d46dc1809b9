//! Playing one batch: an ordinary [`Session`], begun or carried on.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use games::Seat;
use player_agent::Kind;
use tokio::time::Instant;

use super::progress::Progress;
use crate::common::lock;
use crate::competition::plan::schedule::Schedule;
use crate::competition::stats::score::BatchScore;
use crate::competition::store::logs::{check_header, score_so_far};
use crate::record::event::{Event, View};
use crate::record::{LogWriter, has_begun};
use crate::referee::control::Stop;
use crate::referee::failure::{FailedSeat, RefereeFailure};
use crate::referee::session::{Session, SessionOptions};
use crate::settings::Settings;

/// How long a remote player that seemed to be there has to take its seat.
const HELLO_TIME: Duration = Duration::from_secs(5);

/// What came of giving a batch a table.
pub struct Played {
    /// Of its whole log. `None` if the match never began, so that the log is as it was.
    pub score: Option<BatchScore>,
    /// Of the games that were played just now.
    pub new_games: BatchScore,
    /// What went wrong that is no player's fault, such as a full disk.
    pub failure: Option<RefereeFailure>,
    /// The remote players that never took their seats.
    pub no_shows: Vec<usize>,
    /// The launched players that the table gave up on after the join time, and why.
    pub never_came: Vec<(usize, FailedSeat)>,
    /// For each seat that failed and had printed anything.
    pub last_words: BTreeMap<Seat, LastWords>,
}

/// A player's latest failure, and the lines that it printed before.
#[derive(Clone)]
pub struct LastWords {
    pub what: String,
    pub printed: Vec<String>,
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
    seen: Arc<Mutex<Seen>>,
    progress: Arc<dyn Progress>,
    /// The name in each seat.
    names: Vec<String>,
}

#[derive(Clone)]
struct Seen {
    /// See [`Played`].
    score: BatchScore,
    new_games: BatchScore,
    /// Whether each seat has ever been taken.
    taken: Vec<bool>,
    last_words: BTreeMap<Seat, LastWords>,
}

impl View for BatchView {
    fn event(&mut self, event: &Event<'_>) {
        let Seen { score, new_games, taken, last_words } = &mut *lock(&self.seen);
        score.event(event);
        new_games.event(event);
        let complain =
            |seat: Seat, text: String| self.progress.complain(&self.names[seat.index()], &text);
        match *event {
            Event::Seat { place, name: Some(_) } => taken[place.seat.index()] = true,
            Event::Output { place, line } => complain(place.seat, format!("prints: {line}")),
            Event::Trouble { place, what, output } => {
                let lines: String = output.iter().map(|line| format!("\n  | {line}")).collect();
                complain(place.seat, format!("{what}{lines}"));
                if !output.is_empty() {
                    let what = format!("{} {what}", self.names[place.seat.index()]);
                    last_words.insert(place.seat, LastWords { what, printed: output.to_vec() });
                }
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
    let new_games = score.clone();
    if has_begun(log) {
        let (writer, audit) = LogWriter::reopen(log, &mut score)?;
        check_header(log, &audit.header, &schedule.plan, &score.batch)?;
        let so_far = score_so_far(score.clone(), &audit);
        if so_far.is_finished {
            return Ok(Opened::Finished(Box::new(so_far)));
        }
        options.resume = Some((writer, audit));
    }
    let taken = vec![false; settings.players.len()];
    let names = score.batch.players.iter().map(|&at| schedule.plan.players[at].name.clone());
    let names = names.collect();
    let seen = Arc::new(Mutex::new(Seen { score, new_games, taken, last_words: BTreeMap::new() }));
    let (session, view) = (Session::open(settings, options)?, BatchView { seen, progress, names });
    Ok(Opened::Ready(Box::new(OpenBatch { session, view })))
}

impl OpenBatch {
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Plays it, also in front of `page` if there is one.
    pub async fn play(self, page: Option<Box<dyn View>>) -> Played {
        let OpenBatch { session, view } = self;
        let (control, settings, began) =
            (session.control(), session.settings().clone(), Instant::now());
        let no_shows = || {
            let Seen { score, taken, .. } = &*lock(&view.seen);
            let is_away = |&at: &usize| settings.players[at].kind == Kind::Remote && !taken[at];
            (0..taken.len()).filter(is_away).map(|at| score.batch.players[at]).collect::<Vec<_>>()
        };
        let views = [Box::new(view.clone()) as Box<dyn View>].into_iter().chain(page);
        let mut playing = std::pin::pin!(session.play(views.collect()));
        let report = match tokio::time::timeout(HELLO_TIME, &mut playing).await {
            Ok(report) => report,
            Err(_) => {
                if !no_shows().is_empty() {
                    control.stop(Stop::Asked("a remote player did not take its seat".into()));
                }
                playing.await
            }
        };
        let Seen { score, new_games, taken, last_words } = lock(&view.seen).clone();
        let is_over = matches!(report.stop, None | Some(Stop::Broke(_)));
        let failure = match report.stop {
            Some(Stop::RefereeFailed(failure)) => Some(failure),
            Some(Stop::SeatFailed { failed, .. }) if taken[failed.seat.index()] => {
                let what = format!("{failed}; the rest of its games wait for it");
                view.progress.complain(&view.names[failed.seat.index()], &what);
                None
            }
            _ => None,
        };
        let waited_out = settings.patience(false).is_some_and(|limit| began.elapsed() >= limit);
        let never_came = (report.given_up.into_iter())
            .filter(|failed| waited_out && !taken[failed.seat.index()])
            .map(|failed| (score.batch.players[failed.seat.index()], failed))
            .collect();
        let mut score = report.began.then(|| score.close(is_over, &report.failed));
        if let Some(digest) = &report.digest {
            score = score.map(|score| score.of_log(digest, true));
        }
        Played { score, new_games, failure, no_shows: no_shows(), never_came, last_words }
    }
}
