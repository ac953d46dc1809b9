//! A match of one turn, for `referee debug`. It has no clock, since the player may stop in a
//! debugger of its own.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use games::Action;
use games::core::Game;
use player_agent::contract::BYE_TIME;
use protocol::message::{Bye, Start, ToPlayer, Turn, Welcome};
use protocol::text::excerpt;
use protocol::{MAX_LINE, ToReferee, Wants, encode};

use super::checker::wrong_answer;
use crate::record::tally::Tally;
use crate::record::{Header, TableSettings};
use crate::referee::exchange::Exchange;

/// How often an agent is looked at while we wait for it.
const POLL: Duration = Duration::from_millis(10);

/// A sentence on a player's answer. It is an `Err` unless that was legal.
pub type Verdict = Result<String, String>;

/// Starts `agent`, a `referee agent` with no `--connect` yet, and asks it to move in `game`.
pub fn ask(
    mut agent: Command,
    welcome: &Welcome,
    game: &Game,
    turn: impl Fn(Wants) -> Turn<Action>,
) -> anyhow::Result<Verdict> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    listener.set_nonblocking(true)?;
    let mut agent = Agent(agent.arg("--connect").arg(listener.local_addr()?.to_string()).spawn()?);
    let (mut player, first_line) = loop {
        let Some(socket) = agent.accept(&listener)? else {
            return Ok(Err("it ended before it said hello".into()));
        };
        let mut player = Player(BufReader::new(socket));
        player.send(&ToPlayer::Welcome(welcome.clone()));
        // An agent first makes a silent connection, to see that somebody is listening.
        if let Some(line) = player.next_line() {
            break (player, line);
        }
    };
    let Ok(ToReferee::Hello(hello)) = ToReferee::decode(&first_line) else {
        return Ok(Err(format!("its first line is not a hello: {}", excerpt(&first_line))));
    };
    let hello = match hello.loading.then(|| player.next_line().map(|line| ToReferee::decode(&line)))
    {
        None => hello,
        Some(Some(Ok(ToReferee::Hello(second)))) => second,
        Some(_) => return Ok(Err("it never finished loading".into())),
    };
    let turn = turn(hello.wants);
    let id = turn.id;
    player.send(&ToPlayer::Start(Start::of(game, game.mover())));
    player.send(&ToPlayer::Turn(turn));
    let Some(line) = player.next_line() else {
        return Ok(Err("it closed the connection, and gave no answer".into()));
    };
    let wrong = Exchange::new(id, 0, None).play(&line, &mut game.clone())?;
    let no_games = Tally::new(&Header::new(game.setup().clone(), vec![], TableSettings::default()));
    player.send(&ToPlayer::Bye(Bye::of(no_games.summary(), None)));
    let answer = format!("it answered {}", excerpt(&line));
    Ok(match wrong.map(|wrong| wrong_answer(wrong, id, &game.setup().rules)) {
        None => Ok(format!("{answer}, which is legal")),
        Some(failure) => Err(format!("{answer}, which is not legal: {}", failure.what)),
    })
}

struct Player(BufReader<TcpStream>);

impl Player {
    /// A player that has gone is noticed by the next read.
    fn send(&mut self, message: &ToPlayer<Action>) {
        let mut line = Vec::new();
        encode(message, &mut line);
        let _ = self.0.get_mut().write_all(&line);
    }

    /// The next line that is not blank, unless the connection ends first.
    fn next_line(&mut self) -> Option<Vec<u8>> {
        let mut line = Vec::new();
        while line.trim_ascii().is_empty() {
            line.clear();
            let mut limited = self.0.by_ref().take(MAX_LINE as u64);
            limited.read_until(b'\n', &mut line).ok().filter(|&count| count > 0)?;
        }
        Some(protocol::text::trim_line(line.trim_ascii()).to_vec())
    }
}

/// Dropping it waits a little for it to end by itself, and then ends it.
struct Agent(Child);

impl Agent {
    /// The next connection, unless the agent ends first.
    fn accept(&mut self, listener: &TcpListener) -> io::Result<Option<TcpStream>> {
        loop {
            let has_ended = self.0.try_wait()?.is_some();
            match listener.accept() {
                Ok((socket, _)) => return socket.set_nonblocking(false).map(|()| Some(socket)),
                Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(error),
                Err(_) if has_ended => return Ok(None),
                Err(_) => std::thread::sleep(POLL),
            }
        }
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        let began = Instant::now();
        while began.elapsed() < BYE_TIME {
            if !matches!(self.0.try_wait(), Ok(None)) {
                return;
            }
            std::thread::sleep(POLL);
        }
        // At SIGTERM an agent ends its program too. On Windows its job object does that.
        #[cfg(unix)]
        let _ = nix::sys::signal::kill(
            nix::unistd::Pid::from_raw(self.0.id() as i32),
            nix::sys::signal::SIGTERM,
        );
        #[cfg(not(unix))]
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
