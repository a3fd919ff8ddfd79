//! Cycles blended along one parameter, such as a walk and a run by speed.

use super::{Clip, Player, Pose};

/// One clip of a [`Blend`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BlendClip {
    /// An index into the model's clips. One that does not exist is left out.
    pub clip: usize,
    /// The value of the parameter at which it shows alone.
    pub position: f32,
    /// How many cycles it holds. A cycle of a walk is two steps.
    pub cycles: u32,
    /// How far into a cycle it is when the blend's phase is 0, from 0 to 1.
    pub phase: f32,
}

impl BlendClip {
    /// A clip of one cycle, which starts at phase 0.
    pub fn new(clip: usize, position: f32) -> Self {
        Self { clip, position, cycles: 1, phase: 0.0 }
    }

    fn cycle_seconds(&self, clips: &[Clip]) -> f64 {
        f64::from(clips[self.clip].duration) / f64::from(self.cycles.max(1))
    }

    /// The time in its clip at the blend's `phase`, before wrapping.
    pub(crate) fn time(&self, clips: &[Clip], phase: f64) -> f64 {
        (phase + f64::from(self.phase)) * self.cycle_seconds(clips)
    }
}

/// Looping clips along one parameter, as part of a [`Mix`](super::Mix).
///
/// The two on either side of the parameter play at one phase, and a cycle takes a time between theirs.
/// [`blend_in_phase`](crate::motion::blend_in_phase) makes one whose steps line up. The clips should be
/// [in place](crate::motion::MotionExtractor::in_place), since each jumps back to its own start when it loops.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Blend {
    /// In any order.
    pub clips: Vec<BlendClip>,
    /// Past the first or the last position, that clip shows alone.
    pub parameter: f32,
    /// The phase at time 0, in cycles.
    pub start_phase: f64,
}

impl Blend {
    /// These clips, with the parameter at 0.
    pub fn new(clips: impl IntoIterator<Item = BlendClip>) -> Self {
        Self { clips: clips.into_iter().collect(), ..Self::default() }
    }

    /// The seconds that one cycle takes at the present parameter; zero without clips.
    pub fn cycle_seconds(&self, clips: &[Clip]) -> f64 {
        let Some((below, above, weight)) = self.neighbours(clips) else { return 0.0 };
        let [below, above] = [below, above].map(|own| own.cycle_seconds(clips));
        // A still pose has no pace of its own.
        match (below > 0.0, above > 0.0) {
            (true, true) => below + (above - below) * f64::from(weight),
            _ => below.max(above).max(0.0),
        }
    }

    /// The cycles that have passed at `time`.
    pub(crate) fn phase(&self, clips: &[Clip], time: f64) -> f64 {
        let seconds = self.cycle_seconds(clips);
        self.start_phase + if seconds > 0.0 { time / seconds } else { 0.0 }
    }

    /// Changes the parameter at `time`, and the start phase with it, so that the step under way goes on.
    pub fn set_parameter(&mut self, parameter: f32, clips: &[Clip], time: f64) {
        let phase = self.phase(clips, time);
        self.parameter = parameter;
        self.start_phase += phase - self.phase(clips, time);
    }

    /// The clips that show, and the weight of the second.
    pub(crate) fn neighbours(&self, clips: &[Clip]) -> Option<(&BlendClip, &BlendClip, f32)> {
        let existing = || self.clips.iter().filter(|own| own.clip < clips.len());
        let by_position = |a: &&BlendClip, b: &&BlendClip| a.position.total_cmp(&b.position);
        let below = existing().filter(|own| own.position <= self.parameter).max_by(by_position);
        let above = existing().filter(|own| own.position >= self.parameter).min_by(by_position);
        let (below, above) = (below.or(above)?, above.or(below)?);
        let weight = (self.parameter - below.position) / (above.position - below.position);
        Some((below, above, if weight.is_finite() { weight } else { 0.0 }))
    }

    /// What the two clips that show play at `time`, and the weight of the second.
    pub(crate) fn players(&self, clips: &[Clip], time: f64) -> (Player, Player, f32) {
        let Some((below, above, weight)) = self.neighbours(clips) else { return (Player::REST, Player::REST, 0.0) };
        let phase = self.phase(clips, time);
        let player = |own: &BlendClip| Player { time: own.time(clips, phase), ..Player::new(own.clip) };
        (player(below), player(above), weight)
    }

    pub(super) fn sample(&self, clips: &[Clip], rest: &Pose, time: f64, pose: &mut Pose, scratch: &mut Pose) {
        let (below, above, weight) = self.players(clips, time);
        below.sample_own_clip(clips, rest, pose);
        if weight > 0.0 {
            above.sample_own_clip(clips, rest, scratch);
            pose.blend(scratch, weight, None);
        }
    }
}
