//! The baseline for a move: one asker and two answering processes on one core, with blocking
//! sockets, messages the size of ours, and no work at all.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, anyhow};

/// The mean sizes of a `turn` and of its answer on 3×3.
const REQUEST: usize = 185;
const ANSWER: usize = 39;

const EXCHANGES: usize = 100_000;

/// Exchanges a second.
pub fn rate() -> Result<f64> {
    // On a thread of its own, so that only this measurement is held on one core.
    std::thread::spawn(ask).join().map_err(|_| anyhow!("the ping-pong panicked"))?
}

fn ask() -> Result<f64> {
    hold_on_one_core()?;
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let (mut children, mut streams) = (Vec::new(), Vec::new());
    for _ in 0..2 {
        let address = listener.local_addr()?.to_string();
        children.push(Command::new(std::env::current_exe()?).args(["--answer", &address]).spawn()?);
        let (stream, _) = listener.accept()?;
        stream.set_nodelay(true)?;
        streams.push(stream);
    }
    let began = Instant::now();
    for exchange in 0..EXCHANGES {
        streams[exchange % 2].write_all(&[b'x'; REQUEST])?;
        streams[exchange % 2].read_exact(&mut [0; ANSWER])?;
    }
    let rate = EXCHANGES as f64 / began.elapsed().as_secs_f64();
    drop(streams);
    children.iter_mut().try_for_each(|child| child.wait().map(drop))?;
    Ok(rate)
}

/// The life of an answering process.
pub fn answer(address: &str) -> Result<()> {
    let mut stream = TcpStream::connect(address)?;
    stream.set_nodelay(true)?;
    while stream.read_exact(&mut [0; REQUEST]).is_ok() {
        stream.write_all(&[b'x'; ANSWER])?;
    }
    Ok(())
}

#[cfg(target_os = "linux")]
fn hold_on_one_core() -> Result<()> {
    use nix::sched::{CpuSet, sched_getcpu, sched_setaffinity};
    let mut core = CpuSet::new();
    core.set(sched_getcpu()?)?;
    Ok(sched_setaffinity(nix::unistd::Pid::from_raw(0), &core)?)
}

#[cfg(not(target_os = "linux"))]
fn hold_on_one_core() -> Result<()> {
    anyhow::bail!("only Linux can hold the ping-pong on one core")
}
