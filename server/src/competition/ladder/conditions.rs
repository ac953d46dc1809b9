//! All that decides a ladder's games, apart from the students: the rules, the clocks, the teacher's
//! files and the house players.
//!
//! A rating means something only under the conditions that it was earned in. If they change, every
//! version is rated again. The old ratings are kept, and come back with the old conditions.
//!
//! A new release can change them too, with a new version of `alphabeta`. That waits until the ladder
//! is open: a closed one rates no game, so it would be left with no ratings at all.

use std::collections::BTreeMap;

use anyhow::bail;
use games::core::Setup;
use games::{Seat, Seed};
use player_agent::{Kind, PlayerSpec};
use serde_json::{Value, json};

use super::PlayerId;
use super::store::Store;
use crate::bot::own_files::hash_of;
use crate::common::words::list;
use crate::competition::plan::openings;
use crate::competition::plan::request::Request;
use crate::competition::plan::roster::unused_name;
use crate::competition::progress::Progress;
use crate::rules::check_moves;
use crate::settings::{BadSetting, GameFlags, TableFlags};

/// The house players of a game of ours, and of one in Python, unless an assignment has opponents.
const USUAL_HOUSE: [&str; 4] =
    ["random", "alphabeta:level=2", "alphabeta:level=4", "alphabeta:level=6"];
const HOSTED_HOUSE: [&str; 4] = ["random", "mcts:level=1", "mcts:level=2", "mcts:level=3"];

/// The openings come round again after so many matches, or sooner if the book is shorter.
const OPENINGS: u64 = 1000;

/// The part of a description that has the built-in house players' version, unless it is their first.
const HOUSE_VERSION: &str = "the version of alphabeta";

#[derive(Debug, Clone)]
pub struct Conditions {
    /// Its book has the openings of every match.
    setup: Setup,
    pub table: TableFlags,
    /// The house players, named and built.
    pub house: BTreeMap<PlayerId, PlayerSpec>,
    /// The description to change to, while the ratings are those against another `alphabeta`.
    update: Option<Value>,
}

/// The ladder that `game` and `table` describe. Nothing is built or written yet.
pub fn request(game: &GameFlags, table: &TableFlags) -> Result<Request, BadSetting> {
    let seats = game.seat_count()?;
    let game = GameFlags { games: Some(OPENINGS * seats), ..game.clone() };
    let request = Request::new(&game, table, Vec::new())?;
    let has_clock = request.plan.move_time > 0.0 || request.plan.setup.time.is_some();
    if !has_clock || table.join_time.is_some_and(|time| time.is_zero()) {
        return Err(BadSetting::new(
            "with no limit on its time, a bot that hangs would keep its table for ever: give \
             --move-time and --join-time more than 0",
        ));
    }
    Ok(request)
}

/// The house players for `setup`, each with a name of its own: the different ones among
/// `opponents`, or the usual ones.
pub fn house(opponents: &[PlayerSpec], setup: &Setup) -> Result<Vec<PlayerSpec>, BadSetting> {
    let usual = if setup.rules.hosted().is_some() { HOSTED_HOUSE } else { USUAL_HOUSE };
    let usual = usual.iter().map(|text| text.parse().map_err(BadSetting::new));
    let given =
        if opponents.is_empty() { usual.collect::<Result<_, _>>()? } else { opponents.to_vec() };
    let (mut house, mut names) = (Vec::<PlayerSpec>::new(), Vec::new());
    for mut player in given {
        if matches!(player.kind, Kind::Human | Kind::Remote) {
            return Err(BadSetting::new(
                "a house player is launched: use a built-in player or a program",
            ));
        }
        check_fit(&player.kind, setup)
            .map_err(|why| BadSetting(format!("{why}: choose another opponent")))?;
        if house.iter().all(|earlier| earlier.kind != player.kind) {
            let label = player.name.unwrap_or_else(|| player.kind.label());
            player.name = Some(unused_name(&label, &mut names));
            house.push(player);
        }
    }
    Ok(house)
}

/// Refuses a player that cannot take every seat of `setup`.
pub fn check_fit(kind: &Kind, setup: &Setup) -> Result<(), BadSetting> {
    // It is also the only kind that can choose a port, which a stranger's program must not.
    if matches!(kind, Kind::Prolog { .. }) {
        return Err(BadSetting::new(
            "a prolog: client has one side and one port, so it cannot play on a ladder",
        ));
    }
    let mut seats = Seat::all(setup.rules.seats);
    seats
        .try_for_each(|seat| kind.check_seat(setup, seat))
        .and_then(|()| check_moves(kind, &setup.rules))
        .map_err(|unfit| BadSetting(unfit.cause))
}

