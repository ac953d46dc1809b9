//! `referee serve --tables N`: practice tables that stay open, each for one remote player.

use std::process::ExitCode;

use protocol::Summary;

use super::play::{OutputFlags, announce_site, announce_student_page};
use super::{CommandResult, course, sandbox};
use crate::common::words::player_in;
use crate::common::words::{count, list};
use crate::competition::formats::practice::{Practice, PracticeProgress, PracticeTable};
use crate::competition::run::runner::Runner;
use crate::net::{IfTaken, addresses};
use crate::process::signals;
use crate::record::event::{Event, View};
use crate::referee::session::Report;
use crate::settings::{BadSetting, MatchFlags};
use crate::terminal::{Trace, output};
use crate::web::{self, Classroom, LivePractice, Site};

/// Shows a match's first fault. It holds the table's number until it has shown one.
struct FirstFault(Option<u64>);

impl View for FirstFault {
    fn event(&mut self, event: &Event<'_>) {
        if let Event::Trouble { place, player, what, .. } = event
            && let Some(table) = self.0.take()
        {
            let who = player_in(&format!("seat {}", place.seat), *player);
            output::note(format!("table {table}: {who} {what}"));
        }
    }
}

/// What the terminal shows of the tables.
struct Terminal {
    json: bool,
    trace: Option<Trace>,
}

impl PracticeProgress for Terminal {
    fn table_opened(&self, table: &PracticeTable) {
        output::note(format!("{} (table {})", table.port.listening_line(table.seat), table.number));
    }

    fn views(&self, table: &PracticeTable) -> Vec<Box<dyn View>> {
        let mut views: Vec<Box<dyn View>> = vec![Box::new(FirstFault(Some(table.number)))];
        if let Some(trace) = &self.trace {
            views.push(Box::new(trace.at_table(table.number)));
        }
        views
    }

    fn match_ended(&self, table: &PracticeTable, outcome: anyhow::Result<Report>) {
        match outcome {
            Ok(report) => print_result(table, &report, self.json),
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
    let mut practice = Practice::new(flags, IfTaken::Fail)?;
    // Without keys or a page, there is nothing that a restart would lose.
    if flags.table.has_keys() || site.is_some() {
        practice.course = course::folder()?;
    }
    if let (Some(logs), Some(_)) = (practice.course.clone(), &site) {
        practice.keep_scores_in(&logs)?;
    }
    practice.open_tables(vec![None; tables as usize])?;
    sandbox::check_match(&practice.settings, shown.secrets(sandbox::settings_files(&flags.game)))?;
    let trace = shown.trace.as_deref().map(Trace::create).transpose()?;
    let hosts = addresses::reachable(practice.settings.bind);
    practice.report_to(Box::new(Terminal { json: shown.json, trace }));
    let mut runner = Runner::new(practice);
    runner.stop_on_interrupt()?;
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
            let _serving = site.offering(shown.wheels.clone()).serve(web::one_class(&classroom));
            LivePractice::new(&classroom, &runner, None).play(runner).await?;
        }
        None => runner.run(&mut ()).await?,
    }
    Ok(if signals::interrupted() { signals::INTERRUPTED.into() } else { ExitCode::SUCCESS })
}

/// Prints the one line that each match gets.
fn print_result(table: &PracticeTable, report: &Report, json: bool) {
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
