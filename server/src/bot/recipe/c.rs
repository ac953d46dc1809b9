//! Building C and C++.

use std::collections::BTreeSet;
use std::env::consts::EXE_SUFFIX;

use super::{BUILT, Build, Program, argument, strings, without_repeats};
use crate::bot::file_names::{file_name, folders_above};
use crate::bot::language::{Language, is_header, pattern};
use crate::bot::sources::Source;

/// That is C++20, by the name that older compilers know too.
const STANDARD: &str = "-std=gnu++2a";

pub(super) fn builds(program: &Program<'_>, is_alone: bool) -> Vec<Build> {
    let flags = [strings(["-O2", "-pthread"]), include_flags(program)].concat();
    let link = |compiler: &[&str], inputs: Vec<String>| {
        let compiler = compiler.iter().map(|word| word.to_string()).collect();
        let output = strings(["-o", &format!("{BUILT}/bot{EXE_SUFFIX}")]);
        [compiler, flags.clone(), output, inputs, strings(["-lm"])].concat()
    };
    let paths = |parts: &[&Source]| parts.iter().map(|part| argument(&part.path)).collect();
    let included = included_files(program);
    let mut builds = Vec::new();
    for mut parts in program.choices_of_sources(is_alone) {
        parts.retain(|part| {
            let is_included = included.contains(file_name(&part.path));
            part.path == program.entry.path || !(is_header(&part.path) || is_included)
        });
        let (c, cpp): (Vec<&Source>, Vec<&Source>) =
            parts.iter().partition(|part| part.language == Language::C);
        if cpp.is_empty() {
            builds.push(vec![link(&["cc"], paths(&c))]);
            continue;
        }
        // Each file is compiled in its own language, as `make` does.
        let (mut commands, mut inputs): (Build, Vec<String>) = (Vec::new(), paths(&cpp));
        for (number, part) in c.iter().enumerate() {
            let object = format!("{BUILT}/{number}.o");
            let rest = strings(["-c", "-o", &object, &argument(&part.path)]);
            commands.push([strings(["cc"]), flags.clone(), rest].concat());
            inputs.push(object);
        }
        commands.push(link(&["c++", STANDARD], inputs));
        builds.push(commands);
        // By hand, `c++ *.cpp *.c` takes every file for C++, and has the compiler's own standard.
        builds.extend((!c.is_empty()).then(|| vec![link(&["c++", STANDARD], paths(&parts))]));
        builds.push(vec![link(&["c++"], paths(&parts))]);
    }
    without_repeats(builds)
}

/// The name of each file that the program includes. A source file among them is compiled that way,
/// and must not be linked a second time.
fn included_files<'a>(program: &Program<'a>) -> BTreeSet<&'a str> {
    let directive = pattern!(r#"(?m)^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)"#);
    let found = program.reached.iter().flat_map(|source| directive.captures_iter(&source.text));
    found.filter_map(|found| Some(file_name(found.get(1)?.as_str()))).collect()
}

/// Every folder that leads to a header. The inner ones come after the system's, so that a
/// `src/util/time.h` does not hide `<time.h>`.
fn include_flags(program: &Program<'_>) -> Vec<String> {
    let headers = program.sources.iter().filter(|source| is_header(&source.path));
    let folders: BTreeSet<&str> =
        headers.flat_map(|one| folders_above(&one.path).skip(1)).collect();
    let flag = |folder: &str| {
        let folder = folder.trim_end_matches('/');
        format!("{}./{folder}", if folder.contains('/') { "-idirafter" } else { "-I" })
    };
    ["-I.".into()].into_iter().chain(folders.into_iter().map(flag)).collect()
}
