//! The bridge that drives a [`Manager`] between an engine and a seat over TCP.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use protocol::Wants;
use protocol::message::ToPlayer;

use super::{Effect, EngineThreads, Manager};
use crate::bridge::ended::Ended;
use crate::bridge::program::Grace;
use crate::bridge::translator::{Input, Translator};
use crate::link::Link;
use crate::{CommandLine, Kind};

/// A referee welcomes at once, but a tournament's lobby does so only after `hello`.
const WELCOME_WAIT: Duration = Duration::from_secs(1);

/// Plays one match.
pub(crate) fn play(kind: &Kind, command: &CommandLine, link: &Link) -> Result<()> {
    let (mut bridge, mut manager) =
        (Translator::connect(kind, link)?, Manager::new(kind, link.sandbox.as_ref()));
    if let Some(Input::Message(welcome)) = bridge.next_input(WELCOME_WAIT, true)? {
        manager.on_message(&welcome, Instant::now());
    }
    let mut threads = launch(&mut bridge, command, &mut manager)?;
    let mut is_over = false;
    loop {
        while let Some(effect) = manager.next_effect(Instant::now(), |wait| threads.are_busy(wait))
        {
            match effect {
                Effect::Write(text) => bridge.write_to_program(&text),
                Effect::Show(line) => say!("{line}"),
                Effect::Hello => bridge.hello(Wants::default())?,
                Effect::Answer(line) => bridge.answer_with(line)?,
                Effect::Replace(limit) => {
                    if !limit.is_zero() {
                        let occasion = "after END, to start it again for the next game";
                        bridge.stop(Grace::Fixed(limit, occasion))?;
                    }
                    threads = launch(&mut bridge, command, &mut manager)?;
                }
                Effect::Fail(refused) => bail!(refused.explain(kind)),
            }
        }
        if is_over {
            return bridge.stop(Grace::after_bye(link));
        }
        let left = manager.deadline().map(|at| at.saturating_duration_since(Instant::now()));
        match bridge.next_input(left.unwrap_or(Duration::MAX), manager.needs_engine()) {
            Ok(Some(Input::Message(message))) => {
                is_over = matches!(*message, ToPlayer::Bye(_));
                manager.on_message(&message, Instant::now());
            }
            Ok(Some(Input::Line(line))) => manager.on_engine_line(line, Instant::now()),
            Ok(None) => {}
            Err(error) if ended_within_limits(&error) && manager.engine_ended() => {}
            Err(error) => return Err(error),
        }
    }
}

fn ended_within_limits(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(|ended: &Ended| !ended.is_past_a_limit())
}

/// Starts an engine in place of the last one.
fn launch(
    bridge: &mut Translator<'_>,
    command: &CommandLine,
    manager: &mut Manager,
) -> Result<EngineThreads> {
    bridge.start_on_pipes(command)?;
    manager.engine_started();
    Ok(EngineThreads::under(std::process::id()))
}
