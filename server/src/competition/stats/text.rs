//! The standings as plain text.

use super::account::Outcomes;
use super::duel::{HeadToHead, SprtState};
use super::ranking::{RankedBy, Row};
use super::rating::rounded;
use super::results::Results;
use super::sprt::Hypothesis;
use super::standings::{Reliability, Standings};
use super::unplayed::{MAX_NAMED, UnplayedCause};
use crate::common::words::{columns, count, list, thousands};

pub fn text(all: &Standings) -> String {
    let has_forfeit_wins = all.standings.iter().any(|row| row.forfeit_wins > 0);
    let mut heading = vec!["#", "Player", "Points", "Games"];
    heading.extend((!all.complete).then_some("Unplayed"));
    heading.push("Wins");
    heading.extend(has_forfeit_wins.then_some("By forfeit"));
    heading.extend(["Draws", "Losses", "Forfeits", "Elo", "±"]);
    heading.extend(all.rules.betting.map(|_| "Tokens"));
    let rows = all.standings.iter().map(|one| row(one, all.complete, has_forfeit_wins));
    let table = columns(&heading, 1, rows.collect());
    let mut text = format!("{}\n\n{table}\n", all.title);
    text.extend(all.shard.as_ref().map(|shard| format!("Shard {shard}: ")));
    text += &match all.complete {
        true => format!("{}\n", count(all.games, "game")),
        false => format!("{} of {}\n", thousands(all.games), count(all.planned, "game")),
    };
    if all.ranked_by == RankedBy::Rating {
        text += "Ranked by rating, since the players have not all had the same games\n";
    }
    let held_back: Vec<_> = all.standings.iter().filter(|r| r.held_back).map(|r| &r.name).collect();
    if !held_back.is_empty() {
        text += &format!("Placed as if they had lost the games they left: {}\n", list(&held_back));
    }
    let unranked: Vec<_> = all.standings.iter().filter(|r| !r.ranked).map(|r| &r.name).collect();
    if !unranked.is_empty() {
        text += &format!("With under half of their games, unranked: {}\n", list(&unranked));
    }
    text += &unplayed(&all.standings);
    let scope = if all.shard.is_some() { " of this shard alone" } else { "" };
    text += &format!("Digest{scope}: {}\n", all.digest);
    text.extend(all.duel.as_ref().map(duel));
    text.extend(all.sprt.as_ref().map(|test| sprt(test, all)));
    text.extend(all.reliability.iter().filter_map(fault));
    text
}

/// A line for each reason that games were missed, after the players that it applies to.
fn unplayed(rows: &[Row]) -> String {
    let mut groups: Vec<Vec<&Row>> = Vec::new();
    for row in rows.iter().filter(|row| row.unplayed_cause != Some(UnplayedCause::StillToPlay)) {
        match groups.iter_mut().find(|group| group[0].unplayed_because == row.unplayed_because) {
            Some(group) => group.push(row),
            None => groups.push(vec![row]),
        }
    }
    let line = |group: &Vec<&Row>| {
        // After one absence, the rest of a class is a single group.
        let is_crowd = group.len() > MAX_NAMED
            && group[0].unplayed_cause == Some(UnplayedCause::OpponentsAway);
        let who = match is_crowd {
            true => count(group.len() as u64, "player"),
            false => list(&group.iter().map(|row| &row.name).collect::<Vec<_>>()),
        };
        Some(format!("{who}: {}\n", group[0].unplayed_because.as_ref()?))
    };
    groups.iter().filter_map(line).collect()
}

