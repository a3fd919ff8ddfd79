//! Deforms a model's meshes by a skinning method or by a cage.

use std::cell::Cell;
use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Vec3, Vec3A};
use rayon::prelude::*;

use super::cage::CageBinding;
use super::packed::blending::{Blending, Combination, Combined, DualQuaternion, Linear};
use super::packed::{PackedChunk, SkinningJob};
use super::{CageError, DecomposedBone, DeformedVertex, Palette, Poser, Progress, centres};
use crate::animation::Player;
use crate::math::Simd;
use crate::math::simd::InstructionSet;
use crate::model::{Mesh, Model};

/// Vertices that one core takes at a time. More of them sort into better blocks, but balance the cores worse.
const CHUNK_VERTICES: usize = 4096;

thread_local! {
    // The palette in the form that dual quaternions read, kept so that a frame allocates nothing.
    static DECOMPOSED_BONES: Cell<Vec<DecomposedBone>> = const { Cell::new(Vec::new()) };
}

/// How bones are blended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Method {
    /// What the file asks for, which may be a mix for each vertex; else linear.
    #[default]
    Auto,
    /// Linear blend skinning. The fastest; it loses volume at bends and twists.
    Linear,
    /// Dual quaternions. They keep volume, and bulge at bends.
    DualQuaternion,
    /// Optimised centres of rotation. They keep volume without the bulge, after a precomputation.
    CentresOfRotation,
}

/// A [`Method`] resolved for one model, with what it has precomputed.
#[derive(Clone, Debug)]
pub(crate) enum Technique {
    Linear,
    DualQuaternion,
    /// Each vertex mixes the two by its own weight.
    Mixed,
    /// One centre for each vertex.
    Centres(Arc<[Vec3]>),
    Cage(Arc<Cage>),
}

/// Deforms one model by one method. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Deformer {
    model: Arc<Model>,
    technique: Technique,
    /// Each mesh's chunks, made for `instructions` by the first skinning on the CPU.
    packed: Arc<OnceLock<Vec<Vec<OnceLock<PackedChunk>>>>>,
    instructions: InstructionSet,
}

impl Deformer {
    /// Skins `model` by `method`.
    pub fn new(model: impl Into<Arc<Model>>, method: Method) -> Self {
        Self::with_progress(model, method, &|_, _| {})
    }

    /// As [`new`](Self::new), reporting on the search for centres of rotation.
    pub fn with_progress(model: impl Into<Arc<Model>>, method: Method, progress: Progress) -> Self {
        let model = model.into();
        let asks_for_mix = |mesh: &Mesh| mesh.vertices.dual_quaternion_weights.iter().any(|&weight| weight > 0.0);
        let technique = match method {
            Method::Auto if model.meshes().iter().any(asks_for_mix) => Technique::Mixed,
            Method::Auto | Method::Linear => Technique::Linear,
            Method::DualQuaternion => Technique::DualQuaternion,
            Method::CentresOfRotation => Technique::Centres(centres::find(&model, progress).into()),
        };
        Self::with_technique(model, technique)
    }

    fn with_technique(model: Arc<Model>, technique: Technique) -> Self {
        Self { model, technique, packed: Arc::default(), instructions: InstructionSet::detect(Simd::Best) }
    }

    /// Moves `model` with the closed mesh of `cage`, which surrounds it when both are at rest.
    /// The cage's clips take the place of the model's own.
    pub fn caged(model: impl Into<Arc<Model>>, cage: Self, progress: Progress) -> Result<Self, CageError> {
        let model = model.into();
        let at_rest = Self::new(model.clone(), Method::Auto).deformed_at_rest();
        let binding = CageBinding::new(&model, &at_rest, cage.model(), &cage.deformed_at_rest(), progress)?;
        let cage = Cage { deformer: cage, binding };
        Ok(Self::with_technique(model, Technique::Cage(Arc::new(cage))))
    }

    /// The same deformer, skinning with these instructions.
    pub fn with_simd(self, simd: Simd) -> Self {
        self.with_instructions(InstructionSet::detect(simd))
    }

