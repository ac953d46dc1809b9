//! What each move of a game was worth, worked out from the last to the first.
//!
//! What is proven of a turn says what the move before it was worth, so only the other moves of that
//! turn need a search.

use rayon::prelude::*;

use super::{Mistake, Opinion, Outlook};
use crate::core::{Game, Search, Situation};
use crate::search::{Assessment, Options, Value};
use crate::{Action, Move, Seat};

/// Where nothing can be proven, a move is a mistake if it seems to cost this much of the point.
const NOTABLE_LOSS: f64 = 0.25;

/// How many times the usual search is spent on a proof that a lost game was lost already.
const DEEP_PROOF: u64 = 200;

const WIN: Outlook = Outlook::Proven(Value::Win);
const LOSS: Outlook = Outlook::Proven(Value::Loss);

/// One turn, with how its mover stood before and after it.
pub(super) struct Judged {
    pub seat: Seat,
    pub before: Outlook,
    /// The same as `before` if the seat went out.
    pub after: Outlook,
    /// The search's estimate of the move with no hindsight, where that differs.
    seemed_after: Option<Outlook>,
    pub played: Option<Action>,
    best: Option<Action>,
    /// Whether one seat's loss is the other's win, so that there can be proofs.
    pub is_exact: bool,
    /// Whether `best` is proven to avoid a loss, even if not to win.
    best_avoids_a_loss: bool,
}

