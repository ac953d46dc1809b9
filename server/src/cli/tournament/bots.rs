//! The `bot:` players of a tournament, and those of `--bots`.

use std::collections::BTreeMap;
use std::path::Path;

use player_agent::{Kind, PlayerSpec};
use protocol::text::printable;

use super::Args;
use crate::bot::builder::Builder;
use crate::bot::submissions::{Class, Submission};
use crate::cli::bots::{check_exists, failure, note_strays, side_by_side};
use crate::cli::sandbox;
use crate::settings::BadSetting;
use crate::terminal::output;
use crate::tournament::plan::Plan;
use crate::tournament::run::settings::BuiltBots;
use crate::tournament::store::folder::BOTS;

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

/// Builds every bot of `plan` in the folder `out`. One that its author has broken will forfeit.
pub fn build(
    args: &Args,
    plan: &Plan,
    submissions: &Submissions,
    out: &Path,
) -> anyhow::Result<BuiltBots> {
    let mut bots = BTreeMap::new();
    for player in &plan.players {
        if let Kind::Bot(path) = player.spec()?.kind {
            let handed_in = submissions.0.iter().find(|(own, _)| *own == path).map(|one| &one.1);
            handed_in.map_or_else(|| check_exists(&path), |_| Ok(()))?;
            bots.insert(path, (&player.name, handed_in));
        }
    }
    if bots.is_empty() {
        return Ok(BuiltBots::new());
    }
    let sandbox = sandbox::for_builds(&args.table.sandbox)?;
    let builder = Builder::new(Some(out.join(BOTS)), sandbox.as_ref(), &args.build);
    let bots: Vec<_> = bots.into_iter().collect();
    let kinds = side_by_side(&bots, args.table.concurrency, |(path, (_, handed_in))| {
        handed_in.map_or_else(|| builder.build_path(path), |one| one.build(&builder))
    })?;
    let mut built = BuiltBots::new();
    for ((path, (name, _)), kind) in bots.into_iter().zip(kinds) {
        match &kind {
            Err(error) if !error.is_the_authors() => return Err(failure(name, error)),
            Err(error) => output::note(printable(&format!("{name} forfeits its games: {error}"))),
            Ok(_) => {}
        }
        built.insert(path, kind);
    }
    Ok(built)
}
