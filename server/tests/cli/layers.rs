//! Imports in `server/src` point one way.

use std::fs;
use std::path::Path;

use crate::support::root;

/// A folder may use those in earlier rows, but not one in its own row.
const LAYERS: [&[&str]; 11] = [
    &["common"],
    &["rules"],
    &["record"],
    &["settings"],
    &["process"],
    &["bot", "net"],
    &["referee"],
    &["check", "competition"],
    &["export", "grade"],
    &["terminal", "web"],
    &["cli"],
];

fn layer(folder: &str) -> Option<usize> {
    LAYERS.iter().position(|row| row.contains(&folder))
}

/// What is wrong with `source`, the text of the file at `path` under `src`.
fn faults(path: &str, source: &str) -> Vec<String> {
    let module: Vec<_> = path.trim_end_matches(".rs").split('/').filter(|&p| p != "mod").collect();
    let folder = module[0];
    let Some(own) = LAYERS.iter().position(|row| row.contains(&folder)) else {
        return vec![format!("{path} is in no layer")];
    };
    let is_allowed = |name: &str| match layer(name) {
        Some(other) => other < own || name == folder,
        None => false,
    };
    let names = names_from_the_root(source, module.len()).into_iter();
    names.filter(|name| !is_allowed(name)).map(|name| format!("{path} uses {name}")).collect()
}

/// The names that follow `crate::`, or enough `super::`s to reach the root from `depth`.
fn names_from_the_root(source: &str, depth: usize) -> Vec<&str> {
    // An inline module, such as `mod tests {`, is one deeper until the `}` at its own indent.
    let mut inline_modules = Vec::new();
    let (mut names, mut rest) = (Vec::new(), source);
    for line in source.split_inclusive('\n') {
        let (code, indent) = (line.trim(), line.len() - line.trim_start().len());
        if !code.starts_with("//") {
            for root in ["crate::".to_owned(), "super::".repeat(depth + inline_modules.len())] {
                for (at, _) in line.match_indices(&root) {
                    names.extend(first_names(&rest[at + root.len()..]));
                }
            }
            if code.ends_with('{') && code.split(' ').any(|word| word == "mod") {
                inline_modules.push(indent);
            } else if code == "}" && inline_modules.last() == Some(&indent) {
                inline_modules.pop();
            }
        }
        rest = &rest[line.len()..];
    }
    names
}

/// The first name of the path that `text` starts with, or of each path in its `{…}` group.
fn first_names(text: &str) -> Vec<&str> {
    let mut starts = vec![text];
    let mut open_braces = 0;
    for (at, character) in text.char_indices() {
        open_braces += i32::from(character == '{') - i32::from(character == '}');
        match (open_braces, character) {
            (..=0, _) => break,
            (1, '{' | ',') => starts.push(text[at + 1..].trim_start()),
            _ => {}
        }
    }
    let ends_a_name = |c: char| !c.is_alphanumeric() && c != '_' && c != '*';
    let names = starts.into_iter().filter_map(|start| start.split(ends_a_name).next());
    names.filter(|name| !name.is_empty()).collect()
}

/// The Rust files below `folder`, as paths that start with `prefix`.
fn rust_files(folder: &Path, prefix: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let path = format!("{prefix}{}", entry.file_name().display());
        if entry.path().is_dir() {
            paths.extend(rust_files(&entry.path(), &format!("{path}/")));
        } else if path.ends_with(".rs") {
            paths.push(path);
        }
    }
    paths
}

#[test]
fn each_folder_uses_only_earlier_ones() {
    let src = root().join("server/src");
    let mut paths = rust_files(&src, "");
    paths.retain(|path| path != "lib.rs" && path != "main.rs");
    assert!(paths.len() >= LAYERS.len(), "{paths:?}");
    let check = |path: &String| faults(path, &fs::read_to_string(src.join(path)).unwrap());
    let faults: Vec<_> = paths.iter().flat_map(check).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn the_check_finds_each_kind_of_fault() {
    for (path, source, fault) in [
        ("net/a.rs", "fn f() { crate::cli::main(); }", "uses cli"),
        ("net/a.rs", "use crate::{\n    record::{x, cli},\n    web,\n};", "uses web"),
        ("net/a.rs", "use super::super::referee::X;", "uses referee"),
        ("net/mod.rs", "use super::{common, web::X};", "uses web"),
        ("net/a.rs", "mod tests {\n    use super::super::super::web;\n}", "uses web"),
        ("net/a.rs", "mod tests {\n}\nuse super::super::web;", "uses web"),
        ("net/a.rs", "use crate::audit;", "uses audit"),
        ("net/a.rs", "use crate::*;", "uses *"),
        ("check/a.rs", "use crate::competition;", "uses competition"),
        ("web/a.rs", "use crate::terminal;", "uses terminal"),
        ("extra.rs", "", "is in no layer"),
        ("extra/mod.rs", "", "is in no layer"),
    ] {
        assert_eq!(faults(path, source), [format!("{path} {fault}")], "{source}");
    }
    let sound = "// crate::web\nuse crate::{net::X, record};\nuse super::web;\n\
                 mod tests {\n    use super::super::cli;\n}";
    assert_eq!(faults("net/a.rs", sound), [""; 0]);
}
