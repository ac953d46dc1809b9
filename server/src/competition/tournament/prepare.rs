//! Everything before a tournament's first game: building its players, and opening its folder.

use std::path::{Path, PathBuf};

use player_agent::Kind;
use protocol::text::printable;

use super::settings::RunSettings;
use crate::bot::builder::{BuildFlags, Builder};
use crate::bot::handed_in::{HandedIn, path_of};
use crate::bot::own_files::Surroundings;
use crate::bot::submissions::{Class, DownloadFlags, Submission};
use crate::bot::{BotError, copy};
use crate::common::output_files::{BOTS, RETIRED};
use crate::common::words::{count, list};
use crate::competition::build::{self, in_parallel};
use crate::competition::plan::Plan;
use crate::competition::plan::request::Request;
use crate::competition::plan::roster::Entrant;
use crate::competition::plan::schedule::Schedule;
use crate::competition::plan::shard::Shard;
use crate::competition::progress::Progress;
use crate::competition::secrets::{Secret, check_sandbox, sandbox_for_builds};
use crate::competition::stats::results::Results;
use crate::competition::store::folder::{self, Folder};
use crate::competition::store::latecomers::Latecomers;
use crate::competition::store::programs::{Program, Programs, ProgramsRecord};
use crate::competition::store::stored::Stored;
use crate::settings::{BadSetting, TableFlags};

/// A tournament whose folder is open, with the results of the earlier runs.
pub struct Prepared {
    pub folder: Folder,
    pub results: Results,
    pub settings: RunSettings,
    /// The log folder that keeps the students' seats from one class to the next, if one does.
    pub course: Option<PathBuf>,
}

impl Prepared {
    /// Opens the folder at `path` for a schedule that has only remote and built-in players.
    pub fn without_programs(
        schedule: Schedule,
        path: PathBuf,
        flags: TableFlags,
        progress: &dyn Progress,
    ) -> anyhow::Result<Prepared> {
        let settings = RunSettings::new(path.clone(), flags, &schedule, Programs::new())?;
        let (folder, results) = Folder::open(&path, schedule, Shard::WHOLE, None)?;
        report_new_versions(&folder, progress);
        Ok(Prepared { folder, results, settings, course: None })
    }

    /// Opens the folder `out` for `request`, whose `programs` are built. A program whose files
    /// differ from those in `record` plays its games again.
    pub fn with_programs(
        mut request: Request,
        out: &Path,
        flags: &TableFlags,
        programs: Programs,
        mut record: ProgramsRecord,
        progress: &dyn Progress,
    ) -> anyhow::Result<Prepared> {
        let (shard, sandbox) = (request.shard, flags.sandbox.resolve().map_err(BadSetting::new)?);
        for (name, cut) in request.keep_cut_names(out)? {
            progress
                .note(format!("{name} stays {cut:?} here, since an earlier release cut the name"));
        }
        let changes = record.identify(out, &mut request.plan.players, &programs)?;
        let schedule = request.schedule(out)?;
        let settings = RunSettings::new(out.into(), flags.clone(), &schedule, programs)?;
        let (folder, results) = Folder::open(out, schedule, shard, sandbox.as_ref())?;
        record.write(out)?;
        for (name, file) in changes {
            progress.note(printable(&format!(
                "{name} has changed ({file}), so its games are played again"
            )));
        }
        report_new_versions(&folder, progress);
        if folder.retried > 0 {
            let batches = if folder.retried == 1 { "batch" } else { "batches" };
            progress.note(format!(
                "playing {} {batches} again, in which a program lacked a package or failed in \
                 another sandbox",
                folder.retried
            ));
        }
        Ok(Prepared { folder, results, settings, course: None })
    }
}

/// A tournament as the command line describes it. Nothing is built or written yet.
pub struct Draft<'a> {
    pub request: Request,
    pub table: &'a TableFlags,
    pub build: &'a BuildFlags,
    /// See [`read_submissions`].
    pub submissions: &'a [(String, Submission)],
    pub secrets: &'a [Secret],
}

/// The submissions of `--bots`, each with the path that its `bot:` player has.
pub fn read_submissions(
    download: &Path,
    flags: &DownloadFlags,
    build: &BuildFlags,
    progress: &dyn Progress,
) -> Result<Vec<(String, Submission)>, BadSetting> {
    let class = Class::open(download, flags, build.entry())?;
    build::report_download(&class, progress);
    Ok(class.submissions.into_iter().map(|one| (path_of(&one.unpack()), one)).collect())
}

/// Refuses a tournament that could never be played in the folder `out`.
pub fn check_playable(request: &Request, out: &Path, flags: &TableFlags) -> Result<(), BadSetting> {
    let unconfined = TableFlags { sandbox: Default::default(), ..flags.clone() };
    RunSettings::new(out.into(), unconfined, &request.draft(out)?, Programs::new()).map(drop)
}

