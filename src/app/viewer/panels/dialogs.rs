//! Shows the modal dialogs for opening, saving and recovering, and turns their answers into actions.

use std::path::{Path, PathBuf};

use egui::text::{CCursor, CCursorRange};
use egui::{Context, Id, Key, Modal, ScrollArea, TextEdit, Ui};

use super::file_chooser::FileChooser;
use super::typed_path::parse_path;
use crate::app::loading::LoadedModel;
use crate::app::viewer::action::Action;
use crate::app::viewer::dialog::{CloseReason, Conflict, Dialog, PendingSave};
use crate::app::viewer::documents::{Documents, file_name};
use crate::app::viewer::files::{FileCommand, OpenAs};
use crate::app::viewer::recovery::Abandoned;
use crate::app::viewer::retargeting::RetargetCommand;
use crate::message::printable;

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Accept,
    Discard,
    AddClips,
    Attach,
    Browse,
    /// A file to open was picked in the system's chooser.
    Chosen,
    Cancel,
}

#[derive(Clone, Copy)]
enum Purpose {
    Open,
    Save,
    SaveMap,
    SaveScene,
    Attach,
}

impl Purpose {
    fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a model, a scene, or a file of clips",
            Self::Save => "Save as GLB",
            Self::Attach => "Attach a model to the selected joint",
            Self::SaveScene => "Save the scene, with its camera and its look",
            Self::SaveMap => "Save the joint map, for --joint-map",
        }
    }
}

#[derive(Default)]
pub struct Dialogs {
    pub file_chooser: FileChooser,
}

impl Dialogs {
    /// Shows the dialog in `slot`, and takes it out once it is answered. `actor` is the selected one.
    pub fn show(
        &mut self,
        context: &Context,
        slot: &mut Option<Dialog>,
        documents: &Documents,
        actor: usize,
    ) -> Option<Action> {
        let Some(dialog) = slot else {
            self.file_chooser.reset();
            return None;
        };
        let model_path = &documents[actor].path;
        let modal = Modal::new(Id::unique("dialog")).show(context, |ui| {
            ui.set_width((context.content_rect().width() - 40.0).clamp(100.0, 440.0));
            ui.spacing_mut().item_spacing.y = 8.0;
            match dialog {
                Dialog::Open { path } => self.ask_for_path(ui, Purpose::Open, path, model_path),
                Dialog::SaveAs { path, problem, .. } => {
                    let answer = self.ask_for_path(ui, Purpose::Save, path, model_path);
                    if let Some(problem) = problem {
                        ui.colored_label(ui.visuals().warn_fg_color, printable(problem));
                    }
                    answer
                }
                Dialog::ConfirmOverwrite { path, conflict, .. } => ask_to_overwrite(ui, path, *conflict),
                Dialog::ConfirmWarnings(save) => ask_to_accept_warnings(ui, save),
                Dialog::Recover { edits, is_file_changed, .. } => ask_to_recover(ui, edits, *is_file_changed),
                Dialog::SaveMap { path } => self.ask_for_path(ui, Purpose::SaveMap, path, model_path),
                Dialog::SaveScene { path } => self.ask_for_path(ui, Purpose::SaveScene, path, model_path),
                Dialog::ConfirmMapOverwrite(path) | Dialog::ConfirmSceneOverwrite(path) => {
                    ask_to_overwrite(ui, path, Conflict::Exists)
                }
                Dialog::ModelOrClips(_, models) => ask_model_or_clips(ui, models, &documents[actor].name()),
                Dialog::ModelOrProp(paths, _) => ask_model_or_prop(ui, &paths[0]),
                Dialog::Attach { path } => self.ask_for_path(ui, Purpose::Attach, path, model_path),
                Dialog::UnsavedEdits(reason) => ask_to_save(ui, documents, reason),
            }
        });
        let escaped = context.input(|input| input.key_pressed(Key::Escape));
        let answer = modal.inner.or(escaped.then_some(Answer::Cancel))?;
        action_for(slot.take()?, answer)
    }

