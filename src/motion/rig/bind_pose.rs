//! Recovers the pose in which a model was skinned, where its file's rest pose is another, such as a frame of a run.

use std::collections::BTreeSet;

use glam::Affine3A;

use super::geometry::nearest_axis_rotation;
use super::similarity::Similarity;
use crate::math::Transform;
use crate::model::Model;

/// In radians. A pose with no joint further than this from rest is the rest pose.
const SAME_POSE: f32 = 0.02;
/// How far a joint may be from where its bind matrix puts it, as a share of the mesh's bones.
const MAX_MISFIT: f32 = 0.25;

/// In world space, with the bone lengths of the rest pose and turned to the meshes' own axes.
/// None if it is the rest pose, or if the bind matrices describe no pose of this skeleton.
pub(super) fn bind_pose(model: &Model) -> Option<Vec<Similarity>> {
    let skeleton = model.skeleton();
    // For each node, the skinned meshes that it moves, and its transform in the space of each.
    let mut bindings: Vec<Vec<(usize, Similarity)>> = vec![Vec::new(); skeleton.len()];
    for (index, mesh) in model.meshes().iter().enumerate().filter(|(_, mesh)| mesh.joint_count > 0) {
        let slots: BTreeSet<u32> = mesh.vertices.influences.iter().flatten().map(|influence| influence.joint).collect();
        for slot in slots.into_iter().map(|slot| &model.slots()[slot as usize]) {
            let mesh_from_node: Affine3A = slot.node_from_mesh.inverse();
            if mesh_from_node.is_finite() {
                let binding = Similarity::from_transform(Transform::from_affine(mesh_from_node));
                bindings[model.joint_of(slot).index()].push((index, binding));
            }
        }
    }

    // A mesh is placed by the first of its joints, and then places the others. Earlier anchors are surer.
    let mut anchors: Vec<Option<(usize, Similarity)>> = vec![None; model.meshes().len()];
    let mut world: Vec<Similarity> = Vec::with_capacity(skeleton.len());
    let (mut largest_turn, mut misfit, mut length) = (0f32, 0.0, 0.0);
    for (node, &rest) in skeleton.nodes().zip(skeleton.rest()) {
        let parent = skeleton.parent(node).map_or(Similarity::IDENTITY, |parent| world[parent.index()]);
        let mut own = parent * Similarity::from_transform(rest);
        let anchored = bindings[node.index()].iter().filter_map(|&(mesh, binding)| Some((anchors[mesh]?, binding)));
        if let Some(((_, world_from_mesh), binding)) = anchored.min_by_key(|((anchor, _), _)| *anchor) {
            let bound = world_from_mesh * binding;
            largest_turn = largest_turn.max(bound.rotation.angle_between(own.rotation));
            misfit += bound.translation.distance(own.translation);
            length += own.translation.distance(parent.translation);
            own.rotation = bound.rotation.normalize();
        }
        for &(mesh, binding) in &bindings[node.index()] {
            anchors[mesh].get_or_insert((node.index(), own * binding.inverse()));
        }
        world.push(own);
    }
    let is_sound = misfit <= length * MAX_MISFIT;
    if largest_turn < SAME_POSE || !is_sound {
        return None;
    }

    let (_, world_from_mesh) = anchors.into_iter().flatten().min_by_key(|(anchor, _)| *anchor)?;
    let upright =
        Similarity::from_rotation(nearest_axis_rotation(world_from_mesh.rotation) * world_from_mesh.rotation.inverse());
    Some(world.into_iter().map(|own| upright * own).collect())
}
