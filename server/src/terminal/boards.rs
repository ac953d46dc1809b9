//! Every move of a match as text on standard output, live or from a log.

use std::fmt::Write;
use std::time::Duration;

use anstyle::Style;
use games::Seat;
use games::core::{Game, GameRecord, Rules};
use player_agent::winner_first;
use protocol::text::printable;

use crate::common::words::{count, list, thousands};
use crate::record::event::{Event, View};
use crate::record::link::LinkChange;
use crate::record::passes;
use crate::record::wording::for_people;
use crate::terminal::output;

const BOLD: Style = Style::new().bold();

/// What people call a seat: its mark, or in a game with none, its number.
pub fn seat_name(rules: &Rules, seat: Seat) -> String {
    rules.symbol(seat).map_or_else(|| format!("Seat {seat}"), String::from)
}

/// Prints the boards and each game's result.
#[derive(Debug, Default)]
pub struct Boards {
    /// How each seat is called: `X (alphabeta)`.
    names: Vec<String>,
    rules: Option<Rules>,
    games: u64,
    /// Whether a person is about to move and needs to see an empty board.
    has_human: bool,
    /// For a replay: the one game to show, and the wait after each move.
    replay: Option<(Option<u64>, Duration)>,
    /// The number of the latest game to start.
    game: u64,
    text: String,
}

impl Boards {
    pub fn live() -> Boards {
        Boards::default()
    }

    pub fn replay(only: Option<u64>, pause: Duration) -> Boards {
        Boards { replay: Some((only, pause)), ..Boards::default() }
    }

    /// Prints what has been held back.
    pub fn flush(&mut self) {
        output::print(&std::mem::take(&mut self.text));
    }

    fn shows_this_game(&self) -> bool {
        self.replay.and_then(|(only, _)| only).is_none_or(|only| only == self.game)
    }

    fn line(&mut self, line: std::fmt::Arguments<'_>) {
        let _ = writeln!(self.text, "{line}");
    }

    fn name(&self, seat: Seat) -> String {
        self.names[seat.index()].clone()
    }

    fn draw(&mut self, game: &Game) {
        let picture = game.picture().to_text(game.setup().rules.seats);
        self.line(format_args!("{picture}"));
    }

    fn start(&mut self, game: &Game) {
        let (number, games) = (thousands(game.number()), thousands(self.games));
        let opener = self.name(game.first());
        self.line(format_args!("{BOLD}Game {number} of {games}{BOLD:#}: {opener} opens"));
        if let Some(scene) = game.state().scene() {
            let labels = self.names.iter().zip(scene.labels());
            let labels: Vec<_> = labels.map(|(name, label)| format!("{name} is {label}")).collect();
            self.line(format_args!("{}.", printable(&list(&labels))));
            if let Some(about) = &scene.game().about {
                self.line(format_args!("{}", printable(about)));
            }
        }
        for seat in game.sat_out() {
            let name = self.name(seat);
            self.line(format_args!("{name} cannot pay the ante, and sits out"));
        }
        self.line(format_args!(""));
    }

    fn turn(&mut self, game: &Game) {
        let mover = self.name(game.mover());
        match (game.coin(), game.blocked()) {
            (_, Some(blocked)) => {
                let blocked = game.move_text(blocked).suggestion;
                self.line(format_args!("Heads: {blocked} is blocked for {mover}"));
            }
            (Some(true), None) => self.line(format_args!("Heads, but there is nothing to block")),
            (Some(false), None) => self.line(format_args!("Tails: no block")),
            (None, None) => {}
        }
        let has_pieces = || {
            game.state().scene().is_some()
                || game.picture().cells.iter().any(|cell| cell.piece.is_some())
        };
        if game.blocked().is_some() || (game.ply() == 0 && (self.has_human || has_pieces())) {
            self.draw(game);
        }
    }

