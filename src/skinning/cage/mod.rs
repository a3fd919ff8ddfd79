//! Deformation by a cage: each vertex is a fixed weighted sum of the cage's corners.

mod coordinates;
mod surface;

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{Affine3A, DVec3, Mat3A, Vec3, Vec3A, Vec4};
use rayon::prelude::*;

use self::surface::Surface;
use super::{DeformedVertex, Deformer, Method, Palette, Poser, Progress, blend};
use crate::animation::Player;
use crate::model::Model;

/// The most vertices times cage corners. Each such pair takes 16 bytes.
const MOST_COORDINATES: usize = 64 << 20;

/// Why a model cannot serve as a cage.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CageError {
    /// It has no triangles with any area.
    #[error("the cage has no triangles")]
    Empty,
    /// It has a hole.
    #[error("the cage is open: {edges} edges have a face on one side only, the first near {near}")]
    Open {
        /// How many edges border a hole.
        edges: usize,
        /// The middle of one of them.
        near: Vec3,
    },
    /// Some faces point in and others out.
    #[error("some of the cage's faces point in and others out, the first near {near}; recalculate its normals")]
    MixedWinding {
        /// The middle of an edge between two such faces.
        near: Vec3,
    },
    /// The model lies elsewhere.
    #[error("the cage surrounds none of the model; both must be in the same place and units at rest")]
    Elsewhere,
    /// The coordinates would not fit in memory.
    #[error(
        "{corners} cage corners times {vertices} vertices is past the limit of {MOST_COORDINATES}; use a coarser cage"
    )]
    TooFine {
        /// The cage's distinct corners.
        corners: usize,
        /// The model's vertices.
        vertices: usize,
    },
}

/// A cage bound to a model by mean value coordinates (Ju et al. 2005). See [`Deformer::caged`].
#[derive(Debug)]
pub struct Cage {
    deformer: Deformer,
    /// For each corner, a vertex of the cage's model that lies there.
    corners: Vec<usize>,
    /// For each vertex and corner: the weight's gradient in mesh space, and in `w` the weight.
    coordinates: Vec<Vec4>,
    outside: usize,
}

impl Cage {
    pub(super) fn bind(
        model: &std::sync::Arc<Model>,
        deformer: Deformer,
        progress: Progress,
    ) -> Result<Self, CageError> {
        let mut poser = Poser::default();
        let at_rest = deformer.deformed(poser.play(deformer.posed_model(), &Player::REST, Affine3A::IDENTITY));
        let surface = Surface::weld(deformer.model(), &at_rest)?;
        let (corners, vertices) = (surface.points.len(), model.vertex_count());
        if corners.saturating_mul(vertices) > MOST_COORDINATES {
            return Err(CageError::TooFine { corners, vertices });
        }

        let palette = poser.play(model, &Player::REST, Affine3A::IDENTITY);
        let targets = Deformer::new(model.clone(), Method::Auto).deformed(palette);
        let outside = targets.par_iter().filter(|target| !surface.holds(target.position.as_dvec3())).count();
        if outside == vertices {
            return Err(CageError::Elsewhere);
        }

        let lists = model.meshes().iter().flat_map(|mesh| mesh.vertices.influences.iter());
        let rest_from_mesh: Vec<Mat3A> = lists.map(|list| blend::linear(&palette.bones, list).matrix3).collect();
        let done = AtomicUsize::new(0);
        let mut all = vec![Vec4::ZERO; corners * vertices];
        all.par_chunks_mut(corners).zip(&targets).zip(&rest_from_mesh).for_each(|((row, target), rest_from_mesh)| {
            fill_row(&surface, target.position.as_dvec3(), rest_from_mesh, row);
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, vertices);
        });
        Ok(Self { deformer, corners: surface.sources, coordinates: all, outside })
    }

    /// What deforms the cage itself.
    pub fn deformer(&self) -> &Deformer {
        &self.deformer
    }

    /// How many of the model's vertices lie outside the cage. They follow it, but less truly.
    pub fn vertices_outside(&self) -> usize {
        self.outside
    }

    /// The number of distinct points in the cage's mesh.
    pub fn corner_count(&self) -> usize {
        self.corners.len()
    }

    #[cfg(feature = "vulkan")]
    pub(crate) fn coordinates(&self) -> &[Vec4] {
        &self.coordinates
    }

    /// Where each corner is, for a palette of the cage's model.
    pub(crate) fn corners(&self, palette: &Palette) -> Vec<Vec3A> {
        let vertices = self.deformer.deformed(palette);
        self.corners.iter().map(|&vertex| vertices[vertex].position.into()).collect()
    }

    pub(super) fn deform(&self, model: &Model, palette: &Palette, out: &mut [DeformedVertex]) {
        let corners = self.corners(palette);
        for (vertex, &normal) in out.iter_mut().zip(model.meshes().iter().flat_map(|mesh| &mesh.vertices.normals)) {
            vertex.normal = normal;
        }
        out.par_iter_mut().zip(self.coordinates.par_chunks(corners.len())).with_min_len(64).for_each(
            |(vertex, row)| {
                // Offsets from one corner keep their precision far from the origin.
                let (mut position, mut jacobian) = (corners[0], Mat3A::ZERO);
                for (&corner, coordinate) in corners.iter().zip(row) {
                    let offset = corner - corners[0];
                    position += offset * coordinate.w;
                    jacobian += Mat3A::from_cols(offset * coordinate.x, offset * coordinate.y, offset * coordinate.z);
                }
                *vertex = DeformedVertex::moved(position.into(), vertex.normal, &jacobian);
            },
        );
    }
}

/// One vertex's weights, with their gradients by finite differences, from which normals follow.
fn fill_row(surface: &Surface, point: DVec3, rest_from_mesh: &Mat3A, row: &mut [Vec4]) {
    let step = surface.size * 1e-4;
    let weights = coordinates::mean_value(surface, point);
    let nudged = DVec3::AXES.map(|axis| coordinates::mean_value(surface, point + axis * step));
    for (corner, coordinate) in row.iter_mut().enumerate() {
        let gradient = DVec3::from(nudged.each_ref().map(|nudged| nudged[corner] - weights[corner])) / step;
        *coordinate = (rest_from_mesh.transpose() * gradient.as_vec3()).extend(weights[corner] as f32);
    }
}
