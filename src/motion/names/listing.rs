//! Lists names in a message, and counts those that it has no room for.

/// The most names that a finding or a warning lists.
const MAX_IN_FINDING: usize = 4;

/// The first few names, in quotes, and the number of the others.
pub(crate) fn listed(names: &[String]) -> String {
    listed_up_to(names, MAX_IN_FINDING)
}

/// As [`listed`], with room for `max_count` names.
pub(crate) fn listed_up_to(names: &[String], max_count: usize) -> String {
    let shown: Vec<String> = names.iter().take(max_count).map(|name| format!("{name:?}")).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
