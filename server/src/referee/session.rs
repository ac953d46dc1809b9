//! One match from start to end: its ports, its log and its tables.
//!
//! [`Session::open`] opens everything that can fail (the ports and the log), so that a mistake
//! shows before any player starts. [`Session::play`] then gives each table a thread of its own.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, OnceLock};

use games::{Ledger, Seat};
use player_agent::Kind;
use tokio::sync::oneshot;

use crate::common::keys;
use crate::net::{Links, RemotePort, SeatPort};
use crate::process::cores::Cores;
use crate::record::chart::ScoreChart;
use crate::record::event::{Event, Place, View};
use crate::record::link::Link;
use crate::record::tally::Tally;
use crate::record::views::Views;
use crate::record::{Header, LoggedPlayer, PendingLog};
use crate::referee::control::Control;
pub use crate::referee::options::{Humans, MatchSeat, OnSeatFailure, SessionOptions};
pub use crate::referee::report::Report;
use crate::referee::scorer::{InitialState, Scorer};
use crate::referee::table::{self, MatchContext};
use crate::settings::Settings;

/// A match whose ports are open.
pub struct Session {
    settings: Settings,
    options: SessionOptions,
    /// For each table, each seat's port.
    ports: Vec<Vec<Arc<SeatPort>>>,
    /// The same seats, in one row.
    seats_to_keep: Vec<MatchSeat>,
    start: InitialState,
    ledger: Option<Ledger>,
    control: Control,
    /// Set once somebody has asked to change the links during the match.
    live_links: OnceLock<Arc<Links>>,
}

