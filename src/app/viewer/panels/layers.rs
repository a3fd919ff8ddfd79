//! The Layers section: the blend and the layers over the clip that plays, and the button that bakes them.

use egui::{Align, ComboBox, Label, Layout, RichText, ScrollArea, Slider, Ui};

use super::joint_tree::depth_first;
use crate::animation::{Blend, Layer, LayerMode, Mix};
use crate::app::viewer::action::Action;
use crate::app::viewer::editor::{Edit, MixEdit};
use crate::app::viewer::playback::live_mix;
use crate::app::viewer::selection::Selected;
use crate::message::printable;
use crate::model::Model;
use crate::motion::joint_label;

const WHOLE_BODY: &str = "Whole body";
const MAX_LIST_HEIGHT: f32 = 300.0;
/// What a slider leaves of its row for its label and its number.
const BESIDE_SLIDER: f32 = 58.0;

#[derive(Default)]
pub struct LayersSection {
    /// Whether the pointer has been down since the last change, so that a drag is one step of the history.
    is_dragging: bool,
}

impl LayersSection {
    /// The two menus that add a layer or a blend.
    pub fn show_menus(ui: &mut Ui, selected: Selected, mix: &Mix, actions: &mut Vec<Action>) {
        if let Some(clip) = clip_menu(ui, "Layer", "Play another clip over this one", selected) {
            let mut mix = mix.clone();
            let joint = selected.selection.joint.filter(|_| selected.prop().is_none());
            mix.layers.push(Layer { joint, ..Layer::new(clip, LayerMode::Override) });
            actions.push(Action::Edit(Edit::Mix(MixEdit::Set(mix))));
        }
        let blended =
            clip_menu(ui, "Blend", "Blend this cycle with another, in step, as from a walk to a run", selected);
        actions.extend(blended.map(|clip| Action::Edit(Edit::Mix(MixEdit::BlendWith(clip)))));
    }

    /// Shows nothing while there are no layers and no blend.
    pub fn show(&mut self, ui: &mut Ui, selected: Selected, mix: &Mix, max_height: f32, actions: &mut Vec<Action>) {
        let is_down = ui.input(|input| input.pointer.any_down());
        let (old, model) = (live_mix::shown(mix, selected.player()), selected.model());
        if old.is_empty() {
            return;
        }
        let mut new = old.clone();
        ui.separator();
        ScrollArea::vertical().id_salt("layers").max_height(max_height).show(ui, |ui| {
            new.blend.take_if(|blend| !blend_rows(ui, blend, selected));
            let mut numbers = 0..;
            new.layers.retain_mut(|layer| ui.push_id(numbers.next(), |ui| layer_rows(ui, layer, model)).inner);
        });
        ui.horizontal(|ui| {
            if ui.button("Bake").on_hover_text("Make a new clip of what shows").clicked() {
                actions.push(Action::Edit(Edit::Mix(MixEdit::Bake)));
            }
            ui.add(Label::new(RichText::new("Not saved until baked").weak()).truncate());
        });
        if new != old {
            if old.blend.is_none() {
                // It belongs to another clip.
                new.blend.clone_from(&mix.blend);
            }
            let edit = if self.is_dragging { MixEdit::Amend(new) } else { MixEdit::Set(new) };
            actions.push(Action::Edit(Edit::Mix(edit)));
            self.is_dragging = true;
        }
        self.is_dragging &= is_down;
    }
}

/// Lists the clips but the one that plays.
fn clip_menu(ui: &mut Ui, title: &str, hint: &str, selected: Selected) -> Option<usize> {
    let mut chosen = None;
    let menu = ui.menu_button(title, |ui| {
        ScrollArea::vertical().max_height(MAX_LIST_HEIGHT).show(ui, |ui| {
            for (index, clip) in selected.model().clips().iter().enumerate() {
                if Some(index) != selected.player().clip && ui.button(printable(&clip.name)).clicked() {
                    chosen = Some(index);
                }
            }
        });
    });
    menu.response.on_hover_text(hint);
    chosen
}

/// False if it is to be removed.
fn blend_rows(ui: &mut Ui, blend: &mut Blend, selected: Selected) -> bool {
    let clips = selected.model().clips();
    let names: Vec<&str> = blend.clips.iter().map(|own| clips[own.clip].name.as_str()).collect();
    let is_kept = title_row(ui, &names.join(" to "));
    let mut parameter = blend.parameter;
    if slider_row(ui, "Amount", &mut parameter) {
        blend.set_parameter(parameter, clips, selected.player().time);
    }
    is_kept
}

/// False if it is to be removed.
fn layer_rows(ui: &mut Ui, layer: &mut Layer, model: &Model) -> bool {
    let is_kept = title_row(ui, &format!("+ {}", model.clips()[layer.clip].name));
    ui.horizontal(|ui| {
        ui.label("From");
        let text = layer.joint.map_or(WHOLE_BODY.into(), |joint| printable(&joint_label(model, joint)));
        let chooser = ComboBox::from_id_salt("mask").selected_text(text).width(ui.available_width()).truncate();
        let list = chooser.height(MAX_LIST_HEIGHT).show_ui(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.selectable_value(&mut layer.joint, None, WHOLE_BODY);
            for joint in depth_first(model) {
                ui.selectable_value(&mut layer.joint, Some(joint), printable(model.skeleton().name(joint)));
            }
        });
        list.response.on_hover_text("The layer poses this joint and all under it");
    });
    ui.horizontal(|ui| {
        ui.selectable_value(&mut layer.mode, LayerMode::Override, "Override")
            .on_hover_text("Replace the pose under it");
        let additive = ui.selectable_value(&mut layer.mode, LayerMode::Additive, "Additive");
        additive.on_hover_text("Add how it departs from its first frame");
    });
    slider_row(ui, "Weight", &mut layer.weight);
    is_kept
}

/// False if its button to remove was clicked.
fn title_row(ui: &mut Ui, title: &str) -> bool {
    let row = |ui: &mut Ui| {
        let is_removed = ui.small_button("×").on_hover_text("Take this away").clicked();
        let title = Label::new(RichText::new(printable(title)).strong()).truncate();
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(title));
        !is_removed
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row).inner).inner
}

fn slider_row(ui: &mut Ui, label: &str, value: &mut f32) -> bool {
    let row = |ui: &mut Ui| {
        ui.label(label);
        ui.spacing_mut().slider_width = (ui.available_width() - BESIDE_SLIDER).max(20.0);
        ui.add(Slider::new(value, 0.0..=1.0).fixed_decimals(2).update_while_editing(false)).changed()
    };
    ui.horizontal(row).inner
}
