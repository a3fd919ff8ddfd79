//! Opening, reloading and saving. Each runs as a background job, and no file is replaced without asking.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::jobs::{self, JobOutput, OpenAs, SavedFile};
use crate::app::args::SceneArgs;
use crate::app::error::Result as JobResult;
use crate::app::loading::{self, LoadOptions, LoadedModel, ProgressFn};
use crate::app::settings::Settings;
use crate::app::setup::Setup;
use crate::app::stage::Stage;
use crate::app::viewer::changes::LoadedProp;
use crate::app::viewer::dialog::{CloseReason, Conflict, Dialog, PendingSave};
use crate::app::viewer::documents::{Document, Documents, restore};
use crate::app::viewer::job::{Job, Progress};
use crate::app::viewer::notices::{Notices, Refusal};
use crate::app::viewer::recovery::{Abandoned, RecoveryFolder};
use crate::app::viewer::retargeting::{Correction, JointPairs};
use crate::app::viewer::selection::{Selected, Selection};
use crate::app::viewer::watch::{FileWatcher, stamp};
use crate::app::{output_path, prop_args, scene_file};
use crate::export::Glb;
use crate::import::Importer;
use crate::model::Model;
use crate::scene::{Actor, Environment, Scene};
use crate::skinning::{Method, Technique};

pub const LAYING_OUT: &str = "laying out the scene";
const SAVING: &str = "saving";

/// Those that save apply to the selected model.
#[derive(Clone)]
pub enum FileCommand {
    ShowOpenDialog,
    ShowSaveDialog,
    ShowSaveSceneDialog,
    ShowAttachDialog,
    /// To the selected joint.
    Attach(PathBuf),
    Open(Vec<PathBuf>, OpenAs),
    /// To where it was last saved; the first time, asks where.
    Save {
        then_close: Option<CloseReason>,
    },
    /// Asks before it replaces a file, unless that is still as this model was last saved.
    SaveAs {
        path: PathBuf,
        then_close: Option<CloseReason>,
    },
    Overwrite {
        path: PathBuf,
        then_close: Option<CloseReason>,
    },
    SaveDespiteWarnings(PendingSave),
    Restore {
        actor: usize,
        edits: Abandoned,
    },
    DeleteRecoveryFile(Abandoned),
}

pub enum FileEvent {
    /// A job has started, or a dialog has opened.
    Started,
    JobFinished(JobResult<JobOutput>),
    ChangedOnDisk,
}

pub struct Files {
    pub dialog: Option<Dialog>,
    pub recovery_folder: RecoveryFolder,
    /// Edits of earlier runs that are still to be offered, each with its actor; the newest first.
    offers: Vec<(usize, Abandoned)>,
    /// What a reload loads; empty for the demo.
    paths: Vec<PathBuf>,
    options: LoadOptions,
    /// What the models were opened with. The stage and `options` have what has been changed since.
    pub settings: Settings,
    /// Those of the command line alone, which hold again for models that no scene file names.
    own_settings: Settings,
    /// The command line, for as long as its files are open. It overrules each version of a scene file.
    args: Option<Box<SceneArgs>>,
    /// Files to open once no job is running.
    queue: Vec<PathBuf>,
    open_as: OpenAs,
    /// Whether the queued files were dropped, and so may be meant for the selected joint.
    may_be_prop: bool,
    job: Option<Job<JobOutput>>,
    /// The file of the last save and its warnings, which saving there again need not ask about.
    last_save: Option<(PathBuf, Vec<String>)>,
    /// With `--watch`.
    watcher: Option<FileWatcher>,
}

impl Files {
    pub fn new(
        Setup { paths, settings, load_options: options }: Setup,
        args: &SceneArgs,
        watcher: Option<FileWatcher>,
        recovery_folder: RecoveryFolder,
    ) -> Self {
        let mut own_settings = Settings::default();
        args.overrule(&mut own_settings);
        Self {
            own_settings,
            dialog: None,
            recovery_folder,
            offers: Vec::new(),
            paths,
            options,
            settings,
            args: Some(Box::new(args.clone())),
            queue: Vec::new(),
            open_as: OpenAs::Ask,
            may_be_prop: false,
            job: None,
            last_save: None,
            watcher,
        }
    }

