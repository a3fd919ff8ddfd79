//! Measures the extents of clips in the background, while placeholders stand for them in layout and framing.

use super::job::Job;
use crate::app::error::Result;
use crate::scene::Scene;

#[derive(Default)]
pub struct Measuring {
    /// Otherwise a clip is measured where it is first needed, which takes long for a large model.
    pub in_background: bool,
    /// Whether the instances were laid out by placeholders.
    pub needs_layout: bool,
    job: Option<Job<()>>,
}

impl Measuring {
    /// Starts on the clips that have been asked for. True when the last of them has just been measured.
    pub fn poll(&mut self, scene: &mut Scene) -> Result<bool> {
        if !self.in_background {
            return Ok(false);
        }
        let finished = Job::take_finished(&mut self.job).transpose()?;
        scene.actors.iter_mut().for_each(|actor| actor.defer_measuring());
        if self.job.is_none() && has_placeholders(scene) {
            let all: Vec<_> = scene.actors.iter().map(|actor| actor.extents().clone()).collect();
            self.job = Some(Job::start("measuring clips", move |_| {
                for extents in all {
                    extents.requests().for_each(|clip| _ = extents.measure(clip));
                }
                Ok(())
            }));
        }
        Ok(finished.is_some() && self.job.is_none())
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }
}

/// Whether the scene's bounds have been worked out from any placeholder.
pub fn has_placeholders(scene: &Scene) -> bool {
    scene.actors.iter().any(|actor| actor.extents().requests().next().is_some())
}
