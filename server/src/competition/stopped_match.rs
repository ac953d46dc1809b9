//! Setting a stopped match up again from its log, for `referee resume` and for the site.
//!
//! A log can come from anyone. So each of the two first decides what of it may be run.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use player_agent::{Kind, PlayerSpec};
use protocol::text::{excerpt, printable};

use super::match_keeper::{avoid_students, kept_in};
use super::store::seats::StoredMatch;
use crate::record::chart::ScoreChart;
use crate::record::{Audit, Header, LogWriter, PendingLog, TableSettings, folder_of};
use crate::referee::session::SessionOptions;
use crate::settings::{BadSetting, LinkFlag, LogTarget, Settings, TableFlags, seconds};

/// A verified log that no other referee can write, and what was kept beside it.
pub struct StoppedMatch {
    pub audit: Audit,
    path: PathBuf,
    log: PendingLog,
    chart: ScoreChart,
    kept: Option<StoredMatch>,
}

/// A match that is ready to be opened.
pub struct Resumption {
    pub settings: Settings,
    pub options: SessionOptions,
    /// For its [`super::match_keeper::MatchKeeper`].
    pub entry: StoredMatch,
}

impl StoppedMatch {
    /// Reads the log at `path`. Nothing is run, and nothing changes.
    pub fn open(path: &Path) -> anyhow::Result<StoppedMatch> {
        let mut chart = ScoreChart::default();
        let (log, audit) = LogWriter::reopen(path, &mut chart)?;
        let mut stopped = StoppedMatch { audit, path: path.into(), log, chart, kept: None };
        stopped.kept = match stopped.find_entry() {
            Ok(kept) => kept,
            Err(_) if !stopped.has_keys_to_lose() => None,
            Err(error) => return Err(error),
        };
        Ok(stopped)
    }

    /// Several matches may have one seed, so the log's name decides, unless it was renamed.
    fn find_entry(&self) -> anyhow::Result<Option<StoredMatch>> {
        let (folder, commitment) =
            (folder_of(&self.path), self.audit.header.setup.seed.commitment());
        let mut alike = kept_in(folder)?;
        alike.retain(|entry| entry.commitment == commitment);
        let is_named = |entry: &&StoredMatch| entry.log == self.file_name();
        let is_renamed =
            |entry: &&StoredMatch| entry.log.as_ref().is_some_and(|log| !folder.join(log).exists());
        Ok(alike.iter().find(is_named).or_else(|| alike.iter().find(is_renamed)).cloned())
    }

    fn has_keys_to_lose(&self) -> bool {
        let is_open = |player: &PlayerSpec| matches!(player.kind, Kind::Remote | Kind::Human);
        !self.audit.is_over() && self.players().is_ok_and(|players| players.iter().any(is_open))
    }

    fn file_name(&self) -> Option<String> {
        self.path.file_name().map(|name| name.to_string_lossy().into())
    }

    /// Each seat's player, as the log has it.
    pub fn players(&self) -> Result<Vec<PlayerSpec>, BadSetting> {
        let players = self.audit.header.players.iter().map(|player| {
            let spec = player.spec.parse::<PlayerSpec>().map_err(|error| {
                let (seat, problem) = (player.seat, excerpt(error.to_string().as_bytes()));
                BadSetting(format!("the log's player in seat {seat} is unknown: {problem}"))
            })?;
            Ok(PlayerSpec { name: Some(player.name.clone()), ..spec })
        });
        players.collect()
    }

    /// A warning, if a built-in player is no longer the one that began the match. The match can go
    /// on, as it can with a program that was edited: its games cannot be taken out of its log.
    pub fn version_warning(&self) -> Option<String> {
        let Header { players, setup, .. } = &self.audit.header;
        let changed = players.iter().find(|player| {
            let spec = player.spec.parse::<PlayerSpec>();
            spec.is_ok_and(|spec| spec.kind.version(&setup.rules) != player.version)
        });
        let name = printable(&changed.filter(|_| !self.audit.is_over())?.name);
        Some(format!(
            "warning: this release has another version of {name} than the one that began the \
             match, so the score will mix the two; to measure against one, start a new match"
        ))
    }

    /// The `given` flags, with the match's own settings wherever none is given.
    pub fn flags(&self, given: TableFlags) -> anyhow::Result<TableFlags> {
        let mut logged = self.audit.header.settings.clone();
        logged.pause = self.kept.as_ref().map(|kept| kept.pause).or(logged.pause);
        inherit(given, &logged)
    }

    /// The rest of the match, for these `players` and the `flags` from [`StoppedMatch::flags`].
    pub fn resume(
        self,
        players: Vec<PlayerSpec>,
        flags: &TableFlags,
    ) -> anyhow::Result<Resumption> {
        let (name, folder) = (self.file_name(), folder_of(&self.path).to_owned());
        let StoppedMatch { audit, path, log, chart, kept } = self;
        let header = &audit.header;
        let mut settings = flags.settings(header.setup.clone(), players, LogTarget::File(path))?;
        settings.submissions = header.settings.submissions.clone();
        let entry = StoredMatch { log: name, ..kept.unwrap_or_default() };
        let mut earlier_seats = entry.seats.clone();
        if flags.port != header.settings.port.map(u64::from) {
            earlier_seats.iter_mut().for_each(|seat| seat.port = 0);
        } else if earlier_seats.is_empty() {
            avoid_students(&mut settings, &folder);
        }
        let options = SessionOptions {
            resume: Some((log, audit)),
            earlier_chart: chart,
            earlier_seats,
            ..SessionOptions::default()
        };
        Ok(Resumption { settings, options, entry })
    }
}

fn inherit(flags: TableFlags, logged: &TableSettings) -> anyhow::Result<TableFlags> {
    let time = |given: Option<Duration>, logged: Option<f64>| match (given, logged) {
        (None, Some(logged)) => seconds(&logged.to_string()).map(Some).map_err(|problem| {
            anyhow::anyhow!("the log's header has a time of {logged}: {problem}")
        }),
        _ => Ok(given),
    };
    // On another address, the default for keys applies again.
    let keys = logged.seat_keys.filter(|_| flags.bind.is_none());
    let link = match flags.link.is_empty() {
        true => logged.links.iter().map(|&link| LinkFlag::try_from(link)).collect(),
        false => Ok(flags.link),
    };
    Ok(TableFlags {
        link: link.context("the log's header has a wrong link; give --link to replace it")?,
        pause: time(flags.pause, logged.pause)?,
        move_time: time(flags.move_time, logged.move_time)?,
        join_time: time(flags.join_time, logged.join_time)?,
        bye_time: time(flags.bye_time, logged.bye_time)?,
        retries: flags.retries.or(logged.retries.map(u64::from)),
        bind: flags.bind.or(logged.bind),
        port: flags.port.or(logged.port.map(u64::from)),
        seat_keys: flags.seat_keys || (keys == Some(true) && !flags.no_seat_keys),
        no_seat_keys: flags.no_seat_keys || keys == Some(false),
        log_info: flags.log_info || logged.log_info,
        sandbox: flags.sandbox.or_logged(logged.sandbox.as_ref()),
        ..flags
    })
}
