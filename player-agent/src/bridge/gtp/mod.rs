//! `gtp:`: an engine that speaks version 2 of the Go Text Protocol, with us as its controller.
//!
//! The engine keeps a board of its own. Before each request for a move, it is told the moves that
//! it has missed, so an opening, a pass and a seat that moves twice need no special case.

mod clock;
mod engine;
mod game;

use std::time::Duration;

use anyhow::{Result, bail};
use games::Action;
use protocol::message::{ToPlayer, Turn};
use protocol::text::printable;
use protocol::{ToReferee, Wants};
use serde_json::json;

use self::engine::{Engine, Failure};
pub use self::game::check_gtp_turn;
pub(crate) use self::game::{GAMES, WHO, may_know};
use super::program::Grace;
use super::translator::{Input, Translator};
use crate::link::Link;
use crate::{CommandLine, Kind};

type Bridge<'a> = Translator<'a, Action>;

/// Plays one match.
pub(crate) fn play(kind: &Kind, command: &CommandLine, link: &Link) -> Result<()> {
    let mut bridge = Bridge::connect(kind, link)?;
    bridge.start_on_pipes(command)?;
    if !link.launched {
        bridge.hello_while_loading()?;
    }
    let mut engine = None;
    loop {
        let message = match bridge.next_input(Duration::MAX, true)? {
            Some(Input::Message(message)) => *message,
            Some(Input::Line(line)) => {
                say!("{}", printable(&line));
                continue;
            }
            None => continue,
        };
        match (message, &mut engine) {
            (ToPlayer::Welcome(welcome), _) => {
                let engine = engine.insert(Engine::new(welcome, command.margin()));
                take_seat(&mut bridge, engine)?;
            }
            (ToPlayer::Turn(turn), Some(engine)) => answer(&mut bridge, engine, &turn)?,
            (ToPlayer::End(_), Some(engine)) if engine.is_busy() => {
                // GTP cannot interrupt it, and its late answer would be taken for the next one's.
                bridge.start_on_pipes(command)?;
                engine.forget_all();
            }
            (ToPlayer::Bye(_), engine) => {
                bridge.write_to_program("quit\n");
                let is_busy = engine.as_ref().is_some_and(Engine::is_busy);
                return bridge.stop(if is_busy { Grace::None } else { Grace::after_bye(link) });
            }
            _ => {}
        }
    }
}

/// Says `hello` once the engine has accepted the board, so that no clock runs while it starts.
fn take_seat(bridge: &mut Bridge<'_>, engine: &mut Engine) -> Result<()> {
    match engine.get_ready(bridge) {
        Ok(()) => {
            let mut wants = Wants::default();
            (wants.names, wants.played) = (true, true);
            bridge.hello(wants)
        }
        Err(Failure::Refused(what)) => bail!("{what}: choose rules that it can play"),
        Err(Failure::GameOver) => Ok(()),
        Err(Failure::Fatal(error)) => Err(error),
    }
}

fn answer(bridge: &mut Bridge<'_>, engine: &mut Engine, turn: &Turn<Action>) -> Result<()> {
    match engine.choose_move(bridge, turn) {
        Ok(vertex) if vertex == "resign" => bridge.send(&ToReferee::Yield { id: turn.id }),
        Ok(vertex) => bridge.answer(turn, &game::move_named(&vertex, turn)),
        // It disagrees with the rules, which costs it this game as an illegal move would.
        Err(Failure::Refused(what)) => {
            say!("{what}");
            bridge.answer(turn, &json!(what))
        }
        Err(Failure::GameOver) => Ok(()),
        Err(Failure::Fatal(error)) => Err(error),
    }
}
