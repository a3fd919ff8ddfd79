//! Drops vertices with meshoptimizer, from the model at rest and one unit across, minding how each vertex moves.

use std::sync::Arc;

use glam::{Affine3A, IVec3, Mat3A, Quat, Vec2, Vec3, Vec4};
use meshopt::{SimplifyOptions, SimplifyVertex, VertexDataAdapter};
use rayon::prelude::*;

use super::compact::compact;
use super::vertex_pool::VertexPool;
use crate::animation::Pose;
use crate::math::Bounds;
use crate::model::Model;
use crate::skinning::{Deformer, Method, Poser, blend_linear};

/// How far each joint is turned to test how vertices move, in radians.
const TEST_ANGLE: f32 = 0.5;
/// What a difference in normal, colour or texture coordinate counts for, in errors.
const ATTRIBUTE_WEIGHT: f32 = 6.0;
/// A vertex's two motions, and then its normal, colour and texture coordinates.
const ATTRIBUTES: usize = 15;
const MOTION_ATTRIBUTES: usize = 6;

/// What the simplifier tries to keep.
#[derive(Clone, Copy)]
pub(super) struct Settings {
    options: SimplifyOptions,
    /// What a difference in motion counts for, beside one in position.
    motion_weight: f32,
    /// Whether normals, texture coordinates and colours count too.
    keep_attributes: bool,
}

impl Settings {
    /// Open borders stay put, so that no crack shows between two materials.
    pub const NEAR: Self = Self { options: SimplifyOptions::LockBorder, motion_weight: 0.5, keep_attributes: true };
    pub const DISTANT: Self = Self { options: SimplifyOptions::Prune, ..Self::NEAR };
    /// Even triangles are the best for most proxy meshes. Those of a very small one are a matter of luck, so it is
    /// worth trying the others too.
    pub const PROXY: [Self; 3] = [
        Self::proxy(SimplifyOptions::Regularize, 0.5),
        Self::proxy(SimplifyOptions::RegularizeLight, 2.0),
        Self::proxy(SimplifyOptions::None, 1.0),
    ];

    const fn proxy(options: SimplifyOptions, motion_weight: f32) -> Self {
        Self { options: options.union(SimplifyOptions::Prune), motion_weight, keep_attributes: false }
    }
}

pub(super) struct Simplifier {
    pool: Arc<VertexPool>,
    pub positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    /// How each vertex moves as every joint turns, and as every morph is applied. Where that is not linear,
    /// an elbow needs its vertices, straight as it may be.
    motions: Vec<[Vec3; 2]>,
    /// For each slot, from mesh space to that of `positions`.
    rest_bones: Vec<Affine3A>,
    /// For each vertex, the first of those that lie and move with it.
    pub welded: Vec<u32>,
    /// For each mesh, whether it can be measured at rest: none of it is collapsed, shrunk or out of range there.
    pub can_simplify: Vec<bool>,
}

impl Simplifier {
    pub fn new(pool: &Arc<VertexPool>) -> Self {
        let (model, mut poser) = (&pool.model, Poser::default());
        let deformer = Deformer::new(model.clone(), Method::Linear);
        let shrink = Affine3A::from_scale(Vec3::splat(pool.diagonal.recip()));
        let pose = typical_pose(model);
        let turned = deformer.deformed(poser.apply(model, &turned_pose(model, pose.clone()), shrink));
        let morphed = deformer.deformed(poser.apply(model, &morphed_pose(pose.clone()), shrink));
        let palette = poser.apply(model, &pose, shrink);
        let rest = deformer.deformed(palette);
        let centre = rest.iter().map(|vertex| vertex.position).collect::<Bounds>().centre();

        let all = 0..rest.len();
        let motion = |vertex: usize| [&turned, &morphed].map(|posed| posed[vertex].position - rest[vertex].position);
        let motions: Vec<[Vec3; 2]> = all.clone().map(motion).collect();
        let positions: Vec<Vec3> = rest.iter().map(|vertex| vertex.position - centre).collect();
        let determinant = |vertex| blend_linear(&palette.bones, pool.influences(vertex)).matrix3.determinant();
        let determinants: Vec<f32> = all.clone().into_par_iter().with_min_len(4096).map(determinant).collect();
        let grows = growing_nodes(model);
        let is_measurable = |vertex: usize| {
            let mut slots = pool.influences(vertex).iter().map(|influence| model.slots()[influence.joint as usize]);
            let shrunk = slots.any(|slot| grows[slot.node.index()]);
            let [turned, morphed] = motions[vertex];
            !shrunk && determinants[vertex].is_normal() && (positions[vertex] + turned + morphed).is_finite()
        };
        let key = |vertex: usize| {
            let [turned, morphed] = motions[vertex];
            let cells = [positions[vertex], turned, morphed].map(|vector| (vector * 1e4).round().as_ivec3());
            [cells[0], cells[1], cells[2], IVec3::splat((determinants[vertex] > 0.0).into())]
        };
        Self {
            pool: pool.clone(),
            welded: first_equal(&all.into_par_iter().with_min_len(4096).map(key).collect::<Vec<_>>()),
            can_simplify: pool.meshes.iter().map(|mesh| mesh.vertices.clone().all(is_measurable)).collect(),
            normals: rest.iter().map(|vertex| vertex.normal).collect(),
            rest_bones: palette.bones.clone(),
            positions,
            motions,
        }
    }

