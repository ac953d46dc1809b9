//! `referee ladder`: a class's leaderboard, which runs until Ctrl-C.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use player_agent::PlayerSpec;
use protocol::text::printable;

use super::tournament::OPENINGS_HELP;
use super::{CommandResult, block_on};
use crate::bot::builder::{BuildFlags, Builder};
use crate::common::output_files::{BOTS, CONTROL_LINK, FINAL};
use crate::common::words::{count, list};
use crate::competition::build;
use crate::competition::ladder::conditions::{self, Conditions};
use crate::competition::ladder::course::{self, Course};
use crate::competition::ladder::deadline::Deadline;
use crate::competition::ladder::finals::FinalRound;
use crate::competition::ladder::folder::{LadderFolder, is_ladder};
use crate::competition::ladder::store::RosterChange;
use crate::competition::ladder::uploads::Limits;
use crate::competition::plan::request::Request;
use crate::competition::plan::roster::{self, Enrolled};
use crate::competition::plan::shard::Shard;
use crate::competition::progress::Progress;
use crate::competition::secrets::{
    Secret, check_sandbox, check_sandbox_for_class, sandbox_for_builds, settings_files,
};
use crate::grade::opponent::{Opponent, paths_of};
use crate::process::signals;
use crate::rules;
use crate::settings::{BadSetting, GameFlags, TableFlags, player_kinds};
use crate::terminal::{ProgressBar, output};
use crate::web::{self, Access, HttpAddress, LadderSite, PublicUrl, SiteThread, WheelFolder};

/// Flags of a match that a ladder refuses. In a settings file they are passed over.
pub const UNUSED: [&str; 8] =
    ["pause", "link", "bind", "port", "seat_keys", "no_seat_keys", "debug", "no_sandbox"];

/// The keys that an assignment may have for its ladder. Every other command passes over them.
pub const OWN: [&str; 9] = [
    "roster",
    "http",
    "url",
    "deadline",
    "aliases",
    "wheels",
    "upload_size",
    "uploads_a_day",
    "storage",
];

/// A longer list of names is only counted.
const MAX_NAMES_SHOWN: usize = 10;

#[derive(Debug, clap::Args)]
#[command(
    mut_args(|arg| if UNUSED.contains(&arg.get_id().as_str()) { arg.hide(true) } else { arg }),
    mut_arg("sandbox", |arg| arg.hide(true)),
    mut_arg("player", |arg| arg.help(format!(
        "[name=]kind, once for each house player [default: an assignment's opponents, or random and \
         three levels]. Kinds: {}", player_kinds("").replace(", ,", ",")))),
    mut_arg("seats", |arg| arg.help("The players at one table, 2 to 9")),
    mut_arg("games", |arg| arg.help("The games of each pairing in the final round robin [default: 10]")),
    mut_arg("seed", |arg| arg.help("The seed of the final round robin [default: random, and kept in DIR]")),
    mut_arg("openings", |arg| arg.help(OPENINGS_HELP)),
    mut_arg("when_broke", |arg| arg.help("A player who cannot pay: stop or credit [default: credit]")),
    mut_arg("join_time", |arg| arg.help("Seconds for a bot to start [default: 30]")),
    mut_arg("concurrency", |arg| arg.help("Tables playing at once [default: one for each core]")),
)]
pub struct Args {
    /// The class: a list of names, or an export from Canvas or Moodle [default: as it last was]
    #[arg(long, value_name = "FILE.csv")]
    roster: Option<PathBuf>,
    /// The folder that keeps everything. Run again to carry on
    #[arg(long, value_name = "DIR", default_value = "ladder")]
    out: PathBuf,
    /// Where to serve the pages: PORT, HOST or HOST:PORT [default: 127.0.0.1:7400]
    #[arg(long, value_name = "ADDR")]
    http: Option<HttpAddress>,
    /// The address at which a proxy such as Caddy shows the site, as in https://HOST
    #[arg(long)]
    url: Option<PublicUrl>,
    /// When uploads close, such as "2027-03-01 17:00" or "2027-03-01 17:00[Europe/Paris]"
    #[arg(long, value_name = "TIME")]
    deadline: Option<Deadline>,
    /// Show aliases in place of names, until the teacher's page turns that off
    #[arg(long)]
    aliases: bool,
    /// Offer students the wheels in this folder, from which they install referee
    #[arg(long, value_name = "DIR")]
    wheels: Option<WheelFolder>,
    /// After the deadline: only play shard I of N of the final round robin
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// An assignment's `[[opponent]]` tables.
    #[arg(id = "opponent", long = "opponent", hide = true)]
    opponents: Vec<Opponent>,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    table: TableFlags,
    #[command(flatten)]
    build: BuildFlags,
}

