//! The levels of detail of one model that are on the device, and the task that builds more.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::mesh::GpuMesh;
use super::packed_mesh::PackedMesh;
use crate::gpu::{Result, Uploader};
use crate::lod::LodBuilder;
use crate::render::workers::{Task, Workers};

#[derive(Default)]
pub struct Levels {
    meshes: BTreeMap<usize, GpuMesh>,
    /// Those of `meshes` that are drawn only until their level is built.
    placeholders: BTreeSet<usize>,
    /// One at a time, so that what levels share is worked out once.
    task: Option<Task<Vec<(usize, PackedMesh)>>>,
}

impl Levels {
    /// Starts to build those of these levels that are missing, unless it is building others. Says whether any is.
    pub fn request(&mut self, workers: &Workers, builder: &Arc<LodBuilder>, wanted: &BTreeSet<usize>) -> bool {
        let is_missing = |level: &usize| !self.meshes.contains_key(level) || self.placeholders.contains(level);
        let missing: Vec<usize> = wanted.iter().copied().filter(is_missing).collect();
        if missing.is_empty() {
            return false;
        }
        let builder = builder.clone();
        self.task.get_or_insert_with(|| workers.start(move || build(&builder, missing)));
        true
    }

    /// Afterwards there is a mesh to draw, unless nothing is wanted.
    pub fn load(
        &mut self,
        uploader: &Uploader,
        workers: &Workers,
        builder: &Arc<LodBuilder>,
        wanted: &BTreeSet<usize>,
    ) -> Result<()> {
        if !workers.waits() {
            self.load_placeholders(uploader, builder, wanted)?;
        }
        while self.request(workers, builder, wanted) {
            let Some(built) = workers.take(&mut self.task) else { break };
            for (level, mesh) in built {
                self.meshes.insert(level, GpuMesh::new(uploader, &mesh)?);
                self.placeholders.remove(&level);
            }
        }
        Ok(())
    }

    /// Before any level is built, one frame of a crowd in full could take longer than building them all.
    fn load_placeholders(&mut self, uploader: &Uploader, builder: &LodBuilder, wanted: &BTreeSet<usize>) -> Result<()> {
        if self.meshes.is_empty() && wanted.contains(&0) {
            self.load_first(uploader, builder)?;
        }
        let simplified: Vec<usize> = wanted.range(1..).copied().collect();
        if self.meshes.range(1..).next().is_none() && !simplified.is_empty() {
            for (&level, draft) in simplified.iter().zip(builder.drafts(&simplified)) {
                self.meshes.insert(level, GpuMesh::new(uploader, &PackedMesh::of(builder, draft))?);
                self.placeholders.insert(level);
            }
        }
        Ok(())
    }

    /// Loads the mesh that is quickest to make, to be drawn until others are built.
    pub fn load_first(&mut self, uploader: &Uploader, builder: &LodBuilder) -> Result<()> {
        self.meshes.insert(0, GpuMesh::new(uploader, &PackedMesh::new(builder, 0))?);
        Ok(())
    }

    /// Of two that are as near, the finer.
    pub fn nearest(&self, level: usize) -> Option<&GpuMesh> {
        self.meshes.iter().min_by_key(|&(&own, _)| (own.abs_diff(level), own)).map(|(_, mesh)| mesh)
    }

    /// Turns the simplified levels into placeholders.
    pub fn mark_outdated(&mut self) {
        self.placeholders.extend(self.meshes.keys().filter(|&&level| level > 0));
        self.task = None;
    }
}

fn build(builder: &LodBuilder, levels: Vec<usize>) -> Vec<(usize, PackedMesh)> {
    levels.iter().for_each(|&level| builder.prepare(level));
    levels.into_par_iter().map(|level| (level, PackedMesh::new(builder, level))).collect()
}
