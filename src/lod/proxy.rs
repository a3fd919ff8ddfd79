//! Bakes the plain surfaces of a model onto the welded mesh that replaces them at a distance.
//!
//! With its seams gone it has no texture coordinates, and its vertices are too few to hold a pattern.
//! So its colours go in a grid of voxels at most a pixel wide, which a fragment finds by its position at rest.
//! Its see-through part has voxels of its own, after the others along Z, which also say how much it hides.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::mesh::{LodMesh, LodVertex, Submesh, VoxelGrid};
use super::opacity::OPAQUE_ALPHA;
use super::parts::{PartKind, Parts};
use super::rasteriser::{Fragment, interpolate};
use super::reference_view::{ReferenceFragment, ReferenceView};
use super::surface_sample::SurfaceSample;
use super::vertex_pool::VertexPool;
use super::voxel_baker::VoxelBaker;
use crate::math::Bounds;
use crate::model::AlphaMode;

/// The cosine past which two normals count as those of opposite faces.
const OPPOSITE: f32 = -0.7;
/// A see-through face whose mean alpha is below this is dropped.
const INVISIBLE_ALPHA: f32 = 0.004;

pub(super) struct ProxyMesh<'a> {
    pub pool: &'a VertexPool,
    /// The opaque proxy mesh is one-sided.
    pub parts: &'a Parts,
    /// For each vertex, where it is in its mesh's space, and where in the simplifier's.
    pub positions: &'a [Vec3],
    pub rest_positions: Vec<Vec3>,
    pub voxel_size: f32,
    /// How its see-through part is drawn.
    pub alpha: AlphaMode,
}

/// What one point of the proxy mesh should show.
struct Target {
    pixel: usize,
    /// Whether the layers in front of it hide it, so that the view says nothing of its surface.
    is_hidden: bool,
    triangle: usize,
    barycentrics: Vec3,
    /// Its normal is in the mesh's space, before morphing.
    surface: SurfaceSample,
}

