//! Trying a hosted game's rules in the sandbox, with a function bot of our own.
//!
//! A function bot runs the rules in its own process. If the sandbox hides a package from them, or
//! has too little memory for them, every such bot fails. Nothing that a student's process prints
//! can be trusted to tell us so. This finds it out before any game is played.

use std::net::Ipv4Addr;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, anyhow};
use games::core::{Game, Phase, Rules, Setup};
use games::{Seat, Seed};
use player_agent::sandbox::Sandbox;
use player_agent::{EntryKind, Kind, Origin, python_program};
use protocol::encode;
use protocol::message::{ToPlayer, Turn, Welcome};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;

use super::copy::utf8_path;
use crate::process::launch::Launch;
use crate::rules;

/// It waits a moment, so that the sandbox has measured its memory.
const BOT: &str = "import time

def choose_action(game, state):
    time.sleep(0.2)
    return game.actions(state)[0]
";

/// The most moves of the random game that the bot has to follow.
const MAX_MOVES: usize = 200;

/// As long as a host may take to load the rules, and as long again.
const TIME: Duration = Duration::from_secs(120);

/// How long a bot that has closed its connection is given to say why.
const EXIT_TIME: Duration = Duration::from_secs(3);

/// Fails if a function bot in `sandbox` could not play by `rules`, whatever its author wrote.
pub fn rehearse(rules: &Rules, sandbox: &Sandbox) -> anyhow::Result<()> {
    // The caller may be in a runtime already, and a thread cannot have two.
    let on_its_own = || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(last_words(rules, sandbox))
    };
    let outcome = std::thread::scope(|scope| scope.spawn(on_its_own).join());
    let outcome = outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    let Some(lines) = outcome.context("cannot try the rules in the sandbox")? else {
        return Ok(());
    };
    // The agent's own line comes last, and the bot's sentence before it.
    let said = lines[lines.len().saturating_sub(2)..].join("; ");
    Err(anyhow!(
        "the rules of {} do not work in the sandbox, where each function bot runs them, so no game \
         is played: {said}. Install what they import with pip, give --allow-read for a file that \
         they open, or raise --memory",
        rules.game()
    ))
}

/// The function bot `trial_bot.py` in `folder`, as the user's own or as one that `is_handed_in`.
pub fn function_bot_in(folder: &Path, is_handed_in: bool) -> anyhow::Result<Kind> {
    let origin = Origin { entry_kind: EntryKind::Function, is_handed_in, ..Origin::default() };
    let argv = vec![python_program().into(), "trial_bot.py".into()];
    Ok(Kind::built("stdio", argv, &utf8_path(folder)?, origin)?)
}

/// What the bot printed, if it failed.
async fn last_words(rules: &Rules, sandbox: &Sandbox) -> anyhow::Result<Option<Vec<String>>> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("trial_bot.py"), BOT)?;
    let kind = function_bot_in(folder.path(), false)?;

    let mut plain = rules.clone();
    plain.betting = None;
    let setup = Setup::new(plain, 1, Seed::new("rehearsal"));
    let game = late_turn(&setup);
    let mut messages = Vec::new();
    let welcome = Welcome::of(&setup, game.as_ref().map_or(Seat::FIRST, Game::mover), None);
    encode(&<ToPlayer>::Welcome(welcome), &mut messages);
    if let Some(game) = &game {
        encode(&ToPlayer::Turn(Turn::of(game, 1, None)), &mut messages);
    }

    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let launch = Launch {
        kind: &kind,
        rules,
        address: listener.local_addr()?,
        key: None,
        seed: setup.seed.clone(),
        flags: Vec::new(),
        sandbox: Some(sandbox),
        echo: None,
    };
    let mut process = launch.start(|| {})?;
    let has_answered = async {
        let (mut socket, _) = listener.accept().await.ok()?;
        socket.write_all(&messages).await.ok()?;
        let mut lines = BufReader::new(socket).lines();
        let _hello = lines.next_line().await.ok()??;
        if game.is_some() {
            let _move = lines.next_line().await.ok()??;
        }
        Some(())
    };
    let has_answered = tokio::select! {
        answered = has_answered => answered.is_some(),
        () = process.wait_for_exit(TIME) => false,
    };
    if !has_answered {
        process.wait_for_exit(EXIT_TIME).await;
    }
    let lines = match process.exit() {
        Some(_) => process.last_lines(),
        None => vec![format!("they took more than {} s", TIME.as_secs())],
    };
    process.end().await;
    Ok((!has_answered).then_some(lines))
}

/// A late turn of a random game. To reach it, a bot runs the rules through all the moves before.
///
/// If the rules fail here too, the sandbox is not the cause, and a match will report that.
fn late_turn(setup: &Setup) -> Option<Game> {
    let (mut game, mut latest) = (rules::start_game(setup, 1, None).ok()?, None);
    while game.phase() == Phase::Move && game.ply() < MAX_MOVES {
        latest = Some(game.clone());
        let action = setup.seed.pick(game.ply(), &game.legal().to_vec())?;
        if game.play(action).is_err() {
            break;
        }
    }
    latest
}
