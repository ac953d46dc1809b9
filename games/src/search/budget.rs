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
    /// `stop` is asked again once this many are spent.
    next_stop: u64,
    interrupted: bool,
}

impl<'a> Budget<'a> {
    pub fn new(most: u64, stop: &'a dyn Fn() -> bool) -> Budget<'a> {
        Budget { spent: 0, most, stop, next_stop: STOP_EVERY - 1, interrupted: false }
    }

    /// Counts one position.
    #[inline]
    pub fn visit(&mut self) -> Result<(), OutOfBudget> {
        if self.spent >= self.next_stop {
            self.next_stop = self.spent + STOP_EVERY;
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
        let outer = self.most;
        self.most = outer.min(self.spent.saturating_add(nodes));
        let result = work(self);
        self.most = outer;
        result
    }

    /// Counts positions that were visited without asking, such as by other threads.
    #[inline]
    pub fn add(&mut self, nodes: u64) {
        self.spent += nodes.min(self.left());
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
