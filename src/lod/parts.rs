//! Triangles of a model, in parts that are drawn alike, over just the vertices that they use.

use glam::Vec2;

use super::compact::compact;
use super::rasteriser::{DepthBuffer, Fragment, for_each_fragment};
use super::silhouette::Silhouette;
use super::vertex_pool::VertexPool;
use super::viewpoint::Projection;

/// How a part is drawn. Sorts as the submeshes of a level do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PartKind {
    /// None for a proxy mesh.
    pub material: Option<usize>,
    /// Whether it is blended or cut out somewhere.
    pub see_through: bool,
}

impl PartKind {
    pub const OPAQUE_PROXY: Self = Self { material: None, see_through: false };
    pub const SEE_THROUGH_PROXY: Self = Self { material: None, see_through: true };
}

pub(super) struct Parts {
    /// Indices into the pool.
    pub vertices: Vec<usize>,
    /// Indices into `vertices`.
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle.
    pub kinds: Vec<PartKind>,
}

impl Parts {
    /// The indices are into the pool.
    pub fn new(parts: impl IntoIterator<Item = (PartKind, Vec<u32>)>) -> Self {
        let (mut indices, mut kinds) = (Vec::new(), Vec::new());
        for (kind, own) in parts {
            indices.extend(own);
            kinds.resize(indices.len() / 3, kind);
        }
        let vertices = compact(&mut indices, 0..0);
        Self { vertices, triangles: indices.as_chunks().0.into(), kinds }
    }

    /// The numbers of the triangles whose kind passes this test.
    pub fn triangles_where(&self, test: impl Fn(PartKind) -> bool) -> impl Iterator<Item = usize> {
        (0..self.kinds.len()).filter(move |&triangle| test(self.kinds[triangle]))
    }

    /// The values at a triangle's corners, out of one for each vertex.
    #[inline]
    pub fn corners<T: Copy>(&self, triangle: usize, values: &[T]) -> [T; 3] {
        let [a, b, c] = self.triangles[triangle];
        [values[a as usize], values[b as usize], values[c as usize]]
    }

    /// Whether the material that a triangle came from has its back drawn.
    pub fn is_double_sided(&self, pool: &VertexPool, triangle: usize) -> bool {
        let (mesh, _) = pool.find(self.vertices[self.triangles[triangle][0] as usize]);
        pool.model.materials()[mesh.material].double_sided
    }

    /// Pixel by pixel, from the front: each layer of the see-through proxy mesh, and then the nearest opaque surface.
    /// With `cull_proxy`, the opaque proxy mesh is one-sided.
    pub fn fragments(&self, pool: &VertexPool, projection: &Projection, cull_proxy: bool) -> Vec<Fragment> {
        let corners = |triangle: usize| projection.corners(self.triangles[triangle]);
        let is_back = |triangle: usize| projection.is_back(self.triangles[triangle]);
        let mut opaque = DepthBuffer::new();
        for triangle in self.triangles_where(|kind| !kind.see_through) {
            if !(cull_proxy && self.kinds[triangle].material.is_none() && is_back(triangle)) {
                opaque.draw(triangle, corners(triangle));
            }
        }
        let mut fragments: Vec<Fragment> = opaque.fragments().collect();
        for triangle in self.triangles_where(|kind| kind == PartKind::SEE_THROUGH_PROXY) {
            if !is_back(triangle) || self.is_double_sided(pool, triangle) {
                let add = |fragment| fragments.extend(opaque.passes(&fragment).then_some(fragment));
                for_each_fragment(triangle, corners(triangle), add);
            }
        }
        fragments.sort_by(|a, b| a.pixel.cmp(&b.pixel).then(b.depth.total_cmp(&a.depth)));
        fragments
    }

    /// The silhouette of the opaque parts, and that of all. `points` are the vertices on the screen.
    pub fn silhouettes(&self, points: &[Vec2]) -> [Silhouette; 2] {
        let mut silhouette = Silhouette::EMPTY;
        [false, true].map(|see_through| {
            for triangle in self.triangles_where(|kind| kind.see_through == see_through) {
                silhouette.draw(self.corners(triangle, points));
            }
            silhouette.clone()
        })
    }
}
