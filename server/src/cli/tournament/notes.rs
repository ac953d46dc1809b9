//! What `referee tournament` says on stderr before the first game, and after the last.

use std::path::Path;

use protocol::text::printable;

use crate::common::words::{count, list};
use crate::competition::plan::shard::Shard;
use crate::competition::run::lobby::{HANDOUT, Lobby};
use crate::competition::run::runner::Runner;
use crate::competition::stats::results::Results;
use crate::competition::stats::standings::Standings;
use crate::competition::store::folder::{self, Folder, RosterChange};
use crate::competition::store::logs::RETIRED;
use crate::process::signals;
use crate::terminal::output;

/// Says what has changed since the last run, what to beware of, and where this run begins. Each of
/// `changes` is a player's name, and one of its files.
pub fn introduce(folder: &Folder, results: &Results, changes: &[(String, String)]) {
    note_changes(folder, changes);
    if let Some(RosterChange { added, removed, retired_logs }) = &folder.roster_change {
        for (names, what) in [(removed, "no longer in"), (added, "new in")] {
            if !names.is_empty() {
                output::note(format!("{what} this tournament: {}", printable(&list(names))));
            }
        }
        if *retired_logs > 0 {
            let (logs, place) = (count(*retired_logs, "log"), folder.path.join(RETIRED));
            output::note(format!("moved {logs} to {}, where they do not count", place.display()));
        }
    }
    for warning in &results.forewarnings {
        output::note(format!("warning: {warning}"));
    }
    match (results.totals().games, results.unfinished().next()) {
        (0, _) => {}
        (_, None) if results.shard != Shard::WHOLE => {
            output::note("nothing was played: this shard is already over");
        }
        (_, None) => output::note(
            "nothing was played: this tournament is over; to play it anew, choose another --out",
        ),
        (games, Some(_)) => output::note(format!("carrying on after {}", count(games, "game"))),
    }
}

/// Says why games that were played are played again.
pub fn note_changes(folder: &Folder, changes: &[(String, String)]) {
    for (name, file) in changes {
        output::note(printable(&format!("{name} has changed ({file}), so it plays anew")));
    }
    if folder.retried > 0 {
        let batches = if folder.retried == 1 {
            "1 batch".into()
        } else {
            format!("{} batches", folder.retried)
        };
        output::note(format!(
            "playing {batches} again, in which a program lacked a package or failed in another sandbox"
        ));
    }
}

/// Says where each remote player joins.
pub fn announce(lobby: &Lobby, out: &Path) {
    for (place, remote) in lobby.each() {
        output::note(format!("{} ({})", remote.port.listening_line(place + 1), remote.name));
    }
    if lobby.each().next().is_some() {
        let handout = out.join(HANDOUT);
        output::note(format!("this machine is {}; see {}", list(&lobby.hosts), handout.display()));
    }
}

/// Says where the results are, and what is left to do.
pub fn advise(runner: &Runner, standings: &Standings, out: &Path) {
    let (results, lobby) = (&runner.results, &runner.lobby);
    let mut owes = vec![false; lobby.remotes.len()];
    for number in results.unfinished() {
        for &player in results.schedule.pairing_of(number) {
            owes[player] = true;
        }
    }
    for (player, remote) in lobby.each().filter(|(at, _)| owes[*at] && !signals::interrupted()) {
        if runner.is_set_aside(player) {
            output::note(format!(
                "{} kept timing out, so its other games are skipped",
                remote.name
            ));
        } else if runner.is_absent(remote) {
            output::note(format!("{} is absent, so its games are skipped", remote.name));
        }
    }
    if !standings.complete {
        let left = count(standings.planned - standings.games, "game");
        output::note(format!("{left} left: run the same command again to carry on"));
    }
    output::note(match &standings.shard {
        None => format!("the report is {}", out.join(folder::REPORT).display()),
        Some(_) => "when every shard is done, merge their folders with `referee standings`".into(),
    });
}
