//! Drops vertices with meshoptimizer, from the model at rest and one unit across, minding how each vertex moves.

use std::collections::HashMap;

use glam::{Affine3A, Mat3A, Quat, Vec2, Vec3};
use meshopt::{SimplifyOptions, SimplifyVertex, VertexDataAdapter};

use super::vertex_pool::{VertexPool, compact};
use crate::animation::{Player, Pose};
use crate::math::Bounds;
use crate::model::Model;
use crate::skinning::{Deformer, Method, Poser, blend_linear};

/// How far each joint is turned in the test pose, in radians.
const TEST_ANGLE: f32 = 0.5;
/// What a difference in motion counts for, beside one in position.
const MOTION_WEIGHT: f32 = 0.5;
/// What a difference in normal or texture coordinate counts for, in errors.
const ATTRIBUTE_WEIGHT: f32 = 6.0;

pub(super) struct Simplifier {
    pub positions: Vec<Vec3>,
    /// From each vertex's mesh space to that of `positions`.
    pub rest_from_mesh: Vec<Mat3A>,
    /// For each vertex, the first of those that lie and move with it.
    pub welded: Vec<u32>,
    /// For each mesh, whether it can be measured at rest: none of it is collapsed, shrunk or out of range there.
    pub can_simplify: Vec<bool>,
    /// Each vertex's motion, normal and texture coordinates. The motion is into the test pose:
    /// where that is not linear, an elbow needs its vertices, straight as it may be.
    attributes: Vec<[f32; 8]>,
    /// Each vertex's texture coordinates, or zero in a set that its material does not read.
    used_uvs: Vec<[Vec2; 2]>,
}

impl Simplifier {
    pub fn new(pool: &VertexPool) -> Self {
        let (model, mut poser) = (&pool.model, Poser::default());
        let deformer = Deformer::new(model.clone(), Method::Linear);
        let shrink = Affine3A::from_scale(Vec3::splat(pool.diagonal.recip()));
        let posed = deformer.deformed(poser.apply(model, &test_pose(model), shrink));
        let palette = poser.play(model, &Player::REST, shrink);
        let rest = deformer.deformed(palette);
        let centre = rest.iter().map(|vertex| vertex.position).collect::<Bounds>().centre();

        let all = 0..rest.len();
        let motion = |vertex: usize| posed[vertex].position - rest[vertex].position;
        let positions: Vec<Vec3> = rest.iter().map(|vertex| vertex.position - centre).collect();
        let rest_from_mesh: Vec<Mat3A> =
            all.clone().map(|vertex| blend_linear(&palette.bones, pool.influences(vertex)).matrix3).collect();
        let grows = growing_nodes(model);
        let is_measurable = |vertex: usize| {
            let mut slots = pool.influences(vertex).iter().map(|influence| model.slots()[influence.joint as usize]);
            let shrunk = slots.any(|slot| grows[slot.node.index()]);
            !shrunk
                && rest_from_mesh[vertex].determinant().is_normal()
                && (positions[vertex] + motion(vertex)).is_finite()
        };
        let mut known = HashMap::new();
        let key = |vertex: usize| {
            let cell = [positions[vertex], motion(vertex)].map(|vector| (vector * 1e4).round().as_ivec3());
            (cell, rest_from_mesh[vertex].determinant() > 0.0)
        };
        let attributes = |vertex: usize| {
            let (motion, normal, uv) = (motion(vertex), rest[vertex].normal, pool.vertex(vertex).uvs[0]);
            [motion.x, motion.y, motion.z, normal.x, normal.y, normal.z, uv.x, uv.y]
        };
        Self {
            welded: all.clone().map(|vertex| *known.entry(key(vertex)).or_insert(vertex as u32)).collect(),
            can_simplify: pool.meshes.iter().map(|mesh| mesh.vertices.clone().all(is_measurable)).collect(),
            attributes: all.clone().map(attributes).collect(),
            used_uvs: all.map(|vertex| used_uvs(pool, vertex)).collect(),
            positions,
            rest_from_mesh,
        }
    }

