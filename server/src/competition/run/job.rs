//! One match that a format wants played, and its result.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use games::Seat;
use player_agent::Kind;
use tokio::time::Instant;

use crate::common::lock;
use crate::competition::plan::schedule::Batch;
use crate::competition::stats::account::Account;
use crate::competition::stats::score::BatchScore;
use crate::record::event::{Event, View};
use crate::referee::control::Stop;
use crate::referee::failure::FailedSeat;
use crate::referee::session::{Report, Session};

/// A match whose ports and log are open.
pub struct Job {
    pub session: Session,
    pub views: Vec<Box<dyn View>>,
    /// The core that it occupies, if its format shares out the cores.
    pub core: Option<usize>,
    /// The match is stopped if a remote player has not taken its seat within this time.
    pub seating_time: Option<Duration>,
    /// The score of the games that are in its log already, if the match is resumed.
    pub earlier_games: Option<BatchScore>,
    empty_score: BatchScore,
}

/// The result of a [`Job`].
pub struct Played {
    pub report: Report,
    /// The score of the whole match. `None` if it never began, so that its log is unchanged.
    pub score: Option<BatchScore>,
    /// The score of only the games that this job played.
    pub new_games: BatchScore,
    /// The remote seats that nobody took.
    pub no_shows: Vec<Seat>,
    /// The launched players that did not connect within the join time.
    pub never_joined: Vec<FailedSeat>,
    /// For each seat whose program failed after printing anything.
    pub failure_output: BTreeMap<Seat, FailureOutput>,
    /// Whether a player has left the roster since the job began. Only `new_games.batch` has the
    /// others' new places.
    pub has_lost_a_place: bool,
}

/// A program's latest failure, and the lines that it printed before that.
#[derive(Clone)]
pub struct FailureOutput {
    pub failure: String,
    pub printed: Vec<String>,
}

/// The score of a job while it is being played. The table's thread writes it, as a view.
#[derive(Clone)]
pub struct LiveScore(Arc<Mutex<Observed>>);

/// The parts of [`Played`] that come from the match's events.
#[derive(Clone)]
struct Observed {
    score: BatchScore,
    new_games: BatchScore,
    /// Whether each seat has ever been taken.
    was_taken: Vec<bool>,
    failure_output: BTreeMap<Seat, FailureOutput>,
}

impl LiveScore {
    /// How many games the job has played so far, and what `seat` has scored in them.
    pub fn of_seat(&self, seat: Seat) -> (u64, Account) {
        let new_games = &lock(&self.0).new_games;
        (new_games.games, new_games.accounts[seat.index()].clone())
    }

    /// How many games the job has played so far.
    pub fn games(&self) -> u64 {
        lock(&self.0).new_games.games
    }

    fn was_taken(&self, seat: Seat) -> bool {
        lock(&self.0).was_taken[seat.index()]
    }
}

impl View for LiveScore {
    fn event(&mut self, event: &Event<'_>) {
        let observed = &mut *lock(&self.0);
        observed.score.event(event);
        observed.new_games.event(event);
        match *event {
            Event::Seat { place, name: Some(_) } => observed.was_taken[place.seat.index()] = true,
            Event::Trouble { place, what, output, .. } if !output.is_empty() => {
                let output = FailureOutput { failure: what.into(), printed: output.to_vec() };
                observed.failure_output.insert(place.seat, output);
            }
            _ => {}
        }
    }
}

impl Job {
    /// The games of `session` are counted in `empty_score`, which says which batch they are.
    pub fn new(session: Session, empty_score: BatchScore) -> Job {
        let (views, core, seating_time, earlier_games) = Default::default();
        Job { session, views, core, seating_time, earlier_games, empty_score }
    }

    /// A match that is in no schedule. Its format knows it by `number`, and its players by seat.
    pub fn unscheduled(session: Session, number: u64) -> Job {
        let settings = session.settings();
        let players = (0..settings.players.len()).collect();
        let batch = Batch { number, offset: 0, players, setup: settings.setup.clone() };
        let empty_score = BatchScore::empty(batch, settings.has(&Kind::Remote));
        Job::new(session, empty_score)
    }

    pub fn batch(&self) -> &Batch {
        &self.empty_score.batch
    }

    /// Returns the future that plays the match, and the score that grows meanwhile.
    pub(super) fn play(self) -> (LiveScore, impl Future<Output = Played>) {
        let Job { session, mut views, seating_time, earlier_games, empty_score, .. } = self;
        let live = LiveScore(Arc::new(Mutex::new(Observed {
            was_taken: vec![false; empty_score.accounts.len()],
            score: earlier_games.unwrap_or_else(|| empty_score.clone()),
            new_games: empty_score,
            failure_output: BTreeMap::new(),
        })));
        views.insert(0, Box::new(live.clone()));
        (live.clone(), play(session, views, live, seating_time))
    }
}

async fn play(
    session: Session,
    views: Vec<Box<dyn View>>,
    live: LiveScore,
    seating_time: Option<Duration>,
) -> Played {
    let (control, settings, began) =
        (session.control(), session.settings().clone(), Instant::now());
    let no_shows = || -> Vec<Seat> {
        let is_remote = |seat: Seat| settings.players[seat.index()].kind == Kind::Remote;
        let seats = Seat::all(settings.setup.rules.seats);
        seats.filter(|&seat| is_remote(seat) && !live.was_taken(seat)).collect()
    };
    let mut playing = std::pin::pin!(session.play(views));
    let report = tokio::select! {
        report = &mut playing => report,
        () = tokio::time::sleep(seating_time.unwrap_or_default()), if seating_time.is_some() => {
            if !no_shows().is_empty() {
                control.stop(Stop::Asked("a remote player did not take its seat".into()));
            }
            playing.await
        }
    };
    let has_timed_out = settings.join_timeout(false).is_some_and(|limit| began.elapsed() >= limit);
    let mut never_joined = report.given_up.clone();
    never_joined.retain(|failed| has_timed_out && !live.was_taken(failed.seat));

    let Observed { score, new_games, failure_output, .. } = lock(&live.0).clone();
    let is_over = matches!(report.stop, None | Some(Stop::Broke(_)));
    let mut score = report.began.then(|| score.close(is_over, &report.failed));
    if let Some(digest) = &report.digest {
        score = score.map(|score| score.of_log(digest, true));
    }
    Played {
        report,
        score,
        new_games,
        no_shows: no_shows(),
        never_joined,
        failure_output,
        has_lost_a_place: false,
    }
}
