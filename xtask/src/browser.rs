//! The real pages, from a running `referee gui`.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::programs::output;

/// A `referee gui` on a free port, which ends when this is dropped.
pub struct Gui {
    process: Child,
    origin: String,
}

impl Gui {
    pub fn start(referee: &Path, logs: &Path) -> Result<Gui> {
        let mut command = Command::new(referee);
        command.args(["gui", "--no-open", "--http", "127.0.0.1:0", "--logs"]).arg(logs);
        let process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let mut gui = Gui { process, origin: String::new() };
        let mut link = String::new();
        BufReader::new(gui.process.stdout.take().context("no pipe")?).read_line(&mut link)?;
        ensure!(link.starts_with("http"), "`referee gui` did not start; run it to see why");
        gui.origin = link.trim_end().trim_end_matches('/').into();
        Ok(gui)
    }

    pub fn fetch(&self, page: &str) -> Result<String> {
        let request = ureq::get(format!("{}{page}", self.origin)).config().proxy(None).build();
        Ok(request.call()?.body_mut().read_to_string()?)
    }

    pub fn screenshot(&self, chromium: &Path, page: &str, to: &Path) -> Result<()> {
        let profile = tempfile::tempdir()?;
        let mut command = Command::new(chromium);
        command.args([
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--no-proxy-server",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--hide-scrollbars",
            "--force-prefers-reduced-motion",
            "--window-size=1280,900",
            "--virtual-time-budget=3000",
        ]);
        // Chromium will not start as root with its sandbox. Our own new folder shows who we are.
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::uid(&profile.path().metadata()?) == 0 {
            command.arg("--no-sandbox");
        }
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        command.arg(format!("--screenshot={}", to.display()));
        output(command.arg(format!("{}{page}", self.origin)))?;
        ensure!(to.is_file(), "{} took no screenshot of {page}", chromium.display());
        Ok(())
    }
}

impl Drop for Gui {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