    /// As few triangles as stay within `error`, in an order that reuses vertices.
    /// With `keep_attributes`, normals and texture coordinates count too.
    pub fn simplify(
        &self,
        mut indices: Vec<u32>,
        error: f32,
        options: SimplifyOptions,
        keep_attributes: bool,
    ) -> Vec<u32> {
        let used = compact(&mut indices, []);
        let positions: Vec<Vec3> = used.iter().map(|&vertex| self.positions[vertex]).collect();
        let attributes: Vec<[f32; 8]> = used.iter().map(|&vertex| self.attributes[vertex]).collect();
        let Ok(adapter) = VertexDataAdapter::new(bytemuck::cast_slice(&positions), size_of::<Vec3>(), 0) else {
            return Vec::new();
        };
        // The simplifier measures in sides of the part's own box, and weights must follow.
        let per_side = meshopt::simplify_scale(&adapter).max(1e-6).recip();
        let attribute_weight = if keep_attributes { ATTRIBUTE_WEIGHT * error } else { 0.0 };
        let weights: [f32; 8] =
            std::array::from_fn(|index| per_side * if index < 3 { MOTION_WEIGHT } else { attribute_weight });
        let mut simple = meshopt::simplify_with_attributes_and_locks(
            &indices,
            &adapter,
            attributes.as_flattened(),
            &weights,
            size_of::<[f32; 8]>(),
            &if keep_attributes { self.seams(&used) } else { vec![SimplifyVertex::None; used.len()] },
            0,
            error,
            options | SimplifyOptions::ErrorAbsolute,
            None,
        );
        meshopt::optimize_vertex_cache_in_place(&mut simple, used.len());
        simple.into_iter().map(|index| used[index as usize] as u32).collect()
    }

    /// Marks the vertices on a texture seam. A triangle across one would show what lies between the islands.
    fn seams(&self, vertices: &[usize]) -> Vec<SimplifyVertex> {
        let position_key = |vertex: usize| self.positions[vertex].to_array().map(f32::to_bits);
        let mut first_uvs = HashMap::new();
        for &vertex in vertices {
            let (first, is_seam) = first_uvs.entry(position_key(vertex)).or_insert((self.used_uvs[vertex], false));
            *is_seam |= *first != self.used_uvs[vertex];
        }
        let mark =
            |&vertex| if first_uvs[&position_key(vertex)].1 { SimplifyVertex::Protect } else { SimplifyVertex::None };
        vertices.iter().map(mark).collect()
    }
}

fn used_uvs(pool: &VertexPool, vertex: usize) -> [Vec2; 2] {
    let maps = pool.model.materials()[pool.find(vertex).0.material].maps();
    let uvs = pool.vertex(vertex).uvs;
    [0, 1].map(|set| if maps.iter().flatten().any(|map| map.uv_set == set) { uvs[set] } else { Vec2::ZERO })
}

/// For each node, whether a clip makes it several times as large as it is at rest, as with a hidden prop.
fn growing_nodes(model: &Model) -> Vec<bool> {
    let skeleton = model.skeleton();
    let mut grows = vec![false; skeleton.len()];
    for tracks in model.clips().iter().flat_map(|clip| &clip.nodes) {
        if let Some(rest) = skeleton.rest().get(tracks.node.index()) {
            grows[tracks.node.index()] |=
                tracks.scale.values().iter().any(|scale| scale.abs().cmpgt(rest.scale.abs() * 3.0).any());
        }
    }
    for node in skeleton.nodes() {
        grows[node.index()] |= skeleton.parent(node).is_some_and(|parent| grows[parent.index()]);
    }
    grows
}

/// Turns every joint and applies every morph.
fn test_pose(model: &Model) -> Pose {
    let mut pose = model.rest_pose().clone();
    // Roots turn nothing against anything else.
    for &joint in model.joints().iter().filter(|&&joint| model.skeleton().parent(joint).is_some()) {
        let axis = Vec3::from([0.819, 0.671, 0.550].map(|step| (joint.0 as f32 * step).fract() - 0.49));
        pose.locals[joint.index()].rotation *= Quat::from_axis_angle(axis.normalize_or(Vec3::X), TEST_ANGLE);
    }
    pose.morph_weights.iter_mut().for_each(|weight| *weight += 1.0);
    pose
}
