//! Finding, before a match, what a sandboxed player could read and should not.

use std::path::{Path, PathBuf};

use super::readable;
use crate::sandbox::{Exposure, Sandbox};
use crate::{CommandLine, PlayerSpec};

/// Where a player's own files are.
struct Bot<'a> {
    name: String,
    command: &'a CommandLine,
    folder: Option<PathBuf>,
    /// Its program or its script, if its command names one.
    code: Option<PathBuf>,
    /// Whether that is named in its folder. If it is a link to elsewhere, that is not its own.
    is_code_inside: bool,
}

impl Bot<'_> {
    /// Whether `other` is the same program, as in a match between two settings of one engine.
    fn is_same_as(&self, other: &Bot<'_>) -> bool {
        let is_same_code = match &self.code {
            Some(_) => self.code == other.code,
            None => other.code.is_none() && self.command.label() == other.command.label(),
        };
        is_same_code && (other.folder.is_none() || self.folder == other.folder)
    }
}

/// Each of the `secrets`, which have names, and each other bot, that one of `players` could read.
pub fn exposures(
    sandbox: &Sandbox,
    players: &[PlayerSpec],
    secrets: &[(&str, PathBuf)],
) -> Vec<Exposure> {
    let bots = players.iter().filter_map(|player| {
        let command = player.kind.command()?;
        let name = player.name.clone().unwrap_or_else(|| player.kind.label());
        let (folder, code) = (command.dir(), command.code_file());
        let is_code_inside =
            code.as_ref().zip(folder).is_some_and(|(code, folder)| readable::lies_in(code, folder));
        let (folder, code) = (folder.map(real), code.as_deref().map(real));
        Some(Bot { name, command, folder, code, is_code_inside })
    });
    let bots: Vec<_> = bots.collect();
    let scratch = ("the other programs' scratch folders", std::env::temp_dir());
    let secrets =
        secrets.iter().chain([&scratch]).map(|(what, path)| (what.to_string(), real(path)));
    let secrets: Vec<_> = secrets.collect();

    let mut found = Vec::new();
    for bot in &bots {
        let readable = readable::paths(sandbox, bot.command);
        let readable: Vec<_> = readable.iter().flat_map(|path| path.canonicalize()).collect();
        let others = bots.iter().filter(|other| !bot.is_same_as(other)).flat_map(|other| {
            let places =
                other.folder.iter().chain(other.code.iter().filter(|_| !other.is_code_inside));
            places.map(|place| (format!("the files of {}", other.name), place.clone()))
        });
        for (secret, place) in secrets.iter().cloned().chain(others) {
            let mut grants = bot.folder.iter().chain(&readable);
            if let Some(within) = grants.find(|grant| place.starts_with(grant)).cloned() {
                let is_its_folder = Some(&within) == bot.folder.as_ref();
                found.push(Exposure { reader: bot.name.clone(), secret, within, is_its_folder });
            }
        }
    }
    found.dedup();
    found
}

/// `path` with no link in it, even if its last parts do not exist yet.
fn real(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let resolve =
        |above: &Path| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?));
    path.ancestors().find_map(resolve).unwrap_or_default().components().collect()
}
