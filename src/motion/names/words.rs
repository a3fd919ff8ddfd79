//! Splits the name of a joint, a morph or a clip into words.

/// What follows the last `:` or `|`.
pub(crate) fn without_namespace(name: &str) -> &str {
    name.rsplit([':', '|']).next().unwrap_or(name)
}

/// In lower case, split at capitals, digits, punctuation and the characters for left and right.
pub(crate) fn words(name: &str) -> Vec<String> {
    let characters: Vec<char> = name.chars().collect();
    let mut words: Vec<String> = Vec::new();
    for (index, &character) in characters.iter().enumerate().filter(|(_, character)| character.is_alphanumeric()) {
        let before = index.checked_sub(1).map_or(' ', |before| characters[before]);
        let starts_lower = characters.get(index + 1).is_some_and(|after| after.is_lowercase());
        let starts_word = !before.is_alphanumeric()
            || before.is_numeric() != character.is_numeric()
            || character.is_uppercase() && (!before.is_uppercase() || starts_lower)
            || [before, character].iter().any(|own| "左右".contains(*own));
        match words.last_mut() {
            Some(word) if !starts_word => word.extend(character.to_lowercase()),
            _ => words.push(character.to_lowercase().collect()),
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_split_however_they_are_joined() {
        for (name, expected) in [
            ("LHipJoint.001", "l hip joint 001"),
            ("Bip01 R Calf", "bip 01 r calf"),
            ("DEF-upper_arm.L", "def upper arm l"),
            ("左足IK", "左 足 ik"),
        ] {
            assert_eq!(words(name).join(" "), expected);
        }
    }
}