    /// The skinning method that the models were loaded for.
    pub fn method(&self) -> Method {
        self.options.method
    }

    pub fn importer(&self) -> &Importer {
        &self.options.importer
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    pub fn is_saving(&self) -> bool {
        self.progress().is_some_and(|progress| progress.task == SAVING)
    }

    pub fn progress(&self) -> Option<Progress> {
        self.job.as_ref().map(Job::progress)
    }

    pub fn apply(
        &mut self,
        command: FileCommand,
        documents: &Documents,
        selection: Selection,
        notices: &mut Notices,
    ) -> Result<(), Refusal> {
        let actor = selection.actor;
        let document = &documents[actor];
        match command {
            FileCommand::ShowOpenDialog => self.dialog = Some(Dialog::Open { path: String::new() }),
            FileCommand::ShowSaveDialog => self.dialog = Some(save_dialog(document, None)),
            FileCommand::ShowSaveSceneDialog => {
                let path = self.scene_path().map_or_else(|| document.path.with_file_name("scene.toml"), Into::into);
                self.dialog = Some(Dialog::SaveScene { path: path.to_string_lossy().into() });
            }
            FileCommand::ShowAttachDialog => self.dialog = Some(Dialog::Attach { path: String::new() }),
            FileCommand::Attach(path) => {
                let joint = selection.joint.ok_or(Refusal("select a joint to attach a prop to"))?;
                let importer = self.options.importer.clone();
                self.start("loading", move |_| {
                    let (prop, files) = prop_args::load_prop(&path, &importer)?;
                    Ok(JobOutput::PropLoaded { actor, prop: LoadedProp { prop, files, joint } })
                })?;
            }
            FileCommand::Open(paths, open_as) => {
                self.may_be_prop = open_as == OpenAs::Ask;
                // A model that is dropped on the demo is meant to replace it, and none needs its own clips twice.
                let is_own = |path: &PathBuf| output_path::is_source(path, std::slice::from_ref(&document.path));
                let is_plain = open_as == OpenAs::Ask && (document.is_demo || paths.iter().any(is_own));
                self.open_as = if is_plain { OpenAs::Model } else { open_as };
                self.queue.extend(paths);
            }
            FileCommand::Save { then_close } => match document.saved_to.clone() {
                Some(path) => self.save_or_ask(documents, actor, path, then_close)?,
                None => self.dialog = Some(save_dialog(document, then_close)),
            },
            FileCommand::SaveAs { mut path, then_close } => {
                if path.extension().is_none() {
                    path.set_extension(Glb::extension_for(document.model()));
                }
                if has_glb_extension(&path, document) {
                    return self.save_or_ask(documents, actor, path, then_close);
                }
                let extension = path.extension().unwrap_or_default().display();
                let problem = Some(format!("The model is saved as GLB, so its name cannot end in .{extension}."));
                let path = path.with_extension(Glb::extension_for(document.model())).to_string_lossy().into();
                self.dialog = Some(Dialog::SaveAs { path, problem, then_close });
            }
            FileCommand::Overwrite { path, then_close } => self.start_save(document, actor, path, then_close)?,
            FileCommand::SaveDespiteWarnings(save) => self.start_pending_save(&documents[save.actor], save)?,
            FileCommand::Restore { actor, edits } => {
                let (folder, options) = (self.recovery_folder.clone(), self.options_for_new_files());
                self.start("restoring the edits", move |progress| {
                    let restored = Box::new(restore(&edits, folder, &options, progress)?);
                    Ok(JobOutput::Restored { actor, restored })
                })?;
            }
            FileCommand::DeleteRecoveryFile(edits) => {
                if let Err(error) = edits.delete() {
                    notices.error(format_args!("cannot delete the edits in {}: {error}", edits.path.display()));
                }
            }
        }
        Ok(())
    }

    /// Queues an offer for each recovery file of `documents`. Returns the other models that have one.
    pub fn find_abandoned_edits(&mut self, documents: &Documents) -> Vec<PathBuf> {
        self.offers.clear();
        let mut others = Vec::new();
        for edits in self.recovery_folder.abandoned() {
            // A model under a cage cannot be edited.
            let subject = documents.iter().position(|document| document.is_subject_of(&edits));
            match subject.filter(|_| self.options.cage.is_none()) {
                Some(actor) => self.offers.push((actor, edits)),
                None if edits.model_path().exists() => others.push(edits.model_path().to_owned()),
                None => {}
            }
        }
        others
    }

    /// Collects a finished job, offers to recover edits, starts to open queued files, or notices a change on disk.
    pub fn poll(&mut self, selected: Selected, documents: &Documents) -> Option<FileEvent> {
        if let Some(result) = Job::take_finished(&mut self.job) {
            if let Ok(output) = &result {
                self.update_options(output);
            }
            return Some(FileEvent::JobFinished(result));
        }
        if self.is_busy() || self.dialog.is_some() {
            return None;
        }
        // Restoring would replace edits that have been made or restored since.
        self.offers.retain(|(actor, _)| !documents[*actor].has_unsaved_edits());
        if !self.offers.is_empty() {
            let (actor, edits) = self.offers.remove(0);
            let is_file_changed = edits.base.stamp.is_some() && edits.base.stamp != stamp(edits.model_path());
            self.dialog = Some(Dialog::Recover { actor, edits, is_file_changed });
            return Some(FileEvent::Started);
        }
        if !self.queue.is_empty() {
            self.start_open(selected);
            return Some(FileEvent::Started);
        }
        self.watcher.as_mut()?.has_changed().then_some(FileEvent::ChangedOnDisk)
    }

    pub fn start_reload(&mut self) -> Result<(), Refusal> {
        let (paths, options, args) = (self.paths.clone(), self.options.clone(), self.args.clone());
        self.start("loading", move |progress| {
            if let Some(old) = &options.scene {
                let setup = match &args {
                    Some(args) => Setup::new(&paths, args)?,
                    None => Setup::of_paths(&paths, options.importer.clone())?,
                };
                if setup.settings.sources.as_ref().is_some_and(|new| new.text != old.text) {
                    return jobs::open_scene(setup, true, progress);
                }
            }
            Ok(JobOutput::Reloaded(loading::load(&paths, &options, progress)?))
        })
    }

    pub fn start_method_change(&mut self, scene: &Scene, method: Method) -> Result<(), Refusal> {
        let deformers: Vec<_> = scene.actors.iter().map(|actor| actor.deformer().clone()).collect();
        self.start("changing the skinning method", move |progress| jobs::change_method(&deformers, method, progress))
    }

    /// Finds the centres of rotation again for a model that lost them when its meshes changed, once no job is running.
    pub fn restore_centres_of_rotation(&mut self, scene: &Scene) {
        let has_none = |actor: &Actor| matches!(actor.deformer().technique(), Technique::DualQuaternion);
        if self.method() == Method::CentresOfRotation && scene.actors.iter().any(has_none) {
            self.start_method_change(scene, Method::CentresOfRotation).ok();
        }
    }

    /// Has `build` lay out a new scene for these models, which measures their clips.
    pub fn start_layout(
        &mut self,
        models: Vec<LoadedModel>,
        build: impl FnOnce(&[LoadedModel]) -> Stage + Send + 'static,
    ) -> Result<(), Refusal> {
        self.start(LAYING_OUT, move |_| Ok(JobOutput::LaidOut(Box::new(build(&models)), models)))
    }

    /// As [`start_layout`](Self::start_layout), for a scene file.
    pub fn start_scene_layout(
        &mut self,
        models: Vec<LoadedModel>,
        keeps_camera: bool,
        build: impl FnOnce(&[LoadedModel]) -> Stage + Send + 'static,
    ) -> Result<(), Refusal> {
        self.start(LAYING_OUT, move |_| {
            Ok(JobOutput::SceneLaidOut { stage: Box::new(build(&models)), models, keeps_camera })
        })
    }

    pub fn start_correction(&mut self, actor: usize, correction: Correction) -> Result<(), Refusal> {
        self.start("retargeting", move |_| Ok(JobOutput::Corrected { actor, corrected: Box::new(correction.run()?) }))
    }

    /// Asks before it replaces a file, unless `overwrite`.
    pub fn save_map(
        &mut self,
        pairs: Arc<JointPairs>,
        character: Arc<Model>,
        mut path: PathBuf,
        overwrite: bool,
    ) -> Result<(), Refusal> {
        if path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("toml")) {
            path.add_extension("toml");
        }
        if path.exists() && !overwrite {
            self.dialog = Some(Dialog::ConfirmMapOverwrite(path));
            return Ok(());
        }
        self.start(SAVING, move |_| {
            let written = std::fs::write(&path, pairs.map_to_save(&character).to_toml());
            written.map_err(|error| format!("cannot write {}: {error}", path.display()))?;
            Ok(JobOutput::MapSaved(path))
        })
    }

