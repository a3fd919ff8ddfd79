//! The keys that simplifying drops or gives other values.

use std::collections::BTreeMap;

use glam::Vec4;

use crate::animation::{Key, Track};
use crate::motion::tracks::{Channel, TrackTable};

/// A track, by the index of its node or morph.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Target {
    Translation(usize),
    Rotation(usize),
    Scale(usize),
    Morph(usize),
}

/// By a key's track and its index there: its new value, or none if it is dropped.
pub(super) type KeyChanges = BTreeMap<(Target, usize), Option<Vec4>>;

pub(super) fn changed(table: &TrackTable, changes: &KeyChanges) -> TrackTable {
    fn change<T: Channel>(track: &mut Track<T>, target: Target, changes: &KeyChanges) {
        let key = |(index, key): (usize, Key<T>)| match changes.get(&(target, index)) {
            Some(value) => value.map(|value| Key { value: T::from_vec4(value), ..key }),
            None => Some(key),
        };
        *track = Track::from_keys(track.interpolation, track.keys().enumerate().filter_map(key));
    }
    let mut simpler = table.clone();
    for (node, tracks) in simpler.nodes.iter_mut().enumerate() {
        change(&mut tracks.translation, Target::Translation(node), changes);
        change(&mut tracks.rotation, Target::Rotation(node), changes);
        change(&mut tracks.scale, Target::Scale(node), changes);
    }
    simpler.morphs.iter_mut().enumerate().for_each(|(morph, track)| change(track, Target::Morph(morph), changes));
    simpler
}
