//! The views of a live match, shared by its tables and ports.

use std::sync::Mutex;

use crate::common::lock;
use crate::record::event::{Event, View};

/// Passes each event to every view.
pub struct Views {
    views: Mutex<Vec<Box<dyn View>>>,
    /// Whether any view follows single turns. If none does, a move takes no lock.
    pub wants_turns: bool,
    /// Whether any view follows the wire.
    pub wants_wire: bool,
}

impl Views {
    pub fn new(views: Vec<Box<dyn View>>) -> Views {
        Views {
            wants_turns: views.iter().any(|view| view.wants_turns()),
            wants_wire: views.iter().any(|view| view.wants_wire()),
            views: Mutex::new(views),
        }
    }

    pub fn tell(&self, event: &Event<'_>) {
        for view in lock(&self.views).iter_mut() {
            view.event(event);
        }
    }

    /// The first view's reason to end the match, if any has one.
    pub fn reason_to_stop(&self) -> Option<String> {
        lock(&self.views).iter().find_map(|view| view.reason_to_stop())
    }
}
