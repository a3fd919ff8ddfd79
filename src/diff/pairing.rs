//! Pairs the clips and the nodes of two models.

use std::collections::{HashMap, VecDeque};

use crate::animation::NodeId;
use crate::model::Model;
use crate::motion::match_nodes;

/// For each clip of `a`, the clip of `b` that has its name, perhaps after a prefix such as `Armature|`, or in other
/// capitals. Where each model has one clip, those two pair whatever their names.
pub(crate) fn pair_clips(a: &Model, b: &Model) -> Vec<Option<usize>> {
    if a.clips().len() == 1 && b.clips().len() == 1 {
        return vec![Some(0)];
    }
    pair_clips_by_name(a, b)
}

/// As [`pair_clips`], without the rule for single clips.
pub(crate) fn pair_clips_by_name(a: &Model, b: &Model) -> Vec<Option<usize>> {
    let keys: [fn(&str) -> String; 2] = [str::to_owned, |name| name.rsplit('|').next().unwrap_or(name).to_lowercase()];
    let mut partners = vec![None; a.clips().len()];
    let mut is_taken = vec![false; b.clips().len()];
    for key in keys {
        let mut free = HashMap::<String, VecDeque<usize>>::new();
        for (index, clip) in b.clips().iter().enumerate().filter(|&(index, _)| !is_taken[index]) {
            free.entry(key(&clip.name)).or_default().push_back(index);
        }
        for (partner, clip) in partners.iter_mut().zip(a.clips()).filter(|(partner, _)| partner.is_none()) {
            *partner = free.get_mut(&key(&clip.name)).and_then(VecDeque::pop_front);
            partner.iter().for_each(|&index| is_taken[index] = true);
        }
    }
    partners
}

/// For each node of `a`, that of `b`: by name, and nameless ones in order among the children of paired parents.
pub(super) fn pair_nodes(a: &Model, b: &Model) -> Vec<Option<NodeId>> {
    let mut partners = match_nodes(a, b);
    let mut nameless = HashMap::<Option<NodeId>, VecDeque<NodeId>>::new();
    for node in b.skeleton().nodes().filter(|&node| b.skeleton().name(node).is_empty()) {
        nameless.entry(b.skeleton().parent(node)).or_default().push_back(node);
    }
    for node in a.skeleton().nodes().filter(|&node| a.skeleton().name(node).is_empty()) {
        let parent = a.skeleton().parent(node).and_then(|parent| partners[parent.index()]);
        partners[node.index()] = nameless.get_mut(&parent).and_then(VecDeque::pop_front);
    }
    partners
}
