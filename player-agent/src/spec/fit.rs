//! Refusing, before a match, a player that could not play it.

use games::{BlockPolicy, First, Rules, Seat, Setup};

use super::{Kind, PlayerSpec, SpecError};

impl PlayerSpec {
    /// Checks that this player can play `seat` of a match. The error names the flag to change.
    pub fn check(&self, setup: &Setup, seat: Seat) -> Result<(), SpecError> {
        self.kind.check_rules(&setup.rules)?;
        if let Kind::Prolog { .. } = self.kind {
            let other = 3 - seat.number().min(2);
            if !matches!(setup.first, First::Seat(first) if first != seat) {
                return Err(SpecError(format!(
                    "a prolog: client only moves second: use --first {other}"
                )));
            }
            if setup.openings > 0 {
                return Err(SpecError(
                    "a prolog: client cannot be told of moves made for it: use --openings 0".into(),
                ));
            }
        }
        Ok(())
    }
}

impl Kind {
    /// The part of [`PlayerSpec::check`] that a player can repeat from its `welcome`.
    pub(crate) fn check_rules(&self, rules: &Rules) -> Result<(), SpecError> {
        let who = match self {
            Kind::S1 | Kind::NimSum if rules.line().is_some() => {
                return Err(SpecError(format!(
                    "{self} plays only Nim: use the preset nim, or --player alphabeta"
                )));
            }
            Kind::Gomocup(_) => "a gomocup: engine",
            Kind::Prolog { .. } => "a prolog: client",
            _ => return Ok(()),
        };
        let Some(rules) = rules.line() else {
            return Err(SpecError(format!("{who} cannot play Nim: use a preset such as ttt1")));
        };
        let five = if rules.size < 5 { "--size 15 --line 5" } else { "--line 5" };
        let limits = [
            (rules.seats != 2, "knows only two players", "--seats 2"),
            (rules.block != BlockPolicy::Off, "cannot be told of a block", "--block off"),
            (matches!(self, Kind::Gomocup(_)) && rules.line != 5, "plays five in a line", five),
        ];
        let (causes, flags): (Vec<_>, Vec<_>) =
            limits.into_iter().filter(|limit| limit.0).map(|(_, why, flag)| (why, flag)).unzip();
        if causes.is_empty() {
            return Ok(());
        }
        Err(SpecError(format!("{who} {}: use {}", causes.join(" and "), flags.join(" "))))
    }
}
