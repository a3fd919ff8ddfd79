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
    /// Afterwards there is a mesh to draw, unless nothing is wanted.
    pub fn load(
        &mut self,
        uploader: &Uploader,
        workers: &Workers,
        builder: &Arc<LodBuilder>,
        wanted: &BTreeSet<usize>,
    ) -> Result<()> {
        if !wanted.is_empty() && !workers.waits() && self.meshes.is_empty() {
            self.load_first(uploader, builder)?;
        }
        loop {
            let is_missing = |level: &usize| !self.meshes.contains_key(level) || self.placeholders.contains(level);
            let missing: Vec<usize> = wanted.iter().copied().filter(is_missing).collect();
            if missing.is_empty() {
                return Ok(());
            }
            let builder = builder.clone();
            self.task.get_or_insert_with(|| workers.start(move || build(&builder, missing)));
            let Some(built) = workers.take(&mut self.task) else { return Ok(()) };
            for (level, mesh) in built {
                self.meshes.insert(level, GpuMesh::new(uploader, &mesh)?);
                self.placeholders.remove(&level);
            }
        }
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
