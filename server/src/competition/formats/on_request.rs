//! Single matches, each played when somebody asks for it on a page.

use std::collections::VecDeque;

use crate::competition::run::job::{Job, Played};
use crate::competition::run::runner::{Format, Next};
use crate::competition::run::tables::Tables;

#[derive(Default)]
pub struct OnRequest {
    requested: VecDeque<Box<Job>>,
}

impl Format for OnRequest {
    type Order = Box<Job>;

    fn next_job(&mut self, _: &Tables) -> anyhow::Result<Next> {
        Ok(self.requested.pop_front().map_or(Next::Wait, Next::Play))
    }

    /// The matches have nothing to do with one another, and each one's page shows how it ended.
    fn record(&mut self, _: Played) -> anyhow::Result<()> {
        Ok(())
    }

    async fn obey(&mut self, job: Box<Job>, _: &mut Tables) -> anyhow::Result<()> {
        self.requested.push_back(job);
        Ok(())
    }
}
