//! Hosting a tournament: what its pages are sent, as `docs/reference/http.md` describes it.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use protocol::text::printable;
use serde_json::{Value, json};

use super::student::{LobbyEntry, Student};
use super::{ClassKind, Classroom, LiveClass, Stage};
use crate::competition::run::runner::Runner;
use crate::competition::stats::standings::Standings;
use crate::competition::stats::unplayed::Round;
use crate::competition::store::folder::REPORT;
use crate::web::frame::Look;
use crate::web::tournament::publish;
use crate::web::tournament::samples::sample_games;

/// With no table playing for this long, the players are not just between two batches.
const LULL: Duration = Duration::from_secs(1);

/// A tournament that has pages.
pub struct LiveTournament {
    class: Arc<LiveClass>,
    /// Ratings are slow to work out, and most states differ only in the lobby.
    standings: Standings,
    /// What `standings` are of: a revision of the results, and whether more may come.
    worked_out: (u64, Round),
    round: Round,
    /// The revision of the results in the folder's files.
    published: Option<u64>,
    last_played: Instant,
    /// What has gone wrong that is no player's fault.
    problem: Option<String>,
}

impl LiveTournament {
    /// Puts `runner` under the control of the pages; see [`Runner::steer`].
    pub fn new(classroom: &Classroom, runner: &mut Runner, stays: bool) -> LiveTournament {
        let bind = runner.run_settings.flags.bind.unwrap_or(Ipv4Addr::LOCALHOST.into());
        let wake = Arc::clone(&runner.lobby.changed);
        let (class, orders) = classroom.admit(ClassKind::Tournament, bind, wake);
        let shown = Arc::clone(&class);
        runner.steer(orders, Box::new(move |session| shown.show(session).view()), stays);
        let live = LiveTournament {
            class,
            standings: Standings::in_round(&runner.results, Round::Open),
            worked_out: (runner.results.revision, Round::Open),
            round: Round::Open,
            published: None,
            last_played: Instant::now(),
            problem: None,
        };
        live.follow_roster(runner);
        live
    }

    /// Plays the tournament in front of its viewers, and gives them its last state.
    pub async fn play(mut self, runner: &mut Runner) -> anyhow::Result<()> {
        let class = Arc::clone(&self.class);
        let played = class.boards.publish_during(runner.run(|runner| self.observe(runner))).await;
        runner.stop_steering();
        self.round = Round::Ended;
        self.update_standings(runner);
        if runner.stays() {
            self.write_files(runner);
        }
        if let Err(error) = &played {
            self.problem = Some(format!("{error:#}; nobody is scored for this"));
        }
        let games = json!(sample_games(&runner.results).unwrap_or_default());
        let last = self.state(runner, Stage::Over, &games);
        tokio::join!(
            class.end(last, |student| self.state_of(student, runner, Stage::Over)),
            class.games_publisher.close(games.to_string()),
        );
        class.has_ended.send_replace(true);
        played
    }

    fn observe(&mut self, runner: &Runner) {
        let class = Arc::clone(&self.class);
        self.follow_roster(runner);
        let is_playing = runner.tables().next().is_some();
        if is_playing || runner.is_in_lobby() {
            self.last_played = Instant::now();
        }
        let stage = match runner.is_in_lobby() {
            true => Stage::Lobby,
            false if is_playing || runner.results.unfinished().next().is_some() => Stage::Playing,
            false => Stage::Over,
        };
        // A tournament that stays may never end, so its files and its reasons must not wait for that.
        let is_as_good_as_over =
            runner.stays() && (stage == Stage::Over || self.is_in_a_lull(stage));
        self.round = if is_as_good_as_over { Round::Ended } else { Round::Open };
        if is_as_good_as_over {
            self.write_files(runner);
        }
        class.state_publisher.offer(|| {
            self.update_standings(runner);
            self.state(runner, stage, &Value::Null)
        });
        for student in class.students() {
            student.publisher.offer(|| {
                self.update_standings(runner);
                self.state_of(&student, runner, stage)
            });
        }
        // An error is no reason to stop the games. It is reported when the files are written.
        let games = || sample_games(&runner.results).unwrap_or_default();
        class.games_publisher.offer(|| json!(games()).to_string());
    }

