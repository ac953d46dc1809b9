//! Finding a bot's entry point. A wrong guess would cost its author marks, so a guess is reported
//! as one, and if two files are equally likely, neither is chosen.

use std::collections::BTreeSet;

use super::BotError;
use super::files::Files;
use super::language::{Language, is_header, pattern};
use super::sources::{Source, Sources};

/// What an entry point is usually called.
const USUAL_STEMS: [&str; 3] = ["player", "bot", "main"];

/// The file that starts a bot.
pub struct Entry<'a> {
    pub source: &'a Source,
    /// The other files that could as well be the bot.
    pub others: Vec<String>,
    /// Whether the names of the files alone would point to another.
    pub overrules_names: bool,
}

/// The entry point among `sources`, which are those of `files`.
pub fn find<'a>(sources: &'a Sources, files: &Files) -> Result<Entry<'a>, BotError> {
    let all = sources.iter().filter(|one| !is_header(&one.path)).collect();
    let own = prefer(all, |one| !one.is_test);
    let imported = imported_by(&own, sources);
    let is_script = |one: &Source| {
        one.language.interpreter().is_some()
            && !imported.contains(&*one.path)
            && one.stem() != "__init__"
    };
    // With nothing else to go by, a compiler's error tells more than we could.
    let programs = prefer(own, |one| one.has_main || is_script(one));
    let bots = prefer(programs.clone(), |one| speaks_the_protocol(one, sources));
    let is_started = |one: &Source| {
        let starts_it = |other: &&Source| {
            sources.used_by(other).any(|used| used.path == one.path)
                && launch(other, one) == Launch::Certain
        };
        bots.iter().any(starts_it)
    };
    let bots = prefer(bots.clone(), |one| !is_started(one));
    let source = match by_name(bots.clone(), sources)[..] {
        [only] => only,
        [] => return Err(BotError::NoEntry(files.names().map(String::from).collect())),
        ref several => return Err(BotError::Unclear(paths(several))),
    };
    let reached = sources.reached_from(source);
    let is_rival = |one: &&Source| {
        let is_its_part = reached.iter().any(|part| part.path == one.path);
        one.path != source.path && (!is_its_part || (one.has_main && joins_a_match(one)))
    };
    let others = paths(&bots.into_iter().filter(is_rival).collect::<Vec<_>>());
    let overrules_names = paths(&by_name(programs, sources)) != [&*source.path];
    Ok(Entry { source, others, overrules_names })
}

fn paths(sources: &[&Source]) -> Vec<String> {
    sources.iter().map(|one| one.path.clone()).collect()
}

/// Those of `all` that pass `test`, or all of them if none does.
fn prefer(all: Vec<&Source>, test: impl Fn(&Source) -> bool) -> Vec<&Source> {
    let passed: Vec<&Source> = all.iter().copied().filter(|one| test(one)).collect();
    if passed.is_empty() { all } else { passed }
}

/// The path of each script that one of `users` imports.
fn imported_by<'a>(users: &[&Source], sources: &'a Sources) -> BTreeSet<&'a str> {
    let scripts = users.iter().filter(|user| user.language.interpreter().is_some());
    scripts.flat_map(|user| sources.used_by(user)).map(|used| &*used.path).collect()
}

/// Those of `programs` that look most like a bot by their names.
fn by_name<'a>(programs: Vec<&'a Source>, sources: &Sources) -> Vec<&'a Source> {
    let has_usual_name = |one: &Source| USUAL_STEMS.contains(&&*one.stem().to_lowercase());
    let named = prefer(programs, has_usual_name);
    let imported = imported_by(&named, sources);
    prefer(named, |one| {
        (has_usual_name(one) || one.text.contains("hello")) && !imported.contains(&*one.path)
    })
}

/// Whether this very file has the protocol's first message, or reads the referee's address.
fn joins_a_match(source: &Source) -> bool {
    let text = &source.text;
    (text.contains("hello") && text.contains("protocol")) || text.contains("REFEREE_PORT")
}

/// Whether `program` joins a match, by itself or through the files that it uses. A training script
/// does not, though it borrows functions from a bot.
fn speaks_the_protocol(program: &Source, sources: &Sources) -> bool {
    let is_run = |from: &Source, to: &Source| !to.has_main || launch(from, to) != Launch::No;
    sources.reached_through(program, is_run).into_iter().any(joins_a_match)
}

/// Whether one file starts a program that it imports.
#[derive(PartialEq)]
enum Launch {
    No,
    /// It makes some of the calls that start that program.
    Possible,
    Certain,
}

