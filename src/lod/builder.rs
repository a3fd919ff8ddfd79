//! Builds one level of detail: the coarsest simplification that still matches the reference views.

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use meshopt::SimplifyOptions;

use super::inflation::Inflation;
use super::levels::{FIRST_PROXY_LEVEL, LEVEL_ERRORS};
use super::mesh::{LodMesh, LodVertex, Submesh};
use super::proxy::ProxyMesh;
use super::reference_view::ReferenceView;
use super::simplifier::Simplifier;
use super::vertex_pool::{VertexPool, compact};
use super::visible_faces::visible_faces;
use crate::math::Bounds;
use crate::model::{AlphaMode, Mesh, Model};

/// What the simplifier is allowed on each attempt, as a multiple of the level's error.
const ERROR_FACTORS: [f32; 12] = [1.6, 1.25, 1.0, 0.8, 0.63, 0.5, 0.4, 0.31, 0.23, 0.16, 0.1, 0.0];
/// Bisections between the last attempt that failed and the first that matched.
const BISECTIONS: usize = 3;

/// Builds the levels of detail of one model. Its clips decide the poses in which a level must match it.
pub struct LodBuilder {
    pool: VertexPool,
    analysis: OnceLock<Analysis>,
}

/// What all simplified levels share.
struct Analysis {
    simplifier: Simplifier,
    views: Vec<ReferenceView>,
}

/// Meshes that become one submesh.
struct Group {
    /// None for the proxy mesh.
    material: Option<usize>,
    meshes: Vec<usize>,
}

impl LodBuilder {
    /// A builder for this model. The costly work waits for the first level past 0.
    pub fn new(model: Arc<Model>) -> Self {
        Self { pool: VertexPool::new(model), analysis: OnceLock::new() }
    }

    /// The model that it simplifies.
    pub fn model(&self) -> &Arc<Model> {
        &self.pool.model
    }

    /// The diagonal of the model's bounds at rest.
    pub fn diagonal(&self) -> f32 {
        self.pool.diagonal
    }

    /// The mesh of a [`LodVertex::source`], and the vertex's index there.
    pub fn source_vertex(&self, vertex: &LodVertex) -> (&Mesh, usize) {
        self.pool.find(vertex.source as usize)
    }

    /// Does the work that `level` shares with others. Call it before building several levels on a rayon pool.
    pub fn prepare(&self, level: usize) {
        self.analysis(level);
    }

    /// The mesh at this level, or the full model where nothing simpler matches. A level past the coarsest gives that.
    pub fn build(&self, level: usize) -> LodMesh {
        let level = level.min(LEVEL_ERRORS.len() - 1);
        let simplified = self.analysis(level).and_then(|analysis| self.simplified(analysis, level));
        simplified.unwrap_or_else(|| self.full())
    }

    /// None for a model that is hidden at rest, which gives nothing to measure an error by.
    fn analysis(&self, level: usize) -> Option<&Analysis> {
        let analyse = || Analysis { simplifier: Simplifier::new(&self.pool), views: ReferenceView::all(&self.pool) };
        (level > 0 && self.diagonal().is_normal()).then(|| self.analysis.get_or_init(analyse))
    }

    /// It keeps even the vertices that no triangle uses, for those who read it back.
    fn full(&self) -> LodMesh {
        let mut lod = LodMesh::default();
        for group in self.groups(|_| false) {
            let mut indices: Vec<u32> = group.meshes.iter().flat_map(|&mesh| self.pool.indices(mesh)).collect();
            let every_vertex = group.meshes.iter().flat_map(|&mesh| self.pool.meshes[mesh].vertices.clone());
            let vertices = compact(&mut indices, every_vertex);
            lod.add(self.submesh(&group), vertices.into_iter().map(|vertex| self.pool.vertex(vertex)), &indices);
        }
        lod
    }