    /// A path can always be typed, since a desktop need not have a file chooser.
    fn ask_for_path(&mut self, ui: &mut Ui, purpose: Purpose, path: &mut String, model_path: &Path) -> Option<Answer> {
        ui.strong(purpose.title());
        let entered = path_field(ui, Id::unique(purpose.title()), path);
        if let Some(chosen) = self.file_chooser.show(ui) {
            *path = chosen.to_string_lossy().into();
            // A chosen file may be meant for either.
            return Some(if let Purpose::Open = purpose { Answer::Chosen } else { Answer::Accept });
        }
        let mut choices = vec![("OK", Answer::Accept), ("Browse...", Answer::Browse)];
        if let Purpose::Open = purpose {
            choices.insert(1, ("Add only its clips", Answer::AddClips));
        }
        let clicked = buttons(ui, &choices);
        match clicked.or(entered.then_some(Answer::Accept))? {
            Answer::Browse => {
                let start = if path.is_empty() { model_path.into() } else { parse_path(path) };
                self.file_chooser.open(purpose.title(), &start, !matches!(purpose, Purpose::Open | Purpose::Attach));
                None
            }
            Answer::Accept | Answer::AddClips if path.trim().is_empty() => None,
            answer => Some(answer),
        }
    }
}

fn action_for(dialog: Dialog, answer: Answer) -> Option<Action> {
    let command = match dialog {
        _ if answer == Answer::Cancel => return None,
        Dialog::UnsavedEdits(reason) if answer == Answer::Discard => return Some(Action::CloseWithoutSaving(reason)),
        Dialog::UnsavedEdits(reason) => FileCommand::Save { then_close: Some(reason) },
        Dialog::Open { path } => {
            let open_as = match answer {
                Answer::AddClips => OpenAs::Clips,
                Answer::Chosen => OpenAs::Ask,
                _ => OpenAs::Model,
            };
            FileCommand::Open(vec![parse_path(&path)], open_as)
        }
        Dialog::ModelOrClips(paths, _) if answer == Answer::AddClips => FileCommand::Open(paths, OpenAs::Clips),
        Dialog::Attach { path } => FileCommand::Attach(parse_path(&path)),
        Dialog::ModelOrProp(paths, _) if answer == Answer::Attach => FileCommand::Attach(paths.into_iter().next()?),
        Dialog::ModelOrClips(paths, models) | Dialog::ModelOrProp(paths, models) => {
            return Some(Action::Close(CloseReason::Replace(paths, models)));
        }
        Dialog::SaveMap { path } => return Some(save_map(parse_path(&path), false)),
        Dialog::ConfirmMapOverwrite(path) => return Some(save_map(path, true)),
        Dialog::SaveScene { path } => return Some(Action::SaveScene { path: parse_path(&path), overwrite: false }),
        Dialog::ConfirmSceneOverwrite(path) => return Some(Action::SaveScene { path, overwrite: true }),
        Dialog::Recover { edits, .. } if answer == Answer::Discard => FileCommand::DeleteRecoveryFile(edits),
        Dialog::Recover { actor, edits, .. } => FileCommand::Restore { actor, edits },
        Dialog::SaveAs { path, then_close, .. } => FileCommand::SaveAs { path: parse_path(&path), then_close },
        Dialog::ConfirmOverwrite { path, then_close, .. } => FileCommand::Overwrite { path, then_close },
        Dialog::ConfirmWarnings(save) => FileCommand::SaveDespiteWarnings(save),
    };
    Some(Action::File(command))
}

fn save_map(path: PathBuf, overwrite: bool) -> Action {
    Action::Retarget(RetargetCommand::SaveMap { path, overwrite })
}

fn ask_model_or_clips(ui: &mut Ui, models: &[LoadedModel], character: &str) -> Option<Answer> {
    let names: Vec<_> = models.iter().map(|model| file_name(&model.path)).collect();
    ui.label(format!("There are both a model and clips in {}.", names.join(", ")));
    ui.label(format!("Play the clips on {character}, or open the model in its place?"));
    buttons(ui, &[("Add the clips", Answer::AddClips), ("Open the model", Answer::Accept)])
}

