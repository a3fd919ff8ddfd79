//! Which SIMD kernels this processor can run.

use std::io::Write;
use std::sync::Once;

use rigview::math::Simd;

/// The choices that each give another kernel here. The first call says which kernels are left out.
pub fn testable_simd() -> Vec<Simd> {
    static NOTICE: Once = Once::new();
    #[cfg(target_arch = "x86_64")]
    let (has_avx512, has_avx2) =
        (is_x86_feature_detected!("avx512f"), is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma"));
    #[cfg(not(target_arch = "x86_64"))]
    let (has_avx512, has_avx2) = (false, false);

    let wide = [(Simd::Best, "AVX-512", has_avx512), (Simd::Avx2, "AVX2", has_avx2)];
    NOTICE.call_once(|| {
        for (_, name, _) in wide.iter().filter(|(.., is_present)| !is_present) {
            // The test harness would capture `eprintln!`.
            #[expect(clippy::explicit_write)]
            writeln!(std::io::stderr(), "note: this processor lacks {name}, so the {name} kernels are NOT tested")
                .unwrap();
        }
    });
    let present = wide.into_iter().filter_map(|(simd, _, is_present)| is_present.then_some(simd));
    present.chain([Simd::Portable]).collect()
}
