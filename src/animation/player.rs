//! The playback state of one instance.

use super::{Clip, Fade, Pose, Wrap};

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
    ///
    /// The old clip keeps the wrap that it has now, so set the new clip's afterwards:
    ///
    /// ```
    /// use rigview::animation::{Player, Wrap};
    ///
    /// let (walk, attack) = (0, 1);
    /// let mut player = Player::new(walk);
    /// player.play(Some(attack), 0.2);
    /// player.wrap = Wrap::Once;
    /// assert_eq!(player.fading_out(), Some(Player::new(walk)));
    /// ```
    pub fn play(&mut self, clip: Option<usize>, fade_seconds: f32) {
        // In the middle of a fade, the clip that shows most is the one to leave.
        let old = self.fading_out().filter(|_| self.fade_weight() > 0.5).unwrap_or(*self);
        let fade = Fade { clip: old.clip, time: old.time, elapsed: 0.0, duration: fade_seconds }.with_wrap(old.wrap);
        *self = Self { clip, time: 0.0, fade: (fade_seconds > 0.0).then_some(fade), ..*self };
    }

    /// Lets `seconds` pass.
    pub fn advance(&mut self, seconds: f64) {
        let clip_seconds = seconds * f64::from(self.speed);
        self.time += clip_seconds;
        if let Some(fade) = &mut self.fade {
            fade.advance(seconds, clip_seconds);
        }
        self.fade.take_if(|fade| fade.elapsed >= fade.duration);
    }

    /// During a fade, a player of the old clip alone, with that clip's own time and wrap.
    #[inline]
    pub fn fading_out(&self) -> Option<Self> {
        let fade = self.fade.as_ref()?;
        Some(Self { clip: fade.clip, time: fade.clip_time(), speed: self.speed, wrap: fade.wrap(), fade: None })
    }

    /// How much of the old clip shows; zero without a fade.
    #[inline]
    pub(crate) fn fade_weight(&self) -> f32 {
        self.fade.map_or(0.0, |fade| fade.weight())
    }

    /// Sets `pose` to what the player shows. `scratch` holds the old clip during a fade.
    /// A clip that `clips` lacks shows as `rest`.
    pub fn sample(&self, clips: &[Clip], rest: &Pose, pose: &mut Pose, scratch: &mut Pose) {
        self.sample_own_clip(clips, rest, pose);
        if let Some(old) = self.fading_out() {
            old.sample_own_clip(clips, rest, scratch);
            pose.blend(scratch, self.fade_weight(), None);
        }
    }

    pub(super) fn sample_own_clip(&self, clips: &[Clip], rest: &Pose, pose: &mut Pose) {
        match self.clip.and_then(|clip| clips.get(clip)) {
            Some(clip) => clip.sample(self.wrap.apply(self.time, clip.duration), rest, pose),
            None => pose.copy_from(rest),
        }
    }
}

impl Default for Player {
    fn default() -> Self {
        Self::REST
    }
}
