//! What the bridges read: a program's lines, and the spec that names the program.

#![no_main]

#[path = "../../player-agent/src/bridge/parse.rs"]
mod parse;

use player_agent::PlayerSpec;
use protocol::ToReferee;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut lines = parse::Lines::default();
    for line in bytes.iter().chain(b"\n").filter_map(|&byte| lines.push(byte)) {
        assert!(line.chars().count() <= parse::MAX_KEPT);
        if let parse::Reply::Move(x, y) = parse::gomocup_reply(&line) {
            assert_eq!(parse::prolog_move(&line), Some((x, y)));
        }
        parse::prolog_move(&line);
        if let Some(Ok(result)) = parse::gtp_response(&line)
            && let Some((letter, number)) = parse::gtp_vertex(result)
        {
            assert_eq!(format!("{}{number}", char::from(letter)), result);
        }
    }

    let signed = parse::signed_hello(bytes, None, Some("key"));
    if let Ok(ToReferee::Hello(mut hello)) = ToReferee::decode(bytes) {
        hello.key = Some("key".into());
        assert_eq!(ToReferee::decode(&signed), Ok(ToReferee::Hello(hello)));
    }

    let text = String::from_utf8_lossy(bytes);
    let words: Vec<String> = text.split('\n').map(String::from).collect();
    for spec in [text.parse(), PlayerSpec::from_arguments(&words, None)].into_iter().flatten() {
        assert!(!spec.kind.label().is_empty());
        // The referee launches a player, and resumes a match, from this text.
        assert_eq!(spec.to_string().parse(), Ok(spec));
    }
});
