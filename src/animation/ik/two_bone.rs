//! Two-bone IK, for arms and legs.

use std::f32::consts::PI;

use glam::{Mat3, Quat, Vec3};

use super::error::{IkError, check_finite};
use super::rotations::{angle_about, blend, perpendicular, swing, twist};
use super::spaces::{ancestor_from_parent, inverse};
use crate::animation::{NodeId, Pose, Skeleton};

/// The share of a limb's length within which a target counts as reached.
const TOLERANCE: f32 = 1e-4;

/// Turns a limb's first two joints so that its third comes to a target.
///
/// Other joints, such as twist bones, may lie between the three. They keep their local transforms.
///
/// ```
/// use rigview::animation::TwoBoneIk;
/// use rigview::glam::Vec3;
///
/// let model = rigview::import::load("assets/humanoid.glb")?;
/// let leg = ["LeftThigh", "LeftShin", "LeftFoot"].map(|name| model.skeleton().find(name).unwrap());
/// let mut pose = model.rest_pose().clone();
///
/// let mut step = TwoBoneIk::new(leg, Vec3::new(0.1, 0.4, 0.3));
/// step.pole = Some(Vec3::Z);
/// assert!(step.solve(model.skeleton(), &mut pose)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TwoBoneIk {
    /// The root, middle and end joints, such as hip, knee and ankle. Each descends from the one before.
    pub joints: [NodeId; 3],
    /// Where the end joint should be, in model space.
    pub target: Vec3,
    /// The direction in model space in which the middle joint should point. Without one, or with one along the
    /// line to the target, the limb takes the shortest swing.
    pub pole: Option<Vec3>,
    /// The middle joint's own axis, about which a positive rotation bends the limb. Without one, the limb bends
    /// in the plane that it is already bent in or, if it is straight, towards the pole.
    pub hinge: Option<Vec3>,
    /// From 0, which changes nothing, to 1, which applies the whole solution.
    pub weight: f32,
    /// The share of the limb's length, from 0 to 1, over which the end falls behind a distant target, so that the
    /// limb straightens gradually and does not snap.
    pub softness: f32,
}

impl TwoBoneIk {
    /// With full weight, and no pole, hinge or softness.
    pub fn new(joints: [NodeId; 3], target: Vec3) -> Self {
        Self { joints, target, pole: None, hinge: None, weight: 1.0, softness: 0.0 }
    }

