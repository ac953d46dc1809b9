//! Reading the names that [`Square::name`] writes, such as `f5`.

use crate::core::{BadNotation, Square};

/// The square that `text` names on a board of `size` rows and columns, in either letter case.
pub(crate) fn read(text: &str, size: u8) -> Result<Square, BadNotation> {
    let name_given = text.trim().to_ascii_lowercase();
    let [letter @ b'a'..=b'z', ..] = *name_given.as_bytes() else {
        return Err(BadNotation::NotAMove(text.into()));
    };
    let number: u8 =
        name_given[1..].trim().parse().map_err(|_| BadNotation::NotAMove(text.into()))?;
    let square = Square(number.wrapping_sub(1), letter - b'a');
    if square.0 < size && square.1 < size {
        return Ok(square);
    }
    let last = Square(size - 1, size - 1).name();
    Err(BadNotation::Impossible(format!(
        "{name_given} is off the board: it runs from a1 to {last}"
    )))
}

/// Each name in a sequence of them, such as `f5d6c3`: its letters, and the digits after them.
pub(crate) fn split(text: &str) -> Vec<String> {
    let words = text.split(|c: char| c.is_whitespace() || ",;".contains(c));
    let split = |word: &str| {
        let characters: Vec<char> = word.chars().collect();
        let moves = characters.chunk_by(|one, next| !one.is_ascii_digit() || next.is_ascii_digit());
        moves.map(String::from_iter).collect::<Vec<_>>()
    };
    words.flat_map(split).collect()
}
