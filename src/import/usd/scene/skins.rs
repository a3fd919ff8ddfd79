//! Binds the points of a mesh to the joints of a skeleton.

use super::prim::Prim;
use super::primvars::{Corner, Primvar};
use super::skeletons::Skeleton;
use super::transforms::single_precision;
use crate::model::raw::{Binding, RawMesh};
use crate::model::{Code, Influence, ModelError};

/// Gives `points` its bindings and influences, if the prim has any. A rigid binding is one list for all points.
pub(super) fn bind(prim: &Prim, skeleton: &Skeleton, points: &mut RawMesh) -> Result<(), ModelError> {
    let count = points.vertices.len();
    let counts = Corner { point: count, face: usize::MAX, corner: usize::MAX };
    let [Some(joints), Some(weights)] =
        ["skel:jointIndices", "skel:jointWeights"].map(|name| Primvar::find(prim, name, counts))
    else {
        return Ok(());
    };
    if joints.element_size != weights.element_size {
        prim.warn(Code::InconsistentData, "a skin has more or fewer weights than joint indices, and is left out");
        return Ok(());
    }
    prim.stage.reserve(count, joints.element_size)?;
    prim.stage.files.budget.require(count, joints.element_size * size_of::<Influence>())?;
    let influences_of = |point| {
        let [first_joint, first_weight] =
            [&joints, &weights].map(|primvar| primvar.first_row(Corner { point, ..Corner::default() }));
        let (joints, weights) = (&joints, &weights);
        let influences = (0..joints.element_size).map(move |entry| Influence {
            joint: joints.values.scalar(first_joint.saturating_add(entry)) as i64 as u32,
            weight: weights.values.scalar(first_weight.saturating_add(entry)) as f32,
        });
        influences.filter(|influence| influence.weight != 0.0)
    };
    points.vertices.influences = (0..count).map(influences_of).collect();

    let world_from_mesh =
        prim.inherited(|prim| prim.numbers("primvars:skel:geomBindTransform")).unwrap_or_default().matrix(0);
    let binding = |joint: Option<usize>| {
        let world_from_joint =
            joint.and_then(|joint| skeleton.world_from_joint.get(joint)).copied().unwrap_or_default();
        Binding {
            node: joint.map_or(usize::MAX, |joint| skeleton.first_node + joint),
            node_from_mesh: single_precision(world_from_joint.inverse() * world_from_mesh),
        }
    };
    points.bindings = match prim.inherited(|prim| prim.texts("skel:joints")) {
        Some(own_order) => own_order.iter().map(|path| binding(skeleton.joints.get(path).copied())).collect(),
        None => (0..skeleton.world_from_joint.len()).map(Some).map(binding).collect(),
    };
    let method =
        prim.inherited(|prim| prim.text("primvars:skel:skinningMethod").or_else(|| prim.text("skel:skinningMethod")));
    if method.is_some_and(|method| method == "dualQuaternion") {
        points.vertices.dual_quaternion_weights = vec![1.0; count];
        if skeleton.has_non_uniform_scale {
            prim.warn(Code::UnsupportedFeature, "dual quaternions are only approximate under a non-uniform scale");
        }
    }
    Ok(())
}