    pub(super) fn with_instructions(self, instructions: InstructionSet) -> Self {
        Self { instructions, packed: Arc::default(), ..self }
    }

    /// The same method for a clone of the model whose clips have been edited, reusing what was precomputed.
    /// None for any other model.
    pub fn with_edits(&self, model: Arc<Model>) -> Option<Self> {
        model.shares_meshes_with(&self.model).then(|| Self { model, ..self.clone() })
    }

    /// The same method for any version of the model. Where its meshes have changed, there must be no cage.
    #[cfg(feature = "window")]
    pub(crate) fn with_model(&self, model: Arc<Model>) -> Self {
        let method = match self.technique {
            Technique::Linear | Technique::Cage(_) => Method::Linear,
            Technique::DualQuaternion => Method::DualQuaternion,
            Technique::Mixed => Method::Auto,
            Technique::Centres(_) => Method::CentresOfRotation,
        };
        self.with_edits(model.clone()).unwrap_or_else(|| Self::new(model, method))
    }

    /// The model whose meshes are deformed.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// The model to pose, whose skeleton and clips drive the meshes: the cage if there is one, and
    /// else [`model`](Self::model).
    pub fn posed_model(&self) -> &Arc<Model> {
        self.cage().map_or(&self.model, |cage| cage.deformer().posed_model())
    }

    /// The former name of [`posed_model`](Self::posed_model).
    #[deprecated(note = "renamed to `posed_model`")]
    pub fn rig(&self) -> &Arc<Model> {
        self.posed_model()
    }

    /// The cage, if there is one.
    pub fn cage(&self) -> Option<&Cage> {
        if let Technique::Cage(cage) = &self.technique { Some(cage) } else { None }
    }

    #[cfg(feature = "vulkan")]
    pub(crate) fn technique(&self) -> &Technique {
        &self.technique
    }

    /// The vertices of all meshes, end to end, for a palette of [`posed_model`](Self::posed_model).
    pub fn deformed(&self, palette: &Palette) -> Vec<DeformedVertex> {
        let mut vertices = vec![DeformedVertex::default(); self.model.vertex_count()];
        self.deform(palette, &mut vertices);
        vertices
    }

    /// As [`deformed`](Self::deformed), into memory of your own. It runs on the current rayon pool.
    /// Without a cage, it allocates only on first use.
    ///
    /// # Panics
    ///
    /// If `out` is not as long as [`Model::vertex_count`], or the palette lacks bones of the posed model.
    pub fn deform(&self, palette: &Palette, out: &mut [DeformedVertex]) {
        assert_eq!(out.len(), self.model.vertex_count(), "the output must hold every vertex");
        match &self.technique {
            Technique::Cage(cage) => cage.binding.deform(&self.model, &cage.corners(palette), out),
            Technique::Linear => self.skin(palette, out, |_| Linear),
            _ => self.skin_dual_quaternion(palette, out),
        }
    }

    pub(crate) fn deformed_at_rest(&self) -> Vec<DeformedVertex> {
        self.deformed(Poser::default().play(self.posed_model(), &Player::REST, Affine3A::IDENTITY))
    }

    /// The methods that start from dual quaternions.
    fn skin_dual_quaternion(&self, palette: &Palette, out: &mut [DeformedVertex]) {
        let mut decomposed = DECOMPOSED_BONES.take();
        decomposed.clear();
        decomposed.extend(palette.bones.iter().map(DecomposedBone::new));
        let dual_quaternion = DualQuaternion(&decomposed);
        if matches!(self.technique, Technique::DualQuaternion) {
            self.skin(palette, out, |_| dual_quaternion);
        } else {
            self.skin(palette, out, |Chunk { mesh, base, first }| {
                let combination = match &self.technique {
                    Technique::Centres(centres) => Combination::AboutCentres(&centres[base + first..]),
                    _ => Combination::Mixed(mesh.vertices.dual_quaternion_weights.get(first..).unwrap_or_default()),
                };
                Combined { dual_quaternion, combination }
            });
        }
        DECOMPOSED_BONES.set(decomposed);
    }

