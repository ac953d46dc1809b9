//! Naming a player, and refusing one that cannot play.

use games::core::{GameType, Rules, Setup};
use games::{BlockPolicy, First, Seat, Seed};
use player_agent::{Kind, PlayerSpec};

fn spec(text: &str) -> PlayerSpec {
    text.parse().unwrap()
}

fn from_arguments(words: &[&str]) -> Result<PlayerSpec, String> {
    let words: Vec<String> = words.iter().map(|&word| word.into()).collect();
    PlayerSpec::from_arguments(&words, None).map_err(|error| error.to_string())
}

#[test]
fn a_spec_reads_back_as_it_was_written_and_has_a_useful_label() {
    for (text, label) in [
        ("alphabeta", "alphabeta"),
        ("my bot=alphabeta:plain", "alphabeta:plain"),
        ("alphabeta:nodes=5,depth=4,time=0.1", "alphabeta:nodes=5,depth=4,time=0.1"),
        ("alphabeta:yield=proven", "alphabeta:yield=proven"),
        ("a=b=nimsum", "nimsum"),
        ("cmd:python3.11 -u bots/ada.py --port={port} --to a:b", "ada"),
        ("stdio:java -cp . Bot", "Bot"),
        ("stdio:'./my bot' settings.toml ''", "my bot"),
        ("gomocup:wine pbrain-x.exe", "pbrain-x"),
        ("prolog:port=5000 swipl ttt.pl", "ttt"),
        ("prolog:port=5000 dir=a swipl ttt.pl", "ttt"),
        ("ada=cmd:dir='my bots/a' python3 bot.py dir=b", "bot"),
        ("gomocup:dir=a margin=0.25 ./pbrain", "pbrain"),
        ("gtp:margin=0.25 gnugo --mode gtp", "gnugo"),
    ] {
        assert_eq!(
            (spec(text).to_string().as_str(), spec(text).kind.label().as_str()),
            (text, label)
        );
    }
    assert_eq!(spec(" Random ").kind, Kind::Random);
    assert_eq!(spec("prolog:port=1 port=54321 x"), spec("prolog:x"));
    assert_eq!(spec("prolog:dir=a port=1 x"), spec("prolog:port=1 dir=a x"));
    assert_eq!(spec("gomocup:margin=1 'dir=a b' x"), spec("gomocup:dir='a b' margin=1 x"));
    assert_eq!(from_arguments(&["stdio:dir=a b", "x"]), Ok(spec("stdio:dir='a b' x")));
    assert_eq!(spec("cmd:x --a=b").name, None);
}

#[test]
fn words_are_taken_literally_and_survive_being_written_out() {
    let awkward = ["my bot.py", "it's", "\"", r"C:\a b\", "#", "$HOME;*", "", "a\nb", "é"];
    let spec = from_arguments(&[&["bot=cmd:/opt/my python"], awkward.as_slice()].concat()).unwrap();
    let Kind::Cmd(command) = &spec.kind else { panic!("{spec:?}") };
    assert_eq!(command.argv()[0], "/opt/my python");
    assert_eq!(command.argv()[1..], awkward);
    assert_eq!(spec.to_string().parse(), Ok(spec));
    assert_eq!(
        from_arguments(&["stdio:", "a", "b"]),
        Ok(from_arguments(&["stdio:a", "b"]).unwrap())
    );
    assert!(from_arguments(&["random", "random"]).unwrap_err().contains("runs no command"));
    assert!(from_arguments(&[]).unwrap_err().contains("empty list"));
}

#[test]
fn a_bad_spec_names_its_fix() {
    for (text, fix) in [
        ("python3 bot.py", "cmd:COMMAND"),
        ("=random", "add one"),
        ("random:3", "drop \":3\""),
        ("cmd: ", "put one after the colon"),
        ("cmd:python3 'bot.py", "close it"),
        ("alphabeta:deep", "depth=D"),
        ("alphabeta:nodes=0", "1 or more"),
        ("alphabeta:depth=256", "1 to 255"),
        ("alphabeta:time=nan", "above 0"),
        ("prolog:port=70000 swipl", "0 to 65535"),
        ("gomocup:margin=-1 x", "give seconds"),
        ("stdio:margin=1 x", "stdio: has no option margin="),
        ("cmd:port=1 x", "cmd: has no option port="),
        ("cmd:dir= bots x", "right after dir="),
        ("cmd:dir=bots", "has no command"),
    ] {
        let error = text.parse::<PlayerSpec>().unwrap_err().to_string();
        assert!(error.contains(fix), "{text}: {error}");
    }
}

#[test]
fn settings_that_a_player_cannot_play_are_refused_with_the_flag_to_change() {
    let setup = |game, parameters| {
        Setup::new(Rules::new(GameType::named(game).unwrap(), parameters), 2, Seed::new("s"))
    };
    let (small, nim) = (|| setup("line", &[]), || setup("nim", &[]));
    let gomoku = || setup("line", &[("size", 15), ("line", 5)]);
    let second = Setup { first: First::Seat(Seat::new(2).unwrap()), ..small() };
    let mut crowded = gomoku();
    (crowded.rules.seats, crowded.rules.block) = (3, BlockPolicy::Best);
    for (player, setup, fix) in [
        ("s1", small(), Some("preset nim")),
        ("s1", nim(), None),
        ("stdio:x", crowded.clone(), None),
        ("gomocup:x", gomoku(), None),
        ("gomocup:x", small(), Some("use --size 15 --line 5")),
        ("gomocup:x", crowded.clone(), Some("use --seats 2 --block off")),
        ("gomocup:x", nim(), Some("cannot play Nim")),
        ("prolog:x", second.clone(), None),
        ("prolog:x", small(), Some("use --first 2")),
        ("prolog:x", Setup { first: First::Seat(Seat::FIRST), ..small() }, None),
        ("prolog:x", Setup { openings: 2, ..second }, Some("use --openings 0")),
    ] {
        match (spec(player).kind.check_seat(&setup, Seat::FIRST), fix) {
            (Ok(()), None) => {}
            (Err(error), Some(fix)) if error.to_string().contains(fix) => {}
            (result, _) => panic!("{player} gave {result:?}, not {fix:?}"),
        }
    }
}
