//! What a joint's name suggests that it is.
//!
//! Only words that every family of rigs agrees on count. "Shoulder" is a clavicle in some and an upper arm in
//! others, and "leg" a thigh or a shin, so those suggest nothing.

use crate::animation::{Finger, Side};
use crate::motion::names::{without_namespace, words};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Part {
    Neck,
    Head,
    UpperArm,
    LowerArm,
    Hand,
    /// Some families only number them.
    Finger(Option<Finger>),
    UpperLeg,
    LowerLeg,
    Foot,
    /// No bone of the body: a twist bone, a control, an end site, hair or cloth.
    Auxiliary,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Hint {
    pub part: Option<Part>,
    pub side: Option<Side>,
}

/// In characters. The rest of a longer name is not read.
const MAX_NAME_LENGTH: usize = 256;

const AUXILIARY_WORDS: &[&str] = &[
    "cape", "cloth", "control", "ctrl", "effector", "end", "endsite", "hair", "handslot", "helper", "ik", "leaf",
    "mch", "nub", "pole", "prop", "roll", "share", "skirt", "slot", "socket", "tail", "target", "tip", "top", "twist",
    "weapon", "wing",
];

/// Whole words. The first entry that the name has wins.
const FINGER_WORDS: &[(&str, Finger)] = &[
    ("thumb", Finger::Thumb),
    ("index", Finger::Index),
    ("middle", Finger::Middle),
    ("mid", Finger::Middle),
    ("pinky", Finger::Little),
    ("pinkie", Finger::Little),
    ("little", Finger::Little),
    ("ring", Finger::Ring),
];

/// Parts of the name with its words run together. The first entry that it has wins.
const FRAGMENTS: &[(&[&str], Part)] = &[
    (&["finger", "metacarpal", "inhand", "palm"], Part::Finger(None)),
    (&["upperarm", "uparm", "armupper", "shldr", "humerus"], Part::UpperArm),
    (&["forearm", "lowerarm", "lowarm", "armlower", "elbow"], Part::LowerArm),
    (&["thigh", "upleg", "upperleg", "legupper", "femur"], Part::UpperLeg),
    (&["shin", "calf", "knee", "lowerleg", "lowleg", "leglower", "tibia"], Part::LowerLeg),
    (&["hand", "wrist"], Part::Hand),
    (&["foot", "ankle"], Part::Foot),
    (&["neck"], Part::Neck),
];

impl Hint {
    pub fn of(name: &str) -> Self {
        let name: String = without_namespace(name).chars().take(MAX_NAME_LENGTH).collect();
        let mut words = words(&name);
        words.retain(|word| !word.starts_with(char::is_numeric));
        let has = |word: &str| words.iter().any(|own| own == word);
        let joined = words.concat();
        let finger = || FINGER_WORDS.iter().find(|(word, _)| has(word)).map(|&(_, finger)| Part::Finger(Some(finger)));
        let fragment =
            || FRAGMENTS.iter().find(|(all, _)| all.iter().any(|own| joined.contains(own))).map(|&(_, part)| part);
        // Character Creator's only neck bones are called "NeckTwist".
        let is_auxiliary = AUXILIARY_WORDS.iter().any(|word| has(word)) && !has("neck");
        let part = if is_auxiliary {
            Some(Part::Auxiliary)
        } else {
            finger().or_else(fragment).or(has("head").then_some(Part::Head))
        };
        let side = match (has("left") || has("l"), has("right") || has("r")) {
            (true, false) => Some(Side::Left),
            (false, true) => Some(Side::Right),
            _ => None,
        };
        Self { part, side }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_of_many_families_are_read() {
        let left = Some(Side::Left);
        for (name, part, side) in [
            ("mixamorig:LeftUpLeg", Some(Part::UpperLeg), left),
            ("Bip01 L Forearm", Some(Part::LowerArm), left),
            ("DEF-upper_arm.L", Some(Part::UpperArm), left),
            ("CC_Base_L_Mid1", Some(Part::Finger(Some(Finger::Middle))), left),
            ("lShin", Some(Part::LowerLeg), left),
            ("lowerarm_twist_01_r", Some(Part::Auxiliary), Some(Side::Right)),
            ("J_Bip_C_Head", Some(Part::Head), None),
            ("HeadTop_End", Some(Part::Auxiliary), None),
            ("LeftShoulder", None, left),
            ("spring", None, None),
        ] {
            assert_eq!(Hint::of(name), Hint { part, side }, "{name}");
        }
    }
}
