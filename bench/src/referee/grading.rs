//! Grading a class of sixty, beside the work that its bots and their opponents cannot do without.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::speed::median;
use crate::program::{referee, workspace};
use crate::report::{Row, Target, duration};

const STUDENTS: usize = 60;

/// A kind of submission: what it is in examples/, and how it is built and run with no referee.
struct Sample {
    source: &'static str,
    build: &'static str,
    run: &'static str,
}

const SAMPLES: [Sample; 6] = [
    Sample { source: "assignment/submissions/good", build: "cc -O2 -o bot player.c", run: "./bot" },
    Sample { source: "assignment/submissions/reads-a-file", build: "", run: "python3 player.py" },
    Sample { source: "assignment/submissions/weak", build: "", run: "node player.mjs" },
    Sample { source: "player.py", build: "", run: "python3 player.py" },
    Sample { source: "Player.java", build: "javac Player.java", run: "java Player" },
    Sample { source: "player.cpp", build: "c++ -std=gnu++2a -O2 -o bot player.cpp", run: "./bot" },
];

pub fn measure() -> Result<Vec<Row>> {
    let folder = tempfile::tempdir()?;
    let (class, out) = (folder.path().join("class"), folder.path().join("out"));
    for student in 0..STUDENTS {
        let own = class.join(format!("kind{}n{student}", student % SAMPLES.len()));
        SAMPLES[student % SAMPLES.len()].copy_to(&own)?;
        // Equal submissions would be built only once.
        fs::write(own.join("name.txt"), student.to_string())?;
    }
    let mut grade = referee()?;
    grade.arg("grade").arg(workspace().join("examples/assignment/assignment.toml")).arg(&class);
    let began = Instant::now();
    let ended = grade.arg("--out").arg(&out).output()?;
    let (whole, said) = (began.elapsed().as_secs_f64(), String::from_utf8(ended.stderr)?);
    ensure!(ended.status.success(), "{said}");
    let feedback = said.split("the feedback ").nth(1).and_then(|rest| rest.split(' ').next());
    let feedback: f64 = feedback.context("it did not say what the feedback took")?.parse()?;
    let grades = fs::read_to_string(out.join("grades.csv"))?;
    ensure!(grades.lines().count() == STUDENTS + 1 && !grades.contains("forfeited"), "{grades}");

    // Both sides are started for each batch.
    let (batches, thinking) = batches_and_thinking(&out)?;
    let mut opponent = referee()?;
    opponent.args(["agent", "--connect", "{port}"]);
    let (mut building, mut starting) =
        (0.0, batches.iter().sum::<f64>() * median_of_five(|| time_to_hello(&opponent))?);
    for (number, sample) in SAMPLES.iter().enumerate() {
        let alone = folder.path().join(number.to_string());
        sample.copy_to(&alone)?;
        let share = 1.0 / SAMPLES.len() as f64;
        building +=
            STUDENTS as f64 * share * median_of_five(|| time_to_build(sample.build, &alone))?;
        starting +=
            batches[number] * median_of_five(|| time_to_hello(&command(sample.run, &alone)))?;
    }
    let cores = std::thread::available_parallelism()?.get();
    let least = (thinking + building + starting) / cores as f64;
    let [thinking, building, starting] = [thinking, building, starting].map(duration);
    Ok(vec![
        Row {
            measure: format!("Building and playing {STUDENTS} submissions"),
            ours: duration(whole - feedback),
            baseline: format!(
                "({thinking} thinking + {building} building + {starting} starting) ÷ {cores}"
            ),
            ratio: (whole - feedback) / least,
            target: Target::AtMost(1.2),
        },
        Row {
            measure: "Their feedback".into(),
            ours: duration(feedback),
            baseline: format!("building and playing: {}", duration(whole - feedback)),
            ratio: feedback / (whole - feedback),
            target: Target::AtMost(0.25),
        },
    ])
}

impl Sample {
    fn copy_to(&self, folder: &Path) -> Result<()> {
        let source = workspace().join("examples").join(self.source);
        let files = match fs::read_dir(&source) {
            Ok(entries) => entries.flatten().map(|entry| entry.path()).collect(),
            Err(_) => vec![source],
        };
        fs::create_dir_all(folder)?;
        for file in files {
            fs::copy(&file, folder.join(file.file_name().context("it has a name")?))?;
        }
        Ok(())
    }
}

/// The logs of each kind of submission in the grading in `out`, and the seconds that all their players thought.
fn batches_and_thinking(out: &Path) -> Result<([f64; SAMPLES.len()], f64)> {
    let (mut batches, mut milliseconds) = ([0.0; SAMPLES.len()], 0.0);
    for opponent in fs::read_dir(out.join("games"))? {
        for log in fs::read_dir(opponent?.path().join("logs"))? {
            let log = log?;
            let name = log.file_name().to_string_lossy().into_owned();
            let kind = (0..SAMPLES.len()).find(|kind| name.contains(&format!("-kind{kind}n")));
            batches[kind.context("a log is named after its student")?] += 1.0;
            for line in fs::read_to_string(log.path())?.lines() {
                let game: Value = serde_json::from_str(line)?;
                let times = game["ms"].as_array().into_iter().flatten();
                milliseconds += times.filter_map(Value::as_f64).sum::<f64>();
            }
        }
    }
    Ok((batches, milliseconds / 1000.0))
}

fn median_of_five(seconds: impl Fn() -> Result<f64>) -> Result<f64> {
    (0..5).map(|_| seconds()).collect::<Result<_>>().map(median)
}

fn command(line: &str, folder: &Path) -> Command {
    let mut command = Command::new("sh");
    command.arg("-c").arg(format!("exec {line}")).current_dir(folder);
    command
}

fn time_to_build(line: &str, folder: &Path) -> Result<f64> {
    if line.is_empty() {
        return Ok(0.0);
    }
    let began = Instant::now();
    ensure!(command(line, folder).status()?.success(), "{line} failed");
    Ok(began.elapsed().as_secs_f64())
}

/// The seconds from the start of `player` to its first line, on its stdout or at our port.
fn time_to_hello(player: &Command) -> Result<f64> {
    let seat = TcpListener::bind("127.0.0.1:0")?;
    let port = seat.local_addr()?.port().to_string();
    let folder = player.get_current_dir().unwrap_or(workspace());
    let mut start = Command::new(player.get_program());
    start.args(player.get_args().map(|word| word.to_string_lossy().replace("{port}", &port)));
    start
        .current_dir(folder)
        .env("REFEREE_PORT", port)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let began = Instant::now();
    let mut child = start.stderr(Stdio::null()).spawn()?;
    let mut hello = String::new();
    match child.stdout.take().filter(|_| folder.join("bot.toml").exists()) {
        Some(stdout) => BufReader::new(stdout).read_line(&mut hello)?,
        None => BufReader::new(seat.accept()?.0).read_line(&mut hello)?,
    };
    let seconds = began.elapsed().as_secs_f64();
    let _ = child.kill();
    child.wait()?;
    ensure!(hello.contains("hello"), "{player:?} said {hello:?}");
    Ok(seconds)
}
