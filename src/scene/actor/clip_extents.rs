//! The extent of each clip of one deformer, measured on first use or on another thread.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::extent::Extent;
use crate::animation::PerClip;
use crate::skinning::Deformer;

pub(crate) struct ClipExtents {
    deformer: Deformer,
    measured: PerClip<Extent>,
    /// Whether a placeholder has been given out: for the rest pose, and then for each clip.
    requested: Vec<AtomicBool>,
}

impl ClipExtents {
    pub fn new(deformer: Deformer) -> Self {
        let count = deformer.posed_model().clips().len();
        Self { deformer, measured: PerClip::new(count), requested: (0..=count).map(|_| false.into()).collect() }
    }

    /// Measured now, if it has not been.
    #[inline]
    pub fn measure(&self, clip: Option<usize>) -> &Extent {
        self.measured.get_or_init(clip, |clip| Extent::new(&self.deformer, clip))
    }

    /// As it was measured; or else `placeholder`, and the clip is then one of the [`requests`](Self::requests).
    #[inline]
    pub fn get_or_request<'a>(&'a self, clip: Option<usize>, placeholder: &'a Extent) -> &'a Extent {
        self.measured.get(clip).unwrap_or_else(|| {
            let requested = clip.and_then(|clip| self.requested.get(clip.checked_add(1)?));
            requested.unwrap_or(&self.requested[0]).store(true, Relaxed);
            placeholder
        })
    }

    /// The clips for which a placeholder still stands.
    pub fn requests(&self) -> impl Iterator<Item = Option<usize>> {
        let requested = (0usize..).zip(&self.requested).filter(|(_, requested)| requested.load(Relaxed));
        requested.map(|(number, _)| number.checked_sub(1)).filter(|&clip| self.measured.get(clip).is_none())
    }
}
