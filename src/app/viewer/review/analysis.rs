//! A result that is worked out from some models off the main thread, and again whenever they change.

use std::sync::Arc;

use crate::app::error::Result;
use crate::app::viewer::job::{Job, Progress};
use crate::model::Model;
use crate::skinning;

pub struct Analysis<T> {
    /// Those that the job was started on or, with no job, that the result is of.
    models: Vec<Arc<Model>>,
    job: Option<Job<T>>,
    result: Option<Result<T>>,
}

impl<T> Default for Analysis<T> {
    fn default() -> Self {
        Self { models: Vec::new(), job: None, result: None }
    }
}

impl<T: Send + 'static> Analysis<T> {
    /// The latest, which is out of date while a job runs.
    pub fn result(&self) -> Option<&Result<T>> {
        self.result.as_ref()
    }

    /// Some while a job runs.
    pub fn progress(&self) -> Option<Progress> {
        self.job.as_ref().map(Job::progress)
    }

    /// Takes in a finished job, and starts another if `models` are not those of the last.
    pub(super) fn update(
        &mut self,
        task: &'static str,
        models: &[&Arc<Model>],
        work: fn(&[Arc<Model>], skinning::Progress) -> Result<T>,
    ) {
        self.result = Job::take_finished(&mut self.job).or(self.result.take());
        let is_current = self.models.iter().map(Arc::as_ptr).eq(models.iter().map(|model| Arc::as_ptr(model)));
        if is_current || self.job.is_some() {
            return;
        }
        // After an edit the old list stays in view, so that the panel does not jump.
        if !self.models.iter().zip(models).all(|(old, new)| old.shares_meshes_with(new)) {
            self.result = None;
        }
        self.models = models.iter().copied().cloned().collect();
        let models = self.models.clone();
        self.job = Some(Job::start(task, move |progress| work(&models, &|done, total| progress(task, done, total))));
    }
}
