//! All that a page shows of a match, kept up to date from its events. Its size is bounded.

use std::collections::VecDeque;
use std::path::Path;
use std::time::Duration;

use games::Seat;
use games::core::{Game, GameTime, Phase, Rules, TurnRecord};
use protocol::Summary;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::Origin;
use super::countdown::Countdown;
use super::seat::{SeatInfo, Vacancy, Wait};
use crate::record::chart::ScoreChart;
use crate::record::event::Event;
use crate::record::link::{LinkAction, LinkChange};
use crate::record::tally::Tally;
use crate::record::wording::stop_by_name;
use crate::referee::session::Session;
use crate::web::access::Access;
use crate::web::frame::{GameInfo, Snapshot, without_steps};

/// How many of the latest notes of trouble are kept.
const MAX_NOTES: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MatchStatus {
    /// Not every seat has been taken yet.
    Waiting,
    Playing,
    Over,
}

/// The game on the board. Its picture and its words are made only when it is sent.
#[derive(Clone)]
struct CurrentGame {
    rules: Rules,
    snapshot: Option<Snapshot>,
    /// What chance brought before the first turn, in words.
    first_chance: Vec<String>,
    turns: Vec<TurnRecord>,
    /// The mover's game clock, while that runs.
    clock: Option<Countdown>,
}

impl CurrentGame {
    fn new(rules: Rules) -> CurrentGame {
        let (snapshot, first_chance, turns, clock) = Default::default();
        CurrentGame { rules, snapshot, first_chance, turns, clock }
    }

    /// The snapshot, with the mover's clock as it is now.
    fn now(&self) -> Option<Snapshot> {
        let snapshot = self.snapshot.clone()?;
        Some(match &self.clock {
            Some(clock) => snapshot.with_movers_clock(clock.rough_ms()),
            None => snapshot,
        })
    }
}

impl Serialize for CurrentGame {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let words = self
            .snapshot
            .as_ref()
            .map(|snapshot| snapshot.words(&self.rules, &self.first_chance, &self.turns));
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("frame", &self.now().map(Snapshot::into_frame))?;
        fields.serialize_entry("turns", &without_steps(self.turns.clone()))?;
        fields.serialize_entry("words", &words.unwrap_or_default())?;
        fields.end()
    }
}

/// The state that `docs/reference/http.md` describes.
#[derive(Clone, Serialize)]
pub struct MatchState {
    id: String,
    first_id: String,
    featured: bool,
    of_class: bool,
    pub status: MatchStatus,
    pub title: String,
    rules: Rules,
    look: Option<GameInfo>,
    pub games: u64,
    time: Option<GameTime>,
    /// The seconds for which the match waits for a player that has gone.
    join_time: Option<f64>,
    commitment: String,
    /// Whether a person has paused the match.
    pub held: bool,
    pub pause: f64,
    /// The first table's seats.
    pub seats: Vec<SeatInfo>,
    #[serde(flatten)]
    current: CurrentGame,
    /// Only the final one has the seed, and only if the match cannot be resumed.
    score: Option<Summary>,
    chart: ScoreChart,
    notes: VecDeque<String>,
    /// The same notes, in the parts from which a page names the player.
    note_words: VecDeque<NoteWords>,
    /// The score's `stopped`, as people read it.
    stop_words: Option<String>,
}

#[derive(Clone, Serialize)]
struct NoteWords {
    seat: Seat,
    player: Option<String>,
    what: String,
}

impl MatchState {
    pub fn new(
        id: &str,
        first_id: &str,
        session: &Session,
        access: &Access,
        origin: Origin,
    ) -> MatchState {
        let settings = session.settings();
        let seats = session.seats().filter(|(place, ..)| place.table == 0);
        let mut state = MatchState {
            id: id.into(),
            first_id: first_id.into(),
            featured: origin == Origin::Featured,
            of_class: origin == Origin::Class,
            status: MatchStatus::Waiting,
            title: settings.setup.rules.to_string(),
            rules: settings.setup.rules.clone(),
            look: GameInfo::of(&settings.setup.rules),
            games: settings.setup.games,
            time: settings.setup.time,
            join_time: settings.join_timeout(false).map(|limit| limit.as_secs_f64()),
            commitment: settings.setup.seed.commitment(),
            held: false,
            pause: settings.pause.as_secs_f64(),
            seats: seats
                .map(|(at, _, port)| SeatInfo::new(session, at.seat, port, access, origin))
                .collect(),
            current: CurrentGame::new(settings.setup.rules.clone()),
            score: None,
            chart: session.earlier_chart().clone(),
            notes: VecDeque::new(),
            note_words: VecDeque::new(),
            stop_words: None,
        };
        if let Some(tally) = session.earlier_score() {
            state.set_score(tally);
        }
        state
    }

