//! The copy of an assignment that a class may have: a folder with all that it takes to try a
//! player, and with nothing that is for the teacher alone.

mod editor;

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail};
use clap::{Arg, Command};
use player_agent::sandbox::AllowedPath;
use player_agent::{PlayerSpec, real_path};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use self::editor::Editor;
use super::import::ImportFlags;
use super::opponent::{Opponent, paths_of};
use crate::bot::files::{Files, copied_as};
use crate::bot::submissions::DownloadFlags;
use crate::common::text_file;
use crate::common::words::{list, shell_word};
use crate::rules::{self, LoadedRules, Param, starter};
use crate::settings::file::{Setting, flag_name};
use crate::settings::{BadSetting, FileFolder, find_preset, holds, is_among};

/// The keys whose files a student needs. Any other path is of the teacher's machine.
const NEEDED: [&str; 2] = ["add", "book"];

/// The other keys that are about one grading, or about the machine that it runs on.
const PRIVATE: [&str; 9] =
    ["seed", "shard", "gradescope", "one", "concurrency", "pin", "no-pin", "bind", "port"];

/// Who plays in the place of a program of the teacher's, which may be the model solution.
const STAND_IN: &str = "alphabeta:level=3";
const HOSTED_STAND_IN: &str = "mcts:level=3";

/// The key that tells `grade` that a student is running it.
const MARK: &str = "class-copy";

const STARTER: &str = "bot.py";

/// A seed that is shorter than this may be in a file by chance.
const TELLING_LENGTH: usize = 8;

/// The copy, before it is written.
#[derive(Default)]
pub struct ClassCopy {
    /// The assignment, under its own name, and the files that it needs.
    files: Files,
    /// What the teacher is told about it, a line each.
    pub notes: Vec<String>,
}

impl ClassCopy {
    /// The copy of the assignment at `path`, whose `settings` are flags of `grade`. Any other key
    /// is left out.
    pub fn of(path: &Path, settings: &[Setting], grade: &Command) -> anyhow::Result<ClassCopy> {
        settings.iter().try_for_each(|setting| setting.check(grade, path))?;
        let values =
            |id| settings.iter().filter(move |one| one.id == id).flat_map(|one| one.values());
        let opponents: Vec<Opponent> =
            values("opponent").map(str::parse).collect::<Result<_, _>>()?;
        if opponents.is_empty() {
            let problem = "it has no opponent: add an [[opponent]] with player, need and marks";
            bail!(BadSetting::new(problem).in_file(path));
        }
        let seed = values("seed").next().map(str::trim);
        let params: Vec<Param> = values("param").map(str::parse).collect::<Result<_, _>>()?;
        let hosted = values("preset").find(|game| rules::is_named_by(game));
        let hosted = hosted.map(|game| rules::load(game, &Param::by_name(&params))).transpose();
        let text = text_file::read(path)?;
        let mut draft = Draft {
            hosted: hosted.map_err(|error| BadSetting::from(error).in_file(path))?,
            original: path,
            folder: FileFolder::of(path),
            opponents: &opponents,
            editor: Editor::new(&text),
            heading: format!("{MARK} = true\n"),
            copy: ClassCopy::default(),
        };
        draft
            .edit_keys(DeTable::parse(&text)?.get_ref(), grade)
            .map_err(|bad| bad.in_file(path))?;
        draft.editor.remove_comments(|comment| {
            comment.to_lowercase().contains("seed")
                || seed.is_some_and(|seed| has_word(comment, seed))
        });

        let Draft { editor, heading, hosted, mut copy, .. } = draft;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        copy.insert(&name, (heading + editor.finish().trim_start()).as_bytes())?;
        // With either key, the teacher has a form of their own for a bot.
        if values("add").chain(values("entry")).next().is_none() {
            copy.add_starter(hosted.as_deref(), values("preset").next(), &name)?;
        }
        let has_seed =
            |name: &&str| seed.is_some_and(|seed| gives_away(&copy.files.text(name), seed));
        if let Some(name) = copy.files.names().find(has_seed) {
            let fix = "take it out of there, or choose another seed";
            bail!(BadSetting(format!("{name} would give the seed away: {fix}")));
        }
        Ok(copy)
    }

    pub fn names(&self) -> Vec<&str> {
        self.files.names().collect()
    }

    /// Writes it in `out`. All of that folder is handed out, so it must be new or empty.
    pub fn write(&self, out: &Path) -> anyhow::Result<()> {
        if out.is_file() || fs::read_dir(out).is_ok_and(|mut entries| entries.next().is_some()) {
            let fix = "give --out a new folder, or delete an earlier copy yourself";
            bail!(BadSetting(format!(
                "{} is in use, and is not overwritten: {fix}",
                out.display()
            )));
        }
        fs::create_dir_all(out).with_context(|| {
            format!("cannot make the folder {}; choose another --out", out.display())
        })?;
        Ok(self.files.write(out)?)
    }

