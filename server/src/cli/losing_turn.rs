//! Finding the turn on which a player lost a game, for `debug`.

use anyhow::bail;
use games::Seat;
use player_agent::PlayerSpec;
use protocol::text::printable;

use super::chosen_games::ChosenGames;
use crate::record::played::PlayedGame;
use crate::record::{Header, LoggedPlayer};
use crate::settings::BadSetting;

pub struct LosingTurn {
    pub game: u64,
    pub ply: usize,
    /// Who did what on it, for people.
    pub description: String,
}

impl LosingTurn {
    /// The first forfeit by `player` in `games`, or else its first move that decided a lost game.
    pub fn find(games: &ChosenGames<'_>, player: &PlayerSpec) -> anyhow::Result<LosingTurn> {
        let (header, name) = (&games.header, player.kind.label());
        let mut seats = seats_of(player, header);
        if seats.is_empty() && games.is_one_chosen {
            // Another program is to try where that game's loser went wrong.
            seats = Seat::all(header.setup.rules.seats).collect();
        } else if seats.is_empty() {
            bail!(BadSetting(format!(
                "{name} did not play in this log: play it with `referee run` first, or give --game"
            )));
        }
        let at = |played: &PlayedGame, ply: usize, what: String| {
            let who = header.name_and_seat(played.record.turns[ply].seat);
            let description = printable(&format!("{who} {what}"));
            LosingTurn { game: played.record.game, ply, description }
        };
        let forfeit = |played: PlayedGame| {
            let mut turns = played.record.turns.iter();
            let ply = turns.position(|turn| {
                seats.contains(&turn.seat) && turn.out.is_some_and(|cause| cause.is_forfeit())
            });
            Ok(ply.and_then(|ply| Some(at(&played, ply, played.describe_exit(ply)?))))
        };
        let decisive_move = |played: PlayedGame| {
            let is_lost = |winner| seats.iter().any(|&seat| seat != winner);
            if !played.record.winner.is_some_and(is_lost) {
                return Ok(None);
            }
            let mistakes = games.review(&played, None)?.mistakes;
            let mistake = mistakes.iter().find(|one| one.decisive && seats.contains(&one.seat));
            Ok(mistake.map(|one| at(&played, one.ply, played.describe(one))))
        };
        if let Some(found) = games.find_map(forfeit)? {
            return Ok(found);
        }
        let Some(found) = games.find_map(decisive_move)? else {
            let (lost, flags) = match games.is_one_chosen {
                true => ("that game", "--turn"),
                false => ("a game in this log", "--game and --turn"),
            };
            bail!("no move was found with which {name} lost {lost}: choose a turn with {flags}");
        };
        Ok(found)
    }
}

/// The seats that `player` had. Its path may be written another way now, so its name will do too.
fn seats_of(player: &PlayerSpec, header: &Header) -> Vec<Seat> {
    let seats_with = |fits: &dyn Fn(&LoggedPlayer) -> bool| -> Vec<Seat> {
        header.players.iter().filter(|one| fits(one)).map(|one| one.seat).collect()
    };
    let name = player.name.clone().unwrap_or_else(|| player.kind.label());
    let same_command = seats_with(&|one| one.spec == player.kind.to_string());
    if same_command.is_empty() { seats_with(&|one| one.name == name) } else { same_command }
}
