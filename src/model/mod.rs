//! A rigged model, checked and ready to pose.
//!
//! Files and the [`ModelBuilder`] both yield a [`RawModel`](raw::RawModel), which may be faulty.
//! [`Model::assemble`] checks, repairs and flattens it, and lists what it found. Data that a
//! `RawModel` has no field for comes in a [`RawAsset`](raw::RawAsset), through [`Model::assemble_asset`].

mod assemble;
mod attachments;
mod builder;
pub(crate) mod carried;
mod composition;
mod error;
mod finding;
mod finding_groups;
pub(crate) mod gltf_names;
mod images;
mod influences;
pub mod limits;
mod material;
mod material_extensions;
pub(crate) mod memory;
mod mesh;
pub(crate) mod names;
mod outside_files;
mod prop;
pub mod raw;
mod remap;
mod renumbering;
pub(crate) mod scale_helpers;
mod shading;
mod toon;
pub(crate) mod vrm;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Affine3A, Vec3};

pub(crate) use assemble::options::AssemblyOptions;
pub use attachments::Attachment;
pub use builder::{JointHandle, ModelBuilder};
pub use error::ModelError;
pub use finding::{Code, Finding, Place, Severity};
pub(crate) use finding_groups::FindingGroups;
pub use influences::{Influence, Influences};
pub use material::{AlphaMode, Image, Material, Texture, TextureWrap};
pub use material_extensions::{MaterialExtensions, MinFilter};
pub use mesh::{Mesh, MorphTarget, Vertices};
pub(crate) use outside_files::OutsideFiles;
pub use prop::{Prop, PropError};
pub(crate) use remap::first_equal;
pub use toon::{OutlineWidthMode, Toon};
pub use vrm::{Expression, VrmMeta};

use crate::animation::{Clip, HumanBone, NodeId, Pose, Skeleton};
use crate::math::Bounds;

/// One entry of the bone palette. Two skins can bind one node differently, and so need two slots.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    /// The node that moves it.
    pub node: NodeId,
    /// The inverse bind matrix; the identity for a rigid mesh.
    pub node_from_mesh: Affine3A,
}

/// Meshes, a skeleton and clips, in metres with Y up. Every index in it is in range.
///
/// Clones share their meshes and images.
#[derive(Clone, Debug)]
pub struct Model {
    skeleton: Skeleton,
    rest_pose: Pose,
    joints: Vec<NodeId>,
    scale_helpers: Vec<NodeId>,
    human_bones: BTreeMap<HumanBone, NodeId>,
    slots: Vec<Slot>,
    meshes: Arc<[Mesh]>,
    morph_names: Vec<String>,
    materials: Vec<Material>,
    material_extensions: Vec<MaterialExtensions>,
    images: Arc<images::Images>,
    clips: Vec<Clip>,
    findings: Vec<Finding>,
    carried: Option<carried::Carried>,
    vrm: vrm::VrmData,
    /// The model that this one was made from by baking its VRM data into the clips.
    #[cfg(feature = "window")]
    authored: Option<Arc<Model>>,
    pub(crate) outside: OutsideFiles,
    /// The meshes, slots, materials and images above are composed of these three.
    own: composition::OwnParts,
    hidden: BTreeSet<usize>,
    attachments: Vec<Attachment>,
    /// The indices of the own meshes that are not hidden.
    shown: Vec<usize>,
}

impl Model {
    /// Every node of the file.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// The file's own node transforms and default morph weights.
    pub fn rest_pose(&self) -> &Pose {
        &self.rest_pose
    }

    /// The nodes that skins bind, in the skeleton's order. In a file without meshes, its skeleton's nodes.
    pub fn joints(&self) -> &[NodeId] {
        &self.joints
    }

    /// The humanoid map that the file itself declares, as a VRM does; empty if it declares none.
    pub fn human_bones(&self) -> &BTreeMap<HumanBone, NodeId> {
        &self.human_bones
    }

