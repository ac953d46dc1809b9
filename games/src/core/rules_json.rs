//! [`Rules`] as JSON. Which fields there are follows from the game's description.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{DeserializeOwned, Error};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::rules::GameId;
use super::{GAMES, GameType, Rules};
use crate::hosted::HostedGame;
use crate::{Betting, BlockPolicy};

/// The rules of a game from a rules file, or from OpenSpiel. Only these have a `hash`.
#[derive(Serialize, Deserialize, JsonSchema)]
struct HostedRules<'a> {
    #[serde(flatten)]
    game: Cow<'a, HostedGame>,
    /// The number of players.
    seats: u8,
    betting: Option<Betting>,
}

impl Serialize for Rules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Some(game) = self.hosted() {
            let (game, seats, betting) = (Cow::Borrowed(&**game), self.seats, self.betting);
            return HostedRules { game, seats, betting }.serialize(serializer);
        }
        let game = self.game_type().ok();
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("game", self.game())?;
        fields.serialize_entry("seats", &self.seats)?;
        for (name, value) in &self.parameters {
            fields.serialize_entry(name, value)?;
        }
        if game.is_none_or(|game| game.takes_blocking) {
            fields.serialize_entry("block", &self.block)?;
        }
        if game.is_none_or(|game| game.takes_betting) {
            fields.serialize_entry("betting", &self.betting)?;
        }
        fields.end()
    }
}

impl<'de> Deserialize<'de> for Rules {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Rules, D::Error> {
        let mut fields = Map::deserialize(deserializer)?;
        if fields.contains_key("hash") {
            let HostedRules { game, seats, betting } =
                serde_json::from_value(fields.into()).map_err(D::Error::custom)?;
            return Ok(Rules { seats, betting, ..Rules::of_hosted(game.into_owned()) });
        }
        let name: String = take(&mut fields, "game").map_err(D::Error::custom)?;
        let rules = match GameType::named(&name) {
            Some(game) => of_known_game(game, fields),
            None => of_unknown_game(name, fields),
        };
        rules.map_err(D::Error::custom)
    }
}

fn of_known_game(
    game: &'static GameType,
    mut fields: Map<String, Value>,
) -> serde_json::Result<Rules> {
    let mut rules = Rules::new(game, &[]);
    rules.seats = take(&mut fields, "seats")?;
    for (parameter, (_, value)) in game.parameters.iter().zip(&mut rules.parameters) {
        *value = take(&mut fields, parameter.name)?;
    }
    if game.takes_blocking {
        rules.block = take(&mut fields, "block")?;
    }
    if game.takes_betting && fields.contains_key("betting") {
        rules.betting = take(&mut fields, "betting")?;
    }
    Ok(rules)
}

/// Keeps what can be understood, so that a player can still choose among the legal moves.
fn of_unknown_game(name: String, mut fields: Map<String, Value>) -> serde_json::Result<Rules> {
    let seats = take(&mut fields, "seats")?;
    let block = take(&mut fields, "block").unwrap_or(BlockPolicy::Off);
    let betting = take(&mut fields, "betting").unwrap_or(None);
    let whole = |(name, value): (String, Value)| Some((name.into(), value.as_u64()?));
    let parameters = fields.into_iter().filter_map(whole).collect();
    Ok(Rules { game: GameId::Unknown(name), parameters, seats, block, betting })
}

fn take<T: DeserializeOwned>(
    fields: &mut Map<String, Value>,
    name: &'static str,
) -> serde_json::Result<T> {
    serde_json::from_value(fields.remove(name).ok_or_else(|| Error::missing_field(name))?)
}

impl JsonSchema for Rules {
    fn schema_name() -> Cow<'static, str> {
        "Rules".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut games: Vec<Value> = GAMES.iter().map(|game| schema_of(game, generator)).collect();
        games.push(generator.subschema_for::<HostedRules<'_>>().into());
        json_schema!({ "description": "The rules in force for a match.", "oneOf": games })
    }
}

fn schema_of(game: &GameType, generator: &mut SchemaGenerator) -> Value {
    let number = |description: &str, range: &std::ops::RangeInclusive<u8>| {
        let (minimum, maximum) = (range.start(), range.end());
        json!({"description": description, "type": "integer", "minimum": minimum, "maximum": maximum})
    };
    let mut required = vec!["game", "seats"];
    let mut properties = json!({
        "game": { "type": "string", "const": game.name },
        "seats": number("The number of players", &game.seats),
    });
    for parameter in game.parameters {
        required.push(parameter.name);
        properties[parameter.name] = number(parameter.help, &parameter.range);
    }
    if game.takes_blocking {
        required.push("block");
        properties["block"] = generator.subschema_for::<BlockPolicy>().into();
    }
    if game.takes_betting {
        properties["betting"] = generator.subschema_for::<Option<Betting>>().into();
    }
    let description = format!("The rules of {}.", game.title);
    json!({
        "description": description, "type": "object", "properties": properties, "required": required,
    })
}
