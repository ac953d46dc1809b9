//! `referee gui`: playing, watching, replaying and running a class in a browser.

use std::path::PathBuf;
use std::process::Stdio;
use std::sync::Arc;

use games::hosted::HostedGame;
use tokio::process::Command;
use tokio::sync::oneshot;

use super::{CommandResult, block_on};
use crate::process::signals;
use crate::record::DEFAULT_FOLDER;
use crate::rules::{self, Param};
use crate::settings::{BadSetting, GameFlags, whole};
use crate::terminal::{ProgressBar, output};
use crate::web::{self, Classroom, HttpAddress, NamedGames, Site, WheelFolder};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Games to offer beside the built-in ones: a rules file such as hex.py, or openspiel:NAME
    #[arg(value_name = "GAME")]
    games: Vec<String>,
    /// When one such game is named: one of its parameters, such as size=7
    #[arg(long, value_name = "NAME=VALUE", requires = "games")]
    param: Vec<Param>,
    /// Those games are a draw after this many moves [default: 1000]
    #[arg(long, value_name = "N", requires = "games",
        value_parser = whole::<1, { HostedGame::MOST_MOVES as u64 }>)]
    max_moves: Option<u64>,
    /// Where to serve the pages: PORT, HOST or HOST:PORT. 0.0.0.0 opens them to the network
    /// [default: 127.0.0.1:7400, or a free port if that is taken]
    #[arg(long, value_name = "ADDR")]
    http: Option<HttpAddress>,
    /// The folder whose logs can be replayed, and where new logs, classes and students' keys go
    #[arg(long, value_name = "DIR", default_value = DEFAULT_FOLDER)]
    logs: PathBuf,
    /// The first port for the seats of classes and matches. 0 takes free ports [default: 7401]
    #[arg(long, value_name = "P", value_parser = whole::<0, 65535>)]
    port: Option<u64>,
    /// Offer students the wheels in this folder, from which they install referee
    #[arg(long, value_name = "DIR")]
    wheels: Option<WheelFolder>,
    /// Print the address, but start no browser
    #[arg(long)]
    no_open: bool,
}

pub fn run(args: Args) -> CommandResult {
    if args.logs.exists() && !args.logs.is_dir() {
        let name = args.logs.display();
        return Err(BadSetting(format!("--logs {name} is a file: give its folder")).into());
    }
    let named = load_games(&args)?;
    block_on(serve(args, named))
}

fn load_games(Args { games, param, max_moves, .. }: &Args) -> Result<NamedGames, BadSetting> {
    if let Some(other) = games.iter().find(|game| !rules::is_named_by(game)) {
        let fix = "name FILE.py or openspiel:NAME; the built-in games are always offered";
        return Err(BadSetting(format!("{other:?} is not a game in Python: {fix}")));
    }
    if games.len() > 1 && !param.is_empty() {
        let fix = "name only that one, or change the default in its file";
        return Err(BadSetting(format!("--param is for one game: {fix}")));
    }
    let flags = games.iter().map(|game| GameFlags {
        base: Some(game.clone()),
        param: param.clone(),
        max_moves: *max_moves,
        ..GameFlags::default()
    });
    NamedGames::load(flags.collect())
}

async fn serve(args: Args, named: NamedGames) -> CommandResult {
    let site = match &args.http {
        Some(address) => Site::open(address),
        None => Site::open(&HttpAddress::default()).or(Site::open(&HttpAddress::loopback(0))),
    }?;
    let (interrupt, interrupted) = oneshot::channel();
    signals::on_interrupt(move || _ = interrupt.send(()))?;
    let access = site.access();
    if access.is_public() {
        output::print(&format!("{}\n", access.control_link("/")));
        output::note("that is the control link: whoever has it can start and stop matches");
        for link in access.public_links("/join") {
            output::note(format!("students open {link}"));
        }
    } else {
        output::print(&format!("{}\n", access.link("/")));
        output::note(format!("a class needs the control link: {}", access.control_link("/")));
    }
    output::note("press Ctrl-C to stop");
    if !args.no_open {
        tokio::spawn(open_browser(access.link_for_one_use()));
    }
    let classroom = Classroom::new(access);
    let routes =
        web::gui(&classroom, args.logs, named, args.port, Arc::new(ProgressBar::default()));
    let _serving = site.offering(args.wheels).serve(routes);
    let _ = interrupted.await;
    tokio::join!(classroom.matches.interrupt(), classroom.close());
    Ok(signals::INTERRUPTED.into())
}

async fn open_browser(link: String) {
    let (program, flags): (_, &[&str]) = match std::env::consts::OS {
        "macos" => ("open", &[]),
        "windows" => ("rundll32", &["url.dll,FileProtocolHandler"]),
        _ => ("xdg-open", &[]),
    };
    let mut command = Command::new(program);
    command.args(flags).arg(link).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // Otherwise Ctrl-C would close the browser too, with all its other tabs.
    #[cfg(unix)]
    command.process_group(0);
    if !command.status().await.is_ok_and(|status| status.success()) {
        output::note("no browser could be started; open the address above in one");
    }
}
