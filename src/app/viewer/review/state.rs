//! Which reviews are on, their results, and the commands that turn them on and go to what they found.

use super::analysis::Analysis;
use super::superimpose::{separate, superimpose};
use crate::animation::NodeId;
use crate::app::stage::Stage;
use crate::app::viewer::playback::{Playback, follow_selected_model};
use crate::app::viewer::selection::Selection;
use crate::check::{self, MotionFinding};
use crate::diff::{self, Diff};

#[derive(Clone, Copy)]
pub enum ReviewCommand {
    SetChecking(bool),
    SetOverlay(bool),
    GoTo(Location),
}

/// A place in the selected model's motion.
#[derive(Clone, Copy, PartialEq)]
pub struct Location {
    /// None is the rest pose.
    pub clip: Option<usize>,
    pub time: f32,
    pub joint: Option<NodeId>,
}

#[derive(Default)]
pub struct Review {
    /// The selected model's faults, while they are asked for.
    pub faults: Option<Analysis<Vec<MotionFinding>>>,
    /// While the models are overlaid.
    pub comparison: Option<Comparison>,
}

#[derive(Default)]
pub struct Comparison {
    /// The actor that the selected one is compared with.
    pub other: usize,
    pub diff: Analysis<Diff>,
}

impl Review {
    pub fn is_busy(&self) -> bool {
        self.faults.as_ref().is_some_and(|faults| faults.progress().is_some())
            || self.comparison.as_ref().is_some_and(|comparison| comparison.diff.progress().is_some())
    }

    /// True if the models have moved, and need framing.
    pub fn apply(
        &mut self,
        command: ReviewCommand,
        stage: &mut Stage,
        playback: &mut Playback,
        selection: &mut Selection,
    ) -> bool {
        match command {
            ReviewCommand::SetChecking(is_on) => self.faults = is_on.then(Analysis::default),
            ReviewCommand::SetOverlay(true) if stage.scene.actors.len() > 1 => {
                playback.unfreeze(&mut stage.scene);
                let selected = selection.resolve(&stage.scene);
                let (count, player) = (selected.actor.instances.len(), selected.player());
                stage.set_instance_counts(|_| count, player.speed, player.wrap);
                self.comparison = Some(Comparison::default());
                self.keep_overlaid(stage, *selection);
                return true;
            }
            ReviewCommand::SetOverlay(_) => {
                self.comparison = None;
                separate(stage);
                return true;
            }
            ReviewCommand::GoTo(Location { clip, time, joint }) => {
                let clip_count = selection.resolve(&stage.scene).model().clips().len();
                // Paused first, so that the clip shows at once and does not fade in.
                playback.seek(&mut stage.scene, *selection, 0.0);
                playback.play_clip(&mut stage.scene, *selection, clip.filter(|&clip| clip < clip_count));
                playback.seek(&mut stage.scene, *selection, time);
                selection.joint = joint;
            }
        }
        false
    }

    /// Takes in finished jobs, and starts others for models that have changed.
    pub fn poll(&mut self, stage: &Stage, selection: Selection) {
        let model = |actor: usize| stage.scene.actors[actor].deformer().posed_model();
        if let Some(faults) = &mut self.faults {
            faults.update("checking", &[model(selection.actor)], |models, progress| {
                Ok(check::motion(models[0].authored(), progress))
            });
        }
        if let Some(Comparison { other, diff }) = &mut self.comparison {
            *other = usize::from(selection.actor == 0);
            diff.update("comparing", &[model(selection.actor), model(*other)], |models, progress| {
                Ok(diff::compare(&models[0], &models[1], &diff::Options::default(), progress)?)
            });
        }
    }

    /// For the end of each frame, since any action may have moved the selected model or its playhead.
    /// True if the models have moved, and need framing.
    pub fn keep_overlaid(&self, stage: &mut Stage, selection: Selection) -> bool {
        if self.comparison.is_none() {
            return false;
        }
        follow_selected_model(&mut stage.scene, selection.actor);
        superimpose(stage)
    }
}
