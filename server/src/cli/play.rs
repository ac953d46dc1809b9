//! Playing one match at the terminal: what `run`, `serve` and `resume` have in common.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use player_agent::{Kind, PlayerSpec, real_path};
use tokio::sync::oneshot;

use super::CommandResult;
use super::sandbox::{self, Secret};
use crate::common::words::shell_word;
use crate::competition::match_keeper::MatchKeeper;
use crate::competition::store::seats::StoredMatch;
use crate::net::addresses;
use crate::process::limits::FileNeeds;
use crate::process::signals;
use crate::record::event::View;
use crate::record::wording::without_ids;
use crate::referee::control::Stop;
use crate::referee::session::{Humans, Report, Session, SessionOptions};
use crate::rules;
use crate::settings::Settings;
use crate::terminal::output;
use crate::terminal::{Boards, Console, Trace, summary};
use crate::web::{self, Access, HttpAddress, LiveMatch, Origin, Site, WheelFolder};

/// A match of more games than this gets a progress bar in place of the boards.
const FEW_GAMES: u64 = 2;

/// How a match is shown.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// Print only the summary, as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Record every line on the wire in this file, with keys redacted
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Show the match in browsers too, where human seats are then played: PORT, HOST or HOST:PORT
    #[arg(long, value_name = "ADDR")]
    pub http: Option<HttpAddress>,
    /// With --http, make no move until Play or Step is pressed on the page
    #[arg(long, requires = "http")]
    pub hold: bool,
    /// With --http, keep the pages up after the last game, until Ctrl-C
    #[arg(long, requires = "http")]
    pub stay: bool,
    /// With --http, offer students the wheels in this folder, from which they install referee
    #[arg(long, value_name = "DIR", requires = "http")]
    pub wheels: Option<WheelFolder>,
}

impl OutputFlags {
    /// What no player may read besides the log: the `settings_files`, and the trace.
    pub fn secrets(&self, mut settings_files: Vec<Secret>) -> Vec<Secret> {
        settings_files.extend(self.trace.clone().map(|path| ("the trace", path)));
        settings_files
    }
}

/// Plays the match, shows it and prints its summary. `entry` is what was kept of it, if anything.
pub async fn play(
    settings: Settings,
    mut options: SessionOptions,
    mut entry: StoredMatch,
    flags: &OutputFlags,
    settings_files: Vec<Secret>,
) -> CommandResult {
    sandbox::check_match(&settings, flags.secrets(settings_files))?;
    let helps: Vec<Help> = settings.players.iter().map(|one| Help::of(one, &settings)).collect();
    let base = settings.players.iter().find_map(|player| player.base.clone());
    let rules = rules::loaded(&settings.setup.rules);
    let advice = ResumeAdvice { base, rules: rules.map(|rules| rules.argument.clone()) };
    let tables = options.tables(&settings);
    FileNeeds::of_tables(&settings.players).make_room(tables as u64, "--concurrency")?;
    let has_human = settings.has(&Kind::Human);
    let is_slow = has_human || !settings.pause.is_zero() || settings.setup.games <= FEW_GAMES;
    let shows_boards = is_slow && !flags.json;
    let mut views: Vec<Box<dyn View>> = Vec::new();
    views.push(Box::new(Console::new(&settings, !shows_boards && !has_human)));
    if shows_boards {
        options.humans = Humans::UnderBoards;
        views.push(Box::new(Boards::live()));
    }
    if let Some(path) = &flags.trace {
        views.push(Box::new(Trace::create(path)?));
    }
    let site = match &flags.http {
        Some(address) => Some(Site::open(address)?),
        None if has_human || settings.has(&Kind::Remote) => reopen_site(&entry),
        None => None,
    };
    if let Some(site) = &site {
        options.humans = Humans::Browser;
        entry.site = Some(site.access().as_flag());
    }
    let session = Session::open(settings, options)?;
    let keeper = keep(&session, entry);
    views.extend(keeper.clone().map(|keeper| Box::new(keeper) as Box<dyn View>));
    let control = session.control();
    let (interrupt, interrupted) = oneshot::channel();
    signals::on_interrupt(move || {
        control.stop(Stop::Interrupted);
        let _ = interrupt.send(());
    })?;
    announce(&session);
    let Some(site) = site else {
        return conclude(&session.play(views).await, flags.json, &helps, &advice);
    };
    announce_site(site.access());
    announce_end_of_site(flags.stay);
    if has_human {
        output::note("a human takes its seat on that page");
    }
    let live = LiveMatch::with_keeper(&session, site.access(), Origin::Featured, keeper);
    live.hold(flags.hold);
    let _serving = site.offering(flags.wheels.clone()).serve(web::one_match(&live));
    let outcome = conclude(&live.play(session, views).await, flags.json, &helps, &advice);
    if flags.stay {
        let _ = interrupted.await;
    }
    outcome
}

