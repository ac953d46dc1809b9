//! Tells the compiler where the starter players and the Nim project page are.
//!
//! A packaged crate holds only its own folder, which `starters`, a link to `../examples`, fills
//! in. A checkout on Windows has no links, but it does have `../examples`. The link
//! `nim.md` does the same for `../docs/reference/nim.md`.

fn main() {
    let crate_folder = std::path::PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap());
    let folder = if crate_folder.join("starters").is_dir() { "starters" } else { "../examples" };
    println!("cargo::rustc-env=STARTERS={folder}");
    let page = if folder == "starters" { "nim.md" } else { "../docs/reference/nim.md" };
    println!("cargo::rustc-env=NIM_PAGE={page}");
    println!("cargo::rerun-if-changed=build.rs");
    // The compiler notices a changed page by itself, but not a new one.
    println!("cargo::rerun-if-changed=web");
}
