//! Lays out the timeline and the side panels. They take their room from the viewport, and so never cover it.

use egui::{CollapsingHeader, Panel, ScrollArea, Ui};

use super::clip_list::ClipList;
use super::clip_tools::ClipToolsMenu;
use super::dialogs::Dialogs;
use super::joint_map::{JointMapInputs, JointMapTab};
use super::joint_tree::JointTree;
use super::layers::LayersSection;
use super::morphs::MorphSliders;
use super::ruler::{LaneInputs, Ruler};
use super::{avatar, edit_bar, inspector, props, reports, review, settings, timeline, toolbar, vertex_weights};
use crate::animation::{Mix, NodeId};
use crate::app::stage::Stage;
use crate::app::viewer::action::Action;
use crate::app::viewer::documents::Documents;
use crate::app::viewer::editor::EditTools;
use crate::app::viewer::overlays::Overlays;
use crate::app::viewer::playback::{Playback, PlaybackCommand};
use crate::app::viewer::retargeting::Subject;
use crate::app::viewer::review::Review;
use crate::app::viewer::selection::Selected;
use crate::app::viewer::viewport::GizmoMode;
use crate::render::FrameStats;
use crate::skinning::Method;

/// In a narrower window, the side panels would leave too little for the viewport.
const MIN_WIDTH_FOR_TWO_PANELS: f32 = 860.0;
const MIN_WIDTH_FOR_ONE_PANEL: f32 = 560.0;
const PROPERTIES_WIDTH: f32 = 250.0;
const JOINT_MAP_WIDTH: f32 = 370.0;

/// What the panels show, read-only.
pub struct PanelInputs<'a> {
    pub stage: &'a Stage,
    pub documents: &'a Documents,
    pub selected: Selected<'a>,
    pub playback: &'a Playback,
    pub overlays: &'a Overlays,
    pub review: &'a Review,
    pub edit_tools: &'a EditTools,
    pub stats: &'a FrameStats,
    pub method: Method,
    pub gizmo_mode: GizmoMode,
    pub is_following: bool,
    pub can_edit: bool,
    /// The file whose joint map can be shown.
    pub retargeted: Option<Subject<'a>>,
    pub shows_source_skeleton: bool,
}

/// What the panels remember from frame to frame.
#[derive(Default)]
pub struct Panels {
    pub visible: bool,
    pub help_open: bool,
    pub dialogs: Dialogs,
    /// Whether the right panel keeps to the properties while there is a joint map to show.
    pub prefers_properties: bool,
    /// As of the last frame.
    selected_joint: Option<NodeId>,
    picked_vertex: Option<(usize, usize)>,
    joint_map: JointMapTab,
    clip_list: ClipList,
    clip_tools: ClipToolsMenu,
    layers: LayersSection,
    joint_tree: JointTree,
    morphs: MorphSliders,
    ruler: Ruler,
}

impl Panels {
    pub fn new(visible: bool) -> Self {
        Self { visible, ..Self::default() }
    }

    pub fn show(&mut self, ui: &mut Ui, inputs: &PanelInputs) -> Vec<Action> {
        let mut actions = Vec::from_iter(self.clip_list.finish_renaming(ui));
        if !self.visible {
            return actions;
        }
        let width = ui.available_width();
        Panel::bottom("timeline").resizable(false).show(ui, |ui| {
            ui.add_space(5.0);
            let &PanelInputs { selected, playback, edit_tools: tools, can_edit, .. } = inputs;
            ui.horizontal_wrapped(|ui| {
                timeline::show(ui, selected, playback, &mut actions);
                edit_bar::show(ui, selected, tools, can_edit, &mut actions);
                self.ruler.fit_button(ui);
            });
            let footfalls = inputs.overlays.footfalls();
            self.ruler.show(ui, LaneInputs { selected, playback, tools, footfalls, can_edit }, &mut actions);
            ui.add_space(3.0);
        });
        if width >= MIN_WIDTH_FOR_TWO_PANELS {
            let panel = Panel::left("outliner").default_size(220.0).size_range(180.0..=width * 0.3);
            panel.show(ui, |ui| self.outliner(ui, inputs, ui.available_height(), &mut actions));
        }
        if width >= MIN_WIDTH_FOR_ONE_PANEL {
            let (id, min_width) = match inputs.retargeted {
                Some(_) => ("joint map", (width * 0.35).clamp(PROPERTIES_WIDTH, JOINT_MAP_WIDTH)),
                None => ("properties", PROPERTIES_WIDTH),
            };
            let max_width = (width * 0.3).max(min_width * 1.3);
            Panel::right(id).default_size(min_width).size_range(min_width..=max_width).show(ui, |ui| {
                let document = &inputs.documents[inputs.selected.selection.actor];
                toolbar::show(ui, document, &mut self.help_open, &mut actions);
                if self.joint_map_tab(ui, inputs, &mut actions) {
                    return;
                }
                let height = ui.max_rect().height();
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    if width < MIN_WIDTH_FOR_TWO_PANELS {
                        section(ui, "Clips and joints", true, |ui| self.outliner(ui, inputs, height, &mut actions));
                    }
                    properties(ui, inputs, &mut self.morphs, &mut actions);
                });
            });
        }
        actions
    }

    /// Offers the two tabs, and shows the joint map if that is the chosen one. True if it is.
    fn joint_map_tab(&mut self, ui: &mut Ui, inputs: &PanelInputs, actions: &mut Vec<Action>) -> bool {
        // A joint or a vertex is selected to be looked at.
        let joint = inputs.selected.selection.joint;
        self.prefers_properties |= std::mem::replace(&mut self.selected_joint, joint) != joint && joint.is_some();
        let vertex = inputs.overlays.vertex.as_ref().map(|picked| (picked.mesh, picked.vertex));
        self.prefers_properties |= std::mem::replace(&mut self.picked_vertex, vertex) != vertex && vertex.is_some();
        let Some(subject) = &inputs.retargeted else { return false };
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.prefers_properties, false, "Retargeting");
            ui.selectable_value(&mut self.prefers_properties, true, "Properties");
        });
        ui.separator();
        if !self.prefers_properties {
            let &PanelInputs { selected, shows_source_skeleton, can_edit, .. } = inputs;
            let inputs = JointMapInputs { subject, character: selected.model(), shows_source_skeleton, can_edit };
            self.joint_map.show(ui, &inputs, actions);
        }
        !self.prefers_properties
    }

    /// Each appears only when it applies.
    fn clip_tools(&mut self, ui: &mut Ui, selected: Selected, mix: &Mix, height: f32, actions: &mut Vec<Action>) {
        if selected.clip().is_some() {
            ui.horizontal_wrapped(|ui| {
                self.clip_tools.show(ui, selected, actions);
                if selected.model().clips().len() > 1 {
                    LayersSection::show_menus(ui, selected, mix, actions);
                }
            });
        }
        self.layers.show(ui, selected, mix, height, actions);
    }

    /// The model, its clips and its joints.
    fn outliner(&mut self, ui: &mut Ui, inputs: &PanelInputs, height: f32, actions: &mut Vec<Action>) {
        let top = ui.cursor().top();
        ui.add_space(6.0);
        toolbar::model_chooser(ui, inputs.documents, inputs.selected.selection.actor, actions);
        let mix = inputs.documents[inputs.selected.selection.actor].mix();
        let list_share = if mix.is_empty() { 0.32 } else { 0.16 };
        self.clip_list.show(ui, inputs.selected, inputs.can_edit, height * list_share, actions);
        ui.add_enabled_ui(inputs.can_edit, |ui| self.clip_tools(ui, inputs.selected, mix, height * 0.3, actions));
        ui.separator();
        let height_used = ui.cursor().top() - top;
        self.joint_tree.show(ui, inputs.selected, (height - height_used - 30.0).max(60.0), actions);
    }
}

