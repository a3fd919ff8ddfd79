//! Opens and saves scene files, and has the crowd wander.

use std::path::{Path, PathBuf};

use super::{Viewer, new_stage};
use crate::app::error::Result;
use crate::app::loading::LoadedModel;
use crate::app::stage::Stage;
use crate::app::viewer::camera::CameraControl;
use crate::app::viewer::dialog::{Dialog, OpenedScene};
use crate::app::viewer::files::scene_capture::{self, Capture};
use crate::app::viewer::notices::Refusal;
use crate::app::{output_path, scene_file, terminal};
use crate::export;
use crate::render::RenderOptions;
use crate::scene::SceneDescription;

impl Viewer {
    pub(super) fn toggle_wander(&mut self) {
        self.playback.unfreeze(&mut self.stage.scene);
        self.stage.description.wander ^= true;
        self.stage.request_layout();
        if self.camera.axis_view().is_none() {
            self.stage.raise_camera_over_crowd();
        }
        self.frame_layout();
    }

    /// Frames the instances now, and again if their paths are still to come.
    pub(super) fn frame_layout(&mut self) {
        self.camera.frame(&mut self.stage);
        self.path_planning.needs_framing = self.stage.lacks_paths();
    }

    /// Keeps a wandering crowd's paths up to date. True if it has new ones. A frozen crowd keeps those that it has.
    pub fn poll_paths(&mut self) -> bool {
        self.stage.plans_in_background = self.measuring.in_background;
        if !self.stage.plans_in_background || self.playback.freeze().is_some() {
            return false;
        }
        let has_new_paths = self.path_planning.poll(&mut self.stage).unwrap_or_else(|error| {
            self.notices.error(error);
            self.stage.lay_out();
            true
        });
        if has_new_paths && std::mem::take(&mut self.path_planning.needs_framing) {
            self.camera.frame(&mut self.stage);
        }
        has_new_paths
    }

    /// How the device draws stays as it is. So does the camera, if a new version of the file leaves that alone.
    pub(super) fn open_scene(
        &mut self,
        OpenedScene { setup, description, models, is_reload }: OpenedScene,
    ) -> std::result::Result<(), Refusal> {
        let RenderOptions { backend, posing, antialiasing, .. } = self.stage.options;
        let options = RenderOptions { backend, posing, antialiasing, ..setup.settings.render.clone() };
        let old = &self.files.settings.description;
        let view = |own: &SceneDescription| (own.eye, own.target, own.look.fov_y, own.projection);
        let keeps_camera = is_reload && view(old) == view(&description);
        let size = self.camera.viewport_size();
        self.files
            .start_scene_layout(models, keeps_camera, move |models| new_stage(models, description, options, size))?;
        self.files.set_scene(setup, is_reload);
        Ok(())
    }

    pub(super) fn show_scene(&mut self, stage: Stage, models: Vec<LoadedModel>, keeps_camera: bool) {
        let (camera, projection) = (self.stage.scene.camera, self.stage.scene.projection);
        self.start_afresh(stage, models);
        if keeps_camera {
            (self.stage.scene.camera, self.stage.scene.projection) = (camera, projection);
            self.camera.frame_unless_moved(&mut self.stage);
        } else {
            self.camera = CameraControl::new(&self.stage, self.camera.viewport_size());
        }
    }

    pub(super) fn save_scene(&mut self, mut path: PathBuf, overwrite: bool) {
        if !scene_file::has_extension(&path) {
            path.add_extension("toml");
        }
        if path.exists() && !overwrite {
            self.files.dialog = Some(Dialog::ConfirmSceneOverwrite(path));
            return;
        }
        match self.write_scene(&path) {
            Ok(warnings) if warnings.is_empty() => self.notices.info(format_args!("saved {}", path.display())),
            Ok(warnings) => {
                warnings.iter().for_each(terminal::warn);
                self.notices.error(format_args!("saved {}, but {}", path.display(), warnings.join("; ")));
            }
            Err(error) => self.notices.error(error),
        }
    }

    /// Returns what the file lacks.
    fn write_scene(&mut self, path: &Path) -> Result<Vec<String>> {
        // The window then shows what the file opens as: rows are spaced for the clips that play now.
        self.playback.unfreeze(&mut self.stage.scene);
        self.show_layers();
        self.stage.lay_out();
        let Capture { settings, sources, warnings } =
            scene_capture::capture(&self.stage, &self.documents, &self.files, self.selection, self.playback.clock());
        let is_open = self.files.scene_path().is_some_and(|open| output_path::is_source(path, &[open.into()]));
        if !is_open {
            output_path::require_not_source(path, &self.documents.source_files())?;
        }
        export::write_text(path, &scene_file::to_text(&settings, &sources, path)?)?;
        if is_open {
            self.files.finish_saving_scene(&self.documents)?;
        }
        Ok(warnings)
    }
}
