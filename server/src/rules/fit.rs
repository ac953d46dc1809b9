//! Refusing a player that could not name a hosted game's moves. Only running the rules shows that.

use games::Seed;
use games::core::{Rules, Setup};
use player_agent::{Kind, Unfit, check_gtp_turn};
use protocol::Wants;
use protocol::message::Turn;

use super::{loaded, start_game, table_host};

/// Checks that a `gtp:` engine could be asked for the first move of `rules`. Other players copy a
/// move from the turn, so any move suits them.
pub fn check_moves(kind: &Kind, rules: &Rules) -> Result<(), Unfit> {
    let (Kind::Gtp(_), Some(loaded)) = (kind, loaded(rules)) else { return Ok(()) };
    let check = || {
        let game = start_game(&Setup::new(rules.clone(), 1, Seed::new("")), 1, None);
        table_host::dismiss();
        // If the rules fail, the match will say how.
        let Ok(game) = game else { return Ok(()) };
        let mut wants = Wants::default();
        (wants.names, wants.played) = (true, true);
        check_gtp_turn(rules, &Turn::as_wanted(&game, 1, None, wants))
    };
    loaded.fit_for_gtp.get_or_init(check).clone()
}
