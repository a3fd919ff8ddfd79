//! Finds the vertices that always deform as an earlier one does, such as those along a seam of a texture.

use std::collections::HashMap;
use std::ops::Range;

use crate::model::Mesh;

/// Vertices are counted from the start of the range.
pub(super) struct Duplicates {
    pub distinct: Vec<usize>,
    /// Each of the others, and the distinct vertex that it is a copy of.
    pub copies: Vec<[u16; 2]>,
}

impl Duplicates {
    /// A vertex that a morph moves counts as distinct.
    pub fn find(mesh: &Mesh, range: Range<usize>) -> Self {
        let mut is_morphed = vec![false; range.len()];
        for target in &mesh.targets {
            let moved = &target.vertices[target.vertices.partition_point(|&vertex| (vertex as usize) < range.start)..];
            for vertex in moved.iter().map(|&vertex| vertex as usize).take_while(|&vertex| vertex < range.end) {
                is_morphed[vertex - range.start] = true;
            }
        }
        let vertices = &mesh.vertices;
        let weights = |index: usize| (vertices.influences.of(index), vertices.dual_quaternion_weights.get(index));
        let mut duplicates = Self { distinct: Vec::new(), copies: Vec::new() };
        let mut first_of_kind = HashMap::with_capacity(range.len());
        for (vertex, index) in range.clone().enumerate() {
            let bits: [u32; 6] = bytemuck::cast([vertices.positions[index], vertices.normals[index]]);
            let first = if is_morphed[vertex] { vertex } else { *first_of_kind.entry(bits).or_insert(vertex) };
            if first != vertex && weights(range.start + first) == weights(index) {
                duplicates.copies.push([vertex as u16, first as u16]);
            } else {
                duplicates.distinct.push(vertex);
            }
        }
        duplicates
    }
}