    /// The bone palette, which [`Influence::joint`] indexes. It holds only slots that move a vertex.
    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    /// For each slot, a box in mesh space round the vertices that it moves, while no morph's weight is
    /// further from zero than in `max_weights`.
    pub(crate) fn slot_boxes(&self, max_weights: &[f32]) -> Vec<Bounds> {
        let mut boxes = vec![Bounds::EMPTY; self.slots.len()];
        for Mesh { vertices, targets, .. } in self.meshes() {
            let mut morph_extents = vec![Vec3::ZERO; vertices.len()];
            for target in targets.iter().filter(|target| max_weights[target.morph] > 0.0) {
                for (&vertex, delta) in target.vertices.iter().zip(&target.positions) {
                    morph_extents[vertex as usize] += delta.abs() * max_weights[target.morph];
                }
            }
            for ((&position, morph_extent), influences) in
                vertices.positions.iter().zip(morph_extents).zip(vertices.influences.iter())
            {
                for influence in influences {
                    let bounds = &mut boxes[influence.joint as usize];
                    *bounds = bounds.union(Bounds::around(position, morph_extent));
                }
            }
        }
        boxes
    }

    /// The meshes, each with one material: the model's own that are not hidden, and then those of its props.
    pub fn meshes(&self) -> &[Mesh] {
        &self.meshes
    }

    /// The name of each of [`Pose::morph_weights`]. Those of [`expressions`](Self::expressions) come last.
    pub fn morph_names(&self) -> &[String] {
        &self.morph_names
    }

    /// The materials, which [`Mesh::material`] indexes.
    pub fn materials(&self) -> &[Material] {
        &self.materials
    }

    /// For each of [`materials`](Self::materials), its terms beyond metallic-roughness.
    pub fn material_extensions(&self) -> &[MaterialExtensions] {
        &self.material_extensions
    }

    /// The images, which [`Texture::image`] indexes. If the importer
    /// [deferred them](crate::import::Importer::defer_textures), the first call decodes them all.
    pub fn images(&self) -> &[Image] {
        self.images.pixels()
    }

    /// The number of [`images`](Self::images), without decoding any.
    pub fn image_count(&self) -> usize {
        self.images.files().len()
    }

    /// For each image, the bytes of the file that it came as. None for one that came as pixels, or was packed.
    pub(crate) fn image_files(&self) -> impl ExactSizeIterator<Item = Option<&[u8]>> {
        self.images.files().into_iter()
    }

    /// The clips, in the file's order.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The clips, to edit.
    pub fn clips_mut(&mut self) -> &mut Vec<Clip> {
        &mut self.clips
    }

    /// The index of the clip with this name or, failing that, with this number.
    pub fn find_clip(&self, name_or_index: &str) -> Option<usize> {
        (self.clips.iter().position(|clip| clip.name == name_or_index))
            .or_else(|| name_or_index.parse().ok().filter(|&index| index < self.clips.len()))
    }

    /// What was wrong with the source, and has been repaired or left out.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    pub(crate) fn add_finding(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    /// Whether one is a clone of the other, whatever has been done to their clips since.
    pub fn shares_meshes_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.meshes, &other.meshes)
    }

    /// Whether one is a clone of the other that still has the same nodes and slots, so that a pose suits both.
    pub(crate) fn shares_skin_with(&self, other: &Self) -> bool {
        self.shares_meshes_with(other) && self.slots == other.slots && self.skeleton.len() == other.skeleton.len()
    }

    /// The number of vertices in all meshes.
    pub fn vertex_count(&self) -> usize {
        self.meshes.iter().map(|mesh| mesh.vertices.len()).sum()
    }

    /// The number of triangles in all meshes.
    pub fn triangle_count(&self) -> usize {
        self.meshes.iter().map(|mesh| mesh.triangles.len()).sum()
    }

    /// The nodes that move a vertex of a mesh, each with its weight, the heaviest first.
    ///
    /// # Panics
    ///
    /// If there is no such mesh or vertex.
    pub fn vertex_weights(&self, mesh: usize, vertex: usize) -> Vec<(NodeId, f32)> {
        let influences = self.meshes[mesh].vertices.influences.of(vertex);
        influences.iter().map(|influence| (self.slots[influence.joint as usize].node, influence.weight)).collect()
    }

    /// The most joints that move one vertex.
    pub fn max_influences(&self) -> usize {
        self.meshes.iter().map(|mesh| mesh.vertices.influences.max_len()).max().unwrap_or(0)
    }
}
