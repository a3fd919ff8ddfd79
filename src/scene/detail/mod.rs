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

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use meshopt::SimplifyOptions;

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
    material: Option<usize>,
    meshes: Vec<usize>,
}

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
    }

    fn is_plain(&self, mesh: usize) -> bool {
        let material = &self.model().materials()[self.model().meshes()[mesh].material];
        material.alpha == AlphaMode::Opaque && !material.unlit && material.emissive == Vec3::ZERO
    }

    /// One for each material, after the stand-in.
    fn groups(&self, is_replaced: impl Fn(usize) -> bool) -> Vec<Group> {
        let material = |mesh: usize| Some(self.model().meshes()[mesh].material).filter(|_| !is_replaced(mesh));
        let mut meshes: Vec<usize> = (0..self.model().meshes().len()).collect();
        meshes.sort_by_key(|&mesh| material(mesh));
        let groups = meshes.chunk_by(|&a, &b| material(a) == material(b));
        groups.map(|meshes| Group { material: material(meshes[0]), meshes: meshes.into() }).collect()
    }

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
        }
    }
    Some(best)
}
