//! Bakes the plain surfaces of a model onto the one welded mesh that replaces them at a distance.
//!
//! With its seams gone it has no texture coordinates, and its vertices are too few to hold a pattern.
//! So its colours go in a grid of voxels about a pixel wide, which a fragment finds by its position at rest.

use std::collections::{HashMap, VecDeque};

use glam::{UVec3, Vec3, Vec3Swizzles};

use super::inflation::Inflation;
use super::mesh::{LodVertex, Voxel, VoxelGrid};
use super::reference_view::ReferenceView;
use super::simplifier::Simplifier;
use super::surface_sample::SurfaceSample;
use super::vertex_pool::VertexPool;
use crate::math::Bounds;

/// The cosine past which two normals count as those of opposite faces.
const OPPOSITE: f32 = -0.7;

pub(super) struct ProxyMesh {
    pub voxels: VoxelGrid,
    grid: Grid,
    /// What the model's normals are where each vertex shows, in its mesh's space.
    normals: HashMap<usize, Vec3>,
}

struct Grid {
    corner: Vec3,
    voxel_size: f32,
    size: UVec3,
}

impl ProxyMesh {
    /// Its triangles, `indices`, come first among those of `inflation`.
    pub fn new(
        pool: &VertexPool,
        simplifier: &Simplifier,
        views: &[ReferenceView],
        indices: &[u32],
        inflation: &Inflation,
        error: f32,
    ) -> Self {
        let grid = Grid::new(indices.iter().map(|&vertex| simplifier.positions[vertex as usize]).collect(), error);
        let mut sums = vec![SurfaceSample::default(); grid.size.element_product() as usize];
        let mut normals: HashMap<usize, Vec3> = HashMap::new();
        for (view, image) in views.iter().zip(&inflation.images) {
            for (fragment, sample) in image.iter().zip(&view.pixels) {
                let (Some(fragment), Some(sample)) = (fragment, sample) else { continue };
                if fragment.triangle as usize >= indices.len() / 3 {
                    continue;
                }
                let position = fragment.interpolate(indices, |vertex| simplifier.positions[vertex]);
                sums[grid.index(position)].add(sample);

                let vertices = fragment.vertices(indices);
                let screen_from_mesh = view.viewpoint.screen_from_mesh(pool, vertices[0]).matrix3;
                let normal = (screen_from_mesh.transpose() * sample.normal).normalize_or_zero();
                for (vertex, weight) in vertices.into_iter().zip(fragment.barycentrics.to_array()) {
                    let sum = normals.entry(vertex).or_default();
                    // The two faces of a wing share their vertices, and must not cancel out. The shader flips the far one.
                    let is_opposite = sum.normalize_or_zero().dot(normal) < OPPOSITE;
                    *sum += if is_opposite { -normal } else { normal } * weight * weight;
                }
            }
        }
        grid.dilate(&mut sums);
        Self { voxels: VoxelGrid { size: grid.size, voxels: sums.iter().map(mean).collect() }, grid, normals }
    }

    /// The vertex with its baked normal, and its position in the grid as its texture coordinates.
    pub fn vertex(&self, simplifier: &Simplifier, vertex: LodVertex) -> LodVertex {
        let source = vertex.source as usize;
        let in_grid = self.grid.coordinates(simplifier.positions[source]);
        let normal = self.normals.get(&source).map_or(vertex.normal, |normal| normal.normalize_or(vertex.normal));
        LodVertex { normal, uvs: [in_grid.xy(), in_grid.zz()], ..vertex }
    }
}

impl Grid {
    fn new(bounds: Bounds, voxel_size: f32) -> Self {
        let size = (bounds.size() / voxel_size).as_uvec3() + 1;
        Self { corner: bounds.centre() - bounds.size() / 2.0, voxel_size, size }
    }

    fn coordinates(&self, point: Vec3) -> Vec3 {
        (point - self.corner) / self.voxel_size
    }

    fn index(&self, point: Vec3) -> usize {
        let cell = self.coordinates(point).as_uvec3().min(self.size - 1);
        ((cell.z * self.size.y + cell.y) * self.size.x + cell.x) as usize
    }

    /// A voxel that no view showed takes the surface of the nearest that one did.
    fn dilate(&self, voxels: &mut [SurfaceSample]) {
        let [width, height, depth] = self.size.to_array().map(|side| side as usize);
        let mut filled: VecDeque<usize> = (0..voxels.len()).filter(|&index| voxels[index].weight > 0.0).collect();
        while let Some(index) = filled.pop_front() {
            for (stride, side) in [(1, width), (width, height), (width * height, depth)] {
                let along = index / stride % side;
                let before = (along > 0).then(|| index - stride);
                let after = (along + 1 < side).then_some(index + stride);
                for neighbour in before.into_iter().chain(after) {
                    if voxels[neighbour].weight == 0.0 {
                        voxels[neighbour] = voxels[index];
                        filled.push_back(neighbour);
                    }
                }
            }
        }
    }
}

fn mean(sum: &SurfaceSample) -> Voxel {
    Voxel { color: sum.color / sum.weight, metallic: sum.metallic / sum.weight, roughness: sum.roughness / sum.weight }
}
