//! Triangles, their vertices and their morph targets.

use glam::{Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::Influences;

/// What is known of each vertex. An array is either empty or as long as `positions`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Vertices {
    /// In the mesh's own space.
    pub positions: Vec<Vec3>,
    /// Never empty in a [`Model`](super::Model), and of unit length there.
    pub normals: Vec<Vec3>,
    /// Two sets of texture coordinates, with the origin at an image's top left.
    pub uvs: [Vec<Vec2>; 2],
    /// Linear RGBA, multiplied into the base colour.
    pub colors: Vec<Vec4>,
    /// Never empty in a [`Model`](super::Model), where each list is sorted heaviest first and sums to one.
    pub influences: Influences,
    /// How much dual-quaternion skinning the file asks for, from 0 to 1; the rest is linear.
    pub dual_quaternion_weights: Vec<f32>,
}

impl Vertices {
    /// The number of vertices.
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// Whether there are no vertices.
    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }
}

/// How one morph changes the vertices of one mesh.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MorphTarget {
    /// Which of the model's morph weights applies it.
    pub morph: usize,
    /// The vertices that it changes. In a [`Model`](super::Model), in rising order.
    pub vertices: Vec<u32>,
    /// What it adds to each of their positions, at weight 1.
    pub positions: Vec<Vec3>,
    /// What it adds to each of their normals. It may be empty in a raw mesh.
    pub normals: Vec<Vec3>,
}

impl MorphTarget {
    /// A target from what it adds to every vertex. Either array may be empty.
    pub fn from_dense(morph: usize, positions: &[Vec3], normals: &[Vec3]) -> Self {
        let mut target = Self { morph, ..Self::default() };
        for vertex in 0..positions.len().max(normals.len()) {
            let [position, normal] = [positions, normals].map(|deltas| deltas.get(vertex).copied().unwrap_or_default());
            if position != Vec3::ZERO || normal != Vec3::ZERO {
                target.vertices.push(vertex as u32);
                target.positions.push(position);
                target.normals.push(normal);
            }
        }
        target
    }
}

/// Triangles with one material. A rigid mesh is one whose vertices all follow one slot.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// Its name in the file.
    pub name: String,
    /// The vertices, before morphing and skinning.
    pub vertices: Vertices,
    /// Vertex indices, anticlockwise seen from the front.
    pub triangles: Vec<[u32; 3]>,
    /// An index into the model's materials.
    pub material: usize,
    /// The morph targets.
    pub targets: Vec<MorphTarget>,
    /// How many joints its skin lists, with or without weights. Zero for a rigid mesh.
    pub joint_count: usize,
    /// For each vertex, a unit tangent and a sign; empty unless the material has a normal map or a clearcoat normal map.
    /// The bitangent is `normal.cross(tangent) * sign`, and points to the top of the image.
    pub tangents: Vec<Vec4>,
    /// Empty, or for each of `targets` what it adds to the tangent of each of its vertices.
    pub tangent_deltas: Vec<Vec<Vec3>>,
    /// Whether its normals were generated flat, and so stand for those of its triangles however these are deformed.
    pub flat_shaded: bool,
}
