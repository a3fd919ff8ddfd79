//! A model as the simplifier sees it: at rest, one unit across, and with a record of how each vertex moves.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Mat3A, Quat, Vec3};
use meshopt::{SimplifyOptions, VertexDataAdapter};

use crate::animation::Player;
use crate::math::Bounds;
use crate::model::Model;
use crate::skinning::{Deformer, Method, Poser};

/// How far each joint is turned in the exercise, in radians.
const EXERCISE_ANGLE: f32 = 0.5;
/// What a difference in motion counts for, beside one in position.
const MOTION_WEIGHT: f32 = 0.5;
/// What a difference in normal or texture coordinate counts for, in errors.
const LOOK_WEIGHT: f32 = 2.0;

/// Each array has an entry for each vertex of each mesh.
pub(super) struct Source {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// How far a vertex moves in a pose that turns every joint and applies every morph. Where this
    /// is not linear across the surface, an elbow or an eyelid needs its vertices, flat as it may be.
    pub motions: Vec<Vec3>,
    /// From the mesh's own space to that of `positions`.
    pub from_mesh: Vec<Mat3A>,
    uvs: Vec<[f32; 2]>,
}

impl Source {
    pub fn new(model: &Arc<Model>, size: f32) -> Self {
        let deformer = Deformer::new(model.clone(), Method::Linear);
        let mut poser = Poser::default();
        let shrink = Affine3A::from_scale(Vec3::splat(size.recip()));
        let palette = poser.play(model, &Player::REST, shrink).clone();
        let rest = deformer.deformed(&palette);
        let centre = rest.iter().map(|vertex| vertex.position).collect::<Bounds>().centre();

        let mut pose = model.rest_pose().clone();
        // Roots turn nothing against anything else.
        for &joint in model.joints().iter().filter(|&&joint| model.skeleton().parent(joint).is_some()) {
            let axis = Vec3::from([0.819, 0.671, 0.550].map(|step| (joint.0 as f32 * step).fract() - 0.49));
            pose.locals[joint.index()].rotation *= Quat::from_axis_angle(axis.normalize_or(Vec3::X), EXERCISE_ANGLE);
        }
        pose.morph_weights.iter_mut().for_each(|weight| *weight += 1.0);
        let exercised = deformer.deformed(poser.apply(model, &pose, shrink));

        let vertices =
            || model.meshes().iter().flat_map(|mesh| (0..mesh.vertices.len()).map(|index| (&mesh.vertices, index)));
        Self {
            positions: rest.iter().map(|vertex| vertex.position - centre).collect(),
            normals: rest.iter().map(|vertex| vertex.normal).collect(),
            motions: rest.iter().zip(&exercised).map(|(rest, moved)| moved.position - rest.position).collect(),
            from_mesh: vertices()
                .map(|(all, index)| {
                    all.influences
                        .of(index)
                        .iter()
                        .map(|pull| palette.bones[pull.joint as usize].matrix3 * pull.weight)
                        .sum()
                })
                .collect(),
            uvs: vertices().map(|(all, index)| all.uvs[0].get(index).copied().unwrap_or_default().into()).collect(),
        }
    }

    /// Whether these vertices can be judged at rest: none is collapsed or out of range there.
    pub fn is_sound(&self, mut vertices: Range<usize>) -> bool {
        vertices.all(|index| {
            self.from_mesh[index].determinant().is_normal() && (self.positions[index] + self.motions[index]).is_finite()
        })
    }

    /// Reverses the triangles that are mirrored at rest. Done twice, it changes nothing.
    pub fn flip_mirrored(&self, indices: &mut [u32], vertex: impl Fn(u32) -> u32) {
        let triangles = indices.as_chunks_mut::<3>().0.iter_mut();
        triangles
            .filter(|triangle| self.from_mesh[vertex(triangle[0]) as usize].determinant() < 0.0)
            .for_each(|triangle| triangle.swap(1, 2));
    }

    /// As few triangles as stay within `error`, in an order that reuses vertices.
    pub fn simplify(&self, indices: &[u32], error: f32, options: SimplifyOptions, keep_look: bool) -> Vec<u32> {
        let mut indices = indices.to_vec();
        let used = super::compact(&mut indices, []);
        let positions: Vec<Vec3> = used.iter().map(|&vertex| self.positions[vertex as usize]).collect();
        let Ok(adapter) = VertexDataAdapter::new(bytemuck::cast_slice(&positions), size_of::<Vec3>(), 0) else {
            return Vec::new();
        };
        let attributes: Vec<[f32; 8]> = (used.iter().map(|&vertex| vertex as usize))
            .map(|vertex| {
                let (motion, normal, [u, v]) = (self.motions[vertex], self.normals[vertex], self.uvs[vertex]);
                [motion.x, motion.y, motion.z, normal.x, normal.y, normal.z, u, v]
            })
            .collect();
        // The simplifier measures in sides of the part's own box, and weights must follow.
        let per_side = meshopt::simplify_scale(&adapter).max(1e-6).recip();
        let look = if keep_look { LOOK_WEIGHT * error } else { 0.0 };
        let weights: [f32; 8] = std::array::from_fn(|index| per_side * if index < 3 { MOTION_WEIGHT } else { look });
        let mut simple = meshopt::simplify_with_attributes_and_locks(
            &indices,
            &adapter,
            attributes.as_flattened(),
            &weights,
            size_of::<[f32; 8]>(),
            &vec![false; used.len()],
            0,
            error,
            options | SimplifyOptions::ErrorAbsolute,
            None,
        );
        meshopt::optimize_vertex_cache_in_place(&mut simple, used.len());
        simple.into_iter().map(|index| used[index as usize]).collect()
    }
}
