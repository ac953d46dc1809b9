//! Writing a `turn`.
//!
//! On a large board, serde spends most of a move's time on the hundreds of pairs in `legal`. This
//! writes the very same bytes, and leaves only the small fields to serde.

use games::{Action, Move};
use serde::Serialize;

use crate::message::Turn;

/// Appends `turn` to `out` as one line, exactly as [`crate::encode`] would.
pub fn encode_turn(turn: &Turn<Action>, out: &mut Vec<u8>) {
    let Turn {
        id,
        game,
        ply,
        seat,
        active,
        board,
        piles,
        last,
        blocked,
        legal,
        time_ms,
        clock_ms,
        increment_ms,
        tokens,
        pot,
    } = turn;
    field(out, r#"{"type":"turn","id":"#, id);
    field(out, r#","game":"#, game);
    field(out, r#","ply":"#, ply);
    field(out, r#","seat":"#, seat);
    field(out, r#","active":"#, active);
    optional(out, r#","board":"#, board);
    optional(out, r#","piles":"#, piles);
    field(out, r#","last":"#, last);
    field(out, r#","blocked":"#, blocked);
    out.extend(br#","legal":"#);
    if legal.iter().all(|action| action.as_pair().is_some()) {
        pairs(out, legal);
    } else {
        field(out, "", legal);
    }
    field(out, r#","time_ms":"#, time_ms);
    optional(out, r#","clock_ms":"#, clock_ms);
    optional(out, r#","increment_ms":"#, increment_ms);
    optional(out, r#","tokens":"#, tokens);
    optional(out, r#","pot":"#, pot);
    out.extend(b"}\n");
}

fn field(out: &mut Vec<u8>, name: &str, value: &impl Serialize) {
    out.extend(name.as_bytes());
    serde_json::to_writer(out, value).expect("every key in a turn is a string");
}

fn optional(out: &mut Vec<u8>, name: &str, value: &Option<impl Serialize>) {
    if let Some(value) = value {
        field(out, name, value);
    }
}

fn pairs(out: &mut Vec<u8>, moves: &[Action]) {
    let mut end = out.len();
    out.resize(end + moves.len() * "[255,255],".len() + "[]".len(), 0);
    let mut put = |byte| {
        out[end] = byte;
        end += 1;
    };
    put(b'[');
    for (index, Move(first, second)) in moves.iter().filter_map(Action::as_pair).enumerate() {
        if index > 0 {
            put(b',');
        }
        for (before, number) in [(b'[', first), (b',', second)] {
            put(before);
            if number >= 100 {
                put(b'0' + number / 100);
            }
            if number >= 10 {
                put(b'0' + number / 10 % 10);
            }
            put(b'0' + number % 10);
        }
        put(b']');
    }
    put(b']');
    out.truncate(end);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::message::ToPlayer;
    use crate::quick_turn::sample_turns;

    #[test]
    fn it_writes_what_serde_does() {
        for mut turn in sample_turns() {
            let every_number = (0..=255).map(|n| Move(n, 255 - n).into()).collect();
            let mixed = vec![Move(0, 1).into(), serde_json::json!(["swap", {"a": 1}]).into()];
            for legal in
                [turn.legal.clone(), Vec::new(), vec![Move(255, 255).into()], mixed, every_number]
            {
                turn.legal = legal;
                let (mut ours, mut serdes) = (b"before".to_vec(), b"before".to_vec());
                encode_turn(&turn, &mut ours);
                crate::encode(&ToPlayer::Turn(turn.clone()), &mut serdes);
                assert_eq!(String::from_utf8(ours), String::from_utf8(serdes));
            }
        }
    }
}
