//! What `bundle` says before it starts. `.ci/hand-in` checks the zip itself.

use std::process::Command;

/// The error message of `bundle`, when each program that it needs is at `path`.
fn error_message(path: &str, flags: &[&str]) -> String {
    let mut xtask = Command::new(env!("CARGO_BIN_EXE_xtask"));
    xtask.arg("bundle").args(flags).envs(["CHROMIUM", "PANDOC", "GIT"].map(|name| (name, path)));
    let output = xtask.output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn every_missing_program_is_named_with_how_to_install_it() {
    let said = error_message("no-such-program", &[]);
    assert!(said.contains("apt install pandoc") && said.contains("apt install chromium"), "{said}");
}

#[test]
fn a_template_must_be_a_docx_file() {
    let said = error_message(env!("CARGO"), &["--template", "Cargo.toml"]);
    assert!(said.contains("Cargo.toml is not a .docx file"), "{said}");
}