    /// From now on a reload loads `paths`, without the clip files, the props and the cage of the models before.
    pub fn set_paths(&mut self, paths: Vec<PathBuf>) {
        self.paths = paths;
        let Settings { springs, foot_lock, joint_map, .. } = self.own_settings.clone();
        (self.settings.springs, self.settings.foot_lock, self.settings.joint_map) = (springs, foot_lock, joint_map);
        self.options.importer = self.settings.importer(self.options.importer.clone());
        self.options = self.options_for_new_files();
        self.args = None;
    }

    /// From now on a reload loads this scene file; with `keeps_args`, under the command line's options.
    pub fn set_scene(&mut self, Setup { paths, settings, load_options }: Setup, keeps_args: bool) {
        (self.paths, self.settings, self.options) = (paths, settings, load_options);
        self.args.take_if(|_| !keeps_args);
    }

    pub fn scene_path(&self) -> Option<&Path> {
        self.options.scene.as_ref().map(|scene| scene.path.as_path())
    }

    pub fn load_options(&self) -> &LoadOptions {
        &self.options
    }

    /// For after the open scene file has been saved over. That does not count as a change to reload for.
    pub fn finish_saving_scene(&mut self, documents: &Documents) -> JobResult<()> {
        self.forget_changes_on_disk(documents);
        self.set_scene(Setup::of_paths(&self.paths, self.options.importer.clone())?, false);
        Ok(())
    }

