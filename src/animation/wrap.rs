//! Wrap modes: what happens to time at the ends of a clip.

/// What happens at the ends of a clip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    /// Starts again.
    #[default]
    Loop,
    /// Holds the first or last frame.
    Once,
    /// Plays backwards to the start, then forwards again.
    PingPong,
}

impl Wrap {
    /// Brings any `time` into `0..=duration`. A duration that is negative or NaN counts as zero,
    /// and an infinite one as the largest finite one.
    #[inline]
    pub fn apply(self, time: f64, duration: f32) -> f32 {
        if duration.is_nan() || duration <= 0.0 {
            return 0.0;
        }
        let duration = f64::from(duration.min(f32::MAX));
        let modulo = |period: f64| (time - (time / period).floor() * period).clamp(0.0, period);
        let wrapped = match self {
            Self::Loop => modulo(duration),
            Self::Once => time.clamp(0.0, duration),
            Self::PingPong => {
                let phase = modulo(2.0 * duration);
                if phase > duration { 2.0 * duration - phase } else { phase }
            }
        };
        wrapped as f32
    }
}
