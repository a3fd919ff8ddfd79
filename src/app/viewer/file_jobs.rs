//! The slow work on models that runs in the background: loading, rebinding and saving.

use std::path::PathBuf;

use super::dialog::{CloseReason, PendingSave};
use super::restore::Restored;
use super::watch::{Stamp, stamp};
use crate::app::error::Result;
use crate::app::loading::{self, LoadOptions, LoadedModel, ProgressFn};
use crate::export::{Glb, GlbOptions};
use crate::model::Model;
use crate::skinning::{Deformer, Method};

pub enum JobOutput {
    Opened(Vec<PathBuf>, Vec<LoadedModel>),
    Reloaded(Vec<LoadedModel>),
    ClipsAdded {
        actor: usize,
        files: Vec<PathBuf>,
        model: Box<Model>,
    },
    Restored {
        actor: usize,
        restored: Box<Restored>,
    },
    /// With a deformer for each actor.
    MethodChanged(Method, Vec<Deformer>),
    Saved(SavedFile),
    NotSaved(PendingSave),
}

pub struct SavedFile {
    pub actor: usize,
    pub path: PathBuf,
    pub stamp: Stamp,
    pub warnings: Vec<String>,
    pub then_close: Option<CloseReason>,
}

/// Files with clips and no mesh add them to the model of `actor`, which `target` deforms. Any others make a new scene.
pub fn open(
    paths: Vec<PathBuf>,
    options: &LoadOptions,
    actor: usize,
    target: &Deformer,
    progress: ProgressFn,
) -> Result<JobOutput> {
    let models = loading::load(&paths, options, progress)?;
    let has_only_clips = |model: &Model| model.meshes().is_empty() && !model.clips().is_empty();
    let can_take_clips = target.cage().is_none() && !target.model().meshes().is_empty();
    if !can_take_clips || !models.iter().all(|loaded| has_only_clips(loaded.deformer.model())) {
        return Ok(JobOutput::Opened(paths, models));
    }
    let mut model = Model::clone(target.model());
    for path in &paths {
        model = options.importer.add_clips(&model, path)?;
    }
    Ok(JobOutput::ClipsAdded { actor, files: paths, model: Box::new(model) })
}

/// Stops short of replacing a file if there are warnings beyond those that `save` lists as seen.
pub fn save(model: &Model, save: PendingSave) -> Result<JobOutput> {
    let PendingSave { actor, path, warnings: seen, then_close } = save;
    let glb = Glb::new(model, GlbOptions::default()).map_err(|cause| cause.at(&path))?;
    let warnings = glb.report().warnings.clone();
    if path.exists() && warnings.iter().any(|warning| !seen.contains(warning)) {
        return Ok(JobOutput::NotSaved(PendingSave { actor, path, warnings, then_close }));
    }
    glb.write(&path)?;
    Ok(JobOutput::Saved(SavedFile { actor, stamp: stamp(&path), path, warnings, then_close }))
}

pub fn change_method(deformers: &[Deformer], method: Method, progress: ProgressFn) -> Result<JobOutput> {
    let mut rebuilt = Vec::new();
    for deformer in deformers {
        let cage = deformer.cage().map(|_| deformer.posed_model().clone());
        rebuilt.push(loading::build_deformer(deformer.model().clone(), cage, method, progress)?);
    }
    Ok(JobOutput::MethodChanged(method, rebuilt))
}
