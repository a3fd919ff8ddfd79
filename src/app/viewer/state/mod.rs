//! [`Viewer`], which owns the viewer's parts. Each file here adds the methods for one kind of event.

mod actions;
mod closing;
mod crowd;
mod job_results;
mod joint_maps;
mod scenes;

use std::path::PathBuf;
use std::time::Instant;

use glam::UVec2;

use super::camera::CameraControl;
use super::documents::Documents;
use super::editor::{self, EditTools, Editor};
use super::files::{Files, Sources};
use super::measuring::Measuring;
use super::notices::Notices;
use super::overlays::Overlays;
use super::panels::Panels;
use super::path_planning::PathPlanning;
use super::playback::{Playback, live_mix};
use super::recovery::RecoveryFolder;
use super::retargeting::Retargeting;
use super::review::Review;
use super::selection::{Selected, Selection};
use super::viewport::{Gizmo, LimbHandle};
use super::watch::FileWatcher;
use crate::animation::Mix;
use crate::app::args::SceneArgs;
use crate::app::error::Result;
use crate::app::loading::{self, LoadedModel};
use crate::app::setup::Setup;
use crate::app::stage::Stage;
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
    pub fn open(paths: Vec<PathBuf>, args: &SceneArgs, recovery_folder: RecoveryFolder) -> Result<Self> {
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
            files: Files::new(Sources::new(setup, args), watcher, recovery_folder),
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

    /// Keys the pose of a drag in progress, if there is one.
    pub fn commit_pose(&mut self) {
        self.editor().commit_pose();
        self.report_recovery_error();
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