fn properties(ui: &mut Ui, inputs: &PanelInputs, morphs: &mut MorphSliders, actions: &mut Vec<Action>) {
    let &PanelInputs { stage, selected, can_edit, .. } = inputs;
    let mut options = stage.options.clone();
    // First, so that its list holds still when a click on it selects a joint.
    section(ui, "Review", false, |ui| review::show(ui, inputs.review, inputs.documents, selected, actions));
    if let Some(vertex) = &inputs.overlays.vertex {
        section(ui, "Vertex", true, |ui| vertex_weights::show(ui, selected, vertex, actions));
    }
    let prop = selected.prop();
    section(ui, if prop.is_some() { "Prop" } else { "Joint" }, true, |ui| {
        let is_typing = match prop {
            Some(node) => props::offset(ui, selected, node, inputs.gizmo_mode, can_edit, actions),
            None => inspector::joint(ui, selected, inputs.gizmo_mode, &mut options.weights, can_edit, actions),
        };
        if can_edit && prop.is_none() && selected.selection.joint.is_some() {
            props::attach_button(ui, actions);
        }
        // A number that kept changing could not be typed over.
        if is_typing && !inputs.playback.is_paused() {
            actions.push(Action::Playback(PlaybackCommand::Pause));
        }
    });
    let model = selected.actor.deformer().model();
    if !model.own_meshes().is_empty() || !model.attachments().is_empty() {
        section(ui, "Meshes", false, |ui| props::meshes(ui, selected, can_edit, actions));
    }
    if let Some(meta) = model.vrm_meta() {
        section(ui, "Avatar", true, |ui| avatar::credits(ui, meta));
    }
    let has_expressions = !avatar::effective_expressions(selected.model()).is_empty();
    if has_expressions {
        section(ui, "Expressions", true, |ui| avatar::expressions(ui, selected, can_edit, actions));
    }
    if !selected.model().mesh_morph_names().is_empty() {
        section(ui, "Morphs", !has_expressions, |ui| morphs.show(ui, selected, can_edit, actions));
    }
    section(ui, "Scene", true, |ui| {
        settings::scene(ui, selected.actor.instances.len(), stage, inputs.method, &mut options, actions);
    });
    section(ui, "View", true, |ui| {
        settings::view(ui, &mut options, stage.description.turntable, inputs.is_following, actions);
    });
    section(ui, "Look", false, |ui| super::look::show(ui, stage, &mut options, actions));
    if options != stage.options {
        actions.push(Action::SetRenderOptions(options));
    }
    let findings = selected.actor.deformer().model().findings();
    let header = CollapsingHeader::new(format!("Findings ({})", findings.len())).id_salt("findings");
    header.show(ui, |ui| reports::findings(ui, findings));
    section(ui, "Timings", false, |ui| reports::timings(ui, inputs.stats));
}

fn section(ui: &mut Ui, title: &str, open: bool, contents: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(title).default_open(open).show_unindented(ui, contents);
    ui.add_space(4.0);
}
