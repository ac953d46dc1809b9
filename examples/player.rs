//! A player for referee. Write your strategy in `choose_move`; the rest can stay as it is.
//!
//! ```text
//! cargo new my-bot && cd my-bot                     then save this file as src/main.rs
//! cargo add --path PATH_TO_REFEREE/protocol
//! referee run --player "cmd:cargo run -q"           the referee starts it
//! cargo run -- HOST PORT [KEY] [--again]            it joins a referee that is running
//! ```
//!
//! With --again it joins again after each match. Print whatever you like: it talks over a socket.

use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::process::exit;
use std::time::Duration;

use referee_protocol::message::{Rules, Start, ToPlayer, Turn};
use referee_protocol::{Action, Client, ErrorCode, Hello, ToReferee};

const NAME: &str = "rust-starter";

/// Returns one of `turn.legal`. Its `as_pair()` is `Move(row, col)` from 0, or `Move(pile, take)`
/// in Nim. In a teacher's own game it may be any JSON, and `turn.history` has the moves so far.
///
/// `turn.board` is like `["1..", ".2.", "..."]`, where your marks are the digit `turn.seat`.
/// Nim has `turn.piles` in its place. `turn.position(rules)` gives a position to try moves on.
fn choose_move(turn: &Turn<Action>, _rules: &Rules, dice: &mut Dice) -> Action {
    turn.legal[dice.roll(turn.legal.len())].clone()
}

/// Get all your random numbers from this, so that the referee's --seed reproduces your games.
#[derive(Default)]
struct Dice(DefaultHasher);

impl Dice {
    fn new(seed: &str) -> Dice {
        let mut dice = Dice::default();
        seed.hash(&mut dice.0);
        dice
    }

    /// A random number from 0 to `sides - 1`.
    fn roll(&mut self, sides: usize) -> usize {
        sides.hash(&mut self.0);
        self.0.finish() as usize % sides
    }
}

/// Takes the seat, and answers every turn until the referee says bye.
fn play_match(host: &str, port: u16, key: Option<String>) -> Result<(), Box<dyn Error>> {
    let mut client = Client::connect((host, port))?;
    client.send(&ToReferee::Hello(Hello::new(Some(NAME.into()), key.clone())))?;
    let (mut rules, mut dice) = (None, Dice::default());
    while let Some(message) = client.next_message_as(|_| true)? {
        match message {
            ToPlayer::Welcome(welcome) => rules = Some(welcome.rules),
            ToPlayer::Start(Start { seed: Some(seed), .. }) => dice = Dice::new(&seed),
            ToPlayer::Turn(turn) => {
                let rules = rules.as_ref().ok_or("a turn came before the welcome")?;
                let mv = choose_move(&turn, rules, &mut dice);
                client.send_action(turn.id, &mv, None)?;
            }
            ToPlayer::Error(mistake) => {
                eprintln!("referee: {}", mistake.message);
                // With no key, our own dead connection may hold the seat, so a retry can work.
                let is_replaced = mistake.code == ErrorCode::SeatTaken && key.is_some();
                if mistake.code == ErrorCode::BadKey || is_replaced {
                    exit(1);
                }
            }
            ToPlayer::Notice(notice) => eprintln!("referee: {}", notice.message),
            ToPlayer::Bye(_) => return Ok(()),
            _ => {}
        }
    }
    Err("the referee closed the connection".into())
}

fn main() {
    let again = std::env::args().any(|word| word == "--again");
    let mut given = std::env::args().skip(1).filter(|word| word != "--again");
    let mut setting = |variable| given.next().or_else(|| std::env::var(variable).ok());
    let host = setting("REFEREE_HOST").unwrap_or("127.0.0.1".into());
    let port = setting("REFEREE_PORT").map_or(Some(7401), |port| port.parse().ok());
    let key = setting("REFEREE_KEY").filter(|key| !key.is_empty());
    let Some(port) = port.filter(|_| host.matches(':').count() != 1) else {
        eprintln!("usage: cargo run -- HOST PORT [KEY] [--again]");
        exit(1);
    };
    loop {
        match play_match(&host, port, key.clone()) {
            Ok(()) if again => {}
            Ok(()) => return,
            Err(error) => {
                eprintln!("no match at {host}:{port}: {error}");
                if !again {
                    exit(1);
                }
                std::thread::sleep(Duration::from_secs(1));
            }
        }
    }
}
