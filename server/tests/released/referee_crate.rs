//! The crate `referee`. Never edit this file.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::path::Path;
use std::process::ExitCode;

use games::nim::Piles;
use games::{Game, GameRecord, Ledger, Move, Seat, Setup};
use protocol::Summary;
use referee::event::{Event, Place, View};
use referee::log::{
    Audit, Closing, Conduct, Entry, Flaw, Header, LogError, LoggedPlayer, Reader, VERSION, audit,
    audit_file, reenact,
};
use referee::tally::{Tally, percent};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::support::{is_json, line_setup, nim_setup, seat};

const LINE: &str = include_str!("../samples/log-v1-line.jsonl");
const NIM: &str = include_str!("../samples/log-v1-nim.jsonl");
const STOPPED: &str = include_str!("../samples/log-v1-stopped.jsonl");

#[test]
fn shapes() {
    closed_struct! { Place { table: usize, seat: Seat } }
    closed_struct! { LoggedPlayer { seat: Seat, name: String, spec: String } }
    closed_struct! { Flaw { game: u64, ply: Option<usize>, problem: String } }
    open_struct! { Header { setup: Setup, players: Vec<LoggedPlayer>, settings: Conduct } }
    open_struct! { Conduct {
        move_time: Option<f64>, join_time: Option<f64>, retries: Option<u32>, pause: Option<f64>,
        bind: Option<IpAddr>, port: Option<u16>, seat_keys: Option<bool>,
    } }
    open_struct! { Closing {
        closed: bool, stopped: Option<String>, seconds: f64, failed: Vec<Seat>,
    } }
    open_struct! { Audit {
        header: Header, tally: Tally, ledger: Option<Ledger>, closing: Option<Closing>,
        torn: Option<u64>, length: u64,
    } }

    variants! { Entry { Game(record: GameRecord), Closing(closing: Closing), Torn } }
    variants! { LogError {
        Io(error: io::Error), NotALog(why: String), TooNew(version: u64),
        Damaged { line: u64, problem: String }, Wrong { line: u64, flaw: Flaw },
    } else later }
    variants! { Event {
        Seat { place: Place, name: Option<&str> },
        Connected { place: Place, from: SocketAddr },
        MatchStarted { header: &Header, tally: &Tally },
        GameStarted(game: &Game<'_>),
        Turn(game: &Game<'_>),
        Played(game: &Game<'_>),
        GameOver { record: &GameRecord, tally: &Tally },
        Wire { place: Place, to_player: bool, line: &str, bytes: usize },
        Output { place: Place, line: &str },
        Trouble { place: Place, what: &str, output: &[String] },
        MatchOver(summary: &Summary),
    } else later }
}

#[test]
fn traits() {
    auto_traits!(Event, Place, Audit, Closing, Conduct, Entry, Flaw, Header, LoggedPlayer, Tally);
    auto_traits!(Reader<&[u8]>);
    implements!(Header, LoggedPlayer, Conduct, Closing:
        Debug + Clone + PartialEq + Serialize + DeserializeOwned);
    implements!(Conduct: Default);
    implements!(Event: Debug + Copy);
    implements!(Place: Debug + Copy + Eq);
    implements!(Entry: Debug + Clone + PartialEq);
    implements!(Flaw: Debug + Clone + Eq + Display);
    implements!(Tally: Debug + Clone);
    implements!(Audit, Reader<&[u8]>: Debug);
    implements!(LogError: Error + Send + Sync + Unpin + 'static);
    implements!((): View);
    implements!(Box<dyn View>: Send);
}

#[test]
fn signatures() {
    type Bytes = &'static [u8];
    let _: fn() -> ExitCode = referee::cli::main;

    let _: fn(Bytes, &mut dyn View) -> Result<Audit, LogError> = audit;
    let _: fn(&Path, &mut dyn View) -> anyhow::Result<Audit> = audit_file;
    let _: fn(&Audit) -> bool = Audit::is_over;
    let _: fn(&Audit) -> Summary = Audit::summary;
    let _: fn(Setup, Vec<LoggedPlayer>, Conduct) -> Header = Header::new;
    let _: fn(Bytes) -> Result<(Header, Reader<Bytes>), LogError> = Reader::open;
    let _: fn(&mut Reader<Bytes>) -> Result<Option<Entry>, LogError> = Reader::next_entry;
    let _: [fn(&Reader<Bytes>) -> u64; 2] = [Reader::line, Reader::offset];
    type Tell = fn(&Event<'_>);
    let _: for<'a> fn(&'a Setup, Option<Ledger>, &GameRecord, Tell) -> Result<Game<'a>, Flaw> =
        reenact;

    let _: fn(&Header) -> Tally = Tally::new;
    let _: fn(&mut Tally, &GameRecord) = Tally::add;
    let _: fn(&Tally) -> u64 = Tally::games;
    let _: fn(&Tally, Seat) -> u64 = Tally::lapses;
    let _: fn(&Tally) -> Summary = Tally::summary;
    let _: fn(u64, u64) -> f64 = percent;

    let _: fn(&mut (), &Event<'_>) = View::event;
    let _: [fn(&()) -> bool; 2] = [View::wants_turns, View::wants_wire];
    let _: fn(&()) -> Option<String> = View::enough;
    // An event of a longer life can stand for one of a shorter.
    let _: for<'a> fn(Event<'static>, &'a ()) -> Event<'a> = |event, _| event;

    const LOG_VERSION: u64 = VERSION;
    assert_eq!(LOG_VERSION, 1);
}

/// A view that gives only the method that it must.
struct Least;

impl View for Least {
    fn event(&mut self, _: &Event<'_>) {}
}

/// Writes down each event, and has had enough after a number of games.
struct Notes {
    lines: Vec<String>,
    games_left: u64,
}

impl View for Notes {
    fn event(&mut self, event: &Event<'_>) {
        self.games_left -= u64::from(matches!(event, Event::GameOver { .. }));
        self.lines.extend(note(event));
    }

    fn wants_turns(&self) -> bool {
        true
    }

    fn wants_wire(&self) -> bool {
        false
    }

    fn enough(&self) -> Option<String> {
        (self.games_left == 0).then(|| "enough".into())
    }
}

fn note(event: &Event<'_>) -> Option<String> {
    let cell = |mv: Option<Move>| mv.map_or("none".into(), |mv| mv.to_string());
    let shown = |game: &Game<'_>| match game.position().board() {
        Some(board) => board.rows().join("/"),
        None => game.position().piles().unwrap().to_string(),
    };
    Some(match *event {
        Event::MatchStarted { header, tally } => {
            format!("match {} after {}", header.setup.seed.reveal(), tally.games())
        }
        Event::GameStarted(game) => format!("game {} of {}", game.number(), game.setup().games),
        Event::Turn(game) => format!("seat {} blocked {}", game.mover(), cell(game.blocked())),
        Event::Played(game) => format!("{} {}", cell(game.turns().last()?.mv), shown(game)),
        Event::GameOver { record, tally } => format!("{} after {}", record.reason, tally.games()),
        Event::MatchOver(summary) => format!("over after {} moves", summary.moves),
        _ => return None,
    })
}

#[test]
fn a_view_sees_a_log_as_it_was_played() {
    let mut notes = Notes { lines: Vec::new(), games_left: 1 };
    let partial = audit(LINE.as_bytes(), &mut notes).unwrap();
    assert_eq!((partial.tally.games(), partial.is_over(), partial.closing), (1, false, None));
    let expected = [
        "match v1-line after 0",
        "game 1 of 9",
        "seat 1 blocked none",
        "[3,2] ...../...../...../..1../.....",
        "seat 2 blocked none",
        "[2,2] ...../...../..2../..1../.....",
        "seat 3 blocked none",
        "none ...../...../..2../..1../.....",
        "seat 1 blocked none",
        "[1,2] ...../..1../..2../..1../.....",
        "seat 2 blocked [2,1]",
        "[1,1] ...../.21../..2../..1../.....",
        "seat 1 blocked [3,4]",
        "[4,4] ...../.21../..2../..1../....1",
        "seat 2 blocked none",
        "[0,0] 2..../.21../..2../..1../....1",
        "line after 1",
    ];
    assert_eq!(notes.lines, expected);

    let mut notes = Notes { lines: Vec::new(), games_left: 9 };
    audit(NIM.as_bytes(), &mut notes).unwrap();
    assert_eq!(notes.lines.len(), 56);
    assert_eq!(notes.lines[3], "[2,5] (13,5,2)");
    assert_eq!(notes.lines[53..], ["[0,1] (0,0,0)", "last_stone after 2", "over after 25 moves"]);
    assert_eq!((Least.wants_turns(), Least.wants_wire(), Least.enough()), (false, false, None));
}

#[test]
fn an_audit_gives_the_score() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/log-v1-line.jsonl");
    let line = audit_file(&path, &mut Least).unwrap();
    assert_eq!((&line.header.setup, line.is_over(), line.torn), (&line_setup(), true, None));
    assert_eq!(line.ledger.as_ref().unwrap().tokens(), [0, 210, 0]);
    assert_eq!(line.length, LINE.find(r#"{"closed""#).unwrap() as u64);
    let text = concat!(
        r#"{"games":7,"planned":9,"stopped":"stopped after 7 of 9 games: seats 1 and 3 are "#,
        r#"broke; `--when-broke credit` plays them all","draws":0,"draw_percent":0.0,"#,
        r#""first_mover_wins":3,"moves":37,"seconds":0.027669,"seed":"v1-line","pot":0,"house":0,"#,
        r#""players":[{"seat":1,"name":"random","wins":0,"losses":6,"draws":0,"forfeits":0,"#,
        r#""win_percent":0.0,"tokens":0},{"seat":2,"name":"alphabeta:nodes=100","wins":7,"#,
        r#""losses":0,"draws":0,"forfeits":0,"win_percent":100.0,"tokens":210},{"seat":3,"#,
        r#""name":"bot","wins":0,"losses":7,"draws":0,"forfeits":6,"win_percent":0.0,"#,
        r#""tokens":0}]}"#,
    );
    is_json(&line.summary(), text);

    let stopped = audit(STOPPED.as_bytes(), &mut ()).unwrap();
    assert_eq!((stopped.is_over(), stopped.summary().seed), (false, None));
    assert_eq!([1, 2].map(|number| stopped.tally.lapses(seat(number))), [3, 0]);
    let closing = stopped.closing.unwrap();
    assert_eq!((closing.closed, closing.seconds, closing.failed), (true, 0.472724, vec![seat(1)]));

    let torn = audit(&NIM.as_bytes()[..NIM.len() - 10], &mut ()).unwrap();
    let incomplete = "the log is incomplete: it holds 2 of 2 games and no closing line";
    assert_eq!((torn.torn, torn.summary().stopped.as_deref()), (Some(4), Some(incomplete)));
    assert_eq!((percent(1, 8), percent(1, 0)), (12.5, 0.0));
}

#[test]
fn a_log_is_read_reenacted_and_tallied_by_hand() {
    let (header, mut reader) = Reader::open(NIM.as_bytes()).unwrap();
    assert_eq!((reader.line(), reader.offset()), (1, NIM.find('\n').unwrap() as u64 + 1));
    assert_eq!(header.setup, nim_setup());
    let mut tally = Tally::new(&header);
    for events_due in [25, 27] {
        let Ok(Some(Entry::Game(record))) = reader.next_entry() else { panic!("no game") };
        let mut events = Vec::new();
        let game = reenact(&header.setup, None, &record, |event| events.extend(note(event)));
        assert_eq!((game.unwrap().record().as_ref(), events.len()), (Some(&record), events_due));
        tally.add(&record);

        let forged = GameRecord { piles: Some(Piles([1, 2, 3])), ..record };
        let problem = r#""piles" is [1,2,3] in the log, but the rules give [13,5,7]"#.into();
        let flaw = reenact(&header.setup, None, &forged, |_| {}).unwrap_err();
        assert_eq!(flaw, Flaw { game: forged.game, ply: None, problem });
    }
    assert!(matches!(reader.next_entry(), Ok(Some(Entry::Closing(_)))));
    assert_eq!(reader.next_entry().unwrap(), None);
    let summary = tally.summary();
    assert_eq!((summary.games, summary.first_mover_wins, summary.seed), (2, 1, None));
    assert_eq!((summary.players[1].wins, summary.players[1].win_percent), (2, 100.0));
}

#[test]
fn a_log_that_is_written_by_hand_is_the_released_one() {
    let mut settings = Conduct::default();
    (settings.move_time, settings.retries, settings.pause) = (Some(10.0), Some(2), Some(0.0));
    (settings.bind, settings.port) = ("127.0.0.1".parse().ok(), Some(0));
    settings.seat_keys = Some(false);
    let players = [(1, "random"), (2, "s1")].map(|(number, name)| LoggedPlayer {
        seat: seat(number),
        name: name.into(),
        spec: name.into(),
    });
    let header = Header::new(nim_setup(), players.into(), settings);
    let first = NIM.lines().next().unwrap();
    assert_eq!(serde_json::from_str::<Header>(first).unwrap(), header);
    assert_holds(&serde_json::to_value(&header).unwrap(), &first.parse().unwrap());

    let last = STOPPED.lines().last().unwrap();
    let closing: Closing = serde_json::from_str(last).unwrap();
    assert_holds(&serde_json::to_value(closing).unwrap(), &last.parse().unwrap());
}

/// Asserts that `now` has every field of `released`. These lines may gain others.
fn assert_holds(now: &Value, released: &Value) {
    let Value::Object(fields) = released else { return assert_eq!(now, released) };
    for (name, value) in fields {
        assert_holds(now.get(name).unwrap_or_else(|| panic!("no {name} in {now}")), value);
    }
}

#[test]
fn a_bad_log_says_what_is_wrong() {
    let error = |log: &str| audit(log.as_bytes(), &mut ()).unwrap_err();
    let empty = error("");
    assert!(matches!(empty, LogError::NotALog(_)), "{empty}");
    let text = "not a match log: it is empty, so no game was started; run the match again";
    assert_eq!(empty.to_string(), text);
    let newer = error(&NIM.replace(r#""version":1"#, r#""version":99"#));
    assert!(matches!(newer, LogError::TooNew(99)), "{newer}");
    let damaged = error(&NIM.replace(r#"{"game":2,"#, "{,"));
    assert!(matches!(damaged, LogError::Damaged { line: 3, problem: _ }), "{damaged}");

    let wrong = error(&NIM.replacen("[2,5]", "[2,8]", 1));
    assert!(matches!(wrong, LogError::Wrong { line: 2, flaw: Flaw { ply: Some(0), .. } }));
    let text =
        "line 2: game 1, turn 1 (ply 0): the move [2,8] takes more stones than the 7 in that pile";
    assert_eq!(wrong.to_string(), text);
    let missing = audit_file(Path::new("no-such-log.jsonl"), &mut ()).unwrap_err().to_string();
    assert!(missing.starts_with("no-such-log.jsonl: cannot be read: "), "{missing}");
}
