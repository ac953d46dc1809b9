//! The two .docx documents, made by pandoc from the manual and from this run's results.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::presets::PRESETS;
use crate::programs::{output, root};

/// Where the results go among a document's pages.
const RESULTS: &str = "results";

/// Each document's file, its title, and its pages under docs/.
const DOCUMENTS: [(&str, &str, &[&str]); 2] = [
    (
        "project",
        "Project document",
        &[
            "../README",
            "reference/rules",
            "reference/matches",
            "reference/browser",
            RESULTS,
            "reference/nim",
        ],
    ),
    (
        "technical",
        "Technical document",
        &[
            "internals/architecture",
            "reference/protocol",
            "internals/search",
            "reference/solve",
            "reference/logs",
            "reference/log-format",
            "reference/seeds",
            "reference/http",
            "internals/performance",
        ],
    ),
];

/// The full path of `--template`, if it is a .docx file.
pub fn check_template(path: &Path) -> Result<PathBuf> {
    let name = path.display();
    let file = File::open(path).with_context(|| format!("cannot read --template {name}"))?;
    let archive = zip::ZipArchive::new(file).ok();
    archive.and_then(|archive| archive.index_for_name("word/styles.xml")).with_context(|| {
        format!("--template {name} is not a .docx file; save it as one from a word processor")
    })?;
    Ok(std::path::absolute(path)?)
}

/// Writes `stage`/ttt6doc from the presets' folders beside it.
pub fn write(pandoc: &Path, stage: &Path, template: Option<&Path>) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let results_page = scratch.path().join("results.md");
    fs::write(&results_page, results(stage)?)?;
    fs::create_dir(stage.join("ttt6doc"))?;
    let pictures = std::env::join_paths([stage, root(), &root().join("docs/reference")])?;
    for (file, title, pages) in DOCUMENTS {
        let mut command = Command::new(pandoc);
        command.args(["--from=gfm", "--number-sections", "--fail-if-warnings", "--metadata"]);
        command.arg(format!("title=referee: {title}")).arg("--resource-path").arg(&pictures);
        command.arg("--lua-filter").arg(root().join("xtask/paper.lua"));
        command.args(template.iter().flat_map(|path| [Path::new("--reference-doc"), path]));
        command.args(pages.iter().map(|&page| match page {
            RESULTS => results_page.clone(),
            _ => root().join(format!("docs/{page}.md")),
        }));
        output(command.arg("--output").arg(stage.join(format!("ttt6doc/{file}.docx"))))?;
    }
    Ok(())
}

/// Each preset's heading line, summary and screenshot.
fn results(stage: &Path) -> Result<String> {
    let mut page = String::from(
        "# Results\n\nEach preset was played and verified when this document was made. Its \
         folder holds the settings, the log and every move. The picture shows its first game.\n",
    );
    for (preset, _) in PRESETS {
        let text = fs::read_to_string(stage.join(preset).join(format!("{preset}-out.txt")))?;
        let heading = text.lines().next().unwrap_or_default();
        let summary = &text[text.rfind("Seat  Player").context("a run has no summary")?..];
        page += &format!(
            "\n<!-- new page -->\n\n## {preset}\n\n{heading}.\n\n```text\n{summary}```\n\n\
             ![{preset} in the browser]({preset}/{preset}.png)\n"
        );
    }
    Ok(page)
}