pub fn run(mut args: Args) -> CommandResult {
    args.table.sandbox.sandbox = true;
    // A house player that fails usually fails in the same way each time.
    let progress: Arc<dyn Progress> = Arc::new(ProgressBar::new(2));
    let secrets = args.secrets();
    let Args { out, game, table, build, .. } = &args;
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let final_round = FinalRound { out, game, table, build, secrets: &secrets, shard };
    if args.shard.is_some() {
        return block_on(play_shard(final_round, progress));
    }

    // All that can be refused comes first, so that a slip changes nothing.
    let request = conditions::request(game, table)?;
    let mut house = args.house(&request)?;
    let students = args.students()?;
    let sandbox = sandbox_for_builds(&table.sandbox)?;
    let rules = request.plan.setup.rules.clone();
    check_sandbox_for_class(sandbox.as_ref(), &rules, out, &secrets, &*progress)?;
    let folder = Arc::new(LadderFolder::open(out)?);
    let control = folder.store.settings()?.control;
    let site_thread = SiteThread::new()?;
    let site = site_thread.open(&args.http.clone().unwrap_or_default())?;
    let site = site.lasting(control, args.url.clone()).offering(args.wheels.clone());
    let builder = Arc::new(Builder::new(Some(out.join(BOTS)), sandbox.as_ref(), build));
    builder.check_expectations()?;
    build::opponents(house.iter_mut().collect(), &builder, sandbox.as_ref(), &secrets, &*progress)?;
    check_sandbox(sandbox.as_ref(), &rules, &house, &secrets, &*progress)?;

    let conditions = Conditions::open(
        &folder.store,
        request,
        table.clone(),
        house,
        builder.variant()?,
        &*progress,
    )?;
    args.store_class(&folder, students.as_deref())?;
    let pages = LadderSite::new(
        Arc::clone(&folder),
        Arc::clone(site.access()),
        rules,
        args.limits,
        Arc::clone(&progress),
    );
    announce(site.access(), &folder, pages.write_students()?)?;
    site_thread.serve(site, Arc::clone(&pages))?;
    let publish = |out: &_, standings: &_, results: &_| {
        pages.publish_final(out, standings, results)?;
        output::note(format!(
            "the final round robin is over; its standings are in {}, and the bots to grade in {}",
            out.display(),
            out.with_file_name(FINAL).display()
        ));
        Ok(())
    };
    block_on(async {
        signals::on_interrupt(|| {})?;
        Course { folder, conditions, builder, final_round, progress, publish: &publish }
            .run()
            .await;
        output::note("the ladder has stopped; the same command carries on");
        Ok(ExitCode::SUCCESS)
    })
}

async fn play_shard(round: FinalRound<'_>, progress: Arc<dyn Progress>) -> CommandResult {
    course::play_shard(&round, &progress).await?;
    if signals::interrupted() {
        output::note("run the same command again to resume this shard");
        return Ok(signals::INTERRUPTED.into());
    }
    output::note("this shard is done; when all are, the ladder itself writes the final standings");
    Ok(ExitCode::SUCCESS)
}

impl Args {
    /// What no player may read.
    fn secrets(&self) -> Vec<Secret> {
        let roster = self.roster.clone().map(|roster| ("the roster", roster));
        [("the ladder's folder", self.out.clone())]
            .into_iter()
            .chain(roster)
            .chain(settings_files(&self.game))
            .collect()
    }

    fn house(&self, request: &Request) -> Result<Vec<PlayerSpec>, BadSetting> {
        let setup = &request.plan.setup;
        if !self.game.player.is_empty() {
            return conditions::house(&self.game.player, setup);
        }
        if let Some(rules) = rules::loaded(&setup.rules) {
            self.opponents
                .iter()
                .try_for_each(|one| one.check_apart_from(&rules, &paths_of(&one.player)))?;
        }
        conditions::house(
            &Vec::from_iter(self.opponents.iter().map(|one| one.player.clone())),
            setup,
        )
    }

    /// `None` if the class stays as it is.
    fn students(&self) -> Result<Option<Vec<Enrolled>>, BadSetting> {
        let Some(path) = &self.roster else {
            let problem =
                "a new ladder needs its class: give --roster FILE.csv, with a name on each line";
            return if is_ladder(&self.out) { Ok(None) } else { Err(BadSetting::new(problem)) };
        };
        let students = roster::students(path)?;
        if students.is_empty() {
            return Err(
                BadSetting::new("it names nobody: put each student on a line").in_file(path)
            );
        }
        Ok(Some(students))
    }

    fn store_class(
        &self,
        folder: &LadderFolder,
        students: Option<&[Enrolled]>,
    ) -> anyhow::Result<()> {
        let store = &folder.store;
        let is_new = store.students()?.is_empty();
        let change = students.map(|students| store.set_roster(students)).transpose()?;
        if let Some(RosterChange { added, dropped }) = change.filter(|_| !is_new) {
            report_names("new in the roster", &added);
            report_names("no longer in the roster, and kept in case they come back", &dropped);
        }
        self.deadline.iter().try_for_each(|deadline| store.take_deadline_flag(deadline))?;
        if self.aliases {
            store.show_aliases(true)?;
        }
        Ok(())
    }
}

fn report_names(what: &str, names: &[String]) {
    match names.len() {
        0 => {}
        1..=MAX_NAMES_SHOWN => output::note(printable(&format!("{what}: {}", list(names)))),
        many => output::note(format!("{what}: {}", count(many as u64, "student"))),
    }
}

fn announce(access: &Access, folder: &LadderFolder, links: PathBuf) -> anyhow::Result<()> {
    let control = access.control_link(web::TEACHER_PAGE);
    let file = folder.write_secret(CONTROL_LINK, &format!("{control}\n"))?;
    output::note(format!("the leaderboard is at {}", access.link_for_others("/")));
    output::note(match output::goes_to_journal() {
        true => format!("the control link is in {}", file.display()),
        false => format!("control link, for you alone: {control}"),
    });
    output::note(format!("give each student their own link from {}", links.display()));
    if !access.is_public() {
        output::note(
            "only this machine can open them; for a class, add --http 0.0.0.0:7400, or --url behind Caddy",
        );
    }
    output::note(match folder.store.settings()?.deadline {
        Some(deadline) if deadline.has_passed() => format!("the deadline was {deadline}"),
        Some(deadline) => format!("the deadline is {deadline}"),
        None => "there is no deadline yet; set one with --deadline, or on your page".into(),
    });
    Ok(())
}
