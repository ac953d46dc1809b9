//! The protocol's JSON Schema, generated from the message types so that it cannot drift.

use games::Action;
use schemars::JsonSchema;

use crate::ToReferee;
use crate::info::WithInfo;
use crate::message::ToPlayer;

/// One line of the referee protocol, version 1, in either direction.
#[derive(JsonSchema)]
#[schemars(untagged, title = "referee protocol, version 1")]
#[expect(dead_code, reason = "only its schema is used")]
enum Message {
    FromReferee(Box<ToPlayer<Action>>),
    FromPlayer(ToReferee<Action>),
    MoveWithInfo(WithInfo<'static, Action>),
}

/// The JSON Schema that every line of the protocol satisfies, as indented text.
pub fn schema() -> String {
    format!("{:#}\n", schemars::schema_for!(Message).as_value())
}
