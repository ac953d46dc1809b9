//! Which players can be given a table now, and which are worth waiting for.

use std::time::Duration;

use games::Seat;
use player_agent::Kind;

use super::health::{Exclusion, Health};
use super::lobby::{Lobby, RemotePlayer};
use super::queue::Readiness;
use super::settings::RunSettings;
use crate::competition::run::job::Played;
use crate::settings::JOIN_TIME;

/// Who starts the round, and who ends it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Supervision {
    /// It starts at once, and ends when nothing more can be played.
    Unattended,
    /// If it has remote players, it starts on [`Order::Start`].
    StartedByTeacher,
    /// The same, and it then waits for absent players and latecomers until it is closed.
    StaysOpen,
}

/// Between two batches a remote player is away for a moment. It has left only after this long.
const DEPARTURE_TIME: Duration = Duration::from_secs(2);

/// One player of the roster, remote or launched.
struct Player {
    kind: Kind,
    /// How many tables it is at.
    tables: usize,
    health: Health,
}

impl Player {
    fn new(kind: Kind) -> Player {
        Player { kind, tables: 0, health: Health::default() }
    }
}

/// Players are known by their places in the roster.
pub struct Availability {
    pub lobby: Lobby,
    players: Vec<Player>,
    /// `None` is no limit.
    join_time: Option<Duration>,
    /// Whether some remote player has finished a game in this run.
    has_remote_played: bool,
    pub(super) supervision: Supervision,
}

impl Availability {
    pub(super) fn new(lobby: Lobby, settings: &RunSettings, supervision: Supervision) -> Self {
        let players = settings.players.iter().map(|one| Player::new(one.kind.clone())).collect();
        let join_time = Some(settings.flags.join_time.unwrap_or(JOIN_TIME));
        let join_time = join_time.filter(|limit| !limit.is_zero());
        Availability { lobby, players, join_time, has_remote_played: false, supervision }
    }

    /// Takes in the remote player whose port was the last to be opened in the lobby.
    pub(super) fn add_latecomer(&mut self) {
        self.players.push(Player::new(Kind::Remote));
        if let Some(Some(remote)) = self.lobby.remotes.last_mut() {
            remote.mark_seen();
        }
    }

    /// Closes the port of the remote player at `place`. Those after it move up.
    pub(super) fn remove(&mut self, place: usize) {
        self.players.remove(place);
        self.lobby.remotes.remove(place);
    }

    /// Notes that `players` have gone to a table.
    pub(super) fn seat(&mut self, players: &[usize]) {
        players.iter().for_each(|&at| self.players[at].tables += 1);
    }

    /// Notes that a table has ended, and how its players behaved there.
    pub(super) fn release(&mut self, Played { new_games, no_shows, never_joined, .. }: &Played) {
        for (seat, &at) in Seat::all(Seat::MAX).zip(&new_games.batch.players) {
            let Player { tables, health, .. } = &mut self.players[at];
            *tables -= 1;
            health.account += &new_games.accounts[seat.index()];
            if let Some(failed) = never_joined.iter().find(|failed| failed.seat == seat) {
                health.never_joined = Some(failed.clone());
            }
            if let Some(remote) = &mut self.lobby.remotes[at] {
                remote.leave_table(!no_shows.contains(&seat));
                self.has_remote_played |= new_games.games > 0;
            }
        }
    }

    /// Why `player` is not worth asking at a table with `pairing`, if it is not.
    pub(super) fn reason_to_exclude(&self, player: usize, pairing: &[usize]) -> Option<Exclusion> {
        let others = pairing.iter().filter(|&&at| at != player).map(|&at| &self.players[at].health);
        self.players[player].health.reason_to_exclude(&Vec::from_iter(others))
    }

    /// Lets each suspended player play again if its author has restarted it.
    pub(super) fn readmit_restarted_players(&mut self) {
        for player in 0..self.players.len() {
            if self.is_suspended(player)
                && self.players[player].tables == 0
                && self.lobby.remotes[player].as_mut().is_some_and(RemotePlayer::is_restarted)
            {
                self.players[player].health = Health { was_replaced: true, ..Health::default() };
            }
        }
    }

