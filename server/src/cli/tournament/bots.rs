//! The launched players of a tournament, and those of `--bots`.

use std::path::Path;

use player_agent::{Kind, PlayerSpec};
use protocol::text::printable;

use super::Args;
use crate::bot::BotError;
use crate::bot::builder::Builder;
use crate::bot::submissions::{Class, Submission};
use crate::cli::bots::{failure, note_strays, side_by_side, snapshot, surroundings};
use crate::cli::sandbox;
use crate::competition::plan::roster::Entrant;
use crate::competition::store::folder::BOTS;
use crate::competition::store::programs::{Program, Programs, ProgramsRecord};
use crate::settings::BadSetting;
use crate::terminal::output;

/// The submissions of `--bots`, each with its path as a `bot:`.
#[derive(Default)]
pub struct Submissions(Vec<(String, Submission)>);

impl Submissions {
    pub fn read(download: &Path) -> Result<Submissions, BadSetting> {
        let class = Class::open(download)?;
        note_strays(&class);
        let with_path = |one: Submission| (Submission::path_of(&one.files()), one);
        Ok(Submissions(class.submissions.into_iter().map(with_path).collect()))
    }

    pub fn players(&self) -> impl Iterator<Item = PlayerSpec> {
        self.0.iter().map(|(path, submission)| PlayerSpec {
            name: Some(submission.player_name.clone()),
            kind: Kind::Bot(path.clone()),
        })
    }
}

/// Copies and builds every launched one of `players` in the folder `out`. One that its author has
/// broken will forfeit.
pub fn build(
    args: &Args,
    players: &[Entrant],
    submissions: &Submissions,
    (out, record): (&Path, &mut ProgramsRecord),
) -> anyhow::Result<Programs> {
    let mut launched = players.iter().map(Entrant::spec).collect::<Result<Vec<_>, _>>()?;
    launched.retain(|player| player.kind.is_outside());
    if launched.is_empty() {
        return Ok(Programs::new());
    }
    let sandbox = sandbox::for_builds(&args.table.sandbox)?;
    let builder = Builder::new(Some(out.join(BOTS)), sandbox.as_ref(), &args.build);
    let secrets = args.secrets(out);
    let mut surroundings = surroundings(launched.iter(), &secrets, sandbox.as_ref());
    surroundings.taken.append(&mut record.taken);
    record.taken.clone_from(&surroundings.taken);
    let made = side_by_side(&launched, args.table.concurrency, |player| {
        let is_this = |(path, _): &&(String, _)| player.kind == Kind::Bot(path.clone());
        match submissions.0.iter().find(is_this) {
            Some((_, one)) => Ok(Program { own_files: None, built: one.build(&builder) }),
            None => snapshot(&builder, player, &surroundings),
        }
    })?;
    let mut programs = Programs::new();
    for (player, program) in launched.iter().zip(made) {
        let (name, program) = (player.name.as_deref().unwrap_or_default(), program?);
        match &program.built {
            Err(error) if error.is_the_authors() || matches!(error, BotError::Native(_)) => {
                output::note(printable(&format!("{name} forfeits its games: {error}")));
            }
            Err(error) => return Err(failure(name, error)),
            Ok(_) => {}
        }
        programs.insert(player.kind.to_string(), program);
    }
    Ok(programs)
}
