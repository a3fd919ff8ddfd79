//! The up axis and the mean pose of a humanoid, for callers that need no more of its stance.

use glam::Vec3;

use super::calibration::Calibration;
use super::neutral_pose::Stance;
use crate::model::Model;
use crate::motion::humanoid::Humanoid;
use crate::motion::rig::{Rig, Similarity, mean_pose};

/// The axis that the rig's clips have up.
pub(crate) fn up_axis(rig: &Rig, humanoid: &Humanoid) -> Vec3 {
    Calibration::new(&mut Stance::new(rig, humanoid)).up
}

/// The axis that the model's clips have up.
pub(crate) fn up_axis_of(model: &Model, humanoid: &Humanoid) -> Vec3 {
    up_axis(&Rig::new(model), humanoid)
}

/// The mean pose of the rig's clips, if its rest pose says nothing of the body.
pub(crate) fn pose_from_clips(rig: &Rig, humanoid: &Humanoid) -> Option<Vec<Similarity>> {
    let bones: Vec<usize> = humanoid.bones().map(|(_, joint)| joint.index()).collect();
    Stance::new(rig, humanoid).is_from_clips.then(|| mean_pose(rig, &bones))?
}
