//! The playback state of one instance.

use super::{Clip, Pose};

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
    /// Brings any `time` into `0..=duration`.
    #[inline]
    pub fn apply(self, time: f64, duration: f32) -> f32 {
        let duration = f64::from(duration);
        if duration <= 0.0 {
            return 0.0;
        }
        let within = |period: f64| (time - (time / period).floor() * period).clamp(0.0, period);
        let wrapped = match self {
            Self::Loop => within(duration),
            Self::Once => time.clamp(0.0, duration),
            Self::PingPong => duration - (within(2.0 * duration) - duration).abs(),
        };
        wrapped as f32
    }
}

/// The clip that a [`Player`] is leaving. It plays on while it fades out.
#[derive(Clone, Copy, Debug, PartialEq)]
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
        1.0 - t * t * (3.0 - 2.0 * t)
    }
}

/// Which clip one instance plays, and where it is in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Player {
    /// An index into the model's clips; none for the rest pose.
    pub clip: Option<usize>,
    /// Seconds from the clip's start, before wrapping.
    pub time: f64,
    /// 1 plays as authored; a negative speed plays backwards.
    pub speed: f32,
    /// What happens at the clip's ends.
    pub wrap: Wrap,
    /// The cross-fade under way.
    pub fade: Option<Fade>,
}

impl Player {
    /// Shows the rest pose.
    pub const REST: Self = Self { clip: None, time: 0.0, speed: 1.0, wrap: Wrap::Loop, fade: None };

    /// Loops `clip` from its start.
    pub fn new(clip: usize) -> Self {
        Self { clip: Some(clip), ..Self::REST }
    }

    /// Is at `time` in `clip`, and holds the last frame past the end.
    pub fn once_at(clip: usize, time: f64) -> Self {
        Self { time, wrap: Wrap::Once, ..Self::new(clip) }
    }

    /// Starts `clip`, cross-fading from what plays now over `fade_seconds`.
    pub fn play(&mut self, clip: Option<usize>, fade_seconds: f32) {
        // In the middle of a fade, the clip that shows most is the one to leave.
        let (old_clip, old_time) = match self.fade {
            Some(fade) if fade.weight() > 0.5 => (fade.clip, fade.time),
            _ => (self.clip, self.time),
        };
        let fade = Fade { clip: old_clip, time: old_time, elapsed: 0.0, duration: fade_seconds };
        *self = Self { clip, time: 0.0, fade: (fade_seconds > 0.0).then_some(fade), ..*self };
    }

    /// Lets `seconds` pass.
    pub fn advance(&mut self, seconds: f64) {
        let step = seconds * f64::from(self.speed);
        self.time += step;
        if let Some(fade) = &mut self.fade {
            fade.time += step;
            fade.elapsed += seconds.abs() as f32;
        }
        self.fade.take_if(|fade| fade.elapsed >= fade.duration);
    }

    /// Sets `pose` to what the player shows. `scratch` holds the old clip during a fade.
    /// A clip that `clips` lacks shows as `rest`.
    pub fn sample(&self, clips: &[Clip], rest: &Pose, pose: &mut Pose, scratch: &mut Pose) {
        let sample = |clip: Option<usize>, time, pose: &mut Pose| match clip.and_then(|clip| clips.get(clip)) {
            Some(clip) => clip.sample(self.wrap.apply(time, clip.duration), rest, pose),
            None => pose.copy_from(rest),
        };
        sample(self.clip, self.time, pose);
        if let Some(fade) = self.fade {
            sample(fade.clip, fade.time, scratch);
            pose.blend(scratch, fade.weight(), None);
        }
    }
}

impl Default for Player {
    fn default() -> Self {
        Self::REST
    }
}
