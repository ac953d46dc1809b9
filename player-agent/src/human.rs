//! A person at a terminal. Typing mistakes are caught here, so they never cost a retry.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::{Result, bail};
use games::Action;
use games::core::{PlayerView, Rules};
use protocol::message::{End, ToPlayer, Turn, Welcome};
use protocol::text::{printable, trim_line};
use protocol::{ToReferee, Wants};

use crate::link::{Link, listen};
use crate::resources::spawn_thread;
use crate::typed_move::{self, move_text};

/// The most bytes of a typed line that are kept.
const MAX_TYPED: usize = 200;

/// The most legal moves that are listed.
const MAX_LISTED: usize = 60;

enum Input {
    Referee(Result<Box<ToPlayer<Action>>>),
    /// A line from the person; `None` at the end of input.
    Typed(Option<String>),
}

/// The keyboard and the referee each have a thread, so that either can end a wait for the other.
pub(crate) struct Human {
    draws_boards: bool,
    events: Receiver<Input>,
    sender: Sender<Input>,
    /// A line is being read. One is read only when a move is due: two people may share standard
    /// input.
    is_reading: bool,
}

impl Human {
    pub fn new(draws_boards: bool) -> Human {
        let (sender, events) = channel();
        Human { draws_boards, events, sender, is_reading: false }
    }

    /// Plays one match.
    pub fn play(&mut self, link: &Link) -> Result<()> {
        let mut wants = Wants::default();
        wants.names = true;
        let mut client = link.join("human".into(), wants)?;
        let sender = self.sender.clone();
        listen(&client, move |message| sender.send(Input::Referee(message)).is_ok())?;
        let (mut welcome, mut open_turn) = (None, None);
        let mut previous_ply = None;
        loop {
            match (self.events.recv()?, &welcome) {
                (Input::Referee(message), _) => match (*message?, &welcome) {
                    (ToPlayer::Welcome(new), _) => {
                        self.show(&greeting(&new));
                        welcome = Some(new);
                    }
                    (ToPlayer::Turn(turn), Some(welcome)) => {
                        let before = previous_ply.replace(turn.ply);
                        if welcome.rules.seats == 2 && before.is_some_and(|ply| turn.ply > ply + 2)
                        {
                            self.show("\nyou had no move, so the other seat moved again\n");
                        }
                        self.show(&turn_view(&turn, &welcome.rules));
                        self.ask(&turn, &welcome.rules)?;
                        open_turn = Some(turn);
                    }
                    (ToPlayer::End(end), Some(welcome)) => {
                        (open_turn, previous_ply) = (None, None);
                        self.show(&end_view(&end, welcome));
                    }
                    (ToPlayer::Error(mistake), _) => say!("{}", printable(&mistake.message)),
                    (ToPlayer::Notice(notice), _) => say!("{}", printable(&notice.message)),
                    (ToPlayer::Bye(bye), _) => {
                        if self.draws_boards {
                            link.report(&bye);
                        }
                        return Ok(());
                    }
                    _ => {}
                },
                (Input::Typed(None), _) => bail!("the input ended before the match did"),
                (Input::Typed(Some(line)), welcome) => {
                    self.is_reading = false;
                    let (Some(turn), Some(welcome)) = (&open_turn, welcome) else { continue };
                    // A failure to send shows up as the end of the listening thread.
                    if ["yield", "resign"].iter().any(|word| line.eq_ignore_ascii_case(word)) {
                        let _ = client.send(&ToReferee::Yield { id: turn.id });
                        open_turn = None;
                        continue;
                    }
                    match typed_move::read(&line, turn, &welcome.rules) {
                        Ok(action) => {
                            let _ = client.send_action(turn.id, &action, None);
                            open_turn = None;
                        }
                        Err(mistake) => {
                            say!("{}", printable(&mistake.to_string()));
                            self.ask(turn, &welcome.rules)?;
                        }
                    }
                }
            }
        }
    }

