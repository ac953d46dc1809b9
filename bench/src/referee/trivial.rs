//! Players that cost next to nothing, so that what is measured is the way to them.
//!
//! Each takes the first empty cell, so every game is the same under any match runner.

use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;

use anyhow::{Context, Result};

/// The side of the board that they are measured on.
pub const SIZE: usize = 15;

/// Their game: the marks form a chequerboard, and the fifth row completes a diagonal.
pub const MOVES_IN_A_GAME: usize = 4 * SIZE + 1;

/// The life of the player of this kind: `cmd`, `stdio` or `gomocup`.
pub fn play(kind: &str) -> Result<()> {
    match kind {
        "gomocup" => gomocup(),
        "stdio" => json(io::stdin().lock(), io::stdout().lock()),
        _ => {
            let socket =
                TcpStream::connect(("127.0.0.1", std::env::var("REFEREE_PORT")?.parse()?))?;
            socket.set_nodelay(true)?;
            json(BufReader::new(&socket), &socket)
        }
    }
}

fn json(mut input: impl BufRead, mut output: impl Write) -> Result<()> {
    output.write_all(b"{\"type\":\"hello\",\"protocol\":1}\n")?;
    let mut line = String::new();
    while input.read_line(&mut line)? > 0 {
        if let Some(rest) = line.strip_prefix(r#"{"type":"turn","id":"#) {
            let (id, rest) = rest.split_once(',').context("a turn has no id")?;
            let (_, legal) = rest.split_once(r#""legal":["#).context("a turn has no legal")?;
            let (cell, _) = legal.split_once(']').context("a turn has no move")?;
            output.write_all(
                format!("{{\"type\":\"move\",\"id\":{id},\"move\":{cell}]}}\n").as_bytes(),
            )?;
        }
        line.clear();
    }
    Ok(())
}

fn gomocup() -> Result<()> {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let (mut taken, mut line) = ([false; SIZE * SIZE], String::new());
    while input.read_line(&mut line)? > 0 {
        let (command, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        // A cell of a `BOARD` is a line of its own.
        let cell = if command == "TURN" { rest } else { command };
        if let Some((x, rest)) = cell.split_once(',') {
            let y = rest.split_once(',').map_or(rest, |(y, _)| y);
            taken[y.parse::<usize>()? * SIZE + x.parse::<usize>()?] = true;
        }
        match command {
            "START" | "RESTART" => {
                taken.fill(false);
                output.write_all(b"OK\n")?;
            }
            "BEGIN" | "TURN" | "DONE" => {
                let cell = taken.iter().position(|&taken| !taken).context("the board is full")?;
                taken[cell] = true;
                output.write_all(format!("{},{}\n", cell % SIZE, cell / SIZE).as_bytes())?;
            }
            "ABOUT" => output.write_all(b"name=\"trivial\"\n")?,
            "END" => break,
            _ => {}
        }
        line.clear();
    }
    Ok(())
}