    /// Changes the two rotations in `pose`, and says whether the end joint is now on the target.
    ///
    /// The limb points at a target that it cannot reach. One that a scale of zero has flattened stays as it is.
    pub fn solve(&self, skeleton: &Skeleton, pose: &mut Pose) -> Result<bool, IkError> {
        check_finite(&[
            ("target", self.target.is_finite()),
            ("pole", self.pole.is_none_or(Vec3::is_finite)),
            ("hinge", self.hinge.is_none_or(Vec3::is_finite)),
            ("weight", self.weight.is_finite()),
            ("softness", self.softness.is_finite()),
        ])?;
        let [root, middle, end] = self.joints;
        let model_from_base = ancestor_from_parent(skeleton, pose, root, None)?;
        let root_from_socket = ancestor_from_parent(skeleton, pose, middle, Some(root))?;
        let middle_from_end_parent = ancestor_from_parent(skeleton, pose, end, Some(middle))?;
        let [root_local, middle_local, end_local] = self.joints.map(|joint| pose.locals[joint.index()]);

        // The base is the space of the root's parent, and the socket that of the middle joint's parent.
        let base_from_socket = root_local.to_affine() * root_from_socket;
        let (Some(base_from_model), Some(socket_from_base)) = (inverse(model_from_base), inverse(base_from_socket))
        else {
            return Ok(false);
        };
        let to_target = base_from_model.transform_point3(self.target) - root_local.translation;
        let pole = self.pole.map(|pole| base_from_model.transform_vector3(pole));
        let end_offset = middle_from_end_parent.transform_point3(end_local.translation);
        let limb = Limb {
            base_from_socket: base_from_socket.matrix3.into(),
            upper: middle_local.translation - socket_from_base.transform_point3(root_local.translation),
            lower: middle_local.to_affine().transform_vector3(end_offset),
        };
        if !to_target.length().is_finite() {
            return Err(IkError::NotFinite("distance to its target"));
        }

        let own_hinge = self.hinge.and_then(|hinge| (middle_local.rotation * hinge).try_normalize());
        let hinge = own_hinge.unwrap_or_else(|| limb.hinge(pole.map(|pole| socket_from_base.transform_vector3(pole))));
        let straighten = angle_about(hinge, limb.lower, limb.upper).unwrap_or(0.0);
        let bend_by = |angle: f32| Quat::from_axis_angle(hinge, straighten + angle);
        let length = limb.chord(bend_by(0.0)).length();
        let distance = soft_reach(to_target.length(), length, length * self.softness.clamp(0.0, 1.0));
        let bend = bend_by(bend_angle(distance, |angle| limb.chord(bend_by(angle)).length()));

        let chord = limb.chord(bend);
        let mut turn = swing(chord, to_target);
        if let Some(pole) = pole {
            turn = twist(to_target, turn * limb.middle_direction(bend, hinge), pole) * turn;
        }
        blend(&mut pose.locals[root.index()].rotation, turn * root_local.rotation, self.weight);
        blend(&mut pose.locals[middle.index()].rotation, bend * middle_local.rotation, self.weight);

        let applied = |joint: NodeId, before: Quat| pose.locals[joint.index()].rotation * before.inverse();
        let to_end = applied(root, root_local.rotation) * limb.chord(applied(middle, middle_local.rotation));
        Ok(to_end.distance(to_target) <= TOLERANCE * length)
    }
}

/// The two bones, in the space of the middle joint's parent.
struct Limb {
    base_from_socket: Mat3,
    upper: Vec3,
    lower: Vec3,
}

impl Limb {
    /// From the root to the end, in the base space, once the middle joint has turned by `bend`.
    fn chord(&self, bend: Quat) -> Vec3 {
        self.base_from_socket * (self.upper + bend * self.lower)
    }

    /// The way that the middle joint points, in the base space. The hinge tells it even for a straight limb.
    fn middle_direction(&self, bend: Quat, hinge: Vec3) -> Vec3 {
        self.base_from_socket * (self.upper + bend * self.lower).cross(hinge)
    }

    /// The axis that the limb is bent about or, if it is straight, one that bends it towards the pole.
    fn hinge(&self, pole: Option<Vec3>) -> Vec3 {
        let along = self.upper.normalize_or(Vec3::X);
        let inward = perpendicular(self.lower, along).or_else(|| perpendicular(-pole?, along));
        inward.map_or_else(|| along.any_orthonormal_vector(), |inward| along.cross(inward))
    }
}

/// The distance to reach for. Over the last `soft_length` of the limb's length, it nears that length exponentially.
pub(crate) fn soft_reach(distance: f32, length: f32, soft_length: f32) -> f32 {
    let excess = distance - (length - soft_length);
    if excess > 0.0 && soft_length > 0.0 { length - soft_length * (-excess / soft_length).exp() } else { distance }
}

/// The angle, from 0 for straight to π for folded, at which the chord is `distance` long.
///
/// It bisects, since the law of cosines fails where a bone of the limb is scaled unevenly.
fn bend_angle(distance: f32, chord_length: impl Fn(f32) -> f32) -> f32 {
    if distance >= chord_length(0.0) {
        return 0.0;
    }
    let (mut straighter, mut sharper) = (0.0, PI);
    for _ in 0..f32::MANTISSA_DIGITS {
        let angle = f32::midpoint(straighter, sharper);
        if chord_length(angle) > distance {
            straighter = angle;
        } else {
            sharper = angle;
        }
    }
    straighter
}
