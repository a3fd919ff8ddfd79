//! How much room a clip takes, for framing and laying out. It is tight, and may miss a brief flourish.

use glam::{Affine3A, Vec3};

use crate::animation::Player;
use crate::math::Bounds;
use crate::skinning::{DeformedVertex, Deformer, Poser};

/// Vertices deformed for one clip, over all its samples.
const BUDGET: usize = 2_000_000;

pub(super) struct Extent {
    /// All that the clip passes through.
    pub whole: Bounds,
    /// The most that it fills at one moment.
    pub pose_size: Vec3,
}

impl Extent {
    pub fn new(deformer: &Deformer, clip: Option<usize>) -> Self {
        let (rig, count) = (deformer.rig(), deformer.model().vertex_count());
        let duration = clip.map_or(0.0, |clip| f64::from(rig.clips()[clip].duration));
        let steps = if duration > 0.0 { (BUDGET / count.max(1)).clamp(3, 48) } else { 0 };
        let mut vertices = vec![DeformedVertex::default(); count];
        let mut poser = Poser::default();
        let mut extent = Self { whole: Bounds::EMPTY, pose_size: Vec3::ZERO };
        for step in 0..=steps {
            let player =
                clip.map_or(Player::REST, |clip| Player::once_at(clip, duration * step as f64 / steps.max(1) as f64));
            deformer.deform(poser.play(rig, &player, Affine3A::IDENTITY), &mut vertices);
            let bounds = match count {
                0 => finite_bounds(rig.joints().iter().map(|joint| poser.world()[joint.index()].translation.into())),
                _ => finite_bounds(vertices.iter().map(|vertex| vertex.position)),
            };
            extent.whole = extent.whole.union(bounds);
            extent.pose_size = extent.pose_size.max(bounds.size());
        }
        extent
    }
}

/// Points so far out that their squares overflow would leave the camera with nothing to work with.
fn finite_bounds(points: impl Iterator<Item = Vec3>) -> Bounds {
    points.filter(|point| point.abs().cmplt(Vec3::splat(1e15)).all()).collect()
}
