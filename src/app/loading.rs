//! Loads the models that a command names, each with its deformer.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::clip_changes::{ChangeReport, ClipChanges};
use super::error::{Result, no_such_clip};
use super::model_source::{BUILT_IN, SceneSources, import_built_in, with_clips};
use super::prop_args::PropArgs;
use super::terminal::{self, ProgressBar};
use super::vrm_baking;
use crate::import::{ClipFile, Importer, Loaded};
use crate::model::Model;
use crate::scene::{ClipChoice, SceneDescription};
use crate::skinning::{Deformer, Method};

/// Is called, from any thread, with the task's name, the steps done and the steps in all.
pub type ProgressFn<'a> = &'a (dyn Fn(&str, usize, usize) + Sync);

/// The most nodes times different clips that the instances of one model may play. Each clip is sampled, over all
/// nodes, for its bounds and its table before the first frame.
const MAX_NODES_IN_CLIPS: usize = 2_000_000;

#[derive(Clone)]
pub struct LoadOptions {
    pub importer: Importer,
    /// The models of a scene file, which are loaded in place of any paths.
    pub scene: Option<Arc<SceneSources>>,
    /// Files whose clips are added to the models.
    pub clip_files: Vec<PathBuf>,
    pub props: PropArgs,
    pub cage: Option<PathBuf>,
    /// With a cage, how the cage itself is skinned.
    pub method: Method,
    /// With a cage, they are for the cage's clips.
    pub clip_changes: ClipChanges,
}

/// A model that is ready to be put in a scene.
#[derive(Clone)]
pub struct LoadedModel {
    pub path: PathBuf,
    /// Every file that was read for it.
    pub source_files: Vec<PathBuf>,
    pub clip_files: Vec<ClipFile>,
    pub deformer: Deformer,
    pub is_demo: bool,
    pub clip_changes: ChangeReport,
}

/// Loads the demo if there are no paths.
pub fn load(paths: &[PathBuf], options: &LoadOptions, progress: ProgressFn) -> Result<Vec<LoadedModel>> {
    progress("loading", 0, 0);
    let LoadOptions { importer, scene, clip_files, .. } = options;
    let mut imported = match scene {
        Some(scene) => with_clips(scene.import(importer)?, clip_files, importer)?,
        None if paths.is_empty() => {
            let models = BUILT_IN.iter().map(|&(name, _)| import_built_in(name, &[], importer));
            with_clips(models.collect::<Result<_>>()?, clip_files, importer)?
        }
        None => importer.load_all(paths, clip_files)?,
    };
    let mut cage = options.importer.load_all(options.cage.as_slice(), &[])?;
    let animated = if cage.is_empty() { &mut imported } else { &mut cage };
    let mut animated: Vec<_> = animated.iter_mut().map(|own| (own.path.as_path(), &mut own.model)).collect();
    let mut reports = options.clip_changes.apply(&mut animated);
    if let Some(scene) = scene {
        scene.require_shared_names(animated.iter().map(|(_, model)| &**model))?;
        reports = reports.map_err(|error| scene.clip_tools_error(&options.clip_changes.args, error));
    }
    let mut reports = reports?.into_iter();
    // After the clip tools, which know joints by the numbers that they have in the file.
    if let Some(scene) = scene {
        scene.apply_props(&mut imported, importer)?;
    }
    options.props.apply(&mut imported, &options.importer)?;
    let (cage, cage_files) = match cage.pop() {
        Some(cage) => (Some(Arc::new(cage.model)), cage.files),
        None => (None, Vec::new()),
    };
    let mut models = Vec::new();
    for (index, Loaded { path, model, files: mut source_files, clip_files, .. }) in imported.into_iter().enumerate() {
        let is_demo = scene.as_ref().map_or(paths.is_empty(), |scene| scene.models[index].is_built_in);
        source_files.extend(scene.iter().flat_map(|scene| scene.files.clone()));
        source_files.extend_from_slice(&cage_files);
        let deformer = build_deformer(model.into(), cage.clone(), options.method, progress).map_err(|error| {
            let cage_path = options.cage.clone().unwrap_or_default();
            format!("cannot deform {} by {}: {error}", path.display(), cage_path.display())
        })?;
        if let Some(scene) = scene {
            scene.require_names(index, deformer.posed_model())?;
        }
        let clip_changes = reports.next().unwrap_or_default();
        models.push(LoadedModel { path, source_files, clip_files, deformer, is_demo, clip_changes });
    }
    Ok(models)
}

