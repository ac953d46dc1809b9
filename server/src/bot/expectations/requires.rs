//! `requires`: the packages and programs that must be there before any game is played.

use anyhow::{bail, ensure};

use crate::bot::copy::Copies;
use crate::bot::files::Files;
use crate::bot::language::{pattern, python_program};
use crate::bot::own_files::is_environment;
use crate::bot::{BotError, tools};

const PROBE: &str = include_str!("requires.py");

/// Parses one name.
pub fn name(text: &str) -> anyhow::Result<String> {
    let is_name = pattern!(r"^\w[\w.+-]*$").is_match(text.trim());
    ensure!(is_name, "give the name of one package or program with no version, such as numpy");
    Ok(text.trim().into())
}

/// Checks that a bot would find each of `names`, as a program or as a Python package.
pub fn check(names: &[String], copies: &Copies) -> anyhow::Result<()> {
    let not_programs = names.iter().filter(|name| which::which(name).is_err());
    let (tools, packages): (Vec<_>, Vec<_>) =
        not_programs.partition(|name| tools::is_well_known(name));
    let mut problems: Vec<String> =
        tools.iter().map(|tool| format!("{tool} is not on PATH: install it")).collect();
    for line in probe(&packages, copies)?.lines() {
        match line.splitn(3, ' ').collect::<Vec<_>>()[..] {
            ["missing", name] => problems.push(advice_on_missing(name, copies)),
            ["broken", name, error] => {
                problems.push(format!("importing {name} fails with {error}: install it again"));
            }
            _ => {}
        }
    }
    ensure!(problems.is_empty(), "this machine lacks what is required: {}", problems.join("; "));
    Ok(())
}

/// What the [`PROBE`] prints for `packages`, when it is confined as a build is.
fn probe(packages: &[&String], copies: &Copies) -> anyhow::Result<String> {
    if packages.is_empty() {
        return Ok(String::new());
    }
    let names = packages.iter().map(|name| name.as_str());
    let command =
        [python_program(), "-c", PROBE].into_iter().chain(names).map(String::from).collect();
    match copies.try_build(&Files::default(), &[vec![command]]) {
        Ok(()) => Ok(String::new()),
        Err(BotError::Build { output, .. })
            if pattern!(r"(?m)^(missing|broken) ").is_match(&output) =>
        {
            Ok(output)
        }
        Err(BotError::Build { failure, output, .. }) => {
            bail!("cannot check what is required, since Python {failure}\n{}", output.trim_end())
        }
        Err(error) => Err(error.into()),
    }
}

/// The command that installs a package for our Python. Debian's and Homebrew's refuse one outside a
/// virtual environment.
fn install_command(package: &str) -> String {
    let python = which::which(python_program()).unwrap_or_else(|_| python_program().into());
    if cfg!(windows) || python.ancestors().nth(2).is_some_and(is_environment) {
        return format!("{} -m pip install {package}", python.display());
    }
    format!(
        "python3 -m venv --system-site-packages ~/referee-env && \
         source ~/referee-env/bin/activate && python3 -m pip install {package}"
    )
}

fn advice_on_missing(name: &str, copies: &Copies) -> String {
    let install = install_command(name);
    let unconfined = Copies { folder: None, sandbox: None, time: copies.time };
    let is_found_outside = copies.sandbox.is_some()
        && probe(&[&name.to_owned()], &unconfined).is_ok_and(|printed| printed.is_empty());
    if is_found_outside {
        format!("{name} is found only outside the sandbox, as through PYTHONPATH: run `{install}`")
    } else {
        format!(
            "{name} is neither a Python package nor a program on PATH: if it is a package, run \
             `{install}`"
        )
    }
}
