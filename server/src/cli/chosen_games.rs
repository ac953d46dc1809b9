//! The games of a log that a command goes through: all of them, or that of `--game`.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use games::search::Options;
use games::search::review::Review;

use super::replay::check_has;
use super::verify::report_torn;
use crate::record::played::{LoggedGames, PlayedGame, USUAL_REVIEW};
use crate::record::{Header, audit_file};
use crate::rules::{self, LoadedRules};
use crate::settings::BadSetting;
use crate::terminal::output;

/// The playouts for each turn in the review of a hosted game, unless `--nodes` says otherwise.
const PLAYOUTS: u64 = 1000;

pub struct ChosenGames<'a> {
    log: &'a Path,
    pub header: Header,
    /// See [`LoggedGames::rules`].
    rules: Option<Arc<LoadedRules>>,
    pub numbers: RangeInclusive<u64>,
    /// Whether `--game` was given.
    pub is_one_chosen: bool,
}

impl<'a> ChosenGames<'a> {
    /// Verifies all of `log` first, so that a bad log causes no partial output.
    pub fn of(log: &'a Path, game: Option<u64>) -> anyhow::Result<ChosenGames<'a>> {
        let audit = audit_file(log, &mut ())?;
        report_torn(&audit);
        game.map_or(Ok(()), |game| check_has(&audit, game))?;
        let numbers = game.map_or(1..=audit.tally.games(), |game| game..=game);
        let is_one_chosen = game.is_some();
        Ok(ChosenGames { log, header: audit.header, rules: None, numbers, is_one_chosen })
    }

    /// The same, for games that are to be reviewed. `rules` is the value of `--rules`.
    pub fn to_review(
        log: &'a Path,
        game: Option<u64>,
        rules: Option<&str>,
    ) -> anyhow::Result<ChosenGames<'a>> {
        let mut games = ChosenGames::of(log, game)?;
        let logged = &games.header.setup.rules;
        games.rules = rules::require(rules, logged).map_err(BadSetting::from)?;
        if games.rules.is_none() {
            logged.empty_position().context("cannot review this log")?;
        }
        Ok(games)
    }

    /// The review of one of them. `nodes` is the value of `--nodes`.
    pub fn review(&self, played: &PlayedGame, nodes: Option<u64>) -> anyhow::Result<Review> {
        match self.rules {
            Some(_) => Ok(played.review_by_rules(nodes.unwrap_or(PLAYOUTS))?),
            None => {
                played.review(Options { nodes, ..USUAL_REVIEW }).context("cannot review this log")
            }
        }
    }

    /// Gives each to `take`, for as long as anybody reads the output.
    pub fn each(
        &self,
        mut take: impl FnMut(PlayedGame) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        self.find_map(|played| take(played).map(|()| None::<()>)).map(drop)
    }

    /// The same, but only until `look` finds something in one.
    pub fn find_map<T>(
        &self,
        mut look: impl FnMut(PlayedGame) -> anyhow::Result<Option<T>>,
    ) -> anyhow::Result<Option<T>> {
        let unreadable = || format!("cannot read {}", self.log.display());
        let mut games = LoggedGames::open(self.log).with_context(unreadable)?;
        games.rules.clone_from(&self.rules);
        for number in self.numbers.clone().take_while(|_| !output::is_closed()) {
            let played = games.find(|record| record.game == number).with_context(unreadable)?;
            let played = played.with_context(|| format!("{} has changed", self.log.display()))?;
            if let Some(found) = look(played)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Says why nothing was printed, if there was no game.
    pub fn note_if_none(&self) {
        if self.numbers.is_empty() {
            output::note("the log holds no game");
        }
    }
}
