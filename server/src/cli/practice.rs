//! `referee serve --tables N`: practice tables that stay open, each for one remote player.

use protocol::SummaryWithDigest;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::play::OutputFlags;
use super::{CommandResult, sandbox};
use crate::common::words::{count, list};
use crate::net::addresses;
use crate::process::signals;
use crate::record::event::{Event, View};
use crate::referee::practice::{self, PracticeTable};
use crate::referee::session::Report;
use crate::settings::{BadSetting, MatchFlags};
use crate::terminal::output;

/// Shows a match's first trouble, at the table whose number it holds until then.
struct FirstTrouble(Option<u64>);

impl View for FirstTrouble {
    fn event(&mut self, event: &Event<'_>) {
        if let Event::Trouble { place, what, .. } = event
            && let Some(table) = self.0.take()
        {
            output::note(format!("table {table}: seat {} {what}", place.seat));
        }
    }
}

/// Keeps `tables` tables open until Ctrl-C.
pub async fn serve(tables: u64, flags: &MatchFlags, shown: &OutputFlags) -> CommandResult {
    let has_copies = flags.table.concurrency.is_some_and(|each| each > 1);
    if has_copies || shown.trace.is_some() || shown.http.is_some() {
        let problem = "--tables plays many matches; --concurrency, --trace and --http are for one";
        return Err(BadSetting(format!("{problem}: leave them out")).into());
    }
    let open = practice::open(tables, flags)?;
    if let Some(table) = open.first() {
        sandbox::check_match(&table.settings, Vec::from_iter(sandbox::settings_file(&flags.game)))?;
    }
    let closing = CancellationToken::new();
    let interrupt = closing.clone();
    signals::on_interrupt(move || interrupt.cancel())?;
    let hosts = open.first().map(|table| addresses::reachable(table.port.address().ip()));
    let mut playing = JoinSet::new();
    for table in open {
        output::note(format!("{} (table {})", table.port.listening_line(table.seat), table.number));
        playing.spawn(show_matches(table, closing.clone(), shown.json));
    }
    if let Some(hosts) = hosts.filter(|hosts| !hosts.is_empty()) {
        output::note(format!("from another machine, this one is {}", list(&hosts)));
    }
    output::note(format!("{} open until Ctrl-C", count(tables, "table")));
    playing.join_all().await;
    Ok(signals::INTERRUPTED.into())
}

async fn show_matches(table: PracticeTable, closing: CancellationToken, json: bool) {
    let view = || Box::new(FirstTrouble(Some(table.number))) as Box<dyn View>;
    let on_end = |ended: anyhow::Result<Report>| match ended {
        Ok(report) => show_result(&table, &report, json),
        Err(error) => super::report(&error.context(format!("table {}", table.number))),
    };
    table.stay_open(&closing, view, on_end).await;
}

/// One line for each match.
fn show_result(table: &PracticeTable, report: &Report, json: bool) {
    let Report { summary, digest, began, stop, .. } = report;
    let (table, player) = (table.number, &summary.players[table.seat.index()]);
    if let Some(failure) = stop.as_ref().filter(|stop| stop.is_failure()) {
        output::note(format!("table {table}: {failure}"));
    }
    if !began {
        return;
    }
    if json {
        let mut line = serde_json::json!(SummaryWithDigest { summary, digest: digest.as_ref() });
        line["table"] = table.into();
        return output::print_json(&line);
    }
    output::print(&format!(
        "table {table}: {} won {}, drew {} and lost {} of {} ({})\n",
        player.name,
        player.wins,
        player.draws,
        player.losses,
        count(summary.games, "game"),
        count(player.forfeits, "forfeit"),
    ));
}
