//! The tree of joints and their ancestors, to select from.

use std::collections::HashSet;

use egui::collapsing_header::paint_default_icon;
use egui::{Sense, Ui};

use super::widgets::{list, list_row};
use crate::animation::NodeId;
use crate::app::viewer::action::Action;
use crate::app::viewer::selection::{Selected, Selection};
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
    /// Each with its actor.
    collapsed: HashSet<(usize, NodeId)>,
    /// The selection that the tree has already revealed.
    revealed: Selection,
}

impl JointTree {
    pub fn show(&mut self, ui: &mut Ui, selected: Selected, height: f32, actions: &mut Vec<Action>) {
        let (model, selection) = (selected.model(), selected.selection);
        let skeleton = model.skeleton();
        // A joint that was selected in the viewport is brought into view.
        let to_reveal = selection.joint.filter(|_| selection != self.revealed);
        self.revealed = selection;
        for ancestor in std::iter::successors(to_reveal, |&node| skeleton.parent(node)).skip(1) {
            self.collapsed.remove(&(selection.actor, ancestor));
        }
        let rows = rows(model, |node| self.collapsed.contains(&(selection.actor, node)));
        let scroll_to = rows.iter().position(|row| Some(row.node) == to_reveal);

        ui.label(format!("Joints ({})", model.joints().len()));
        list(ui, "joints", height, rows.len(), scroll_to, |ui, index| {
            let row = rows[index];
            ui.horizontal(|ui| {
                self.indent_and_arrow(ui, selection.actor, row);
                let is_selected = selection.joint == Some(row.node);
                if list_row(ui, is_selected, skeleton.name(row.node)).clicked() {
                    let joint = if is_selected { None } else { Some(row.node) };
                    self.revealed = Selection { joint, ..selection };
                    actions.push(Action::Select(self.revealed));
                }
            });
        });
    }

    fn indent_and_arrow(&mut self, ui: &mut Ui, actor: usize, row: Row) {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.add_space((row.depth as f32 * INDENT).min(ui.available_width() * 0.25));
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
        match skeleton.parent(node) {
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
