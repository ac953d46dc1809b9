//! The wire format: framing, the decoders' messages, and the published schema and examples.

use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use referee_protocol::message::ToPlayer;
use referee_protocol::text::{clean_name, excerpt};
use referee_protocol::*;

fn docs(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(name)
}

fn lines_of<'a>(packets: impl IntoIterator<Item = &'a [u8]>) -> Result<Vec<Vec<u8>>, LineTooLong> {
    let (mut buffer, mut lines) = (LineBuffer::default(), Vec::new());
    for packet in packets {
        buffer.push(packet);
        while let Some(line) = buffer.next_line()? {
            lines.push(line.to_vec());
        }
    }
    Ok(lines)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_split_gives_the_lines_that_were_sent(
        lines in prop::collection::vec((any::<u8>(), 1..3000usize, 0..4usize), 0..8),
        bom in any::<bool>(),
        sizes in prop::collection::vec(1..2500usize, 1..6),
    ) {
        let text = |&(byte, length, _): &(u8, usize, usize)| vec![byte.max(b'!'); length];
        let mut stream = if bom { "\u{feff}".as_bytes().to_vec() } else { Vec::new() };
        for line in &lines {
            stream.extend(text(line));
            stream.extend(["\n", "\r\n", "\n\n", " \r\n\t\r\n"][line.2].bytes());
        }
        let (mut rest, mut sizes) = (stream.as_slice(), sizes.iter().cycle());
        let packets = std::iter::from_fn(|| {
            rest.split_off(..rest.len().min(*sizes.next()?)).filter(|packet| !packet.is_empty())
        });
        let sent: Vec<_> = lines.iter().map(text).collect();
        prop_assert_eq!(lines_of(packets), Ok(sent.clone()));
        prop_assert_eq!(lines_of(stream.chunks(1)), Ok(sent));
    }

    #[test]
    fn what_a_player_encodes_the_referee_decodes(
        id in 0..1u64 << 53, a: u8, b: u8, name: Option<String>, key: Option<String>,
    ) {
        let hello = ToReferee::Hello(Hello::new(name, key));
        for message in [ToReferee::Move { id, mv: Move(a, b).into() }, ToReferee::Yield { id }, hello] {
            let mut line = Vec::new();
            encode(&message, &mut line);
            let lines = lines_of([line.as_slice()]).unwrap();
            prop_assert_eq!(lines.len(), 1);
            prop_assert_eq!(ToReferee::decode(&lines[0]), Ok(message));
        }
    }
}

#[test]
fn the_limit_is_exact_for_either_line_ending_and_needs_no_newline() {
    for packet in [1, 1000, 1 << 20] {
        let read = |length, ending: &str| {
            lines_of(("x".repeat(length) + ending).as_bytes().chunks(packet)).map(|all| all.len())
        };
        assert_eq!((read(MAX_LINE, "\n"), read(MAX_LINE, "\r\n")), (Ok(1), Ok(1)));
        for ending in ["", "\n", "\r\n"] {
            assert_eq!(read(MAX_LINE + 1, ending), Err(LineTooLong));
        }
    }
}

#[test]
fn a_move_may_be_written_in_any_valid_way() {
    for line in [
        r#"{"type":"move","id":7,"move":[1,2]}"#,
        r#"{ "move" : [ 1 , 2 ] , "id" : 7 , "type" : "move" }"#,
        r#"{"type":"move","id":7.0,"move":[1.0,2e0]}"#,
        r#"{"type":"m\u006fve","id":7,"move":[1,2],"name":null,"eval":{"pv":[[0,0]]}}"#,
    ] {
        let expected = ToReferee::Move { id: 7, mv: Move(1, 2).into() };
        assert_eq!(ToReferee::decode(line.as_bytes()), Ok(expected), "{line}");
    }
}

