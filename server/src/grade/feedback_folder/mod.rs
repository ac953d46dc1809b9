//! The `feedback` folder, which holds our pages and whatever the teacher puts there.
//!
//! Each page ends in a signature: a comment with a hash of its name and its text. Only a page whose
//! signature still holds is replaced or removed.

pub mod unsigned;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use sha2::{Digest, Sha256};

use self::unsigned::UnsignedPage;
use super::gradebook::history::History;
use super::marks::Grade;
use crate::common::output_files::FEEDBACK;
use crate::common::words::file_word;
use crate::competition::plan::cut_names;
use crate::competition::store::stored::{self, Readers};

const SIGNATURE_START: &str = "\n<!-- referee page ";

pub struct FeedbackFolder<'a> {
    pub path: PathBuf,
    history: &'a History,
}

/// What became of a student's page.
pub enum Page {
    UpToDate,
    /// The teacher's file has its name, and was not made from this page.
    Outdated,
}

impl<'a> FeedbackFolder<'a> {
    pub fn make(out: &Path, history: &'a History) -> anyhow::Result<FeedbackFolder<'a>> {
        let path = out.join(FEEDBACK);
        fs::create_dir_all(&path).with_context(|| format!("cannot make {}", path.display()))?;
        Ok(FeedbackFolder { path, history })
    }

    /// Writes `page` under this `name`, unless it is there already, or the teacher's file is.
    pub fn write(&self, name: &str, page: &str) -> anyhow::Result<Page> {
        let (path, signature) = (self.path.join(name), signature(name, page));
        if path.is_file() {
            let there = read(&path).with_context(|| format!("cannot read {}", path.display()))?;
            if there.contains(signature.trim()) {
                return Ok(Page::UpToDate);
            }
            if !self.release(name, &there)? {
                return Ok(Page::Outdated);
            }
        }
        stored::replace(&path, &format!("{page}{signature}"), Readers::Anyone)?;
        Ok(Page::UpToDate)
    }

    /// Removes our pages, other than those with these `names`.
    pub fn remove_others(&self, names: &[String]) -> anyhow::Result<()> {
        let names: HashSet<&str> = names.iter().map(String::as_str).collect();
        for path in html_files(&self.path) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if !names.contains(&*name) && self.release(&name, &read(&path).unwrap_or_default())? {
                fs::remove_file(&path)
                    .with_context(|| format!("cannot remove {}", path.display()))?;
            }
        }
        Ok(())
    }

    /// Whether the file with this `name` and `text` may go, since it is our page and is unedited.
    fn release(&self, name: &str, text: &str) -> anyhow::Result<bool> {
        if let Some((page, _)) = text.rsplit_once(SIGNATURE_START) {
            return Ok(text[page.len()..] == signature(name, page));
        }
        let is_ours = UnsignedPage::read(name, text).is_some_and(|page| page.looks_unedited);
        if is_ours {
            // Without a signature a small edit may not show, so the page is not thrown away.
            self.history.keep_copy(&self.path.join(name))?;
        }
        Ok(is_ours)
    }
}

/// The name is signed too, so that the teacher's copy of a page is not taken for ours.
fn signature(name: &str, page: &str) -> String {
    let hash = Sha256::new().chain_update(name).chain_update(page).finalize();
    format!("{SIGNATURE_START}{hash:.32x} -->\n")
}

fn read(path: &Path) -> std::io::Result<String> {
    fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

fn html_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some_and(|one| one == "html") && path.is_file())
}

/// The name of each student's page. No two are alike, even on a file system that ignores case.
pub fn page_names(grades: &[Grade<'_>]) -> Vec<String> {
    let mut taken = HashSet::new();
    let page = |grade: &Grade<'_>| {
        // A page keeps the file name that it has always had, which also fits any file system.
        let stem = file_word(&cut_names::of_submission(&grade.submission.player_name));
        let others = (2..).map(|copy| format!("{stem}.{copy}.html"));
        let mut names = [format!("{stem}.html")].into_iter().chain(others);
        names.find(|name| taken.insert(name.clone())).unwrap_or_default()
    };
    grades.iter().map(page).collect()
}
