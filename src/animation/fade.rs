//! The state of a cross-fade: the clip that fades out, and how much of it is left.

use glam::FloatExt;

use super::Wrap;

/// The bits of [`Fade::time`] that hold the wrap.
///
/// The fields of `Fade` and `Player` are frozen, and [`Player::play`](super::Player::play) does not know
/// the clip's duration, so it cannot wrap the time ahead. These bits are the only room left. The
/// 33 bits of precision above them are more than the `f32` that a clip is sampled at.
const TAG_MASK: u64 = (1 << 20) - 1;

/// Arbitrary patterns, which no round number or widened `f32` ends in. A time with neither loops.
const ONCE_TAG: u64 = 0x5_A3C2;
const PING_PONG_TAG: u64 = 0x5_A3C3;

/// The clip that a [`Player`](super::Player) is leaving. It plays on while it fades out.
///
/// A fade that [`Player::play`](super::Player::play) began keeps the [`Wrap`] that its clip had then.
/// One that is built from its fields, or whose `time` has been assigned to, loops unless
/// [`with_wrap`](Self::with_wrap) says otherwise.
///
/// A wrap other than `Loop` is stored in the lowest 20 bits of `time`, which changes that by less than
/// one part in 2³², and `==` ignores those bits. Two in a million arbitrary times read as having such
/// a wrap; `with_wrap` rules that out.
#[derive(Clone, Copy, Debug)]
pub struct Fade {
    /// The old clip; none for the rest pose.
    pub clip: Option<usize>,
    /// The time in the old clip, before wrapping.
    pub time: f64,
    /// Seconds since the fade began.
    pub elapsed: f32,
    /// Seconds that the fade takes.
    pub duration: f32,
}

impl Fade {
    /// How much of the old clip is left: 1 at the start, easing to 0.
    pub fn weight(&self) -> f32 {
        let t = if self.elapsed < self.duration { (self.elapsed / self.duration).max(0.0) } else { 1.0 };
        1.0 - t.smoothstep(0.0, 1.0)
    }

    /// What happens at the old clip's ends.
    #[inline]
    pub fn wrap(&self) -> Wrap {
        match self.time.to_bits() & TAG_MASK {
            ONCE_TAG => Wrap::Once,
            PING_PONG_TAG => Wrap::PingPong,
            _ => Wrap::Loop,
        }
    }

    /// The same fade, in which the old clip wraps in this way.
    pub fn with_wrap(self, wrap: Wrap) -> Self {
        // A bit set in an infinity would make it NaN.
        let tagged = |tag| f64::from_bits(self.time.clamp(f64::MIN, f64::MAX).to_bits() & !TAG_MASK | tag);
        let time = match wrap {
            Wrap::Loop => self.clip_time(),
            Wrap::Once => tagged(ONCE_TAG),
            Wrap::PingPong => tagged(PING_PONG_TAG),
        };
        Self { time, ..self }
    }

    /// The time in the old clip, without the bits of the wrap.
    #[inline]
    pub(super) fn clip_time(&self) -> f64 {
        if self.wrap() == Wrap::Loop { self.time } else { self.truncated_time() }
    }

    /// Lets `seconds` pass for the fade, and `clip_seconds` for the old clip.
    pub(super) fn advance(&mut self, seconds: f64, clip_seconds: f64) {
        let (time, elapsed) = (self.clip_time() + clip_seconds, self.elapsed + seconds.abs() as f32);
        *self = Self { time, elapsed, ..*self }.with_wrap(self.wrap());
    }

    #[inline]
    fn truncated_time(&self) -> f64 {
        f64::from_bits(self.time.to_bits() & !TAG_MASK)
    }
}

impl PartialEq for Fade {
    fn eq(&self, other: &Self) -> bool {
        let compared = |fade: &Self| (fade.clip, fade.truncated_time(), fade.elapsed, fade.duration);
        compared(self) == compared(other)
    }
}
