//! Makes vertices of the corners of faces, for formats that keep positions by point and other attributes by corner.

use std::collections::HashMap;

use glam::{Vec2, Vec3, Vec4};

use crate::model::Vertices;
use crate::model::raw::RawMesh;

/// What a face has at one corner. All corners of a mesh have the same kinds of attribute.
pub(super) struct CornerAttributes {
    pub point: u32,
    pub normal: Option<Vec3>,
    pub uvs: [Option<Vec2>; 2],
    pub color: Option<Vec4>,
    pub tangent: Option<Vec4>,
}

/// A corner's point, and the bits of its attributes.
type Key = (u32, [u32; 3], [[u32; 2]; 2], [[u32; 4]; 2]);

/// Gives corners that are alike in every way one vertex.
#[derive(Default)]
pub(super) struct Welder {
    vertex_of_key: HashMap<Key, u32>,
    /// For each vertex so far.
    pub points: Vec<u32>,
    normals: Vec<Vec3>,
    uvs: [Vec<Vec2>; 2],
    colors: Vec<Vec4>,
    tangents: Vec<Vec4>,
}

impl Welder {
    /// The index of the corner's vertex.
    pub fn add(&mut self, CornerAttributes { point, normal, uvs, color, tangent }: CornerAttributes) -> u32 {
        let key = (
            point,
            normal.unwrap_or_default().to_array().map(f32::to_bits),
            uvs.map(|uv| uv.unwrap_or_default().to_array().map(f32::to_bits)),
            [color, tangent].map(|value| value.unwrap_or_default().to_array().map(f32::to_bits)),
        );
        *self.vertex_of_key.entry(key).or_insert_with(|| {
            self.points.push(point);
            self.normals.extend(normal);
            self.uvs.iter_mut().zip(uvs).for_each(|(set, uv)| set.extend(uv));
            self.colors.extend(color);
            self.tangents.extend(tangent);
            self.points.len() as u32 - 1
        })
    }

    /// The mesh and its tangents. Each vertex has the position, weights and morph deltas of its point in `points`.
    pub fn into_mesh(self, points: &RawMesh, triangles: Vec<[u32; 3]>) -> (RawMesh, Vec<Vec4>) {
        let mesh = points.with_vertices(&self.points);
        let vertices = Vertices { normals: self.normals, uvs: self.uvs, colors: self.colors, ..mesh.vertices };
        (RawMesh { vertices, triangles, ..mesh }, self.tangents)
    }
}
