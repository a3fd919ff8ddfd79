//! [`Viewer`], which owns the viewer's parts, and routes each action to them.

mod closing;
mod job_results;
mod scenes;

use std::path::PathBuf;
use std::time::Instant;

use glam::UVec2;

use super::action::Action;
use super::camera::CameraControl;
use super::dialog::{CloseReason, Dialog};
use super::display_modes;
use super::documents::Documents;
use super::editor::{self, EditTools, Editor};
use super::files::{FileEvent, Files};
use super::measuring::{Measuring, has_placeholders};
use super::notices::{Notices, Refusal};
use super::overlays::Overlays;
use super::panels::Panels;
use super::path_planning::PathPlanning;
use super::playback::{Playback, live_mix};
use super::recovery::RecoveryFolder;
use super::retargeting::{RetargetCommand, Retargeting, Subject};
use super::review::Review;
use super::selection::{Selected, Selection};
use super::viewport::{Gizmo, LimbHandle};
use super::watch::FileWatcher;
use crate::animation::Mix;
use crate::app::args::SceneArgs;
use crate::app::error::Result as AppResult;
use crate::app::loading::{self, LoadedModel};
use crate::app::setup::Setup;
use crate::app::stage::Stage;
use crate::app::value_parsers::MAX_INSTANCES;
use crate::render::RenderOptions;
use crate::scene::SceneDescription;

/// The seconds that the lights take for one orbit, and the turntable for one turn.
const PERIOD: f64 = 12.0;

/// All the state of the viewer. It needs no window.
pub struct Viewer {
    pub stage: Stage,
    pub documents: Documents,
    pub selection: Selection,
    pub playback: Playback,
    pub files: Files,
    pub retargeting: Retargeting,
    pub review: Review,
    pub measuring: Measuring,
    pub path_planning: PathPlanning,
    pub camera: CameraControl,
    pub notices: Notices,
    pub gizmo: Gizmo,
    pub overlays: Overlays,
    pub limb_handle: LimbHandle,
    pub edit_tools: EditTools,
    pub panels: Panels,
    /// Since when the picture has lacked work that is under way in the background.
    pub behind_since: Option<Instant>,
    pub wants_screenshot: bool,
    pub wants_quit: bool,
    /// The layers that the user has been told would be lost, for each document.
    warned_of_layers: Vec<Mix>,
}

impl Viewer {
    /// Loads `paths`, or the demo if there are none.
    pub fn open(paths: Vec<PathBuf>, args: &SceneArgs, recovery_folder: RecoveryFolder) -> AppResult<Self> {
        let setup = Setup::new(&paths, args)?;
        let (description, models) = (setup.description()?, setup.load_models()?);
        loading::require_few_enough_clips(&models, &description)?;
        let options = args.window_options(setup.settings.render.clone());
        let stage = new_stage(&models, description, options, args.picture.size());
        stage.require_weights_joint()?;
        let documents = Documents::new(models, &recovery_folder);
        let watcher = args.stage.watch.then(|| FileWatcher::new(documents.source_files()));
        let mut viewer = Self {
            playback: Playback::new(stage.description.time, args.stage.frame_rate),
            camera: CameraControl::new(&stage, args.picture.size()),
            stage,
            documents,
            selection: Selection::default(),
            files: Files::new(setup, args, watcher, recovery_folder),
            retargeting: Retargeting::default(),
            review: Review::default(),
            measuring: Measuring::default(),
            path_planning: PathPlanning::default(),
            notices: Notices::default(),
            gizmo: Gizmo::default(),
            overlays: Overlays::default(),
            limb_handle: LimbHandle::default(),
            edit_tools: EditTools::default(),
            panels: Panels::new(!args.picture.no_ui),
            behind_since: None,
            wants_screenshot: false,
            wants_quit: false,
            warned_of_layers: Vec::new(),
        };
        // Nobody is there to answer a run that closes by itself.
        if args.stage.frames.is_none() {
            viewer.offer_recovery();
        }
        Ok(viewer)
    }