    pub fn apply(&mut self, event: &Event<'_>) {
        match *event {
            Event::Seat { place, name } if place.table == 0 => {
                let info = &mut self.seats[place.seat.index()];
                info.taken = name.is_some();
                info.name = name.unwrap_or(&info.name).to_owned();
                if info.taken {
                    (info.vacancy, info.awaited) = (None, None);
                } else {
                    info.vacancy.get_or_insert(Vacancy::Disconnected);
                }
            }
            Event::Link(LinkChange { seat, action: LinkAction::Cut, .. }) => {
                self.seats[seat.index()].explain_vacancy(Vacancy::Cut);
            }
            Event::Awaited { place, left } if place.table == 0 => self.wait_for(place.seat, left),
            Event::Connected { place, from } if place.table == 0 => {
                self.seats[place.seat.index()].player_port = Some(from.port());
            }
            Event::MatchStarted { tally, .. } => {
                self.status = MatchStatus::Playing;
                self.set_score(tally);
            }
            Event::GameStarted(game) => {
                self.current.turns.clear();
                let scene = game.state().scene();
                self.current.first_chance = scene.map_or(Vec::new(), |one| one.chance().into());
                self.show(game);
            }
            // `Turn` comes next at once, unless the game is over or a block must be searched for.
            Event::Played(game) if !matches!(game.phase(), Phase::Block | Phase::Over) => {}
            Event::Turn(game) | Event::Played(game) => self.show(game),
            Event::Clock { game, limit, used } => self.set_clock(game, limit, used),
            Event::GameOver { tally, .. } => self.set_score(tally),
            Event::Trouble { place, player, what, .. } => {
                self.notes.push_front(format!("Seat {} {what}", place.seat));
                self.notes.truncate(MAX_NOTES);
                let (seat, player) = (place.seat, player.map(String::from));
                self.note_words.push_front(NoteWords { seat, player, what: what.into() });
                self.note_words.truncate(MAX_NOTES);
            }
            _ => {}
        }
    }

    pub fn hold(&mut self, held: bool) {
        self.held = held;
        let clocks = self.seats.iter_mut().flat_map(SeatInfo::countdowns);
        clocks.chain(&mut self.current.clock).for_each(|clock| clock.hold(held));
    }

    fn set_clock(&mut self, game: &Game, limit: Duration, used: Duration) {
        let (info, held) = (&mut self.seats[game.mover().index()], self.held);
        // The table hears of a pause a moment after the page does. A stopped clock must not twitch.
        if held && info.countdown.is_some() {
            return;
        }
        let countdown = |time: Duration| Countdown::new(time.saturating_sub(used), held);
        (info.countdown, info.awaited) = (Some(countdown(limit)), None);
        self.current.clock = game.clock(game.mover()).map(countdown);
    }

    /// A turn that waits for its player begins afresh, so its clocks go back to where they began.
    fn wait_for(&mut self, seat: Seat, left: Option<Duration>) {
        let info = &mut self.seats[seat.index()];
        let countdown = left.map(|left| Countdown::new(left, self.held));
        (info.awaited, info.countdown) = (Some(Wait { countdown }), None);
        if let Some(asked) = &mut info.asked {
            asked.countdown = None;
        }
        self.current.clock = None;
    }

    /// The few fields that a small board in a grid of matches needs.
    pub fn preview(&self) -> Value {
        let seat = |SeatInfo { name, taken, awaited, .. }: &SeatInfo| json!({ "name": name, "taken": taken, "awaited": awaited });
        json!({
            "id": self.id,
            "status": self.status,
            "games": self.games,
            "seats": self.seats.iter().map(seat).collect::<Vec<_>>(),
            "frame": self.current.now().map(Snapshot::into_frame),
            "score": self.score,
        })
    }

    fn show(&mut self, game: &Game) {
        let CurrentGame { snapshot, turns, clock, .. } = &mut self.current;
        (*snapshot, *clock) = (Some(Snapshot::of(game)), None);
        // Each move's `info` would make every state many times larger. Replay has it.
        let new_turns = game.turns().get(turns.len()..).unwrap_or_default();
        turns.extend(new_turns.iter().map(TurnRecord::without_notes));
        self.clear_open_turns();
    }

    fn clear_open_turns(&mut self) {
        for seat in &mut self.seats {
            (seat.asked, seat.countdown, seat.awaited) = (None, None, None);
        }
    }

    fn set_score(&mut self, tally: &Tally) {
        self.chart.add(tally);
        self.score = Some(tally.summary());
    }

    /// Whether the board shows this turn of this game, still to be taken.
    pub fn is_at(&self, game: u64, ply: usize) -> bool {
        let is_it = |now: &Snapshot| (now.game, now.ply) == (game, ply);
        self.status == MatchStatus::Playing && self.current.snapshot.as_ref().is_some_and(is_it)
    }

    pub fn finish(&mut self, summary: &Summary) {
        // Anyone may watch, so the folder's path is left out.
        let file = summary.log.as_ref().and_then(|path| Path::new(path).file_name());
        let log = file.map(|name| name.to_string_lossy().into_owned());
        self.score = Some(Summary { log, ..summary.clone() });
        self.stop_words = stop_by_name(summary);
        self.status = MatchStatus::Over;
        (self.current.snapshot, self.current.clock) = (self.current.now(), None);
        self.clear_open_turns();
    }
}
