//! The evenly spaced times at which a clip is resampled.

use crate::animation::Clip;

/// Sparser keys than this are subdivided, so that curves and contacts have frames to show in.
const MIN_RATE: f32 = 29.0;
const MAX_RATE: f32 = 240.0;
/// For clips whose keys have no rate of their own.
pub(crate) const DEFAULT_RATE: f32 = 60.0;
/// The most frames that a clip of few keys is sampled at, however long it is.
pub(crate) const MAX_FRAMES: usize = 36_000;

#[derive(Clone, Copy)]
pub(crate) struct FrameGrid {
    /// At least one.
    pub count: usize,
    duration: f32,
}

impl FrameGrid {
    /// On the clip's own keys where they are evenly spaced, as captured motion's are.
    pub fn of(clip: &Clip) -> Self {
        let tracks = clip.nodes.iter().flat_map(|tracks| [tracks.rotation.times(), tracks.translation.times()]);
        let densest = tracks.max_by_key(|times| times.len()).unwrap_or_default();
        let last_key = densest.last().copied().unwrap_or(0.0);
        let duration = if clip.duration.is_finite() { clip.duration.max(0.0) } else { last_key };
        let key_rate = densest.len().saturating_sub(1) as f32 / (last_key - densest.first().copied().unwrap_or(0.0));
        let rate = match key_rate {
            rate if rate >= MIN_RATE => rate.min(MAX_RATE),
            rate if rate >= 1.0 => rate * (DEFAULT_RATE / rate).ceil(),
            _ => DEFAULT_RATE,
        };
        // A long capture keeps its own rate.
        let steps = ((duration * rate).round() as usize).min(MAX_FRAMES.max(4 * densest.len()));
        Self { count: steps.max(usize::from(duration > 0.0)) + 1, duration }
    }

    pub fn time(&self, frame: usize) -> f32 {
        (f64::from(self.duration) * frame as f64 / (self.count - 1).max(1) as f64) as f32
    }

    pub fn times(self) -> impl Iterator<Item = f32> {
        (0..self.count).map(move |frame| self.time(frame))
    }

    /// Frames in a second.
    pub fn rate(&self) -> f32 {
        if self.count > 1 { (self.count - 1) as f32 / self.duration } else { DEFAULT_RATE }
    }
}
