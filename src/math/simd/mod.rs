//! SIMD lanes, on which one kernel runs at any width.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod dispatch;
#[cfg(test)]
mod emulated;
mod lanes;
mod memory;
mod portable;
#[cfg(test)]
mod tests;
pub(crate) mod wide;

pub(crate) use self::dispatch::InstructionSet;
pub use self::dispatch::Simd;
pub(crate) use self::lanes::{Kernel, Lanes, MAX_LANES};
pub(crate) use self::memory::{AlignedFloats, finish_streaming, prefetch, stream};
