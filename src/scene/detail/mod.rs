//! Levels of detail, each made when a frame first needs it.
//!
//! Near levels keep every material, seam and normal, and only drop vertices. From the size of a
//! thumbnail down, that stops paying: seams and separate pieces hold the count up. There, all plain
//! surfaces are welded into one stand-in, which is fitted to pictures of the full model.

mod canvas;
mod source;
mod stand_in;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::Affine3A;
use meshopt::SimplifyOptions;

use self::source::Source;
use self::stand_in::StandIn;
use super::{PackedVertex, Part, Shape};
use crate::animation::Player;
use crate::math::Bounds;
use crate::model::{Influence, Model};
use crate::skinning::{Deformer, Method, Poser};

/// The error of each level, as a share of the model's diagonal. The first is the model itself.
pub(super) const LEVELS: [f32; 12] =
    [0.0, 0.002, 0.004, 0.008, 0.0156, 0.022, 0.031, 0.044, 0.0625, 0.088, 0.125, 0.177];
/// The first level that uses a stand-in: the model is 64 pixels across.
const FIRST_STAND_IN: usize = 4;

pub(crate) struct Detail {
    model: Arc<Model>,
    /// For each mesh, where it is among all vertices, and its bounds at rest.
    meshes: Vec<(Range<usize>, Bounds)>,
    size: f32,
    source: OnceLock<Source>,
    stand_in: OnceLock<StandIn>,
}

impl Detail {
    pub fn new(model: Arc<Model>) -> Self {
        let mut poser = Poser::default();
        let rest = Deformer::new(model.clone(), Method::Linear).deformed(poser.play(
            &model,
            &Player::REST,
            Affine3A::IDENTITY,
        ));
        let mut meshes: Vec<(Range<usize>, Bounds)> = Vec::new();
        for mesh in model.meshes() {
            let start = meshes.last().map_or(0, |(before, _)| before.end);
            let range = start..start + mesh.vertices.len();
            meshes.push((range.clone(), rest[range].iter().map(|vertex| vertex.position).collect()));
        }
        let size = meshes.iter().map(|(_, bounds)| *bounds).collect::<Bounds>().diagonal();
        Self { model, meshes, size, source: OnceLock::new(), stand_in: OnceLock::new() }
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The diagonal at rest.
    pub fn size(&self) -> f32 {
        self.size
    }

    /// Works out what `level` shares with others. Call it before making several levels on the thread pool.
    pub fn prepare(&self, level: usize) {
        self.stand_in(level);
    }

    pub fn shape(&self, level: usize) -> Shape {
        let (source, stand_in) = (self.source(level), self.stand_in(level));
        let material = |mesh: usize| self.model.meshes()[mesh].material;
        let mut meshes: Vec<usize> =
            (0..self.meshes.len()).filter(|&mesh| stand_in.is_none_or(|own| !own.replaces(mesh))).collect();
        meshes.sort_by_key(|&mesh| material(mesh));

        let mut shape = Shape::default();
        for group in meshes.chunk_by(|&a, &b| material(a) == material(b)) {
            let mut indices = self.triangles(group, level);
            // The full level keeps even the vertices that no triangle uses, for those who read it back.
            let all = group.iter().filter(|_| level == 0).flat_map(|&mesh| self.meshes[mesh].0.clone());
            let used = compact(&mut indices, all.map(|vertex| vertex as u32));
            let part = Part {
                material: Some(material(group[0])),
                double_sided: self.model.materials()[material(group[0])].double_sided,
                centre: group.iter().map(|&mesh| self.meshes[mesh].1).collect::<Bounds>().centre(),
                ..Part::default()
            };
            shape.add(part, self.vertices(&used), &indices);
        }
        if let Some((source, stand_in)) = source.zip(stand_in) {
            let fitted = stand_in.fit(source, LEVELS[level]);
            let vertices = self
                .vertices(&fitted.sources)
                .enumerate()
                .map(|(index, (vertex, pulls))| (fitted.dress(index, vertex), pulls));
            shape.add(Part { double_sided: fitted.double_sided, ..Part::default() }, vertices, &fitted.indices);
        }
        shape.finish()
    }

    /// None for a model that is hidden at rest, which gives nothing to measure an error by.
    fn source(&self, level: usize) -> Option<&Source> {
        (level > 0 && self.size.is_normal()).then(|| self.source.get_or_init(|| Source::new(&self.model, self.size)))
    }

    fn stand_in(&self, level: usize) -> Option<&StandIn> {
        let source = self.source(level).filter(|_| level >= FIRST_STAND_IN)?;
        Some(self.stand_in.get_or_init(|| StandIn::new(&self.model, source)))
    }

    /// The triangles of some meshes with one material, as indices among all vertices.
    fn triangles(&self, meshes: &[usize], level: usize) -> Vec<u32> {
        let source = self.source(level);
        let (mut whole, mut simple) = (Vec::new(), Vec::new());
        for &mesh in meshes {
            let vertices = &self.meshes[mesh].0;
            let list =
                if source.is_some_and(|source| source.is_sound(vertices.clone())) { &mut simple } else { &mut whole };
            list.extend(
                self.model.meshes()[mesh].triangles.as_flattened().iter().map(|corner| vertices.start as u32 + corner),
            );
        }
        // Open borders stay put for as long as a crack between two materials could be seen.
        let options = if level < FIRST_STAND_IN { SimplifyOptions::LockBorder } else { SimplifyOptions::Prune };
        whole.extend(
            source.iter().flat_map(|source| {
                source.simplify(&simple, LEVELS[level], options | SimplifyOptions::Permissive, true)
            }),
        );
        whole
    }

    fn vertices(&self, sources: &[u32]) -> impl Iterator<Item = (PackedVertex, &[Influence])> {
        sources.iter().map(|&source| {
            let index = self.meshes.partition_point(|(range, _)| range.end <= source as usize);
            let (mesh, base) = (&self.model.meshes()[index], self.meshes[index].0.start);
            (PackedVertex::new(mesh, base, source as usize - base), mesh.vertices.influences.of(source as usize - base))
        })
    }
}

/// Renumbers `indices` from 0 in order of first use, and says which vertex each number stands for.
/// Vertices of `also` that no triangle uses come last.
fn compact(indices: &mut [u32], also: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let mut numbers = HashMap::new();
    let mut used = Vec::new();
    let mut number = |vertex: u32| {
        *numbers.entry(vertex).or_insert_with(|| {
            used.push(vertex);
            used.len() as u32 - 1
        })
    };
    indices.iter_mut().for_each(|index| *index = number(*index));
    also.into_iter().for_each(|vertex| _ = number(vertex));
    used
}
