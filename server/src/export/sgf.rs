//! A game in the Smart Game Format, version 4: <https://www.red-bean.com/sgf/>.

use std::fmt::Display;

use games::core::{Game, GameRecord, Info, Piece, Rules, Square, TurnRecord};
use games::{Cause, Seat};
use protocol::text::printable;

use crate::common::words::list;
use crate::record::Header;
use crate::record::played::PlayedGame;
use crate::settings::{BadSetting, presets};

/// The format's number for `rules`, if it has one.
fn game_number(rules: &Rules) -> Option<u8> {
    rules.variant().ok()?.sgf_number.filter(|_| rules.seats == 2)
}

fn unsupported(rules: &Rules) -> BadSetting {
    let known =
        presets().filter(|(game, one)| game_number(&Rules::new(game, one.parameters)).is_some());
    let known = list(&known.map(|(_, preset)| preset.name).collect::<Vec<_>>());
    BadSetting(format!("SGF has the rules of {known}, but not those of {rules}: use --format csv"))
}

/// Writes the games of one log.
pub struct Writer<'a> {
    header: &'a Header,
    game_number: u8,
    names_squares: bool,
}

impl<'a> Writer<'a> {
    pub fn new(header: &'a Header) -> Result<Writer<'a>, BadSetting> {
        let rules = &header.setup.rules;
        let game_number = game_number(rules).ok_or_else(|| unsupported(rules))?;
        let names_squares = rules.variant().is_ok_and(|variant| variant.sgf_names_squares);
        Ok(Writer { header, game_number, names_squares })
    }

    /// One game, on a line of its own. Games that follow one another are a collection.
    pub fn game(&self, played: &PlayedGame) -> String {
        let (record, start) = (&played.record, played.turns.first().unwrap_or(&played.finished));
        let mut text = format!("(;FF[4]GM[{}]CA[UTF-8]", self.game_number);
        text += &format!("AP[referee:{}]", env!("CARGO_PKG_VERSION"));
        text += &property("SZ", start.picture().rows);
        text += &property("GN", format_args!("game {}", record.game));
        for player in &self.header.players {
            text += &property(&format!("P{}", colour(record, player.seat)), &player.name);
        }
        text += &property("RE", result(record));
        if let Some(time) = self.header.setup.time {
            text += &property("TM", time.base.as_secs_f64());
            text += &property("OT", format_args!("{} fischer", time.increment.as_secs_f64()));
        }
        text += &self.pieces_set_out(record, start);
        let afterwards = played.turns.iter().skip(1).chain([&played.finished]);
        let turns = record.turns.iter().zip(&played.turns).zip(afterwards);
        text.extend(turns.filter_map(|((turn, before), after)| {
            let square = before.picture().square_of(turn.mv.as_ref()?)?;
            Some(format!(";{}", node(record, turn, &self.point(square), after)))
        }));
        text + ")\n"
    }

    /// The format leaves the form of a point to each game. It is the square's name, or else as in
    /// Go: the column and then the row, from `aa` at the top left.
    fn point(&self, square @ Square(row, column): Square) -> String {
        match self.names_squares {
            true => square.name(),
            false => [column, row].into_iter().map(|index| char::from(b'a' + index)).collect(),
        }
    }

    /// The pieces that are there before the first move.
    fn pieces_set_out(&self, record: &GameRecord, start: &Game) -> String {
        let picture = start.picture();
        let of_seat = |seat| {
            let cells = picture.squares().zip(&picture.cells);
            let own = cells.filter(|(_, cell)| cell.piece == Some(Piece::Mark(seat)));
            let points: Vec<_> = own.map(|(square, _)| self.point(square)).collect();
            (!points.is_empty())
                .then(|| format!("A{}[{}]", colour(record, seat), points.join("][")))
        };
        Seat::all(2).filter_map(of_seat).collect()
    }
}

/// Black is whoever opens.
fn colour(record: &GameRecord, seat: Seat) -> char {
    if seat == record.first { 'B' } else { 'W' }
}

fn property(name: &str, value: impl Display) -> String {
    let text = printable(&value.to_string());
    format!("{name}[{}]", text.replace('\\', "\\\\").replace(']', "\\]"))
}

fn result(record: &GameRecord) -> String {
    let Some(winner) = record.winner else { return "0".into() };
    let how = match (record.turns.last().and_then(|turn| turn.out), record.scores.as_deref()) {
        (Some(Cause::Yield), _) => "R".into(),
        (Some(Cause::Timeout), _) => "T".into(),
        (Some(_), _) => "F".into(),
        (None, Some(&[one, other])) => one.abs_diff(other).to_string(),
        (None, _) => String::new(),
    };
    format!("{}+{how}", colour(record, winner))
}

/// The properties of one move, which left the game as it is `after`.
fn node(record: &GameRecord, turn: &TurnRecord, point: &str, after: &Game) -> String {
    let colour = colour(record, turn.seat);
    let mut text = format!("{colour}[{point}]");
    if let Some(left) = after.clock(turn.seat) {
        text += &format!("{colour}L[{:.3}]", left.as_secs_f64());
    }
    let Info { score, depth, nodes, comment, .. } = *turn.info.clone().unwrap_or_default();
    let remarks = [
        (after.ply() <= after.opening()).then(|| "opening".into()),
        turn.blocked.as_ref().map(|mv| format!("{} was blocked", after.move_text(mv).suggestion)),
        score.map(|score| format!("score {score}")),
        depth.map(|depth| format!("depth {depth}")),
        nodes.map(|nodes| format!("nodes {nodes}")),
        turn.ms.map(|ms| format!("{ms} ms")),
        comment,
    ];
    let remarks: Vec<String> = remarks.into_iter().flatten().collect();
    if !remarks.is_empty() {
        text += &property("C", remarks.join(", "));
    }
    text
}