    /// Watches the files of `documents`, if `--watch` was given.
    pub fn watch(&mut self, documents: &Documents) {
        if let Some(watcher) = &mut self.watcher {
            watcher.set_files(documents.source_files());
        }
    }

    /// Marks the document as saved. What was just written does not count as a change to reload for.
    pub fn finish_save(&mut self, documents: &mut Documents, saved: &SavedFile) {
        documents[saved.actor].mark_saved(&saved.path, saved.stamp);
        self.last_save = Some((saved.path.clone(), saved.warnings.clone()));
        // The file now holds what these did, and a reload would do it a second time.
        if output_path::is_source(&saved.path, &self.paths) {
            (self.options.props, self.options.clip_changes) = Default::default();
        }
        self.forget_changes_on_disk(documents);
    }

    /// Whether the open scene file names this file, and changes its model with clip tools or props.
    pub fn scene_changes(&self, path: &Path) -> bool {
        let has_tools = self.options.clip_changes.args != Default::default();
        let models = self.options.scene.iter().flat_map(|scene| &scene.models);
        let changed: Vec<_> =
            models.filter(|model| has_tools || !model.props.is_empty()).map(|model| model.file.value.clone()).collect();
        output_path::is_source(path, &changed)
    }

    fn forget_changes_on_disk(&mut self, documents: &Documents) {
        if let Some(watcher) = &mut self.watcher {
            *watcher = FileWatcher::new(documents.source_files());
        }
    }

    /// So that a reload gives what is on screen.
    fn update_options(&mut self, output: &JobOutput) {
        match output {
            JobOutput::ClipsAdded { imported, .. } => self.options.clip_files.extend(imported.reloadable_files()),
            JobOutput::Restored { restored, .. } => {
                let known = [&self.paths[..], &self.options.clip_files].concat();
                let added = restored.clip_files.iter().filter(|file| !output_path::is_source(file, &known));
                self.options.clip_files.extend(added.cloned());
            }
            JobOutput::Environment(path, _) => self.settings.environment = Some(path.clone()),
            JobOutput::MethodChanged(method, _) => self.options.method = *method,
            _ => {}
        }
    }

