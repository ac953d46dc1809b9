//! The players that the referee's `python/` folder runs: function bots, and our opponents in
//! Python.
//!
//! Such a player is known everywhere by what the user named, such as `mcts` or `python3 bot.py`.
//! Only as it starts does it become a `stdio:` program with the paths of this machine in it.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use super::{CommandLine, Kind, Origin};

/// The program that runs Python.
///
/// On Windows that takes a trial. python.org's installer puts only `py` on the `PATH`, and `python`
/// is then a stub that points to the Microsoft Store.
pub fn python_program() -> &'static str {
    static FOUND: OnceLock<&str> = OnceLock::new();
    if !cfg!(windows) {
        return "python3";
    }
    let works = |name: &&str| {
        let mut trial = Command::new(name);
        trial.args(["-S", "-c", "import sys; sys.exit(sys.version_info < (3, 9))"]);
        trial.stdin(Stdio::null()).output().is_ok_and(|ended| ended.status.success())
    };
    FOUND.get_or_init(|| ["python", "py", "python3"].into_iter().find(works).unwrap_or("python"))
}

/// What the file that starts a bot is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum EntryKind {
    /// A program that speaks for itself.
    #[default]
    Program,
    /// A Python file that defines `choose_action`.
    Function,
    /// A Python file in which neither that function nor any protocol code is seen.
    Unknown,
}

/// What `python/` plays as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PythonRole {
    /// `mcts` or `alphabeta`.
    Opponent,
    /// The caller of somebody's `choose_action`.
    FunctionBot,
}

/// Where a player in Python finds our code and the rules.
#[derive(Debug, Clone, Default, PartialEq, Eq, clap::Args)]
pub struct PythonPaths {
    /// For a game in Python: its rules file, or openspiel:NAME. The referee gives the parameters
    #[arg(long, value_name = "RULES")]
    pub rules: Option<String>,
    /// A folder that holds the rules' files and no others
    #[arg(long, hide = true)]
    pub rules_folder: Option<PathBuf>,
    /// The player is run by this copy of `python/`
    #[arg(long, hide = true)]
    pub python_folder: Option<PathBuf>,
}

impl PythonPaths {
    /// The flags that tell an agent of these.
    pub fn flags(&self) -> Vec<String> {
        let flag = |name: &str, path: &PathBuf| format!("--{name}={}", path.display());
        let flags = [
            self.rules.as_ref().map(|rules| format!("--rules={rules}")),
            self.rules_folder.as_ref().map(|path| flag("rules-folder", path)),
            self.python_folder.as_ref().map(|path| flag("python-folder", path)),
        ];
        flags.into_iter().flatten().collect()
    }

    /// The arguments that make Python run `command` of `python/__main__.py`.
    fn arguments(&self, command: &str) -> Vec<String> {
        let folder = self.python_folder.iter().map(|folder| folder.display().to_string());
        let rules = self.rules.iter().map(|rules| format!("--rules={rules}"));
        folder.chain([command.into()]).chain(rules).collect()
    }
}

impl CommandLine {
    /// `python3 FILE` or `python3 -m NAME`, changed so that our `command` loads that code.
    pub(crate) fn with_function_called_by(&self, command: &str, paths: &PythonPaths) -> Self {
        let (python, entry) = match &self.argv[..] {
            [python @ .., flag, name] if flag == "-m" => (python, format!("--module={name}")),
            [python @ .., file] => (python, format!("--file={file}")),
            [] => unreachable!("a command is never empty"),
        };
        let argv = [python, &paths.arguments(command), &[entry]].concat();
        CommandLine { argv, python: Some(paths.clone()), ..self.clone() }
    }
}

impl Kind {
    /// What starts this player, if it was built from a bot.
    pub fn entry_kind(&self) -> EntryKind {
        self.origin().map(|origin| origin.entry_kind).unwrap_or_default()
    }

    /// What `python/` does for this player, if anything. `is_hosted` is whether the game's rules
    /// are in Python.
    pub fn python_role(&self, is_hosted: bool) -> Option<PythonRole> {
        match (self, self.entry_kind()) {
            (Kind::Mcts(_), _) => Some(PythonRole::Opponent),
            (Kind::AlphaBeta(_), _) if is_hosted => Some(PythonRole::Opponent),
            (_, EntryKind::Function) => Some(PythonRole::FunctionBot),
            // Python can tell for sure whether it has the function, and tells its author if not.
            (_, EntryKind::Unknown) if is_hosted => Some(PythonRole::FunctionBot),
            _ => None,
        }
    }

    /// The program that plays for this player, which has a [`Kind::python_role`].
    pub(crate) fn in_python(&self, paths: &PythonPaths) -> Kind {
        let (search, option) = match self {
            Kind::Mcts(effort) => ("mcts", effort.option()),
            Kind::AlphaBeta(options) => {
                ("alphabeta", options.depth.map(|moves| ("depth", moves.into())))
            }
            _ => {
                let bot = self.command().map(|own| own.with_function_called_by("bot", paths));
                return bot.map_or_else(|| self.clone(), Kind::Stdio);
            }
        };
        let mut argv = [vec![python_program().into()], paths.arguments("opponent")].concat();
        argv.push(search.into());
        argv.extend(option.map(|(name, value)| format!("--{name}={value}")));
        let (origin, python) = (Some(Origin::of(self)), Some(paths.clone()));
        Kind::Stdio(CommandLine { argv, dir: None, margin: None, origin, python })
    }
}
