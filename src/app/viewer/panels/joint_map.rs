//! The Retargeting tab: the pairs of joints of a clip from another file, each of which can be corrected.

use egui::{Align, ComboBox, Label, Layout, RichText, Ui, vec2};

use super::joint_tree::depth_first;
use super::widgets::list;
use crate::animation::{HumanBone, NodeId};
use crate::app::viewer::action::Action;
use crate::app::viewer::documents::file_name;
use crate::app::viewer::retargeting::{JointPairs, Pair, RetargetCommand, Rig, Subject, reason};
use crate::message::printable;
use crate::model::Model;
use crate::motion::Pairing;

const NO_JOINT: &str = "none";
const BONE_COLUMN_WIDTH: f32 = 100.0;
const SCROLL_BAR_WIDTH: f32 = 8.0;

#[derive(Default)]
pub struct JointMapTab {
    /// While a map is made from nothing: whether by human bones, once the user has chosen.
    by_bones: Option<bool>,
}

pub struct JointMapInputs<'a> {
    pub subject: &'a Subject<'a>,
    pub character: &'a Model,
    pub shows_source_skeleton: bool,
    pub can_edit: bool,
}

impl JointMapTab {
    pub fn show(&mut self, ui: &mut Ui, inputs: &JointMapInputs, actions: &mut Vec<Action>) {
        let subject = inputs.subject;
        let mut commands = Vec::new();
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if subject.origin.is_none() && ui.button("Cancel").on_hover_text("Do without its clips").clicked() {
                    commands.push(RetargetCommand::GiveUp);
                }
                let has_pairs = subject.is_current && matches!(subject.pairs, Some(Ok(_)));
                let save = ui.add_enabled(has_pairs, egui::Button::new("Save map"));
                if save.on_hover_text("As a file for --joint-map").clicked() {
                    commands.push(RetargetCommand::ShowSaveDialog);
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(RichText::new(file_name(&subject.source.path)).strong()).truncate());
                });
            });
        });
        match subject.pairs {
            None => drop(ui.spinner()),
            Some(Err(error)) => drop(ui.colored_label(ui.visuals().warn_fg_color, printable(error))),
            Some(Ok(pairs)) => {
                let by_bones = self.summary(ui, pairs, inputs, &mut commands);
                ui.separator();
                let mut table = Table { pairs, character: inputs.character, commands: &mut commands };
                ui.add_enabled_ui(inputs.can_edit && subject.is_current, |ui| {
                    if by_bones { table.bones(ui) } else { table.joints(ui) }
                });
            }
        }
        actions.extend(commands.into_iter().map(Action::Retarget));
    }

    /// Says how the joints were paired, or why they were not. True if the table is to list human bones.
    fn summary(
        &mut self,
        ui: &mut Ui,
        pairs: &JointPairs,
        inputs: &JointMapInputs,
        commands: &mut Vec<RetargetCommand>,
    ) -> bool {
        let retargeter = match &pairs.retargeter {
            Ok(retargeter) => retargeter,
            Err(error) => {
                ui.colored_label(
                    ui.visuals().warn_fg_color,
                    printable(&format!("No map was found: {}.", reason(error))),
                );
                let mut by_bones = self.by_bones.unwrap_or(pairs.has_bones());
                ui.horizontal(|ui| {
                    ui.label("Pair");
                    let bones = ui.selectable_value(&mut by_bones, true, "human bones");
                    if (bones | ui.selectable_value(&mut by_bones, false, "any joints")).changed() {
                        self.by_bones = Some(by_bones);
                    }
                });
                ui.weak(if by_bones {
                    "The clip plays once both have hips, and the upper and lower bone of each arm and leg."
                } else {
                    "The clip plays from the first pair on."
                });
                return by_bones;
            }
        };
        self.by_bones = None;
        ui.label(match retargeter.pairing() {
            Pairing::Same => "It has the same skeleton, so its tracks are copied.",
            Pairing::Humanoid => "Retargeted as a humanoid.",
            Pairing::Names => "Retargeted joint by joint.",
            Pairing::Structure => "Retargeted by the shape of the skeleton.",
        });
        if inputs.subject.origin.is_some_and(|origin| origin.is_edited) {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                "A correction replaces the keys that you have set, and undoes trims and other tools.",
            );
        }
        if ui.checkbox(&mut { inputs.shows_source_skeleton }, "Show the source's skeleton").changed() {
            commands.push(RetargetCommand::ToggleSourceSkeleton);
        }
        pairs.is_humanoid()
    }
}

