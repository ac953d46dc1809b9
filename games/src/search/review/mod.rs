//! Why a game was lost: who was ahead at each turn, and which moves threw something away.

mod judging;

use serde::{Deserialize, Serialize};

use self::judging::Judged;
use super::answers::rounded;
use super::{Options, Outlook, Value};
use crate::core::Game;
use crate::{Action, Seat};

/// With the first share of the point a game seems even. With less than the second it seems lost.
const EVEN: f64 = 0.5;
const AS_GOOD_AS_LOST: f64 = 0.35;

/// A search's analysis of a finished game.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Review {
    /// In the order of play.
    pub mistakes: Vec<Mistake>,
    /// If no move is proven to have lost the game: after how many turns it is proven to be lost.
    pub lost_by: Option<usize>,
    /// Before each turn and after the last: the share of the point that each seat can expect.
    pub ahead: Vec<Vec<f64>>,
}

/// A move that left its player worse off than another would have.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mistake {
    /// How many turns came before it.
    pub ply: usize,
    /// Who made it.
    pub seat: Seat,
    /// The move.
    #[serde(rename = "move")]
    pub mv: Action,
    /// A legal move that keeps `before`.
    pub better: Action,
    /// How the seat stood with the best move.
    pub before: Outlook,
    /// How it stood with this one.
    pub after: Outlook,
    /// Whether both of those are proven.
    pub proven: bool,
    /// Whether it is the one move of a loser's that most decided the game.
    pub decisive: bool,
}

/// Reviews the `finished` game. `turns` holds the game as it was before each turn. Each position is
/// searched as a player with these `options` would search it, and a few for much longer.
///
/// `None` for a game that has no search.
pub fn review(turns: &[Game], finished: &Game, options: Options) -> Option<Review> {
    Some(sum_up(&judging::judge_all(turns, finished, options)?, turns, finished))
}

/// What a search that is not ours makes of one turn.
#[derive(Debug, Clone, PartialEq)]
pub struct Opinion {
    /// The move that it would play.
    pub best: Action,
    /// How the mover stands with that.
    pub before: Outlook,
    /// How it stands with the move that was played.
    pub after: Outlook,
}

/// As [`review`], from the `opinions` of such a search: one for each turn.
pub fn review_by(opinions: Vec<Opinion>, turns: &[Game], finished: &Game) -> Review {
    let played = turns.iter().zip(finished.turns()).zip(opinions);
    let judged = played.map(|((game, turn), opinion)| Judged::by(opinion, game, turn.mv.clone()));
    sum_up(&judged.collect::<Vec<_>>(), turns, finished)
}

fn sum_up(judged: &[Judged], turns: &[Game], finished: &Game) -> Review {
    let ahead = ahead(judged, turns, finished);
    let first = finished.opening().min(judged.len());
    let own_moves = || judged.iter().enumerate().skip(first);
    let listed = own_moves().filter(|(_, one)| one.is_clear_mistake());
    let mut mistakes: Vec<Mistake> = listed.filter_map(|(ply, one)| one.mistake(ply)).collect();

    let winner = finished.ending().and_then(|ending| ending.winner);
    let mut lost_by = None;
    for seat in
        Seat::all(finished.setup().rules.seats).filter(|&one| winner.is_some_and(|w| w != one))
    {
        // From here on it is proven to be lost.
        let is_lost = |one: &&Judged| {
            one.before == Outlook::Proven(if one.seat == seat { Value::Loss } else { Value::Win })
        };
        let lost_from = judged.len() - judged.iter().rev().take_while(is_lost).count();
        let turns: Vec<_> =
            own_moves().filter(|(ply, one)| *ply < lost_from && one.seat == seat).collect();
        let is_lost_on_the_board =
            lost_from < judged.len() || judged.last().is_some_and(|last| last.played.is_some());
        let decisive = match turns.last() {
            Some(&(ply, last))
                if last.is_exact && last.is_clear_mistake() && last.after.share() == 0.0 =>
            {
                last.mistake(ply)
            }
            Some(&(_, last)) if is_lost_on_the_board => {
                lost_by = (last.is_exact && lost_from < judged.len()).then_some(lost_from);
                likeliest_to_decide(&turns, &ahead)
            }
            _ => None,
        };
        if let Some(decisive) = decisive {
            mistakes.retain(|other| other.ply != decisive.ply);
            mistakes.push(Mistake { decisive: true, ..decisive });
        }
    }
    mistakes.sort_by_key(|mistake| mistake.ply);
    Review { mistakes, lost_by, ahead }
}

/// Of a loser's `turns`, none of which is proven to have lost, the one that seems to have cost most.
///
/// Each is judged by the estimates of one search, without hindsight. Otherwise it would always be
/// the last move before the proofs begin.
fn likeliest_to_decide(turns: &[(usize, &Judged)], ahead: &[Vec<f64>]) -> Option<Mistake> {
    let share = |&(ply, one): &(usize, &Judged)| ahead[ply][one.seat.index()];
    // What it recovered from decided nothing, and nor did a move in a game that was as good as lost.
    let last_even = turns.iter().rposition(|turn| share(turn) >= EVEN).unwrap_or(0);
    let slide: Vec<_> =
        turns[last_even..].iter().take_while(|turn| share(turn) >= AS_GOOD_AS_LOST).collect();
    let costliest = |turns: &[&(usize, &Judged)]| {
        let mistakes = turns.iter().filter_map(|(ply, one)| one.mistake(*ply));
        mistakes.filter(|one| one.cost() > 0.0).min_by(|a, b| b.cost().total_cmp(&a.cost()))
    };
    costliest(&slide).or_else(|| costliest(&Vec::from_iter(turns)))
}

impl Mistake {
    /// The share of the point that it lost.
    fn cost(&self) -> f64 {
        self.before.share() - self.after.share()
    }
}

/// See [`Review::ahead`].
fn ahead(judged: &[Judged], turns: &[Game], finished: &Game) -> Vec<Vec<f64>> {
    let seats = || Seat::all(finished.setup().rules.seats);
    // How each seat stood when it last had the move.
    let mut own_views = vec![0.5; seats().count()];
    let mut rows = Vec::new();
    for (ply, (now, game)) in judged.iter().zip(turns).enumerate() {
        let previous = ply.checked_sub(1).map(|before| &judged[before]);
        own_views[now.seat.index()] = now.before.share();
        let share = |seat: Seat| match game.active() {
            active if !active.contains(seat) => 0.0,
            active if active.len() > 2 => own_views[seat.index()],
            _ if seat == now.seat => now.share_of_two(previous),
            _ => 1.0 - now.share_of_two(previous),
        };
        rows.push(seats().map(share).map(rounded).collect());
        own_views[now.seat.index()] = now.after.share();
    }
    let result = |seat| match finished.ending().and_then(|ending| ending.winner) {
        Some(winner) => f64::from(u8::from(winner == seat)),
        None if finished.active().contains(seat) => 0.5,
        None => 0.0,
    };
    rows.push(seats().map(result).collect());
    rows
}
