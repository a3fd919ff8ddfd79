//! Refuses a layer in which composing one prim would never end.

use std::collections::HashMap;

use openusd::sdf::{self, AbstractData, FieldKey, Value};

use crate::import::ReadError;
use crate::model::limits;

/// Arcs that share their targets multiply: thirty prims that each name the next two make a million.
const MAX_ARCS: usize = 2_000;
const MAX_TEMPLATE_CLIPS: usize = 100_000;

pub(super) fn check(layer: &dyn AbstractData) -> Result<(), ReadError> {
    let mut targets: HashMap<sdf::Path, Vec<sdf::Path>> = HashMap::new();
    for path in layer.spec_paths() {
        if !matches!(layer.spec_type(&path), Some(sdf::SpecType::Prim | sdf::SpecType::Variant)) {
            continue;
        }
        for key in [FieldKey::References, FieldKey::Payload, FieldKey::InheritPaths, FieldKey::Specializes] {
            if let Some(value) = layer.try_field(&path, key.as_str())? {
                targets.entry(path.clone()).or_default().extend(local_targets(&value));
            }
        }
        if let Some(Value::Dictionary(sets)) = layer.try_field(&path, FieldKey::Clips.as_str())?.as_deref() {
            sets.values().try_for_each(check_clip_template)?;
        }
    }
    for path in targets.keys() {
        let mut count = 0;
        count_arcs(&targets, &mut vec![path], &mut count);
        limits::check("or more references and inherits on one prim", count, MAX_ARCS)?;
    }
    Ok(())
}

/// The prims of the same layer that a list of arcs names.
fn local_targets(arcs: &Value) -> Vec<sdf::Path> {
    match arcs {
        Value::PathListOp(paths) => paths.iter().cloned().collect(),
        Value::ReferenceListOp(references) => {
            references.iter().filter(|arc| arc.asset_path.is_empty()).map(|arc| arc.prim_path.clone()).collect()
        }
        Value::PayloadListOp(payloads) => {
            payloads.iter().filter(|arc| arc.asset_path.is_empty()).map(|arc| arc.prim_path.clone()).collect()
        }
        _ => Vec::new(),
    }
}

/// Follows every arc from the last prim of `chain` that closes no cycle, until there are too many.
fn count_arcs<'a>(targets: &'a HashMap<sdf::Path, Vec<sdf::Path>>, chain: &mut Vec<&'a sdf::Path>, count: &mut usize) {
    for target in targets.get(chain[chain.len() - 1]).into_iter().flatten() {
        if *count > MAX_ARCS {
            return;
        }
        *count += 1;
        if !chain.contains(&target) {
            chain.push(target);
            count_arcs(targets, chain, count);
            chain.pop();
        }
    }
}

fn check_clip_template(set: &Value) -> Result<(), ReadError> {
    let Value::Dictionary(set) = set else { return Ok(()) };
    let number = |key| set.get(key).and_then(|value| value.clone().cast::<f64>().ok());
    if let [Some(start), Some(end), Some(stride)] =
        ["templateStartTime", "templateEndTime", "templateStride"].map(number)
        && stride > 0.0
    {
        // Far from zero, adding the stride would change nothing.
        let is_stuck = start + stride == start || end + stride == end;
        let count = if is_stuck { usize::MAX } else { ((end - start + 1e-4) / stride) as usize };
        limits::check("value clips in one template", count, MAX_TEMPLATE_CLIPS)?;
    }
    Ok(())
}