    fn ask(&mut self, turn: &Turn<Action>, rules: &Rules) -> io::Result<()> {
        let mark =
            turn.label.as_deref().map(printable).or(rules.symbol(turn.seat).map(String::from));
        let who = mark.map(|mark| format!(" ({mark})")).unwrap_or_default();
        // Nothing else tells a person how to write the moves of a game that we do not know.
        if rules.hosted().is_some() {
            say!("moves: {}", printable(&list_of_moves(&typed_move::names(turn, rules))));
        }
        let what = rules.game_type().map_or("JSON", |game| game.move_prompt);
        let clock = turn.time_ms.map(|ms| format!(", {} s", ms / 1000)).unwrap_or_default();
        let _ = write!(io::stderr(), "seat {}{who}{clock}, your move ({what}): ", turn.seat);
        if !std::mem::replace(&mut self.is_reading, true) {
            let sender = self.sender.clone();
            spawn_thread(move || {
                let line = read_line().ok().flatten();
                // A terminal echoes what is typed. Otherwise the prompt's line is still open.
                if line.is_none() || !io::stdin().is_terminal() {
                    say!("{}", printable(line.as_deref().unwrap_or_default()));
                }
                sender.send(Input::Typed(line))
            })?;
        }
        Ok(())
    }

    fn show(&self, text: &str) {
        if self.draws_boards {
            let _ = anstream::stdout().write_all(text.as_bytes());
        }
    }
}

/// Reads one line a byte at a time, leaving the next one for whoever shares standard input.
fn read_line() -> io::Result<Option<String>> {
    #[cfg(unix)]
    let stdin = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned()?;
    #[cfg(windows)]
    let stdin = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned()?;
    let (mut stdin, mut line, mut byte) = (File::from(stdin), Vec::new(), [0]);
    while byte != *b"\n" && stdin.read(&mut byte)? == 1 {
        line.extend(byte.iter().take(MAX_TYPED - line.len()));
    }
    Ok((!line.is_empty()).then(|| String::from_utf8_lossy(trim_line(&line)).into()))
}

fn list_of_moves(names: &[String]) -> String {
    let list = names[..names.len().min(MAX_LISTED)].join(", ");
    match names.len().saturating_sub(MAX_LISTED) {
        0 => list,
        more => format!("{list}, and {more} more"),
    }
}

fn greeting(welcome: &Welcome) -> String {
    let Welcome { seat, games, rules, .. } = welcome;
    format!("{rules}: {games} game{}. You are seat {seat}.\n", if *games == 1 { "" } else { "s" })
}

/// The picture of a game that we have the rules of, or else the rows of its board as they were
/// sent.
fn draw(view: PlayerView, turn: Option<&Turn<Action>>, rules: &Rules) -> String {
    let Some(position) = rules.read_position(&view) else {
        let rows = view.board.as_ref().or(turn.and_then(|turn| turn.display.as_ref()));
        return rows.into_iter().flatten().map(|row| printable(row) + "\n").collect();
    };
    let last = turn.and_then(|turn| turn.last.as_ref()?.as_pair());
    let picture = position.picture_of_turn(last, turn.map(|turn| turn.seat));
    picture.with_block(turn.and_then(|turn| turn.blocked.as_ref())).to_text(rules.seats)
}

fn turn_view(turn: &Turn<Action>, rules: &Rules) -> String {
    let last = turn.last.as_ref().map(|last| format!(", after {}", move_text(last, rules).name));
    let last = printable(&last.unwrap_or_default());
    let stakes = match (&turn.tokens, turn.pot) {
        (Some(tokens), Some(pot)) => format!("tokens {tokens:?}, pot {pot}\n"),
        _ => String::new(),
    };
    format!("\ngame {}{last}\n{}{stakes}", turn.game, draw(turn.view(), Some(turn), rules))
}

fn end_view(end: &End, welcome: &Welcome) -> String {
    let board = draw(end.view(), None, &welcome.rules);
    let result = match end.winner {
        Some(winner) if winner == welcome.seat => "you win".into(),
        Some(winner) => format!("seat {winner} wins"),
        None => "a draw".into(),
    };
    let reason = printable(end.reason.as_str());
    let scores =
        end.scores.as_ref().map_or(String::new(), |all| format!(", {}", winner_first(all)));
    format!("\n{board}game {}: {result} ({reason}{scores})\n", end.game)
}

/// The seats' `scores` as people say them, with the highest first: `61–3`.
pub fn winner_first(scores: &[i64]) -> String {
    let mut scores = scores.to_vec();
    scores.sort_unstable_by(|one, other| other.cmp(one));
    scores.iter().map(i64::to_string).collect::<Vec<_>>().join("–")
}