/// Judges each turn of the `finished` game. `turns` holds the game as it was before each turn.
pub(super) fn judge_all(turns: &[Game], finished: &Game, options: Options) -> Option<Vec<Judged>> {
    let (position, rules) = (finished.situation()?.position, &finished.setup().rules);
    let winner = finished.ending().and_then(|ending| ending.winner);
    let played = finished.turns().iter().map(|turn| turn.mv.as_ref().and_then(Action::as_pair));
    let turns: Vec<(Situation<'_>, Option<Move>)> = turns
        .iter()
        .zip(played)
        .map(|(game, mv)| Some((game.situation()?, mv)))
        .collect::<Option<_>>()?;
    let (mut search, mut unaided) = (position.search(rules, options), Vec::new());
    let (mut judged, mut is_lost_ever_since) = (Vec::<Judged>::new(), winner.is_some());
    for (ply, &(situation, mv)) in turns.iter().enumerate().rev() {
        let is_loser = Some(situation.mover) != winner;
        let after = match judged.last().filter(|next| next.before.is_proven()) {
            _ if !situation.is_duel_without_coin() || mv.is_none() => None,
            Some(next) if next.seat == situation.mover => Some(next.before),
            Some(next) => Some(next.before.flipped()),
            None => None,
        };
        let needs_proof = is_lost_ever_since && is_loser && ply >= finished.opening();
        let one = match mv.zip(after) {
            Some((played, after)) => {
                with_hindsight(&mut *search, &situation, played, after, needs_proof)
            }
            None if judged.is_empty() => without_hindsight(&mut *search, &situation, mv),
            None => {
                // Once the proofs end, hardly any earlier turn has one to go by. So all those
                // turns are searched at once, on every core.
                if unaided.is_empty() {
                    let new_search = || position.search(rules, options);
                    unaided = (turns[..=ply].par_iter())
                        .map_init(new_search, |search, (situation, mv)| {
                            without_hindsight(&mut **search, situation, *mv)
                        })
                        .collect();
                }
                unaided.swap_remove(ply)
            }
        };
        is_lost_ever_since &= one.before == if is_loser { LOSS } else { WIN };
        judged.push(one);
    }
    judged.reverse();
    Some(judged)
}

/// A turn of which nothing is known from the next.
fn without_hindsight(
    search: &mut dyn Search,
    situation: &Situation<'_>,
    played: Option<Move>,
) -> Judged {
    let all = assess(search, situation, &situation.legal());
    let after = match played.filter(|played| !all.best.contains(played)) {
        Some(played) => assess(search, situation, &[played]).outlook,
        None => all.outlook,
    };
    let (before, best) =
        if after == WIN { (WIN, played) } else { (all.outlook, all.best.first().copied()) };
    Judged::new(situation, played, [before, after], best)
}

/// A turn whose move is proven to lead to `after`. With `needs_proof`, the others get a long search.
fn with_hindsight(
    search: &mut dyn Search,
    situation: &Situation<'_>,
    played: Move,
    after: Outlook,
    needs_proof: bool,
) -> Judged {
    let judged = |before, best| Judged::new(situation, Some(played), [before, after], best);
    let mut others: Vec<Move> = situation.legal().into_iter().filter(|&mv| mv != played).collect();
    if after == WIN || others.is_empty() {
        return judged(after, Some(played));
    }
    let mut other = assess(search, situation, &others);
    let mut best_avoids_a_loss = false;
    if needs_proof && !other.outlook.is_proven() {
        // The search's favourites first, since one that does not lose ends the proof.
        others.sort_by_key(|mv| !other.best.contains(mv));
        match search.prove(situation, &others, DEEP_PROOF) {
            Some(proved) if proved.value != Value::Unknown => {
                other = Assessment { outlook: Outlook::Proven(proved.value), best: proved.moves };
            }
            Some(proved) => {
                other = assess(search, situation, &proved.moves);
                best_avoids_a_loss = proved.avoids_a_loss;
            }
            None => {}
        }
    }
    match other.outlook {
        Outlook::Proven(_) if other.outlook.share() <= after.share() => judged(after, Some(played)),
        Outlook::Proven(_) => judged(other.outlook, other.best.first().copied()),
        Outlook::Estimate(share) => {
            let least = if best_avoids_a_loss { 0.5 } else { after.share() };
            let before = Outlook::Estimate(share.max(least));
            let seemed_after =
                (!best_avoids_a_loss).then(|| assess(search, situation, &[played]).outlook);
            Judged {
                seemed_after,
                best_avoids_a_loss,
                ..judged(before, other.best.first().copied())
            }
        }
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
    fn new(
        situation: &Situation<'_>,
        played: Option<Move>,
        [before, after]: [Outlook; 2],
        best: Option<Move>,
    ) -> Judged {
        let (seat, is_exact) = (situation.mover, situation.is_duel_without_coin());
        Judged {
            seat,
            before,
            after,
            seemed_after: None,
            played: played.map(Action::from),
            best: best.map(Action::from),
            is_exact,
            best_avoids_a_loss: false,
        }
    }

    /// The turn of `game` on which `played` was played, by another search's `opinion`.
    pub fn by(opinion: Opinion, game: &Game, played: Option<Action>) -> Judged {
        let Opinion { best, before, after } = opinion;
        let (seat, best) = (game.mover(), Some(best));
        // Its proofs come by chance, so its estimates must count too.
        let (seemed_after, is_exact, best_avoids_a_loss) = (None, false, false);
        Judged { seat, before, after, seemed_after, played, best, is_exact, best_avoids_a_loss }
    }

    /// Whether it is listed even if it did not decide the game. Where there can be a proof, that
    /// takes one: an estimate is too often made in a position that is lost already.
    pub fn is_clear_mistake(&self) -> bool {
        let loss = self.before.share() - self.after.share();
        match self.is_exact {
            true => {
                self.best_avoids_a_loss
                    || (loss > 0.0 && self.before.is_proven() && self.after.is_proven())
            }
            false => loss >= NOTABLE_LOSS,
        }
    }

    /// The turn as a mistake, if the search would have played another move.
    pub fn mistake(&self, ply: usize) -> Option<Mistake> {
        let (seat, before, after) =
            (self.seat, self.before, self.seemed_after.unwrap_or(self.after));
        let (mv, better) =
            self.played.clone().zip(self.best.clone()).filter(|(mv, better)| mv != better)?;
        let proven = before.is_proven() && after.is_proven();
        Some(Mistake { ply, seat, mv, better, before, after, proven, decisive: false })
    }

    /// The mover's share in a game of two. An estimate leans towards one side, so it is averaged
    /// with the opponent's estimate of the same position, or the graph would be a zigzag.
    pub fn share_of_two(&self, previous: Option<&Judged>) -> f64 {
        match previous.filter(|previous| previous.seat != self.seat && !self.before.is_proven()) {
            Some(opponent) => f64::midpoint(self.before.share(), opponent.after.flipped().share()),
            None => self.before.share(),
        }
    }
}
