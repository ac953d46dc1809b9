//! Playing under an assignment without grading it: what `run`, `serve` and `check` have in common.

use clap::{Arg, Args};
use games::Seat;
use player_agent::sandbox::{Sandbox, SandboxFlags};
use player_agent::{Kind, PlayerSpec};
use protocol::text::printable;

use super::sandbox::{self, Secret};
use crate::bot::builder::{BuildFlags, Builder};
use crate::bot::own_files::{DraftSubmission, Surroundings};
use crate::bot::submissions::Class;
use crate::competition::build::{check_exists, report_failure};
use crate::competition::formats::grading;
use crate::competition::plan::request::Request;
use crate::competition::plan::roster::Entrant;
use crate::competition::plan::schedule::Schedule;
use crate::competition::plan::{Plan, openings};
use crate::competition::secrets::sandbox_for_builds;
use crate::grade::opponent::Opponent;
use crate::record::Submissions;
use crate::settings::{BadSetting, GameFlags, TableFlags, is_among};
use crate::terminal::{ProgressBar, output};

/// In the help, the flags under this heading are refused without an assignment.
pub const HEADING: &str = "With an assignment";

/// What an assignment adds to the settings of a match.
#[derive(Debug, Args)]
pub struct AssignmentFlags {
    /// The assignment's `[[opponent]]` tables.
    #[arg(id = "opponent", long = "opponent", hide = true)]
    pub opponents: Vec<Opponent>,
    #[command(flatten)]
    build: BuildFlags,
}

/// Puts `arg` under [`HEADING`] if it says how a submission is built.
pub fn with_heading(arg: Arg) -> Arg {
    if is_among::<BuildFlags>(&arg) { arg.help_heading(HEADING) } else { arg }
}

impl AssignmentFlags {
    pub fn is_given(&self) -> bool {
        !self.opponents.is_empty()
    }

    /// Builds the `players` that were named, and the first `opponents`. With an assignment, the
    /// sandbox is that of grading, and a player that is given as a path is built as a submission.
    pub fn build(
        &mut self,
        players: &mut [PlayerSpec],
        opponents: usize,
        flags: &mut SandboxFlags,
        secrets: &[Secret],
    ) -> anyhow::Result<()> {
        if !self.is_given() {
            return super::bots::build(players, flags, &self.build, secrets);
        }
        let teachers: Vec<_> = self.opponents.iter().map(|one| one.player.clone()).collect();
        let mut everyone = players.iter().chain(&teachers[..opponents]);
        sandbox::use_as_in_grading(flags, everyone.any(|player| player.kind.is_outside()));

        let (submissions, mut others): (Vec<_>, Vec<_>) =
            players.iter_mut().partition(|player| matches!(player.kind, Kind::Bot(_)));
        others.extend(self.opponents[..opponents].iter_mut().map(|one| &mut one.player));
        Lineup { submissions, others }.build(&teachers, flags, &self.build, secrets)
    }

    /// What `resume` needs to build the submissions among `players` again.
    pub fn submissions(&self, players: &[PlayerSpec]) -> Option<Submissions> {
        let seated = Seat::all(Seat::MAX).zip(players);
        let seats = seated.filter(|(_, player)| player.kind.is_handed_in()).map(|(seat, _)| seat);
        Some(self.build.to_log(seats.collect())).filter(|logged| !logged.seats.is_empty())
    }
}

/// The players of a match under an assignment, by how they are built.
pub struct Lineup<'a> {
    pub submissions: Vec<&'a mut PlayerSpec>,
    pub others: Vec<&'a mut PlayerSpec>,
}

impl Lineup<'_> {
    /// A submission gets none of the `secrets`, and no file of the `teachers` programs.
    pub fn build(
        self,
        teachers: &[PlayerSpec],
        flags: &SandboxFlags,
        build: &BuildFlags,
        secrets: &[Secret],
    ) -> anyhow::Result<()> {
        for player in self.submissions {
            let sandbox = sandbox_for_builds(flags)?;
            let surroundings = Surroundings::new(teachers, secrets, sandbox.as_ref());
            player.kind = build_submission(player, sandbox.as_ref(), build, &surroundings)?;
        }
        // The rest are the user's own programs, so their files are found as usual.
        let usual = SandboxFlags { sandbox: false, by_default: flags.sandbox, ..flags.clone() };
        super::bots::build(self.others, &usual, build, secrets)
    }
}

fn build_submission(
    player: &PlayerSpec,
    sandbox: Option<&Sandbox>,
    flags: &BuildFlags,
    surroundings: &Surroundings,
) -> anyhow::Result<Kind> {
    let Kind::Bot(path) = player.located() else { return Ok(player.kind.clone()) };
    check_exists(&path)?;
    let failed = |error| report_failure(&path, &error, &ProgressBar::default());
    let draft = DraftSubmission::of(path.as_ref(), surroundings).map_err(failed)?;
    draft.note().into_iter().for_each(output::note);
    let builder = Builder::new(None, sandbox, flags);
    builder.check_expectations()?;
    let built = builder.build_handed_in(&Class::of_one(&draft.path)?.submissions[0]);
    if let Some(entry) = built.entry.filter(|entry| !path.ends_with(entry)) {
        output::note(printable(&format!("{path} is started by {entry}")));
    }
    Ok(built.program.map_err(failed)?.known_as(&player.kind))
}

/// The rules, the openings and the clock that grading gives `players`, for so many `games`.
pub fn plan(
    game: &GameFlags,
    table: &TableFlags,
    players: &[PlayerSpec],
    games: Option<u64>,
) -> Result<Plan, BadSetting> {
    let game = GameFlags { games: games.or(game.games).or(Some(grading::GAMES)), ..game.clone() };
    let entrant = |player: &PlayerSpec| {
        let name = player.name.clone().unwrap_or_else(|| player.kind.label());
        Entrant::new(name, player.kind.to_string())
    };
    let mut request = Request::new(&game, table, players.iter().map(entrant).collect())?;
    if request.takes_usual_openings {
        openings::add(&mut request.plan.setup)?;
    }
    Ok(request.plan)
}

/// The matches that `student` plays against `opponent`. As in grading, each is a short batch.
pub fn schedule(
    game: &GameFlags,
    table: &TableFlags,
    student: &PlayerSpec,
    opponent: &Opponent,
) -> Result<Schedule, BadSetting> {
    let mut plan = plan(game, table, &[opponent.player.clone(), student.clone()], opponent.games)?;
    let others = vec![plan.players[0].clone(); plan.seats() - 2];
    plan.players.splice(..0, others);
    (plan.gauntlet, plan.graded, plan.batch) = (true, true, grading::BATCH);
    Schedule::new(plan)
}
