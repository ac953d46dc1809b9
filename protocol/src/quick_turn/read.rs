//! Reading a `turn`.
//!
//! A general JSON parser is most of what a fast player spends. This reads only a `turn` spelt
//! exactly as the referee spells it, and gives up on anything else, which then goes to serde.

use games::{Move, Seat};

use crate::message::Turn;

/// The turn that serde would read from `line`, or `None` to leave the line to serde.
pub(crate) fn read<M: From<Move>>(line: &[u8]) -> Option<Turn<M>> {
    let mut text = Cursor(line);
    let turn = Turn {
        id: text.past(br#"{"type":"turn","id":"#)?.number()?,
        game: text.past(br#","game":"#)?.number()?,
        ply: text.past(br#","ply":"#)?.number()?,
        seat: text.past(br#","seat":"#)?.seat()?,
        label: None,
        active: text.past(br#","active":"#)?.list(2, Cursor::seat)?,
        board: text.optional(br#","board":"#, |text| text.list(4, Cursor::row))?,
        piles: text.optional(br#","piles":"#, |text| text.list(3, Cursor::number))?,
        last: text.past(br#","last":"#)?.nullable(Cursor::pair)?.map(M::from),
        blocked: text.past(br#","blocked":"#)?.nullable(Cursor::pair)?.map(M::from),
        legal: text.past(br#","legal":"#)?.legal()?,
        names: None,
        display: None,
        history: None,
        played: None,
        time_ms: text.past(br#","time_ms":"#)?.nullable(Cursor::number)?,
        clock_ms: text.optional(br#","clock_ms":"#, |text| text.list(2, Cursor::number))?,
        increment_ms: text.optional(br#","increment_ms":"#, Cursor::number)?,
        tokens: text.optional(br#","tokens":"#, |text| text.list(2, Cursor::number))?,
        pot: text.optional(br#","pot":"#, Cursor::number)?,
    };
    (text.0 == b"}").then_some(turn)
}

/// The part of a line that is still to be read.
struct Cursor<'a>(&'a [u8]);

impl Cursor<'_> {
    fn past<const N: usize>(&mut self, expected: &[u8; N]) -> Option<&mut Self> {
        self.0 = self.0.split_first_chunk().filter(|(start, _)| *start == expected)?.1;
        Some(self)
    }

    fn optional<T, const N: usize>(
        &mut self,
        field: &[u8; N],
        value: impl Fn(&mut Self) -> Option<T>,
    ) -> Option<Option<T>> {
        self.past(field).map_or(Some(None), |text| value(text).map(Some))
    }

    fn nullable<T>(&mut self, value: impl Fn(&mut Self) -> Option<T>) -> Option<Option<T>> {
        if self.past(b"null").is_some() { Some(None) } else { value(self).map(Some) }
    }

    fn list<T>(&mut self, room: usize, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::with_capacity(room);
        items.push(item(self.past(b"[")?)?);
        while self.past(b"]").is_none() {
            items.push(item(self.past(b",")?)?);
        }
        Some(items)
    }

    /// A whole number with no sign. JSON allows no leading zero, so a 0 is a number by itself.
    fn number<T: TryFrom<u64>>(&mut self) -> Option<T> {
        let mut value = u64::from(self.digit()?);
        while value > 0
            && let Some(digit) = self.digit()
        {
            value = value.checked_mul(10)?.checked_add(digit.into())?;
        }
        T::try_from(value).ok()
    }

    fn digit(&mut self) -> Option<u8> {
        let (digit, rest) = self.0.split_first().filter(|(byte, _)| byte.is_ascii_digit())?;
        self.0 = rest;
        Some(digit - b'0')
    }

    fn seat(&mut self) -> Option<Seat> {
        Seat::new(self.digit()?)
    }

    /// Converting the pairs afterwards, in a loop of its own, is much quicker than one at a time.
    fn legal<M: From<Move>>(&mut self) -> Option<Vec<M>> {
        let pairs = self.list(self.0.len() / "[0,0],".len(), Cursor::pair)?;
        Some(pairs.into_iter().map(M::from).collect())
    }

    fn pair(&mut self) -> Option<Move> {
        let pair = Move(self.past(b"[")?.number()?, self.past(b",")?.number()?);
        self.past(b"]").map(|_| pair)
    }

    fn row(&mut self) -> Option<String> {
        let length = self.past(b"\"")?.0.iter().position(|&c| c != b'.' && !c.is_ascii_digit())?;
        let row = self.0.split_off(..length)?;
        self.past(b"\"").and_then(|_| String::from_utf8(row.to_vec()).ok())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::encode;
    use crate::message::ToPlayer;
    use crate::quick_turn::sample_turns;

    #[test]
    fn it_reads_the_referees_turns_and_agrees_with_serde_on_any_one_byte_change() {
        for turn in sample_turns() {
            let mut line = Vec::new();
            encode(&ToPlayer::Turn(turn.clone()), &mut line);
            line.pop();
            assert_eq!(read(&line), Some(turn));
            for (at, byte) in (0..line.len()).flat_map(|at| b"09-.,]\"\\ ".map(|byte| (at, byte))) {
                for replaced in [0, 1] {
                    let changed = [&line[..at], &[byte], &line[at + replaced..]].concat();
                    if let Some(turn) = read::<Move>(&changed) {
                        assert_eq!(turn, serde_json::from_slice(&changed).unwrap());
                    }
                }
            }
        }
    }
}