/// As [`load`], with a progress bar and warnings on the terminal. Some model must have the chosen clip.
pub fn load_for_command(paths: &[PathBuf], options: &LoadOptions, clip: &ClipChoice) -> Result<Vec<LoadedModel>> {
    let bar = ProgressBar::new();
    let models = load(paths, options, &|task, done, total| bar.show(task, done, total))?;
    drop(bar);
    for LoadedModel { path, deformer, clip_changes, .. } in &models {
        warn_of_findings(path, deformer.model());
        clip_changes.print_notes(path);
        let outside = deformer.cage().map_or(0, |cage| cage.vertices_outside());
        if outside > 0 {
            terminal::warn(format_args!("{}: {outside} vertices lie outside the cage", path.display()));
        }
    }
    require_clip(&models, clip)?;
    Ok(models)
}

/// One model with the clips of `clip_files`, for a command that neither deforms nor draws it.
pub fn import_one(path: &Path, importer: &Importer, clip_files: &[PathBuf]) -> Result<Loaded> {
    let bar = ProgressBar::new();
    bar.show("loading", 0, 0);
    let importer = importer.clone().defer_textures(true);
    Ok(importer.load_all(&[path.into()], clip_files)?.pop().ok_or("there is no model")?)
}

/// With a cage, `method` is how the cage itself is skinned.
pub fn build_deformer(
    model: Arc<Model>,
    cage: Option<Arc<Model>>,
    method: Method,
    progress: ProgressFn,
) -> Result<Deformer> {
    let skin = |model| {
        let model = vrm_baking::for_playing(&model, None);
        Deformer::with_progress(model, method, &|done, total| progress("finding centres of rotation", done, total))
    };
    Ok(match cage {
        Some(cage) => Deformer::caged(model, skin(cage), &|done, total| progress("binding the cage", done, total))?,
        None => skin(model),
    })
}

pub fn warn_of_findings(path: &Path, model: &Model) {
    for finding in model.findings() {
        terminal::warn(format_args!("{}: {finding}", path.display()));
    }
    for prop in model.attachments().iter().map(|attachment| &attachment.prop) {
        let path = prop.path.as_deref().unwrap_or(path).display();
        prop.findings().iter().for_each(|finding| terminal::warn(format_args!("{path}: {finding}")));
    }
}

/// Fails if the scene would play so many different clips that its first frame would take minutes.
pub fn require_few_enough_clips(models: &[LoadedModel], description: &SceneDescription) -> Result<()> {
    for (index, LoadedModel { path, deformer, .. }) in models.iter().enumerate() {
        let (own, model) = (description.model(index), deformer.posed_model());
        let count = description.instances.or(own.count).unwrap_or(1);
        let players = (0..count).map(|index| description.player_of(own, model, index));
        let clips = players.map(|player| player.clip).collect::<HashSet<_>>().len();
        let nodes = model.skeleton().len();
        let limit = MAX_NODES_IN_CLIPS / nodes;
        if clips > limit {
            let path = path.display();
            let advice = "choose one with --clip, or fewer --instances";
            return Err(format!(
                "{path} has {nodes} nodes, so at most {limit} of its clips can play at once; {advice}"
            )
            .into());
        }
    }
    Ok(())
}

fn require_clip(models: &[LoadedModel], choice: &ClipChoice) -> Result<()> {
    let ClipChoice::Named(wanted) = choice else { return Ok(()) };
    let animated = || models.iter().map(|model| model.deformer.posed_model());
    if animated().any(|model| choice.find_in(model).is_some()) {
        return Ok(());
    }
    Err(no_such_clip(wanted, animated().map(|model| &**model)))
}
