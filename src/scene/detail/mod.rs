//! Levels of detail, each made when a frame first needs it.
//!
//! Near levels keep every material, seam and normal, and only drop vertices. From the size of a
//! thumbnail down, that stops paying: seams and separate pieces hold the count up. There, all plain
//! surfaces are welded into one stand-in, which is fitted to pictures of the full model.

mod canvas;
mod source;
mod stand_in;

use std::sync::{Arc, OnceLock};

use glam::Affine3A;
use meshopt::SimplifyOptions;

use self::source::Source;
use self::stand_in::StandIn;
use super::{PackedVertex, Shape};
use crate::animation::Player;
use crate::math::Bounds;
use crate::model::Model;
use crate::skinning::{Deformer, Method, Poser};

/// The error of each level, as a share of the model's diagonal. The first is the model itself.
pub(super) const LEVELS: [f32; 12] = [0.0, 0.002, 0.004, 0.008, 0.0156, 0.022, 0.031, 0.044, 0.0625, 0.088, 0.125, 0.177];
/// The first level that uses a stand-in: the model is 64 pixels across.
const FIRST_STAND_IN: usize = 4;

pub(crate) struct Detail {
    model: Arc<Model>,
    size: f32,
    source: OnceLock<Source>,
    stand_in: OnceLock<StandIn>,
}

impl Detail {
    pub fn new(model: Arc<Model>) -> Self {
        Self { model, size: 0.0, source: OnceLock::new(), stand_in: OnceLock::new() }.measured()
    }

    fn measured(self) -> Self {
        let mut poser = Poser::default();
        let rest = Deformer::new(self.model.clone(), Method::Linear).deformed(poser.play(&self.model, &Player::REST, Affine3A::IDENTITY));
        Self { size: rest.iter().map(|vertex| vertex.position).collect::<Bounds>().diagonal(), ..self }
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The diagonal at rest.
    pub fn size(&self) -> f32 {
        self.size
    }

    pub fn shape(&self, level: usize) -> Shape {
        let mut shape = Shape::default();
        // A model that is hidden at rest gives nothing to measure an error by.
        let source = (level > 0 && self.size.is_normal()).then(|| self.source.get_or_init(|| Source::new(&self.model, self.size)));
        let stand_in = source.filter(|_| level >= FIRST_STAND_IN);
        let stand_in = stand_in.map(|source| (source, self.stand_in.get_or_init(|| StandIn::new(&self.model, source))));

        for (material, look) in self.model.materials().iter().enumerate() {
            if stand_in.is_some_and(|(_, stand_in)| stand_in.replaces(material)) {
                continue;
            }
            let mut indices = self.triangles_of(material);
            if let Some(source) = source.filter(|source| source.is_sound(&indices)) {
                // Open borders stay put while a crack between two materials could be seen.
                let options = if stand_in.is_some() { SimplifyOptions::Permissive | SimplifyOptions::Prune } else { SimplifyOptions::LockBorder };
                indices = source.simplify(&indices, LEVELS[level], options, true);
            }
            let used = compact(&mut indices, level == 0, self.vertices_of(material));
            shape.add(Some(material), look.double_sided, self.vertices(&used), &indices);
        }
        if let Some((source, stand_in)) = stand_in {
            let fitted = stand_in.fit(source, LEVELS[level]);
            let vertices = self.vertices(&fitted.sources).enumerate().map(|(index, (vertex, pulls))| (fitted.dress(index, vertex), pulls));
            shape.add(None, fitted.double_sided, vertices, &fitted.indices);
        }
        shape.finish()
    }

    /// Each mesh's first index among all vertices.
    fn bases(&self) -> impl Iterator<Item = usize> {
        self.model.meshes().iter().scan(0, |next, mesh| Some(std::mem::replace(next, *next + mesh.vertices.len())))
    }

    fn triangles_of(&self, material: usize) -> Vec<u32> {
        let meshes = self.model.meshes().iter().zip(self.bases()).filter(|(mesh, _)| mesh.material == material);
        meshes.flat_map(|(mesh, base)| mesh.triangles.as_flattened().iter().map(move |corner| base as u32 + corner)).collect()
    }

    fn vertices_of(&self, material: usize) -> impl Iterator<Item = u32> {
        let meshes = self.model.meshes().iter().zip(self.bases()).filter(move |(mesh, _)| mesh.material == material);
        meshes.flat_map(|(mesh, base)| base as u32..(base + mesh.vertices.len()) as u32)
    }

    fn vertices(&self, sources: &[u32]) -> impl Iterator<Item = (PackedVertex, &[crate::model::Influence])> {
        let bases: Vec<usize> = self.bases().collect();
        sources.iter().map(move |&source| {
            let index = bases.partition_point(|&base| base <= source as usize) - 1;
            let (mesh, base) = (&self.model.meshes()[index], bases[index]);
            (PackedVertex::new(mesh, base, source as usize - base), mesh.vertices.influences.of(source as usize - base))
        })
    }
}

/// Renumbers `indices` from 0 in order of first use, and says which vertex each number stands for.
/// With `keep_all`, those of `all` that no triangle uses come after.
fn compact(indices: &mut [u32], keep_all: bool, all: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut numbers = std::collections::HashMap::new();
    let mut used = Vec::new();
    let mut number = |vertex: u32| {
        *numbers.entry(vertex).or_insert_with(|| {
            used.push(vertex);
            used.len() as u32 - 1
        })
    };
    indices.iter_mut().for_each(|index| *index = number(*index));
    all.filter(|_| keep_all).for_each(|vertex| _ = number(vertex));
    used
}
