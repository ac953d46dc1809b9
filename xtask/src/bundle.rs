//! The hand-in: results, screenshots, documents and source in one zip.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::browser::Gui;
use crate::documents;
use crate::presets::{self, PRESETS};
use crate::programs::{self, CHROMIUM, GIT, PANDOC, output, root};

/// Writes target/hand-in.zip. An earlier one is replaced only once the new one is complete.
pub fn write(template: Option<&Path>) -> Result<PathBuf> {
    let [chromium, pandoc, git] = programs::find([CHROMIUM, PANDOC, GIT])?;
    let template = template.map(documents::check_template).transpose()?;
    let listing = output(Command::new(git).args(["ls-files", "-z"]).current_dir(root()));
    let listing = listing.context("the hand-in is built from a git checkout")?;
    ensure!(!listing.is_empty(), "git lists no source here; add the files with `git add`");
    let referee = programs::referee()?;

    let scratch = tempfile::tempdir()?;
    let (stage, logs) = (scratch.path().join("stage"), scratch.path().join("logs"));
    fs::create_dir(&logs)?;
    let gui = Gui::start(&referee, &logs)?;
    for (preset, _) in PRESETS {
        eprintln!("playing {preset}");
        let file = |ending: &str| stage.join(preset).join(format!("{preset}.{ending}"));
        fs::create_dir_all(stage.join(preset))?;
        fs::write(file("toml"), presets::settings(preset))?;
        presets::play(&referee, &file("toml"), &stage, preset, preset)?;
        fs::copy(file("jsonl"), logs.join(format!("{preset}.jsonl")))?;
        let page = format!("/replay?log={preset}.jsonl&game=1&ply=end");
        gui.screenshot(&chromium, &page, &file("png"))?;
    }
    fs::write(stage.join("nim/project.html"), gui.fetch("/nim/project.html")?)?;
    eprintln!("writing the documents");
    documents::write(&pandoc, &stage, template.as_deref())?;

    fs::create_dir_all(root().join("target"))?;
    let (unfinished, path) =
        (root().join("target/hand-in.part"), root().join("target/hand-in.zip"));
    let mut zip = ZipWriter::new(File::create(&unfinished)?);
    for folder in sorted(&stage)? {
        for file in sorted(&folder)? {
            let name = file.strip_prefix(&stage)?.to_string_lossy().replace('\\', "/");
            add(&mut zip, &name, &file)?;
        }
    }
    for name in listing.split_terminator('\0') {
        add(&mut zip, &format!("source/{name}"), &root().join(name))?;
    }
    zip.finish()?;
    fs::rename(unfinished, &path)?;
    Ok(path)
}

fn sorted(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// Adds the file or the folder at `path`. Links are followed, since many unzip programs cannot make them.
fn add(zip: &mut ZipWriter<File>, name: &str, path: &Path) -> Result<()> {
    // A link leads to a whole folder, with what Python has left in it.
    if path.ends_with("__pycache__") {
        return Ok(());
    }
    if path.is_dir() {
        return sorted(path)?.iter().try_for_each(|inner| {
            let last = inner.file_name().unwrap_or_default().to_string_lossy();
            add(zip, &format!("{name}/{last}"), inner)
        });
    }
    if !path.exists() {
        // Deleted from the checkout, but not yet from git.
        return Ok(());
    }
    let contents = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let mode = if contents.starts_with(b"#!/") { 0o755 } else { 0o644 };
    zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
    Ok(zip.write_all(&contents)?)
}
