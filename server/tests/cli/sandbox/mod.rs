//! `--sandbox`, with real bots that try each thing on the test's own files, ports and processes.
//!
//! The referee runs as a user who is not root. These need Linux 6.12, so they are ignored unless
//! they are asked for, as CI does.
#![cfg(target_os = "linux")]

mod access;
mod cpu;
mod function_bots;
mod limits;
mod ordinary;
mod programs;
mod setting_up;

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Folder, REFEREE, Ran, Running};

/// The user that root switches to. No other test runs as this user.
const USER: u32 = 54322;

/// The two ways to launch the bot in `a`.
const CMD: &str = "'a=cmd:dir=a python3 bot.py'";
const STDIO: &str = "'a=stdio:dir=a python3 bot.py --stdio'";

/// A teacher's folder, with the bots `a` and `b` in folders of their own.
struct Class {
    folder: Folder,
}

fn is_root() -> bool {
    nix::unistd::geteuid().is_root()
}

impl Class {
    fn new() -> Class {
        Class::in_folder(Folder::new())
    }

    fn in_folder(folder: Folder) -> Class {
        for name in ["a", "b", "tmp", "home"] {
            fs::create_dir(folder.path(name)).unwrap();
        }
        // The checkout may be unreadable to that user.
        fs::copy(REFEREE, folder.path("referee")).unwrap();
        let class = Class { folder };
        for bot in ["a", "b"] {
            class.folder.write(&format!("{bot}/bot.py"), include_str!("../../programs/tries.py"));
            class.teach(bot, json!({}));
        }
        class
    }

    /// Sets what `bot` tries at each moment.
    fn teach(&self, bot: &str, tries: Value) {
        self.folder.write(&format!("{bot}/tries.json"), tries.to_string());
    }

    /// A command of the user who is not root, and who owns all that is here.
    fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env("TMPDIR", self.folder.path("tmp")).env("HOME", self.folder.path("home"));
        if is_root() {
            let mut chown = Command::new("chown");
            chown.args(["-R", &format!("{USER}:{USER}")]).arg(self.folder.path(""));
            assert!(chown.status().unwrap().success());
            // Root's own Python may be unreadable to that user.
            command.uid(USER).gid(USER).env("PATH", "/usr/bin:/bin");
        }
        command.stdin(Stdio::null());
        command
    }

    fn referee(&self, args: &str) -> Command {
        let mut command = self.command(self.folder.path("referee"));
        command.args(shlex::split(args).unwrap());
        command
    }

    /// The same, on a system that allows no more user namespaces.
    fn without_namespaces(&self, args: &str) -> Command {
        let script = "echo 0 > /proc/sys/user/max_user_namespaces && exec ./referee \"$@\"";
        let mut command = self.command("unshare");
        // The limit is that of the test's own namespace.
        command.args(["--user", "--map-root-user", "sh", "-c", script, "sh"]);
        command.args(shlex::split(args).unwrap());
        command
    }

    fn start(&self, args: &str) -> Running {
        self.folder.spawn(&mut self.referee(args))
    }

    fn run(&self, args: &str) -> Ran {
        self.start(args).finish()
    }

    /// Runs it as if the kernel had this `version` of Landlock. 0 is none.
    fn run_on_landlock(&self, version: u8, args: &str) -> Ran {
        self.folder.write("old/landlock.c", include_str!("../../programs/old_landlock.c"));
        let library = self.folder.path("old/landlock.so");
        let mut compiler = Command::new("cc");
        compiler.args([
            "-shared",
            "-fPIC",
            &format!("-DVERSION={version}"),
            "old/landlock.c",
            "-o",
        ]);
        self.folder.spawn(compiler.arg(&library)).finish().exits(0);
        self.folder.spawn(self.referee(args).env("LD_PRELOAD", library)).finish()
    }

    /// Plays a match with a new log, and returns its games.
    fn play(&self, args: &str) -> (Ran, Vec<Value>) {
        let _ = fs::remove_file(self.folder.path("m.jsonl"));
        let ran = self.run(&format!("run {args} --log m.jsonl --json")).exits(0);
        (ran, self.folder.games("m.jsonl"))
    }
}

/// The description of the first forfeit in `games`, or nothing.
fn forfeit(games: &[Value]) -> String {
    let mut turns = games.iter().flat_map(|game| game["turns"].as_array().unwrap());
    let out = turns.find(|turn| turn["detail"].is_string());
    out.map(|turn| format!("seat {}: {}", turn["seat"], turn["detail"])).unwrap_or_default()
}
