//! `referee verify`: recomputing a log, or the logs of a tournament or a ladder, from the
//! rules and the seed.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{anyhow, bail, ensure};
use games::core::Rules;
use protocol::text::printable;

use super::CommandResult;
use crate::common::output_files::{FINAL_ROUND, STANDINGS_JSON};
use crate::common::words::count;
use crate::competition::ladder;
use crate::competition::ladder::folder::is_ladder;
use crate::competition::ladder::verify::Verified;
use crate::competition::plan::Plan;
use crate::competition::store::stored::Stored;
use crate::competition::store::{folder, merge};
use crate::record::wording::without_ids;
use crate::record::{Audit, Digest, LogError, Verdict, audit_file_by};
use crate::settings::BadSetting;
use crate::terminal::output;

const SAME_AS_GIVEN: &str = "it is the one that you gave, so no logged game has been changed since";
const SAME_AS_STORED: &str =
    "a forger could rewrite that too: to rule it out, give a copy kept elsewhere to --digest";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The logs to check, or the folder of a tournament or a ladder
    #[arg(value_name = "LOG", required = true)]
    logs: Vec<PathBuf>,
    /// The digest that was printed, or sent in `bye`, when the match or the tournament ended
    #[arg(long, value_name = "HEX")]
    digest: Option<Digest>,
    /// For a game in Python: its rules file, or openspiel:NAME, to check the moves and the dice by
    #[arg(long, value_name = "RULES")]
    rules: Option<String>,
}

pub fn run(args: Args) -> CommandResult {
    if args.digest.is_some() && args.logs.len() > 1 {
        let problem = "--digest is that of one log, or of one tournament's folder: name just that";
        return Err(BadSetting::new(problem).into());
    }
    let mut status = ExitCode::SUCCESS;
    for path in &args.logs {
        let verify = match path.is_dir() {
            true if is_ladder(path) => verify_ladder,
            true => verify_folder,
            false => verify_log,
        };
        match verify(path, args.digest.as_ref(), args.rules.as_deref()) {
            Ok(findings) => output::print(&format!("{}: {findings}\n", path.display())),
            Err(error) => {
                crate::cli::report(&error);
                status = ExitCode::FAILURE;
            }
        }
    }
    Ok(status)
}

/// What was verified, and how much that proves.
fn verify_log(path: &Path, kept: Option<&Digest>, rules: Option<&str>) -> anyhow::Result<String> {
    let audit = audit_file_by(rules, path, &mut ()).map_err(|error| point_to_game(error, path))?;
    let name = path.display();
    let digest = audit.digest();
    report_torn(&audit);
    let proof = match (kept, &audit.closing, audit.closing_digest()) {
        (Some(_), None, _) => {
            bail!("{name}: it has no closing line, so it is not the log that had a digest")
        }
        (Some(kept), _, _) if *kept != digest => bail!(
            "{name}: its digest is {digest}, not the one given: it was edited or resumed since, \
             or is another match's"
        ),
        (Some(_), _, _) => SAME_AS_GIVEN.into(),
        (None, _, Some(_)) => format!("it is the one in the closing line; {SAME_AS_STORED}"),
        (None, _, None) => {
            let (checked, unchecked) = (audit.checked(), audit.unchecked().unwrap_or_default());
            format!("checked: {checked}\n  not checked: {unchecked}")
        }
    };
    let verdict = match audit.verdict() {
        Verdict::Unfinished => "unfinished:",
        Verdict::NoDigest if kept.is_none() => "legal, but it holds no digest:",
        Verdict::NoDigest | Verdict::Verified => "verified",
    };
    let summary = audit.summary();
    let (games, moves) = (count(summary.games, "game"), count(summary.moves, "move"));
    let ending = summary.stopped.map(|why| format!("; {}", without_ids(&why))).unwrap_or_default();
    let commitment = audit.header.setup.seed.commitment();
    let by_rules = describe_rules(&audit.header.setup.rules, rules);
    Ok(format!(
        "{verdict} {games} and {moves}{ending}{by_rules}\n  commitment {commitment}\n  \
         digest {digest}\n  {proof}"
    ))
}