    fn link(&mut self, change: &LinkChange) {
        let (turn, name) = (change.ply + 1, self.name(change.seat));
        self.line(format_args!("Turn {turn}, {name}: the {}\n", change.action));
    }

    fn played(&mut self, game: &Game) {
        let Some(turn) = game.turns().last() else { return };
        self.text += &format!("Turn {}: ", game.ply());
        let name = self.name(turn.seat);
        let given = if game.ply() <= game.opening() { " (the opening)" } else { "" };
        match (turn.move_text(&**game.state()), turn.out) {
            (Some(text), _) => {
                let description = printable(&text.description);
                self.line(format_args!("{name} {description}{given}"));
            }
            (None, cause) => {
                let cause = cause.map(|cause| cause.to_string()).unwrap_or_default();
                let detail = turn.detail.as_ref().map(|text| for_people(text, &game.setup().rules));
                let detail = detail.map_or(String::new(), |text| format!(": {}", printable(&text)));
                return self.line(format_args!("{name} is out ({cause}){detail}\n"));
            }
        }
        self.draw(game);
        if let Some(name) = passes::latest(game).map(|seat| self.name(seat)) {
            self.line(format_args!("{name} passes\n"));
        }
    }

    fn result(&mut self, record: &GameRecord) {
        let reason = &record.reason;
        let words = self.rules.as_ref().and_then(|rules| rules.ending_words(reason));
        let mut how =
            words.map_or_else(|| format!("as the last one left ({reason})"), String::from);
        if let Some(scores) = &record.scores {
            how += &format!(" ({})", winner_first(scores));
        }
        let result = match record.winner {
            Some(winner) => format!("{} wins {how}", self.name(winner)),
            None => format!("a draw, {how}"),
        };
        self.line(format_args!("{BOLD}Game {}: {result}{BOLD:#}", thousands(record.game)));
        if let (Some(tokens), Some(pot)) = (&record.tokens, record.pot) {
            let held = self.names.iter().zip(tokens);
            let held: Vec<_> = held.map(|(who, &n)| format!("{who} {}", thousands(n))).collect();
            self.line(format_args!("Tokens: {}; pot {}", held.join(", "), thousands(pot)));
        }
        self.line(format_args!(""));
    }
}

impl View for Boards {
    fn event(&mut self, event: &Event<'_>) {
        if let Event::GameStarted(game) = event {
            self.game = game.number();
        }
        match *event {
            Event::MatchStarted { header, .. } => {
                let (rules, players) = (&header.setup.rules, &header.players);
                let names =
                    players.iter().map(|p| format!("{} ({})", seat_name(rules, p.seat), p.name));
                self.names = names.collect();
                self.rules = Some(rules.clone());
                self.games = header.setup.games;
                self.has_human = players.iter().any(|player| player.spec == "human");
                let (games, names) = (count(self.games, "game"), list(&self.names));
                self.line(format_args!("{BOLD}{rules}{BOLD:#}: {games} between {names}\n"));
            }
            _ if !self.shows_this_game() => return,
            Event::GameStarted(game) => self.start(game),
            // In a live match, the console tells of it.
            Event::Link(change) if self.replay.is_some() => self.link(&change),
            Event::Turn(game) => self.turn(game),
            Event::Played(game) => self.played(game),
            Event::GameOver { record, .. } => self.result(record),
            _ => return,
        }
        // A replay at full speed prints a game at a time.
        let pause = self.replay.map(|(_, pause)| pause);
        if pause != Some(Duration::ZERO) || matches!(event, Event::GameOver { .. }) {
            self.flush();
        }
        if let Some(pause) =
            pause.filter(|pause| matches!(event, Event::Played(_)) && !pause.is_zero())
            && !output::is_closed()
        {
            std::thread::sleep(pause);
        }
    }

    fn wants_turns(&self) -> bool {
        true
    }

    fn reason_to_stop(&self) -> Option<String> {
        output::is_closed().then(|| "the output was closed".into())
    }
}
