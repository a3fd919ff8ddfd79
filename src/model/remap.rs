//! Welds, drops and copies a mesh's vertices, with their attributes, weights and morph deltas.

use std::collections::HashMap;

use super::raw::{RawMesh, RawTangents};
use super::{MorphTarget, Vertices};

impl RawMesh {
    /// Joins vertices that are the same in every way, weights and morph targets included.
    /// For formats that store a vertex for each corner of each face.
    pub fn weld(&mut self) {
        let count = self.vertices.len();
        // Two vertices keep the same label for as long as every target treats them alike.
        let mut labels = vec![0; count];
        let mut next_label = 0u32;
        for target in &self.targets {
            let mut refined = HashMap::new();
            for (entry, &vertex) in target.vertices.iter().enumerate() {
                let Some(label) = labels.get_mut(vertex as usize) else { continue };
                let bits = |deltas: &[glam::Vec3]| deltas.get(entry).map(|delta| delta.to_array().map(f32::to_bits));
                *label =
                    *refined.entry((*label, bits(&target.positions), bits(&target.normals))).or_insert_with(|| {
                        next_label += 1;
                        next_label
                    });
            }
        }

        let mut sources = Vec::new();
        let mut seen = HashMap::new();
        let new_index: Vec<u32> = (0..count)
            .map(|vertex| {
                *seen.entry((labels[vertex], self.vertices.bits(vertex))).or_insert_with(|| {
                    sources.push(vertex as u32);
                    sources.len() as u32 - 1
                })
            })
            .collect();
        for corner in self.triangles.as_flattened_mut() {
            *corner = new_index.get(*corner as usize).copied().unwrap_or(u32::MAX);
        }
        self.pick_vertices(&sources);
    }

    /// Leaves out the vertices that no triangle uses, and returns the old index of each of the rest.
    pub(crate) fn drop_unused_vertices(&mut self) -> Vec<u32> {
        let mut used = self.triangles.as_flattened().to_vec();
        used.retain(|&corner| (corner as usize) < self.vertices.len());
        used.sort_unstable();
        used.dedup();
        for corner in self.triangles.as_flattened_mut() {
            *corner = used.binary_search(corner).map_or(u32::MAX, |vertex| vertex as u32);
        }
        self.pick_vertices(&used);
        used
    }

    /// Makes vertex `i` a copy of what was vertex `sources[i]`. Triangles are left to the caller.
    pub(crate) fn pick_vertices(&mut self, sources: &[u32]) {
        *self = Self { triangles: std::mem::take(&mut self.triangles), ..self.with_vertices(sources) };
    }

    /// A copy without triangles, whose vertex `i` is this mesh's vertex `sources[i]`.
    pub(crate) fn with_vertices(&self, sources: &[u32]) -> Self {
        let mut copies: Vec<(u32, u32)> = sources.iter().copied().zip(0..).collect();
        copies.sort_unstable();
        let target = |target: &MorphTarget| {
            let (entries, vertices): (Vec<u32>, _) = (0..)
                .zip(&target.vertices)
                .flat_map(|(entry, &vertex)| {
                    let first = copies.partition_point(|&(source, _)| source < vertex);
                    copies[first..].iter().take_while(move |copy| copy.0 == vertex).map(move |copy| (entry, copy.1))
                })
                .unzip();
            let (positions, normals) = (pick(&target.positions, &entries), pick(&target.normals, &entries));
            MorphTarget { morph: target.morph, vertices, positions, normals }
        };

        let old = &self.vertices;
        let weighted = if old.influences.is_empty() { &[] } else { sources };
        let vertices = Vertices {
            positions: pick(&old.positions, sources),
            normals: pick(&old.normals, sources),
            uvs: old.uvs.each_ref().map(|uvs| pick(uvs, sources)),
            colors: pick(&old.colors, sources),
            influences: weighted.iter().map(|&source| old.influences.of(source as usize).iter().copied()).collect(),
            dual_quaternion_weights: pick(&old.dual_quaternion_weights, sources),
        };
        Self {
            name: self.name.clone(),
            vertices,
            triangles: Vec::new(),
            bindings: self.bindings.clone(),
            targets: self.targets.iter().map(target).collect(),
            ..*self
        }
    }
}

impl RawTangents {
    /// Follows [`RawMesh::drop_unused_vertices`], given what that returned.
    pub(crate) fn keep_vertices(&mut self, kept: &[u32]) {
        self.vertices = pick(&self.vertices, kept);
        for entries in self.deltas.values_mut() {
            let renumber = |&(vertex, delta): &(u32, _)| Some((kept.binary_search(&vertex).ok()? as u32, delta));
            *entries = entries.iter().filter_map(renumber).collect();
        }
    }
}

impl Vertices {
    /// All that is known of a vertex, in a form that can be hashed.
    fn bits(&self, vertex: usize) -> Vec<u32> {
        let mut numbers = self.positions[vertex].to_array().to_vec();
        numbers.extend(self.normals.get(vertex).iter().flat_map(|normal| normal.to_array()));
        numbers.extend(self.uvs.iter().filter_map(|uvs| uvs.get(vertex)).flat_map(|uv| uv.to_array()));
        numbers.extend(self.colors.get(vertex).iter().flat_map(|color| color.to_array()));
        numbers.extend(self.dual_quaternion_weights.get(vertex));
        let influences =
            self.influences.of(vertex).iter().flat_map(|influence| [influence.joint, influence.weight.to_bits()]);
        numbers.into_iter().map(f32::to_bits).chain(influences).collect()
    }
}

/// For each key, the index of the first that has the same bytes.
pub(crate) fn first_equal<T: Copy + Default>(keys: &[T]) -> Vec<u32> {
    let (count, numbers) = meshopt::generate_vertex_remap(keys, None);
    let mut first = vec![0; count];
    for (index, &number) in numbers.iter().enumerate().rev() {
        first[number as usize] = index as u32;
    }
    numbers.into_iter().map(|number| first[number as usize]).collect()
}

fn pick<T: Copy>(values: &[T], indices: &[u32]) -> Vec<T> {
    indices.iter().filter_map(|&index| values.get(index as usize).copied()).collect()
}
