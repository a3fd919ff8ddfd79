//! What the open models were loaded from, and so what a reload loads.

use std::path::{Path, PathBuf};

use super::jobs::{self, JobOutput};
use crate::app::args::SceneArgs;
use crate::app::clip_args::ClipArgs;
use crate::app::clip_changes::ClipChanges;
use crate::app::error::Result;
use crate::app::loading::{self, LoadOptions, ProgressFn};
use crate::app::paths;
use crate::app::prop_args::PropArgs;
use crate::app::settings::Settings;
use crate::app::setup::Setup;

#[derive(Clone)]
pub struct Sources {
    /// Empty for the demo.
    paths: Vec<PathBuf>,
    pub options: LoadOptions,
    /// What the models were opened with. The stage and `options` have what has been changed since.
    pub settings: Settings,
    /// Those of the command line alone, which hold again for models that no scene file names.
    own_settings: Settings,
    /// The command line, for as long as its files are open. It overrules each version of a scene file.
    args: Option<Box<SceneArgs>>,
}

impl Sources {
    pub fn new(Setup { paths, settings, load_options: options }: Setup, args: &SceneArgs) -> Self {
        let mut own_settings = Settings::default();
        args.overrule(&mut own_settings);
        Self { paths, options, settings, own_settings, args: Some(Box::new(args.clone())) }
    }

    pub fn scene_path(&self) -> Option<&Path> {
        self.options.scene.as_ref().map(|scene| scene.path.as_path())
    }

    /// Whether the open scene file names this file, and changes its model with clip tools or props.
    pub fn scene_changes(&self, path: &Path) -> bool {
        let has_tools = self.options.clip_changes.args != ClipArgs::default();
        let mut models = self.options.scene.iter().flat_map(|scene| &scene.models);
        models.any(|model| (has_tools || !model.props.is_empty()) && paths::is_same_file(path, &model.file.value))
    }

    /// From now on a reload loads `paths`, without the clip files, the props and the cage of the models before.
    pub fn set_paths(&mut self, paths: Vec<PathBuf>) {
        self.paths = paths;
        self.settings.springs = self.own_settings.springs;
        self.settings.foot_lock = self.own_settings.foot_lock;
        self.settings.joint_map = self.own_settings.joint_map.clone();
        self.options.importer = self.settings.importer(self.options.importer.clone());
        self.options = self.options_for_new_files();
        self.args = None;
    }

    /// From now on a reload loads this scene file; with `keeps_args`, under the command line's options.
    pub fn set_scene(&mut self, Setup { paths, settings, load_options }: Setup, keeps_args: bool) {
        (self.paths, self.settings, self.options) = (paths, settings, load_options);
        self.args.take_if(|_| !keeps_args);
    }

    /// For after the open scene file has been saved over: it now holds what the command line said.
    pub(super) fn read_scene_again(&mut self) -> Result<()> {
        self.set_scene(Setup::of_paths(&self.paths, self.options.importer.clone())?, false);
        Ok(())
    }

    /// Opens a scene file anew if its text has changed, and otherwise loads only the models.
    pub(super) fn reload(&self, progress: ProgressFn) -> Result<JobOutput> {
        if let Some(old) = &self.options.scene {
            let setup = match &self.args {
                Some(args) => Setup::new(&self.paths, args)?,
                None => Setup::of_paths(&self.paths, self.options.importer.clone())?,
            };
            if setup.settings.sources.as_ref().is_some_and(|new| new.text != old.text) {
                return jobs::open_scene(setup, true, progress);
            }
        }
        Ok(JobOutput::Reloaded(loading::load(&self.paths, &self.options, progress)?))
    }

    /// Takes note of what a job has done, so that a reload gives what is on screen.
    pub(super) fn follow(&mut self, output: &JobOutput) {
        match output {
            JobOutput::ClipsAdded { imported, .. } => self.options.clip_files.extend(imported.reloadable_files()),
            JobOutput::Restored { restored, .. } => {
                let known = [&self.paths[..], &self.options.clip_files].concat();
                let added = restored.clip_files.iter().filter(|file| !paths::is_among(file, &known));
                self.options.clip_files.extend(added.cloned());
            }
            JobOutput::Environment(path, _) => self.settings.environment = Some(path.clone()),
            JobOutput::MethodChanged(method, _) => self.options.method = *method,
            // The file now holds what these did, and a reload would do it a second time.
            JobOutput::Saved(saved) if paths::is_among(&saved.path, &self.paths) => {
                self.options.props = PropArgs::default();
                self.options.clip_changes = ClipChanges::default();
            }
            _ => {}
        }
    }

    /// Without what belongs to the models that are open.
    pub(super) fn options_for_new_files(&self) -> LoadOptions {
        LoadOptions {
            importer: self.options.importer.clone().without_springs(!self.own_settings.springs),
            scene: None,
            clip_files: Vec::new(),
            props: PropArgs::default(),
            cage: None,
            method: self.options.method,
            clip_changes: ClipChanges::default(),
        }
    }
}
