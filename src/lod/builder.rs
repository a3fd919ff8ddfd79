//! Builds one level of detail: the coarsest simplification that still matches the reference views.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use glam::Vec3;
use rayon::prelude::*;

use super::draft::drafts;
use super::fit::{Fit, FittingView};
use super::levels::{FIRST_PROXY_LEVEL, LEVEL_ERRORS};
use super::mesh::{LodMesh, LodVertex, Submesh};
use super::opacity::is_see_through;
use super::parts::{PartKind, Parts};
use super::proxy::ProxyMesh;
use super::reduction::Reductions;
use super::reference_view::{ReferenceFragment, ReferenceView};
use super::search::Search;
use super::simplifier::{Settings, Simplifier};
use super::vertex_pool::VertexPool;
use super::visible_faces::visible_faces;
use crate::math::Bounds;
use crate::model::{AlphaMode, Mesh, Model};

/// A level is compared with other views than it is fitted to, so that it must match from any side.
const REFERENCE_VIEWS: usize = 24;
const FITTING_VIEWS: usize = 40;
/// A proxy mesh of no more triangles than this is tried with other settings too, as is one that is needlessly exact.
const SMALL_PROXY: usize = 120;
/// The most that the simplifier is allowed on a part whose vertices stay where they are, in errors of the level.
const MAX_UNFITTED_FACTOR: f32 = 1.6;

/// Builds the levels of detail of one model. Its clips decide the poses in which a level must match it.
pub struct LodBuilder {
    pool: Arc<VertexPool>,
    analysis: OnceLock<Analysis>,
    proxy_analysis: OnceLock<ProxyAnalysis>,
}

/// What all simplified levels share.
struct Analysis {
    simplifier: Simplifier,
    reductions: Reductions,
    /// For each mesh, its part in a level that has a proxy mesh.
    kinds: Vec<PartKind>,
    /// What the views show.
    reference: Parts,
    views: Vec<ReferenceView>,
}

/// What all levels with a proxy mesh share.
struct ProxyAnalysis {
    /// For each of the reference views.
    fragments: Vec<Vec<ReferenceFragment>>,
    fitting_views: Vec<FittingView>,
}

