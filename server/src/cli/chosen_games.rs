//! The games of a log that a command goes through: all of them, or that of `--game`.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use anyhow::Context;

use super::replay::check_has;
use super::verify::report_torn;
use crate::record::played::{LoggedGames, PlayedGame};
use crate::record::{Header, audit_file};
use crate::rules::LoadedRules;
use crate::terminal::output;

pub struct ChosenGames<'a> {
    log: &'a Path,
    pub header: Header,
    /// See [`LoggedGames::rules`].
    pub rules: Option<Arc<LoadedRules>>,
    pub numbers: RangeInclusive<u64>,
}

impl<'a> ChosenGames<'a> {
    /// Verifies all of `log` first, so that a bad log causes no partial output.
    pub fn of(log: &'a Path, game: Option<u64>) -> anyhow::Result<ChosenGames<'a>> {
        let audit = audit_file(log, &mut ())?;
        report_torn(&audit);
        game.map_or(Ok(()), |game| check_has(&audit, game))?;
        let numbers = game.map_or(1..=audit.tally.games(), |game| game..=game);
        Ok(ChosenGames { log, header: audit.header, rules: None, numbers })
    }

    /// Gives each to `take`, for as long as anybody reads the output.
    pub fn each(
        &self,
        mut take: impl FnMut(PlayedGame) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let unreadable = || format!("cannot read {}", self.log.display());
        let mut games = LoggedGames::open(self.log).with_context(unreadable)?;
        games.rules.clone_from(&self.rules);
        for number in self.numbers.clone().take_while(|_| !output::is_closed()) {
            let found = games.find(|record| record.game == number).with_context(unreadable)?;
            take(found.with_context(|| format!("{} has changed", self.log.display()))?)?;
        }
        Ok(())
    }

    /// Says why nothing was printed, if there was no game.
    pub fn note_if_none(&self) {
        if self.numbers.is_empty() {
            output::note("the log holds no game");
        }
    }
}
