<<<<<<< Updated upstream
//! Builds one level of detail: the coarsest simplification that still matches the reference views.
=======
//! Levels of detail, each made when a frame first needs it.
//!
//! Near levels keep every material, seam and normal, and only drop vertices. From the size of a
//! thumbnail down, that stops paying: seams and separate pieces hold the count up. There, all plain
//! surfaces are welded into one stand-in.
//!
//! The simplifier's own error is a mean, in which a thin wing or a finger hardly counts. So each level
//! is held against pictures of the full model, and made finer until it matches them.

mod canvas;
mod catalogue;
mod fit;
mod look;
mod portraits;
mod sides;
mod source;
mod stand_in;
mod viewpoint;
>>>>>>> Stashed changes

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use meshopt::SimplifyOptions;

<<<<<<< Updated upstream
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
=======
use self::catalogue::{Catalogue, compact};
use self::fit::Fit;
use self::source::Source;
use self::stand_in::StandIn;
use super::{PackedVertex, Part, Shape};
use crate::math::Bounds;
use crate::model::{AlphaMode, Model};

/// The error of each level, as a share of the model's diagonal. The first is the model itself.
pub(super) const LEVELS: [f32; 13] =
    [0.0, 0.002, 0.004, 0.0065, 0.01, 0.0156, 0.022, 0.031, 0.044, 0.0625, 0.088, 0.125, 0.177];
/// The first level that uses a stand-in: the model is 64 pixels across.
const FIRST_STAND_IN: usize = 5;
/// What the simplifier is allowed on each try, as a share of the level's error.
const TRIES: [f32; 12] = [1.6, 1.25, 1.0, 0.8, 0.63, 0.5, 0.4, 0.31, 0.23, 0.16, 0.1, 0.0];
/// Halvings of the step between the last try that failed and the first that matched.
const HALVINGS: usize = 3;

pub(crate) struct Detail {
    catalogue: Catalogue,
    source: OnceLock<Source>,
}

/// Meshes that are drawn as one.
struct Group {
    /// None for the stand-in.
>>>>>>> Stashed changes
    material: Option<usize>,
    meshes: Vec<usize>,
}

<<<<<<< Updated upstream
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
=======
impl Detail {
    pub fn new(model: Arc<Model>) -> Self {
        Self { catalogue: Catalogue::new(model), source: OnceLock::new() }
    }

    pub fn model(&self) -> &Model {
        &self.catalogue.model
    }

    /// The diagonal at rest.
    pub fn size(&self) -> f32 {
        self.catalogue.size
    }

    /// Works out what `level` shares with others. Call it before making several levels on the thread pool.
    pub fn prepare(&self, level: usize) {
        self.source(level);
    }

    pub fn shape(&self, level: usize) -> Shape {
        self.source(level).and_then(|source| self.simplified(source, level)).unwrap_or_else(|| self.full())
    }

    /// None for a model that is hidden at rest, which gives nothing to measure an error by.
    fn source(&self, level: usize) -> Option<&Source> {
        (level > 0 && self.size().is_normal()).then(|| self.source.get_or_init(|| Source::new(&self.catalogue)))
    }

    /// It keeps even the vertices that no triangle uses, for those who read it back.
    fn full(&self) -> Shape {
        let mut shape = Shape::default();
        for group in self.groups(|_| false) {
            let indices = group.meshes.iter().flat_map(|&mesh| self.catalogue.triangles(mesh)).collect();
            let all = group.meshes.iter().flat_map(|&mesh| self.catalogue.meshes[mesh].0.clone());
            self.add(&mut shape, self.part(&group), indices, all, |vertex| vertex);
        }
        shape.finish()
    }

    /// None if no try matches the model.
    fn simplified(&self, source: &Source, level: usize) -> Option<Shape> {
        let error = LEVELS[level];
        let groups = self.groups(|mesh| level >= FIRST_STAND_IN && self.is_plain(mesh) && source.sound[mesh]);
        let (lists, fit) = coarsest(|share| {
            let lists: Vec<_> =
                groups.iter().map(|group| self.triangles(source, group, level, error * share)).collect();
            let fit = Fit::new(&self.catalogue, source, &lists.concat(), error);
            fit.is_close.then_some((lists, fit))
        })?;

        let swell = |vertex: PackedVertex| PackedVertex {
            position: vertex.position + fit.offsets[&(vertex.source as usize)],
            ..vertex
        };
        let mut shape = Shape::default();
        for (group, indices) in groups.iter().zip(lists) {
            if group.material.is_some() {
                self.add(&mut shape, self.part(group), indices, [], swell);
                continue;
            }
            let stand_in = StandIn::new(&self.catalogue, source, &indices, &fit, error);
            self.add(&mut shape, Part::default(), sides::visible(&self.catalogue, &indices), [], |vertex| {
                stand_in.dress(source, swell(vertex))
            });
            shape.voxels = stand_in.voxels;
        }
        Some(shape.finish())
>>>>>>> Stashed changes
    }

