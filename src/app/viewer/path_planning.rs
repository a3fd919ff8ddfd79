//! Plans the paths of a wandering crowd in the background, while it walks on along its old ones.

use super::job::Job;
use crate::app::error::Result;
use crate::app::stage::Stage;
use crate::scene::Scene;

#[derive(Default)]
pub struct PathPlanning {
    /// Whether the camera is to frame the crowd once it has its paths.
    pub needs_framing: bool,
    /// A copy of the scene that has been laid out, and whether that resized its models.
    job: Option<Job<(Scene, bool)>>,
}

impl PathPlanning {
    /// Starts on the paths that the stage lacks. True when it has just been given them.
    pub fn poll(&mut self, stage: &mut Stage) -> Result<bool> {
        let planned =
            Job::take_finished(&mut self.job).transpose().inspect_err(|_| stage.description.wander = false)?;
        if planned.is_some_and(|(scene, rescaled)| stage.adopt_paths(scene, rescaled)) {
            return Ok(true);
        }
        if self.job.is_none() && stage.lacks_paths() {
            let (description, mut scene) = (stage.description.clone(), stage.scene.copy_for_layout());
            self.job = Some(Job::start("planning paths", move |_| {
                let rescaled = description.lay_out(&mut scene);
                Ok((scene, rescaled))
            }));
        }
        Ok(false)
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }
}
