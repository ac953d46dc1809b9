//! The crate `referee-player-agent`. Never edit this file.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::io::{BufRead, BufReader, Write};
use std::process::ExitCode;
use std::str::FromStr;

use clap::Parser;
use games::line::Board;
use games::nim::Piles;
use games::{First, LineRules, Move, Position, Rules, Seat, Seed, Setup};
use player_agent::draw::{self, Marks};
use player_agent::{AgentArgs, AlphaBeta, CommandLine, Kind, PlayerSpec, SpecError, run};

use crate::support::{PATIENCE, line_setup, listen, nim_setup, seat};

#[test]
fn shapes() {
    closed_struct! { PlayerSpec { name: Option<String>, kind: Kind } }
    closed_struct! { Marks { last: Option<Move>, blocked: Option<Move>, winning: Vec<Move> } }
    variants! { Kind {
        AlphaBeta(options: AlphaBeta), Random, S1, NimSum, Human, Remote, Cmd(command: CommandLine),
        Stdio(command: CommandLine), Gomocup(command: CommandLine),
        Prolog { port: u16, command: CommandLine },
    } else later }
}

#[test]
fn traits() {
    auto_traits!(AgentArgs, AlphaBeta, CommandLine, Kind, PlayerSpec, SpecError, Marks);
    implements!(AgentArgs: Debug + Clone + clap::Args + clap::FromArgMatches);
    implements!(AlphaBeta, CommandLine, Kind, PlayerSpec: Debug + Clone + PartialEq + Display);
    implements!(AlphaBeta, PlayerSpec: FromStr<Err = SpecError>);
    implements!(AlphaBeta: Default);
    implements!(CommandLine: Eq);
    implements!(SpecError: Error + Clone + Eq + 'static);
    implements!(Marks: Debug + Clone + Default + Eq);
}

#[test]
fn signatures() {
    let _: fn(AgentArgs) -> ExitCode = run;
    let _: fn(&Position, u8, &Marks) -> String = draw::position;
    let _: fn(&[String]) -> Result<PlayerSpec, SpecError> = PlayerSpec::from_words;
    let _: fn(&PlayerSpec, &Setup, Seat) -> Result<(), SpecError> = PlayerSpec::check;
    let _: fn(&Kind) -> String = Kind::label;
    let _: [fn(&Kind) -> bool; 3] = [Kind::is_built_in, Kind::is_outside, Kind::connects_itself];
    let _: fn(&CommandLine) -> &[String] = CommandLine::words;
}

fn spec(text: &str) -> PlayerSpec {
    text.parse().unwrap()
}

#[test]
fn players_are_read_and_written() {
    // Whether it is built in, runs a command, and connects by itself.
    for (text, label, nature) in [
        ("alphabeta", "alphabeta", [true, false, false]),
        ("ann=alphabeta:depth=2,plain", "alphabeta:depth=2,plain", [true, false, false]),
        ("random", "random", [true, false, false]),
        ("s1", "s1", [true, false, false]),
        ("nimsum", "nimsum", [true, false, false]),
        ("human", "human", [false, false, false]),
        ("remote", "remote", [false, false, false]),
        ("cmd:python3 'my bot.py'", "my bot", [false, true, true]),
        ("stdio:./bot", "bot", [false, true, false]),
        ("gomocup:pbrain.exe", "pbrain", [false, true, false]),
        ("prolog:port=5000 swipl ttt.pl", "ttt", [false, true, false]),
    ] {
        let kind = spec(text).kind;
        assert_eq!((spec(text).to_string(), kind.label()), (text.into(), label.into()));
        assert_eq!([kind.is_built_in(), kind.is_outside(), kind.connects_itself()], nature);
    }
    let bare = ["random", "s1", "nimsum", "human", "remote"].map(|text| spec(text).kind);
    assert_eq!(bare, [Kind::Random, Kind::S1, Kind::NimSum, Kind::Human, Kind::Remote]);
    assert_eq!(spec("alphabeta").kind, Kind::AlphaBeta(AlphaBeta::default()));
    assert!(matches!(spec("prolog:x").kind, Kind::Prolog { port: 54321, command: _ }));
    let options: AlphaBeta = "yield=proven, time=0.5, nodes=9".parse().unwrap();
    assert_eq!(options.to_string(), "alphabeta:nodes=9,time=0.5,yield=proven");

    let bot = PlayerSpec::from_words(&["bot=cmd:python3".into(), "my bot.py".into()]).unwrap();
    let Kind::Cmd(command) = &bot.kind else { panic!("{bot:?}") };
    assert_eq!(bot.name.as_deref(), Some("bot"));
    assert_eq!(command.words(), ["python3", "my bot.py"]);
    let refusal = "oracle".parse::<PlayerSpec>().unwrap_err().to_string();
    assert!(refusal.starts_with(r#""oracle" is not a player: use alphabeta, "#), "{refusal}");
}

#[test]
fn a_player_that_does_not_fit_the_match_is_refused() {
    let (line, nim) = (line_setup(), nim_setup());
    let small = Setup::new(Rules::Line(LineRules::plain(3, 3)), 1, Seed::new("s"));
    let second = Setup { first: First::Seat(seat(2)), ..small.clone() };
    let opened = Setup { openings: 1, ..second.clone() };
    for (player, setup) in [("s1", &nim), ("alphabeta", &line), ("prolog:x", &second)] {
        assert_eq!(spec(player).check(setup, seat(1)), Ok(()));
    }
    for (player, setup, text) in [
        ("nimsum", &line, "nimsum plays only Nim: use the preset nim, or --player alphabeta"),
        ("gomocup:x", &nim, "a gomocup: engine cannot play Nim: use a preset such as ttt1"),
        ("gomocup:x", &small, "a gomocup: engine plays five in a line: use --size 15 --line 5"),
        ("prolog:x", &small, "a prolog: client only moves second: use --first 2"),
        (
            "prolog:x",
            &opened,
            "a prolog: client cannot be told of moves made for it: use --openings 0",
        ),
        (
            "prolog:x",
            &line,
            "a prolog: client knows only two players and cannot be told of a block: \
             use --seats 2 --block off",
        ),
    ] {
        assert_eq!(spec(player).check(setup, seat(1)).unwrap_err().to_string(), text);
    }
}

/// A drawing with each ANSI style written as `<N>`, and each reset as `<0>`.
fn drawn(position: &Position, seats: u8, marks: &Marks) -> Vec<String> {
    let text = draw::position(position, seats, marks);
    assert!(text.ends_with('\n'));
    text.replace("\x1b[", "<").replace('m', ">").lines().map(String::from).collect()
}

#[test]
fn positions_are_drawn_with_their_styles() {
    let board = Position::Line(Board::from_rows(&["111", "22.", "..2"], 3).unwrap());
    let winning = vec![Move(0, 0), Move(0, 1), Move(0, 2)];
    let marks = Marks { last: Some(Move(1, 1)), blocked: Some(Move(1, 2)), winning };
    let expected = [
        " <2> 0 1 2<0>",
        "<2>0<0> <1><7><36>X<0> <1><7><36>X<0> <1><7><36>X<0>",
        "<2>1<0> <35>O<0> <1><4><35>O<0> <1><33>*<0>",
        "<2>2<0> <2>.<0> <2>.<0> <35>O<0>",
    ];
    assert_eq!(drawn(&board, 2, &marks), expected);

    let mut wide = Board::new(11, 5);
    wide.place(Move(0, 0), seat(3)).unwrap();
    let lines = drawn(&Position::Line(wide), 3, &Marks::default());
    assert_eq!(lines[0], "  <2>  0  1  2  3  4  5  6  7  8  9 10<0>");
    assert_eq!(lines[1], format!("<2> 0<0>  <32>3<0>{}", "  <2>.<0>".repeat(10)));

    let marks = Marks { last: Some(Move(1, 4)), ..Marks::default() };
    let expected = ["<2>pile 0:<0>  3 o o o", "<2>pile 1:<0> <1> 1 o<0>", "<2>pile 2:<0>  0"];
    assert_eq!(drawn(&Position::Nim(Piles([3, 1, 0])), 2, &marks), expected);
}

#[derive(Parser)]
struct Cli {
    #[command(flatten)]
    agent: AgentArgs,
}

#[test]
fn run_joins_a_seat_and_plays() {
    let (listener, address) = listen();
    let words = ["agent", "--connect", &address, "--player", "ann=nimsum", "--key", "k"];
    let args = Cli::try_parse_from(words).unwrap().agent;
    let agent = std::thread::spawn(|| run(args));
    let (mut referee, _) = listener.accept().unwrap();
    referee.set_read_timeout(PATIENCE).unwrap();
    let mut heard = BufReader::new(referee.try_clone().unwrap()).lines().map(Result::unwrap);
    let hello: serde_json::Value = serde_json::from_str(&heard.next().unwrap()).unwrap();
    assert_eq!([&hello["type"], &hello["name"], &hello["key"]], ["hello", "ann", "k"]);

    let lines = concat!(
        r#"{"type":"welcome","protocol":1,"seat":1,"games":1,"commitment":"c0","#,
        r#""rules":{"game":"nim","seats":2},"move_time_ms":null}"#,
        "\n",
        r#"{"type":"turn","id":1,"game":1,"ply":0,"seat":1,"active":[1,2],"piles":[0,0,2],"#,
        r#""last":null,"blocked":null,"legal":[[2,1],[2,2]],"time_ms":null}"#,
    );
    writeln!(referee, "{lines}").unwrap();
    assert_eq!(heard.next().unwrap(), r#"{"type":"move","id":1,"move":[2,2]}"#);
    referee.write_all(b"{\"type\":\"bye\",\"seed\":null,\"summary\":{}}\n").unwrap();
    assert_eq!(agent.join().unwrap(), ExitCode::SUCCESS);
}
