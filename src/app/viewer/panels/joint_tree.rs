//! The tree of joints and their ancestors, to search and select from.

use std::collections::HashSet;

use egui::collapsing_header::paint_default_icon;
use egui::{Key, Sense, Ui};

use super::name_prefix::{shared_prefix, without_prefix};
use super::widgets::{list, list_row, search_field};
use crate::animation::NodeId;
use crate::app::viewer::action::Action;
use crate::app::viewer::selection::{Selected, Selection};
use crate::message::printable;
use crate::model::Model;

const INDENT: f32 = 7.0;

#[derive(Clone, Copy)]
struct Row {
    node: NodeId,
    depth: usize,
    has_children: bool,
}

#[derive(Default)]
pub struct JointTree {
    search: String,
    /// Each with its actor.
    collapsed: HashSet<(usize, NodeId)>,
    /// The selection that the tree has already revealed.
    revealed: Selection,
}

impl JointTree {
    pub fn show(&mut self, ui: &mut Ui, selected: Selected, height: f32, actions: &mut Vec<Action>) {
        let (model, selection) = (selected.model(), selected.selection);
        let skeleton = model.skeleton();
        let prefix = shared_prefix(model.joints().iter().map(|&joint| skeleton.name(joint)).collect());
        let label = |node| without_prefix(skeleton.name(node), prefix);
        let (field, query) = search_field(ui, &mut self.search, format!("Search joints ({})", model.joints().len()));

        // A joint that was selected in the viewport is brought into view, also when a search has ended.
        let to_reveal = selection.joint.filter(|_| selection != self.revealed || (field.changed() && query.is_empty()));
        self.revealed = selection;
        for ancestor in to_reveal.into_iter().flat_map(|joint| skeleton.ancestors(joint).skip(1)) {
            self.collapsed.remove(&(selection.actor, ancestor));
        }
        let mut rows = rows(model, |node| query.is_empty() && self.collapsed.contains(&(selection.actor, node)));
        if !query.is_empty() {
            // "rig" is not to find every joint of `mixamorig:`, but a name that is pasted whole is to be found.
            let is_found = |node| query.matches(label(node)) || skeleton.name(node) == self.search.trim();
            rows.retain(|row| is_found(row.node));
            rows.iter_mut().for_each(|row| (row.depth, row.has_children) = (0, false));
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            match rows.first() {
                None => drop(ui.weak("No joint has that in its name.")),
                Some(row) if is_entered => {
                    actions.push(Action::Select(Selection { joint: Some(row.node), ..selection }))
                }
                Some(_) => {}
            }
        }
        let scroll_to = rows.iter().position(|row| Some(row.node) == to_reveal);

        list(ui, "joints", height, rows.len(), scroll_to, |ui, index| {
            let row = rows[index];
            ui.horizontal(|ui| {
                self.indent_and_arrow(ui, selection.actor, row);
                let is_selected = selection.joint == Some(row.node);
                let mut response = list_row(ui, is_selected, label(row.node));
                if label(row.node) != skeleton.name(row.node) {
                    response = response.on_hover_text(printable(skeleton.name(row.node)));
                }
                if response.clicked() {
                    let joint = if is_selected { None } else { Some(row.node) };
                    self.revealed = Selection { joint, ..selection };
                    actions.push(Action::Select(self.revealed));
                }
            });
        });
    }

    fn indent_and_arrow(&mut self, ui: &mut Ui, actor: usize, row: Row) {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.add_space((row.depth as f32 * INDENT).min(ui.available_width() * 0.36));
        let (_, arrow) = ui.allocate_exact_size(egui::Vec2::splat(11.0), Sense::CLICK);
        if !row.has_children {
            return;
        }
        let key = (actor, row.node);
        let is_collapsed = self.collapsed.contains(&key);
        paint_default_icon(ui, if is_collapsed { 0.0 } else { 1.0 }, &arrow);
        if arrow.clicked() && is_collapsed {
            self.collapsed.remove(&key);
        } else if arrow.clicked() {
            self.collapsed.insert(key);
        }
    }
}

/// The nodes that the tree lists, in its order.
pub fn depth_first(model: &Model) -> Vec<NodeId> {
    rows(model, |_| false).iter().map(|row| row.node).collect()
}

/// Depth first, without the descendants of collapsed nodes.
fn rows(model: &Model, is_collapsed: impl Fn(NodeId) -> bool) -> Vec<Row> {
    let skeleton = model.skeleton();
    let mut is_bound = vec![false; skeleton.len()];
    for node in model.joints().iter().copied().chain(model.slots().iter().map(|slot| slot.node)) {
        is_bound[node.index()] = true;
    }
    // Backwards, so that children are seen before their parents, and come off the stack in order.
    let mut children = vec![Vec::new(); skeleton.len()];
    let mut stack = Vec::new();
    for node in skeleton.nodes().rev() {
        if !is_bound[node.index()] && children[node.index()].is_empty() {
            continue;
        }
        // The root that turns a VRM 0.x is not the file's, and keys on it could not be saved.
        match skeleton.parent(node).filter(|&parent| !model.is_facing_root(parent)) {
            Some(parent) => children[parent.index()].push(node),
            None => stack.push((node, 0)),
        }
    }
    let mut rows = Vec::new();
    while let Some((node, depth)) = stack.pop() {
        let children = &children[node.index()];
        rows.push(Row { node, depth, has_children: !children.is_empty() });
        if !is_collapsed(node) {
            stack.extend(children.iter().map(|&child| (child, depth + 1)));
        }
    }
    rows
}
