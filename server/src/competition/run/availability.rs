//! Which players can be given a table now, and which are worth waiting for.

use std::time::Duration;

use player_agent::Kind;

use super::lobby::RemotePlayer;
use super::queue::Prospect;
use super::runner::Runner;
use crate::competition::store::departures;

/// A remote player has gone once it has been away for this long.
const MOMENT: Duration = Duration::from_secs(2);

impl Runner {
    /// Gives a fresh start to each player that was set aside, and whose author has run it again.
    pub(super) fn take_back_restarted_players(&mut self) {
        for player in 0..self.seated.len() {
            if self.is_set_aside(player)
                && self.seated[player] == 0
                && self.lobby.remotes[player].as_mut().is_some_and(RemotePlayer::is_restarted)
            {
                self.health.note_replacement(player);
            }
        }
    }

    /// Keeps the list of those who are away up to date, in the results and in the folder.
    pub(super) fn note_departures(&mut self) -> anyhow::Result<()> {
        let is_away = |player: usize| {
            let is_gone = |remote: &RemotePlayer| self.seated[player] == 0 && !remote.is_waiting();
            self.is_set_aside(player) || self.lobby.remotes[player].as_ref().is_some_and(is_gone)
        };
        let before = &self.results.departures;
        let mut away: Vec<usize> = before.iter().copied().filter(|&one| is_away(one)).collect();
        // Between two batches a player is gone for a moment, which is not leaving.
        let mut gone: Vec<_> = (self.lobby.each())
            .filter(|&(player, _)| is_away(player) && !before.contains(&player))
            .filter(|&(player, remote)| {
                let patience = self.patience.map_or(MOMENT, |limit| (limit / 2).min(MOMENT));
                self.is_set_aside(player) || !remote.is_expected(Some(patience))
            })
            .collect();
        gone.sort_by_key(|(_, remote)| remote.last_seen());
        away.extend(gone.into_iter().map(|(player, _)| player));
        if away != *before {
            departures::write(&self.folder.path, &self.results.schedule.plan, &away)?;
            self.results.departures = away;
            self.results.revision += 1;
        }
        Ok(())
    }

    /// Whether a remote player hangs so that it is offered no games until it is restarted. They
    /// are left unplayed rather than forfeited, since its author is in the room and can fix it.
    pub fn is_set_aside(&self, player: usize) -> bool {
        self.lobby.remotes[player].is_some() && self.health.reason_to_exclude(player, &[]).is_some()
    }

    /// Whether a remote player has stayed away for the join time.
    pub fn is_absent(&self, remote: &RemotePlayer) -> bool {
        !remote.is_waiting() && !remote.is_expected(self.patience)
    }

    /// Whether `player` is here, or may be on its way.
    pub fn is_expected(&self, player: usize) -> bool {
        // A round that is started before the class has come must not end for want of it.
        let is_too_early = self.steering.is_some() && !self.has_remote_played;
        let is_near = |remote| !self.is_set_aside(player) && !self.is_absent(remote);
        self.stays() || is_too_early || self.lobby.remotes[player].as_ref().is_none_or(is_near)
    }

    /// Whether `player` could take a seat now.
    pub(super) fn is_free(&self, player: usize) -> bool {
        let players = &self.run_settings.players;
        match (&self.lobby.remotes[player], &players[player].kind) {
            (Some(remote), _) => {
                self.seated[player] == 0 && remote.is_waiting() && !self.is_set_aside(player)
            }
            // Clients that connect to the same port could reach each other's table.
            (None, &Kind::Prolog { port: own @ 1.., .. }) => !self.tables().flatten().any(
                |&other| matches!(players[other].kind, Kind::Prolog { port, .. } if port == own),
            ),
            (None, _) => true,
        }
    }

    pub(super) fn prospect(&self, players: &[usize]) -> Prospect {
        // A program that might hang gets one table, not all of them.
        let is_unproven = |at: usize| {
            self.run_settings.players[at].kind.is_outside()
                && self.health.is_untried(at)
                && self.seated[at] > 0
        };
        if let Some(&player) = players.iter().find(|&&player| !self.is_free(player)) {
            Prospect::WaitFor(player)
        } else if players.iter().any(|&at| self.health.is_slow(at) || is_unproven(at)) {
            Prospect::PlayLast
        } else {
            Prospect::Play
        }
    }
}
