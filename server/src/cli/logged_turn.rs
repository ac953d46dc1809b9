//! Finding one turn in a log, for `replay --request` and `debug`.

use std::path::Path;
use std::time::Duration;

use anyhow::bail;
use games::core::{Game, Phase};
use games::{Action, Seat};
use protocol::Wants;
use protocol::message::{Turn, Welcome};

use super::replay::check_has;
use crate::record::audit_file_by;
use crate::record::event::{Event, View};
use crate::rules;
use crate::settings::{BadSetting, whole};

/// The two ways to name a turn of a game.
#[derive(Debug, clap::Args)]
#[group(multiple = false)]
pub struct TurnFlags {
    /// The turn of that game, counted from 1, as review and replay show it
    #[arg(long, value_name = "T", value_parser = whole::<1, { u64::MAX }>)]
    turn: Option<u64>,
    /// The same as the JSON's ply, counted from 0: --ply 7 is --turn 8
    #[arg(long, value_name = "P")]
    ply: Option<usize>,
}

impl TurnFlags {
    /// How many turns came before the one that was named.
    pub fn ply(&self) -> Option<usize> {
        self.turn.map(|turn| usize::try_from(turn - 1).unwrap_or(usize::MAX)).or(self.ply)
    }
}

/// A turn on which a player was asked to move.
pub struct LoggedTurn {
    /// What that player's seat was welcomed with.
    pub welcome: Welcome,
    /// The game as it was then.
    pub game: Game,
    id: u64,
}

impl LoggedTurn {
    /// The turn of `game` that had `ply` turns before it. `rules` is the value of `--rules`.
    pub fn find(log: &Path, rules: Option<&str>, game: u64, ply: usize) -> anyhow::Result<Self> {
        let mut finder =
            TurnFinder { wanted: (game, ply), ids: Default::default(), found: None, plies: None };
        let audit = audit_file_by(rules, log, &mut finder)?;
        // A log does not hold a hosted game's legal moves.
        rules::require(rules, &audit.header.setup.rules).map_err(BadSetting::from)?;
        check_has(&audit, game)?;
        let Some((id, asked)) = finder.found else {
            let (turn, plies) = (ply.saturating_add(1), finder.plies.unwrap_or(0));
            if ply < plies {
                bail!(
                    "nobody was asked at turn {turn} of game {game}: it was an opening, or unpaid"
                );
            }
            bail!("game {game} has no turn {turn}: use --turn 1 to {plies}");
        };
        Ok(LoggedTurn { welcome: audit.header.welcome(asked.mover()), game: asked, id })
    }

    /// Its message, for a player whose `hello` had these `wants`.
    pub fn message(&self, wants: Wants) -> Turn<Action> {
        let mut turn = Turn::as_wanted(&self.game, self.id, None, wants);
        let move_time = self.welcome.move_time_ms.map(Duration::from_millis);
        turn.set_times(&self.game, move_time, Duration::ZERO);
        turn
    }
}

/// Looks for one turn, counting each seat's ids on the way as a single table does.
struct TurnFinder {
    wanted: (u64, usize),
    ids: [u64; Seat::MAX as usize],
    /// The turn's id, and the game as it was then.
    found: Option<(u64, Game)>,
    /// The length of the wanted game, once it has gone by.
    plies: Option<usize>,
}

impl View for TurnFinder {
    fn event(&mut self, event: &Event<'_>) {
        match *event {
            Event::Turn(game) if game.phase() == Phase::Move => {
                let id = &mut self.ids[game.mover().index()];
                *id += 1;
                if (game.number(), game.ply()) == self.wanted {
                    self.found = Some((*id, game.clone()));
                }
            }
            Event::GameOver { record, .. } if record.game == self.wanted.0 => {
                self.plies = Some(record.turns.len());
            }
            _ => {}
        }
    }

    fn reason_to_stop(&self) -> Option<String> {
        self.plies.map(|_| "the game was found".into())
    }
}
