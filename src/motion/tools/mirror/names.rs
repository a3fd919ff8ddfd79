//! Pairs names that differ only by their side, such as `hand.L` and `hand.R`.

use std::collections::{HashMap, VecDeque};

use crate::motion::names::words;

/// Whole words, left then right.
const WORDS: [[&str; 2]; 5] = [["left", "right"], ["l", "r"], ["lf", "rt"], ["lft", "rgt"], ["左", "右"]];

/// For each name, the index of its twin on the other side. Those of one name pair up in order.
pub(super) fn pair_names(names: &[&str]) -> Vec<Option<usize>> {
    let mut partners = vec![None; names.len()];
    let mut waiting = HashMap::<Vec<String>, VecDeque<usize>>::new();
    for (index, name) in names.iter().enumerate() {
        let own = words(name);
        let other: Vec<String> = own.iter().map(|word| swapped(word)).collect();
        if other == own {
            continue;
        }
        match waiting.get_mut(&other).and_then(VecDeque::pop_front) {
            Some(twin) => (partners[index], partners[twin]) = (Some(twin), Some(index)),
            None => waiting.entry(own).or_default().push_back(index),
        }
    }
    partners
}

/// Whether a word of the name is a side.
pub(super) fn names_a_side(name: &str) -> bool {
    words(name).iter().any(|word| WORDS.as_flattened().contains(&word.as_str()))
}

fn swapped(word: &str) -> String {
    match WORDS.iter().find(|sides| sides.contains(&word)) {
        Some(&[left, right]) => if word == left { right } else { left }.into(),
        // Words that are run together, as in "leftarm".
        None if word.contains("left") => word.replace("left", "right"),
        None => word.replace("right", "left"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sides_are_read_in_many_spellings() {
        for pair in [
            ["mixamorig:LeftArm", "mixamorig:RightArm"],
            ["DEF-hand.L.001", "DEF-hand.R.001"],
            ["Bip01 L Calf", "Bip01 R Calf"],
            ["lShin", "rShin"],
            ["LHipJoint", "RHipJoint"],
            ["eyeBlinkLeft", "eyeBlinkRight"],
            ["eyeblinkleft", "eyeblinkright"],
            ["Fcl_EYE_Close_L", "Fcl_EYE_Close_R"],
            ["左腕", "右腕"],
        ] {
            assert_eq!(pair_names(&pair), [Some(1), Some(0)], "{pair:?}");
        }
        assert_eq!(pair_names(&["Lip", "Rip", "leg_1_l", "leg_2_r", "bright"]), [None; 5]);
        assert_eq!(pair_names(&["a_l", "a_l", "a_r", "a_r"]), [2, 3, 0, 1].map(Some));
        assert!(names_a_side("wink_R") && !names_a_side("upright"));
    }
}
