//! What the words of a clip's name say about it.

use crate::motion::words;

const LOOPS: [&str; 6] = ["loop", "loops", "looped", "looping", "cycle", "cyclic"];
const CYCLES: [&str; 24] = [
    "idle",
    "idling",
    "walk",
    "walking",
    "run",
    "running",
    "jog",
    "jogging",
    "sprint",
    "sprinting",
    "strafe",
    "strafing",
    "sneak",
    "sneaking",
    "crawl",
    "crawling",
    "trot",
    "gallop",
    "swim",
    "swimming",
    "fly",
    "flying",
    "hover",
    "march",
];
const TRANSITIONS: [&str; 18] = [
    "to",
    "into",
    "from",
    "start",
    "begin",
    "enter",
    "stop",
    "end",
    "exit",
    "turn",
    "land",
    "jump",
    "death",
    "die",
    "once",
    "no",
    "non",
    "transition",
];
const ACTIONS: [&str; 8] = ["attack", "punch", "kick", "hit", "throw", "shoot", "dodge", "dash"];
const AIRBORNE: [&str; 9] = ["air", "airborne", "falling", "fly", "flying", "hover", "swim", "swimming", "dive"];

/// How surely a name says that its clip loops.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Looping {
    /// It says so, as `Jump_Loop` does.
    Stated,
    /// It names a motion that repeats, as `Walk` does.
    Likely,
    Unknown,
    /// It names an action that plays once and ends near its start, as `Kick` does.
    Action,
    /// It names a way from one pose to another, as `WalkToIdle` does.
    Unlikely,
}

pub(super) fn looping(name: &str) -> Looping {
    if has_word(name, &LOOPS) && !has_word(name, &["no", "non"]) {
        Looping::Stated
    } else if has_word(name, &TRANSITIONS) {
        Looping::Unlikely
    } else if has_word(name, &CYCLES) {
        Looping::Likely
    } else if has_word(name, &ACTIONS) {
        Looping::Action
    } else {
        Looping::Unknown
    }
}

/// Whether the clip plays off the ground, where a game moves the character and there is no floor.
pub(super) fn is_airborne(name: &str) -> bool {
    has_word(name, &AIRBORNE)
}

fn has_word(name: &str, wanted: &[&str]) -> bool {
    words(name).iter().any(|word| wanted.contains(&word.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_by_whole_words() {
        for (name, expected) in [
            ("Jump_Loop", Looping::Stated),
            ("walkCycle", Looping::Stated),
            ("Armature|RUN01", Looping::Likely),
            ("NPCWalk", Looping::Likely),
            ("Trunk", Looping::Unknown),
            ("WalkToIdle", Looping::Unlikely),
            ("wave-no-loop", Looping::Unlikely),
        ] {
            assert_eq!(looping(name), expected, "{name}");
        }
    }
}