#[test]
fn a_bad_line_is_told_exactly_what_is_wrong() {
    use ErrorCode::{BadMessage, BadProtocol};
    let deep = "[".repeat(10_000);
    let cases: [(&[u8], _, _, _); 12] = [
        (b"\xff\xfe{", BadMessage, None, "not UTF-8"),
        (b"thinking...", BadMessage, None, "not JSON"),
        (deep.as_bytes(), BadMessage, None, "not JSON"),
        (br#"{"type":"yield","id":1}{"type":"yield","id":1}"#, BadMessage, None, "one object a"),
        (br#"["move",1,[0,0]]"#, BadMessage, None, "not a JSON object"),
        (br#"{"id":1}"#, BadMessage, Some(1), r#""type" is missing"#),
        (br#"{"type":"Move","id":1}"#, BadMessage, Some(1), r#""type" is "Move""#),
        (br#"{"type":"move","id":null,"move":[0,0]}"#, BadMessage, None, r#""id" is missing"#),
        (br#"{"type":"yield","id":"1"}"#, BadMessage, None, r#""id" is "1""#),
        (br#"{"type":"hello"}"#, BadProtocol, None, r#""protocol" is missing"#),
        (br#"{"type":"hello","protocol":2}"#, BadProtocol, None, "it must be 1"),
        (br#"{"type":"hello","protocol":1,"key":5}"#, BadMessage, None, "must be a string"),
    ];
    for (line, code, id, words) in cases {
        let bad = ToReferee::decode(line).unwrap_err();
        assert_eq!((bad.code, bad.id), (code, id), "{}", excerpt(line));
        assert!(bad.message.contains(words), "{bad}");
    }
}

#[test]
fn a_player_ignores_what_a_later_referee_may_add() {
    let decode = |line: &str| ToPlayer::decode(line.as_bytes()).unwrap();
    assert_eq!(decode(r#"{"type":"turnabout","id":1}"#), ToPlayer::Unknown);
    let start = decode(r#"{"type":"start","game":2,"first":1}"#);
    assert!(
        matches!(&start, ToPlayer::Start(start) if (start.game, start.first) == (2, Seat::FIRST))
    );
    assert_eq!(decode(r#"{"type":"start","game":2,"first":1,"new":[{}]}"#), start);
    assert_eq!(decode(r#"{"new":null,"first":1,"game":2,"type":"start"}"#), start);
    let error = decode(r#"{"type":"error","code":"new","message":""}"#);
    assert!(matches!(error, ToPlayer::Error(Mistake { code: ErrorCode::Unknown, .. })));
}

#[test]
fn a_players_text_cannot_alter_a_terminal() {
    assert_eq!(clean_name(" \x1b[2Jbot\r\n\u{202e}").as_deref(), Some("[2Jbot"));
    assert_eq!(clean_name(&"é".repeat(99)), Some("é".repeat(99)));
    assert_eq!(clean_name(&"é".repeat(101)), Some("é".repeat(99) + "…"));
    assert_eq!(clean_name("\n \t"), None);
    assert_eq!(excerpt(b"a\x1b\n\xff"), "a\\u{1b}\\n\u{fffd}");
    assert_eq!(excerpt("é".repeat(999).as_bytes()), "é".repeat(200) + "…");
}

#[test]
fn the_published_schema_is_the_one_that_the_types_give() {
    let path = docs("protocol.schema.json");
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(&path, schema()).unwrap();
    }
    // Compared as JSON, since the order of keys depends on serde_json's features.
    let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    let published = json(&std::fs::read_to_string(path).unwrap());
    assert!(published == json(&schema()), "run this test again with UPDATE_SCHEMA=1");
}

#[test]
fn every_line_of_the_documented_match_is_a_message() {
    let page = std::fs::read_to_string(docs("reference/protocol.md")).unwrap();
    let from = |who| page.lines().filter_map(move |line| line.strip_prefix(who));
    assert!(from("referee: ").count() >= 6 && from(" player: ").count() >= 3);
    for line in from("referee: ") {
        let decoded = ToPlayer::<games::Action>::decode_as(line.as_bytes()).expect(line);
        assert_ne!(decoded, ToPlayer::Unknown);
    }
    for line in from(" player: ") {
        ToReferee::decode(line.as_bytes()).expect(line);
    }
}

#[test]
fn a_later_game_and_its_reasons_are_decoded() {
    let welcome = br#"{"type":"welcome","protocol":1,"seat":1,"games":1,"commitment":"c",
        "rules":{"game":"later","seats":2,"rows":600,"style":"wide","block":"odd"},"move_time_ms":1}"#;
    let Ok(ToPlayer::Welcome(welcome)) = ToPlayer::decode(welcome) else { panic!("no welcome") };
    let rules = welcome.rules;
    assert_eq!((rules.game(), rules.seats, rules.parameter("rows")), ("later", 2, Some(600)));
    assert!(rules.validate().unwrap_err().to_string().contains("does not know the game"));

    let end = br#"{"type":"end","game":1,"winner":2,"reason":"later","scores":[3,4],"piles":[0]}"#;
    let Ok(ToPlayer::End(end)) = ToPlayer::decode(end) else { panic!("no end") };
    assert_eq!((end.reason.as_str(), &end.scores), ("later", &Some(vec![3, 4])));
    assert!(end.position(&rules).is_none());
}
