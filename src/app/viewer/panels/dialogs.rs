//! Questions that must be answered before anything else happens.

use std::path::{Path, PathBuf};

use egui::text::{CCursor, CCursorRange};
use egui::{Context, Id, Key, Modal, TextEdit, Ui};

use crate::app::viewer::Viewer;
use crate::app::viewer::files::{Departure, Dialog};
use crate::app::viewer::job::Job;
use crate::import::printable;

pub fn show(viewer: &mut Viewer, context: &Context) {
    let Some(dialog) = viewer.dialog.take() else { return viewer.panels.chooser = None };
    let modal = Modal::new(Id::unique("dialog")).show(context, |ui| {
        ui.set_width(440.0_f32.min(context.content_rect().width() - 40.0).max(100.0));
        ui.spacing_mut().item_spacing.y = 8.0;
        ask(viewer, ui, dialog)
    });
    // An answer may have raised the next question.
    let cancelled = context.input(|input| input.key_pressed(Key::Escape));
    viewer.dialog = viewer.dialog.take().or(modal.inner.filter(|_| !cancelled));
}

/// Gives the dialog back while it has no answer.
fn ask(viewer: &mut Viewer, ui: &mut Ui, mut dialog: Dialog) -> Option<Dialog> {
    let answer = match &mut dialog {
        Dialog::Open { path } => path_question(viewer, ui, "Open a model, or a file of clips", path, false),
        Dialog::Save { path, .. } => path_question(viewer, ui, "Save as GLB", path, true),
        Dialog::Overwrite { path, is_source, .. } => {
            let what = if *is_source { "is the file that a model was read from" } else { "already exists" };
            ui.label(printable(&format!("{} {what}. Replace it?", path.display())));
            buttons(ui, &["Replace"])
        }
        Dialog::Unsaved(departure) => {
            let then = match departure {
                Departure::Quit => "quitting",
                Departure::Reload => "reloading",
                Departure::Replace(..) => "opening another model",
            };
            for document in viewer.documents.iter().filter(|document| document.has_unsaved_edits()) {
                ui.label(format!("{} has unsaved edits.", document.name()));
            }
            ui.label(format!("Save them before {then}?"));
            buttons(ui, &["Save edits", "Discard"])
        }
    };
    match (answer, dialog) {
        (None, dialog) => return Some(dialog),
        (Some(CANCEL), _) => {}
        (_, Dialog::Open { path }) => viewer.dropped.push(typed_path(&path)),
        (_, Dialog::Save { path, then }) => viewer.save_to(&typed_path(&path), then),
        (_, Dialog::Overwrite { path, then, .. }) => viewer.write(path, then),
        (Some("Discard"), Dialog::Unsaved(departure)) => viewer.depart_now(departure),
        (_, Dialog::Unsaved(departure)) => viewer.save(false, Some(departure)),
    }
    None
}

const CANCEL: &str = "Cancel";
const BROWSE: &str = "Browse...";

/// The one that was clicked.
fn buttons(ui: &mut Ui, labels: &[&'static str]) -> Option<&'static str> {
    ui.horizontal(|ui| {
        labels
            .iter()
            .chain(&[CANCEL])
            .fold(None, |answer, &label| ui.button(label).clicked().then_some(label).or(answer))
    })
    .inner
}

/// A path can always be typed, since a desktop need not have a file chooser.
fn path_question(
    viewer: &mut Viewer,
    ui: &mut Ui,
    title: &'static str,
    path: &mut String,
    saving: bool,
) -> Option<&'static str> {
    ui.strong(title);
    let mut field =
        TextEdit::singleline(path).id(Id::unique(title)).hint_text("Path").desired_width(f32::INFINITY).show(ui);
    let entered = field.response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if !entered && ui.memory(|memory| memory.focused().is_none()) {
        field.response.request_focus();
        field.state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(path.chars().count()))));
        field.state.store(ui.ctx(), field.response.id);
    }
    match Job::finished(&mut viewer.panels.chooser) {
        Some(Ok(Some(chosen))) => {
            *path = chosen.to_string_lossy().into();
            return Some("OK");
        }
        Some(_) => viewer.tell("no file was chosen; if no chooser opened, this desktop has none, so type the path"),
        None => {}
    }
    if viewer.panels.chooser.is_some() {
        ui.ctx().request_repaint_after_secs(0.1);
    }
    match buttons(ui, &["OK", BROWSE]).or(entered.then_some("OK")) {
        Some(BROWSE) if viewer.panels.chooser.is_none() => {
            let near =
                if path.is_empty() { viewer.documents[viewer.focus.actor].path.clone() } else { typed_path(path) };
            viewer.panels.chooser = Some(Job::start("choosing", move |_| Ok(choose(title, &near, saving))));
            None
        }
        answer => answer.filter(|&answer| answer == CANCEL || (answer != BROWSE && !path.trim().is_empty())),
    }
}

fn choose(title: &str, near: &Path, saving: bool) -> Option<PathBuf> {
    let near = std::path::absolute(near).ok()?;
    let chooser = rfd::FileDialog::new().set_title(title).set_directory(near.parent()?);
    if saving { chooser.set_file_name(near.file_name()?.to_string_lossy()).save_file() } else { chooser.pick_file() }
}

/// As a shell would take it: without quotes round it, and with `~` for the home folder.
fn typed_path(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    text.strip_prefix("~/").zip(std::env::home_dir()).map_or_else(|| text.into(), |(rest, home)| home.join(rest))
}
