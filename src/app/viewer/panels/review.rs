//! The Review section: the faults of the model's motion, and how it differs from another model.

use egui::{Button, Label, ProgressBar, Rgba, RichText, ScrollArea, Ui};

use crate::app::viewer::action::Action;
use crate::app::viewer::documents::Documents;
use crate::app::viewer::review::{Analysis, Comparison, Location, Review, ReviewCommand, tint};
use crate::app::viewer::selection::Selected;
use crate::check::MotionFinding;
use crate::diff::{Diff, length_text};
use crate::message::printable;

const LIST_HEIGHT: f32 = 170.0;
const ROW_HEIGHT: f32 = 34.0;

/// One line of a list, which a click goes to.
struct Row {
    title: String,
    place: String,
    details: String,
    location: Location,
}

pub fn show(ui: &mut Ui, review: &Review, documents: &Documents, selected: Selected, actions: &mut Vec<Action>) {
    let mut is_checking = review.faults.is_some();
    let hint = "Find pops, open loops, sliding feet, floor penetration and stray weights, again after each edit";
    if ui.checkbox(&mut is_checking, "Check motion").on_hover_text(hint).changed() {
        actions.push(Action::Review(ReviewCommand::SetChecking(is_checking)));
    }
    if let Some(faults) = &review.faults {
        analysis(ui, faults, |ui, findings| {
            ui.weak(match findings.len() {
                0 => "No faults found.".into(),
                1 => "1 fault. Click it to go there.".into(),
                count => format!("{count} faults. Click one to go there."),
            });
            list(ui, "faults", &findings.iter().map(fault_row).collect::<Vec<_>>(), selected, actions);
        });
    }
    if documents.len() < 2 {
        return;
    }
    let mut is_overlaid = review.comparison.is_some();
    let hint = "Show the models in one place, tinted and in step, and list how they differ";
    if ui.checkbox(&mut is_overlaid, "Overlay models").on_hover_text(hint).changed() {
        actions.push(Action::Review(ReviewCommand::SetOverlay(is_overlaid)));
    }
    if let Some(Comparison { other, diff }) = &review.comparison {
        for (actor, document) in documents.iter().enumerate() {
            let color = tint(actor);
            let text = RichText::new(printable(&document.name())).color(Rgba::from_rgb(color.x, color.y, color.z));
            ui.add(Label::new(text).truncate());
        }
        let names = [selected.selection.actor, *other].map(|actor| documents[actor].name());
        analysis(ui, diff, |ui, diff| differences(ui, diff, &names, selected, actions));
    }
}

/// The progress, and the latest result. One that is out of date cannot be clicked.
fn analysis<T: Send + 'static>(ui: &mut Ui, analysis: &Analysis<T>, contents: impl FnOnce(&mut Ui, &T)) {
    let progress = analysis.progress();
    match analysis.result() {
        Some(Ok(result)) => _ = ui.add_enabled_ui(progress.is_none(), |ui| contents(ui, result)),
        Some(Err(error)) => _ = ui.colored_label(ui.visuals().error_fg_color, printable(&error.to_string())),
        None => {}
    }
    if let Some(progress) = progress {
        ui.add(ProgressBar::new(progress.fraction.unwrap_or(0.0)).text(progress.task));
    }
}

fn fault_row(fault: &MotionFinding) -> Row {
    let place = &fault.finding.place;
    let joint = place.joint.as_deref().unwrap_or_default();
    Row {
        title: format!("{}, {}: {joint}", fault.finding.code.as_str(), fault.size),
        place: place.clip.as_ref().map_or("Rest pose".into(), |clip| format!("{:.2} s in {clip}", fault.time)),
        details: fault.finding.to_string(),
        location: Location { clip: fault.clip, time: fault.time, joint: Some(fault.joint) },
    }
}

/// `names` are those of the selected model and of the other.
fn differences(ui: &mut Ui, diff: &Diff, names: &[String; 2], selected: Selected, actions: &mut Vec<Action>) {
    let relation = if diff.is_same() { "moves as" } else { "differs from" };
    ui.weak(printable(&format!("{} {relation} {}.", names[0], names[1])));
    for (kind, unpaired) in [("Joints", &diff.unpaired_joints), ("Clips", &diff.unpaired_clips)] {
        for (name, own) in names.iter().zip(unpaired).filter(|(_, own)| !own.is_empty()) {
            let text = RichText::new(printable(&format!("{kind} only in {name}: {}", own.join(", ")))).weak();
            ui.add(Label::new(text).truncate());
        }
    }
    let differing = diff.clips.iter().filter(|clip| !clip.is_same(diff.tolerance));
    let rows = differing.filter_map(|clip| {
        let furthest = clip.furthest.as_ref()?;
        let joint = furthest.origin.as_ref().unwrap_or(&furthest.joint);
        let title = match furthest.metres > diff.tolerance {
            true => format!("{} apart: {joint}", length_text(furthest.metres)),
            false => format!("lasts {:.2} s and {:.2} s", clip.durations[0], clip.durations[1]),
        };
        Some(Row {
            title,
            place: format!("{:.2} s in {}", furthest.time, clip.names[0]),
            details: furthest.to_string(),
            location: Location { clip: Some(clip.indices[0]), time: furthest.time, joint: furthest.node },
        })
    });
    list(ui, "differences", &rows.collect::<Vec<_>>(), selected, actions);
}

fn list(ui: &mut Ui, id: &str, rows: &[Row], selected: Selected, actions: &mut Vec<Action>) {
    if rows.is_empty() {
        return;
    }
    let area = ScrollArea::vertical().id_salt(id).max_height(LIST_HEIGHT).auto_shrink([false, true]);
    area.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, visible| {
        for Row { title, place, details, location } in &rows[visible] {
            let is_shown = (selected.player().clip, selected.selection.joint) == (location.clip, location.joint)
                && (selected.time() - location.time).abs() < 1e-3;
            let button = Button::selectable(is_shown, "").min_size(egui::vec2(ui.available_width(), ROW_HEIGHT));
            let response = ui.add(button).on_hover_text(printable(details));
            let mut lines = ui.new_child(egui::UiBuilder::new().max_rect(response.rect.shrink2(egui::vec2(4.0, 1.0))));
            lines.spacing_mut().item_spacing.y = 0.0;
            for text in [RichText::new(printable(title)).strong(), RichText::new(printable(place))] {
                lines.add(Label::new(text).truncate().selectable(false).show_tooltip_when_elided(false));
            }
            if response.clicked() {
                actions.push(Action::Review(ReviewCommand::GoTo(*location)));
            }
        }
    });
}
