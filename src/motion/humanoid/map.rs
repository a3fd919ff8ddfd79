//! Which joint of a model is which bone of the human body.

use std::collections::BTreeMap;

use crate::animation::{HumanBone, NodeId, Side};
use crate::motion::rig::Tree;

/// Which joint of a model is which bone of the human body.
///
/// It always has hips, and the upper and lower bone of each arm and leg. Left is the character's own left,
/// whatever its joints are called.
///
/// ```
/// use rigview::animation::{HumanBone, Side};
/// use rigview::motion::Humanoid;
///
/// let model = rigview::import::load("assets/humanoid.glb")?;
/// let knee = Humanoid::find(&model)?.joint(HumanBone::LowerLeg(Side::Left));
/// assert_eq!(knee, model.skeleton().find("LeftShin"));
/// assert!(Humanoid::find(&rigview::import::load("assets/insect.glb")?).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Humanoid {
    pub(in crate::motion) joints: BTreeMap<HumanBone, NodeId>,
    /// Joints that the file leaves loose, such as feet under an IK root, each with the joint that it belongs to.
    pub(in crate::motion) attachments: Vec<(usize, usize)>,
}

/// Why a skeleton has no [`Humanoid`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotHumanoid {
    /// No two branches have the joints of legs, with two more for arms.
    #[error("no two legs and two arms were found")]
    NoLimbs,
    /// Four limbs or more reach the ground.
    #[error("it stands on four legs or more")]
    FourLegged,
    /// It has four limbs, but not where a person has them.
    #[error("its limbs do not sit on a trunk as a person's do")]
    NoTrunk,
    /// A map that was given lacks a bone that every humanoid needs.
    #[error("no joint is its {0}")]
    Missing(HumanBone),
    /// A map that was given puts the first bone above the second, from which it should hang.
    #[error("its {0} lies above its {1} in the hierarchy")]
    OutOfOrder(HumanBone, HumanBone),
}

impl Humanoid {
    /// Not `Default`, since a caller must never hold one that lacks its limbs.
    pub(in crate::motion) const EMPTY: Self = Self { joints: BTreeMap::new(), attachments: Vec::new() };

    /// The joint that is this bone, if the model has one.
    pub fn joint(&self, bone: HumanBone) -> Option<NodeId> {
        self.joints.get(&bone).copied()
    }

    /// The bone that this joint is, if any.
    pub fn bone(&self, joint: NodeId) -> Option<HumanBone> {
        self.bones().find(|&(_, own)| own == joint).map(|(bone, _)| bone)
    }

    /// Each bone that the model has, with its joint.
    pub fn bones(&self) -> impl Iterator<Item = (HumanBone, NodeId)> {
        self.joints.iter().map(|(&bone, &joint)| (bone, joint))
    }

    pub(in crate::motion) fn index(&self, bone: HumanBone) -> Option<usize> {
        self.joint(bone).map(NodeId::index)
    }

    /// Gives the bone this joint, which stops being any other bone; or takes the bone's joint away.
    pub(in crate::motion) fn set(&mut self, bone: HumanBone, joint: Option<usize>) {
        self.joints.retain(|&other, own| other != bone && Some(own.index()) != joint);
        self.joints.extend(joint.map(|joint| (bone, NodeId(joint as u32))));
    }

    pub(in crate::motion) fn check_complete(&self) -> Result<(), NotHumanoid> {
        let limbs = [HumanBone::UpperLeg, HumanBone::LowerLeg, HumanBone::UpperArm, HumanBone::LowerArm];
        let mut required = [HumanBone::Hips].into_iter().chain(limbs.into_iter().flat_map(|bone| Side::BOTH.map(bone)));
        required.find(|bone| !self.joints.contains_key(bone)).map_or(Ok(()), |bone| Err(NotHumanoid::Missing(bone)))
    }

    /// Pairs of bones that were `found` as they are pass, since some rigs do hang their hips from their spine.
    pub(in crate::motion) fn check_order(&self, tree: &Tree, found: Option<&Self>) -> Result<(), NotHumanoid> {
        let is_as_found = |bone: HumanBone| found.is_some_and(|found| found.joint(bone) == self.joint(bone));
        for (bone, joint) in self.bones() {
            let Some(parent) = self.parent_bone(bone) else { continue };
            let is_above = tree.is_within(self.joints[&parent].index(), joint.index());
            // A hand or a foot may be moved down its chain, past its fingers or toes.
            let is_passed = matches!(parent, HumanBone::Hand(_) | HumanBone::Foot(_));
            if is_above && !(is_passed || is_as_found(bone) && is_as_found(parent)) {
                return Err(NotHumanoid::OutOfOrder(bone, parent));
            }
        }
        Ok(())
    }

    /// The nearest bone above this one that the model has, in the body's own hierarchy.
    pub(in crate::motion) fn parent_bone(&self, bone: HumanBone) -> Option<HumanBone> {
        std::iter::successors(anatomical_parent(bone), |&bone| anatomical_parent(bone))
            .find(|bone| self.joints.contains_key(bone))
    }

    /// The file's hierarchy, changed so that each bone hangs from its parent bone with no other bone between.
    /// A Biped's thighs, for one, hang from its spine.
    pub(in crate::motion) fn anatomical_tree(&self, file: &Tree) -> Tree {
        let mut tree = file.reparented(self.attachments.iter().copied());
        for (bone, joint) in self.bones() {
            let Some(parent) = self.parent_bone(bone).and_then(|parent| self.index(parent)) else { continue };
            let path = tree.path(parent, joint.index());
            let is_bone = |node: &usize| self.bone(NodeId(*node as u32)).is_some();
            // What hangs below the last bone in the way comes along.
            let moved = match path.split_last() {
                None => joint.index(),
                Some((_, between)) => match between.iter().rposition(is_bone) {
                    Some(last) => path[last + 1],
                    None => continue,
                },
            };
            tree = tree.reparented([(moved, parent)]);
        }
        tree
    }
}

fn anatomical_parent(bone: HumanBone) -> Option<HumanBone> {
    use HumanBone::*;

    use crate::animation::Phalanx::{Distal, Intermediate, Proximal};
    Some(match bone {
        Hips => return None,
        Spine | UpperLeg(_) => Hips,
        Chest => Spine,
        UpperChest => Chest,
        Neck | Shoulder(_) => UpperChest,
        Head => Neck,
        UpperArm(side) => Shoulder(side),
        LowerArm(side) => UpperArm(side),
        Hand(side) => LowerArm(side),
        LowerLeg(side) => UpperLeg(side),
        Foot(side) => LowerLeg(side),
        Toes(side) => Foot(side),
        Finger(side, _, Proximal) => Hand(side),
        Finger(side, finger, Intermediate) => Finger(side, finger, Proximal),
        Finger(side, finger, Distal) => Finger(side, finger, Intermediate),
    })
}
