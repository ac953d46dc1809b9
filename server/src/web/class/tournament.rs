//! What the pages of a tournament are sent, as `docs/reference/http.md` describes it.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use protocol::text::printable;
use serde_json::{Value, json};

use super::classroom::Classroom;
use super::live_class::{ClassKind, LiveClass, Stage};
use super::recorder::Recorder;
use super::stored::ClassSettings;
use super::student::Student;
use crate::common::lock;
use crate::common::output_files::REPORT;
use crate::competition::run::job::Job;
use crate::competition::run::runner::{Observer, Runner};
use crate::competition::stats::results::Results;
use crate::competition::stats::standings::Standings;
use crate::competition::stats::unplayed::Round;
use crate::competition::tournament::scheduler::Tournament;
use crate::web::frame::GameInfo;
use crate::web::reports::LatestReport;
use crate::web::tournament::Report;
use crate::web::tournament::samples::sample_games;

/// With no table playing for this long, the players are not just between two batches.
const IDLE_TIME: Duration = Duration::from_secs(1);

/// The pages of a tournament.
pub struct LiveTournament {
    class: Arc<LiveClass>,
    recorder: Option<Recorder>,
    /// Ratings are slow to compute, and most states differ only in the lobby.
    standings: Standings,
    /// What `standings` are of: a revision of the results, and whether more may come.
    standings_of: (u64, Round),
    round: Round,
    /// The revision of the results in the folder's files.
    published: Option<u64>,
    /// Where the site keeps the report that it serves.
    latest_report: LatestReport,
    last_played: Instant,
    /// What has gone wrong that is no player's fault.
    problem: Option<String>,
}

impl LiveTournament {
    /// With the settings that a page has `opened_with`, it reopens from there just as it is.
    pub fn new(
        classroom: &Classroom,
        runner: &Runner<Tournament>,
        opened_with: Option<ClassSettings>,
    ) -> LiveTournament {
        let Tournament { results, settings, folder, .. } = &runner.format;
        let bind = settings.flags.bind.unwrap_or(Ipv4Addr::LOCALHOST.into());
        let class =
            classroom.open(ClassKind::Tournament, Some(folder.path.clone()), bind, runner.handle());
        let title = results.schedule.plan.setup.rules.to_string();
        let mut live = LiveTournament {
            recorder: opened_with.and_then(|settings| Recorder::new(&class, title, settings)),
            class,
            standings: Standings::in_round(results, Round::Open),
            standings_of: (results.revision, Round::Open),
            round: Round::Open,
            published: None,
            latest_report: Arc::clone(&classroom.latest_report),
            last_played: Instant::now(),
            problem: None,
        };
        live.update_students(&runner.format);
        live
    }

    /// Plays the tournament, and sends the pages their last state.
    pub async fn play(mut self, runner: &mut Runner<Tournament>) -> anyhow::Result<()> {
        let class = Arc::clone(&self.class);
        let played = class.boards.publish_during(runner.run(&mut self)).await;
        let tournament = &runner.format;
        self.round = Round::Ended;
        self.update_standings(&tournament.results);
        if tournament.stays_open() {
            self.write_files(tournament);
        }
        if let Err(error) = &played {
            self.problem = Some(format!("{error:#}; nobody is scored for this"));
        }
        let games = json!(sample_games(&tournament.results).unwrap_or_default());
        let last = self.state(runner, Stage::Over, &games);
        tokio::join!(
            class.send_last(last, |student| self.state_of(student, tournament, Stage::Over)),
            class.games_publisher.close(games.to_string()),
        );
        class.mark_ended();
        played
    }

    fn is_idle(&self, stage: Stage) -> bool {
        stage == Stage::Playing && self.last_played.elapsed() >= IDLE_TIME
    }

    fn update_students(&mut self, tournament: &Tournament) {
        let remotes = tournament.players.lobby.each();
        self.class.enrol(remotes.map(|(_, remote)| (&*remote.name, &remote.port)));
        if let Some(recorder) = &mut self.recorder {
            let pause = tournament.settings.flags.pause.map(|pause| pause.as_secs_f64());
            recorder.class.settings.insert("pause".into(), pause.into());
            recorder.class.has_started = !tournament.is_in_lobby;
            recorder.save(&self.class);
        }
        self.class.archive.read_from(&tournament.folder.path, &tournament.results.schedule);
    }

    fn update_standings(&mut self, results: &Results) {
        let wanted = (results.revision, self.round);
        if std::mem::replace(&mut self.standings_of, wanted) != wanted {
            self.standings = Standings::in_round(results, self.round);
        }
    }

    /// Writes the standings and the report, unless those in the folder are up to date.
    fn write_files(&mut self, Tournament { results, folder, progress, .. }: &Tournament) {
        self.update_standings(results);
        let (revision, standings) = (results.revision, &self.standings);
        if self.published.replace(revision) == Some(revision) || standings.shard.is_some() {
            return;
        }
        let report = Report::new(standings, results).map(Arc::new);
        *lock(&self.latest_report) = report.as_ref().ok().cloned();
        let written = report.and_then(|report| report.write(&folder.path));
        self.problem = written.err().map(|error| format!("{error:#}"));
        let (games, planned, report) =
            (standings.games, standings.planned, folder.path.join(REPORT));
        progress.note(match &self.problem {
            Some(problem) => format!("warning: {problem}"),
            None => format!("{} has the results of {games} of {planned} games", report.display()),
        });
    }

