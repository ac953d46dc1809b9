//! Finding a bot's entry point. A wrong guess would cost its author marks, so if two files are
//! equally likely, neither is chosen.

use super::BotError;
use super::file_names::stem_and_extension;
use super::files::Files;
use super::language::{Language, pattern};

/// What an entry point is usually called.
const USUAL_STEMS: [&str; 3] = ["player", "bot", "main"];

/// A source file.
#[derive(Debug, Clone)]
pub struct Source {
    pub path: String,
    pub language: Language,
    pub has_main: bool,
    pub is_test: bool,
    /// Whether it contains `hello`, the protocol's first message.
    says_hello: bool,
    /// See [`Language::imported_names`].
    imports: Vec<String>,
}

/// Every source file among `files` that is the author's own.
pub fn sources(files: &Files) -> Vec<Source> {
    let read = |path: &str| {
        let (language, text) = (Language::of(path)?, files.text(path));
        let test_names = pattern!(r"(^|/)([Tt]ests?[/_.]|[^/]*([_.]test|Tests?)\.\w+$)");
        Some(Source {
            path: path.into(),
            language,
            has_main: language.has_main(&text),
            is_test: test_names.is_match(path) || text.contains("import org.junit"),
            says_hello: text.contains("hello"),
            imports: language.imported_names(&text).into_iter().map(String::from).collect(),
        })
    };
    // `node_modules` is other people's code, and CMake leaves test programs in `CMakeFiles`.
    let is_own = |path: &&str| !path.contains("node_modules/") && !path.contains("CMakeFiles/");
    files.names().filter(is_own).filter_map(read).collect()
}

impl Source {
    fn stem(&self) -> &str {
        stem_and_extension(&self.path).0
    }

    fn has_usual_name(&self) -> bool {
        USUAL_STEMS.contains(&&*self.stem().to_lowercase())
    }

    fn is_imported_by_any(&self, others: &[&Source]) -> bool {
        let mut others = others.iter().filter(|other| other.path != self.path);
        others.any(|other| {
            other.language == self.language && other.imports.iter().any(|word| word == self.stem())
        })
    }
}

/// The entry point among `sources`, which are those of `files`.
pub fn find<'a>(sources: &'a [Source], files: &Files) -> Result<&'a Source, BotError> {
    let own = prefer(sources.iter().collect(), |one, _| !one.is_test);
    // With nothing else to go by, a compiler's error tells more than we could.
    let runnable = prefer(own, |one, all| {
        one.has_main || (one.language.interpreter().is_some() && !one.is_imported_by_any(all))
    });
    let named = prefer(runnable, |one, _| one.has_usual_name());
    let likeliest = prefer(named, |one, all| {
        (one.has_usual_name() || one.says_hello) && !one.is_imported_by_any(all)
    });
    match likeliest[..] {
        [only] => Ok(only),
        [] => Err(BotError::NoEntry(files.names().map(String::from).collect())),
        _ => Err(BotError::Unclear(likeliest.iter().map(|one| one.path.clone()).collect())),
    }
}

/// Those of `all` that pass `test`, or all of them if none does.
fn prefer(all: Vec<&Source>, test: impl Fn(&Source, &[&Source]) -> bool) -> Vec<&Source> {
    let passed: Vec<&Source> = all.iter().copied().filter(|one| test(one, &all)).collect();
    if passed.is_empty() { all } else { passed }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(given: &[(&str, &str)]) -> Result<String, BotError> {
        let mut files = Files::default();
        for (name, text) in given {
            files.insert(name, text.as_bytes().into()).unwrap();
        }
        find(&sources(&files), &files).map(|entry| entry.path.clone())
    }

    const GUARD: &str = "hello\nif __name__ == '__main__': main()";
    const MAIN: &str = "int main(void) { }";

    #[test]
    fn the_file_that_starts_the_others_is_found() {
        let cases: [&[(&str, &str)]; 10] = [
            &[("mine.py", "from search import best"), ("search.py", "")],
            &[("player.py", GUARD), ("train.py", "import player"), ("test_player.py", GUARD)],
            &[("main.py", "import player"), ("player.py", GUARD)],
            &[("mine.py", GUARD), ("plot.py", "")],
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
        ];
        for files in cases {
            assert_eq!(entry(files).as_deref(), Ok(files[0].0), "{files:?}");
        }
    }

    #[test]
    fn a_doubt_is_never_settled_by_a_guess() {
        let cases: [[(&str, &str); 2]; 4] = [
            [("a.py", GUARD), ("b.py", GUARD)],
            [("alpha.py", GUARD), ("train.py", "import alpha")],
            [("bot.py", GUARD), ("player.c", MAIN)],
            [("new/player.py", GUARD), ("old/player.py", GUARD)],
        ];
        for files in cases {
            let both = files.map(|(name, _)| name.to_owned()).to_vec();
            assert_eq!(entry(&files), Err(BotError::Unclear(both)));
        }
        assert_eq!(entry(&[("bot.rar", "")]), Err(BotError::NoEntry(vec!["bot.rar".into()])));
    }
}
