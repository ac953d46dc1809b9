//! What may be among a player's files and is not its own: our output, other players, and what
//! tools keep.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use player_agent::sandbox::Sandbox;
use player_agent::{Kind, PlayerSpec, real_path};

use super::named_paths::{is_installed, named_paths};
use crate::bot::file_names::is_archive;
use crate::common::output_files;

/// What editors, version control and job schedulers keep in a folder.
const JUNK: [&str; 14] = [
    ".git",
    ".hg",
    ".svn",
    ".idea",
    ".vscode",
    ".cache",
    ".ipynb_checkpoints",
    ".ds_store",
    "__pycache__",
    "__macosx",
    "thumbs.db",
    "desktop.ini",
    "nohup.out",
    "CMakeFiles",
];

#[derive(Debug, Default)]
pub struct Surroundings {
    /// What no player may have, such as the folder of the results.
    secrets: Vec<PathBuf>,
    /// The code and the folders of every player, now or earlier, and where our output was sent.
    pub taken: BTreeSet<PathBuf>,
    /// Whether the players may be strangers'. A link or an argument then gives no access to files
    /// outside a player's folder.
    pub(super) is_strict: bool,
    /// Whether they play in the sandbox, and so can reach nothing that is not in their snapshots.
    pub(super) is_confined: bool,
}

impl Surroundings {
    pub fn new(
        players: &[PlayerSpec],
        secrets: &[(&str, PathBuf)],
        sandbox: Option<&Sandbox>,
    ) -> Self {
        let mut taken: BTreeSet<PathBuf> = players.iter().flat_map(places_of).collect();
        let streams = ["/dev/stdout", "/dev/stderr"].into_iter().flat_map(fs::canonicalize);
        taken.extend(streams.filter(|path| path.is_file()));
        let secrets = secrets.iter().map(|(_, path)| real_path(path)).collect();
        let is_strict = sandbox.is_some_and(|sandbox| !sandbox.by_default);
        Surroundings { secrets, taken, is_strict, is_confined: sandbox.is_some() }
    }

    /// Whether the file or the folder at this canonical `path` is a secret, or is something we
    /// wrote.
    pub(super) fn is_ours(&self, path: &Path) -> bool {
        let is_output = |folder: &Path| {
            self.secrets.iter().any(|secret| secret == folder)
                || output_files::MARKERS.iter().any(|marker| folder.join(marker).is_file())
        };
        let has_our_name = output_files::ALL.iter().any(|name| path.ends_with(name));
        is_output(path)
            || (has_our_name && path.parent().is_some_and(is_output))
            || names_our_format(path)
    }

    /// Whether the canonical `path` is in something that [`Surroundings::is_ours`], below `base`.
    pub(super) fn is_within_ours(&self, path: &Path, base: &Path) -> bool {
        path.ancestors().take_while(|above| !base.starts_with(above)).any(|up| self.is_ours(up))
    }
}

/// The code and the folders of a player, as canonical paths.
fn places_of(player: &PlayerSpec) -> Vec<PathBuf> {
    let kind = &player.located();
    let mut places: Vec<PathBuf> = match (kind, kind.command()) {
        (Kind::Bot(path), _) => vec![path.into()],
        (_, Some(command)) => {
            let base = Path::new(kind.folder().unwrap_or("."));
            let named = named_paths(command, base).into_iter().map(|named| named.path);
            let named: Vec<_> = named.filter(|path| !is_installed(path)).collect();
            // Its first file is its code. With none, that is in a folder, as after `java -cp`.
            let code = named.iter().find(|path| path.is_file()).or(named.first()).cloned();
            code.into_iter().chain(player.kind.folder().map(|_| base.into())).collect()
        }
        _ => Vec::new(),
    };
    places = places.iter().flat_map(fs::canonicalize).collect();
    let is_code = |place: &&PathBuf| place.is_file() && !is_archive(&place.to_string_lossy());
    let folders: Vec<_> = places.iter().filter(is_code).flat_map(|file| file.parent()).collect();
    folders.into_iter().map(PathBuf::from).chain(places.clone()).collect()
}

/// Every log and stored file of ours begins by naming its format.
fn names_our_format(path: &Path) -> bool {
    let mut start = Vec::new();
    let is_read = path.is_file()
        && File::open(path).and_then(|file| file.take(64).read_to_end(&mut start)).is_ok();
    start.retain(|byte| !byte.is_ascii_whitespace());
    is_read && start.starts_with(br#"{"format":"referee-"#)
}

pub(super) fn is_junk(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    JUNK.iter().any(|junk| junk.eq_ignore_ascii_case(&name))
        || name.ends_with(['~', '#'])
        || (name.starts_with('.') && (name.ends_with(".swp") || name.starts_with(".nfs")))
        || (name.starts_with("slurm-") && name.ends_with(".out"))
        || path.join("CACHEDIR.TAG").is_file()
}

/// Whether a compiler wrote `folder`, whose subfolders then hold only intermediate files.
pub(super) fn is_build_output(folder: &Path) -> bool {
    folder.ancestors().skip(1).take(3).any(|above| above.join("CACHEDIR.TAG").is_file())
        && !is_junk(folder)
}

/// A description of the canonical `folder`, if it is plainly shared and not one bot's.
pub(super) fn shared_folder_kind(folder: &Path) -> Option<&'static str> {
    let home = dirs::home_dir().map(|home| real_path(&home));
    let is_in_home = |name| home.as_ref().is_some_and(|home| folder == home.join(name));
    let temporary = [std::env::temp_dir(), "/tmp".into(), "/var/tmp".into(), "/dev/shm".into()];
    if temporary.iter().any(|place| real_path(place) == folder) {
        Some("the temporary folder")
    } else if home.as_deref() == Some(folder) || folder.join(".ssh").is_dir() {
        Some("a home folder")
    } else if folder.parent().is_none() || home.as_ref().is_some_and(|h| h.starts_with(folder)) {
        Some("a folder that holds everyone's files")
    } else if ["Desktop", "Documents", "Downloads"].into_iter().any(is_in_home) {
        Some("a folder for all kinds of files")
    } else {
        None
    }
}