    /// Adds a function bot for the game of `assignment`, which is `hosted` or else our `preset`.
    fn add_starter(
        &mut self,
        hosted: Option<&LoadedRules>,
        preset: Option<&str>,
        assignment: &str,
    ) -> Result<(), BadSetting> {
        let assignment = shell_word(assignment);
        let source = match hosted {
            Some(rules) => Some(starter::for_hosted_game(&rules.game, &assignment, STARTER)),
            None => starter::for_our_game(find_preset(preset)?.0, &assignment, STARTER),
        };
        // The rules may have a file of that name.
        match source.filter(|_| self.files.get(STARTER).is_none()) {
            Some(source) => self.insert(STARTER, source.as_bytes()),
            None => Ok(()),
        }
    }

    fn insert(&mut self, name: &str, bytes: &[u8]) -> Result<(), BadSetting> {
        match self.files.get(name) {
            Some(earlier) if earlier == bytes => Ok(()),
            Some(_) => Err(BadSetting(format!("two of its files are called {name}: rename one"))),
            None => self.files.insert(name, bytes.into()).map_err(BadSetting::new),
        }
    }
}

/// A copy while it is being made.
struct Draft<'a> {
    original: &'a Path,
    /// The assignment's game, if that is in Python.
    hosted: Option<Arc<LoadedRules>>,
    folder: FileFolder,
    opponents: &'a [Opponent],
    editor: Editor<'a>,
    /// The lines that go above the assignment's own text.
    heading: String,
    copy: ClassCopy,
}

impl Draft<'_> {
    fn edit_keys(&mut self, table: &DeTable<'_>, grade: &Command) -> Result<(), BadSetting> {
        let mut left_out = Vec::new();
        for (key, value) in table {
            let name = flag_name(key.get_ref());
            let flag = grade.get_arguments().find(|arg| arg.get_long() == Some(&name));
            if name == "opponent" {
                self.replace_programs(value);
            } else if name == MARK {
                self.editor.remove_lines(key.span().start..value.span().end);
            } else if name == "preset" {
                self.take_rules_along(value)?;
            } else if NEEDED.contains(&&*name) {
                items(value).iter().try_for_each(|path| self.take_along(path))?;
            } else if flag.is_none_or(is_private) {
                self.editor.remove_lines(key.span().start..value.span().end);
                left_out.push(name);
            }
        }
        if !left_out.is_empty() {
            self.copy.notes.push(format!("left out {}", list(&left_out)));
        }
        if left_out.iter().any(|name| name == "allow-read") {
            self.copy.notes.push(
                "what allow-read names is not copied: if players need it, hand it out yourself, \
                 and have students give --allow-read"
                    .into(),
            );
        }
        Ok(())
    }

    /// Puts a stand-in in the place of each opponent that is a program. It is worth no marks, since
    /// it cannot predict them.
    fn replace_programs(&mut self, tables: &Spanned<DeValue<'_>>) {
        let stand_in = if self.hosted.is_some() { HOSTED_STAND_IN } else { STAND_IN };
        let programs = items(tables).iter().zip(self.opponents);
        for (table, opponent) in programs.filter(|(_, one)| one.player.kind.is_outside()) {
            for (key, value) in table.get_ref().as_table().into_iter().flatten() {
                match &*flag_name(key.get_ref()) {
                    "player" => self.editor.replace(value.span(), format!("stand-in={stand_in}")),
                    "marks" => self.editor.replace(value.span(), 0),
                    _ => {}
                }
            }
            let (name, marks) = (opponent.name(), opponent.marks);
            self.heading += &format!(
                "# In grading, {name} takes the place of a stand-in below, and is worth {marks} marks.\n\n"
            );
            self.copy.notes.push(format!(
                "{name} is your own program, and is not copied: {stand_in} stands in for it, and \
                 the copy leaves out its {marks} marks"
            ));
        }
    }

    /// Puts the rules file that `value` names, if it names one, beside the assignment, with all that
    /// it needs.
    fn take_rules_along(&mut self, value: &Spanned<DeValue<'_>>) -> Result<(), BadSetting> {
        let Some(rules) = self.hosted.clone() else { return Ok(()) };
        for opponent in self.opponents {
            opponent.check_apart_from(&rules, &self.paths_of(&opponent.player))?;
        }
        for (name, path) in &rules.files {
            let unreadable =
                |why| BadSetting(format!("{} cannot be copied: {why}", path.display()));
            self.copy.insert(name, &fs::read(path).map_err(unreadable)?)?;
        }
        if let Some(file) = &rules.game.file {
            self.editor.replace(value.span(), &**file);
        }
        Ok(())
    }

    /// Copies the file or the folder that `value` names. One from outside the assignment's folder
    /// goes beside the assignment.
    fn take_along(&mut self, value: &Spanned<DeValue<'_>>) -> Result<(), BadSetting> {
        let text = value.get_ref().as_str().ok_or(BadSetting::new("put each path in quotes"))?;
        let wrong =
            |why: &dyn std::fmt::Display| BadSetting(format!("{text:?} cannot be copied: {why}"));
        let found = self.folder.find(text.as_ref()).map_err(|why| wrong(&why))?;
        let place = real_path(&found);
        if real_path(self.original).starts_with(&place) {
            return Err(wrong(&"the assignment itself would go with it; name only what is needed"));
        }
        let mut parts = Path::new(text).components().filter(|part| *part != Component::CurDir);
        let name: PathBuf = match parts.clone().all(|part| matches!(part, Component::Normal(_))) {
            true => parts.collect(),
            false => {
                let last = parts.next_back().filter(|part| matches!(part, Component::Normal(_)));
                let name = last.map(Component::as_os_str).or(place.file_name()).unwrap_or_default();
                self.editor.replace(value.span(), &*name.to_string_lossy());
                name.into()
            }
        };
        for file in copied_as(&found, &name) {
            let (name, path) = file.map_err(|why| wrong(&why))?;
            // This refuses a file that is too large before all of it is read.
            let mut one = Files::default();
            one.add_file("", &path).map_err(|why| wrong(&why))?;
            self.copy.insert(&name, one.get("").unwrap_or_default())?;
        }
        for opponent in self.opponents {
            if self.paths_of(&opponent.player).iter().any(|path| path.starts_with(&place)) {
                let name = opponent.name();
                self.copy.notes.push(format!(
                    "warning: {text} is copied, since the assignment needs it, and it has code of \
                     {name}: see that the class may have that"
                ));
            }
        }
        Ok(())
    }

    /// The real paths of the files that `player` is started with.
    fn paths_of(&self, player: &PlayerSpec) -> Vec<PathBuf> {
        self.folder.locate(player.clone()).map(|player| paths_of(&player)).unwrap_or_default()
    }
}

