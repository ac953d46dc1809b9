//! Refusing matches that the `gomocup:` and `prolog:` protocols cannot describe. Both were made for
//! the line game with two players.

use games::core::{Rules, Setup};
use games::{BlockPolicy, First, Seat};

use crate::{Kind, Unfit};

/// The board that Gomocup engines are usually written for.
pub const GOMOCUP_PARAMETERS: &[(&str, u64)] = &[("size", 15), ("line", 5)];

pub(crate) fn check_rules(kind: &Kind, rules: &Rules) -> Result<(), Unfit> {
    let who = match kind {
        Kind::Gomocup(_) => "a gomocup: engine",
        Kind::Prolog { .. } => "a prolog: client",
        _ => return Ok(()),
    };
    if rules.game() != "line" {
        let game = rules.game_type().map_or("this game", |game| game.title);
        return unfit(format!("{who} cannot play {game}"), "a preset such as ttt1");
    }
    let is_small = rules.parameter("size").is_some_and(|size| size < 5);
    let five = if is_small { "--size 15 --line 5" } else { "--line 5" };
    let wants_five = matches!(kind, Kind::Gomocup(_)) && rules.parameter("line") != Some(5);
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

/// A `prolog:` client either opens or answers, and is never told which. So every game must have
/// the same opener.
pub(crate) fn check_setup(kind: &Kind, setup: &Setup, seat: Seat) -> Result<(), Unfit> {
    let Kind::Prolog { .. } = kind else { return Ok(()) };
    if setup.first == First::Rotate && setup.games > 1 {
        let fix = format!("--first {seat} if it opens, or --first {} if it answers", other(seat));
        return unfit(format!("the prolog: client in seat {seat} cannot change sides"), fix);
    }
    if setup.has_openings() {
        let fix = if setup.book.is_some() { "no --book" } else { "--openings 0" };
        return unfit("a prolog: client cannot be told of moves made for it", fix);
    }
    Ok(())
}

/// Assumes that a `prolog:` client is the classic kind, which moves second, unless `--first` names
/// it.
pub(crate) fn check_side_is_named(kind: &Kind, setup: &Setup, seat: Seat) -> Result<(), Unfit> {
    if matches!(kind, Kind::Prolog { .. }) && setup.first == First::Rotate {
        return unfit("a prolog: client only moves second", format!("--first {}", other(seat)));
    }
    Ok(())
}

/// The number of the other seat of two.
pub(super) fn other(seat: Seat) -> u8 {
    3 - seat.number().min(2)
}

fn unfit(cause: impl Into<String>, fix: impl Into<String>) -> Result<(), Unfit> {
    Err(Unfit { cause: cause.into(), fix: fix.into() })
}
