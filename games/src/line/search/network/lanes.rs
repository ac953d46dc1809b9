//! Arithmetic on a cell's vector, where the network spends its time: with AVX2, or without.

use super::{CEILING, LANES, ONE};

/// It is aligned so that reading one touches as few cache lines as can be.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(align(64))]
pub struct Lanes(pub [i16; LANES]);

const HIGHEST: i16 = (CEILING * ONE) as i16;

/// A way to work on all the lanes of a vector. Every way gives the same numbers.
pub trait Arithmetic: Copy {
    fn plus(self, one: Lanes, other: Lanes) -> Lanes;
    fn minus(self, one: Lanes, other: Lanes) -> Lanes;
    /// Each lane, kept from 0 to [`CEILING`].
    fn clipped(self, lanes: Lanes) -> Lanes;
    /// The sum of the lanes' products.
    fn dot(self, one: Lanes, other: Lanes) -> i32;
}

impl Arithmetic for crate::search::vectors::Portable {
    #[inline(always)]
    fn plus(self, one: Lanes, other: Lanes) -> Lanes {
        Lanes(std::array::from_fn(|lane| one.0[lane].wrapping_add(other.0[lane])))
    }

    #[inline(always)]
    fn minus(self, one: Lanes, other: Lanes) -> Lanes {
        Lanes(std::array::from_fn(|lane| one.0[lane].wrapping_sub(other.0[lane])))
    }

    #[inline(always)]
    fn clipped(self, lanes: Lanes) -> Lanes {
        Lanes(lanes.0.map(|lane| lane.clamp(0, HIGHEST)))
    }

    #[inline(always)]
    fn dot(self, one: Lanes, other: Lanes) -> i32 {
        let products = one.0.iter().zip(other.0).map(|(&a, b)| i32::from(a) * i32::from(b));
        products.fold(0, i32::wrapping_add)
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::__m256i;

    use pulp::cast;

    use super::{Arithmetic, HIGHEST, LANES, Lanes};
    use crate::search::vectors::Avx2;

    /// A register holds 16 lanes.
    type Registers = [__m256i; LANES / 16];

    #[inline(always)]
    fn each(one: Lanes, other: Lanes, work: impl Fn(__m256i, __m256i) -> __m256i) -> Lanes {
        let (mut one, other): (Registers, Registers) = (cast(one.0), cast(other.0));
        for part in 0..one.len() {
            one[part] = work(one[part], other[part]);
        }
        Lanes(cast(one))
    }

    impl Arithmetic for Avx2 {
        #[inline(always)]
        fn plus(self, one: Lanes, other: Lanes) -> Lanes {
            each(
                one,
                other,
                #[inline(always)]
                |a, b| self.0.avx2._mm256_add_epi16(a, b),
            )
        }

        #[inline(always)]
        fn minus(self, one: Lanes, other: Lanes) -> Lanes {
            each(
                one,
                other,
                #[inline(always)]
                |a, b| self.0.avx2._mm256_sub_epi16(a, b),
            )
        }

        #[inline(always)]
        fn clipped(self, lanes: Lanes) -> Lanes {
            let (avx2, zero) = (self.0.avx2, cast([0i16; 16]));
            each(
                lanes,
                Lanes([HIGHEST; LANES]),
                #[inline(always)]
                |lanes, highest| avx2._mm256_min_epi16(avx2._mm256_max_epi16(lanes, zero), highest),
            )
        }

        #[inline(always)]
        fn dot(self, one: Lanes, other: Lanes) -> i32 {
            let (avx2, mut sums) = (self.0.avx2, cast([0i32; 8]));
            let (one, other): (Registers, Registers) = (cast(one.0), cast(other.0));
            for part in 0..one.len() {
                sums = avx2._mm256_add_epi32(sums, avx2._mm256_madd_epi16(one[part], other[part]));
            }
            cast::<__m256i, [i32; 8]>(sums).into_iter().fold(0, i32::wrapping_add)
        }
    }
}
