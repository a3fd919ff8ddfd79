//! A model together with the way it deforms.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat3A, Vec3};
use rayon::prelude::*;

use super::{Cage, CageError, Palette, SplitBone, blend, centres, morph};
use crate::math::transform_normal;
use crate::model::{Mesh, Model};

/// Vertices that one core takes at a time.
const CHUNK: usize = 2048;

/// Told, from any thread, how many steps of a long job are done, and of how many.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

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

/// A vertex in world space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct DeformedVertex {
    /// Where it is.
    pub position: Vec3,
    /// -1 where the surface has been mirrored, so that its triangles wind the other way; else 1.
    pub handedness: f32,
    /// Of unit length.
    pub normal: Vec3,
    padding: f32,
}

impl DeformedVertex {
    #[inline]
    pub(super) fn new(position: Vec3, normal: Vec3, mirrored: bool) -> Self {
        Self { position, handedness: if mirrored { -1.0 } else { 1.0 }, normal, padding: 0.0 }
    }

    /// A vertex at `position`, whose surroundings `matrix` has deformed.
    #[inline]
    pub(super) fn moved(position: Vec3, normal: Vec3, matrix: &Mat3A) -> Self {
        let (normal, mirrored) = transform_normal(matrix, normal.into());
        Self::new(position, normal.into(), mirrored)
    }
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
        Self { model, technique }
    }

    /// Moves `model` with the closed mesh of `cage`, which surrounds it when both are at rest.
    /// The cage's clips take the place of the model's own.
    pub fn caged(model: impl Into<Arc<Model>>, cage: Self, progress: Progress) -> Result<Self, CageError> {
        let model = model.into();
        let cage = Cage::bind(&model, cage, progress)?;
        Ok(Self { model, technique: Technique::Cage(Arc::new(cage)) })
    }

    /// The model whose meshes are deformed.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// The model whose skeleton and clips drive them: the cage, if there is one.
    pub fn rig(&self) -> &Arc<Model> {
        self.cage().map_or(&self.model, |cage| cage.deformer().rig())
    }

    /// The cage, if there is one.
    pub fn cage(&self) -> Option<&Cage> {
        if let Technique::Cage(cage) = &self.technique { Some(cage) } else { None }
    }

    pub(crate) fn technique(&self) -> &Technique {
        &self.technique
    }

    /// The vertices of all meshes, end to end, for a palette of [`rig`](Self::rig).
    pub fn deformed(&self, palette: &Palette) -> Vec<DeformedVertex> {
        let mut vertices = vec![DeformedVertex::default(); self.model.vertex_count()];
        self.deform(palette, &mut vertices);
        vertices
    }

    /// As [`deformed`](Self::deformed), into memory of your own. It uses all cores.
    ///
    /// # Panics
    ///
    /// If `out` is not as long as [`Model::vertex_count`], or the palette lacks bones of the rig.
    pub fn deform(&self, palette: &Palette, mut out: &mut [DeformedVertex]) {
        assert_eq!(out.len(), self.model.vertex_count(), "the output must hold every vertex");
        let split: Vec<SplitBone> = match &self.technique {
            Technique::Cage(cage) => return cage.deform(&self.model, palette, out),
            Technique::Linear => Vec::new(),
            _ => palette.bones.iter().map(SplitBone::new).collect(),
        };
        let mut base = 0;
        for mesh in self.model.meshes() {
            let (own, rest) = out.split_at_mut(mesh.vertices.len());
            own.par_chunks_mut(CHUNK).enumerate().for_each(|(index, chunk)| {
                self.skin(mesh, base, index * CHUNK, palette, &split, chunk);
            });
            base += own.len();
            out = rest;
        }
    }

    /// Deforms the mesh's vertices from `first` on. `base` vertices belong to earlier meshes.
    fn skin(
        &self,
        mesh: &Mesh,
        base: usize,
        first: usize,
        palette: &Palette,
        split: &[SplitBone],
        out: &mut [DeformedVertex],
    ) {
        morph::apply(mesh, &palette.morph_weights, first, out);
        for (index, vertex) in (first..).zip(out) {
            let influences = mesh.vertices.influences.of(index);
            let linear = || blend::linear(&palette.bones, influences);
            let dual = || blend::dual_quaternion(split, influences);
            let matrix: Affine3A = match &self.technique {
                Technique::Linear | Technique::Cage(_) => linear(),
                Technique::DualQuaternion => dual(),
                Technique::Mixed => {
                    let share = mesh.vertices.dual_quaternion_weights.get(index).copied().unwrap_or(0.0);
                    blend::mixed(&linear(), &dual(), share)
                }
                Technique::Centres(centres) => blend::about_centre(&linear(), &dual(), centres[base + index].into()),
            };
            *vertex = DeformedVertex::moved(matrix.transform_point3(vertex.position), vertex.normal, &matrix.matrix3);
        }
    }
}
