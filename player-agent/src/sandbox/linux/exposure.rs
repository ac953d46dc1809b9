//! Finding, before a match, what a sandboxed player could read and should not.

use std::path::PathBuf;

use super::readable;
use crate::sandbox::{Exposure, Sandbox};
use crate::{PlayerSpec, real_path};

/// Finds which of the named `secrets`, and which other players' folders, each of `players` could
/// read.
pub fn exposures(
    sandbox: &Sandbox,
    players: &[PlayerSpec],
    secrets: &[(&str, PathBuf)],
) -> Vec<Exposure> {
    let bots = players.iter().filter_map(|player| {
        let (command, name) = (player.kind.command()?, player.name.clone());
        Some((name.unwrap_or_else(|| player.kind.label()), command, command.dir().map(real_path)))
    });
    let bots: Vec<_> = bots.collect();
    let scratch = ("the other programs' scratch folders", std::env::temp_dir());
    let secrets =
        secrets.iter().chain([&scratch]).map(|(what, path)| (what.to_string(), real_path(path)));
    let secrets: Vec<_> = secrets.collect();

    // In this order, the folders within any path follow one another.
    let mut folders: Vec<(&PathBuf, &String)> =
        bots.iter().filter_map(|(name, _, folder)| Some((folder.as_ref()?, name))).collect();
    folders.sort();

    let mut found = Vec::new();
    for (reader, command, own_folder) in &bots {
        let readable = readable::paths(sandbox, command);
        let readable: Vec<_> = readable.iter().flat_map(|path| path.canonicalize()).collect();
        let mut expose = |secret: String, within: &PathBuf| {
            found.push(Exposure { reader: reader.clone(), secret, within: within.clone() });
        };
        for (secret, place) in &secrets {
            if let Some(grant) = readable.iter().find(|grant| place.starts_with(grant)) {
                expose(secret.clone(), grant);
            }
        }
        for grant in &readable {
            let from_grant = &folders[folders.partition_point(|(folder, _)| *folder < grant)..];
            let within = from_grant.iter().take_while(|(folder, _)| folder.starts_with(grant));
            for (_, name) in within.filter(|(folder, _)| Some(*folder) != own_folder.as_ref()) {
                expose(format!("the files of {name}"), grant);
            }
        }
    }
    found.dedup();
    found
}
