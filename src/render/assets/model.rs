//! A model's meshes, materials and morph targets on the device: all that does not depend on its clips.

use std::sync::Arc;

use glam::UVec2;

use super::levels::Levels;
use super::materials::Materials;
use super::mesh::GpuMesh;
use super::morphs::{self, MorphRange};
use super::textures;
use crate::gpu::{Result, Table, Uploader};
use crate::lod::LodBuilder;
use crate::model::Model;
use crate::render::workers::Workers;
use crate::scene::Actor;

pub struct ModelAssets {
    pub lod_builder: Arc<LodBuilder>,
    levels: Levels,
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
            lod_builder: Arc::new(LodBuilder::new(model.clone())),
            levels: Levels::default(),
            materials: Materials::new(uploader, model)?,
            morphs,
            table: uploader.table(&texels, "the morph targets")?,
        })
    }

    pub fn texture_sizes(&self) -> impl Iterator<Item = UVec2> {
        self.materials.textures.sizes(self.lod_builder.model())
    }

    /// Loads a first mesh, and its textures as large as they may be when all of `sizes` must fit.
    pub fn preload(&mut self, uploader: &Uploader, sizes: &[UVec2]) -> Result<()> {
        let max_side = textures::max_side(uploader.device(), sizes);
        self.materials.textures.load(uploader, self.lod_builder.model(), max_side)?;
        self.levels.load_first(uploader, &self.lod_builder)
    }

    pub fn is_compatible_with(&self, actor: &Actor) -> bool {
        self.lod_builder.model().shares_skin_with(actor.deformer().model())
    }

    /// Has the simplified levels built again if they came from another clone of the model.
    pub fn set_lod_source(&mut self, model: &Arc<Model>) {
        if !Arc::ptr_eq(self.lod_builder.model(), model) {
            self.lod_builder = Arc::new(LodBuilder::new(model.clone()));
            self.levels.mark_outdated();
        }
    }

    /// Starts on the levels that [`load_levels`](Self::load_levels) will wait for, so that models are built together.
    pub fn request_levels(&mut self, workers: &Workers, levels: impl Iterator<Item = usize>) {
        if workers.waits() {
            self.levels.request(workers, &self.lod_builder, &levels.collect());
        }
    }

    /// Brings these levels to the device. If the frame does not wait, those not yet built follow in a later call.
    pub fn load_levels(
        &mut self,
        uploader: &Uploader,
        workers: &Workers,
        levels: impl Iterator<Item = usize>,
    ) -> Result<()> {
        self.levels.load(uploader, workers, &self.lod_builder, &levels.collect())
    }

    /// The mesh that is drawn for this level now: its own if that is loaded, and else the nearest that is.
    ///
    /// # Panics
    ///
    /// If [`load_levels`](Self::load_levels) has never succeeded with a level.
    pub fn mesh(&self, level: usize) -> &GpuMesh {
        self.levels.nearest(level).expect("a level has been loaded")
    }
}
