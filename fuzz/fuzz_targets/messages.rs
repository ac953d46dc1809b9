//! Framing and both decoders: no panic, the same lines for any split, and safe error messages.

#![no_main]

use games::core::{GAMES, Rules};
use protocol::message::ToPlayer;
use protocol::text::is_control;
use protocol::{LineBuffer, ToReferee, encode};

fn lines(bytes: &[u8], packet: usize) -> Vec<Vec<u8>> {
    let (mut buffer, mut lines) = (LineBuffer::default(), Vec::new());
    for packet in bytes.chunks(packet) {
        buffer.push(packet);
        loop {
            match buffer.next_line() {
                Ok(Some(line)) => lines.push(line.to_vec()),
                Ok(None) => break,
                Err(_) => return lines,
            }
        }
    }
    lines
}

fn encoded(encode_into: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut line = Vec::new();
    encode_into(&mut line);
    line
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let whole = lines(bytes, usize::MAX);
    assert_eq!(whole, lines(bytes, 1 + bytes.len() % 7));
    for line in whole {
        match ToReferee::decode(&line) {
            Ok(message) => {
                assert_eq!(ToReferee::decode(&encoded(|out| encode(&message, out))), Ok(message));
            }
            Err(bad) => assert!(bad.message.len() < 4096 && !bad.message.contains(is_control)),
        }
        match ToPlayer::decode(&line) {
            Ok(ToPlayer::Turn(turn)) => {
                if line.starts_with(b"{") {
                    assert_eq!(turn, serde_json::from_slice(&line).unwrap());
                }
                let board = turn.board.as_deref().unwrap_or_default();
                let (rows, cols) =
                    (board.len() as u64, board.first().map_or(0, String::len) as u64);
                let given = [("size", rows), ("rows", rows), ("cols", cols)];
                let rules = GAMES.iter().map(|game| Rules::new(game, &given));
                for mut position in rules.filter_map(|rules| turn.position(&rules)) {
                    let picture = position.picture_of_turn(turn.last, Some(turn.seat));
                    picture.with_block(turn.blocked.map(Into::into).as_ref()).to_text(2);
                    turn.legal.iter().for_each(|&mv| drop(position.play(mv, turn.seat)));
                }
            }
            Ok(ToPlayer::Welcome(welcome)) => drop(welcome.rules.validate()),
            _ => {}
        }
    }
});
