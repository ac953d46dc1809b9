//! Everything before a tournament's first game: building its players, and opening its folder.

use std::path::{Path, PathBuf};

use player_agent::sandbox::Sandbox;
use player_agent::{Kind, PlayerSpec};
use protocol::text::printable;

use super::settings::RunSettings;
use crate::bot::builder::{BuildFlags, Builder};
use crate::bot::own_files::Surroundings;
use crate::bot::submissions::{Class, Submission};
use crate::bot::{BotError, copy};
use crate::common::words::{count, list};
use crate::competition::build::{self, in_parallel};
use crate::competition::plan::request::Request;
use crate::competition::plan::roster::Entrant;
use crate::competition::plan::schedule::Schedule;
use crate::competition::plan::shard::Shard;
use crate::competition::plan::{Plan, Version};
use crate::competition::progress::Progress;
use crate::competition::stats::results::Results;
use crate::competition::store::folder::{self, BOTS, Folder};
use crate::competition::store::logs;
use crate::competition::store::programs::{Program, Programs, ProgramsRecord};
use crate::competition::store::stored::Stored;
use crate::settings::{BadSetting, TableFlags};

/// A tournament whose folder is open, with the results of the earlier runs.
pub struct Prepared {
    pub folder: Folder,
    pub results: Results,
    pub settings: RunSettings,
}

/// Checks that the sandbox can confine these players, before any of them is launched.
pub type SandboxCheck<'a> = &'a dyn Fn(&[PlayerSpec]) -> anyhow::Result<()>;

impl Prepared {
    /// Opens the folder at `path` for a schedule that has only remote and built-in players.
    pub fn without_programs(
        schedule: Schedule,
        path: PathBuf,
        flags: TableFlags,
    ) -> anyhow::Result<Prepared> {
        let settings = RunSettings::new(path.clone(), flags, &schedule, Programs::new())?;
        let (folder, results) = Folder::open(&path, schedule, Shard::WHOLE, None)?;
        Ok(Prepared { folder, results, settings })
    }

    /// Opens the folder of `request`, whose `programs` are built. A program whose files differ from
    /// those in `record` plays its games again.
    pub fn with_programs(
        mut request: Request,
        flags: &TableFlags,
        programs: Programs,
        mut record: ProgramsRecord,
        check_sandbox: SandboxCheck<'_>,
        progress: &dyn Progress,
    ) -> anyhow::Result<Prepared> {
        let (shard, sandbox) = (request.shard, flags.sandbox.resolve().map_err(BadSetting::new)?);
        let changes = record.identify(&request.folder()?, &mut request.plan.players, &programs)?;
        let (schedule, path) = request.schedule()?;
        let settings = RunSettings::new(path.clone(), flags.clone(), &schedule, programs)?;
        check_sandbox(&settings.players)?;
        let (folder, results) = Folder::open(&path, schedule, shard, sandbox.as_ref())?;
        record.write(&path)?;
        for (name, file) in changes {
            progress.note(printable(&format!("{name} has changed ({file}), so it plays anew")));
        }
        if folder.retried > 0 {
            let batches = if folder.retried == 1 { "batch" } else { "batches" };
            progress.note(format!(
                "playing {} {batches} again, in which a program lacked a package or failed in \
                 another sandbox",
                folder.retried
            ));
        }
        Ok(Prepared { folder, results, settings })
    }
}

/// A tournament as the command line describes it. Nothing is built or written yet.
pub struct Draft {
    request: Request,
    /// The folder.
    pub out: PathBuf,
    /// Whether any player is an outside program.
    pub has_programs: bool,
    /// Whether the folder has played programs since before the sandbox was the default.
    predates_sandbox: bool,
    /// Whether it has, and its latest log was played with no sandbox.
    pub began_unconfined: bool,
    /// The sandbox that the folder's latest log was played in.
    pub logged_sandbox: Option<Sandbox>,
}

/// How a tournament's programs are built and run.
pub struct LaunchOptions<'a> {
    pub table: &'a TableFlags,
    pub build: &'a BuildFlags,
    /// See [`read_submissions`].
    pub submissions: &'a [(String, Submission)],
    /// The files and folders that no player may read.
    pub secrets: Vec<PathBuf>,
    pub check_sandbox: SandboxCheck<'a>,
}

/// The submissions of `--bots`, each with the path that its `bot:` player has.
pub fn read_submissions(
    download: &Path,
    progress: &dyn Progress,
) -> Result<Vec<(String, Submission)>, BadSetting> {
    let class = Class::open(download)?;
    build::report_skipped_entries(&class, progress);
    Ok(class.submissions.into_iter().map(|one| (Submission::path_of(&one.files()), one)).collect())
}

