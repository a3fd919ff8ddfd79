//! Where one actor's instances are in the bone buffer, and in what form.

use super::pages::Chunk;
use crate::gpu::Nanoseconds;
use crate::lod::Submesh;
use crate::render::assets::ModelAssets;
use crate::render::cost;
use crate::render::options::Backend;
use crate::render::shader_interface::{
    CAGE, CENTRES, DECOMPOSED_BONE, DEFORMED, DUAL_QUATERNION, DrawConstants, LINEAR, LINEAR_BONE, MIXED, VIEW_COUNT,
};
use crate::scene::Actor;
use crate::skinning::Technique;

/// A chunk holds all its instances' bones, and then all their lists of morph targets. If the device culls them, their
/// keys and each view's list of them follow. Strides are in texels.
pub struct BoneLayout {
    pub technique: u32,
    pub bone_stride: usize,
    /// Zero where the shader applies no morphs.
    pub morph_stride: usize,
    /// Of the joints' world transforms.
    pub joint_stride: usize,
    cage_corners: usize,
    /// Whether the posing pass writes `chunks`; else the host does.
    pub posed_on_device: bool,
    pub culled_on_device: bool,
    pub chunks: Vec<Chunk>,
    /// The joints' world transforms, if the overlay shows.
    pub joint_chunks: Vec<Chunk>,
}

impl BoneLayout {
    /// With no chunks yet.
    pub fn new(actor: &Actor, model: &ModelAssets, backend: Backend) -> Self {
        let (deformer, bone_count) = (actor.deformer(), actor.baked_rig().bone_count());
        let decomposed_stride = bone_count * DECOMPOSED_BONE as usize;
        let (technique, bone_stride) = match deformer.technique() {
            _ if backend == Backend::Cpu => (DEFORMED, deformer.model().vertex_count() * 2),
            Technique::Linear => (LINEAR, bone_count * LINEAR_BONE as usize),
            Technique::DualQuaternion => (DUAL_QUATERNION, decomposed_stride),
            Technique::Mixed => (MIXED, decomposed_stride),
            Technique::Centres(_) => (CENTRES, decomposed_stride),
            Technique::Cage(cage) => (CAGE, cage.corner_count()),
        };
        let has_morphs = !model.morphs.is_empty() && !matches!(technique, DEFORMED | CAGE);
        Self {
            technique,
            bone_stride,
            morph_stride: if has_morphs { model.morphs.len() + 1 } else { 0 },
            joint_stride: deformer.posed_model().joints().len() * LINEAR_BONE as usize,
            cage_corners: deformer.cage().map_or(0, |cage| cage.corner_count()),
            posed_on_device: false,
            culled_on_device: false,
            chunks: Vec::new(),
            joint_chunks: Vec::new(),
        }
    }

    pub fn has_morphs(&self) -> bool {
        self.morph_stride > 0
    }

    /// The texels that one instance takes in a chunk.
    pub fn stride(&self) -> usize {
        self.bone_stride + self.morph_stride + if self.culled_on_device { 1 + VIEW_COUNT as usize } else { 0 }
    }

    /// Of a mesh that is deformed by these bones.
    pub fn triangle_cost(&self) -> Nanoseconds {
        cost::triangle(self.morph_stride, self.cage_corners)
    }

    /// To draw one instance of it.
    pub fn submesh_cost(&self, submesh: &Submesh) -> Nanoseconds {
        submesh.indices.len() as u64 / 3 * self.triangle_cost()
    }

    /// Where the keys of a chunk that the device culls start.
    pub fn key_base(&self, chunk: &Chunk) -> u32 {
        (chunk.base + chunk.instances.len() * (self.bone_stride + self.morph_stride)) as u32
    }

    /// For a draw whose instance 0 is the chunk's instance `first`.
    pub fn constants(&self, chunk: &Chunk, first: usize) -> DrawConstants {
        let morph_lists = chunk.base + chunk.instances.len() * self.bone_stride;
        DrawConstants {
            bone_base: (chunk.base + first * self.bone_stride) as u32,
            bone_stride: self.bone_stride as u32,
            morph_base: (morph_lists + first * self.morph_stride) as u32,
            morph_stride: self.morph_stride as u32,
            cage_corners: self.cage_corners as u32,
            list_base: self.key_base(chunk) + chunk.instances.len() as u32,
            ..DrawConstants::default()
        }
    }
}
