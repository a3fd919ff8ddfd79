//! The poses that rigs are saved and bound in.

use rigview::animation::{HumanBone, Side};
use rigview::glam::{Quat, Vec3};

use super::body::Body;
use super::posture::{Arm, Posture, turn};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RestPose {
    /// The body as it was built.
    T,
    A,
    ArmsDown,
    MidStride,
    /// Every local rotation is zero. With joint axes that follow the bones, that is a heap and not a person.
    Zero,
}

impl RestPose {
    pub fn posture(self, body: &Body) -> Posture<'_> {
        let mut posture = Posture::new(body);
        for (side, sign) in Side::BOTH.into_iter().zip([1.0, -1.0]) {
            let arm = match self {
                Self::T | Self::Zero => return posture,
                Self::A => Arm { lowered: 45.0, elbow: 20.0, finger_curl: 10.0, ..Arm::default() },
                Self::ArmsDown => Arm { lowered: 80.0, elbow: 5.0, ..Arm::default() },
                Self::MidStride => Arm { lowered: 72.0, forward: -30.0 * sign, elbow: 50.0, ..Arm::default() },
            };
            posture.set_arm(side, arm);
        }
        if self == Self::MidStride {
            let leg = body.leg_length();
            posture.shift.y = -0.09 * leg;
            posture.turn(HumanBone::Spine, turn(6.0, 8.0, 0.0));
            let [left, right] = Side::BOTH.map(|side| body.at(HumanBone::Foot(side)));
            posture.set_leg(Side::Left, left + Vec3::Z * 0.27 * leg, Quat::IDENTITY);
            posture.set_leg(Side::Right, right + Vec3::new(0.0, 0.08, -0.33 * leg), turn(25.0, 0.0, 0.0));
        }
        posture
    }
}