    fn skin<'a, B: Blending>(
        &'a self,
        palette: &Palette,
        mut out: &mut [DeformedVertex],
        blending_of: impl Fn(Chunk<'a>) -> B + Sync,
    ) {
        let (meshes, width) = (self.model.meshes(), self.instructions.width());
        let unpacked =
            |mesh: &Mesh| (0..mesh.vertices.len().div_ceil(CHUNK_VERTICES)).map(|_| OnceLock::new()).collect();
        let mut base = 0;
        for (mesh, chunks) in meshes.iter().zip(self.packed.get_or_init(|| meshes.iter().map(unpacked).collect())) {
            let (own, rest) = out.split_at_mut(mesh.vertices.len());
            own.par_chunks_mut(CHUNK_VERTICES).zip(chunks).enumerate().for_each(|(index, (out, packed))| {
                let first = index * CHUNK_VERTICES;
                let packed = packed.get_or_init(|| PackedChunk::new(mesh, first..first + out.len(), width));
                let blending = blending_of(Chunk { mesh, base, first });
                self.instructions.run(SkinningJob { blending, mesh, packed, palette, first, out });
            });
            base += mesh.vertices.len();
            out = rest;
        }
    }

    /// One vertex's transform, without a cage. `base` is the number of vertices in earlier meshes.
    #[cfg(any(test, feature = "vulkan"))]
    #[inline]
    pub(super) fn vertex_transform(
        &self,
        palette: &Palette,
        decomposed: &[DecomposedBone],
        mesh: &Mesh,
        base: usize,
        index: usize,
    ) -> Affine3A {
        use super::blend;

        let influences = mesh.vertices.influences.of(index);
        let linear = || blend::linear(&palette.bones, influences);
        let dual = || blend::dual_quaternion(decomposed, influences);
        match &self.technique {
            Technique::DualQuaternion => dual(),
            Technique::Mixed => {
                let weight = mesh.vertices.dual_quaternion_weights.get(index).copied().unwrap_or(0.0);
                blend::mixed(&linear(), &dual(), weight)
            }
            Technique::Centres(centres) => blend::about_centre(&linear(), &dual(), centres[base + index].into()),
            Technique::Linear | Technique::Cage(_) => linear(),
        }
    }
}

/// The part of a mesh that one core takes at a time.
struct Chunk<'a> {
    mesh: &'a Mesh,
    /// The number of vertices in earlier meshes.
    base: usize,
    /// The index in the mesh of its first vertex.
    first: usize,
}

/// A cage bound to a model by mean value coordinates (Ju et al. 2005). See [`Deformer::caged`].
#[derive(Debug)]
pub struct Cage {
    deformer: Deformer,
    binding: CageBinding,
}

impl Cage {
    /// What deforms the cage itself.
    pub fn deformer(&self) -> &Deformer {
        &self.deformer
    }

    /// How many of the model's vertices lie outside the cage. They follow it, but less accurately.
    pub fn vertices_outside(&self) -> usize {
        self.binding.vertices_outside
    }

    /// The number of distinct points in the cage's mesh.
    pub fn corner_count(&self) -> usize {
        self.binding.corner_vertices.len()
    }

    #[cfg(feature = "vulkan")]
    pub(crate) fn coordinates(&self) -> &[glam::Vec4] {
        &self.binding.coordinates
    }

    /// How the space round one of the model's vertices is deformed, for these positions of the corners.
    #[cfg(feature = "vulkan")]
    pub(super) fn jacobian(&self, corners: &[Vec3A], vertex: usize) -> glam::Mat3A {
        super::cage::follow(corners, &self.binding.coordinates[vertex * corners.len()..]).1
    }

    /// Where each corner is, for a palette of the cage's model.
    pub(crate) fn corners(&self, palette: &Palette) -> Vec<Vec3A> {
        let vertices = self.deformer.deformed(palette);
        self.binding.corner_vertices.iter().map(|&vertex| vertices[vertex].position.into()).collect()
    }
}
