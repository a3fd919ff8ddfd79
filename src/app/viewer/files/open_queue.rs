//! Files that were dropped or named, and wait until no job is running.

use std::path::PathBuf;

use super::command::OpenAs;
use super::jobs::{self, JobOutput};
use super::sources::Sources;
use crate::app::setup::Setup;
use crate::app::viewer::documents::Document;
use crate::app::viewer::job::Job;
use crate::app::viewer::selection::Selected;
use crate::app::{paths, scene_file};
use crate::scene::Environment;

#[derive(Default)]
pub struct OpenQueue {
    paths: Vec<PathBuf>,
    open_as: OpenAs,
    /// Whether the files were dropped, and so may be meant for the selected joint.
    may_be_prop: bool,
}

impl OpenQueue {
    /// `document` is the selected model's.
    pub fn push(&mut self, files: Vec<PathBuf>, open_as: OpenAs, document: &Document) {
        self.may_be_prop = open_as == OpenAs::Ask;
        // A model that is dropped on the demo is meant to replace it, and none needs its own clips twice.
        let is_plain = open_as == OpenAs::Ask && (document.is_demo || paths::is_among(&document.path, &files));
        self.open_as = if is_plain { OpenAs::Model } else { open_as };
        self.paths.extend(files);
    }

    /// Starts on one environment, or else on all the files together. None if there are no files.
    pub fn start(&mut self, sources: &Sources, selected: Selected) -> Option<Job<JobOutput>> {
        if self.paths.is_empty() {
            return None;
        }
        if let Some(index) = self.paths.iter().position(Environment::has_extension) {
            let path = self.paths.remove(index);
            return Some(Job::start("loading the environment", move |_| {
                Ok(JobOutput::Environment(path.clone(), Environment::open(path)?))
            }));
        }
        let files = std::mem::take(&mut self.paths);
        if files.iter().any(|path| scene_file::has_extension(path)) {
            let importer = sources.options.importer.clone();
            return Some(Job::start("loading", move |progress| {
                jobs::open_scene(Setup::of_paths(&files, importer)?, false, progress)
            }));
        }
        let (options, open_as) = (sources.options_for_new_files(), self.open_as);
        let (actor, target) = (selected.selection.actor, selected.actor.deformer().clone());
        let has_joint = selected.selection.joint.is_some() && selected.prop().is_none() && target.cage().is_none();
        let may_be_prop = self.may_be_prop && has_joint;
        Some(Job::start("loading", move |progress| {
            let output = jobs::open(files, open_as, &options, (actor, &target), progress)?;
            Ok(if may_be_prop { jobs::offer_as_prop(output) } else { output })
        }))
    }
}
