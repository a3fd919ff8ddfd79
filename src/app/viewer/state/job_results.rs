//! Takes the result of each finished background job into the viewer.

use super::Viewer;
use crate::app::terminal;
use crate::app::viewer::action::Action;
use crate::app::viewer::changes::{ImportedClips, LoadedProp, lacks_joint_map};
use crate::app::viewer::dialog::{CloseReason, Dialog};
use crate::app::viewer::display_modes;
use crate::app::viewer::documents::{Restored, file_name};
use crate::app::viewer::files::{FileEvent, JobOutput, SavedFile};
use crate::app::viewer::notices::Refusal;
use crate::app::viewer::retargeting::{Corrected, Outcome};
use crate::app::viewer::selection::Selection;
use crate::scene::Look;

impl Viewer {
    /// Takes in a finished job or a change on disk. True if anything happened.
    pub fn poll_files(&mut self) -> bool {
        // A pose that is being dragged is in no document yet, so a reload would lose it without asking.
        if self.selected().actor.pose(self.selection.instance).is_some() {
            return false;
        }
        self.files.restore_centres_of_rotation(&self.stage.scene);
        let selected = self.selection.resolve(&self.stage.scene);
        match self.files.poll(selected, &self.documents) {
            None if !self.panels.visible && !self.retargeting.shows_source_skeleton => return false,
            None => {
                return self.retargeting.poll(selected, &self.documents[self.selection.actor], self.files.importer());
            }
            Some(FileEvent::Started) => {}
            Some(FileEvent::JobFinished(Ok(output))) => self.finish_job(output),
            Some(FileEvent::JobFinished(Err(error))) => self.notices.error(error),
            Some(FileEvent::ChangedOnDisk) => self.apply(Action::Close(CloseReason::Reload)),
        }
        self.selection.clamp_to(&self.stage.scene);
        self.show_layers();
        true
    }

    fn finish_job(&mut self, output: JobOutput) {
        match output {
            JobOutput::Opened(paths, models) => self.apply(Action::Close(CloseReason::Replace(paths, models))),
            JobOutput::Reloaded(models) if models.len() == self.documents.len() => self.reload_models(models),
            JobOutput::Reloaded(models) => {
                if let Err(Refusal(reason)) = self.start_new_scene(models) {
                    self.notices.info(reason);
                }
            }
            JobOutput::LaidOut { stage, models, change } => self.replace_scene(*stage, models, change),
            // A reload has asked about unsaved edits already.
            JobOutput::SceneOpened(scene) if scene.is_reload => {
                self.apply(Action::CloseWithoutSaving(CloseReason::OpenScene(scene)))
            }
            JobOutput::SceneOpened(scene) => self.apply(Action::Close(CloseReason::OpenScene(scene))),
            JobOutput::ModelOrClips(paths, models) => self.files.dialog = Some(Dialog::ModelOrClips(paths, models)),
            JobOutput::ModelOrProp(paths, models) => self.files.dialog = Some(Dialog::ModelOrProp(paths, models)),
            JobOutput::PropLoaded { actor, prop } => self.finish_attaching(actor, prop),
            JobOutput::ClipsAdded { actor, imported } => self.finish_import(actor, *imported),
            JobOutput::Corrected { actor, corrected } => self.finish_correction(actor, *corrected),
            JobOutput::Environment(path, environment) => {
                let summary = [&[format!("lit by {}", file_name(&path))], environment.notes()].concat();
                self.notices.info(summary.join("; "));
                self.stage.set_look(Look { environment: Some(environment), ..self.stage.description.look.clone() });
            }
            JobOutput::MapSaved(path) => self.notices.info(format_args!("saved {}", path.display())),
            JobOutput::Restored { actor, restored } => self.show_restored(actor, *restored),
            JobOutput::MethodChanged(method, deformers) => {
                for (actor, deformer) in self.stage.scene.actors.iter_mut().zip(deformers) {
                    actor.set_deformer(deformer);
                }
                self.notices.info(display_modes::method_name(method));
            }
            JobOutput::NotSaved(save) => self.files.dialog = Some(Dialog::ConfirmWarnings(save)),
            JobOutput::Saved(saved) => self.finish_save(saved),
        }
    }

