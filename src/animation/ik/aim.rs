//! Aim IK, for a head, an eye or a weapon.

use glam::Vec3;

use super::error::{IkError, check_finite};
use super::rotations::{blend, swing, twist};
use super::spaces::{ancestor_from_parent, inverse};
use crate::animation::{NodeId, Pose, Skeleton};

/// The angle, in radians, within which a joint counts as aimed.
const TOLERANCE: f32 = 1e-3;

/// Turns one joint so that an axis of it points at a target.
///
/// To share a turn along a spine, solve its joints from the lowest up, with a small weight for all but the last.
///
/// ```
/// use rigview::animation::AimIk;
/// use rigview::glam::Vec3;
///
/// let model = rigview::import::load("assets/humanoid.glb")?;
/// let head = model.skeleton().find("Head").unwrap();
/// let mut pose = model.rest_pose().clone();
///
/// let mut look = AimIk::new(head, Vec3::Z, Vec3::new(1.0, 2.0, 1.0));
/// look.pole = Some(Vec3::Y);
/// assert!(look.solve(model.skeleton(), &mut pose)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AimIk {
    /// The joint to turn.
    pub joint: NodeId,
    /// The direction to aim, in the joint's own space.
    pub forward: Vec3,
    /// What to aim at, in model space.
    pub target: Vec3,
    /// Where the line of sight starts, in the joint's own space: an eye's place in a head.
    pub offset: Vec3,
    /// The direction in the joint's own space that is turned towards the pole.
    pub up: Vec3,
    /// The direction in model space towards which `up` is turned, about the line to the target. Without one, or
    /// with one along that line, the joint takes the shortest swing.
    pub pole: Option<Vec3>,
    /// From 0, which changes nothing, to 1, which applies the whole solution.
    pub weight: f32,
}

impl AimIk {
    /// With full weight, +Y as `up`, and no offset or pole.
    pub fn new(joint: NodeId, forward: Vec3, target: Vec3) -> Self {
        Self { joint, forward, target, offset: Vec3::ZERO, up: Vec3::Y, pole: None, weight: 1.0 }
    }

    /// Changes the joint's rotation in `pose`, and says whether the line of sight now meets the target.
    ///
    /// The joint stays as it is if no rotation would do: where the target is nearer to it than the line of sight
    /// ever comes, or a scale of zero has flattened it.
    pub fn solve(&self, skeleton: &Skeleton, pose: &mut Pose) -> Result<bool, IkError> {
        check_finite(&[
            ("forward", self.forward.is_finite()),
            ("target", self.target.is_finite()),
            ("offset", self.offset.is_finite()),
            ("up", self.up.is_finite()),
            ("pole", self.pole.is_none_or(Vec3::is_finite)),
            ("weight", self.weight.is_finite()),
        ])?;
        let model_from_parent = ancestor_from_parent(skeleton, pose, self.joint, None)?;
        let Some(parent_from_model) = inverse(model_from_parent) else { return Ok(false) };
        let local = &mut pose.locals[self.joint.index()];
        let to_target = parent_from_model.transform_point3(self.target) - local.translation;
        if !to_target.length().is_finite() {
            return Err(IkError::NotFinite("distance to its target"));
        }
        let [forward, offset, up] = [self.forward, self.offset, self.up].map(|vector| local.scale * vector);
        let Some(sighted) = point_at_distance(offset, forward, to_target.length()) else { return Ok(false) };

        let mut solved = swing(local.rotation * sighted, to_target) * local.rotation;
        if let Some(pole) = self.pole {
            solved = twist(to_target, solved * up, parent_from_model.transform_vector3(pole)) * solved;
        }
        blend(&mut local.rotation, solved, self.weight);
        Ok((local.rotation * sighted).distance(to_target) <= TOLERANCE * to_target.length())
    }
}

/// The farthest point along a ray that is `distance` from the origin.
fn point_at_distance(start: Vec3, direction: Vec3, distance: f32) -> Option<Vec3> {
    let direction = direction.try_normalize()?;
    let nearest = start.reject_from_normalized(direction);
    let beyond_squared = distance * distance - nearest.length_squared();
    let point = nearest + direction * beyond_squared.max(0.0).sqrt();
    (beyond_squared >= 0.0 && (point - start).dot(direction) > 0.0).then_some(point)
}
