//! The paths that joints take in the course of a clip.

use glam::{Affine3A, Vec3};

use crate::animation::{Clip, NodeId};
use crate::model::Model;

/// For each of `joints`, its position in model space at each of `times` in a clip of `model`.
///
/// ```
/// use rigview::motion::{find_joint, joint_trails};
///
/// let model = rigview::import::load("assets/humanoid.glb")?;
/// let walk = &model.clips()[0];
/// let times = (0..=30).map(|step| walk.duration * step as f32 / 30.0);
/// let trails = joint_trails(&model, walk, &[find_joint(&model, "Head")?], times);
/// assert!(trails[0].len() == 31 && trails[0].iter().all(|position| position.y > 1.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Panics
///
/// If a joint is no node of the model.
pub fn joint_trails(
    model: &Model,
    clip: &Clip,
    joints: &[NodeId],
    times: impl IntoIterator<Item = f32>,
) -> Vec<Vec<Vec3>> {
    let (mut pose, mut world) = (model.rest_pose().clone(), Vec::new());
    let mut trails = vec![Vec::new(); joints.len()];
    for time in times {
        clip.sample(time, model.rest_pose(), &mut pose);
        model.skeleton().to_world(&pose.locals, Affine3A::IDENTITY, &mut world);
        for (trail, joint) in trails.iter_mut().zip(joints) {
            trail.push(world[joint.index()].translation.into());
        }
    }
    trails
}