impl Draft<'_> {
    /// Builds the programs, opens the folder `out`, and reports the changes since the last run.
    pub fn prepare(self, out: &Path, progress: &dyn Progress) -> anyhow::Result<Prepared> {
        let mut record = ProgramsRecord::read(out)?;
        let programs = self.build_programs(out, &mut record, progress)?;
        let Draft { request, table, .. } = self;
        let is_shard = request.shard != Shard::WHOLE;
        let setup_lock = is_shard.then(|| folder::lock_for_setup(out)).transpose()?;
        let draws_seed = request.seed.is_none() && !out.join(Plan::FILE).exists();
        let prepared = Prepared::with_programs(request, out, table, programs, record, progress)?;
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
        let removed = Latecomers::load(out)?.unwrap_or_default().removed;
        if !removed.is_empty() {
            let names = printable(&list(&removed));
            progress.note(format!("removed on the page, and left out until added there: {names}"));
        }
        Ok(prepared)
    }

    /// Copies and builds every outside program. One that its author has broken will forfeit.
    fn build_programs(
        &self,
        out: &Path,
        record: &mut ProgramsRecord,
        progress: &dyn Progress,
    ) -> anyhow::Result<Programs> {
        let entrants = self.request.plan.players.iter();
        let mut players = entrants.map(Entrant::spec).collect::<Result<Vec<_>, _>>()?;
        players.retain(|player| player.kind.is_outside());
        if self.submissions.is_empty() && self.build.changes_submissions() {
            let problem = "add and entry are for submissions: give --bots, or leave them out";
            return Err(BadSetting::new(problem).into());
        }
        if players.is_empty() {
            return Ok(Programs::new());
        }
        let sandbox = sandbox_for_builds(&self.table.sandbox)?;
        let builder = Builder::new(Some(out.join(BOTS)), sandbox.as_ref(), self.build);
        builder.check_expectations()?;
        let mut surroundings = Surroundings::new(&players, self.secrets, sandbox.as_ref());
        surroundings.taken.append(&mut record.taken);
        record.taken.clone_from(&surroundings.taken);

        let built = in_parallel(&players, self.table.concurrency, |player| {
            match self.submissions.iter().find(|(path, _)| player.kind == Kind::Bot(path.clone())) {
                Some((_, one)) => {
                    let handed_in = builder.build_handed_in(one);
                    let guess = describe_guess(&handed_in);
                    (Ok(Program { own_files: None, built: handed_in.program }), guess)
                }
                None => (build::snapshot(&builder, player, &surroundings), None),
            }
        })?;
        let mut programs = Programs::new();
        for (player, (program, guess)) in players.iter_mut().zip(built) {
            let (name, program) = (player.name.as_deref().unwrap_or_default(), program?);
            if let Some(guess) = guess {
                progress.note(printable(&format!("warning: {name} {guess}")));
            }
            let as_given = player.kind.to_string();
            // What only one student asks for, and this machine lacks, must not stop the rest.
            let forfeits = |error: &BotError| match error {
                BotError::Native(_) | BotError::UnknownProgram { .. }
                    if program.own_files.is_none() =>
                {
                    true
                }
                _ => error.is_the_authors(),
            };
            match &program.built {
                Err(error) if forfeits(error) => {
                    progress.note(printable(&format!("{name} forfeits its games: {error}")));
                }
                Err(error) => return Err(build::report_failure(name, error, progress)),
                Ok(built) => player.kind = built.clone(),
            }
            programs.insert(as_given, program);
        }
        let rules = &self.request.plan.setup.rules;
        check_sandbox(sandbox.as_ref(), rules, &players, self.secrets, progress)?;
        Ok(programs)
    }
}

/// What to say after a student's name, if the file that is run may be the wrong one.
fn describe_guess(HandedIn { entry, other_entries, .. }: &HandedIn) -> Option<String> {
    let entry = entry.as_ref().filter(|_| !other_entries.is_empty())?;
    let others = list(other_entries);
    Some(format!(
        "plays with {entry}, though it also has {others}; a bot.toml can say which to run"
    ))
}

fn report_new_versions(folder: &Folder, progress: &dyn Progress) {
    let names = folder.roster_change.as_ref().map(|change| &change.new_versions);
    if let Some(names) = names.filter(|names| !names.is_empty()) {
        progress.note(format!(
            "this release has another version of alphabeta, so the games of {} are played again",
            printable(&list(names))
        ));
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
        let (logs, place) = (count(change.retired_logs, "log"), folder.path.join(RETIRED));
        progress.note(format!("moved {logs} to {}, where they do not count", place.display()));
    }
}
