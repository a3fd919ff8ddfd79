//! Says which FBX nodes are visible, at rest and through each take.

use std::collections::HashMap;

use super::convert::index;
use crate::import::visibility::{Switches, Visibility, only_changes};
use crate::model::raw::RawTrack;

/// How soon after a key of zero a rising curve counts as visible. `ufbx` bakes a step as a ramp of this length.
const RISE_SECONDS: f32 = 0.001;

/// The switches of each node whose visibility a take keys.
pub(super) type KeyedVisibility = HashMap<usize, Switches>;

/// Those of a linear track, which shows its node while it is above zero. None if it has no keys.
pub(super) fn switches(track: &RawTrack<f32>) -> Option<Switches> {
    let keys: Vec<(f32, bool)> =
        track.times.iter().zip(&track.values).map(|(&time, &value)| (time, value > 0.0)).collect();
    let later = keys.array_windows().map(|&[(start, _), (end, shown)]| match shown {
        true => (end.min(start + RISE_SECONDS), true),
        false => (end, false),
    });
    Some(only_changes([(0.0, keys.first()?.1)].into_iter().chain(later).collect()))
}

/// The visibility of every node. Most share one of a few, so it is kept once for all that do.
pub(super) struct NodeVisibility {
    distinct: Vec<Visibility>,
    of_node: Vec<usize>,
}

impl NodeVisibility {
    const NEVER: usize = 0;
    const ALWAYS: usize = 1;

    pub fn new(scene: &ufbx::Scene, takes: &[&KeyedVisibility]) -> Self {
        let mut distinct = [false, true].map(|shown| Visibility::constant(shown, takes.len())).to_vec();
        let mut of_node = vec![Self::ALWAYS; scene.nodes.len()];
        let layers_off = scene.display_layers.iter().filter(|layer| !layer.visible);
        for node in layers_off.flat_map(|layer| layer.nodes.iter()) {
            of_node[index(&node.element)] = Self::NEVER;
        }
        // The children of a level-of-detail group are one thing, finest first.
        for group in scene.lod_groups.iter().flat_map(|group| group.element.instances.iter()) {
            group.children.iter().skip(1).for_each(|coarser| of_node[index(&coarser.element)] = Self::NEVER);
        }
        // The scene lists parents before their children.
        for node in &scene.nodes {
            let (own_index, props) = (index(&node.element), &node.element.props);
            if of_node[own_index] == Self::NEVER {
                continue;
            }
            let inherits = props.find_prop("Visibility Inheritance").is_none_or(|prop| prop.value_int != 0);
            let parent = node.parent.as_ref().filter(|_| inherits);
            let inherited = parent.map_or(Self::ALWAYS, |parent| of_node[index(&parent.element)]);
            // `node.visible` is false for every node of a version 5 file.
            let at_rest = props.find_prop("Visibility").is_none_or(|prop| prop.value_vec4.x > 0.0);
            let is_keyed = takes.iter().any(|keyed| keyed.contains_key(&own_index));
            of_node[own_index] = if is_keyed {
                let in_take = |keyed: &&KeyedVisibility| keyed.get(&own_index).cloned().unwrap_or(vec![(0.0, at_rest)]);
                let own = Visibility { at_rest, clips: takes.iter().map(in_take).collect() };
                distinct.push(own.and(&distinct[inherited]));
                distinct.len() - 1
            } else if at_rest {
                inherited
            } else {
                Self::NEVER
            };
        }
        Self { distinct, of_node }
    }

    pub fn of(&self, node: usize) -> &Visibility {
        &self.distinct[self.of_node[node]]
    }
}
