//! Finds the prefix that a tool has put before most names of a skeleton, such as `mixamorig:` or `Bip01 `.

/// Fewer names than this may begin alike by chance.
const MIN_NAMES: usize = 4;
/// In characters.
const MAX_LENGTH: usize = 100;

/// The longest run of whole words that three names in four begin with, and that leaves each of them a word.
pub fn shared_prefix(mut names: Vec<&str>) -> &str {
    if names.len() < MIN_NAMES {
        return "";
    }
    // What most names begin with, the middle one in sorted order does.
    let middle = names.len() / 2;
    let middle = *names.select_nth_unstable(middle).1;
    let is_shared = |prefix: &&str| {
        4 * names.iter().filter(|name| without_prefix(name, prefix).len() < name.len()).count() >= 3 * names.len()
    };
    let prefixes = middle.char_indices().take(MAX_LENGTH).map(|(end, _)| &middle[..end]);
    prefixes.filter(|prefix| without_prefix(middle, prefix).len() < middle.len()).filter(is_shared).last().unwrap_or("")
}

/// `name` without `prefix`, if a word starts there. So `joint_1` keeps its `joint_`.
pub fn without_prefix<'a>(name: &'a str, prefix: &str) -> &'a str {
    let Some((rest, last)) = name.strip_prefix(prefix).zip(prefix.chars().next_back()) else { return name };
    let starts_word = |first: char| {
        first.is_alphabetic() && (!last.is_alphanumeric() || (first.is_uppercase() && !last.is_uppercase()))
    };
    if rest.starts_with(starts_word) { rest } else { name }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_that_most_names_share_are_a_prefix() {
        for (names, prefix) in [
            ("rig:Hips,rig:Head,rig:Hand,Armature", "rig:"),
            ("mixamorigHips,mixamorigLeftArm,mixamorigLeftLeg,mixamorigSpine", "mixamorig"),
            ("Bip01,Bip01 Spine,Bip01 L Hand,Bip01 R Hand", "Bip01 "),
            ("CC_Base_Hip,CC_Base_Head,CC_Base_L_Hand,CC_Base_R_Hand", "CC_Base_"),
            ("joint_1,joint_2,joint_3,joint_4", ""),
            ("Hips,Head,Hand,Heel", ""),
            ("J_Hips,J_Head,Hair,Skirt", ""),
            ("腕_左,腕_右,腕_上,腕_下", "腕_"),
            ("a:Hips,a:Head", ""),
        ] {
            assert_eq!(shared_prefix(names.split(',').collect()), prefix, "{names}");
        }
    }
}
