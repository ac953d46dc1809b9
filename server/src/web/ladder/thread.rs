//! The thread of a ladder's pages.
//!
//! With their own, they answer while the ladder builds its finalists, and no crowd holds up a match.

use std::io;
use std::sync::Arc;

use tokio::runtime::{Builder, Runtime};

use super::LadderSite;
use crate::web::{HttpAddress, Site};

pub struct SiteThread(Runtime);

impl SiteThread {
    pub fn new() -> io::Result<SiteThread> {
        Builder::new_current_thread().enable_all().build().map(SiteThread)
    }

    /// Listens on `address`, but answers nobody yet.
    pub fn open(&self, address: &HttpAddress) -> anyhow::Result<Site> {
        let _inside = self.0.enter();
        Site::open(address)
    }

    /// Serves `pages` on that `site` until the process ends.
    pub fn serve(self, site: Site, pages: Arc<LadderSite>) -> io::Result<()> {
        let serving = async move {
            let _accepting = site.serve(pages.routes());
            pages.keep_viewers_up_to_date().await
        };
        std::thread::Builder::new()
            .name("pages".into())
            .spawn(move || self.0.block_on(serving))
            .map(drop)
    }
}
