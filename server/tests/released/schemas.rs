//! The types that have a JSON Schema. Never edit this file.

use games::nim::Piles;
use games::search::Value;
use games::*;
use protocol::*;
use schemars::JsonSchema;

#[test]
fn traits() {
    implements!(Betting, OnDraw, WhenBroke, BlockPolicy, LineRules, Rules: JsonSchema);
    implements!(Cause, Reason, Move, Piles, Seat, Value: JsonSchema);
    implements!(ToPlayer, Welcome, Start, Turn, Mistake, ErrorCode, Notice, End, Bye: JsonSchema);
    implements!(Summary, PlayerSummary, ToReferee, Hello: JsonSchema);
}
