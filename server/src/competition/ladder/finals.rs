//! The end of a ladder: `final/` with each student's chosen version, and their round robin.
//!
//! The round robin is an ordinary tournament of that folder, in `final-round/`. It needs nothing
//! from the database, so other machines can play shards of it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use games::Seed;
use jiff::Zoned;
use player_agent::{Kind, PlayerSpec};
use protocol::text::shortened;
use serde::{Deserialize, Serialize};

use super::StudentId;
use super::folder::LadderFolder;
use super::store::FinalRow;
use crate::bot::builder::BuildFlags;
use crate::bot::file_names::is_junk;
use crate::bot::submissions::{DownloadFlags, Submission};
use crate::common::cache::make_private;
use crate::common::keys;
use crate::common::output_files::{FINAL, FINAL_ROUND, RETIRED};
use crate::competition::plan::request::Request;
use crate::competition::plan::roster::{self, unused_name};
use crate::competition::plan::shard::Shard;
use crate::competition::progress::Progress;
use crate::competition::secrets::Secret;
use crate::competition::stats::standings::Standings;
use crate::competition::store::stored::{Readers, Stored};
use crate::competition::tournament::prepare::{Draft, Prepared, read_submissions};
use crate::settings::{BadSetting, GameFlags, TableFlags};

/// The games of each pairing, unless `--games` says otherwise.
pub const GAMES: u64 = 10;

/// The most characters of a name in that of its folder. Each may take four bytes.
const FOLDER_CHARS: usize = 60;

/// `final.json`: who is in `final/`. It is written last, so the folder is whole if this is there.
#[derive(Debug, Serialize, Deserialize)]
pub struct Finalists {
    seed: Seed,
    /// The best on the ladder first.
    students: Vec<Finalist>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Finalist {
    id: StudentId,
    version: u64,
    folder: String,
}

impl Stored for Finalists {
    const FILE: &str = "final.json";
    const FORMAT: &str = "referee-finalists";
    const READERS: Readers = Readers::Owner;
}

/// How the round robin is played.
#[derive(Clone, Copy)]
pub struct FinalRound<'a> {
    pub out: &'a Path,
    pub game: &'a GameFlags,
    pub table: &'a TableFlags,
    pub build: &'a BuildFlags,
    pub secrets: &'a [Secret],
    pub shard: Shard,
}

impl Finalists {
    /// Fills `final/`, unless it has just the versions that it should.
    pub fn collect(ladder: &LadderFolder) -> anyhow::Result<Finalists> {
        let students = finalists(ladder)?;
        let seed = match Finalists::load(&ladder.path)? {
            Some(earlier) if earlier.students == students => return Ok(earlier),
            // Somebody has left or joined the class. The games of the others stand.
            Some(earlier) => earlier.seed,
            None => keys::new_seed(),
        };
        ladder.store.set_final_standings(&[])?;
        let top = ladder.path.join(FINAL);
        let copy_all = || {
            let _ = fs::remove_dir_all(&top);
            make_private(&top)?;
            for Finalist { id, version, folder } in &students {
                fs::create_dir(top.join(folder))?;
                for file in fs::read_dir(ladder.upload_of(*id, *version))?.flatten() {
                    fs::copy(file.path(), top.join(folder).join(file.file_name()))?;
                }
            }
            std::io::Result::Ok(())
        };
        copy_all().with_context(|| format!("cannot write {}", top.display()))?;
        let finalists = Finalists { seed, students };
        finalists.save(&ladder.path)?;
        Ok(finalists)
    }

    /// Those of the ladder in `out`, which must be closed.
    pub fn of_closed(out: &Path) -> anyhow::Result<Finalists> {
        Finalists::load(out)?.ok_or_else(|| {
            let fix =
                "--shard is for the final round robin: run the ladder until its deadline first";
            anyhow!(BadSetting(format!("{} has no {}; {fix}", out.display(), Finalists::FILE)))
        })
    }

    pub fn is_empty(&self) -> bool {
        self.students.is_empty()
    }

    /// The rows of `standings` that are students'.
    pub fn rows(&self, standings: &Standings) -> Vec<FinalRow> {
        let student = |name: &str| self.students.iter().find(|one| one.folder == name);
        let rows = standings.standings.iter().filter_map(|row| {
            Some(FinalRow { student: student(&row.name)?.id, rank: row.rank, record: row.record })
        });
        rows.collect()
    }
}

