//! The benchmark: `cargo benchmark [SECTION]...`.
//!
//! Each section measures our side and its baseline in the same run. docs/internals/performance.md has the
//! methods and the results.

mod ladder;
mod program;
mod referee;
mod report;
mod search;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use clap::builder::PossibleValuesParser;

use report::Row;

type Section = fn() -> Result<Vec<Row>>;

const SECTIONS: &[(&str, Section)] = &[
    ("moves", referee::speed::moves),
    ("programs", referee::programs::against_ping_pong),
    ("gomocup", referee::programs::against_c_gomoku_cli),
    ("sandbox", referee::programs::sandbox),
    ("rules-file", referee::rules_file::measure),
    ("start", referee::speed::start_up),
    ("memory", referee::memory::measure),
    ("viewers", referee::viewers::measure),
    ("tournament", referee::tournament::measure),
    ("grading", referee::grading::measure),
    ("regrading", referee::regrading::measure),
    ("lobby", referee::lobby::measure),
    ("ladder-wait", ladder::waiting::measure),
    ("ladder-ratings", ladder::ratings::measure),
    ("ladder-age", ladder::age::measure),
    ("ladder-viewers", ladder::viewers::measure),
    ("solve", search::solving::measure),
    ("scores", search::test_sets::scores),
    ("hard-sets", search::test_sets::hard_sets),
    ("release-lines", search::release::line_proofs),
    ("release-othello", search::release::othello),
    ("release-levels", search::levels::against_the_release),
    ("pons", search::test_sets::against_pons),
    ("bitbully", search::test_sets::against_bitbully),
    ("gomoku", search::gomoku::against_minimax),
    ("rapfi", search::gomoku::against_rapfi),
    ("gtp", search::gtp::against_rhino),
    ("books", search::books::measure),
    ("mcts", search::mcts::measure),
    ("variants", search::variants::measure),
    ("review", search::reviews::measure),
    ("levels", search::levels::measure),
    ("mcts-levels", search::levels::of_mcts),
    ("clock", search::budgets::on_a_short_clock),
    ("game-clock", search::budgets::on_a_game_clock),
    ("disc-clock", search::discs::on_a_short_clock),
    ("disc-blocking", search::discs::under_blocking),
    ("matches", search::budgets::in_long_matches),
];

/// Measure the referee and its search. Exits 1 if a target is missed or a section cannot run.
#[derive(Parser)]
struct Args {
    /// The sections to run; all of them by default
    #[arg(value_parser = PossibleValuesParser::new(SECTIONS.iter().map(|section| section.0)))]
    sections: Vec<String>,
    /// Be one of the ping-pong's answering processes.
    #[arg(long, hide = true)]
    answer: Option<String>,
    /// Be a trivial player of this kind.
    #[arg(long, hide = true)]
    player: Option<String>,
}

fn main() -> Result<ExitCode> {
    let Args { sections, answer, player } = Args::parse();
    if let Some(address) = answer {
        return referee::ping_pong::answer(&address).map(|()| ExitCode::SUCCESS);
    }
    if let Some(kind) = player {
        return referee::trivial::play(&kind).map(|()| ExitCode::SUCCESS);
    }
    anyhow::ensure!(
        !cfg!(debug_assertions),
        "a debug build measures nothing: use `cargo benchmark`"
    );
    let (mut rows, mut all_ran) = (Vec::new(), true);
    for (name, measure) in SECTIONS {
        if sections.is_empty() || sections.iter().any(|wanted| wanted == name) {
            eprintln!("measuring {name}");
            match measure() {
                Ok(measured) => rows.extend(measured),
                Err(error) => {
                    eprintln!("{name} could not be measured: {error:#}");
                    all_ran = false;
                }
            }
        }
    }
    io::stdout().write_all(report::table(&rows).as_bytes())?;
    Ok(ExitCode::from(u8::from(!all_ran || !rows.iter().all(Row::is_met))))
}