    /// None if no attempt matches the model.
    fn simplified(&self, Analysis { simplifier, views }: &Analysis, level: usize) -> Option<LodMesh> {
        let error = LEVEL_ERRORS[level];
        let joins_proxy = |mesh| level >= FIRST_PROXY_LEVEL && self.is_plain(mesh) && simplifier.can_simplify[mesh];
        let groups = self.groups(joins_proxy);
        let (group_indices, inflation) = coarsest_match(|factor| {
            let group_indices: Vec<_> =
                groups.iter().map(|group| self.simplify(simplifier, group, level, error * factor)).collect();
            let inflation = Inflation::new(&self.pool, simplifier, views, &group_indices.concat(), error);
            inflation.matches.then_some((group_indices, inflation))
        })?;

        let inflated = |index: usize| {
            let vertex = self.pool.vertex(index);
            LodVertex { position: vertex.position + inflation.offsets[&index], ..vertex }
        };
        let mut lod = LodMesh::default();
        for (group, mut indices) in groups.iter().zip(group_indices) {
            if group.material.is_some() {
                let vertices = compact(&mut indices, []);
                lod.add(self.submesh(group), vertices.into_iter().map(inflated), &indices);
                continue;
            }
            let proxy = ProxyMesh::new(&self.pool, simplifier, views, &indices, &inflation, error);
            let mut visible = visible_faces(&self.pool, &indices);
            let vertices = compact(&mut visible, []);
            let vertices = vertices.into_iter().map(|vertex| proxy.vertex(simplifier, inflated(vertex)));
            lod.add(Submesh::default(), vertices, &visible);
            lod.voxels = Some(proxy.voxels);
        }
        Some(lod)
    }

    fn is_plain(&self, mesh: usize) -> bool {
        let index = self.model().meshes()[mesh].material;
        let (material, extensions) = (&self.model().materials()[index], &self.model().material_extensions()[index]);
        // A voxel holds only the base colour, and these take their colour from elsewhere. An index of 0 is
        // specular-glossiness, whose metals have none.
        let shows_base_color =
            extensions.transmission == 0.0 && extensions.sheen_color == Vec3::ZERO && extensions.ior != 0.0;
        let is_physically_lit = !material.unlit && extensions.toon.is_none();
        material.alpha == AlphaMode::Opaque && is_physically_lit && material.emissive == Vec3::ZERO && shows_base_color
    }

    /// The proxy mesh's, and then one for each material.
    fn groups(&self, joins_proxy: impl Fn(usize) -> bool) -> Vec<Group> {
        let material = |mesh: usize| (!joins_proxy(mesh)).then_some(self.model().meshes()[mesh].material);
        let mut meshes: Vec<usize> = (0..self.model().meshes().len()).collect();
        meshes.sort_by_key(|&mesh| material(mesh));
        let groups = meshes.chunk_by(|&a, &b| material(a) == material(b));
        groups.map(|meshes| Group { material: material(meshes[0]), meshes: meshes.into() }).collect()
    }

    fn submesh(&self, group: &Group) -> Submesh {
        let bounds: Bounds = group.meshes.iter().map(|&mesh| self.pool.meshes[mesh].rest_bounds).collect();
        Submesh {
            material: group.material,
            double_sided: group.material.is_some_and(|material| self.model().materials()[material].double_sided),
            centre: bounds.centre(),
            ..Submesh::default()
        }
    }

    fn simplify(&self, simplifier: &Simplifier, group: &Group, level: usize, error: f32) -> Vec<u32> {
        let (reducible, fixed): (Vec<usize>, Vec<usize>) =
            group.meshes.iter().partition(|&&mesh| simplifier.can_simplify[mesh]);
        let mut indices: Vec<u32> = reducible.into_iter().flat_map(|mesh| self.pool.indices(mesh)).collect();
        let is_proxy = group.material.is_none();
        if is_proxy {
            indices.iter_mut().for_each(|index| *index = simplifier.welded[*index as usize]);
        }
        // Open borders stay put for as long as a crack between two materials could be seen.
        let borders = if level < FIRST_PROXY_LEVEL { SimplifyOptions::LockBorder } else { SimplifyOptions::Prune };
        let options = SimplifyOptions::Permissive | SimplifyOptions::PreserveFolds | borders;
        let mut simplified = simplifier.simplify(indices, error, options, !is_proxy);
        simplified.extend(fixed.into_iter().flat_map(|mesh| self.pool.indices(mesh)));
        simplified
    }
}

/// What `attempt` gives for the largest error factor that it is found to accept.
fn coarsest_match<T>(attempt: impl Fn(f32) -> Option<T>) -> Option<T> {
    let mut factors = ERROR_FACTORS.iter().enumerate();
    let (index, mut best) = factors.find_map(|(index, &factor)| Some((index, attempt(factor)?)))?;
    if index == 0 {
        return Some(best);
    }
    let (mut failed, mut matched) = (ERROR_FACTORS[index - 1], ERROR_FACTORS[index]);
    for _ in 0..BISECTIONS {
        let factor = matched.midpoint(failed);
        match attempt(factor) {
            Some(coarser) => (matched, best) = (factor, coarser),
            None => failed = factor,
        }
    }
    Some(best)
}
