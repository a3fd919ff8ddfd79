//! Goes between a mesh's vertices and the corners of its triangles.

use std::collections::HashMap;

use glam::{Vec3, Vec4};

use crate::model::ModelError;
use crate::model::memory::MemoryBudget;
use crate::model::raw::RawMesh;

/// Corners whose values differ by less than this share a vertex.
const TOLERANCE: f32 = 1e-4;

/// A value for each vertex, made from a value for each corner.
pub(super) struct Split {
    /// None for a vertex at which no corner has a value.
    pub values: Vec<Option<Vec4>>,
    /// The old vertex behind each new one, or nothing if none was split.
    pub sources: Vec<u32>,
}

/// Splits the vertices whose corners disagree. The first value that a vertex meets is its own, and copies are
/// added at the end, so the file's vertices keep their indices.
pub(super) fn split(
    mesh: &mut RawMesh,
    corner_values: impl IntoIterator<Item = Option<Vec4>>,
    budget: &MemoryBudget,
) -> Result<Split, ModelError> {
    let count = mesh.vertices.len();
    let mut values: Vec<Option<Vec4>> = vec![None; count];
    let mut sources: Vec<u32> = (0..count as u32).collect();
    let mut copies = HashMap::new();
    for (corner, value) in mesh.triangles.as_flattened_mut().iter_mut().zip(corner_values) {
        let Some(value) = value else { continue };
        if values[*corner as usize].get_or_insert(value).abs_diff_eq(value, TOLERANCE) {
            continue;
        }
        let source = *corner;
        *corner = *copies.entry((source, (value / TOLERANCE).round().as_ivec4())).or_insert_with(|| {
            sources.push(source);
            values.push(Some(value));
            sources.len() as u32 - 1
        });
    }
    if sources.len() == count {
        return Ok(Split { values, sources: Vec::new() });
    }
    budget.reserve(sources.len() - count, mesh.bytes() / count)?;
    mesh.pick_vertices(&sources);
    Ok(Split { values, sources })
}

/// A vector as a key, in which the two zeros are one.
pub(super) fn bits(vector: Vec3) -> [u32; 3] {
    (vector + 0.0).to_array().map(f32::to_bits)
}

/// Lists of numbers under the keys from 0 up to a count, packed end to end.
pub(super) struct Lists {
    /// Where each list starts, and then where the last ends.
    starts: Vec<usize>,
    items: Vec<u32>,
}

impl Lists {
    /// Lists each index of `keys` under its key, which is less than `count`.
    pub fn invert(keys: &[u32], count: usize) -> Self {
        let mut starts = vec![0; count + 1];
        keys.iter().for_each(|&key| starts[key as usize] += 1);
        for key in 0..count {
            starts[key + 1] += starts[key];
        }
        // Each list is filled from its end, which leaves its entry at its start.
        let mut items = vec![0; keys.len()];
        for (index, &key) in keys.iter().enumerate().rev() {
            starts[key as usize] -= 1;
            items[starts[key as usize]] = index as u32;
        }
        Self { starts, items }
    }

    pub fn of(&self, key: u32) -> &[u32] {
        &self.items[self.starts[key as usize]..self.starts[key as usize + 1]]
    }
}
