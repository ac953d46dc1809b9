//! Which players can be given a table now, and which are worth waiting for.

use std::time::Duration;

use games::Seat;
use player_agent::Kind;

use super::health::Health;
use super::lobby::{Lobby, RemotePlayer};
use super::queue::Readiness;
use super::settings::RunSettings;
use crate::competition::run::job::Played;
use crate::settings::JOIN_TIME;

/// Between two batches a remote player is away for a moment. It has left only after this long.
const DEPARTURE_TIME: Duration = Duration::from_secs(2);

/// How long a remote player who is away is waited for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WaitFor {
    JoinTime,
    /// Until some remote player has finished a game, and then for the join time. A round that the
    /// teacher starts before the class has connected must not end at once.
    FirstGame,
    Ever,
}

/// Players are known by their places in the roster.
pub struct Availability {
    pub lobby: Lobby,
    pub(super) health: Health,
    kinds: Vec<Kind>,
    /// For each player, how many tables it is at.
    seated: Vec<usize>,
    /// `None` is no limit.
    join_time: Option<Duration>,
    wait_for: WaitFor,
}

impl Availability {
    pub(super) fn new(lobby: Lobby, settings: &RunSettings, wait_for: WaitFor) -> Availability {
        let join_time = settings.flags.join_time.unwrap_or(JOIN_TIME);
        Availability {
            lobby,
            health: Health::new(settings.players.len()),
            kinds: settings.players.iter().map(|player| player.kind.clone()).collect(),
            seated: vec![0; settings.players.len()],
            join_time: Some(join_time).filter(|limit| !limit.is_zero()),
            wait_for,
        }
    }

    /// Takes in the remote player whose port was the last to be opened in the lobby.
    pub(super) fn add_latecomer(&mut self) {
        self.health.add_player();
        self.kinds.push(Kind::Remote);
        self.seated.push(0);
        if let Some(Some(remote)) = self.lobby.remotes.last_mut() {
            remote.mark_seen();
        }
    }

    /// Notes that `players` have gone to a table.
    pub(super) fn seat(&mut self, players: &[usize]) {
        players.iter().for_each(|&player| self.seated[player] += 1);
    }

    /// Notes that a table has ended, and how its players behaved there.
    pub(super) fn release(&mut self, played: &Played) {
        let Played { new_games, no_shows, never_joined, .. } = played;
        for (seat, &player) in Seat::all(Seat::MAX).zip(&new_games.batch.players) {
            self.seated[player] -= 1;
            if let Some(remote) = &mut self.lobby.remotes[player] {
                remote.leave_table(!no_shows.contains(&seat));
                if self.wait_for == WaitFor::FirstGame && new_games.games > 0 {
                    self.wait_for = WaitFor::JoinTime;
                }
            }
        }
        self.health.record(new_games, never_joined);
    }

    /// Lets each suspended player play again if its author has restarted it.
    pub(super) fn readmit_restarted_players(&mut self) {
        for player in 0..self.seated.len() {
            if self.is_suspended(player)
                && self.seated[player] == 0
                && self.lobby.remotes[player].as_mut().is_some_and(RemotePlayer::is_restarted)
            {
                self.health.reset(player);
            }
        }
    }

    /// The remote players who are away now, in the order in which they left. `before` is the last
    /// such list.
    pub(super) fn departures(&self, before: &[usize]) -> Vec<usize> {
        let is_away = |player: usize| {
            let is_gone = |remote: &RemotePlayer| self.seated[player] == 0 && !remote.is_waiting();
            self.is_suspended(player) || self.lobby.remotes[player].as_ref().is_some_and(is_gone)
        };
        let limit = self.join_time.map_or(DEPARTURE_TIME, |limit| (limit / 2).min(DEPARTURE_TIME));
        let has_just_left = |&(player, remote): &(usize, &RemotePlayer)| {
            is_away(player)
                && !before.contains(&player)
                && (self.is_suspended(player) || !remote.was_seen_within(Some(limit)))
        };
        let mut just_left: Vec<_> = self.lobby.each().filter(has_just_left).collect();
        just_left.sort_by_key(|(_, remote)| remote.last_seen());
        let still_away = before.iter().copied().filter(|&player| is_away(player));
        still_away.chain(just_left.into_iter().map(|(player, _)| player)).collect()
    }

    /// Whether a remote player hangs so often that it gets no games until it is restarted. They
    /// are left unplayed rather than forfeited, since its author is in the room and can fix it.
    pub fn is_suspended(&self, player: usize) -> bool {
        self.lobby.remotes[player].is_some() && self.health.reason_to_exclude(player, &[]).is_some()
    }

    /// Whether a remote player has stayed away for the join time.
    pub fn is_absent(&self, remote: &RemotePlayer) -> bool {
        !remote.is_waiting() && !remote.was_seen_within(self.join_time)
    }

    /// Whether `player` is here, or may be on its way.
    pub fn is_expected(&self, player: usize) -> bool {
        let may_come = |remote| !self.is_suspended(player) && !self.is_absent(remote);
        self.wait_for != WaitFor::JoinTime
            || self.lobby.remotes[player].as_ref().is_none_or(may_come)
    }

    /// Whether `player` could take a seat now.
    pub(super) fn is_free(&self, player: usize) -> bool {
        match (&self.lobby.remotes[player], &self.kinds[player]) {
            (Some(remote), _) => {
                self.seated[player] == 0 && remote.is_waiting() && !self.is_suspended(player)
            }
            // Clients that connect to the same port could reach each other's table.
            (None, &Kind::Prolog { port: own @ 1.., .. }) => {
                let mut others = self.kinds.iter().zip(&self.seated);
                !others.any(|(kind, &tables)| {
                    tables > 0 && matches!(*kind, Kind::Prolog { port, .. } if port == own)
                })
            }
            (None, _) => true,
        }
    }

    /// Whether `players` can be given a table together.
    pub(super) fn readiness(&self, players: &[usize]) -> Readiness {
        // A program that has yet to move might hang, so it gets one table and not all of them.
        let is_on_trial = |at: usize| {
            self.kinds[at].is_outside() && self.health.has_never_moved(at) && self.seated[at] > 0
        };
        if let Some(&player) = players.iter().find(|&&player| !self.is_free(player)) {
            Readiness::WaitingFor(player)
        } else if players.iter().any(|&at| self.health.is_slow(at) || is_on_trial(at)) {
            Readiness::LowPriority
        } else {
            Readiness::Ready
        }
    }
}
