//! `prolog:`: a client of the classic Java/Prolog tic-tac-toe, with us in the Java window's place.
//!
//! The client connects to its own machine by name, reads `(X,Y).` for each move of its opponent
//! and answers `X,Y`: column, then row, from 1. It cannot be reset, so each game has a new one.

mod client;
mod port;

use std::net::{Ipv4Addr, Ipv6Addr};
use std::time::Duration;

use anyhow::Result;
use protocol::Wants;
use protocol::message::ToPlayer;

use self::client::PrologClient;
use self::port::ClientPort;
use super::ended::Ended;
use super::program::{Grace, Wiring};
use super::translator::{Input, LineWait, Translator};
use crate::link::Link;
use crate::{CommandLine, Kind};

const POLL: Duration = Duration::from_millis(2);

/// A client is never told that the match is over, so it has nothing to save, and may not end at
/// all. This is enough for one that halts when its connection closes.
const AFTER_MATCH: Grace = Grace::Fixed(Duration::from_millis(500), "after the match");

/// Plays one match.
pub(crate) fn play(kind: &Kind, port: u16, command: &CommandLine, link: &Link) -> Result<()> {
    let mut bridge = Translator::connect(kind, link)?;
    let mut client = launch(&mut bridge, port, command)?;
    bridge.hello(Wants::default())?;
    loop {
        // A client may exit when it sees its game end, so its exit counts only on its turn.
        let is_unused = client.as_ref().is_some_and(|client| client.game().is_none());
        let message = match (bridge.next_input(Duration::MAX, is_unused)?, &mut client) {
            (Some(Input::Message(message)), _) => *message,
            (Some(Input::Line(line)), Some(client)) => {
                client.on_unrequested_line(line);
                continue;
            }
            _ => continue,
        };
        match message {
            ToPlayer::Turn(turn) => {
                let has_played =
                    |old: &PrologClient| old.game().is_some_and(|game| game != turn.game);
                if client.as_ref().is_none_or(has_played) {
                    // The old one goes first, or it would complain of its closed socket.
                    bridge.stop(Grace::None)?;
                    client = launch(&mut bridge, port, command)?;
                }
                if let Some(client) = &mut client {
                    client.take(&turn, &mut bridge)?;
                }
            }
            ToPlayer::Bye(_) => {
                if let Some(client) = &client {
                    client.hang_up();
                }
                let asked = Grace::after_bye(link);
                return bridge.stop(if asked.limit() < AFTER_MATCH.limit() {
                    asked
                } else {
                    AFTER_MATCH
                });
            }
            _ => {}
        }
    }
}

/// Starts a client and waits for it to connect; `None` if the game ends first.
fn launch(
    bridge: &mut Translator<'_>,
    port: u16,
    command: &CommandLine,
) -> Result<Option<PrologClient>> {
    let port = ClientPort::open(port)?;
    let number = port.number()?;
    let addresses =
        vec![(Ipv4Addr::LOCALHOST, number).into(), (Ipv6Addr::LOCALHOST, number).into()];
    bridge.start(command, &[("{port}", &number.to_string())], Wiring::NoInput(addresses))?;
    loop {
        // Clients take turns with one port, and a sandboxed one may connect to it at any time.
        let is_ours = |socket: &_| !bridge.is_sandboxed() || port::is_from_our_program(socket);
        if let Some(socket) = port.accept()?.filter(is_ours) {
            bridge.read_from(socket.try_clone()?)?;
            return Ok(Some(PrologClient::new(socket)));
        }
        match bridge.next_line(POLL) {
            Ok(LineWait::GameOver) => return Ok(None),
            Ok(_) => {}
            Err(error) if error.is::<Ended>() => {
                let what = format!("nothing connected to port {number} (port=N names another)");
                return Err(error.context(what));
            }
            Err(error) => return Err(error),
        }
    }
}
