//! Degrading a seat's connection on purpose: `--link`, and the controls of the Wire page.
//!
//! [`Links`] holds what each seat's link should be. A [`LinkedStream`] applies that to one
//! connection, with a [`queue`] for each direction. A match with no link and no page has neither.

mod control;
mod queue;
mod stream;

pub use control::{LinkState, Links};
pub use stream::{CLOSING_TIME, LinkedStream};
