//! Vector instructions, for the processors that have them.
//!
//! One program must run on every processor of its kind, so the compiler may assume only the oldest
//! instructions. The hottest code is compiled a second time with newer ones, and the choice is made
//! when it runs.

/// The instructions that some code is compiled for.
pub(crate) trait Instructions: Copy + Send + Sync + 'static {
    /// Runs `work`, compiled with these instructions. Only what is inlined into it is, so mark it
    /// and all that it calls `#[inline(always)]`.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;

    /// Starts to fetch `item` from memory, if there is an instruction for that.
    #[inline(always)]
    fn prefetch<T>(self, _item: &T) {}
}

/// Those that every processor has.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Instructions for Portable {
    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

/// Those of most x86 processors since 2013. Having one proves that this processor has them.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
pub(crate) struct Avx2(pub pulp::x86::V3);

#[cfg(target_arch = "x86_64")]
impl Instructions for Avx2 {
    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.vectorize(work)
    }

    #[inline(always)]
    fn prefetch<T>(self, item: &T) {
        const TO_ALL_CACHES: i32 = std::arch::x86_64::_MM_HINT_T0;
        self.0.sse._mm_prefetch::<TO_ALL_CACHES>(std::ptr::from_ref(item).cast());
    }
}

/// `with_best!(|cpu| work)` does `work` with the best [`Instructions`] that this processor has. It
/// is a macro since a closure cannot be generic.
#[cfg(target_arch = "x86_64")]
macro_rules! with_best {
    (|$cpu:ident| $work:expr) => {
        match pulp::x86::V3::try_new().map($crate::search::vectors::Avx2) {
            Some($cpu) => $work,
            None => {
                let $cpu = $crate::search::vectors::Portable;
                $work
            }
        }
    };
}

#[cfg(not(target_arch = "x86_64"))]
macro_rules! with_best {
    (|$cpu:ident| $work:expr) => {{
        let $cpu = $crate::search::vectors::Portable;
        $work
    }};
}

pub(crate) use with_best;
