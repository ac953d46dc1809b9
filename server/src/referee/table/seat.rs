//! One seat of a table: its connection, and the process behind it if we launched one.

use std::sync::Arc;
use std::time::Duration;

use games::Seed;
use player_agent::{Kind, PlayerSpec};
use protocol::message::{ToPlayer, Welcome};
use protocol::text::printable;

use super::MatchContext;
use super::idle_watch::IdleWatch;
use crate::common::keys;
use crate::net::{
    Arrival, Connection, Disconnect, LinkState, Offer, Rejection, SeatPort, WireReporter,
};
use crate::process::launch::Launch;
use crate::process::output::Echo;
use crate::process::player::Process;
use crate::record::event::{Event, Place};
use crate::record::link;
use crate::record::wording::for_people;
use crate::referee::failure::{Departure, FailedSeat};
use crate::referee::news::{News, Notifier};
use crate::referee::options::Humans;

/// How long a player whose socket closed is given to exit, so that the cause can be told.
const EXIT_TIME: Duration = Duration::from_millis(250);

/// A program that answered within this time is likely to do so again.
const QUICK_ANSWER: Duration = Duration::from_micros(200);

/// The most bytes of `start` and `end` that wait for a built-in player's next turn.
const MAX_HELD_BACK: usize = 4096;

pub struct SeatState<'a> {
    context: &'a MatchContext,
    pub place: Place,
    pub player: &'a PlayerSpec,
    pub port: &'a SeatPort,
    pub connection: Option<Connection>,
    pub process: Option<Process>,
    /// The name in the first `hello`.
    hello_name: Option<String>,
    /// Set when the match begins. Before that, a player who leaves takes its name with it.
    pub in_play: bool,
    pub has_joined: bool,
    /// Whether the views were last told that it is taken.
    is_shown_taken: bool,
    /// Why the latest connection was refused since the seat became empty, which may be why it stays
    /// so.
    pub rejection: Option<Rejection>,
    /// The `id` of the latest turn.
    pub last_id: u64,
    /// Whether it has a turn to answer.
    pub is_thinking: bool,
    /// Present if it is sandboxed.
    pub idle: Option<IdleWatch>,
    /// Whether its latest answer came at once.
    answered_quickly: bool,
    /// Whether it is remote, and no line of it has been read since a game that a remote player at
    /// this table left unanswered. The same break in the network may have cut it off.
    pub may_be_cut_off: bool,
    /// Why it forfeits the rest of its games, if it does.
    pub given_up: Option<FailedSeat>,
}