    fn is_in_a_lull(&self, stage: Stage) -> bool {
        stage == Stage::Playing && self.last_played.elapsed() >= LULL
    }

    /// Takes in the players that have been added.
    fn follow_roster(&self, runner: &Runner) {
        for (_, remote) in runner.lobby.each().skip(self.class.students().len()) {
            self.class.enrol(&remote.name, &remote.port);
        }
        self.class.archive.read_from(&runner.folder.path, &runner.results.schedule);
    }

    fn update_standings(&mut self, runner: &Runner) {
        let wanted = (runner.results.revision, self.round);
        if std::mem::replace(&mut self.worked_out, wanted) != wanted {
            self.standings = Standings::in_round(&runner.results, self.round);
        }
    }

    /// Writes the standings and the report, unless they are in the folder as they are now.
    fn write_files(&mut self, runner: &Runner) {
        self.update_standings(runner);
        let revision = runner.results.revision;
        if self.published.replace(revision) == Some(revision) || self.standings.shard.is_some() {
            return;
        }
        let (folder, standings) = (&runner.folder.path, &self.standings);
        let written = publish(folder, standings, &runner.results);
        self.problem = written.err().map(|error| format!("{error:#}"));
        let (games, planned, report) = (standings.games, standings.planned, folder.join(REPORT));
        runner.progress.say(match &self.problem {
            Some(problem) => format!("warning: {problem}"),
            None => format!("{} has the results of {games} of {planned} games", report.display()),
        });
    }

    /// The row of the standings that is `name`'s.
    fn row_of(&self, name: &str) -> Option<usize> {
        let name = printable(name);
        self.standings.standings.iter().position(|row| row.name == name)
    }

    /// Each student's tile, with its place in the roster.
    fn entries<'a>(&self, runner: &'a Runner) -> impl Iterator<Item = (usize, LobbyEntry)> + 'a {
        let students = runner.lobby.each().zip(self.class.students());
        students.map(|((at, remote), one)| (at, one.entry(&remote.port, runner.is_set_aside(at))))
    }

    /// The projector's state. The last one has the `games`, since a page can no longer ask for them.
    fn state(&self, runner: &Runner, stage: Stage, games: &Value) -> String {
        let entries: Vec<_> = self.entries(runner).collect();
        let has_games_left =
            |name| self.row_of(name).is_some_and(|at| self.standings.standings[at].unplayed > 0);
        let awaited = entries.iter().filter(|(at, entry)| {
            let is_at_a_table = || runner.tables().any(|players| players.contains(at));
            !entry.is_here()
                && has_games_left(&entry.name)
                && (stage == Stage::Lobby || runner.is_expected(*at) || is_at_a_table())
        });
        let awaited = awaited.filter(|_| stage != Stage::Over).map(|(_, entry)| &entry.name);
        let rules = &runner.results.schedule.plan.setup.rules;
        let more = json!({
            "title": self.standings.title,
            "rules": rules,
            "look": Look::of(rules),
            "waiting_for": awaited.collect::<Vec<_>>(),
            "idle": self.is_in_a_lull(stage),
            "stays": runner.stays(),
            "pause": runner.run_settings.flags.pause.unwrap_or_default().as_secs_f64(),
            "problem": self.problem,
            "lobby": entries.iter().map(|(_, entry)| entry).collect::<Vec<_>>(),
            "report": self.standings,
            "games": games,
        });
        self.class.message(stage, more)
    }

    fn state_of(&self, student: &Student, runner: &Runner, stage: Stage) -> String {
        let Standings { standings: rows, cross, title, .. } = &self.standings;
        let own = runner.lobby.each().find(|(_, remote)| remote.name == student.name);
        let row = self.row_of(&student.name);
        let records = rows.iter().zip(row.map_or(&[][..], |row| &cross[row]));
        let met = records.filter(|(_, record)| record.games() > 0);
        let against = met.map(|(other, record)| json!({ "name": other.name, "results": record }));
        let more = json!({
            "title": title,
            "student": own.map(|(at, remote)| student.entry(&remote.port, runner.is_set_aside(at))),
            "players": rows.len(),
            "results": row.map(|row| &rows[row]),
            "against": against.collect::<Vec<_>>(),
        });
        self.class.message(stage, more)
    }
}
