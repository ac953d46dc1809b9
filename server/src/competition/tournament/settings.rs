//! How a tournament is run on this machine: each batch's match, and how many tables there are.

use std::collections::HashMap;
use std::path::PathBuf;

use games::{First, Seat};
use player_agent::{Kind, PlayerSpec};

use crate::bot::BotError;
use crate::competition::plan::roster::Entrant;
use crate::competition::plan::schedule::{Batch, Schedule};
use crate::competition::stats::results::Results;
use crate::competition::store::programs::Programs;
use crate::process::cores;
use crate::process::limits::{FileNeeds, LAUNCHED_FILES, REMOTE_FILES, TABLE_FILES, TooFewFiles};
use crate::settings::{BadSetting, LogTarget, Settings, TableFlags};

/// The most tables that play at once.
pub struct TableLimits {
    pub all: usize,
    /// Those of them that launch a player, and so need a core.
    pub launching: usize,
    /// Why there are fewer than by default, if there are.
    pub lowered_by: Option<TooFewFiles>,
}

/// How each batch is to be run.
pub struct RunSettings {
    folder: PathBuf,
    pub flags: TableFlags,
    /// Each player of the roster, with its name.
    pub players: Vec<PlayerSpec>,
    pub programs: Programs,
}

impl RunSettings {
    /// The settings for `schedule`, or why some pairing cannot play.
    pub fn new(
        folder: PathBuf,
        flags: TableFlags,
        schedule: &Schedule,
        programs: Programs,
    ) -> Result<RunSettings, BadSetting> {
        let mut players: Vec<PlayerSpec> =
            schedule.plan.players.iter().map(Entrant::spec).collect::<Result<_, _>>()?;
        for (player, entrant) in players.iter_mut().zip(&schedule.plan.players) {
            if let Some(Ok(built)) = programs.get(&entrant.player).map(|program| &program.built) {
                player.kind = built.clone();
            }
        }
        let run_settings = RunSettings { folder, flags, players, programs };
        run_settings.check(schedule)?;
        Ok(run_settings)
    }

    /// The same settings for a `schedule` with other players.
    pub fn for_schedule(&self, schedule: &Schedule) -> Result<RunSettings, BadSetting> {
        RunSettings::new(self.folder.clone(), self.flags.clone(), schedule, self.programs.clone())
    }

    /// Why `player` is a bot that could not be built, if it is.
    pub fn build_error(&self, player: usize) -> Option<&BotError> {
        self.programs.get(&self.players[player].kind.as_given())?.built.as_ref().err()
    }

    /// The match that `batch` is, or why its players cannot play it.
    pub fn match_settings(
        &self,
        schedule: &Schedule,
        batch: &Batch,
    ) -> Result<Settings, BadSetting> {
        let players = batch.players.iter().map(|&player| self.players[player].clone());
        let log = LogTarget::File(self.folder.join(schedule.log_name(batch.number)));
        // Remote players bring their own ports. With `bind`, launched ones would need keys too.
        let flags =
            TableFlags { concurrency: None, port: Some(0), bind: None, ..self.flags.clone() };
        flags.settings(batch.setup.clone(), players.collect(), log)
    }

    /// Checks that the players of every pairing can play it.
    fn check(&self, schedule: &Schedule) -> Result<(), BadSetting> {
        // For each `prolog:` client, whether it opens. It is written for one side.
        let mut sides = HashMap::new();
        for batch in schedule.first_batches().map(|number| schedule.batch(number)) {
            for (seat, &player) in Seat::all(Seat::MAX).zip(&batch.players) {
                let (kind, first) = (&self.players[player].kind, batch.setup.first);
                let opens = first == First::Seat(seat);
                if matches!(kind, Kind::Prolog { .. })
                    && (first == First::Rotate || *sides.entry(player).or_insert(opens) != opens)
                {
                    return Err(BadSetting(format!(
                        "{} is a prolog: client, and cannot change sides: use --first 1, and name \
                         it first if it opens, or last if it answers",
                        schedule.plan.players[player].name
                    )));
                }
            }
            self.match_settings(schedule, &batch)?;
        }
        Ok(())
    }

    /// How many tables the remaining batches get. By default there is one for each core, and as
    /// many more as remote players can fill by themselves.
    pub fn table_limits(&self, results: &Results) -> Result<TableLimits, TooFewFiles> {
        let (seats, batches) = (results.schedule.plan.seats(), results.unfinished().count());
        let asked = self.flags.concurrency.map(|tables| tables as usize);
        let remote = self.players.iter().filter(|player| player.kind == Kind::Remote).count();
        let launched = self.players.len() - remote;
        let launching = if launched > 0 { asked.unwrap_or_else(cores::available) } else { 0 };
        let mut all = (launching + remote / seats).min(asked.unwrap_or(usize::MAX)).min(batches);
        let needs = FileNeeds {
            shared: remote as u64 * REMOTE_FILES,
            each_table: TABLE_FILES + launched.min(seats) as u64 * LAUNCHED_FILES,
        };
        let lowered_by = match needs.make_room(all as u64, "--concurrency") {
            Err(too_few) if asked.is_none() && too_few.room > 0 => {
                all = too_few.room as usize;
                Some(too_few)
            }
            room => room.map(|()| None)?,
        };
        Ok(TableLimits { all, launching: launching.min(all), lowered_by })
    }
}
