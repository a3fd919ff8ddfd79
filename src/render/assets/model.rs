//! A model's meshes, materials and morph targets on the device: all that does not depend on its clips.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::materials::Materials;
use super::mesh::GpuMesh;
use super::morphs::{self, MorphRange};
use super::packed_mesh::PackedMesh;
use crate::gpu::{Result, Table, Uploader};
use crate::lod::LodBuilder;
use crate::model::Model;
use crate::scene::Actor;

pub struct ModelAssets {
    pub lod_builder: LodBuilder,
    /// The levels of detail that have been needed so far.
    pub meshes: BTreeMap<usize, GpuMesh>,
    pub materials: Materials,
    pub morphs: Vec<MorphRange>,
    /// Each slot's joint, and then the morph targets' deltas.
    pub table: Table,
}

impl ModelAssets {
    pub fn new(uploader: &Uploader, actor: &Actor) -> Result<Self> {
        let model = actor.lod_source();
        let (texels, morphs) = morphs::model_table(model);
        Ok(Self {
            lod_builder: LodBuilder::new(model.clone()),
            meshes: BTreeMap::new(),
            materials: Materials::new(uploader, model)?,
            morphs,
            table: uploader.table(&texels, "the morph targets")?,
        })
    }

    pub fn is_compatible_with(&self, actor: &Actor) -> bool {
        self.lod_builder.model().shares_skin_with(actor.deformer().model())
    }

    /// Frees the simplified levels if they were built from another clone of the model.
    pub fn set_lod_source(&mut self, model: &Arc<Model>) {
        if !Arc::ptr_eq(self.lod_builder.model(), model) {
            self.lod_builder = LodBuilder::new(model.clone());
            self.meshes.retain(|&level, _| level == 0);
        }
    }

    pub fn load_levels(&mut self, uploader: &Uploader, levels: impl Iterator<Item = usize>) -> Result<()> {
        let missing: BTreeSet<usize> = levels.filter(|level| !self.meshes.contains_key(level)).collect();
        let builder = &self.lod_builder;
        missing.iter().for_each(|&level| builder.prepare(level));
        let built: Vec<_> = missing.into_par_iter().map(|level| (level, PackedMesh::new(builder, level))).collect();
        for (level, mesh) in built {
            self.meshes.insert(level, GpuMesh::new(uploader, &mesh)?);
        }
        Ok(())
    }
}
