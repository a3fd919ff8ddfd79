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
}
