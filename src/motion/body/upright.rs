//! What retargeting finds out about how a humanoid stands, for the clip tools.

use glam::Vec3;

use super::calibration::Calibration;
use super::stance::Stance;
use crate::motion::humanoid::Humanoid;
use crate::motion::rig::{Rig, Similarity, mean_pose};

/// The axis that the rig's clips have up.
pub(in crate::motion) fn up_axis(rig: &Rig, humanoid: &Humanoid) -> Vec3 {
    Calibration::new(&mut Stance::new(rig, humanoid)).up
}

/// The mean pose of the rig's clips, if its rest pose says nothing of the body.
pub(in crate::motion) fn pose_from_clips(rig: &Rig, humanoid: &Humanoid) -> Option<Vec<Similarity>> {
    let bones: Vec<usize> = humanoid.bones().map(|(_, joint)| joint.index()).collect();
    Stance::new(rig, humanoid).is_from_clips.then(|| mean_pose(rig, &bones))?
}
