//! Splits meshes into submeshes that each fit a limit on joints.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use glam::Affine3A;

use super::influences;
use super::options::GlbOptions;
use crate::animation::NodeId;
use crate::export::Cause;
use crate::model::{Influences, Mesh, Model};

/// Indices into the model's slots.
pub(super) type Slots = BTreeSet<u32>;

/// All or part of a mesh: one glTF primitive.
pub(super) struct Submesh<'a> {
    pub mesh: &'a Mesh,
    /// The mesh's vertices that it has, in rising order.
    pub vertices: Vec<u32>,
    /// Indices into `vertices`.
    pub triangles: Vec<[u32; 3]>,
    /// One list for each of `vertices`.
    pub influences: Influences,
    /// The slots that those name.
    pub slots: Slots,
    /// The node that it is attached to, if it needs no skin.
    pub rigid_node: Option<NodeId>,
}

pub(super) fn split<'a>(model: &Model, mesh: &'a Mesh, options: GlbOptions) -> Result<Vec<Submesh<'a>>, Cause> {
    let max_influences = options.max_influences.unwrap_or(usize::MAX);
    let submesh = |vertices: Vec<u32>, triangles| {
        let kept = |&vertex: &u32| influences::heaviest(mesh.vertices.influences.of(vertex as usize), max_influences);
        let influences: Influences = vertices.iter().map(kept).collect();
        let slots = influences.iter().flatten().map(|influence| influence.joint).collect();
        Submesh { mesh, vertices, triangles, influences, rigid_node: rigid_node(model, &slots), slots }
    };
    let unsplit = submesh((0..mesh.vertices.len() as u32).collect(), mesh.triangles.clone());
    let limit = options.max_joints.unwrap_or(usize::MAX);
    if unsplit.rigid_node.is_some() || unsplit.slots.len() <= limit {
        return Ok(vec![unsplit]);
    }
    let part = |triangles: Vec<[u32; 3]>| {
        let vertices = Vec::from_iter(BTreeSet::from_iter(triangles.iter().flatten().copied()));
        let renumber = |corner: u32| vertices.partition_point(|&vertex| vertex < corner) as u32;
        let triangles = triangles.iter().map(|triangle| triangle.map(renumber)).collect();
        submesh(vertices, triangles)
    };
    Ok(partition(&unsplit, limit)?.into_iter().map(part).collect())
}

/// The one node behind `slots`, if that is how a rigid mesh is bound.
fn rigid_node(model: &Model, slots: &Slots) -> Option<NodeId> {
    let slot = model.slots()[*slots.first()? as usize];
    (slots.len() == 1 && slot.node_from_mesh == Affine3A::IDENTITY).then_some(slot.node)
}

/// The triangles in groups that need at most `limit` slots.
///
/// A group grows by the triangles that add the fewest slots and share the most. That keeps it to one
/// part of the body, so seams are short.
fn partition(unsplit: &Submesh, limit: usize) -> Result<Vec<Vec<[u32; 3]>>, Cause> {
    let mut by_slots: BTreeMap<Slots, Vec<[u32; 3]>> = BTreeMap::new();
    for &triangle in &unsplit.triangles {
        let influences = triangle.into_iter().flat_map(|corner| unsplit.influences.of(corner as usize));
        by_slots.entry(influences.map(|influence| influence.joint).collect()).or_default().push(triangle);
    }
    if let Some(needed) = by_slots.keys().map(Slots::len).max().filter(|&needed| needed > limit) {
        return Err(Cause::JointBudget { mesh: unsplit.mesh.name.clone(), needed, limit });
    }

    let mut groups = Vec::new();
    while let Some((mut slots, mut triangles)) = by_slots.pop_first() {
        loop {
            let covered = by_slots.extract_if(.., |needed, _| needed.is_subset(&slots));
            triangles.extend(covered.flat_map(|(_, triangles)| triangles));
            let added = |needed: &Slots| needed.difference(&slots).count();
            let fitting = by_slots.keys().filter(|needed| slots.len() + added(needed) <= limit);
            let cost = |needed: &&Slots| (needed.is_disjoint(&slots), added(needed), Reverse(needed.len()));
            let Some(next) = fitting.min_by_key(cost) else { break };
            slots.extend(next);
        }
        groups.push(triangles);
    }
    Ok(groups)
}