fn is_private(flag: &Arg) -> bool {
    flag.get_long().is_some_and(|name| PRIVATE.contains(&name))
        || holds::<PathBuf>(flag)
        || holds::<AllowedPath>(flag)
        || is_among::<ImportFlags>(flag)
        || is_among::<DownloadFlags>(flag)
}

/// The items of an array, or else the one value.
fn items<'a, 'i>(value: &'a Spanned<DeValue<'i>>) -> &'a [Spanned<DeValue<'i>>] {
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |array| array)
}

/// Whether `text` has `seed` in it, and not by chance.
fn gives_away(text: &str, seed: &str) -> bool {
    let is_telling = |line: &&str| seed.len() >= TELLING_LENGTH || has_word(line, "seed");
    text.lines().filter(is_telling).any(|line| has_word(line, seed))
}

/// Whether `word` is in `text`, in any letter case, and not as a part of a longer word.
fn has_word(text: &str, word: &str) -> bool {
    let (text, word) = (text.to_lowercase(), word.to_lowercase());
    text.match_indices(&word).any(|(at, _)| {
        !text[..at].ends_with(char::is_alphanumeric)
            && !text[at + word.len()..].starts_with(char::is_alphanumeric)
    })
}

#[cfg(test)]
mod tests {
    use clap::ArgAction;

    use super::*;
    use crate::settings::file;

    #[test]
    fn added_files_and_folders_go_along_but_not_the_teachers_own_folder() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["lib/deep/a.py", "lib/__pycache__/a.pyc", "harness.py", "model.py"] {
            fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
            fs::write(folder.path().join(name), name).unwrap();
        }
        let flags =
            ["add", "opponent"].map(|name| Arg::new(name).long(name).action(ArgAction::Append));
        let (grade, path) = (Command::new("grade").args(flags), folder.path().join("task.toml"));
        let copy = |add: &str| {
            let opponent = "[[opponent]]\nplayer = 'model.py'\nneed = 0\nmarks = 1";
            fs::write(&path, format!("add = [{add}]\n{opponent}")).unwrap();
            ClassCopy::of(&path, &file::read(&path, &grade).unwrap(), &grade)
        };
        let made = copy("'./harness.py', 'lib/'").unwrap();
        assert_eq!(made.names(), ["harness.py", "lib/deep/a.py", "task.toml"]);
        assert!(!made.notes.concat().contains("warning"));
        assert!(copy("'model.py'").unwrap().notes.concat().contains("it has code of model"));
        assert!(
            copy("'.'").is_err_and(|error| error.to_string().contains("the assignment itself"))
        );
    }
}
