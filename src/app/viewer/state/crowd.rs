//! Changes the number of instances and has them wander, and lays them out again as background work ends.

use super::Viewer;
use crate::app::value_parsers::MAX_INSTANCES;
use crate::app::viewer::measuring::has_placeholders;

impl Viewer {
    /// `new_count` is given a model's present number of instances.
    pub(super) fn set_instance_counts(&mut self, new_count: impl Fn(usize) -> usize) {
        self.playback.unfreeze(&mut self.stage.scene);
        let player = self.selected().player();
        let allowed_count = |count| new_count(count).clamp(1, MAX_INSTANCES as usize);
        self.stage.set_instance_counts(allowed_count, player.speed, player.wrap);
        self.measuring.needs_layout = has_placeholders(&self.stage.scene);
        self.frame_layout();
    }

    pub(super) fn step_instance_count(&mut self, count: usize) {
        self.set_instance_counts(|_| count);
        let count = self.selected().actor.instances.len();
        self.notices.info(format_args!("instances: {count}"));
    }

    pub(super) fn toggle_wander(&mut self) {
        self.playback.unfreeze(&mut self.stage.scene);
        self.stage.description.wander ^= true;
        self.stage.request_layout();
        if self.camera.axis_view().is_none() {
            self.stage.raise_camera_over_crowd();
        }
        self.frame_layout();
    }

    /// Lays out and frames again once the clips that placeholders stood for are measured. True if they now are.
    pub fn poll_measuring(&mut self) -> bool {
        match self.measuring.poll(&mut self.stage.scene) {
            Ok(false) => return false,
            Ok(true) => {}
            Err(error) => self.notices.error(error),
        }
        if std::mem::take(&mut self.measuring.needs_layout) {
            self.stage.request_layout();
        }
        self.camera.frame_measured_clips(&mut self.stage);
        true
    }

    /// Keeps a wandering crowd's paths up to date. True if it has new ones. A frozen crowd keeps those that it has.
    pub fn poll_paths(&mut self) -> bool {
        self.stage.plans_in_background = self.measuring.in_background;
        if !self.stage.plans_in_background || self.playback.freeze().is_some() {
            return false;
        }
        let has_new_paths = self.path_planning.poll(&mut self.stage).unwrap_or_else(|error| {
            self.notices.error(error);
            self.stage.lay_out();
            true
        });
        if has_new_paths && std::mem::take(&mut self.path_planning.needs_framing) {
            self.camera.frame(&mut self.stage);
        }
        has_new_paths
    }

    /// Frames the instances now, and again if their paths are still to come.
    fn frame_layout(&mut self) {
        self.camera.frame(&mut self.stage);
        self.path_planning.needs_framing = self.stage.lacks_paths();
    }
}