impl ProxyMesh<'_> {
    /// Adds its submeshes and voxels to `lod`. `shown` are the fragments of each view.
    pub fn add_to(&self, lod: &mut LodMesh, views: &[ReferenceView], shown: &[Vec<ReferenceFragment>]) {
        let (parts, of_proxy) = (self.parts, || self.parts.triangles_where(|kind| kind.material.is_none()));
        let bounds: Bounds = of_proxy().flat_map(|triangle| parts.corners(triangle, &self.rest_positions)).collect();
        let has_see_through = parts.kinds.contains(&PartKind::SEE_THROUGH_PROXY);
        let mut bakers: Vec<_> =
            (0..=usize::from(has_see_through)).map(|_| VoxelBaker::new(bounds, self.voxel_size)).collect();
        // For each triangle, its samples' alphas and their number.
        let mut alphas = vec![Vec2::ZERO; parts.triangles.len()];

        let targets: Vec<_> = views.par_iter().zip(shown).map(|(view, shown)| self.targets(view, shown)).collect();
        let position =
            |target: &Target| interpolate(parts.corners(target.triangle, &self.rest_positions), target.barycentrics);
        for target in targets.iter().flatten().filter(|target| !target.is_hidden) {
            bakers[usize::from(parts.kinds[target.triangle].see_through)].add(position(target), &target.surface);
            alphas[target.triangle] += Vec2::new(target.surface.alpha, 1.0);
        }
        if let Some(baker) = bakers.get_mut(1) {
            for at_pixel in targets.iter().flat_map(|targets| targets.chunk_by(|a, b| a.pixel == b.pixel)) {
                let layers = at_pixel.iter().filter(|target| parts.kinds[target.triangle].see_through);
                let transmittance: f32 = layers.clone().map(|target| 1.0 - target.surface.alpha).product();
                baker.add_pixel(layers.map(position), 1.0 - transmittance);
            }
        }
        let normals = self.normals(&targets);

        // The second half of the numbers is for the see-through part's copies of the vertices.
        let (count, size) = (parts.vertices.len(), bakers[0].size);
        let vertex = |number: usize| {
            let (index, original) = (number % count, self.pool.vertex(parts.vertices[number % count]));
            let in_grid = bakers[0].coordinates(self.rest_positions[index]).max(Vec3::splat(1e-3))
                + Vec3::Z * (number / count * size.z as usize) as f32;
            let (position, normal) = (self.positions[index], normals[index].normalize_or(original.normal));
            LodVertex { position, normal, uvs: [in_grid.xy(), in_grid.zz()], ..original }
        };
        // By whether they are seen through, and then by whether they are two-sided.
        let mut submeshes: [[Vec<u32>; 2]; 2] = Default::default();
        let of_all: Vec2 =
            parts.triangles_where(|kind| kind == PartKind::SEE_THROUGH_PROXY).map(|own| alphas[own]).sum();
        for triangle in of_proxy() {
            if !parts.kinds[triangle].see_through {
                submeshes[0][0].extend(parts.triangles[triangle]);
                continue;
            }
            let sum = if alphas[triangle].y > 0.0 { alphas[triangle] } else { of_all };
            if sum.x >= INVISIBLE_ALPHA * sum.y {
                let (see_through, double_sided) =
                    (sum.x < OPAQUE_ALPHA * sum.y, parts.is_double_sided(self.pool, triangle));
                let copies = parts.triangles[triangle].map(|corner| corner + count as u32);
                submeshes[usize::from(see_through)][usize::from(double_sided)].extend(copies);
            }
        }
        for (by_sides, voxel_alpha) in submeshes.into_iter().zip([AlphaMode::Opaque, self.alpha]) {
            for (mut indices, double_sided) in by_sides.into_iter().zip([false, true]) {
                meshopt::optimize_vertex_cache_in_place(&mut indices, 2 * count);
                lod.add(Submesh { voxel_alpha, double_sided, ..Submesh::default() }, indices, 0..0, vertex);
            }
        }
        let size = size.with_z(size.z * bakers.len() as u32);
        let voxels =
            bakers.iter().zip([AlphaMode::Opaque, self.alpha]).flat_map(|(baker, mode)| baker.voxels(mode)).collect();
        lod.voxels = Some(VoxelGrid { size, voxels });
    }

    /// For each vertex, a sum of the model's normals where it shows.
    fn normals(&self, targets: &[Vec<Target>]) -> Vec<Vec3> {
        let mut normals = vec![Vec3::ZERO; self.parts.vertices.len()];
        for Target { triangle, barycentrics, surface, .. } in targets.iter().flatten() {
            for (vertex, weight) in self.parts.triangles[*triangle].into_iter().zip(barycentrics.to_array()) {
                let sum = &mut normals[vertex as usize];
                // The two faces of a wing share their vertices, and must not cancel out. The shader flips the far one.
                let is_opposite = sum.dot(surface.normal) < OPPOSITE * sum.length();
                *sum += if is_opposite { -surface.normal } else { surface.normal } * weight * weight * surface.alpha;
            }
        }
        normals
    }

    /// What each fragment of the proxy mesh should show in one view, where the model covers its pixel too.
    fn targets(&self, ReferenceView { viewpoint, .. }: &ReferenceView, shown: &[ReferenceFragment]) -> Vec<Target> {
        let (pool, parts) = (self.pool, self.parts);
        let projection = viewpoint.project(pool, &parts.vertices, self.positions);
        let to_mesh = |&vertex: &usize| {
            (viewpoint.screen_from_mesh(pool, vertex).matrix3.transpose(), viewpoint.morph_deltas(pool, vertex).1)
        };
        let to_mesh: Vec<_> = parts.vertices.iter().map(to_mesh).collect();
        let target = |fragment: &Fragment, surface: SurfaceSample, is_hidden: bool| {
            let (triangle, corners) = (fragment.triangle, parts.triangles[fragment.triangle]);
            let (barycentrics, to_mesh) =
                (fragment.barycentrics(projection.corners(corners)), parts.corners(triangle, &to_mesh));
            // The shader adds the morphs' normals again, and turns the normal of a back face round.
            let morphed = interpolate(to_mesh.map(|(_, delta)| delta), barycentrics);
            let of_front = if projection.is_back(corners) { -surface.normal } else { surface.normal };
            let normal = ((to_mesh[0].0 * of_front).normalize_or_zero() - morphed).normalize_or_zero();
            Target {
                pixel: fragment.pixel,
                is_hidden,
                triangle,
                barycentrics,
                surface: SurfaceSample { normal, ..surface },
            }
        };

        let mut shown = shown.chunk_by(|a, b| a.pixel == b.pixel).peekable();
        let (mut targets, mut surfaces) = (Vec::new(), Vec::new());
        for own in parts.fragments(pool, &projection, true).chunk_by(|a, b| a.pixel == b.pixel) {
            let pixel = own[0].pixel as u16;
            while shown.next_if(|layers| layers[0].pixel < pixel).is_some() {}
            let Some(layers) = shown.next_if(|layers| layers[0].pixel == pixel) else { continue };
            self.share_out(layers, own, &mut surfaces);
            let mut transmittance = 1.0;
            for (fragment, surface) in own.iter().zip(&surfaces) {
                if parts.kinds[fragment.triangle].material.is_none() {
                    targets.push(target(fragment, *surface, transmittance <= 1.0 - OPAQUE_ALPHA));
                }
                transmittance *= 1.0 - surface.alpha;
            }
        }
        targets
    }

    /// Gives each of the model's layers at one pixel to the nearest of the proxy mesh's `own` there that is of its
    /// kind, or else of any. So hair that has sunk into a head is painted on it.
    fn share_out(&self, layers: &[ReferenceFragment], own: &[Fragment], surfaces: &mut Vec<SurfaceSample>) {
        surfaces.clear();
        surfaces.resize(own.len(), SurfaceSample::default());
        for layer in layers {
            let cost = |&index: &usize| {
                let is_other_kind = self.parts.kinds[own[index].triangle].see_through != layer.see_through;
                // The bits of a distance sort as it does.
                (is_other_kind, (own[index].depth - layer.depth).abs().to_bits())
            };
            let nearest = (0..own.len()).min_by_key(cost).unwrap_or(0);
            surfaces[nearest] = surfaces[nearest].over(&layer.surface.unpack());
        }
    }
}