/// Opens a resumed match's pages where they were, so that its players' browsers find it again.
fn reopen_site(entry: &StoredMatch) -> Option<Site> {
    let address = entry.site.as_ref()?;
    let site = address.parse().ok().and_then(|address| Site::open(&address).ok());
    if site.is_none() {
        output::note(format!(
            "the match's pages cannot be at {address} again; if `referee gui` is there, press \
             Ctrl-C here and Resume there, or else give --http"
        ));
    }
    site
}

/// Keeps the match's seats beside its log, if it has a player who must find one of them again.
fn keep(session: &Session, entry: StoredMatch) -> Option<MatchKeeper> {
    let folder = session.settings().log.folder()?;
    if entry.id.is_empty() && session.seats_to_keep().iter().all(|seat| seat.key.is_none()) {
        return None;
    }
    let warn = |error: &anyhow::Error| {
        output::note(format!("warning: if this match is resumed, it gets new keys: {error:#}"));
    };
    MatchKeeper::new(folder, session, entry).inspect_err(warn).ok()
}

/// Says where the pages are.
pub fn announce_site(access: &Access) {
    output::note(format!("watch at {}", access.link("/")));
    for link in access.public_links("/") {
        output::note(format!("  from another machine: {link}"));
    }
    output::note(format!("control link, for you alone: {}", access.control_link("/")));
}

/// Says when the pages will close.
pub fn announce_end_of_site(stays: bool) {
    output::note(match stays {
        true => "the pages stay up after the last game, until Ctrl-C",
        false => "the pages close after the last game; --stay keeps them up",
    });
}

/// Says where the students of a class find their own pages.
pub fn announce_student_page(access: &Access) {
    for link in access.public_links("/student") {
        output::note(format!("students open {link}"));
    }
}

/// Says where each remote seat can be reached.
fn announce(session: &Session) {
    for (place, _, port) in session.seats().filter(|(_, kind, _)| **kind == Kind::Remote) {
        let mut line = port.listening_line(place.seat);
        if session.settings().concurrency > 1 {
            line += &format!(" (table {})", place.table + 1);
        }
        output::note(line + &addresses::from_other_machines(port.address()));
    }
}

/// What the command that resumes a match needs besides its log.
struct ResumeAdvice {
    /// The folder that the players' paths start from, if it is not the working folder.
    base: Option<PathBuf>,
    /// A hosted game's rules, as they were named.
    rules: Option<String>,
}

impl ResumeAdvice {
    fn for_log(&self, log: &Path) -> String {
        let quoted = |path: &Path| {
            let path = path.to_string_lossy();
            shlex::try_quote(&path).map_or_else(|_| path.to_string(), String::from)
        };
        let from_there =
            |path: &Path| quoted(&if self.base.is_some() { real_path(path) } else { path.into() });
        let rules = self.rules.as_ref().map(|named| match rules::is_openspiel(named) {
            true => format!(" --rules {}", quoted(named.as_ref())),
            false => format!(" --rules {}", from_there(named.as_ref())),
        });
        let folder = self.base.as_ref().map(|base| format!(", in the folder {}", quoted(base)));
        let (folder, rules) = (folder.unwrap_or_default(), rules.unwrap_or_default());
        format!("to play the rest{folder}: referee resume {}{rules}", from_there(log))
    }
}

/// What helps most if a player has failed. A later one is told before an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Help {
    Nothing,
    Check,
    Debug,
    Sandbox,
}

impl Help {
    fn of(player: &PlayerSpec, settings: &Settings) -> Help {
        match &player.kind {
            Kind::Human => Help::Nothing,
            // Under an assignment, the sandbox is one of the conditions.
            kind if kind.is_handed_in() => Help::Debug,
            kind if settings.sandbox_of(kind).is_some() => Help::Sandbox,
            _ => Help::Check,
        }
    }
}

/// Prints the summary and any advice. `helps` has one for each seat.
fn conclude(report: &Report, json: bool, helps: &[Help], advice: &ResumeAdvice) -> CommandResult {
    if report.began {
        summary::print(&report.summary, report.digest.as_ref(), json);
    }
    if let (Some(log), None) = (&report.summary.log, &report.summary.seed) {
        output::note(advice.for_log(log.as_ref()));
    }
    let forfeited = report.summary.players.iter().filter(|player| player.forfeits > 0);
    let troubled = forfeited.map(|player| player.seat).chain(report.failed.clone());
    match troubled.map(|seat| helps[seat.index()]).max() {
        Some(Help::Sandbox) => sandbox::advise(),
        Some(Help::Debug) => {
            if let Some(log) = report.summary.log.as_deref().filter(|_| report.summary.games > 0) {
                let command = format!("referee debug {} --player PLAYER", shell_word(log));
                output::note(format!("`{command}` takes a bot to the turn that it forfeited"));
            }
        }
        Some(Help::Check) => {
            output::note("`referee check PLAYER` tests a program of your own, and says what to fix")
        }
        Some(Help::Nothing) | None => {}
    }
    match &report.stop {
        Some(Stop::Interrupted) => Ok(signals::INTERRUPTED.into()),
        Some(stop) if stop.is_failure() => Err(anyhow::Error::msg(without_ids(&stop.to_string()))),
        _ => Ok(ExitCode::SUCCESS),
    }
}
