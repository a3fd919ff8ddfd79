//! Cuts meshes into pieces that each need few joints.

use std::collections::{BTreeMap, BTreeSet};

use glam::Affine3A;

use super::{GlbOptions, influences};
use crate::animation::NodeId;
use crate::export::Cause;
use crate::model::{Influences, Mesh, Model};

/// Indices into the model's slots.
pub(super) type Slots = BTreeSet<u32>;

/// All or part of a mesh: one glTF primitive.
pub(super) struct Piece<'a> {
    pub mesh: &'a Mesh,
    /// The mesh's vertices that it has, in rising order.
    pub vertices: Vec<u32>,
    /// Indices into `vertices`.
    pub triangles: Vec<[u32; 3]>,
    /// One list for each of `vertices`.
    pub influences: Influences,
    /// The slots that those name.
    pub slots: Slots,
    /// The node that carries it, if it needs no skin.
    pub carrier: Option<NodeId>,
}

pub(super) fn cut(model: &Model, options: GlbOptions) -> Result<Vec<Piece<'_>>, Cause> {
    let most_influences = options.max_influences.unwrap_or(usize::MAX);
    let mut pieces = Vec::new();
    for mesh in model.meshes() {
        let piece = |vertices: Vec<u32>, triangles| {
            let kept =
                |&vertex: &u32| influences::heaviest(mesh.vertices.influences.of(vertex as usize), most_influences);
            let influences: Influences = vertices.iter().map(kept).collect();
            let slots = influences.iter().flatten().map(|pull| pull.joint).collect();
            Piece { mesh, vertices, triangles, influences, carrier: carrier(model, &slots), slots }
        };
        let whole = piece((0..mesh.vertices.len() as u32).collect(), mesh.triangles.clone());
        let Some(limit) = options.max_joints.filter(|&limit| whole.carrier.is_none() && whole.slots.len() > limit)
        else {
            pieces.push(whole);
            continue;
        };
        for triangles in partition(&whole, limit)? {
            let vertices = Vec::from_iter(BTreeSet::from_iter(triangles.iter().flatten().copied()));
            let renumber = |corner: u32| vertices.partition_point(|&vertex| vertex < corner) as u32;
            let triangles = triangles.iter().map(|triangle| triangle.map(renumber)).collect();
            pieces.push(piece(vertices, triangles));
        }
    }
    Ok(pieces)
}

/// The one node behind `slots`, if that is how a rigid mesh is bound.
fn carrier(model: &Model, slots: &Slots) -> Option<NodeId> {
    let slot = model.slots()[*slots.first()? as usize];
    (slots.len() == 1 && slot.node_from_mesh == Affine3A::IDENTITY).then_some(slot.node)
}

/// The triangles in groups that need at most `limit` slots.
///
/// A group grows by the triangles that add the fewest slots and share the most. That keeps it to one
/// part of the body, so seams are short.
fn partition(whole: &Piece, limit: usize) -> Result<Vec<Vec<[u32; 3]>>, Cause> {
    let mut by_slots: BTreeMap<Slots, Vec<[u32; 3]>> = BTreeMap::new();
    for &triangle in &whole.triangles {
        let pulls = triangle.into_iter().flat_map(|corner| whole.influences.of(corner as usize));
        by_slots.entry(pulls.map(|pull| pull.joint).collect()).or_default().push(triangle);
    }
    if let Some(needed) = by_slots.keys().map(Slots::len).max().filter(|&needed| needed > limit) {
        return Err(Cause::JointBudget { mesh: whole.mesh.name.clone(), needed, limit });
    }

    let mut groups = Vec::new();
    while let Some((mut slots, mut triangles)) = by_slots.pop_first() {
        loop {
            let covered = by_slots.extract_if(.., |needed, _| needed.is_subset(&slots));
            triangles.extend(covered.flat_map(|(_, triangles)| triangles));
            let added = |needed: &Slots| needed.difference(&slots).count();
            let fitting = by_slots.keys().filter(|needed| slots.len() + added(needed) <= limit);
            let cost = |needed: &&Slots| (needed.is_disjoint(&slots), added(needed), usize::MAX - needed.len());
            let Some(next) = fitting.min_by_key(cost) else { break };
            slots.extend(next);
        }
        groups.push(triangles);
    }
    Ok(groups)
}
