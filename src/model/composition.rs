//! Hides a model's own meshes, and composes what it shows of the rest of them and of its props.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Affine3A;

use super::images::Images;
use super::{Influence, Mesh, Model, Slot};
use crate::animation::NodeId;

/// A model's parts as they were assembled, before any was hidden or attached.
#[derive(Clone, Debug)]
pub(super) struct OwnParts {
    pub meshes: Arc<[Mesh]>,
    /// What those meshes' influences index.
    pub slots: Vec<Slot>,
    pub material_count: usize,
    pub images: Arc<Images>,
}

impl Model {
    /// The meshes of the model's file, hidden or not, without those of props. Their influences index the slots
    /// that the model has while none is hidden.
    pub fn own_meshes(&self) -> &[Mesh] {
        &self.own.meshes
    }

    /// Indices into [`own_meshes`](Self::own_meshes).
    pub fn hidden_meshes(&self) -> &BTreeSet<usize> {
        &self.hidden
    }

    /// Hides these of [`own_meshes`](Self::own_meshes) and shows the others. A hidden mesh is not among
    /// [`meshes`](Self::meshes), so it is not drawn, posed or exported. An index out of range is ignored.
    pub fn set_hidden_meshes(&mut self, hidden: impl IntoIterator<Item = usize>) {
        self.hidden = hidden.into_iter().filter(|&mesh| mesh < self.own.meshes.len()).collect();
        self.compose();
    }

    /// Also hides these of [`meshes`](Self::meshes), after which the rest move up. Those of props are
    /// [detached](Self::detach), and not hidden.
    ///
    /// ```
    /// let mut model = rigview::import::load("assets/humanoid.glb")?;
    /// let count = model.meshes().len();
    /// model.hide_meshes(&[0]);
    /// assert_eq!((model.meshes().len(), model.own_meshes().len()), (count - 1, count));
    /// # Ok::<(), rigview::import::ImportError>(())
    /// ```
    pub fn hide_meshes(&mut self, meshes: &[usize]) {
        let more = meshes.iter().filter_map(|&mesh| self.shown.get(mesh));
        self.set_hidden_meshes(self.hidden.iter().chain(more).copied().collect::<Vec<_>>());
    }

    /// For the first of [`meshes`](Self::meshes), their indices among the model's own. The rest are of props.
    pub(crate) fn shown_meshes(&self) -> &[usize] {
        &self.shown
    }

    /// How many of the materials and of the images are the model's own. The rest are of props.
    pub(crate) fn own_material_and_image_counts(&self) -> (usize, usize) {
        (self.own.material_count, self.own.images.files().len())
    }

    /// The node that holds one of the model's own meshes: known for a rigid mesh, and for any mesh of a glTF file.
    pub(crate) fn own_mesh_node(&self, index: usize) -> Option<NodeId> {
        let mesh = &self.own.meshes[index];
        if mesh.joint_count == 0 {
            return Some(self.own.slots[mesh.vertices.influences.of(0).first()?.joint as usize].node);
        }
        let carried = self.carried.as_ref()?;
        let raw_node = carried.document.primitives.get(index)?.as_ref()?.node;
        carried.nodes.iter().position(|&node| node == Some(raw_node)).map(|node| NodeId(node as u32))
    }

    /// The name of that node, or else the mesh's own.
    pub(crate) fn own_mesh_label(&self, index: usize) -> &str {
        let node_name = self.own_mesh_node(index).map(|node| self.skeleton.name(node));
        node_name.filter(|name| !name.is_empty()).unwrap_or(&self.own.meshes[index].name)
    }

    /// Makes the meshes, slots, materials and images from the model's own, those hidden and the attachments.
    pub(super) fn compose(&mut self) {
        self.shown = (0..self.own.meshes.len()).filter(|mesh| !self.hidden.contains(mesh)).collect();
        self.materials.truncate(self.own.material_count);
        self.material_extensions.truncate(self.own.material_count);
        (self.slots, self.images) = (self.own.slots.clone(), self.own.images.clone());
        if self.hidden.is_empty() && self.attachments.is_empty() {
            self.meshes = self.own.meshes.clone();
            return;
        }
        let mut meshes: Vec<Mesh> = self.shown.iter().map(|&mesh| self.own.meshes[mesh].clone()).collect();
        drop_unused_slots(&mut meshes, &mut self.slots);
        let mut images = vec![self.own.images.clone()];
        for attachment in &self.attachments {
            let (contents, slot) = (&attachment.prop.contents, self.slots.len() as u32);
            self.slots.push(Slot { node: attachment.node, node_from_mesh: Affine3A::IDENTITY });
            for mut mesh in contents.meshes.iter().cloned() {
                mesh.name = attachment.prop.name.clone();
                mesh.material += self.materials.len();
                renumber_slots(&mut mesh, |_| slot);
                meshes.push(mesh);
            }
            let first_image: usize = images.iter().map(|images| images.files().len()).sum();
            for (mut material, mut terms) in contents.materials.iter().cloned() {
                terms.all_maps_mut(&mut material).flatten().for_each(|map| map.image += first_image);
                self.materials.push(material);
                self.material_extensions.push(terms);
            }
            images.push(contents.images.clone());
        }
        (self.meshes, self.images) = (meshes.into(), Images::join(images));
    }
}

fn drop_unused_slots(meshes: &mut [Mesh], slots: &mut Vec<Slot>) {
    let mut is_used = vec![false; slots.len()];
    for influence in meshes.iter().flat_map(|mesh| mesh.vertices.influences.iter().flatten()) {
        is_used[influence.joint as usize] = true;
    }
    let mut numbers = Vec::new();
    for (slot, is_used) in std::mem::take(slots).into_iter().zip(is_used) {
        numbers.push(slots.len() as u32);
        slots.extend(is_used.then_some(slot));
    }
    meshes.iter_mut().for_each(|mesh| renumber_slots(mesh, |slot| numbers[slot as usize]));
}

fn renumber_slots(mesh: &mut Mesh, number: impl Fn(u32) -> u32) {
    let renumbered = |influence: &Influence| Influence { joint: number(influence.joint), ..*influence };
    mesh.vertices.influences = mesh.vertices.influences.iter().map(|list| list.iter().map(renumbered)).collect();
}