impl LodBuilder {
    /// A builder for this model. The costly work waits for the first level past 0.
    pub fn new(model: Arc<Model>) -> Self {
        Self { pool: Arc::new(VertexPool::new(model)), analysis: OnceLock::new(), proxy_analysis: OnceLock::new() }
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

    /// Does the work that `level` shares with others. Call it before building several levels at once, or each may
    /// do that work.
    pub(crate) fn prepare(&self, level: usize) {
        if let Some(analysis) = self.analysis(level) {
            self.proxy_analysis(analysis, level);
        }
    }

    /// The mesh at this level, or the full model where nothing simpler matches. A level past the coarsest gives that.
    /// It runs on the current rayon pool, and depends only on the model and the level.
    pub fn build(&self, level: usize) -> LodMesh {
        let level = level.min(LEVEL_ERRORS.len() - 1);
        let simplified = self.analysis(level).and_then(|analysis| self.simplified(analysis, level));
        simplified.unwrap_or_else(|| self.full())
    }

    /// A rough mesh for each of these levels, which must rise and exist. It takes a small part of the time.
    pub(crate) fn drafts(&self, levels: &[usize]) -> Vec<LodMesh> {
        let assemble = |meshes: Vec<Vec<u32>>| {
            let mut lod = LodMesh::default();
            for material in 0..self.model().materials().len() {
                let indices = self.meshes_of(material).flat_map(|mesh| &meshes[mesh]).copied().collect();
                lod.add(self.submesh(material), indices, 0..0, |vertex| self.pool.vertex(vertex));
            }
            lod
        };
        drafts(&self.pool, levels).into_iter().map(assemble).collect()
    }

    /// None for a model that is hidden at rest, which gives nothing to measure an error by.
    fn analysis(&self, level: usize) -> Option<&Analysis> {
        let analyse = || {
            let (model, simplifier) = (self.model(), Simplifier::new(&self.pool));
            let reductions = Reductions::new(&self.pool, &simplifier);
            let see_through: Vec<bool> =
                (0..model.materials().len()).map(|index| is_see_through(model, index)).collect();
            let kind = |(index, mesh): (usize, &Mesh)| PartKind {
                material: (!self.is_plain(index) || !simplifier.can_simplify[index]).then_some(mesh.material),
                see_through: see_through[mesh.material],
            };
            let kinds: Vec<PartKind> = model.meshes().iter().enumerate().map(kind).collect();
            let reference = Parts::new(kinds.iter().copied().zip(reductions.for_level(1).iter().cloned()));
            let views = ReferenceView::all(&self.pool, &reference, REFERENCE_VIEWS);
            Analysis { simplifier, reductions, kinds, reference, views }
        };
        (level > 0 && self.diagonal().is_normal()).then(|| get_or_make(&self.analysis, analyse))
    }

    /// None for a level without a proxy mesh.
    fn proxy_analysis(&self, analysis: &Analysis, level: usize) -> Option<&ProxyAnalysis> {
        let Analysis { kinds, reference, views, .. } = analysis;
        let analyse = || {
            let fitting_views = ReferenceView::all(&self.pool, reference, FITTING_VIEWS);
            ProxyAnalysis {
                fragments: views.par_iter().map(|view| view.fragments(&self.pool, reference)).collect(),
                fitting_views: fitting_views.into_par_iter().map(FittingView::new).collect(),
            }
        };
        let has_proxy = level >= FIRST_PROXY_LEVEL && kinds.iter().any(|kind| kind.material.is_none());
        has_proxy.then(|| get_or_make(&self.proxy_analysis, analyse))
    }

    /// It keeps even the vertices that no triangle uses, for those who read it back.
    fn full(&self) -> LodMesh {
        let mut lod = LodMesh::default();
        for material in 0..self.model().materials().len() {
            let indices = self.meshes_of(material).flat_map(|mesh| self.pool.indices(mesh)).collect();
            let every_vertex = self.meshes_of(material).flat_map(|mesh| self.pool.meshes[mesh].vertices.clone());
            lod.add(self.submesh(material), indices, every_vertex, |vertex| self.pool.vertex(vertex));
        }
        lod
    }

    /// None if no attempt matches the model.
    fn simplified<'a>(&'a self, analysis: &Analysis, level: usize) -> Option<LodMesh> {
        let (error, proxy) = (LEVEL_ERRORS[level], self.proxy_analysis(analysis, level));
        let groups = self.groups(analysis, level);
        let match_with = |search: &mut Search<Fit<'a>>, proxy_settings: Settings| {
            let simplify = |factor: f32| {
                let simplify = |group: &Group| {
                    let own = if level < FIRST_PROXY_LEVEL { Settings::NEAR } else { Settings::DISTANT };
                    let (settings, max_factor) = if group.kind.material.is_some() {
                        (own, MAX_UNFITTED_FACTOR)
                    } else {
                        (proxy_settings, f32::MAX)
                    };
                    let reduced =
                        analysis.simplifier.simplify(&group.reducible, error * factor.min(max_factor), settings);
                    (group.kind, [&reduced[..], &group.fixed].concat())
                };
                Parts::new(groups.par_iter().map(simplify).collect::<Vec<_>>())
            };
            search.run(simplify, |parts| {
                let mut fit = Fit::new(&self.pool, &analysis.simplifier, parts, error);
                if let Some(proxy) = proxy {
                    fit.move_points(&proxy.fitting_views);
                }
                (fit.inflate(&analysis.views), fit)
            });
        };
        let mut search = Search::new();
        match_with(&mut search, Settings::PROXY[0]);
        if proxy.is_some() && (search.triangles() <= SMALL_PROXY || !search.is_tight()) {
            Settings::PROXY[1..].iter().for_each(|&settings| match_with(&mut search, settings));
        }
        let fit = search.into_best()?;

