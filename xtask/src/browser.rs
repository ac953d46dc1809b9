//! The real pages, from a running `referee gui`.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::programs::ends_within;

/// How long one try at a screenshot may take. A replay waits for its game's review.
const SCREENSHOT_TIME: Duration = Duration::from_secs(120);

/// On a busy machine, headless Chromium can hang before its screenshot. It is then started afresh.
const SCREENSHOT_TRIES: u32 = 3;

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
        screenshot(chromium, &format!("{}{page}", self.origin), to, SCREENSHOT_TIME)
    }
}

impl Drop for Gui {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn screenshot(chromium: &Path, url: &str, to: &Path, limit: Duration) -> Result<()> {
    for _ in 0..SCREENSHOT_TRIES {
        let profile = tempfile::tempdir()?;
        let mut command = headless(chromium, profile.path())?;
        command.arg(format!("--screenshot={}", to.display())).arg(url);
        if ends_within(&mut command, limit)? {
            ensure!(to.is_file(), "{} took no screenshot of {url}", chromium.display());
            return Ok(());
        }
    }
    bail!(
        "{} hung {SCREENSHOT_TRIES} times on {url}; run this again when the machine is less busy, \
         or set CHROMIUM to another browser's path",
        chromium.display()
    )
}

/// Chromium with no window, which keeps its files in the new folder `profile`.
fn headless(chromium: &Path, profile: &Path) -> Result<Command> {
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
    if std::os::unix::fs::MetadataExt::uid(&profile.metadata()?) == 0 {
        command.arg("--no-sandbox");
    }
    command.arg(format!("--user-data-dir={}", profile.display()));
    Ok(command)
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    /// Takes a screenshot with a browser that hangs until it has been started `hangs` times.
    fn screenshot_after(hangs: u32) -> Result<()> {
        let folder = tempfile::tempdir()?;
        let browser = folder.path().join("browser");
        let script = format!(
            "#!/bin/sh\necho >>\"$0.starts\"\n\
             [ $(wc -l <\"$0.starts\") -le {hangs} ] && exec sleep 600\n\
             touch \"$0.png\"\n"
        );
        fs::write(&browser, script)?;
        fs::set_permissions(&browser, fs::Permissions::from_mode(0o755))?;
        screenshot(&browser, "about:blank", &browser.with_extension("png"), Duration::from_secs(2))
    }

    #[test]
    fn a_browser_that_hangs_is_started_again_but_not_for_ever() {
        screenshot_after(1).unwrap();
        let said = screenshot_after(SCREENSHOT_TRIES).unwrap_err().to_string();
        assert!(said.contains("hung 3 times on about:blank"), "{said}");
    }
}
