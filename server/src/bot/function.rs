//! Telling a function bot, which defines `choose_action`, from a program that speaks the protocol.

use std::collections::BTreeSet;
use std::path::Path;

use player_agent::EntryKind;
use walkdir::WalkDir;

use super::entry::reaches_when_run;
use super::files::Files;
use super::language::{Language, pattern};
use super::own_files::{is_environment, named_in};
use super::sources::{Source, Sources};

/// What `source`, which is among `sources`, is if a bot starts there.
pub fn entry_kind(source: &Source, sources: &Sources) -> EntryKind {
    if source.language != Language::Python || reaches_when_run(source, sources, says_hello) {
        return EntryKind::Program;
    }
    if defines_function(source) || imports_function(source, sources) {
        return EntryKind::Function;
    }
    let may_talk = |one: &Source| {
        pattern!(r"\b(socket|asyncio|subprocess|stdin|runpy|os\.(exec\w+|system))\b")
            .is_match(&one.text)
    };
    match reaches_when_run(source, sources, may_talk) {
        true => EntryKind::Program,
        false => EntryKind::Unknown,
    }
}

/// The same for the lone source `file`, which may get its protocol code from a file beside it.
pub fn entry_kind_of_file(file: &Path) -> EntryKind {
    let folder = file.parent().unwrap_or(file);
    let is_python = |path: &Path| Language::of(&path.to_string_lossy()) == Some(Language::Python);
    let name_of = |path: &Path| {
        path.strip_prefix(folder).unwrap_or(path).to_string_lossy().replace('\\', "/")
    };
    let (mut files, mut seen) = (Files::default(), BTreeSet::new());
    let mut unread = vec![file.to_owned()];
    while let Some(top) = unread.pop() {
        let below = WalkDir::new(top).into_iter().filter_entry(|one| !is_environment(one.path()));
        for path in below.flatten().map(walkdir::DirEntry::into_path) {
            if is_python(&path)
                && seen.insert(path.clone())
                && files.add_file(&name_of(&path), &path).is_ok()
            {
                unread.extend(named_in(folder, &path).into_iter().filter(|it| !seen.contains(it)));
            }
        }
    }
    let sources = Sources::of(&files);
    sources.get(&name_of(file)).map(|source| entry_kind(source, &sources)).unwrap_or_default()
}

/// Whether `source` has `def choose_action` or `choose_action =` at its top level.
pub fn defines_function(source: &Source) -> bool {
    pattern!(r"(?m)^(def[ \t]+choose_action\b|choose_action[ \t]*(:[^=\n]*)?=)")
        .is_match(&source.text)
}

fn imports_function(source: &Source, sources: &Sources) -> bool {
    let statement = pattern!(r"(?m)^[ \t]*from[ \t]*[\w.]+[ \t]+import\b[ \t]*(\([^)]*|[^#;\n]*)");
    statement.captures_iter(&source.text).any(|found| {
        let mut names = found[1].split([',', '(', '\n']);
        names.any(|name| match name.split_whitespace().last() {
            Some("*") => sources.used_by(source).any(defines_function),
            name => name == Some("choose_action"),
        })
    })
}

/// Whether this very file sends the protocol's first message, or reads the referee's address.
pub fn says_hello(source: &Source) -> bool {
    let text = &source.text;
    (pattern!(r#"["']hello\\?["']"#).is_match(text) && text.contains("protocol"))
        || text.contains("REFEREE_PORT")
}

/// The first use in `source` of a ready-made player: one of OpenSpiel's, or of ours.
pub fn borrowed_player(source: &Source) -> Option<String> {
    let code = pattern!(r#"(?s)""".*?"""|'''.*?'''|#[^\n]*"#).replace_all(&source.text, "");
    let import = pattern!(
        r"\bopen_spiel\.python(\.|[ \t]+import\b[ \t]*(\([^)]*|[^\n]*)\b)(algorithms|bots)\b[\w.]*|\bpyreferee\b"
    );
    let in_pyspiel = pattern!(
        r"\b((IS)?MCTSBot|RandomRolloutEvaluator|load_bot|make_\w+_bot|TabularBestResponse|CFR\w*Solver)\b"
    );
    // A student's own class may have such a name.
    let is_own =
        |name: &str| ["class", "def"].iter().any(|it| code.contains(&format!("{it} {name}")));
    let is_pyspiels = |name: &&str| {
        code.contains("pyspiel") && (code.contains(&format!("pyspiel.{name}")) || !is_own(name))
    };
    let names = || in_pyspiel.find_iter(&code).map(|found| found.as_str()).find(is_pyspiels);
    let found = import.find(&code).map(|found| found.as_str()).or_else(names)?;
    Some(found.split_whitespace().collect::<Vec<_>>().join(" ").replacen(" import ", "'s ", 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_source<T>(code: &str, read: impl Fn(&Source, &Sources) -> T) -> T {
        let sources = Sources::of(&Files::of_texts(&[("bot.py", code)]));
        read(sources.get("bot.py").unwrap(), &sources)
    }

    #[test]
    fn a_function_counts_at_the_top_level_of_a_file_with_no_protocol_code() {
        use EntryKind::{Function, Program, Unknown};
        for (code, kind) in [
            ("\u{feff}def choose_action(game, state):\r\n    return 1\r\n", Function),
            ("choose_action = Searcher(3).choose", Function),
            ("from search import (\n    value,\n    best as choose_action,\n)", Function),
            ("# It needs no protocol, not even hello.\ndef choose_action(g, s): 1", Function),
            ("def choose_action(turn): 1\nsend({'type': 'hello', 'protocol': 1})", Program),
            ("import socket", Program),
            ("class Bot:\n    def choose_action(self, game, state): 1", Unknown),
            ("def choose_actions(game, state): 1", Unknown),
            ("from search import choose_action as theirs", Unknown),
        ] {
            assert_eq!(with_source(code, entry_kind), kind, "{code}");
        }
    }

    #[test]
    fn a_ready_made_player_is_found_in_code_alone() {
        for (code, is_borrowed) in [
            ("from open_spiel.python.algorithms import mcts", true),
            ("from open_spiel.python import rl_agent, bots", true),
            ("import pyspiel as sp\nbot = sp.MCTSBot(game)", true),
            ("from pyspiel import make_uniform_random_bot", true),
            ("import pyreferee.opponents", true),
            ("import pyspiel\nclass MCTSBot: pass\nMCTSBot()", false),
            ("'''Unlike open_spiel.python.algorithms.'''\n# import pyreferee", false),
            ("from open_spiel.python import observation\nbots = []", false),
        ] {
            let found = with_source(code, |source, _| borrowed_player(source));
            assert_eq!(found.is_some(), is_borrowed, "{code}");
        }
    }
}