impl Draft {
    /// Refuses a tournament that could never be played.
    pub fn new(mut request: Request, flags: &TableFlags) -> anyhow::Result<Draft> {
        let out = request.folder()?;
        request.out = Some(out.clone());
        let unconfined = TableFlags { sandbox: Default::default(), ..flags.clone() };
        RunSettings::new(out.clone(), unconfined, &request.draft()?, Programs::new())?;
        let is_old = |stored: Plan| stored.version < Version::Three && stored.has_programs();
        let predates_sandbox = Plan::load(&out)?.is_some_and(is_old);
        let logged = logs::latest_header(&out).map(|header| header.settings.sandbox);
        Ok(Draft {
            has_programs: request.plan.has_programs(),
            predates_sandbox,
            began_unconfined: predates_sandbox && logged == Some(None),
            logged_sandbox: logged.flatten(),
            request,
            out,
        })
    }

    /// Builds the programs, opens the folder, and reports what has changed since the last run.
    pub fn prepare(
        self,
        options: &LaunchOptions<'_>,
        progress: &dyn Progress,
    ) -> anyhow::Result<Prepared> {
        let mut record = ProgramsRecord::read(&self.out)?;
        let programs = self.build_programs(options, &mut record, progress)?;
        let Draft { request, out, .. } = self;
        let is_shard = request.shard != Shard::WHOLE;
        let setup_lock = is_shard.then(|| folder::lock_for_setup(&out)).transpose()?;
        let draws_seed = !request.has_seed() && !out.join(Plan::FILE).exists();
        let (flags, check) = (options.table, options.check_sandbox);
        let prepared = Prepared::with_programs(request, flags, programs, record, check, progress)?;
        drop(setup_lock);

        if !is_shard {
            let players = prepared.settings.players.iter();
            let used: Vec<_> = players.filter_map(|player| player.kind.folder()).collect();
            copy::remove_unused(&out.join(BOTS), &used);
        } else if draws_seed {
            let advice = "shards in other folders need one secret --seed";
            progress.note(format!("this shard drew the seed: {advice}"));
        }
        report_roster_change(&prepared.folder, progress);
        Ok(prepared)
    }

    /// Copies and builds every outside program. One that its author has broken will forfeit.
    fn build_programs(
        &self,
        options: &LaunchOptions<'_>,
        record: &mut ProgramsRecord,
        progress: &dyn Progress,
    ) -> anyhow::Result<Programs> {
        let sandbox = options.table.sandbox.resolve().map_err(BadSetting::new)?;
        let entrants = self.request.plan.players.iter();
        let mut players = entrants.map(Entrant::spec).collect::<Result<Vec<_>, _>>()?;
        players.retain(|player| player.kind.is_outside());
        if players.is_empty() {
            return Ok(Programs::new());
        }
        if sandbox.is_some() {
            player_agent::sandbox::check_system()?;
        }
        let mut flags = options.build.clone();
        flags.allow_binaries |= self.predates_sandbox;
        let builder = Builder::new(Some(self.out.join(BOTS)), sandbox.as_ref(), &flags);
        let kinds = players.iter().map(|player| &player.kind);
        let mut surroundings = Surroundings::new(kinds, options.secrets.iter(), sandbox.as_ref());
        surroundings.taken.append(&mut record.taken);
        record.taken.clone_from(&surroundings.taken);

        let submissions = options.submissions;
        let built = in_parallel(&players, options.table.concurrency, |player| {
            match submissions.iter().find(|(path, _)| player.kind == Kind::Bot(path.clone())) {
                Some((_, one)) => Ok(Program { own_files: None, built: one.build(&builder) }),
                None => build::snapshot(&builder, player, &surroundings),
            }
        })?;
        let mut programs = Programs::new();
        for (player, program) in players.iter().zip(built) {
            let (name, program) = (player.name.as_deref().unwrap_or_default(), program?);
            match &program.built {
                Err(error) if error.is_the_authors() || matches!(error, BotError::Native(_)) => {
                    progress.note(printable(&format!("{name} forfeits its games: {error}")));
                }
                Err(error) => return Err(build::report_failure(name, error, progress)),
                Ok(_) => {}
            }
            programs.insert(player.kind.to_string(), program);
        }
        Ok(programs)
    }
}

fn report_roster_change(folder: &Folder, progress: &dyn Progress) {
    let Some(change) = &folder.roster_change else { return };
    for (names, what) in [(&change.removed, "no longer in"), (&change.added, "new in")] {
        if !names.is_empty() {
            progress.note(format!("{what} this tournament: {}", printable(&list(names))));
        }
    }
    if change.retired_logs > 0 {
        let (logs, place) = (count(change.retired_logs, "log"), folder.path.join(logs::RETIRED));
        progress.note(format!("moved {logs} to {}, where they do not count", place.display()));
    }
}
