//! An assignment's own games, played at a real table. Any forfeit fails them.

use std::sync::{Arc, Mutex};

use games::core::Rules;
use games::{Cause, Seat};
use protocol::text::excerpt;

use super::TrialResult;
use super::failure::Failure;
use crate::bot::copy::tidy;
use crate::common::lock;
use crate::record::event::{Event, View};
use crate::record::wording::for_people;
use crate::referee::session::{OnSeatFailure, Session, SessionOptions};
use crate::settings::Settings;

/// Plays one match, up to the first forfeit of the player in `seat`. `earlier_games` have been
/// played against the same opponent.
pub async fn play_assigned(
    settings: Settings,
    seat: Seat,
    earlier_games: u64,
) -> anyhow::Result<TrialResult> {
    let folder = settings.players[seat.index()].kind.folder().map(String::from);
    let options = SessionOptions {
        on_seat_failure: OnSeatFailure::Forfeit,
        withholds_seed: true,
        ..SessionOptions::default()
    };
    let watch =
        Watch { seat, earlier_games, rules: settings.setup.rules.clone(), seen: Arc::default() };
    let report = Session::open(settings, options)?.play(vec![Box::new(watch.clone())]).await;

    let Seen { forfeit, asked, output } = std::mem::take(&mut *lock(&watch.seen));
    if let Some(mut failure) = forfeit {
        let output = output.join("\n");
        let output = folder.map_or(output.clone(), |folder| tidy(&output, &folder));
        failure.asked = asked;
        return Ok(TrialResult::Fail(
            failure.with_output(output.lines().map(Into::into).collect()),
        ));
    }
    if let Some(stop) = report.stop.filter(|stop| stop.is_failure()) {
        return Err(stop.into());
    }
    Ok(match report.summary.players.iter().any(|player| player.forfeits > 0) {
        true => TrialResult::Warn(Failure::new(
            "the opponent forfeited, so not every game was played to its end",
            "this is not the player's fault: tell the assignment's author",
        )),
        false => TrialResult::Pass,
    })
}

/// Watches one seat. The table's thread writes what it sees.
#[derive(Clone)]
struct Watch {
    seat: Seat,
    earlier_games: u64,
    rules: Rules,
    seen: Arc<Mutex<Seen>>,
}

#[derive(Default)]
struct Seen {
    forfeit: Option<Box<Failure>>,
    /// The latest turn that the player was sent.
    asked: Option<String>,
    /// The last lines that it printed before it failed.
    output: Vec<String>,
}

impl View for Watch {
    fn event(&mut self, event: &Event<'_>) {
        let seen = &mut *lock(&self.seen);
        match *event {
            Event::Wire { place, to_player: true, line, .. }
                if place.seat == self.seat && line.contains(r#""type":"turn""#) =>
            {
                seen.asked = Some(excerpt(line.as_bytes()));
            }
            Event::Trouble { place, output, .. }
                if place.seat == self.seat && !output.is_empty() =>
            {
                seen.output = output.to_vec();
            }
            Event::GameOver { record, .. } if seen.forfeit.is_none() => {
                let Some(turn) = record.exit_of(self.seat) else { return };
                let Some(hint) = turn.out.and_then(hint) else { return };
                let (game, detail) = (self.earlier_games + record.game, turn.detail.as_deref());
                let detail = for_people(detail.unwrap_or_default(), &self.rules);
                let what = format!("it forfeited game {game}: {detail}");
                seen.forfeit = Some(Failure::new(what, hint));
            }
            _ => {}
        }
    }

    fn wants_wire(&self) -> bool {
        true
    }

    fn reason_to_stop(&self) -> Option<String> {
        lock(&self.seen).forfeit.as_ref().map(|failure| failure.what.clone())
    }
}

/// What to do about a forfeit. `None` for a way of going out that is no fault.
fn hint(cause: Cause) -> Option<&'static str> {
    match cause {
        Cause::Timeout => Some("answer within the turn's time_ms, in every position"),
        Cause::Disconnect => Some("if it crashed, fix the error that it printed"),
        Cause::Illegal => Some("answer each turn with its id and one of its legal moves"),
        Cause::Yield | Cause::Broke => None,
    }
}