struct Table<'a> {
    pairs: &'a JointPairs,
    character: &'a Model,
    commands: &'a mut Vec<RetargetCommand>,
}

impl Table<'_> {
    /// A row for each human bone, with its joint in either skeleton.
    fn bones(&mut self, ui: &mut Ui) {
        let gaps = 2.0 * ui.spacing().item_spacing.x + SCROLL_BAR_WIDTH;
        let width = (ui.available_width() - BONE_COLUMN_WIDTH - gaps) / 2.0;
        header(ui, &[("Bone", BONE_COLUMN_WIDTH), ("Character", width), ("Source", width)]);
        let bones: Vec<_> = HumanBone::all().collect();
        list(ui, "bones", ui.available_height(), bones.len(), None, |ui, index| {
            let bone = bones[index];
            ui.horizontal(|ui| {
                cell(ui, BONE_COLUMN_WIDTH, |ui| ui.add(Label::new(bone_name(bone)).truncate()));
                self.chooser(ui, width, Pair::Bone(Rig::Character, bone), (index, 0));
                self.chooser(ui, width, Pair::Bone(Rig::Source, bone), (index, 1));
            });
        });
    }

    /// A row for each of the character's joints, with the source's that it follows.
    fn joints(&mut self, ui: &mut Ui) {
        let width = (ui.available_width() - ui.spacing().item_spacing.x - SCROLL_BAR_WIDTH) / 2.0;
        header(ui, &[("Character", width), ("Source", width)]);
        let mut joints = depth_first(self.character);
        joints.retain(|joint| self.character.joints().binary_search(joint).is_ok());
        list(ui, "pairs", ui.available_height(), joints.len(), None, |ui, index| {
            let joint = joints[index];
            ui.horizontal(|ui| {
                cell(ui, width, |ui| ui.add(Label::new(short_name(self.character, joint)).truncate()));
                self.chooser(ui, width, Pair::Joint(joint), (index, 2));
            });
        });
    }

    fn chooser(&mut self, ui: &mut Ui, width: f32, pair: Pair, id: (usize, u8)) {
        let model = if let Pair::Bone(Rig::Character, _) = pair { self.character } else { &self.pairs.source_model };
        let current = self.pairs.joint(pair);
        let text = current.map_or(RichText::new(NO_JOINT).weak(), |joint| short_name(model, joint).into());
        let mut chosen = current;
        cell(ui, width, |ui| {
            let chooser = ComboBox::from_id_salt(id).selected_text(text).width(width).height(320.0).truncate();
            let response = chooser.show_ui(ui, |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                ui.selectable_value(&mut chosen, None, NO_JOINT);
                for joint in depth_first(model) {
                    ui.selectable_value(&mut chosen, Some(joint), full_name(model, joint));
                }
            });
            if let Some(joint) = current {
                response.response.on_hover_text(full_name(model, joint));
            }
        });
        if chosen != current {
            self.commands.push(RetargetCommand::SetPair(pair, chosen));
        }
    }
}

fn header(ui: &mut Ui, columns: &[(&str, f32)]) {
    ui.horizontal(|ui| {
        for &(title, width) in columns {
            cell(ui, width, |ui| ui.weak(title));
        }
    });
}

/// Takes `width`, however little `contents` need.
fn cell<R>(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> R) {
    let size = vec2(width, ui.spacing().interact_size.y);
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_size(size);
        contents(ui);
    });
}

/// Short enough for its column: "left upper arm", "left index 2".
fn bone_name(bone: HumanBone) -> String {
    match bone {
        HumanBone::Finger(side, finger, phalanx) => format!("{side} {finger} {}", phalanx as usize + 1),
        bone => bone.to_string().replace('_', " "),
    }
}

fn full_name(model: &Model, joint: NodeId) -> String {
    match model.skeleton().name(joint) {
        "" => format!("#{}", joint.0),
        name => printable(name),
    }
}

/// Without a namespace such as `mixamorig:`, which would fill the column.
fn short_name(model: &Model, joint: NodeId) -> String {
    let name = full_name(model, joint);
    name.rsplit(':').find(|part| !part.is_empty()).unwrap_or(&name).into()
}
