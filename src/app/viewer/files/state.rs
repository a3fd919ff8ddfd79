//! [`Files`], which runs one job at a time, and holds the question that waits for an answer.

use std::path::PathBuf;
use std::sync::Arc;

use super::command::FileCommand;
use super::jobs::{self, JobOutput, SavedFile, SceneChange};
use super::open_queue::OpenQueue;
use super::saving::{SaveRequest, SaveStep};
use super::sources::Sources;
use crate::app::error::Result as JobResult;
use crate::app::loading::{LoadedModel, ProgressFn};
use crate::app::stage::Stage;
use crate::app::viewer::changes::LoadedProp;
use crate::app::viewer::dialog::Dialog;
use crate::app::viewer::documents::{Documents, restore};
use crate::app::viewer::job::{Job, Progress};
use crate::app::viewer::notices::{Notices, Refusal};
use crate::app::viewer::recovery::{Abandoned, RecoveryFolder};
use crate::app::viewer::retargeting::{Correction, JointPairs};
use crate::app::viewer::selection::{Selected, Selection};
use crate::app::viewer::watch::{FileWatcher, stamp};
use crate::app::{paths, prop_args};
use crate::export;
use crate::import::Importer;
use crate::model::Model;
use crate::scene::{Actor, Scene};
use crate::skinning::{Method, Technique};

pub const LAYING_OUT: &str = "laying out the scene";
const SAVING: &str = "saving";

pub enum FileEvent {
    /// A job has started, or a dialog has opened.
    Started,
    JobFinished(JobResult<JobOutput>),
    ChangedOnDisk,
}

pub struct Files {
    pub dialog: Option<Dialog>,
    pub sources: Sources,
    pub recovery_folder: RecoveryFolder,
    /// Edits of earlier runs that are still to be offered, each with its actor; the newest first.
    offers: Vec<(usize, Abandoned)>,
    queue: OpenQueue,
    job: Option<Job<JobOutput>>,
    last_save: Option<SavedFile>,
    /// With `--watch`.
    watcher: Option<FileWatcher>,
}

impl Files {
    pub fn new(sources: Sources, watcher: Option<FileWatcher>, recovery_folder: RecoveryFolder) -> Self {
        Self {
            dialog: None,
            sources,
            recovery_folder,
            offers: Vec::new(),
            queue: OpenQueue::default(),
            job: None,
            last_save: None,
            watcher,
        }
    }

    /// The skinning method that the models were loaded for.
    pub fn method(&self) -> Method {
        self.sources.options.method
    }

    pub fn importer(&self) -> &Importer {
        &self.sources.options.importer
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
        let request = |then_close| SaveRequest { documents, actor, last_save: self.last_save.as_ref(), then_close };
        match command {
            FileCommand::ShowOpenDialog => self.dialog = Some(Dialog::Open { path: String::new() }),
            FileCommand::ShowSaveSceneDialog => {
                let beside_model = document.path.with_file_name("scene.toml");
                let path = self.sources.scene_path().unwrap_or(&beside_model).to_string_lossy().into();
                self.dialog = Some(Dialog::SaveScene { path });
            }
            FileCommand::ShowAttachDialog => self.dialog = Some(Dialog::Attach { path: String::new() }),
            FileCommand::Attach(path) => {
                let joint = selection.joint.ok_or(Refusal("select a joint to attach a prop to"))?;
                let importer = self.importer().clone();
                self.start("loading", move |_| {
                    let (prop, files) = prop_args::load_prop(&path, &importer)?;
                    Ok(JobOutput::PropLoaded { actor, prop: LoadedProp { prop, files, joint } })
                })?;
            }
            FileCommand::Open(paths, open_as) => self.queue.push(paths, open_as, document),
            FileCommand::ShowSaveDialog => self.go_on_saving(request(None).ask_where(), documents)?,
            FileCommand::Save { then_close } => self.go_on_saving(request(then_close).save(), documents)?,
            FileCommand::SaveAs { path, then_close } => {
                self.go_on_saving(request(then_close).save_as(path), documents)?
            }
            FileCommand::Overwrite { path, then_close } => {
                self.go_on_saving(request(then_close).overwrite(path), documents)?
            }
            FileCommand::SaveDespiteWarnings(save) => self.go_on_saving(SaveStep::Write(save), documents)?,
            FileCommand::Restore { actor, edits } => {
                let (folder, options) = (self.recovery_folder.clone(), self.sources.options_for_new_files());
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
            match subject.filter(|_| self.sources.options.cage.is_none()) {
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
                self.sources.follow(output);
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
        self.job = self.queue.start(&self.sources, selected);
        if self.is_busy() {
            return Some(FileEvent::Started);
        }
        self.watcher.as_mut()?.has_changed().then_some(FileEvent::ChangedOnDisk)
    }

    pub fn start_reload(&mut self) -> Result<(), Refusal> {
        let sources = self.sources.clone();
        self.start("loading", move |progress| sources.reload(progress))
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
        change: SceneChange,
        build: impl FnOnce(&[LoadedModel]) -> Stage + Send + 'static,
    ) -> Result<(), Refusal> {
        self.start(LAYING_OUT, move |_| Ok(JobOutput::LaidOut { stage: Box::new(build(&models)), models, change }))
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
        if !paths::has_extension(&path, "toml") {
            path.add_extension("toml");
        }
        if path.exists() && !overwrite {
            self.dialog = Some(Dialog::ConfirmMapOverwrite(path));
            return Ok(());
        }
        self.start(SAVING, move |_| {
            export::write_text(&path, &pairs.map_to_save(&character).to_toml())?;
            Ok(JobOutput::MapSaved(path))
        })
    }

    /// For after the open scene file has been saved over. That does not count as a change to reload for.
    pub fn finish_saving_scene(&mut self, documents: &Documents) -> JobResult<()> {
        self.forget_changes_on_disk(documents);
        self.sources.read_scene_again()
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
        self.last_save = Some(SavedFile { then_close: None, ..saved.clone() });
        self.forget_changes_on_disk(documents);
    }

    fn forget_changes_on_disk(&mut self, documents: &Documents) {
        if let Some(watcher) = &mut self.watcher {
            *watcher = FileWatcher::new(documents.source_files());
        }
    }

    fn go_on_saving(&mut self, step: SaveStep, documents: &Documents) -> Result<(), Refusal> {
        match step {
            SaveStep::Ask(question) => self.dialog = Some(question),
            SaveStep::Write(save) => {
                let model = documents[save.actor].model().clone();
                self.start(SAVING, move |_| jobs::save(&model, save))?;
            }
        }
        Ok(())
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
