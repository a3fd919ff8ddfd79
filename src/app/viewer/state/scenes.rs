//! Opens and saves scene files.

use std::path::{Path, PathBuf};

use super::{Viewer, new_stage};
use crate::app::error::Result;
use crate::app::viewer::dialog::{Dialog, OpenedScene};
use crate::app::viewer::files::SceneChange;
use crate::app::viewer::files::scene_capture::{self, Capture};
use crate::app::viewer::notices::Refusal;
use crate::app::{output_path, paths, scene_file, terminal};
use crate::export;
use crate::render::RenderOptions;
use crate::scene::SceneDescription;

impl Viewer {
    /// How the device draws stays as it is. So does the camera, if a new version of the file leaves that alone.
    pub(super) fn open_scene(
        &mut self,
        OpenedScene { setup, description, models, is_reload }: OpenedScene,
    ) -> std::result::Result<(), Refusal> {
        let RenderOptions { backend, posing, antialiasing, .. } = self.stage.options;
        let options = RenderOptions { backend, posing, antialiasing, ..setup.settings.render.clone() };
        let old = &self.files.sources.settings.description;
        let view = |own: &SceneDescription| (own.eye, own.target, own.look.fov_y, own.projection);
        let keeps_camera = is_reload && view(old) == view(&description);
        let size = self.camera.viewport_size();
        let change = if keeps_camera { SceneChange::SceneFileWithSameCamera } else { SceneChange::SceneFile };
        self.files.start_layout(models, change, move |models| new_stage(models, description, options, size))?;
        self.files.sources.set_scene(setup, is_reload);
        Ok(())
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
        let Capture { settings, models, warnings } = scene_capture::capture(
            &self.stage,
            &self.documents,
            &self.files.sources,
            self.selection,
            self.playback.clock(),
        );
        let is_open = self.files.sources.scene_path().is_some_and(|open| paths::is_same_file(path, open));
        if !is_open {
            output_path::require_not_source(path, &self.documents.source_files())?;
        }
        export::write_text(path, &scene_file::to_text(&settings, &models, path)?)?;
        if is_open {
            self.files.finish_saving_scene(&self.documents)?;
        }
        Ok(warnings)
    }
}