fn row(row: &Row, is_complete: bool, has_forfeit_wins: bool) -> Vec<String> {
    let Outcomes { wins, draws, losses } = row.record;
    let half = if draws % 2 == 1 { 5 } else { 0 };
    let points = format!("{}.{half}", thousands(wins + draws / 2));
    let rank = if row.ranked { row.rank.to_string() } else { "-".into() };
    let mut cells = vec![rank, row.name.clone(), points, thousands(row.games)];
    cells.extend((!is_complete).then(|| thousands(row.unplayed)));
    cells.push(thousands(wins));
    cells.extend(has_forfeit_wins.then(|| thousands(row.forfeit_wins)));
    cells.extend([draws, losses, row.forfeits].map(thousands));
    cells.extend(match row.elo_error {
        Some(error) => [signed(row.elo), format!("{error:.0}")],
        None => ["-".into(), "-".into()],
    });
    cells.extend(row.tokens.map(|tokens| thousands(tokens as i128)));
    cells
}

/// Where a test stands, on one line. `None` if there is no test, or it has counted nothing yet.
pub fn test_so_far(results: &Results) -> Option<String> {
    // Without a test the totals may have to be copied, and this is asked after every batch.
    let totals = results.schedule.plan.sprt.map(|_| results.totals())?;
    let evidence = totals.evidence();
    let (test, record) = (SprtState::of(results, &evidence)?, totals.against[0][1]);
    let duel = HeadToHead::of(&results.schedule.plan, &totals, &evidence)?;
    let (elo, [least, most]) = (signed(duel.elo), duel.elo_interval.map(signed));
    let Outcomes { wins, draws, losses } = record;
    Some(format!(
        "{}: +{wins} ={draws} -{losses}, score {:.1}%, Elo {elo} ({least} to {most}), \
         LLR {:.2} of ±{:.2}",
        count(record.games(), "game"),
        duel.score,
        test.llr,
        test.threshold
    ))
}

fn signed(elo: f64) -> String {
    format!("{:+}", rounded(elo, 0))
}

fn duel(duel: &HeadToHead) -> String {
    let HeadToHead { name, opponent, score, score_interval: [low, high], pairs, .. } = duel;
    let (elo, [least, most]) = (signed(duel.elo), duel.elo_interval.map(signed));
    let side = |record: Outcomes| {
        let Outcomes { wins, draws, losses } = record;
        format!("{:.1}% ({wins} won, {draws} drawn, {losses} lost)", record.percent())
    };
    format!(
        "\n{name} against {opponent}, with 95% intervals\n  \
         Score: {score:.1}% ({low:.1} to {high:.1})\n  Elo: {elo} ({least} to {most})\n  \
         As opener: {}\n  As second: {}\n  Pairs worth 0, ½, 1, 1½ and 2 points: {}\n  \
         Different games: {}{}\n",
        side(duel.as_opener),
        side(duel.as_second),
        pairs.map(|count| count.to_string()).join(", "),
        if duel.different_games_exact { "" } else { "about " },
        thousands(duel.different_games),
    )
}

fn sprt(test: &SprtState, all: &Standings) -> String {
    let (elo0, elo1) = (test.bounds.elo0, test.bounds.elo1);
    let verdict = match test.verdict {
        Some(Hypothesis::H1) => format!("H1 accepted: the gain is more than {elo0} Elo"),
        Some(Hypothesis::H0) => format!("H0 accepted: the gain is less than {elo1} Elo"),
        None if all.shard.is_some() => "no verdict until the shards are merged".into(),
        None if all.complete && test.is_repeating => {
            "no verdict, since the games only repeat".into()
        }
        None if all.complete => "no verdict within the games allowed".into(),
        None => "no verdict yet".into(),
    };
    format!("SPRT {elo0},{elo1}: {verdict} (LLR {:.2}, bounds ±{:.2})\n", test.llr, test.threshold)
}

fn fault(reliability: &Reliability) -> Option<String> {
    let (name, fault) = (&reliability.name, reliability.fault_words.as_ref()?);
    let mut text =
        format!("{name} forfeited {}: {fault}\n", count(reliability.forfeits.total(), "game"));
    if let Some((log, game)) = reliability.fault_log.as_ref().zip(reliability.fault_game) {
        text += &format!("  see game {game} of {log}, in the tournament's folder\n");
    }
    Some(text)
}