        let (positions, mut parts, mut lod) = (fit.positions(), fit.parts, LodMesh::default());
        if let Some(proxy) = proxy.filter(|_| parts.kinds.iter().any(|kind| kind.material.is_none())) {
            parts = visible_faces(&self.pool, parts, &positions);
            let mut meshes = self.model().meshes().iter().zip(&analysis.kinds);
            let is_blended = meshes.any(|(mesh, &kind)| {
                kind == PartKind::SEE_THROUGH_PROXY && self.model().materials()[mesh.material].alpha == AlphaMode::Blend
            });
            let mesh = ProxyMesh {
                pool: &self.pool,
                parts: &parts,
                positions: &positions,
                rest_positions: parts.vertices.iter().map(|&vertex| analysis.simplifier.positions[vertex]).collect(),
                voxel_size: (error / 2.0).max(LEVEL_ERRORS[FIRST_PROXY_LEVEL]),
                alpha: if is_blended { AlphaMode::Blend } else { AlphaMode::Mask(0.5) },
            };
            mesh.add_to(&mut lod, &analysis.views, &proxy.fragments);
        }
        for material in groups.iter().filter_map(|group| group.kind.material) {
            let triangles = parts.triangles_where(|kind| kind.material == Some(material));
            let mut indices: Vec<u32> = triangles.flat_map(|triangle| parts.triangles[triangle]).collect();
            meshopt::optimize_vertex_cache_in_place(&mut indices, parts.vertices.len());
            let vertex =
                |index: usize| LodVertex { position: positions[index], ..self.pool.vertex(parts.vertices[index]) };
            lod.add(self.submesh(material), indices, 0..0, vertex);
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
        is_physically_lit && material.emissive == Vec3::ZERO && shows_base_color
    }

    /// The proxy mesh's, and then one for each material.
    fn groups(&self, Analysis { simplifier, reductions, kinds, .. }: &Analysis, level: usize) -> Vec<Group> {
        let mut groups = BTreeMap::new();
        for (mesh, indices) in reductions.for_level(level).iter().enumerate() {
            let own = PartKind { material: Some(self.model().meshes()[mesh].material), ..kinds[mesh] };
            let kind = if level < FIRST_PROXY_LEVEL { own } else { kinds[mesh] };
            let group = groups.entry(kind).or_insert(Group { kind, reducible: Vec::new(), fixed: Vec::new() });
            match kind.material {
                None => group.reducible.extend(indices.iter().map(|&index| simplifier.welded[index as usize])),
                Some(_) if simplifier.can_simplify[mesh] => group.reducible.extend(indices),
                Some(_) => group.fixed.extend(indices),
            }
        }
        groups.into_values().collect()
    }

    fn meshes_of(&self, material: usize) -> impl Iterator<Item = usize> + Clone {
        let meshes = self.model().meshes();
        (0..meshes.len()).filter(move |&mesh| meshes[mesh].material == material)
    }

    fn submesh(&self, material: usize) -> Submesh {
        let bounds: Bounds = self.meshes_of(material).map(|mesh| self.pool.meshes[mesh].rest_bounds).collect();
        Submesh {
            material: Some(material),
            double_sided: self.model().materials()[material].double_sided,
            centre: bounds.centre(),
            ..Submesh::default()
        }
    }
}

/// The triangles of meshes that become one part, as indices into the pool.
struct Group {
    kind: PartKind,
    reducible: Vec<u32>,
    fixed: Vec<u32>,
}

/// As `get_or_init`, but it never blocks: a rayon thread that waits inside `make` may take up another call of this.
fn get_or_make<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = make();
        cell.get_or_init(|| value)
    })
}
