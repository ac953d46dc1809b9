//! What goes to standard error during a match: who joined, who failed and why, and a progress bar.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use games::Seat;
use indicatif::{ProgressBar, ProgressStyle};
use player_agent::Kind;
use regex_lite::Regex;

use crate::common::output_files::BOTS;
use crate::common::words::player_in;
use crate::record::event::{Event, Place, View};
use crate::settings::Settings;
use crate::terminal::output;

/// How much trouble is shown for one seat. A bot that fails a million times fails the same way.
const MAX_NOTES: u32 = 10;

/// How long a match runs before it gets a bar, so that a short one shows none.
const BAR_DELAY: Duration = Duration::from_millis(100);

pub struct Console {
    /// Which seats are remote. Only their joins and departures are printed.
    remote: Vec<bool>,
    many_tables: bool,
    debug: bool,
    notes: HashMap<Seat, u32>,
    /// Each seat's last lines, as they were at its latest trouble.
    shown_output: HashMap<Seat, Vec<String>>,
    /// The seats whose wait has been told of. A table reports each wait many times.
    awaited: Vec<Place>,
    /// When the match began and how many games it has, until the bar appears.
    bar_due: Option<(Instant, u64)>,
    wants_bar: bool,
    bar: ProgressBar,
}

impl Console {
    /// The bar is drawn only if `wants_bar` and standard error is a terminal.
    pub fn new(settings: &Settings, wants_bar: bool) -> Console {
        Console {
            remote: settings.players.iter().map(|player| player.kind == Kind::Remote).collect(),
            many_tables: settings.concurrency > 1,
            debug: settings.debug,
            notes: HashMap::new(),
            shown_output: HashMap::new(),
            awaited: Vec::new(),
            bar_due: None,
            wants_bar: wants_bar && std::io::IsTerminal::is_terminal(&std::io::stderr()),
            bar: ProgressBar::hidden(),
        }
    }

    fn seat(&self, Place { table, seat }: Place) -> String {
        match self.many_tables {
            true => format!("seat {seat} at table {}", table + 1),
            false => format!("seat {seat}"),
        }
    }

    fn say(&self, line: String) {
        self.bar.suspend(|| output::note(line));
    }

    /// Whether `seat` may have another note. With `--debug` there is no limit.
    fn has_room(&mut self, seat: Seat) -> bool {
        let notes = self.notes.entry(seat).or_default();
        *notes = notes.saturating_add(u32::from(!self.debug));
        let notes = *notes;
        if notes == MAX_NOTES + 1 {
            self.say(format!("seat {seat} has more trouble, not shown; the log has every forfeit"));
        }
        notes <= MAX_NOTES
    }

    /// The part of a player's last lines that has not been shown yet, ready to print.
    fn new_output(&mut self, seat: Seat, output: &[String]) -> String {
        if output.is_empty() {
            return String::new();
        }
        let shown = self.shown_output.insert(seat, output.into()).unwrap_or_default();
        let overlap = (0..=output.len()).rfind(|&lines| shown.ends_with(&output[..lines]));
        match &output[overlap.unwrap_or(0)..] {
            [] => "\n  (its last lines are as before)".into(),
            new => new.iter().map(|line| format!("\n  | {}", without_copy_folder(line))).collect(),
        }
    }

    fn advance(&mut self, games: u64) {
        if let Some((_, planned)) = self.bar_due.take_if(|(began, _)| began.elapsed() > BAR_DELAY) {
            let template = "{bar:36} {human_pos} of {human_len} games, {eta} left";
            let style = ProgressStyle::with_template(template).expect("the template is valid");
            self.bar = ProgressBar::new(planned).with_style(style).with_position(games);
            self.bar.reset_eta();
        }
        if self.wants_bar {
            self.bar.set_position(games);
        }
    }
}

/// `line` with the files of a bot's cached copy named as its author has them, so that nobody edits
/// the copy.
fn without_copy_folder(line: &str) -> String {
    static COPY: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = format!(r#"File "[^"]*[/\\]{BOTS}[/\\][0-9a-f]{{16}}[/\\]"#);
        Regex::new(&pattern).expect("it is valid")
    });
    COPY.replace_all(line, "File \"").into()
}

impl View for Console {
    fn event(&mut self, event: &Event<'_>) {
        if let Event::Seat { place, name: Some(_) } = *event {
            self.awaited.retain(|&other| other != place);
        }
        match *event {
            Event::Awaited { place, left: Some(left) } if !self.awaited.contains(&place) => {
                self.awaited.push(place);
                let (seat, seconds) = (self.seat(place), left.as_secs_f64().ceil());
                self.say(format!(
                    "the match stops in {seconds} s, unless the player of {seat} comes"
                ));
            }
            Event::Seat { place, name } if self.remote[place.seat.index()] => {
                self.say(match name {
                    Some(name) => format!("{} taken by {name}", self.seat(place)),
                    None => format!("{} is empty; its player can join again", self.seat(place)),
                })
            }
            Event::MatchStarted { header, .. } if self.wants_bar => {
                self.bar_due = Some((Instant::now(), header.setup.games));
            }
            Event::GameOver { tally, .. } => {
                // A silent player can come back without joining again.
                if !self.many_tables {
                    self.awaited.clear();
                }
                self.advance(tally.games());
            }
            Event::Output { place, line } if self.has_room(place.seat) => {
                self.say(format!("[{}] {line}", place.seat));
            }
            Event::Trouble { place, player, what, output } if self.has_room(place.seat) => {
                let lines = self.new_output(place.seat, output);
                self.say(format!("{} {what}{lines}", player_in(&self.seat(place), player)));
            }
            Event::UnseenOutput { place, player } if !self.notes.contains_key(&place.seat) => {
                self.notes.insert(place.seat, 1);
                let player = player_in(&self.seat(place), Some(player));
                self.say(format!("{player} printed something: add --debug to see it"));
            }
            Event::Link(change) => self.say(format!("seat {}'s {}", change.seat, change.action)),
            Event::MatchOver(_) => self.bar.finish_and_clear(),
            _ => {}
        }
    }
}
