//! Poses a body, with its own forward and inverse kinematics.

use rigview::animation::{Finger, HumanBone, Phalanx, Side};
use rigview::glam::{Affine3A, EulerRot, Mat3, Quat, Vec3};

use super::body::{Body, leg};

/// A shift of the hips, and a turn for each joint about the body's axes as they lie in the T pose.
#[derive(Clone)]
pub struct Posture<'a> {
    body: &'a Body,
    pub shift: Vec3,
    turns: Vec<Quat>,
}

/// An arm's angles, in degrees from the T pose.
#[derive(Clone, Copy, Default)]
pub struct Arm {
    pub lowered: f32,
    pub forward: f32,
    pub elbow: f32,
    pub wrist_twist: f32,
    pub wrist_bend: f32,
    pub finger_curl: f32,
}

/// About Z, then X, then Y, in degrees. A positive pitch leans forward.
pub fn turn(pitch: f32, yaw: f32, roll: f32) -> Quat {
    Quat::from_euler(EulerRot::YXZ, yaw.to_radians(), pitch.to_radians(), roll.to_radians())
}

impl<'a> Posture<'a> {
    pub fn new(body: &'a Body) -> Self {
        Self { body, shift: Vec3::ZERO, turns: vec![Quat::IDENTITY; body.joints.len()] }
    }

    pub fn orientation(&self, joint: usize) -> Quat {
        self.parent_orientation(joint) * self.turns[joint]
    }

    fn parent_orientation(&self, joint: usize) -> Quat {
        self.body.joints[joint].parent.map_or(Quat::IDENTITY, |parent| self.orientation(parent))
    }

    pub fn position(&self, joint: usize) -> Vec3 {
        let at_rest = self.body.joints[joint].position;
        match self.body.joints[joint].parent {
            Some(parent) => self.posed_from_t_pose(parent).transform_point3(at_rest),
            None if joint == 0 => at_rest + self.shift,
            None => at_rest,
        }
    }

    /// Moves what the joint carries.
    pub fn posed_from_t_pose(&self, joint: usize) -> Affine3A {
        Affine3A::from_rotation_translation(self.orientation(joint), self.position(joint))
            * Affine3A::from_translation(-self.body.joints[joint].position)
    }

    /// Shares a turn among the joints of a role, if the body has any.
    pub fn turn(&mut self, role: HumanBone, turn: Quat) {
        let share = 1.0 / self.body.all(role).count() as f32;
        for joint in self.body.all(role) {
            self.turns[joint] = Quat::IDENTITY.slerp(turn, share);
        }
    }

    fn orient(&mut self, joint: usize, orientation: Quat) {
        self.turns[joint] = self.parent_orientation(joint).inverse() * orientation;
    }

    pub fn set_arm(&mut self, side: Side, arm: Arm) {
        let mirrored = |q: Quat| if side == Side::Left { q } else { Quat::from_xyzw(q.x, -q.y, -q.z, q.w) };
        self.turn(HumanBone::UpperArm(side), mirrored(turn(-arm.forward, 0.0, -arm.lowered)));
        self.turn(HumanBone::LowerArm(side), mirrored(turn(0.0, -arm.elbow, 0.0)));
        self.turn(HumanBone::Hand(side), mirrored(turn(arm.wrist_twist, 0.0, -arm.wrist_bend)));
        for finger in Finger::ALL {
            // Each finger curls by its own amount, so that two cannot be swapped unseen.
            let curl = arm.finger_curl * [0.3, 0.2, 1.0, 0.5, 1.1][finger as usize];
            for phalanx in Phalanx::ALL {
                self.turn(HumanBone::Finger(side, finger, phalanx), mirrored(turn(0.0, 0.0, -curl)));
            }
        }
    }

    /// Puts the ankle on `target` and turns the foot to `foot`, with the knee over the toes.
    pub fn set_leg(&mut self, side: Side, target: Vec3, foot: Quat) {
        let [hip, knee, ankle] = leg(side).map(|role| self.body.joint(role));
        let rest = |joint: usize| self.body.joints[joint].position;
        let (thigh, shin) = (rest(knee) - rest(hip), rest(ankle) - rest(knee));
        let chord = target - self.position(hip);
        let (a, b, distance) = (thigh.length(), shin.length(), chord.length());
        assert!(distance < a + b, "the generated foot is out of reach: {distance} of {}", a + b);

        let hinge = (foot * Vec3::X).reject_from(chord).normalize();
        let angle = ((a * a + distance * distance - b * b) / (2.0 * a * distance)).acos();
        let to_knee = Quat::from_axis_angle(hinge, -angle) * chord * (a / distance);
        let frame = |hinge: Vec3, bone: Vec3| {
            Quat::from_mat3(&Mat3::from_cols(hinge, bone.normalize(), hinge.cross(bone.normalize())))
        };
        self.orient(hip, frame(hinge, to_knee) * frame(Vec3::X, thigh).inverse());
        self.orient(knee, frame(hinge, chord - to_knee) * frame(Vec3::X, shin).inverse());
        self.orient(ankle, foot);
    }
}
