//! Prefetching and aligned scratch memory for kernels.

use bytemuck::{Pod, Zeroable};

/// Starts fetching memory that is about to be written. Uncached device memory is left alone.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T]) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of_val(items)).step_by(size_of::<CacheLine>()) {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        // SAFETY: every x86-64 processor has SSE, and a prefetch cannot fault.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(items.as_ptr().cast::<i8>().wrapping_add(offset)) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = items;
}

/// Memory for registers of any width, kept from one run of a kernel to the next.
#[derive(Default)]
pub(crate) struct AlignedScratch(Vec<CacheLine>);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([f32; 16]);

impl AlignedScratch {
    /// `count` items, which hold whatever was there before.
    pub fn take<T: Pod>(&mut self, count: usize) -> &mut [T] {
        let bytes = count * size_of::<T>();
        self.0.resize(self.0.len().max(bytes.div_ceil(size_of::<CacheLine>())), CacheLine::zeroed());
        bytemuck::cast_slice_mut(&mut bytemuck::cast_slice_mut::<_, u8>(&mut self.0)[..bytes])
    }
}
