//! Where a point instancer puts each copy of its prototypes.

use std::collections::BTreeSet;

use openusd::sdf::Value;

use super::prim::Prim;
use super::values::Numbers;
use crate::animation::Interpolation;
use crate::import::baking::transform_channels;
use crate::math::Transform;
use crate::model::raw::{Channel, RawTrack};
use crate::model::{Code, ModelError};

pub(super) struct Instance<'a> {
    pub prototype: Prim<'a>,
    /// At least one, in seconds.
    pub keys: Vec<(f32, Transform)>,
}

impl Instance<'_> {
    pub fn channels(&self, node: usize) -> impl Iterator<Item = Channel> + use<> {
        let track = (self.keys.len() > 1).then(|| RawTrack::new(Interpolation::Linear, self.keys.iter().copied()));
        track.into_iter().flat_map(move |track| transform_channels(node, &track))
    }
}

/// Those that are visible at the start.
pub(super) fn instances<'a>(instancer: &Prim<'a>) -> Result<Vec<Instance<'a>>, ModelError> {
    let (stage, timeline) = (instancer.stage, instancer.stage.timeline);
    let indices = |name| instancer.numbers(name).unwrap_or_default().indices();
    let (prototype_indices, ids, mut hidden) = (indices("protoIndices"), indices("ids"), indices("invisibleIds"));
    hidden.extend(inactive_ids(instancer).into_iter().filter_map(|id| usize::try_from(id).ok()));
    hidden.sort_unstable();
    let is_moving = |name| instancer.samples(name).is_some_and(|samples| !samples.is_zero());
    if ["velocities", "angularVelocities"].into_iter().any(is_moving) {
        instancer.warn(Code::UnsupportedFeature, "the velocities of a point instancer are not used");
    }
    let prototypes = instancer.targets("prototypes").unwrap_or_default();

    let orientations = if instancer.has("orientationsf") { "orientationsf" } else { "orientations" };
    let parts = ["positions", orientations, "scales"].map(|name| instancer.samples(name));
    let times = timeline.key_times(parts.iter().flatten().flat_map(|samples| samples.times()));
    stage.reserve(prototype_indices.len().saturating_mul(times.len()), 4 * size_of::<Transform>())?;
    let mut keys = vec![Vec::new(); prototype_indices.len()];
    for time in times {
        let [positions, rotations, scales]: [Numbers; 3] =
            parts.each_ref().map(|samples| samples.as_ref().map(|samples| samples.at(time)).unwrap_or_default());
        // The number of instances changes, and `protoIndices` has been reported as animated.
        if positions.len() != keys.len() && keys.first().is_some_and(|keys| !keys.is_empty()) {
            continue;
        }
        for (index, keys) in keys.iter_mut().enumerate() {
            let transform = Transform {
                translation: positions.vector(index).as_vec3(),
                rotation: rotations.rotation(index).as_quat(),
                scale: scales.row(index, [1.0; 3]).map(|scale| scale as f32).into(),
            };
            keys.push((timeline.seconds(time), transform));
        }
    }

    let shown = prototype_indices.into_iter().zip(keys).enumerate();
    let shown = shown.filter(|(index, _)| hidden.binary_search(ids.get(*index).unwrap_or(index)).is_err());
    let instance = |(_, (prototype, keys)): (usize, (usize, _))| {
        let prototype = prototypes.get(prototype).and_then(|path| stage.prim(path));
        if prototype.is_none() {
            instancer.warn(Code::SkippedData, "an instance has no prototype");
        }
        Some(Instance { prototype: prototype?, keys })
    };
    Ok(shown.filter_map(instance).collect())
}

/// Each layer may state the list or edit it. The edits of a text layer have been respelled as keys of their own.
fn inactive_ids(instancer: &Prim) -> BTreeSet<i64> {
    let keys = ["inactiveIds", "inactiveIds:delete", "inactiveIds:add", "inactiveIds:prepend", "inactiveIds:append"];
    let mut ids = BTreeSet::new();
    for (key, value) in instancer.opinions(&keys) {
        match (key, value) {
            (_, Value::Int64ListOp(edit)) if edit.explicit => ids = edit.explicit_items.into_iter().collect(),
            (_, Value::Int64ListOp(edit)) => {
                ids = &ids - &BTreeSet::from_iter(edit.deleted_items);
                ids.extend([edit.added_items, edit.prepended_items, edit.appended_items].concat());
            }
            ("inactiveIds", Value::Int64Vec(list)) => ids = list.into_iter().collect(),
            ("inactiveIds", _) => ids.clear(),
            ("inactiveIds:delete", Value::Int64Vec(list)) => ids = &ids - &BTreeSet::from_iter(list),
            (_, Value::Int64Vec(list)) => ids.extend(list),
            _ => {}
        }
    }
    ids
}
