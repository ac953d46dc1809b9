//! A transposition table: what a search found out about positions that it may meet again.

use std::hint::select_unpredictable;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::threads::Claims;
use super::vectors::Instructions;
use crate::Move;

/// The table starts small, so that a short search stays in the processor's cache.
const FIRST_BUCKETS: usize = 1 << 6;

/// Only a search of millions of positions grows it this far, which is 128 MB.
const MAX_BUCKETS: usize = 1 << 22;

/// What a table can hold: a value that fits in seven bytes.
pub(crate) trait Entry: Copy + Default {
    fn pack(self) -> u64;
    fn unpack(packed: u64) -> Self;
}

/// The bits of a packed [`Entry`]. A slot keeps its work in the byte above them.
const ENTRY_BITS: u32 = 56;

/// Remembers a `V` for some of the keys that it is given.
///
/// A key has a bucket of two slots. One keeps whatever took the most work to find, and the other
/// whatever came last.
pub(crate) struct Table<V> {
    buckets: Arc<[Bucket]>,
    /// How far to shift a hash to get a bucket's index.
    shift: u32,
    /// The most buckets that it may grow to.
    most_buckets: usize,
    /// The entries stored since the table last grew.
    stored: usize,
    /// What each thread is searching, once several share the table.
    claims: Option<Claims>,
    entries: PhantomData<V>,
}

#[derive(Default)]
#[repr(align(32))]
struct Bucket {
    costliest: Slot,
    latest: Slot,
}

/// Threads share a slot with no lock. If two write it at once and their words get mixed, the XOR
/// gives a key that nobody asks for.
#[derive(Default)]
struct Slot {
    key_xor_data: AtomicU64,
    /// 0 in a slot that was never used.
    data: AtomicU64,
}

impl Slot {
    /// Its key and its data.
    #[inline(always)]
    fn read(&self) -> (u64, u64) {
        let data = self.data.load(Relaxed);
        (self.key_xor_data.load(Relaxed) ^ data, data)
    }

    #[inline(always)]
    fn write(&self, key: u64, data: u64) {
        self.key_xor_data.store(key ^ data, Relaxed);
        self.data.store(data, Relaxed);
    }
}

impl<V: Entry> Table<V> {
    /// An empty table, which grows with use.
    pub fn new() -> Table<V> {
        Table::of_at_most(MAX_BUCKETS * size_of::<Bucket>())
    }

    /// The same, but it grows to only so many `bytes`, which must be a power of two.
    pub fn of_at_most(bytes: usize) -> Table<V> {
        Table::with_buckets(FIRST_BUCKETS, bytes / size_of::<Bucket>())
    }

    fn with_buckets(count: usize, most_buckets: usize) -> Table<V> {
        let (buckets, shift) =
            ((0..count).map(|_| Bucket::default()).collect(), 64 - count.ilog2());
        Table { buckets, shift, most_buckets, stored: 0, claims: None, entries: PhantomData }
    }

    /// The same table, for another thread. A shared table cannot grow, so it does that first.
    pub fn share(&mut self) -> Table<V> {
        if self.claims.is_none() {
            self.grow_to(self.most_buckets);
            self.claims = Some(Claims::new());
        }
        Table { buckets: self.buckets.clone(), claims: self.claims.clone(), ..*self }
    }

    /// What the threads that share this table are searching; `None` if there is only one.
    #[inline(always)]
    pub fn claims(&self) -> Option<&Claims> {
        self.claims.as_ref()
    }

    /// What is remembered for `key`, or else the default.
    ///
    /// It does not branch on what it reads, so several calls in a row wait for memory together.
    #[inline(always)]
    pub fn get(&self, key: u64) -> V {
        let bucket = self.bucket(key);
        let (costliest, latest) = (bucket.costliest.read(), bucket.latest.read());
        let otherwise = select_unpredictable(latest.0 == key, latest.1, 0);
        let data = select_unpredictable(costliest.0 == key, costliest.1, otherwise);
        V::unpack(data ^ V::default().pack())
    }

    /// Starts to fetch what [`Table::get`] will read, so that there is less to wait for then.
    #[inline(always)]
    pub fn prefetch(&self, cpu: impl Instructions, key: u64) {
        cpu.prefetch(self.bucket(key));
    }

    /// Remembers `value`, which took `nodes` positions to find.
    #[inline(always)]
    pub fn insert(&mut self, key: u64, value: V, nodes: u64) {
        let work = u64::from((nodes | 1).ilog2()) + 1;
        // With this XOR, the 0 of an unused slot reads as the default.
        self.place(key, work << ENTRY_BITS | (value.pack() ^ V::default().pack()));
        self.stored += 1;
        if self.stored == 2 * self.buckets.len() {
            self.grow_to((2 * self.buckets.len()).min(self.most_buckets));
        }
    }

    #[inline(always)]
    fn place(&self, key: u64, data: u64) {
        let Bucket { costliest, latest } = self.bucket(key);
        let (old_key, old_data) = costliest.read();
        let (work, old_work) = (data >> ENTRY_BITS, old_data >> ENTRY_BITS);
        if old_key == key {
            costliest.write(key, data ^ (work ^ work.max(old_work)) << ENTRY_BITS);
        } else if work >= old_work {
            latest.write(old_key, old_data);
            costliest.write(key, data);
        } else {
            latest.write(key, data);
        }
    }

    #[cold]
    fn grow_to(&mut self, count: usize) {
        if count > self.buckets.len() {
            let old =
                std::mem::replace(self, Table::with_buckets(count, self.most_buckets)).buckets;
            let slots = old.iter().flat_map(|bucket| [&bucket.costliest, &bucket.latest]);
            let used = slots.map(Slot::read).filter(|&(_, data)| data != 0);
            used.for_each(|(key, data)| self.place(key, data));
        }
    }

    /// Multiplying by 2⁶⁴ over the golden ratio spreads keys that are alike.
    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> self.shift) as usize]
    }
}

/// Takes two bytes, and ignores any above them. No game has the move that stands for none.
impl Entry for Option<Move> {
    #[inline(always)]
    fn pack(self) -> u64 {
        self.map_or(u16::MAX, |Move(first, second)| u16::from_le_bytes([first, second])).into()
    }

    #[inline(always)]
    fn unpack(packed: u64) -> Option<Move> {
        (packed as u16 != u16::MAX).then_some(Move(packed as u8, (packed >> 8) as u8))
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

/// Takes two bytes, and ignores any above them.
impl Entry for Bounds {
    #[inline(always)]
    fn pack(self) -> u64 {
        u16::from_le_bytes([self.least as u8, self.most as u8]).into()
    }

    #[inline(always)]
    fn unpack(packed: u64) -> Bounds {
        Bounds { least: packed as i8, most: (packed >> 8) as i8 }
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
