//! The referee's sentences about a fault, as people read them.
//!
//! A log and the wire have them as a program's author needs them: with the ids of turns, and with
//! moves as two numbers from 0. People know a move by the labels on the board. A sentence is
//! reworded only where it is shown, so the logs of earlier releases read the same way.

use std::sync::LazyLock;

use games::core::{Position, Rules, Shape};
use games::{Move, Seat};
use protocol::Summary;
use regex_lite::{Captures, Regex};

use crate::common::words::{Rewordings, list};

/// The referee's part of `sentence`, and then the player's own text, which is never reworded.
fn split_at_quotation(sentence: &str) -> (&str, &str) {
    sentence.split_at(sentence.find("; it sent").unwrap_or(sentence.len()))
}

/// `sentence` with the move that it refuses named as on the board, and [`without_ids`].
pub fn for_people(sentence: &str, rules: &Rules) -> String {
    static REFUSAL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(|[^\[]*illegal\)?: )(\[\d+,\d+\]) ([^;]*)").expect("it is valid")
    });
    let reword = |found: &Captures<'_>| {
        let words = found[2].parse().ok().zip(rules.empty_position().ok());
        match words.map(|(mv, position)| refusal(mv, &found[3], &*position)) {
            Some(words) => format!("{}{words}", &found[1]),
            None => found[0].into(),
        }
    };
    let (ours, quotation) = split_at_quotation(sentence);
    without_ids(&REFUSAL.replace(ours, reword)) + quotation
}

/// `sentence` with an id only where the id is the mistake, and then as the message has it.
pub fn without_ids(sentence: &str) -> String {
    static IDS: LazyLock<Rewordings> = LazyLock::new(|| {
        Rewordings::new(&[
            (
                r"no answer to id (\d+) (within [^;]*); it answered the stale id (\d+), which was ignored",
                r#"no answer $2; it answered an earlier turn, with "id":$3 in place of "id":$1"#,
            ),
            (r"no answer to id \d+", "no answer"),
            (r"no turn with id (\d+) has been sent", r#"no turn has had "id":$1"#),
            (
                r"expected a move or a yield with id (\d+)",
                r#"expected a move or a yield with "id":$1"#,
            ),
        ])
    });
    let (ours, quotation) = split_at_quotation(sentence);
    IDS.apply(ours) + quotation
}

/// Why `mv` was refused. `problem` is what the player was told of it.
fn refusal(mv: Move, problem: &str, position: &dyn Position) -> String {
    let picture = position.picture(None);
    // The board shows whose piece it is, and a seat's number would not.
    let problem = problem.split_once(" by seat ").map_or(problem, |(taken, _)| taken);
    let name = |mv| match picture.shape {
        Shape::Piles => position.move_text(mv).label,
        _ => position.move_text(mv).name,
    };
    if name(Move(0, 0)) == Move(0, 0).to_string() {
        // This board is labelled with the numbers that a program sends.
        format!("{mv} {problem}")
    } else if problem.starts_with("is off the board") {
        let (first, last) = (Move(0, 0), Move(picture.rows - 1, picture.columns - 1));
        let labels = format!("{} to {}", name(first), name(last));
        format!("{mv} is off the board: it runs from {labels}, sent as {first} to {last}")
    } else if let Some((_, landing)) = problem.split_once(" it lands on ") {
        format!("{}, sent as {mv}, has the wrong row: a disc there lands on {landing}", name(mv))
    } else {
        let problem = problem.replace("is in a column that is full", "is full");
        format!("{}, sent as {mv}, {problem}", name(mv))
    }
}

/// Why a match stopped, for a page, which shows the players' names and not the seats' numbers.
pub fn stop_by_name(summary: &Summary) -> Option<String> {
    static BROKE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(stopped[^:]*: )seats? ([\d, and]+) (is|are) broke").expect("it is valid")
    });
    let names: Vec<&str> = summary.players.iter().map(|player| player.name.as_str()).collect();
    let by_name = |found: &Captures<'_>| {
        let seats = found[2].matches(char::is_numeric).filter_map(|digit| digit.parse().ok());
        let who: Vec<_> = seats.filter_map(Seat::new).map(|seat| name_in(seat, &names)).collect();
        format!("{}{} {} broke", &found[1], list(&who), &found[3])
    };
    let mut sentence = without_ids(&BROKE.replace(summary.stopped.as_ref()?, by_name));
    for player in &summary.players {
        let failed = format!(": seat {} ({}) ", player.seat, player.name);
        sentence = sentence.replacen(&failed, &format!(": {} ", name_in(player.seat, &names)), 1);
    }
    Some(sentence)
}

