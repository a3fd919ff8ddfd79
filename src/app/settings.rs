//! All that a scene file can say. Options overrule it, and without a file they overrule the default.

use std::path::PathBuf;
use std::sync::Arc;

use super::clip_changes::ClipChanges;
use super::error::Result;
use super::loading::LoadOptions;
use super::model_source::SceneSources;
use super::terminal;
use crate::import::Importer;
use crate::motion::RetargetOptions;
use crate::render::RenderOptions;
use crate::scene::{Environment, SceneDescription};
use crate::skinning::Method;

#[derive(Clone)]
pub struct Settings {
    /// Without its environment, which is read from `environment` when it is needed.
    pub description: SceneDescription,
    pub render: RenderOptions,
    pub environment: Option<PathBuf>,
    /// None without a scene file.
    pub sources: Option<Arc<SceneSources>>,
    pub method: Method,
    pub cage: Option<PathBuf>,
    pub joint_map: Option<PathBuf>,
    pub foot_lock: bool,
    pub springs: bool,
    pub clip_changes: ClipChanges,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            description: SceneDescription::default(),
            render: RenderOptions::default(),
            environment: None,
            sources: None,
            method: Method::Auto,
            cage: None,
            joint_map: None,
            foot_lock: true,
            springs: true,
            clip_changes: ClipChanges::default(),
        }
    }
}

impl Settings {
    /// `base`, retargeting as these settings say.
    pub fn importer(&self, base: Importer) -> Importer {
        let options = RetargetOptions { foot_lock: self.foot_lock, ..RetargetOptions::default() };
        let importer = base.with_retarget_options(options).without_springs(!self.springs);
        self.joint_map.iter().fold(importer, Importer::with_joint_map_file)
    }

    pub fn load_options(&self, base: Importer) -> LoadOptions {
        LoadOptions {
            importer: self.importer(base),
            scene: self.sources.clone(),
            clip_files: Vec::new(),
            props: Default::default(),
            cage: self.cage.clone(),
            method: self.method,
            clip_changes: self.clip_changes.clone(),
        }
    }

    /// Reads the environment, if one is named, with its notes on the terminal.
    pub fn load_description(&self) -> Result<SceneDescription> {
        let mut description = self.description.clone();
        if let Some(path) = &self.environment {
            for note in description.look.environment.insert(Environment::open(path)?).notes() {
                terminal::note(format_args!("{}: {note}", path.display()));
            }
        }
        Ok(description)
    }
}