fn ask_model_or_prop(ui: &mut Ui, path: &Path) -> Option<Answer> {
    ui.label(format!("Attach {} to the selected joint, or open it in place of the model?", file_name(path)));
    buttons(ui, &[("Attach it", Answer::Attach), ("Open the model", Answer::Accept)])
}

fn ask_to_overwrite(ui: &mut Ui, path: &Path, conflict: Conflict) -> Option<Answer> {
    let problem = match conflict {
        Conflict::Exists => "already exists",
        Conflict::IsSource => "is the file that a model was read from",
        Conflict::ChangedOnDisk => "has been changed by another program",
    };
    ui.label(printable(&format!("{} {problem}. Replace it?", path.display())));
    buttons(ui, &[("Replace", Answer::Accept)])
}

fn ask_to_accept_warnings(ui: &mut Ui, save: &PendingSave) -> Option<Answer> {
    ui.strong(format!("Replace {} in spite of these warnings?", file_name(&save.path)));
    ScrollArea::vertical().max_height(240.0).show(ui, |ui| {
        for warning in &save.warnings {
            ui.colored_label(ui.visuals().warn_fg_color, printable(warning));
        }
    });
    buttons(ui, &[("Replace anyway", Answer::Accept)])
}

fn ask_to_recover(ui: &mut Ui, edits: &Abandoned, is_file_changed: bool) -> Option<Answer> {
    let age = indicatif::HumanDuration(edits.last_edit.elapsed().unwrap_or_default());
    ui.strong("Restore unsaved edits?");
    ui.label(format!("Edits to {} from {age} ago were never saved.", file_name(edits.model_path())));
    if is_file_changed {
        ui.label("The file has changed since. They will go to the clips and joints that have the same names.");
    }
    let choices = [("Restore", Answer::Accept), ("Delete them", Answer::Discard), ("Later", Answer::Cancel)];
    buttons(ui, &choices).or(ui.input(|input| input.key_pressed(Key::Enter)).then_some(Answer::Accept))
}

fn ask_to_save(ui: &mut Ui, documents: &Documents, reason: &CloseReason) -> Option<Answer> {
    for document in documents.iter().filter(|document| document.has_unsaved_edits()) {
        ui.label(format!("{} has unsaved edits.", document.name()));
    }
    let closing = match reason {
        CloseReason::Quit => "quitting",
        CloseReason::Reload => "reloading",
        CloseReason::Replace(..) => "opening another model",
        CloseReason::OpenScene(_) => "opening the scene",
    };
    ui.label(format!("Save them before {closing}?"));
    buttons(ui, &[("Save edits", Answer::Accept), ("Discard", Answer::Discard)])
}

/// A row of these buttons and "Cancel", unless one of them cancels. Returns the answer of the one that was clicked.
fn buttons(ui: &mut Ui, choices: &[(&str, Answer)]) -> Option<Answer> {
    let mut clicked = None;
    let cancel = choices.iter().all(|(_, answer)| *answer != Answer::Cancel).then_some(("Cancel", Answer::Cancel));
    ui.horizontal(|ui| {
        for &(label, answer) in choices.iter().chain(&cancel) {
            if ui.button(label).clicked() {
                clicked = Some(answer);
            }
        }
    });
    clicked
}

/// Takes the keyboard's focus, with its text selected. True when Enter is pressed in it.
fn path_field(ui: &mut Ui, id: Id, path: &mut String) -> bool {
    let mut field = TextEdit::singleline(path).id(id).hint_text("Path").desired_width(f32::INFINITY).show(ui);
    let entered = field.response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if !entered && ui.memory(|memory| memory.focused().is_none()) {
        field.response.request_focus();
        let whole_text = CCursorRange::two(CCursor::new(0), CCursor::new(path.chars().count()));
        field.state.cursor.set_char_range(Some(whole_text));
        field.state.store(ui.ctx(), field.response.id);
    }
    entered
}
