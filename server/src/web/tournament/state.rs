//! What a tournament's page is sent, as `docs/classroom.md` describes it. Anyone may see it.

use serde::Serialize;
use serde_json::{Value, json};

use super::samples::SampleGame;
use crate::tournament::run::lobby::RemotePlayer;
use crate::tournament::run::runner::Runner;
use crate::tournament::stats::standings::Standings;

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum RoundStatus {
    Lobby,
    Playing,
    Over,
}

/// A remote player's tile in the lobby.
#[derive(Debug, Serialize)]
struct LobbyEntry<'a> {
    name: &'a str,
    port: u16,
    state: LobbyStatus,
    opponents: Vec<&'a str>,
}

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum LobbyStatus {
    Playing,
    /// It kept timing out, and is offered no more games.
    Stuck,
    Connected,
    Absent,
}

/// The state while `runner` is in the lobby or playing.
pub fn running(runner: &Runner, standings: &Standings) -> Value {
    let status = if runner.starter.is_some() { RoundStatus::Lobby } else { RoundStatus::Playing };
    describe(runner, status, standings, None)
}

/// The last state. It has the games, since a page can no longer ask for them.
pub fn last(runner: &Runner, games: &[SampleGame]) -> Value {
    describe(runner, RoundStatus::Over, &Standings::of(&runner.results), Some(games))
}

fn describe(
    runner: &Runner,
    status: RoundStatus,
    standings: &Standings,
    games: Option<&[SampleGame]>,
) -> Value {
    let lobby = runner.lobby.each().map(|(at, remote)| lobby_entry(runner, at, remote));
    json!({
        "stage": status,
        "host": runner.lobby.hosts[0],
        "has_keys": runner.lobby.each().any(|(_, remote)| remote.port.key().is_some()),
        "lobby": lobby.collect::<Vec<_>>(),
        "report": standings,
        "games": games,
    })
}

/// `at` is the player's place in the roster.
fn lobby_entry<'a>(runner: &'a Runner, at: usize, remote: &'a RemotePlayer) -> LobbyEntry<'a> {
    let table = runner.tables().find(|players| players.contains(&at));
    let others = table.into_iter().flatten().filter(|&&other| other != at);
    let roster = &runner.results.schedule.plan.players;
    LobbyEntry {
        name: &remote.name,
        port: remote.port.address().port(),
        state: match table {
            Some(_) => LobbyStatus::Playing,
            None if runner.is_set_aside(at) => LobbyStatus::Stuck,
            None if remote.is_waiting() || remote.has_just_played() => LobbyStatus::Connected,
            None => LobbyStatus::Absent,
        },
        opponents: others.map(|&other| roster[other].name.as_str()).collect(),
    }
}
