//! The crate `referee-protocol`. Never edit this file.

use std::error::Error;
use std::fmt::Debug;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpStream};

use games::nim::Piles;
use games::{Game, LineRules, Position, Reason};
use protocol::{
    BadMessage, Bye, Client, ClientError, End, ErrorCode, Hello, LineBuffer, LineTooLong, MAX_LINE,
    Mistake, Move, Notice, PlayerSummary, Rules, Seat, Start, Summary, ToPlayer, ToReferee, Turn,
    VERSION, Welcome, encode, schema, text,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::support::{
    PATIENCE, blocked_game, finish, is_json, line_setup, listen, nim_setup, play, seat,
};

#[test]
fn shapes() {
    closed_struct! { Welcome {
        protocol: u32, seat: Seat, games: u64, commitment: String, rules: Rules,
        move_time_ms: Option<u64>,
    } }
    closed_struct! { Start { game: u64, first: Seat } }
    closed_struct! { Turn {
        id: u64, game: u64, ply: usize, seat: Seat, active: Vec<Seat>, board: Option<Vec<String>>,
        piles: Option<Piles>, last: Option<Move>, blocked: Option<Move>, legal: Vec<Move>,
        time_ms: Option<u64>, tokens: Option<Vec<i64>>, pot: Option<i64>,
    } }
    closed_struct! { Mistake { code: ErrorCode, message: String, retries_left: Option<u32> } }
    closed_struct! { Notice { code: String, message: String } }
    closed_struct! { End {
        game: u64, winner: Option<Seat>, reason: Reason, board: Option<Vec<String>>,
        piles: Option<Piles>, tokens: Option<Vec<i64>>, pot: Option<i64>,
    } }
    closed_struct! { Bye { seed: Option<String>, summary: Summary } }
    closed_struct! { Summary {
        games: u64, planned: u64, stopped: Option<String>, draws: u64, draw_percent: f64,
        first_mover_wins: u64, moves: u64, seconds: f64, seed: Option<String>, log: Option<String>,
        pot: Option<i64>, house: Option<i64>, players: Vec<PlayerSummary>,
    } }
    closed_struct! { PlayerSummary {
        seat: Seat, name: String, wins: u64, losses: u64, draws: u64, forfeits: u64,
        win_percent: f64, tokens: Option<i64>,
    } }
    closed_struct! { Hello { protocol: u32, name: Option<String>, key: Option<String> } }
    closed_struct! { BadMessage { code: ErrorCode, message: String, id: Option<u64> } }
    let _: fn(LineTooLong) -> LineTooLong = |LineTooLong| LineTooLong {};

    variants! { ToPlayer {
        Welcome(body: Welcome), Start(body: Start), Turn(body: Turn), Error(body: Mistake),
        Notice(body: Notice), End(body: End), Bye(body: Bye), Unknown,
    } }
    variants! { ToReferee { Hello(body: Hello), Move { id: u64, mv: Move }, Yield { id: u64 } } }
    variants! { ErrorCode {
        IllegalMove, BadMessage, LineTooLong, SeatTaken, BadKey, BadProtocol, Unknown,
    } }
    variants! { ClientError {
        Io(error: io::Error), TooLong(error: LineTooLong),
        NotAMessage { problem: serde_json::Error, line: String },
    } }
}

#[test]
fn traits() {
    auto_traits!(ToPlayer, Welcome, Start, Turn, Mistake, ErrorCode, Notice, End, Bye, Summary);
    auto_traits!(PlayerSummary, ToReferee, Hello, BadMessage, LineBuffer, LineTooLong, Client);
    implements!(ToPlayer, Welcome, Start, Turn, Mistake, Notice, End, Bye, Summary, PlayerSummary:
        Debug + Clone + PartialEq + Serialize + DeserializeOwned);
    implements!(ErrorCode: Debug + Copy + Eq + Serialize + DeserializeOwned);
    implements!(ToReferee, Hello: Debug + Clone + PartialEq + Serialize);
    implements!(Summary, LineBuffer: Debug + Default);
    implements!(Client: Debug);
    implements!(BadMessage: Error + Clone + Eq + 'static);
    implements!(LineTooLong: Error + Copy + Eq + 'static);
    implements!(ClientError:
        Error + Send + Sync + Unpin + From<io::Error> + From<LineTooLong> + 'static);
}

#[test]
fn signatures() {
    type Received = Result<Option<ToPlayer>, ClientError>;
    let _: fn(SocketAddr) -> io::Result<Client> = Client::connect;
    let _: fn(TcpStream) -> io::Result<Client> = Client::over;
    let _: fn(&Client) -> &TcpStream = Client::stream;
    let _: fn(&mut Client, &ToReferee) -> io::Result<()> = Client::send;
    let _: fn(&mut Client) -> Received = Client::receive;
    let _: fn(&mut Client, fn(&[u8]) -> bool) -> Received = Client::receive_if;

    let _: fn(&mut LineBuffer) -> &mut [u8] = LineBuffer::space;
    let _: fn(&mut LineBuffer, usize) = LineBuffer::filled;
    let _: fn(&mut LineBuffer, &[u8]) = LineBuffer::push;
    let _: fn(&mut LineBuffer) -> Result<Option<&[u8]>, LineTooLong> = LineBuffer::next_line;
    let _: fn(&LineBuffer) -> &[u8] = LineBuffer::pending;
    let _: fn(&serde_json::Value, &mut Vec<u8>) = encode;
    let _: fn() -> String = schema;

    let _: fn(&[u8]) -> Result<ToPlayer, serde_json::Error> = ToPlayer::decode;
    let _: fn(&[u8]) -> Result<ToReferee, BadMessage> = ToReferee::decode;
    let _: fn(Option<String>, Option<String>) -> Hello = Hello::new;
    let _: fn(&Game<'_>, u64, Option<u64>) -> Turn = Turn::of;
    let _: fn(&mut Turn, &Game<'_>) = Turn::describe;
    let _: fn(&Turn, &Rules) -> Option<Position> = Turn::position;
    let _: fn(&Game<'_>) -> Option<End> = End::of;

    let _: fn(&[u8]) -> &[u8] = text::trim_line;
    let _: fn(char) -> bool = text::is_control;
    let _: fn(&str) -> Option<String> = text::clean_name;
    let _: fn(&str) -> String = text::printable;
    let _: fn(&[u8]) -> String = text::excerpt;

    const CONSTANTS: (u32, usize, usize) = (VERSION, MAX_LINE, text::MAX_NAME);
    assert_eq!(CONSTANTS, (1, 65_536, 40));
}

fn encoded(message: &impl Serialize) -> String {
    let mut line = Vec::new();
    encode(message, &mut line);
    String::from_utf8(line).unwrap()
}

/// Asserts that `message` is exactly `line` on the wire, and that a later field does no harm.
#[track_caller]
fn is_sent_as(message: ToPlayer, line: &str) {
    assert_eq!(encoded(&message), format!("{line}\n"));
    is_json(&message, line);
    assert_eq!(ToPlayer::decode(line.as_bytes()).unwrap(), message);
    let later = format!(r#"{},"from_a_later_version":[1]}}"#, &line[..line.len() - 1]);
    assert_eq!(ToPlayer::decode(later.as_bytes()).unwrap(), message);
}

#[test]
fn turns_and_ends_of_both_games() {
    let (line_setup, nim_setup) = (line_setup(), nim_setup());
    let mut line = blocked_game(&line_setup);
    let mut turn = Turn::of(&line, 7, Some(500));
    let text = concat!(
        r#"{"type":"turn","id":7,"game":1,"ply":4,"seat":2,"active":[1,2],"#,
        r#""board":[".....","..1..","..2..","..1..","....."],"last":[1,2],"blocked":[2,1],"#,
        r#""legal":[[0,0],[0,1],[0,2],[0,3],[0,4],[1,0],[1,1],[1,3],[1,4],[2,0],[2,3],[2,4],"#,
        r#"[3,0],[3,1],[3,3],[3,4],[4,0],[4,1],[4,2],[4,3],[4,4]],"#,
        r#""time_ms":500,"tokens":[59,60,60],"pot":31}"#,
    );
    is_sent_as(ToPlayer::Turn(turn.clone()), text);
    assert_eq!(turn.position(&line_setup.rules).as_ref(), Some(line.position()));
    assert_eq!(turn.position(&Rules::Line(LineRules::plain(3, 3))), None);
    assert_eq!((turn.position(&Rules::NIM), End::of(&line)), (None, None));
    finish(&mut line);
    let text = concat!(
        r#"{"type":"end","game":1,"winner":2,"reason":"line","#,
        r#""board":["2....",".21..","..2..","..1..","....1"],"tokens":[58,92,60],"pot":0}"#,
    );
    is_sent_as(ToPlayer::End(End::of(&line).unwrap()), text);

    let mut nim = Game::start(&nim_setup, 2, None).unwrap();
    play(&mut nim, &[Move(0, 13), Move(1, 5), Move(2, 5)]);
    turn.describe(&nim);
    let text = concat!(
        r#"{"type":"turn","id":7,"game":2,"ply":3,"seat":1,"active":[1,2],"piles":[0,0,2],"#,
        r#""last":[2,5],"blocked":null,"legal":[[2,1],[2,2]],"time_ms":500}"#,
    );
    is_sent_as(ToPlayer::Turn(turn.clone()), text);
    assert_eq!(turn.position(&Rules::NIM), Some(Position::Nim(Piles([0, 0, 2]))));
    assert_eq!(turn.position(&line_setup.rules), None);
    play(&mut nim, &[Move(2, 2)]);
    let text = r#"{"type":"end","game":2,"winner":1,"reason":"last_stone","piles":[0,0,0]}"#;
    is_sent_as(ToPlayer::End(End::of(&nim).unwrap()), text);
}

#[test]
fn the_other_messages_to_a_player() {
    let (commitment, rules) = ("c0".into(), Rules::NIM);
    let welcome =
        Welcome { protocol: 1, seat: seat(2), games: 4, commitment, rules, move_time_ms: None };
    let text = concat!(
        r#"{"type":"welcome","protocol":1,"seat":2,"games":4,"commitment":"c0","#,
        r#""rules":{"game":"nim","seats":2},"move_time_ms":null}"#,
    );
    is_sent_as(ToPlayer::Welcome(welcome), text);
    let start = Start { game: 3, first: seat(1) };
    is_sent_as(ToPlayer::Start(start), r#"{"type":"start","game":3,"first":1}"#);
    let mistake = Mistake { code: ErrorCode::BadKey, message: "no".into(), retries_left: Some(1) };
    let text = r#"{"type":"error","code":"bad_key","message":"no","retries_left":1}"#;
    is_sent_as(ToPlayer::Error(mistake), text);
    let notice = Notice { code: "stale_id".into(), message: "late".into() };
    is_sent_as(ToPlayer::Notice(notice), r#"{"type":"notice","code":"stale_id","message":"late"}"#);

    let player = PlayerSummary {
        seat: seat(1),
        name: "ann".into(),
        wins: 1,
        losses: 2,
        draws: 3,
        forfeits: 4,
        win_percent: 12.5,
        tokens: None,
    };
    let summary = Summary { games: 8, players: vec![player], ..Summary::default() };
    let text = concat!(
        r#"{"type":"bye","seed":"s","summary":{"games":8,"planned":0,"stopped":null,"draws":0,"#,
        r#""draw_percent":0.0,"first_mover_wins":0,"moves":0,"seconds":0.0,"seed":null,"players":"#,
        r#"[{"seat":1,"name":"ann","wins":1,"losses":2,"draws":3,"forfeits":4,"#,
        r#""win_percent":12.5}]}}"#,
    );
    is_sent_as(ToPlayer::Bye(Bye { seed: Some("s".into()), summary }), text);
    assert_eq!(serde_json::from_str::<Summary>("{}").unwrap(), Summary::default());

    assert_eq!(ToPlayer::decode(br#"{"type":"weather"}"#).unwrap(), ToPlayer::Unknown);
    assert!(ToPlayer::decode(br#"{"type":"turn"}"#).is_err());
    for (code, word) in [
        (ErrorCode::IllegalMove, r#""illegal_move""#),
        (ErrorCode::BadMessage, r#""bad_message""#),
        (ErrorCode::LineTooLong, r#""line_too_long""#),
        (ErrorCode::SeatTaken, r#""seat_taken""#),
        (ErrorCode::BadProtocol, r#""bad_protocol""#),
    ] {
        is_json(&code, word);
    }
    assert_eq!(serde_json::from_str::<ErrorCode>(r#""rain""#).unwrap(), ErrorCode::Unknown);
}

#[test]
fn the_messages_to_the_referee() {
    let hello = Hello::new(Some("ann".into()), Some("k".into()));
    for (message, line) in [
        (ToReferee::Hello(hello), r#"{"type":"hello","protocol":1,"name":"ann","key":"k"}"#),
        (ToReferee::Hello(Hello::new(None, None)), r#"{"type":"hello","protocol":1}"#),
        (ToReferee::Move { id: 4, mv: Move(0, 2) }, r#"{"type":"move","id":4,"move":[0,2]}"#),
        (ToReferee::Yield { id: 5 }, r#"{"type":"yield","id":5}"#),
    ] {
        assert_eq!(encoded(&message), format!("{line}\n"));
        assert_eq!(ToReferee::decode(line.as_bytes()), Ok(message));
    }
    let bad = ToReferee::decode(br#"{"type":"move","id":4,"move":[0,-1]}"#).unwrap_err();
    assert_eq!((bad.code, bad.id), (ErrorCode::IllegalMove, Some(4)));
    let text = r#"[0,-1] is out of range; choose one of the turn's "legal" moves"#;
    assert_eq!((bad.to_string().as_str(), bad.message.as_str()), (text, text));
}

#[test]
fn the_schema_names_every_message() {
    let schema: serde_json::Value = serde_json::from_str(&schema()).unwrap();
    assert_eq!(schema["title"], "referee protocol, version 1");
    let text = schema.to_string();
    for kind in "welcome start turn error notice end bye hello move yield".split(' ') {
        assert!(text.contains(&format!(r#""const":"{kind}""#)), "{kind}");
    }
}

#[test]
fn framing_and_text() {
    let mut buffer = LineBuffer::default();
    buffer.push(b"\r\n one \r\ntw");
    assert_eq!(buffer.next_line(), Ok(Some(&b"one"[..])));
    assert_eq!(buffer.next_line(), Ok(None));
    assert_eq!(buffer.pending(), b"tw");
    buffer.space()[..2].copy_from_slice(b"o\n");
    buffer.filled(2);
    assert_eq!(buffer.next_line(), Ok(Some(&b"two"[..])));
    buffer.push(&vec![b'x'; MAX_LINE + 1]);
    assert_eq!(buffer.next_line(), Err(LineTooLong));
    let words = "a line is longer than the limit of 65536 bytes; end every message with a newline";
    assert_eq!(ClientError::from(LineTooLong).to_string(), words);

    assert_eq!(text::trim_line("\u{feff} a \r".as_bytes()), b"a");
    assert_eq!(['\x1b', '\u{202e}', 'é'].map(text::is_control), [true, true, false]);
    assert_eq!((text::clean_name(" a\nb "), text::clean_name("\n")), (Some("ab".into()), None));
    assert_eq!(text::printable("a\nb"), "a\\nb");
    assert_eq!(text::excerpt(&[b'x'; 201]), "x".repeat(200) + "…");
}

#[test]
fn a_client_on_a_socket() {
    let (listener, address) = listen();
    let mut client = Client::connect(address.as_str()).unwrap();
    let (mut referee, _) = listener.accept().unwrap();
    client.stream().set_read_timeout(PATIENCE).unwrap();
    referee.set_read_timeout(PATIENCE).unwrap();
    assert!(client.stream().nodelay().unwrap());

    client.send(&ToReferee::Yield { id: 1 }).unwrap();
    let mut line = String::new();
    BufReader::new(&referee).read_line(&mut line).unwrap();
    assert_eq!(line, "{\"type\":\"yield\",\"id\":1}\n");

    let start = |game| ToPlayer::Start(Start { game, first: seat(1) });
    write!(referee, "{}passed over\n{}HTTP\n", encoded(&start(1)), encoded(&start(2))).unwrap();
    drop(referee);
    assert_eq!(client.receive().unwrap(), Some(start(1)));
    assert_eq!(client.receive_if(|line| line.starts_with(b"{")).unwrap(), Some(start(2)));
    let error = client.receive().unwrap_err();
    assert!(matches!(&error, ClientError::NotAMessage { line, .. } if line == "HTTP"), "{error}");
    assert!(error.to_string().ends_with("): HTTP; check the host and the port"), "{error}");
    let mut again = Client::over(client.stream().try_clone().unwrap()).unwrap();
    assert_eq!(again.receive().unwrap(), None);
}
