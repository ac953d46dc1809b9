//! Refusing, before a match, a player that could not play it.

use games::core::{Rules, Setup};
use games::{BlockPolicy, First, Seat};

use crate::Kind;
use crate::bridge::gtp;

/// The board that Gomocup engines are usually written for.
pub const GOMOCUP_PARAMETERS: &[(&str, u64)] = &[("size", 15), ("line", 5)];

/// Why a player cannot play a match.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{cause}: use {fix}")]
pub struct Unfit {
    /// What the player cannot do.
    pub cause: String,
    /// The flags of `referee run` under which it could play.
    pub fix: String,
}

impl Kind {
    /// Checks that this player can play `seat` of exactly this match.
    pub fn check_match(&self, setup: &Setup, seat: Seat) -> Result<(), Unfit> {
        self.check_rules(&setup.rules)?;
        let Kind::Prolog { .. } = self else { return Ok(()) };
        // A client either opens or answers, and is never told which. So every game must have the
        // same opener.
        if setup.first == First::Rotate && setup.games > 1 {
            let other = seat.opponent();
            let fix = format!("--first {seat} if it opens, or --first {other} if it answers");
            return unfit(format!("the prolog: client in seat {seat} cannot change sides"), fix);
        }
        if setup.has_openings() {
            let fix = if setup.book.is_some() { "no --book" } else { "--openings 0" };
            return unfit("a prolog: client cannot be told of moves made for it", fix);
        }
        Ok(())
    }

    /// As [`Kind::check_match`], however many games are played in the end. It assumes that a
    /// `prolog:` client is the classic kind, which moves second, unless `--first` names it.
    pub fn check_seat(&self, setup: &Setup, seat: Seat) -> Result<(), Unfit> {
        self.check_rules(&setup.rules)?;
        if matches!(self, Kind::Prolog { .. }) && setup.first == First::Rotate {
            let fix = format!("--first {}", seat.opponent());
            return unfit("a prolog: client only moves second", fix);
        }
        self.check_match(setup, seat)
    }

    /// The part of [`Kind::check_seat`] that a player can repeat from its `welcome`.
    pub fn check_rules(&self, rules: &Rules) -> Result<(), Unfit> {
        if rules.hosted().is_some() {
            self.check_hosted()?;
        } else if let (Kind::AlphaBeta(_), Err(why)) = (self, rules.empty_position()) {
            return unfit(why.to_string(), "random in place of alphabeta");
        }
        if let Some((game, _)) = self.scheme().filter(|(game, _)| game.name != rules.game()) {
            let fix = format!("the preset {}, or --player alphabeta", game.presets[0].name);
            return unfit(format!("{self} plays only {}", game.title), fix);
        }
        // Other protocols were made for a few games, with two players.
        let line = (rules.game() == "line", "a preset such as ttt1");
        let (who, (knows_game, games)) = match self {
            Kind::Gomocup(_) => ("a gomocup: engine", line),
            Kind::Prolog { .. } => ("a prolog: client", line),
            Kind::Gtp(_) => (gtp::WHO, (gtp::may_know(rules), gtp::GAMES)),
            _ => return Ok(()),
        };
        if !knows_game {
            let game = rules.game_type().map_or("this game", |game| game.title);
            return unfit(format!("{who} cannot play {game}"), games);
        }
        let is_small = rules.parameter("size").is_some_and(|size| size < 5);
        let five = if is_small { "--size 15 --line 5" } else { "--line 5" };
        let wants_five = matches!(self, Kind::Gomocup(_)) && rules.parameter("line") != Some(5);
        let limits = [
            (rules.seats != 2, "knows only two players", "--seats 2"),
            (rules.block != BlockPolicy::Off, "cannot be told of a block", "--block off"),
            (wants_five, "plays five in a line", five),
        ];
        let (causes, flags): (Vec<_>, Vec<_>) =
            limits.into_iter().filter(|limit| limit.0).map(|(_, why, flag)| (why, flag)).unzip();
        if causes.is_empty() {
            return Ok(());
        }
        unfit(format!("{who} {}", causes.join(" and ")), flags.join(" "))
    }

    /// The part of [`Kind::check_rules`] that is the same for every game in Python.
    pub(crate) fn check_hosted(&self) -> Result<(), Unfit> {
        match self {
            Kind::AlphaBeta(options) if !options.has_only_a_depth() => unfit(
                format!("{self} is for our own games; in a game in Python it takes only a depth"),
                "alphabeta:depth=D, or mcts:level=L",
            ),
            _ => Ok(()),
        }
    }
}

pub(crate) fn unfit<T>(cause: impl Into<String>, fix: impl Into<String>) -> Result<T, Unfit> {
    Err(Unfit { cause: cause.into(), fix: fix.into() })
}
