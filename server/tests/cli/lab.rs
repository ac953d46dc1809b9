//! The experiments of docs/reference/lab.md, done as the page says.
//!
//! Each `sh` block is started in a terminal of its own, and each `json` block is typed into the
//! latest. A bold word that names a button of the Wire page is pressed. Every line of a `text` block
//! must then come to be printed, but for its times and ports.

#![cfg(unix)]

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use serde_json::json;

use crate::link::Pages;
use crate::support::{Folder, KeptPorts, PATIENCE, REFEREE, Ran, Running, root};

enum Step {
    Run(String),
    Type(String),
    Press(String),
    Expect(String),
}

/// The steps under the heading that starts with `number`.
fn steps(page: &str, number: u8) -> Vec<Step> {
    let section = page.split("\n## ").find(|text| text.starts_with(&format!("{number}. ")));
    let (mut steps, mut text, mut language) = (Vec::new(), String::new(), String::new());
    for event in Parser::new(section.unwrap()) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name))) => {
                (text, language) = (String::new(), name.to_string());
            }
            Event::Start(Tag::Strong) => text.clear(),
            Event::Text(more) => text += &more,
            Event::End(TagEnd::Strong) if text != "Ask:" => steps.push(Step::Press(text.clone())),
            Event::End(TagEnd::CodeBlock) => steps.push(match language.as_str() {
                "sh" => Step::Run(text.clone()),
                "json" => Step::Type(text.clone()),
                _ => Step::Expect(text.clone()),
            }),
            _ => {}
        }
    }
    steps
}

/// `text` with `N` for each number of four characters or more: the times and the ports.
fn without_measures(text: &str) -> String {
    let is_numeric = |c: &char| c.is_ascii_digit() || *c == '.';
    let characters: Vec<char> = text.chars().collect();
    let runs = characters.chunk_by(|one, next| is_numeric(one) == is_numeric(next));
    let is_measure = |run: &[char]| run.len() >= 4 && run[0].is_ascii_digit();
    runs.map(|run| if is_measure(run) { "N".into() } else { String::from_iter(run) }).collect()
}

/// Whether `line` holds the parts of `pattern` in order. `…` lies between them.
fn fits(line: &str, pattern: &str) -> bool {
    pattern.split('…').try_fold(line, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}

/// Waits until the `terminals` have printed every line of `expected`.
fn expect(terminals: &[Running], expected: &str) {
    let (began, patterns) = (Instant::now(), without_measures(expected));
    loop {
        let printed: String = terminals.iter().map(|one| one.stdout() + &one.stderr()).collect();
        let printed = without_measures(&printed);
        if patterns.lines().all(|pattern| printed.lines().any(|line| fits(line, pattern))) {
            return;
        }
        assert!(began.elapsed() < PATIENCE, "expected:\n{expected}\nprinted:\n{printed}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Every command succeeds, unless the player that dies of its welcome does so before its match.
fn check_ending(ran: Ran) {
    match (ran.stderr.contains("this is not a whole message"), ran.code) {
        (false, _) => ran.exits(0),
        (true, Some(0)) => ran.says(") forfeits game 1 (disconnect): "),
        (true, _) => ran.exits(1).says("ended before it took its seat"),
    };
}

fn experiment(number: u8) {
    let (folder, ports) = (Folder::new(), KeptPorts::new(3));
    std::os::unix::fs::symlink(root().join("examples"), folder.path("examples")).unwrap();
    let programs = Path::new(REFEREE).parent().unwrap().display();
    let path = format!("{programs}:{}", std::env::var("PATH").unwrap());
    let (http, seat) = (ports.first.to_string(), (ports.first + 1).to_string());
    let steps =
        steps(&std::fs::read_to_string(root().join("docs/reference/lab.md")).unwrap(), number);
    assert!(matches!(steps[..], [Step::Run(_), .., Step::Expect(_)]));
    let mut terminals: Vec<Running> = Vec::new();
    for step in steps {
        match step {
            Step::Run(command) => {
                // A player runs beside its referee. Any other command waits for those before it.
                if !command.starts_with("nc ") && !command.starts_with("python3 ") {
                    for mut earlier in terminals.drain(..) {
                        drop(earlier.child.stdin.take());
                        check_ending(earlier.finish());
                    }
                }
                let words = shlex::split(command.trim()).unwrap().into_iter();
                let mut words: Vec<String> = words
                    .map(|word| match word.as_str() {
                        "7400" => http.clone(),
                        "7401" => seat.clone(),
                        _ => word,
                    })
                    .collect();
                if words[1] == "serve" {
                    words.extend(["--port".into(), seat.clone()]);
                }
                let mut program = Command::new(&words[0]);
                program.args(&words[1..]).env("PATH", &path).stdin(Stdio::piped());
                terminals.push(folder.spawn(&mut program));
            }
            Step::Type(lines) => {
                let keyboard = terminals.last_mut().unwrap().child.stdin.as_mut().unwrap();
                keyboard.write_all(lines.as_bytes()).unwrap();
            }
            Step::Press(button) if button == "Stop" => Pages::of(&terminals[0]).stop(),
            Step::Press(button) => {
                let action = button.to_lowercase();
                let is_of_link = ["freeze", "thaw", "cut"].contains(&action.as_str());
                let route = if is_of_link { "seats/1/link" } else { "control" };
                Pages::of(&terminals[0]).must_post(route, json!({ "action": action }));
            }
            Step::Expect(lines) => expect(&terminals, &lines),
        }
    }
}

#[test]
#[ignore = "needs netcat"]
fn by_hand() {
    experiment(1);
}

#[test]
fn framing() {
    experiment(2);
}

#[test]
#[cfg(target_os = "linux")]
fn nagle() {
    experiment(3);
}

#[test]
fn latency() {
    experiment(4);
}

#[test]
fn a_dead_connection() {
    experiment(5);
}
