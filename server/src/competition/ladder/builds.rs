//! Building versions on threads of their own, so that a slow build holds up nobody else.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use games::core::Setup;
use player_agent::Kind;
use tokio::sync::Notify;

use super::VersionId;
use super::conditions::check_fit;
use super::folder::LadderFolder;
use super::store::Version;
use crate::bot::builder::Builder;
use crate::bot::submissions::Class;
use crate::bot::{BotError, copy};
use crate::common::output_files::BOTS;

/// The most builds at once. Versions that played before a restart may take only some of them, so
/// that a new upload never waits for those.
const MAX_BUILDS: usize = 6;
const MAX_REBUILDS: usize = 2;

/// The wait after a version's first setback. It doubles with each, up to the longest.
const FIRST_WAIT: Duration = Duration::from_secs(5);
const LONGEST_WAIT: Duration = Duration::from_secs(3600);

type Built = (Version, Result<Kind, BotError>);

pub struct Builds {
    folder: Arc<LadderFolder>,
    builder: Arc<Builder>,
    setup: Setup,
    programs: BTreeMap<VersionId, Kind>,
    running: Vec<VersionId>,
    /// For each version that has had setbacks: how many, and when it is built again.
    setbacks: HashMap<VersionId, (u32, Instant)>,
    /// Whether `bots/` may hold a copy that nobody needs.
    has_litter: bool,
    sender: mpsc::Sender<Built>,
    receiver: mpsc::Receiver<Built>,
    wake_up: Arc<Notify>,
}

impl Builds {
    /// Each build is for games of this `setup`, and notifies `wake_up` when it ends.
    pub fn new(
        folder: Arc<LadderFolder>,
        builder: Arc<Builder>,
        setup: Setup,
        wake_up: Arc<Notify>,
    ) -> Builds {
        let ((sender, receiver), (programs, running, setbacks)) =
            (mpsc::channel(), Default::default());
        Builds {
            folder,
            builder,
            setup,
            programs,
            running,
            setbacks,
            has_litter: false,
            sender,
            receiver,
            wake_up,
        }
    }

    pub fn program(&self, version: VersionId) -> Option<&Kind> {
        self.programs.get(&version)
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_empty()
    }

    /// Starts to build what it can of the versions `to_try`, and then of those that are `playing`.
    pub fn start<'a>(&mut self, to_try: &'a [Version], playing: impl Iterator<Item = &'a Version>) {
        let new = to_try.iter().map(|version| (version, MAX_BUILDS));
        for (version, limit) in new.chain(playing.map(|version| (version, MAX_REBUILDS))) {
            let id = version.id;
            let is_due = self.setbacks.get(&id).is_none_or(|(_, due)| *due <= Instant::now());
            let is_needed = !self.programs.contains_key(&id) && !self.running.contains(&id);
            if is_due && is_needed && self.running.len() < limit {
                self.spawn(version.clone());
            }
        }
    }

    /// A build that has ended, if any has: its version, and why it failed if it did.
    pub fn next_ended(&mut self) -> Option<(Version, Option<BotError>)> {
        let (version, built) = self.receiver.try_recv().ok()?;
        self.running.retain(|id| *id != version.id);
        self.has_litter |= built.is_err();
        let error = built.map(|program| self.programs.insert(version.id, program)).err();
        Some((version, error))
    }

    /// Has `version` built again after a wait. Returns how many setbacks it has had.
    pub fn set_back(&mut self, version: VersionId) -> u32 {
        self.programs.remove(&version);
        let earlier = self.setbacks.get(&version).map_or(0, |(times, _)| *times);
        let wait = FIRST_WAIT.saturating_mul(2_u32.saturating_pow(earlier)).min(LONGEST_WAIT);
        self.setbacks.insert(version, (earlier + 1, Instant::now() + wait));
        earlier + 1
    }

    /// Keeps only the programs of the `needed` versions, and the `house`. Any other can be built
    /// again from its upload.
    pub fn keep_only<'a>(
        &mut self,
        needed: &BTreeSet<VersionId>,
        house: impl Iterator<Item = &'a Kind>,
    ) {
        let before = self.programs.len();
        self.programs.retain(|id, _| needed.contains(id));
        self.has_litter |= self.programs.len() < before;
        // The copy of a version that is not built yet is there from an earlier run, and is kept.
        let is_settled = |id| self.programs.contains_key(id) || self.setbacks.contains_key(id);
        if self.has_litter && self.is_idle() && needed.iter().all(is_settled) {
            let mut used: Vec<&str> = self.programs.values().filter_map(Kind::folder).collect();
            house.for_each(|kind| used.extend(kind.folder()));
            copy::remove_unused(&self.folder.path.join(BOTS), &used);
            self.has_litter = false;
        }
    }

    fn spawn(&mut self, version: Version) {
        let id = version.id;
        let upload = self.folder.upload_of(version.student, version.number);
        let (builder, setup) = (Arc::clone(&self.builder), self.setup.clone());
        let (sender, wake_up) = (self.sender.clone(), Arc::clone(&self.wake_up));
        let work = move || {
            let _ = sender.send((version, build(&builder, &upload, &setup)));
            wake_up.notify_one();
        };
        // With no thread to be had, it is started at the next call.
        if std::thread::Builder::new().name("build".into()).spawn(work).is_ok() {
            self.running.push(id);
        }
    }
}

fn build(builder: &Builder, upload: &Path, setup: &Setup) -> Result<Kind, BotError> {
    let class = Class::of_one(upload).map_err(|error| BotError::Machine(error.0))?;
    let program = builder.build_handed_in(&class.submissions[0]).program?;
    check_fit(&program, setup).map_err(|why| BotError::Unfit(why.0))?;
    Ok(program)
}
