//! On Windows the program is in a job object, whose processes the system kills when its handle is
//! closed. That happens however the agent ends.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::process::{Child, Command};
use std::sync::OnceLock;

use win32job::{ExtendedLimitInfo, Job};

/// The agent is in a job too. A new program starts in that one, so nothing that it starts in the
/// instant before it joins its own can outlive the agent.
static OWN_JOB: OnceLock<Job> = OnceLock::new();

/// A program and all that it has started. Dropping this kills them.
pub struct Family {
    _job: Job,
}

impl Family {
    pub fn start(mut command: Command, _shares_terminal: bool) -> io::Result<(Child, Family)> {
        if OWN_JOB.get().is_none() {
            let job = new_job()?;
            OWN_JOB.get_or_init(|| job).assign_current_process()?;
        }
        let job = new_job()?;
        let mut child = command.spawn()?;
        // A program that has ended already cannot join, and need not.
        if let Err(error) = job.assign_process(child.as_raw_handle() as isize)
            && child.try_wait()?.is_none()
        {
            child.kill()?;
            return Err(error.into());
        }
        Ok((child, Family { _job: job }))
    }
}

fn new_job() -> io::Result<Job> {
    Ok(Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?)
}
