//! `referee serve --tables N`: practice tables that stay open, each for one remote player.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use games::Seat;
use player_agent::{Kind, PlayerSpec};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::CommandResult;
use super::play::OutputFlags;
use crate::common::keys;
use crate::common::words::{count, list};
use crate::net::{SeatPort, addresses};
use crate::process::signals;
use crate::record::event::{Event, View};
use crate::referee::control::Stop;
use crate::referee::session::{OnFault, Options, Report, Session};
use crate::settings::{BadSetting, LogTarget, MatchFlags, Settings};
use crate::terminal::output;
use crate::tournament::run::lobby::nth_port;

/// The rest after a match, so that a bot that always joins again cannot flood the screen.
const BREATHER: Duration = Duration::from_millis(500);

/// One table, with the port that outlives its matches.
struct Table {
    /// From 1.
    number: u64,
    settings: Settings,
    /// The remote player's seat.
    seat: Seat,
    port: Arc<SeatPort>,
    /// Whether `--seed` was given. Each match then derives its own from it.
    is_seeded: bool,
    json: bool,
}

/// Shows a match's first trouble, at the table whose number it holds until then.
struct FirstTrouble(Option<u64>);

impl View for FirstTrouble {
    fn event(&mut self, event: &Event<'_>) {
        if let Event::Trouble { place, what, .. } = event
            && let Some(table) = self.0.take()
        {
            output::note(format!("table {table}: seat {} {what}", place.seat));
        }
    }
}

/// Keeps `tables` tables open until Ctrl-C.
pub async fn serve(tables: u64, flags: &MatchFlags, shown: &OutputFlags) -> CommandResult {
    let has_copies = flags.table.concurrency.is_some_and(|each| each > 1);
    if has_copies || shown.trace.is_some() || shown.http.is_some() {
        let problem = "--tables plays many matches; --concurrency, --trace and --http are for one";
        return Err(BadSetting(format!("{problem}: leave them out")).into());
    }
    let (settings, seat) = settings(flags)?;
    let closing = CancellationToken::new();
    let mut open = Vec::new();
    for number in 1..=tables {
        let port = if settings.port == 0 { 0 } else { nth_port(settings.port.into(), number - 1)? };
        let key = settings.seat_keys.then(keys::new_key);
        let port = Arc::new(SeatPort::open(SocketAddr::new(settings.bind, port), key)?);
        let (settings, is_seeded) = (settings.clone(), flags.game.seed.is_some());
        open.push(Table { number, settings, seat, port, is_seeded, json: shown.json });
    }
    let interrupt = closing.clone();
    signals::on_interrupt(move || interrupt.cancel())?;
    let mut playing = JoinSet::new();
    for table in open {
        let (address, number) = (table.port.address(), table.number);
        let key = table.port.key().map(|key| format!(" key {key}")).unwrap_or_default();
        output::note(format!("seat {seat} listening on {address}{key} (table {number})"));
        playing.spawn(table.stay_open(closing.clone()));
    }
    let hosts = addresses::reachable(settings.bind);
    if !hosts.is_empty() {
        output::note(format!("from another machine, this one is {}", list(&hosts)));
    }
    output::note(format!("{} open until Ctrl-C", count(tables, "table")));
    playing.join_all().await;
    Ok(signals::INTERRUPTED.into())
}

/// The match at every table, and its one remote seat: the first that is not named, if none is.
fn settings(flags: &MatchFlags) -> Result<(Settings, Seat), BadSetting> {
    let is_remote = |player: &PlayerSpec| player.kind == Kind::Remote;
    let mut named = flags.clone();
    if !named.game.player.iter().any(is_remote) {
        named.game.player.push(PlayerSpec { name: None, kind: Kind::Remote });
    }
    let mut settings = named.settings(None)?;
    let seats = Seat::all(Seat::MAX).zip(&settings.players);
    let remote: Vec<Seat> = seats.filter(|(_, one)| is_remote(one)).map(|(at, _)| at).collect();
    let (&[seat], false) = (remote.as_slice(), settings.has(&Kind::Human)) else {
        let problem = "a practice table has one remote seat, and programs in the others";
        return Err(BadSetting(format!("{problem}: change --player, or leave out --tables")));
    };
    // Thirty bots that keep joining again would fill a disk with logs that nobody asked for.
    settings.log = match settings.log {
        LogTarget::File(folder) => {
            std::fs::create_dir_all(&folder).map_err(|error| {
                let name = folder.display();
                BadSetting(format!("with --tables, --log is a folder; cannot make {name}: {error}"))
            })?;
            LogTarget::Folder { folder, label: String::new() }
        }
        _ => LogTarget::Nowhere,
    };
    Ok((settings, seat))
}

impl Table {
    async fn stay_open(self, closing: CancellationToken) {
        let mut presence = self.port.presence();
        for round in 1_u64.. {
            // The opponent is launched only once somebody calls.
            let called = closing.run_until_cancelled(presence.wait_for(|at| at.callers > 0));
            if called.await.is_none() {
                return;
            }
            match self.play(round, &closing).await {
                Ok(report) => self.show(&report),
                Err(error) => crate::cli::report(&error.context(format!("table {}", self.number))),
            }
            closing.run_until_cancelled(tokio::time::sleep(BREATHER)).await;
        }
    }

    async fn play(&self, round: u64, closing: &CancellationToken) -> anyhow::Result<Report> {
        let mut settings = Settings { port: 0, ..self.settings.clone() };
        settings.setup.seed = match self.is_seeded {
            true => settings.setup.seed.derive(format_args!("table/{}/{round}", self.number)),
            false => keys::new_seed(),
        };
        if let LogTarget::Folder { label, .. } = &mut settings.log {
            *label = format!("table-{}", self.number);
        }
        let view = FirstTrouble(Some(self.number));
        let options = Options {
            on_fault: OnFault::Tolerate,
            ports: vec![(self.seat, Arc::clone(&self.port))],
            slot: self.number as usize,
            ..Options::default()
        };
        let session = Session::open(settings, options)?;
        let control = session.control();
        let mut playing = std::pin::pin!(session.play(vec![Box::new(view)]));
        if let Some(report) = closing.run_until_cancelled(&mut playing).await {
            return Ok(report);
        }
        control.stop(Stop::Interrupted);
        Ok(playing.await)
    }

    /// One line for each match.
    fn show(&self, Report { summary, began, stop, .. }: &Report) {
        let (table, player) = (self.number, &summary.players[self.seat.index()]);
        if let Some(Stop::Fault { message, .. }) = stop {
            output::note(format!("table {table}: {message}"));
        }
        if !began {
            return;
        }
        if self.json {
            let mut line = serde_json::json!(summary);
            line["table"] = table.into();
            return output::print_json(&line);
        }
        output::print(&format!(
            "table {table}: {} won {}, drew {} and lost {} of {} ({})\n",
            player.name,
            player.wins,
            player.draws,
            player.losses,
            count(summary.games, "game"),
            count(player.forfeits, "forfeit"),
        ));
    }
}
