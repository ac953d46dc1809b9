//! The host that a thread puts its questions to.
//!
//! A table has a thread of its own, and so a host of its own, which ends with it.

use std::cell::RefCell;
use std::sync::Arc;

use games::Action;
use games::core::RulesFailure;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::LoadedRules;
use super::host::{Host, HostFailure};

thread_local! {
    static HOST: RefCell<Option<TableHost>> = const { RefCell::new(None) };
}

struct TableHost {
    host: Host,
    rules: Arc<LoadedRules>,
    /// The way to the state that it is at.
    choices: Vec<usize>,
}

/// What a host can be asked about a state.
#[derive(Serialize)]
#[serde(tag = "op", content = "search", rename_all = "snake_case")]
pub(super) enum Question {
    /// How does it look, and what can happen next?
    Step,
    /// Do the rules fail anywhere near it, or after the `suspected` moves?
    Probe { suspected: Vec<Action> },
    /// Which move is best, and how good is the one that was `played`?
    Assess { played: Option<usize>, playouts: u64, moves_left: usize },
}

#[derive(Serialize)]
struct Request<'a> {
    #[serde(flatten)]
    question: &'a Question,
    /// How many of the host's choices so far are kept.
    keep: usize,
    choices: &'a [usize],
}

/// Leads this thread's host to the state after these `choices`, and asks it the `question` there.
pub(super) fn ask<T: DeserializeOwned>(
    rules: &Arc<LoadedRules>,
    choices: &[usize],
    question: &Question,
) -> Result<T, RulesFailure> {
    loop {
        // A host that fails is not put back.
        let own = HOST.take().filter(|table| Arc::ptr_eq(&table.rules, rules));
        let answered = own.map_or_else(|| TableHost::start(rules), Ok).and_then(|mut table| {
            let answer = table.ask(choices, question)?;
            HOST.set(Some(table));
            Ok(answer)
        });
        match answered {
            Err(failure) if failure.was_paused => {}
            _ => return answered.map_err(|failure| RulesFailure(failure.report(Some(rules)))),
        }
    }
}

/// Has this thread's host play from the start of the game when it is next asked.
pub(super) fn rewind() {
    HOST.with_borrow_mut(|table| table.iter_mut().for_each(|table| table.choices.clear()));
}

/// Ends this thread's host, so that the next question starts another.
pub(super) fn dismiss() {
    HOST.take();
}

impl TableHost {
    fn start(rules: &Arc<LoadedRules>) -> Result<TableHost, HostFailure> {
        #[derive(Deserialize)]
        struct Loaded {
            hash: String,
            start: String,
        }
        let mut host = Host::start()?;
        let Loaded { hash, start } = host.load(&rules.source, &rules.game.params)?;
        if hash != rules.game.hash {
            return Err(HostFailure::new("their files have changed since they were loaded"));
        }
        if start != rules.start {
            let fix = "it must not depend on chance or the time; for dice, write chances()";
            return Err(HostFailure::new(format!("`initial` differs between runs: {fix}")));
        }
        Ok(TableHost { host, rules: Arc::clone(rules), choices: Vec::new() })
    }

    fn ask<T: DeserializeOwned>(
        &mut self,
        choices: &[usize],
        question: &Question,
    ) -> Result<T, HostFailure> {
        let keep = self.choices.iter().zip(choices).take_while(|(a, b)| a == b).count();
        self.choices.splice(keep.., choices[keep..].iter().copied());
        self.host.ask(&Request { question, keep, choices: &choices[keep..] })
    }
}
