//! Why a game was lost: who was ahead at each turn, and which moves threw something away.

use serde::{Serialize, Serializer};

use super::{Assessment, Options, Value};
use crate::core::{Game, Search, Situation};
use crate::{Move, Seat};

/// With no proof, a move is a mistake if it seems to cost this much of a game's point.
const NOTABLE_LOSS: f64 = 0.25;

/// What a search makes of a finished game.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// In the order of play.
    pub mistakes: Vec<Mistake>,
    /// Before each turn and after the last: the share of the point that each seat can expect.
    pub ahead: Vec<Vec<f64>>,
}

/// A move that left its player worse off than another would have.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mistake {
    /// How many turns came before it.
    pub ply: usize,
    /// Who made it.
    pub seat: Seat,
    /// The move.
    #[serde(rename = "move")]
    pub mv: Move,
    /// A legal move that keeps `before`.
    pub better: Move,
    /// How the seat stood with the best move.
    pub before: Outlook,
    /// How it stood with this one.
    pub after: Outlook,
    /// Whether both of those are proven.
    pub proven: bool,
}

/// How a seat stands. In JSON it is `"win"`, `"draw"` or `"loss"`, or a number for an estimate.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Outlook {
    /// The result with best play by both. Never [`Value::Unknown`].
    Proven(Value),
    /// The share of the point that it can expect, from 0 to 1.
    Estimate(f64),
}

impl Outlook {
    /// An estimate from a `lead`, which runs from -1 for a loss to 1 for a win.
    pub(crate) fn of_lead(lead: f64) -> Outlook {
        // Only a proof gets all of the point, or none of it.
        Outlook::Estimate(rounded((0.5 + lead / 2.0).clamp(0.01, 0.99)))
    }

    /// `value`, unless that is unknown.
    pub(crate) fn or_proven(self, value: Value) -> Outlook {
        if value == Value::Unknown { self } else { Outlook::Proven(value) }
    }

    /// The share of the point that it can expect, from 0 to 1.
    pub fn share(self) -> f64 {
        match self {
            Outlook::Proven(Value::Win) => 1.0,
            Outlook::Proven(Value::Loss) => 0.0,
            Outlook::Proven(_) => 0.5,
            Outlook::Estimate(share) => share,
        }
    }

    fn is_proven(self) -> bool {
        matches!(self, Outlook::Proven(_))
    }

    /// The same for the other player of two.
    fn flipped(self) -> Outlook {
        match self {
            Outlook::Proven(Value::Win) => Outlook::Proven(Value::Loss),
            Outlook::Proven(Value::Loss) => Outlook::Proven(Value::Win),
            Outlook::Proven(draw) => Outlook::Proven(draw),
            Outlook::Estimate(share) => Outlook::Estimate(1.0 - share),
        }
    }
}

impl Serialize for Outlook {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Outlook::Proven(value) => value.serialize(serializer),
            Outlook::Estimate(share) => share.serialize(serializer),
        }
    }
}

/// One turn, as its mover stood.
struct Judged {
    seat: Seat,
    before: Outlook,
    /// The same as `before` if the seat went out.
    after: Outlook,
    best: Option<Move>,
}

/// Reviews the `finished` game, which was as in `turns` before each of its turns. Each position is
/// searched as a player with these `options` would search it.
pub fn review(turns: &[Game], finished: &Game, options: Options) -> Review {
    let mut search = finished.position().search(&finished.setup().rules, options);
    // From the end, since what is proven of a turn says what the move before it was worth.
    let mut judged: Vec<Judged> = Vec::new();
    for (game, turn) in turns.iter().zip(finished.turns()).rev() {
        judged.push(judge(&mut *search, &game.situation(), turn.mv, judged.last()));
    }
    judged.reverse();
    let chosen = judged.iter().zip(finished.turns()).enumerate().skip(finished.opening());
    let mistakes = chosen.filter_map(|(ply, (one, turn))| one.mistake(ply, turn.mv?)).collect();
    Review { mistakes, ahead: ahead(&judged, turns, finished) }
}

fn judge(
    search: &mut dyn Search,
    situation: &Situation<'_>,
    played: Option<Move>,
    next: Option<&Judged>,
) -> Judged {
    let (seat, all) = (situation.mover, assess(search, situation, &situation.legal()));
    let (before, best) = (all.outlook, all.best.first().copied());
    let Some(played) = played else { return Judged { seat, before, after: before, best } };
    let is_exact = situation.is_duel_without_coin();
    let after = match next.filter(|next| is_exact && next.before.is_proven()) {
        Some(next) if next.seat == seat => next.before,
        Some(next) => next.before.flipped(),
        None if all.best.contains(&played) => before,
        None => assess(search, situation, &[played]).outlook,
    };
    if after == Outlook::Proven(Value::Win) {
        return Judged { seat, before: after, after, best: Some(played) };
    }
    if !(all.best.contains(&played) && after.is_proven() && !before.is_proven()) {
        return Judged { seat, before, after, best };
    }
    // The search liked this move too, and has been shown wrong. Was there anything else?
    let others: Vec<Move> = situation.legal().into_iter().filter(|&mv| mv != played).collect();
    match Some(others).filter(|others| !others.is_empty()).map(|o| assess(search, situation, &o)) {
        Some(other) if other.outlook.share() > after.share() => {
            Judged { seat, before: other.outlook, after, best: other.best.first().copied() }
        }
        Some(other) if !other.outlook.is_proven() => {
            Judged { seat, before: Outlook::Estimate(after.share()), after, best: Some(played) }
        }
        _ => Judged { seat, before: after, after, best: Some(played) },
    }
}

/// As [`Search::assess`]. A move that wins at once is a proof under any rules.
fn assess(search: &mut dyn Search, situation: &Situation<'_>, among: &[Move]) -> Assessment {
    let wins = |&mv: &Move| situation.position.wins_at_once(mv, situation.mover);
    let best: Vec<Move> = among.iter().copied().filter(wins).collect();
    if best.is_empty() {
        return search.assess(situation, among);
    }
    Assessment { best, outlook: Outlook::Proven(Value::Win) }
}

impl Judged {
    fn mistake(&self, ply: usize, mv: Move) -> Option<Mistake> {
        let Judged { seat, before, after, .. } = *self;
        let (proven, loss) =
            (before.is_proven() && after.is_proven(), before.share() - after.share());
        // However poor the chances were, a loser wants to see where the last of them went.
        let is_notable = loss >= NOTABLE_LOSS || (loss > 0.0 && after.share() == 0.0);
        let better = self.best.filter(|&best| best != mv && is_notable)?;
        Some(Mistake { ply, seat, mv, better, before, after, proven })
    }

    /// The mover's share in a game of two. An estimate leans towards one side, so it is averaged
    /// with what the opponent made of the same position, or the graph would be a zigzag.
    fn share_of_two(&self, previous: Option<&Judged>) -> f64 {
        match previous.filter(|previous| previous.seat != self.seat && !self.before.is_proven()) {
            Some(opponent) => f64::midpoint(self.before.share(), opponent.after.flipped().share()),
            None => self.before.share(),
        }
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

fn rounded(share: f64) -> f64 {
    (share * 100.0).round() / 100.0
}