/// The name in `seat`. Its number is added only if another seat has the same name.
fn name_in(seat: Seat, names: &[&str]) -> String {
    match names.get(seat.index()) {
        Some(name) if names.iter().filter(|other| *other == name).count() == 1 => (*name).into(),
        Some(name) => format!("{name} (seat {seat})"),
        None => format!("seat {seat}"),
    }
}

#[cfg(test)]
mod tests {
    use games::Seed;
    use games::core::{GAMES, Game, Setup};
    use serde_json::json;

    use super::*;

    fn rules(name: &str) -> Rules {
        Rules::new(GAMES.iter().find(|game| game.name == name).unwrap(), &[])
    }

    /// What people read when the last of `moves` is refused.
    fn refused(game: &str, moves: &[(u8, u8)]) -> String {
        let setup = Setup::new(rules(game), 1, Seed::new("s"));
        let mut game = Game::start(&setup, 1, None).unwrap();
        let error = moves.iter().find_map(|&(a, b)| game.play(Move(a, b)).err()).unwrap();
        let shown = for_people(&error.to_string(), &setup.rules);
        assert_eq!(for_people(&shown, &setup.rules), shown, "rewording twice changes it");
        shown
    }

    #[test]
    fn a_refused_move_has_the_boards_name_and_the_programs() {
        let column = [(5, 3), (4, 3), (3, 3), (2, 3), (1, 3), (0, 3), (0, 3)];
        assert_eq!(refused("connect4", &column), "column 4, sent as [0,3], is full");
        assert_eq!(
            refused("connect4", &[(5, 7)]),
            "[5,7] is off the board: it runs from column 1 to column 7, sent as [0,0] to [5,6]"
        );
        assert_eq!(
            refused("connect4", &[(0, 3)]),
            "column 4, sent as [0,3], has the wrong row: a disc there lands on [5,3]"
        );
        assert_eq!(
            refused("othello", &[(255, 255)]),
            "[255,255] is off the board: it runs from a1 to h8, sent as [0,0] to [7,7]"
        );
        assert_eq!(refused("othello", &[(0, 1)]), "b1, sent as [0,1], turns no disc over");
        assert_eq!(refused("othello", &[(3, 3)]), "d4, sent as [3,3], is already taken");
        assert_eq!(
            refused("nim", &[(1, 0)]),
            "0 from pile 1, sent as [1,0], takes no stones: take at least 1"
        );
        assert_eq!(refused(GAMES[0].name, &[(1, 1), (1, 1)]), "[1,1] is already taken");
    }

    #[test]
    fn a_forfeit_inside_a_sentence_is_reworded_and_the_players_text_is_not() {
        let quotation = "; it sent: (illegal): [0,0] no answer to id 1";
        for (logged, shown) in [
            ("illegal: [0,0] turns no disc over", "illegal: a1, sent as [0,0], turns no disc over"),
            ("timeout: no answer to id 12 within 0.5 s", "timeout: no answer within 0.5 s"),
            (
                "no answer to id 3 within 1 s; it answered the stale id 2, which was ignored",
                r#"no answer within 1 s; it answered an earlier turn, with "id":2 in place of "id":3"#,
            ),
            (
                "no turn with id 9 has been sent; expected a move or a yield with id 1",
                r#"no turn has had "id":9; expected a move or a yield with "id":1"#,
            ),
        ] {
            let reworded = for_people(&format!("{logged}{quotation}"), &rules("othello"));
            assert_eq!(reworded, format!("{shown}{quotation}"));
        }
    }

    #[test]
    fn a_page_names_the_players_who_stopped_a_match() {
        let player = |(name, seat)| json!({"seat": seat, "name": name, "wins": 0, "losses": 0, "draws": 0, "forfeits": 0, "win_percent": 0});
        let players: Vec<_> = ["Ann", "bot", "bot"].into_iter().zip(1..).map(player).collect();
        for (logged, shown) in [
            ("seats 1 and 3 are broke; so", "Ann and bot (seat 3) are broke; so"),
            ("seat 1 (Ann) lost: no answer to id 3", "Ann lost: no answer"),
        ] {
            let stopped = |why| format!("stopped after 3 of 9 games: {why}");
            let summary = json!({"players": players, "stopped": stopped(logged)});
            let summary = serde_json::from_value(summary).unwrap();
            assert_eq!(stop_by_name(&summary), Some(stopped(shown)));
        }
    }
}
