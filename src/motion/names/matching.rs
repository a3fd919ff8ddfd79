//! Pairs the names of one file with those of another, though tools have decorated them.

use std::collections::{HashMap, VecDeque};

use super::words::without_namespace;
use crate::animation::{NodeId, Skeleton};
use crate::model::Model;

/// The indices of the names that fit `wanted` best: exactly, or else when made plain, or else without a shared prefix.
pub(super) fn matching_names(names: &[&str], wanted: &str) -> Vec<usize> {
    let (keys, loose) = (keys(names), plain(wanted));
    for (level, key) in [wanted, &loose, &loose].into_iter().enumerate() {
        let found: Vec<usize> = (0..names.len()).filter(|&index| keys[index][level] == key).collect();
        if !key.is_empty() && !found.is_empty() {
            return found;
        }
    }
    Vec::new()
}

/// For each of the target's nodes, the source's. A scale helper pairs only with that of its owner's partner.
pub(crate) fn match_nodes(target: &Model, source: &Model) -> Vec<Option<NodeId>> {
    let mut partners = match_names(target.skeleton(), source.skeleton());
    for partner in &mut partners {
        partner.take_if(|partner| source.scale_helper_owner(*partner).is_some());
    }
    let helpers: HashMap<_, _> =
        source.scale_helpers().iter().map(|&helper| (source.scale_helper_owner(helper), helper)).collect();
    for &helper in target.scale_helpers() {
        let owner = target.scale_helper_owner(helper).and_then(|owner| partners[owner.index()]);
        partners[helper.index()] = helpers.get(&owner).copied();
    }
    partners
}

/// Nodes that share a name pair up in order.
fn match_names(target: &Skeleton, source: &Skeleton) -> Vec<Option<NodeId>> {
    let [target_keys, source_keys] =
        [target, source].map(|skeleton| keys(&skeleton.nodes().map(|node| skeleton.name(node)).collect::<Vec<_>>()));
    let mut partners = vec![None; target.len()];
    let mut taken = vec![false; source.len()];
    // From the strictest comparison to the loosest, so that a loose match never takes an exact one's place.
    for (target_level, source_level) in [(0, 0), (1, 1), (1, 2), (2, 1), (2, 2)] {
        let mut free = HashMap::<&str, VecDeque<NodeId>>::new();
        for node in source.nodes().filter(|node| !taken[node.index()]) {
            free.entry(&source_keys[node.index()][source_level]).or_default().push_back(node);
        }
        free.remove("");
        for (partner, keys) in partners.iter_mut().zip(&target_keys).filter(|(partner, _)| partner.is_none()) {
            *partner = free.get_mut(keys[target_level].as_str()).and_then(VecDeque::pop_front);
            if let Some(node) = partner {
                taken[node.index()] = true;
            }
        }
    }
    partners
}

/// For each of the source's morphs, the model's. Those of one name pair up in order, and the
/// source's last moves all that are left.
pub(crate) fn match_morphs(target: &[String], source: &[String]) -> Vec<Vec<usize>> {
    let mut by_name = HashMap::<String, VecDeque<usize>>::new();
    for (morph, name) in target.iter().enumerate() {
        by_name.entry(plain(name)).or_default().push_back(morph);
    }
    by_name.remove("");
    let last: HashMap<String, usize> = source.iter().map(|name| plain(name)).zip(0..).collect();
    let partners = |(morph, name): (usize, &String)| {
        let name = plain(name);
        let free = by_name.get_mut(&name)?;
        Some(if last[&name] == morph { free.drain(..).collect() } else { Vec::from_iter(free.pop_front()) })
    };
    source.iter().enumerate().map(partners).map(Option::unwrap_or_default).collect()
}

/// Each name as it is, made plain, and also without a first word that most of the names share.
fn keys(names: &[&str]) -> Vec<[String; 3]> {
    let mut counts = HashMap::<&str, usize>::new();
    for (first, _) in names.iter().filter_map(|name| first_word(name)) {
        *counts.entry(first).or_default() += 1;
    }
    let keys = |&name: &&str| {
        let shared = first_word(name).filter(|(first, _)| counts[first] > 1 && counts[first] * 2 >= names.len());
        [name.into(), plain(name), shared.map_or_else(String::new, |(_, rest)| plain(rest))]
    };
    names.iter().map(keys).collect()
}

/// Splits "Bip01 Spine" or "Armature_Spine", but not "joint_1".
fn first_word(name: &str) -> Option<(&str, &str)> {
    name.split_once(['_', ' ', '-']).filter(|(_, rest)| rest.starts_with(char::is_alphabetic))
}

/// Without namespaces, punctuation and capitals: "mixamorig:Left_Arm" becomes "leftarm".
fn plain(name: &str) -> String {
    let name = without_namespace(name).to_lowercase();
    // Some converters drop the colon.
    let target = name.split_once("mixamorig").map_or(&*name, |(_, rest)| rest.trim_start_matches(char::is_numeric));
    target.chars().filter(|character| character.is_alphanumeric()).collect()
}
