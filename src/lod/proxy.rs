<<<<<<< Updated upstream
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
=======
//! Gives one welded mesh the look of all the plain surfaces that it stands in for.
//!
//! With its seams gone it has no texture coordinates, and its vertices are too few to hold a pattern.
//! So its colours go in a grid of voxels about a pixel wide, which a fragment finds by its place at rest.

use std::collections::HashMap;

use glam::{UVec3, Vec3, Vec3Swizzles};

use super::catalogue::Catalogue;
use super::fit::Fit;
use super::look::Look;
use super::source::Source;
use crate::math::Bounds;
use crate::scene::PackedVertex;
>>>>>>> Stashed changes

/// The cosine past which two normals count as those of opposite faces.
const OPPOSITE: f32 = -0.7;

<<<<<<< Updated upstream
pub(super) struct ProxyMesh {
    pub voxels: VoxelGrid,
=======
pub(super) struct StandIn {
    /// The grid's size, and then each voxel's colour and finish, as the G-buffer packs them.
    pub voxels: Vec<[u32; 4]>,
>>>>>>> Stashed changes
    grid: Grid,
    /// What the model's normals are where each vertex shows, in its mesh's space.
    normals: HashMap<usize, Vec3>,
}

struct Grid {
    corner: Vec3,
<<<<<<< Updated upstream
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
=======
    voxel: f32,
    size: UVec3,
}

impl StandIn {
    /// `triangles` come first among those of `fit`.
    pub fn new(catalogue: &Catalogue, source: &Source, triangles: &[u32], fit: &Fit, error: f32) -> Self {
        let grid = Grid::new(triangles.iter().map(|&vertex| source.positions[vertex as usize]).collect(), error);
        let mut looks = vec![Look::default(); grid.size.element_product() as usize];
        let mut normals: HashMap<usize, Vec3> = HashMap::new();
        for (portrait, picture) in source.portraits.iter().zip(&fit.pictures) {
            let own = picture.iter().zip(&portrait.pixels).filter_map(|(hit, seen)| {
                Some((hit.filter(|hit| (hit.triangle as usize) < triangles.len() / 3)?, seen.as_ref()?))
            });
            for (hit, seen) in own {
                let corners = hit.corners(triangles);
                let to_canvas = portrait.viewpoint.matrix(catalogue, corners[0]).matrix3;
                looks[grid.index(hit.blend(triangles, |vertex| source.positions[vertex]))].add(seen, 1.0);
                let normal = (to_canvas.transpose() * seen.normal).normalize_or_zero();
                for (vertex, share) in corners.into_iter().zip(hit.shares.to_array()) {
                    // The two faces of a wing share their vertices, and must not cancel out. The shader turns the far one round.
                    let sum = normals.entry(vertex).or_default();
                    *sum += normal
                        * share
                        * share
                        * if sum.normalize_or_zero().dot(normal) < OPPOSITE { -1.0 } else { 1.0 };
                }
            }
        }
        grid.fill_gaps(&mut looks);
        let voxels = std::iter::once(grid.size.extend(0).to_array()).chain(looks.iter().map(pack)).collect();
        Self { voxels, grid, normals }
    }

    /// Its place in the grid takes the place of its texture coordinates.
    pub fn dress(&self, source: &Source, vertex: PackedVertex) -> PackedVertex {
        let number = vertex.source as usize;
        let place = self.grid.place(source.positions[number]);
        let normal = self.normals.get(&number).map_or(vertex.normal, |normal| normal.normalize_or(vertex.normal));
        PackedVertex { normal, uvs: [place.xy(), place.zz()], ..vertex }
>>>>>>> Stashed changes
    }
}

impl Grid {
<<<<<<< Updated upstream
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
=======
    fn new(bounds: Bounds, voxel: f32) -> Self {
        Self { corner: bounds.centre() - bounds.size() / 2.0, voxel, size: (bounds.size() / voxel).as_uvec3() + 1 }
    }

    fn place(&self, point: Vec3) -> Vec3 {
        (point - self.corner) / self.voxel
    }

    fn index(&self, point: Vec3) -> usize {
        let cell = self.place(point).as_uvec3().min(self.size - 1);
        ((cell.z * self.size.y + cell.y) * self.size.x + cell.x) as usize
    }

    /// A voxel that no portrait showed takes the look of the nearest that one did.
    fn fill_gaps(&self, looks: &mut [Look]) {
        let [width, height, depth] = self.size.to_array().map(|side| side as usize);
        let mut known: std::collections::VecDeque<usize> =
            (0..looks.len()).filter(|&index| looks[index].weight > 0.0).collect();
        while let Some(index) = known.pop_front() {
            for (step, side) in [(1, width), (width, height), (width * height, depth)] {
                let along = index / step % side;
                for next in [(along > 0).then(|| index - step), (along + 1 < side).then_some(index + step)]
                    .into_iter()
                    .flatten()
                {
                    if looks[next].weight == 0.0 {
                        looks[next] = looks[index];
                        known.push_back(next);
>>>>>>> Stashed changes
                    }
                }
            }
        }
    }
}

<<<<<<< Updated upstream
fn mean(sum: &SurfaceSample) -> Voxel {
    Voxel { color: sum.color / sum.weight, metallic: sum.metallic / sum.weight, roughness: sum.roughness / sum.weight }
=======
fn pack(look: &Look) -> [u32; 4] {
    let mean = |sum: f32| sum / look.weight;
    let color = look.color.extend(look.weight).to_array().map(|sum| (mean(sum) * 255.0).round() as u8);
    let [metallic, roughness] = look.finish.to_array().map(|sum| u32::from((mean(sum) * 65535.0) as u16));
    [u32::from_le_bytes(color), roughness << 16 | metallic, 0, 0]
>>>>>>> Stashed changes
}
