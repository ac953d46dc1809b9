//! The languages that need no `bot.toml`, and the little that is read of their source.

use super::file_names::stem_and_extension;
pub use crate::rules::python::python_program;

/// Every language, for a message.
pub const NAMES: &str = "Python, Java, JavaScript, Prolog, C or C++";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Python,
    Java,
    JavaScript,
    Prolog,
    C,
    CPlusPlus,
}

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($text:expr) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($text).expect("it is valid"));
        &*PATTERN
    }};
}
pub(super) use pattern;

impl Language {
    /// The language of the source file at `path`.
    pub fn of(path: &str) -> Option<Language> {
        Some(match &*stem_and_extension(path).1 {
            "py" => Language::Python,
            "java" => Language::Java,
            "js" | "mjs" | "cjs" => Language::JavaScript,
            "pl" => Language::Prolog,
            "c" => Language::C,
            "cpp" | "cc" | "cxx" => Language::CPlusPlus,
            _ => return None,
        })
    }

    /// The program that runs a file of it as it is. `None` if it must be compiled.
    pub fn interpreter(self) -> Option<&'static str> {
        match self {
            Language::Python => Some(python_program()),
            Language::JavaScript => Some("node"),
            Language::Prolog => Some("swipl"),
            Language::Java | Language::C | Language::CPlusPlus => None,
        }
    }

    /// Whether `source` has a main function or guard. A script can also run without one.
    pub fn has_main(self, source: &str) -> bool {
        self.main_body(source).is_some()
    }

    /// The code of the main function or guard in `source`, if it has one.
    pub fn main_body(self, source: &str) -> Option<String> {
        let rest = |start: &regex_lite::Regex, code: &str| {
            start.find(code).map(|found| code[found.end()..].to_owned())
        };
        let after_start = match self {
            Language::Java | Language::C | Language::CPlusPlus if !source.contains("main") => None,
            Language::Python => return rest(pattern!(r"(?m)^if[\s(]+__name__\s*=="), source),
            Language::Prolog => return rest(pattern!(r":-\s*initialization\b"), source),
            Language::JavaScript => rest(
                pattern!(r"(?m)^if\b.*(require\.main|import\.meta\.(main|url|filename))"),
                source,
            ),
            Language::Java => JavaFile::read(source)
                .main_class
                .and_then(|_| rest(pattern!(r"\bvoid\s+main\s*\("), &bare_code(source))),
            Language::C | Language::CPlusPlus => {
                return rest(pattern!(r"\bmain\s*\([^;{]*\{"), &bare_code(source));
            }
        }?;
        let mut depth = 0;
        let closes_the_body = |c: char| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            c == '}' && depth == 0
        };
        after_start.split(closes_the_body).next().map(String::from)
    }

    /// Identifiers in `source`. They include the stem of every other source file that it uses.
    pub fn used_names(self, source: &str) -> Vec<&str> {
        match self {
            // A class needs no import from its own package.
            Language::Java => source.split(|c: char| !c.is_alphanumeric() && c != '_').collect(),
            _ => self.imported_names(source),
        }
    }

    /// The identifiers in a file's import lines. They include the stems of the imported files.
    pub fn imported_names(self, source: &str) -> Vec<&str> {
        let loading = match self {
            Language::Python => pattern!(
                r"(?m)^[ \t]*(?:import|from)[ \t][^#(\n]*(?:\([^)]*)?|(?:import_module|__import__)\(.*"
            ),
            Language::JavaScript => pattern!(r#"\b(?:from|import|require)\s*\(?\s*["'`]\.[^"'`]*"#),
            Language::Prolog => {
                pattern!(r"(?m)(?::-\s*\[|use_module|consult|ensure_loaded|include).*")
            }
            Language::C | Language::CPlusPlus => pattern!(r"(?m)^[ \t]*#[ \t]*include.*"),
            Language::Java => return Vec::new(),
        };
        let lines = loading.find_iter(source).map(|found| found.as_str());
        lines
            .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)))
            .collect()
    }
}

/// Whether the file at `path` is one that C or C++ includes.
pub fn is_header(path: &str) -> bool {
    matches!(&*stem_and_extension(path).1, "h" | "hpp" | "hh" | "hxx")
}

/// Whether the file at `path` is a jar or a class.
pub fn is_compiled_java(path: &str) -> bool {
    matches!(&*stem_and_extension(path).1, "jar" | "class")
}

/// C, C++ or Java source without its comments and its string and character literals.
pub fn bare_code(source: &str) -> String {
    pattern!(r#"(?s)//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'"#)
        .replace_all(source, " ")
        .into()
}

/// What must be known of a Java file to compile it and start it.
#[derive(Debug, Default)]
pub struct JavaFile {
    /// The compiler wants the file to be named after this.
    pub public_class: Option<String>,
    /// The class that has `main`, qualified with its package.
    pub main_class: Option<String>,
    /// The folders that its package stands for, as in `my/bot/`.
    pub package_path: String,
    /// Every class that it declares, other than the nested ones.
    pub classes: Vec<String>,
}

impl JavaFile {
    pub fn read(source: &str) -> JavaFile {
        let code = bare_code(source);
        let package = pattern!(r"\bpackage\s+([\w.]+)\s*;").captures(&code);
        let package = package.map(|found| format!("{}.", &found[1])).unwrap_or_default();
        let tokens = pattern!(
            r"[{}]|\bvoid\s+main\s*\(|\b(public\s+(?:\w+\s+)*?)?(?:class|interface|enum|record)\s+([^\s<({]+)"
        );
        let (mut file, mut depth, mut class) = (JavaFile::default(), 0, String::new());
        file.package_path = package.replace('.', "/");
        for token in tokens.captures_iter(&code) {
            match (&token[0], token.get(2)) {
                ("{", _) => depth += 1,
                ("}", _) => depth -= 1,
                (_, Some(name)) if depth == 0 => {
                    class = name.as_str().into();
                    file.classes.push(class.clone());
                    file.public_class = file.public_class.or(token.get(1).map(|_| class.clone()));
                }
                (_, None) if depth == 1 => {
                    file.main_class.get_or_insert_with(|| format!("{package}{class}"));
                }
                _ => {}
            }
        }
        file
    }
}
