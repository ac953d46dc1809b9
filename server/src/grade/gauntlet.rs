//! The games against one opponent: how many, in which batches, and in which folder.

use std::path::{Path, PathBuf};

use games::Seat;
use games::core::{Rules, Setup};
use player_agent::Kind;
use serde_json::json;

use super::assignment::Assignment;
use super::opponent::Opponent;
use crate::bot::BotError;
use crate::common::output_files::GAMES;
use crate::common::words::file_word;
use crate::competition::formats::grading;
use crate::competition::plan::Version;
use crate::competition::plan::request::Request;
use crate::competition::plan::roster::Entrant;
use crate::competition::stats::target::Target;
use crate::rules::check_moves;
use crate::settings::{BadSetting, GameFlags};

/// By default the most games are so many times the least, and no fewer than the test needs to keep
/// its error rates.
const MOST_GAMES_FACTOR: u64 = 10;
const MOST_GAMES: u64 = 300;

/// The most games in a batch that is sized to end at the least games.
const MAX_BATCH: u64 = 50;

/// The gauntlet of one player, with no student in it yet.
pub struct Gauntlet {
    /// The indices of the opponents that are this player. The plan has a target for each.
    pub listings: Vec<usize>,
    request: Request,
    /// Everything outside the plan that can decide a game.
    conditions: Vec<serde_json::Value>,
}

impl Gauntlet {
    /// One for each different player among the opponents.
    pub fn all(assignment: &Assignment) -> Result<Vec<Gauntlet>, BadSetting> {
        let opponents = &assignment.opponents;
        let share_games = |one: &Opponent, other: &Opponent| match assignment.keeps_fixed_counts {
            true => {
                (&one.player, least_games(assignment, one))
                    == (&other.player, least_games(assignment, other))
            }
            false => one.player.kind == other.player.kind,
        };
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for (at, opponent) in opponents.iter().enumerate() {
            match groups.iter_mut().find(|group| share_games(&opponents[group[0]], opponent)) {
                Some(group) => group.push(at),
                None => groups.push(vec![at]),
            }
        }
        groups.into_iter().map(|listings| Gauntlet::new(assignment, listings)).collect()
    }

    /// The opponent takes every seat but the student's.
    fn new(assignment: &Assignment, listings: Vec<usize>) -> Result<Gauntlet, BadSetting> {
        let Assignment { game, table, opponents, .. } = assignment;
        let targets = listings.iter().map(|&at| target(assignment, &opponents[at]));
        let mut targets = targets.collect::<Result<Vec<_>, _>>()?;
        let game = GameFlags { games: Some(targets[0].games), ..game.clone() };
        let mut request = Request::new(&game, table, Vec::new())?;
        let (plan, opponent) = (&mut request.plan, &opponents[listings[0]]);
        let kind = &opponent.player.kind;
        kind.check_seat(&plan.setup, Seat::FIRST)
            .and_then(|()| check_moves(kind, &plan.setup.rules))
            .map_err(|unfit| BadSetting(format!("{}: choose another opponent", unfit.cause)))?;
        plan.batch = fit_to_batches(&mut targets, plan.seats() as u64);
        plan.setup.games = targets.iter().map(|target| target.most_games).max().unwrap_or(0);
        (plan.gauntlet, plan.graded, plan.targets) = (true, true, targets);
        if !assignment.keeps_fixed_counts {
            plan.version = Version::Four;
        }
        let entrant = Entrant::new(opponent.name(), kind.as_given());
        plan.players = vec![entrant; plan.seats() - 1];

        let sandbox = table.sandbox.resolve().map_err(BadSetting::new)?;
        let join_time = table.join_time.map(|time| time.as_secs_f64());
        let code = kind.origin().and_then(|origin| origin.digest.as_ref());
        let mut conditions = vec![json!(sandbox), json!(join_time), json!(code)];
        request.takes_usual_openings &= !matches!(kind, Kind::Prolog { .. });
        conditions.extend(request.takes_usual_openings.then(|| json!("the usual openings")));
        Ok(Gauntlet { listings, request, conditions })
    }

    pub fn rules(&self) -> &Rules {
        &self.request.plan.setup.rules
    }

