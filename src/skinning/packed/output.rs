//! Writes skinned vertices out of order, with no check of each one's place.

use crate::skinning::DeformedVertex;

pub(super) struct Output<'a>(pub &'a mut [DeformedVertex]);

impl Output<'_> {
    /// # Safety
    ///
    /// The offset must be valid: that of one of the vertices, in bytes.
    #[inline(always)]
    pub unsafe fn write(&mut self, offset: u32, vertex: [f32; 8]) {
        debug_assert!((offset as usize) < size_of_val(self.0));
        // SAFETY: the caller vouches for the offset.
        unsafe { *self.0.as_mut_ptr().byte_add(offset as usize) = bytemuck::cast(vertex) };
    }
}