    fn options_for_new_files(&self) -> LoadOptions {
        let (props, clip_changes) = Default::default();
        let importer = self.options.importer.clone().without_springs(!self.own_settings.springs);
        LoadOptions {
            importer,
            scene: None,
            clip_files: Vec::new(),
            props,
            cage: None,
            clip_changes,
            ..self.options.clone()
        }
    }

    fn start_open(&mut self, selected: Selected) {
        // Any models that were dropped with it wait in the queue.
        if let Some(index) = self.queue.iter().position(Environment::has_extension) {
            let path = self.queue.remove(index);
            let load = move |_: ProgressFn| Ok(JobOutput::Environment(path.clone(), Environment::open(path)?));
            self.job = Some(Job::start("loading the environment", load));
            return;
        }
        let paths = std::mem::take(&mut self.queue);
        if paths.iter().any(|path| scene_file::has_extension(path)) {
            let importer = self.options.importer.clone();
            let open =
                move |progress: ProgressFn| jobs::open_scene(Setup::of_paths(&paths, importer)?, false, progress);
            self.job = Some(Job::start("loading", open));
            return;
        }
        let (options, open_as) = (self.options_for_new_files(), self.open_as);
        let (actor, target) = (selected.selection.actor, selected.actor.deformer().clone());
        let has_joint = selected.selection.joint.is_some() && selected.prop().is_none() && target.cage().is_none();
        let may_be_prop = self.may_be_prop && has_joint;
        let job = Job::start("loading", move |progress| {
            let output = jobs::open(paths, open_as, &options, (actor, &target), progress)?;
            Ok(if may_be_prop { jobs::offer_as_prop(output) } else { output })
        });
        self.job = Some(job);
    }

    fn save_or_ask(
        &mut self,
        documents: &Documents,
        actor: usize,
        path: PathBuf,
        then_close: Option<CloseReason>,
    ) -> Result<(), Refusal> {
        let document = &documents[actor];
        let conflict = if document.is_changed_on_disk(&path) {
            Conflict::ChangedOnDisk
        } else if !path.exists() || document.saved_to.as_ref() == Some(&path) {
            return self.start_save(document, actor, path, then_close);
        } else if output_path::is_source(&path, &documents.source_files()) {
            Conflict::IsSource
        } else {
            Conflict::Exists
        };
        self.dialog = Some(Dialog::ConfirmOverwrite { path, conflict, then_close });
        Ok(())
    }

    fn start_save(
        &mut self,
        document: &Document,
        actor: usize,
        path: PathBuf,
        then_close: Option<CloseReason>,
    ) -> Result<(), Refusal> {
        let is_again = |last: &&(PathBuf, _)| last.0 == path && document.saved_to.as_ref() == Some(&path);
        let warnings = self.last_save.as_ref().filter(is_again).map(|last| last.1.clone()).unwrap_or_default();
        self.start_pending_save(document, PendingSave { actor, path, warnings, then_close })
    }

    fn start_pending_save(&mut self, document: &Document, save: PendingSave) -> Result<(), Refusal> {
        let model = document.model().clone();
        self.start(SAVING, move |_| jobs::save(&model, save))
    }

    fn start(
        &mut self,
        task: &str,
        work: impl FnOnce(ProgressFn) -> JobResult<JobOutput> + Send + 'static,
    ) -> Result<(), Refusal> {
        if self.is_busy() {
            return Err(Refusal::BUSY);
        }
        self.job = Some(Job::start(task, work));
        Ok(())
    }
}

fn save_dialog(document: &Document, then_close: Option<CloseReason>) -> Dialog {
    let name = format!("{}-edited.{}", document.file_stem(), Glb::extension_for(document.model()));
    let beside_source = document.path.with_file_name(name);
    let path = document.saved_to.clone().unwrap_or(beside_source);
    Dialog::SaveAs { path: path.to_string_lossy().into(), problem: None, then_close }
}

/// Whether a GLB of this model may have the extension of `path`. A VRM is a GLB.
fn has_glb_extension(path: &Path, document: &Document) -> bool {
    let has = |extension: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
    has("glb") || has(Glb::extension_for(document.model()))
}