    /// The remote players who are away now, in the order in which they left. `before` is the last
    /// such list.
    pub(super) fn departures(&self, before: &[usize]) -> Vec<usize> {
        let limit = self.join_time.map_or(DEPARTURE_TIME, |limit| (limit / 2).min(DEPARTURE_TIME));
        self.away_for(limit, before)
    }

    /// Whether somebody is away who is not yet among the `departures`. Until that is settled,
    /// nothing tells whose fault its unplayed games are.
    pub fn is_anyone_leaving(&self, departures: &[usize]) -> bool {
        self.away_for(Duration::ZERO, departures) != departures
    }

    /// The departures, if whoever has been away for `limit` has left.
    pub(super) fn away_for(&self, limit: Duration, before: &[usize]) -> Vec<usize> {
        let is_away = |player: usize| {
            let is_gone = |remote: &RemotePlayer| {
                self.players[player].tables == 0 && !remote.port.has_caller()
            };
            self.is_suspended(player) || self.lobby.remotes[player].as_ref().is_some_and(is_gone)
        };
        let has_just_left = |&(player, remote): &(usize, &RemotePlayer)| {
            is_away(player)
                && !before.contains(&player)
                && (self.is_suspended(player) || !remote.was_seen_within(Some(limit)))
        };
        let mut just_left: Vec<_> = self.lobby.each().filter(has_just_left).collect();
        just_left.sort_by_key(|(_, remote)| remote.seen);
        let still_away = before.iter().copied().filter(|&player| is_away(player));
        still_away.chain(just_left.into_iter().map(|(player, _)| player)).collect()
    }

    /// Whether a remote player hangs so often that it gets no games until it is restarted. They
    /// are left unplayed rather than forfeited, since its author is in the room and can fix it.
    pub fn is_suspended(&self, player: usize) -> bool {
        self.lobby.remotes[player].is_some() && self.reason_to_exclude(player, &[]).is_some()
    }

    /// Whether a remote player has stayed away for the join time.
    pub fn is_absent(&self, remote: &RemotePlayer) -> bool {
        !remote.port.has_caller() && !remote.was_seen_within(self.join_time)
    }

    /// Whether `player` is here, or may be on its way.
    pub fn is_expected(&self, player: usize) -> bool {
        let may_come = |remote| !self.is_suspended(player) && !self.is_absent(remote);
        let waits_for_everyone = match self.supervision {
            Supervision::Unattended => false,
            // A round that the teacher starts before the class has connected must not end at once.
            Supervision::StartedByTeacher => !self.has_remote_played,
            Supervision::StaysOpen => true,
        };
        waits_for_everyone || self.lobby.remotes[player].as_ref().is_none_or(may_come)
    }

    /// Whether `player` could take a seat now.
    pub(super) fn is_free(&self, player: usize) -> bool {
        match (&self.lobby.remotes[player], &self.players[player].kind) {
            (Some(remote), _) => {
                self.players[player].tables == 0
                    && remote.port.has_caller()
                    && !self.is_suspended(player)
            }
            // Clients that connect to the same port could reach each other's table.
            (None, &Kind::Prolog { port: own @ 1.., .. }) => !self.players.iter().any(|one| {
                one.tables > 0 && matches!(one.kind, Kind::Prolog { port, .. } if port == own)
            }),
            (None, _) => true,
        }
    }

    /// Whether `players` can be given a table together.
    pub(super) fn readiness(&self, players: &[usize]) -> Readiness {
        // A program that has yet to move might hang, so it gets one table and not all of them.
        let may_be_slow = |Player { kind, tables, health }: &Player| {
            health.is_slow() || (kind.is_outside() && health.account.moves == 0 && *tables > 0)
        };
        if let Some(&player) = players.iter().find(|&&player| !self.is_free(player)) {
            Readiness::WaitingFor(player)
        } else if players.iter().any(|&at| may_be_slow(&self.players[at])) {
            Readiness::LowPriority
        } else {
            Readiness::Ready
        }
    }
}
