//! Writes the submeshes' palette slots as glTF skins, as few as will do.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3A, Mat4};
use serde_json::json;

use super::document::Document;
use super::json::items;
use super::nodes::Nodes;
use super::submeshes::{Slots, Submesh};
use crate::animation::{NodeId, Player};
use crate::model::{Model, Slot};
use crate::skinning::Poser;

/// The skin of one submesh.
pub(super) struct Skin {
    pub index: usize,
    /// Its joint for each slot.
    pub joints: BTreeMap<u32, u16>,
}

/// Adds the skins, and returns each submesh's; none for a rigid one.
pub(super) fn add(
    document: &mut Document,
    nodes: &mut Nodes,
    model: &Model,
    submeshes: &[Submesh],
    max_joints: Option<usize>,
) -> Vec<Option<Skin>> {
    let mut skins: Vec<Slots> = Vec::new();
    let mut assign = |submesh: &Submesh| {
        let fits = |skin: &Slots| {
            let both = skin | &submesh.slots;
            let nodes: BTreeSet<NodeId> = both.iter().map(|&slot| model.slots()[slot as usize].node).collect();
            nodes.len() == both.len() && max_joints.is_none_or(|limit| both.len() <= limit)
        };
        let index = skins.iter().position(fits).unwrap_or_else(|| {
            skins.push(Slots::new());
            skins.len() - 1
        });
        skins[index].extend(&submesh.slots);
        index
    };
    let assigned: Vec<_> =
        submeshes.iter().map(|submesh| submesh.rigid_node.is_none().then(|| assign(submesh))).collect();

    let mut bindings: Vec<Vec<Slot>> =
        skins.iter().map(|skin| skin.iter().map(|&slot| model.slots()[slot as usize]).collect()).collect();
    if max_joints.is_none() {
        keep_unweighted_joints(model, &mut bindings);
    }
    if bindings.iter().any(|skin| spans_roots(model, skin)) {
        nodes.join_roots();
    }
    let first = items(&document.json["skins"]).len();
    bindings.iter().for_each(|skin| add_skin(document, nodes, model, skin));
    let skin =
        |index: usize| Skin { index: first + index, joints: skins[index].iter().copied().zip(0..=u16::MAX).collect() };
    assigned.into_iter().map(|index| index.map(skin)).collect()
}

/// Joints that move no vertex go at the end of the first skin, so that they stay joints.
fn keep_unweighted_joints(model: &Model, skins: &mut Vec<Vec<Slot>>) {
    let bound: BTreeSet<NodeId> = skins.iter().flatten().map(|slot| slot.node).collect();
    let mut poser = Poser::default();
    poser.play(model, &Player::REST, Affine3A::IDENTITY);
    let world = |node: NodeId| poser.world()[node.index()];
    let first = skins.iter().flatten().next();
    let world_from_mesh = first.map_or(Affine3A::IDENTITY, |slot| world(slot.node) * slot.node_from_mesh);
    for &node in model.joints().iter().filter(|node| !bound.contains(node)) {
        let node_from_mesh = Some(world(node).inverse() * world_from_mesh).filter(Affine3A::is_finite);
        if skins.is_empty() {
            skins.push(Vec::new());
        }
        skins[0].push(Slot { node, node_from_mesh: node_from_mesh.unwrap_or_default() });
    }
}

fn spans_roots(model: &Model, skin: &[Slot]) -> bool {
    let skeleton = model.skeleton();
    let mut roots: Vec<NodeId> = Vec::with_capacity(skeleton.len());
    for node in skeleton.nodes() {
        roots.push(skeleton.parent(node).map_or(node, |parent| roots[parent.index()]));
    }
    skin.windows(2).any(|pair| roots[pair[0].node.index()] != roots[pair[1].node.index()])
}

fn add_skin(document: &mut Document, nodes: &mut Nodes, model: &Model, skin: &[Slot]) {
    let mut uses = BTreeMap::new();
    // A skin may name a node only once, so a second binding gets a child node of its own.
    let joint = |&Slot { node, .. }: &Slot| {
        let count = *uses.entry(node).and_modify(|count| *count += 1).or_insert(1);
        match nodes.index(node) {
            Some(index) if count == 1 => index,
            parent => nodes.add(&format!("{} binding {count}", model.skeleton().name(node)), parent),
        }
    };
    let joints: Vec<usize> = skin.iter().map(joint).collect();
    let matrices: Vec<Mat4> = skin.iter().map(|slot| slot.node_from_mesh.into()).collect();
    let matrices = document.accessor::<f32>(bytemuck::cast_slice(&matrices), 16, None);
    document.push("skins", json!({ "joints": joints, "inverseBindMatrices": matrices }));
}
