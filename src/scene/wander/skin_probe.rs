//! Follows the outermost points of a model's skin, which stand for all of it.

use glam::{Affine3A, Vec3};

use crate::animation::{Mix, NodeId, Player};
use crate::model::{Influence, Model};
use crate::scene::actor::extreme_points;
use crate::skinning::{Poser, blend_linear};

pub(super) struct SkinProbe<'a> {
    pub model: &'a Model,
    /// For each slot, the extreme ones of the vertices that it moves most. Empty for a model without meshes.
    vertices: Vec<(Vec3, &'a [Influence])>,
    /// Those of the limbs. A root that stands still on the floor is no foot.
    joints: Vec<NodeId>,
    poser: Poser,
}

impl<'a> SkinProbe<'a> {
    pub fn new(model: &'a Model) -> Self {
        let mut by_slot = vec![Vec::new(); model.slots().len()];
        for mesh in model.meshes() {
            for (&position, influences) in mesh.vertices.positions.iter().zip(mesh.vertices.influences.iter()) {
                by_slot[influences[0].joint as usize].push((position, influences));
            }
        }
        let mut vertices = Vec::new();
        for own in by_slot {
            let mut wanted = extreme_points(&own.iter().map(|&(position, _)| position).collect::<Vec<_>>());
            for vertex in own {
                let count = wanted.len();
                wanted.retain(|&position| position != vertex.0);
                vertices.extend((wanted.len() < count).then_some(vertex));
            }
        }
        let skeleton = model.skeleton();
        let mut subtree_sizes = vec![1; skeleton.len()];
        for node in skeleton.nodes().rev() {
            if let Some(parent) = skeleton.parent(node) {
                subtree_sizes[parent.index()] += subtree_sizes[node.index()];
            }
        }
        let in_limb = |joint: &NodeId| 2 * subtree_sizes[joint.index()] <= skeleton.len();
        let joints = model.joints().iter().copied().filter(in_limb).collect();
        Self { model, vertices, joints, poser: Poser::default() }
    }

    /// The same points each time, in the model's space. For a model without meshes, they are its joints.
    pub fn points(&mut self, player: &Player, mix: &Mix) -> Vec<Vec3> {
        let bones = &self.poser.play_mixed(self.model, player, mix, Affine3A::IDENTITY).bones;
        if self.vertices.is_empty() {
            return self.joints.iter().map(|joint| self.poser.world()[joint.index()].translation.into()).collect();
        }
        self.vertices.iter().map(|&(at, influences)| blend_linear(bones, influences).transform_point3(at)).collect()
    }
}
