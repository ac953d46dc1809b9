//! Showing the lines of a connection to a match's views, with keys blanked.

use std::sync::Arc;

use crate::common::keys;
use crate::record::event::{Event, Place};
use crate::record::views::Views;

/// Where a connection's lines are shown.
#[derive(Clone)]
pub struct WireReporter {
    pub views: Arc<Views>,
    pub place: Place,
    pub key: Option<String>,
}

impl WireReporter {
    /// Shows one line, which has no newline.
    pub fn show(&self, to_player: bool, line: &[u8]) {
        let tell = |text: &str| {
            let (place, bytes) = (self.place, line.len() + 1);
            self.views.tell(&Event::Wire { place, to_player, line: text, bytes });
        };
        match std::str::from_utf8(line) {
            Ok(text) if !keys::may_be_in(text, self.key.as_deref()) => tell(text),
            _ => tell(&keys::blank(line, self.key.as_deref())),
        }
    }
}