    pub fn selected(&self) -> Selected<'_> {
        self.selection.resolve(&self.stage.scene)
    }

    pub fn apply(&mut self, action: Action) {
        if !matches!(action, Action::Pose(_)) {
            self.commit_pose();
        }
        let (starts_clips, reshapes_clip) = (action.starts_clips(), action.reshapes_clip());
        let (nodes, clips) = (self.selected().model().skeleton().len(), self.selected().model().clips().len());
        let is_edit = matches!(action, Action::Edit(_));
        let edited_joint = self.selected().joint_name().filter(|_| is_edit).map(str::to_owned);
        match self.route(action) {
            Err(Refusal(reason)) => self.notices.info(reason),
            Ok(()) if reshapes_clip => {
                self.selection.set_range(&self.stage.scene, None);
                self.edit_tools.selected_keys = None;
                self.camera.frame_unless_moved(&mut self.stage);
            }
            Ok(()) => {}
        }
        if is_edit && self.selected().model().clips().len() < clips {
            self.selection.set_range(&self.stage.scene, None);
        }
        if is_edit && self.selected().model().skeleton().len() != nodes {
            self.forget_node_numbers();
        }
        self.report_recovery_error();
        edited_joint.iter().for_each(|name| self.selection.follow_joint(&self.stage.scene, name));
        self.selection.clamp_to(&self.stage.scene);
        self.show_layers();
        self.playback.place_walkers(&mut self.stage);
        self.edit_tools.follow(self.selection.resolve(&self.stage.scene));
        if starts_clips {
            self.camera.frame_if_outgrown(&mut self.stage);
        }
    }

    /// Takes in a finished job or a change on disk. True if anything happened.
    pub fn poll_files(&mut self) -> bool {
        // A pose that is being dragged is in no document yet, so a reload would lose it without asking.
        if self.selected().actor.pose(self.selection.instance).is_some() {
            return false;
        }
        self.files.restore_centres_of_rotation(&self.stage.scene);
        let selected = self.selection.resolve(&self.stage.scene);
        match self.files.poll(selected, &self.documents) {
            None if !self.panels.visible && !self.retargeting.shows_source_skeleton => return false,
            None => {
                return self.retargeting.poll(selected, &self.documents[self.selection.actor], self.files.importer());
            }
            Some(FileEvent::Started) => {}
            Some(FileEvent::JobFinished(Ok(output))) => self.finish_job(output),
            Some(FileEvent::JobFinished(Err(error))) => self.notices.error(error),
            Some(FileEvent::ChangedOnDisk) => self.apply(Action::Close(CloseReason::Reload)),
        }
        self.selection.clamp_to(&self.stage.scene);
        self.show_layers();
        true
    }

    /// Lays out and frames again once the clips that placeholders stood for are measured. True if they now are.
    pub fn poll_measuring(&mut self) -> bool {
        match self.measuring.poll(&mut self.stage.scene) {
            Ok(false) => return false,
            Ok(true) => {}
            Err(error) => self.notices.error(error),
        }
        if std::mem::take(&mut self.measuring.needs_layout) {
            self.stage.request_layout();
        }
        self.camera.frame_measured_clips(&mut self.stage);
        true
    }

    /// Keys the pose of a drag in progress, if there is one.
    pub fn commit_pose(&mut self) {
        self.editor().commit_pose();
        self.report_recovery_error();
    }

    /// The file whose skeleton is to be painted beside the character.
    pub fn shown_source(&self) -> Option<Subject<'_>> {
        let subject = self.retargeting.subject(self.selected(), &self.documents[self.selection.actor])?;
        (self.retargeting.shows_source_skeleton && subject.origin.is_some()).then_some(subject)
    }

    pub fn can_edit(&self) -> bool {
        editor::require_editable(self.selected(), self.files.is_busy()).is_ok()
    }

    /// A freeze shows the rest pose or the last frame as they are.
    fn show_layers(&mut self) {
        // Overlaid models are compared by their clips alone.
        let shows = self.playback.freeze().is_none() && self.review.comparison.is_none();
        let mix = shows.then(|| self.documents[self.selection.actor].mix().clone());
        live_mix::show(&mut self.stage, self.selection, mix.as_ref());
    }

    fn editor(&mut self) -> Editor<'_> {
        Editor {
            stage: &mut self.stage,
            document: &mut self.documents[self.selection.actor],
            playback: &mut self.playback,
            notices: &mut self.notices,
            tools: &mut self.edit_tools,
            selection: self.selection,
            is_busy: self.files.is_busy(),
        }
    }

    fn route(&mut self, action: Action) -> Result<(), Refusal> {
        let instances = self.selected().actor.instances.len();
        let Stage { scene, options, description, .. } = &mut self.stage;
        match action {
            Action::Playback(command) => self.playback.apply(command, scene, self.selection, &mut self.notices),
            Action::Edit(edit) => self.editor().apply(edit)?,
            Action::Pose(change) => self.editor().preview_pose(change)?,
            Action::File(command) => self.files.apply(command, &self.documents, self.selection, &mut self.notices)?,
            Action::Retarget(command) => self.retarget(command)?,
            Action::Review(command) => {
                if self.review.apply(command, &mut self.stage, &mut self.playback, &mut self.selection) {
                    self.camera.frame(&mut self.stage);
                }
            }
            Action::Close(reason) => self.request_close(reason)?,
            Action::CloseWithoutSaving(reason) => self.close(reason)?,
            Action::Select(selection) => self.selection = selection,
            Action::SelectRange(range) => self.selection.set_range(scene, range),
            Action::StartRangeAtPlayhead => self.selection.start_range_at_playhead(scene),
            Action::EndRangeAtPlayhead => self.selection.end_range_at_playhead(scene),
            Action::SelectKeys(keys) => self.edit_tools.selected_keys = keys,
            Action::SetEase(seconds) => self.edit_tools.ease = seconds,
            Action::ToggleIk => self.edit_tools.uses_ik ^= true,

            Action::SetInstanceCount(count) => self.set_instance_count(count),
            Action::MoreInstances => self.step_instance_count(instances + (instances / 3).max(1)),
            Action::FewerInstances => self.step_instance_count(instances - (instances / 4).max(1)),
            Action::SetLightCount(count) => self.stage.set_light_count(count),
            Action::ToggleWander => self.toggle_wander(),
            Action::SaveScene { path, overwrite } => self.save_scene(path, overwrite),
            Action::SetMethod(method) => self.files.start_method_change(scene, method)?,
            Action::NextMethod => {
                let method = display_modes::next_method(self.files.method(), scene);
                self.files.start_method_change(scene, method)?;
            }

            Action::SetRenderOptions(new) => *options = new,
            Action::SetLook(look) => self.stage.set_look(look),
            Action::SetDuration(seconds) => (description.duration, self.stage.period) = (Some(seconds), seconds),
            Action::ToggleJoints => options.joints = !options.joints,
            Action::ToggleWeights => display_modes::toggle_weights(&mut options.weights),
            Action::NextView => {
                let (view, name) = display_modes::next_view(options.view);
                options.view = view;
                self.notices.info(name);
            }
            Action::ToggleWireframe => options.wireframe = !options.wireframe,
            Action::SetGhostSpacing(frames) => self.overlays.ghosts.frames_apart = frames,
            Action::ToggleOverlay(overlay) => self.overlays.toggle(overlay, self.selection.resolve(scene))?,

            Action::FrameSelection => self.camera.frame_selection(&mut self.stage, self.selection),
            Action::FrameScene => self.camera.frame(&mut self.stage),
            Action::LookAlong(axis) => self.camera.look_along(&mut self.stage, self.selection, axis),
            Action::ToggleFollow => self.camera.toggle_follow(scene, self.selection),
            Action::ToggleTurntable => description.turntable = !description.turntable,

            Action::SetGizmoMode(mode) => self.gizmo.mode = mode,
            Action::TogglePanels => self.panels.visible = !self.panels.visible,
            Action::ToggleHelp => self.panels.help_open = !self.panels.help_open,
            Action::Escape => self.escape()?,
            Action::Screenshot => self.wants_screenshot = true,
        }
        Ok(())
    }

    /// What is selected in time goes first, so that the joint can stay for another range.
    fn escape(&mut self) -> Result<(), Refusal> {
        if self.panels.help_open {
            self.panels.help_open = false;
        } else if self.selection.range().is_some() || self.edit_tools.selected_keys.is_some() {
            self.edit_tools.selected_keys = None;
            self.selection.set_range(&self.stage.scene, None);
        } else if self.selection.joint.is_some() || self.selection.is_picked || self.overlays.vertex.is_some() {
            self.selection = Selection { joint: None, is_picked: false, ..self.selection };
            self.overlays.vertex = None;
        } else {
            self.request_close(CloseReason::Quit)?;
        }
        Ok(())
    }

    fn retarget(&mut self, command: RetargetCommand) -> Result<(), Refusal> {
        let (selected, document) = (self.selection.resolve(&self.stage.scene), &self.documents[self.selection.actor]);
        let pairs = self.retargeting.pairs(selected, document).ok_or(Refusal::BUSY);
        match command {
            RetargetCommand::ToggleSourceSkeleton => self.retargeting.shows_source_skeleton ^= true,
            RetargetCommand::GiveUp => {
                self.retargeting.set_unpaired(None);
                self.notices.dismiss();
            }
            RetargetCommand::SetPair(pair, joint) => {
                let correction = self.retargeting.correction((pair, joint), selected, document, self.files.importer());
                self.files.start_correction(self.selection.actor, correction.ok_or(Refusal::BUSY)?)?;
            }
            RetargetCommand::ShowSaveDialog => {
                let source = pairs?.source.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                let path = document.path.with_file_name(format!("{}-{source}.toml", document.file_stem()));
                self.files.dialog = Some(Dialog::SaveMap { path: path.to_string_lossy().into() });
            }
            RetargetCommand::SaveMap { path, overwrite } => {
                self.files.save_map(pairs?, document.model().clone(), path, overwrite)?;
            }
        }
        Ok(())
    }

    fn set_instance_count(&mut self, count: usize) {
        self.playback.unfreeze(&mut self.stage.scene);
        let player = self.selected().player();
        self.stage.set_instance_count(count.clamp(1, MAX_INSTANCES as usize), player.speed, player.wrap);
        self.measuring.needs_layout = has_placeholders(&self.stage.scene);
        self.frame_layout();
    }

    fn step_instance_count(&mut self, count: usize) {
        self.set_instance_count(count);
        let count = self.selected().actor.instances.len();
        self.notices.info(format_args!("instances: {count}"));
    }

    /// For after a prop has come or gone, which numbers the nodes anew.
    fn forget_node_numbers(&mut self) {
        self.edit_tools.copied_keys = None;
        self.retargeting.reset();
    }

    fn report_recovery_error(&mut self) {
        if let Some(error) = self.documents.take_recovery_error() {
            self.notices.error(format_args!("cannot keep a recovery copy of the edits, so save often: {error}"));
        }
    }
}

fn new_stage(models: &[LoadedModel], description: SceneDescription, options: RenderOptions, size: UVec2) -> Stage {
    let mut stage = Stage::new(models, description, options, size);
    stage.period = stage.description.duration.unwrap_or(PERIOD);
    stage.note_if_rescaled();
    stage.animate_lights_and_camera(0.0, stage.description.time);
    stage
}
