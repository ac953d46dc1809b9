//! Tells the compiler where the starter players, the Nim project page and `python/` are.
//!
//! A packaged crate holds only its own folder, which `starters`, a link to `../examples`, fills
//! in. A checkout on Windows has no links, but it does have `../examples`. The links
//! `nim.md` and `python` do the same for `../docs/reference/nim.md` and `../python`.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let crate_folder = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap());
    let has_links = crate_folder.join("starters").is_dir();
    let [starters, page, python] = match has_links {
        true => ["starters", "nim.md", "python"],
        false => ["../examples", "../docs/reference/nim.md", "../python"],
    };
    println!("cargo::rustc-env=STARTERS={starters}");
    println!("cargo::rustc-env=NIM_PAGE={page}");
    println!("cargo::rerun-if-changed=build.rs");
    // The compiler notices a changed page by itself, but not a new one.
    println!("cargo::rerun-if-changed=web");

    let mut entries = Vec::new();
    list_python_files(&crate_folder.join(python), "", &mut entries)?;
    entries.sort();
    let list = PathBuf::from(env::var_os("OUT_DIR").unwrap()).join("python_files.rs");
    fs::write(list, format!("&[{}]", entries.join(",\n")))
}

/// Adds `(name, text)` as Rust for each source file in `folder`. Tests and caches are left out.
fn list_python_files(folder: &Path, prefix: &str, entries: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = format!("{prefix}{}", path.file_name().unwrap().display());
        if path.is_dir() && name != "tests" {
            list_python_files(&path, &format!("{name}/"), entries)?;
        } else if name.ends_with(".py") {
            println!("cargo::rerun-if-changed={}", path.display());
            entries.push(format!("({name:?}, include_str!({path:?}))"));
        }
    }
    Ok(())
}
