//! Reading what a compiler or a crashed program printed, to tell whether its author is to blame.

use std::path::Path;

use player_agent::Kind;
use protocol::text::excerpt;
use walkdir::WalkDir;

use super::file_names::{file_name, stem_and_extension};
use super::files::Files;
use super::language::pattern;

/// The first line of a compiler's or a runtime's `output` that names an error.
pub fn error_line(output: &str) -> Option<String> {
    let pattern = pattern!(
        r"\berror:|\w(Error|Exception)(:|$)|undefined reference|multiple definition|^ERROR"
    );
    first_line(output, pattern)
}

/// The line of a program's `output` that says it lacks a package or a library, if one does.
pub fn missing_package(output: &str) -> Option<String> {
    let pattern = pattern!(
        r"ModuleNotFoundError|cannot open shared object|No module named|Cannot find (module|package)|NoClassDefFoundError|loading shared libraries|source_sink `library|cannot load such file|Can't locate \S+ in @INC|command not found|: not found$|interpreter was not found|not found; check the spelling"
    );
    first_line(output, pattern)
}

/// The line of a function bot's `output` in which our `python/` says that the rules went wrong.
pub fn rules_at_fault(output: &str) -> Option<String> {
    first_line(output, pattern!(r"^the rules (raised|gave another position)"))
}

/// The line of a script's `output` that a later Python, or a machine with a screen, may not print.
pub fn needs_another_machine(output: &str) -> Option<String> {
    // Python 3.12 brought the `type` statement, type parameters and freer f-strings.
    let later_syntax = pattern!(r"(?m)^\s*(type \w+.*=|(def|class) \w+\[|match .*:$)|f-string");
    if output.contains("SyntaxError") && later_syntax.is_match(output) {
        return error_line(output);
    }
    first_line(
        output,
        pattern!(
            r"cannot import name .* \((.*[/\\][Ll]ib[/\\]|unknown location)|^AttributeError: module '(typing|itertools|functools|math|random|enum|datetime|statistics|asyncio|numpy)'|for \|: 'type'|no display name|No available video device|HeadlessException|UnsupportedClassVersionError"
        ),
    )
}

fn first_line(output: &str, pattern: &regex_lite::Regex) -> Option<String> {
    let line = output.lines().find(|line| pattern.is_match(line))?;
    Some(excerpt(line.trim().as_bytes()))
}

/// The file among `files` in which a compiler's `output` shows a plain error: one that no other
/// compiler, library or machine would mend.
pub(super) fn file_with_plain_error(output: &str, files: &Files) -> Option<String> {
    let may_be_the_machines = pattern!(
        r"No such file or directory|file not found|package \S+ does not exist|cannot access|duplicate class|unmappable character|Permission denied|Operation not permitted|No space left|[Oo]ut of memory|OutOfMemory|internal compiler error|#error|-Werror|preview feature|not supported in -source|only available (with|from)|defined in header|did you forget to .#include|(member of|in namespace) .std\b"
    );
    if may_be_the_machines.is_match(output) || lacks_a_java_class(output, files) {
        return None;
    }
    let first = output.lines().find(|line| line.contains("error:"))?;
    let place = pattern!(r"^(?:\.\.?/)*(.+?):\d+:(?:\d+:)? error:").captures(first)?;
    // A Makefile may have run the compiler in a subfolder.
    files.names().find(|name| Path::new(name).ends_with(&place[1])).map(String::from)
}

/// Whether another way of building, which printed `output`, failed only by how it differs from the
/// first. It may lack the `faulty_code` that the first way choked on, or have an older standard.
pub(super) fn fails_by_its_own_means(output: &str, faulty_code: &str) -> bool {
    let mut undefined = pattern!(r"undefined reference to .(?:\w+::)*(\w+)").captures_iter(output);
    let words = || faulty_code.split(|c: char| !c.is_alphanumeric() && c != '_');
    undefined.any(|name| words().any(|word| *word == name[1]))
        || pattern!(r"[Cc]\+\+2[0a]").is_match(output)
}

