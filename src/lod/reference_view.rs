<<<<<<< Updated upstream
//! Images of the full model from all sides and in many poses, which simpler meshes are compared with.

use super::rasteriser::{Fragment, SIDE, rasterise};
use super::surface_sample::SurfaceSample;
use super::vertex_pool::VertexPool;
use super::viewpoint::Viewpoint;
use crate::math::transform_normal;

const VIEW_COUNT: usize = 24;
/// Crowds are seen from above more than from below.
const MIN_HEIGHT: f32 = -0.5;

pub(super) struct ReferenceView {
    pub viewpoint: Viewpoint,
    /// With normals in screen space, towards the viewer.
    pub pixels: Vec<Option<SurfaceSample>>,
}

impl ReferenceView {
    pub fn all(pool: &VertexPool) -> Vec<Self> {
        let indices: Vec<u32> = (0..pool.meshes.len()).flat_map(|mesh| pool.indices(mesh)).collect();
        let vertices: Vec<usize> = (0..pool.vertex_count()).collect();
        let view = |number| {
            let (viewpoint, points) = Viewpoint::new(pool, number, VIEW_COUNT, MIN_HEIGHT, &vertices);
            let shade = |fragment: Fragment| sample(pool, &viewpoint, &indices, &fragment);
            let pixels = rasterise(&points, &indices).into_iter().map(|pixel| pixel.map(shade)).collect();
            Self { viewpoint, pixels }
        };
        (0..VIEW_COUNT).map(view).collect()
    }

    /// The number of pixels that the model covers.
    pub fn coverage(&self) -> usize {
=======
//! Pictures of the full model from all sides and in many poses, which simpler shapes are held against.

use super::canvas::{self, Hit, SIDE};
use super::catalogue::Catalogue;
use super::look::Look;
use super::viewpoint::Viewpoint;
use crate::math::transform_normal;

const COUNT: usize = 24;
/// Crowds are seen from above more than from below.
const LOWEST: f32 = -0.5;

pub(super) struct Portrait {
    pub viewpoint: Viewpoint,
    /// With normals on the canvas, towards the viewer.
    pub pixels: Vec<Option<Look>>,
}

impl Portrait {
    pub fn all(catalogue: &Catalogue) -> Vec<Self> {
        let triangles: Vec<u32> = (0..catalogue.meshes.len()).flat_map(|mesh| catalogue.triangles(mesh)).collect();
        let vertices: Vec<usize> = (0..catalogue.vertex_count()).collect();
        let portrait = |number| {
            let (viewpoint, points) = Viewpoint::new(catalogue, number, COUNT, LOWEST, &vertices);
            let hits = canvas::draw(&points, &triangles);
            Self {
                pixels: hits.iter().map(|hit| hit.map(|hit| look(catalogue, &viewpoint, &triangles, &hit))).collect(),
                viewpoint,
            }
        };
        (0..COUNT).map(portrait).collect()
    }

    pub fn cover(&self) -> usize {
>>>>>>> Stashed changes
        self.pixels.iter().flatten().count()
    }

    /// The length of the silhouette's edge, in pixels.
    pub fn perimeter(&self) -> f32 {
        let edges = |step: usize| {
            self.pixels.iter().zip(&self.pixels[step..]).filter(|(a, b)| a.is_some() != b.is_some()).count()
        };
        // Stair steps overstate a line at a random slant by 4 / pi.
        (edges(1) + edges(SIDE)) as f32 * std::f32::consts::FRAC_PI_4
    }
}

<<<<<<< Updated upstream
fn sample(pool: &VertexPool, viewpoint: &Viewpoint, indices: &[u32], fragment: &Fragment) -> SurfaceSample {
    let corner = fragment.vertices(indices)[0];
    let (mesh, index_in_mesh) = pool.find(corner);
    let first_of_mesh = corner - index_in_mesh;
    let sample = SurfaceSample::new(&pool.model, mesh, |attribute| {
        fragment.interpolate(indices, |vertex| attribute(vertex - first_of_mesh))
    });
    let (normal, mirrored) = transform_normal(&viewpoint.screen_from_mesh(pool, corner).matrix3, sample.normal.into());
    let is_back_face = fragment.clockwise != mirrored;
    SurfaceSample { normal: if is_back_face { -normal } else { normal }.into(), ..sample }
=======
fn look(catalogue: &Catalogue, viewpoint: &Viewpoint, triangles: &[u32], hit: &Hit) -> Look {
    let corner = hit.corners(triangles)[0];
    let (mesh, index) = catalogue.find(corner);
    let look = Look::of(&catalogue.model, mesh, |value| hit.blend(triangles, |vertex| value(vertex + index - corner)));
    let (normal, mirrored) = transform_normal(&viewpoint.matrix(catalogue, corner).matrix3, look.normal.into());
    Look { normal: if hit.clockwise != mirrored { -normal } else { normal }.into(), ..look }
>>>>>>> Stashed changes
}
