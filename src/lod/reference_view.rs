//! Images of the full model from all sides and in many poses, which simpler meshes are fitted to and compared with.

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::opacity::OPAQUE_ALPHA;
use super::parts::Parts;
use super::rasteriser::{Fragment, interpolate};
use super::silhouette::Silhouette;
use super::surface_sample::{PackedSample, SurfaceSample};
use super::vertex_pool::VertexPool;
use super::viewpoint::{Projection, Viewpoint};
use crate::math::transform_normal;

/// Crowds are seen from above more than from below.
const MIN_HEIGHT: f32 = -0.5;

pub(super) struct ReferenceView {
    pub viewpoint: Viewpoint,
    /// That of all surfaces; and before it, if the model has others too, that of the opaque ones.
    pub silhouettes: Vec<Silhouette>,
}

/// A surface that shows at one pixel. Its normal is in screen space, towards the viewer.
pub(super) struct ReferenceFragment {
    pub pixel: u16,
    pub depth: f32,
    /// Whether it belongs to the see-through part of a proxy mesh. If not, it is opaque.
    pub see_through: bool,
    pub surface: PackedSample,
}

impl ReferenceView {
    pub fn all(pool: &VertexPool, parts: &Parts, count: usize) -> Vec<Self> {
        let positions = pool.positions(&parts.vertices);
        let has_both = [false, true].iter().all(|&wanted| parts.kinds.iter().any(|kind| kind.see_through == wanted));
        let view = |number| {
            let (viewpoint, projection) = Viewpoint::new(pool, number, count, MIN_HEIGHT, &parts.vertices, &positions);
            let points: Vec<Vec2> = projection.points.into_iter().map(Vec3::truncate).collect();
            Self { viewpoint, silhouettes: parts.silhouettes(&points)[usize::from(!has_both)..].into() }
        };
        (0..count).into_par_iter().map(view).collect()
    }

    /// Pixel by pixel, and at each from the front to the first that hides the rest. `parts` must be the view's own.
    pub fn fragments(&self, pool: &VertexPool, parts: &Parts) -> Vec<ReferenceFragment> {
        let projection = self.viewpoint.project(pool, &parts.vertices, &pool.positions(&parts.vertices));
        let fragments = parts.fragments(pool, &projection, false);
        let mut shown = Vec::new();
        for layers in fragments.chunk_by(|a, b| a.pixel == b.pixel) {
            let mut transmittance = 1.0;
            for fragment in layers {
                let surface = self.sample(pool, parts, &projection, fragment);
                shown.push(ReferenceFragment {
                    pixel: fragment.pixel as u16,
                    depth: fragment.depth,
                    see_through: parts.kinds[fragment.triangle].see_through,
                    surface: surface.pack(),
                });
                transmittance *= 1.0 - surface.alpha;
                if transmittance <= 1.0 - OPAQUE_ALPHA {
                    break;
                }
            }
        }
        shown.shrink_to_fit();
        shown
    }

    fn sample(&self, pool: &VertexPool, parts: &Parts, projection: &Projection, fragment: &Fragment) -> SurfaceSample {
        let triangle = parts.triangles[fragment.triangle];
        let (vertices, weights) =
            (parts.corners(fragment.triangle, &parts.vertices), fragment.barycentrics(projection.corners(triangle)));
        let (mesh, first_in_mesh) = pool.find(vertices[0]);
        let in_mesh = vertices.map(|vertex| vertex + first_in_mesh - vertices[0]);
        let morphed = |corner: usize| {
            mesh.vertices.normals[in_mesh[corner]] + self.viewpoint.morph_deltas(pool, vertices[corner]).1
        };
        let normal = interpolate([0, 1, 2].map(morphed), weights);
        let (normal, _) = transform_normal(&self.viewpoint.screen_from_mesh(pool, vertices[0]).matrix3, normal.into());
        let normal = if projection.is_back(triangle) { -normal } else { normal };
        SurfaceSample::new(
            &pool.model,
            mesh,
            in_mesh,
            weights,
            normal.into(),
            parts.kinds[fragment.triangle].see_through,
        )
    }
}
