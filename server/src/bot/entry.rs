//! Finding a bot's entry point. A wrong guess would cost its author marks, so a guess is reported
//! as one, and if two files are equally likely, neither is chosen.

use std::collections::BTreeSet;

use player_agent::EntryKind;

use super::files::Files;
use super::language::{Language, is_header, pattern};
use super::manifest::Manifest;
use super::sources::{Source, Sources};
use super::{BotError, function};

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

/// The entry point among `sources`, which are those of `files`. Those at the paths `added` are the
/// teacher's.
pub fn find<'a>(
    sources: &'a Sources,
    files: &Files,
    added: &[String],
) -> Result<Entry<'a>, BotError> {
    let is_function = |one: &&Source| function::entry_kind(one, sources) == EntryKind::Function;
    let is_a_sample = |one: &&Source| {
        sources.reached_from(one).iter().all(|part| added.contains(&part.path)) && is_function(one)
    };
    let all = sources.iter().filter(|one| !is_header(&one.path) && !is_a_sample(one)).collect();
    let own = prefer(all, |one| !one.is_test);
    let functions: Vec<&Source> = own.iter().copied().filter(is_function).collect();
    let is_a_program = |one: &&Source| match one.language {
        Language::Python => reaches_when_run(one, sources, function::says_hello),
        _ => speaks_the_protocol(one, sources),
    };
    if !functions.is_empty()
        && Manifest::of(files)?.allows_function()
        && !own.iter().any(is_a_program)
    {
        return find_function(functions, sources);
    }
    let mut entry = find_program(own, sources, files)?;
    let reached = sources.reached_from(entry.source);
    let is_rival = |one: &&Source| {
        pattern!(r"(?m)^def choose_action\(\s*game\b").is_match(&one.text)
            && !reached.iter().any(|part| part.path == one.path)
            && !entry.others.contains(&one.path)
    };
    let rivals: Vec<&Source> = functions.into_iter().filter(is_rival).collect();
    entry.others.extend(paths(&rivals));
    Ok(entry)
}

/// The bot among `functions`, each of which defines `choose_action` or imports it.
fn find_function<'a>(
    functions: Vec<&'a Source>,
    sources: &'a Sources,
) -> Result<Entry<'a>, BotError> {
    // A file that only imports the function is usually a demo, unless its name says otherwise.
    let is_named_as_a_bot =
        |one: &Source| ["bot", "player", "agent"].contains(&&*one.stem().to_lowercase());
    let bots = prefer(functions.clone(), |one| {
        function::defines_function(one) || (is_named_as_a_bot(one) && !one.has_main)
    });
    let named = prefer(prefer(bots.clone(), is_named_as_a_bot), has_usual_name);
    let (inner, tried) = (imported_by(&named, sources), imported_by(&functions, sources));
    let outermost = prefer(named, |one| !inner.contains(&*one.path));
    let source = match prefer(outermost, |one| tried.contains(&*one.path))[..] {
        [only] => only,
        ref several => return Err(BotError::Unclear(paths(several))),
    };
    let reached = sources.reached_from(source);
    let is_rival = |one: &&Source| !reached.iter().any(|part| part.path == one.path);
    let others = paths(&bots.into_iter().filter(is_rival).collect::<Vec<_>>());
    Ok(Entry { source, others, overrules_names: false })
}

/// The program among the author's `own` files.
fn find_program<'a>(
    own: Vec<&'a Source>,
    sources: &'a Sources,
    files: &Files,
) -> Result<Entry<'a>, BotError> {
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

fn has_usual_name(source: &Source) -> bool {
    USUAL_STEMS.contains(&&*source.stem().to_lowercase())
}

/// Those of `programs` that look most like a bot by their names.
fn by_name<'a>(programs: Vec<&'a Source>, sources: &Sources) -> Vec<&'a Source> {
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
    reaches_when_run(program, sources, joins_a_match)
}

/// Whether `program`, or a file that runs as a part of it, passes `test`.
pub fn reaches_when_run(
    program: &Source,
    sources: &Sources,
    test: impl Fn(&Source) -> bool,
) -> bool {
    let is_run = |from: &Source, to: &Source| !to.has_main || launch(from, to) != Launch::No;
    sources.reached_through(program, is_run).into_iter().any(test)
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
        let entry = find(&sources, &files, &[])?;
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
    fn the_file_with_the_function_is_found() {
        const FUNCTION: &str = "def choose_action(game, state): 0";
        const DEMO: &str = "from mine import choose_action\nif __name__ == '__main__': play()";
        const CLIENT: &str = "import mine\nsend({'type': 'hello', 'protocol': 1})";
        let cases: [&[(&str, &str)]; _] = [
            &[("mine.py", FUNCTION), ("hex.py", "class Hex: 0"), ("main.py", SAMPLE)],
            &[("mine.py", FUNCTION), ("main.py", DEMO), ("test_mine.py", FUNCTION)],
            &[("bot.py", "from mine import choose_action"), ("mine.py", FUNCTION)],
            &[("top.py", "import mine\nchoose_action = mine.make()"), ("mine.py", FUNCTION)],
            &[("client.py", CLIENT), ("mine.py", FUNCTION)],
        ];
        for files in cases {
            assert_eq!(entries(files), Ok(vec![files[0].0.into()]), "{files:?}");
        }
        for files in [
            [("bot.py", FUNCTION), ("old.py", FUNCTION)],
            [("player.py", CLIENT), ("bot.py", FUNCTION)],
        ] {
            assert_eq!(entries(&files).unwrap(), files.map(|(name, _)| name));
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
