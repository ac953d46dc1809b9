//! What a launched player had of the machine during one turn, in case it times out.

use std::time::Duration;

use crate::process::cpu_time::CpuTime;
use crate::process::player::Process;

/// Reading a player's CPU time costs more than a quick move does. So it is first read when one
/// part in this many of the turn's clock has gone.
const FIRST_READING_AFTER: u32 = 20;

#[derive(Default)]
pub struct CpuWatch {
    /// How much of the clock had gone at the first reading, once that is taken.
    read_at: Option<Duration>,
    /// `None` also for a remote player, and where the system does not tell.
    first_reading: Option<CpuTime>,
}

impl CpuWatch {
    /// Takes the first reading if it is due. Gives the time on the turn's clock at which the table
    /// must look again: that of the reading, and after that `limit`.
    pub fn next_look(
        &mut self,
        limit: Duration,
        used: Duration,
        player: Option<&Process>,
    ) -> Duration {
        let due = limit / FIRST_READING_AFTER;
        if self.read_at.is_none() && used >= due {
            (self.read_at, self.first_reading) = (Some(used), player.and_then(Process::cpu_time));
        }
        if self.read_at.is_some() { limit } else { due }
    }

    /// Words to add to a timeout.
    pub fn describe(&self, used: Duration, player: Option<&Process>) -> Option<String> {
        let cpu = player?.cpu_time()?.since(self.first_reading?);
        let watched = used.saturating_sub(self.read_at?);
        let (had, of) = (cpu.running.as_secs_f64(), watched.as_secs_f64());
        let mut text = format!("; it had {had:.2} s of CPU time in the last {of:.2} s");
        if cpu.waiting > watched / 4 && cpu.running < watched * 3 / 4 {
            text += ", and was kept waiting for a core: lower --concurrency, or stop other work";
        }
        Some(text)
    }
}
