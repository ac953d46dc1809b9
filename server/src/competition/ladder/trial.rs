//! The few games against `random` that a new version must get through with no forfeit, before it
//! takes the place of the one that plays. They are not logged or rated.

use std::time::{Duration, Instant};

use games::core::Rules;
use games::{Cause, Seat};
use player_agent::Kind;

use super::store::Fault;
use crate::competition::run::job::Played;
use crate::competition::wording;
use crate::record::event::{Event, View};
use crate::referee::control::Stop;

pub const GAMES: u64 = 4;

/// The version's seat.
pub const SEAT: Seat = Seat::FIRST;

/// No further game begins after this long, so a slow bot's trial is a single game.
const ENOUGH_TIME: Duration = Duration::from_secs(5);

/// Ends a trial as soon as it has shown enough.
pub struct Judge {
    began: Instant,
    has_forfeited: bool,
}

impl Judge {
    pub fn start() -> Judge {
        Judge { began: Instant::now(), has_forfeited: false }
    }
}

impl View for Judge {
    fn event(&mut self, event: &Event<'_>) {
        if let Event::GameOver { record, .. } = event {
            self.has_forfeited |= record.out(SEAT).is_some_and(Cause::is_forfeit);
        }
    }

    fn reason_to_stop(&self) -> Option<String> {
        let is_over = self.has_forfeited || self.began.elapsed() > ENOUGH_TIME;
        is_over.then(|| "the trial is over".into())
    }
}

/// Whether a trial that has been `played` went on until it had shown enough.
pub fn is_over(played: &Played) -> bool {
    match &played.report.stop {
        None | Some(Stop::Broke(_) | Stop::Asked(_)) => played.new_games.games > 0,
        Some(_) => false,
    }
}

/// For a version whose trial the machine has failed to play, again and again.
pub fn never_tried() -> Fault {
    let problem = "The ladder's machine could not try it. Upload it again, or tell your teacher.";
    Fault { problem: problem.into(), ..Fault::default() }
}

/// The first forfeit of the `program` in `seat` of a match that has been `played`, if it has one.
pub fn fault_of(played: &Played, seat: Seat, program: &Kind, rules: &Rules) -> Option<Fault> {
    let forfeit = played.new_games.accounts[seat.index()].fault.as_ref()?;
    let printed = played.failure_output.get(&seat).map(|output| output.printed.join("\n"));
    Some(Fault {
        match_id: None,
        game: Some(forfeit.game),
        problem: format!("It {}.", wording::forfeit_phrase(forfeit, rules)),
        output: wording::output(&printed.unwrap_or_default(), program, rules),
    })
}
