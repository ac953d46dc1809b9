//! Alpha and beta.

/// The scores that a search must get exactly. Outside them, a bound will do.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Window {
    pub low: i32,
    pub high: i32,
}

impl Window {
    /// The window that only asks whether a score is above `score`.
    pub fn above(score: i32) -> Window {
        Window { low: score, high: score + 1 }
    }

    /// The window that is left once `score` is in hand.
    pub fn raised(self, score: i32) -> Window {
        Window { low: self.low.max(score), ..self }
    }

    /// The same window as the other side sees it.
    pub fn flipped(self) -> Window {
        Window { low: -self.high, high: -self.low }
    }
}
