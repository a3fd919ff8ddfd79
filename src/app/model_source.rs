//! The files that the models of a scene file come from, and their loading. Each failure names its line.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::clip_args::ClipArgs;
use super::error::{Error, Result, no_such_clip};
use super::prop_args::load_prop;
use crate::import::{ClipFile, Importer, Loaded};
use crate::math::Transform;
use crate::message::printable;
use crate::model::{Model, PropError};
use crate::motion::{find_joint, find_mesh};

/// The models of the demo.
pub const BUILT_IN: [(&str, &[u8]); 2] = [
    ("humanoid.glb", include_bytes!("../../assets/humanoid.glb")),
    ("insect.glb", include_bytes!("../../assets/insect.glb")),
];

/// A value, and the line of the scene file that gives it.
#[derive(Clone, Debug, Default)]
pub struct Located<T> {
    pub value: T,
    pub line: usize,
}

#[derive(Default)]
pub struct SceneSources {
    pub path: PathBuf,
    /// As it was read, to tell whether the file has changed.
    pub text: String,
    /// The scene file, and the environment that it names.
    pub files: Vec<PathBuf>,
    pub models: Vec<ModelSource>,
    /// Those of the clip tools, each of which some model must have.
    pub clip_names: Vec<Located<String>>,
    /// The joint whose weights show, likewise.
    pub weights_joint: Option<Located<String>>,
    pub clip_tools: Located<ClipArgs>,
}

#[derive(Default)]
pub struct ModelSource {
    /// Of a built-in model, its name.
    pub file: Located<PathBuf>,
    pub is_built_in: bool,
    pub clip_files: Vec<Located<PathBuf>>,
    pub hidden_meshes: Vec<Located<String>>,
    pub props: Vec<PropSource>,
    /// Those that the model's description uses, and that it must have.
    pub clip_names: Vec<Located<String>>,
    pub joint_names: Vec<Located<String>>,
}

pub struct PropSource {
    pub file: Located<PathBuf>,
    pub joint: Located<String>,
    pub offset: Transform,
}

impl SceneSources {
    /// Each model with the clips of its own clip files.
    pub fn import(&self, importer: &Importer) -> Result<Vec<Loaded>> {
        let import = |ModelSource { file, is_built_in, clip_files, .. }: &ModelSource| {
            let paths: Vec<PathBuf> = clip_files.iter().map(|own| own.value.clone()).collect();
            if *is_built_in {
                let loaded = import_built_in(&file.value.to_string_lossy(), &paths, importer);
                return loaded.map_err(|error| self.error(clip_files.first().unwrap_or(file).line, error));
            }
            let mut loaded = importer.load_all(std::slice::from_ref(&file.value), &paths).map_err(|error| {
                self.error(clip_files.iter().find(|own| own.value == error.path).unwrap_or(file).line, error)
            })?;
            Ok(loaded.pop().ok_or("there is no model")?)
        };
        self.models.iter().map(import).collect()
    }

    /// Fails unless one of `models` has each name that is not a single model's.
    pub fn require_shared_names<'a>(&self, models: impl Iterator<Item = &'a Model> + Clone) -> Result<()> {
        let is_missing = |name: &&Located<String>| models.clone().all(|model| model.find_clip(&name.value).is_none());
        if let Some(Located { value, line }) = self.clip_names.iter().find(is_missing) {
            return Err(self.error(*line, no_such_clip(value, models)));
        }
        let Some(Located { value, line }) = &self.weights_joint else { return Ok(()) };
        let found = models.map(|model| find_joint(model, value)).reduce(std::result::Result::or).transpose();
        found.map(drop).map_err(|error| self.error(*line, error))
    }

    /// `error` of these tools, with their line if they are the file's own.
    pub fn clip_tools_error(&self, tools: &ClipArgs, error: Error) -> Error {
        if *tools == self.clip_tools.value { self.error(self.clip_tools.line, error) } else { error }
    }

    /// Hides meshes and attaches props.
    pub fn apply_props(&self, models: &mut [Loaded], importer: &Importer) -> Result<()> {
        for (source, Loaded { model, files, .. }) in self.models.iter().zip(models) {
            let mut hidden = Vec::new();
            for Located { value, line } in &source.hidden_meshes {
                hidden.extend(find_mesh(model, value).map_err(|error| self.error(*line, error))?);
            }
            if !hidden.is_empty() {
                model.hide_meshes(&hidden);
            }
            // Each prop numbers the nodes anew, so a joint is known by its place among the model's own.
            let bare = model.clone();
            for PropSource { file, joint, offset } in &source.props {
                let place = find_joint(&bare, &joint.value).map_err(|error| self.error(joint.line, error))?.index();
                let (prop, prop_files) =
                    load_prop(&file.value, importer).map_err(|error| self.error(file.line, error))?;
                let node = model.own_nodes().nth(place).ok_or(PropError::NotAJoint)?;
                model.attach(prop, node, *offset).map_err(|error| self.error(joint.line, error))?;
                files.extend(prop_files);
            }
        }
        Ok(())
    }

    /// Fails unless `model` has every clip and joint that the entry of this index names.
    pub fn require_names(&self, index: usize, model: &Model) -> Result<()> {
        let source = &self.models[index];
        if let Some(Located { value, line }) =
            source.clip_names.iter().find(|own| model.find_clip(&own.value).is_none())
        {
            return Err(self.error(*line, no_such_clip(value, [model])));
        }
        for Located { value, line } in &source.joint_names {
            find_joint(model, value).map_err(|error| self.error(*line, error))?;
        }
        Ok(())
    }

    fn error(&self, line: usize, cause: impl Display) -> Error {
        error_in_line(&self.path, line, cause)
    }
}

pub fn error_in_line(path: &Path, line: usize, cause: impl Display) -> Error {
    printable(&format!("{}, line {line}: {cause}", path.display())).into()
}

pub fn import_built_in(name: &str, clip_files: &[PathBuf], importer: &Importer) -> Result<Loaded> {
    let (name, bytes) = BUILT_IN.into_iter().find(|&(own, _)| own == name).ok_or("there is no such built-in model")?;
    let model = importer.load_bytes(name, bytes)?;
    let loaded = Loaded { path: name.into(), model, files: Vec::new(), clip_files: Vec::new() };
    Ok(with_clips(vec![loaded], clip_files, importer)?.swap_remove(0))
}

/// It is enough that one of the models takes a file's clips.
pub fn with_clips(mut models: Vec<Loaded>, clip_files: &[PathBuf], importer: &Importer) -> Result<Vec<Loaded>> {
    for path in clip_files {
        let mut results = Vec::new();
        for loaded in &mut models {
            loaded.files.push(path.clone());
            results.push(importer.add_clips(&loaded.model, path).map(|model| {
                let clips = loaded.model.clips().len()..model.clips().len();
                loaded.clip_files.push(ClipFile { path: path.clone(), clips });
                loaded.model = model;
            }));
        }
        if results.iter().all(|result| result.is_err()) {
            results.pop().transpose()?;
        }
    }
    Ok(models)
}