    /// From a vertex's mesh space to that of `positions`.
    pub fn rest_from_mesh(&self, vertex: usize) -> Mat3A {
        blend_linear(&self.rest_bones, self.pool.influences(vertex)).matrix3
    }

    /// As few triangles as stay within `error`.
    pub fn simplify(&self, indices: &[u32], error: f32, settings: Settings) -> Vec<u32> {
        let Settings { options, motion_weight, keep_attributes } = settings;
        let mut indices = indices.to_vec();
        let used = compact(&mut indices, 0..0);
        let positions: Vec<Vec3> = used.iter().map(|&vertex| self.positions[vertex]).collect();
        let attributes: Vec<[f32; ATTRIBUTES]> = used.iter().map(|&vertex| self.attributes(vertex)).collect();
        let Ok(adapter) = VertexDataAdapter::new(bytemuck::cast_slice(&positions), size_of::<Vec3>(), 0) else {
            return Vec::new();
        };
        // The simplifier measures in sides of the part's own box, and weights must follow.
        let per_side = meshopt::simplify_scale(&adapter).max(1e-6).recip();
        let attribute_weight = if keep_attributes { ATTRIBUTE_WEIGHT * error } else { 0.0 };
        let weights: [f32; ATTRIBUTES] = std::array::from_fn(|index| {
            // One with no weight takes no time.
            let varies = attributes.iter().any(|own| own[index] != attributes[0][index]);
            f32::from(varies) * per_side * if index < MOTION_ATTRIBUTES { motion_weight } else { attribute_weight }
        });
        let simple = meshopt::simplify_with_attributes_and_locks(
            &indices,
            &adapter,
            attributes.as_flattened(),
            &weights,
            size_of::<[f32; ATTRIBUTES]>(),
            &if keep_attributes { self.seams(&used) } else { vec![SimplifyVertex::None; used.len()] },
            0,
            error,
            options | SimplifyOptions::ErrorAbsolute | SimplifyOptions::Permissive | SimplifyOptions::PreserveFolds,
            None,
        );
        simple.into_iter().map(|index| used[index as usize] as u32).collect()
    }

    fn attributes(&self, vertex: usize) -> [f32; ATTRIBUTES] {
        let ((mesh, index), [turned, morphed]) = (self.pool.find(vertex), self.motions[vertex]);
        let color = mesh.vertices.colors.get(index).copied().unwrap_or(Vec4::ONE);
        let uv = mesh.vertices.uvs[0].get(index).copied().unwrap_or_default();
        let vectors = [turned, morphed, self.normals[vertex], color.truncate(), uv.extend(color.w)];
        bytemuck::cast(vectors)
    }

    /// Marks the vertices on a texture seam. A triangle across one would show what lies between the islands.
    fn seams(&self, vertices: &[usize]) -> Vec<SimplifyVertex> {
        let positions: Vec<[u32; 3]> = vertices.iter().map(|&vertex| bytemuck::cast(self.positions[vertex])).collect();
        let first = first_equal(&positions);
        let uvs = |number: usize| used_uvs(&self.pool, vertices[number]);
        let mut marks = vec![SimplifyVertex::None; vertices.len()];
        for (number, &first) in first.iter().enumerate() {
            if first as usize != number && uvs(first as usize) != uvs(number) {
                marks[first as usize] = SimplifyVertex::Protect;
            }
        }
        first.into_iter().map(|first| marks[first as usize]).collect()
    }
}

/// For each key, the index of the first that equals it.
fn first_equal<T: Copy + Default>(keys: &[T]) -> Vec<u32> {
    let (count, numbers) = meshopt::generate_vertex_remap(keys, None);
    let mut first = vec![0; count];
    numbers.iter().enumerate().rev().for_each(|(index, &number)| first[number as usize] = index as u32);
    numbers.into_iter().map(|number| first[number as usize]).collect()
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

/// Turns every joint.
fn turned_pose(model: &Model, mut pose: Pose) -> Pose {
    // Roots turn nothing against anything else.
    for &joint in model.joints().iter().filter(|&&joint| model.skeleton().parent(joint).is_some()) {
        let axis = Vec3::from([0.819, 0.671, 0.550].map(|step| (joint.0 as f32 * step).fract() - 0.49));
        pose.locals[joint.index()].rotation *= Quat::from_axis_angle(axis.normalize_or(Vec3::X), TEST_ANGLE);
    }
    pose
}

/// The rest pose with each morph at the mean of the keys that clips give it, so that a shape which they hold is the
/// one simplified.
fn typical_pose(model: &Model) -> Pose {
    let mut pose = model.rest_pose().clone();
    let mut sums = vec![(0.0, 0); pose.morph_weights.len()];
    for track in model.clips().iter().flat_map(|clip| &clip.morphs) {
        if let Some((sum, count)) = sums.get_mut(track.morph) {
            *sum += track.weight.values().iter().sum::<f32>();
            *count += track.weight.len();
        }
    }
    for (weight, (sum, count)) in pose.morph_weights.iter_mut().zip(sums).filter(|(_, (_, count))| *count > 0) {
        *weight = sum / count as f32;
    }
    pose
}

/// Applies every morph, each by a different amount so that opposite ones do not cancel out.
fn morphed_pose(mut pose: Pose) -> Pose {
    for (morph, weight) in pose.morph_weights.iter_mut().enumerate() {
        *weight += 1.0 + (morph as f32 * 0.618).fract();
    }
    pose
}
