//! Writing a `turn`.
//!
//! On a large board, serde spends most of a move's time on the hundreds of pairs in `legal`. This
//! writes the very same bytes, and leaves only the small fields to serde.

use std::sync::LazyLock;

use games::core::LegalMoves;
use games::{Action, Move};
use serde::Serialize;

use crate::message::Turn;

/// Appends `turn` to `out` as one line, exactly as [`crate::encode`] would if it had these `legal`
/// moves. They are given apart so that the game's own list need not be copied.
pub fn encode_turn(turn: &Turn<Action>, legal: &LegalMoves, out: &mut Vec<u8>) {
    let Turn {
        id,
        game,
        ply,
        seat,
        label,
        active,
        board,
        piles,
        last,
        blocked,
        legal: _,
        names,
        display,
        history,
        played,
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
    optional(out, r#","label":"#, label);
    field(out, r#","active":"#, active);
    optional(out, r#","board":"#, board);
    optional(out, r#","piles":"#, piles);
    field(out, r#","last":"#, last);
    field(out, r#","blocked":"#, blocked);
    out.extend(br#","legal":"#);
    match legal.as_pairs() {
        Some(legal) => pairs(out, legal),
        None => field(out, "", &legal.to_vec()),
    }
    optional(out, r#","names":"#, names);
    optional(out, r#","display":"#, display);
    optional(out, r#","history":"#, history);
    optional(out, r#","played":"#, played);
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

/// The digits of each number from 0 to 255, padded to one width so that copying them takes no loop,
/// and how many of them count.
static DIGITS: LazyLock<[([u8; 3], usize); 256]> = LazyLock::new(|| {
    std::array::from_fn(|number| {
        let padded = format!("{number:<3}");
        (std::array::from_fn(|at| padded.as_bytes()[at]), padded.trim_end().len())
    })
});

fn pairs(out: &mut Vec<u8>, moves: &[Move]) {
    const WIDEST: usize = ",[255,255]".len();
    let (digits, start) = (&*DIGITS, out.len());
    let mut end = start;
    out.resize(start + moves.len() * WIDEST, 0);
    for &Move(first, second) in moves {
        let ((first, first_length), (second, second_length)) =
            (digits[usize::from(first)], digits[usize::from(second)]);
        // Each part is written over the padding of the one before.
        let text = &mut out[end..end + WIDEST];
        text[..5].copy_from_slice(&[b',', b'[', first[0], first[1], first[2]]);
        text[2 + first_length..][..4].copy_from_slice(&[b',', second[0], second[1], second[2]]);
        text[3 + first_length + second_length] = b']';
        end += 4 + first_length + second_length;
    }
    // The list opens where the first move's comma was written.
    out.resize(end.max(start + 1), 0);
    out[start] = b'[';
    out.push(b']');
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::message::{PlayedMove, ToPlayer};
    use crate::quick_turn::sample_turns;

    #[test]
    fn it_writes_what_serde_does() {
        for mut turn in sample_turns() {
            let every_number: Vec<Move> = (0..=255).map(|n| Move(n, 255 - n)).collect();
            let mixed: Vec<Action> = vec![Move(0, 1).into(), json!(["swap", {"a": 1}]).into()];
            let widest = vec![Move(255, 255)];
            for legal in [LegalMoves::NONE, widest.into(), every_number.into(), mixed.into()] {
                turn.legal = legal.to_vec();
                if legal.as_pairs().is_none() {
                    (turn.label, turn.names) = (Some("X".into()), Some(vec!["a1".into()]));
                    turn.display = Some(vec!["a \"b\"".into()]);
                    turn.history = Some(vec![None, turn.last.clone()]);
                    turn.played = Some(vec![PlayedMove { seat: turn.seat, name: "a1".into() }]);
                }
                let (mut ours, mut serdes) = (b"before".to_vec(), b"before".to_vec());
                encode_turn(&turn, &legal, &mut ours);
                crate::encode(&ToPlayer::Turn(turn.clone()), &mut serdes);
                assert_eq!(String::from_utf8(ours), String::from_utf8(serdes));
            }
        }
    }
}
