//! A clip that plays over another, in place of it or added to it.

use glam::{Quat, Vec3};

use super::{Clip, Keyable, NodeId, Player, Pose, Skeleton, Wrap};

/// How a [`Layer`] joins what lies under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LayerMode {
    /// Its pose takes the place of the one under it.
    #[default]
    Override,
    /// How it departs from its own first frame is added to the pose under it. A clip that is one still pose adds
    /// how that departs from the rest pose.
    Additive,
}

/// A clip that plays over what a [`Player`](super::Player) shows, as part of a [`Mix`](super::Mix).
///
/// It has no state: its time is `offset + speed * time`, where `time` is the player's before wrapping.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// An index into the model's clips. A layer whose clip does not exist does nothing.
    pub clip: usize,
    /// Whether it replaces or adds.
    pub mode: LayerMode,
    /// How much of it shows, from 0 to 1.
    pub weight: f32,
    /// The mask. With one, the layer poses this joint and all under it, and no morph. With none, it poses whatever
    /// its clip keys, morphs too.
    pub joint: Option<NodeId>,
    /// Its time when the player's is 0, in seconds.
    pub offset: f64,
    /// Relative to the player's.
    pub speed: f32,
    /// What happens at its clip's ends.
    pub wrap: Wrap,
}

impl Layer {
    /// Loops `clip` at full weight, with no mask.
    pub fn new(clip: usize, mode: LayerMode) -> Self {
        Self { clip, mode, weight: 1.0, joint: None, offset: 0.0, speed: 1.0, wrap: Wrap::Loop }
    }

    /// The same layer, from `joint` down.
    pub fn masked(self, joint: NodeId) -> Self {
        Self { joint: Some(joint), ..self }
    }

    /// The same layer, with this weight.
    pub fn weighted(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// What it plays at the player's `time`.
    #[inline]
    pub(crate) fn player(&self, time: f64) -> Player {
        Player { time: self.offset + f64::from(self.speed) * time, wrap: self.wrap, ..Player::new(self.clip) }
    }

    /// Lays the clip over `pose`, at the player's `time`.
    pub(super) fn apply(
        &self,
        (skeleton, clips, rest): (&Skeleton, &[Clip], &Pose),
        time: f64,
        pose: &mut Pose,
        buffers: &mut LayerBuffers,
    ) {
        let Some(clip) = clips.get(self.clip).filter(|_| self.weight > 0.0) else { return };
        let time = self.wrap.apply(self.player(time).time, clip.duration);
        let LayerBuffers { target, reference, mask } = buffers;
        match self.mode {
            LayerMode::Override => clip.sample(time, if self.joint.is_some() { rest } else { pose }, target),
            LayerMode::Additive => {
                clip.sample(time, rest, target);
                if clip.is_still() {
                    reference.copy_from(rest)
                } else {
                    clip.sample(0.0, rest, reference)
                }
                add_departure(pose, reference, target);
            }
        }

        let weight = self.weight.min(1.0);
        let Some(joint) = self.joint else { return pose.blend(target, weight, None) };
        mask.clear();
        for (node, (local, target)) in skeleton.nodes().zip(pose.locals.iter_mut().zip(&target.locals)) {
            mask.push(node == joint || skeleton.parent(node).is_some_and(|parent| mask[parent.index()]));
            if mask[node.index()] {
                *local = local.lerp(*target, weight);
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct LayerBuffers {
    /// What the layer would show at full weight.
    pub target: Pose,
    reference: Pose,
    mask: Vec<bool>,
}

/// Sets `pose` to `base` plus the way from `reference` to `pose`.
fn add_departure(base: &Pose, reference: &Pose, pose: &mut Pose) {
    for ((local, base), reference) in pose.locals.iter_mut().zip(&base.locals).zip(&reference.locals) {
        local.translation += base.translation - reference.translation;
        local.rotation = Quat::normalized(base.rotation * reference.rotation.conjugate() * local.rotation);
        let scale = base.scale * local.scale / reference.scale;
        local.scale = Vec3::select(scale.is_finite_mask(), scale, base.scale + local.scale);
    }
    for ((weight, base), reference) in
        pose.morph_weights.iter_mut().zip(&base.morph_weights).zip(&reference.morph_weights)
    {
        *weight += base - reference;
    }
}
