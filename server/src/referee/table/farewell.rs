//! Emptying a table's seats after the last game: `bye`, and time for each program to end.

use std::sync::Arc;
use std::time::Duration;

use player_agent::contract::BYE_TIME;
use protocol::message::{Bye, ToPlayer};
use tokio::task::JoinSet;

use super::Table;
use crate::net::{Arrival, Connection, Rejection};
use crate::process::signals;
use crate::record::event::Event;
use crate::referee::control::Stop;
use crate::referee::news::News;

/// How long a player with nothing to save is given to exit: one of ours, or one that is still
/// thinking.
const HURRIED_BYE_TIME: Duration = Duration::from_millis(100);

impl Table<'_> {
    /// Leaves the match, sends `bye` once every table has, and waits until the players are gone.
    pub(super) async fn say_bye(&mut self) {
        // Before `bye`, so that a player who comes straight back waits for the next match.
        for state in &self.seats {
            state.port.offer(None);
        }
        let scorer = &self.context.scorer;
        scorer.leave();
        let mut closing = JoinSet::new();
        let report = loop {
            let report = scorer.report(Some(&self.inbox.notifier));
            let news = match (self.inbox.news.try_recv(), report) {
                (Ok(news), _) => Some(news),
                (Err(_), Some(report)) => break report,
                (Err(_), None) => self.inbox.news.recv().await,
            };
            if let Some(News::Arrival(_, Arrival::Player(detached, _))) = news
                && let Ok(late) = detached.attach()
            {
                // Not `seat_taken`, which would tell a player with a key that it was replaced.
                closing.spawn(late.close());
            }
        };
        let mut summary = report.summary;
        summary.seed.take_if(|_| self.context.options.withholds_seed);
        let bye = ToPlayer::Bye(Bye::of(summary, report.digest.map(|digest| digest.to_string())));
        let bye_time = self.context.settings.bye_time.unwrap_or(BYE_TIME);
        for state in &mut self.seats {
            state.let_run();
            let has_heard_bye = state.connection.is_some();
            // A player's time to exit counts from when `bye` has crossed its link.
            let crossing =
                state.connection.as_ref().map_or(Duration::ZERO, Connection::closing_delay);
            signals::allow_for(crossing);
            if let Some(mut connection) = state.connection.take() {
                // After `bye` it might join again.
                if matches!(report.stop, Some(Stop::Freed(seat)) if seat == state.place.seat) {
                    closing.spawn(connection.refuse(Rejection::Freed));
                } else {
                    connection.queue(&bye);
                    closing.spawn(connection.close());
                }
            }
            let Some(mut process) = state.process.take() else { continue };
            let may_be_saving =
                has_heard_bye && state.player.kind.is_outside() && !state.is_thinking;
            let (views, place, name) = (Arc::clone(&scorer.views), state.place, state.name());
            let is_unseen = state.player.kind.is_outside() && !self.context.settings.debug;
            // What it prints after `bye`, such as its score, is not worth a word.
            if is_unseen && !process.last_lines().is_empty() {
                views.tell(&Event::UnseenOutput { place, player: &name });
            }
            closing.spawn(async move {
                if may_be_saving {
                    signals::allow_for(crossing + bye_time);
                    process.wait_for_exit(crossing + bye_time).await;
                    if process.exit().is_none() {
                        let seconds = bye_time.as_secs_f64();
                        let what = &format!(
                            "was killed, since it was still running {seconds} s after bye; if it \
                             needs longer, raise --bye-time"
                        );
                        let player = Some(name.as_str());
                        views.tell(&Event::Trouble { place, player, what, output: &[] });
                    }
                } else if has_heard_bye {
                    process.wait_for_exit(crossing + HURRIED_BYE_TIME).await;
                }
                process.end().await;
            });
        }
        closing.join_all().await;
    }
}
