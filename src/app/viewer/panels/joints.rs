//! The tree of joints and the nodes that lead to them.

use egui::collapsing_header::paint_default_icon;
use egui::{Sense, Ui};

use super::{list, row};
use crate::animation::NodeId;
use crate::app::viewer::Viewer;
use crate::model::Model;

const INDENT: f32 = 7.0;

struct Line {
    node: NodeId,
    depth: usize,
    has_children: bool,
}

pub fn show(viewer: &mut Viewer, ui: &mut Ui, height: f32) {
    let (rig, actor) = (viewer.rig().clone(), viewer.focus.actor);
    let revealed = viewer.focus.joint.filter(|_| std::mem::take(&mut viewer.panels.reveal_joint));
    for above in std::iter::successors(revealed, |&node| rig.skeleton().parent(node)).skip(1) {
        viewer.panels.folded.remove(&(actor, above));
    }
    let lines = lines(&rig, |node| viewer.panels.folded.contains(&(actor, node)));
    ui.label(format!("Joints ({})", rig.joints().len()));
    list(ui, "joints", height, lines.len(), lines.iter().position(|line| Some(line.node) == revealed), |ui, index| {
        let Line { node, depth, has_children } = lines[index];
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.add_space((depth as f32 * INDENT).min(ui.available_width() * 0.25));
            let (_, arrow) = ui.allocate_exact_size(egui::Vec2::splat(11.0), Sense::CLICK);
            if has_children {
                let folded = &mut viewer.panels.folded;
                paint_default_icon(ui, if folded.contains(&(actor, node)) { 0.0 } else { 1.0 }, &arrow);
                if arrow.clicked() && !folded.remove(&(actor, node)) {
                    folded.insert((actor, node));
                }
            }
            let selected = viewer.focus.joint == Some(node);
            if row(ui, selected, rig.skeleton().name(node)).clicked() {
                viewer.focus.joint = (!selected).then_some(node);
            }
        });
    });
}

/// Depth first, without what hangs under a folded node.
fn lines(rig: &Model, is_folded: impl Fn(NodeId) -> bool) -> Vec<Line> {
    let skeleton = rig.skeleton();
    let mut wanted = vec![false; skeleton.len()];
    rig.joints()
        .iter()
        .copied()
        .chain(rig.slots().iter().map(|slot| slot.node))
        .for_each(|node| wanted[node.index()] = true);
    // Backwards, so that children are seen before their parents, and come off the stack in order.
    let (mut children, mut stack) = (vec![Vec::new(); skeleton.len()], Vec::new());
    for node in skeleton.nodes().rev() {
        match skeleton.parent(node) {
            _ if !wanted[node.index()] && children[node.index()].is_empty() => {}
            Some(parent) => children[parent.index()].push(node),
            None => stack.push((node, 0)),
        }
    }
    let mut lines = Vec::new();
    while let Some((node, depth)) = stack.pop() {
        let below = &children[node.index()];
        lines.push(Line { node, depth, has_children: !below.is_empty() });
        stack.extend(below.iter().filter(|_| !is_folded(node)).map(|&child| (child, depth + 1)));
    }
    lines
}