impl<'a> SeatState<'a> {
    pub fn new(context: &'a MatchContext, place: Place, port: &'a Arc<SeatPort>) -> SeatState<'a> {
        let player = &context.settings.players[place.seat.index()];
        SeatState {
            context,
            place,
            player,
            idle: context.settings.sandbox_of(&player.kind).map(|_| IdleWatch::new()),
            port,
            connection: None,
            process: None,
            hello_name: None,
            in_play: false,
            has_joined: false,
            is_shown_taken: false,
            rejection: None,
            last_id: 0,
            is_thinking: false,
            answered_quickly: false,
            may_be_cut_off: false,
            given_up: None,
        }
    }

    pub fn name(&self) -> String {
        let named = self.player.name.as_ref().or(self.hello_name.as_ref());
        named.cloned().unwrap_or_else(|| self.player.kind.label())
    }

    /// Whether the referee starts this player, rather than waits for it.
    pub fn is_launched(&self) -> bool {
        self.context.options.launches(&self.player.kind)
    }

    /// Makes the seat's port send its new connections to this table.
    pub fn invite(&self, notifier: Notifier) {
        let MatchContext { settings, scorer, .. } = self.context;
        let (place, seat) = (self.place, self.place.seat);
        let key = self.port.key().map(String::from);
        let views = Arc::clone(&scorer.views);
        self.port.offer(Some(Offer {
            welcome: Welcome::of(&settings.setup, seat, settings.move_time_of(seat)),
            wire: views.wants_wire.then_some(WireReporter { views, place, key }),
            link: scorer.links.as_ref().map(|links| links.of(seat)),
            admit: Box::new(move |arrival| notifier.send(News::Arrival(seat, arrival))),
            partial_line: None,
            keeps_refused: false,
        }));
    }

    /// Starts the player's process, to play from `game` on. `notifier` is told when it ends.
    pub fn launch(&mut self, game: u64, notifier: Notifier) -> std::io::Result<()> {
        let MatchContext { settings, options, .. } = self.context;
        let (kind, seat) = (&self.player.kind, self.place.seat);
        let sandbox = settings.sandbox_of(kind);
        let mut flags = Vec::new();
        if *kind == Kind::Human && options.humans == Humans::UnderBoards {
            flags.push("--no-board".into());
        }
        let delay =
            settings.setup.rules.game_type().map_or(Duration::ZERO, |game| game.reply_delay);
        if !delay.is_zero() && kind.is_built_in() && settings.has(&Kind::Human) {
            let delay = settings.move_time_of(seat).map_or(delay, |clock| delay.min(clock / 2));
            flags.push(format!("--delay={}", delay.as_secs_f64()));
        }
        let launch = Launch {
            kind,
            rules: &settings.setup.rules,
            address: self.port.address(),
            key: self.port.key(),
            seed: self.player_seed(game),
            flags,
            sandbox: sandbox.as_ref(),
            // A built-in player prints nothing but warnings.
            echo: (settings.debug || kind.is_built_in()).then(|| self.echo()),
        };
        self.rejection = None;
        let (process, pipes) = launch.start_direct(move || notifier.notify())?;
        let handle = self.process.insert(process).handle().clone();
        if let Some(idle) = &mut self.idle {
            idle.forget_launch();
        }
        match (pipes, &mut self.connection) {
            (Some(pipes), Some(connection)) => connection.replace_engine(handle, pipes),
            (Some(pipes), None) => {
                self.port.greet(Connection::to_program(kind, sandbox.as_ref(), handle, pipes))
            }
            (None, _) => {}
        }
        Ok(())
    }

    /// A built-in player makes its random choices from its seed and the game's number, so its seed
    /// never changes. An outside program may seed a generator once, and would repeat its games at
    /// every launch.
    fn player_seed(&self, game: u64) -> Seed {
        let (seed, Place { table, seat }) = (&self.context.settings.setup.seed, self.place);
        if self.connection.is_some() {
            return seed.derive(format_args!("relaunch/{seat}/{table}/{}", self.last_id));
        }
        match self.player.kind.is_outside() && (table, game) != (0, 1) {
            true => seed.derive(format_args!("launch/{seat}/{table}/{game}")),
            false => seed.derive(format_args!("player/{seat}")),
        }
    }

    fn echo(&self) -> Echo {
        let (views, place) = (Arc::clone(&self.context.scorer.views), self.place);
        let key = self.port.key().map(String::from);
        Arc::new(move |line| {
            let line = &printable(&keys::redact(line, key.as_deref()).replace('\t', "    "));
            views.tell(&Event::Output { place, line });
        })
    }

    /// Seats a new connection, or refuses it. True if it now has the seat.
    pub fn admit(&mut self, arrival: Arrival) -> bool {
        let (connection, name) = match arrival {
            Arrival::Player(detached, name) => (detached.attach(), name),
            Arrival::Refused(why, _) => {
                self.report_of(None, &format!("refused a connection: {why}"), &[]);
                if self.connection.is_none() || self.gone().is_some() {
                    self.rejection = Some(why);
                }
                return false;
            }
        };
        let Ok(connection) = connection else { return false };
        let is_taken = self.connection.as_ref().is_some_and(|old| !old.is_closed());
        if is_taken && self.port.key().is_none() {
            tokio::spawn(connection.refuse(Rejection::SeatTaken(self.place.seat)));
            return false;
        }
        if let Some(from) = connection.peer() {
            self.tell(&Event::Connected { place: self.place, from });
        }
        if let Some(old) = self.connection.replace(connection) {
            tokio::spawn(old.refuse(Rejection::Replaced));
        }
        (self.has_joined, self.is_shown_taken, self.may_be_cut_off) = (true, true, false);
        self.rejection = None;
        if !self.in_play && !is_taken {
            self.hello_name = name;
        }
        tracing::info!(table = self.place.table + 1, seat = %self.place.seat, "joined");
        self.tell(&Event::Seat { place: self.place, name: Some(&self.name()) });
        if !self.is_thinking && !is_taken {
            self.end_turn();
        }
        true
    }

    /// Sends a message that needs no answer.
    ///
    /// A built-in player gets it with its next turn, which saves waking it twice.
    pub fn inform(&mut self, message: &ToPlayer) {
        if let Some(connection) = &mut self.connection {
            connection.queue(message);
            if !self.player.kind.is_built_in() || connection.queued() > MAX_HELD_BACK {
                connection.flush();
            }
        }
    }

    /// Whether it is a sandboxed program that has been launched, and has not taken its seat yet.
    pub fn is_starting_in_sandbox(&self) -> bool {
        self.idle.is_some() && self.process.is_some() && self.connection.is_none()
    }

    pub fn begin_turn(&mut self) {
        self.is_thinking = true;
        self.let_run();
    }

    /// Lets a sandboxed program use the core.
    pub fn let_run(&mut self) {
        if let Some(idle) = &mut self.idle {
            idle.end_idle();
        }
    }

    /// From now until its next turn, the player has nothing to do.
    pub fn end_turn(&mut self) {
        self.is_thinking = false;
        if let (Some(idle), Some(process)) = (&mut self.idle, &self.process) {
            idle.begin_idle(process.handle());
        }
    }

    /// Takes note of an answer, which took `time`.
    pub fn note_answer(&mut self, time: Duration) {
        self.answered_quickly = time < QUICK_ANSWER;
        if let Some(process) = &self.process {
            process.handle().note_move();
        }
    }

    /// How long the table busy-waits for this player's answer before it goes to sleep. `None` if it
    /// goes to sleep at once.
    pub fn spin_time(&self) -> Option<Duration> {
        match self.player.kind {
            Kind::Remote | Kind::Human => None,
            _ if self.player.kind.is_built_in() => Some(Duration::ZERO),
            _ => self.answered_quickly.then_some(QUICK_ANSWER),
        }
    }

    /// Why the player is gone, if that is already known. Lines that it left are read first.
    pub fn gone(&self) -> Option<Departure> {
        let exit = self.process.as_ref().and_then(Process::exit).map(Departure::Exit);
        let Some(connection) = &self.connection else { return exit };
        if connection.is_cut() {
            return Some(Disconnect::Cut.into());
        }
        let closed = || connection.seems_closed().then(|| Disconnect::Closed.into());
        exit.or_else(closed).filter(|_| !connection.has_unread())
    }

    /// The best explanation of why a player left: its process's exit if one follows, or else `how`.
    pub async fn explain(&mut self, how: Departure) -> Departure {
        // A program that is cut off soon exits, but that is not the cause.
        if self.connection.as_ref().is_some_and(Connection::is_cut) {
            return Disconnect::Cut.into();
        }
        let Some(process) = &mut self.process else { return how };
        process.wait_for_cause(EXIT_TIME).await;
        process.exit().map_or(how, Departure::Exit)
    }

    /// Empties the seat, ending its process. Gives the last lines that the process printed.
    pub async fn vacate(&mut self) -> Vec<String> {
        let mut connection = self.connection.take();
        // Now, or a player that we end would seem to have closed it.
        if let Some(connection) = &mut connection {
            connection.show_closing();
        }
        let mut output = Vec::new();
        if let Some(mut process) = self.process.take() {
            process.end().await;
            output = process.last_lines();
        }
        if let Some(connection) = connection {
            tokio::spawn(connection.close());
            self.show_empty();
        }
        output
    }

    /// Empties the seat of a player that we did not launch, and tells it why.
    pub fn free(&mut self) {
        if let Some(connection) = self.connection.take() {
            tokio::spawn(connection.refuse(Rejection::Freed));
            self.show_empty();
        }
    }

    /// Tells the views that the player has gone, unless they know.
    pub fn show_empty(&mut self) {
        if std::mem::take(&mut self.is_shown_taken) {
            self.tell(&Event::Seat { place: self.place, name: None });
        }
    }

    /// Tells the views that play waits for this player, and how much time it has `left` to come.
    pub fn show_awaited(&self, left: Option<Duration>) {
        if !self.is_launched() {
            self.tell(&Event::Awaited { place: self.place, left });
        }
    }

    /// Tells the views of some trouble, with the player's last lines unless they were shown.
    pub fn report(&self, what: &str, output: &[String]) {
        self.report_of(Some(&self.name()), what, output);
    }

    fn report_of(&self, player: Option<&str>, what: &str, output: &[String]) {
        let output = if self.adds_to(what, output) { output } else { &[] };
        let what = for_people(what, &self.context.settings.setup.rules);
        let what = &(what + &self.link_as_cause().unwrap_or_default());
        self.tell(&Event::Trouble { place: self.place, player, what, output });
    }

    /// What to add to a report, if the seat's link may be the cause of the trouble.
    fn link_as_cause(&self) -> Option<String> {
        let links = self.context.scorer.links.as_ref()?;
        let LinkState { link, is_frozen, .. } = *links.of(self.place.seat).borrow();
        link::possible_cause(link, is_frozen)
    }

    /// Whether a player's `output` has a line that neither `message` nor `--debug` has shown.
    pub fn adds_to(&self, message: &str, output: &[String]) -> bool {
        !self.context.settings.debug && output.iter().any(|line| !message.contains(line))
    }

    fn tell(&self, event: &Event<'_>) {
        self.context.scorer.views.tell(event);
    }
}
