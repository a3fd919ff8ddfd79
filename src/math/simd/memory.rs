//! Prefetching, streaming stores and aligned memory for kernels.

use bytemuck::{Pod, Zeroable};
use glam::Vec4;

/// Starts fetching memory that is about to be used. Uncached device memory is left alone.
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

/// Writes `values` to `out` by stores that pass the cache by. They are faster for memory that
/// the cache could not keep anyway, since it need not be read first.
///
/// # Safety
///
/// The thread must call [`finish_streaming`] before anything else touches `out`.
#[inline(always)]
pub(crate) unsafe fn stream<const N: usize>(out: &mut [Vec4; N], values: [Vec4; N]) {
    for (out, value) in out.iter_mut().zip(values) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has SSE, a `Vec4` is aligned, and the caller vouches for the fence.
        unsafe {
            std::arch::x86_64::_mm_stream_ps(std::ptr::from_mut(out).cast(), value.into())
        };
        #[cfg(not(target_arch = "x86_64"))]
        {
            *out = value;
        }
    }
}

/// Waits for this thread's [`stream`] stores.
#[inline(always)]
pub(crate) fn finish_streaming() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE.
    unsafe {
        std::arch::x86_64::_mm_sfence()
    };
}

/// Memory for registers of any width.
#[derive(Debug, Default)]
pub(crate) struct AlignedFloats {
    lines: Vec<CacheLine>,
    /// How many floats are in use.
    len: usize,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([f32; 16]);

impl AlignedFloats {
    /// Becomes `count` items, which hold whatever was there before. It never frees memory.
    pub fn take<T: Pod>(&mut self, count: usize) -> &mut [T] {
        let bytes = count * size_of::<T>();
        self.len = bytes / size_of::<f32>();
        self.lines.resize(self.lines.len().max(bytes.div_ceil(size_of::<CacheLine>())), CacheLine::zeroed());
        bytemuck::cast_slice_mut(&mut bytemuck::cast_slice_mut::<_, f32>(&mut self.lines)[..self.len])
    }

    /// Becomes a copy of `floats`.
    pub fn copy_from(&mut self, floats: &[f32]) -> &mut [f32] {
        let own = self.take(floats.len());
        own.copy_from_slice(floats);
        own
    }

    /// The floats, as items that are made of floats.
    #[inline(always)]
    pub fn cast<T: Pod>(&self) -> &[T] {
        bytemuck::cast_slice(&bytemuck::cast_slice::<_, f32>(&self.lines)[..self.len])
    }
}
