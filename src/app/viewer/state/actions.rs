//! Hands each action to the part that it concerns, and brings the other parts up to date.

use super::Viewer;
use crate::app::stage::Stage;
use crate::app::viewer::action::Action;
use crate::app::viewer::dialog::CloseReason;
use crate::app::viewer::display_modes;
use crate::app::viewer::notices::Refusal;
use crate::app::viewer::selection::Selection;

impl Viewer {
    pub fn apply(&mut self, action: Action) {
        if !matches!(action, Action::Pose(_)) {
            self.commit_pose();
        }
        let (starts_clips, reshapes_clip) = (action.starts_clips(), action.reshapes_clip());
        let (nodes, clips) = (self.selected().model().skeleton().len(), self.selected().model().clips().len());
        let is_edit = matches!(action, Action::Edit(_));
        let edited_joint = self.selected().joint_name().filter(|_| is_edit).map(str::to_owned);
        match self.route(action) {
            Err(Refusal(reason)) => self.notices.info(reason),
            Ok(()) if reshapes_clip => {
                self.selection.set_range(&self.stage.scene, None);
                self.edit_tools.selected_keys = None;
                self.camera.frame_unless_moved(&mut self.stage);
            }
            Ok(()) => {}
        }
        if is_edit && self.selected().model().clips().len() < clips {
            self.selection.set_range(&self.stage.scene, None);
        }
        if is_edit && self.selected().model().skeleton().len() != nodes {
            self.forget_node_numbers();
        }
        self.report_recovery_error();
        edited_joint.iter().for_each(|name| self.selection.follow_joint(&self.stage.scene, name));
        self.selection.clamp_to(&self.stage.scene);
        self.show_layers();
        self.playback.place_walkers(&mut self.stage);
        self.edit_tools.follow(self.selection.resolve(&self.stage.scene));
        if starts_clips {
            self.camera.frame_if_outgrown(&mut self.stage);
        }
    }

    fn route(&mut self, action: Action) -> Result<(), Refusal> {
        let instances = self.selected().actor.instances.len();
        let Stage { scene, options, description, .. } = &mut self.stage;
        match action {
            Action::Playback(command) => self.playback.apply(command, scene, self.selection, &mut self.notices),
            Action::Edit(edit) => self.editor().apply(edit)?,
            Action::Pose(change) => self.editor().preview_pose(change)?,
            Action::File(command) => self.files.apply(command, &self.documents, self.selection, &mut self.notices)?,
            Action::Retarget(command) => self.retarget(command)?,
            Action::Review(command) => {
                if self.review.apply(command, &mut self.stage, &mut self.playback, &mut self.selection) {
                    self.camera.frame(&mut self.stage);
                }
            }
            Action::Close(reason) => self.request_close(reason)?,
            Action::CloseWithoutSaving(reason) => self.close(reason)?,
            Action::Select(selection) => self.selection = selection,
            Action::SelectRange(range) => self.selection.set_range(scene, range),
            Action::StartRangeAtPlayhead => self.selection.start_range_at_playhead(scene),
            Action::EndRangeAtPlayhead => self.selection.end_range_at_playhead(scene),
            Action::SelectKeys(keys) => self.edit_tools.selected_keys = keys,
            Action::SetEase(seconds) => self.edit_tools.ease = seconds,
            Action::ToggleIk => self.edit_tools.uses_ik ^= true,

            Action::SetInstanceCount(count) => self.set_instance_counts(|_| count),
            Action::QuarterInstances => self.set_instance_counts(|count| count / 4),
            Action::MoreInstances => self.step_instance_count(instances + (instances / 3).max(1)),
            Action::FewerInstances => self.step_instance_count(instances - (instances / 4).max(1)),
            Action::SetLightCount(count) => self.stage.set_light_count(count),
            Action::ToggleWander => self.toggle_wander(),
            Action::SaveScene { path, overwrite } => self.save_scene(path, overwrite),
            Action::SetMethod(method) => self.files.start_method_change(scene, method)?,
            Action::NextMethod => {
                let method = display_modes::next_method(self.files.method(), scene);
                self.files.start_method_change(scene, method)?;
            }

            Action::SetRenderOptions(new) => *options = new,
            Action::SetLook(look) => self.stage.set_look(look),
            Action::SetDuration(seconds) => (description.duration, self.stage.period) = (Some(seconds), seconds),
            Action::ToggleJoints => options.joints = !options.joints,
            Action::ToggleWeights => display_modes::toggle_weights(&mut options.weights),
            Action::NextView => {
                let (view, name) = display_modes::next_view(options.view);
                options.view = view;
                self.notices.info(name);
            }
            Action::ToggleWireframe => options.wireframe = !options.wireframe,
            Action::SetGhostSpacing(frames) => self.overlays.ghosts.frames_apart = frames,
            Action::ToggleOverlay(overlay) => self.overlays.toggle(overlay, self.selection.resolve(scene))?,

            Action::FrameSelection => self.camera.frame_selection(&mut self.stage, self.selection),
            Action::FrameScene => self.camera.frame(&mut self.stage),
            Action::LookAlong(axis) => self.camera.look_along(&mut self.stage, self.selection, axis),
            Action::ToggleFollow => self.camera.toggle_follow(scene, self.selection),
            Action::ToggleTurntable => description.turntable = !description.turntable,

            Action::SetGizmoMode(mode) => self.gizmo.mode = mode,
            Action::TogglePanels => self.panels.visible = !self.panels.visible,
            Action::ToggleHelp => self.panels.help_open = !self.panels.help_open,
            Action::Escape => self.escape()?,
            Action::Screenshot => self.wants_screenshot = true,
        }
        Ok(())
    }

    /// What is selected in time goes first, so that the joint can stay for another range.
    fn escape(&mut self) -> Result<(), Refusal> {
        if self.panels.help_open {
            self.panels.help_open = false;
        } else if self.selection.range().is_some() || self.edit_tools.selected_keys.is_some() {
            self.edit_tools.selected_keys = None;
            self.selection.set_range(&self.stage.scene, None);
        } else if self.selection.joint.is_some() || self.selection.is_picked || self.overlays.vertex.is_some() {
            self.selection = Selection { joint: None, is_picked: false, ..self.selection };
            self.overlays.vertex = None;
        } else {
            self.request_close(CloseReason::Quit)?;
        }
        Ok(())
    }
}