impl Conditions {
    /// Has the ladder in `store` play `request` from now on. The `house` is built, and `added` tells
    /// the teacher's files that each submission gets from any others.
    pub fn open(
        store: &Store,
        request: Request,
        table: TableFlags,
        house: Vec<PlayerSpec>,
        added: Option<String>,
        progress: &dyn Progress,
    ) -> anyhow::Result<Conditions> {
        let (mut description, mut update) = (describe(&request, &house, added), None);
        if let Some(earlier) = store.current_conditions()? {
            let earlier = serde_json::from_str(&earlier)?;
            let has_new_settings = report_change(&earlier, &description, progress)?;
            if !has_new_settings && earlier != description {
                update = Some(std::mem::replace(&mut description, earlier));
            }
        }
        let new_setup = || {
            let mut setup = request.plan.setup;
            if request.takes_usual_openings {
                openings::add(&mut setup)?;
            }
            Ok(setup)
        };
        Ok(Conditions {
            update,
            ..Conditions::stored(store, description, new_setup, table, house)?
        })
    }

    /// Those with this `description` in `store`, which are added if they are new.
    fn stored(
        store: &Store,
        mut description: Value,
        new_setup: impl FnOnce() -> anyhow::Result<Setup>,
        table: TableFlags,
        house: Vec<PlayerSpec>,
    ) -> anyhow::Result<Conditions> {
        description.sort_all_objects();
        let names: Vec<String> = house.iter().filter_map(|player| player.name.clone()).collect();
        let (setup, ids) = store.use_conditions(&description.to_string(), new_setup, &names)?;
        Ok(Conditions { setup, table, house: ids.into_iter().zip(house).collect(), update: None })
    }

    /// Whether no game may be rated until [`Conditions::bring_up_to_date`].
    pub fn are_outdated(&self) -> bool {
        self.update.is_some()
    }

    /// Sets aside any ratings that were earned against another version of `alphabeta`.
    pub fn bring_up_to_date(
        &mut self,
        store: &Store,
        progress: &dyn Progress,
    ) -> anyhow::Result<()> {
        let Some(description) = self.update.clone() else { return Ok(()) };
        let (table, house) = (self.table.clone(), self.house.values().cloned().collect());
        *self = Conditions::stored(store, description, || Ok(self.setup.clone()), table, house)?;
        progress.note(
            "this release has another version of alphabeta, so the earlier ratings are set aside and \
             every bot is rated again"
                .into(),
        );
        Ok(())
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn seats(&self) -> usize {
        self.setup.rules.seats.into()
    }

    /// A match of so many `games` with this `seed`, which also chooses its openings.
    pub fn match_setup(&self, games: u64, seed: Seed) -> Setup {
        let mut setup = Setup { games, seed, ..self.setup.clone() };
        let (skipped, rounds) = (setup.seed.random_below("book", OPENINGS), setup.round(games));
        setup.book = setup.book.map(|book| book.part(skipped, rounds));
        setup
    }
}

/// It is compared with that of earlier runs, so it must be the same in every release.
fn describe(request: &Request, house: &[PlayerSpec], added: Option<String>) -> Value {
    let (plan, setup) = (&request.plan, &request.plan.setup);
    let identity = |PlayerSpec { name, kind, .. }: &PlayerSpec| {
        // Other files beside a program, such as the teacher's notes, are no part of it.
        let code = match kind.origin().and_then(|origin| origin.digest.clone()) {
            Some(digest) => vec![digest],
            None => kind.files().iter().flat_map(|file| hash_of(file)).collect(),
        };
        json!([name, kind.as_given(), code])
    };
    let mut description = json!({
        "the game": setup.rules.game(),
        "the rules": [json!(setup.rules), json!(setup.layout), json!(setup.first)],
        "the openings": [json!(setup.openings), json!(setup.book), json!(request.takes_usual_openings)],
        "the clocks": [json!(setup.time), json!(plan.move_time), json!(plan.retries)],
        "the house players": house.iter().map(identity).collect::<Vec<_>>(),
        "the added files": added,
    });
    if let Some(version) = house.iter().find_map(|player| player.kind.version(&setup.rules)) {
        description[HOUSE_VERSION] = json!(version);
    }
    description
}

/// Reports the teacher's settings that have changed, and returns whether any has.
fn report_change(earlier: &Value, now: &Value, progress: &dyn Progress) -> anyhow::Result<bool> {
    if earlier["the game"] != now["the game"] {
        bail!(BadSetting(format!(
            "that folder holds a ladder of {}, not of {}: name that game, or choose another --out",
            earlier["the game"], now["the game"]
        )));
    }
    let parts = now.as_object().into_iter().flatten().filter(|(name, _)| *name != HOUSE_VERSION);
    let changed: Vec<_> =
        parts.filter(|(name, part)| earlier[name] != **part).map(|(name, _)| name).collect();
    if !changed.is_empty() {
        progress.note(format!(
            "{} have changed, so the earlier ratings are set aside and every version is rated \
             under these settings; to get them back, undo that change",
            list(&changed)
        ));
    }
    Ok(!changed.is_empty())
}
