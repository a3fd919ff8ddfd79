//! Joins a command's paths, a scene file among them, and its options.

use std::path::PathBuf;

use super::args::SceneArgs;
use super::error::Result;
use super::loading::{self, LoadOptions, LoadedModel};
use super::scene_file;
use super::settings::Settings;
use crate::import::Importer;
use crate::scene::SceneDescription;

#[derive(Clone)]
pub struct Setup {
    /// Models, or one scene file. Empty for the demo.
    pub paths: Vec<PathBuf>,
    pub settings: Settings,
    pub load_options: LoadOptions,
}

impl Setup {
    pub fn new(paths: &[PathBuf], args: &SceneArgs) -> Result<Self> {
        let mut settings = Self::of_paths(paths, args.motion.import.importer())?.settings;
        args.overrule(&mut settings);
        Ok(Self { paths: paths.into(), load_options: args.motion.load_options_with(&settings), settings })
    }

    /// With no options but those of `importer` for how files are read.
    pub fn of_paths(paths: &[PathBuf], importer: Importer) -> Result<Self> {
        let settings = match paths.iter().find(|path| scene_file::has_extension(path)) {
            Some(path) if paths.len() > 1 => {
                return Err(format!("{} is a scene file, so no other file can be given with it", path.display()).into());
            }
            Some(path) => scene_file::read(path, importer.is_confined())?,
            None => Settings::default(),
        };
        Ok(Self { paths: paths.into(), load_options: settings.load_options(importer), settings })
    }

    /// With progress and warnings on the terminal.
    pub fn load_models(&self) -> Result<Vec<LoadedModel>> {
        loading::load_for_command(&self.paths, &self.load_options, &self.settings.description.clip)
    }

    pub fn description(&self) -> Result<SceneDescription> {
        self.settings.load_description()
    }
}
