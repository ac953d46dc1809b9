//! One `[[opponent]]` of an assignment.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use games::core::Setup;
use player_agent::{Kind, PlayerSpec, real_path};
use toml::Value;

use crate::common::text_file;
use crate::common::words::{list, suggestion};
use crate::rules::LoadedRules;
use crate::settings::{BadSetting, file};

const KEYS: [&str; 6] = ["player", "games", "most-games", "need", "floor", "marks"];

/// The most marks for one opponent.
const MAX_MARKS: f64 = 1e6;

#[derive(Debug, Clone)]
pub struct Opponent {
    pub player: PlayerSpec,
    /// The least and the most games. `None` takes the assignment's.
    pub games: Option<u64>,
    pub most_games: Option<u64>,
    /// The share of the points that earns the marks.
    pub need: f64,
    /// The share from which the marks slide up, if they do.
    pub floor: Option<f64>,
    pub marks: f64,
}

impl Opponent {
    /// What students and the gradebook call it.
    pub fn name(&self) -> String {
        self.player.name.clone().unwrap_or_else(|| self.player.kind.label())
    }

    /// Refuses `rules` that would take this opponent's code along: every student is given their
    /// files. `paths` are those that it is started with. It may share a helper with the rules.
    pub fn check_apart_from(
        &self,
        rules: &LoadedRules,
        paths: &[PathBuf],
    ) -> Result<(), BadSetting> {
        let plays =
            |file: &Path| text_file::read(file).is_ok_and(|it| it.contains("choose_action"));
        let is_its = |file: &&PathBuf| {
            let file = real_path(file);
            paths.iter().any(|path| file == *path || (file.starts_with(path) && plays(&file)))
        };
        rules.files.values().find(is_its).map_or(Ok(()), |file| {
            Err(BadSetting(format!(
                "the rules need {}, so every student would get the code of the opponent {}: keep \
                 it in a file that they import only under `if __name__ == \"__main__\":`",
                file.display(),
                self.name()
            )))
        })
    }
}

/// The real paths of the files that `player` is started with.
pub fn paths_of(player: &PlayerSpec) -> Vec<PathBuf> {
    let paths = match player.located() {
        Kind::Bot(path) => vec![path.into()],
        kind => kind.files(),
    };
    paths.iter().map(|path| real_path(path)).collect()
}

/// Reads its table, which the assignment's reader has written out on one line.
impl FromStr for Opponent {
    type Err = BadSetting;

    fn from_str(text: &str) -> Result<Opponent, BadSetting> {
        let Ok(Value::Table(table)) = text.parse() else {
            return Err(BadSetting::new("give each an [[opponent]] with player, need and marks"));
        };
        let (mut player, mut need, mut floor, mut marks) = (None, None, None, None);
        let (mut games, mut most_games) = (None, None);
        for (key, value) in &table {
            // As in the rest of a settings file, a number may be in quotes.
            let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().into());
            let number = text.parse::<f64>().ok();
            let within = |most: f64, fix: &str| {
                let number = number.filter(|number| (0.0..=most).contains(number));
                number.ok_or_else(|| BadSetting(format!("{key} is {value}: give {fix}")))
            };
            let whole = || {
                let whole = text.parse().ok().filter(|n| (1..=Setup::MAX_GAMES).contains(n));
                let fix = "give a whole number, such as 20";
                whole.ok_or_else(|| BadSetting(format!("{key} is {value}: {fix}")))
            };
            match &*file::flag_name(key) {
                "player" => player = Some(read_player(value)?),
                "need" => need = Some(within(1.0, "a share from 0 to 1, such as 0.9")?),
                "floor" => floor = Some(within(1.0, "a share from 0 to 1, such as 0.5")?),
                "marks" => marks = Some(within(MAX_MARKS, "a number from 0 to a million")?),
                "games" => games = Some(whole()?),
                "most-games" => most_games = Some(whole()?),
                _ => {
                    let (keys, close) = (list(&KEYS), suggestion(key, KEYS));
                    return Err(BadSetting(format!(
                        "an opponent has {keys}, not {key:?}, and a match's settings go above the \
                         first opponent{close}"
                    )));
                }
            }
        }
        let missing = |key: &str, example: &str| {
            BadSetting(format!("this opponent has no {key}: add a line such as {key} = {example}"))
        };
        let player = player.ok_or_else(|| missing("player", "\"random\""))?;
        let need = need.ok_or_else(|| missing("need", "0.9"))?;
        let marks = marks.ok_or_else(|| missing("marks", "30"))?;
        match (floor, most_games) {
            (Some(floor), _) if floor > need => {
                Err(BadSetting(format!("floor is {floor}: give a share below its need of {need}")))
            }
            (Some(_), Some(_)) => Err(BadSetting::new(
                "with a floor, just `games` are played: leave out most-games, and raise games",
            )),
            _ => Ok(Opponent { player, games, most_games, need, floor, marks }),
        }
    }
}

fn read_player(value: &Value) -> Result<PlayerSpec, BadSetting> {
    let text = file::player(value).map_err(|problem| BadSetting(format!("player {problem}")))?;
    let player: PlayerSpec = text.parse().map_err(BadSetting::new)?;
    if matches!(player.kind, Kind::Human | Kind::Remote) {
        return Err(BadSetting::new("an opponent is launched: use a built-in player or a program"));
    }
    Ok(player)
}
