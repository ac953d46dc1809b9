//! What browsers cost a match at full speed, in moves a second and in memory.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::memory::peak_of;
use super::speed::{compare, median};
use crate::program::{number, referee};
use crate::report::{Row, Target};

const ROUNDS: usize = 9;
const GAMES: u64 = 50_000;
const VIEWERS: usize = 200;

/// Sends a request's head, and gives the socket.
fn ask(host: &str, path: &str, headers: &str) -> Result<TcpStream> {
    let mut socket = TcpStream::connect(host)?;
    socket.write_all(format!("GET {path} HTTP/1.1\r\nHost: {host}\r\n{headers}\r\n").as_bytes())?;
    Ok(socket)
}

/// Opens `count` WebSockets on the match of the referee that printed `announcement`.
fn watch(announcement: &str, count: usize) -> Result<Vec<TcpStream>> {
    let host = announcement.split('/').nth(2).context("the referee printed no address")?;
    let mut answer = String::new();
    ask(host, "/api/matches", "Connection: close\r\n")?.read_to_string(&mut answer)?;
    let list: Value = serde_json::from_str(answer.lines().last().unwrap_or_default())?;
    let path = format!("/api/matches/{}/live", list[0]["id"].as_str().context("no match")?);
    (0..count).map(|_| websocket(host, &path)).collect()
}

/// Opens a WebSocket that never waits to read.
pub fn websocket(host: &str, path: &str) -> Result<TcpStream> {
    const UPGRADE: &str = "Connection: Upgrade\r\nUpgrade: websocket\r\n\
                           Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";
    let (mut socket, mut status) = (ask(host, path, UPGRADE)?, [0; 12]);
    socket.read_exact(&mut status)?;
    ensure!(status.ends_with(b"101"), "a viewer was refused");
    socket.set_nonblocking(true)?;
    Ok(socket)
}

/// Moves a second and peak megabytes, with `--http` if there is a number of `viewers`.
/// The first viewer never reads.
fn play(games: u64, viewers: Option<usize>) -> Result<(f64, f64)> {
    let folder = tempfile::tempdir()?;
    let mut run = referee()?;
    run.args("run ttt2 --player random --player random --json --games".split(' '));
    run.arg(games.to_string()).args(viewers.map(|_| "--http=127.0.0.1:0")).current_dir(&folder);
    let mut child = run.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let (mut notes, mut sockets) =
        (BufReader::new(child.stderr.take().context("no pipe")?), vec![]);
    if let Some(count) = viewers {
        let mut announcement = String::new();
        notes.read_line(&mut announcement)?;
        sockets = watch(&announcement, count).inspect_err(|_| _ = child.kill())?;
    }
    let is_over = AtomicBool::new(false);
    let peak = std::thread::scope(|scope| {
        scope.spawn(|| {
            let mut buffer = vec![0; 1 << 16];
            while !is_over.load(Ordering::Relaxed) {
                sockets.iter().skip(1).for_each(|mut socket| _ = socket.read(&mut buffer));
                std::thread::sleep(Duration::from_millis(100));
            }
        });
        let peak = peak_of(&mut child);
        is_over.store(true, Ordering::Relaxed);
        peak
    })?;
    let summary = serde_json::from_reader(child.stdout.take().context("no pipe")?)?;
    Ok((number(&summary, "/moves")? / number(&summary, "/seconds")?, peak))
}

pub fn measure() -> Result<Vec<Row>> {
    let mut runs: [Vec<(f64, f64)>; 3] = Default::default();
    for _ in 0..ROUNDS {
        for (run, viewers) in runs.iter_mut().zip([None, Some(0), Some(VIEWERS)]) {
            run.push(play(GAMES, viewers)?);
        }
    }
    let [(plain, _), (unwatched, alone_mb), (watched, crowd_mb)] = runs.map(|run| {
        let (rates, peaks): (Vec<_>, _) = run.into_iter().unzip();
        (rates, median(peaks))
    });
    let (_, long_mb) = play(10 * GAMES, Some(VIEWERS))?;
    Ok(vec![
        compare("`--http`, no viewer", &unwatched, "no `--http`", &plain, Target::AtLeast(0.9)),
        compare(
            "200 viewers, one never reading",
            &watched,
            "no viewer",
            &unwatched,
            Target::AtLeast(0.9),
        ),
        Row {
            measure: "Memory with those viewers, 500,000 games".into(),
            ours: format!("{long_mb:.1} MB"),
            baseline: format!("50,000 games: {crowd_mb:.1} MB ({alone_mb:.1} with no viewer)"),
            ratio: long_mb / crowd_mb,
            target: Target::AtMost(1.1),
        },
    ])
}
