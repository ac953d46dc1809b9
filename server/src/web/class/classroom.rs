//! A site's place for a class, of which it has one at a time.

use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::live_class::{ClassKind, LiveClass};
use crate::common::lock;
use crate::competition::run::order::Order;
use crate::competition::run::runner::Handle;
use crate::web::access::Access;
use crate::web::error::HttpError;
use crate::web::matches::Matches;
use crate::web::reports::LatestReport;

#[derive(Clone)]
pub struct Classroom {
    pub(super) access: Arc<Access>,
    pub matches: Matches,
    pub(super) class: Arc<Mutex<Option<Arc<LiveClass>>>>,
    /// Held while a class is being opened, so that a second request finds it there.
    pub(super) opening: Arc<tokio::sync::Mutex<()>>,
    /// The report of the latest round to end. It outlasts its class.
    pub latest_report: LatestReport,
}

impl Classroom {
    pub fn new(access: &Arc<Access>) -> Classroom {
        let (matches, class, opening, latest_report) = Default::default();
        Classroom { access: Arc::clone(access), matches, class, opening, latest_report }
    }

    /// Opens the pages of the class that `runner` plays. Its players connect to `bind`.
    pub fn open(
        &self,
        kind: ClassKind,
        folder: Option<PathBuf>,
        bind: IpAddr,
        runner: Handle<Order>,
    ) -> Arc<LiveClass> {
        let (access, matches) = (self.access.clone(), self.matches.clone());
        let class = LiveClass::new(access, matches, kind, folder, bind, runner);
        Arc::clone(lock(&self.class).insert(Arc::new(class)))
    }

    pub(super) fn class(&self) -> Result<Arc<LiveClass>, HttpError> {
        lock(&self.class).clone().ok_or(HttpError::NoClass)
    }

    pub fn has_class(&self) -> bool {
        lock(&self.class).is_some()
    }

    /// Whether the class that is kept in `folder` is being played here.
    pub(super) fn is_open_in(&self, folder: &Path) -> bool {
        self.class()
            .is_ok_and(|class| class.folder.as_deref() == Some(folder) && !class.has_ended())
    }

    /// Closes the class, if there is one, and waits until it has written its results.
    pub async fn close(&self) {
        if let Ok(class) = self.class() {
            class.close().await;
            // The ports' tasks drop their listeners when they next run, and the next class needs
            // the same ports.
            tokio::task::yield_now().await;
            lock(&self.class).take_if(|current| current.id == class.id);
        }
    }
}
