//! Quits, reloads or replaces the models, and asks first about what would be lost.

use super::{Viewer, new_stage};
use crate::animation::Mix;
use crate::app::loading::{LoadedModel, warn_of_findings};
use crate::app::stage::Stage;
use crate::app::terminal;
use crate::app::viewer::camera::CameraControl;
use crate::app::viewer::dialog::{CloseReason, Dialog};
use crate::app::viewer::documents::Documents;
use crate::app::viewer::files::SceneChange;
use crate::app::viewer::notices::Refusal;
use crate::app::viewer::panels::Panels;
use crate::app::viewer::playback::Playback;
use crate::app::viewer::review::Review;
use crate::app::viewer::selection::Selection;
use crate::scene::{ClipChoice, Projection, SceneDescription};

impl Viewer {
    pub(super) fn request_close(&mut self, reason: CloseReason) -> Result<(), Refusal> {
        let layers: Vec<Mix> = self.documents.iter().map(|document| document.mix().clone()).collect();
        if !layers.iter().all(Mix::is_empty) && layers != self.warned_of_layers {
            self.warned_of_layers = layers;
            return Err(Refusal("the layers are not baked, and would be lost; bake them, or do this again to go on"));
        }
        let Some(actor) = self.documents.first_unsaved() else { return self.close(reason) };
        // The dialog saves the selected model.
        if actor != self.selection.actor {
            self.selection = Selection::of_actor(actor);
        }
        self.files.dialog = Some(Dialog::UnsavedEdits(reason));
        Ok(())
    }

    pub(super) fn close(&mut self, reason: CloseReason) -> Result<(), Refusal> {
        match reason {
            CloseReason::Quit => {
                self.documents.delete_recovery_files();
                self.wants_quit = true;
            }
            CloseReason::Reload => self.files.start_reload()?,
            CloseReason::Replace(paths, models) => {
                self.start_new_scene(models)?;
                self.files.sources.set_paths(paths);
            }
            CloseReason::OpenScene(scene) => self.open_scene(*scene)?,
        }
        Ok(())
    }

    pub(super) fn offer_recovery(&mut self) {
        if let Some(other) = self.files.find_abandoned_edits(&self.documents).first() {
            let text = format!("open {} to recover its unsaved edits", other.display());
            terminal::note(&text);
            self.notices.info(text);
        }
    }

    /// Has other models laid out in the background, to be drawn in the same way as the old ones.
    pub(super) fn start_new_scene(&mut self, models: Vec<LoadedModel>) -> Result<(), Refusal> {
        let old = &self.stage.description;
        let clip = if old.clip == ClipChoice::Rest { ClipChoice::Rest } else { ClipChoice::InTurn };
        let description = SceneDescription {
            clip,
            time: 0.0,
            spacing: None,
            eye: None,
            target: None,
            models: Vec::new(),
            point_lights: Vec::new(),
            projection: Projection::Perspective,
            ..old.clone()
        };
        let (options, size) = (self.stage.options.clone(), self.camera.viewport_size());
        self.files
            .start_layout(models, SceneChange::Models, move |models| new_stage(models, description, options, size))
    }

    /// Starts afresh with other models that have been laid out.
    pub(super) fn replace_scene(&mut self, mut stage: Stage, models: Vec<LoadedModel>, change: SceneChange) {
        match change {
            SceneChange::Models => {
                stage.options = self.stage.options.clone();
                self.camera.frame(&mut stage);
            }
            SceneChange::SceneFile => self.camera = CameraControl::new(&stage, self.camera.viewport_size()),
            SceneChange::SceneFileWithSameCamera => {
                stage.scene.camera = self.stage.scene.camera;
                stage.scene.projection = self.stage.scene.projection;
                self.camera.frame_unless_moved(&mut stage);
            }
        }
        self.start_afresh(stage, models);
    }

    fn start_afresh(&mut self, stage: Stage, models: Vec<LoadedModel>) {
        self.stage = stage;
        self.measuring.needs_layout = false;
        self.selection = Selection::default();
        self.review = Review::default();
        self.playback = Playback::new(self.stage.description.time, self.playback.frame_rate);
        self.panels = Panels::new(self.panels.visible);
        self.files.dialog = None;
        self.notices.dismiss();
        self.set_documents(models);
        self.offer_recovery();
    }

    /// The camera, the selected joint, and each instance's position, clip and time stay as they are.
    pub(super) fn reload_models(&mut self, models: Vec<LoadedModel>) {
        self.playback.unfreeze(&mut self.stage.scene);
        let joint_name = self.selected().joint_name().map(str::to_owned);
        for (actor, model) in models.iter().enumerate() {
            self.stage.reload_model(actor, model.deformer.clone());
        }
        self.selection.joint = joint_name.and_then(|name| self.selected().model().skeleton().find(&name));
        self.set_documents(models);
        self.notices.info("reloaded");
    }

    fn set_documents(&mut self, models: Vec<LoadedModel>) {
        for model in &models {
            warn_of_findings(&model.path, model.deformer.model());
        }
        self.retargeting.reset();
        self.edit_tools.reset();
        self.documents.delete_recovery_files();
        self.documents = Documents::new(models, &self.files.recovery_folder);
        self.files.watch(&self.documents);
        self.stage.exceeds_device = false;
    }
}