fn finalists(ladder: &LadderFolder) -> anyhow::Result<Vec<Finalist>> {
    let (mut taken, mut finalists) = (Vec::new(), Vec::new());
    let standings = ladder.store.standings()?;
    for student in ladder.store.students()? {
        let folder = unused_name(&folder_name(&student.name), &mut taken);
        if let Some(place) = standings.iter().position(|row| row.student == student.id) {
            finalists.push((
                place,
                Finalist { id: student.id, version: standings[place].number, folder },
            ));
        }
    }
    finalists.sort_by_key(|(place, _)| *place);
    Ok(finalists.into_iter().map(|(_, finalist)| finalist).collect())
}

/// `name`, as far as a folder can have it on any system. `grade` calls the student that.
fn folder_name(name: &str) -> String {
    let safe = name.replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|'], "-");
    let safe = if safe.len() > 4 * FOLDER_CHARS { shortened(&safe, FOLDER_CHARS) } else { safe };
    let safe = safe.trim_matches(['.', ' ']);
    // An empty name is none, and `grade` passes over a folder such as `venv`.
    if safe.is_empty() || is_junk(safe) {
        format!("student {safe}").trim().into()
    } else {
        safe.into()
    }
}

/// Moves an earlier final out of the way, now that the ladder is open again. Returns where it is.
pub fn retire(ladder: &LadderFolder) -> anyhow::Result<Option<PathBuf>> {
    if !ladder.path.join(Finalists::FILE).exists() {
        return Ok(None);
    }
    ladder.store.set_final_standings(&[])?;
    let name = Zoned::now().strftime("final-%Y%m%d-%H%M%S-").to_string() + &keys::new_key();
    let place = ladder.path.join(RETIRED).join(name);
    let names = [FINAL, FINAL_ROUND, Finalists::FILE].into_iter();
    let mut there = names.filter(|name| ladder.path.join(name).exists());
    fs::create_dir_all(&place)
        .and_then(|()| {
            there.try_for_each(|name| fs::rename(ladder.path.join(name), place.join(name)))
        })
        .with_context(|| format!("cannot move the final round to {}", place.display()))?;
    Ok(Some(place))
}

impl FinalRound<'_> {
    /// Builds the `finalists`, and opens their tournament.
    pub fn prepare(
        &self,
        finalists: &Finalists,
        progress: &dyn Progress,
    ) -> anyhow::Result<Prepared> {
        let (download, out) = (self.out.join(FINAL), self.out.join(FINAL_ROUND));
        let mut submissions = read_submissions(&download, &DownloadFlags::PLAIN, self.build, &())?;
        let place = |name: &str| finalists.students.iter().position(|one| one.folder == name);
        submissions.retain(|(_, one)| place(&one.student.name).is_some());
        submissions.sort_by_key(|(_, one)| place(&one.student.name));

        // At tables of three or more, a large class has too many pairings for any machine.
        let counts: Vec<usize> = (1..=submissions.len()).collect();
        let fits = |&count: &usize| {
            self.request(&submissions[..count], finalists)
                .is_ok_and(|request| request.draft(&out).is_ok())
        };
        let most = if fits(&submissions.len()) {
            submissions.len()
        } else {
            counts.partition_point(fits).max(1)
        };
        if most < submissions.len() {
            progress.note(format!("only the best {most} on the ladder fit in a round robin"));
            submissions.truncate(most);
        }
        let request = self.request(&submissions, finalists)?;
        let FinalRound { table, build, secrets, .. } = *self;
        Draft { request, table, build, submissions: &submissions, secrets }.prepare(&out, progress)
    }

    fn request(
        &self,
        submissions: &[(String, Submission)],
        finalists: &Finalists,
    ) -> Result<Request, BadSetting> {
        let seats = self.game.seat_count()?;
        let bot = |(path, one): &(String, Submission)| {
            PlayerSpec::new(Some(one.student.name.clone()), Kind::Bot(path.clone()))
        };
        let mut players: Vec<PlayerSpec> = submissions.iter().map(bot).collect();
        players.resize(players.len().max(seats as usize), PlayerSpec::new(None, Kind::Random));
        let game = GameFlags {
            games: Some(self.game.games.unwrap_or(GAMES).next_multiple_of(seats)),
            seed: self.game.seed.clone().or_else(|| Some(finalists.seed.reveal().into())),
            ..self.game.clone()
        };
        let mut request = Request::new(&game, self.table, roster::gather(&players, None)?)?;
        request.shard = self.shard;
        Ok(request)
    }
}