    fn is_plain(&self, mesh: usize) -> bool {
        let material = &self.model().materials()[self.model().meshes()[mesh].material];
        material.alpha == AlphaMode::Opaque && !material.unlit && material.emissive == Vec3::ZERO
    }

<<<<<<< Updated upstream
    /// The proxy mesh's, and then one for each material.
    fn groups(&self, joins_proxy: impl Fn(usize) -> bool) -> Vec<Group> {
        let material = |mesh: usize| (!joins_proxy(mesh)).then_some(self.model().meshes()[mesh].material);
=======
    /// One for each material, after the stand-in.
    fn groups(&self, is_replaced: impl Fn(usize) -> bool) -> Vec<Group> {
        let material = |mesh: usize| Some(self.model().meshes()[mesh].material).filter(|_| !is_replaced(mesh));
>>>>>>> Stashed changes
        let mut meshes: Vec<usize> = (0..self.model().meshes().len()).collect();
        meshes.sort_by_key(|&mesh| material(mesh));
        let groups = meshes.chunk_by(|&a, &b| material(a) == material(b));
        groups.map(|meshes| Group { material: material(meshes[0]), meshes: meshes.into() }).collect()
    }

<<<<<<< Updated upstream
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
=======
    fn part(&self, group: &Group) -> Part {
        Part {
            material: group.material,
            double_sided: group.material.is_some_and(|material| self.model().materials()[material].double_sided),
            centre: group.meshes.iter().map(|&mesh| self.catalogue.meshes[mesh].1).collect::<Bounds>().centre(),
            ..Part::default()
        }
    }

    fn triangles(&self, source: &Source, group: &Group, level: usize, error: f32) -> Vec<u32> {
        let of = |sound: bool| {
            group
                .meshes
                .iter()
                .filter(move |&&mesh| source.sound[mesh] == sound)
                .flat_map(|&mesh| self.catalogue.triangles(mesh))
        };
        let common = SimplifyOptions::Permissive | SimplifyOptions::PreserveFolds;
        let mut indices = match group.material {
            None => source.simplify(
                of(true).map(|vertex| source.welded[vertex as usize]).collect(),
                error,
                common | SimplifyOptions::Prune,
                false,
            ),
            // Open borders stay put for as long as a crack between two materials could be seen.
            Some(_) if level < FIRST_STAND_IN => {
                source.simplify(of(true).collect(), error, common | SimplifyOptions::LockBorder, true)
            }
            Some(_) => source.simplify(of(true).collect(), error, common | SimplifyOptions::Prune, true),
        };
        indices.extend(of(false));
        indices
    }

    fn add(
        &self,
        shape: &mut Shape,
        part: Part,
        mut indices: Vec<u32>,
        unused: impl IntoIterator<Item = usize>,
        change: impl Fn(PackedVertex) -> PackedVertex,
    ) {
        let vertices = compact(&mut indices, unused).into_iter();
        shape.add(
            part,
            vertices.map(|vertex| (change(self.catalogue.packed(vertex)), self.catalogue.influences(vertex))),
            &indices,
        );
    }
}

/// What `attempt` gives for the largest share of the error that it is found to accept.
fn coarsest<T>(attempt: impl Fn(f32) -> Option<T>) -> Option<T> {
    let (index, mut best) = TRIES.iter().enumerate().find_map(|(index, &share)| Some((index, attempt(share)?)))?;
    if index == 0 {
        return Some(best);
    }
    let (mut failed, mut matched) = (TRIES[index - 1], TRIES[index]);
    for _ in 0..HALVINGS {
        let share = matched.midpoint(failed);
        match attempt(share) {
            Some(coarser) => (matched, best) = (share, coarser),
            None => failed = share,
>>>>>>> Stashed changes
        }
    }
    Some(best)
}
