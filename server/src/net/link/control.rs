//! What each seat's link is now, and the changes to it that have not been logged yet.

use std::sync::{Arc, Mutex, OnceLock, Weak};

use games::Seat;
use tokio::sync::watch;

use crate::common::lock;
use crate::record::event::{Event, View};
use crate::record::link::{Link, LinkAction, LinkChange};
use crate::record::views::Views;

/// Past this many changes in one game, each replaces its seat's latest. A log's line has a limit.
const MAX_CHANGES: usize = 1000;

/// One seat's link, as its connections follow it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct LinkState {
    pub link: Link,
    pub is_frozen: bool,
    /// Goes up at each cut, which ends the connections that are open and no later one.
    pub cuts: u64,
}

impl LinkState {
    fn apply(&mut self, action: LinkAction) {
        match action {
            LinkAction::Set(link) => self.link = link,
            LinkAction::Freeze => self.is_frozen = true,
            LinkAction::Thaw => self.is_frozen = false,
            LinkAction::Cut => self.cuts += 1,
            LinkAction::Unknown => {}
        }
    }
}

/// The links of one match. All its tables share them.
pub struct Links {
    seats: Vec<watch::Sender<LinkState>>,
    game: Mutex<CurrentGame>,
    /// Weak, since a view may hold these links in order to change them.
    views: OnceLock<Weak<Views>>,
}

/// The game that is being played, or else the next.
#[derive(Default)]
struct CurrentGame {
    ply: usize,
    changes: Vec<LinkChange>,
}

impl Links {
    /// `links` has the link that each seat starts with.
    pub fn new(links: &[Link]) -> Links {
        let sender = |&link| watch::Sender::new(LinkState { link, ..LinkState::default() });
        let seats = links.iter().map(sender).collect();
        let links = Links { seats, game: Mutex::default(), views: OnceLock::new() };
        lock(&links.game).changes = links.inherited();
        links
    }

    /// How many seats the match has.
    pub fn seats(&self) -> usize {
        self.seats.len()
    }

    /// The link of `seat`, now and as it changes.
    pub fn of(&self, seat: Seat) -> watch::Receiver<LinkState> {
        self.seats[seat.index()].subscribe()
    }

    /// Tells `views` of the links as they are, and from now on of each change.
    pub fn show_to(&self, views: &Arc<Views>) {
        self.views.get_or_init(|| Arc::downgrade(views));
        for change in self.inherited() {
            views.tell(&Event::Link(change));
        }
    }

    /// Applies `action` to the link of `seat`. One that changes nothing is not recorded.
    pub fn change(&self, seat: Seat, action: LinkAction) {
        // Held throughout, so that a game which this change ends cannot be logged without it.
        let mut game = lock(&self.game);
        let has_changed = self.seats[seat.index()].send_if_modified(|state| {
            let before = *state;
            state.apply(action);
            *state != before
        });
        if !has_changed {
            return;
        }
        let change = LinkChange { ply: game.ply, seat, action };
        if game.changes.len() >= MAX_CHANGES
            && let Some(latest) = game.changes.iter().rposition(|old| old.seat == seat)
        {
            game.changes.remove(latest);
        }
        game.changes.push(change);
        drop(game);
        if let Some(views) = self.views.get().and_then(Weak::upgrade) {
            views.tell(&Event::Link(change));
        }
    }

    /// Returns the `links` of the game that has just ended, and starts those of the next.
    pub fn end_game(&self) -> Vec<LinkChange> {
        let mut game = lock(&self.game);
        std::mem::replace(&mut *game, CurrentGame { ply: 0, changes: self.inherited() }).changes
    }

    /// The changes that lead from perfect links to the present ones.
    fn inherited(&self) -> Vec<LinkChange> {
        let mut changes = Vec::new();
        for (seat, state) in Seat::all(Seat::MAX).zip(&self.seats) {
            let LinkState { link, is_frozen, .. } = *state.borrow();
            let set = (!link.is_perfect()).then_some(LinkAction::Set(link));
            let actions = set.into_iter().chain(is_frozen.then_some(LinkAction::Freeze));
            changes.extend(actions.map(|action| LinkChange { ply: 0, seat, action }));
        }
        changes
    }
}

/// Follows the turns, so that each change can be logged with the one during which it was made.
impl View for Arc<Links> {
    fn event(&mut self, event: &Event<'_>) {
        if let Event::Turn(game) | Event::Played(game) = event
            && game.ending().is_none()
        {
            lock(&self.game).ply = game.ply();
        }
    }

    fn wants_turns(&self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_keeps_a_bounded_number_of_changes_and_the_next_inherits_the_last() {
        let links = Links::new(&[Link::default(); 2]);
        let set = |rate| LinkAction::Set(Link { rate, ..Link::default() });
        for rate in 1..=5000 {
            links.change(Seat::FIRST, set(rate));
        }
        let changes = links.end_game();
        let last = LinkChange { ply: 0, seat: Seat::FIRST, action: set(5000) };
        assert_eq!((changes.len(), changes.last()), (MAX_CHANGES, Some(&last)));
        assert_eq!(links.end_game(), [last]);
    }
}