/// Adds the command that shows the game which `error` blames, if it blames one.
fn point_to_game(error: anyhow::Error, log: &Path) -> anyhow::Error {
    let Some((game, _)) = error.downcast_ref().and_then(LogError::place) else { return error };
    let log = log.to_string_lossy();
    let log = shlex::try_quote(&log).unwrap_or_default();
    anyhow!("{error:#}; see it with `referee replay {log} --game {game}`")
}

/// For a hosted game, a line that says whether the rules were `named`, and so were run.
fn describe_rules(rules: &Rules, named: Option<&str>) -> String {
    match (rules.hosted(), named) {
        (None, _) => String::new(),
        (Some(game), Some(_)) => format!("\n  every move, roll and result follows from {game}"),
        (Some(game), None) => format!(
            "\n  no rules were run: to check the moves, rolls and results too, add --rules {}",
            printable(game.argument())
        ),
    }
}

/// As [`verify_log`], for a tournament.
fn verify_folder(
    path: &Path,
    kept: Option<&Digest>,
    rules: Option<&str>,
) -> anyhow::Result<String> {
    let (name, mut unfinished) = (path.display(), 0_u64);
    let results = merge::merge_with(&[path.into()], &mut |log, view| {
        let audit = audit_file_by(rules, log, view)?;
        unfinished += u64::from(audit.verdict() == Verdict::Unfinished);
        Ok(audit)
    })?;
    let digest = results.digest();
    let published = if kept.is_none() { folder::published_digest(path)? } else { None };
    let proof = match (kept, published) {
        (Some(kept), _) if *kept != digest => bail!(
            "{name}: its digest is {digest}, not the one given: a log was edited, added, removed \
             or left with no closing line since"
        ),
        (Some(_), _) => SAME_AS_GIVEN.into(),
        (None, Some(published)) if published != digest => bail!(
            "{name}: its logs have changed since {} was written; if that is only because more \
             games were played, `referee standings DIR --out DIR` writes it again",
            STANDINGS_JSON
        ),
        (None, Some(_)) => format!("it is the one in {}; {SAME_AS_STORED}", STANDINGS_JSON),
        (None, None) => "the folder holds no digest of them all, so nothing proves that no log \
                         was replaced or removed"
            .into(),
    };
    let (games, logs) = (count(results.totals().games, "game"), count(results.log_count(), "log"));
    let by_rules = describe_rules(&results.schedule.plan.setup.rules, rules);
    let verdict = match unfinished {
        0 => format!("verified {games} in {logs}"),
        _ => format!("unfinished: {games} in {logs}, {unfinished} of them with no closing line"),
    };
    Ok(format!("{verdict}{by_rules}\n  digest {digest}\n  {proof}"))
}

/// As [`verify_log`], for a ladder and its final round robin. A `kept` digest is that of the final.
fn verify_ladder(
    path: &Path,
    kept: Option<&Digest>,
    rules: Option<&str>,
) -> anyhow::Result<String> {
    let Verified { games, logs } =
        ladder::verify::verify(path, &mut |log, view| audit_file_by(rules, log, view))?;
    let (games, logs) = (count(games, "game"), count(logs, "log"));
    let findings = format!("verified {games} in {logs}, and the index has just their results");
    let final_round = path.join(FINAL_ROUND);
    if !final_round.join(Plan::FILE).exists() {
        ensure!(
            kept.is_none(),
            "{}: only its final has a digest, and that has not begun",
            path.display()
        );
        return Ok(findings);
    }
    Ok(format!(
        "{findings}\n{}: {}",
        final_round.display(),
        verify_folder(&final_round, kept, rules)?
    ))
}

/// Says which edits of a log would not have shown, if there are any.
pub fn report_unchecked(audit: &Audit) {
    if let Some(unchecked) = audit.unchecked() {
        output::note(format!("not checked in this log: {unchecked}"));
    }
}

/// Says so if a log's last line was skipped.
pub fn report_torn(audit: &Audit) {
    if let Some(line) = audit.torn {
        output::note(format!("warning: the last line, {line}, is torn and was skipped"));
    }
}
