//! How a humanoid stands: its neutral pose, its limbs, its floor, and which way is up in its clips.

mod calibration;
mod limb;
mod neutral_pose;
mod upright;

pub(super) use calibration::{Calibration, limbs};
pub(super) use limb::{Limb, LimbPose};
pub(super) use neutral_pose::{Stance, leg_bones, outwards};
pub(crate) use upright::up_axis_of;
pub(super) use upright::{pose_from_clips, up_axis};
