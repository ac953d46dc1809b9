//! A transposition table: what a search found out about positions that it may meet again.

use std::hint::select_unpredictable;

/// The table starts small, so that a short search stays in the processor's cache.
const FIRST_BUCKETS: usize = 1 << 8;

/// Only a search of millions of positions grows it this far.
const MAX_BYTES: usize = 128 << 20;

/// Remembers a `V` for some of the keys that it is given.
///
/// A key has a bucket of two slots. One keeps whatever took the most work to find, and the other
/// whatever came last.
pub(crate) struct Table<V> {
    buckets: Vec<Bucket<V>>,
    /// How far to shift a hash to get a bucket's index.
    shift: u32,
    /// The entries stored since the table last grew.
    stored: usize,
    default: V,
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Bucket<V> {
    costliest: Slot<V>,
    latest: Slot<V>,
}

#[derive(Clone, Copy, Default)]
struct Slot<V> {
    key: u64,
    /// 0 in a slot that was never used.
    work: u8,
    value: V,
}

impl<V: Copy + Default> Table<V> {
    /// An empty table, which grows with use.
    pub fn new() -> Table<V> {
        Table::with_buckets(FIRST_BUCKETS)
    }

    fn with_buckets(count: usize) -> Table<V> {
        let (buckets, shift) = (vec![Bucket::default(); count], 64 - count.ilog2());
        Table { buckets, shift, stored: 0, default: V::default() }
    }

    /// What is remembered for `key`, or else the default.
    ///
    /// It does not branch on what it reads, so several calls in a row wait for memory together.
    #[inline]
    pub fn get(&self, key: u64) -> V {
        let Bucket { costliest, latest } = &self.buckets[self.index(key)];
        let otherwise = select_unpredictable(latest.key == key, &latest.value, &self.default);
        *select_unpredictable(costliest.key == key, &costliest.value, otherwise)
    }

    /// Remembers `value`, which took `nodes` positions to find.
    #[inline]
    pub fn insert(&mut self, key: u64, value: V, nodes: u64) {
        self.place(Slot { key, work: (nodes | 1).ilog2() as u8 + 1, value });
        self.stored += 1;
        if self.stored == 2 * self.buckets.len() {
            self.grow();
        }
    }

    #[inline]
    fn place(&mut self, new: Slot<V>) {
        let index = self.index(new.key);
        let Bucket { costliest, latest } = &mut self.buckets[index];
        if costliest.key == new.key {
            *costliest = Slot { work: new.work.max(costliest.work), ..new };
        } else if new.work >= costliest.work {
            *latest = std::mem::replace(costliest, new);
        } else {
            *latest = new;
        }
    }

    #[cold]
    fn grow(&mut self) {
        if 2 * size_of_val(&*self.buckets) > MAX_BYTES {
            return;
        }
        let larger = Table::with_buckets(2 * self.buckets.len());
        let old = std::mem::replace(self, larger).buckets;
        let slots = old.iter().flat_map(|bucket| [bucket.costliest, bucket.latest]);
        slots.filter(|slot| slot.work > 0).for_each(|slot| self.place(slot));
    }

    /// Multiplying by 2⁶⁴ over the golden ratio spreads keys that are alike.
    #[inline]
    fn index(&self, key: u64) -> usize {
        (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> self.shift) as usize
    }
}

/// What a [`Solver`](super::model::Solver) has found out about a position's score.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Bounds {
    least: i8,
    most: i8,
}

impl Default for Bounds {
    fn default() -> Bounds {
        Bounds { least: -i8::MAX, most: i8::MAX }
    }
}

impl Bounds {
    pub fn most(self) -> i32 {
        self.most.into()
    }

    /// The bound that tells whether the score is above `guess`, if one does.
    pub fn answer(self, guess: i32) -> Option<i32> {
        let (least, most) = (i32::from(self.least), i32::from(self.most));
        if least > guess { Some(least) } else { (most <= guess).then_some(most) }
    }

    /// These bounds, narrowed by the `answer` that a search gave to `guess`.
    pub fn with(self, guess: i32, answer: i32) -> Bounds {
        let bound = answer as i8;
        if answer > guess {
            Bounds { least: bound, ..self }
        } else {
            Bounds { most: bound, ..self }
        }
    }
}
