//! The vertex that was clicked, and its mark in the viewport.

use std::sync::Arc;

use egui::{Color32, Painter};

use super::projection::Projection;
use crate::app::viewer::selection::Selected;
use crate::model::Model;
use crate::skinning::RayHit;

#[derive(Clone)]
pub struct PickedVertex {
    pub mesh: usize,
    pub vertex: usize,
    /// The actor and the instance that were clicked.
    owner: (usize, usize),
    /// The model that the indices were found in.
    model: Arc<Model>,
}

impl PickedVertex {
    pub fn new(selected: Selected, RayHit { mesh, vertex, .. }: RayHit) -> Self {
        let owner = (selected.selection.actor, selected.selection.instance);
        Self { mesh, vertex, owner, model: selected.actor.deformer().model().clone() }
    }

    /// False once another instance is selected, or the model has other meshes.
    pub fn is_of(&self, selected: Selected) -> bool {
        self.owner == (selected.selection.actor, selected.selection.instance)
            && self.model.shares_meshes_with(selected.actor.deformer().model())
    }

    /// A dot that moves with the skin, with a line to each of its joints, the wider the heavier.
    pub fn paint(&self, painter: &Painter, projection: &Projection, selected: Selected) {
        let (deformer, poser) = (selected.actor.deformer(), selected.poser());
        let model = deformer.model();
        let first_vertex: usize = model.meshes()[..self.mesh].iter().map(|mesh| mesh.vertices.len()).sum();
        let position = deformer.deformed(poser.palette())[first_vertex + self.vertex].position;
        let Some(point) = projection.project(position) else { return };
        // Under a cage, the joints that are posed are not the model's.
        if deformer.cage().is_none() {
            for (joint, weight) in model.vertex_weights(self.mesh, self.vertex) {
                if let Some(end) = projection.project(poser.world()[joint.index()].translation.into()) {
                    let width = 0.5 + 2.0 * weight;
                    painter.line_segment([point, end], (width + 2.0, Color32::from_black_alpha(130)));
                    painter.line_segment([point, end], (width, Color32::WHITE));
                }
            }
        }
        painter.circle(point, 4.0, Color32::WHITE, (1.5, Color32::BLACK));
    }
}