fn launch(user: &Source, program: &Source) -> Launch {
    let Some(main) = program.language.main_body(&program.text) else { return Launch::No };
    let (in_program, in_user) = (definitions(&program.text), definitions(&user.text));
    let calls_of_user = calls(&user.text);
    let is_called = |name: &str| {
        let is_its_own = |owner: &Option<&str>| owner.is_none() && in_user.contains(name);
        calls_of_user.iter().any(|(owner, called)| *called == name && !is_its_own(owner))
    };
    // A method of the same name may be any object's.
    let is_plainly_called = |name: &str| {
        calls_of_user.contains(&(Some(program.stem()), name))
            || (calls_of_user.contains(&(None, name)) && !in_user.contains(name))
    };
    let steps = calls(&main).into_iter().map(|(_, name)| name);
    let steps: Vec<&str> = steps.filter(|name| in_program.contains(name)).collect();
    let repeats_main = steps.iter().all(|step| is_called(step))
        && steps.iter().any(|step| is_plainly_called(step));
    if repeats_main || (program.language == Language::Java && is_plainly_called("main")) {
        Launch::Certain
    } else if steps.iter().any(|step| is_called(step)) {
        Launch::Possible
    } else {
        Launch::No
    }
}

/// The names of the functions and classes that `code` defines.
fn definitions(code: &str) -> BTreeSet<&str> {
    let found = pattern!(r"\b(?:def|class|function|void)\s+(\w+)").captures_iter(code);
    found.filter_map(|found| Some(found.get(1)?.as_str())).collect()
}

/// Each call in `code`: what comes before its dot if it has one, and the name that is called.
fn calls(code: &str) -> BTreeSet<(Option<&str>, &str)> {
    let found = pattern!(r"(?:(\w*)\.)?(\w+)\(").captures_iter(code);
    found
        .filter_map(|call| Some((call.get(1).map(|owner| owner.as_str()), call.get(2)?.as_str())))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The entry point, and then the other files that could be.
    fn entries(given: &[(&str, &str)]) -> Result<Vec<String>, BotError> {
        let files = Files::of_texts(given);
        let sources = Sources::of(&files);
        let entry = find(&sources, &files)?;
        Ok([vec![entry.source.path.clone()], entry.others].concat())
    }

    const BOT: &str = "def main(): hello, protocol\nif __name__ == '__main__': main()";
    const MAIN: &str = "int main(void) { hello, protocol }";
    const SAMPLE: &str = "def hi(): print('hello')\nif __name__ == '__main__': hi()";
    const JAVA: &str = "class Ai { static void main(String[] a) { /* hello, protocol */ } }";

    #[test]
    fn the_file_that_starts_the_others_is_found() {
        let cases: [&[(&str, &str)]; _] = [
            &[("mine.py", "from search import best"), ("search.py", "")],
            &[("player.py", BOT), ("train.py", "import player"), ("test_player.py", BOT)],
            &[("main.py", "import player\nplayer.main()"), ("player.py", BOT)],
            &[("mine.py", BOT), ("plot.py", "")],
            &[("go.mjs", "import { a } from './my-lib.mjs';"), ("my-lib.mjs", "")],
            &[("a.js", ""), ("node_modules/x/main.js", "")],
            &[("go.pl", ":- use_module(rules)."), ("rules.pl", "")],
            &[
                ("go.c", MAIN),
                ("lib.c", "// int main() {\nint f() { main(); }"),
                ("tests/a.c", MAIN),
            ],
            &[
                ("Go.java", "class Go { static void main(String[] a) {} }"),
                ("Bot.java", "class Bot {}"),
            ],
            &[("Broken.java", "class {"), ("notes.txt", "")],
            &[("connect4_ai.py", BOT), ("main.py", SAMPLE)],
            &[("ai.py", BOT), ("train.py", "from ai import *\ndef main(): score()\nmain()")],
            &[("player.py", BOT), ("main.py", "from player import score\nscore()")],
            &[("mine.py", "import player\nplayer.choose = 1\nplayer.main()"), ("player.py", BOT)],
            &[("ai.py", "import net"), ("net.py", "hello, protocol"), ("main.py", SAMPLE)],
            &[("a/__main__.py", "from .ai import main\nmain()"), ("a/ai.py", BOT)],
            &[("Ai.java", JAVA), ("Main.java", "class Main { void main() { new Ai(); } }")],
            &[("Go.java", "class Go { void main() { Ai.main(null); } }"), ("Ai.java", JAVA)],
        ];
        for files in cases {
            assert_eq!(entries(files), Ok(vec![files[0].0.into()]), "{files:?}");
        }
    }

    #[test]
    fn a_choice_by_name_alone_lists_the_other_bots() {
        let client = "class Dice: hello, protocol\ndef run(a): 0\nif __name__ == '': run(Dice())";
        for files in [
            [("player.py", BOT), ("connect4_ai.py", BOT)],
            [("main.py", "from client import run\nrun(Mine())"), ("client.py", client)],
        ] {
            assert_eq!(entries(&files).unwrap(), files.map(|(name, _)| name));
        }
    }

    #[test]
    fn a_tie_is_never_settled_by_a_guess() {
        let cases: [[(&str, &str); 2]; _] = [
            [("a.py", BOT), ("b.py", BOT)],
            [("bot.py", BOT), ("player.c", MAIN)],
            [("new/player.py", BOT), ("old/player.py", BOT)],
        ];
        for files in cases {
            let both = files.map(|(name, _)| name.to_owned()).to_vec();
            assert_eq!(entries(&files), Err(BotError::Unclear(both)));
        }
        assert_eq!(entries(&[("bot.rar", "")]), Err(BotError::NoEntry(vec!["bot.rar".into()])));
    }
}