    /// Whether the site serves the report of the standings as they are now.
    fn has_report(&self) -> bool {
        self.round == Round::Ended
            && self.published.is_some()
            && lock(&self.latest_report).is_some()
    }

    /// The row of the standings that is `name`'s.
    fn row_of(&self, name: &str) -> Option<usize> {
        let name = printable(name);
        self.standings.standings.iter().position(|row| row.name == name)
    }

    /// The projector's state. The last one has the `games`, since a page can no longer ask for
    /// them.
    fn state(&self, runner: &Runner<Tournament>, stage: Stage, games: &Value) -> String {
        let Tournament { results, settings, players, .. } = &runner.format;
        // Each student's tile, with its place in the roster.
        let entries: Vec<_> = (players.lobby.each().zip(self.class.students()))
            .map(|((at, remote), one)| (at, one.entry(&remote.port, players.is_suspended(at))))
            .collect();
        let has_games_left =
            |name| self.row_of(name).is_some_and(|at| self.standings.standings[at].unplayed > 0);
        let awaited = entries.iter().filter(|(at, entry)| {
            let is_at_a_table =
                || runner.tables.iter().any(|table| table.batch.players.contains(at));
            !entry.is_here()
                && has_games_left(&entry.name)
                && (stage == Stage::Lobby || players.is_expected(*at) || is_at_a_table())
        });
        let awaited = awaited.filter(|_| stage != Stage::Over).map(|(_, entry)| &entry.name);
        let rules = &results.schedule.plan.setup.rules;
        // A sequential test may never count the games that are being played.
        let counted = runner.tables.iter().filter(|_| !results.schedule.plan.can_stop_early());
        let in_batches: u64 = counted.map(|table| table.score.games()).sum();
        let more = json!({
            "title": self.standings.title,
            "rules": rules,
            "look": GameInfo::of(rules),
            "waiting_for": awaited.collect::<Vec<_>>(),
            "idle": self.is_idle(stage),
            "stays": runner.format.stays_open(),
            "pause": settings.flags.pause.unwrap_or_default().as_secs_f64(),
            "problem": self.problem.as_ref().or(self.recorder.as_ref().and_then(|one| one.problem.as_ref())),
            "lobby": entries.iter().map(|(_, entry)| entry).collect::<Vec<_>>(),
            "report": self.standings,
            "has_report": self.has_report(),
            "games_played": self.standings.games + in_batches,
            "games": games,
        });
        self.class.message(stage, more)
    }

    fn state_of(&self, student: &Student, tournament: &Tournament, stage: Stage) -> String {
        let players = &tournament.players;
        let Standings { standings: rows, cross, title, .. } = &self.standings;
        let own = players.lobby.each().find(|(_, remote)| remote.name == student.name);
        let row = self.row_of(&student.name);
        let records = rows.iter().zip(row.map_or(&[][..], |row| &cross[row]));
        let met = records.filter(|(_, record)| record.games() > 0);
        let against = met.map(|(other, record)| json!({ "name": other.name, "results": record }));
        let more = json!({
            "title": title,
            "rules": tournament.results.schedule.plan.setup.rules,
            "student": own.map(|(at, remote)| student.entry(&remote.port, players.is_suspended(at))),
            "has_report": self.has_report(),
            "players": rows.len(),
            "results": row.map(|row| &rows[row]),
            "against": against.collect::<Vec<_>>(),
        });
        self.class.message(stage, more)
    }
}

impl Observer<Tournament> for LiveTournament {
    fn job_starts(&mut self, tournament: &Tournament, job: &mut Job) {
        self.update_students(tournament);
        self.class.show(job);
    }

    fn update(&mut self, runner: &Runner<Tournament>) {
        let (class, tournament) = (Arc::clone(&self.class), &runner.format);
        let (results, is_playing) = (&tournament.results, !runner.tables.is_empty());
        self.update_students(tournament);
        for ((_, remote), student) in tournament.players.lobby.each().zip(class.students()) {
            student.note_presence(&remote.port);
        }
        if is_playing || tournament.is_in_lobby {
            self.last_played = Instant::now();
        }
        let stage = match tournament.is_in_lobby {
            true => Stage::Lobby,
            false if is_playing || !results.is_complete() => Stage::Playing,
            false => Stage::Over,
        };
        // A tournament that stays open may never end. So whenever it has nothing to play, its
        // files are written, and the standings say why games are unplayed.
        let is_settled = self.round == Round::Ended
            || !tournament.players.is_anyone_leaving(&results.departures);
        let is_stalled = self.is_idle(stage) && is_settled;
        let is_resting = tournament.stays_open() && (stage == Stage::Over || is_stalled);
        self.round = if is_resting { Round::Ended } else { Round::Open };
        if is_resting {
            self.write_files(tournament);
        }
        class.state_publisher.offer(|| {
            self.update_standings(results);
            self.state(runner, stage, &Value::Null)
        });
        for student in class.students() {
            student.publisher.offer(|| {
                self.update_standings(results);
                self.state_of(&student, tournament, stage)
            });
        }
        // An error is no reason to stop the games. It is reported when the files are written.
        let games = || sample_games(results).unwrap_or_default();
        class.games_publisher.offer(|| json!(games()).to_string());
    }
}
