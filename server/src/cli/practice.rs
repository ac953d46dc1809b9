//! `referee serve --tables N`: practice tables that stay open, each for one remote player.

use std::process::ExitCode;
use std::sync::Arc;

use protocol::Summary;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::play::{OutputFlags, announce_site, announce_student_page};
use super::{CommandResult, sandbox};
use crate::common::words::{count, list};
use crate::net::{IfTaken, addresses};
use crate::process::signals;
use crate::record::event::{Event, View};
use crate::referee::practice::{self, PracticeTable};
use crate::referee::session::Report;
use crate::settings::{BadSetting, MatchFlags};
use crate::terminal::{Trace, output};
use crate::web::{self, Classroom, LivePractice, Site, TableAudience};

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

/// What the terminal shows of the tables.
struct Terminal {
    json: bool,
    trace: Option<Trace>,
}

impl TableAudience for Terminal {
    fn opened(&self, table: &PracticeTable) {
        output::note(format!("{} (table {})", table.port.listening_line(table.seat), table.number));
    }

    fn views(&self, table: &PracticeTable) -> Vec<Box<dyn View>> {
        let mut views: Vec<Box<dyn View>> = vec![Box::new(FirstTrouble(Some(table.number)))];
        if let Some(trace) = &self.trace {
            views.push(Box::new(trace.at_table(table.number)));
        }
        views
    }

    fn ended(&self, table: &PracticeTable, ended: anyhow::Result<Report>) {
        match ended {
            Ok(report) => show_result(table, &report, self.json),
            Err(error) => super::report(&error.context(format!("table {}", table.number))),
        }
    }
}

/// Keeps `tables` tables open until Ctrl-C.
pub async fn serve(tables: u64, flags: &MatchFlags, shown: &OutputFlags) -> CommandResult {
    if flags.table.concurrency.is_some_and(|each| each > 1) || shown.hold {
        let problem = "--tables plays many matches; --concurrency and --hold are for one";
        return Err(BadSetting(format!("{problem}: leave them out")).into());
    }
    let site = shown.http.as_ref().map(Site::open).transpose()?;
    let open = practice::open(tables, flags, IfTaken::Fail)?;
    let secrets = shown.secrets(sandbox::settings_files(&flags.game));
    sandbox::check_match(&open[0].settings, secrets)?;
    let trace = shown.trace.as_deref().map(Trace::create).transpose()?;
    let terminal = Arc::new(Terminal { json: shown.json, trace });
    let closing = CancellationToken::new();
    let interrupt = closing.clone();
    signals::on_interrupt(move || interrupt.cancel())?;
    open.iter().for_each(|table| terminal.opened(table));
    let hosts = addresses::reachable(open[0].port.address().ip());
    if !hosts.is_empty() {
        output::note(format!("from another machine, this one is {}", list(&hosts)));
    }
    if let Some(site) = &site {
        announce_site(site.access());
        announce_student_page(site.access());
    }
    output::note(format!("{} open until Ctrl-C", count(tables, "table")));
    match site {
        Some(site) => {
            let classroom = Classroom::new(site.access());
            let _serving = site.serve(web::one_class(&classroom));
            LivePractice::new(&classroom, open, terminal, closing).play().await;
        }
        None => {
            let play = |table| play_at(table, Arc::clone(&terminal), closing.clone());
            JoinSet::from_iter(open.into_iter().map(play)).join_all().await;
        }
    }
    Ok(if signals::interrupted() { signals::INTERRUPTED.into() } else { ExitCode::SUCCESS })
}

async fn play_at(table: PracticeTable, terminal: Arc<Terminal>, closing: CancellationToken) {
    table.stay_open(&closing, |_| terminal.views(&table), |end| terminal.ended(&table, end)).await;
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
        let mut line = serde_json::json!(Summary {
            digest: digest.as_ref().map(ToString::to_string),
            ..summary.clone()
        });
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
