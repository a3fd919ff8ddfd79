//! The mean of the poses in which a model's clips stretch it out most.
//!
//! It stands in for a rest pose that says nothing of the body, as the zero pose of many BVH files does.

use glam::{Quat, Vec3, Vec4};

use super::geometry::percentile;
use super::measurements::Rig;
use super::sampler::sample_times;
use super::similarity::Similarity;
use crate::animation::{Keyable, Pose};
use crate::math::Transform;

const SAMPLES: usize = 96;
/// Node poses held at once.
const BUDGET: usize = 1_000_000;
/// Poses count from this share of the usual largest spread. Crouching falls short of it; no phase of a walk does.
const MIN_SPREAD: f32 = 0.88;

/// In world space; none if no clip moves a node. The spread is that of the nodes in `body`.
pub(crate) fn mean_pose(&Rig { model, clips, .. }: &Rig, body: &[usize]) -> Option<Vec<Similarity>> {
    let skeleton = model.skeleton();
    let mut poses: Vec<(f32, Pose)> = Vec::new();
    for (clip, times) in sample_times(clips, SAMPLES.min(BUDGET / skeleton.len().max(1))) {
        for time in times {
            let mut pose = Pose::default();
            clip.sample(time, model.rest_pose(), &mut pose);
            poses.push((spread(&Similarity::world_pose(skeleton, pose.locals.iter().copied()), body), pose));
        }
    }
    let largest = percentile(poses.iter().map(|(spread, _)| *spread), 0.9)?;
    poses.retain(|(spread, _)| *spread >= largest * MIN_SPREAD);

    let mean = |node: usize| {
        let first = poses[0].1.locals[node];
        let (mut translation, mut rotation) = (Vec3::ZERO, Vec4::ZERO);
        for (_, pose) in &poses {
            translation += pose.locals[node].translation / poses.len() as f32;
            rotation += Vec4::from(pose.locals[node].rotation.aligned_with(first.rotation));
        }
        Transform { translation, rotation: Quat::from_vec4(rotation).normalized(), scale: first.scale }
    };
    Some(Similarity::world_pose(skeleton, (0..skeleton.len()).map(mean)))
}

/// The radius of gyration.
fn spread(world: &[Similarity], nodes: &[usize]) -> f32 {
    let points = || nodes.iter().map(|&node| world[node].translation);
    let centre = points().sum::<Vec3>() / nodes.len() as f32;
    (points().map(|point| point.distance_squared(centre)).sum::<f32>() / nodes.len() as f32).sqrt()
}
