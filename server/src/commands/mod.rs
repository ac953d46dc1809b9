//! One module for each command. Each has its `Args` and a `run`.

pub mod check;
pub mod gui;
pub mod play;
pub mod practice;
pub mod replay;
pub mod resume;
pub mod run;
pub mod solve;
pub mod standings;
pub mod starter;
pub mod tournament;
pub mod verify;

/// What a command gives back: its exit status, or an error to print.
pub type Outcome = anyhow::Result<std::process::ExitCode>;

/// Runs a command's asynchronous part on this thread.
pub fn block_on(work: impl Future<Output = Outcome>) -> Outcome {
    crate::signals::prepare_process();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(work);
    runtime.shutdown_background();
    outcome
}
