//! Chooses the widest registers that the processor has, and runs kernels on them.

use glam::Vec4;

#[cfg(test)]
use super::emulated::Emulated16;
use super::lanes::{Kernel, Lanes};
#[cfg(target_arch = "x86_64")]
use super::{avx2, avx512};

/// Which instructions posing and skinning use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Simd {
    /// The fastest that the processor has, AVX-512 included.
    #[default]
    Best,
    /// Eight lanes, where the processor has AVX2 and FMA; else the portable ones.
    Avx2,
    /// Four lanes: SSE2 on x86-64 and NEON on ARM.
    Portable,
}

/// Instructions that this processor is known to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct InstructionSet(Detected);

/// Private, so that only a check of the processor makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Detected {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    Portable,
    #[cfg(test)]
    Emulated16,
}

impl InstructionSet {
    /// The widest that `simd` allows.
    pub fn detect(simd: Simd) -> Self {
        Self(match simd {
            #[cfg(target_arch = "x86_64")]
            Simd::Best if is_x86_feature_detected!("avx512f") => Detected::Avx512,
            #[cfg(target_arch = "x86_64")]
            Simd::Best | Simd::Avx2 if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") => {
                Detected::Avx2
            }
            Simd::Best | Simd::Avx2 | Simd::Portable => Detected::Portable,
        })
    }

    /// The number of lanes that [`run`](Self::run) gives a kernel.
    pub fn width(self) -> usize {
        struct Measure<'a>(&'a mut usize);

        impl Kernel for Measure<'_> {
            fn run<L: Lanes>(self) {
                *self.0 = L::WIDTH;
            }
        }
        let mut width = 0;
        self.run(Measure(&mut width));
        width
    }

    pub fn run(self, kernel: impl Kernel) {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `detect` found the feature.
            Detected::Avx512 => unsafe { avx512::run(kernel) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `detect` found both features.
            Detected::Avx2 => unsafe { avx2::run(kernel) },
            Detected::Portable => run_portable::<Vec4>(kernel),
            #[cfg(test)]
            Detected::Emulated16 => run_portable::<Emulated16>(kernel),
        }
    }

    /// Each that the processor has, and the emulation of sixteen lanes. The first call says which cannot be tested.
    #[cfg(test)]
    pub fn all_testable() -> Vec<Self> {
        use std::io::Write;

        static NOTICE: std::sync::Once = std::sync::Once::new();
        let mut sets = [Simd::Best, Simd::Avx2, Simd::Portable].map(Self::detect).to_vec();
        sets.dedup();
        NOTICE.call_once(|| {
            for (name, width) in [("AVX-512", 16), ("AVX2", 8)] {
                if sets.iter().all(|set| set.width() != width) {
                    // The test harness would capture `eprintln!`.
                    let notice = format!("note: this processor lacks {name}, so the {name} kernels are NOT tested");
                    writeln!(std::io::stderr(), "{notice}; sixteen lanes are tested in emulation").unwrap();
                }
            }
        });
        sets.push(Self(Detected::Emulated16));
        sets
    }
}

/// A function of its own, so that the other widths do not pay for its stack frame.
#[inline(never)]
fn run_portable<L: Lanes>(kernel: impl Kernel) {
    kernel.run::<L>();
}
