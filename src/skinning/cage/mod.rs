//! Deformation by a cage: each vertex is a fixed weighted sum of the cage's corners.

mod coordinates;
mod error;
mod surface;

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{Affine3A, DVec3, Mat3A, Vec3A, Vec4};
use rayon::prelude::*;

pub use self::error::CageError;
use self::error::MAX_COORDINATES;
use self::surface::Surface;
use super::{DeformedVertex, Poser, Progress, blend};
use crate::animation::Player;
use crate::model::Model;

/// The mean value coordinates of a model's vertices in a cage.
#[derive(Debug)]
pub(super) struct CageBinding {
    /// For each corner, a vertex of the cage's model that lies there.
    pub corner_vertices: Vec<usize>,
    /// For each vertex and corner: the weight's gradient in mesh space, and in `w` the weight.
    pub coordinates: Vec<Vec4>,
    pub vertices_outside: usize,
}

impl CageBinding {
    /// `model_at_rest` and `cage_at_rest` are the vertices of each in its rest pose.
    pub fn new(
        model: &Model,
        model_at_rest: &[DeformedVertex],
        cage: &Model,
        cage_at_rest: &[DeformedVertex],
        progress: Progress,
    ) -> Result<Self, CageError> {
        let surface = Surface::weld(cage, cage_at_rest)?;
        let (corners, vertices) = (surface.points.len(), model.vertex_count());
        if corners.saturating_mul(vertices) > MAX_COORDINATES {
            return Err(CageError::TooFine { corners, vertices });
        }
        let is_outside = |vertex: &&DeformedVertex| !surface.contains(vertex.position.as_dvec3());
        let vertices_outside = model_at_rest.par_iter().filter(is_outside).count();
        if vertices_outside == vertices {
            return Err(CageError::Elsewhere);
        }

        let mut poser = Poser::default();
        let bones = &poser.play(model, &Player::REST, Affine3A::IDENTITY).bones;
        let influences = model.meshes().iter().flat_map(|mesh| mesh.vertices.influences.iter());
        let rest_from_mesh: Vec<Mat3A> = influences.map(|list| blend::linear(bones, list).matrix3).collect();
        let done = AtomicUsize::new(0);
        let mut coordinates = vec![Vec4::ZERO; corners * vertices];
        coordinates.par_chunks_mut(corners).enumerate().for_each(|(vertex, row)| {
            fill_row(&surface, model_at_rest[vertex].position.as_dvec3(), &rest_from_mesh[vertex], row);
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, vertices);
        });
        Ok(Self { corner_vertices: surface.source_vertices, coordinates, vertices_outside })
    }

    /// Fills `out` with the model's vertices, for these positions of the cage's corners.
    pub fn deform(&self, model: &Model, corners: &[Vec3A], out: &mut [DeformedVertex]) {
        let normals = model.meshes().iter().flat_map(|mesh| &mesh.vertices.normals);
        for (vertex, &normal) in out.iter_mut().zip(normals) {
            vertex.normal = normal;
        }
        let rows = self.coordinates.par_chunks(corners.len());
        out.par_iter_mut().zip(rows).with_min_len(64).for_each(|(vertex, row)| {
            let (position, jacobian) = follow(corners, row);
            *vertex = DeformedVertex::from_jacobian(position.into(), vertex.normal, &jacobian);
        });
    }
}

/// The position and the Jacobian of a vertex with this row of coordinates.
#[inline]
pub(super) fn follow(corners: &[Vec3A], row: &[Vec4]) -> (Vec3A, Mat3A) {
    // Offsets from one corner keep their precision far from the origin.
    let (mut position, mut jacobian) = (corners[0], Mat3A::ZERO);
    for (&corner, coordinate) in corners.iter().zip(row) {
        let offset = corner - corners[0];
        position += offset * coordinate.w;
        jacobian += Mat3A::from_cols(offset * coordinate.x, offset * coordinate.y, offset * coordinate.z);
    }
    (position, jacobian)
}

/// One vertex's weights, with their gradients by finite differences, from which normals follow.
fn fill_row(surface: &Surface, point: DVec3, rest_from_mesh: &Mat3A, row: &mut [Vec4]) {
    let step = surface.size * 1e-4;
    let weights = coordinates::mean_value(surface, point);
    let offset_weights = DVec3::AXES.map(|axis| coordinates::mean_value(surface, point + axis * step));
    for (corner, coordinate) in row.iter_mut().enumerate() {
        let gradient =
            DVec3::from(offset_weights.each_ref().map(|offset_weights| offset_weights[corner] - weights[corner]))
                / step;
        *coordinate = (rest_from_mesh.transpose() * gradient.as_vec3()).extend(weights[corner] as f32);
    }
}