impl Session {
    /// Opens the ports, on the current runtime, and the log.
    pub fn open(settings: Settings, mut options: SessionOptions) -> anyhow::Result<Session> {
        let ports = (0..options.tables(&settings)).map(|table| {
            let seats = Seat::all(settings.setup.rules.seats);
            seats.map(|seat| open_port(&settings, &options, Place { table, seat })).collect()
        });
        let ports: Vec<_> = ports.collect::<anyhow::Result<_>>()?;
        let seats_to_keep = seats_to_keep(&settings, &options, &ports);
        let (start, ledger) = match options.resume.take() {
            Some((log, audit)) => {
                let seconds = audit.closing.map_or(0.0, |closing| closing.seconds);
                let past = Some((audit.tally, seconds));
                (InitialState { header: audit.header, past, log: Some(log) }, audit.ledger)
            }
            None => (fresh_start(&settings)?, settings.setup.ledger()),
        };
        let control = Control::new(settings.pause);
        Ok(Session {
            settings,
            options,
            ports,
            seats_to_keep,
            start,
            ledger,
            control,
            live_links: OnceLock::new(),
        })
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The score of the games that were played before, if the match is resumed.
    pub fn earlier_score(&self) -> Option<&Tally> {
        self.start.past.as_ref().map(|(tally, _)| tally)
    }

    /// How that score grew.
    pub fn earlier_chart(&self) -> &ScoreChart {
        &self.options.earlier_chart
    }

    /// The [`SessionOptions::earlier_seats`] with which this match can be resumed.
    pub fn seats_to_keep(&self) -> &[MatchSeat] {
        &self.seats_to_keep
    }

    /// The handle that stops, holds and steps this match.
    pub fn control(&self) -> Control {
        self.control.clone()
    }

    /// The handle that changes the links during play. They cost time, so they are set up only on
    /// request.
    ///
    /// A tournament has none, since its games are ranked. Nor do several tables, which each play a
    /// different game, so that a change has no one place in the log.
    pub fn live_links(&self) -> Option<Arc<Links>> {
        let is_ranked = self.options.on_seat_failure == OnSeatFailure::Forfeit;
        let new = || Arc::new(Links::new(&self.settings.links));
        (self.ports.len() == 1 && !is_ranked).then(|| Arc::clone(self.live_links.get_or_init(new)))
    }

    /// Every seat of every table, with its kind of player and its port.
    pub fn seats(&self) -> impl Iterator<Item = (Place, &Kind, &Arc<SeatPort>)> {
        self.ports.iter().enumerate().flat_map(|(table, ports)| {
            let seats = Seat::all(Seat::MAX).zip(&self.settings.players).zip(ports);
            seats.map(move |((seat, player), port)| (Place { table, seat }, &player.kind, port))
        })
    }

    /// Plays the match. When this returns, the log is closed and every launched player is gone.
    ///
    /// To end it early, use [`Session::control`] and go on awaiting this.
    pub async fn play(self, mut views: Vec<Box<dyn View>>) -> Report {
        let Session { settings, options, ports, start, ledger, control, live_links, .. } = self;
        let mut links = live_links.into_inner();
        if let Some(live) = &links {
            // It is the first view, so that a link change that answers a turn is logged with that
            // turn.
            views.insert(0, Box::new(Arc::clone(live)));
        } else if !settings.links.iter().all(Link::is_perfect) {
            links = Some(Arc::new(Links::new(&settings.links)));
        }
        let views = Arc::new(Views::new(views));
        if let Some(links) = &links {
            links.show_to(&views);
        }
        let scorer =
            Scorer::new(start, ports.len(), options.on_seat_failure, views, control, links);
        let context = Arc::new(MatchContext { settings, options, ports, ledger, scorer });
        let cores = Cores::allowed();
        let mut tables = Vec::new();
        for number in 0..context.ports.len() {
            let (done, finished) = oneshot::channel::<()>();
            let shared = Arc::clone(&context);
            let thread = std::thread::Builder::new().name(format!("table {}", number + 1));
            let started = thread.spawn(move || {
                table::run(&shared, number, cores);
                // The ports must be closed by the time that `play` returns.
                drop(shared);
                let _ = done.send(());
            });
            if let Err(error) = started {
                table::abandon(&context.scorer, error);
            }
            tables.push(finished);
        }
        if tables.is_empty() {
            // A resumed log that lacks only its closing line.
            context.scorer.seated(None);
            if let Err(broke) =
                table::check_solvent(&context.settings.setup, context.ledger.as_ref())
            {
                context.scorer.control.stop(broke);
            }
            context.scorer.leave();
        }
        for finished in tables {
            let _ = finished.await;
        }
        let report = context.scorer.report(None).expect("the last table to leave closes the match");
        context.scorer.views.tell(&Event::MatchOver(&report.summary));
        drop(context);
        // The ports' tasks drop their listeners when they next run.
        tokio::task::yield_now().await;
        report
    }
}

fn open_port(
    settings: &Settings,
    options: &SessionOptions,
    place: Place,
) -> anyhow::Result<Arc<SeatPort>> {
    let mut given = options.ports.iter().filter(|_| place.table == 0);
    if let Some((_, port)) = given.find(|(seat, _)| *seat == place.seat) {
        return Ok(Arc::clone(port));
    }
    let kind = &settings.players[place.seat.index()].kind;
    let ip = if *kind == Kind::Remote { settings.bind } else { Ipv4Addr::LOCALHOST.into() };
    let offset = place.table * settings.players.len() + place.seat.index();
    let earlier = options.earlier_seats.get(offset).cloned().unwrap_or_default();
    let port = match earlier.port {
        0 => RemotePort::nth_number(settings.port.into(), offset as u64)?,
        port => port,
    };
    // Our own agent always knows how to send a key. Other programs need one only with --seat-keys.
    let has_key = settings.seat_keys || !(*kind == Kind::Remote || kind.connects_itself());
    let key = has_key.then(|| earlier.key.unwrap_or_else(keys::new_key));
    let open = |port| SeatPort::open(SocketAddr::new(ip, port), key.clone());
    // Only a remote player has to find its old port again.
    let may_move = options.may_move_ports || (earlier.port > 0 && *kind != Kind::Remote);
    open(port).or_else(|error| if may_move { open(0) } else { Err(error) }).map(Arc::new)
}

/// A port with no key gets one here all the same, since the pages may ask a browser for it.
fn seats_to_keep(
    settings: &Settings,
    options: &SessionOptions,
    ports: &[Vec<Arc<SeatPort>>],
) -> Vec<MatchSeat> {
    let seats = ports.iter().flat_map(|table| table.iter().zip(&settings.players));
    let seats = seats.enumerate().map(|(offset, (port, player))| {
        let earlier = options.earlier_seats.get(offset).and_then(|seat| seat.key.as_deref());
        let key = || port.key().or(earlier).map_or_else(keys::new_key, String::from);
        MatchSeat { port: port.address().port(), key: (!options.launches(&player.kind)).then(key) }
    });
    seats.collect()
}

fn fresh_start(settings: &Settings) -> anyhow::Result<InitialState> {
    let players = settings.players.iter().zip(Seat::all(Seat::MAX)).map(|(player, seat)| {
        let name = player.name.clone().unwrap_or_else(|| player.kind.label());
        let version = player.kind.version(&settings.setup.rules);
        LoggedPlayer { seat, name, spec: player.kind.as_given(), version }
    });
    let log = PendingLog::new(&settings.log)?;
    let header = Header::new(settings.setup.clone(), players.collect(), settings.table_settings());
    Ok(InitialState { header, past: None, log })
}
