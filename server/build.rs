//! Tells the compiler where the starter players are.
//!
//! A packaged crate holds only its own folder, which `starters`, a link to `../examples`, fills
//! in. A checkout on Windows has no links, but it does have `../examples`.

fn main() {
    let crate_folder = std::path::PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap());
    let folder = if crate_folder.join("starters").is_dir() { "starters" } else { "../examples" };
    println!("cargo::rustc-env=STARTERS={folder}");
    println!("cargo::rerun-if-changed=build.rs");
}