    /// Refuses a student's program whose `bot.toml` names a protocol that cannot play these games.
    pub fn admits(&self, kind: &Kind) -> Result<(), BotError> {
        let setup = &self.request.plan.setup;
        let last = Seat::new(setup.rules.seats).unwrap_or(Seat::FIRST);
        if self.request.takes_usual_openings && matches!(kind, Kind::Prolog { .. }) {
            return Err(BotError::Unfit("a prolog: client cannot start from an opening".into()));
        }
        kind.check_seat(setup, last)
            .and_then(|()| check_moves(kind, &setup.rules))
            .map_err(|unfit| BotError::Unfit(unfit.cause))
    }

    /// The same games in the same folder, but only the least of them.
    pub fn least_games_only(mut self) -> Gauntlet {
        self.request.plan.targets.iter_mut().for_each(|target| target.most_games = target.games);
        self
    }

    /// The batches with these `students`, and their folder in `out`. The opponent must be built.
    ///
    /// The folder is named after all that decides a game. If any of that changes, everyone plays
    /// again, and no two students are ever marked under different conditions.
    pub fn request(self, students: &[Entrant], out: &Path) -> (Request, PathBuf) {
        let Gauntlet { mut request, conditions, .. } = self;
        let plan = &mut request.plan;
        let targets = std::mem::take(&mut plan.targets);
        // The folder keeps the name that it has always had, which also fits any file system.
        let cut = plan.clone().with_cut_names();
        let hash = plan.setup.seed.derive(format_args!("{}/{}", cut.as_value(), json!(conditions)));
        let name = format!("{}.{}", file_word(&cut.players[0].name), &hash.reveal()[..8]);
        plan.targets = targets;
        plan.players.extend_from_slice(students);
        (request, out.join(GAMES).join(name))
    }
}

fn least_games(assignment: &Assignment, opponent: &Opponent) -> u64 {
    opponent.games.or(assignment.game.games).unwrap_or(grading::GAMES)
}

fn target(assignment: &Assignment, opponent: &Opponent) -> Result<Target, BadSetting> {
    let games = least_games(assignment, opponent);
    if assignment.keeps_fixed_counts || opponent.floor.is_some() {
        return Ok(Target { games, most_games: games, need: None });
    }
    let usual = (MOST_GAMES_FACTOR * games).clamp(MOST_GAMES, Setup::MAX_GAMES);
    let most_games = opponent.most_games.or(assignment.most_games).unwrap_or(usual);
    if most_games < games {
        return Err(BadSetting(format!(
            "most-games is {most_games}, but {games} games against {} are the least: raise it, or lower games",
            opponent.name()
        )));
    }
    Ok(Target { games, most_games, need: Some(opponent.need) })
}

/// Returns the games in a batch, and makes each count in `targets` end with a batch, since a result
/// is looked at only then.
fn fit_to_batches(targets: &mut [Target], seats: u64) -> u64 {
    let first = targets[0].games;
    if targets.iter().all(|target| (target.games, target.most_games) == (first, first)) {
        return grading::BATCH;
    }
    for target in &mut *targets {
        target.games = target.games.next_multiple_of(seats);
        target.most_games = target.games.max(target.most_games / seats * seats);
    }
    // The last batch may be short, so the highest count fits any size.
    let counts = targets.iter().flat_map(|target| [target.games, target.most_games]);
    let highest = counts.clone().max();
    let earlier: Vec<u64> = counts.filter(|&games| Some(games) != highest).collect();
    let fits = |batch: &u64| earlier.iter().all(|games| games.is_multiple_of(*batch));
    let distance = |&batch: &u64| (batch as f64 / grading::BATCH as f64).ln().abs();
    let sizes = (seats..=MAX_BATCH).step_by(seats as usize).filter(fits);
    sizes.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(seats)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_count_ends_with_a_batch_of_whole_rounds() {
        for (seats, asked, batch, fitted) in [
            (2, vec![(20, 300)], 10, vec![(20, 300)]),
            (2, vec![(4, 300)], 4, vec![(4, 300)]),
            (2, vec![(25, 45)], 26, vec![(26, 44)]),
            (2, vec![(25, 25)], 10, vec![(25, 25)]),
            (2, vec![(24, 24), (16, 300)], 8, vec![(24, 24), (16, 300)]),
            (2, vec![(20, 44), (20, 300)], 4, vec![(20, 44), (20, 300)]),
            (3, vec![(20, 300)], 21, vec![(21, 300)]),
        ] {
            let target = |&(games, most_games)| Target { games, most_games, need: None };
            let mut targets: Vec<_> = asked.iter().map(target).collect();
            assert_eq!(fit_to_batches(&mut targets, seats), batch, "{asked:?}");
            assert_eq!(targets, Vec::from_iter(fitted.iter().map(target)));
        }
    }
}
