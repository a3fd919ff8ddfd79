//! The standard bones of a humanoid, and their names.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A side of the body, as the character itself would name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// Towards +X, for a character that faces +Z.
    Left,
    /// Towards -X, for a character that faces +Z.
    Right,
}

impl Side {
    /// Left, then right.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];
}

/// A digit of the hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Finger {
    /// The thumb.
    Thumb,
    /// The finger next to the thumb.
    Index,
    /// The middle finger.
    Middle,
    /// The ring finger.
    Ring,
    /// The finger farthest from the thumb.
    Little,
}

impl Finger {
    /// From the thumb to the little finger.
    pub const ALL: [Self; 5] = [Self::Thumb, Self::Index, Self::Middle, Self::Ring, Self::Little];
}

/// One of a finger's three bones. A thumb's are named like the others, though its first is a metacarpal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Phalanx {
    /// Nearest to the hand.
    Proximal,
    /// The middle one.
    Intermediate,
    /// The one that ends in the fingertip.
    Distal,
}

impl Phalanx {
    /// The three that a finger has, from the hand to the fingertip.
    pub const ALL: [Self; 3] = [Self::Proximal, Self::Intermediate, Self::Distal];
}

/// The role of a joint in a humanoid. It is printed, parsed and serialised in snake case.
///
/// ```
/// use rigview::animation::{Finger, HumanBone, Phalanx, Side};
///
/// assert_eq!(HumanBone::UpperArm(Side::Left).to_string(), "left_upper_arm");
/// assert_eq!("right_index_distal".parse(), Ok(HumanBone::Finger(Side::Right, Finger::Index, Phalanx::Distal)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum HumanBone {
    /// The pelvis, which carries the legs and the spine.
    Hips,
    /// The lowest joint of the back.
    Spine,
    /// The middle of the back.
    Chest,
    /// The top of the back.
    UpperChest,
    /// The base of the neck.
    Neck,
    /// The skull.
    Head,
    /// The clavicle.
    Shoulder(Side),
    /// From the shoulder joint to the elbow.
    UpperArm(Side),
    /// From the elbow to the wrist.
    LowerArm(Side),
    /// From the wrist on.
    Hand(Side),
    /// From the hip joint to the knee.
    UpperLeg(Side),
    /// From the knee to the ankle.
    LowerLeg(Side),
    /// From the ankle on.
    Foot(Side),
    /// From the ball of the foot on.
    Toes(Side),
    /// One bone of a finger.
    Finger(Side, Finger, Phalanx),
}

impl HumanBone {
    /// Every bone, in sorted order. Each comes after those that carry it.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        let trunk = [Self::Hips, Self::Spine, Self::Chest, Self::UpperChest, Self::Neck, Self::Head];
        let arm = [Self::Shoulder, Self::UpperArm, Self::LowerArm, Self::Hand];
        let leg = [Self::UpperLeg, Self::LowerLeg, Self::Foot, Self::Toes];
        let limbs = arm.into_iter().chain(leg).flat_map(|bone| Side::BOTH.map(bone));
        let digits = Side::BOTH.into_iter().flat_map(|side| Finger::ALL.map(|finger| (side, finger)));
        let fingers = digits.flat_map(|(side, finger)| Phalanx::ALL.map(|phalanx| Self::Finger(side, finger, phalanx)));
        trunk.into_iter().chain(limbs).chain(fingers)
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["left", "right"][*self as usize])
    }
}

impl fmt::Display for Finger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["thumb", "index", "middle", "ring", "little"][*self as usize])
    }
}

impl fmt::Display for Phalanx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["proximal", "intermediate", "distal"][*self as usize])
    }
}

impl fmt::Display for HumanBone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hips => f.pad("hips"),
            Self::Spine => f.pad("spine"),
            Self::Chest => f.pad("chest"),
            Self::UpperChest => f.pad("upper_chest"),
            Self::Neck => f.pad("neck"),
            Self::Head => f.pad("head"),
            Self::Shoulder(side) => f.pad(&format!("{side}_shoulder")),
            Self::UpperArm(side) => f.pad(&format!("{side}_upper_arm")),
            Self::LowerArm(side) => f.pad(&format!("{side}_lower_arm")),
            Self::Hand(side) => f.pad(&format!("{side}_hand")),
            Self::UpperLeg(side) => f.pad(&format!("{side}_upper_leg")),
            Self::LowerLeg(side) => f.pad(&format!("{side}_lower_leg")),
            Self::Foot(side) => f.pad(&format!("{side}_foot")),
            Self::Toes(side) => f.pad(&format!("{side}_toes")),
            Self::Finger(side, finger, phalanx) => f.pad(&format!("{side}_{finger}_{phalanx}")),
        }
    }
}

/// A name that no [`HumanBone`] has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a humanoid bone, such as hips, left_upper_arm or right_index_distal")]
pub struct ParseHumanBoneError(String);

impl FromStr for HumanBone {
    type Err = ParseHumanBoneError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::all().find(|bone| bone.to_string() == name).ok_or_else(|| ParseHumanBoneError(name.into()))
    }
}

// As a string, a bone can be the key of a JSON object or a TOML table.
impl Serialize for HumanBone {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for HumanBone {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
