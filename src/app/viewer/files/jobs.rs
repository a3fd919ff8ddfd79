//! The slow work on models that runs in the background: loading, rebinding and saving.

use std::path::PathBuf;
use std::sync::Arc;

use super::command::OpenAs;
use crate::app::error::Result;
use crate::app::loading::{self, LoadOptions, LoadedModel, ProgressFn};
use crate::app::setup::Setup;
use crate::app::stage::Stage;
use crate::app::viewer::changes::{ImportedClips, LoadedProp};
use crate::app::viewer::dialog::{CloseReason, OpenedScene, PendingSave};
use crate::app::viewer::documents::{Restored, encode};
use crate::app::viewer::retargeting::Corrected;
use crate::app::viewer::watch::{Stamp, stamp};
use crate::app::vrm_baking;
use crate::model::Model;
use crate::scene::Environment;
use crate::skinning::{Deformer, Method, Technique};

pub enum JobOutput {
    Opened(Vec<PathBuf>, Vec<LoadedModel>),
    /// They could be opened, or give their clips to the selected model.
    ModelOrClips(Vec<PathBuf>, Vec<LoadedModel>),
    /// The one file could be opened, or attached to the selected joint.
    ModelOrProp(Vec<PathBuf>, Vec<LoadedModel>),
    PropLoaded {
        actor: usize,
        prop: LoadedProp,
    },
    Reloaded(Vec<LoadedModel>),
    /// A new scene of these models.
    LaidOut {
        stage: Box<Stage>,
        models: Vec<LoadedModel>,
        change: SceneChange,
    },
    SceneOpened(Box<OpenedScene>),
    ClipsAdded {
        actor: usize,
        imported: Box<ImportedClips>,
    },
    Corrected {
        actor: usize,
        corrected: Box<Corrected>,
    },
    Environment(PathBuf, Environment),
    MapSaved(PathBuf),
    Restored {
        actor: usize,
        restored: Box<Restored>,
    },
    /// With a deformer for each actor.
    MethodChanged(Method, Vec<Deformer>),
    Saved(SavedFile),
    NotSaved(PendingSave),
}

/// What a new scene is made from, which decides what is kept of the old one.
#[derive(Clone, Copy)]
pub enum SceneChange {
    /// Other models, to be drawn in the same way and framed.
    Models,
    /// A scene file, which brings its own look and camera.
    SceneFile,
    /// A new version of the open scene file, which leaves the camera alone.
    SceneFileWithSameCamera,
}

#[derive(Clone)]
pub struct SavedFile {
    pub actor: usize,
    pub path: PathBuf,
    pub stamp: Stamp,
    pub warnings: Vec<String>,
    pub then_close: Option<CloseReason>,
}

/// Files with clips and no mesh add them to the model of `actor`, which `target` deforms. Those without clips make
/// a new scene.
pub fn open(
    paths: Vec<PathBuf>,
    open_as: OpenAs,
    options: &LoadOptions,
    (actor, target): (usize, &Deformer),
    progress: ProgressFn,
) -> Result<JobOutput> {
    if open_as != OpenAs::Clips {
        let models = loading::load(&paths, options, progress)?;
        let all = |test: fn(&Model) -> bool| models.iter().all(|loaded| test(loaded.deformer.model()));
        let can_take_clips = target.cage().is_none() && !target.model().meshes().is_empty();
        let offers_clips = can_take_clips && all(|model| !model.clips().is_empty());
        if !offers_clips || !all(|model| model.meshes().is_empty()) {
            let is_rigged = !target.model().joints().is_empty() || !target.model().morph_names().is_empty();
            let asks = offers_clips && is_rigged && open_as == OpenAs::Ask;
            return Ok(if asks { JobOutput::ModelOrClips(paths, models) } else { JobOutput::Opened(paths, models) });
        }
    } else if target.cage().is_some() {
        return Err("a model under a cage cannot take clips".into());
    }
    let mut imported = Box::new(ImportedClips::new(target.model().authored(), paths, &options.importer, None)?);
    imported.played = Some(vrm_baking::for_playing(&Arc::new(imported.model.clone()), Some(target.model())));
    Ok(JobOutput::ClipsAdded { actor, imported })
}

pub fn open_scene(setup: Setup, is_reload: bool, progress: ProgressFn) -> Result<JobOutput> {
    let (description, models) = (setup.description()?, loading::load(&setup.paths, &setup.load_options, progress)?);
    loading::require_few_enough_clips(&models, &description)?;
    Ok(JobOutput::SceneOpened(Box::new(OpenedScene { setup, description, models, is_reload })))
}

/// Turns the opening of one file that has no joints into the question whether it is a prop.
pub fn offer_as_prop(output: JobOutput) -> JobOutput {
    let is_rigid = |models: &[LoadedModel]| matches!(models, [only] if only.deformer.model().joints().is_empty());
    match output {
        JobOutput::Opened(paths, models) if is_rigid(&models) => JobOutput::ModelOrProp(paths, models),
        other => other,
    }
}

/// Stops short of replacing a file if there are warnings beyond those that `save` lists as seen.
pub fn save(model: &Model, save: PendingSave) -> Result<JobOutput> {
    let PendingSave { actor, path, warnings: seen, then_close } = save;
    let (glb, warnings) = encode(model, &path)?;
    if path.exists() && warnings.iter().any(|warning| !seen.contains(warning)) {
        return Ok(JobOutput::NotSaved(PendingSave { actor, path, warnings, then_close }));
    }
    glb.write(&path)?;
    Ok(JobOutput::Saved(SavedFile { actor, stamp: stamp(&path), path, warnings, then_close }))
}

pub fn change_method(deformers: &[Deformer], method: Method, progress: ProgressFn) -> Result<JobOutput> {
    let mut rebuilt = Vec::new();
    for deformer in deformers {
        if method == Method::CentresOfRotation && matches!(deformer.technique(), Technique::Centres(_)) {
            rebuilt.push(deformer.clone());
            continue;
        }
        let cage = deformer.cage().map(|_| deformer.posed_model().clone());
        rebuilt.push(loading::build_deformer(deformer.model().clone(), cage, method, progress)?);
    }
    Ok(JobOutput::MethodChanged(method, rebuilt))
}