/// Whether `javac` missed a class, or a member of a class that is not among `files`. That may come
/// from the course, from a library or from a later Java.
fn lacks_a_java_class(output: &str, files: &Files) -> bool {
    let is_own = |class: &str| {
        let declaration =
            ["class", "interface", "enum", "record"].map(|it| format!("{it} {class}"));
        let sources = files.names().filter(|name| stem_and_extension(name).1 == "java");
        sources
            .map(|name| files.text(name))
            .any(|code| declaration.iter().any(|it| code.contains(it)))
    };
    let mut owners =
        pattern!(r"location: (?:class|interface|.* of type) (?:\w+\.)*(\w+)").captures_iter(output);
    pattern!(r"symbol: +(class |variable [A-Z](\w*[a-z]|[A-Z]?\b))").is_match(output)
        || owners.any(|owner| owner[1].starts_with(char::is_uppercase) && !is_own(&owner[1]))
}

/// What to tell the teacher if `output` says that a module or a file is missing, though the bot of
/// this `kind` has one of that name. It is then no [`missing_package`] to install.
pub fn overlooked_file(kind: &Kind, output: &str) -> Option<String> {
    let copy = kind.folder()?;
    let missing = pattern!(
        r#"(?:No module named|Cannot find module|[Nn]o such file or directory(?::|, open)) ['"]([^'"\n]+)|(?:FileNotFound|NoSuchFile)Exception: ([^(\n]+)"#
    );
    let found = missing.captures_iter(output).last()?;
    let wanted = found.get(1).or(found.get(2))?.as_str().trim();
    let separators = if found[0].starts_with("No module") { &['.'][..] } else { &['/', '\\'] };
    let (name, shown) = (wanted.rsplit(separators).next()?, excerpt(wanted.as_bytes()));
    let inside = WalkDir::new(copy).min_depth(1).sort_by_file_name().into_iter().flatten();
    let mut paths =
        inside.filter_map(|one| Some(one.path().strip_prefix(copy).ok()?.to_str()?.to_owned()));
    let file = paths.find(|path| {
        let (stem, extension) = stem_and_extension(path);
        file_name(path).eq_ignore_ascii_case(name)
            || (stem.eq_ignore_ascii_case(name) && matches!(&*extension, "py" | "js"))
    })?;
    Some(format!(
        "it did not find {shown}, though it has {file}; correct that file's name or place, and run \
         this again"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_error_in_its_own_source_is_the_authors() {
        let files = Files::of_texts(&[("src/a.c", ""), ("A.java", "class A {}")]);
        let unknown = "A.java:3: error: cannot find symbol\n  symbol:  ";
        for (output, file) in [
            ("src/a.c: In function:\nsrc/a.c:1:25: error: 'x' undeclared", Some("src/a.c")),
            ("cc -c a.c\na.c:1:2: error: expected ';'\nmake: *** Error 1", Some("src/a.c")),
            ("A.java:5: error: ';' expected", Some("A.java")),
            (&format!("{unknown} variable depht\n  location: class A"), Some("A.java")),
            (&format!("{unknown} class Board\n  location: class A"), None),
            (&format!("{unknown} method getFirst()\n  location: variable a of type List<A>"), None),
            ("A.java:1: error: package org.json does not exist", None),
            ("src/a.c:1:10: fatal error: omp.h: No such file or directory", None),
            ("src/a.c:4:8: error: 'print' is not a member of 'std'", None),
            ("/usr/include/x.h:1:1: error: expected ';'", None),
            ("a.c:(.text+0x5): undefined reference to `f'\ncollect2: error: ld returned 1", None),
            ("sh: 1: cmake: not found", None),
        ] {
            assert_eq!(file_with_plain_error(output, &files).as_deref(), file, "{output}");
        }
    }
}
