//! Counting positions, so that a search ends at the same point on every machine.

/// `stop` may read a clock, so it is asked only once in this many positions.
const STOP_EVERY: u64 = 256;

/// The budget is spent, or the search was told to stop.
#[derive(Debug)]
pub(crate) struct OutOfBudget;

/// How many positions a search has visited, and how many it may.
pub(crate) struct Budget<'a> {
    spent: u64,
    most: u64,
    stop: &'a dyn Fn() -> bool,
    interrupted: bool,
}

impl<'a> Budget<'a> {
    pub fn new(most: u64, stop: &'a dyn Fn() -> bool) -> Budget<'a> {
        Budget { spent: 0, most, stop, interrupted: false }
    }

    /// Counts one position.
    #[inline]
    pub fn visit(&mut self) -> Result<(), OutOfBudget> {
        if self.spent % STOP_EVERY == STOP_EVERY - 1 {
            self.interrupted = self.interrupted || (self.stop)();
        }
        if self.is_spent() {
            return Err(OutOfBudget);
        }
        self.spent += 1;
        Ok(())
    }

    /// Lets `work` visit at most `nodes` of the positions that are left.
    pub fn within<T>(&mut self, nodes: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.narrow(nodes);
        let result = work(self);
        self.restore(outer);
        result
    }

    /// Allows at most `nodes` more positions. Gives the old limit, for [`Budget::restore`].
    pub fn narrow(&mut self, nodes: u64) -> u64 {
        let narrower = self.most.min(self.spent.saturating_add(nodes));
        std::mem::replace(&mut self.most, narrower)
    }

    pub fn restore(&mut self, most: u64) {
        self.most = most;
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn left(&self) -> u64 {
        self.most - self.spent
    }

    pub fn is_spent(&self) -> bool {
        self.interrupted || self.spent >= self.most
    }

    /// Whether `stop` fired, so that the answer may differ from one run to the next.
    pub fn was_interrupted(&self) -> bool {
        self.interrupted
    }
}