    fn finish_save(&mut self, saved: SavedFile) {
        self.files.finish_save(&mut self.documents, &saved);
        saved.warnings.iter().for_each(terminal::warn);
        let mut summary = [vec![format!("saved {}", saved.path.display())], saved.warnings].concat();
        if !self.documents[saved.actor].mix().is_empty() {
            summary.push("the layers are not in it until they are baked".into());
        }
        if self.files.sources.scene_changes(&saved.path) {
            summary.push("save the scene too, or it will add its props and clip tools a second time".into());
        }
        self.notices.info(summary.join("; "));
        if let Some(reason) = saved.then_close {
            self.apply(Action::Close(reason));
        }
    }

    /// Plays the clips that were added. The first file that lacks only a map goes to the panel.
    fn finish_import(&mut self, actor: usize, mut imported: ImportedClips) {
        self.apply(Action::Select(Selection { actor, joint: None, ..self.selection }));
        let mut failures = std::mem::take(&mut imported.failures);
        if !imported.files.is_empty() {
            self.editor().add_imported_clips(imported);
            self.camera.frame_if_outgrown(&mut self.stage);
            self.files.watch(&self.documents);
        }
        self.retargeting.reset();
        self.panels.prefers_properties = false;
        let mut errors = Vec::new();
        if let Some(path) = failures.iter().position(lacks_joint_map).map(|index| failures.remove(index).path) {
            errors.push(format!("no map was found for {}; pair its joints in the Retargeting panel", file_name(&path)));
            self.retargeting.set_unpaired(Some((actor, path)));
            self.panels.visible = true;
        }
        errors.extend(failures.iter().map(ToString::to_string));
        if !errors.is_empty() {
            self.notices.error(errors.join("; "));
        }
    }

    /// Selects the prop, so that it can be adjusted at once.
    fn finish_attaching(&mut self, actor: usize, prop: LoadedProp) {
        self.apply(Action::Select(Selection { actor, joint: None, ..self.selection }));
        let joint = self.editor().attach(prop);
        self.forget_node_numbers();
        self.apply(Action::Select(Selection { joint, ..self.selection }));
        self.files.watch(&self.documents);
    }

    fn finish_correction(&mut self, actor: usize, Corrected { pairs, outcome }: Corrected) {
        self.apply(Action::Select(Selection { actor, ..self.selection }));
        match outcome {
            Outcome::Replaced(edits, origins) => self.editor().replace_retargeted_clips(edits, origins),
            Outcome::Added(imported) => self.finish_import(actor, *imported),
            Outcome::StillUnpaired => self.notices.dismiss(),
        }
        self.retargeting.set_pairs(self.selection.resolve(&self.stage.scene), pairs);
    }

    fn show_restored(&mut self, actor: usize, Restored { mut document, deformer, clip, losses, .. }: Restored) {
        self.apply(Action::Select(Selection::of_actor(actor)));
        self.playback.unfreeze(&mut self.stage.scene);
        self.stage.reload_model(actor, deformer);
        if clip.is_some() {
            self.playback.play_clip(&mut self.stage.scene, self.selection, clip);
        }
        self.camera.frame_if_outgrown(&mut self.stage);
        let summary = format!("edits restored: {}", document.history().undo.len());
        // It stays the model that was opened, also where the edits went on from a saved copy of it.
        let opened = &mut self.documents[actor];
        document.path = std::mem::take(&mut opened.path);
        document.source_files.append(&mut opened.source_files);
        *opened = document;
        self.retargeting.reset();
        self.files.watch(&self.documents);
        if losses.is_empty() {
            self.notices.info(summary);
        } else {
            self.notices.error(format_args!("{summary}; some are left out, since {}", losses.join(", and ")));
        }
    }
}
